"""The likelihood of the negative binomial series, in the coordinates of `log_series`.

As ν → ∞ with νη → λ, the counts become Poisson. That point is (E a_1, λ, ∞). No theorem is used
on the number of maxima in ν, so the highest that a search finds is certified as local only.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar

from flint import arb

from exchangeable.inference.fisher import NegativeBinomialSeries
from exchangeable.inference.fitting.likelihoods.base import (
    ABOVE_MINUS_ONE,
    UNIT,
    Likelihood,
    Maximum,
    Point,
    Ranges,
)
from exchangeable.inference.fitting.likelihoods.blocks import log_factorial
from exchangeable.inference.fitting.likelihoods.log_series import LogSeriesLikelihood
from exchangeable.inference.transcendental import exprel
from exchangeable.numbers.roots import INFINITY, crossing, is_positive, peaks
from exchangeable.numbers.symbols import oo

_GRID = (-4, -2, -1, 0, 1, 2, 4, 6)
"""Values of log(1 + ν). The search goes on past either end."""


class NegativeBinomialLikelihood(LogSeriesLikelihood):
    family = "Negative binomial series"
    ranges: ClassVar[Ranges] = LogSeriesLikelihood.ranges | {"nu": ABOVE_MINUS_ONE}
    extends = (LogSeriesLikelihood, "nu")

    def guard_bits(self) -> int:
        return 70 + 2 * self.n.bit_length()

    def steps(self, bits: int) -> int:
        return Likelihood.steps(self, bits)

    def identifies_parameters(self) -> bool:
        return self.k < self.n

    def is_global(self, point: Point) -> bool:
        return self.k == self.n

    def statistics(self) -> Hashable:
        return self.blocks.pairs

    def maximum(self) -> Maximum:
        if self.k == self.n:
            return super().maximum()
        poisson = self._poisson()
        overdispersed = is_positive(self.blocks.coincidences() - self.n * poisson[1])
        found = [Maximum(point) for point in self._peaks(self._at_nu, falling=overdispersed)]
        found += [] if overdispersed else [Maximum(poisson, "ν = ∞")]
        return max(found, key=lambda maximum: self.height(maximum.point).mid())

    def _poisson(self) -> Point:
        mean = arb(self.n) / self.k
        rate = crossing(lambda x: (mean * exprel(-x.exp())).log(), (mean - 1).log()).exp()
        return self.k / exprel(rate), rate, INFINITY

    def _nu_score(self, point: Point) -> arb:
        """The derivative by ν with θ and η held."""
        nu = point[2]
        through_scale = (1 + nu).digamma() * (self.k - self._species(point))
        return self.blocks.reciprocals(nu) - self._species(point, 1) + through_scale

    def _peaks(self, point_at: Callable[[arb], Point], *, falling: bool) -> list[Point]:
        def slope(x: arb) -> arb:
            return x.exp() * self._nu_score(point_at(x.expm1()))

        def search(grid: Sequence[int], **ends: bool) -> list[Point]:
            return [point_at(x.expm1()) for x in peaks(slope, grid, **ends)]

        if not (found := search(_GRID, falling=falling)):
            return search(_GRID[:1], rising=True)
        # A peak can lie within 10⁻¹⁰⁰⁰ of ν = −1, so look only as far as one could be the highest.
        # As E k ≥ cη, the height is at most k log k − k plus the blocks' term, which rises with ν.
        needed = max(self.height(x).mid() for x in found) - self.k * (arb(self.k).log() - 1)
        further = [_GRID[0]]
        while self.blocks.log_product(arb(further[0]).expm1()) > needed:
            further.insert(0, 2 * further[0])
        return found + (search(further) if len(further) > 1 else [])

    def _best_nu(self, point_at: Callable[[arb], Point]) -> Point:
        return max(self._peaks(point_at, falling=True), key=lambda point: self.height(point).mid())

    def best_at(self, name: str, position: arb) -> Point:
        return self._at_nu(position.expm1()) if name == "nu" else super().best_at(name, position)

    def estimate(self, name: str, point: Point) -> arb:
        if name == "nu":
            return point[2]
        return arb(0) if point[2] == INFINITY else super().estimate(name, point)

    def height(self, point: Point) -> arb:
        if point[2] == INFINITY:
            singletons, rate, _ = point
            return self.k * (singletons.log() - 1) + (self.n - self.k) * rate.log()
        return super().height(point) + self.blocks.log_product(point[2])

    def log_likelihood(self, point: Point) -> arb:
        return self.height(point) - self.blocks.log_symmetries()

    def slope(self, name: str, point: Point) -> arb:
        if name == "nu":
            return (1 + point[2]) * self._nu_score(point)
        return super().slope(name, point)

    def _information(self, point: Point) -> list[list[arb]]:
        first, second = super()._information(point)
        with_scale, with_depth = self._species(point, 1), first[1] * point[1]
        by_nu = self.blocks.reciprocals(point[2], 2) + self._species(point, 2)
        return [[*first, with_scale], [*second, with_depth], [with_scale, with_depth, by_nu]]

    def _gradient(self, name: str, point: Point) -> list[arb]:
        if name == "nu":
            return [arb(0), arb(0), arb(1)]
        by_scale, by_depth = super()._gradient(name, point)
        return [by_scale, by_depth, -by_scale * (1 + point[2]).digamma()]

    def end_height(self, name: str, upper: bool) -> arb | None:
        if upper == (name == "nu"):
            return self.height(self._poisson())
        if name != "eta":
            return None
        # At η = 1 the series still has a finite sum if ν < 0, and it is −c/ν.
        position = crossing(
            lambda x: self.k - UNIT.value(x) * self.blocks.reciprocals(-UNIT.value(x))
        )
        nu = -UNIT.value(position)
        return self.k * ((-nu * self.k).log() - 1) + self.blocks.log_product(nu)

    def expected(self, r: int, point: Point) -> arb:
        if point[2] == INFINITY:
            singletons, rate, _ = point
            return singletons * ((r - 1) * rate.log() - log_factorial(r)).exp()
        return super().expected(r, point)

    def model(self, *estimates: Any) -> Any:
        at_limit = any(estimate is oo for estimate in estimates)
        return None if at_limit else NegativeBinomialSeries(*estimates)
