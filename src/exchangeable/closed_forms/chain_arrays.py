"""The species chain on NumPy arrays, of doubles or of balls.

Every term of the recursion is positive, and each rate is formed without cancellation. So a step
adds a known number of roundings to every entry, however small the entry is (see `doubles`).
A rate that cannot be formed so, or that is negative, raises ArithmeticError.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import chain
from operator import mul
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from exchangeable.closed_forms.doubles import Doubles, Rounded, tabulate
from exchangeable.closed_forms.rational_rule import CountSymbol, reduced
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy, substitute
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, enclose, from_powers, total

Rate = Callable[[Value, Value], Value]
Tabulate = Callable[[Sequence[Value], int], Rounded]

# The steps taken, i, are those that moved, j, and those that stayed.
_STEPS, _MOVES, _STAYS = (CountSymbol(name, nonnegative=True, integer=True) for name in "ijs")
_I, _J, _S = map(from_sympy, (_STEPS, _MOVES, _STAYS))
_LONGEST_BLOCK = 64
_ENTRIES_CACHED = 200_000


class _Rate:
    """A rate, as rows[i] × columns[j] × powers of monic polynomials in i − j."""

    def __init__(self, rate: Value, m: int, length: int, table: Tabulate) -> None:
        def values(polynomial: Value, symbol: Any) -> Rounded:
            return table(_coefficients(polynomial, symbol), m if symbol is _STEPS else length)

        rate = reduced(rate)
        constant, powers = (
            (rate.coefficient, rate.powers) if isinstance(rate, Ratio) else (rate, {})
        )
        rows = [(table([constant], 1), 1)]
        columns: list[tuple[Rounded, int]] = []
        self._monic: list[tuple[list[Rounded], int]] = []
        for factor, exponent in powers.items():
            part: Value = Ratio(ONE, {factor: 1})
            if _MOVES not in factor.symbols:
                rows.append((values(part, _STEPS), exponent))
                continue
            in_stays = _coefficients(substitute(part, {_STEPS: _J + _S}), _STAYS)
            *lower, leading = (values(c, _MOVES) for c in in_stays)
            (columns if len(leading.array) > 1 else rows).append((leading, exponent))
            if lower:
                self._monic.append(([_spread(c / leading, length) for c in lower], exponent))
        self.rows, self.columns = _product(rows), _product(columns) if columns else None
        if self.columns and self.rows.array[0] < 0:
            self.rows.array, self.columns.array = -self.rows.array, -self.columns.array
        stays = table([ZERO, ONE], m + 1).array
        # Entry [i, j] is i − j, or 0 where j > i and nothing can be yet.
        self._stays = sliding_window_view(
            np.append(stays[::-1], stays[:1].repeat(length - 1)), length
        )[::-1]

    def require_nonnegative(self, length: int) -> None:
        parts = [self.columns] if self.columns else []
        parts += [c for lower, _ in self._monic for c in lower]
        if not all(
            (array >= 0).all() for array in [self.rows.array, *(x.array[:length] for x in parts)]
        ):
            raise ArithmeticError

    def block(self, steps: slice, moves: slice) -> list[tuple[Rounded, int]]:
        """The factors at these states, apart from `rows`."""
        stays = Rounded(self._stays[steps, moves])
        found = [(self.columns[moves], 1)] if self.columns else []
        for lower, exponent in self._monic:
            value = stays + lower[-1][moves]
            for c in reversed(lower[:-1]):
                value = value * stays + c[moves]
            found.append((value, exponent))
        return found


class _Recursion:
    """The factor of `move` that depends on i alone is taken out of both rates, as `scales`."""

    def __init__(self, move: Rate, guards: Sequence[Rate], m: int, length: int, table: Tabulate):
        moving = reduced(move(_I, _J))
        staying = total([ONE, -moving])
        powers = moving.powers if isinstance(moving, Ratio) else {}
        shared = from_powers(ONE, {f: e for f, e in powers.items() if _MOVES not in f.symbols})
        self._move = _Rate(moving / shared, m, length, table)
        if self._move.columns and not all(opens := self._move.columns.array != 0):
            length = int(opens.argmin()) + 1
        self._stay, common, *others = (
            _Rate(rate, m, length, table)
            for rate in (staying / shared, shared, *(guard(_I, _J) for guard in guards))
        )
        for rate in (self._move, self._stay, common, *others):
            rate.require_nonnegative(length)
        # A constant factor of `stay` is taken out too, which saves a product at every state.
        self._one, steady = table([ONE], 1), len(self._stay.rows.array) == 1
        constant = self._stay.rows if steady else self._one
        self._stay_rows = None if steady else self._stay.rows
        self._odds = self._move.rows / constant
        self.length, self.scales = length, _spread(common.rows * constant, m)

    def advance(self, law: NDArray[Any], steps: slice, low: int, links: Rounded | None) -> float:
        """Take these steps in place, apart from their `scales`. Returns the roundings of each."""
        high = low + len(law)

        def stays(some: slice) -> Rounded:
            rows = [(self._stay_rows[some, None], 1)] if self._stay_rows else []
            return _product([*rows, *self._stay.block(some, slice(low, high))] or [(self._one, 1)])

        def moves(some: slice) -> Rounded:
            odds = links * self._odds if links else self._odds
            return _product([(odds, 1), *self._move.block(some, slice(low, high - 1))])

        (staying, first), (moving, second) = (_rows(x, steps, len(law)) for x in (stays, moves))
        left, right, moved = law[:-1], law[1:], np.empty_like(law[1:])
        for stay, move in zip(staying, moving, strict=True):
            np.multiply(left, move, moved)
            np.multiply(law, stay, law)
            np.add(right, moved, right)
        return max(first, second) + 2

    def renewed(self, before: Doubles, steps: slice) -> Doubles:
        """The law after these steps. Each entry has an exponent of its own, renewed at the end."""
        count, low = steps.stop - steps.start, before.first
        more = min(count, self.length - low - len(before.mantissas))
        law = np.concatenate((before.mantissas, np.zeros(more)))
        exponents = np.concatenate((before.exponents, before.exponents[-1:].repeat(more)))
        links = Rounded(np.ldexp(1.0, exponents[:-1] - exponents[1:]))
        each = self.advance(law, steps, low, links) + self.scales.roundings + 1
        law, shifts = np.frexp(law * self.scales.array[steps].prod())
        return Doubles(
            low, law, exponents + shifts, before.roundings + count * each, before.dropped
        )


def in_balls(move: Rate, guards: Sequence[Rate], m: int, length: int) -> list[Value]:
    """P(m, 0), ..., P(m, length − 1), at the working precision."""
    recursion = _Recursion(move, guards, m, length, _balls)
    law = np.array([enclose(ONE)])
    for steps in tracked(_blocks(0, m, 16), "stepping"):
        law = np.append(law, [enclose(ZERO)] * 16)[: min(steps.stop + 1, recursion.length)]
        recursion.advance(law, steps, 0, None)
    return [*law * recursion.scales.array.prod(), *[ZERO] * (length - len(law))]


def in_doubles(
    move: Rate, guards: Sequence[Rate], m: int, length: int, floor: int | None
) -> Doubles:
    """The whole law, or only the band in which it exceeds 2^floor.

    The chain keeps probability, so what is dropped from the band is all that can ever be missing.
    """
    recursion = _Recursion(move, guards, m, length, tabulate)
    law, size = Doubles(0, *np.frexp(np.ones(1)), roundings=0), _LONGEST_BLOCK
    for steps in tracked(_blocks(0, m, _LONGEST_BLOCK), "stepping"):
        while True:
            try:
                law = reduce(recursion.renewed, _blocks(steps.start, steps.stop, size), law)
                break
            except FloatingPointError:  # The block was long enough to leave the range of doubles.
                if size == 1:
                    raise
                size //= 2
        if floor:
            law = law.band(floor)
            _require_band(m - steps.stop, len(law.mantissas))
    return law


def positive_values(f: Callable[[Value], Value], count: int, *, balls: bool) -> Rounded:
    """A rational function at 0, ..., count − 1."""
    found = _spread(_Rate(f(_I), count, 1, _balls if balls else tabulate).rows, count)
    if not (found.array > 0).all():
        raise ArithmeticError
    return found


def _require_band(steps_left: int, width: int) -> None:
    require(
        "This law, step by step,", "Ask for .mean() and .std()", steps=steps_left * width // 700
    )


def _blocks(start: int, stop: int, size: int) -> list[slice]:
    return [slice(low, min(low + size, stop)) for low in range(start, stop, size)]


def _balls(coefficients: Sequence[Value], count: int) -> Rounded:
    points = np.arange(count if len(coefficients) > 1 else 1, dtype=object)
    return Rounded(reduce(lambda x, c: x * points + enclose(c), reversed(coefficients), points * 0))


def _coefficients(polynomial: Value, symbol: Any) -> list[Value]:
    if (found := coefficients(polynomial, symbol)) is None:
        raise ArithmeticError
    return found


def _product(powers: Sequence[tuple[Rounded, int]]) -> Rounded:
    above = [x for x, exponent in powers for _ in range(exponent)] or [Rounded(np.ones(1, int))]
    below = [x for x, exponent in powers for _ in range(-exponent)]
    return reduce(mul, above) / reduce(mul, below) if below else reduce(mul, above)


def _spread(table: Rounded, count: int) -> Rounded:
    return Rounded(np.broadcast_to(table.array, count), table.roundings)


def _rows(
    rate: Callable[[slice], Rounded], steps: slice, width: int
) -> tuple[Iterable[Any], float]:
    """A rate at each step, and its roundings. Only as many rows are made as stay in the cache."""
    first, *later = _blocks(steps.start, steps.stop, 1 + _ENTRIES_CACHED // width)
    table = rate(first)
    if table.array.ndim == 1:
        return [table.array] * (steps.stop - steps.start), table.roundings
    return chain(table.array, (row for some in later for row in rate(some).array)), table.roundings
