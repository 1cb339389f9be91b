"""The Poisson likelihood of Fisher's series, and the log-series as its case ν = 0.

A point is (c, L, ν), with c = θΓ(1 + ν) and L = −log(1 − η), because η can be within 10⁻¹⁰⁰⁰ of 1.
Then E a_r = c (1 + ν)_{r − 1} η^r/r! and E k = c (e^{νL} − 1)/ν. For fixed ν the likelihood is
strictly concave in (log θ, log η), so its one stationary point is the global maximum.
"""

from collections.abc import Callable, Hashable
from typing import Any, ClassVar

import flint
from flint import arb, arb_mat

from exchangeable.inference.fisher import LogSeries
from exchangeable.inference.fitting.likelihoods.base import (
    POSITIVE,
    UNIT,
    Likelihood,
    Maximum,
    Point,
    Ranges,
)
from exchangeable.inference.fitting.likelihoods.blocks import log_factorial, log_rising
from exchangeable.inference.transcendental import exprel
from exchangeable.numbers.precision import Imprecise, working_precision
from exchangeable.numbers.roots import INFINITY, crossing

_NOUGHT = arb(0)
_MOST_NINES = 10**6
"""In bits. An η that is closer to 1 than this has 1 in its enclosure."""


class LogSeriesLikelihood(Likelihood):
    family = "Log-series"
    ranges: ClassVar[Ranges] = {"theta": POSITIVE, "eta": UNIT}

    def guard_bits(self) -> int:
        return 20 + 2 * (self.n // (self.n - self.k + 1)).bit_length()

    def steps(self, bits: int) -> int:
        return bits**2 // 200_000

    def largest_count(self) -> int | None:
        return 1 if self.k == self.n else None

    def statistics(self) -> Hashable:
        return self.n, self.k

    def maximum(self) -> Maximum:
        if self.k == self.n:
            return Maximum((INFINITY, _NOUGHT, _NOUGHT), "k = n")
        # Fisher's equation e^L − 1 = Ln/k, solved by the lower branch of Lambert's W.
        share = arb(self.k) / self.n
        depth = -(-share * (-share).exp()).lambertw(-1) - share
        if not depth > 0:
            raise Imprecise
        return Maximum((self.k / depth, depth, _NOUGHT))

    def _at_nu(self, nu: arb) -> Point:
        """Where E k and E N are k and n."""
        mean = arb(self.n) / self.k

        def shortfall(x: arb) -> arb:
            depth = x.exp()
            return (mean * depth * exprel(-nu * depth) / depth.expm1()).log()

        return self._at_depth(crossing(shortfall, (mean.log() / (1 + nu)).log()).exp(), nu)

    def _at_depth(self, depth: arb, nu: arb) -> Point:
        """Where E k is k."""
        return self.k / (depth * exprel(nu * depth)), depth, nu

    def _at_theta(self, theta: arb, nu: arb) -> Point:
        """Where E N is n."""
        scale = theta * (1 + nu).gamma()
        wanted = (self.n / scale).log()

        def shortfall(x: arb) -> arb:
            return wanted - x.exp().expm1().log() - nu * x.exp()

        return scale, crossing(shortfall, (wanted.exp().log1p() / (1 + nu)).log()).exp(), nu

    def _best_nu(self, point_at: Callable[[arb], Point]) -> Point:
        return point_at(_NOUGHT)

    def best_at(self, name: str, position: arb) -> Point:
        if name == "theta":
            return self._best_nu(lambda nu: self._at_theta(position.exp(), nu))
        return self._best_nu(lambda nu: self._at_depth(position.exp().log1p(), nu))

    def estimate(self, name: str, point: Point) -> arb:
        scale, depth, nu = point
        if name == "theta":
            return scale if nu.is_zero() else scale * (1 + nu).rgamma()
        if depth < 1:
            return -(-depth).expm1()
        complement = (-depth).exp()
        with working_precision(flint.ctx.prec + int(min(2 * float(depth), _MOST_NINES))):
            return 1 - complement

    def _species(self, point: Point, order: int = 0) -> arb:
        """E k, or its derivative by ν with c held."""
        scale, depth, nu = point
        return scale * depth ** (order + 1) * exprel(nu * depth, order)

    def height(self, point: Point) -> arb:
        scale, depth, _ = point
        if scale == INFINITY:
            return self.k * (arb(self.k).log() - 1)
        return self.k * scale.log() + self.n * _log_eta(depth) - self._species(point)

    def log_likelihood(self, point: Point) -> arb:
        return self.height(point) + self.blocks.log_product(_NOUGHT) - self.blocks.log_symmetries()

    def slope(self, name: str, point: Point) -> arb:
        scale, depth, nu = point
        if name == "theta":
            return self.k - self._species(point)
        return (self.n - scale * (nu * depth).exp() * depth.expm1()) * (-depth).exp()

    def _information(self, point: Point) -> list[list[arb]]:
        """Observed, in the coordinates (log c, L)."""
        scale, depth, nu = point
        mixed = scale * (nu * depth).exp()
        by_depth = self.n * depth.exp() / depth.expm1() ** 2 + nu * mixed
        return [[self._species(point), mixed], [mixed, by_depth]]

    def _gradient(self, name: str, point: Point) -> list[arb]:
        """Of a parameter, in the coordinates of `_information`."""
        if name == "theta":
            return [self.estimate("theta", point), _NOUGHT]
        return [_NOUGHT, (-point[1]).exp()]

    def variance(self, name: str, point: Point) -> arb:
        gradient = arb_mat([self._gradient(name, point)])
        solved = arb_mat(self._information(point)).solve(gradient.transpose(), nonstop=True)
        return (gradient * solved)[0, 0]

    def end_height(self, name: str, upper: bool) -> arb | None:
        reached = self.k == self.n and upper == (name == "theta")
        return self.height(self.maximum().point) if reached else None

    def expected(self, r: int, point: Point) -> arb:
        scale, depth, nu = point
        if scale == INFINITY:
            return arb(self.n if r == 1 else 0)
        return scale * (log_rising(1 + nu, r - 1) - log_factorial(r) + r * _log_eta(depth)).exp()

    def model(self, *estimates: Any) -> Any:
        return LogSeries(*estimates) if self.k < self.n else None


def _log_eta(depth: arb) -> arb:
    return (-(-depth).exp()).log1p() if depth > 1 else (-(-depth).expm1()).log()
