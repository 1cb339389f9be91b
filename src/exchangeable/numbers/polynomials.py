"""Values as polynomials in one symbol."""

from collections.abc import Container
from functools import lru_cache
from itertools import compress
from typing import Any

from sympy import Expr

from exchangeable.numbers.factors import Factor, expand, shared_context
from exchangeable.numbers.values import ZERO, Ratio, Value, from_polynomial, from_powers


@lru_cache(maxsize=4096)
def factor_coefficients(factor: Factor, symbol: Expr) -> tuple[Value, ...] | None:
    """From the constant term up, or None if the symbol is inside a part such as exp(symbol)."""
    if any(atom != symbol and symbol in atom.free_symbols for atom in factor.present):
        return None
    found = {sum(powers): x for powers, x in coefficients_in(factor, [symbol]).items()}
    return tuple(found.get(degree, ZERO) for degree in range(max(found) + 1))


def coefficients_in(factor: Factor, atoms: Container[Expr]) -> dict[tuple[int, ...], Value]:
    """The coefficient of each monomial in these atoms, by its exponents. That of 1 is first."""
    chosen = [atom in atoms for atom in factor.variables]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {(0,) * sum(chosen): {}}
    for exponents, coefficient in factor.polynomial.terms():
        rest = tuple([0 if taken else e for e, taken in zip(exponents, chosen, strict=True)])
        groups.setdefault(tuple(map(int, compress(exponents, chosen))), {})[rest] = coefficient
    context = factor.polynomial.context()
    return {powers: from_polynomial(context.from_dict(terms)) for powers, terms in groups.items()}


def coefficients(value: Value, symbol: Expr) -> list[Value] | None:
    """From the constant term up, or None if the value is no polynomial in the symbol."""
    if isinstance(value, Ratio):
        value = value.reduced()
    if not isinstance(value, Ratio):
        return [value]
    varying = {factor: e for factor, e in value.powers.items() if symbol in factor.symbols}
    if not varying:
        return [value]
    if min(varying.values()) < 0:
        return None
    whole = Factor(expand(varying, shared_context(varying)))
    found = factor_coefficients.__wrapped__(whole, symbol)
    rest = {factor: e for factor, e in value.powers.items() if factor not in varying}
    scale = from_powers(value.coefficient, rest)
    return None if found is None else [scale * coefficient for coefficient in found]
