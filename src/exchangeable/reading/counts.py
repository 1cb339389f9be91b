"""What `read_counts` returns: counts that say how they were read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from exchangeable.partitions.abundances import Abundances


class FileCounts:
    """Counts from a file. `str` gives one line: the layout, n, k and whatever was left out.

    Examples:
        >>> from io import StringIO
        >>> counts = ex.read_counts(StringIO("3\\n1"))
        >>> counts.layout, counts.n, counts.k
        ('counts', 4, 2)
    """

    def __init__(self, data: Any, source: str, layout: str, notes: tuple[str, ...]) -> None:
        self._data = data
        self._abundances = Abundances.from_counts(data)
        self.source = source
        self.layout = layout
        self.notes = notes

    @property
    def n(self) -> int:
        """The number of observations."""
        return self._abundances.n

    @property
    def k(self) -> int:
        """The number of species."""
        return self._abundances.k

    def __str__(self) -> str:
        notes = f" ({'; '.join(self.notes)})" if self.notes else ""
        return f"{self.source}: read as {self.layout}, n = {self.n}, k = {self.k}{notes}"

    def __repr__(self) -> str:
        return f"<{self}>"

    def __eq__(self, other: object) -> bool:
        return bool(self._data == (other._data if isinstance(other, FileCounts) else other))


class AbundanceCounts(FileCounts):
    """Counts from r and a_r. Elsewhere, having `.abundances` marks data that name no species."""

    @property
    def abundances(self) -> Abundances:
        return self._abundances


class _Sized(FileCounts):
    def __getitem__(self, key: Any) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self._data

    def __len__(self) -> int:
        return len(self._data)


class LabelledCounts(_Sized, Mapping[str, int]):
    """A mapping from label to count, of the species that were seen."""


class ListedCounts(_Sized, Sequence[int]):
    """Counts without labels, in the file's order. Zeros keep their places."""


Data = dict[str, int] | list[int] | Abundances


def file_counts(data: Data, source: str, layout: str, notes: tuple[str, ...]) -> FileCounts:
    kinds: dict[type, type[FileCounts]] = {dict: LabelledCounts, list: ListedCounts}
    return kinds.get(type(data), AbundanceCounts)(data, source, layout, notes)
