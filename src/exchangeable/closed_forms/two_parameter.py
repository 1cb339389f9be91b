"""Closed forms shared by the rules of Ewens, Pitman and Yor, Johnson and Carnap.

They are one family (Pitman 1995), whose eppf is

    (θ + σ)(θ + 2σ)...(θ + (k − 1)σ) ∏ (1 − σ)_(n_j − 1)/(θ + 1)_(n − 1).
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from operator import mul
from typing import TYPE_CHECKING, Any

import sympy
from flint import fmpq

from exchangeable.closed_forms.integer_laws import (
    definite,
    from_binomial_moments,
    from_leading_terms,
    largest_block_law,
    require_series,
    zero_below,
)
from exchangeable.closed_forms.rational_rule import COUNTS, N_J, K, N, RationalRule, reduced
from exchangeable.closed_forms.species_chain import Chain
from exchangeable.closed_forms.stirling_contour import log_odds_of_at_least, rising_coefficient
from exchangeable.closed_forms.stirling_row import StirlingRow
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.series import (
    SYMBOLIC_STEPS,
    gibbs_sum,
    relative_rising,
)
from exchangeable.numbers.signs import signs, whole_part
from exchangeable.numbers.special import (
    Count,
    binomial,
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
    enclose,
    equal,
    product,
    total,
    working,
)
from exchangeable.numbers.variables import folds
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_NEAR = 100
_OPENED = sympy.Dummy("i", integer=True, nonnegative=True)


@dataclass(frozen=True)
class TwoParameter:
    """old = (step·n_j − σ)/(step·n + θ) and new = (θ + kσ)/(step·n + θ).

    The step is 0 only for independent draws from equally likely categories.
    """

    theta: Value
    sigma: Value
    step: int = 1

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
        # With nothing seen, the first observation is a new species and the rest are given it.
        first = 0 if seen.k else 1
        m, n, k = whole(m - first), as_value(seen.n + first), seen.k + first
        greatest = m
        if self.most_species is not None and isinstance(m, int) and isinstance(k, int):
            greatest = max(0, min(m, self.most_species - k))
        fresh = self.theta + k * self.sigma if greatest != 0 else ZERO
        arrivals = _Arrivals(fresh, self.step * n - k * self.sigma, self.sigma, self.step, m)
        law = from_leading_terms(
            "new species",
            greatest,
            arrivals.leading,
            arrivals.factorial_moment,
            mass=arrivals.mass,
            formula=arrivals.formula,
            shift=first,
            log_concave=self.sigma == ZERO,  # It is then a sum of independent indicators.
        )
        if not isinstance(m, int) or not isinstance(greatest, int) or fresh == ZERO:
            return law
        law = Chain(arrivals.chance, m, greatest).hastened(law, arrivals.numbers.steps)
        if self.sigma == ZERO and isinstance(size := whole(n), int):
            return _by_contour(law, self.theta, size, m, first)
        return law

    def joint_moment(self, orders: Mapping[Count, int], n: Count) -> Value:
        """E ∏ (a_r)_order, in falling factorials (Watterson 1974; Yamato and Sibuya 2000)."""
        blocks, taken = sum(orders.values()), whole(total(r * a for r, a in orders.items()))
        opened = rising(self.theta + self.sigma, blocks - 1, self.sigma)
        if opened == ZERO or (isinstance(n, int) and isinstance(taken, int) and taken > n):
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
        return from_binomial_moments("", greatest, partial(self.blocks_moment, r, n), cost)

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

        cost = partial(require_series, size, self._bits())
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


@dataclass(frozen=True)
class _Arrivals:
    """The new species in m draws, from the weights of a new species and of the old ones."""

    fresh: Value
    old: Value
    sigma: Value
    step: int
    m: Count

    @cached_property
    def numbers(self) -> StirlingRow:
        # With a whole α, as in Laplace's rule, all but θ of the factors cancel.
        whole_alpha = isinstance(self.sigma, fmpq) and self.sigma.q == 1 and self.sigma < 0
        few = isinstance(self.fresh, fmpq) and (
            not isinstance(self.m, int) or 2 * self.fresh < self.m
        )
        divisor = self.fresh + self.old if whole_alpha and few and self.step else None
        return StirlingRow(self.old, self.sigma, self.step, self.m, divisor)

    def chance(self, i: Value, j: Value) -> Value:
        """Of a new species, after i draws that found j."""
        return (self.fresh + j * self.sigma) / (self.fresh + self.old + self.step * i)

    def factorial_moment(self, r: int) -> Value:
        """Yamato and Sibuya (2000); given data, Favaro, Lijoi, Mena and Prünster (2009)."""
        whole_weight = self.fresh + self.old
        if self.fresh == ZERO:
            return ZERO
        if self.sigma == ZERO:
            return relative_rising(whole_weight, self.fresh, self.m, 1, r + 1)[r] * factorial(r)
        if isinstance(self.m, int) and r > self.m:
            return ZERO
        opened = rising(self.fresh / self.sigma, r)
        return opened * total(
            (-1) ** (r - i)
            * binomial(r, i)
            * rising_ratio(whole_weight + i * self.sigma, self.m, whole_weight, self.m, self.step)
            for i in range(r + 1 if opened != ZERO else 0)
        )

    def mass(self, j: int) -> Value:
        """A generalized Stirling number, times the weights of opening j species."""
        if self.fresh == ZERO:
            return ZERO if j else ONE
        return self.numbers.entry(j) * rising(self.fresh, j, self.sigma) / self._all_draws

    def formula(self, j: Value) -> Value:
        opened = rising(self.fresh, j, self.sigma)
        if self.sigma != ZERO and 0 in signs(self.sigma):  # σʲ (θ/σ)_j has no value at σ = 0.
            factor = to_sympy(self.fresh) + _OPENED * to_sympy(self.sigma)
            opened = from_sympy(sympy.Product(factor, (_OPENED, 0, to_sympy(j - 1))))
        whole_weight = rising(self.fresh + self.old, self.m, self.step)
        return self.numbers.formula(j) * opened / whole_weight

    @property
    def _all_draws(self) -> Value:
        return self.numbers.weigh(self.fresh + self.old)

    def leading(self, length: int) -> list[Value]:
        if self.fresh == ZERO:
            return [ONE, *[ZERO] * (length - 1)]
        self._require_factors(length)
        row = self.numbers.leading(length)
        openings = (self.fresh + i * self.sigma for i in range(length - 1))
        scales = accumulate(openings, mul, initial=working(ONE / self._all_draws))
        return [number * scale for number, scale in zip(row, scales, strict=True)]

    def _require_factors(self, length: int) -> None:
        if free_symbols(self.fresh + self.old) and not folds(self.fresh + self.old):
            count = length * definite(self.m)
            require("This law in symbols", "Give them values", steps=30 * count, memory=150 * count)


def _by_contour(law: LazyLaw[int], theta: Value, n: int, m: int, first: int) -> LazyLaw[int]:
    """Ewens's new species in m draws after n. One probability or tail is an integral."""

    def far(x: int) -> bool:
        return enclosing() and x > _NEAR and m > 10 * _NEAR

    def mass(x: int) -> Value:
        if not far(x):
            return law.probability(x)
        return rising_coefficient(n, m, x - first) * power(theta, x - first) / rising(theta + n, m)

    def tail(upper: bool, x: int) -> Value:
        if not far(x):
            return law.tail(x, upper)
        log_odds = log_odds_of_at_least(x + 1 - first, n, m, enclose(theta))
        return 1 / (1 + (-log_odds if upper else log_odds).exp())

    return replace(law, mass=mass, at_most=partial(tail, False), above=partial(tail, True))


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
