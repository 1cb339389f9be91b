"""`LargestFrequency`: the questions that users put to the largest frequency."""

from collections.abc import Callable
from typing import Any

from flint import arb, fmpq

from exchangeable.closed_forms.largest_frequency import enclosures
from exchangeable.models.derived.stick_breaking import Concentrated
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.inputs import to_expression, to_integer, to_value
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, refine
from exchangeable.numbers.signs import POSITIVE, signs
from exchangeable.numbers.values import ONE, ZERO, Value, enclose


class LargestFrequency(Concentrated):
    """The law of L, the largest frequency under `PoissonDirichlet`. It answers in `Real`."""

    def __init__(self, theta: Any) -> None:
        super().__init__(theta)
        self._needs_numbers("the law of the largest frequency")
        if signs(self._theta) != POSITIVE:
            raise Undecided(f"cannot show that theta > 0 in {brief(self)}: give it more digits")

    def cdf(self, x: Any) -> Real:
        """P(L ≤ x). At θ = 1 it is Dickman's function at 1/x."""
        point = _point(x)
        return self._real(lambda: _monotone(enclosures.at_most, self._theta, point))

    def sf(self, x: Any) -> Real:
        """P(L > x), with all its digits however small it is."""
        point = _point(x)
        return self._real(lambda: _monotone(enclosures.above, self._theta, point))

    def pdf(self, x: Any) -> Real:
        """The density θ(1 − x)^(θ−1)/x · P(L ≤ x/(1 − x)) for 0 < x < 1, and 0 elsewhere."""
        point, theta = _point(x), self._theta
        inside = signs(point * (1 - point))
        if 1 not in inside:
            return self._real(lambda: ZERO)
        if inside != POSITIVE:
            raise Undecided(f"cannot decide whether x lies between 0 and 1, got {brief(x)}")

        def density() -> arb:
            rest = _monotone(enclosures.at_most, theta, point / (1 - point))
            return enclose(theta / point) * enclose(1 - point) ** enclose(theta - 1) * rest

        return self._real(density)

    def moment(self, r: int) -> Real:
        """E L^r."""
        order = to_integer(r, "r")
        return self._real(lambda: self._moment(order) if order else ONE)

    def mean(self) -> Real:
        """E L. At θ = 1 it is the Golomb–Dickman constant."""
        return self.moment(1)

    def variance(self) -> Real:
        return self._real(lambda: self._moment(2) - self._moment(1) ** 2)

    def _moment(self, r: int) -> arb:
        return _monotone(lambda theta: enclosures.moment(theta, r), self._theta)

    def _real(self, compute: Callable[[], Value]) -> Real:
        return refine(compute, self._digits or DEFAULT_DIGITS)

    def _call(self) -> str:
        return self._derived("largest")


def _point(x: Any) -> Value:
    expression = to_expression(x, "x", infinite=True)
    if expression.is_infinite:
        return ONE if expression > 0 else ZERO
    point = to_value(expression, "x")
    if free_symbols(point):
        raise ValueError(f"x must be a number, got {brief(x)}: this law has no closed form")
    return point


def _monotone(function: Callable[..., arb], theta: Value, *points: Value) -> arb:
    """Enclose a function of rationals that moves the same way with each of its arguments.

    L decreases stochastically in θ, so the two ends of the arguments' enclosures bound the answer.
    That is far tighter than carrying their radii through the computation.
    """
    low, high = zip(*map(_ends, (theta, *points)), strict=True)
    if low[0] <= 0:
        return arb.nan()  # `refine` tries again with more bits.
    return function(*low) if low == high else function(*low).union(function(*high))


def _ends(value: Value) -> tuple[fmpq, fmpq]:
    if isinstance(value, fmpq):
        return value, value
    ball = enclose(value)
    return (ball.lower().fmpq(), ball.upper().fmpq()) if ball.is_finite() else (-ONE, ONE)
