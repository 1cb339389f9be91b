"""Named categories: `verify_sequences`, priors and symmetry."""

from fractions import Fraction as F

import mpmath
import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, oo, theta

p, a, b = sympy.symbols("p a b", positive=True)
COIN = ex.Multinomial([p, 1 - p])


def test_johnson_passes_everything():
    report = ex.verify_sequences(ex.Johnson(3, alpha), 5)
    assert report and report.sequences == 243 and report.depends_on == "n_i and N"


def test_a_biased_model_is_not_partition_exchangeable():
    report = ex.verify_sequences(ex.Dirichlet([1, 2, 2]), 4)
    assert report.exchangeable and not report
    assert report.partition_exchangeable.counterexample.partitions == ((0,), (1,))
    assert report.depends_on == "i, n_i and N"


def test_a_markov_chain_is_not_exchangeable():
    def sticky(seen):
        return ["1/2", "1/2"] if not seen else ["2/3", "1/3"][:: 1 - 2 * seen[-1]]

    report = ex.verify_sequences(ex.SequenceRule(2, sticky), 4)
    assert report.normalized and report.consistent
    assert report.exchangeable.counterexample.values == (F(1, 9), F(1, 18))
    assert report.depends_on == "the order of the outcomes"
    with pytest.raises(ValueError, match="counts alone"):
        ex.SequenceRule(2, sticky).predict([1, 1])


def test_a_sequence_law_that_is_neither_normalized_nor_consistent():
    report = ex.verify_sequences(ex.SequenceLaw(2, lambda s: F(1, 2 * len(s))), 4)
    assert report.exchangeable
    assert report.normalized.counterexample.n == report.consistent.counterexample.n == 3


def test_a_mixture_of_johnson_rules_needs_the_partition_vector():
    model = ex.Mixture([("1/2", ex.Johnson(3, 1)), ("1/2", ex.Johnson(3, 5))])
    report = ex.verify_sequences(model, 6)
    assert report.partition_exchangeable and report.depends_on == "n_i and the partition vector"
    first, second = report.sufficientness.counterexample.partitions
    assert len(first) == len(second)
    for history, value in zip(
        (first, second), report.sufficientness.counterexample.values, strict=True
    ):
        assert value in model.predict([history.count(i) for i in range(3)]).old


def test_hintikka_and_niiniluoto_need_a_0():
    pairs = ex.Mixture(
        [
            (
                "1/3",
                ex.SequenceLaw(
                    3,
                    lambda s, x=x: (
                        0
                        if x in s
                        else ex.Laplace(2).sequence_probability(
                            [int(y > min({0, 1, 2} - {x})) for y in s]
                        )
                    ),
                ),
            )
            for x in range(3)
        ]
    )
    model = ex.Mixture([("1/2", pairs), ("1/2", ex.Laplace(3))])
    assert ex.verify_sequences(model, 5).depends_on == "n_i, N and a_0"


def test_the_two_to_one_coin():
    coin = ex.Multinomial(["2/3", "1/3"]).symmetrized()
    assert ex.verify_sequences(coin, 6)
    assert coin.predict([3, 1]).old == (F(3, 5), F(2, 5))


def test_the_die_with_an_unknown_favoured_face():
    die = ex.Multinomial([p, *[(1 - p) / 5] * 5]).integrate(p, 1, ("1/6", 1)).symmetrized()
    assert round(float(die.predict([20, 16, 16, 16, 16, 16]).old[0]), 6) == 0.180603
    assert round(float(die.predict([20, 40, 10, 15, 10, 5]).old[0]), 6) == 0.119608


def test_a_beta_prior_gives_polyas_urn():
    mixture = COIN.integrate(p, p ** (a - 1) * (1 - p) ** (b - 1), (0, 1))
    assert mixture.predict([3, 1]) == ex.Dirichlet([a, b]).predict([3, 1])
    assert mixture.predict([0, 0]).old[0] == a / (a + b)
    jeffreys = COIN.integrate("p", "1/sqrt(p*(1 - p))", (0, 1))
    assert ex.verify_equal(jeffreys, ex.Johnson(2, "1/2"), 5)


@pytest.mark.parametrize(
    "model, symbol, density, interval",
    [
        (COIN, p, 1 + 3 * p**2, ("1/5", "2/3")),
        (COIN, p, sympy.exp(p), (0, 1)),
        (ex.Ewens(theta), theta, 1, (0, 1)),
        (ex.Ewens(theta), theta, 1 / (1 + theta) ** 2, (0, oo)),
    ],
    ids=str,
)
def test_priors_against_quadrature(model, symbol, density, interval):
    ends = [float(sympy.sympify(end)) for end in interval]

    def integral(f):
        return mpmath.quad(sympy.lambdify(symbol, f * density, "mpmath"), ends)

    found = model.integrate(symbol, density, interval).eppf([3, 1])
    assert float(found) == pytest.approx(float(integral(model.eppf([3, 1])) / integral(1)))


@pytest.mark.parametrize(
    "density, interval, message",
    [
        (1, (0, 2), "leaves the range"),
        (1, (1, 0), "a < b"),
        (p - F(1, 100), (0, 1), "not negative"),
        (1 / p, (0, 1), "no finite integral"),
        (0, (0, 1), "no positive integral"),
    ],
)
def test_a_prior_that_is_none(density, interval, message):
    with pytest.raises(ValueError, match=message):
        COIN.integrate(p, density, interval)


def test_de_morgan_predicts_known_discovered_and_new_species():
    old, new = ex.DeMorgan(2, theta).predict([3, 0, 2])
    assert [x * (theta + 7) for x in (*old, new)] == [4, 1, 2, theta]
    assert sum(p for _, p in ex.DeMorgan(2).sequences(4).items()) == 1
    for counts, probability in ex.DeMorgan(1, 2).frequencies(4).items():
        assert ex.DeMorgan(1, 2).counts_probability(counts) == probability


def test_questions_about_names_need_names():
    with pytest.raises(TypeError, match="named categories"):
        ex.verify_sequences(ex.Ewens(1), 3)
    with pytest.raises(ValueError, match="give t a value"):
        ex.verify_sequences(ex.Laplace(ex.t), 3)
    with pytest.raises(ValueError, match="from 0 to t"):
        ex.Laplace(2).sequence_probability([1, 2])
