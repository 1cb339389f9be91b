"""Closed forms shared by the rules of Ewens, Pitman and Yor, Johnson and Carnap.

They are one family (Pitman 1995), whose eppf is

    (θ + σ)(θ + 2σ)...(θ + (k − 1)σ) ∏ (1 − σ)_(n_j − 1)/(θ + 1)_(n − 1).
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from math import perm, prod
from operator import mul
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exchangeable.closed_forms.integer_laws import (
    definite,
    from_binomial_moments,
    largest_block_law,
    require_series,
    zero_below,
)
from exchangeable.closed_forms.rational_rule import COUNTS, N_J, K, N, RationalRule, reduced
from exchangeable.distribution.lazy_law import LazyLaw, remembered
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.series import (
    SYMBOLIC_STEPS,
    gibbs_sum,
)
from exchangeable.numbers.signs import signs, whole_part
from exchangeable.numbers.special import (
    Count,
    factorial,
    falling,
    power,
    rising,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Value,
    as_value,
    bit_size,
    equal,
    product,
    total,
    working,
)
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_SHORT = 32


@dataclass(frozen=True)
class TwoParameter:
    """old = (step·n_j − σ)/(step·n + θ) and new = (θ + kσ)/(step·n + θ).

    The step is 0 only for independent draws from equally likely categories.
    """

    theta: Value
    sigma: Value
    step: int = 1
    repeats: int = 1
    """How many such laws a job needs, as quadrature needs one at each node."""

    @cached_property
    def most_species(self) -> int | None:
        if self.sigma == ZERO:
            return 1 if self.theta == ZERO else None
        t = reduced(-self.theta / self.sigma)
        with contextlib.suppress(ValueError):  # Symbols have no whole part.
            floor, exact = whole_part(t)
            return floor if exact and floor > 0 else None
        return None

    def allows(self, seen: Seen) -> bool:
        repeats = any(isinstance(size, int) and size > 1 for size, _ in seen.shape)
        too_many = isinstance(seen.k, int) and seen.k > (self.most_species or seen.k)
        return not too_many and not (repeats and self.sigma == self.step)

    def _block_weight(self, size: Count) -> Value:
        return rising(self.step - self.sigma, size - 1, self.step)

    def new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        from exchangeable.closed_forms.arrivals import Arrivals

        # With nothing seen, the first observation is a new species and the rest are given it.
        first = 0 if seen.k else 1
        m, n, k = whole(m - first), as_value(seen.n + first), seen.k + first
        greatest = m
        if self.most_species is not None and isinstance(m, int) and isinstance(k, int):
            greatest = max(0, min(m, self.most_species - k))
        fresh = self.theta + k * self.sigma if greatest != 0 else ZERO
        old = self.step * n - k * self.sigma
        return Arrivals(fresh, old, self.sigma, self.step, m).law(greatest, first)

    def joint_moment(self, orders: Mapping[Count, int], n: Count) -> Value:
        """E ∏ (a_r)_order, in falling factorials (Watterson 1974; Yamato and Sibuya 2000)."""
        blocks, taken = sum(orders.values()), whole(total(r * a for r, a in orders.items()))
        if isinstance(n, int) and isinstance(taken, int) and taken > n:
            return ZERO
        if (opened := rising(self.theta + self.sigma, blocks - 1, self.sigma)) == ZERO:
            return ZERO
        rest, later = self.theta + blocks * self.sigma, self.theta + self.step
        others = rising_ratio(rest, whole(n - taken), later, whole(n - 1), self.step)
        return zero_below(
            taken, n, labelled_blocks(orders, n, self._block_weight) * opened * others
        )

    def blocks_moment(self, r: Count, n: Count, j: int) -> Value:
        """E[C(a_r, j)]."""
        return self.joint_moment({r: j}, n) / factorial(j)

    def species_seen(self, r: Count, n: Count) -> LazyLaw[int]:
        known = isinstance(n, int) and isinstance(r, int)
        greatest = min(n // r, self.most_species or n) if known else n  # type: ignore[operator, type-var]
        cost = partial(self._moment_steps, n)
        plain = known and isinstance(self.theta, fmpq) and isinstance(self.sigma, fmpq)
        ratio = self._moment_ratio(r, n) if plain and self.step and r <= _SHORT else None  # type: ignore[operator, arg-type]
        moment = partial(self.blocks_moment, r, n)
        return from_binomial_moments("", greatest, moment, cost, ratio, self.repeats)

    def _moment_ratio(self, r: int, n: int) -> Callable[[int], Value]:
        """`blocks_moment` at j + 1 over that at j, for j ≥ 1."""
        theta, sigma, block = self.theta, self.sigma, self._block_weight(r) / factorial(r)
        others = remembered(lambda j: rising(theta + j * sigma, n - r * j))

        def ratio(j: int) -> Value:
            left = n - r * j
            opened = (theta + j * sigma) * block * perm(left, r) / (j + 1)
            if sigma == ZERO:
                return opened / prod(theta + i for i in range(left - r, left))
            return opened * others(j + 1) / others(j)

        return ratio

    def largest_block(self, n: Count) -> LazyLaw[int]:
        """A coefficient of (1 − σB)^(−θ/σ), with B the series of the blocks up to size b."""
        size = definite(n)

        def at_most(b: int) -> Value:
            if self.most_species is not None and b * self.most_species < size:
                return ZERO
            ratios = ((self.step * r - self.sigma) / (r + 1) for r in range(1, b))
            blocks = [ZERO, *accumulate(ratios, mul, initial=working(ONE))]
            sums = gibbs_sum(blocks, self.theta, self.sigma, size + 1)
            return (
                sums[size] * factorial(size) / rising(self.theta + self.step, size - 1, self.step)
            )

        def cost(count: int) -> None:
            require_series(size, self._bits(), count * self.repeats)

        return largest_block_law(size, at_most, lambda r: self.blocks_moment(r, n, 1), cost)

    def _bits(self) -> int:
        return bit_size(self.theta) + bit_size(self.sigma)

    def _moment_steps(self, n: Count) -> float:
        size, symbolic = definite(n), free_symbols(self.theta) or free_symbols(self.sigma)
        return size * (SYMBOLIC_STEPS * size if symbolic else self._bits() + size.bit_length()) / 8

    def draw(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import two_parameter_labels
        from exchangeable.sampling.from_values import rational

        sigma = rational(self.sigma)
        theta = -sigma * self.most_species if self.most_species else rational(self.theta)
        return two_parameter_labels(theta, sigma, self.step, n, size, rng)


def labelled_blocks(orders: Mapping[Any, int], n: Count, weight: Callable[[Count], Value]) -> Value:
    """The weighted ways to take from n items, in order, that many blocks of each size."""
    taken = whole(total(r * order for r, order in orders.items()))
    blocks = product(power(weight(r) / factorial(r), order) for r, order in orders.items())
    ways = falling(n, taken) if isinstance(taken, int) else factorial(n) / factorial(n - taken)
    return ways * blocks


def recognise(rule: RationalRule) -> TwoParameter | None:
    """The parameters of a rule that is in the family, and within its range."""
    if rule.slope is None:
        return None
    if rule.old == ZERO:
        return TwoParameter(ZERO, ONE) if rule.new == ONE else None
    if rule.slope == ZERO:
        family = TwoParameter(reduced(1 / rule.old), -ONE, 0)
    else:
        family = TwoParameter(reduced(1 / rule.slope - N), reduced(N_J - rule.old / rule.slope))
    theta, sigma = family.theta, family.sigma
    if not free_symbols(theta).union(free_symbols(sigma)).isdisjoint(COUNTS):
        return None
    if not equal(rule.new * (family.step * N + theta), theta + K * sigma):
        return None
    return family if in_range(family) else None


def in_range(family: TwoParameter) -> bool:
    """False where some probability is provably negative."""
    theta, sigma, step = family.theta, family.sigma, family.step
    if signs(theta + step) <= {-1, 0} or {-1} in (signs(step - sigma), signs(theta + sigma)):
        return False
    if signs(sigma) != {-1} or family.most_species:
        return True
    t = -theta / sigma
    return bool(free_symbols(t)) and to_sympy(t).is_integer is not False
