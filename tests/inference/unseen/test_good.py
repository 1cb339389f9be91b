import pickle
from fractions import Fraction
from itertools import pairwise
from math import comb

import numpy as np
import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, sigma, theta

DATA = ex.Abundances({1: 60, 2: 25, 3: 14, 4: 9, 6: 4, 7: 2, 15: 1})


def test_turings_estimates_share_out_the_whole_sample():
    assert ex.good_turing([1, 0, 1, 3]) == Fraction(2, 5)
    assert ex.good_turing(DATA, 4) == 0
    assert sum(ex.good_turing(DATA, r) for r in range(20)) == 1
    assert ex.good_turing([10**12 - 1, 1]) == Fraction(1, 10**12)


@pytest.mark.parametrize("estimate", [ex.good_turing, ex.simple_good_turing, ex.good_toulmin])
def test_no_observations(estimate):
    with pytest.raises(ValueError, match="data"):
        estimate([0])


@pytest.mark.parametrize(
    ("model", "seen"),
    [
        (ex.Ewens(theta), 2 / (5 + theta)),
        (ex.PitmanYor(theta, sigma), (2 - sigma) / (5 + theta)),
        (ex.Johnson(4, alpha), (2 + alpha) / (5 + 4 * alpha)),
    ],
)
def test_goods_identity_recovers_the_rule(model, seen):
    assert sympy.cancel(ex.good_identity(model, 2, 5) - seen) == 0


def test_goods_identity_is_the_posterior_mean_in_a_paintbox():
    p = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)]
    model = ex.Paintbox(p)
    likelihoods = [q**2 * (1 - q) ** 3 for q in p]
    mean = sum(q * weight for q, weight in zip(p, likelihoods, strict=True)) / sum(likelihoods)
    assert ex.good_identity(model, 2, 5) == mean
    assert ex.good_identity(model, 0, 5) == sum(q * (1 - q) ** 5 for q in p)


def test_goods_identity_at_a_symbolic_size():
    assert ex.good_identity(ex.Ewens(theta), 0, ex.n) == theta / (ex.n + theta)
    assert ex.good_identity(ex.PitmanYor(theta, sigma), 3, ex.n) == (3 - sigma) / (ex.n + theta)
    unseen = ex.good_identity(ex.PitmanYor(1, "1/2"), 0, ex.n)
    assert unseen.subs(ex.n, 4) == ex.good_identity(ex.PitmanYor(1, "1/2"), 0, 4)


def test_goods_identity_in_enclosures():
    model = ex.Ewens(3).numeric()
    assert Fraction(7, 10**6 + 3) in ex.good_identity(model, 7, 10**6)
    assert Fraction(3, 10**6 + 3) in ex.good_identity(model, 0, 10**6)


def test_goods_identity_needs_a_count_that_can_occur():
    with pytest.raises(ValueError, match="no species"):
        ex.good_identity(ex.Laplace(1), 2, 5)
    with pytest.raises(ValueError, match="exceed"):
        ex.good_identity(ex.Ewens(1), 6, 5)
    with pytest.raises(TypeError, match="model"):
        ex.good_identity([3, 1], 1, 4)


@pytest.mark.parametrize("effort", [0, Fraction(1, 3), 1, 2])
def test_without_smoothing_it_is_the_series(effort):
    series = -sum((-effort) ** c for c in DATA.counts)
    assert ex.good_toulmin(DATA, effort, smooth=False) == series
    assert ex.good_toulmin(DATA, theta, smooth=False).subs(theta, effort) == series


def efron_thisted(data, t, terms):
    q = 1 / (1 + Fraction(t))
    chances = [comb(terms, j) * q**j * (1 - q) ** (terms - j) for j in range(terms + 1)]
    return -sum((-t) ** r * a * sum(chances[r:]) for r, a in data.items())


@pytest.mark.parametrize("effort", [Fraction(1, 2), 1, Fraction(101, 100), 5])
def test_the_default_is_one_transform_at_every_effort(effort):
    expected = efron_thisted(DATA, effort, 4)
    assert ex.good_toulmin(DATA, effort) == expected
    assert ex.good_toulmin(DATA, theta).subs(theta, effort) == expected
    assert expected in ex.good_toulmin(DATA, effort, digits=20)
    assert ex.good_toulmin(DATA, effort, terms=9) == efron_thisted(DATA, effort, 9)


