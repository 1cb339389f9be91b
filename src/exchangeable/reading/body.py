"""Rows into a table, without titles and comments. A header that recurs starts another table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, tee

from exchangeable.reading.cells import REMARK, is_number, tidy
from exchangeable.reading.header import Row, Start, find_start, is_remark
from exchangeable.reading.options import Offer, Options, Unreadable, listing, plural
from exchangeable.reading.table import Table
from exchangeable.reading.text import OTHER_DELIMITERS, Batch

_SHARED = 20_000
"""Equal cells share one string, which saves memory and time, until a column has this many."""


def find_table(batches: Iterator[Batch], options: Options) -> Table:
    preview, batches = tee(batches)
    head = list(islice((row for x in preview for row in _rows(x) if any(row.cells)), 200))
    del preview  # Or every batch would be kept for it.
    body = _Body(find_start(head, options), options)
    for batch in batches:
        body.add(batch)
    return body.table()


def _rows(batch: Batch) -> Iterator[Row]:
    return (Row(line, list(map(tidy, cells))) for line, cells in zip(*batch, strict=True))


class _Body:
    """The rows of data, gathered into a table for each header."""

    def __init__(self, start: Start, options: Options) -> None:
        self.start, self.options, self.remarks = start, options, 0
        self.tables, self.titled = list[Table](), False
        self._open(start.header)
        corner = re.escape(start.header.cells[0].casefold())
        # The first character alone rules out most rows, and is tested much faster than the rest.
        first = re.escape(start.header.cells[0].casefold()[:1])
        pattern = rf"\n(?=[\Wsn{first}])(\s|{corner}\s*\n|{REMARK.pattern})"
        self._unusual = re.compile(pattern, re.MULTILINE)

    def _open(self, header: Row) -> None:
        self._seen: list[dict[str, str]] = [{} for _ in header.cells]
        notes = [f"header on line {header.line}"] * bool(header.line)
        self.tables.append(Table(header.cells, [], [[] for _ in header.cells], self.options, notes))

    def add(self, batch: Batch) -> None:
        """A batch in which no row can be empty, a comment or a header needs no closer look."""
        (lines, rows), table = batch, self.tables[-1]
        if lines[0] >= self.start.line and set(map(len, rows)) == {len(table.names)}:
            columns = list(zip(*rows, strict=True))
            side = "\n".join(("", *columns[0], "")).casefold()
            if not self._unusual.search(side) and table.names[-1] not in columns[-1]:
                table.lines += lines
                for column, seen, more in zip(table.cells, self._seen, columns, strict=True):
                    column += map(seen.setdefault, more, more) if len(seen) < _SHARED else more
                return
        for row in _rows(batch):
            if any(row.cells) and row.line != self.start.header.line:
                self._add_row(row)

    def _add_row(self, row: Row) -> None:
        table, cells, width = self.tables[-1], row.cells, len(self.tables[-1].names)
        token = cells == ["#"] and width == 1 and not self.start.numeric
        if row.line < self.start.line or (is_remark(cells) and not token):
            self.remarks += 1
        elif self._is_header(row):
            self.titled = self.titled or table.lines[-1:] != [row.line - 1]
            self._drop_title()
            self._open(row)
        elif any(cells[width:]):
            raise Unreadable(
                f"line {row.line} has {len(cells)} cells where the table has {width}: "
                f"{listing(cells)}. Quote any cell that holds the delimiter",
                *OTHER_DELIMITERS,
            )
        else:
            table.short = table.short or (row if len(cells) < width else None)
            table.lines.append(row.line)
            for column, cell in zip(table.cells, cells + [""] * width, strict=False):
                column.append(cell)

    def _drop_title(self) -> None:
        """The title of the next table is a last row with one cell, below an empty line."""
        table = self.tables[-1]
        apart = len(table) > 1 and table.lines[-1] > table.lines[-2] + 1
        if apart and not any(column[-1] for column in table.cells[1:]):
            table.lines.pop()
            for column in table.cells:
                column.pop()
            table.short = (
                None if table.short and table.short.line > table.lines[-1] else table.short
            )
            self.titled, self.remarks = True, self.remarks + 1

    def _is_header(self, row: Row) -> bool:
        """A row like the header: in a table of numbers, it need only begin or end like it."""
        header, numeric = self.start.header, self.start.numeric
        if not header.line or self.options.tables == [0]:
            return False
        names, cells = _folded(header.cells), _folded(row.cells)
        if names == cells or not (numeric and names):
            return names == cells
        if any(map(is_number, header.at(numeric))):
            return names[0] == cells[0] and not is_number(names[0])
        words = all(cell and not is_number(cell) for cell in row.at(numeric))
        return words and (names[0] == cells[0] or names[-1] == cells[-1])

    def table(self) -> Table:
        """The table that the user wants. Pages of one list are joined, but nothing else unasked."""
        tables = [table for table in self.tables if table] or self.tables[:1]
        every, wanted = list(range(1, len(tables) + 1)), [x for x in self.options.tables if x]
        if not set(wanted) <= set(every):
            raise Unreadable(f"the option table is beyond the file's {plural(len(every), 'table')}")
        first, *others = chosen = [tables[i - 1] for i in sorted(set(wanted)) or every]
        same = all(_folded(x.names) == _folded(first.names) for x in others)
        if others and not (same and (wanted or self._are_pages(chosen))):
            offers: list[Offer] = [("pooled", {"table": every})] * same
            offers += [(f"from line {tables[i - 1].lines[0]}", {"table": i}) for i in every[:6]]
            offers += [("the header recurs as a label", {"table": 0})] * (len(first.names) == 1)
            raise Unreadable(f"the file holds {len(tables)} tables, each with a header", *offers)
        if others:
            columns = zip(*(table.cells for table in chosen), strict=False)
            first = replace(
                first,
                lines=[line for table in chosen for line in table.lines],
                cells=[list(chain(*parts)) for parts in columns],
                short=next((table.short for table in chosen if table.short), None),
            )
        if not first:
            raise Unreadable("there are no data, only a header or comments")
        first.notes += [f"{len(chosen)} tables pooled"] * bool(others)
        if self.remarks:
            first.notes.append(f"skipped {plural(self.remarks, 'line')} of titles or comments")
        return first

    def _are_pages(self, tables: list[Table]) -> bool:
        """Nothing but the header parts them, and no row's labels are on two of them."""
        text = [i for i in range(len(tables[0].names)) if i not in self.start.numeric]
        if self.titled or not text or len({len(table.names) for table in tables}) > 1:
            return False
        pages = [set(table.joined(*text)) for table in tables]
        return sum(map(len, pages)) == len(set().union(*pages))


def _folded(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells if cell]
