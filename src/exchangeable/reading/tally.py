"""A table and its layout into counts, with a note on each choice that bears on n or k."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, pairwise, repeat

from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import Abundances
from exchangeable.reading.cells import ABSENT, BROKEN, NO_NUMBER, to_count
from exchangeable.reading.counts import Data
from exchangeable.reading.labels import absent, are_one, folded
from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Unreadable, listing, matches, plural
from exchangeable.reading.rows import chosen_rows
from exchangeable.reading.totals import Entry, totals
from exchangeable.reading.words import TOTAL

_STATED = re.compile(r"(\D*[^\W\d]\D*?)[\s:=]+(\d+)")


class Tally:
    """The `data` of a table, and the `notes` on it."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.options, self.table = plan, plan.options, chosen_rows(plan)
        self.wide, self.notes = plan.layout.startswith("species-"), list[str]()
        by_row = {"observations": self._observations, "abundances": self._abundances}
        if plan.layout in by_row or len(plan.free) == 1:
            self._drop_stated_total()
        self.data: Data = by_row.get(plan.layout, self._counts)()

    def _labels(self) -> list[str]:
        *genus, last = map(self.table.column, self.plan.labels)
        if not genus or self.plan.chosen[1:]:
            return last
        return [x if x in ABSENT else f"{g} {x}".strip() for g, x in zip(*genus, last, strict=True)]

    def _numbers(self, column: int) -> list[int | None]:
        cells = self.table.column(column)
        parsed = {"": 0} if self.wide else {}
        for cell in set(cells):
            with suppress(Unreadable):
                parsed[cell] = to_count(cell, self.options.thousands)
        return list(map(parsed.get, cells))

    def _count(self, row: int, column: int) -> int:
        table, cell = self.table, self.table.column(column)[row]
        if cell in NO_NUMBER:
            table.lacks(column, cell, "count", row)
            return 0
        try:
            return to_count(cell, self.options.thousands)
        except Unreadable as error:
            raise Unreadable(f"{table.place(row, column)}: {error.cause}", *error.offers) from None

    def _is_total(self, place: str, doubt: str | None) -> bool:
        if doubt and self.options.totals is None:
            offers = ("a total", {"totals": True}), ("data", {"totals": False})
            raise Unreadable(f"{place} {doubt}", *offers)
        if is_total := bool(not doubt or self.options.totals):
            self.notes.append(f"left out the total {'on' if place[0] == 'l' else 'in'} {place}")
        return is_total

    def _drop_stated_total(self) -> None:
        """A last row such as 'Total: 7', where the other rows have no label beside a count."""
        table, values = self.table, self.plan.values
        if (above := len(table.rows) - 1) < 1:
            return
        cells = [cell.strip() for cell in table.rows[-1] if cell.strip()]
        stated = _STATED.fullmatch(" ".join(cells))
        size = sum(filter(None, self._numbers(*values)[:-1])) if values else above
        adds_up = stated and stated[2] == str(size)
        named = TOTAL.fullmatch(stated[1] if stated else cells[0])
        label = "" if values else self._labels()[-1]
        if (values and adds_up) or (named and (stated or not label or len(cells) > 1)):
            doubt = None if adds_up or not label else "is named like a total"
            if self._is_total(f"line {table.lines[-1]}", doubt):
                self.table = table.keeping([True] * above + [False])

    def _excluded_rows(self) -> set[int]:
        plan, rows = self.plan, set()
        for name in self.options.exclude:
            if not self.table.columns_named(name):
                named = [self._labels()] if plan.labels else []
                found = [matches(name, x) for x in (*named, *map(self.table.column, plan.sites))]
                unfiltered = map(plan.table.column, plan.labels + plan.sites)
                if not any(found) and not any(matches(name, x) for x in unfiltered):
                    raise Unreadable(f"the option exclude has {brief(name)}, not in the table")
                rows.update(next(filter(None, found), []))
        self.notes += [f"excluded {listing(self.options.exclude)}"] * bool(self.options.exclude)
        return rows

    def _observations(self) -> Data:
        plan, table, dropped = self.plan, self.table, self._excluded_rows()
        for cells in map(table.column, plan.sites):
            for row in sorted(map(cells.index, filter(TOTAL.fullmatch, set(cells)))):
                if self._is_total(f"line {table.lines[row]}", "is named like a total"):
                    dropped.update(matches(cells[row], cells))
        if dropped:
            self.table = table = table.keeping(i not in dropped for i in range(len(table.rows)))
        self.notes[:0] = [f"species in {table.title(*plan.labels)}"] * (len(table.names) > 1)
        columns = map(table.column, plan.labels) if plan.chosen else [self._labels()]
        return self._seen(sum(map(Counter, columns), Counter()), retyped=True)

    def _abundances(self) -> Data:
        (r, a), table, species = self.plan.labels + self.plan.values, self.table, dict[int, int]()
        self.notes.insert(0, f"r in {table.title(r)}, a_r in {table.title(a)}")
        for row in sorted(set(range(len(table.rows))) - self._excluded_rows()):
            if (times := self._count(row, r)) and times in species:
                raise Unreadable(f"line {table.lines[row]} gives r = {times} a second time")
            species[times] = self._count(row, a)
        if unseen := species.pop(0, 0):
            self.notes.append(f"left out {unseen} species with r = 0")
        return Abundances(species)

    def _counts(self) -> Data:
        """Each count has a place down, which is its label's last row, and a place across."""
        plan, table, rows = self.plan, self.table, range(len(self.table.rows))
        labels = self._labels() if plan.labels else []
        sites = [" ".join(x).strip() for x in zip(*map(table.column, plan.sites), strict=True)]
        down, across = _last_rows(labels) or rows, _last_rows(sites) or repeat(0)
        dropped, kept, unwanted = self._excluded_rows(), list[Entry](), list[Entry]()
        left_out = [i for i in plan.excluded if plan.kinds[i] == "whole" and self.wide]
        faults: dict[Entry, list[tuple[int, int]]] = {}
        for i in plan.values + left_out:
            entries = zip(down, repeat(i) if self.wide else across, self._numbers(i), strict=False)
            for row, entry in enumerate(entries):
                if entry[2] is None and row not in dropped:
                    faults.setdefault(entry, []).append((row, i))
                if entry[2] != 0:
                    (unwanted if row in dropped or i in left_out else kept).append(entry)
        by_column = plan.layout == "species-columns"
        sums = dict.fromkeys(plan.values if by_column else down, 0)
        names = _names(labels, len(rows)), _names(table.names if self.wide else sites, 1)
        for axis in (0, 1) if self.wide else (1, 0) if sites else (0,):
            # A total may or may not count what the user leaves out, so it is looked for twice.
            for extra in [unwanted] * bool(unwanted) + [[]]:
                for i, doubt in totals(kept, extra, axis, names[axis], words=axis == by_column):
                    place = table.title(i) if axis and self.wide else f"line {table.lines[i]}"
                    if self._is_total(place, doubt):
                        kept = [entry for entry in kept if entry[axis] != i]
                        sums.pop(i if axis == by_column else -1, 0)
        for entry in kept:
            size = self._count(*faults[entry].pop(0)) if entry[2] is None else entry[2]
            sums[entry[1] if by_column else entry[0]] += size
        self._describe(len({entry[not by_column] for entry in kept}))
        if by_column and any(table.names):
            return self._by_column(sums)
        if by_column or not labels:
            return list(sums.values())
        return self._seen({labels[i]: x for i, x in sums.items()}, len(set(down)) < len(rows))

    def _describe(self, sites: int) -> None:
        plan, table = self.plan, self.table
        notes = [f"{sites} sites pooled"] * (sites > 1)
        if not self.wide and len(table.names) > 1:
            notes.append(f"counts in {table.title(*plan.values)}")
        if plan.labels and plan.layout != "species-columns":
            notes.append(f"species in {table.title(*plan.labels)}")
        if self.wide and (unused := sorted(set(plan.free).difference(plan.labels, plan.values))):
            notes.append(f"left out {table.title(*unused)}")
        if self.wide and (empty := sum(table.column(i).count("") for i in plan.values)):
            notes.append(f"took {plural(empty, 'empty cell')} for 0")
        gaps = (a + 1 for a, b in pairwise(table.lines) if b > a + 1)
        if len(table.names) == 1 and (gap := next(gaps, None)):
            notes.append(f"no count on line {gap}")
        self.notes[:0] = notes

    def _by_column(self, sums: dict[int, int]) -> Data:
        species: dict[str, int] = {}
        for column, size in sums.items():
            if not (name := self.table.names[column]) or name in species or BROKEN.fullmatch(name):
                fault = "repeats the name" if name in species else "is named"
                raise Unreadable(f"column {column + 1} {fault} {name!r}. Give it a name of its own")
            species[name] = size
        return {name: size for name, size in species.items() if size}

    def _seen(self, species: dict[str, int], retyped: bool) -> Data:
        """Labels that were typed again and again may have slipped in their spelling."""
        seen = {label: size for label, size in species.items() if size}
        for label in absent(list(seen), self.options):
            column = next(i for i in self.plan.labels[::-1] if label in self.table.column(i))
            self.table.lacks(column, label, "label", times=seen.pop(label))
        if len(set(map(folded, seen))) == len(seen):
            return seen
        spellings: dict[str, list[str]] = {}
        for label in seen:
            spellings.setdefault(folded(label), []).append(label)
        for alike in spellings.values() if retyped or self.options.ignore_case else ():
            if are_one(alike, self.options):
                seen[alike[0]] += sum(map(seen.pop, alike[1:]))
        if apart := len(seen) - len(spellings):
            self.notes.append(f"{plural(apart, 'label')} told from another only by letter case")
        return seen


def _last_rows(labels: list[str]) -> list[int]:
    return list(map(dict(zip(labels, count())).__getitem__, labels))


def _names(labels: list[str], size: int) -> Sequence[str | None]:
    """An empty name marks a total only if no other row has one."""
    return [x or None for x in labels] if labels.count("") > 1 else labels or [None] * size
