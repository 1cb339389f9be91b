"""Quantiles, moments of vectors, and draws."""

from collections import Counter
from fractions import Fraction as F

import pytest
import sympy

import exchangeable as ex
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.values import ONE


@pytest.mark.parametrize("digits", [None, 5, 30])
def test_a_tie_goes_to_the_lower_outcome(digits):
    model = ex.PitmanYor(2, "1/3")
    law = (model.numeric(digits) if digits else model).species(70)
    tie = model.species(70).cdf(15)
    assert [law.quantile(tie + shift * F(1, 10**200)) for shift in (-1, 0, 1)] == [15, 15, 16]


def test_the_ends_are_those_of_the_support():
    assert ex.Laplace(3).species(9).interval(1) == (1, 3)
    assert ex.Laplace(3).largest_block(9).interval(1) == (3, 9)


def test_quantiles_of_any_numbers():
    law = ex.Distribution({sympy.pi: "1/4", F(1, 2): "1/4", -7: 0, 3: "1/2"})
    assert [law.quantile(q) for q in (0, "1/4", 0.26, 0.75, 1)] == [
        F(1, 2),
        F(1, 2),
        3,
        3,
        sympy.pi,
    ]


def test_a_large_sample_has_quantiles():
    law = ex.Ewens(2).numeric().species(10**9)
    low, high = law.interval()
    assert law.cdf(low - 1) < 0.025 <= law.cdf(low) and law.cdf(high - 1) < 0.975 <= law.cdf(high)


@pytest.mark.parametrize(
    "law",
    [
        ex.Ewens(ex.theta).species(5),
        ex.Ewens(1).species(ex.n),
        ex.Distribution({ex.t: "1/2", 2: "1/2"}),
    ],
    ids=["parameter", "size", "outcome"],
)
def test_a_symbolic_law_has_no_quantile(law):
    with pytest.raises(ValueError, match="a quantile needs numbers, and this law has symbols"):
        law.median()


@pytest.mark.parametrize("level", [95, -0.1, ex.theta])
def test_a_level_is_a_probability(level):
    with pytest.raises(ValueError, match="level must be a rational number from 0 to 1"):
        ex.Ewens(1).species(3).interval(level)


def test_the_deviation_of_a_certain_outcome_is_zero():
    assert ex.Laplace(1).species(4).std() == 0 and 0 in ex.Laplace(1).numeric().species(4).std()


def test_moments_of_vectors():
    law = ex.Dirichlet([1, 2, 3]).frequencies(5)
    p = sympy.Matrix([1, 2, 3]) / 6
    assert law.mean() == tuple(5 * p)
    assert law.covariance() == (sympy.diag(*p) - p * p.T) * 5 * 11 / 7
    assert law.given(lambda x: True).covariance() == law.covariance()
    assert ex.Ewens(1).abundances(6).mean() == tuple(F(1, r) for r in range(1, 7))
    assert ex.Ewens(1).species(6).factorial_moment(2) == ex.Ewens(1).species(6).expect(
        lambda k: k * k - k
    )
    with pytest.raises(TypeError, match="are not vectors"):
        ex.Ewens(1).species(3).covariance()


def test_draws_follow_the_law():
    law = ex.Ewens(1).species(3)
    drawn = Counter(law.sample(6000, seed=1))
    assert all(abs(drawn[x] - 6000 * p) < 160 for x, p in law.items())
    assert law.sample(seed=2) == law.sample(1, seed=2)[0]
    with pytest.raises(ValueError, match="a sample needs numbers"):
        ex.Ewens(ex.theta).species(3).sample()


def test_a_second_cdf_is_free():
    calls = []
    lazy = LazyLaw("x", list, bounds=(0, 9), at_most=lambda x: calls.append(x) or ONE / 3)
    law = ex.Distribution._from_formulas(lazy)
    assert law.cdf(4) == law.cdf(4) and calls == [4]


def test_levels_computed_in_floats():
    law = ex.Ewens(2).species(100)
    assert law.quantile([(1 - 0.95) / 2, 1 / 3]) == [law.quantile("1/40"), law.quantile("1/3")]


def test_a_symbolic_outcome_is_right_outside_the_support():
    j, law = sympy.Symbol("j", integer=True), ex.Laplace(3).count(0, 2)
    for x in range(-2, 5):
        assert law.pmf(j).subs(j, x) == law.pmf(x)
        assert law.sf(j).subs(j, x).doit() == law.sf(x)
