"""What a fit is given: counts, or only n and k, and perhaps an earlier sample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import Abundances, listed_counts


class Sample:
    """n observations of k species. Their abundances are tallied only if they are asked for."""

    __slots__ = ("_counts", "k", "n")

    def __init__(self, n: int, k: int, counts: Any = None) -> None:
        self.n, self.k, self._counts = n, k, counts

    @property
    def abundances(self) -> Abundances | None:
        if self._counts is not None:
            self._counts = Abundances.from_counts(self._counts)
        return self._counts


@dataclass(frozen=True)
class Earlier:
    """The sample that a later one is conditioned on."""

    n: int = 0
    recurring: tuple[tuple[int, int], ...] = ()
    """The earlier and later count of each species that is in both."""


def to_sample(data: Any, n: Any = None, k: Any = None, *, fewest_species: int = 1) -> Sample:
    if data is None:
        if n is None or k is None:
            raise TypeError(f"give data, or both n= and k=; got n={brief(n)}, k={brief(k)}")
        n, k = to_integer(n, "n", least=1), to_integer(k, "k", least=fewest_species)
        if k > n:
            raise ValueError(
                f"k is the number of species and cannot exceed the n = {brief(n)} observations, "
                f"got k = {brief(k)}"
            )
        return Sample(n, k)
    if n is not None or k is not None:
        raise TypeError("give either data or n= and k=, not both")
    sample = _from_plain_counts(data) or from_counts(data)
    if sample.n == 0:
        raise ValueError(f"data has no observations to fit: got {brief(data)}")
    return sample


def nonempty(data: Any) -> Abundances:
    """The abundances of data that must hold at least one observation."""
    observed = Abundances.from_counts(data)
    if not observed.n:
        raise ValueError(f"data must have a positive count, got {brief(data)}")
    return observed


def from_counts(data: Any) -> Sample:
    abundances = Abundances.from_counts(data)
    return Sample(abundances.n, abundances.k, abundances)


def _from_plain_counts(data: Any) -> Sample | None:
    """Totals without a tally, for a list of ints or an array whose sum cannot overflow."""
    if type(data) is list and set(map(type, data)) == {int} and min(data) >= 0:
        return Sample(sum(data), len(data) - data.count(0), data.copy())
    if type(data).__name__ != "ndarray" or data.ndim != 1 or data.dtype.kind not in "iu":
        return None
    import numpy as np

    # The bitwise union is negative if any count is, and is otherwise at least the largest.
    if not 0 < int(np.bitwise_or.reduce(data)) * len(data) < 2**63:
        return None
    return Sample(int(np.add.reduce(data)), int(np.count_nonzero(data)), data.copy())


def continuation(later: Any, earlier: Any) -> tuple[Sample, Earlier]:
    """Match two samples' species. The result has every later observation, and the new species."""
    (named_now, now), (named_before, before) = _named(later, "data"), _named(earlier, "given")
    if named_now != named_before or not (named_now or len(now) == len(before)):
        raise ValueError(
            "data and given must say which species they share: give two mappings from label to "
            "count, or two lists of equal length with zeros for the species that are absent"
        )
    if now.total() == 0:
        raise ValueError(f"data has no observations to fit: got {brief(later)}")
    new = Abundances.from_counts([count for label, count in now.items() if not before[label]])
    recurring = tuple((before[label], c) for label, c in now.items() if c and before[label])
    return Sample(now.total(), new.k, new), Earlier(before.total(), recurring)


def _named(counts: Any, name: str) -> tuple[bool, Counter[Hashable]]:
    """Whether the species have labels, and their counts by label or else by position."""
    if isinstance(counts, Abundances) or hasattr(counts, "abundances"):
        raise TypeError(
            f"{name} is {brief(counts)}, which does not name its species, so the new ones cannot "
            "be told from the old: give mappings from label to count, or give the later "
            "sample as n= and k=, where k counts its new species"
        )
    listed = listed_counts(counts)[1]
    labelled = hasattr(counts, "keys")
    named: Counter[Hashable] = Counter()
    for label, count in zip(counts.keys() if labelled else range(len(listed)), listed, strict=True):
        named[label] += to_integer(count, f"a count in {name}")
    return labelled, named
