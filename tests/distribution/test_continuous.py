"""Betas, atoms and their mixtures, against mpmath."""

import pickle

import mpmath
import pytest
import sympy
from sympy import Rational

import exchangeable as ex
from exchangeable import n


def close(ours, theirs):
    return float(ours) == pytest.approx(float(theirs), rel=1e-11)


@pytest.mark.parametrize("a, b", [(4, 2), ("1/2", "1/2"), (701, 301), ("7/3", 5), (3, "1/9")])
@pytest.mark.parametrize("x", [Rational(1, 50), Rational(2, 3), Rational(99, 100)])
def test_a_beta_law_exactly_and_numerically(a, b, x):
    exact = ex.Dirichlet([a, b]).chance(0)
    with mpmath.workdps(40):
        a, b, y = (mpmath.mpf(v.p) / v.q for v in (Rational(a), Rational(b), x))
        for law in (exact, exact.numeric(15)):
            assert close(law.cdf(x), mpmath.betainc(a, b, 0, y, regularized=True))
            assert close(law.sf(x), mpmath.betainc(b, a, 0, 1 - y, regularized=True))
            assert close(law.pdf(x), y ** (a - 1) * (1 - y) ** (b - 1) / mpmath.beta(a, b))


def test_the_interval_of_a_chance():
    law = ex.Laplace(2).given([3, 1]).chance(0)
    assert [f"{end:.12f}" for end in law.interval(0.95)] == ["0.283582063882", "0.947255049474"]
    assert pickle.loads(pickle.dumps(law.numeric(5))).mean().digits == 5
    assert (law.cdf(-1), law.cdf(2), law.pdf(2), law.quantile(0), law.quantile(1)) == (
        0,
        1,
        0,
        0,
        1,
    )


def test_the_density_at_its_ends():
    assert ex.Laplace(3).chance(0).pdf(0) == 2
    assert ex.Johnson(2, "1/2").chance(0).pdf(1) is sympy.oo


def test_a_law_in_symbols_has_moments_and_no_quantile():
    law = ex.Laplace(2).given([n, 0]).chance(0)
    assert law.mean() == (n + 1) / (n + 2)
    with pytest.raises(ValueError, match=r"quantile needs numbers.* n"):
        law.median()


def test_quantiles_among_atoms():
    parts = ex.Multinomial([1, 0]), ex.Multinomial([0, 1]), ex.Laplace(2)
    law = ex.Mixture(zip(["1/4", "1/4", "1/2"], parts, strict=True)).chance(0)
    assert law.atoms == {0: Rational(1, 4), 1: Rational(1, 4)}
    assert [law.quantile(q) for q in (0.1, 0.25, 0.75, 0.8)] == [0, 0, 1, 1]
    assert Rational(1, 10) in law.quantile(0.3)


def test_the_median_of_the_largest_frequency():
    assert sympy.exp(-Rational(1, 2)) in ex.PoissonDirichlet(1).largest().median()
