"""Exact tails of Ewens's law given k, by a search that settles whole branches at once.

Given n and k, an ordered list of counts has probability proportional to 1/∏ n_j, whatever θ.
The search fixes the counts from the smallest up. A branch is dropped when its most even sample
falls short of the bound, and is taken whole when its least even sample reaches it.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from flint import fmpq, fmpq_poly

from exchangeable.inference.neutrality.statistics import Evenness
from exchangeable.numbers.budget import limits
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.values import ONE, ZERO

_BYTES_PER_BRANCH = 400


class OutOfSteps(Exception):
    """The search has used the steps that it was allowed."""


def probability_of_reaching(evenness: Evenness, bound: int, n: int, k: int, steps: float) -> fmpq:
    """P(evenness ≥ bound | n, k). Work is counted and not timed, so every machine agrees."""
    search = _Search(evenness, n - k, steps)
    if search.must_reach(n, k, 1, bound):
        return ONE
    everything = search.weight(n, k, 1)
    if not search.can_reach(n, k, bound):
        return ZERO
    return search.weight_reaching(n, k, 1, bound) / everything


def estimated_steps(n: int, k: int) -> float:
    """For a typical sample. The search visits about the 0.6th power of the number of shapes."""
    excess = min(n - k, 10**30)
    parts = max(1, min(k, excess))
    # Two approximations to the logarithm of the number of partitions of the excess.
    few_parts = (parts - 1) * math.log(excess + parts**2 / 4 + 1) - 2 * math.lgamma(parts)
    any_parts = math.pi * math.sqrt(2 * excess / 3) - math.log(7 * excess + 1)
    log_shapes = min(few_parts - math.log(parts), any_parts) if parts**2 < 4 * excess else any_parts
    return math.exp(min(0.6 * log_shapes, 100)) * 30


class _Search:
    """Its methods concern the ordered lists of k counts with sum n, none of them below `least`."""

    def __init__(self, evenness: Evenness, excess: int, steps: float) -> None:
        self.evenness, self.excess, self.steps = evenness, excess, steps
        self.room = limits.memory
        self.series: dict[tuple[int, int], fmpq_poly] = {}
        self.harmonics: dict[int, fmpq] = {}
        self.branches: dict[tuple[int, int, int, int], fmpq] = {}

    def spend(self, steps: float, memory: float = 0) -> None:
        self.steps -= steps
        self.room -= int(memory)
        if self.steps < 0 or self.room < 0:
            raise OutOfSteps

    def spend_on_series(self, length: int, k: int) -> None:
        self.spend(length)  # First, since the square of an absurd length is no float.
        bits = length * length * min(k, length) * 2
        self.spend(bits // 200, bits // 8)

    def can_reach(self, n: int, k: int, bound: int) -> bool:
        share, larger = divmod(n, k)
        return self.evenness.of(((share, k - larger), (share + 1, larger))) >= bound

    def must_reach(self, n: int, k: int, least: int, bound: int) -> bool:
        return self.evenness.of(((least, k - 1), (n - (k - 1) * least, 1))) >= bound

    def weight(self, n: int, k: int, least: int) -> fmpq:
        """The sum of 1/∏ n_j: the coefficient of x**n in (Σ x**r/r)**k, over r ≥ least."""
        if k == 1:
            return fmpq(1, n)
        if k == 2:
            return (self.harmonic(n - least) - self.harmonic(least - 1)) * 2 / n
        if (k, least) not in self.series:
            length = self.excess - k * (least - 1) + 1
            self.spend_on_series(length, k)
            terms = fmpq_poly([fmpq(least, least + i) for i in range(length)])
            self.series[k, least] = _power(terms, k, length)
        return self.series[k, least][n - k * least] / fmpq(least) ** k

    def harmonic(self, n: int) -> fmpq:
        if n not in self.harmonics:
            self.spend(n // 2, n)
            self.harmonics[n] = fmpq.harmonic(n)
        return self.harmonics[n]

    def weight_reaching(self, n: int, k: int, least: int, bound: int) -> fmpq:
        """The part of `weight` from lists that reach the bound, as the most even one does."""
        if (known := self.branches.get((n, k, least, bound))) is not None:
            return known
        # From this smallest count on, every list reaches the bound.
        settled = least + bisect_left(
            range(least, n // k + 1), True, key=lambda r: self.must_reach(n, k, r, bound)
        )
        found = self.weight(n, k, settled) if settled * k <= n else ZERO
        smallest = range(least, settled) if k > 2 else ()
        branches: Iterable[tuple[int, int, int]] = (
            (r, a, left) for r in smallest for a, left in self.repeats(n, k, r, bound)
        )
        for r, a, left in tracked(list(branches), "Exact test") if least == 1 else branches:
            rest = self.weight_reaching(n - a * r, k - a, r + 1, left)
            found += rest * math.comb(k, a) / r**a
            self.spend(_addition_steps(found))
        self.spend(5 + _addition_steps(found), _BYTES_PER_BRANCH + found.height_bits() // 4)
        self.branches[n, k, least, bound] = found
        return found

    def repeats(self, n: int, k: int, r: int, bound: int) -> Iterator[tuple[int, int]]:
        """How often the smallest count r may occur, each time with the bound left for the rest."""
        for a in range(max(1, k * (r + 1) - n), k):
            self.spend(2)
            left = self.evenness.left(bound, r, a)
            if not self.can_reach(n - a * r, k - a, left):
                return  # One more r would be less even still.
            yield a, left


def _power(series: fmpq_poly, k: int, length: int) -> fmpq_poly:
    """FLINT's own raises the common denominator to the kth power, and k may be 10**12."""
    power = series
    for bit in bin(k)[3:]:
        power = power.mul_low(power, length)
        if bit == "1":
            power = power.mul_low(series, length)
    return power


def _addition_steps(value: fmpq) -> float:
    return float(2 + (value.height_bits() / 300) ** 1.4)
