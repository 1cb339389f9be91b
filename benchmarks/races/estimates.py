"""Each estimate from data, against the few lines of NumPy and SciPy that a user would write."""

from functools import partial

import numpy as np

import exchangeable as ex
from benchmarks.harness import Race

DIGITS = 10


def community(species, size, seed):
    """Poisson counts with lognormal means, which none of the fitted families generates."""
    random = np.random.default_rng(seed)
    means = random.lognormal(0, 2, species)
    counts = random.poisson(means * size / means.sum())
    return counts[counts > 0]


def ewens(counts, optimize, special):
    n, k = counts.sum(), len(counts)
    return optimize.brentq(lambda x: x * (special.psi(x + n) - special.psi(x)) - k, 1e-9, 1e9)


def ewens_interval(counts, optimize, special):
    n, k, top = counts.sum(), len(counts), ewens(counts, optimize, special)

    def height(x):
        return k * np.log(x) + special.gammaln(x) - special.gammaln(x + n)

    def inside(x):
        return height(x) - height(top) + special.erfcinv(0.05) ** 2

    return optimize.brentq(inside, 1e-9, top), optimize.brentq(inside, top, 1e9)


def johnson(counts, optimize, special):
    n, t = counts.sum(), 2 * len(counts)

    def score(x):
        shared = t * (special.psi(t * x + n) - special.psi(t * x))
        return (special.psi(x + counts) - special.psi(x)).sum() - shared

    return optimize.brentq(score, 1e-6, 1e3)


def maximize(height, start, bounds, optimize):
    options = {"xatol": 1e-6, "fatol": 1e-6}
    return optimize.minimize(
        lambda x: -height(*x), start, method="Nelder-Mead", bounds=bounds, options=options
    ).x


def pitman_yor(counts, optimize, special):
    n, k, log_gamma = counts.sum(), len(counts), special.gammaln

    def height(theta, sigma):
        blocks = log_gamma(counts - sigma).sum() - k * log_gamma(1 - sigma)
        opened = np.log(theta + sigma * np.arange(1, k)).sum()
        return opened + blocks + log_gamma(theta + 1) - log_gamma(theta + n)

    return maximize(height, [10, 0.5], [(1e-9, None), (0, 0.999)], optimize)


def negative_binomial(counts, optimize, special):
    n, k = counts.sum(), len(counts)

    def height(depth, nu):
        species = special.gamma(nu) * np.expm1(nu * depth)
        repeats = special.gammaln(counts + nu).sum()
        return repeats + n * np.log1p(-np.exp(-depth)) - k * np.log(species)

    return maximize(height, [3, -0.3], [(1e-6, None), (-0.999, None)], optimize)[1]


def gale_sampson(counts, *_):
    r, a = np.unique(counts, return_counts=True)
    gaps = np.r_[r[1:], 2 * r[-1] - r[-2]] - np.r_[0, r[:-1]]
    slope = np.polyfit(np.log(r), np.log(2 * a / gaps), 1)[0]
    line, above = (r + 1) * (1 + 1 / r) ** slope, np.r_[a[1:] * (np.diff(r) == 1), 0]
    turing, spread = (r + 1) * above / a, (r + 1) / a * np.sqrt(above * (1 + above / a))
    kept = np.logical_and.accumulate((above > 0) & (abs(turing - line) > 1.96 * spread))
    adjusted = np.where(kept, turing, line)
    return ((1 - a[0] / counts.sum()) * adjusted / (a @ adjusted))[0]


def efron_thisted(counts, _, special):
    r = np.arange(1, 7)
    return -((-2.0) ** r * np.bincount(counts)[r] * special.bdtrc(r - 1, 6, 1 / 3)).sum()


def hurlbert(counts, sizes, special):
    (r, a), n, m = np.unique(counts, return_counts=True), counts.sum(), np.c_[sizes]
    log_gamma = special.gammaln
    missed = log_gamma(n - r + 1) - log_gamma((n - r - m + 1).clip(0))
    return (1 - np.exp(missed + log_gamma(n - m + 1) - log_gamma(n + 1))) @ a


