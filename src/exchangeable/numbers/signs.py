"""The signs that a value can take, given what is assumed of its symbols."""

from collections.abc import Collection
from functools import lru_cache, reduce
from itertools import filterfalse, pairwise
from typing import Any

from flint import fmpq, fmpq_poly
from sympy import Expr

from exchangeable.numbers.constants import constant_sign
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import factor_coefficients
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Operand,
    Ratio,
    Value,
    enclose,
    from_powers,
    is_zero,
)

Signs = frozenset[int]
"""Every sign that is not ruled out."""

POSITIVE, NEGATIVE, ANY = frozenset([1]), frozenset([-1]), frozenset([-1, 0, 1])
_HIGHEST_DEGREE_SOLVED = 60


def signs(value: Operand) -> Signs:
    if not isinstance(value, Ratio):
        if value > ZERO:
            return POSITIVE
        return NEGATIVE if value < ZERO else _zero(True) if value == ZERO else ANY
    powers = value.powers
    found = _product_signs(frozenset([(f, powers[f]) for f in filterfalse(_positive, powers)]))
    return found if value.coefficient > ZERO else _times(found, NEGATIVE)


def negative(value: Operand) -> bool:
    """Whether a value is provably never positive, and is not identically zero."""
    found = signs(value)
    return -1 in found and 1 not in found


def whole_part(constant: Value) -> tuple[int, bool]:
    """The floor of a value with no free symbols, and whether that is the value itself."""
    if isinstance(constant, fmpq):
        return int(constant.floor()), constant.q == 1
    with working_precision(256):
        nearest = (enclose(constant).mid() + 0.5).floor().fmpz()
        rest = constant - nearest
        if is_zero(rest):
            return int(nearest), True
        if not abs(enclose(rest)) < 1 or 0 in (found := signs(rest)):
            raise Undecided("cannot tell whether a number is whole, or on which side of one it is")
    return int(nearest) - (found == NEGATIVE), False


def doubtful_part(value: Value) -> Value:
    """A value with the same sign everywhere, rid of its positive factors."""
    if not isinstance(value, Ratio):
        return value
    powers = {factor: e for factor, e in value.powers.items() if not _positive(factor)}
    return from_powers(fmpq(_sign(value.coefficient)), powers)


def _sign(number: Any) -> int:
    return 1 if number > ZERO else -1 if number else 0


def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


def _raised(found: Signs, exponent: int) -> Signs:
    """A pole is no value, so a denominator is never zero."""
    return frozenset(x ** (2 - exponent % 2) for x in found if x or exponent > 0)


@lru_cache(maxsize=16384)
def _positive(factor: Factor) -> bool:
    return _factor_signs(factor) == POSITIVE


@lru_cache(maxsize=16384)
def _product_signs(powers: frozenset[tuple[Factor, int]]) -> Signs:
    found = POSITIVE
    by_symbol: dict[Expr, dict[Factor, int]] = {}
    for factor, exponent in powers:
        if solvable(factor):
            by_symbol.setdefault(factor.present[0], {})[factor] = exponent
        else:
            found = _times(found, _raised(_factor_signs(factor), exponent))
    for symbol, part in by_symbol.items():
        taken = {sign_at(Ratio(ONE, part), symbol, x) for x in telling_points(symbol, part)}
        irrational_roots = not symbol.is_integer and any(
            f.degree > 1 and 0 in _factor_signs(f) and _root_edges(_univariate(f, symbol))
            for f in part
        )
        found = _times(
            found, frozenset(x for x in taken if x is not None) | _zero(irrational_roots)
        )
    return found


def _zero(possible: bool) -> Signs:
    return frozenset([0] if possible else [])


def solvable(factor: Factor) -> bool:
    """Whether it is a polynomial in one symbol, whose roots are quick to find."""
    return (
        len(factor.atoms) == 1
        and not factor.irrational
        and factor.degree <= _HIGHEST_DEGREE_SOLVED
        and factor.present[0].is_Symbol
    )


@lru_cache(maxsize=4096)
def _univariate(factor: Factor, symbol: Expr) -> fmpq_poly:
    return fmpq_poly(list(factor_coefficients(factor, symbol) or ()))  # type: ignore[arg-type]


def root(line: Factor, symbol: Expr) -> fmpq:
    polynomial = _univariate(line, symbol)
    return -polynomial[0] / polynomial[1]


def sign_at(value: Ratio, symbol: Expr, point: fmpq) -> int | None:
    """The sign of a function of one symbol, or None at a pole."""
    sign = _sign(value.coefficient)
    for factor, exponent in value.powers.items():
        here = _sign(_univariate(factor, symbol)(point))
        if here == 0 and exponent < 0:
            return None
        sign *= here ** (2 - exponent % 2)
    return sign


def telling_points(symbol: Expr, factors: Collection[Factor]) -> list[fmpq]:
    """Values allowed for the symbol: the rational roots, and one between any two real roots."""
    if all(factor.degree == 1 for factor in factors):
        edges = {ZERO, *(root(line, symbol) for line in factors)}
    else:
        polynomials = (_univariate(factor, symbol) for factor in factors)
        edges = _root_edges(reduce(fmpq_poly.__mul__, polynomials, fmpq_poly([0, 1])))
    ordered = sorted(edges)
    points = [
        *ordered,
        ordered[0] - 1,
        ordered[-1] + 1,
        *((a + b) / 2 for a, b in pairwise(ordered)),
    ]
    if symbol.is_integer:
        points = [fmpq(x.floor() + shift) for x in ordered for shift in (-1, 0, 1, 2)]
    allowed = _expression_signs(symbol)
    return [x for x in set(points) if _sign(x) in allowed]


def _root_edges(polynomial: fmpq_poly) -> set[fmpq]:
    """The rational roots, and both ends of an isolating interval around every real root."""
    edges = {x for x, _ in polynomial.roots()}
    with working_precision(64 + polynomial.numer().height_bits()):
        roots: Any = polynomial.numer().complex_roots()
        for ball, _ in roots:
            if ball.imag.is_zero():
                middle, radius = ball.real.mid().fmpq(), ball.real.rad().fmpq()
                edges |= {middle - radius, middle + radius}
    return edges


def _expression_signs(expression: Expr) -> Signs:
    if not expression.free_symbols and (sign := constant_sign(expression)):
        return frozenset([sign])
    if not expression.free_symbols and not expression.is_Function:
        return ANY
    possible = {1: expression.is_positive, 0: expression.is_zero, -1: expression.is_negative}
    return frozenset(sign for sign, holds in possible.items() if holds is not False)


@lru_cache(maxsize=16384)
def _factor_signs(factor: Factor) -> Signs:
    if factor.irrational and not factor.symbols:
        return _expression_signs(factor.expression)
    allowed = [_expression_signs(atom) for atom in factor.variables]
    shifted = list(factor.polynomial.context().gens())
    for place, atom in enumerate(factor.variables):
        if atom.is_integer and allowed[place] == POSITIVE:
            shifted[place] += 1
            allowed[place] |= {0}
    terms = {
        reduce(
            _times,
            (_raised(found, int(e)) for found, e in zip(allowed, exponents, strict=True) if e),
            frozenset([_sign(coefficient)]),
        )
        for exponents, coefficient in factor.polynomial.compose(*shifted).terms()
    }
    found = _sum_signs(terms)
    return _expression_signs(factor.expression) if found == ANY and factor.irrational else found


def _sum_signs(terms: Collection[Signs]) -> Signs:
    strict = frozenset().union(*terms) - {0}
    return ANY if len(strict) > 1 else strict | _zero(all(0 in term for term in terms))
