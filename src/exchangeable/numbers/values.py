"""The numbers that formulas compute on: rationals, rational functions and balls.

All three share Python's operators, so a formula is written once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import lcm
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz, fmpz_mpoly

from exchangeable.numbers.constants import ball_power, enclose_constant
from exchangeable.numbers.factors import (
    Factor,
    Powers,
    expand,
    lowest_terms,
    multiply_into,
    product_vanishes,
    shared_context,
    split,
)
from exchangeable.numbers.precision import Undecided, enclosing

ZERO, ONE = fmpq(0), fmpq(1)


class Ratio:
    """A rational function, kept as a nonzero rational times powers of polynomials.

    ``==`` compares this form, which is not unique. `equal` compares values.
    """

    __slots__ = ("_hash", "_signature", "coefficient", "powers")

    def __init__(self, coefficient: fmpq, powers: dict[Factor, int]) -> None:
        self.coefficient = coefficient
        self.powers = powers
        self._hash: int | None = None
        self._signature: int | None = None
        """A hash of the powers that adds under multiplication."""

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is Ratio
            and self.coefficient == other.coefficient
            and self.powers == other.powers
        )

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = self._signed() ^ hash(self.coefficient.p)
        return self._hash

    def _signed(self) -> int:
        if self._signature is None:
            self._signature = sum([factor.salt * e for factor, e in self.powers.items()])
        return self._signature

    def __neg__(self) -> Ratio:
        return Ratio(-self.coefficient, self.powers)

    def __add__(self, other: Operand) -> Value:
        if len(self.powers) > 3 or isinstance(other, arb) or bit_size(other) > 64:
            return total((self, other))
        return _small_sum(self, other)

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Value:
        return self + -other

    def __rsub__(self, other: Operand) -> Value:
        return -self + other

    def __mul__(self, other: Operand) -> Value:
        if isinstance(other, Ratio):
            larger, smaller = self.powers, other.powers
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            powers = larger.copy()
            multiply_into(powers, smaller)
            coefficient = self.coefficient * other.coefficient
            if not powers:
                return coefficient
            found = Ratio(coefficient, powers)
            if self._signature is not None:
                found._signature = self._signature + other._signed()
            return found
        if isinstance(other, arb):
            return enclose(self) * other
        return Ratio(self.coefficient * other, self.powers) if other else ZERO

    __rmul__ = __mul__

    def __truediv__(self, other: Operand) -> Value:
        return self * (ONE / other)

    def __rtruediv__(self, other: Operand) -> Value:
        return self**-1 * other

    def __pow__(self, exponent: int) -> Value:
        if exponent < 0 and (zero := is_zero(self)) is not False:
            if zero:
                raise ZeroDivisionError("division by zero")
            raise Undecided("cannot decide whether a denominator is zero")
        if exponent == 0:
            return ONE
        powers = {factor: e * exponent for factor, e in self.powers.items()}
        return Ratio(self.coefficient**exponent, powers)

    def reduced(self) -> Exact:
        """The same value in lowest terms."""
        if all(factor.irreducible for factor in self.powers):
            return self
        return from_powers(self.coefficient, lowest_terms(self.powers))


Exact: TypeAlias = fmpq | Ratio
Value: TypeAlias = fmpq | Ratio | arb
Operand: TypeAlias = int | fmpz | fmpq | Ratio | arb


def from_powers(coefficient: fmpq, powers: dict[Factor, int]) -> Exact:
    return Ratio(coefficient, powers) if powers else coefficient


def as_value(operand: Operand) -> Value:
    """Integers become rationals, so that dividing two never makes a float."""
    return fmpq(operand) if isinstance(operand, int | fmpz) else operand


def product(operands: Iterable[Operand]) -> Value:
    """Numbers are multiplied in balanced pairs, and factors are merged in one pass."""
    numbers: list[Value] = []
    powers: dict[Factor, int] = {}
    for operand in operands:
        if isinstance(operand, Ratio):
            multiply_into(powers, operand.powers)
            operand = operand.coefficient
        numbers.append(operand)  # type: ignore[arg-type]
    while len(numbers) > 16:
        odd = numbers[-1:] if len(numbers) % 2 else []
        numbers = [a * b for a, b in zip(numbers[::2], numbers[1::2], strict=False)] + odd
    result: Value = ONE
    for number in numbers:
        result *= number
    return Ratio(ONE, powers) * result if powers else result


def total(operands: Iterable[Operand]) -> Value:
    """The sum, over one common denominator."""
    number: Value = ZERO
    terms: list[tuple[fmpq, Powers]] = []
    for operand in operands:
        if isinstance(operand, Ratio):
            terms.append((operand.coefficient, operand.powers))
        else:
            number += operand
    if not terms:
        return number
    if not isinstance(number, fmpq):
        return sum((enclose(Ratio(c, dict(powers))) for c, powers in terms), number)
    if number:
        terms.append((number, {}))
    return _add_terms(terms)


@lru_cache(maxsize=8192, typed=True)
def _small_sum(a: Ratio, b: Operand) -> Value:
    """Rules form the same few sums, such as n + θ, again and again."""
    return total((a, b))


def _add_terms(terms: Sequence[tuple[fmpq, Powers]]) -> Value:
    if len(terms) > 24:
        half = len(terms) // 2
        return total((_add_terms(terms[:half]), _add_terms(terms[half:])))
    if len(terms) == 1:
        return from_powers(terms[0][0], dict(terms[0][1]))
    common = dict(terms[0][1])
    for _, powers in terms[1:]:
        for factor, _ in common.items() ^ powers.items():
            if least := min(common.get(factor, 0), powers.get(factor, 0)):
                common[factor] = least
            else:
                common.pop(factor, None)
    rests = [dict(powers) for _, powers in terms]
    for rest in rests:
        multiply_into(rest, common, -1)
    denominator = lcm(*[coefficient.q for coefficient, _ in terms])
    context = shared_context(set().union(*rests))
    numerator = context.constant(0)
    for (coefficient, _), rest in zip(terms, rests, strict=True):
        scale = coefficient.p if denominator == 1 else (coefficient * denominator).p
        numerator += expand(rest, context) * scale if rest else scale
    return from_polynomial(numerator) * from_powers(fmpq(1, denominator), common)


def plainly_one(multiples: Iterable[tuple[Value, int]]) -> bool:
    """Whether these multiples share a denominator, and their numerators add up to it."""
    found = denominator = None
    for value, times in multiples:
        if not isinstance(value, Ratio):
            return False
        top, bottom = _as_fraction(value)
        if found is None:
            found, denominator = top * times, bottom
        elif bottom is denominator:
            found += top * times
        else:
            return False
    return found is not None and found == denominator


@lru_cache(maxsize=4096)
def _as_fraction(value: Ratio) -> tuple[fmpz_mpoly, fmpz_mpoly]:
    context = shared_context(value.powers)
    top = expand({f: e for f, e in value.powers.items() if e > 0}, context) * value.coefficient.p
    below = frozenset((f, -e) for f, e in value.powers.items() if e < 0)
    return top, _denominator(below, value.coefficient.q, context)


@lru_cache(maxsize=4096)
def _denominator(powers: frozenset[tuple[Factor, int]], scale: fmpz, context: Any) -> fmpz_mpoly:
    return expand(dict(powers), context) * scale


def from_polynomial(polynomial: fmpz_mpoly) -> Exact:
    if polynomial.is_zero():
        return ZERO
    content, parts = split(polynomial)
    return ZERO if product_vanishes(parts) else from_powers(fmpq(content), parts)


def is_zero(value: Operand) -> bool | None:
    """Whether a value is identically zero, or None where that cannot be decided."""
    if isinstance(value, Ratio):
        return product_vanishes(value.powers)
    if isinstance(value, arb):
        return True if value.is_zero() else None if value.contains(0) else False
    return value == 0


def equal(a: Value, b: Value) -> bool | None:
    """Whether two values are identically equal, or None where that cannot be decided."""
    return True if a == b else is_zero(a - b)


def enclose(value: Operand) -> arb:
    """A ball around a value with no free symbols, at the working precision."""
    if not isinstance(value, Ratio):
        return arb(value)
    ball = arb(value.coefficient)
    for factor, exponent in value.powers.items():
        ball *= ball_power(enclose_constant(factor.expression), exponent)
    return ball


def working(value: Operand) -> Value:
    """The value as a long computation should carry it: as a ball if the answer will be one."""
    return enclose(value) if enclosing() else as_value(value)


def bit_size(value: Operand) -> int:
    """About how many bits the rational part of a value takes."""
    if isinstance(value, Ratio):
        return value.coefficient.height_bits() + 1
    return 1 if isinstance(value, arb) else fmpq(value).height_bits() + 1
