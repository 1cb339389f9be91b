"""Priors on parameters, against mpmath, finite mixtures and known families."""

import pickle

import mpmath
import pytest
import sympy
from sympy import Rational, exp, factorial, oo, sqrt

import exchangeable as ex
from exchangeable import alpha, sigma, t, theta

p, q = sympy.symbols("p q")
gamma = sympy.Symbol("gamma", positive=True)
HALF = Rational(1, 2)
COIN, DIE = ex.Multinomial([p, 1 - p]), ex.Multinomial([p, q, 1 - p - q])
SIMPLEX = [(0, 1), (0, 1 - p)]
GAMMA = ex.Ewens(theta).integrate(theta, theta * exp(-4 * theta), (0, oo))
POISSON = ex.Laplace(t).sum_over(t, 1 / factorial(t - 1), (1, oo))
SIBUYA = ex.Laplace(t).sum_over(t, gamma * sympy.rf(1 - gamma, t - 1) / factorial(t), (1, oo))


def close(ours, theirs, rel=1e-10):
    return float(ours) == pytest.approx(float(theirs), rel=rel)


def test_gamma_priors_on_theta():
    assert f"{GAMMA.species(82).mean():.11f}" == "3.10508070173"
    assert f"{GAMMA.given(n=82, k=7).parameter(theta).mean():.11f}" == "1.00913445023"
    root = ex.Ewens(theta).integrate(theta, sqrt(theta) * exp(-theta / 2), (0, oo))
    assert f"{root.species(50).mean():.11f}" == "8.35548675654"


def test_small_answers_are_exact_and_the_checks_hold():
    assert GAMMA.eppf([2]) == 4 + 16 * exp(4) * sympy.Ei(-4)
    assert ex.verify(ex.Ewens(theta).integrate(theta, exp(-(theta**2)), (0, oo)), 4)


@pytest.mark.parametrize(
    "model, symbol, density, end, right",
    [
        (COIN, p, 1 + alpha * sympy.sin(sympy.pi * p), 1, 0.188167822814),
        (ex.Ewens(theta), theta, 1 / (sqrt(theta) * (1 + theta)), oo, 0.0857864376269),
        (COIN, p, sqrt(p) * exp(-p), 1, 0.176999568053),
        (ex.Ewens(theta**2), theta, 1, 1, 0.0850215879697),
    ],
    ids=str,
)
def test_elementary_integrals_are_exact(model, symbol, density, end, right):
    found = model.integrate(symbol, density, (0, end)).eppf([2, 1])
    assert close(found.subs(alpha, Rational(7, 3)), right)


def test_a_wrong_integral_from_sympy_is_not_used(monkeypatch):
    right = sympy.integrate
    monkeypatch.setattr(sympy, "integrate", lambda *of: right(*of) + Rational(1, 10**30))
    found = COIN.integrate(p, -sympy.log(p), (0, 1)).predict([0, 0]).old[0]
    assert isinstance(found, ex.Real) and Rational(1, 4) in found


def test_poles_between_whole_numbers():
    summed = ex.Johnson(t, 2).sum_over(t, HALF**t, (1, oo))
    assert close(summed.eppf([2]), mpmath.nsum(lambda t: 3 / (2 * t + 1) / 2**t, [1, mpmath.inf]))
    model = ex.Johnson(3, alpha).integrate(alpha, exp(-(alpha**2)), (0, 1))
    parts = (lambda a: (a + 1) / (3 * a + 1) * mpmath.exp(-a * a), lambda a: mpmath.exp(-a * a))
    top, mass = (mpmath.quad(f, [0, 1]) for f in parts)
    assert close(model.eppf([2]), top / mass)


