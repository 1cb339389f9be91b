"""One denominator for a column of fractions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy
from flint import fmpq, fmpz
from sympy import Expr

from exchangeable.display.cells import is_whole
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.layout import coefficient_and_factors, sides
from exchangeable.numbers.values import Ratio, Value, from_powers, product


def over_one_denominator(
    column: Sequence[Any], given: Value | None, factorials: bool
) -> tuple[Expr, list[Any]] | None:
    """The denominator and the numerators, or None unless this is a column of exact fractions."""
    if not all(cell is None or _is_exact(cell) for cell in column):
        return None
    values = [_value(cell) for cell in column if cell is not None]
    least = _least_denominator(values)
    if least == 1:
        return None
    shown = to_sympy(least if given is None else given)
    if factorials and given is None:
        shown = _whole(shown)
    denominator = from_sympy(shown.doit())
    numerators = (to_sympy(value * denominator) for value in values)
    return shown, [cell if cell is None else next(numerators) for cell in column]


def _whole(denominator: Expr) -> Expr:
    """(θ)₅ in place of (θ + 1)₄."""
    coefficient, factors = coefficient_and_factors(to_sympy(1 / from_sympy(denominator)))
    scale, _, below = sides(factors, False, True)
    whole = [sympy.Integer(q)] if (q := (coefficient * scale).q) != 1 else []
    return sympy.Mul(*whole, *below, evaluate=False)


def _is_exact(cell: Any) -> bool:
    if is_whole(cell):
        return True
    return isinstance(cell, Expr) and all(map(_is_exact_factor, sympy.Mul.make_args(cell)))


@lru_cache(maxsize=4096)
def _is_exact_factor(factor: Expr) -> bool:
    return not factor.has(sympy.Float, sympy.nan, sympy.zoo, sympy.oo, -sympy.oo)


_factor_value = lru_cache(maxsize=4096)(from_sympy)


def _value(cell: Any) -> Value:
    value = product(map(_factor_value, sympy.Mul.make_args(sympy.S(cell))))
    return value.reduced() if isinstance(value, Ratio) else value


def _least_denominator(values: Sequence[Value]) -> Value:
    whole = fmpz(1)
    powers: dict[Factor, int] = {}
    for value in values:
        if isinstance(value, Ratio):
            for factor, exponent in value.powers.items():
                if -exponent > powers.get(factor, 0):
                    powers[factor] = -exponent
            value = value.coefficient
        assert isinstance(value, fmpq)
        whole = whole.lcm(value.q)
    return from_powers(fmpq(whole), powers)
