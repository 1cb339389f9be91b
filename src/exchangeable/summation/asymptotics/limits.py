"""Limits that hold for every allowed value of the other symbols, or are refused.

A product's limit comes from its factors' leading terms. Where those depend on a sign, each case is
worked out, and so is each case in which a leading coefficient that was divided by is 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.signs import ANY, NEGATIVE, POSITIVE
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, equal, product
from exchangeable.summation.asymptotics.coefficients import is_rational, raised
from exchangeable.summation.asymptotics.expander import Approach, Expander, polynomial_terms
from exchangeable.summation.asymptotics.regime import (
    NONZERO,
    NOUGHT,
    Depends,
    NoLimit,
    OutOfReach,
    Regime,
    root_of,
)
from exchangeable.summation.asymptotics.series import UNIT, Imprecise, Monomial, times
from exchangeable.summation.asymptotics.writing import written

_MOST_CASES_DEEP = 5
_NO_VALUE = (sympy.nan, sympy.zoo)


@dataclass(frozen=True)
class Limiting:
    """How a symbol tends to a point: from above for side 1, and from below for side −1."""

    symbol: Expr
    point: Expr
    sides: Sequence[int]
    regime: Regime = Regime()  # noqa: RUF009
    depth: int = 0

    def of(self, formula: Expr | Value) -> Expr | Value:
        """The limit, which may be an infinity. A value's limit is a value where it is finite."""
        first, *others = (self._one_sided(formula, side) for side in self.sides)
        if not all(_same(first, other) for other in others):
            raise NoLimit("has different limits from the left and the right")
        return first

    def _one_sided(self, formula: Expr | Value, side: int) -> Expr | Value:
        expander = Expander(Approach(self.symbol, self.point, side), self.regime)
        this_side = replace(self, sides=[side], depth=self.depth + 1)
        try:
            found = _generic_limit(formula, expander)
            if isinstance(formula, Expr) and not isinstance(found, Expr):
                [found] = written([found], expander, formula)
            elif not isinstance(found, Expr):
                found = expander.restored(found)
            doubts = list(open_doubts(expander, lambda: _expression(found)))
        except Depends as question:
            return this_side._by_cases(formula, question)
        except Undecided as reason:
            raise OutOfReach(str(reason)) from None
        for quantity in doubts:
            this_side._require_same_at_zero(formula, found, Depends(quantity, [NONZERO, NOUGHT]))
        return found

    def _by_cases(self, formula: Expr | Value, question: Depends) -> Expr | Value:
        if self.depth > _MOST_CASES_DEEP:
            raise question
        value = from_sympy(question.quantity)
        answers, failures = [], []
        for case in (POSITIVE, NEGATIVE):
            try:
                if case in question.cases:
                    answers.append(replace(self, regime=self.regime.given(value, case)).of(formula))
            except OutOfReach as reason:
                failures.append(reason)
            except Depends:
                raise question from None
        if failures and not answers and NOUGHT not in question.cases:
            raise failures[0]
        if failures or not answers or not _same(answers[0], answers[-1]):
            raise question
        if NOUGHT in question.cases:
            self._require_same_at_zero(formula, answers[0], question)
        return answers[0]

    def _require_same_at_zero(
        self, formula: Expr | Value, found: Expr | Value, question: Depends
    ) -> None:
        at = root_of(question.quantity)
        if at is None or self.depth > _MOST_CASES_DEEP:
            raise question
        regime, there = self.regime.where(at), _expression(formula).subs(at)
        if regime is None or there.has(*_NO_VALUE):
            return
        special = replace(self, point=self.point.subs(at), regime=regime)
        try:
            if _same(special.of(there), _expression(found).subs(at)):
                return
        except ZeroDivisionError:
            return
        except (Depends, OutOfReach):
            pass
        raise question


def _expression(formula: Expr | Value) -> Expr:
    return formula if isinstance(formula, Expr) else to_sympy(formula)


def _same(a: Expr | Value, b: Expr | Value) -> bool:
    if any(isinstance(x, Expr) and x.has(sympy.oo, -sympy.oo, *_NO_VALUE) for x in (a, b)):
        return a is b
    return a is b or bool(equal(*(from_sympy(x) if isinstance(x, Expr) else x for x in (a, b))))


