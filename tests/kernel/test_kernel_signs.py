"""The kernel's signs and identities: what it must see, and what it must never accept."""

import pytest
import sympy
from sympy import Contains, Rational, S, cos, exp, log, pi, sin, sqrt

from exchangeable.kernel.signs import SLACKS, Facts, identical
from exchangeable.numbers.constants import Enclosed

a, b, _ = SLACKS
x, y = sympy.symbols("x y")
p, m = sympy.Symbol("p", positive=True), sympy.Symbol("m", positive=True, integer=True)
q, z = sympy.Symbol("q", negative=True), sympy.Symbol("z", nonnegative=True)
HALF, TINY = S.Half, Rational(1, 10**40)
UNIT = Facts().within(x, S.Zero, S.One, False)

NOT_NEGATIVE = [
    *((Facts(), formula) for formula in (S.Zero, m - 1, -q, x**2, (x - y) ** 2, a * p / (b + 1))),
    *(
        (Facts(), formula)
        for formula in (x**2 - x + 1, a * (m - 1) * (m - 2) + 1, pi - 3, sympy.ceiling(p) - HALF)
    ),
    (Facts(), (1 + p) ** x),
    (Facts([x >= 0]), a * x + 1),
    (Facts([x > 1]), 1 / (2 * x - 2)),
    (Facts([-x >= 0]), x * (q - 1)),
    (Facts([-x >= 0, -y >= 0]), x * y),
    (UNIT, x * (1 - x)),
    (UNIT, -log(x)),
    (Facts().within(x, S.One, S.Infinity, False), x - 1),
    (Facts([x > 0]), sympy.rf(x, m) * x**y),
    (Facts([y >= 0], UNIT.ranges), x + y),
    (UNIT.within(y, S.Zero, 1 - x, False), 1 - x - y),
    (Facts().within(x, S.One, S(5), True), (5 - x) * (x - 1)),
    (Facts().within(x, -S.Infinity, S.One, False), 1 - x),
]
MAY_BE_NEGATIVE = [
    *((Facts(), formula) for formula in (-TINY, x, q, -p, m - 2, a - 1, a - b, x**3, x * y, p * q)),
    *((Facts(), formula) for formula in (1 / z, 1 / a, 1 / x**2, 1 / (m - 1), -(x**2), 1 - a)),
    *((Facts(), formula) for formula in (x**2 - x + HALF**2 - TINY, m**2 - 4 * m + 3 + HALF)),
    *((Facts(), formula) for formula in (3 - pi, sin(4), p * (3 - pi), sin(p), exp(p) - 2)),
    *((Facts(), formula) for formula in (x**m, (p - 1) ** m, (-p) ** m, 1 / z**p, 1 / sqrt(z))),
    *((Facts(), formula) for formula in (p**2 - p + HALF**3, x**3 + 2, 1 / (z**3 - z**2 + z))),
    *((Facts(), formula) for formula in (1 / (x**2 - 2) ** 2, 1 / (z + a), a * x**2 * q + 1)),
    *((Facts(), formula) for formula in (p * (1 + sin(4) * 2), 1 / (sympy.Abs(x) + z))),
    (Facts([x >= 0]), 1 / x),
    (Facts([x >= 0]), -x),
    (Facts(), 1 / (a + (x - 1) ** 2)),
    (Facts(), 1 / (a + sqrt(z))),
    (Facts(), a * x**3 + 1),
    (Facts(), 1 / (a + (4 - pi) * z + (5 - pi) * x**2)),
    (Facts([x > 0]), 1 / (a + z)),
    (Facts([x >= 0]), a * x * (pi - 4) + 1),
    (Facts([2 * x >= 0]), 1 - a * x),
    (Facts().within(x, -S.One, S.One, False), x + 1 - TINY),
    (Facts(), 1 / (a + (1 + sqrt(2)) ** 2 - sqrt(8) - 3)),
    (Facts([x >= 0]), x - TINY),
    (Facts([x >= 0]), a * x * q + 1),
    (Facts([x >= 0]), a * x * y + 1),
    (Facts([x >= 0]), 1 / (a + x * y**2)),
    (Facts([x > 0]), 1 / (a + x * y**2)),
    (Facts([x > 0]), 1 / (a + x * z)),
    (Facts([x + y >= 0]), x - y),
    (Facts([sympy.Ge(x / y, 0)]), x),
    (Facts([sympy.Lt(x, 1)]), x - 1),
    (UNIT, x - TINY),
    (Facts([x >= 0]), 1 / sympy.gamma(x) + sympy.rf(x - 2, m)),
    (Facts([x >= 0]), sympy.gamma(x)),
    (Facts(), sympy.ff(p, m)),
    (Facts(), (-1 / p) ** m),
    (Facts([x**y >= 1]), x),
    (Facts([y >= 0], UNIT.ranges), y - x),
    (UNIT, 1 - TINY - x),
    (UNIT.within(y, S.Zero, 1 - x, False), HALF - y),
    (Facts([x >= 1]).within(x, S.Zero, S.One, False), x - 1),
    (Facts().within(x, S.One, S(5), True), 4 - x),
    (Facts().within(x, S.One, S(5), True), 1 / (x - 1)),
    (Facts().within(x, S.One, S(5), True), 1 / (5 - x)),
    (Facts().within(x, S.One, S.Infinity, False), x - 1 - TINY),
    (Facts().within(x, S.One, S.Infinity, False), 10**9 - x),
    (Facts().within(x, -S.Infinity, S.One, False), x + 10**9),
    (Facts().within(x, -S.Infinity, S.One, False), 1 - TINY - x),
    (Facts().within(x, -S.Infinity, S.Infinity, False), x),
    (Facts().within(x, -S.Infinity, S.Infinity, False), -x),
]


