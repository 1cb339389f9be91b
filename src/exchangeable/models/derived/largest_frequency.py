"""`LargestFrequency`: the questions that users put to the largest frequency."""

from collections.abc import Callable
from typing import Any

from flint import arb, fmpq
from sympy import Expr

from exchangeable.closed_forms.largest_frequency import enclosures
from exchangeable.distribution.continuous import ContinuousLaw
from exchangeable.models.derived.stick_breaking import Concentrated
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS
from exchangeable.numbers.signs import POSITIVE, signs
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, ZERO, Value, enclose


class LargestFrequency(Concentrated, ContinuousLaw):  # type: ignore[override]
    r"""The law of L, the largest frequency under `PoissonDirichlet`. It answers in `Real`.

    At θ = 1 the cdf is Dickman's function at 1/x. The density is (Watterson 1976)

    $$\frac{\theta (1 - x)^{\theta - 1}}{x} P\left(L \le \frac{x}{1 - x}\right)$$

    Args:
        theta: A positive number.

    Examples:
        >>> ex.PoissonDirichlet(1).largest().numeric(10).median()  # 1/√e
        0.6065306597
    """

    name = "largest frequency"

    def __init__(self, theta: Any) -> None:
        super().__init__(theta)
        self._needs_numbers("the law of the largest frequency")
        if signs(self._theta) != POSITIVE:
            raise Undecided(f"cannot show that theta > 0 in {brief(self)}: give it more digits")
        self._digits = DEFAULT_DIGITS

    def _symbols(self) -> frozenset[Expr]:
        return frozenset()

    def _tail(self, x: Value, upper: bool) -> Value:
        return _monotone(enclosures.above if upper else enclosures.at_most, self._theta, _number(x))

    def _density(self, x: Value) -> Value:
        if _number(x) in (ZERO, ONE):
            return ZERO
        theta = self._theta
        rest = _monotone(enclosures.at_most, theta, x / (1 - x))
        return enclose(theta / x) * enclose(1 - x) ** enclose(theta - 1) * rest

    def _moment(self, r: Count) -> Value:
        order = int(_number(r, "r"))
        return _monotone(lambda theta: enclosures.moment(theta, order), self._theta)

    def _call(self) -> str:
        return self._derived("largest")


def _number(x: Any, name: str = "x") -> Any:
    if free_symbols(x):
        raise ValueError(
            f"{name} must be a number, got {brief(to_sympy(x))}: this law has no closed form"
        )
    return x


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
