"""Each numeric question about a model, against the line of NumPy or SciPy that a user would write.

Ours has eight certain digits, and its time includes making the model.
"""

from bisect import bisect_left  # noqa: F401
from functools import partial

import numpy as np
from scipy import integrate, stats  # noqa: F401
from scipy.special import gammaln

from benchmarks.harness import Race
from benchmarks.jobs import NAMES
from benchmarks.races.chains import two_parameter


def log_rising(x, n):
    return gammaln(x + n) - gammaln(x)


def interval(law, first=0):
    return law.cumsum().searchsorted([0.025, 0.975]) + first


def species(theta, sigma, n):
    return two_parameter(theta, sigma, 1, 1, n - 1)


def gnedin(gamma, m, n=1, k=1):
    """The law of the new species in m more observations."""
    j = np.arange(m + 1)
    opened = log_rising(k, j) + log_rising(k - gamma, j) + log_rising(n - k + gamma, m - j)
    ways = log_rising(m - j + 1, j) - gammaln(j + 1) + log_rising(n + k + j, m - j)
    return np.exp(opened + ways - log_rising(n, m) - log_rising(n + gamma, m))


def compound(theta, n, sizes):
    """The chance under Ewens's formula that every block has one of these sizes, for each size."""
    found, allowed = np.ones(n + 1), np.isin(np.arange(1, n + 1), sizes)
    for m in range(1, n + 1):
        found[m] = theta * found[m - 1 :: -1] @ allowed[:m] / m
    return found / np.exp(log_rising(theta, n) - gammaln(n + 1))


def singletons(theta, n):
    x = np.arange(n + 1)
    return compound(theta, n, range(2, n + 1))[::-1] * np.exp(x * np.log(theta) - gammaln(x + 1))


def averaged(answer, density, high=np.inf):
    top = integrate.quad_vec(lambda x: answer(x) * density(x), 0, high, epsrel=1e-8)[0]
    return top / integrate.quad(density, 0, high)[0]


def posterior_median(n, k, density):
    grid = np.linspace(1e-6, 200, 200_001)
    height = k * np.log(grid) - log_rising(grid, n)
    cdf = integrate.cumulative_trapezoid(np.exp(height - height.max()) * density(grid), initial=0)
    return np.interp(cdf[-1] / 2, cdf, grid)


PRIOR = "Ewens(theta).integrate(theta, theta**2 * sympy.exp(-theta / 3), (0, oo))"
DENSITY = "lambda x: x**2 * np.exp(-x / 3)"
# The model, the question, and the peer's line.
QUERIES = [
    ("Gnedin(0.3)", "species(70_000).interval()", "interval(gnedin(0.3, 69_999), 1)"),
    ("Gnedin(0.3)", "species(9000).cdf(700)", "gnedin(0.3, 8999)[:700].sum()"),
    (
        "Gnedin(0.8).given(n=300, k=41)",
        "new_species(6000).interval()",
        "interval(gnedin(0.8, 6000, 300, 41))",
    ),
    (
        "Ewens(17.5)",
        "species(8000).interval()",
        "interval(species(17.5, 0, 8000), 1)",
    ),
    (
        "Johnson(700, 0.4)",
        "species(3000).interval()",
        "interval(species(280, -0.4, 3000), 1)",
    ),
    (
        "Mixture([(0.3, Ewens(9)), (0.7, PitmanYor(2, 0.4))])",
        "species(4000).interval()",
        "interval(0.3 * species(9, 0, 4000) + 0.7 * species(2, 0.4, 4000), 1)",
    ),
    ("Ewens(6.5)", "species_seen(1, 2500).interval()", "interval(singletons(6.5, 2500))"),
    ("Ewens(6.5)", "largest_block(2500).cdf(700)", "compound(6.5, 2500, range(701))[-1]"),
    (
        "Ewens(6.5)",
        "largest_block(900).median()",
        "bisect_left(range(900), 0.5, key=lambda b: compound(6.5, 900, range(b + 1))[-1])",
    ),
    (
        "Multinomial([0.37, 0.63])",
        "count(0, 80_000).cdf(29_500)",
        "stats.binom.cdf(29_500, 80_000, 0.37)",
    ),
    (
        "Multinomial([0.37, 0.63])",
        "count(0, 10**8).interval()",
        "stats.binom.interval(0.95, 10**8, 0.37)",
    ),
    (
        "Dirichlet([4.5, 1.2, 3])",
        "count(0, 7000).interval()",
        "stats.betabinom.interval(0.95, 7000, 4.5, 4.2)",
    ),
    (
        "Dirichlet([4.5, 1.2, 3])",
        "count(0, 7000).cdf(2000)",
        "stats.betabinom.cdf(2000, 7000, 4.5, 4.2)",
    ),
    (
        "Dirichlet([4.5, 1.2, 3])",
        "frequencies(900).pmf((500, 100, 300))",
        "stats.dirichlet_multinomial.pmf([500, 100, 300], [4.5, 1.2, 3], 900)",
    ),
    (
        "Dirichlet([0.5, 0.5]).given([412, 77])",
        "chance(0).interval()",
        "stats.beta.interval(0.95, 412.5, 77.5)",
    ),
    (
        "Laplace(2).given([41_200, 7700])",
        "chance(0).interval()",
        "stats.beta.interval(0.95, 41_201, 7701)",
    ),
    (
        "Dirichlet([0.5, 0.5]).given([412, 77])",
        "chance(0).cdf(0.83)",
        "stats.beta.cdf(0.83, 412.5, 77.5)",
    ),
    (
        PRIOR,
        "species(3000).interval()",
        f"interval(averaged(lambda x: species(x, 0, 3000), {DENSITY}, 90), 1)",
    ),
    (
        PRIOR,
        "species_seen(1, 400).pmf(6)",
        f"averaged(lambda x: singletons(x, 400)[6], {DENSITY}, 90)",
    ),
    (
        PRIOR,
        "largest_block(400).cdf(120)",
        f"averaged(lambda x: compound(x, 400, range(121))[-1], {DENSITY}, 90)",
    ),
    (
        f"{PRIOR}.given(n=800, k=55)",
        "parameter(theta).median()",
        f"posterior_median(800, 55, {DENSITY})",
    ),
]


def timed(line, clock):
    code = compile(line, "race", "eval")
    with clock:
        found = eval(code, NAMES | globals())
    return np.array(found, float)


RACES = [
    Race(
        f"`{model}.{question}`",
        "NumPy and SciPy floats",
        1,
        partial(timed, f"{model}.numeric(8).{question}"),
        partial(timed, peer),
        partial(np.allclose, rtol=1e-6, atol=0),
    )
    for model, question, peer in QUERIES
]
