"""A partition of the times 1, ..., n into species."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import Abundances, observations


class SetPartition:
    """A partition of the times 1, ..., n: which observations were of the same species.

    Args:
        blocks: The times of each species.

    Examples:
        >>> partition = ex.SetPartition([[1, 3], [2]])
        >>> partition.labels, partition.sizes, str(partition)
        ((0, 1, 0), (2, 1), '{1,3}{2}')
    """

    __slots__ = ("_labels",)
    _labels: tuple[int, ...]

    def __init__(self, blocks: Iterable[Iterable[int]]) -> None:
        try:
            listed = [list(block) for block in blocks]
        except TypeError:
            raise TypeError(
                f"blocks must be collections of times, as in [[1, 3], [2]], got {brief(blocks)}: "
                "for labels use SetPartition.from_sequence"
            ) from None
        owners = sorted(
            (to_integer(time, "a time in blocks", least=1), owner)
            for owner, block in enumerate(listed)
            for time in block
        )
        if not all(listed) or [time for time, _ in owners] != list(range(1, len(owners) + 1)):
            raise ValueError(
                f"blocks must be non-empty and hold each of 1, ..., n once, got {brief(listed)}"
            )
        self._labels = in_order_of_appearance(owner for _, owner in owners)

    @classmethod
    def from_sequence(cls, labels: Iterable[Hashable]) -> SetPartition:
        """The partition that puts together the times with equal labels.

        Args:
            labels: One label for each observation. A missing one is an error.

        Examples:
            >>> ex.SetPartition.from_sequence(["red", "blue", "red"])
            SetPartition([[1, 3], [2]])
        """
        return from_labels(in_order_of_appearance(observations(labels)))

    @property
    def labels(self) -> tuple[int, ...]:
        """The block of each time, numbered from 0 in order of appearance."""
        return self._labels

    @property
    def n(self) -> int:
        """The number of observations."""
        return len(self._labels)

    @property
    def k(self) -> int:
        """The number of blocks."""
        return max(self._labels, default=-1) + 1

    @property
    def blocks(self) -> tuple[tuple[int, ...], ...]:
        """The times of each block, in order of appearance."""
        blocks: list[list[int]] = [[] for _ in range(self.k)]
        for time, label in enumerate(self._labels, 1):
            blocks[label].append(time)
        return tuple(map(tuple, blocks))

    @property
    def sizes(self) -> tuple[int, ...]:
        """The size of each block, in order of appearance."""
        labels = self._labels
        if 0 < len(labels) <= 30:  # Checks ask this of millions of small partitions.
            return tuple(map(labels.count, range(max(labels) + 1)))
        return tuple(Counter(labels).values())

    @property
    def abundances(self) -> Abundances:
        """The partition vector."""
        return Abundances.from_counts(self.sizes)

    def restrict(self, m: int) -> SetPartition:
        """The partition of the first times.

        Args:
            m: How many to keep.

        Examples:
            >>> ex.SetPartition([[1, 3], [2]]).restrict(2)
            SetPartition([[1], [2]])
        """
        m = to_integer(m, "m")
        if m > self.n:
            raise ValueError(f"m must be at most n = {self.n}, got {m}")
        return from_labels(self._labels[:m])

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self.blocks)

    def __len__(self) -> int:
        return self.k

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SetPartition) and self._labels == other._labels

    def __hash__(self) -> int:
        return hash(self._labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_labels, (self._labels,)

    def __str__(self) -> str:
        return "".join("{" + ",".join(map(str, block)) + "}" for block in self.blocks) or "{}"

    def __repr__(self) -> str:
        return f"SetPartition({[list(block) for block in self.blocks]})"

    def _latex(self, _printer: Any = None) -> str:
        return str(self).replace("{", r"\{").replace("}", r"\}")


def from_labels(labels: tuple[int, ...]) -> SetPartition:
    """Wrap labels that are already numbered in order of appearance."""
    partition = object.__new__(SetPartition)
    partition._labels = labels
    return partition


def in_order_of_appearance(labels: Iterable[Hashable]) -> tuple[int, ...]:
    numbers: dict[Hashable, int] = {}
    return tuple([numbers.setdefault(label, len(numbers)) for label in labels])
