"""A table's rows, computed only as far as they are looked at."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from typing import Any

from exchangeable.display.cells import to_cell
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import brief

Row = tuple[Any, ...]
_BYTES_PER_CELL = 300


def listed(given: Any, name: str) -> list[Any]:
    """The entries of a list, range or array. A string or a dictionary is a mistake here."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list or a tuple, got {brief(given)}")
    if isinstance(given, range):
        require_cells((given.stop - given.start) // given.step)
    return list(given)


def require_cells(count: int) -> None:
    require(
        "This table",
        "Ask for fewer rows, as with .head(), or for a smaller law such as .species(n)",
        memory=count * _BYTES_PER_CELL,
    )


class Rows:
    def __init__(self, source: Iterable[Any], width: int, length: int | None) -> None:
        if isinstance(source, str | Mapping) or not isinstance(source, Iterable):
            raise TypeError(f"rows must be a list or an iterator of rows, got {brief(source)}")
        self.width = width
        self.length = len(source) if length is None and isinstance(source, Sized) else length
        self._source = source
        self._unread: Iterator[Any] | None = iter(source)
        self._read: list[Row] = []
        if isinstance(source, list | tuple):
            self.first(len(source))

    def first(self, count: int) -> list[Row]:
        if count > len(self._read):
            self._read_up_to(count)
        return self._read[:count]

    def all(self) -> list[Row]:
        while True:
            count = 2 * len(self._read) + 1000 if self.length is None else self.length
            require_cells(count * self.width)
            if len(rows := self.first(count + 1)) <= count:
                return rows
            self.length = None

    def _read_up_to(self, count: int) -> None:
        # A generator that raised looks finished, and the table would silently come out short.
        unread, self._unread = self._unread, None
        if unread is None:
            if isinstance(self._source, Iterator):
                raise ValueError("computing this table's rows failed earlier: build it again")
            unread = islice(self._source, len(self._read), None)
        for row in islice(unread, count - len(self._read)):
            cells = tuple(map(to_cell, row if type(row) is tuple else listed(row, "each row")))
            if len(cells) != self.width:
                raise ValueError(
                    f"each row needs one cell for each of {self.width} columns, got {brief(cells)}"
                )
            self._read.append(cells)
        if len(self._read) < count:
            self.length = len(self._read)
        self._unread = unread

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self.all(), self.width, None)
