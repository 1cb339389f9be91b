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
from typing import Any, Literal, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.checks.assumptions import contradictory, evident, implies
from exchangeable.closed_forms.rational_rule import COUNTS, SLACKS, reduced
from exchangeable.numbers.constants import admits
from exchangeable.numbers.expressions import free_symbols, substitute, to_sympy, usually_negative
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.signs import POSITIVE, doubtful_part, signs, solvable, telling_points
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, from_polynomial

_MOST_ORIENTATIONS = 64
_MOST_TRIALS = 2000
_USUAL_VALUES = (ONE, fmpq(1, 2), fmpq(2), fmpq(1, 100), fmpq(100), fmpq(-1, 2), -ONE)

Point = dict[Expr, Value]


class Condition(NamedTuple):
    value: Value
    kind: Literal["not negative", "positive", "whole"]

    def met_with_room(self, value: Value) -> bool:
        """Conditions that hold only on their boundary describe no rule that the user meant."""
        whole = isinstance(value, fmpq) and value.q == 1
        return signs(value) == POSITIVE and (whole or self.kind != "whole")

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
        example = _example([(x, x.value) for x in kept], {}, iter(range(_MOST_TRIALS)))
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

    @property
    def relations(self) -> tuple[Expr, ...]:
        return tuple(condition.relation for condition in self.conditions)


def satisfiable(values: Iterable[Value]) -> bool:
    """Whether values are found for the symbols at which none of these is negative."""
    doubtful = (doubtful_part(reduced(x)) for x in values if free_symbols(x) and -1 in signs(x))
    needed = [x for x in dict.fromkeys(doubtful) if isinstance(x, Ratio)]
    if all(len(free_symbols(x)) == 1 and all(map(solvable, x.powers)) for x in needed):
        return contradictory(needed, linear=False) is None
    symbols = frozenset().union(*map(free_symbols, needed))
    # Many frequencies must all be small, which a search one symbol at a time is slow to find.
    for number in (fmpq(1, 1009), fmpq(3, 7), fmpq(1009)):
        point: Point = {x: fmpq(1009) if x.is_integer else number for x in symbols}
        with suppress(ZeroDivisionError, ValueError):
            if not any(x.is_nonpositive for x in symbols) and all(
                evident(substitute(x, point)) for x in needed
            ):
                return True
    conditions = [(Condition(x, "not negative"), x) for x in needed]
    return _example(conditions, {}, iter(range(_MOST_TRIALS))) is not None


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
    constant, *others = _slack_coefficients(factor)
    found = []
    for sign in (1, -1):
        needed = [Condition(constant * sign, "positive" if strict else "not negative")]
        needed += [Condition(x * sign, "not negative") for x in others]
        needed = [x for x in needed if not evident(x.value, x.kind == "positive")]
        if all(1 in signs(x.value) for x in needed):
            found.append((sign, [Condition(doubtful_part(x.value), x.kind) for x in needed]))
    return found[::-1] if len(found) == 2 and usually_negative(factor) else found


def _slack_coefficients(factor: Factor) -> list[Value]:
    """The distinct coefficients of a polynomial in a, b and c. The constant term is first."""
    slack = [atom in SLACKS for atom in factor.variables]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {(0,) * sum(slack): {}}
    for exponents, coefficient in factor.polynomial.terms():
        pairs = list(zip(exponents, slack, strict=True))
        rest = tuple(0 if is_slack else e for e, is_slack in pairs)
        groups.setdefault(tuple(e for e, is_slack in pairs if is_slack), {})[rest] = coefficient
    context = factor.polynomial.context()
    constant, *others = (reduced(from_polynomial(context.from_dict(x))) for x in groups.values())
    return [constant, *dict.fromkeys(others)]


def _implies(given: Condition, wanted: Condition) -> bool:
    if "whole" in (given.kind, wanted.kind):
        return given == wanted
    return implies(given.value, wanted.value, wanted.kind == "positive" != given.kind)


def _example(
    remaining: Sequence[tuple[Condition, Value]], chosen: Point, trials: Iterator[int]
) -> Point | None:
    """Values for the symbols, one after another, going back whenever a condition fails."""
    if not all(free_symbols(value) or x.met_with_room(value) for x, value in remaining):
        return None
    remaining = [(x, value) for x, value in remaining if free_symbols(value)]
    if not remaining:
        return chosen
    fewest: frozenset[Expr] = min([free_symbols(value) for _, value in remaining], key=len)
    symbol = min(fewest, key=str)
    for number, _ in zip(_candidates(symbol, [x for _, x in remaining]), trials, strict=False):
        try:
            after = [(x, substitute(value, {symbol: number})) for x, value in remaining]
        except (ZeroDivisionError, ValueError):  # A pole, or the root of a negative number.
            continue
        if (found := _example(after, chosen | {symbol: number}, trials)) is not None:
            return found
    return None


def _candidates(symbol: Expr, values: Sequence[Value]) -> Iterator[fmpq]:
    def numbers() -> Iterator[fmpq]:
        yield from _USUAL_VALUES
        factors = {f for x in values if isinstance(x, Ratio) for f in x.powers}
        alone = [f for f in factors if solvable(f) and f.present == [symbol]]
        yield from sorted(telling_points(symbol, alone))

    return (number for number in numbers() if admits(symbol, to_sympy(number)))
