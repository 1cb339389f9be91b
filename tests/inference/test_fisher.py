"""Fisher's series against sums of its defining Poisson means in mpmath."""

import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy

import exchangeable as ex
from exchangeable import theta

eta, nu = sympy.symbols("eta nu")
PARAMETERS = [("5/2", "3/10", x) for x in ("0", "-1/2", "-9/10", "1/1000", "1/3", "4")]
TERMS = range(1, 130)


@pytest.fixture(autouse=True)
def forty_digits():
    with mpmath.workdps(40):
        yield


def number(x):
    return x.to_mpmath() if isinstance(x, ex.Real) else mpmath.mpf(str(sympy.N(x, 40)))


def close(x, y):
    return abs(number(x) - y) <= 1e-27 * abs(y)


def means(parameters):
    th, et, v = (number(sympy.Rational(x)) for x in parameters)
    return {r: th * mpmath.gamma(r + v) * et**r / mpmath.factorial(r) for r in TERMS}


def poisson_probability(mu, shape):
    terms = (mu[r] ** a / mpmath.factorial(a) for r, a in shape.items())
    return mpmath.exp(-sum(mu.values())) * mpmath.fprod(terms)


def forms(parameters):
    exact = ex.NegativeBinomialSeries(*parameters)
    return [exact, exact.numeric(), ex.NegativeBinomialSeries(*map(ex.Real, parameters))]


@pytest.mark.parametrize("parameters", PARAMETERS)
def test_formulas_agree_with_sums_of_the_poisson_means(parameters):
    mu, shape = means(parameters), ex.Abundances({1: 3, 4: 2})
    for model in forms(parameters):
        assert close(model.expected(7), mu[7])
        assert close(model.expected_species(), sum(mu.values()))
        assert close(model.species_variance(), sum(mu.values()))
        assert close(model.expected_size(), sum(r * mu[r] for r in TERMS))
        assert close(model.covariance(), sum(r * mu[r] for r in TERMS))
        assert close(model.size_variance(), sum(r * r * mu[r] for r in TERMS))
        assert close(model.intensity(0), mu[1])
        assert close(model.intensity(4), 5 * mu[5] / mu[4])
        assert close(model.probability([4, 0, 1, 4, 1, 1]), poisson_probability(mu, shape))
        assert close(model.probability([]), mpmath.exp(-sum(mu.values())))


@pytest.mark.parametrize("parameters", PARAMETERS)
def test_given_is_the_conditional_law(parameters):
    mu = means(parameters)
    joint = {shape: poisson_probability(mu, shape) for shape in ex.integer_partitions(5)}
    for model in forms(parameters):
        law = model.given(5)
        assert all(close(p, joint[shape] / sum(joint.values())) for shape, p in law.items())
        assert len(law.items()) == 7
        assert close(law.pmf([3, 2]), joint[ex.Abundances({2: 1, 3: 1})] / sum(joint.values()))
        assert law.pmf([3, 1]) == 0
        assert model.given(0).pmf([]) == 1


def test_given_is_accurate_far_past_the_range_of_floats():
    model, shape = ex.NegativeBinomialSeries(40, "1/2", 1), ex.Abundances({1: 100, 10: 30})
    assert model.given(400).pmf(shape) in model.numeric().given(400).pmf(shape)


@pytest.mark.parametrize("parameters", PARAMETERS[:4])
def test_information_is_the_covariance_of_the_scores(parameters):
    mu = means(parameters)
    th, et, v = (number(sympy.Rational(x)) for x in parameters)
    scores = {r: (1 / th, r / et, mpmath.digamma(r + v)) for r in TERMS}
    exact, numeric, _ = (model.information() for model in forms(parameters))
    exact = exact.replace(
        sympy.Sum, lambda f, at: sum(f.subs(at[0], r).n(40) for r in range(1, 70))
    )
    for i in range(3):
        for j in range(3):
            wanted = sum(mu[r] * scores[r][i] * scores[r][j] for r in TERMS)
            assert close(numeric[i][j], wanted) and close(exact[i, j], wanted)


@pytest.mark.parametrize("parameters", PARAMETERS)
def test_less_effort_is_binomial_thinning(parameters):
    mu, kept = means(parameters), mpmath.mpf(1) / 4
    thinned = sum(mu[r] * mpmath.binomial(r, 2) * kept**2 * (1 - kept) ** (r - 2) for r in TERMS)
    for model in forms(parameters):
        assert close(model.with_effort(0.25).expected(2), thinned)


def test_symbolic_answers_are_the_printed_ones():
    model = ex.LogSeries(theta, eta)
    assert model.expected(ex.n) == theta * eta**ex.n / ex.n
    assert model.expected_species() == -theta * sympy.log(1 - eta)
    assert (model.intensity(0), model.intensity(3)) == (theta * eta, 3 * eta)
    assert model.information().shape == (2, 2)
    assert model.with_effort(2) == ex.LogSeries(theta, 2 * eta / (1 + eta))


def test_substituting_zero_for_nu_gives_the_log_series():
    model = ex.NegativeBinomialSeries(theta, eta, nu)
    assert model.subs(nu, 0).expected_species() == -theta * sympy.log(1 - eta)
    assert model.subs({"nu": 1}, theta=2, eta=Fraction(1, 2)).expected_species() == 2
    with pytest.raises(ValueError, match="no symbol sigma"):
        model.subs(sigma=1)
    with pytest.raises(ValueError, match="0 < eta < 1"):
        model.subs(eta=1)
    with pytest.raises(ValueError, match="needs a value for eta, nu, theta"):
        model.numeric()


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ((0, 0.5, 0), "theta"),
        ((-theta, 0.5, 0), "theta"),
        ((1, 0, 0), "eta"),
        ((1, 1, 0), "eta"),
        ((1, ex.Real(2), 0), "eta"),
        ((1, 0.5, -1), "nu"),
    ],
)
def test_parameters_outside_their_range_are_named(parameters, name):
    with pytest.raises(ValueError, match=rf"needs (0 < )?{name} "):
        ex.NegativeBinomialSeries(*parameters)


def test_bad_questions_are_refused():
    model = ex.NegativeBinomialSeries(3, 0.5, 0.5)
    with pytest.raises(ValueError, match="r must be at least 1"):
        model.expected(0)
    with pytest.raises(ValueError, match="effort must be positive"):
        model.with_effort(0)
    for huge in (
        lambda: model.expected(10**11),
        lambda: model.given(10**11).pmf([10**11]),
        lambda: model.numeric().given(10**11).pmf([10**11]),
        lambda: model.given(200).items(),
        lambda: ex.NegativeBinomialSeries(1, 0.5, 10**9).expected(1),
        lambda: ex.NegativeBinomialSeries(1, 0.999999999, 0.5).numeric().information(),
    ):
        with pytest.raises(ex.TooLarge):
            huge()
    assert model.numeric().expected(10**11) > 0


def test_models_and_their_laws_pickle():
    for model in (ex.LogSeries(theta, eta), *forms(PARAMETERS[1])):
        assert pickle.loads(pickle.dumps(model)) == model
        law = model.given(3)
        assert repr(pickle.loads(pickle.dumps(law)).items()) == repr(law.items())
