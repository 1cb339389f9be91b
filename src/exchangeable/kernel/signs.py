"""Identities and signs of rational functions, decided on FLINT's polynomials.

Whatever is not rational, such as exp(x), is a further variable, whose sign SymPy tells.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from math import prod
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx
from sympy import Expr, S

SLACKS = sympy.symbols("a b c", cls=sympy.Dummy, integer=True, nonnegative=True)


# Each function as the arguments z of the factors Γ(z) in it, with their exponents. Only the steps
# Γ(z + 1) = z Γ(z) are used, and those hold for these functions even where Γ has a pole.
GAMMAS: dict[Any, Any] = {
    sympy.gamma: lambda z: [(z, 1)],
    sympy.factorial: lambda m: [(m + 1, 1)],
    sympy.RisingFactorial: lambda x, m: [(x + m, 1), (x, -1)],
    sympy.FallingFactorial: lambda x, m: [(x + 1, 1), (x - m + 1, -1)],
    sympy.binomial: lambda x, m: [(x + 1, 1), (x - m + 1, -1), (m + 1, -1)],
    sympy.beta: lambda x, y: [(x, 1), (y, 1), (x + y, -1)],
}


def bases(atom: Expr) -> list[Expr]:
    """If there are any and all are positive, so is the atom."""
    if atom.is_Pow:
        return [atom.base]
    return [z for z, _ in GAMMAS[type(atom)](*atom.args)] if type(atom) in GAMMAS else []


def atoms(formula: Expr) -> Iterator[Expr]:
    if formula.has(S.NaN, S.ComplexInfinity, S.Infinity, S.NegativeInfinity):
        raise ZeroDivisionError(f"{formula} may not be finite")
    pending = [formula]
    for part in pending:
        if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer):
            pending += part.args
        elif not part.is_Rational:
            yield part


class _Ring:
    """The atoms of some formulas. A positive whole one is 1 more than its variable."""

    def __init__(self, *formulas: Expr) -> None:
        found = list(dict.fromkeys(x for formula in formulas for x in atoms(formula)))
        self.context = fmpq_mpoly_ctx.get(("x", len(found) + 1), "lex")
        self.variables, self._values = [], {}
        for atom, x in zip(found, self.context.gens(), strict=False):
            counted = atom.is_integer and atom.is_positive
            self.variables.append(atom - 1 if counted else -atom if atom.is_negative else atom)
            self._values[atom] = x + 1 if counted else -x if atom.is_negative else x

    def fraction(self, formula: Expr) -> tuple[Any, Any]:
        """The numerator and denominator, in lowest terms."""
        one = self.context.constant(1)
        if formula.is_Rational:
            return one * fmpq(int(formula.p), int(formula.q)), one
        if formula in self._values:
            return self._values[formula], one
        if formula.is_Pow:
            (top, bottom), e = self.fraction(formula.base), int(formula.exp)
            if e < 0 and top.is_zero():
                raise ZeroDivisionError
            return (bottom**-e, top**-e) if e < 0 else (top**e, bottom**e)
        (top, bottom), *others = map(self.fraction, formula.args)
        for a, b in others:
            top, bottom = top * b + a * bottom if formula.is_Add else top * a, bottom * b
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        return top, bottom

    def expression(self, polynomial: Any) -> Expr:
        terms = (
            prod(map(pow, self.variables, map(int, exponents)), start=S(int(c.p)) / int(c.q))
            for exponents, c in polynomial.terms()
        )
        return sympy.Add(*terms)

    def present(self, polynomial: Any) -> list[Expr]:
        return [x for x, e in zip(self.variables, polynomial.degrees(), strict=False) if e > 0]

    def coefficients(self, polynomial: Any, among: Sequence[Expr]) -> dict[Any, Any]:
        """The coefficient of each monomial in some variables, as a set of (variable, power)."""
        groups: dict[Any, Any] = {frozenset(): {}}
        chosen = [x in among for x in (*self.variables, None)]
        for exponents, c in polynomial.terms():
            powers = zip(self.variables, exponents, chosen, strict=False)
            rest = tuple(0 if taken else e for e, taken in zip(exponents, chosen, strict=True))
            key = frozenset((x, e) for x, e, taken in powers if taken and e)
            groups.setdefault(key, {})[rest] = c
        return {key: self.context.from_dict(terms) for key, terms in groups.items()}


def identical(left: Expr, right: Expr) -> bool:
    ring = _Ring(left, right)
    (a, b), (c, d) = ring.fraction(left), ring.fraction(right)
    # Atoms can be related in ways that polynomials do not see, as sqrt(2) and sqrt(8) are.
    difference = ring.expression(a * d - c * b).rewrite([sympy.sin, sympy.cos], sympy.exp)
    return bool(sympy.expand(difference, func=True) == 0)


@dataclass(frozen=True)
class Facts:
    """What follows from some assumptions, for all whole a, b, c ≥ 0. Every parameter is real."""

    assumptions: Sequence[Expr] = ()
    ranges: Mapping[Expr, Expr] = field(default_factory=dict)
    """Each symbol that is integrated away, as a formula that runs through its range."""

    def within(self, symbol: Expr, low: Expr, high: Expr, whole: bool) -> Facts:
        """The same, for a symbol strictly between two ends, or a whole one from end to end."""
        low, high = low.xreplace(self.ranges), high.xreplace(self.ranges)
        u, more = sympy.Dummy(positive=True), []
        if whole:
            value = low + sympy.Dummy(integer=True, nonnegative=True)
            more = [] if high is S.Infinity else [sympy.Ge(high - value, 0, evaluate=False)]
        elif low is S.NegativeInfinity:
            value = sympy.Dummy(real=True) if high is S.Infinity else high - u
        else:
            value = low + u if high is S.Infinity else (low + high * u) / (1 + u)
        return Facts([*self.assumptions, *more], {**self.ranges, symbol: value})

    def natural(self, value: Expr) -> bool:
        """Whether it is one of 1, 2, 3, ..."""
        members = (x.args for x in self.assumptions if isinstance(x, sympy.Contains))
        ranged = value.xreplace(self.ranges)
        assumed = any(among is S.Naturals and identical(x, ranged) for x, among in members)
        return assumed or bool(sympy.expand(ranged).is_integer and self.not_negative(value - 1))

    def not_negative(self, formula: Expr) -> bool:
        signs = _Signs(formula.xreplace(self.ranges), self.assumptions)
        return signs.of(signs.top, strict=False) * signs.of(signs.bottom, strict=True) == 1

    def positive(self, formula: Expr) -> bool:
        return self.not_negative(formula) and self.not_zero(formula, [{}])

    def not_zero(self, formula: Expr, points: Sequence[Mapping[Expr, Any]]) -> bool:
        """Whether it is 0 at none of these values of the counts, which are whole."""
        ring = _Ring(formula := formula.xreplace(self.ranges))
        constant, factors = ring.fraction(formula)[0].factor()
        for factor in (x for x, _ in factors if not _misses_integers(ring, x)):
            for point in points:
                signs = _Signs(ring.expression(factor).xreplace(point), self.assumptions)
                if not signs.of(signs.top, strict=True):
                    return False
        return bool(constant != 0)


def _misses_integers(ring: _Ring, irreducible: Any) -> bool:
    """Whether it has no whole root, like n² − 2 or 2n − 4k + 1."""
    present = ring.present(irreducible)
    if not all(x.is_integer for x in present):
        return False
    divisor = reduce(fmpq.gcd, (c for exponents, c in irreducible.terms() if any(exponents)))
    constant = irreducible[(0,) * ring.context.nvars()]
    return bool((len(present) == 1 < irreducible.total_degree()) or (constant / divisor).q > 1)


class _Signs(_Ring):
    def __init__(self, formula: Expr, assumptions: Sequence[Expr]) -> None:
        self._bounds = bounds = [x for x in assumptions if isinstance(x, sympy.Ge | sympy.Gt)]
        super().__init__(formula, *(side for x in bounds for side in x.args))
        self.top, self.bottom = self.fraction(formula)
        sides = ((self.fraction(x.lhs - x.rhs), isinstance(x, sympy.Gt)) for x in bounds)
        self._givens = [(top * bottom, strict) for (top, bottom), strict in sides]

    def of(self, polynomial: Any, strict: bool) -> int:
        """1 if it is never negative, −1 if never positive, or else 0. If strict, it is never 0."""
        if self._evident(polynomial, strict):
            return 1
        constant, factors = polynomial.factor()
        signs = (int(self._kept(x, strict) ** e) for x, e in factors if strict or e % 2)
        return (int(constant > 0) - int(constant < 0)) * prod(signs)

    def _kept(self, factor: Any, strict: bool) -> int:
        """The sign that all its coefficients in a, b and c have, or in the ranges too, or 0."""
        ranges = [x for x in self.variables if x.is_Dummy and x.is_nonnegative]
        for among, sign in product((SLACKS, ranges), (1, -1)):
            terms = self.coefficients(factor, among).items()
            if all(self._follows(sign * x, strict and not key) for key, x in terms):
                return int(sign)
        return 0

    def _follows(self, wanted: Any, strict: bool) -> bool:
        """Whether it is evidently at least a positive multiple of something assumed."""
        constant, factors = wanted.factor()
        wanted = self.context.constant(constant)
        for x, e in factors:
            if not self._evident(x, strict=True) and (strict or e % 2):
                wanted *= (-1) ** e if self._evident(-x, strict=True) else x**e
        return self._settled(wanted, strict) or any(
            c > 0 and self._settled(wanted - c * given, strict and not positive)
            for given, positive in self._givens
            for c in {wanted[term] / x for term, x in given.terms()}
        )

    def _evident(self, polynomial: Any, strict: bool) -> bool:
        """Whether no term is negative, and if strict some term is positive."""
        symbolic, positive = [x for x in self.variables if not x.is_number], False
        for powers, number in self.coefficients(polynomial, symbolic).items():
            if not number.is_zero():
                odd = (x for x, e in powers if e % 2)
                if not (all(self._signed(x, False) for x in odd) and self._positive(number)):
                    return False
                positive = positive or all(self._signed(x, True) for x, _ in powers)
        return positive or not strict

    def _signed(self, x: Expr, strict: bool) -> bool:
        if x.is_positive if strict else x.is_nonnegative:
            return True
        others = Facts([bound for bound in self._bounds if not bound.has(x)])
        return bool(bases(x)) and all(others.positive(base) for base in bases(x))

    def _positive(self, number: Any) -> bool:
        if min(number.coeffs()) > 0 and all(x.is_positive for x in self.present(number)):
            return True
        return not number.is_constant() and bool(self.expression(number).evalf(2, strict=True) > 0)

    def _settled(self, polynomial: Any, strict: bool) -> bool:
        """As `_evident`, with SymPy's help for other atoms and for a polynomial in one."""
        present = self.present(polynomial)
        if self._evident(polynomial, strict) or all(x.is_number for x in present):
            return self._evident(polynomial, strict)
        value = self.expression(polynomial)
        if not all(x.is_polynomial() and not x.is_number for x in present):
            return bool(value.is_positive if strict else value.is_nonnegative)
        if len(present) > 1 or polynomial.total_degree() < 2:
            return False
        [x], real = value.free_symbols, sympy.Dummy(real=True)
        wrong = (sympy.Le if strict else sympy.Lt)(value.xreplace({x: real}), 0, evaluate=False)
        domain = sympy.Interval(0, S.Infinity, bool(x.is_positive)) if x.is_nonnegative else S.Reals
        found = sympy.solveset(wrong, real, domain)
        return bool((found.intersect(S.Integers) if x.is_integer else found).is_empty)