def sizes_for(counts):
    return np.linspace(1, counts.sum(), 200).astype(int)


def species_law(n, k, theta):
    """The chances of 1, ..., k species, by their Markov chain."""
    law = np.r_[1.0, np.zeros(k - 1)]
    for i in range(1, n):
        moved = law * (theta / (theta + i))
        law -= moved
        law[1:] += moved[:-1]
    return law


def fu(counts, *_):
    k = len(counts)
    law = species_law(counts.sum(), k + 100, k // 5)
    return np.log(law[k - 1 :].sum() / law[: k - 1].sum())


def homozygosity(counts, optimize, special):
    n, k, theta = counts.sum(), len(counts), ewens(counts, optimize, special)
    # Dividing the generating function by θ + 1 is an alternating sum.
    law = species_law(n, k, theta)
    alike = law[::-1] @ (-theta) ** np.arange(k) if theta < 1 else None
    if alike is None:
        law = species_law(n, k + 40, theta)
        alike = -law[k:] @ (-1 / theta) ** np.arange(1, 41)
    return (1 + (n - 1) * alike / law[k - 1]) / n


def elicited(counts, optimize, special):
    n, k = counts.sum(), len(counts)

    def mean(x):
        return 4 * (x * special.poch(x + n, 0.25) / special.poch(x, 0.25) - x)

    return optimize.brentq(lambda x: mean(x) - k, 1e-9, 1e9)


def our_fu(counts):
    return ex.fu_fs(counts, theta=len(counts) // 5, digits=DIGITS)


def our_elicit(counts):
    model = ex.PitmanYor(ex.theta, "1/4")
    return ex.elicit(model, counts.sum(), len(counts), digits=DIGITS)


JOBS = {
    "Ewens's θ": (lambda x: ex.fit_ewens(x, digits=DIGITS).theta, ewens),
    "Its interval": (
        lambda x: ex.fit_ewens(x, digits=DIGITS).interval(),
        ewens_interval,
    ),
    "Johnson's α": (lambda x: ex.fit_johnson(x, 2 * len(x), digits=DIGITS).alpha, johnson),
    "Pitman–Yor's θ and σ": (
        lambda x: list(ex.fit_pitman_yor(x, digits=DIGITS).parameters.values()),
        pitman_yor,
    ),
    "The negative binomial's ν": (
        lambda x: ex.fit_negative_binomial(x, digits=DIGITS).nu,
        negative_binomial,
    ),
    "Simple Good–Turing": (
        lambda x: ex.simple_good_turing(x, digits=DIGITS).probability(1),
        gale_sampson,
    ),
    "Good–Toulmin": (lambda x: ex.good_toulmin(x, 2, terms=6), efron_thisted),
    "Rarefaction at 200 sizes": (
        lambda x: ex.rarefaction(x, sizes_for(x), digits=DIGITS),
        lambda x, _, special: hurlbert(x, sizes_for(x), special),
    ),
    "Fu's Fs": (our_fu, fu),
    "The mean homozygosity": (
        lambda x: ex.watterson_test(x, method="simulate", draws=1).expected,
        homozygosity,
    ),
    "Eliciting θ": (our_elicit, elicited),
}


def side(job, ours, species, size, clock):
    """The second of two calls on different data, so that neither side pays for imports."""
    from scipy import optimize, special

    estimate = JOBS[job][0] if ours else lambda x: JOBS[job][1](x, optimize, special)
    estimate(community(300, 900, seed=0))
    counts = community(species, size, seed=1)
    with clock:
        answer = estimate(counts)
    return np.array(answer, dtype=float)


RACES = [
    Race(
        f"{job}, from about {size:,} observations",
        "NumPy and SciPy",
        2,
        partial(side, job, True, species, size),
        partial(side, job, False, species, size),
        partial(np.allclose, rtol=1e-4),
    )
    for job in JOBS
    for species, size in [(400, 2000), (12_000, 100_000)]
]
