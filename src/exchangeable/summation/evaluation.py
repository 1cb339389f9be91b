"""A formula at given values, term by term. It shares no code with the kernel or the search."""

from collections.abc import Mapping
from math import inf
from time import thread_time
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.special import factorial, gamma_ratio, power, reciprocal_power_sum
from exchangeable.numbers.values import ZERO, Value, product, total

_WITH_POLES = sympy.gamma, sympy.factorial, sympy.RisingFactorial, sympy.FallingFactorial
_GROWING = *_WITH_POLES, sympy.Pow, sympy.binomial, sympy.harmonic, sympy.polygamma
_LARGEST_ARGUMENT = 10_000


def evaluate(formula: Expr, at: Mapping[Expr, Value], deadline: float = inf) -> Value:
    """An undefined value raises `ZeroDivisionError`, and one that cannot be had `ValueError`."""

    def of(part: Expr) -> Value:
        return evaluate(part, at, deadline)

    if formula in at:
        return at[formula]
    if formula.is_Atom:
        return from_sympy(formula)
    if thread_time() > deadline:
        raise TooLarge("the time for evaluation is up")
    if formula.is_Add or formula.is_Mul:
        return (total if formula.is_Add else product)([of(part) for part in formula.args])
    if isinstance(formula, sympy.Sum | sympy.Product):
        return _over(formula, len(formula.limits), at, deadline)
    if formula.is_Piecewise:
        for value, condition in formula.args:
            sides = {x: to_sympy(of(x)) for rel in condition.atoms(sympy.Rel) for x in rel.args}
            if condition.xreplace(sides):
                return of(value)
        raise ZeroDivisionError("no branch applies")
    if not (formula.is_Function or formula.is_Pow):
        return from_sympy(formula.subs({x: to_sympy(value) for x, value in at.items()}).doit())
    if formula.is_Pow and formula.exp.is_negative and isinstance(formula.base, _WITH_POLES):
        arguments = [of(part) for part in formula.base.args]
        try:
            _apply(formula.base.func, arguments)
        except ZeroDivisionError:
            return ZERO  # As 1/(−1)! is.
    return _apply(formula.func, [of(part) for part in formula.args])


def _over(formula: Any, depth: int, at: Mapping[Expr, Value], deadline: float) -> Value:
    if not depth:
        return evaluate(formula.function, at, deadline)
    index, *ends = formula.limits[depth - 1]
    low, high = (_whole(evaluate(end, at, deadline)) for end in ends)
    if low is None or high is None:
        raise ValueError("the limits are not whole numbers")
    require("This sum", "Use a smaller n", steps=1000 * (high - low))
    terms = [
        _over(formula, depth - 1, {**at, index: fmpq(i)}, deadline) for i in range(low, high + 1)
    ]
    return (total if isinstance(formula, sympy.Sum) else product)(terms)


def _whole(value: Value) -> int | None:
    return int(value) if isinstance(value, fmpq) and value.q == 1 else None


def _apply(function: Any, arguments: list[Value]) -> Value:
    x, last = arguments[0], _whole(arguments[-1])
    size = x if function is sympy.harmonic else arguments[-1]
    if function in _GROWING and isinstance(size, fmpq) and abs(size) > _LARGEST_ARGUMENT:
        raise TooLarge("an argument is too large for an exact value")
    if last is not None:
        if function is sympy.Pow:
            return power(x, last) if last >= 0 else 1 / power(x, -last)
        if function is sympy.RisingFactorial:
            return gamma_ratio(x, last)
        if function is sympy.FallingFactorial:
            return gamma_ratio(x - last + 1, last)
        if function is sympy.binomial:
            return gamma_ratio(x - last + 1, last) / factorial(last) if last >= 0 else ZERO
        if function is sympy.harmonic and len(arguments) == 1 and last >= 0:
            return reciprocal_power_sum(1, last)
    if function is sympy.beta:
        parts = [_apply(sympy.gamma, [y]) for y in (*arguments, x + arguments[1])]
        return parts[0] * parts[1] / parts[2]
    if function is sympy.harmonic and isinstance(x, fmpq) and x.q != 1:
        order = arguments[1] - 1 if arguments[1:] else ZERO
        ends = [_apply(sympy.polygamma, [order, y]) for y in (x + 1, fmpq(1))]
        return (ends[0] - ends[1]) * (-1) ** int(order) / factorial(int(order))
    return from_sympy(function(*map(to_sympy, arguments)))
