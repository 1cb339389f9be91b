"""Questions about a likelihood's maximum, asked at rising precision until they are settled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import flint
from flint import arb

from exchangeable.inference.fitting.likelihoods.base import Likelihood, Maximum
from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import Imprecise, working_precision
from exchangeable.numbers.real import refine_all
from exchangeable.numbers.roots import crossing, is_positive


class Estimator:
    """A likelihood, the digits wanted, and its maximum at each precision that has been tried."""

    __slots__ = ("_maxima", "digits", "likelihood")

    def __init__(self, likelihood: Likelihood, digits: int) -> None:
        self.likelihood, self.digits = likelihood, digits
        self._maxima: dict[int, Maximum] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimator, (self.likelihood, self.digits)

    def settle(self, compute: Callable[[], Sequence[arb]]) -> list[Any]:
        """The results as `Real`s with certain digits, or as `oo`."""
        return refine_all(compute, self.digits, guard=self.likelihood.guard_bits(), exact=False)

    def maximum(self) -> Maximum:
        """At the working precision."""
        if (bits := flint.ctx.prec) not in self._maxima:
            cheaper = "Ask for fewer digits, or check the size of the counts"
            require("A fit at this precision", cheaper, steps=self.likelihood.steps(bits))
            self._maxima[bits] = self.likelihood.maximum()
        return self._maxima[bits]

    def boundary(self) -> str | None:
        return self._maxima[max(self._maxima)].boundary

    def is_global(self) -> bool:
        with working_precision(self.likelihood.guard_bits() + 30):
            try:
                return self.likelihood.is_global(self._maxima[max(self._maxima)].point)
            except Imprecise:
                return False

    def estimate(self, name: str) -> arb:
        return self.likelihood.estimate(name, self.maximum().point)

    def variance(self, name: str) -> arb:
        return self.likelihood.variance(name, self.maximum().point)

    def height(self) -> arb:
        return self.likelihood.height(self.maximum().point)

    def position(self, name: str) -> arb:
        """Of the estimate within its range, or the middle if it is at an end."""
        position = self.likelihood.ranges[name].position(self.estimate(name))
        return position if position.is_finite() else arb(0)

    def profile(self, name: str, position: arb) -> arb:
        return self.likelihood.height(self.likelihood.best_at(name, position))

    def interval_end(self, name: str, drop: arb, *, upper: bool) -> arb:
        """Where the profile has fallen by `drop`, or the end of the range if it never does."""
        allowed, top = self.likelihood.ranges[name], self.height()
        at_end = self.likelihood.end_height(name, upper)
        if at_end is not None and is_positive(drop - (top - at_end)):
            return allowed.high if upper else allowed.low

        def inside(position: arb) -> arb:
            # The root of the fall is nearly linear, which suits secant steps.
            margin = drop.sqrt() - (top - self.profile(name, position)).nonnegative_part().sqrt()
            return margin if upper else -margin

        return allowed.value(crossing(inside, self.position(name)))
