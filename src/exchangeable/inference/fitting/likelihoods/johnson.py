"""Johnson's likelihood, t(t − 1)...(t − k + 1) ∏ (α)_{n_j}/(tα)_n.

It is unimodal (Levin and Reeds 1977), so its one stationary point is the global maximum.
"""

from collections.abc import Hashable
from typing import Any, ClassVar

from flint import arb, fmpq

from exchangeable.inference.fitting.likelihoods.base import (
    POSITIVE,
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
from exchangeable.inference.samples import Sample
from exchangeable.numbers.roots import INFINITY, crossing
from exchangeable.numbers.special import binomial, power
from exchangeable.numbers.symbols import oo
from exchangeable.numbers.values import enclose


class JohnsonLikelihood(Likelihood):
    family = "Johnson"
    ranges: ClassVar[Ranges] = {"alpha": POSITIVE}

    def __init__(self, sample: Sample, t: int) -> None:
        super().__init__(sample)
        self.t = t

    def guard_bits(self) -> int:
        return super().guard_bits() + self.t.bit_length()

    def description(self) -> str:
        return f"{super().description()}, with t = {self.t:,}"

    def statistics(self) -> Hashable:
        return self.t, self.blocks.pairs

    def maximum(self) -> Maximum:
        if self.k == 1:
            return Maximum((arb(0),), "k = 1")
        # The likelihood falls towards α = ∞ only if Pearson's χ² exceeds t − 1.
        if self.t * self.blocks.coincidences() <= self.n * (self.n - 1):
            return Maximum((INFINITY,), "α = ∞")
        start = (arb(self.k) / self.t).log()
        return Maximum((crossing(lambda x: self.slope("alpha", (x.exp(),)), start).exp(),))

    def height(self, point: Point) -> arb:
        (alpha,) = point
        if alpha == INFINITY:
            return (1 - self.n) * arb(self.t).log()
        discoveries = (self.k - 1) * alpha.log() if self.k > 1 else arb(0)
        repeats = self.blocks.log_product(alpha)
        return discoveries + repeats - log_rising(self.t * alpha + 1, self.n - 1)

    def log_likelihood(self, point: Point) -> arb:
        if self.k == 1:
            return arb(0)
        names = log_rising(arb(self.t - self.k + 1), self.k - 1)
        return self.height(point) + names + log_factorial(self.n) - self.blocks.log_symmetries()

    def _reciprocals(self, alpha: arb, order: int) -> arb:
        """The derivative of the height by α, or for order 2 the information."""
        numerator = (self.k - 1) / alpha**order + self.blocks.reciprocals(alpha, order)
        return numerator - reciprocals(self.t * alpha + 1, self.n - 1, order) * arb(self.t) ** order

    def slope(self, name: str, point: Point) -> arb:
        return point[0] * self._reciprocals(point[0], 1)

    def variance(self, name: str, point: Point) -> arb:
        return 1 / self._reciprocals(point[0], 2)

    def end_height(self, name: str, upper: bool) -> arb | None:
        return self.height((INFINITY if upper else arb(0),)) if upper or self.k == 1 else None

    def expected(self, r: int, point: Point) -> arb:
        (alpha,), n, share = point, self.n, fmpq(1, self.t)
        if alpha == 0 or r > n:
            return arb(int(r == n))
        if alpha == INFINITY:
            return enclose(binomial(n, r) * power(share, r - 1) * power(1 - share, n - r))
        return expected_blocks(r, n, self.t * alpha, -alpha)

    def expected_species(self, point: Point) -> arb:
        (alpha,) = point
        if alpha == INFINITY:
            return self.t * (1 - enclose(power(1 - fmpq(1, self.t), self.n)))
        return arb(1) if alpha == 0 else expected_block_count(self.n, self.t * alpha, -alpha)

    def model(self, *estimates: Any) -> Any:
        from exchangeable.models.johnson import Carnap, Johnson

        (alpha,) = estimates
        if alpha is oo:
            return Carnap(self.t, oo)
        return Johnson(self.t, alpha) if self.k > 1 else Carnap(self.t, 0)
