"""Answers under a prior, against the few lines of mpmath or SciPy that a user would write."""

from functools import partial

import mpmath
import sympy

import exchangeable as ex
from benchmarks.harness import Race
from exchangeable import oo, t, theta

DIGITS = 12
PRIORS = {
    "θ exp(−4θ)": (theta * sympy.exp(-4 * theta), lambda x: x * mpmath.exp(-4 * x)),
    "√θ exp(−θ/2)": (
        sympy.sqrt(theta) * sympy.exp(-theta / 2),
        lambda x: mpmath.sqrt(x) * mpmath.exp(-x / 2),
    ),
    "1/(1 + θ²)": (1 / (1 + theta**2), lambda x: 1 / (1 + x * x)),
}


def close(ours, theirs):
    return abs(ours / theirs - 1) < 1e-10


def under(prior):
    return ex.Ewens(theta).integrate(theta, PRIORS[prior][0], (0, oo)).numeric(DIGITS)


def species(prior, n, clock):
    with clock:
        return float(under(prior).species(n).mean())


def species_by_quad(prior, n, clock):
    density = PRIORS[prior][1]

    def weighted(x):
        return x * (mpmath.digamma(x + n) - mpmath.digamma(x)) * density(x)

    with clock:
        return float(mpmath.quad(weighted, [0, mpmath.inf]) / mpmath.quad(density, [0, mpmath.inf]))


def posterior(prior, n, k, clock):
    with clock:
        return float(under(prior).given(n=n, k=k).parameter(theta).mean())


def posterior_by_quad(prior, n, k, peak, clock):
    """The quadrature must be told where the peak is, and the integrand scaled by it."""
    density = PRIORS[prior][1]

    def height(x):
        return k * mpmath.log(x) + mpmath.loggamma(x) - mpmath.loggamma(x + n)

    with clock:
        top, points = height(peak), [0, peak * 0.7, peak, peak * 1.4, mpmath.inf]

        def weight(x):
            return mpmath.exp(height(x) - top) * density(x)

        return float(mpmath.quad(lambda x: x * weight(x), points) / mpmath.quad(weight, points))


def categories(weight, n, clock):
    with clock:
        return float(ex.Laplace(t).sum_over(t, weight, (1, oo)).numeric(DIGITS).species(n).mean())


def categories_by_nsum(weight, n, clock):
    w = sympy.lambdify(t, weight, "mpmath")
    with clock:
        mean = mpmath.nsum(lambda t: w(t) * t * n / (t + n - 1), [1, mpmath.inf], method="e")
        return float(mean / mpmath.nsum(w, [1, mpmath.inf], method="e"))


def chance(heads, tails, clock):
    with clock:
        return float(ex.Laplace(2).numeric(DIGITS).given([heads, tails]).chance(0).interval()[0])


def chance_by_scipy(heads, tails, clock):
    from scipy import stats

    with clock:
        return stats.beta(heads + 1, tails + 1).interval(0.95)[0]


def race(job, peer, target, ours, theirs, *arguments, hint=()):
    sides = partial(ours, *arguments), partial(theirs, *arguments, *hint)
    return Race(job, peer, target, *sides, close)


RACES = [
    *(
        race(
            f"The mean of species({n}) under the prior {prior}, {DIGITS} digits",
            "mpmath.quad",
            *(2, species, species_by_quad, prior, n),
        )
        for prior, n in zip(PRIORS, (82, 50, 5000), strict=True)
    ),
    race(
        "The posterior mean of θ given n = 2586 and k = 300",
        "mpmath.quad",
        *(2, posterior, posterior_by_quad, "√θ exp(−θ/2)", 2586, 300),
        hint=[72],
    ),
    race(
        "The mean of species(500) under the weights t^(−3/2)",
        "mpmath.nsum",
        *(2, categories, categories_by_nsum, t ** sympy.Rational(-3, 2), 500),
    ),
    race(
        "The 95% interval of a chance after 700 heads and 300 tails",
        "scipy.stats.beta",
        *(1, chance, chance_by_scipy, 700, 300),
    ),
]
