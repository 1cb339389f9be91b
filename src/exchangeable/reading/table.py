"""A table of text: its column names, and its cells column by column."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress, repeat
from typing import Any

from exchangeable.reading.cells import BROKEN, NO_NUMBER, NOT_AVAILABLE, tidy, to_count
from exchangeable.reading.header import Row
from exchangeable.reading.options import Name, Options, Unreadable, listing, matches
from exchangeable.reading.words import TOTAL


@dataclass
class Table:
    names: list[str]
    """One for each column, empty where there is none."""
    lines: list[int]
    cells: list[list[str]]
    """As in the file. A column is tidied when it is asked for."""
    options: Options
    notes: list[str]
    skipped: list[int] = field(default_factory=list)
    short: Row | None = None
    """The first row that had too few cells."""
    _tallies: dict[int, Counter[str]] = field(default_factory=dict, init=False)
    _tidied: dict[int, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_mothur(self) -> bool:
        return re.fullmatch(r"(?i)label,group,num\w+", ",".join(self.names[:3])) is not None

    def tally(self, i: int) -> Counter[str]:
        """How often each cell of a column occurs. Only those that differ need tidying."""
        if i not in self._tallies:
            cells, codes = self.cells[i], self.options.codes
            self._tallies[i] = Counter(cells)
            untidy = {x: y for x in self._tallies[i] if (y := tidy(x)) != x or y in codes}
            if clean := {x: NOT_AVAILABLE if y in codes else y for x, y in untidy.items()}:
                self._tidied[i] = list(map(clean.get, cells, cells))
                self._tallies[i] = Counter(self._tidied[i])
        return self._tallies[i]

    def column(self, i: int) -> list[str]:
        self.tally(i)
        return self._tidied.get(i, self.cells[i])

    def joined(self, *columns: int) -> list[str]:
        first, *rest = map(self.column, columns)
        return [" ".join(x).strip() for x in zip(first, *rest, strict=True)] if rest else first

    def numbers(self, i: int) -> tuple[list[int], list[int]]:
        """The counts in a column, with 0 for a cell that holds none, and the rows of such cells."""
        cells, parsed = self.column(i), {}
        for cell in self.tally(i):
            with suppress(Unreadable):
                parsed[cell] = to_count(cell, self.options.thousands)
        sound = len(parsed) == len(self.tally(i))
        faults = [] if sound else [row for row, cell in enumerate(cells) if cell not in parsed]
        return list(map(parsed.get, cells, repeat(0))), faults

    def count(self, row: int, column: int) -> int:
        if (cell := self.column(column)[row]) in NO_NUMBER:
            self.lacks(column, cell, "count", row)
            return 0
        try:
            return to_count(cell, self.options.thousands)
        except Unreadable as error:
            raise Unreadable(f"{self.place(row, column)}: {error.cause}", *error.offers) from None

    def sample(self, i: int) -> list[str]:
        """Some cells from all along a column, without empty ones or a last row of means."""
        rows = range(0, len(self), len(self) // 500 + 1)
        kept = [*rows[:-5], *(j for j in rows[-5:] if not TOTAL.fullmatch(self.cells[0][j]))]
        cells = list(filter(None, (tidy(self.cells[i][j]) for j in kept or rows)))
        return [x for x in cells or filter(None, self.column(i)) if x not in self.options.codes]

    def has_zero(self, i: int) -> bool:
        return not all(cell.strip(" 0.,-") for cell in self.tally(i))

    def variety(self, *columns: int) -> int:
        rows = zip(*map(self.column, columns), strict=True)
        return len(set(rows) if columns[1:] else self.tally(*columns))

    def is_constant(self, i: int, within: list[int]) -> bool:
        """Whether a column has one value in all rows that agree in these other columns."""
        groups = self.variety(*within) if within else 1
        return self.variety(i, *within) == groups < len(self)

    def distinct(self, *columns: int) -> bool:
        start = list(zip(*(self.cells[i][:1000] for i in columns), strict=True))
        return len(set(start)) == len(start) and self.variety(*columns) == len(self)

    def columns_named(self, name: Name) -> list[int]:
        numbered = [f"column {i + 1}" for i in range(len(self.names))]
        return matches(name, self.names) or matches(name, numbered)

    def excluding(self, columns: Iterable[int]) -> dict[str, Any]:
        """The option exclude, with these columns too."""
        names = [x if isinstance(x, str) else f"column {x}" for x in map(self.name, columns)]
        return {"exclude": self.options.exclude + names}

    def place(self, row: int, column: int) -> str:
        return f"line {self.lines[row]}, {self.title(column)}"

    def lacks(self, column: int, cell: str, what: str, row: int = 0, times: int = 1) -> None:
        """Refuse a missing value, unless the user has said to skip it."""
        self.skipped.append(times)
        if not self.options.missing:
            place = self.place(self.column(column).index(cell, row), column)
            label = what == "label" and cell.strip("*") and not BROKEN.fullmatch(cell)
            raise Unreadable(
                f"{place}: the {what} is {repr(cell[:80]) if cell else 'empty'}",
                ("missing values left out", {"missing": "skip"}),
                *[("it is a label", {"missing": "keep"})] * bool(label),
            )

    def name(self, i: int) -> Name:
        """What an option calls a column."""
        return self.names[i] if self.names[i] and self.names.count(self.names[i]) == 1 else i + 1

    def title(self, *columns: int) -> str:
        return f"column{'s' * (len(columns) > 1)} {listing(map(self.name, columns), 4)}"

    def keeping(self, flags: Iterable[object]) -> "Table":
        if all(flags := list(flags)):
            return self
        cells = [list(compress(column, flags)) for column in self.cells]
        return replace(self, lines=list(compress(self.lines, flags)), cells=cells)
