"""Limits and asymptotic expansions of formulas, with the other symbols left as they are."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import sympy
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import to_expression, to_integer
from exchangeable.numbers.precision import Undecided, exactly
from exchangeable.numbers.printing import brief, text
from exchangeable.numbers.signs import ANY, NEGATIVE, Signs
from exchangeable.numbers.symbols import BY_NAME, find
from exchangeable.summation.asymptotics.expander import Approach, Expander
from exchangeable.summation.asymptotics.limits import Limiting, open_doubts, poles
from exchangeable.summation.asymptotics.regime import (
    NONZERO,
    NOUGHT,
    RELATIONS,
    Depends,
    NoLimit,
    OutOfReach,
    Regime,
    root_of,
    to_regime,
)
from exchangeable.summation.asymptotics.series import UNIT, Imprecise, Monomial, tops
from exchangeable.summation.asymptotics.writing import written

_MOST_CONDITIONS = 12


class _NoValue(ZeroDivisionError):
    """A case in which the formula itself divides by zero."""


def expansion(formula: Any, symbol: Any, order: int = 0, *, assuming: Any = ()) -> Expr:
    r"""The expansion of a formula as `symbol` grows, down to 1/symbol^order, without an O term.

    Logarithms are kept. So is each symbolic power or growing exponential $s(x)$, with its own
    series down to the same order, and always with its leading term:

    $$f(x) = \sum_s s(x) \Big(\sum_{p \ge -\text{order}} c_{s,p}(\log x)\, x^p
    + o(x^{-\text{order}})\Big).$$

    Args:
        formula: A SymPy expression, or a string.
        symbol: The symbol that grows, or its name.
        order: The last power of 1/symbol to keep.
        assuming: A relation among the other symbols, such as ``sigma > 0``, or a list of them.

    Raises:
        ValueError: If the expansion depends on a condition that is not assumed, or is out of reach.

    Examples:
        >>> ex.expansion(ex.Ewens(theta).species(n).mean(), n)
        theta*log(n) - theta*polygamma(0, theta)
        >>> ex.expansion(ex.Johnson(t, theta / t).eppf([2]), t, 1)
        1/(theta + 1) + theta/(t*(theta + 1))
    """
    formula = to_expression(formula, "the formula")
    symbol, order = _symbol_of(formula, symbol), to_integer(order, "order")
    require("This expansion", "Ask for a lower order", steps=_steps(formula, order))
    if symbol.is_nonpositive:
        raise ValueError(f"{symbol} cannot grow, since it is declared not to be positive")
    regime = to_regime(assuming, formula.free_symbols - {symbol})
    with _refusals("expansion", formula, f"{symbol.name} grows", regime):
        return _by_cases(sympy.Tuple(formula), symbol, regime, partial(_expanded, symbol, order))


def _steps(formula: Expr, order: int) -> int:
    """Each product has order² pairs of coefficients, which are polynomials of growing degree."""
    return 20 * int(order ** (3 + min(len(formula.free_symbols) - 1, 3) / 2))


def formula_limit(formula: Any, symbol: Any, point: Any, assuming: Any = ()) -> Expr:
    """The limit from each side that the symbol's assumptions allow."""
    formula = to_expression(formula, "the formula")
    symbol = _symbol_of(formula, symbol)
    point = to_point(point, symbol)
    regime = to_regime(assuming, (formula.free_symbols | point.free_symbols) - {symbol})
    sides = sides_allowed(symbol, point)

    def answer(formula: Expr, point: Expr, regime: Regime) -> Expr:
        return Limiting(symbol, point, sides, regime).of(formula)

    with _refusals("limit", formula, f"{symbol.name} tends to {point}", regime):
        return _by_cases(sympy.Tuple(formula, point), symbol, regime, answer)


def _symbol_of(formula: Expr, wanted: Any) -> Expr:
    """The formula's symbol of that name. A formula may also be free of it."""
    found = find(wanted, formula.free_symbols)
    if found is None:
        return BY_NAME.get(wanted, sympy.Symbol(wanted)) if isinstance(wanted, str) else wanted
    return found


def to_point(point: Any, symbol: Expr) -> Expr:
    found = to_expression(point, "the limit's point", infinite=True)
    if str(symbol) in map(str, found.free_symbols):
        raise ValueError(f"the limit's point may not contain {symbol}, got {found}")
    return found


def sides_allowed(symbol: Expr, point: Expr) -> list[int]:
    """1 if the symbol's assumptions let it approach the point from above, and −1 from below."""
    sides = [-int(sympy.sign(point))] if point.is_infinite else [1, -1]
    for sign, declared in ((1, symbol.is_nonnegative), (-1, symbol.is_nonpositive)):
        if declared and (sign * point).is_extended_negative:
            raise ValueError(f"{symbol} cannot tend to {point} within its range")
        if declared and point.is_zero:
            return [sign]
    return sides


