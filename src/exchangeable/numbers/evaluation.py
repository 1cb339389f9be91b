"""A user's formula in n and k, evaluated by the library's own products, and its shift ratios."""

from collections.abc import Mapping
from functools import partial

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.products import product_over
from exchangeable.numbers.special import (
    binomial,
    factorial,
    falling,
    gamma_ratio,
    power,
    rising,
    whole,
)
from exchangeable.numbers.values import ONE, Ratio, Value, product, total


def evaluate(formula: Expr, at: Mapping[Expr, Value]) -> Value:
    """As `from_sympy`, but SymPy never expands a factorial, which at large counts takes minutes."""
    if formula.is_Add or formula.is_Mul:
        return (total if formula.is_Add else product)([evaluate(x, at) for x in formula.args])
    if isinstance(formula, sympy.Product | sympy.Sum):
        *inner, (index, low, high) = formula.limits
        term = formula.func(formula.function, *inner) if inner else formula.function
        before = evaluate(low - 1, at)
        if _is_count(length := evaluate(high, at) - before):
            terms = (evaluate(term, {**at, index: before + i + 1}) for i in range(int(length)))  # type: ignore[arg-type]
            if isinstance(formula, sympy.Sum):
                return total(terms)
            return product_over(lambda i: evaluate(term, {**at, index: before + i}), whole(length))
    exponent = evaluate(formula.exp, at) if formula.is_Pow else None
    if isinstance(exponent, fmpq) and exponent.q == 1:
        raised = power(evaluate(formula.base, at), abs(exponent))
        return raised if exponent >= 0 else ONE / raised
    if formula.func in _PRODUCTS:
        x, length = (evaluate(part, at) for part in formula.args)
        if _is_count(length):
            return _PRODUCTS[formula.func](x, whole(length))  # type: ignore[operator, no-any-return]
    if formula.func in (sympy.gamma, sympy.factorial) and not _in_symbols(formula, at):
        x = evaluate(formula.args[0] + int(formula.func is sympy.factorial), at)
        shift = int(sympy.ceiling(to_sympy(x).as_coeff_Add(rational=True)[0])) - 1
        if x == shift + 1 and shift >= 0:
            return factorial(shift)
        if x != shift + 1:
            return from_sympy(sympy.gamma(to_sympy(x - shift))) * gamma_ratio(x - shift, shift)
    return from_sympy(formula, at)


def _in_symbols(formula: Expr, at: Mapping[Expr, Value]) -> bool:
    return any(isinstance(at[x], Ratio) for x in formula.free_symbols & at.keys())


def _is_count(value: Value) -> bool:
    return isinstance(value, fmpq) and value.q == 1 and value >= 0


_PRODUCTS = {
    sympy.RisingFactorial: rising,
    sympy.FallingFactorial: falling,
    sympy.binomial: binomial,
}


def shift_ratio(formula: Expr, shift: Mapping[Expr, Expr]) -> Expr | None:
    """formula(shifted)/formula, if each of its factors has a rational function for that ratio."""
    ratio = partial(shift_ratio, shift=shift)
    moved = formula.xreplace(shift)
    if formula.is_rational_function(*shift):
        return moved / formula
    if isinstance(formula, sympy.Product) and len(formula.limits) == 1:
        [(index, low, high)] = formula.limits
        more, term = sympy.expand(high.xreplace(shift) - high), formula.function
        if more in (0, 1) and not (term.has(*shift) or low.has(*shift)):
            return term.xreplace({index: high + 1}) ** more
        return None
    if formula.is_Pow and not formula.base.has(*shift):
        more = sympy.expand(formula.exp.xreplace(shift) - formula.exp)
        return None if more.has(*shift) else formula.base**more
    if formula.is_Mul or (formula.is_Pow and formula.exp.is_Integer):
        powers = _powers(formula)
        found = [ratio(base) for base, _ in powers]
        if any(x is None for x in found):
            return None
        return sympy.Mul(*(x**e for x, (_, e) in zip(found, powers, strict=True)))
    if formula.func not in _GAMMAS:
        return None
    factors = []
    for argument, exponent in _GAMMAS[formula.func](*formula.args):
        more = sympy.expand(argument.xreplace(shift) - argument)
        if not more.is_Integer:
            return None
        factors.append(to_sympy(gamma_ratio(from_sympy(argument), int(more))) ** exponent)
    return sympy.Mul(*factors)


def _powers(formula: Expr) -> list[tuple[Expr, int]]:
    parts = sympy.Mul.make_args(formula)
    return [(x.base, int(x.exp)) if x.is_Pow and x.exp.is_Integer else (x, 1) for x in parts]


_GAMMAS = {
    sympy.gamma: lambda x: [(x, 1)],
    sympy.factorial: lambda x: [(x + 1, 1)],
    sympy.RisingFactorial: lambda x, m: [(x + m, 1), (x, -1)],
    sympy.FallingFactorial: lambda x, m: [(x + 1, 1), (x + 1 - m, -1)],
    sympy.binomial: lambda x, m: [(x + 1, 1), (m + 1, -1), (x + 1 - m, -1)],
    sympy.beta: lambda a, b: [(a, 1), (b, 1), (a + b, -1)],
}
