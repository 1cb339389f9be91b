"""Generalized Stirling numbers (Toscano 1939; Hsu and Shiue 1998).

S(m, j) weighs the ways in which m more observations bring j new species, where the species already
seen weigh `old` together, and each new one starts at step − σ:

    S(m + 1, j) = (old + m·step − jσ) S(m, j) + S(m, j − 1).
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from operator import mul
from typing import Any

import flint
from flint import arb_poly, fmpq, fmpq_poly

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.series import SYMBOLIC_STEPS, Series, multiply, rising_coefficients
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import Count, binomial, power, rising, rising_ratio
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, total, working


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
        terms = zip(self._signed_weights(j + 1), _reciprocal_factorials(j + 1)[::-1], strict=True)
        return total(a * b for a, b in terms) / power(self.sigma, j)

    def leading(self, length: int) -> Series:
        if self._lah and isinstance(self.m, int):
            m, old = self.m, working(self.old)
            self._require(length, 2)
            ratios = ((m - j) / (old + j) / (j + 1) for j in range(length - 1))
            return list(accumulate(ratios, mul, initial=self.weigh(self.old)))
        if self._by_differences(length):
            # Δʲ of the polynomial (old − xσ)_m at 0 is (−σ)ʲ j! S(m, j).
            found = multiply(self._signed_weights(length), _reciprocal_factorials(length), length)
            return [number / power(self.sigma, j) for j, number in enumerate(found)]
        if self.sigma == ZERO:
            return rising_coefficients(self.old, definite(self.m), length)
        return next(triangle(self.old, self.sigma, self.step, [definite(self.m)], length))[1]

    @property
    def _lah(self) -> bool:
        """At σ = −1 they are Lah's numbers (1955), which are single products."""
        return self.sigma == -1 and self.step == 1 and self.divisor is None

    def _signed_weights(self, length: int) -> Series:
        self._require(length, self._difference_steps(length))
        return [
            (-1) ** i * self.weigh(self.old - i * self.sigma) * reciprocal
            for i, reciprocal in enumerate(_reciprocal_factorials(length))
        ]

    def _by_differences(self, length: int) -> bool:
        if self.sigma == ZERO or not isinstance(self.m, int):
            return self.sigma != ZERO
        if not isinstance(self.sigma, fmpq):
            return False  # Differences would magnify the width of an enclosed σ.
        if not enclosing() or self.divisor is not None:
            return True
        return length * self._difference_steps(length) < triangle_steps(self.sigma, self.m, length)

    def steps(self, length: int) -> float:
        """About the work of `leading`, under a working precision."""
        m = definite(self.m)
        if self.sigma == ZERO or self._lah:
            return length * (2 if self._lah else 40)
        if self._by_differences(length):
            return length * self._difference_steps(length)
        return triangle_steps(self.sigma, m, length)

    def _bits(self, length: int) -> int:
        if enclosing():  # Differences cancel by about two bits for each order.
            return max(flint.ctx.prec, 2 * length)
        if not isinstance(self.m, int):
            return 1000 * length**2
        factors = self.m if self.divisor is None else 2 * int(self.divisor - self.old)  # type: ignore[arg-type]
        return factors * (self.m.bit_length() + bit_size(self.sigma))

    def _difference_steps(self, length: int) -> float:
        bits = self._bits(length)
        return 20 + bits * (1 + bits // 2000 if enclosing() else 1) // 8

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
        return 5 * m + entries * (200 + flint.ctx.prec) // 1000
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