@contextmanager
def _refusals(job: str, formula: Expr, approach: str, regime: Regime) -> Iterator[None]:
    try:
        with exactly():
            yield
        return
    except Depends as question:
        first = text(question.conditions[0])
        advice = f"add {first} to assuming" if regime.facts else f"pass assuming={first}"
        verdict = f"{question}. Say which: for example, {advice}"
    except NoLimit as reason:
        verdict = f"does not exist: it {reason}"
    except ZeroDivisionError:
        verdict = "does not exist: the formula divides by zero"
    except (OutOfReach, Undecided) as reason:
        verdict = f"does not exist or cannot be found: {reason}"
    raise ValueError(f"the {job} of {brief(formula)} as {approach} {verdict}")


def _by_cases(task: sympy.Tuple, symbol: Expr, regime: Regime, answer: Callable[..., Expr]) -> Expr:
    """Conditions on the other symbols split the answer. `task` is the formula and its point."""
    for fact, possible in regime.facts:
        at = root_of(to_sympy(fact)) if possible == NOUGHT else None
        if at and at.keys() <= task.free_symbols and (special := regime.where(at)):
            return _by_cases(task.subs(at), symbol, special, answer)
    if task[0].has(sympy.nan, sympy.zoo) and not task.has(sympy.Piecewise):
        raise _NoValue
    if symbol not in task[0].free_symbols:
        return task[0]
    others = task.free_symbols - {symbol}
    conditions = [x for x in task.atoms(sympy.Rel) if x.free_symbols <= others]
    if conditions:
        condition = min(conditions, key=sympy.default_sort_key)
    else:
        try:
            return answer(*task, regime)
        except Depends as question:
            # A few values of a whole symbol, such as n = 1, may have answers of their own.
            at = root_of(question.quantity) if NEGATIVE not in question.cases else None
            few = len(regime.facts) < _MOST_CONDITIONS
            if not (at and few and all(x.is_integer and y.is_Integer for x, y in at.items())):
                raise
            condition = sympy.Eq(*at.popitem())
    gap, holds = from_sympy(condition.lhs - condition.rhs), RELATIONS[condition.rel_op]

    def in_case(truth: bool, case: Signs) -> list[Expr]:
        if not case & regime.signs(gap):
            return []
        decided = task.xreplace({condition: sympy.S(truth), condition.negated: sympy.S(not truth)})
        try:
            return [_by_cases(decided, symbol, regime.given(gap, case), answer)]
        except _NoValue:
            return []

    otherwise = in_case(False, ANY - holds)
    # An answer that divides by σ says by itself that σ = 0 is left out.
    single_value = holds == NOUGHT and not condition.lhs.is_integer
    if single_value and otherwise and condition.lhs - condition.rhs in poles(otherwise[0]):
        return otherwise[0]
    if not (answers := in_case(True, holds) + otherwise):
        raise _NoValue
    return sympy.Piecewise((answers[0], condition), (answers[-1], True))


def _expanded(symbol: Expr, order: int, formula: Expr, regime: Regime) -> Expr:
    expander = Expander(Approach(symbol), regime)

    def matters(monomial: Monomial) -> bool:
        if not monomial.exponential:
            return True
        try:
            return expander.direction(monomial) > 0
        except Depends:
            return True

    def too_small(monomial: Monomial) -> bool:
        return bool(monomial.rank[0] < -order)

    for _ in expander.depths(order + 2):
        try:
            series = expander.series(formula)
        except Imprecise:
            continue
        if all(too_small(error) for error in series.errors.values() if matters(error)):
            break
    else:
        raise OutOfReach("it has no expansion in finitely many powers and logarithms")
    leading = [top for scale, top in tops(series.terms).items() if scale != UNIT]
    kept = [m for m in series.terms if matters(m) and (m in leading or not too_small(m))]
    kept.sort(key=lambda m: m.rank, reverse=True)
    found = written([series.terms[m] for m in kept], expander, formula)
    result = sympy.Add(*(_term(c, m, expander) for c, m in zip(found, kept, strict=True)))
    for quantity in open_doubts(expander, lambda: result):
        raise Depends(quantity, [NONZERO, NOUGHT])
    return result


def _term(coefficient: Expr, monomial: Monomial, expander: Expander) -> Expr:
    x, expression = expander.approach.symbol, expander.expression
    parts = [x ** expression(monomial.power), sympy.log(x) ** expression(monomial.logs)]
    for (power, logs), rate in monomial.exponential:
        exponent = x ** to_sympy(power)
        if logs == 1:
            parts.append(x ** (expression(rate) * exponent))
        else:
            exponent *= sympy.log(x) ** to_sympy(logs)
            parts.append(expression(expander.exp(rate)) ** exponent)
    return sympy.Mul(coefficient, *parts)
