"""A rule as rational functions of n_j, n and k, and the identities that make it a law."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.kernel import obligations
from exchangeable.kernel.obligations import Cases, Identity, Succession
from exchangeable.numbers import symbols
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import coefficients_in
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import ONE, Ratio, Value, as_value, equal


class CountSymbol(sympy.Symbol):  # type: ignore[misc]
    """It prints like a user's symbol of the same name, and is never mistaken for one."""


COUNTS = tuple(CountSymbol(name, positive=True, integer=True) for name in ("n_j", "n", "k", "n_l"))
GENERIC = N_J, N, K, N_L = tuple(map(from_sympy, COUNTS))

# Every state has n_j ≥ 1, k ≥ 1 and n ≥ n_j + k − 1, so it is a point with a, b, c ≥ 0.
SLACKS = tuple(CountSymbol(name, nonnegative=True, integer=True) for name in "abc")
EVERY_STATE = dict(zip(COUNTS, next(Cases().states(*map(from_sympy, SLACKS))), strict=False))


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
        self.formulas = Succession(
            cache(lambda *state: old(*map(as_value, state))),
            cache(lambda *state: new(*map(as_value, state))),
        )
        self.old, self.new = reduced(self.formulas.old(N_J, N, K)), reduced(self.formulas.new(N, K))

    @cached_property
    def slope(self) -> Value | None:
        """The coefficient of n_j, if `old` is affine in it."""
        slope = reduced(self.old_at(N_J + 1, N, K) - self.old)
        return None if COUNTS[0] in free_symbols(slope) else slope

    @cached_property
    def sums_to_one(self) -> bool:
        """Whether `old` is affine in n_j, and the k + 1 probabilities sum to 1."""
        return first_gap(obligations.sums(self.formulas, Cases(), GENERIC)) is None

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
        return self.finite and not first_gap(obligations.swaps(self.formulas, Cases(), GENERIC))


def first_gap(identities: Iterable[Identity]) -> str | None:
    """Why the identities are not all established, if they are not."""
    try:
        for name, left, right in identities:
            if not equal(as_value(left), as_value(right)):
                return f"cannot show that {name}"
    except (ZeroDivisionError, Undecided):
        return "cannot show that the formulas never divide by zero"
    return None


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
    parameters = set(factor.variables) - set(SLACKS)
    found = coefficients_in(factor, parameters).values()
    return not factor.irrational and any(0 not in signs(coefficient) for coefficient in found)


def for_users(value: Value) -> Expr:
    """The expression in the public symbols n_j, n and k."""
    public = (symbols.n_j, symbols.n, symbols.k, sympy.Symbol("n_l", positive=True, integer=True))
    at = {count: from_sympy(symbol) for count, symbol in zip(COUNTS, public, strict=True)}
    return to_sympy(substitute(value, at))
