"""Generalized Stirling numbers (Toscano 1939; Hsu and Shiue 1998).

S(m, j) weighs the ways in which m more observations bring j new species, where the species already
seen weigh `old` together, and each new one starts at step − σ:

    S(m + 1, j) = (old + m·step − jσ) S(m, j) + S(m, j − 1).
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, repeat, zip_longest
from math import inf
from operator import mul
from typing import Any

import flint
from flint import arb_poly, fmpq, fmpq_poly

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import enclosing, exactly
from exchangeable.numbers.refinement import certain_balls
from exchangeable.numbers.series import SYMBOLIC_STEPS, Series, multiply, rising_coefficients
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import (
    Count,
    binomial,
    gamma_ratio,
    power,
    rising,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, enclose, total, working


def triangle(
    old: Value,
    sigma: Value,
    step: int,
    wanted: Collection[int],
    length: int,
    removed: Sequence[tuple[int, Value]] = (),
) -> Iterator[tuple[int, Series]]:
    """The first entries of the wanted rows, in increasing order.

    Each pair (lag, c) in `removed` takes C(m, lag) c S(m − lag, j − 1) from S(m + 1, j).
    """
    last = max(wanted)
    require_triangle(sigma, last, length, max((lag for lag, _ in removed), default=0))
    rational = all(isinstance(x, fmpq) for x in (old, sigma))
    kind: Any = arb_poly if enclosing() else fmpq_poly if rational else _Polynomial
    # A row is a polynomial, on which multiplying by the index is x d/dx. For σ ≥ 0 it is indexed
    # from its far end, so that for either sign every term of the recursion is positive.
    reverse = not negative(sigma)
    slope = working(sigma if reverse else -sigma)

    def far_end(m: int) -> int:
        return min(m, length - 1) if reverse else 0

    def placed(row: Any, m: int, into: int, opened: int) -> Any:
        shift = far_end(into) - far_end(m) - opened if reverse else opened
        return row.left_shift(shift) if shift > 0 else row.right_shift(-shift) if shift else row

    row, earlier = kind([ONE]), {}
    for m in range(last + 1):
        if m in wanted:
            entries = [*row.coeffs(), *[ZERO] * length]
            yield (
                m,
                [*entries[far_end(m) :: -1], *[ZERO] * length][:length]
                if reverse
                else entries[:length],
            )
        if m == last:
            return
        if any(m + lag < last for lag, _ in removed):
            earlier[m] = row
        stayed = row * working(old + step * m - far_end(m) * sigma)
        stayed += row.derivative().left_shift(1) * slope
        opened = placed(row, m, m + 1, 1)
        for lag, c in removed:
            if m >= lag:
                opened -= placed(earlier[m - lag], m - lag, m + 1, 1) * working(
                    binomial(m, lag) * c
                )
        earlier.pop(m - max((lag for lag, _ in removed), default=0), None)
        row = placed(stayed, m, m + 1, 0) + opened
        if not reverse and m + 1 >= length:
            row = row.truncate(length)


class _Polynomial:
    """What `triangle` asks of FLINT's polynomials, for coefficients in symbols."""

    def __init__(self, terms: Series) -> None:
        self._terms = terms

    def coeffs(self) -> Series:
        return self._terms

    def __add__(self, other: _Polynomial) -> _Polynomial:
        pairs = zip_longest(self._terms, other._terms, fillvalue=ZERO)
        return _Polynomial([a if b == ZERO else b if a == ZERO else a + b for a, b in pairs])

    def __sub__(self, other: _Polynomial) -> _Polynomial:
        return self + other * -ONE

    def __mul__(self, scale: Value) -> _Polynomial:
        return _Polynomial([term * scale for term in self._terms])

    def derivative(self) -> _Polynomial:
        return _Polynomial([term * j for j, term in enumerate(self._terms)][1:])

    def left_shift(self, places: int) -> _Polynomial:
        return _Polynomial([*[ZERO] * places, *self._terms])

    def right_shift(self, places: int) -> _Polynomial:
        return _Polynomial(self._terms[places:])

    def truncate(self, length: int) -> _Polynomial:
        return _Polynomial(self._terms[:length])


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
        if self._lah:
            return binomial(self.m, j) * rising(self.old + j, self.m - j)
        if not self._by_differences(j + 1):
            return self.leading(j + 1)[j]

        def difference() -> Series:
            terms = zip(
                self._signed_weights(j + 1), _reciprocal_factorials(j + 1)[::-1], strict=True
            )
            return [total(a * b for a, b in terms) / power(self.sigma, j)]

        return self._cancelling(difference, j + 1)[0]

    def leading(self, length: int) -> Series:
        if self._lah and isinstance(self.m, int):
            m, old = self.m, working(self.old)
            self._require(length, 2)
            ratios = ((m - j) / (old + j) / (j + 1) for j in range(length - 1))
            return list(accumulate(ratios, mul, initial=self.weigh(self.old)))
        if self._by_differences(length):
            return self._cancelling(lambda: self._differences(length), length)
        if self.sigma == ZERO:
            return rising_coefficients(self.old, definite(self.m), length)
        [(_, row)] = triangle(self.old, self.sigma, self.step, [definite(self.m)], length)
        return row if self.divisor is None else [x / rising(self.divisor, self.m) for x in row]

    @property
    def _lah(self) -> bool:
        """At σ = −1 they are Lah's numbers (1955), which are single products."""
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
        for i in range(length):
            start = self.old - i * self.sigma
            # With σ = p/q, a product shares all but p of its factors with the one q places back.
            if i >= self._period and weights[i - self._period] != ZERO:
                shift = whole(self._period * self.sigma)
                with exactly():
                    change = gamma_ratio(start, shift) / gamma_ratio(start + self.m, shift)
                weights.append(weights[i - self._period] * change)
            else:
                weights.append(self.weigh(start))
        signed = zip(weights, _reciprocal_factorials(length), strict=True)
        return [(-1) ** i * weight * reciprocal for i, (weight, reciprocal) in enumerate(signed)]

    @cached_property
    def _period(self) -> float:
        rational = isinstance(self.sigma, fmpq) and isinstance(self.old, fmpq)
        short = rational and isinstance(self.m, int) and 4 * abs(self.sigma.p) < min(self.m, 4000)
        return int(self.sigma.q) if short and self.step and self.divisor is None else inf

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
        if self.sigma == ZERO or self._lah:
            return length * (2 if self._lah else 40)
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
        bits, fresh = self._bits(length), min(1, self._period / length)
        if not enclosing():
            return 20 + bits * (1 + 3 * fresh) // 32
        return 20 + bits // 20 + fresh * bits * (1 + bits // 1000) // 10

    def _require(self, length: int, each: float) -> None:
        cheaper = "Ask about fewer species, or for .mean()" if enclosing() else NUMERIC_ROUTE
        bits = flint.ctx.prec if enclosing() else self._bits(length)
        require("This law", cheaper, steps=length * each, memory=length * bits)


def _reciprocal_factorials(length: int) -> Series:
    return list(accumulate((fmpq(1, i) for i in range(1, length)), mul, initial=working(ONE)))


def triangle_steps(sigma: Value, m: int, length: int) -> float:
    length = min(length, m + 1)
    entries = length * (2 * m - length + 2) // 2
    if enclosing():
        return 5 * m + entries * (0.15 if flint.ctx.prec <= 128 else 0.35 + flint.ctx.prec / 2000)
    if isinstance(sigma, fmpq):
        return 5 * m + entries * (1 + m * (m.bit_length() + bit_size(sigma)) // 5000)
    return entries * SYMBOLIC_STEPS * m


def require_triangle(sigma: Value, m: int, length: int, lag: int = 0, times: int = 1) -> None:
    bits = flint.ctx.prec if enclosing() else m * (m.bit_length() + bit_size(sigma))
    require(
        "The triangle of Stirling numbers",
        "Use a smaller n" if enclosing() else NUMERIC_ROUTE,
        steps=times * triangle_steps(sigma, m, length),
        memory=(8 + min(lag, m - lag) // 2) * min(length, m) * (50 + bits // 8),
    )
