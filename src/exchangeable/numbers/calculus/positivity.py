"""Showing that a formula is nowhere negative on a region. What cannot be shown is refused."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import sympy
from flint import acb, fmpq
from sympy import Expr

from exchangeable.numbers.calculus.ends import End
from exchangeable.numbers.calculus.forms import point_between, smooth_pieces
from exchangeable.numbers.calculus.functions import Function, function_of
from exchangeable.numbers.constants import enclose_constant
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.factors import Factor, expand, shared_context
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import negative, signs
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, from_powers, product
from exchangeable.numbers.variables import Variable

Region = Sequence[tuple[Expr, Expr, Expr]]
"""Symbols with their ends, outermost first. An end may hold the symbols before it."""

_MOST_PIECES = 3000
_MOST_DERIVATIVES = 4
_POLYA_DEGREE = 16
_BITS = 256


class Negative(ValueError):
    """A formula is negative. The message says where."""


def require_nonnegative(value: Value, region: Region) -> None:
    """Raise `Negative` or `Undecided`, unless the value is at least 0 inside the open region."""
    at: dict[Expr, Value] = {}
    odds = [Variable(f"odds{place}", positive=True) for place in range(len(region))]
    for (x, low, high), u in zip(region, odds, strict=True):
        at[x] = from_sympy(point_between(low, high, u), at)
    doubtful = _doubtful(value, at)
    if doubtful in (ONE, ZERO):
        return
    moved = substitute(doubtful, at)
    if -1 not in signs(moved):
        return
    present = [entry for entry in region if entry[0] in free_symbols(doubtful)]
    symbols = free_symbols(doubtful).union(*(e.free_symbols for p in present for e in p[1:]))
    if len(symbols) == len(present) == 1:
        with working_precision(_BITS):
            for [piece], low, high in smooth_pieces([doubtful], *present[0]):
                _by_bisection(to_sympy(piece), present[0][0], low, high)
        return
    if negative(moved):
        raise Negative("throughout")
    # Times a high power of 1 + u, a positive polynomial has positive coefficients (Pólya 1928).
    numerator = (
        product(_numerators(moved)) * product(from_sympy(1 + u) for u in odds) ** _POLYA_DEGREE
    )
    if -1 in signs(_expanded(numerator)):
        raise Undecided


def _numerators(value: Value) -> list[Value]:
    if not isinstance(value, Ratio):
        return [value]
    return [value.coefficient, *(Ratio(ONE, {f: 1}) for f, e in value.powers.items() if e % 2)]


def _expanded(value: Value) -> Value:
    assert isinstance(value, Ratio)
    whole = Factor(expand(value.powers, shared_context(value.powers)))
    return Ratio(value.coefficient, {whole: 1})


def _doubtful(value: Value, at: dict[Expr, Value]) -> Value:
    """The value without the factors that are plainly positive."""
    if not isinstance(value, Ratio):
        return fmpq((value > 0) - (value < 0))
    powers = {f: e for f, e in value.powers.items() if e % 2 and not _plainly_positive(f, at)}
    return from_powers(ONE if value.coefficient > 0 else -ONE, powers)


def _plainly_positive(factor: Factor, at: dict[Expr, Value]) -> bool:
    atom = factor.present[0]
    if factor.terms == 1 and (atom.is_Pow or isinstance(atom, sympy.gamma | sympy.exp)):
        base = sympy.E if isinstance(atom, sympy.exp) else atom.args[0]
        return -1 not in signs(from_sympy(base, at))
    return -1 not in signs(Ratio(ONE, {factor: 1}))


def _by_bisection(formula: Expr, x: Expr, low: Expr, high: Expr) -> None:
    """Each half of the interval is measured from its own end, as y."""
    y = Variable("y", positive=True)
    middle = point_between(low, high)
    for end, inward in ((low, 1), (high, -1)):
        point = middle - inward * y if end.is_infinite else end + inward * y
        width = sympy.oo if end.is_infinite else abs(middle - end)
        found = _first_doubt(
            formula.xreplace({x: point}), y, sympy.S.Zero, width, _MOST_DERIVATIVES
        )
        if found is not None:
            where = point.xreplace({y: found})
            if not negative(from_sympy(formula.xreplace({x: where}))):
                raise Undecided
            raise Negative(f"at {x} = {brief(where if len(str(where)) < 20 else where.evalf(6))}")


def _first_doubt(formula: Expr, y: Expr, low: Expr, high: Expr, derivatives: int) -> Expr | None:
    """None if the formula is at least 0 between the ends, or else a point where it may not be."""
    value = from_sympy(formula)
    if -1 not in signs(value):
        return None
    f, pieces = function_of(value, y), deque([(low, high)])
    for _ in range(_MOST_PIECES if derivatives == _MOST_DERIVATIVES else 1):
        a, b = pieces.popleft()
        middle = 4 * a + 2 if b.is_infinite else (a + b) / 2
        if f(acb(enclose_constant(middle))).real < 0:
            return middle
        if not (_shown(f, a, b) or (derivatives and _from_a_zero(formula, y, a, b, derivatives))):
            pieces += [(a, middle), (middle, b)]
        if not pieces:
            return None
    return middle


def _shown(f: Function, a: Expr, b: Expr) -> bool:
    if b.is_infinite:
        return bool(a > 1 and f(End.beyond(enclose_constant(a).lower())).ball.real > 0)
    if a == 0 and b < 1 and f(End.beyond(enclose_constant(b).upper())).ball.real > 0:
        return True
    return bool(f(acb(enclose_constant(a).union(enclose_constant(b)))).real > 0)


def _from_a_zero(formula: Expr, y: Expr, a: Expr, b: Expr, derivatives: int) -> bool:
    """No ball shows a sign next to a zero, but the derivative may show the formula rising."""
    if b.is_infinite or formula.has(sympy.Piecewise, sympy.gamma):
        return False
    smooth = function_of(from_sympy(formula), y)(
        acb(enclose_constant(a).union(enclose_constant(b)))
    )
    return smooth.is_finite() and any(
        formula.xreplace({y: end}) == 0
        and _first_doubt(sign * formula.diff(y), y, a, b, derivatives - 1) is None
        for end, sign in ((a, 1), (b, -1))
    )
