"""Where a table starts, and whether its first row names the columns."""

import re
from itertools import compress, count, pairwise
from statistics import mode
from typing import NamedTuple

from exchangeable.numbers.printing import brief
from exchangeable.reading.cells import BROKEN, NO_NUMBER, REMARK, is_number, mostly, mostly_numbers
from exchangeable.reading.options import Options, Unreadable
from exchangeable.reading.words import BINOMIAL, TOTAL, names_abundances, role

_SPOILT_NUMBER = re.compile(r"(?i)(\W+|(ca?|approx|about|over)\W*)\d+|\d+(\W+| \w+)|=.*|-?inf")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def __str__(self) -> str:
        return f"line {self.line} ({brief(', '.join(filter(None, self.cells)))})"

    def at(self, columns: list[int]) -> list[str]:
        return [self.cells[i] if i < len(self.cells) else "" for i in columns]


class Start(NamedTuple):
    header: Row
    """On line 0 if the file has none."""
    line: int
    """Where the data begin."""
    numeric: list[int]


def find_start(head: list[Row], options: Options) -> Start:
    top = [row for row in head if not is_remark(row.cells)]
    if not top:
        raise Unreadable("there are no data" + " below the lines skipped" * bool(options.skip))
    above = [row for row in head if row.line < top[0].line and row.cells[0].startswith("#")]
    if above and options.header is not False:  # A comment such as '# r a_r' may be the header.
        first, *rest = above[-1].cells
        header = Row(above[-1].line, [first.lstrip("# ")] * (first != "#") + rest)
        known = _Top(top).known
        if len(header.cells) == len(top[0].cells) > 1 and known(header) > known(top[0]):
            top.insert(0, header)
    if all(map(_counts_its_cells, top)):  # Old versions of mothur name no columns.
        otus = (f"Otu{i + 1}" for i in range(max(int(row.cells[2]) for row in top)))
        return Start(Row(0, ["label", "Group", "numOtus", *otus]), top[0].line, [])
    rows = _Top([_over_row_names(top[0], top[1:]), *top[1:]])
    index = rows.below_titles(options.header) if options.skip is None else 0
    header, *body = rows.rows[index:]
    if not (rows.is_header(index) if options.header is None else options.header):
        width = mode(len(row.cells) for row in top[index:])
        return Start(Row(0, [""] * width), header.line, rows.numeric)
    units = body and all(x in "-" or x[0] + x[-1] in ("()", "[]") for x in body[0].cells)
    line = (body[0] if units else header).line + 1
    return Start(_over_row_names(header, body), line, rows.numeric)


def is_remark(cells: list[str]) -> bool:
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


