"""Cancelling rising factorials of symbolic length, as in (2)_(n − 1)/(3)_(n − 1) = 2/(n + 1)."""

import sympy
from sympy import Expr

from exchangeable.numbers.expressions import from_sympy, substitute
from exchangeable.numbers.special import gamma_ratio
from exchangeable.numbers.values import Operand, Ratio, Value

_LARGEST_SHIFT = 100


def cancel_factorials(value: Operand) -> Operand:
    """Write those that differ by whole shifts in terms of the one that ends first."""
    if not isinstance(value, Ratio):
        return value
    alike: dict[tuple[Expr, Expr, bool], list[tuple[int, int, Expr]]] = {}
    for atom in irrational_atoms(value):
        if isinstance(atom, sympy.RisingFactorial | sympy.FallingFactorial | sympy.factorial):
            start, length = atom.args if len(atom.args) == 2 else (sympy.S.One, *atom.args)
            if isinstance(atom, sympy.FallingFactorial):
                start -= length - 1
            # Moving a start that may not be positive could cross a pole of the gamma function.
            movable = bool(start.is_positive)
            low, start = _whole_shift(start) if movable else (0, start)
            high, end = _whole_shift(start + low + length)
            alike.setdefault((start, end, movable), []).append((high, low, atom))
    at: dict[Expr, Value] = {}
    for (start, end, _), found in alike.items():
        high, low, first = min(found, key=lambda entry: entry[:2])
        for other_high, other_low, atom in found:
            if atom != first and other_high - high + abs(other_low - low) <= _LARGEST_SHIFT:
                longer = gamma_ratio(from_sympy(end) + high, other_high - high)
                later = gamma_ratio(from_sympy(start) + low, other_low - low)
                at[atom] = from_sympy(first) * longer / later
    return substitute(value, at) if at else value


def irrational_atoms(value: Operand) -> set[Expr]:
    factors = value.powers if isinstance(value, Ratio) else ()
    return {x for factor in factors if factor.irrational for x in factor.present if not x.is_Symbol}


def _whole_shift(expression: Expr) -> tuple[int, Expr]:
    shift = int(sympy.floor(expression.as_coeff_Add(rational=True)[0]))
    return shift, expression - shift
