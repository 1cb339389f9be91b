"""Probabilities and moments of the largest frequency L, at rational θ and the working precision."""

from flint import acb, arb, ctx, fmpq

from exchangeable.closed_forms.largest_frequency.exponential_integral import over_ball
from exchangeable.closed_forms.largest_frequency.saddle import by_saddle
from exchangeable.closed_forms.largest_frequency.stepping import (
    by_stepping,
    stepping_bits,
    stepping_cost,
)
from exchangeable.numbers.budget import limits, require
from exchangeable.numbers.precision import working_precision

# The working precision carries guard bits, which these routes supply for themselves.
_SPARE_BITS = 32


def at_most(theta: fmpq, x: fmpq) -> arb:
    """P(L ≤ x)."""
    if not 0 < x < 1:
        return arb(int(x >= 1))
    if (rare := _rarely_above(theta, x)) is not None:
        return 1 - rare
    goal, u = ctx.prec - _SPARE_BITS, 1 / x
    most_steps = min(stepping_cost(u, stepping_bits(theta, u, goal)), limits.steps)
    result = by_saddle(theta, u, goal, most_steps)
    return by_stepping(theta, u, goal) if result is None else result


def above(theta: fmpq, x: fmpq) -> arb:
    """P(L > x)."""
    if x > 0 and 1 / x > 2 * max(theta, fmpq(1)) + ctx.prec:
        # ρ(u) ≤ ρ(u − 1)·max(θ, 1)/u, so each of the last steps at least halves it.
        return arb(1, arb(2) ** -ctx.prec)
    if 0 < x < 1 and (rare := _rarely_above(theta, x)) is not None:
        return rare
    return 1 - at_most(theta, x)


def _rarely_above(theta: fmpq, x: fmpq) -> arb | None:
    """P(L > x) where two frequencies above x are impossible or negligible, or else None.

    The expected number above x is S = θ∫ₓ¹ (1 − y)^(θ−1)/y dy. For θ ≥ 1 the expected number of
    pairs is at most S²/2, so S − S²/2 ≤ P(L > x) ≤ S.
    """
    ball, rest = arb(theta), arb(1 - x)
    with working_precision(ctx.prec + 2 * int(theta.ceil()).bit_length()):
        scale = arb(1 - x) ** arb(theta)
    if 2 * x >= 1:
        series = sum(ball / (ball + i) * rest**i for i in range(ctx.prec))
        return scale * (series + arb(0, (2 * rest**ctx.prec).upper()))
    negligible = arb(2) ** -ctx.prec
    if theta < 1 or not scale / x < negligible:
        return None
    # Expanding 1/y about x gives a series whose error is below the first term left out.
    series, term = arb(0), arb(1)
    for i in range(1, ctx.prec):
        series, term = series + term, -term * i * rest / (x * (ball + i))
        if abs(term) < negligible:
            break
    expected = scale / x * (series + arb(0, term.abs_upper()))
    return expected.union(expected - expected**2 / 2)


def moment(theta: fmpq, r: int) -> arb:
    """E L^r = ∫₀^∞ s^(r−1) exp(−s − θE₁(s)) ds / ((θ + 1)...(θ + r − 1)), for r ≥ 1."""
    goal = ctx.prec - _SPARE_BITS
    size = int(theta.ceil()).bit_length()
    require(
        "This moment",
        "Ask for fewer digits, or a smaller theta or r",
        steps=(goal + size) ** 3 // 10 + 1000 * r,
    )
    with working_precision(ctx.prec + 2 * r.bit_length()):
        ball = arb(theta)

        def integrand(y: acb, _analytic: bool) -> acb:
            s = y.exp()
            return (r * y - s - ball * over_ball(s)).exp()

        # The integral over [s, s + 1] is a lower bound on the whole, and sets the scale.
        start = (ball + 1).log() + r
        floor = start ** (r - 1) * (-start - 1 - ball * over_ball(acb(start)).real).exp()
        tolerance = (floor * arb(2) ** -(goal + 4)).mid()
        low = high = start.log().mid()
        while not (head := (integrand(acb(low), False).real * low.exp().exp())) < tolerance:
            low = (low - 0.25).mid()
        while not (tail := high.exp().gamma_upper(r)) < tolerance:
            high = (high + 0.25).mid()
        body = acb.integral(integrand, low, high, abs_tol=tolerance, rel_tol=arb(2) ** -(goal + 4))
        return (body.real + arb(0, (head + tail).upper())) / (ball + 1).rising(r - 1)
