"""Pitman–Yor's likelihood, (θ + σ)...(θ + (k − 1)σ) ∏ (1 − σ)_{n_j − 1}/(θ + 1)_{n − 1}.

It is concave in σ. In θ it is unimodal: the score integrates a step function with one change of
sign against the totally positive kernel 1/(θ + x)². Neither gives one maximum in both together,
so `is_global` proves that for the data at hand.
"""

from functools import cache
from typing import Any, ClassVar

from flint import arb

from exchangeable.inference.fitting.likelihoods.base import (
    ABOVE_MINUS_ONE,
    UNIT,
    Likelihood,
    Maximum,
    Point,
    Ranges,
)
from exchangeable.inference.fitting.likelihoods.blocks import (
    expected_block_count,
    expected_blocks,
    log_factorial,
    log_rising,
    reciprocals,
)
from exchangeable.inference.fitting.likelihoods.ewens import EwensLikelihood
from exchangeable.inference.samples import Sample
from exchangeable.numbers.roots import Range, crossing, is_positive, peaks

_GRID = range(-4, 5, 2)
_MOST_CELLS = 1000


class PitmanYorLikelihood(Likelihood):
    family = "Pitman–Yor"
    ranges: ClassVar[Ranges] = {"theta": ABOVE_MINUS_ONE, "sigma": UNIT}
    extends = (EwensLikelihood, "sigma")

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.ewens = EwensLikelihood(sample)

    def guard_bits(self) -> int:
        return super().guard_bits() + 20 + self.n.bit_length()

    def identifies_parameters(self) -> bool:
        return 1 < self.k < self.n

    def _discoveries(self, point: Point, power: int, order: int) -> arb:
        """The sum of i**power/(θ + iσ)**order over i = 1, ..., k − 1."""
        (theta, sigma), last = point, self.k - 1
        if order == 0 or sigma.contains(0):
            powers = (last, last * self.k // 2, last * self.k * (2 * last + 1) // 6)[power]
            return (
                powers / (theta + arb(0).union(arb(last)) * sigma) ** order
                if order
                else arb(powers)
            )
        if power == 0:
            return reciprocals(theta / sigma + 1, last, order) / sigma**order
        lower = self._discoveries(point, power - 1, order - 1)
        return (lower - theta * self._discoveries(point, power - 1, order)) / sigma

    def _theta_score(self, point: Point) -> arb:
        return self._discoveries(point, 0, 1) - reciprocals(point[0] + 1, self.n - 1)

    def _sigma_score(self, point: Point) -> arb:
        return self._discoveries(point, 1, 1) - self.blocks.reciprocals(-point[1])

    def _at_sigma(self, sigma: arb) -> Point:
        def score(x: arb) -> arb:
            return x.exp() * self._theta_score((x.exp() - sigma, sigma))

        return crossing(score, (self.k * (1 - sigma) / 8).log()).exp() - sigma, sigma

    def _at_theta(self, theta: arb) -> Point:
        if theta > 0 and not (score := self._sigma_score((theta, arb(0)))) > 0:
            # The second derivative is below −1, so σ is at most its score at 0.
            return theta, arb(0) if score < 0 else arb(0).union(score.upper())
        allowed = Range((-theta).max(arb(0)), arb(1))
        return theta, allowed.value(
            crossing(lambda x: self._sigma_score((theta, allowed.value(x))))
        )

    def best_at(self, name: str, position: arb) -> Point:
        held = self.ranges[name].value(position)
        return self._at_theta(held) if name == "theta" else self._at_sigma(held)

    def slope(self, name: str, point: Point) -> arb:
        theta, sigma = point
        if name == "theta":
            return (1 + theta) * self._theta_score(point)
        return sigma * (1 - sigma) * self._sigma_score(point)

    def maximum(self) -> Maximum:
        (theta,), boundary = self.ewens.maximum()
        ewens = (theta, arb(0))
        if boundary:
            return Maximum(ewens, boundary)
        rising = is_positive(self._sigma_score(ewens))
        positions = peaks(
            lambda x: self._sigma_score(self.best_at("sigma", x)),
            _GRID,
            rising=rising,
            falling=True,
        )
        found = [Maximum(self.best_at("sigma", x)) for x in positions]
        found += [] if rising else [Maximum(ewens, "σ = 0")]
        return max(found, key=lambda maximum: self.height(maximum.point).mid())

    def height(self, point: Point) -> arb:
        (theta, sigma), last = point, self.k - 1
        repeats = self.blocks.log_product(-sigma)
        if sigma == 0:
            return self.ewens.height((theta,)) + repeats
        if sigma.contains(0):
            discoveries = last * (theta + arb(0).union(arb(last)) * sigma).log()
        else:
            discoveries = last * sigma.log() + log_rising(theta / sigma + 1, last)
        return discoveries + repeats - log_rising(theta + 1, self.n - 1)

    def log_likelihood(self, point: Point) -> arb:
        if point[1] == 0:
            return self.ewens.log_likelihood(point[:1])
        return self.height(point) + log_factorial(self.n) - self.blocks.log_symmetries()

    def _information(self, least: Point, most: Point) -> tuple[arb, arb, arb]:
        """Over a box with these corners: lower bounds on the diagonal, and an upper one off it."""
        by_theta = self._discoveries(most, 0, 2) - reciprocals(least[0] + 1, self.n - 1, 2)
        by_sigma = self._discoveries(most, 2, 2) + self.blocks.reciprocals(-least[1], 2)
        return by_theta, by_sigma, self._discoveries(least, 1, 2)

    def variance(self, name: str, point: Point) -> arb:
        by_theta, by_sigma, mixed = self._information(point, point)
        return (by_sigma if name == "theta" else by_theta) / (by_theta * by_sigma - mixed**2)

    def is_global(self, point: Point) -> bool:
        """Cover 0 ≤ σ < 1 by cells where the profile is monotone, concave, or too low.

        It then has no local minimum among the values that could compete, and so one maximum.
        The bounds hold because the best θ falls as σ rises, and each sum is monotone in both.
        """
        if not self.identifies_parameters():
            return True
        # Since θ > −1, the factors with θ in them multiply to less than 1/(k − 1)_{n − k}.
        too_low = self.height(point) + log_rising(arb(self.k - 1), self.n - self.k)
        best_theta = cache(lambda sigma: self._at_sigma(arb(sigma))[0])

        def settled(low: float, high: float) -> bool:
            if high == 1:
                return self.blocks.log_product(arb(-low)) < too_low
            least, most = (best_theta(high), arb(low)), (best_theta(low), arb(high))
            if self._sigma_score(most) > 0:
                return True
            if not least[0] + low > 0:
                return False
            if self._sigma_score(least) < 0:
                return True
            by_theta, by_sigma, mixed = self._information(least, most)
            return by_theta > 0 and by_theta * by_sigma > mixed**2

        cells = [(0.0, 1.0)]
        for _ in range(_MOST_CELLS):
            low, high = cells.pop()
            if not settled(low, high):
                cells += [(low, (low + high) / 2), ((low + high) / 2, high)]
            if not cells or high - low < 1e-14:
                break
        return not cells

    def end_height(self, name: str, upper: bool) -> arb | None:
        return self.height(self._at_sigma(arb(0))) if (name, upper) == ("sigma", False) else None

    def expected(self, r: int, point: Point) -> arb:
        if point[1] == 0:
            return self.ewens.expected(r, point[:1])
        return expected_blocks(r, self.n, *point)

    def expected_species(self, point: Point) -> arb:
        return arb(self.k) if point[1] == 0 else expected_block_count(self.n, *point)

    def model(self, *estimates: Any) -> Any:
        from exchangeable.models.pitman_yor import PitmanYor

        if not self.identifies_parameters():
            return self.ewens.model(estimates[0])
        return PitmanYor(*estimates)
