"""Means and covariances of a law on tuples or on abundances."""

from collections import Counter
from itertools import combinations_with_replacement
from typing import Any

from exchangeable.distribution.lazy_law import LazyLaw, entries, grouped
from exchangeable.numbers.budget import require
from exchangeable.numbers.values import ZERO, Value, product
from exchangeable.partitions.abundances import Abundances


def coordinates(law: LazyLaw[Any]) -> range:
    """Those that the law declares, or else as many as its longest outcome has."""
    if law.coordinates is not None:
        return law.coordinates
    outcomes = [x for x, _ in law.all_pairs()]
    if isinstance(outcomes[0], Abundances):
        return range(1, max(x.n for x in outcomes) + 1)
    entries(outcomes[0])
    return range(max(map(len, outcomes)))


def means(law: LazyLaw[Any]) -> list[Value]:
    found = _products(law, 1)
    return [found.get((i,), ZERO) for i in coordinates(law)]


def covariances(law: LazyLaw[Any]) -> list[Value]:
    """The matrix, row by row."""
    places, second = coordinates(law), _products(law, 2)
    mean = dict(zip(places, means(law), strict=True))
    upper = {
        (i, j): second.get((i, j), ZERO) - mean[i] * mean[j]
        for i, j in combinations_with_replacement(places, 2)
    }
    return [upper[min(i, j), max(i, j)] for i in places for j in places]


def _products(law: LazyLaw[Any], count: int) -> dict[tuple[int, ...], Value]:
    """The mean of X_i, or of X_i X_j for i ≤ j."""
    places = coordinates(law)
    _require_entries((places.stop - places.start) ** count)
    if not law.joint_moment:
        vectors = ((entries(x), p) for x, p in law.all_pairs())
        return dict(
            grouped(
                (some, p * product(vector[i] for i in some))
                for vector, p in vectors
                for some in combinations_with_replacement(vector, count)
            )
        )
    found = {
        some: law.factorial_moment(Counter(some))
        for some in combinations_with_replacement(places, count)
    }
    for i in places if count == 2 else ():
        found[i, i] += law.factorial_moment({i: 1})
    return found


def _require_entries(count: int) -> None:
    cheaper = "Ask for single entries, with .factorial_moment"
    require("Listing these moments", cheaper, steps=100 * count, memory=500 * count)