def _factors(formula: Expr | Value) -> Iterator[tuple[Expr | Factor | fmpq, int]]:
    if isinstance(formula, Ratio):
        yield formula.coefficient, 1
        yield from formula.powers.items()
    elif not isinstance(formula, Expr):
        yield formula, 1
    else:
        for part in sympy.Mul.make_args(formula):
            if is_rational(part):
                yield from _factors(from_sympy(part))
            else:
                whole = part.is_Pow and part.exp.is_Integer
                yield (part.base, int(part.exp)) if whole else (part, 1)


def _generic_limit(formula: Expr | Value, expander: Expander) -> Expr | Value:
    """The limit where none of the expander's doubts is 0."""
    leading: list[Value] = []
    order, degree, bounded = UNIT, 0, False
    for part, exponent in _factors(formula):
        if isinstance(part, fmpq):
            leading.append(part)
        elif isinstance(part, Factor) and (terms := polynomial_terms(part, expander.approach)):
            power, coefficient = next(iter(terms.items()))
            if exponent < 0 and len(terms) > 1 and isinstance(coefficient, Ratio):
                expander.doubts.add(coefficient)
            leading.append(raised(coefficient, exponent))
            degree += power * exponent
        else:
            whole = part.expression if isinstance(part, Factor) else part
            found, monomial = _leading_term(whole, exponent < 0, expander)
            bounded |= found is None
            leading.append(ONE if found is None else raised(found, abs(exponent)))
            order = times(order, monomial, fmpq(abs(exponent)))
    order = Monomial(order.power + degree, order.logs, order.exponential)
    if ZERO in leading or (direction := expander.direction(order)) < 0:
        return ZERO
    if bounded:
        raise OutOfReach("it oscillates, or too many of its terms cancel")
    if direction == 0:
        return product(leading)
    if sign := expander.sign(product(leading)):
        return sign * sympy.oo
    raise OutOfReach("its leading term is 0 in this case")


def _leading_term(part: Expr, inverted: bool, expander: Expander) -> tuple[Value | None, Monomial]:
    """That of the part or of its reciprocal. With no coefficient, the monomial is only a bound."""
    bound = None
    for _ in expander.depths(2):
        try:
            series = expander.reciprocal(part) if inverted else expander.series(part)
            if series.is_zero:
                return ZERO, UNIT
            if bound == (bound := series.dominant()) and expander.depth > 4:
                break
            return series.leading()
        except Imprecise:
            continue
    if bound is None:
        raise OutOfReach("it oscillates, or too many of its terms cancel")
    return None, bound


def open_doubts(expander: Expander, result: Callable[[], Expr]) -> Iterator[Expr]:
    """The quantities taken not to be 0 that may be, and at whose zeros the result has a value."""
    factors = {
        (factor.expression, exponent > 0): Ratio(ONE, {factor: 1})
        for doubt in expander.doubts
        if isinstance(doubt, Ratio) and (expander.specials or 0 in expander.regime.signs(doubt))
        for factor, exponent in doubt.powers.items()
    }
    for (name, above), value in sorted(
        factors.items(), key=lambda x: sympy.default_sort_key(x[0][0])
    ):
        special = expander.specials.get(name)
        if above and 0 in (possible := expander.signs(value)):
            quantity = expander.expression(value)
            # A quantity of one sign is 0 at an end of its range, which must be looked at.
            if possible != ANY or poles(result()).isdisjoint([quantity, -quantity]):
                yield quantity.base if quantity.is_Pow else quantity
        elif special and not above and expander.may_be_infinite(special):
            pole = sympy.gamma(expander.expression(special.z), evaluate=False)
            if pole not in poles(result()):
                expander.sign(special.z)
                raise OutOfReach("the argument of a gamma function may be at a pole")


def poles(result: Expr) -> set[Any]:
    """The result has no value where one of these is 0, or where such a gamma function has none."""
    found = set()
    for term in sympy.Add.make_args(result):
        for part in sympy.Mul.make_args(term):
            base, exponent = part.as_base_exp()
            if exponent.is_negative:
                found.add(base)
            elif base.is_Add:
                found |= poles(base)
            elif base.func in _ARGUMENT:
                found.add(sympy.gamma(_ARGUMENT[base.func](*base.args), evaluate=False))
    return found


_ARGUMENT: dict[Any, Callable[..., Expr]] = {
    sympy.gamma: lambda z: z,
    sympy.factorial: lambda n: n + 1,
    sympy.harmonic: lambda n, *_: n + 1,
    sympy.polygamma: lambda _, z: z,
    sympy.RisingFactorial: lambda start, length: start + length,
}
