"""Factorials and their relatives, for counts that may be symbolic, small or huge.

Under a working precision, large ones are balls. Small ones stay exact, so that zeros do.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TypeAlias

import sympy
from flint import arb, fmpq, fmpz

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.signs import negative
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Operand,
    Ratio,
    Value,
    as_value,
    bit_size,
    enclose,
    is_zero,
    product,
    total,
)
from exchangeable.numbers.variables import folded_power_sum, folded_rising, folds

Count: TypeAlias = int | Value
"""A whole number, or a value in symbols that stands for one."""
Risings: TypeAlias = Sequence[tuple[Value, Count]]

_SMALL = 32
_STEPS_PER_SYMBOLIC_FACTOR = 600
_SYMBOLIC_ROUTE = "Use a symbolic count, or give the symbols values and use model.numeric()"


def whole(count: Operand) -> Count:
    """A count as an int, where its symbols have cancelled."""
    if isinstance(count, fmpq | fmpz):
        return int(count)
    return count


def power(base: Operand, exponent: Count) -> Value:
    base, exponent = as_value(base), whole(exponent)
    if not isinstance(exponent, int):
        return from_sympy(to_sympy(base) ** to_sympy(exponent))
    if exponent > _SMALL:
        if base in (ZERO, ONE):
            return base
        if enclosing():
            return enclose(base) ** exponent
        require("This power", NUMERIC_ROUTE, bits=(bit_size(base) - 2) * exponent)
    return base**exponent


def rising(x: Operand, n: Count, step: Operand = 1) -> Value:
    """x(x + step)...(x + (n − 1) step), which is right at step = 0 and at negative x."""
    x, step, n = as_value(x), as_value(step), whole(n)
    if step == ZERO:
        return power(x, n)
    if not isinstance(n, int):
        if negative(step):
            return power(-step, n) * falling(x / -step, n)
        return power(step, n) * from_sympy(sympy.RisingFactorial(to_sympy(x / step), to_sympy(n)))
    if n <= _SMALL and not isinstance(x, arb) and not isinstance(step, arb):
        return _short_rising(x, n, step)
    if n > _SMALL and Ratio in (type(x), type(step)) and folds(x, step):
        return folded_rising(x, n, step)
    start = x / step
    if isinstance(start, fmpq) and start.q == 1 and start <= 0:
        return ZERO if n > -start else rising(x + (n - 1) * step, n, -step)
    if enclosing():
        return enclose(step) ** n * _rising_ball(start, n)
    _require_product(x, n, step)
    if isinstance(x, Ratio) or isinstance(step, Ratio):
        return product(x + i * step for i in range(n))
    assert isinstance(start, fmpq)
    return _progression_product(int(start.p), int(start.q), n) * (step / start.q) ** n


def _require_product(x: Value, n: int, step: Value) -> None:
    if isinstance(x, Ratio) or isinstance(step, Ratio):
        steps = n * _STEPS_PER_SYMBOLIC_FACTOR
        require(f"A product of {_many(n)} factors", _SYMBOLIC_ROUTE, steps=steps)
    else:
        bits = n * (bit_size(x / step) + bit_size(step) + n.bit_length() - 4)
        require(f"An exact product of {_many(n)} factors", NUMERIC_ROUTE, bits=bits)


def _many(n: int) -> str:
    return f"{n:,}" if n < 10**30 else "over 10^30"


@lru_cache(maxsize=8192)
def _short_rising(x: Value, n: int, step: Value) -> Value:
    return ONE if n <= 0 else _short_rising(x, n - 1, step) * (x + (n - 1) * step)


def _rising_ball(x: Value, n: int) -> arb:
    ball = enclose(x)
    if enclose(x + (n - 1)) < 0:
        return enclose(1 - n - x).rising(n) * (-1 if n % 2 else 1)
    return ball.rising(n)


def _progression_product(first: int, difference: int, n: int) -> fmpz:
    if difference == 1 and first > 0:
        return fmpz(first).rising(n)
    if n <= 2 * _SMALL:
        return fmpz(math.prod(range(first, first + n * difference, difference)))
    half = n // 2
    return _progression_product(first, difference, half) * _progression_product(
        first + half * difference, difference, n - half
    )


def rising_ratio(x: Value, a: Count, y: Value, b: Count, step: int) -> Value:
    """rising(x, a, step)/rising(y, b, step), for x ≥ 0 and y > 0, with shared factors cancelled."""
    if step == 0 and x != ZERO and isinstance(extra := whole(as_value(b) - a), int):
        return power(x / y, a) / power(y, extra)
    if step == 1:
        return rising_quotient([(x, a)], [(y, b)])
    return rising(x, a, step) / rising(y, b, step)


def rising_quotient(above: Risings, below: Risings) -> Value:
    """A quotient of products of rising factorials (x, n), with shared factors never computed."""
    runs = [(x, n, sign) for sign, side in ((1, above), (-1, below)) for x, n in side if n != 0]
    long = any(not isinstance(n, int) or n > _SMALL for _, n, _ in runs)
    if long and not any(isinstance(x, arb) or x == ZERO for x, _, _ in runs):
        runs = _without_overlaps(runs)
    top = product(rising(x, n) ** e for x, n, e in runs if e > 0)
    return top / product(rising(x, n) ** -e for x, n, e in runs if e < 0)


def _without_overlaps(runs: list[tuple[Value, Count, int]]) -> list[tuple[Value, Count, int]]:
    """Ends that differ by whole numbers lie on a line. Between neighbours the power is fixed."""
    lines: dict[Value, Counter[int]] = {}
    for x, n, exponent in runs:
        for end, change in (x, exponent), (x + n, -exponent):
            origin, place = _on_line(end, lines)
            lines.setdefault(origin, Counter())[place] += change
    if any(line.total() for line in lines.values()):
        return runs
    found: list[tuple[Value, Count, int]] = []
    for origin, line in lines.items():
        places = sorted(line)
        gaps = zip(pairwise(places), accumulate(line[place] for place in places), strict=False)
        found += [(origin + low, high - low, e) for (low, high), e in gaps if e]
    # A symbolic length reads better than a long row of factors.
    symbolic = not all(isinstance(n, int) for _, n, _ in runs)
    return runs if symbolic and any(n > _SMALL for _, n, _ in found) else found  # type: ignore[operator]


def _on_line(end: Value, origins: Iterable[Value]) -> tuple[Value, int]:
    if isinstance(end, fmpq):
        return end - end.floor(), int(end.floor())
    for origin in origins:
        if isinstance(origin, Ratio) and isinstance(gap := end - origin, fmpq) and gap.q == 1:
            return origin, int(gap)
    return end, 0


def gamma_ratio(x: Value, shift: int) -> Value:
    """Γ(x + shift)/Γ(x)."""
    return rising(x, shift) if shift >= 0 else 1 / rising(x + shift, -shift)


def falling(x: Operand, n: Count) -> Value:
    """x(x − 1)...(x − n + 1)."""
    if not isinstance(whole(n), int):
        return from_sympy(sympy.FallingFactorial(to_sympy(x), to_sympy(n)))
    return rising(x, n, -1)


def factorial(n: Count) -> Value:
    n = whole(n)
    if not isinstance(n, int):
        return from_sympy(sympy.factorial(to_sympy(n)))
    return fmpq(math.factorial(n)) if n <= _SMALL else rising(1, n)


def binomial(x: Operand, n: Count) -> Value:
    """The coefficient of z**n in (1 + z)**x."""
    if not isinstance(n, int):
        return from_sympy(sympy.binomial(to_sympy(x), to_sympy(n)))
    if isinstance(x, int) and 0 <= x < 10_000 and not enclosing():
        return fmpq(fmpz.bin_uiui(x, n))
    return falling(x, n) / factorial(n)


def reciprocal_power_sum(x: Operand, n: Count, order: int = 1) -> Value:
    """The sum of 1/(x + i)**order over i = 0, ..., n − 1, for positive x."""
    x, n = as_value(x), whole(n)
    if not isinstance(n, int):
        ends = [polygamma_whole(order - 1, to_sympy(end)) for end in (x + n, x)]
        return from_sympy(ends[0] - ends[1]) * (1 if order % 2 else -1) / factorial(order - 1)
    if n > _SMALL and folds(x):
        return folded_power_sum(x, n, order)
    if n > _SMALL and enclosing():
        first, last = enclose(x), enclose(x + n)
        if order == 1:
            return last.digamma() - first.digamma()
        return arb(order).zeta(first) - arb(order).zeta(last)
    harmonic = order == 1 and isinstance(x, fmpq) and x.q == 1 and 0 < x <= n
    _require_sum(x, n, order, harmonic)
    if not isinstance(x, fmpq):
        return total((x + i) ** -order for i in range(n))
    if harmonic:
        return fmpq.harmonic(int(x) + n - 1) - fmpq.harmonic(int(x) - 1)
    return _reciprocal_sum(int(x.p), int(x.q), n, order) * x.q**order


def polygamma_whole(order: int, x: sympy.Expr) -> sympy.Expr:
    """SymPy would write ψ(4/5) as a page of logarithms of surds."""
    return sympy.polygamma(order, x, evaluate=not (x.is_Rational and x.q > 2))


def _require_sum(x: Value, n: int, order: int, harmonic: bool) -> None:
    if isinstance(x, fmpq):
        # The denominator is a least common multiple, which is far shorter than the product.
        bits = 6 * n if harmonic else order * n * (bit_size(x) + 4)
        require(f"An exact sum of {_many(n)} fractions", NUMERIC_ROUTE, bits=bits)
    else:
        memory = 5 * (order * n) ** 2 * n.bit_length()
        require(f"A sum of {_many(n)} fractions in symbols", _SYMBOLIC_ROUTE, memory=memory)


def _reciprocal_sum(first: int, difference: int, n: int, order: int) -> fmpq:
    if n <= _SMALL:
        numerator, denominator = 0, 1
        for term in range(first, first + n * difference, difference):
            term **= order
            numerator, denominator = numerator * term + denominator, denominator * term
        return fmpq(numerator, denominator)
    half = n // 2
    return _reciprocal_sum(first, difference, half, order) + _reciprocal_sum(
        first + half * difference, difference, n - half, order
    )


def nonzero(value: Operand) -> bool:
    """Whether a value may be other than zero, so that it cannot be skipped."""
    return is_zero(value) is not True
