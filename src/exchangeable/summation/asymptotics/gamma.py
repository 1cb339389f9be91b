"""The gamma function and its relatives, of a series. Section numbers are those of the DLMF."""

from __future__ import annotations

from math import comb

import sympy
from flint import fmpq

from exchangeable.numbers.budget import require
from exchangeable.numbers.special import factorial
from exchangeable.numbers.values import ONE, ZERO, Value, total
from exchangeable.summation.asymptotics.coefficients import LONGEST_SHIFT, is_whole
from exchangeable.summation.asymptotics.regime import OutOfReach
from exchangeable.summation.asymptotics.series import UNIT, Series


def _large(z: Series) -> bool:
    """Whether z tends to +∞, and not to a finite limit."""
    if not z.grows():
        return False
    if z.sign() < 0:
        raise OutOfReach("the argument of a gamma function falls through its poles")
    return True


def _at_pole(centre: Value) -> bool:
    if is_whole(centre) and centre < fmpq(-10 * LONGEST_SHIFT):
        raise OutOfReach("the argument of a gamma function tends to a pole far below 0")
    return is_whole(centre) and centre <= ZERO


def _stirling(z: Series) -> Series:
    """log Γ(z) − log √(2π), by 5.11.1."""
    tail = (z**-1).taylor(lambda j: fmpq.bernoulli(j + 1) / (j * (j + 1)) if j else ZERO)
    return (z - fmpq(1, 2)) * z.log() - z + tail


_ROOT = sympy.sqrt(2 * sympy.pi)


def log_gamma(z: Series) -> Series:
    if _large(z):
        return _stirling(z) + z.ring.log(z.ring.of(_ROOT))
    return gamma(z).log()


def gamma(z: Series) -> Series:
    if _large(z):
        return _stirling(z).exp() * z.ring.of(_ROOT)
    return reciprocal_gamma(z) ** -1


def reciprocal_gamma(z: Series) -> Series:
    """It is entire, so its Taylor series holds at every value of the other symbols."""
    ring = z.ring
    if _large(z):
        return (_stirling(z) * -1).exp() * (1 / ring.of(_ROOT))
    _, centre, small = z.parts()
    if _at_pole(centre):
        return z * reciprocal_gamma(z + 1)
    logarithm = small.taylor(lambda j: -ring.polygamma(j - 1, centre) / factorial(j) if j else ZERO)
    return logarithm.exp() * (1 / ring.gamma(centre))


def polygamma(order: int, z: Series) -> Series:
    ring = z.ring
    if _large(z):
        # 5.11.2 and 5.15.8.
        def coefficient(j: int) -> Value:
            if j + order == 0:
                return ZERO
            return fmpq.bernoulli(j) * (-ONE) ** j * factorial(j + order - 1) / factorial(j)

        series = (z**-1).taylor(coefficient) * z**-order * (-ONE) ** (order + 1)
        return series if order else series + z.log()
    _, centre, small = z.parts()
    if _at_pole(centre):
        return polygamma(order, z + 1) - z ** (-order - 1) * ((-ONE) ** order * factorial(order))
    ring.doubts.add(1 / ring.gamma(centre))
    return small.taylor(lambda j: ring.polygamma(order + j, centre) / factorial(j))


def rising_factorial(start: Series, length: Series) -> Series:
    if length.errors or length.terms.keys() - {UNIT}:
        scale = reciprocal_gamma(start)
        return scale if scale.is_zero and _large(start + length) else gamma(start + length) * scale
    return _of_fixed_length(start, length.terms.get(UNIT, ZERO))


def _of_fixed_length(z: Series, m: Value) -> Series:
    ring = z.ring
    if z.grows() and (ring.expression(m).is_integer or _large(z)):
        ring.doubts.add(z.leading()[0])

        # The difference of 5.11.8 at h = m and at h = 0. For whole m it is the sum of the series
        # of log(1 + i/z) over i < m, so it holds for negative z too.
        def coefficient(j: int) -> Value:
            gap = total(fmpq.bernoulli(i) * comb(j + 1, i) * m ** (j + 1 - i) for i in range(j + 1))
            return gap * fmpq((-1) ** (j + 1), j * (j + 1)) if j else ZERO

        return (z**-1).taylor(coefficient).exp() * z**m
    _, centre, small = z.parts()
    if not is_whole(m) and _at_pole(centre + m) and ring.expression(m).is_integer:
        return _of_fixed_length(z * -1 + 1 - m, m) * ring.power(-ONE, m)  # The factors, reversed.
    lift = ring.lift(m, or_zero=True)
    if lift and not is_whole(centre):
        return _of_fixed_length(z, m + 1) * (z + m) ** -1
    if is_whole(centre) and not is_whole(m):
        return gamma(z + m) * reciprocal_gamma(z)
    if lift is None:
        ring.doubts.add(1 / ring.gamma(centre + m))
    if is_whole(m) and (is_whole(centre) or abs(int(m.p)) <= LONGEST_SHIFT):
        require("Expanding this product", "Use a symbol for its length", steps=int(m.p) ** 2)
        found = ring.term(ONE)
        for i in range(min(int(m.p), 0), max(int(m.p), 0)):
            found *= z + i
        return found if m >= ZERO else found**-1

    # A polynomial in z, whose Taylor coefficients these formulas give wherever they have a value.
    def derivative(j: int) -> Value:
        return ring.polygamma(j - 1, centre + m) - ring.polygamma(j - 1, centre)

    logarithm = small.taylor(lambda j: derivative(j) / factorial(j) if j else ZERO)
    return logarithm.exp() * ring.rising(centre, m)
