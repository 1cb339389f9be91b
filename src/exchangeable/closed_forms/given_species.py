"""The abundances of n observations given their k species, under any Gibbs partition.

With block weights (1 − σ)_(r−1) the law depends on σ alone (Pitman 2006, section 1.5). Let
w_r = (1 − σ)_(r−1)/r! and c(n, k) = [x^n] (Σ w_r x^r)^k. An ordered list of counts then has
probability ∏ w_(n_j)/c(n, k).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import accumulate
from operator import mul
from typing import TYPE_CHECKING

from flint import fmpq
from sympy.utilities.iterables import partitions

from exchangeable.closed_forms.stirling_contour import rising_coefficient
from exchangeable.closed_forms.stirling_row import StirlingRow
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import current_precision, enclosing
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import Series, multiply
from exchangeable.numbers.special import factorial, falling, power, rising
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, product, working
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import shape_estimate

if TYPE_CHECKING:
    from numpy.random import Generator


def abundances_given_species(n: int, k: int, sigma: Value) -> LazyLaw[Abundances]:
    """For σ < 1. Ewens has σ = 0, Johnson −α, and Gnedin −1."""
    if not 1 <= k <= n:
        raise ValueError(f"k must be from 1 to n = {brief(n)}, got {brief(k)}")
    weight = _list_weights(n, k, sigma)

    def ordered(groups: Mapping[int, int]) -> Value:
        """The chance that the first counts of the list are these, a_r of each size r."""
        m, j = n - sum(r * a for r, a in groups.items()), k - sum(groups.values())
        if not 0 <= j <= m:
            return ZERO
        each = (power(rising(1 - sigma, r - 1) / factorial(r), a) for r, a in groups.items())
        return product(each) * weight(m, j) / weight(n, k)

    def mass(abundances: Abundances) -> Value:
        if (abundances.n, abundances.k) != (n, k):
            return ZERO
        groups = dict(abundances.items())
        return ordered(groups) * factorial(k) / product(map(factorial, groups.values()))

    return LazyLaw(
        "abundances",
        lambda: [(shape, mass(shape)) for shape in tracked(list(_shapes(n, k)), "Listing")],
        Abundances.from_counts,
        mass,
        size=_shape_bound(n, k),
        joint_moment=lambda orders: falling(k, sum(orders.values())) * ordered(orders),
        coordinates=range(1, n + 1),
        draw=partial(_draw, n, k, sigma),
    )


def _list_weights(n: int, k: int, sigma: Value) -> Callable[[int, int], Value]:
    """c(m, j), for m − j ≤ n − k. It is j!/m! times a generalized Stirling number."""
    series = cache(lambda j, _precision: _series_power(sigma, j, n - k + 1))

    @cache
    def weight(m: int, j: int, precision: int) -> Value:
        if j in (0, m):
            return ONE if j == m else ZERO
        # A series gives every m at once, but is as long as the number of repeats.
        if n - k < (200 if sigma == ZERO else 200 + 10 * k) or not isinstance(sigma, fmpq):
            return series(j, precision)[m - j]
        return _stirling(m, j, sigma) / falling(m, m - j)

    return lambda m, j: weight(m, j, current_precision())


def _series_power(sigma: Value, k: int, length: int) -> Series:
    """(Σ w_r x^(r−1))^k, by squaring. Every term is positive."""
    _require_power(sigma, k, length)
    ratios = ((r - sigma) / (r + 1) for r in range(1, length))
    found = base = list(accumulate(ratios, mul, initial=working(ONE)))
    for bit in tracked(bin(k)[3:], "The law given k"):
        found = multiply(found, found, length)
        if bit == "1":
            found = multiply(found, base, length)
    return found


def _require_power(sigma: Value, k: int, length: int) -> None:
    bits = current_precision() or length * (bit_size(sigma) + min(k, length).bit_length() + 2)
    steps = length * k.bit_length() * bits // (4 if enclosing() else 50)
    cheaper = "Use .sample()" if enclosing() else NUMERIC_ROUTE
    require("The law given k", cheaper, memory=2 * length * bits, steps=steps)


def _stirling(n: int, k: int, sigma: Value) -> Value:
    if sigma == ZERO:
        return rising_coefficient(1, n - 1, k - 1)
    return StirlingRow(1 - sigma, sigma, 1, n - 1).entry(k - 1)


def _shapes(n: int, k: int) -> Iterator[Abundances]:
    cheaper = "Ask for .pmf(counts), .factorial_moment({r: order}) or .sample()"
    require("Every partition vector with this k", cheaper, memory=1000 * _shape_bound(n, k))
    for repeats in partitions(n - k, k):
        yield Abundances({1: k - sum(repeats.values())} | {r + 1: a for r, a in repeats.items()})


def _shape_bound(n: int, k: int) -> float:
    """Adding 0, ..., k − 1 to the sorted counts makes them distinct."""
    sums = math.comb(n - 1 + math.comb(k, 2), k - 1) // math.factorial(k) if k < 50 else math.inf
    return min(sums, shape_estimate(n - k))


def _draw(n: int, k: int, sigma: Value, size: int, rng: Generator) -> list[Abundances]:
    from exchangeable.sampling.from_values import rational
    from exchangeable.sampling.given_species import draw_abundances

    return draw_abundances(n, k, float(rational(sigma)), size, rng)


def homozygosity_moments(n: int, k: int) -> tuple[Value, Value]:
    """The mean and variance of F = Σ (n_j/n)² under Ewens's law given k (Watterson 1978).

    An event of probability g(θ) has, given k, the probability [θ^k] g(θ)(θ)_n/[θ^k] (θ)_n.
    """
    whole = rising_coefficient(1, n - 1, k - 1)
    # For g = 1/(θ + 1), 1/(θ + 1)_2 and 1/(θ + 1)_3.
    one, two, three = (rising_coefficient(x, n - x, k - 1) / whole for x in (2, 3, 4))
    # The number of ordered pairs that are alike. Two pairs share two items, or one, or none.
    pairs = falling(n, 2) * one
    squared = 2 * pairs + 8 * falling(n, 3) * two + falling(n, 4) * (two + 3 * three)
    return (pairs + n) / fmpq(n) ** 2, (squared - pairs * pairs) / fmpq(n) ** 4
