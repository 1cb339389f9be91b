"""Laws in doubles, with a proved bound on their error.

Let u = 2⁻⁵³. Say that x has r roundings if it is the true value times a factor between
(1 − u)^r and (1 − u)^−r. An operation that neither overflows nor underflows adds one rounding.
Those of a product or a quotient add up, and a sum of numbers of one sign has those of its worst
term (Higham 2002, Lemmas 3.1 and 3.3). Work is done under `np.errstate(all="raise")`, so whatever
is outside these rules raises FloatingPointError, and the caller turns to Arb.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.values import Value, enclose

_WHOLE = 2.0**53
_MOST_ROUNDINGS = 2**30
# With r ≤ 2³⁰, (1 − u)^−r − 1 < 1.000001 r u. The rest of the margin covers rounding the bound.
_UNIT = 1.001 / _WHOLE
_LEAST_EXPONENT = -900
_UNSCALED = np.zeros(1, np.int64)
"""The exponents of a table whose entries are the probabilities themselves."""


@dataclass(slots=True)
class Rounded:
    """An array, and the most roundings that any entry has. Balls carry their own errors."""

    array: NDArray[Any]
    roundings: float = 0

    def __mul__(self, other: Rounded) -> Rounded:
        return Rounded(self.array * other.array, self.roundings + other.roundings + 1)

    def __truediv__(self, other: Rounded) -> Rounded:
        return Rounded(self.array / other.array, self.roundings + other.roundings + 1)

    def __add__(self, other: Rounded) -> Rounded:
        """For entries that are not negative."""
        return Rounded(self.array + other.array, max(self.roundings, other.roundings) + 1)

    def __getitem__(self, places: Any) -> Rounded:
        return Rounded(self.array[places], self.roundings)


def tabulate(coefficients: Sequence[Value], count: int) -> Rounded:
    """A polynomial at 0, ..., count − 1, from its constant term up. A constant has one entry."""
    floats = list(map(_double, coefficients))
    points = np.arange(count if len(floats) > 1 else 1, dtype=float)
    values, sizes = _horner(floats, points), [abs(c) for c in floats]
    whole = all(isinstance(c, fmpq) and c.q == 1 for c in coefficients)
    if whole and sum(int(c) * count**i for i, c in enumerate(sizes)) < _WHOLE:
        return Rounded(values)
    # Horner's rule errs by 2·degree roundings of `bounds` (Higham 2002, (5.3)), and each
    # coefficient has two. One more covers the terms of second order.
    bounds = _horner(sizes, points)
    worst = (bounds[bounds > 0] / abs(values[bounds > 0])).max(initial=1)
    if worst > 1e6:
        raise FloatingPointError
    return Rounded(values, (2 * len(floats) + 1) * float(worst))


def _double(value: Value) -> float:
    """With at most two roundings."""
    if isinstance(value, fmpq) and value.q == 1 and value.height_bits() <= 53:
        return float(value.p)
    with working_precision(64):
        ball = enclose(value)
    if not ball.is_zero() and not (
        ball.rel_accuracy_bits() > 56 and 1e-300 < abs(float(ball)) < 1e300
    ):
        raise FloatingPointError
    return float(ball)


def _horner(coefficients: Sequence[float], points: NDArray[Any]) -> NDArray[Any]:
    if len(coefficients) == 1:
        return np.full(len(points), coefficients[0])
    rest = _horner(coefficients[1:], points) if coefficients[2:] else coefficients[1]
    values: NDArray[Any] = points * rest
    values += coefficients[0]
    return values


@dataclass(frozen=True)
class Doubles:
    """P(X = first + i) is mantissas[i]·2^exponents[i], but for roundings and what was dropped."""

    first: int
    mantissas: NDArray[np.float64]
    exponents: NDArray[Any]
    roundings: float
    dropped: float = 0
    """At most how much probability is missing, from all outcomes together."""
    growth: float = 0
    """The roundings that each entry has beyond those of the one before."""

    def __post_init__(self) -> None:
        if self.roundings + (1 + self.growth) * len(self.mantissas) > _MOST_ROUNDINGS:
            raise FloatingPointError

    def _error(self, last: int, more: int = 0) -> arb:
        return arb(1, (self.roundings + self.growth * last + more) * _UNIT)

    def band(self, floor: int) -> Doubles:
        """Without the entries below 2^floor at either end, for a table with no `growth`."""
        kept = (self.exponents > floor).nonzero()[0]
        start, stop = int(kept[0]), int(kept[-1]) + 1
        dropped = self.dropped + (len(self.exponents) - stop + start) * 2.0 ** (floor + 1)
        mantissas, exponents = self.mantissas[start:stop], self.exponents[start:stop]
        return Doubles(self.first + start, mantissas, exponents, self.roundings, dropped)

    def pairs(self) -> Iterator[tuple[int, arb]]:
        """Every outcome of a table from which nothing was dropped."""
        error = self._error(len(self.mantissas))
        mantissas, shifts = np.frexp(self.mantissas)
        wholes = np.ldexp(mantissas, 53).astype(np.int64).tolist()
        entries = zip(wholes, (self.exponents + shifts - 53).tolist(), strict=True)
        return enumerate((arb(entry) * error for entry in entries), self.first)

    def between(self, least: int, greatest: int) -> arb:
        """P(least ≤ X ≤ greatest)."""
        places = slice(max(least - self.first, 0), max(greatest + 1 - self.first, 0))
        terms, top = self.mantissas[places], 0
        if self.exponents is not _UNSCALED and terms.any():
            terms, exponents = terms[terms > 0], self.exponents[places][terms > 0]
            # Raising the negligible terms to 2⁻⁹⁰⁰ of the largest costs less than one rounding.
            top = int(exponents.max())
            terms = np.ldexp(terms, (exponents - top).clip(min=_LEAST_EXPONENT).astype(np.int32))
        error = self._error(min(places.stop, len(self.mantissas)), len(terms))
        return arb(float(terms.sum())) * error * arb((1, top)) + arb(0, self.dropped)


def from_ratios(start: arb, ratios: Rounded) -> Doubles:
    """The law on 0, 1, ... with P(X = 0) = start, and these positive ratios of neighbours."""
    mantissa, exponent = start.mid().man_exp()
    if start.rel_accuracy_bits() < 56 or abs(exponent) > 2**60:
        raise FloatingPointError
    size, growth = int(exponent) + mantissa.bit_length(), ratios.roundings + 1
    if size > _LEAST_EXPONENT:
        with suppress(FloatingPointError):
            law = np.append(float(start), ratios.array)
            return Doubles(0, law.cumprod(out=law), _UNSCALED, 2, growth=growth)
    steps = np.append(float(start * arb((1, -size))), ratios.array)
    # The logarithms only choose powers of 2 that keep the running product near 1.
    scales = np.log2(steps).cumsum().astype(np.int64)
    products = np.ldexp(steps, -np.diff(scales, prepend=0).astype(np.int32)).cumprod()
    mantissas, exponents = np.frexp(products)
    return Doubles(0, mantissas, exponents + (scales + size), 2, growth=growth)
