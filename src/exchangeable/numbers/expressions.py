"""The border with SymPy: expressions in, expressions out."""

from collections.abc import Mapping
from functools import lru_cache

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.factors import Factor, atom_factor
from exchangeable.numbers.printing import allow_echo
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Operand,
    Ratio,
    Value,
    bit_size,
    product,
    total,
)

_NOTHING: Mapping[Expr, Value] = {}


def from_sympy(expression: Expr, at: Mapping[Expr, Value] = _NOTHING) -> Value:
    """Evaluate an expression, with values for some symbols.

    It is evaluated as written, so 0/0 raises ZeroDivisionError and is never cancelled away.
    """
    if expression.is_Rational:
        return fmpq(int(expression.p), int(expression.q))
    if expression.is_Symbol:
        return at[expression] if expression in at else _atom(expression)
    if expression.is_Add:
        return total([from_sympy(term, at) for term in expression.args])
    if expression.is_Mul:
        return product([from_sympy(term, at) for term in expression.args])
    if expression.is_Pow:
        exponent = from_sympy(expression.exp, at)
        if isinstance(exponent, fmpq) and exponent.q == 1:
            base = from_sympy(expression.base, at)
            bits = (bit_size(base) - 1) * abs(int(exponent.p))
            require("This power", "Use a smaller exponent", bits=bits)
            return base ** int(exponent.p)
    if expression in at:
        return at[expression]
    if given := {symbol: to_sympy(at[symbol]) for symbol in expression.free_symbols & at.keys()}:
        return from_sympy(expression.xreplace(given))
    if isinstance(expression, Enclosed) and expression.args[0] == expression.args[1]:
        return from_sympy(expression.args[0])
    if expression.is_Pow and expression.exp.is_Rational and expression.exp.p != 1:
        root = expression.base ** sympy.Rational(1, expression.exp.q)
        return from_sympy(root) ** int(expression.exp.p)
    if expression in (sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise ZeroDivisionError("division by zero")
    if expression.has(sympy.I):
        raise ValueError(f"a formula has the value {expression}, which is not real")
    return _atom(expression)


def _atom(atom: Expr) -> Value:
    factor = atom_factor(atom)
    return ZERO if factor.vanishes else Ratio(ONE, {factor: 1})


def to_sympy(value: Operand) -> Expr:
    """An exact value in lowest terms, factored as a paper would print it."""
    if isinstance(value, Ratio):
        value = value.reduced()
    if not isinstance(value, Ratio):
        return _rational(fmpq(value))  # type: ignore[arg-type]
    sign, symbolic = _symbolic_part(frozenset(value.powers.items()), value.coefficient < 0)
    coefficient = _rational(value.coefficient * sign)
    parts = sympy.Mul.make_args(symbolic)
    # SymPy spreads a number over a lone sum. Left unspread, it would not equal its own copy.
    if abs(value.coefficient) == 1 or parts[0].is_Number or symbolic.is_Add:
        return symbolic if coefficient is sympy.S.One else coefficient * symbolic
    # The parts are already in SymPy's order, so sorting them again is saved.
    return sympy.Mul._from_args((coefficient, *parts), True)


def _rational(value: fmpq) -> Expr:
    allow_echo(value.height_bits())
    if value.q == 1:
        return sympy.Integer(int(value.p))
    return sympy.Rational.from_coprime_ints(int(value.p), int(value.q))


@lru_cache(maxsize=4096)
def _symbolic_part(powers: frozenset[tuple[Factor, int]], negative: bool) -> tuple[int, Expr]:
    """The product of the factors, each turned the way it is usually positive, and its sign."""
    allow_echo(max(factor.bits for factor, _ in powers))
    turned = {factor for factor, _ in powers if usually_negative(factor)}
    odd = [factor for factor, exponent in powers if exponent % 2]
    if (len(turned.intersection(odd)) % 2 == 1) != negative:
        # A difference absorbs the minus sign: theta - 1, not -(1 - theta).
        differences = [f for f in odd if min(f.polynomial.coeffs()) < 0]
        if differences:
            turned ^= {min(differences, key=lambda f: _oriented(f, f in turned).sort_key())}
    sign = -1 if len(turned.intersection(odd)) % 2 else 1
    return sign, sympy.Mul(*(_oriented(f, f in turned) ** exponent for f, exponent in powers))


def _oriented(factor: Factor, turned: bool) -> Expr:
    return -factor.expression if turned else factor.expression


@lru_cache(maxsize=4096)
def usually_negative(factor: Factor) -> bool:
    """Whether it is negative for large counts and small parameters: 1 - sigma, but t - 1."""
    if min(factor.polynomial.coeffs()) > 0:
        return False
    typical = [fmpq(10**9) if atom.is_integer else fmpq(1, 10**3) for atom in factor.variables]
    value = total(
        product([coefficient, *(x ** int(e) for x, e in zip(typical, exponents, strict=True) if e)])
        for exponents, coefficient in factor.polynomial.terms()
    )
    assert isinstance(value, fmpq)
    return value < 0 if value else bool(factor.expression.could_extract_minus_sign())


def free_symbols(value: Operand) -> frozenset[Expr]:
    if isinstance(value, Ratio):
        return frozenset().union(*(factor.symbols for factor in value.powers))
    return frozenset()


def substitute(value: Value, at: Mapping[Expr, Value]) -> Value:
    """Give symbols or other atoms values. A pole raises ZeroDivisionError."""
    if isinstance(value, Ratio):
        value = value.reduced()
    if not isinstance(value, Ratio):
        return value
    return value.coefficient * product(
        Ratio(ONE, {factor: exponent})
        if factor.symbols.isdisjoint(at) and at.keys().isdisjoint(factor.present)
        else from_sympy(factor.expression, at) ** exponent
        for factor, exponent in value.powers.items()
    )