class _Top:
    """The first rows of a file. The lower ones show which columns hold numbers, and which text."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        lower = [row for row in rows if not TOTAL.fullmatch(row.cells[0])] or rows
        lower = lower[len(lower) // 2 :]
        every = list(range(max(len(row.cells) for row in lower)))
        columns = list(zip(*(row.at(every) for row in lower), strict=True))
        self.numeric = [i for i in every if mostly_numbers(columns[i])]
        self.filled = [i for i in every if mostly(columns[i])]
        self.text = sorted(set(self.filled) - set(self.numeric))

    def known(self, row: Row) -> int:
        """How many cells of a row are names that columns commonly have."""
        cells = [cell for cell in row.at(self.filled) if not cell.endswith(":")]
        pairs = any(names_abundances(*pair) for pair in pairwise(cells[:4]))
        return sum(bool(role(cell)) for cell in cells) + 2 * pairs

    def _spans(self, row: Row) -> bool:
        """Whether a row is as wide as the table, as a title is not. A corner may be empty."""
        gaps = row.at(self.filled).count("")
        return not gaps or (gaps == 1 and (not row.cells[0] or sum(map(bool, row.cells)) > 1))

    def _has_numbers(self, row: Row) -> bool:
        return any(map(is_number, row.at(self.numeric)))

    def _names_numbers(self, row: Row) -> bool:
        """Whether a row has words where the table has numbers, or is like 'species, 2019, 2020'."""
        cells = list(filter(None, row.at(self.numeric)))
        words = list(filter(_is_word, cells))
        corner = any(role(x) in ("species", "site") and x[-1] != ":" for x in row.at(self.text))
        known = any(role(word) or TOTAL.fullmatch(word) for word in words)
        return known or len(words) >= min(len(cells), 2) > 0 or (corner and len(cells) > 1)

    def below_titles(self, header: bool | None) -> int:
        top = self.rows[:30]
        fits = (self._spans(x) or self._has_numbers(x) or self.known(x) > 1 for x in top)
        wide = list(compress(count(), fits)) or [0]
        if header is False:
            return wide[0]
        named = [i for i in wide if self._names_numbers(top[i]) or not self.numeric]
        named = [i for i in named if i == wide[0] or not TOTAL.fullmatch(top[i].cells[0])]
        data = [i for i in wide if i not in named and self._has_numbers(top[i])]
        # Below rows of data, a row such as 'word, 120, 7' is data too.
        named = [i for i in named if i < min(data[1:], default=30) or not self._has_numbers(top[i])]
        best = max(named, key=lambda i: (self.known(top[i]), -len(top[i].cells)), default=0)
        if not self.numeric:
            return self._below_titles_of_labels(wide, best)
        if named and self.known(top[best]):
            doubts = [i for i in data if i < best and not top[i].cells[0].endswith(":")]
            if len(doubts) == 1 and self.text and role(top[doubts[0]].cells[0]):
                doubts = []  # A line such as 'Site, 12'.
        else:
            named = [i for i in named if not data or i < data[0]] or wide[:1]
            best = named[-1]
            doubts = [i for i in named[-2:-1] if top[i].line + 1 == top[best].line]
        if doubts:
            first = max((i for i in named if i <= doubts[0]), default=doubts[0])
            upper, lower = top[first], top[best]
            offers = [(f"from line {x.line}", {"skip": x.line - 1}) for x in (upper, lower)]
            raise Unreadable(f"the table could start at {upper} or at {lower}", *offers)
        return best

    def _below_titles_of_labels(self, wide: list[int], best: int) -> int:
        """Among labels, only a known header shows that the rows above it are titles."""
        rows, known = self.rows, self.known(self.rows[best])
        above = [rows[i].cells for i in wide if i < best]
        below = {cell for row in rows[best + 1 :] for cell in row.cells if cell}
        apart = rows[best - 1].line + 1 < rows[best].line or known > 1
        titles = all(below.isdisjoint(row) and (apart or " " in row[0]) for row in above)
        return (best if titles else wide[0]) if known else 0

    def is_header(self, index: int) -> bool:
        first, *below = self.rows[index:]
        cells = first.at(self.numeric)
        if self._names_numbers(first):
            # Unless it is a species whose count is spoilt.
            latin = any(map(BINOMIAL.fullmatch, first.at(self.text)))
            if self.known(first) or not (latin or _recurs(first, below, self.text)):
                return True
        elif below and not first.cells[0] and all(row.cells[0] for row in below):
            return True  # The empty corner above row names.
        elif self.numeric:
            # Numbers that rise, or look like a year, may name the columns.
            numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
            in_a_run = len(numbers) > max(1, self.numeric[-1] - self.numeric[0])
            rising = in_a_run and len(first.cells) > 2 and numbers == sorted(set(numbers))
            year = self.text and len(numbers) == 1 and 1900 <= numbers[0] <= 2100
            if not below or not (rising or year or self.known(first) or any(map(_is_word, cells))):
                return False
        elif self.known(first):
            if len(self.filled) > 1 or all(row.cells != first.cells for row in below):
                return True
        elif not below or (self._spans(first) and _recurs(first, below, self.filled)):
            return False
        raise Unreadable(
            f"{first} could be a header or data",
            ("a header or title", {"header": True} if self._spans(first) else {"skip": first.line}),
            ("data", {"header": False}),
        )


def _is_word(cell: str) -> bool:
    spoilt = _SPOILT_NUMBER.fullmatch(cell) or BROKEN.fullmatch(cell)
    return not (is_number(cell) or cell in NO_NUMBER or spoilt)


def _recurs(first: Row, below: list[Row], columns: list[int]) -> bool:
    """Whether a label recurs below, exactly or with other digits."""

    def stems(row: Row) -> set[tuple[int, str]]:
        cells = (re.sub(r"\d+", "0", cell.lower()) for cell in row.at(columns))
        return {(i, re.sub(r"\W", "", cell)) for i, cell in enumerate(cells) if cell}

    return any(map(stems(first).intersection, map(stems, below)))
