"""Ewens's likelihood θ^k/(θ + m)_n, for k new species in n observations that follow m.

It is strictly concave in log θ, so its one stationary point is the global maximum.
"""

from collections.abc import Hashable
from typing import Any, ClassVar

from flint import arb

from exchangeable.inference.fitting.likelihoods.base import (
    POSITIVE,
    Likelihood,
    Maximum,
    Point,
    Ranges,
)
from exchangeable.inference.fitting.likelihoods.blocks import (
    expected_blocks,
    log_factorial,
    log_rising,
    reciprocals,
)
from exchangeable.inference.samples import Earlier, Sample
from exchangeable.numbers.roots import INFINITY, crossing


class EwensLikelihood(Likelihood):
    family = "Ewens"
    ranges: ClassVar[Ranges] = {"theta": POSITIVE}

    def __init__(self, sample: Sample, earlier: Earlier | None = None) -> None:
        super().__init__(sample)
        self.earlier = earlier or Earlier()
        # The first observation of all is new whatever θ is, so it is not a trial.
        first = int(self.earlier.n == 0)
        self.before = self.earlier.n + first
        self.trials, self.discoveries = self.n - first, self.k - first

    def guard_bits(self) -> int:
        return super().guard_bits() + self.before.bit_length()

    def steps(self, bits: int) -> int:
        return bits**2 // 300

    def description(self) -> str:
        if not self.earlier.n:
            return super().description()
        return f"{self.k:,} new species among {self.n:,} observations after {self.earlier.n:,}"

    def statistics(self) -> Hashable:
        return self.before, self.trials, self.discoveries

    def maximum(self) -> Maximum:
        if self.discoveries == 0:
            return Maximum((arb(0),), f"k = {self.k}")
        if self.discoveries == self.trials:
            return Maximum((INFINITY,), "k = n")
        position = crossing(lambda x: self.slope("theta", (x.exp(),)), arb(self.k).log())
        return Maximum((position.exp(),))

    def height(self, point: Point) -> arb:
        (theta,) = point
        if theta == INFINITY:
            return arb(0)
        discoveries = self.discoveries * theta.log() if self.discoveries else arb(0)
        return discoveries - log_rising(theta + self.before, self.trials)

    def log_likelihood(self, point: Point) -> arb:
        if self.k == self.n or (self.k == 1 and not self.earlier.n):
            return arb(0)
        old = sum(log_rising(arb(m), c) - log_factorial(c) for m, c in self.earlier.recurring)
        orders = log_factorial(self.n) - self.blocks.log_symmetries()
        return self.height(point) + orders + self.blocks.log_product(arb(0)) + old

    def slope(self, name: str, point: Point) -> arb:
        (theta,) = point
        return self.discoveries - theta * reciprocals(theta + self.before, self.trials)

    def variance(self, name: str, point: Point) -> arb:
        (theta,) = point
        first, second = (reciprocals(theta + self.before, self.trials, order) for order in (1, 2))
        return theta / (first - theta * second)

    def end_height(self, name: str, upper: bool) -> arb | None:
        if self.discoveries != (self.trials if upper else 0):
            return None
        return self.height((INFINITY if upper else arb(0),))

    def expected(self, r: int, point: Point) -> arb:
        (theta,), m = point, self.earlier.n
        if theta == INFINITY:
            return arb(self.n if r == 1 else 0)
        if theta == 0:
            return arb(self.k if r == self.n else 0)
        return theta / (theta + m) * expected_blocks(r, self.n, theta + m, 0)

    def model(self, *estimates: Any) -> Any:
        from exchangeable.models.ewens import Ewens

        if 0 < self.discoveries < self.trials:
            return Ewens(*estimates)
        from exchangeable.models.paintbox import Paintbox

        return Paintbox([] if self.discoveries else [1])
