"""Formulas in a symbolic size: their form, and their values at every small size."""

import pytest
import sympy
from sympy import harmonic, polygamma, rf

import exchangeable as ex
from exchangeable import alpha, k, lam, n, sigma, t, theta

r = sympy.Symbol("r", positive=True, integer=True)
HALF = sympy.S.Half


def test_the_forms_of_the_papers():
    assert ex.Ewens(1).species(n).mean() == harmonic(n)
    assert ex.Ewens(1).species(n).variance() == harmonic(n) - harmonic(n, 2)
    assert ex.Ewens(theta).species(n).mean() == theta * (
        polygamma(0, theta + n) - polygamma(0, theta)
    )
    assert ex.Johnson(t, alpha).species(n).mean() == t * (
        1 - rf(t * alpha - alpha, n) / rf(t * alpha, n)
    )
    assert ex.Ewens(theta).species(n).pmf(k) == theta**k * ex.stirling1(n, k) / rf(theta, n)
    assert ex.Ewens(1).species_seen(r, n).mean() == sympy.Piecewise((1 / r, n >= r), (0, True))
    assert ex.Laplace(2).new_species(k, given=[n]).pmf(0) == (n + 1) / (n + k + 1)
    assert ex.Ewens(1).species_seen(2, n).variance() == sympy.Piecewise(
        (HALF, n >= 4), (HALF / 2, n >= 2), (0, True)
    )


QUESTIONS = [
    lambda model, n, k: model.species(n).mean(),
    lambda model, n, k: model.species(n).variance(),
    lambda model, n, k: model.species(n).pmf(k),
    lambda model, n, k: model.species(n).cdf(2),
    lambda model, n, k: model.new_species(n, given=[2]).pmf(k),
    lambda model, n, k: model.new_species(n, given=[2]).mean(),
    lambda model, n, k: model.species_seen(k, n).mean(),
    lambda model, n, k: model.species_seen(2, n).variance(),
]


@pytest.mark.parametrize(
    ("model", "points"),
    [
        (
            ex.PitmanYor(theta, sigma),
            [{theta: a, sigma: b} for a, b in [(2, HALF), (0, HALF), (3, 0), (2, -1)]],
        ),
        (ex.Johnson(t, alpha), [{t: 1, alpha: 2}, {t: 2, alpha: 1}, {t: 3, alpha: HALF}]),
        (ex.Carnap(t, ex.oo), [{t: 2}, {t: 3}]),
        (ex.Gnedin("1/3"), [{}]),
        (ex.Mixture([("1/3", ex.Ewens(1)), ("2/3", ex.Ewens(2))]), [{}]),
    ],
    ids=lambda x: repr(x)[:20],
)
def test_formulas_are_right_at_every_small_size(model, points):
    for question in QUESTIONS:
        formula = question(model, n, k)
        for point in points:
            for size, x in (1, 1), (1, 2), (2, 1), (4, 2), (4, 4):
                found = formula.subs({n: size, k: x}).doit().subs(point)
                assert (
                    abs(found - question(model.subs(point), size, x)).evalf(30, chop=True) < 1e-25
                )


def test_carnaps_mean_is_right_for_the_straight_rule():
    assert ex.Carnap(3, lam).species(n).mean().subs(n, 5).subs(lam, 0) == 1


@pytest.mark.parametrize(
    "model", [ex.Carnap(3, 0), ex.PitmanYor(0, 0), ex.Johnson(1, alpha)], ids=repr
)
def test_one_species_is_a_singleton_only_at_first(model):
    mean = model.species_seen(1, n).mean()
    assert [mean.subs(n, size) for size in (1, 2, 3)] == [1, 0, 0]
