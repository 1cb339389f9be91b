"""The law of the new species in further draws, for the two-parameter family."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from operator import mul

import sympy
from flint import fmpq

from exchangeable.closed_forms.integer_laws import (
    definite,
    from_leading_terms,
)
from exchangeable.closed_forms.species_chain import Chain
from exchangeable.closed_forms.stirling_contour import log_odds_of_at_least, rising_coefficient
from exchangeable.closed_forms.stirling_row import StirlingRow
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.series import (
    relative_rising,
)
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import (
    Count,
    binomial,
    factorial,
    power,
    rising,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Value,
    enclose,
    total,
    working,
)
from exchangeable.numbers.variables import folds

_NEAR = 100
_OPENED = sympy.Dummy("i", integer=True, nonnegative=True)


@dataclass(frozen=True)
class Arrivals:
    """The new species in m draws, from the weights of a new species and of the old ones."""

    fresh: Value
    old: Value
    sigma: Value
    step: int
    m: Count

    def law(self, greatest: Count, first: int) -> LazyLaw[int]:
        """The law of `first` plus the new species, which are at most `greatest`."""
        m, independent = self.m, self.sigma == ZERO
        law = from_leading_terms(
            "new species",
            greatest,
            self.leading,
            self.factorial_moment,
            mass=self.mass,
            formula=self.formula,
            shift=first,
            log_concave=independent,  # It is then a sum of independent indicators.
        )
        if not isinstance(m, int) or not isinstance(greatest, int) or self.fresh == ZERO:
            return law
        law = Chain(self.chance, m, greatest).hastened(law, self.numbers.steps)
        if independent and isinstance(n := whole(self.old), int):
            return _by_contour(law, self.fresh, n, m, first)
        return law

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
