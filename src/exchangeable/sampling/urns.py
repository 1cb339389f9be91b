"""Urns in which each observation is fresh or copies an earlier one, chosen uniformly.

The choices do not depend on what was seen, so all are drawn at once. They form a forest, in which
every observation takes the value at its root. Positions are flat: row × n + time.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from flint import fmpq
from numpy.random import Generator

from exchangeable.sampling.arrays import (
    BATCH,
    Integers,
    by_batches,
    ranks_in_rows,
    require_sample,
)
from exchangeable.sampling.choices import Coins, draw_indices, uniform_below
from exchangeable.sampling.columns import labels_by_columns, suits_columns
from exchangeable.sampling.labels import forget_names

_MOST_NAMES = 2**62


def two_parameter_labels(
    theta: fmpq, sigma: fmpq, step: int, n: int, size: int, rng: Generator
) -> Integers:
    """Labels in order of appearance: species j weighs step·n_j − σ, and a new one θ + kσ."""
    if sigma < 0 < theta and (theta / sigma).q == 1:
        return _symmetric_labels(-sigma, int((theta / -sigma).p), step, n, size, rng)
    reinforced = step and 0 <= sigma <= 1 and theta >= -sigma and theta > -1
    if not (reinforced or sigma == 0 < theta):
        raise ValueError(
            f"theta = {theta} and sigma = {sigma} give no urn: it needs 0 <= sigma <= 1 and "
            "theta > -sigma, or sigma < 0 and theta a positive multiple of -sigma"
        )
    if reinforced and suits_columns(n, size):
        return labels_by_columns(theta, sigma, n, size, rng)
    if sigma:
        return _discounted_labels(theta, sigma, n, size, rng)
    return _urn(lambda places: ranks_in_rows(places, n), theta, step, n, size, n, rng)


def urn_names(
    kinds: Sequence[tuple[fmpq, int]], diffuse: fmpq, step: int, n: int, size: int, rng: Generator
) -> Integers:
    """The Blackwell–MacQueen urn, in which each draw adds `step` (1 or 0) to what was drawn.

    A kind is the weight of one category and the number of such categories. These are named
    0..t − 1. New species, of total weight `diffuse`, are named t, t + 1, ... as they are found.
    """
    counts = [count for _, count in kinds]
    t = sum(counts)
    if t > _MOST_NAMES:
        raise ValueError(f"cannot name {t} categories in 64-bit integers: use at most 2**62")
    weights = [weight * count for weight, count in kinds] + [diffuse]
    sizes, firsts = np.array([*counts, 1]), np.cumsum([0, *counts])

    def fresh_names(places: Integers) -> Integers:
        if len(kinds) == 1 and not diffuse:
            return rng.integers(counts[0], size=len(places))
        kind = draw_indices(weights, len(places), rng)
        names = firsts[kind]
        if t > len(kinds) or 0 in counts:
            names += rng.integers(sizes[kind])
        new = np.flatnonzero(kind == len(kinds))
        names[new] += ranks_in_rows(places[new], n)
        return names

    if min(weights) < 0 or not (any(weights) or (step and len(kinds) == 1)):
        raise ValueError("an urn's weights may not be negative, nor all zero")
    # One kind of weight zero is Carnap's straight rule: a uniform first draw, repeated for ever.
    return _urn(fresh_names, sum(weights, fmpq()), step, n, size, t + n, rng)


def _symmetric_labels(
    alpha: fmpq, t: int, step: int, n: int, size: int, rng: Generator
) -> Integers:
    if t <= _MOST_NAMES:
        return forget_names(urn_names([(alpha, t)], fmpq(), step, n, size, rng))

    def fresh_labels(places: Integers) -> Integers:
        # Among so many categories a repeat is rare, and no name is needed to find one.
        labels, seen = np.empty_like(places), 0
        for index, place in enumerate(places.tolist()):
            seen = seen if place % n else 0
            repeats = draw_indices([fmpq(t - seen), fmpq(seen)], 1, rng)[0]
            labels[index] = rng.integers(seen) if repeats else seen
            seen += not repeats
        return labels

    require_sample(steps=20 * n * size)
    return _urn(fresh_labels, alpha * t, step, n, size, n, rng)


def _urn(
    fresh_values: Callable[[Integers], Integers],
    mass: fmpq,
    step: int,
    n: int,
    size: int,
    largest: int,
    rng: Generator,
) -> Integers:
    """After i observations, the next is fresh with chance mass/(mass + step·i)."""
    forest = _Forest(mass, n, 0, rng)

    def rows(batch: slice) -> Integers:
        height = batch.stop - batch.start
        if not step:
            return fresh_values(np.arange(height * n)).reshape(height, n)
        parents, fresh = forest.grow(height)
        return _inherit(parents, fresh, fresh_values(fresh)).reshape(height, n)

    return by_batches(rows, n, size, largest)


def _discounted_labels(theta: fmpq, sigma: fmpq, n: int, size: int, rng: Generator) -> Integers:
    """Pitman–Yor: whoever picks the founder of a species founds another with chance σ.

    The weight θ, which may be negative, joins that of the first observation. Of their 1 + θ,
    the part θ + σ founds a species.
    """
    forest = _Forest(1 + theta, n, 1, rng)
    leaves_founder = Coins.single(sigma, 1 - sigma)
    leaves_first = Coins.single(theta + sigma, 1 - sigma)

    def rows(batch: slice) -> Integers:
        height = batch.stop - batch.start
        parents, to_first = forest.grow(height)
        parents[to_first] = to_first // n * n
        founds = leaves_founder.toss(height * n, rng)
        founds[to_first] = leaves_first.toss(len(to_first), rng)
        founds[::n] = True
        # A founder is one whose ancestors all would leave too. Strike out the others.
        founders = np.flatnonzero(founds)
        while not (stay := founds.take(parents.take(founders))).all():
            founds[founders] = stay
            founders = founders.compress(stay)
        return _inherit(parents, founders, ranks_in_rows(founders, n)).reshape(height, n)

    return by_batches(rows, n, size, largest=n)


class _Forest:
    """Each time picks `mass`, or with weight 1 each earlier time from `skipped` on."""

    def __init__(self, mass: fmpq, n: int, skipped: int, rng: Generator) -> None:
        self.mass, self.n, self.skipped, self.rng = mass, n, skipped, rng

    @cached_property
    def _choices(self) -> tuple[Coins, Integers]:
        """Built on first use, when the size has passed its guard."""
        earlier = np.arange(-self.skipped, self.n - self.skipped, dtype=np.int32)
        earlier[: self.skipped + 1] = 0
        return Coins(self.mass, earlier), np.maximum(earlier, 1)

    def grow(self, height: int) -> tuple[Integers, Integers]:
        """Everyone's parent, and the places that picked `mass`, whose parents mean nothing."""
        coins, bounds = self._choices
        parents = uniform_below(bounds, height, self.rng)
        parents += self.n * np.arange(height)[:, None] + self.skipped
        return parents.ravel(), np.flatnonzero(coins.toss(height, self.rng))


def _inherit(parents: Integers, roots: Integers, values: Integers) -> Integers:
    """The value at each position's root, by pointer jumping: each round halves every path.

    A long row is taken a stretch at a time. Earlier stretches already point at their roots.
    """
    parents[roots] = roots
    inherited = np.empty(len(parents), values.dtype)
    inherited[roots] = values
    for start in range(0, len(parents), BATCH):
        stretch = parents[start : start + BATCH]
        while not np.array_equal(stretch, grandparents := parents.take(stretch)):
            stretch[:] = grandparents
        inherited[start : start + BATCH] = inherited.take(stretch)
    return inherited
