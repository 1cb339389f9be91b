"""Users' formulas and intervals, put in the few forms that integrals and sums work on."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import sympy
from sympy import Expr

from exchangeable.numbers.expressions import from_sympy, substitute
from exchangeable.numbers.printing import brief
from exchangeable.numbers.values import Ratio, Value


def smooth_pieces(
    values: list[Value], x: Expr, low: Expr, high: Expr
) -> list[tuple[list[Value], Expr, Expr]]:
    """The values between the points at which their linear conditions change."""
    factors = [f for value in values if isinstance(value, Ratio) for f in value.powers]
    atoms = {a for f in factors if f.irrational for a in f.present if a.has(sympy.Piecewise)}
    lines = {c: (c.lhs - c.rhs).as_poly(x) for a in atoms for c in a.atoms(sympy.Rel)}
    cuts = {c: -f.nth(0) / f.nth(1) for c, f in lines.items() if f is not None and f.degree() == 1}
    if not cuts or sympy.Tuple(low, high, *cuts.values()).free_symbols:
        return [(values, low, high)]
    found = []
    for a, b in pairwise([low, *sorted({at for at in cuts.values() if low < at < high}), high]):
        decided = {c: c.xreplace({x: point_between(a, b)}) for c in cuts}
        at = {atom: from_sympy(atom.xreplace(decided)) for atom in atoms}
        found.append(([substitute(value, at) for value in values], a, b))
    return found


def point_between(low: Expr, high: Expr, odds: Expr = sympy.S.One) -> Expr:
    """It runs over all of the interval as `odds` runs over the positive numbers."""
    if low.is_infinite:
        return odds - 1 / odds if high.is_infinite else high - odds
    return low + odds if high.is_infinite else (low + high * odds) / (1 + odds)


def standard_form(expression: Expr) -> Expr:
    """The expression with gamma for its relatives, and Piecewise for Abs, Min and the like."""
    gamma = sympy.gamma
    rules: dict[Any, Callable[..., Expr]] = {
        sympy.factorial: lambda n: gamma(n + 1),
        sympy.RisingFactorial: lambda a, n: gamma(a + n) / gamma(a),
        sympy.FallingFactorial: lambda a, n: gamma(a + 1) / gamma(a - n + 1),
        sympy.binomial: lambda a, n: gamma(a + 1) / (gamma(n + 1) * gamma(a - n + 1)),
        sympy.beta: lambda a, b: gamma(a) * gamma(b) / gamma(a + b),
    }
    for part in expression.atoms(sympy.RisingFactorial):
        if part.args[0].is_Integer and part.args[0] <= 0:
            raise ValueError(f"{brief(part)} is 0 from some point on: end the interval there")
    for kind, rule in rules.items():
        if expression.has(kind):
            expression = expression.replace(kind, rule)
    kinked = (sympy.Abs, sympy.Min, sympy.Max, sympy.Heaviside, sympy.sign)
    return expression.rewrite(*kinked, sympy.Piecewise) if expression.has(*kinked) else expression
