"""Conditions on the parameters that fix the sign of a formula at every state.

A state is written in whole numbers a, b, c ≥ 0. A polynomial in those keeps one sign if its
coefficients do, and the coefficients depend on the parameters alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, product
from math import gcd, prod
from typing import Literal, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.checks.assumptions import contradictory, evident, implies
from exchangeable.closed_forms.rational_rule import COUNTS, SLACKS, reduced
from exchangeable.numbers.expressions import (
    free_symbols,
    from_sympy,
    substitute,
    to_sympy,
    usually_negative,
)
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.points import admits, trial_values
from exchangeable.numbers.polynomials import coefficients_in
from exchangeable.numbers.signs import POSITIVE, doubtful_part, signs, solvable, telling_points
from exchangeable.numbers.values import ZERO, Ratio, Value

_MOST_ORIENTATIONS = 64
_MOST_TRIALS = 2000

Point = dict[Expr, Value]


class Condition(NamedTuple):
    value: Value
    kind: Literal["not negative", "positive", "whole"]

    def strictly_met(self, value: Value) -> bool:
        """Conditions that hold only on their boundary describe no rule that the user meant."""
        whole = isinstance(value, fmpq) and value.q == 1
        return signs(value) == POSITIVE and (whole or self.kind != "whole")

    @property
    def evident(self) -> bool:
        return self.kind != "whole" and evident(self.value, strict=self.kind == "positive")

    @property
    def relation(self) -> Expr:
        value = to_sympy(self.value)
        if self.kind == "whole":
            return sympy.Contains(value, sympy.S.Naturals, evaluate=False)
        return (sympy.Gt if self.kind == "positive" else sympy.Ge)(value, 0, evaluate=False)


@dataclass(frozen=True)
class Assumed:
    """Conditions, and values that meet them all, so that no proof is vacuous."""

    conditions: tuple[Condition, ...] = ()
    example: Point = field(default_factory=dict)

    def adding(self, conditions: Iterable[Condition]) -> Assumed | None:
        kept = self.conditions
        for wanted in conditions:
            if not any(_implies(given, wanted) for given in kept):
                kept = (*(given for given in kept if not _implies(wanted, given)), wanted)
        if kept == self.conditions:
            return self
        example = _example(kept)
        return None if example is None else Assumed(kept, example)

    def not_negative(self, value: Value) -> Assumed | None:
        """These assumptions and enough more, or None if none are found."""
        value = reduced(value)
        if not isinstance(value, Ratio):
            return None if -1 in signs(value) else self
        powers = [(f, e) for f, e in value.powers.items() if e % 2 or e < 0]
        choices = product(*(_orientations(factor, strict=e < 0) for factor, e in powers))
        for choice in islice(choices, _MOST_ORIENTATIONS):
            sign = prod(s for (s, _), (_, e) in zip(choice, powers, strict=True) if e % 2)
            if value.coefficient * sign > 0 and (
                found := self.adding(x for _, needed in choice for x in needed)
            ):
                return found
        return None

    def not_zero(self, value: Value) -> Assumed | None:
        """These assumptions and enough more, or None if none are found."""
        value = reduced(value)
        if not isinstance(value, Ratio):
            return None if value == ZERO else self
        assumed: Assumed | None = self
        for factor in value.powers:
            options = _orientations(factor, strict=True)
            assumed = assumed and next(filter(None, (assumed.adding(x) for _, x in options)), None)
        return assumed

    def natural(self, count: Value) -> Assumed | None:
        """These assumptions, and that a count is one of 1, 2, 3, ... unless that is evident."""
        known = evident(count, strict=True) and sympy.expand(to_sympy(count)).is_integer
        return self if known else self.adding([Condition(count, "whole")])

    @property
    def relations(self) -> tuple[Expr, ...]:
        return tuple(condition.relation for condition in self.conditions)


def satisfiable(values: Iterable[Value]) -> bool:
    """Whether values are found for the symbols at which none of these is negative."""
    doubtful = (doubtful_part(reduced(x)) for x in values if free_symbols(x) and -1 in signs(x))
    needed = [x for x in dict.fromkeys(doubtful) if isinstance(x, Ratio)]
    if all(len(free_symbols(x)) == 1 and all(map(solvable, x.powers)) for x in needed):
        return contradictory(needed, linear=False) is None
    return _example([Condition(x, "not negative") for x in needed]) is not None


def misses_integers(factor: Factor) -> bool:
    """Whether a polynomial in the counts alone has no whole root, like 2n − 5 or n² − 2."""
    if not set(factor.present) <= set(COUNTS):
        return False
    if len(factor.present) == 1 and factor.irreducible and factor.degree > 1:
        return True
    # A factor is primitive, so a divisor of the other coefficients misses the constant.
    return gcd(*(int(c) for exponents, c in factor.polynomial.terms() if any(exponents))) > 1


@lru_cache(maxsize=4096)
def _orientations(factor: Factor, strict: bool) -> list[tuple[int, list[Condition]]]:
    """Each sign that the factor might keep, with the conditions for it. The likelier is first."""
    constant, *others = map(reduced, coefficients_in(factor, SLACKS).values())
    found = []
    for sign in (1, -1):
        needed = [Condition(constant * sign, "positive" if strict else "not negative")]
        needed += [Condition(x * sign, "not negative") for x in dict.fromkeys(others)]
        needed = [x for x in needed if not x.evident]
        if all(1 in signs(x.value) for x in needed):
            found.append((sign, [Condition(doubtful_part(x.value), x.kind) for x in needed]))
    return found[::-1] if len(found) == 2 and usually_negative(factor) else found


def _implies(given: Condition, wanted: Condition) -> bool:
    if "whole" in (given.kind, wanted.kind):
        return given == wanted
    return implies(given.value, wanted.value, wanted.kind == "positive" != given.kind)


def _example(conditions: Sequence[Condition]) -> Point | None:
    """Values for the symbols that meet the conditions, and not just on their boundary."""
    # Many frequencies must all be small, which a search one symbol at a time is slow to find.
    for first in (sympy.S.Half, sympy.Rational(1, 1009), sympy.Integer(1009), None):
        pairs = [(x, x.value) for x in conditions]
        if (found := _search(pairs, {}, first, iter(range(_MOST_TRIALS)))) is not None:
            return found
    return None


def _search(
    remaining: Sequence[tuple[Condition, Value]],
    chosen: Point,
    only: Expr | None,
    trials: Iterator[int],
) -> Point | None:
    """One symbol after another, going back whenever a condition fails."""
    if not all(free_symbols(value) or x.strictly_met(value) for x, value in remaining):
        return None
    remaining = [(x, value) for x, value in remaining if free_symbols(value)]
    if not remaining:
        return chosen
    fewest: frozenset[Expr] = min([free_symbols(value) for _, value in remaining], key=len)
    symbol = min(fewest, key=str)
    if only is not None and admits(symbol, only):
        candidates = [only]
    else:
        factors = {f for _, x in remaining if isinstance(x, Ratio) for f in x.powers}
        alone = [f for f in factors if solvable(f) and f.present == [symbol]]
        candidates = trial_values(symbol, map(to_sympy, sorted(telling_points(symbol, alone))))
    for number, _ in zip(map(from_sympy, candidates), trials, strict=False):
        with suppress(ZeroDivisionError, ValueError):  # A pole, or the root of a negative number.
            after = [(x, substitute(value, {symbol: number})) for x, value in remaining]
            if (found := _search(after, chosen | {symbol: number}, only, trials)) is not None:
                return found
    return None
