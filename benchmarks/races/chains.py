"""Laws to a few digits, and their quantiles, against the lines that a user would write."""

import math
from functools import partial

import numpy as np
from scipy import stats

import exchangeable as ex
from benchmarks.harness import Race


def recursion(new, m):
    """P(j new species) after m steps, where new(i) is a row of chances by j."""
    law = np.zeros(m + 1)
    law[0] = 1
    for i in range(m):
        moved = law[: i + 1] * new(i)
        law[: i + 1] -= moved
        law[1 : i + 2] += moved
    return law


def two_parameter(theta, sigma, n, k, m):
    weights = theta + (k + np.arange(m)) * sigma
    return recursion(lambda i: weights[: i + 1] / (theta + n + i), m)


def proportional(m):
    chances = 1 / (2 + np.arange(m))
    return recursion(lambda i: chances[: i + 1], m)


def whole_law(model, n, clock):
    with clock:
        law = model().numeric(8).species(n).items()
    return max(float(p) for _, p in law)


def numpy_law(law, clock):
    with clock:
        return law().max()


def interval(theta, sigma, n, k, m, clock):
    with clock:
        return ex.PitmanYor(theta, sigma).given(n=n, k=k).new_species(m).interval(0.95)


def numpy_interval(theta, sigma, n, k, m, clock):
    with clock:
        cdf = two_parameter(theta, sigma, n, k, m).cumsum()
        return tuple(cdf.searchsorted([0.025, 0.975]).tolist())


POINTS = range(1000, 10_000, 1000)


def count_cdfs(clock):
    with clock:
        model = ex.Dirichlet([2.5, 3.5]).numeric(10)
        return sum(float(model.count(0, 10_000).cdf(x)) for x in POINTS)


def scipy_cdfs(clock):
    with clock:
        return sum(stats.betabinom.cdf(x, 10_000, 2.5, 3.5) for x in POINTS)


def sunrise(days, clock):
    with clock:
        return ex.Laplace(2).counts_probability([days, 0]) * (days + 1)


close = partial(math.isclose, rel_tol=1e-7)
PEER = "the recursion in NumPy floats"
RACES = [
    *(
        Race(
            f"All of `{name}.numeric(8).species({n})`",
            PEER,
            target,
            partial(whole_law, model, n),
            partial(numpy_law, partial(*peer, n - 1)),
            close,
        )
        for name, model, n, target, peer in [
            (
                'PitmanYor("3/2", "1/4")',
                partial(ex.PitmanYor, "3/2", "1/4"),
                5000,
                0.5,
                (two_parameter, 1.5, 0.25, 1, 1),
            ),
            ("Ewens(35)", partial(ex.Ewens, 35), 20_000, 0.5, (two_parameter, 35, 0, 1, 1)),
            (
                "Rule.proportional(old=1, new=1)",
                partial(ex.Rule.proportional, old=1, new=1),
                1000,
                0.2,
                (proportional,),
            ),
        ]
    ),
    Race(
        "A 95% interval for the new species in 25,860 more",
        PEER,
        4,
        partial(interval, 741, 0.612, 2586, 1825, 25_860),
        partial(numpy_interval, 741, 0.612, 2586, 1825, 25_860),
    ),
    Race(
        "A beta-binomial cdf at n = 10,000, 10 digits, for nine fresh laws",
        "`scipy.stats.betabinom`",
        1,
        count_cdfs,
        scipy_cdfs,
        close,
    ),
    Race(
        "Laplace's sunrise after 10³⁰ days",
        "the same after 100",
        0.5,
        partial(sunrise, 10**30),
        partial(sunrise, 100),
    ),
]
