"""Partial fractions of a rational function whose poles are known."""

from typing import NamedTuple

from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import coefficients, factor_coefficients
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, from_powers

_HIGHEST_DEGREE = 200


class Fractions(NamedTuple):
    polynomial: list[Value]
    """From the constant term up."""
    poles: list[tuple[Value, int, Value]]
    """A root r, an order m, and the coefficient of (x − r)^−m."""


def degree(value: Value, x: Expr) -> int:
    """The degrees of the numerator and the denominator, added up."""
    powers = value.powers.items() if isinstance(value, Ratio) else ()
    return sum(f.degree * abs(e) for f, e in powers if x in f.symbols)


def partial_fractions(value: Value, x: Expr) -> Fractions | None:
    """None unless the value is rational in x, with a denominator of linear factors.

    It is None too where the degree is high and no other symbol calls for an exact answer.
    """
    if degree(value, x) > _HIGHEST_DEGREE and free_symbols(value) == {x}:
        return None
    value = value.reduced() if isinstance(value, Ratio) else value
    powers = value.powers.items() if isinstance(value, Ratio) else ()
    below: dict[Factor, int] = {f: -e for f, e in powers if e < 0 and x in f.symbols}
    numerator = coefficients(value * from_powers(ONE, below), x)
    lines = [factor_coefficients(factor, x) or () for factor in below]
    if numerator is None or any(len(line) != 2 for line in lines):
        return None
    each = 100 * len(numerator) if len(free_symbols(value)) > 1 else 5
    steps = each * sum(below.values()) * (len(numerator) + len(lines))
    require("This exact answer", "Give the symbols values, and use model.numeric()", steps=steps)
    roots = [(-line[0] / line[1], m) for line, m in zip(lines, below.values(), strict=True)]
    for line, m in zip(lines, below.values(), strict=True):
        numerator = [c / line[1] ** m for c in numerator]
    quotient, poles = numerator, []
    for root, order in roots:
        rest, taylor = numerator, []
        for _ in range(order):
            rest, remainder = _divided(rest, root)
            quotient = _divided(quotient, root)[0]
            taylor.append(remainder)
        for other, times in roots:
            for _ in range(times if other is not root else 0):
                for i in range(order):  # The series is divided by (root − other) + h.
                    taylor[i] = (taylor[i] - (taylor[i - 1] if i else ZERO)) / (root - other)
        poles += [(root, order - i, c) for i, c in enumerate(taylor) if c != ZERO]
    return Fractions(quotient, poles)


def _divided(polynomial: list[Value], root: Value) -> tuple[list[Value], Value]:
    """The quotient by x − root and the remainder, by Horner's rule."""
    found: list[Value] = [ZERO]
    for c in reversed(polynomial):
        found.append(found[-1] * root + c)
    return found[-2:0:-1], found[-1]
