"""Logarithms, real powers and gamma functions of values: balls if enclosing, else symbols."""

from collections.abc import Callable
from typing import Any

import sympy
from flint import arb, arb_poly, fmpq

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.special import power
from exchangeable.numbers.values import Value, bit_size, enclose


def _lifted(on_balls: Callable[[arb], arb], on_symbols: Any) -> Callable[[Value], Value]:
    def function(x: Value) -> Value:
        return on_balls(enclose(x)) if enclosing() else from_sympy(on_symbols(to_sympy(x)))

    return function


def _expanded_by_sympy(function: Any) -> Any:
    """SymPy multiplies out Γ and ψ of a rational, at a cost that grows with its size."""

    def guarded(x: Any) -> Any:
        if x.is_Rational:
            require(f"An exact {function.__name__}", NUMERIC_ROUTE, steps=abs(int(x)) ** 2 // 10)
        return function(x)

    return guarded


exp = _lifted(arb.exp, sympy.exp)
log = _lifted(arb.log, sympy.log)
gamma = _lifted(arb.gamma, _expanded_by_sympy(sympy.gamma))
digamma = _lifted(arb.digamma, _expanded_by_sympy(sympy.digamma))


def real_power(base: Value, exponent: Value) -> Value:
    """For a positive base."""
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return power(base, abs(int(exponent))) ** (1 if exponent > 0 else -1)
    if enclosing():
        return enclose(base) ** enclose(exponent)
    _require_root(base, exponent)
    return from_sympy(to_sympy(base) ** to_sympy(exponent))


def _require_root(base: Value, exponent: Value) -> None:
    if isinstance(exponent, fmpq):
        bits = bit_size(base) * int(max(abs(exponent.p), exponent.q))
        require("This power", NUMERIC_ROUTE, bits=20 * bits)


def exprel(z: arb, order: int = 0) -> arb:
    """(e^z − 1)/z, or a derivative of it, without trouble at z = 0."""
    if z.contains(0) or (order and abs(z) < 0.01):
        return z.hypgeom_1f1(order + 1, order + 2) / (order + 1)
    return (z.exp() - order * exprel(z, order - 1)) / z if order else z.expm1() / z


def exp_coefficient(terms: list[arb]) -> arb:
    """The last coefficient of the exponential of a series with positive terms and no constant.

    Newton's method cancels away thousands of bits here. The recurrence m e_m = Σ r b_r e_{m − r}
    only adds, and taking it in blocks lets polynomial products do the work.
    """
    slopes = [r * term for r, term in enumerate(terms)]
    found = [arb(1)] + [arb(0)] * (len(terms) - 1)
    for m in tracked(range(1, len(terms)), "The law given N"):
        # The block of known terms that ends here contributes to the next block of its length.
        size = m & -m
        carried = arb_poly(found[m - size : m]) * arb_poly(slopes[: 2 * size])
        for later in range(m, min(m + size, len(terms))):
            found[later] += carried[later - m + size]
        found[m] /= m
    return found[-1]
