import pickle
from collections import Counter
from fractions import Fraction
from math import factorial, prod

import mpmath
import numpy as np
import pytest
import sympy
from sympy.utilities.iterables import partitions

import exchangeable as ex
from exchangeable.closed_forms.given_species import homozygosity_moments

TESTS = [ex.watterson_test, ex.slatkin_test]
EVENNESS = {ex.watterson_test: lambda counts: -sum(c * c for c in counts), ex.slatkin_test: prod}


def law_given_k(n, k):
    """Cycle types of the permutations of n with k cycles."""
    weights = {
        tuple(sorted(Counter(shape).elements())): Fraction(
            1, prod(r**a * factorial(a) for r, a in shape.items())
        )
        for parts, shape in partitions(n, m=k, size=True)
        if parts == k
    }
    whole = sum(weights.values())
    return {counts: weight / whole for counts, weight in weights.items()}


def tail(test, law, counts, sign=1):
    measure = EVENNESS[test]
    return sum(p for other, p in law.items() if sign * measure(other) >= sign * measure(counts))


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("n", [1, 2, 3, 7, 16])
def test_both_tails_of_every_sample_match_enumeration(test, n):
    for k in range(1, n + 1):
        law = law_given_k(n, k)
        for counts in law:
            assert test(counts).exact
            assert test(counts).p_value == tail(test, law, counts)
            assert test(counts, alternative="uneven").p_value == tail(test, law, counts, -1)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("counts", [(40, 42), (150, 41, 9), (12, 9, 6, 4, 4, 2, 1, 1)])
def test_larger_samples_match_enumeration(test, counts):
    assert test(counts).p_value == tail(test, law_given_k(sum(counts), len(counts)), counts)


def test_slatkins_example_agrees_with_pypops_simulation():
    counts = [52, 9, 8, 4, 4, 2, 2] + [1] * 8
    assert [round(float(test(counts).p_value), 3) for test in TESTS] == [0.991, 0.990]


def test_statistics_ignore_zero_counts():
    watterson, slatkin = (test({"a": 3, "b": 0, "c": 2}) for test in TESTS)
    assert (watterson.statistic, slatkin.statistic, slatkin.k) == (Fraction(13, 25), 6, 2)


@pytest.mark.parametrize(
    ("test", "first", "second"),
    [
        (ex.slatkin_test, (1, 6, 6), (2, 2, 9)),
        (ex.slatkin_test, (1, 5, 8), (2, 2, 10)),
        (ex.watterson_test, (1, 4, 4), (2, 2, 5)),
    ],
)
@pytest.mark.parametrize("alternative", ["even", "uneven"])
def test_different_samples_that_tie_have_one_p_value(test, first, second, alternative):
    exact = test(first, alternative=alternative).p_value
    assert exact == test(second, alternative=alternative).p_value
    options = {"alternative": alternative, "method": "simulate", "draws": 20_000, "seed": 1}
    simulated = test(first, **options)
    assert simulated.p_value == test(second, **options).p_value
    assert abs(simulated.p_value - exact) < 4 * simulated.standard_error


@pytest.mark.parametrize("test", TESTS)
def test_extreme_samples_are_exact(test):
    for data in ([10**12], ex.Abundances({1: 10**12}), [10**12, 1, 1]):
        assert (test(data).exact, test(data).p_value) == (True, 1)
    # Two doubletons or one tripleton: C(k, 2)/4 against k/3.
    k = 10**12
    doubletons = Fraction(k * (k - 1), 8)
    p_value = test(ex.Abundances({1: k - 2, 2: 2})).p_value
    assert p_value == doubletons / (doubletons + Fraction(k, 3))


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(("n", "smaller"), [(10**12, 4 * 10**11), (10**12, 2), (10**30, 3)])
def test_two_alleles_in_a_huge_sample(test, n, smaller):
    result = test([n - smaller, smaller], seed=2, draws=20_000)
    harmonic = mpmath.harmonic
    expected = (harmonic(n - smaller) - harmonic(smaller - 1)) / harmonic(n - 1)
    assert not result.exact
    assert abs(result.p_value - expected) < 4 * result.standard_error


def test_a_simulation_says_so_and_can_be_repeated():
    counts = [900, 400, 250, 100, 60, 30, 20, 9, 5, 3, 2, 1, 1]
    result = ex.slatkin_test(counts, draws=2000)
    assert "simulated" in repr(result)
    assert "standard error" in result.table().to_text()
    assert result == ex.slatkin_test(counts, draws=2000, seed=result.seed, method="simulate")
    assert result == pickle.loads(pickle.dumps(result))


