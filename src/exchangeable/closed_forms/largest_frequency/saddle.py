"""ρ(u) = P(L ≤ 1/u) for large u or θ, by inverting a transform through its saddle point.

Let X be the sum of the points of a Poisson process of intensity θ/t on (0, 1). Then
E e^(zX) = exp(θ I(z)) with I(z) = ∫₀¹ (e^(zt) − 1)/t dt, and

    ρ(u) = Γ(θ + 1) e^(γθ) u^(−θ) h(u),    h(u) = P(u − 1 < X ≤ u).

h has the transform H(z) = exp(θ I(z)) (e^z − 1)/z. By Poisson summation, for any real ξ,

    Σ_m h(u + mP) e^(ξmP) = (1/P) Σ_j H(z_j) e^(−u z_j),    z_j = ξ + 2πij/P.

The terms m ≠ 0 and the terms of large j are bounded. ξ, P and the cut affect only the width.
"""

from flint import acb, arb, ctx, fmpq

from exchangeable.closed_forms.largest_frequency.exponential_integral import exponential_integral
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.roots import crossing

_STEPS_A_NODE = 50


def by_saddle(theta: fmpq, u: fmpq, goal: int, most_steps: int) -> arb | None:
    """ρ(u) to about `goal` bits, or None where that would take more steps than allowed."""
    size = max(int(theta.ceil()), int(u.ceil())).bit_length()
    bits = goal + 40 + 2 * size + int(theta.q // theta.p).bit_length()
    most_nodes = most_steps // (_STEPS_A_NODE * (1 + bits // 200) ** 2)
    if most_nodes < bits:  # Finding the saddle costs about that much.
        return None
    with working_precision(bits):
        line = _Line(arb(theta), arb(u))
        tolerance = arb(2) ** -(goal + 10) / line.deviation
        period = line.period(tolerance)
        spacing = 2 * arb.pi() / period
        nodes = 8
        while not (tail := line.tail(nodes * spacing)) < tolerance:
            nodes += nodes // 4
            if nodes > most_nodes:
                return None
        terms = (line.term(acb(line.xi, j * spacing)).real for j in range(1, nodes + 1))
        scaled = (1 + 2 * sum(terms)) / period + arb(0, (tail + line.aliasing(period)).upper())
        exponent = (line.theta + 1).lgamma() + line.theta * (arb.const_euler() - line.u.log())
        return scaled * (exponent + line.peak).exp() * line.width


def _integral(z: acb) -> acb:
    """I(z), for z ≠ 0. Its derivative is at most max(1, e^Re z) in size."""
    centre = z.mid()
    error = arb(0, (abs(z - centre) * z.real.max(0).exp()).upper())
    at_centre = -exponential_integral(-centre, ctx.prec) - (-centre).log() - arb.const_euler()
    return at_centre + acb(error, error)


class _Line:
    """The line Re z = ξ. Terms and bounds are in units of H(ξ) e^(−uξ) = width·e^peak."""

    def __init__(self, theta: arb, u: arb) -> None:
        self.theta, self.u = theta, u
        self.xi = xi = self._saddle()
        self.peak = self._exponent(acb(xi)).real
        self.width = xi.expm1() / xi
        self.deviation = (theta * (xi.exp() - self.width) / xi).sqrt()

    def _saddle(self) -> arb:
        """An exact nonzero number near the root of θ(e^ξ − 1)/ξ = u."""
        ratio = self.u / self.theta
        start = (ratio + 1).log() - 1 / ratio
        middle = crossing(lambda x: ratio.log() - (x.expm1() / x).log(), start).mid()
        nudge = (1 / (16 * (self.u + self.theta).sqrt())).mid()
        return middle if abs(middle) > nudge else nudge

    def _exponent(self, z: acb) -> acb:
        return self.theta * _integral(z) - self.u * z

    def term(self, z: acb) -> acb:
        return (self._exponent(z) - self.peak).exp() * z.expm1() / (z * self.width)

    def period(self, tolerance: arb) -> arb:
        """A period at which the terms m ≠ 0 are negligible."""
        period = (self.deviation * (-2 * tolerance.log()).abs_upper().sqrt()).mid()
        while not self.aliasing(period) < tolerance:
            period = (period * 1.25).mid()
        return period

    def aliasing(self, period: arb) -> arb:
        """The terms m ≠ 0, by Chernoff's h(v) ≤ max(1, e^η) exp(θ I(η) − ηv) at η = ξ ± δ."""
        bound = arb(0)
        for sign in (1, -1):
            # Every δ gives a bound. Climb while they improve.
            delta, best = 8 / period, arb.pos_inf()
            for _ in range(ctx.prec.bit_length() * 2):
                eta = (self.xi + sign * delta).mid()
                level = self._exponent(acb(eta)).real - self.peak + eta.max(0)
                candidate = (level.exp() / (abs(eta - self.xi) * period).expm1()).upper()
                if not candidate < best:
                    break
                delta, best = delta * 1.5, candidate
            bound += best
        return bound / self.width

    def tail(self, height: arb) -> arb:
        """The terms with |Im z| above this height."""
        xi, theta = self.xi, self.theta
        # The loss I(ξ) − Re I(ξ + iτ) is at least `loss` from here on, and always log τ − `lag`.
        at_xi = _integral(acb(xi)).real
        loss = at_xi - _integral(acb(xi, height)).real
        if xi < 0:
            # It increases with τ, since e^(ξt) decreases with t.
            lag = -2 * at_xi
        else:
            # It increases up to τ = π. Further on, e^(ξt)/t ≥ 1/t + (1 − e^(−ξ)) e^(ξt) bounds
            # it below by a function that increases.
            far = height.max(3)
            swing = (1 + xi.exp()) / abs(acb(xi, far))
            beyond = -_integral(acb(0, far)).real - (-xi).expm1() * (self.width - swing)
            loss, lag = loss.min(beyond), arb(0)
        loss = loss.lower()
        reach = (loss + lag - height.log()).max(0) + 1 / theta
        return (-theta * loss).exp() * reach * (1 + xi.exp()) / (arb.pi() * self.width)
