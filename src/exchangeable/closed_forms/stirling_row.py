"""One row of generalized Stirling numbers, which `stirling_triangle` defines."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, repeat
from operator import mul

import flint
from flint import fmpq

from exchangeable.closed_forms.integer_laws import definite, symbolic_sum
from exchangeable.closed_forms.stirling_triangle import triangle, triangle_steps
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import enclosing, exactly
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.refinement import certain_balls
from exchangeable.numbers.series import (
    Series,
    multiply,
    relative_rising,
    rising_coefficients,
)
from exchangeable.numbers.special import (
    Count,
    binomial,
    gamma_ratio,
    power,
    rising,
    rising_ratio,
)
from exchangeable.numbers.stirling import stirling, stirling1, stirling2
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, enclose, equal, total, working


@dataclass(frozen=True)
class StirlingRow:
    """S(m, 0), S(m, 1), ..., each by the cheapest formula."""

    old: Value
    sigma: Value
    step: int
    m: Count
    divisor: Value | None = None
    """For a whole σ < 0, divide by rising(divisor, m), with which nearly every factor cancels."""

    def weigh(self, start: Value) -> Value:
        """The product of m growing weights."""
        if self.divisor is None:
            return rising(start, self.m, self.step)
        return rising_ratio(start, self.m, self.divisor, self.m, self.step)

    def entry(self, j: int) -> Value:
        if j == 0:
            return self.weigh(self.old)
        if j == self.m and self.divisor is None:
            return ONE
        if self._is_lah:
            return self.lah(j)
        if self.sigma == ZERO and not isinstance(self.m, int):
            return self.weigh(self.old) * relative_rising(self.old, ONE, self.m, 1, j + 1)[j]
        if not self._by_differences(j + 1):
            return self.leading(j + 1)[j]

        def difference() -> Series:
            terms = zip(
                self._signed_weights(j + 1), _reciprocal_factorials(j + 1)[::-1], strict=True
            )
            return [total(a * b for a, b in terms) / power(self.sigma, j)]

        return self._cancelling(difference, j + 1)[0]

    def formula(self, j: Value) -> Value:
        """S(m, j) for a symbolic j, with no `divisor` taken out."""
        m, old, step = self.m, self.old, self.step
        if equal(old, step - self.sigma):  # One species has been seen, once.
            return self.central(m + 1, j + 1)
        return symbolic_sum(
            lambda i: binomial(m, i) * self.central(i, j) * rising(old, m - i, step), m, "i"
        )

    def central(self, n: Count, k: Count) -> Value:
        """The Stirling number that starts from nothing seen, unevaluated."""
        size, blocks, sigma = map(to_sympy, (n, k, self.sigma))
        if not self.step:
            return from_sympy(stirling2(size, blocks) * (-sigma) ** (size - blocks))
        return from_sympy(stirling(size, blocks, sigma) if sigma != 0 else stirling1(size, blocks))

    def leading(self, length: int) -> Series:
        if self._is_lah and isinstance(self.m, int):
            self._require(length, 2 if enclosing() else 20 + self._bits(length) // 40)
            ratios = (self.lah_ratio(working(j)) for j in range(length - 1))
            return list(accumulate(ratios, mul, initial=self.weigh(self.old)))
        if self._by_differences(length):
            return self._cancelling(lambda: self._differences(length), length)
        if self.sigma == ZERO:
            return rising_coefficients(self.old, definite(self.m), length)
        [(_, row)] = triangle(self.old, self.sigma, self.step, [definite(self.m)], length)
        return row if self.divisor is None else [x / rising(self.divisor, self.m) for x in row]

    def lah(self, j: Count) -> Value:
        """At σ = −1 they are Lah's numbers (1955), which are single products. For j ≤ m."""
        return binomial(self.m, j) * rising(self.old + j, self.m - j)

    def lah_ratio(self, j: Value) -> Value:
        """lah(j + 1)/lah(j)."""
        return (self.m - j) / (self.old + j) / (j + 1)

    @property
    def _is_lah(self) -> bool:
        return self.sigma == -1 and self.step == 1 and self.divisor is None

    def _cancelling(self, differences: Callable[[], Series], length: int) -> Series:
        """Under a working precision, it is raised by what the differences cancel."""
        if not enclosing() or not isinstance(self.m, int):
            return differences()
        digits = flint.ctx.prec * 3 // 10
        return [*certain_balls(differences, digits, guard=self._lost_bits(length), exact=False)]

    def _differences(self, length: int) -> Series:
        """The jth difference of the polynomial (old − xσ)_m at 0 is (−σ)ʲ j! S(m, j)."""
        found = multiply(self._signed_weights(length), _reciprocal_factorials(length), length)
        scales = accumulate(repeat(1 / self.sigma), mul, initial=working(ONE))
        return [number * scale for number, scale in zip(found, scales, strict=False)]

    def _signed_weights(self, length: int) -> Series:
        self._require(length, self._difference_steps(length))
        weights: Series = []
        p, q = self._period or (0, length)
        for i in tracked(range(length), "weighing"):
            start = self.old - i * self.sigma
            # With σ = p/q, a product shares all but p of its factors with the one q places back.
            if i >= q and weights[i - q] != ZERO:
                with exactly():
                    change = gamma_ratio(start, p) / gamma_ratio(start + self.m, p)
                weights.append(weights[i - q] * change)
            else:
                weights.append(self.weigh(start))
        signed = zip(weights, _reciprocal_factorials(length), strict=True)
        return [(-1) ** i * weight * reciprocal for i, (weight, reciprocal) in enumerate(signed)]

    @cached_property
    def _period(self) -> tuple[int, int] | None:
        """σ as p/q, where p is small enough to be worth it."""
        sigma, m = self.sigma, self.m
        if not (isinstance(sigma, fmpq) and isinstance(self.old, fmpq) and isinstance(m, int)):
            return None
        short = 4 * abs(sigma.p) < min(m, 4000) and self.step and self.divisor is None
        return (int(sigma.p), int(sigma.q)) if short else None

    def _by_differences(self, length: int) -> bool:
        if self.sigma == ZERO or not isinstance(self.m, int):
            return self.sigma != ZERO
        if not isinstance(self.sigma, fmpq):
            return False  # Differences would magnify the width of an enclosed σ.
        if not enclosing():
            return True
        if not isinstance(self.old, fmpq) or self.old == ZERO:
            return False
        return length * self._difference_steps(length) < triangle_steps(self.sigma, self.m, length)

    def steps(self, length: int) -> float:
        """About the work of `leading`, under a working precision."""
        m = definite(self.m)
        if self.sigma == ZERO or self._is_lah:
            return length * (2 if self._is_lah else min(80, 3 + length // 10))
        if self._by_differences(length):
            return length * self._difference_steps(length)
        return triangle_steps(self.sigma, m, length)

    def _lost_bits(self, length: int) -> int:
        """Where neighbours differ by a factor exp(δ), each order loses log₂ coth(δ/2) bits."""
        m, sigma = max(definite(self.m), 1), abs(enclose(self.sigma))
        growth = m / (enclose(self.old) + length * sigma / 2)
        delta = sigma * (growth.log1p() if self.step else growth)
        return 40 + int(length * (0.1 + 2 * length / m + float((delta / 2).coth().log_base(2))))

    def _bits(self, length: int) -> int:
        if enclosing() and isinstance(self.m, int):
            return max(flint.ctx.prec, self._lost_bits(length))
        if not isinstance(self.m, int):
            return 1000 * length**2
        factors = self.m if self.divisor is None else 2 * int(self.divisor - self.old)  # type: ignore[arg-type]
        return factors * (self.m.bit_length() + bit_size(self.sigma))

    def _difference_steps(self, length: int) -> float:
        bits, fresh = self._bits(length), min(1, self._period[1] / length) if self._period else 1
        if not enclosing():
            return 20 + bits * (1 + 3 * fresh) // 32
        return 20 + bits // 20 + fresh * bits * (1 + bits // 1000) // 10

    def _require(self, length: int, each: float) -> None:
        cheaper = "Ask about fewer species, or for .mean()" if enclosing() else NUMERIC_ROUTE
        bits = flint.ctx.prec if enclosing() else self._bits(length)
        if not self._is_lah:  # A product of series holds their whole range of magnitudes.
            bits += length * length.bit_length() // 3
        require("This law", cheaper, steps=length * each, memory=length * bits)


def _reciprocal_factorials(length: int) -> Series:
    return list(accumulate((fmpq(1, i) for i in range(1, length)), mul, initial=working(ONE)))
