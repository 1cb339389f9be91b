"""The law given k, against the full law conditioned by listing."""

from math import perm, prod

import pytest
import sympy
from flint import arb, fmpq, fmpz

import exchangeable as ex
from exchangeable.closed_forms.stirling_contour import log_odds_of_at_least, rising_coefficient
from exchangeable.numbers.inputs import to_value
from exchangeable.numbers.precision import working_precision


def given_k(n, k, sigma, digits=None):
    model = ex.Johnson(k, -sympy.S(sigma)) if sympy.S(sigma) < 0 else ex.PitmanYor(1, sigma)
    return (model.numeric(digits) if digits else model).abundances(n, k)


@pytest.mark.parametrize(
    "model", [ex.Ewens(3), ex.PitmanYor(2, ex.sigma), ex.Johnson(8, "2/3"), ex.Gnedin("1/2")]
)
@pytest.mark.parametrize("k", [1, 3, 7, 8])
def test_against_listing(model, k):
    law, listed = model.abundances(8, k), model.abundances(8).given(lambda a: a.k == k)
    assert dict(law.items()) == dict(listed.items()) and law.pmf([4, 4]) == 0
    for orders in ({1: 1}, {1: 2, 2: 1}, {3: 2}, {8: 1}, {9: 1}):
        moment = listed.expect(
            lambda a, orders=orders: prod(perm(a[r], j) for r, j in orders.items())
        )
        assert sympy.cancel(law.factorial_moment(orders) - moment) == 0


@pytest.mark.parametrize("sigma", [0, "1/3", "-5/2"])
def test_many_repeats(sigma):
    law = given_k(240, 3, sigma)
    singletons = law.expect(lambda a: a[1])
    assert law.factorial_moment({1: 1}) == singletons and law.expect(lambda _: 1) == 1
    assert singletons in given_k(240, 3, sigma, 20).factorial_moment({1: 1})


@pytest.mark.parametrize(
    ("n", "k", "sigma"), [(10**9, 500, 0), (2586, 1825, "3/5"), (10**12, 9, "9/10"), (900, 200, -2)]
)
def test_draws_have_the_mean_of_the_formula(n, k, sigma):
    law = given_k(n, k, sigma, 10)
    draws, mean = law.sample(300, seed=1), float(law.factorial_moment({1: 1}))
    assert {(a.n, a.k) for a in draws} == {(n, k)}
    assert sum(a[1] for a in draws) / 300 == pytest.approx(mean, abs=4 * (mean / 300) ** 0.5)


def test_only_one_sample_is_possible():
    assert given_k(5, 1, 0).sample() == ex.Abundances({5: 1})
    assert given_k(5, 4, "1/2").sample() == ex.Abundances({1: 3, 2: 1})
    with pytest.raises(ValueError, match="k"):
        given_k(5, 6, 0)


@pytest.mark.parametrize("bits", [20, 200])
@pytest.mark.parametrize(("n", "k"), [(42, 41), (60, 45), (900, 41), (900, 500), (900, 899)])
def test_the_contour_encloses_stirling_numbers(n, k, bits):
    with working_precision(bits):
        ball = rising_coefficient(1, n - 1, k - 1)
    assert isinstance(ball, arb) and ball.rel_accuracy_bits() > bits - 10
    assert abs(ball.mid().fmpq() - abs(fmpq(fmpz.stirling_s1(n, k)))) <= ball.rad().fmpq()


@pytest.mark.parametrize(("bits", "seen"), [(30, 1), (120, 1), (60, 10**6)])
@pytest.mark.parametrize("theta", ["1/10**9", "1", "37/2", "333", "10**7"])
def test_the_contour_encloses_both_tails(theta, bits, seen):
    law = ex.Ewens(theta).given(n=seen, k=1).new_species(200)
    for j in (1, 2, 41, 159, 160, 170, 199, 200):
        odds = to_value(law.sf(j - 1) / law.cdf(j - 1), "")
        with working_precision(bits):
            ball = log_odds_of_at_least(j, seen, 200, arb(to_value(theta, "")))
        with working_precision(900):
            assert ball.contains(arb(odds).log()) and ball.rad() < 2.0**-bits * 1000 * (200 + seen)
