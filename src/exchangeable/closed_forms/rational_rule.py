"""A rule as rational functions of n_j, n and k, and the identities that make it a law."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers import symbols
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import ONE, Ratio, Value, equal, total


class CountSymbol(sympy.Symbol):  # type: ignore[misc]
    """It prints like a user's symbol of the same name, and is never mistaken for one."""


COUNTS = tuple(CountSymbol(name, positive=True, integer=True) for name in ("n_j", "n", "k", "n_l"))
N_J, N, K, N_L = map(from_sympy, COUNTS)

# Every state has n_j ≥ 1, k ≥ 1 and n ≥ n_j + k − 1, so it is a point with a, b, c ≥ 0.
SLACKS = tuple(CountSymbol(name, nonnegative=True, integer=True) for name in "abc")
_A, _B, _C = map(from_sympy, SLACKS)
EVERY_STATE = {COUNTS[0]: _A + 1, COUNTS[2]: _B + 1, COUNTS[1]: total([_A, _B, _C, 1])}

Sides = tuple[Value, Value]


class RationalRule:
    """The formulas `old` and `new` of a rule, with generic counts."""

    def __init__(
        self,
        old: Callable[[Value, Value, Value], Value],
        new: Callable[[Value, Value], Value],
        written: tuple[Expr, Expr] | None = None,
        sum_of_weights: Value | None = None,
    ) -> None:
        self.written = written
        """A user's two expressions in the public n_j, n and k, before anything has cancelled."""
        self.sum_of_weights = sum_of_weights
        """What `written` is still to be divided by, if those are weights."""
        self.old_at, self.new_at = old, new
        self.old, self.new = reduced(old(N_J, N, K)), reduced(new(N, K))

    @cached_property
    def old_and_old(self) -> Sides:
        """Joining block j and then block l, and the reverse."""
        old = self.old_at
        return self.old * old(N_L, N + 1, K), old(N_L, N, K) * old(N_J, N + 1, K)

    @cached_property
    def old_and_new(self) -> Sides:
        """Joining block j and then starting a block, and the reverse."""
        return self.old * self.new_at(N + 1, K), self.new * self.old_at(N_J, N + 1, K + 1)

    @cached_property
    def slope(self) -> Value | None:
        """The coefficient of n_j, if `old` is affine in it."""
        slope = reduced(self.old_at(N_J + 1, N, K) - self.old)
        return None if COUNTS[0] in free_symbols(slope) else slope

    @cached_property
    def row_sum(self) -> Value | None:
        """The sum of the k + 1 probabilities, if `old` is affine in n_j."""
        if self.slope is None:
            return None
        return total([self.slope * N, (self.old - self.slope * N_J) * K, self.new])

    @cached_property
    def sums_to_one(self) -> bool:
        return self.row_sum is not None and bool(equal(self.row_sum, ONE))

    def _factors(self, in_denominator: bool) -> Iterable[Factor]:
        for value in (self.old, self.new):
            if isinstance(value, Ratio):
                yield from (f for f, e in value.powers.items() if (e < 0) == in_denominator)

    @cached_property
    def finite(self) -> bool:
        """Whether no denominator vanishes at any state."""
        return all(map(never_vanishes, self._factors(in_denominator=True)))

    @cached_property
    def always_possible(self) -> bool:
        """Whether no probability is 0 at any state."""
        nonzero = fmpq(0) not in (self.old, self.new)
        return nonzero and all(map(never_vanishes, self._factors(in_denominator=False)))

    @cached_property
    def order_free(self) -> bool:
        """Whether all orders of arrival are shown to have the same probability, for every n."""
        return self.finite and bool(equal(*self.old_and_old) and equal(*self.old_and_new))


def reduced(value: Value) -> Value:
    return value.reduced() if isinstance(value, Ratio) else value


def numerator_factors(value: Value) -> list[Factor]:
    value = reduced(value)
    return [f for f, e in value.powers.items() if e > 0] if isinstance(value, Ratio) else []


@lru_cache(maxsize=1024)
def never_vanishes(factor: Factor) -> bool:
    """Whether it is shown that at no state is the factor identically zero in the parameters."""
    if factor.symbols.isdisjoint(COUNTS):
        return factor.vanishes is False
    shifted = substitute(Ratio(ONE, {factor: 1}), EVERY_STATE)
    return not isinstance(shifted, Ratio) or all(map(_has_definite_coefficient, shifted.powers))


def never_negative(value: Value) -> bool:
    """Whether it is shown that a formula in the counts is negative at no state."""
    return -1 not in signs(substitute(value, EVERY_STATE))


def _has_definite_coefficient(factor: Factor) -> bool:
    """Whether some monomial in the parameters has a coefficient of one strict sign."""
    if 0 not in signs(Ratio(ONE, {factor: 1})):
        return True
    slack = [atom in SLACKS for atom in factor.variables]
    found: dict[tuple[int, ...], set[bool]] = {}
    at_origin = set()
    for exponents, coefficient in factor.polynomial.terms():
        monomial = tuple(0 if is_slack else e for e, is_slack in zip(exponents, slack, strict=True))
        found.setdefault(monomial, set()).add(coefficient > 0)
        if monomial == tuple(exponents):
            at_origin.add(monomial)
    return not factor.irrational and any(len(found[monomial]) == 1 for monomial in at_origin)


def for_users(value: Value) -> Expr:
    """The expression in the public symbols n_j, n and k."""
    public = (symbols.n_j, symbols.n, symbols.k, sympy.Symbol("n_l", positive=True, integer=True))
    at = {count: from_sympy(symbol) for count, symbol in zip(COUNTS, public, strict=True)}
    return to_sympy(substitute(value, at))
