"""The table in a file: its column names and its rows, without titles and comments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from operator import itemgetter
from statistics import mode
from typing import Any

from exchangeable.reading.cells import BROKEN, NOT_AVAILABLE, REMARK, is_number, tidy
from exchangeable.reading.header import Row, Top
from exchangeable.reading.options import Name, Options, Unreadable, listing, matches, plural
from exchangeable.reading.text import OTHER_DELIMITERS
from exchangeable.reading.words import TOTAL


@dataclass
class Table:
    names: list[str]
    """One for each column, empty where there is none."""
    lines: list[int]
    rows: list[list[str]]
    """As in the file, and at least as long as `names`. A column is tidied when it is asked for."""
    options: Options
    notes: list[str]
    skipped: list[int] = field(default_factory=list)
    short: Row | None = None
    """The first row that had too few cells."""
    _columns: dict[int, list[str]] = field(default_factory=dict, init=False)

    @property
    def is_mothur(self) -> bool:
        return re.fullmatch(r"(?i)label,group,num\w+", ",".join(self.names[:3])) is not None

    def column(self, i: int) -> list[str]:
        if i not in self._columns:
            cells = list(map(itemgetter(i), self.rows))
            clean = {
                x: NOT_AVAILABLE if (y := tidy(x)) in self.options.codes else y for x in set(cells)
            }
            same = all(map(str.__eq__, clean, clean.values()))
            self._columns[i] = cells if same else list(map(clean.__getitem__, cells))
        return self._columns[i]

    def sample(self, i: int) -> list[str]:
        """Some cells from all along a column, without empty ones or a last row of means."""
        rows = self.rows[:: len(self.rows) // 1000 + 1]
        rows = rows[:-5] + [row for row in rows[-5:] if not TOTAL.fullmatch(row[0])] or rows
        cells = list(filter(None, (tidy(row[i]) for row in rows))) or filter(None, self.column(i))
        return [cell for cell in cells if cell not in self.options.codes]

    def variety(self, *columns: int) -> int:
        cells = list(map(self.column, columns))
        return len(set(zip(*cells, strict=True) if columns[1:] else cells[0]))

    def distinct(self, *columns: int) -> bool:
        return self.variety(*columns) == len(self.rows)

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
        lines, rows = list(compress(self.lines, flags)), list(compress(self.rows, flags))
        return replace(self, lines=lines, rows=rows)


def find_table(lines: Sequence[int], rows: list[list[str]], options: Options) -> Table:
    skip = options.skip or 0
    filled = (Row(x, list(map(tidy, row))) for x, row in zip(lines, rows, strict=True) if x > skip)
    head = list(islice((row for row in filled if any(row.cells)), 200))
    top = [row for row in head if not _is_remark(row.cells)]
    if not top:
        raise Unreadable("there are no data" + " below the lines skipped" * bool(skip))
    above = [row for row in head if row.line < top[0].line and row.cells[0].startswith("#")]
    if above and options.header is not False:  # A comment such as '# r a_r' may be the header.
        first, *rest = above[-1].cells
        header = Row(above[-1].line, [first.lstrip("# ")] * (first != "#") + rest)
        known = Top(top).known
        if len(header.cells) == len(top[0].cells) > 1 and known(header) > known(top[0]):
            top.insert(0, header)
    if all(map(_counts_its_cells, top)):  # Old versions of mothur name no columns.
        otus = (f"Otu{i + 1}" for i in range(max(int(row.cells[2]) for row in top)))
        top.insert(0, Row(0, ["label", "Group", "numOtus", *otus]))
    top[0] = _over_row_names(top[0], top[1:])
    start, has_header = Top(top).start(options)
    first_row, body = top[start], top[start + has_header :]
    names = _over_row_names(first_row, body).cells
    notes = [f"header on line {first_row.line}"] * bool(has_header and first_row.line)
    if not has_header:
        names = [""] * mode(len(row.cells) for row in body)
    elif body and all(x in "-" or x[0] + x[-1] in ("()", "[]") for x in body[0].cells):
        body = body[1:]  # Units.
    if not body:
        raise Unreadable(f"there are no data, only the header on line {first_row.line}")
    table = Table(names, [], [], options, notes)
    passed = sum(row.line < body[0].line for row in head) - len(notes)
    begin = lines.index(body[0].line)
    if passed := passed + _fill(table, lines[begin:], rows[begin:]):
        notes.append(f"skipped {plural(passed, 'line')} of titles or comments")
    return table


def _fill(table: Table, lines: Sequence[int], rows: list[list[str]]) -> int:
    """Put the rows of data in the table, and count the comments among them."""
    width, remarks, kept = len(table.names), 0, [True] * len(rows)
    # Only a row whose first cell is unusual can be empty, a comment or the header again.
    corner = table.names[0]
    for i, row in enumerate(rows):
        if len(row) == width and row[0][:1].isalnum() and row[0] != corner and ":" not in row[0]:
            continue
        cells = list(map(tidy, row))
        if not any(cells) or (cells == table.names and width > 1) or _is_remark(cells):
            kept[i], remarks = False, remarks + any(cells)
        elif any(cells[width:]):
            raise Unreadable(
                f"line {lines[i]} has {len(cells)} cells where the table has {width}: "
                f"{listing(cells)}. Quote any cell that holds the delimiter",
                *OTHER_DELIMITERS,
            )
        elif len(cells) < width:
            rows[i] = cells + [""] * (width - len(cells))
            table.short = table.short or Row(lines[i], cells)
    table.lines, table.rows = list(compress(lines, kept)), list(compress(rows, kept))
    return remarks


def _is_remark(cells: list[str]) -> bool:
    """A row such as '#, 12' is the count of a symbol."""
    first, *rest = filter(None, cells)
    counted = rest and " " not in first and is_number(rest[0]) and (first != "#" or len(rest) < 2)
    return REMARK.match(first) is not None and not counted


def _counts_its_cells(row: Row) -> bool:
    counts = sum(map(bool, row.cells[3:]))
    return counts > 0 and row.cells[2] == str(counts) and not is_number(row.cells[1])


def _over_row_names(header: Row, body: list[Row]) -> Row:
    """R writes no header cell above its row names."""
    width = len(header.cells)
    longer = all(len(row.cells) == width + 1 and row.cells[-1] for row in body)
    named = (width > 1 or header.cells == ["x"]) and not any(map(is_number, header.cells))
    if longer and named and len({row.cells[0] for row in body}) == len(body) > 0:
        return Row(header.line, ["", *header.cells])
    return header
