"""The partition vector: how many species were seen once, twice, and so on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from pathlib import PurePath
from typing import Any

from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import SUPERSCRIPTS, brief

_TYPED_COUNT = re.compile(r"(?:[\d\s.+*/^()-]|\b[nk]\b)+|[\d.]+[eE]\+?\d+")

Pairs = tuple[tuple[int, int], ...]


class Abundances:
    """The partition vector: ``Abundances({r: a_r})`` says that a_r species were seen r times.

    Args:
        abundances: A mapping from r to a_r.

    Examples:
        >>> data = ex.Abundances({1: 2, 3: 1})
        >>> data.n, data.k, data[1], data.counts
        (5, 3, 2, (3, 1, 1))
        >>> print(data)
        1²3¹
    """

    __slots__ = ("_pairs",)
    _pairs: Pairs

    def __init__(self, abundances: Mapping[int, int]) -> None:
        if not hasattr(abundances, "items"):
            raise TypeError(
                f"abundances must map r to a_r, got {brief(abundances)}: "
                "for a list of counts use Abundances.from_counts"
            )
        species: Counter[int] = Counter()
        for r, a in abundances.items():
            if count := to_integer(a, f"the number of species seen {r} times"):
                species[to_integer(r, "r in Abundances({r: a_r})", least=1)] += count
        self._pairs = tuple(sorted(species.items()))

    @classmethod
    def from_counts(cls, counts: Any) -> Abundances:
        """From the count of each species. A zero count is no species.

        Args:
            counts: A list, array or Series of counts, or a mapping from label to count.

        Examples:
            >>> ex.Abundances.from_counts([3, 1, 0, 1])
            Abundances({1: 2, 3: 1})
        """
        if isinstance(counts, Abundances):
            return counts
        if isinstance(getattr(counts, "abundances", None), Abundances):
            return counts.abundances  # type: ignore[no-any-return]
        if type(counts).__name__ == "ndarray" and counts.ndim == 1 and counts.dtype.kind in "iu":
            import numpy as np

            sizes, species = (x.tolist() for x in np.unique(counts, return_counts=True))
            if min(sizes, default=0) >= 0:
                return from_pairs(tuple(x for x in zip(sizes, species, strict=True) if x[0]))
        listed = listed_counts(counts)[1]
        if set(map(type, listed)) != {int} or min(listed) < 0:
            listed = [to_integer(count, "a count") for count in listed]
        species = Counter(listed)
        del species[0]
        return from_pairs(tuple(sorted(species.items())))

    @classmethod
    def from_sequence(cls, labels: Iterable[Hashable]) -> Abundances:
        """From raw observations.

        Args:
            labels: One label for each observation. A missing one is an error.

        Examples:
            >>> ex.Abundances.from_sequence("abacab")
            Abundances({1: 1, 2: 1, 3: 1})
        """
        return cls.from_counts(Counter(observations(labels)))

    @classmethod
    def from_vector(cls, vector: Iterable[int]) -> Abundances:
        """From the partition vector as Zabell writes it.

        Args:
            vector: a_1, a_2, ..., the numbers of species seen once, twice, and so on.

        Examples:
            >>> ex.Abundances.from_vector((2, 1, 2, 0, 0))
            Abundances({1: 2, 2: 1, 3: 2})
        """
        return cls(dict(enumerate(observations(vector), 1)))  # type: ignore[arg-type]

    @property
    def n(self) -> int:
        """The number of observations."""
        return sum([r * a for r, a in self._pairs])

    @property
    def k(self) -> int:
        """The number of species."""
        return sum([a for _, a in self._pairs])

    @property
    def counts(self) -> tuple[int, ...]:
        """The count of each species, in descending order."""
        require("Listing every species", "Use .items()", memory=16 * self.k)
        return tuple(r for r, a in reversed(self._pairs) for _ in range(a))

    def items(self) -> Pairs:
        """The pairs (r, a_r) with a_r > 0, by increasing r.

        Examples:
            >>> ex.Abundances.from_counts([3, 1, 1]).items()
            ((1, 2), (3, 1))
        """
        return self._pairs

    def __getitem__(self, r: int) -> int:
        return dict(self._pairs).get(to_integer(r, "r", least=1), 0)

    # Without this, Python would iterate through __getitem__ for ever.
    __iter__ = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Abundances) and self._pairs == other._pairs

    def __hash__(self) -> int:
        return hash(self._pairs)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pairs, (self._pairs,)

    def __str__(self) -> str:
        return "".join(f"{r}{str(a).translate(SUPERSCRIPTS)}" for r, a in self._pairs) or "∅"

    def __repr__(self) -> str:
        return f"Abundances({dict(self._pairs)})"

    def _latex(self, _printer: Any = None) -> str:
        return r"\,".join(f"{r}^{{{a}}}" for r, a in self._pairs) or r"\emptyset"


def from_pairs(pairs: Pairs) -> Abundances:
    """Wrap pairs (r, a_r) that are already positive and sorted."""
    abundances = object.__new__(Abundances)
    abundances._pairs = pairs
    return abundances


def listed_counts(counts: Any) -> tuple[list[Hashable] | None, list[Any]]:
    """The labels, if there are any, and the unchecked counts of a list, array, Series or dict."""
    if isinstance(counts, Mapping):
        return observations(list(counts)), _not_labels(list(counts.values()))
    if (
        isinstance(counts, str | bytes | set | frozenset)
        or not isinstance(counts, Iterable)
        or getattr(counts, "ndim", 1) != 1
    ):
        raise TypeError(
            "counts must be a list, a one-dimensional array, a mapping from label to count, "
            f"an Abundances or a SetPartition, got {brief(counts)}"
            + (": to read a file, use ex.read_counts" if isinstance(counts, str | PurePath) else "")
        )
    series_labels(counts)
    return None, _not_labels(_as_list(counts))


def series_labels(counts: Any) -> list[Hashable] | None:
    """The index of a pandas Series."""
    return observations(counts.index.to_flat_index()) if hasattr(counts, "iloc") else None


def _not_labels(listed: list[Any]) -> list[Any]:
    """Raw observations such as "red" would be read as symbols."""
    for entry in listed if any(issubclass(kind, str) for kind in set(map(type, listed))) else ():
        if isinstance(entry, str) and not _TYPED_COUNT.fullmatch(entry):
            raise ValueError(
                f"a count must be a number or a SymPy symbol, got {brief(entry)}: if these are "
                "observations, count them with collections.Counter or Abundances.from_sequence"
            )
    return listed


def observations(labels: Iterable[Hashable]) -> list[Hashable]:
    """A sequence of labels as a list."""
    if isinstance(labels, Mapping | set | frozenset) or getattr(labels, "ndim", 1) != 1:
        raise TypeError(
            f"expected one label for each observation, in order, got a {type(labels).__name__}: "
            "choose one column of a table, and give counts to a method that takes counts"
        )
    listed = _as_list(labels)
    for label in filter(_missing, set(listed)):
        shown = "NaN" if isinstance(label, float) else label
        raise ValueError(f"labels contain {shown}: drop the missing observations first")
    return listed


def _missing(label: Any) -> bool:
    """NaN and NaT equal nothing, pandas's NA does not say, and a masked entry is None."""
    try:
        return label is None or bool(label != label)
    except TypeError:
        return True


def _as_list(entries: Any) -> list[Any]:
    if hasattr(entries, "__len__"):
        require("Listing these data", "Give them as Abundances", memory=40 * len(entries))
    return list(entries.tolist() if hasattr(entries, "tolist") else entries)
