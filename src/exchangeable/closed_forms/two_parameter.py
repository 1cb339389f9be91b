"""Closed forms shared by the rules of Ewens, Pitman and Yor, Johnson and Carnap."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from operator import mul
from typing import TYPE_CHECKING, Any

import flint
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
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.series import (
    SYMBOLIC_STEPS,
    gibbs_sum,
    multiply,
    relative_rising,
    rising_coefficients,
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
    equal,
    total,
    working,
)
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator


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
        return seen.k <= (self.most_species or seen.k) and not (repeats and self.sigma == self.step)

    def _block_weight(self, size: Count) -> Value:
        return rising(self.step - self.sigma, size - 1, self.step)

    def new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        # With nothing seen, the first observation is a new species and the rest are given it.
        first = 0 if seen.k else 1
        m, n, k = whole(m - first), as_value(seen.n + first), seen.k + first
        greatest = m
        if self.most_species is not None and isinstance(m, int):
            greatest = max(0, min(m, self.most_species - k))
        fresh = self.theta + k * self.sigma if greatest != 0 else ZERO
        arrivals = _Arrivals(fresh, self.step * n - k * self.sigma, self.sigma, self.step, m)
        return from_leading_terms(
            "new species",
            greatest,
            arrivals.leading,
            arrivals.factorial_moment,
            mass=arrivals.mass,
            shift=first,
            log_concave=self.sigma == ZERO,  # It is then a sum of independent indicators.
        )

    def blocks_moment(self, r: int, n: Count, j: int) -> Value:
        """E[C(a_r, j)]: the chance that j given sets of size r are blocks, times their number."""
        opened = rising(self.theta + self.sigma, j - 1, self.sigma)
        if opened == ZERO:
            return ZERO
        ways = falling(n, j * r) / (power(factorial(r), j) * factorial(j))
        rest, later = self.theta + j * self.sigma, self.theta + self.step
        others = rising_ratio(rest, whole(n - j * r), later, whole(n - 1), self.step)
        return zero_below(j * r, n, ways * opened * power(self._block_weight(r), j) * others)

    def species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        greatest = min(n // r, self.most_species or n) if isinstance(n, int) else n

        def cost() -> float:
            size = definite(n)
            symbolic = free_symbols(self.theta) or free_symbols(self.sigma)
            return (
                size * (SYMBOLIC_STEPS * size if symbolic else self._bits() + size.bit_length()) / 8
            )

        return from_binomial_moments("", greatest, partial(self.blocks_moment, r, n), cost)

    def _bits(self) -> int:
        return bit_size(self.theta) + bit_size(self.sigma)

    def largest_block(self, n: Count) -> LazyLaw[int]:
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

    def _weigh(self, start: Value) -> Value:
        """The product of m growing weights, up to a factor that does not depend on `start`."""
        if self._telescopes:
            return rising_ratio(start, self.m, self.fresh + self.old, self.m, self.step)
        return rising(start, self.m, self.step)

    @cached_property
    def _telescopes(self) -> bool:
        """With a whole α, as in Laplace's rule, all but θ of the factors cancel."""
        whole_alpha = isinstance(self.sigma, fmpq) and self.sigma.q == 1 and self.sigma < 0
        few = isinstance(self.fresh, fmpq) and isinstance(self.m, int) and 2 * self.fresh < self.m
        return bool(whole_alpha and few and self.step)

    def factorial_moment(self, r: int) -> Value:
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
        if j == self.m and not self._telescopes:
            stirling: Value = ONE
        elif self.sigma == ZERO or not isinstance(self.sigma, fmpq):
            stirling = self._stirling_row(j + 1)[j] if j else self._weigh(self.old)
        else:
            self._require_differences(j + 1)
            terms = zip(
                self._signed_weights(j + 1), _reciprocal_factorials(j + 1)[::-1], strict=True
            )
            stirling = total(a * b for a, b in terms) / power(self.sigma, j)
        return stirling * rising(self.fresh, j, self.sigma) / self._weigh(self.fresh + self.old)

    def leading(self, length: int) -> list[Value]:
        if self.fresh == ZERO:
            return [ONE, *[ZERO] * (length - 1)]
        if free_symbols(self.fresh + self.old):
            factors = length * definite(self.m)
            require(
                "This law in symbols", "Give them values", steps=30 * factors, memory=150 * factors
            )
        row = self._stirling_row(length)
        openings = (self.fresh + i * self.sigma for i in range(length - 1))
        scales = accumulate(
            openings, mul, initial=working(ONE / self._weigh(self.fresh + self.old))
        )
        return [number * scale for number, scale in zip(row, scales, strict=True)]

    def _stirling_row(self, length: int) -> list[Value]:
        m = definite(self.m)
        if self.sigma == ZERO:
            return rising_coefficients(self.old, m, length)
        if isinstance(self.sigma, fmpq):
            self._require_differences(length)
            found = multiply(self._signed_weights(length), _reciprocal_factorials(length), length)
            return [number / power(self.sigma, j) for j, number in enumerate(found)]
        # Differences would magnify the width of an enclosed σ, and these terms are all positive.
        each = 2 if enclosing() else SYMBOLIC_STEPS * m
        require("This law", "Give σ a rational value", steps=m * length * each)
        old, sigma = working(self.old), working(self.sigma)
        stay = [old - j * sigma for j in range(length)]
        row: list[Value] = [ONE]
        for i in range(m):
            kept = [x * (weight + self.step * i) for x, weight in zip(row, stay, strict=False)]
            row = [a + b for a, b in zip([*kept, ZERO], [ZERO, *row], strict=True)][:length]
        return row + [ZERO] * (length - len(row))

    def _require_differences(self, length: int) -> None:
        m = definite(self.m)
        factors = 2 * int(self.fresh) if self._telescopes else m  # type: ignore[arg-type]
        bits = flint.ctx.prec if enclosing() else factors * (m.bit_length() + bit_size(self.sigma))
        each = 20 + bits * (1 + bits // 2000 if enclosing() else 1) // 8
        cheaper = "Ask about fewer species, or for .mean()" if enclosing() else NUMERIC_ROUTE
        require("This law", cheaper, steps=length * each, memory=length * bits)

    def _signed_weights(self, length: int) -> list[Value]:
        return [
            (-1) ** i * self._weigh(self.old - i * self.sigma) * reciprocal
            for i, reciprocal in enumerate(_reciprocal_factorials(length))
        ]


def _reciprocal_factorials(length: int) -> list[Value]:
    return list(accumulate((fmpq(1, i) for i in range(1, length)), mul, initial=working(ONE)))


def recognise(rule: RationalRule) -> TwoParameter | None:
    """The parameters of a rule that is in the family, and within its range."""
    if rule.slope is None or not rule.sums_to_one:
        return None
    if rule.old == ZERO:
        return TwoParameter(ZERO, ONE)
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
