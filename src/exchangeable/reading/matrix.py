"""Counts by species and site. A list is such a matrix with one site, and a long table its cells."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import Any

from exchangeable.reading.cells import BROKEN
from exchangeable.reading.counts import Data
from exchangeable.reading.labels import row_labels, species_seen
from exchangeable.reading.layouts import Plan
from exchangeable.reading.measurements import require_counts
from exchangeable.reading.options import Unreadable, plural
from exchangeable.reading.table import Table
from exchangeable.reading.totals import NOT_THE_SUM, Grid, Suspects, is_total, totals
from exchangeable.reading.words import TOTAL

DOWN, ACROSS = 0, 1


class Matrix:
    """A row's place down is its label or its index. A place across is a column or a site's name."""

    def __init__(self, table: Table, plan: Plan, dropped: set[int]) -> None:
        self.table, self.plan, self.dropped = table, plan, dropped
        self.wide = plan.layout.startswith("species-")
        self.species_axis = ACROSS if plan.layout == "species-columns" else DOWN
        self.down: Sequence[Any] = row_labels(table, plan) if plan.labels else range(len(table))
        self.sites = table.joined(*plan.sites) if plan.sites else [""] * len(table)
        unwanted = {i for i in plan.excluded if plan.kinds[i] == "whole" and self.wide}
        self.columns = {i: table.numbers(i) for i in sorted({*plan.values, *unwanted})}
        if self.wide:
            self.whole = Grid(
                list(self.down) * len(self.columns),
                list(chain.from_iterable([i] * len(table) for i in self.columns)),
                list(chain.from_iterable(counts for counts, _ in self.columns.values())),
            )
        else:
            self.whole = Grid(self.down, self.sites, self.columns[plan.values[0]][0])
        self.grid = self.whole.without(ACROSS, unwanted)
        if dropped:
            flags = [row not in dropped for row in range(len(table))]
            self.grid = self.grid.keeping(flags * len(plan.values))

    def data(self) -> Data:
        table, plan, gone = self.table, self.plan, [Suspects(), Suspects()]
        axes = (DOWN, ACROSS) if self.wide else (ACROSS, DOWN) if plan.sites else (DOWN,)
        for axis in axes:
            gone[axis] = self._take_totals(axis)
        if self.wide:
            rows = [j for j in range(len(table)) if self._stays(j, gone)]
            columns = {i: self.columns[i][0] for i in plan.values if i not in gone[ACROSS]}
            require_counts(table, plan, columns, {j: self.down[j] for j in rows})
        for axis in axes:
            for place, doubt in gone[axis].items():
                is_total(table, self._name(axis, place), doubt)
        for i in plan.values:
            for row in self.columns[i][1]:
                passed = self.wide and (i in gone[ACROSS] or not table.cells[i][row].strip())
                if self._stays(row, gone) and not passed:
                    table.count(row, i)  # A cell that holds no count is refused, or skipped.
        self._describe()
        sums = self.grid.sizes(self.species_axis)
        if self.species_axis == ACROSS and any(table.names):
            return _by_column(sums, table.names)
        if self.species_axis == ACROSS or not plan.labels:
            return list(sums.values())
        return species_seen(sums, table, plan, retyped=not table.distinct(*plan.labels))

    def _stays(self, row: int, gone: list[Suspects]) -> bool:
        at_total = not self.wide and self.sites[row] in gone[ACROSS]
        return not (row in self.dropped or self.down[row] in gone[DOWN] or at_total)

    def _take_totals(self, axis: int) -> Suspects:
        """A total may or may not count what the user leaves out, so it is looked for both ways."""
        found = Suspects()
        if len(self.whole.counts) > len(self.grid.counts):
            kept, suspects = self.grid.sizes(axis), self._suspects(self.whole, axis)
            found = {x: why for x, why in suspects.items() if x in kept and why != NOT_THE_SUM}
        found |= self._suspects(self.grid.without(axis, found), axis)
        if self.plan.options.totals is False:
            found = {place: doubt for place, doubt in found.items() if not doubt}
        self.grid, self.whole = self.grid.without(axis, found), self.whole.without(axis, found)
        return found

    def _suspects(self, grid: Grid, axis: int) -> Suspects:
        if axis == DOWN and not self.plan.labels:
            return totals(grid, axis, None, words=False)
        headed = axis == ACROSS and self.wide
        texts = self.table.names if headed else self.sites if axis else self.down
        blank = texts.count("") == 1  # An empty name marks a total only if no other row has one.
        names = ((place, texts[place] if headed else place) for place in grid.sizes(axis))
        called = {place: x for place, x in names if (TOTAL.fullmatch(x) if x else blank)}
        return totals(grid, axis, called if any(texts) else None, axis == self.species_axis)

    def _name(self, axis: int, place: Any) -> str:
        if axis == ACROSS and self.wide:
            return self.table.title(place)
        return f"line {self.table.lines[(self.down, self.sites)[axis].index(place)]}"

    def _describe(self) -> None:
        plan, table = self.plan, self.table
        sites = self.grid.sizes(1 - self.species_axis) if self.wide or plan.sites else {}
        notes = [f"{len(sites)} sites pooled"] * (len(sites) > 1)
        if not self.wide and len(table.names) > 1:
            notes.append(f"counts in {table.title(*plan.values)}")
        if plan.labels and self.species_axis == DOWN:
            notes.append(f"species in {table.title(*plan.labels)}")
        if self.wide and (unused := sorted(set(plan.free).difference(plan.labels, plan.values))):
            notes.append(f"left out {table.title(*unused)}")
        if self.wide and (empty := sum(table.tally(i)[""] for i in plan.values)):
            notes.append(f"took {plural(empty, 'empty cell')} for 0")
        if len(table.names) == 1 and table.lines[-1] - table.lines[0] >= len(table):
            gap = next(a + 1 for a, b in pairwise(table.lines) if b > a + 1)
            notes.append(f"no count on line {gap}")
        table.notes[:0] = notes


def _by_column(sums: dict[int, int], names: list[str]) -> Data:
    species: dict[str, int] = {}
    for column, size in sums.items():
        if not (name := names[column]) or name in species or BROKEN.fullmatch(name):
            fault = "repeats the name" if name in species else "is named"
            raise Unreadable(f"column {column + 1} {fault} {name!r}. Give it a name of its own")
        species[name] = size
    return {name: size for name, size in species.items() if size}
