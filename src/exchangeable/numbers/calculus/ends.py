"""Ball arithmetic on a whole neighbourhood of 0 or of infinity, where a ball would not do.

Write x = εs near 0, or x = X/s near infinity, for 0 < s ≤ 1. Let Λ be |log ε| or log X, and
L = 1 − log(s)/Λ, so that |log x| = ΛL and L ≥ 1. An `End` says that f(x) lies in s^p L^m B for
every such s, where B is a ball. That bounds the integral of f there, and often shows its sign.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import acb, arb, fmpq
from sympy import Expr

from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.constants import enclose_constant
from exchangeable.numbers.roots import INFINITY, Range

Order = Any
"""An int or a rational where that is known, so that orders can cancel, and otherwise a ball."""

UNIT = arb("0.5 +/- 0.5")
NAN = acb(arb.nan(), arb.nan())


def ball_power(base: acb, exponent: Order) -> acb:
    """A power that is NaN wherever it is not analytic."""
    if isinstance(exponent, fmpq) and exponent.q == 1:
        exponent = int(exponent.p)
    if isinstance(exponent, int):
        return (
            base if exponent == 1 else base**exponent if exponent > 0 else (1 / base) ** -exponent
        )
    return base ** acb(exponent) if base.real > 0 else NAN


def disc(radius: arb, like: acb) -> acb:
    """A ball around 0, which is real if `like` is."""
    error = arb(0, radius.abs_upper()) if radius.is_finite() else arb.nan()
    return acb(error, 0 if like.imag.is_zero() else error)


def stretched(low: Expr, high: Expr) -> Callable[[arb], arb]:
    """An increasing map from the whole line onto an interval."""
    if not low.is_infinite:
        end = INFINITY if high.is_infinite else enclose_constant(high)
        return Range(enclose_constant(low), end).value
    return arb.sinh if high.is_infinite else lambda x: enclose_constant(high) - (-x).exp()


@dataclass(frozen=True, slots=True)
class End:
    ball: acb
    power: Order
    logs: Order
    depth: arb
    """Λ."""

    @staticmethod
    def beyond(edge: arb, height: arb | int = 0) -> End:
        """x itself, below an edge under 1 or above an edge over 1, up to `height` off the axis."""
        return End(acb(edge, arb(0, height)), 1 if edge < 1 else -1, 0, abs(edge.log()))

    def like(self, ball: Any) -> End:
        """A value that stays within one ball."""
        return End(acb(ball), 0, 0, self.depth)

    def enclosure(self) -> acb:
        """One ball for the whole neighbourhood, which is NaN if the values may be unbounded."""
        return self._over(0, 0)

    def _over(self, power: Order, logs: Order) -> acb:
        """A ball for these values divided by s^power L^logs."""
        extra, more = self.power - power, self.logs - logs
        if (extra == 0 and more == 0) or self.ball.is_zero():
            return self.ball
        # L ≤ s^(−1/Λ), so a high enough power of s outweighs any power of L.
        return self.ball * UNIT if extra >= 0 and extra * self.depth >= more else NAN

    def __add__(self, other: Any) -> End:
        if not isinstance(other, End):
            other = self.like(other)
        if other.ball.is_zero() or self.ball.is_zero():
            return self if other.ball.is_zero() else other
        if self.power == other.power:
            power, logs = self.power, max(self.logs, other.logs)
        elif self.power < other.power or other.power < self.power:
            larger = self if self.power < other.power else other
            power, logs = larger.power, larger.logs
        else:
            power = (arb(self.power).min(other.power) - arb(2) ** -20).lower()
            logs = max(self.logs, other.logs)
        ball = sum(
            term.ball if term.power is power and term.logs is logs else term._over(power, logs)
            for term in (self, other)
        )
        return End(acb(ball), power, logs, self.depth)

    __radd__ = __add__

    def __mul__(self, other: Any) -> End:
        if not isinstance(other, End):
            return End(self.ball * other, self.power, self.logs, self.depth)
        ball = self.ball * other.ball
        return End(ball, self.power + other.power, self.logs + other.logs, self.depth)

    __rmul__ = __mul__

    def __pow__(self, exponent: Order) -> End:
        orders = (order * exponent if order != 0 else 0 for order in (self.power, self.logs))
        return End(ball_power(self.ball, exponent), *orders, self.depth)  # type: ignore[call-arg, arg-type]

    def log(self) -> End:
        logarithm = self.ball.log() if self.ball.real > 0 else NAN
        if self.power == 0 and self.logs == 0:
            return self.like(logarithm)
        # The logarithm is log B + pΛ(1 − L) + m log L, and 1/L and log(L)/L lie in [0, 1].
        lead = self.depth * self.power
        return End((logarithm + lead) * UNIT - lead + self.logs * UNIT, 0, 1, self.depth)

    def exp(self) -> End:
        if (ball := self.enclosure()).is_finite():
            return self.like(ball.exp())
        if self.power < 0 and self.logs >= 0:
            rate = arb(-self.power)
        else:
            rate = self.logs / self.depth if self.power == 0 and self.logs >= 1 else arb.nan()
        if not (self.ball.real < 0 and rate > 0):
            return self.like(NAN)
        # s^p L^m ≥ 1 − rate·log s, so that exp(−c s^p L^m) ≤ exp(−c) s^(c·rate).
        top = self.ball.real.upper()
        return End(disc(top.exp(), self.ball), (-top * rate).lower(), 0, self.depth)

    def integral(self, edge: arb) -> acb:
        """The integral over the neighbourhood, which is NaN if it is not shown to exist."""
        if self.ball.is_zero():
            return self.ball
        decay = self.power + (1 if edge < 1 else -1)
        nonzero = self.ball.is_finite() and not self.ball.contains(0)
        if nonzero and (decay < 0 or (decay == 0 and self.logs >= -1)):
            raise Divergent("the integral is infinite")
        if self.logs != 0:
            decay -= arb(self.logs).max(0) / self.depth
        return self.ball * edge / decay * (1 if self.logs == 0 else UNIT) if decay > 0 else NAN