@pytest.mark.parametrize("facts, formula", NOT_NEGATIVE)
def test_what_is_not_negative(facts, formula):
    assert facts.not_negative(formula)


@pytest.mark.parametrize("facts, formula", MAY_BE_NEGATIVE)
def test_what_may_be_negative_or_infinite(facts, formula):
    assert not facts.not_negative(formula)


def test_a_constant_of_unknown_sign():
    with pytest.raises(ValueError, match="too few certain digits"):
        Facts().not_negative(Enclosed(-1, 1, 7))
    with pytest.raises(ArithmeticError):
        Facts().not_negative(1 / (sin(1) ** 2 + cos(1) ** 2 - 1))


def test_zeros():
    points = [{m: a + 1}]
    for formula in (m**2 - 50, 2 * m - 7, m + p, -m, 2 * m - 4 * b + 1):
        assert Facts().not_zero(formula, points)
    for formula in (S.Zero, m - 7, 2 * m - 8, m**2 - 2 * b**2 + 1, m - p, x**2 - 2, 2 * x - 1, z):
        assert not Facts().not_zero(formula, points)
    assert not Facts().not_zero(m - 3, [{m: a + 4}, {m: S(3)}])
    assert not Facts().not_zero(2 * m - 3 * b + 1, points)
    assert not Facts().not_zero(2 * m - 4 * x + 1, points)


def test_natural_numbers():
    assumed = Facts([Contains(x + 1, S.Naturals), Contains(y, S.Integers)])
    assert assumed.natural(x + 1) and assumed.natural(m) and Facts().natural(S.One)
    assert not any(map(assumed.natural, (x, y, m - 1, m + HALF, p + 1)))
    assert not assumed.within(x, S.Zero, S.One, False).natural(x + 1)


def test_identities():
    assert identical((1 + sqrt(2)) ** 2 / 2, 3 * HALF + sqrt(2))
    assert identical(1 / (1 + 1 / x) ** 2, x**2 / (x + 1) ** 2)
    assert identical(1 / x - 1 / (x + 1), 1 / (x**2 + x)) and identical(m - 1 + q, q + m - 1)
    assert identical(sin(x) ** 2 + cos(x) ** 2, S.One) and identical(
        (1 + sqrt(2)) ** 2, 3 + sqrt(8)
    )
    assert not identical(x, x + TINY) and not identical(sin(x), cos(x)) and not identical(x, -x)
    assert not identical(sympy.rf(-3, m), S.Zero) and not identical(1 / x, x)
    for undefined in (
        S.NaN,
        S.Infinity,
        -S.Infinity,
        sympy.zoo,
        1 / ((x + 1) ** 2 - x * (x + 2) - 1),
    ):
        with pytest.raises(ZeroDivisionError):
            identical(undefined, undefined)