def test_the_transform_sums_a_divergent_log_series():
    scale = sympy.ilcm(*range(1, 41))
    data = ex.Abundances({r: scale // r for r in range(1, 41)})
    assert float(ex.good_toulmin(data, 3, terms=40) / scale) == pytest.approx(np.log(4), rel=1e-5)


def test_efforts_that_are_not_rational():
    near = float(ex.good_toulmin(DATA, 1.41421356237))
    assert float(ex.good_toulmin(DATA, sympy.sqrt(2))) == pytest.approx(near)
    assert float(ex.good_toulmin(DATA, ex.Real(2**0.5))) == pytest.approx(near)
    assert ex.good_toulmin(DATA, theta, terms=4).subs(theta, 2) == efron_thisted(DATA, 2, 4)


def test_common_species_play_no_part():
    common = [1001, 2003, 3005, 777]
    assert ex.good_toulmin(common) == 0 and ex.good_toulmin(common, smooth=False) == 4
    assert ex.good_toulmin([*DATA.counts, *common, 10**12], 3) == ex.good_toulmin(DATA, 3)


def test_the_default_rises_ever_more_slowly():
    random = np.random.default_rng(1)
    samples = [data for n in range(1, 9) for data in ex.integer_partitions(n)]
    samples += [random.poisson(random.gamma(0.5, 4, 10**size)) for size in (2, 3, 4) * 10]
    efforts = [0, *(Fraction(3, 2) ** power for power in range(-6, 16))]
    for data in map(ex.Abundances.from_counts, samples):
        curve = [(t, ex.good_toulmin(data, t)) for t in efforts]
        slopes = [(y - x) / (t - s) for (s, x), (t, y) in pairwise(curve)]
        assert all(a >= b >= 0 for a, b in pairwise([data[1], *slopes]))


def test_a_transform_that_falls_gives_way_to_a_shorter():
    data = ex.Abundances({1: 2, 2: 9})
    assert ex.good_toulmin(data, 3, terms=2) < 0
    assert ex.good_toulmin(data, 3) == efron_thisted(data, 3, 1) == Fraction(3, 2)


def test_the_series_is_unbiased_for_a_poisson_species():
    # A species of intensity 1 is new in half as much again with chance e^−1 (1 − e^−½).
    each = [ex.good_toulmin([r], "1/2", smooth=False) / sympy.factorial(r) for r in range(1, 20)]
    assert float(sum(each)) == pytest.approx(1 - np.exp(-0.5))


def test_a_huge_count():
    assert ex.good_toulmin([10**12 + 1, 1], smooth=False) == 2
    assert float(ex.good_toulmin([10**12, 1], 0.5, smooth=False, digits=10)) == 0.5
    with pytest.raises(ex.TooLarge, match="digits="):
        ex.good_toulmin([10**12, 1], 0.5, smooth=False)
    with pytest.raises(ex.TooLarge, match="fewer terms"):
        ex.good_toulmin(DATA, 2, terms=10**11)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"effort": -1}, "effort"),
        ({"terms": 0}, "terms"),
        ({"smooth": False, "terms": 3}, "smooth"),
        ({"effort": theta, "digits": 5}, "digits"),
    ],
)
def test_bad_options_are_named(options, named):
    with pytest.raises(ValueError, match=named):
        ex.good_toulmin(DATA, **options)


def gale_sampson(abundances, switch):
    r, a = np.array(abundances.items(), dtype=float).T
    gaps = np.r_[r[1:], 2 * r[-1] - r[-2]] - np.r_[0, r[:-1]]
    slope = np.polyfit(np.log(r), np.log(2 * a / gaps), 1)[0]
    adjusted = np.where(r < switch, (r + 1) * np.r_[a[1:], 0] / a, (r + 1) * (1 + 1 / r) ** slope)
    return slope, (1 - abundances[1] / abundances.n) * adjusted / (a @ adjusted)


@pytest.mark.parametrize(
    ("abundances", "switch"),
    [
        (DATA, 2),
        (ex.Abundances({1: 6, 2: 3, 3: 1, 8: 1}), 1),
        (ex.Abundances({1: 9000, 2: 900, 3: 700, 4: 330, 5: 200, 9: 40, 30: 9, 200: 1}), 3),
        (ex.Abundances({1: 9000, 2: 100, 4: 330, 50: 1}), 2),
        (ex.Abundances({2: 9, 3: 3, 9: 1}), 2),
        (ex.Abundances({1: 10**9, 2: 10**8, 10**12: 1}), 2),
    ],
)
def test_simple_good_turing_matches_the_recipe_in_floats(abundances, switch):
    result = pickle.loads(pickle.dumps(ex.simple_good_turing(abundances)))
    slope, probabilities = gale_sampson(abundances, switch)
    assert result.smoothed_from == switch
    assert float(result.slope) == pytest.approx(slope)
    assert [float(p) for p in result.probabilities.values()] == pytest.approx(
        probabilities, abs=0, rel=1e-9
    )
    assert 1 in sum(a * result.probability(r) for r, a in abundances.items()) + result.unseen
    r = abundances.items()[0][0]
    assert float(result.adjusted_counts[r]) == pytest.approx(abundances.n * probabilities[0])


@pytest.mark.parametrize("counts", [[40, 42], [1] * 5, [7], [1, 1, 2], [1, 2], [10**12, 1, 1]])
def test_without_a_usable_line_the_counts_are_only_rescaled(counts):
    result, n = ex.simple_good_turing(counts), sum(counts)
    assert result.smoothed_from is None
    assert "not smoothed" in repr(result)
    assert result.probability(0) == Fraction(counts.count(1), n)
    assert [result.probability(c) for c in counts] == [(1 - result.unseen) * c / n for c in counts]


def test_the_threshold_moves_the_switch():
    assert ex.simple_good_turing(DATA, threshold=0).smoothed_from == 4
    with pytest.raises(ValueError, match="threshold"):
        ex.simple_good_turing(DATA, threshold=-1)
    with pytest.raises(ValueError, match="occurs"):
        ex.simple_good_turing(DATA).probability(5)


def test_goods_identity_at_a_symbolic_count():
    r = sympy.Symbol("r", positive=True, integer=True)
    assert ex.good_identity(ex.PitmanYor(theta, sigma), r, ex.n) == (r - sigma) / (ex.n + theta)
    for model in (ex.Paintbox(["1/2", "1/3"]), ex.DeMorgan(2, 3), ex.Gnedin("1/2")):
        formula = ex.good_identity(model, r, ex.n)
        for count in (1, 2, 5):
            assert formula.subs({r: count, ex.n: 5}).doit() == ex.good_identity(model, count, 5)
