"""Generalized Stirling numbers (Toscano 1939; Hsu and Shiue 1998).

S(m, j) weighs the ways in which m more observations bring j new species, where the species already
seen weigh `old` together, and each new one starts at step − σ:

    S(m + 1, j) = (old + m·step − jσ) S(m, j) + S(m, j − 1).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import flint
from flint import arb_poly, fmpq, fmpq_poly

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import SYMBOLIC_STEPS, Series
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import (
    binomial,
)
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, working


def triangle(
    old: Value,
    sigma: Value,
    step: int,
    wanted: Sequence[int],
    length: int,
    removed: Sequence[tuple[int, Value]] = (),
) -> Iterator[tuple[int, Series]]:
    """The first entries of the wanted rows, which must be in increasing order.

    Each pair (lag, c) in `removed` takes C(m, lag) c S(m − lag, j − 1) from S(m + 1, j).
    """
    last = wanted[-1]
    longest = max((lag for lag, _ in removed), default=0)
    require_triangle(sigma, last, length, longest, times=1 + len(removed))
    rational = all(isinstance(x, fmpq) for x in (old, sigma))
    kind: Any = arb_poly if enclosing() else fmpq_poly if rational else _Polynomial
    # A row is a polynomial, on which multiplying by the index is x d/dx. For σ ≥ 0 it is indexed
    # from its far end, so that for either sign every term of the recursion is positive.
    reverse = not negative(sigma)
    old, sigma = working(old), working(sigma)
    slope = sigma if reverse else -sigma

    def far_end(m: int) -> int:
        return min(m, length - 1) if reverse else 0

    def placed(row: Any, m: int, into: int, opened: int) -> Any:
        shift = far_end(into) - far_end(m) - opened if reverse else opened
        return row.left_shift(shift) if shift > 0 else row.right_shift(-shift) if shift else row

    row, earlier = kind([ONE]), {}
    for m in tracked(range(last + 1), "stepping"):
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
        stayed = row * (old + step * m - far_end(m) * sigma)
        stayed += row.derivative().left_shift(1) * slope
        opened = placed(row, m, m + 1, 1)
        for lag, c in removed:
            if m >= lag:
                opened -= placed(earlier[m - lag], m - lag, m + 1, 1) * working(
                    binomial(m, lag) * c
                )
        earlier.pop(m - longest, None)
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


def triangle_steps(sigma: Value, m: int, length: int) -> float:
    length = min(length, m + 1)
    entries = length * (2 * m - length + 2) // 2
    if enclosing():
        return 5 * m + entries * (0.15 if flint.ctx.prec <= 128 else 0.35 + flint.ctx.prec / 2000)
    if isinstance(sigma, fmpq):
        return 5 * m + entries * (1 + m * (m.bit_length() + bit_size(sigma)) // 5000)
    return entries * SYMBOLIC_STEPS * m // 4


def require_triangle(sigma: Value, m: int, length: int, lag: int = 0, times: int = 1) -> None:
    bits = flint.ctx.prec if enclosing() else m * (m.bit_length() + bit_size(sigma))
    require(
        "The triangle of Stirling numbers",
        "Use a smaller n" if enclosing() else NUMERIC_ROUTE,
        steps=times * triangle_steps(sigma, m, length),
        memory=(8 + min(lag, m - lag) // 2) * min(length, m) * (50 + bits // 8),
    )
