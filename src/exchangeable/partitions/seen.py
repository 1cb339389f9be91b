"""The data that a question is conditional on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exchangeable.numbers.inputs import to_count, to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.special import Count
from exchangeable.partitions.abundances import Abundances, listed_counts, observations
from exchangeable.partitions.counting import Shape, sample_size
from exchangeable.partitions.set_partition import SetPartition


@dataclass(frozen=True)
class Seen:
    counts: tuple[Count, ...] = ()
    categories: tuple[int, ...] | None = None
    """The number of each count's category. Without names there are no zero counts."""
    in_order: bool = False
    """Whether species are listed in order of appearance."""
    partition: SetPartition | None = None

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.counts)

    @cached_property
    def n(self) -> Count:
        return sample_size(self.shape)

    @cached_property
    def k(self) -> int:
        return len(self.counts) - self.counts.count(0)

    def unnamed(self) -> Seen:
        if self.categories is None:
            return self
        return Seen(tuple(count for count in self.counts if count != 0))

    def whole_counts(self) -> tuple[int, ...]:
        if not all(isinstance(count, int) for count in self.counts):
            raise ValueError("this model has no closed form, so it needs counts that are numbers")
        return self.counts  # type: ignore[return-value]


def shape_of(counts: Iterable[Count]) -> Shape:
    species = Counter(counts)
    del species[0]
    return tuple(species.items())


def by_category(counts: Sequence[Count]) -> Seen:
    return Seen(tuple(counts), tuple(range(len(counts))))


def nameless(counts: Any) -> Abundances | SetPartition | None:
    """The data, if they are in a form that names nothing."""
    if isinstance(counts, Abundances | SetPartition):
        return counts
    return None if hasattr(counts, "items") else getattr(counts, "abundances", None)


def checked_counts(
    counts: Any, *, or_zero: bool = False
) -> tuple[list[Hashable] | None, list[Count]]:
    """The labels of a mapping, and the counts as listed."""
    labels, listed = listed_counts(counts)
    return labels, [to_count(count, "a count", or_zero=or_zero) for count in listed]


def read_shape(counts: Any) -> Shape:
    if isinstance(counts, Abundances):
        return counts.items()
    if nameless(counts) is not None:
        return Abundances.from_counts(counts).items()
    return shape_of(checked_counts(counts)[1])


def category_numbers(keys: Iterable[Any], what: str, t: Count | None) -> tuple[int, ...]:
    """Check that labels are numbers of categories. `t` is None where there is no last one."""
    numbers = []
    for key in observations(keys):
        if isinstance(key, str):
            raise ValueError(
                f"{what} must be numbers of categories, counted from 0, got {brief(key)}"
            )
        numbers.append(int(key) if isinstance(key, bool) else to_integer(key, f"each of {what}"))
    if isinstance(t, int) and max(numbers, default=0) >= t:
        raise ValueError(f"{what} must be from 0 to t − 1 = {t - 1}, got {max(numbers)}")
    return tuple(numbers)
