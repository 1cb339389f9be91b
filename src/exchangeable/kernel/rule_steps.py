"""The steps of a certificate, decided with SymPy alone and with none of the prover's arithmetic."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy
from sympy import Expr, S


def identical(left: Expr, right: Expr) -> bool:
    difference = left - right
    if not _defined(difference):
        return False
    numerator = sympy.expand(sympy.together(difference).as_numer_denom()[0])
    # Parameters such as sin(x) and cos(x) can be related in ways that expansion does not see.
    return bool(numerator == 0 or (numerator.has(sympy.Function) and numerator.simplify() == 0))


class Facts:
    """What follows from some assumptions, at states written in whole numbers a, b, c ≥ 0."""

    def __init__(self, assumptions: Sequence[Expr], counts: Sequence[Expr]) -> None:
        self._assumptions, self._counts = assumptions, counts
        self.slacks = sympy.symbols("a b c", cls=sympy.Dummy, integer=True, nonnegative=True)

    def met_by(self, example: Mapping[Expr, Expr]) -> bool:
        """Whether the assumptions can all hold."""
        allowed = all(sympy.check_assumptions(value, symbol) for symbol, value in example.items())
        return allowed and all(_true_at(assumption, example) for assumption in self._assumptions)

    def whole(self, value: Expr) -> bool:
        assumed = sympy.Contains(value, S.Naturals, evaluate=False) in self._assumptions
        return assumed or bool(sympy.expand(value).is_integer and _evident(value, strict=True))

    def not_negative(self, formula: Expr) -> bool:
        if not _defined(formula):
            return False
        sign = 1
        for factor, exponent in _factors(formula):
            if factor == 0:
                return True
            if exponent % 2 or exponent < 0:
                sign *= self._sign(factor, strict=exponent < 0) ** abs(exponent)
        return sign == 1

    def not_zero(self, formula: Expr, states: Sequence[tuple[Any, ...]]) -> bool:
        points = [dict(zip(self._counts, map(S, state), strict=False)) for state in states]
        return _defined(formula) and all(
            self._misses_integers(factor)
            or all(
                self._sign(part, strict=True)
                for point in points
                for part, _ in _factors(factor.xreplace(point))
            )
            for factor, exponent in _factors(formula)
            if exponent > 0
        )

    def _misses_integers(self, factor: Expr) -> bool:
        if not factor.free_symbols or not factor.free_symbols <= set(self._counts):
            return False
        polynomial = sympy.Poly(factor, *factor.free_symbols)
        if not polynomial.domain.is_ZZ:
            return False
        if polynomial.is_univariate:
            return not any(root.is_integer for root in polynomial.ground_roots())
        varying = sympy.gcd([c for exponents, c in polynomial.terms() if any(exponents)])
        return bool(polynomial.coeff_monomial(1) % varying)

    def _sign(self, polynomial: Expr, strict: bool) -> int:
        """The sign that all its coefficients have, or 0 if none is established."""
        for sign in (1, -1):
            terms = sympy.Poly(sign * polynomial, *self.slacks)
            if self._follows(terms.coeff_monomial(1), strict) and all(
                self._follows(coefficient, strict=False) for coefficient in terms.coeffs()
            ):
                return sign
        return 0

    def _follows(self, wanted: Expr, strict: bool) -> bool:
        """Whether it is evidently at least a positive multiple of something assumed."""
        if _evident(wanted, strict):
            return True
        wanted = sympy.expand(sympy.Mul(*_doubtful_factors(wanted)))
        terms = wanted.as_coefficients_dict()
        for assumption in self._assumptions:
            if isinstance(assumption, sympy.Ge | sympy.Gt):
                given = sympy.expand(assumption.lhs - assumption.rhs)
                scales = {terms.get(x, 0) / c for x, c in given.as_coefficients_dict().items() if c}
                gap = strict and not isinstance(assumption, sympy.Gt)
                if any(c > 0 and _evident(wanted - c * given, gap) for c in scales):
                    return True
        return False


def _defined(formula: Expr) -> bool:
    return not formula.has(S.NaN, S.ComplexInfinity, S.Infinity, S.NegativeInfinity)


def _true_at(assumption: Expr, example: Mapping[Expr, Expr]) -> bool:
    sides = [side.xreplace(example) for side in assumption.args]
    return all(map(_defined, sides)) and assumption.func(*sides) is S.true


def _factors(formula: Expr) -> Iterator[tuple[Expr, int]]:
    for part in sympy.Mul.make_args(sympy.factor(formula)):
        whole_power = part.is_Pow and part.exp.is_Integer
        yield (part.base, int(part.exp)) if whole_power else (part, 1)


def _doubtful_factors(value: Expr) -> Iterator[Expr]:
    for factor, exponent in _factors(value):
        if _evident(-factor, strict=True):
            yield S.NegativeOne**exponent
        elif not _evident(factor, strict=True):
            yield factor**exponent


def _evident(value: Expr, strict: bool) -> bool:
    """Whether the sign follows from what the symbols declare. Every parameter is real."""
    value = value.xreplace({symbol: _from_zero(symbol) for symbol in value.free_symbols})
    for form in (sympy.expand, sympy.factor):
        if form(value).is_positive if strict else form(value).is_nonnegative:
            return True
    if len(value.free_symbols) != 1 or not value.is_polynomial() or sympy.degree(value) < 2:
        return False
    [x] = value.free_symbols
    real = sympy.Dummy(real=True)
    wrong = (sympy.Le if strict else sympy.Lt)(value.xreplace({x: real}), 0, evaluate=False)
    domain = sympy.Interval(0, S.Infinity, bool(x.is_positive)) if x.is_nonnegative else S.Reals
    found = sympy.solveset(wrong, real, domain)
    return bool((found.intersect(S.Integers) if x.is_integer else found).is_empty)


def _from_zero(symbol: Expr) -> Expr:
    if symbol.is_integer and symbol.is_positive:
        return sympy.Dummy(integer=True, nonnegative=True) + 1
    return symbol if symbol.is_real else sympy.Dummy(real=True)