def test_a_posterior_after_thousands():
    def weight(x):
        return (
            x**301
            * mpmath.exp(-4 * x)
            / mpmath.rf(x, 2586)
            * mpmath.rf(40, 2586)
            / 40**300
            * mpmath.e**160
        )

    law = GAMMA.numeric(12).given(n=2586, k=300).parameter(theta)
    with mpmath.workdps(20):
        mass = mpmath.quad(weight, [0, 25, 32, 37, 42, 50, 100])
        assert close(law.sf(42), mpmath.quad(weight, [42, 50, 100]) / mass)
        assert close(law.pdf(37), weight(mpmath.mpf(37)) / mass)
        assert close(mpmath.quad(weight, [0, 25, 32, float(law.median())]) / mass, 0.5)


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.species(40).cdf(9),
        lambda model: model.species(40).variance(),
        lambda model: model.species_seen(2, 34).pmf(15),
        lambda model: model.largest_block(34).sf(12),
        lambda model: model.eppf([36, 2, 1]),
    ],
)
@pytest.mark.parametrize("discount", [0, HALF])
def test_folded_and_pointwise_answers_are_averages(ask, discount):
    ours = ask(ex.PitmanYor(theta, discount).integrate(theta, 1, (1, 2)).numeric(8))
    nodes = mpmath.calculus.quadrature.GaussLegendre(mpmath.mp).calc_nodes(2, 53)
    parts = [ex.PitmanYor(Rational(float(x + 3) / 2), discount) for x, _ in nodes]
    weights = [Rational(float(w)) for _, w in nodes]
    mixture = ex.Mixture((w / sum(weights), part) for w, part in zip(weights, parts, strict=True))
    assert close(ours, ask(mixture.numeric(10)), rel=1e-6)


def test_a_poisson_number_of_categories():
    assert f"{POISSON.numeric(12).eppf([2, 1]):.12f}" == "0.113928941257"
    assert sympy.expand(POISSON.eppf([2, 1])) == 6 - 16 / sympy.E
    assert POISSON.given([3]).chance(0).atoms == {1: POISSON.given([3]).parameter(t).pmf(1)}


def test_heavy_tailed_weights_give_gnedins_rule():
    assert ex.verify_equal(SIBUYA, ex.Gnedin(gamma), 5)
    model = SIBUYA.subs(gamma, "1/3")
    assert ex.Gnedin("1/3").species(400).pmf(40) in model.species(400).pmf(40)
    assert model.parameter(t).mean() is oo
    assert SIBUYA.subs(gamma, HALF).parameter(t).interval(0.6) == (1, 8)
    with pytest.raises(ValueError, match="values for gamma"):
        SIBUYA.parameter(t).mean()


@pytest.mark.parametrize(
    "ask",
    [
        lambda model: model.predict([2, 1, 1]).new,
        lambda model: model.species(40).pmf(3),
        lambda model: model.species_seen(1, 40).cdf(1),
        lambda model: model.species_seen(2, 5).variance(),
        lambda model: model.new_species(50, ex.Abundances({1: 2, 40: 1})).mean(),
        lambda model: model.given(ex.Abundances({1: 1, 3: 1})).eppf([2, 1]),
    ],
)
def test_a_finite_sum_is_a_mixture(ask):
    summed = ex.Johnson(t, HALF).sum_over(t, t, (1, 5))
    mixture = ex.Mixture((Rational(size, 15), ex.Johnson(size, HALF)) for size in range(1, 6))
    assert ask(summed) == ask(mixture)


def test_the_posterior_of_a_finite_sum_is_a_table():
    law = ex.Laplace(t).sum_over(t, 1, (1, 3)).given([3, 1]).parameter(t)
    assert law.items() == [(2, HALF), (3, HALF)]


def test_a_joint_density():
    flat = DIE.integrate([p, q], 1, SIMPLEX)
    assert flat.predict([3, 1, 0]).old[0] == Rational(4, 7)
    assert pickle.loads(pickle.dumps(flat)) == flat
    for j in range(3):
        ours, known = (model.given([3, 1, 0]).chance(j) for model in (flat, ex.Laplace(3)))
        assert (ours.sf("1/3"), ours.pdf("1/4")) == (known.sf("1/3"), known.pdf("1/4"))
    symmetric = DIE.integrate([p, q], (p * q * (1 - p - q)) ** (alpha - 1), SIMPLEX)
    assert ex.verify_equal(symmetric.subs(alpha, HALF), ex.Johnson(3, HALF), 4)


