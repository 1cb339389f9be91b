"""The series of a formula, as one of its symbols approaches a point."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from operator import mul
from typing import Any, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy, substitute
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import coefficients, factor_coefficients
from exchangeable.numbers.printing import brief
from exchangeable.numbers.special import factorial, nonzero
from exchangeable.numbers.stirling import stirling
from exchangeable.numbers.values import ONE, Ratio, Value
from exchangeable.summation.asymptotics import gamma
from exchangeable.summation.asymptotics.coefficients import by_gammas, is_rational
from exchangeable.summation.asymptotics.regime import RELATIONS, Depends, OutOfReach, Regime
from exchangeable.summation.asymptotics.series import UNIT, Monomial, Ring, Series, added, times

_SMALL = sympy.Dummy("h", positive=True)
_STEPS_PER_TERM = 3000


class Approach(NamedTuple):
    """The symbol is point + side/x for large x, or −side·x on the way to an infinity."""

    symbol: Expr
    point: Expr = sympy.oo
    side: int = -1


@lru_cache(maxsize=8192)
def polynomial_terms(factor: Factor, approach: Approach) -> dict[int, Value] | None:
    """The coefficient of each power of x, largest first, if it is a polynomial in the symbol."""
    symbol, point, side = approach
    require("Expanding this polynomial", "Use a smaller exponent", memory=200 * factor.degree)
    if (found := factor_coefficients(factor, symbol)) is None:
        return None
    if point.is_infinite:
        terms = [(degree, c * (-side) ** degree) for degree, c in enumerate(found)][::-1]
    elif point.is_zero:
        terms = [(-degree, c * side**degree) for degree, c in enumerate(found)]
    else:
        near = substitute(Ratio(ONE, {factor: 1}), {symbol: from_sympy(point + side * _SMALL)})
        terms = [(-degree, c) for degree, c in enumerate(coefficients(near, _SMALL) or ())]
    return {power: c for power, c in terms if nonzero(c)}


class Expander(Ring):
    def __init__(self, approach: Approach, regime: Regime) -> None:
        super().__init__(regime)
        self.approach = approach
        self._known: dict[tuple[Expr, int, Regime], Series] = {}

    def depths(self, least: int) -> Iterator[int]:
        """Keep more and more terms, for as long as the caller goes on."""
        for extra in (0, 1, 2, 4, 7, 11):
            self.depth = least + extra
            yield self.depth

    def series(self, formula: Expr) -> Series:
        key = formula, self.depth, self.regime
        if key not in self._known:
            self._known[key] = self._series(formula)
        return self._known[key]

    def _varies(self, formula: Expr) -> bool:
        return self.approach.symbol in formula.free_symbols

    def _series(self, formula: Expr) -> Series:
        if not self._varies(formula):
            return self.term(self.of(formula))
        if is_rational(formula):
            return self._rational(from_sympy(formula))
        if formula.is_Add:
            return added(self, map(self.series, formula.args))
        if formula.is_Mul:
            return reduce(mul, map(self.series, formula.args))
        if formula.is_Pow:
            return self._power(*formula.args)
        if isinstance(formula, sympy.Piecewise):
            for branch, condition in formula.args:
                if self._holds(condition):
                    return self.series(branch)
            raise OutOfReach(f"{brief(formula)} has no value near the point")
        if isinstance(formula, sympy.Sum | sympy.Product):
            return self._repeated(formula)
        if formula.func is sympy.polygamma and formula.args[0].is_Integer and formula.args[0] >= 0:
            return gamma.polygamma(int(formula.args[0]), self.series(formula.args[1]))
        if formula.func in _FUNCTIONS:
            return _FUNCTIONS[formula.func](*map(self.series, formula.args))
        if formula.func is stirling and not any(map(self._varies, formula.args[:2])):
            # A polynomial in σ differs from its value at the limit by the order of the distance.
            growing, centre, small = self.series(formula.args[2]).parts()
            if not growing:
                there = stirling(*formula.args[:2], self.expression(centre))
                return Series(self, {UNIT: self.of(there)}, small.bounds())
        if formula.func in _ANALYTIC:
            return self._analytic(formula.func, formula.args[0])
        rewritten = formula.rewrite(_FORMS[formula.func]) if formula.func in _FORMS else formula
        if (rewritten := by_gammas(rewritten)) != formula:
            return self.series(rewritten)
        raise OutOfReach(f"{brief(formula)} is not a function with a known series")

    def _rational(self, value: Value) -> Series:
        if not isinstance(value, Ratio):
            return self.term(value)
        found = self.term(value.coefficient)
        for factor, exponent in value.powers.items():
            terms = polynomial_terms(factor, self.approach) or {}
            found *= Series(self, {Monomial(fmpq(p)): c for p, c in terms.items()}) ** exponent
        return found

    def _power(self, base: Expr, exponent: Expr) -> Series:
        if self._varies(exponent):
            power, root = self.series(exponent), self.series(base)
            if root.is_zero and power.sign() > 0:
                return root
            if base.is_negative and exponent.is_integer:
                return Series(self, {}, (power * (root * -1).log()).exp().bounds())
            logarithm = power * root.log()
            large = (c for m, c in power.terms.items() if m.rank >= UNIT.rank and m.scale == UNIT)
            if all(0 in self.signs(c) for c in large):
                self.doubts.add(root.leading()[0])  # x^h tends to 1 with h, but 0^h does not.
            return logarithm.exp()
        if exponent.is_Integer and exponent < 0:
            return self.reciprocal(base) ** int(-exponent)
        return self.series(base) ** self.of(exponent)

    def reciprocal(self, formula: Expr) -> Series:
        """Where Γ(z) has a pole and 1/(a)_x has none, no leading coefficient is in doubt."""
        if formula.func in (sympy.gamma, sympy.factorial):
            z = formula.args[0] + (1 if formula.func is sympy.factorial else 0)
            return gamma.reciprocal_gamma(self.series(z))
        if formula.func is sympy.RisingFactorial and not self._varies(formula.args[0]):
            start, length = map(self.series, formula.args)
            if length.grows():
                return gamma.reciprocal_gamma(start + length) * self.gamma(self.of(formula.args[0]))
        return self.series(formula) ** -1

    def _holds(self, condition: Any) -> bool:
        """Whether a condition holds for all large x. If not, it fails for all large x."""
        if isinstance(condition, sympy.Rel):
            gap, wanted = self.series(condition.lhs - condition.rhs), RELATIONS[condition.rel_op]
            possible = {0} if gap.is_zero else self.signs(gap.leading()[0])
            decisive = 0 not in possible or (not gap.errors and len(gap.terms) <= 1)
            if decisive and (possible <= wanted or not possible & wanted):
                return possible <= wanted
            return gap.sign() in wanted
        if isinstance(condition, sympy.And | sympy.Or):
            return (all if isinstance(condition, sympy.And) else any)(
                map(self._holds, condition.args)
            )
        if condition in (sympy.true, sympy.false):
            return bool(condition)
        raise OutOfReach(f"the condition {brief(condition)} is not made of inequalities")

    def _analytic(self, function: Any, argument: Expr) -> Series:
        z = self.series(argument)
        if z.grows():
            if function is sympy.atan:
                return self.series(z.sign() * sympy.pi / 2 - sympy.atan(1 / argument))
            if function in (sympy.erf, sympy.erfc):  # The rest is below every power of 1/z.
                end = self.of(function(z.sign() * sympy.oo))
                return Series(self, {UNIT: end}, (z**-self.depth).bounds())
            return Series(self, {}, [UNIT])
        _, centre, small = z.parts()
        at = {_SMALL: self.expression(centre)}
        return small.taylor(
            lambda j: self.of(function(_SMALL).diff(_SMALL, j).xreplace(at)) / factorial(j)
        )

    def _repeated(self, formula: Expr) -> Series:
        """A sum or a product of finitely many terms, so that their errors add up to one."""
        *inner, (index, low, high) = formula.limits
        body = formula.func(formula.function, *inner) if inner else formula.function
        count, is_sum = high - low + 1, isinstance(formula, sympy.Sum)
        if self._varies(low) or self._varies(high) or (not count.is_finite and count.is_number):
            return self._in_closed_form(formula, "has a range that is not finite and fixed")
        if count.is_Integer and count >= 0:
            steps = int(count) * self.depth * _STEPS_PER_TERM
            require("Expanding each term", "Use a symbol for the end of the range", steps=steps)
            terms = [self.series(body.subs(index, low + i)) for i in range(count)]
            return added(self, terms) if is_sum else reduce(mul, terms, self.term(ONE))
        if not is_sum and low.is_Integer and low <= 0 and self.regime.positive(self.of(count)):
            # The term at 0 often has another order than the rest, as in ∏(j + 1/x).
            first, rest = body.subs(index, low), formula.func(body, (index, low + 1, high))
            return self.series(first) * self.series(rest)
        j = sympy.Dummy(index.name, integer=True)
        outer = self.regime
        if -1 not in outer.signs(self.of(count)):
            within = RELATIONS[">="]
            self.regime = outer.given(self.of(j - low), within).given(self.of(high - j), within)
        try:
            term = self.series(body.xreplace({index: j}))
            if not is_sum:
                coefficient, monomial, rest = term.factored()
                term = (rest + 1).log()
            self._require_uniform(j, term.bounds() + ([] if is_sum else [monomial]))
        except Depends as question:
            if not question.quantity.has(j):
                raise
            self.regime = outer
            return self._in_closed_form(formula, "has terms that may differ in order")
        finally:
            self.regime = outer

        def over_range(kind: Any, value: Value) -> Value:
            return self.over_range(kind, value, j, index, low, high)

        sums = {m: over_range(sympy.Sum, c) for m, c in term.terms.items()}
        found = Series(self, sums, term.errors.values())
        if is_sum:
            return found
        lead = over_range(sympy.Product, coefficient), times(UNIT, monomial, self._count(low, high))
        return found.exp() * self.term(*lead)

    def _count(self, low: Expr, high: Expr) -> Value:
        """The number of terms, which is 0 however far the range is from having any."""
        count = self.of(high - low + 1)
        return self.of(sympy.Max(high - low + 1, 0)) if -1 in self.signs(count) else count

    def _in_closed_form(self, formula: Expr, fault: str) -> Series:
        if (closed := self._evaluated(formula)).has(sympy.Sum, sympy.Product):
            raise OutOfReach(f"{brief(formula)} {fault}")
        return self.series(closed)

    def _require_uniform(self, j: Expr, monomials: list[Monomial]) -> None:
        """Every term of the range must have the same series."""

        def has_index(value: Value) -> bool:
            return j in self.expression(value).free_symbols

        doubts = set(filter(has_index, self.doubts))
        self.doubts -= doubts
        exponents = [x for m in monomials for x in (m.power, m.logs, *dict(m.exponential).values())]
        if any(map(has_index, exponents)) or any(len(self.signs(doubt)) > 1 for doubt in doubts):
            raise Depends(j, [])

    def over_range(self, kind: Any, value: Value, j: Expr, index: Expr, *ends: Expr) -> Value:
        count = self._count(*ends)
        powers = value.powers.items() if isinstance(value, Ratio) else ()
        varying = {f: e for f, e in powers if self.expression(Ratio(ONE, {f: 1})).has(j)}
        rest = value / Ratio(ONE, varying) if varying else value
        outside = rest if kind is sympy.Sum else self.power(rest, count)
        if not varying:
            return outside * count if kind is sympy.Sum else outside
        body = self.expression(Ratio(ONE, varying)).xreplace({j: index})
        return outside * self.of(self._evaluated(kind(body, (index, *ends))))

    def _evaluated(self, formula: Expr) -> Expr:
        """A closed form may divide by what the sum does not, so its divisors are in doubt."""
        from exchangeable.summation.closed_form import closed_form  # It imports the whole prover.

        closed = closed_form(formula)
        for divisor in (x.base for x in closed.atoms(sympy.Pow) if x.exp.is_negative):
            for part in sympy.Mul.make_args(sympy.factor_terms(divisor)):
                if not self._varies(part) and part.free_symbols <= closed.free_symbols:
                    self.doubts.add(self.of(part))
        return closed


def _bounded_by_one(z: Series) -> Series:
    """Rounding changes a number by O(1)."""
    return z + Series(z.ring, {}, [UNIT])


_FUNCTIONS: dict[Any, Callable[..., Series]] = {
    sympy.exp: Series.exp,
    sympy.log: Series.log,
    sympy.gamma: gamma.gamma,
    sympy.loggamma: gamma.log_gamma,
    sympy.RisingFactorial: gamma.rising_factorial,
    sympy.Abs: lambda z: z * z.sign(),
    sympy.sign: lambda z: z.ring.term(ONE * z.sign()),
    sympy.floor: _bounded_by_one,
    sympy.ceiling: _bounded_by_one,
}
# These are bounded on the real line, and analytic at each point of it.
_ANALYTIC = (sympy.sin, sympy.cos, sympy.atan, sympy.erf, sympy.erfc)
_FORMS = {
    sympy.tan: "sincos",
    sympy.Min: sympy.Piecewise,
    sympy.Max: sympy.Piecewise,
    **dict.fromkeys([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp),
}
