"""A formula at given values, term by term."""

from collections.abc import Mapping
from math import inf
from time import thread_time
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.kernel.signs import GAMMAS
from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.products import product_over
from exchangeable.numbers.special import binomial, gamma_ratio, power, reciprocal_power_sum
from exchangeable.numbers.values import ZERO, Ratio, Value, product, total

_WITH_POLES = sympy.gamma, sympy.factorial, sympy.RisingFactorial, sympy.FallingFactorial
_GROWING = *_WITH_POLES, sympy.Pow, sympy.binomial, sympy.beta, sympy.harmonic, sympy.polygamma
_LARGEST_ARGUMENT = 10_000


def evaluate(formula: Expr, at: Mapping[Expr, Value], deadline: float = inf) -> Value:
    """As `from_sympy`, but with sums written out, and SymPy never left to expand a factorial.

    An undefined value raises `ZeroDivisionError`. With a deadline, so that it can be kept, huge
    arguments are refused.
    """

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
            if (truth := condition.xreplace(sides)) not in (True, False):
                return _substituted(formula, at)
            if truth:
                return of(value)
        raise ZeroDivisionError("no branch applies")
    if not (formula.is_Function or formula.is_Pow):
        return from_sympy(to_sympy(_substituted(formula, at)).doit())
    if formula.is_Pow and formula.exp.is_negative and isinstance(formula.base, _WITH_POLES):
        arguments = [of(part) for part in formula.base.args]
        try:
            base = _apply(formula.base, arguments, at, deadline)
        except ZeroDivisionError:
            return ZERO  # As 1/(−1)! is.
        return _apply(formula, [base, of(formula.exp)], at, deadline)
    return _apply(formula, [of(part) for part in formula.args], at, deadline)


def _substituted(formula: Expr, at: Mapping[Expr, Value]) -> Value:
    values = {x: to_sympy(value) for x, value in at.items()}
    return from_sympy(formula.subs(values, simultaneous=True))


def _over(formula: Any, depth: int, at: Mapping[Expr, Value], deadline: float) -> Value:
    """The sum or product over its innermost `depth` indices."""
    if not depth:
        return evaluate(formula.function, at, deadline)
    index, *ends = formula.limits[depth - 1]
    low, high = (evaluate(end, at, deadline) for end in ends)
    if (count := _whole(high - low + 1)) is None:
        return _substituted(formula.func(formula.function, *formula.limits[:depth]), at)

    def term(place: Value) -> Value:
        return _over(formula, depth - 1, {**at, index: low + place - 1}, deadline)

    is_sum = isinstance(formula, sympy.Sum)
    if not is_sum and depth == 1 and count > 0 and formula.function.is_rational_function(index):
        _require_moderate(count, deadline)
        return product_over(term, count)
    require("This sum or product", "Use a smaller n", steps=100 * count)
    return (total if is_sum else product)([term(fmpq(i + 1)) for i in range(count)])


def _whole(value: Value) -> int | None:
    return int(value) if isinstance(value, fmpq) and value.q == 1 else None


def _require_moderate(size: Value | int, deadline: float) -> None:
    if deadline < inf and isinstance(size, fmpq | int) and abs(fmpq(size)) > _LARGEST_ARGUMENT:
        raise TooLarge("an argument is too large for a quick value")


def _apply(
    formula: Expr, arguments: list[Value], at: Mapping[Expr, Value], deadline: float
) -> Value:
    function, x, last = formula.func, arguments[0], _whole(arguments[-1])
    if function in _GROWING:
        _require_moderate(x if function is sympy.harmonic else arguments[-1], deadline)
    if last is not None:
        if function is sympy.Pow:
            return power(x, last) if last >= 0 else 1 / power(x, -last)
        if function is sympy.RisingFactorial:
            return gamma_ratio(x, last)
        if function is sympy.FallingFactorial:
            return gamma_ratio(x - last + 1, last)
        if function is sympy.binomial:
            return binomial(x, last) if last >= 0 else ZERO
        if function is sympy.harmonic and len(arguments) == 1 and last >= 0:
            return reciprocal_power_sum(1, last)
    if function in (sympy.gamma, sympy.factorial, sympy.beta):
        if not any(isinstance(at.get(symbol), Ratio) for symbol in formula.free_symbols):
            return product(_gamma(y) ** e for y, e in GAMMAS[function](*arguments))
    elif function is sympy.harmonic and isinstance(x, fmpq) and x.q != 1:
        r = (*formula.args, 1)[1]
        gap = sympy.polygamma(r - 1, to_sympy(x + 1)) - sympy.polygamma(r - 1, 1)
        return from_sympy(gap * (-1) ** (r - 1) / sympy.factorial(r - 1))
    return from_sympy(function(*map(to_sympy, arguments)))


def _gamma(x: Value) -> Value:
    """Through a rising factorial, so that Γ(1/3 + 7) and Γ(1/3) can cancel."""
    shift = int(sympy.ceiling(to_sympy(x).as_coeff_Add(rational=True)[0])) - 1
    return from_sympy(sympy.gamma(to_sympy(x - shift))) * gamma_ratio(x - shift, shift)