def test_the_dirichlet_integral_with_symbolic_counts():
    a, b, c = sympy.symbols("a b c", positive=True, integer=True)
    die = ex.Multinomial([p, (1 - p) * q, (1 - p) * (1 - q)]).integrate(p, 1 - p, (0, 1))
    found = die.integrate(q, 1, (0, 1)).predict([a, b, c]).old[0]
    assert found == (a + 1) / (a + b + c + 3)


def test_the_law_of_a_chance_under_a_density():
    law = ex.Multinomial([p**2, 2 * p * (1 - p), (1 - p) ** 2]).integrate(p, 1, (0, 1)).chance(1)
    assert close(law.cdf("3/8"), 0.5) and close(law.pdf("3/8"), 2)
    # A chance under Ewens's rule, given one observation, is Beta(1, θ).
    assert close(GAMMA.given([1]).chance(0).sf("1/2"), 16 / (4 + mpmath.log(2)) ** 2)


def test_long_samples_draw_the_parameter():
    model = ex.Laplace(t).sum_over(t, t, (1, 2))
    ones = sum(row.max() == 0 for row in model.sample(150, size=300, seed=1))
    assert 70 < ones < 135


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: COIN.integrate(p, (p - HALF) ** 2 - sqrt(2) / 400, (0, 1)), "is negative at p"),
        (lambda: COIN.integrate(p, sympy.DiracDelta(p - HALF), (0, 1)), "Mixture"),
        (lambda: COIN.integrate(p, 1 / (p - HALF) ** 2, (0, 1)), "improper"),
        (lambda: COIN.integrate(p, sqrt(p - HALF), (0, 1)), "cannot"),
        (lambda: COIN.integrate(p, 1, (0, 1 + Rational(1, 10**40))), "the range of p"),
        (lambda: DIE.integrate([p, q], 1, [(0, 1), (0, 1)]), "the range of p and q"),
        (lambda: DIE.integrate([q, p], 1, SIMPLEX[::-1]), "listed before"),
        (lambda: DIE.integrate(q, 1, (0, 1 - p)).integrate(p, 1, (0, 2)), "the range of p"),
        (lambda: DIE.integrate([p, q], p - q, SIMPLEX), "cannot show"),
        (lambda: ex.Ewens(theta).integrate(theta, 1 / theta, (0, oo)), "improper"),
        (lambda: ex.Ewens(theta).integrate(theta, 1 / sqrt(1 + theta**2), (0, oo)), "improper"),
        (lambda: ex.PitmanYor(1, sigma).integrate(sigma, 1, (-(HALF**90), 1)), "sigma >= 0"),
        (lambda: ex.Laplace(t).integrate(t, 1, (1, 3)), "use sum_over"),
        (lambda: ex.Laplace(t).sum_over(t, 1 / t, (1, oo)), "improper"),
        (lambda: ex.Laplace(t).sum_over(t, 1, (0, 3)), "the range of t"),
        (lambda: ex.Laplace(t).sum_over(t, (900 - t) / t**4, (1, oo)), "negative"),
        (lambda: ex.Laplace(t).sum_over(t, 1 / (t * sympy.log(t + 1) ** 2), (1, oo)), "tail"),
        (lambda: ex.Laplace(t).sum_over(t, 1, (1, 10**12)), "ex.limits"),
        (lambda: POISSON.parameter(theta), "no prior on theta"),
        (lambda: ex.Laplace(t).sum_over(t, 1, (1, 2)).given([1, 1, 1]), "probability 0"),
    ],
)
def test_what_is_no_prior_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_rule_that_declares_no_range_is_checked_as_it_answers():
    rule = ex.Rule(old=ex.n_j * p / ex.n, new=1 - p)
    with pytest.raises(ValueError, match="the range of p"):
        rule.integrate(p, 1, (0, "11/10")).eppf([1, 1])
