"""The shift ratios of a user's formula, as SymPy expressions."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import sympy
from sympy import Expr

from exchangeable.kernel.signs import GAMMAS
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.special import gamma_ratio


def shift_ratio(formula: Expr, shift: Mapping[Expr, Expr]) -> Expr | None:
    """formula(shifted)/formula, if each of its factors has a rational function for that ratio."""
    ratio = partial(shift_ratio, shift=shift)
    moved = formula.xreplace(shift)
    if formula.is_rational_function(*shift):
        return moved / formula
    if isinstance(formula, sympy.Product) and len(formula.limits) == 1:
        [(index, low, high)] = formula.limits
        more, term = sympy.expand(high.xreplace(shift) - high), formula.function
        # A product that is still empty one step on has the ratio 1.
        if (
            more in (0, 1)
            and (high - low + 1).is_nonnegative
            and not (term.has(*shift) or low.has(*shift))
        ):
            return term.xreplace({index: high + 1}) ** more
        return None
    if formula.is_Pow and not formula.base.has(*shift):
        more = sympy.expand(formula.exp.xreplace(shift) - formula.exp)
        return None if more.has(*shift) else formula.base**more
    if formula.is_Mul or (formula.is_Pow and formula.exp.is_Integer):
        powers = _powers(formula)
        found: list[Any] = [ratio(base) for base, _ in powers]
        if any(x is None for x in found):
            return None
        return sympy.Mul(*(x**e for x, (_, e) in zip(found, powers, strict=True)))
    if formula.func not in GAMMAS:
        return None
    factors = []
    for argument, exponent in GAMMAS[formula.func](*formula.args):
        more = sympy.expand(argument.xreplace(shift) - argument)
        if not more.is_Integer:
            return None
        factors.append(to_sympy(gamma_ratio(from_sympy(argument), int(more))) ** exponent)
    return sympy.Mul(*factors)


def _powers(formula: Expr) -> list[tuple[Expr, int]]:
    parts = sympy.Mul.make_args(formula)
    return [(x.base, int(x.exp)) if x.is_Pow and x.exp.is_Integer else (x, 1) for x in parts]
