"""The counts of named categories in Pólya's urn, and in independent draws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from math import lcm
from operator import mul
from typing import TYPE_CHECKING

import flint
from flint import arb, fmpq

from exchangeable.closed_forms.in_doubles import Table, in_doubles
from exchangeable.closed_forms.integer_laws import (
    definite,
    formulas_summed,
    from_binomial_moments,
    raw_moment,
    require_outcomes,
    zero_below,
)
from exchangeable.distribution.lazy_law import LazyLaw, Pairs, provided
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.incomplete_beta import beta_ratio
from exchangeable.numbers.precision import enclosing, working_precision
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.special import (
    Count,
    binomial,
    falling,
    power,
    rising,
    rising_quotient,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Value,
    bit_size,
    enclose,
    product,
    total,
    working,
)

if TYPE_CHECKING:
    from exchangeable.closed_forms.doubles import Doubles

_TERMS_AT_ONCE = 512


def counts_probability(
    counts: Sequence[tuple[Value, Count]], whole_weight: Value, step: int
) -> Value:
    """n!/∏ n_j! × ∏ (w_j)_(n_j)/(w)_n, for pairs (w_j, n_j) (Eggenberger and Pólya 1923)."""
    n = whole(total(count for _, count in counts))
    orders = [(ONE, count) for _, count in counts]
    if step:
        return rising_quotient([(ONE, n), *counts], [(whole_weight, n), *orders])
    chances = product(power(weight / whole_weight, count) for weight, count in counts)
    return rising_quotient([(ONE, n)], orders) * chances


def count_from_runs(n: Count, run: Callable[[int], Value]) -> LazyLaw[int]:
    """For any exchangeable law: `run(r)` is the chance that r observations all count."""
    return from_binomial_moments("count", n, lambda r: binomial(n, r) * run(r), lambda: 100)


@dataclass(frozen=True)
class BetaBinomial:
    """The count among n of a category of weight `own` (Skellam 1948). At step 0 it is binomial."""

    own: Value
    others: Value
    step: int
    n: Count

    def law(self) -> LazyLaw[int]:
        n = self.n
        if ZERO in (self.own, self.others) and isinstance(n, int):
            only = 0 if self.own == ZERO else n
            return LazyLaw("count", lambda: [(only, ONE)], bounds=(only, only))
        law = LazyLaw(
            "count",
            self._pairs,
            bounds=(0, n),
            mass=self._mass,
            formula=lambda x: provided(to_sympy(x) <= to_sympy(n), self._split(x)),
            moment=partial(raw_moment, self._factorial_moment),
            at_most=self._at_most,
            above=self._above,
        )
        if not isinstance(n, int):
            return law
        table = Table(self._doubles, steps=100 + n // 20, memory=100 * n)
        quick = self._swaps or not self.step
        return in_doubles(law, [table], lambda x: 0 if quick else min(x, n - x) + n // 50)

    def _split(self, x: Count) -> Value:
        counts = [(self.own, x), (self.others, whole(self.n - x))]
        return counts_probability(counts, self.own + self.others, self.step)

    def _mass(self, x: int) -> Value:
        n, step = self.n, self.step
        if isinstance(n, int):
            return self._split(x)
        rest = rising_ratio(self.others, n - x, self.own + self.others, n, step)
        return zero_below(x, n, binomial(n, x) * rising(self.own, x, step) * rest)

    def _factorial_moment(self, r: int) -> Value:
        run = rising(self.own, r, self.step) / rising(self.own + self.others, r, self.step)
        return falling(self.n, r) * run

    def _ratios(self, places: range) -> list[Value]:
        """P(X = x + 1)/P(X = x)."""
        own, others, step, n = working(self.own), working(self.others), self.step, self.n
        return [
            (own + step * x) * (n - x) / ((others + step * (n - x - 1)) * (x + 1)) for x in places
        ]

    def _pairs(self) -> Pairs[int]:
        n = definite(self.n)
        require_outcomes(n + 1)
        self._require_terms(n, listed=True)
        return list(enumerate(accumulate(self._ratios(range(n)), mul, initial=self._mass(0))))

    @property
    def _mirrored(self) -> BetaBinomial:
        return BetaBinomial(self.others, self.own, self.step, self.n)

    @property
    def _swaps(self) -> bool:
        """Whether the weights are whole, and far fewer than the draws."""
        weights = self.own, self.others
        whole_weights = all(isinstance(weight, fmpq) and weight.q == 1 for weight in weights)
        return bool(self.step and whole_weights and 4 * whole(sum(weights)) < definite(self.n))  # type: ignore[operator]

    def _at_most(self, x: int) -> Value:
        if not isinstance(self.n, int):
            return formulas_summed(self._mass, range(x + 1))
        return self._mirrored._above(self.n - x - 1)

    def _above(self, x: int) -> Value:
        n = self.n
        if not isinstance(n, int):
            return ONE - self._at_most(x)
        if enclosing() and not self.step:  # X > x when the (x + 1)th of n uniforms is below p.
            return beta_ratio(fmpq(x + 1), fmpq(n - x), self.own / (self.own + self.others))
        if self._swaps:
            # X > x when a Beta(own, others) exceeds a Beta(x + 1, n − x), and the two can trade
            # places (Altham 1969).
            draws = whole(self.own + self.others - 1)
            swapped = BetaBinomial(fmpq(n - x), fmpq(x + 1), 1, draws)
            return swapped._sum_from(definite(whole(self.others)))
        mean = self._factorial_moment(1)
        below_mean = enclose(mean) > x + 1 if enclosing() else 2 * x < n
        return ONE - self._mirrored._sum_from(n - x) if below_mean else self._sum_from(x + 1)

    def _sum_from(self, start: int) -> Value:
        """P(X ≥ start). A log-concave law's far terms are bounded by a geometric series."""
        n = definite(self.n)
        concave = enclosing() and all(enclose(w) >= self.step for w in (self.own, self.others))
        self._require_terms(min(n - start, self._reach()) if concave else n - start, listed=False)
        if not enclosing():
            return self._mass(start) * (1 + _partial_products(self._ratios(range(start, n)))[1])
        term = found = enclose(self._mass(start))
        for x in tracked(range(start, n, _TERMS_AT_ONCE), "summing"):
            ratios = self._ratios(range(x, min(n, x + _TERMS_AT_ONCE)))
            for ratio in ratios:
                term *= ratio  # type: ignore[assignment]
                found += term
            left = term / (1 - enclose(ratio))
            if concave and 0 < left < found * arb(2) ** -flint.ctx.prec:
                return found + arb(0, left.upper())
        return found

    def _doubles(self) -> Doubles:
        from exchangeable.closed_forms.doubles import from_ratios, tabulate

        n, weights = definite(self.n), (self.own, self.others)
        scale = fmpq(lcm(*(int(w.q) for w in weights if isinstance(w, fmpq))))
        own, others = (tabulate([w * scale, self.step * scale], n) for w in weights)
        counts = tabulate([ONE, ONE], n)
        with working_precision(72 + 2 * n.bit_length()):
            none = rising(self.others, n, self.step) / rising(self.own + self.others, n, self.step)
            return from_ratios(enclose(none), own * counts[::-1] / (others[::-1] * counts))

    def _reach(self) -> float:
        """About how many terms of a tail matter at the working precision."""
        variance = self._factorial_moment(2) + self._factorial_moment(1) * (
            1 - self._factorial_moment(1)
        )
        return float((abs(enclose(variance).mid()) * 2 * flint.ctx.prec).sqrt())

    def _require_terms(self, terms: float, listed: bool) -> None:
        n, size = definite(self.n), bit_size(self.own) + bit_size(self.others)
        if enclosing():
            steps = terms * (1 + flint.ctx.prec // 500)
            require("This law", "Ask for .pmf(x) or .mean()", steps=steps)
        else:
            bits = n * size
            memory = terms * (bits // 4 if listed else 100)
            require("This law", NUMERIC_ROUTE, bits=bits, steps=20 * terms, memory=memory)


def _partial_products(ratios: Sequence[Value]) -> tuple[Value, Value]:
    """r₁r₂...r_m, and r₁ + r₁r₂ + ... + r₁r₂...r_m. Halving keeps exact numbers short."""
    if len(ratios) <= 1:
        return (ratios[0], ratios[0]) if ratios else (ONE, ZERO)
    half = len(ratios) // 2
    (first, early), (second, late) = map(_partial_products, (ratios[:half], ratios[half:]))
    return first * second, early + first * late
