"""Rigorous roots and peaks of functions on the whole real line.

No search has a fixed end. A result is the hull of two points at which the signs are certain, so it
also encloses the root for every value of a parameter that the function holds as a ball.
Searches run at the working precision, under `real.refine`, which answers `Imprecise` with more.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import flint
from flint import arb, fmpq

from exchangeable.numbers.precision import Imprecise
from exchangeable.numbers.progress import tracked

Function = Callable[[arb], arb]
_Probe = tuple[arb, arb]
"""An exact point, and the function's value there."""

INFINITY = arb.pos_inf()
_MOST_STEPS = 200


class Range(NamedTuple):
    """An interval above `low`, stretched over the whole line so that no search meets an end."""

    low: arb
    high: arb = INFINITY

    def value(self, position: arb) -> arb:
        if self.high.is_finite():
            return self.low + (self.high - self.low) / (1 + (-position).exp())
        return self.low + position.exp()

    def position(self, value: arb) -> arb:
        above = (value - self.low).log()
        return above - (self.high - value).log() if self.high.is_finite() else above


def is_positive(ball: arb) -> bool:
    if not (ball > 0 or ball < 0):
        raise Imprecise
    return ball > 0


def crossing(function: Function, start: arb | int = 0) -> arb:
    """Where the function falls through zero, found by walking from `start` in doubling steps."""
    x = arb(start).mid()
    value = function(x)
    if value.contains(0):
        return _widen(function, x, _resolution(x))
    step = 1 if is_positive(value) else -1
    for _ in range(_MOST_STEPS):
        further = (x + step).mid()
        try:
            there = function(further)
        except Imprecise:
            there = arb.nan()
        if there * step > 0:
            x, value, step = further, there, 2 * step
        elif there * step < 0 or abs(step) == 1:
            return _narrow(function, (x, value), (further, there))
        else:
            # A long step can overshoot to where the function needs far more precision.
            step //= 2
    raise Imprecise


def between(function: Function, low: fmpq, high: fmpq) -> arb:
    """Where the function falls through zero, between two points at which it has those signs."""
    older, newer = ((x, function(x)) for x in (arb(low).mid(), arb(high).mid()))
    if not older[1] > 0 > newer[1]:
        raise Imprecise
    return _narrow(function, older, newer)


def peaks(
    slope: Function, grid: Sequence[int], *, rising: bool = False, falling: bool = False
) -> list[arb]:
    """The local maxima that show on a grid, or lie beyond its ends.

    `rising` and `falling` say what the function is known to do at −∞ and at +∞.
    """
    points = map(arb, _progress(grid, len(grid)))
    probes = [(x, value) for x in points if not (value := slope(x)).contains(0)]
    if not probes:
        raise Imprecise
    found = [_narrow(slope, a, b) for a, b in pairwise(probes) if a[1] > 0 > b[1]]
    if rising and probes[0][1] < 0:
        found.append(crossing(slope, probes[0][0]))
    if falling and probes[-1][1] > 0:
        found.append(crossing(slope, probes[-1][0]))
    return found


def _narrow(function: Function, older: _Probe, newer: _Probe) -> arb:
    """Secant steps inside a bracket, and bisection whenever they stop shrinking."""
    low, high = sorted((older[0], newer[0]))
    steps = [2 * (high - low)] * 2
    for _ in _progress(count(), 2 * flint.ctx.prec.bit_length()):
        x, value = newer
        if not value.is_finite():
            raise Imprecise
        slope = ((value.mid() - older[1].mid()) / (x - older[0])).mid()
        noise = (value.rad() / abs(slope)).upper() if slope < 0 else arb(0)
        if value.contains(0):
            return _widen(function, x, _resolution(x).max(8 * noise))
        low, high = (x, high) if value > 0 else (low, x)
        if high - low < 8 * _resolution(x):
            return low.union(high)
        move = -value.mid() / slope
        if abs(move) < _resolution(x):
            move = _resolution(x) if value > 0 else -_resolution(x)
        following = (x + move).mid()
        if not (low < following < high and 2 * abs(move) < steps[0]):
            following = ((low + high) / 2).mid()
        steps = [steps[1], abs(following - x)]
        older, newer = newer, (following, function(following))
    raise AssertionError


def _widen(function: Function, x: arb, radius: arb) -> arb:
    growth = 4
    while radius < 1:
        low, high = (x - radius).mid(), (x + radius).mid()
        if function(low) > 0 and function(high) < 0:
            return low.union(high)
        radius, growth = radius * growth, growth * 4
    raise Imprecise


def _progress(steps: Iterable[int], total: int) -> Iterable[int]:
    """Only long numbers make a search slow, and a bar costs more than a quick one."""
    return tracked(steps, "Finding a root", total) if flint.ctx.prec > 1000 else steps


def _resolution(x: arb) -> arb:
    return ((1 + abs(x)) * arb((1, 3 - flint.ctx.prec))).mid()