def test_a_tail_that_no_draw_reaches_is_not_zero():
    result = ex.watterson_test([50] * 30, method="simulate", draws=999, seed=0)
    assert result.p_value == 0.001
    assert result.standard_error == pytest.approx(0.001, rel=0.01)


def test_hopeless_work_is_refused():
    counts = np.arange(1, 300)
    with pytest.raises(ex.TooLarge, match="simulate"):
        ex.slatkin_test(counts, method="exact")
    with pytest.raises(ex.TooLarge, match="fewer draws"):
        ex.slatkin_test(counts, method="simulate", draws=10**11)
    with pytest.raises(ex.TooLarge, match="subsample"):
        ex.watterson_test(ex.Abundances({1: 10**11, 2: 10**11, 9: 10**10}))


@pytest.mark.parametrize(
    "options", [{"method": "fast"}, {"alternative": "less"}, {"draws": 0}, {"seed": -1}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ex.watterson_test([3, 2, 1], **options)


def test_no_observations():
    with pytest.raises(ValueError, match="data"):
        ex.slatkin_test([0, 0])


def odds_of_at_least(n, k, theta):
    row = [1]
    for i in range(n):
        row = [i * same + fewer for same, fewer in zip([*row, 0], [0, *row], strict=True)]
    terms = [count * theta**j for j, count in enumerate(row)]
    return Fraction(sum(terms[k:])) / sum(terms[:k])


@pytest.mark.parametrize(
    ("n", "k", "theta"),
    [
        (25, 20, Fraction("9.39")),
        (400, 400, Fraction(1, 100)),
        (400, 2, 1000),
        (400, 200, 3),
        (2, 2, 1 + Fraction(1, 10**60)),
    ],
)
def test_fu_fs_is_right_in_any_tail(n, k, theta):
    odds, found = odds_of_at_least(n, k, theta), ex.fu_fs(n=n, k=k, theta=theta)
    with mpmath.workdps(120):
        expected = mpmath.log(mpmath.mpf(odds.numerator) / odds.denominator)
        assert abs(found.to_mpmath() / expected - 1) < 1e-30


def test_fu_fs_at_the_edges():
    assert ex.fu_fs(n=9, k=1, theta=2) == ex.oo
    assert ex.fu_fs(n=2, k=2, theta=1) == 0
    assert ex.fu_fs(n=2, k=2, theta=ex.theta) == sympy.log(ex.theta)
    assert repr(ex.fu_fs([3, 0, 1], theta=0.5)) == repr(ex.fu_fs(n=4, k=2, theta="1/2"))
    assert float(ex.fu_fs(n=2, k=2, theta=ex.Real(1 / 3))) == pytest.approx(-np.log(3))
    with pytest.raises(ValueError, match="exceed"):
        ex.fu_fs(n=3, k=4, theta=1)
    with pytest.raises(ValueError, match="theta"):
        ex.fu_fs(n=3, k=1, theta=-1)


@pytest.mark.parametrize("counts", [[1], [2, 1], [3, 1], [4, 3, 3], [9, 5, 2, 1, 1], [1] * 6])
def test_the_moments_of_the_homozygosity(counts):
    n, result = sum(counts), ex.watterson_test(counts)
    law = law_given_k(n, len(counts)).items()
    mean, square = (
        sum(p * Fraction(sum(x * x for x in c), n * n) ** j for c, p in law) for j in (1, 2)
    )
    assert (result.expected, result.variance) == (mean, square - mean**2)
    if square == mean**2:
        assert result.deviate is None
    else:
        deviate = float(result.statistic - mean) / float(square - mean**2) ** 0.5
        assert float(result.deviate) == pytest.approx(deviate)
    assert "deviate" in repr(result.table())


def test_the_moments_at_real_sizes():
    result = ex.watterson_test([81] + [1] * 9)
    moments = [repr(ex.Real(x, 12)) for x in (result.expected, result.variance)]
    assert moments == ["0.264543992018", "0.00824317925926"]
    large = ex.watterson_test([901] + [1] * 99)
    mean, variance = homozygosity_moments(1000, 100)
    assert mean in large.expected and variance in large.variance and large.deviate > 100
