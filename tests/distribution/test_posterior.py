"""Posteriors and co-clustering, against Bayes's rule summed over every set partition."""

import math
import pickle
from fractions import Fraction as F
from itertools import product

import mpmath
import pytest
import sympy
from oracles import FAMILIES, by_formulas, histories, pitman_yor

import exchangeable as ex
from exchangeable import k, n, n_j, theta

FLIPS = (1, 0, 1, 1, 0)
X = F(1, 3)


def coins(labels):
    """Each block flips its own coin, whose bias is uniform."""
    likelihood = F(1)
    for label in set(labels):
        flips = [flip for flip, own in zip(FLIPS, labels, strict=False) if own == label]
        likelihood /= (len(flips) + 1) * math.comb(len(flips), sum(flips))
    return likelihood


def bayes(prior, likelihood, size):
    joint = {labels: prior(labels) * likelihood(labels) for labels in histories(size)}
    evidence = sum(joint.values())
    return {labels: p / evidence for labels, p in joint.items() if p}


def together(law, size):
    return [
        [sum(p for labels, p in law.items() if labels[i] == labels[j]) for j in range(size)]
        for i in range(size)
    ]


def check(posterior, expected, size):
    assert {x.labels: p for x, p in posterior.items()} == expected
    assert posterior.co_clustering().tolist() == together(expected, size)


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_every_prior(family):
    posterior = family.model(X).posterior(lambda x: coins(x.labels), 4)
    check(posterior, bayes(family.oracle(X), coins, 4), 4)


def test_a_prior_that_is_not_exchangeable():
    rule = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
    prior = by_formulas(lambda x, n, k: F(x + 1, n + k + 1), lambda n, k: F(1, n + k + 1))
    check(rule.posterior(lambda x: coins(x.labels), 5), bayes(prior, coins, 5), 5)


def test_against_a_finite_mixture_with_named_components():
    """Every assignment to three components is summed, with no partition in sight."""
    weights = (F(1, 2), F(1, 3), F(1, 6))
    joint = {z: math.prod(weights[i] for i in z) * coins(z) for z in product(range(3), repeat=5)}
    law = {z: p / sum(joint.values()) for z, p in joint.items()}
    posterior = ex.Multinomial(weights).posterior(lambda x: coins(x.labels), 5)
    assert posterior.co_clustering().tolist() == together(law, 5)


def test_a_constraint_is_a_likelihood_of_true_and_false():
    posterior = ex.Ewens(2).posterior(lambda x: x.labels[0] != x.labels[3], 4)
    check(posterior, bayes(pitman_yor(2, 0), lambda x: x[0] != x[3], 4), 4)
    assert posterior.pmf([[1, 4], [2, 3]]) == posterior.pmf([[1, 2]]) == 0


def test_symbols_in_the_prior_and_the_likelihood():
    tilt = sympy.Symbol("tilt", positive=True)
    posterior = ex.Ewens(theta).posterior(lambda x: coins(x.labels) * tilt**x.k, 4)
    for a, b in [(1, 1), (F(2, 7), 5)]:
        expected = together(bayes(pitman_yor(a * b, 0), coins, 4), 4)
        assert posterior.co_clustering().subs({theta: a, tilt: b}).tolist() == expected


def test_a_flat_likelihood_leaves_the_prior():
    matrix = ex.Ewens(theta).posterior(lambda x: 7, 3).co_clustering()
    assert matrix == sympy.Matrix(3, 3, lambda i, j: 1 if i == j else 1 / (theta + 1))


def test_a_numeric_prior_encloses_the_exact_answer():
    matrix = ex.Ewens(2).numeric(20).posterior(lambda x: coins(x.labels), 5).co_clustering()
    expected = together(bayes(pitman_yor(2, 0), coins, 5), 5)
    for i, j in product(range(5), repeat=2):
        assert expected[i][j] in matrix[i][j]
        assert matrix[i][j].upper - matrix[i][j].lower < F(1, 10**20)


@pytest.mark.parametrize("exp", [lambda x: sympy.exp(x), lambda x: ex.Real(x).exp()])
def test_likelihoods_far_below_the_range_of_floats(exp):
    def log_likelihood(labels):
        return -5000 - labels.count(labels[-1]) - 2 * labels[1]

    matrix = ex.Ewens(1).posterior(lambda x: exp(log_likelihood(x.labels)), 3).co_clustering()
    law = bayes(lambda x: float(pitman_yor(1, 0)(x)), lambda x: mpmath.exp(log_likelihood(x)), 3)
    found = matrix if isinstance(matrix, list) else matrix.tolist()
    for row, expected in zip(found, together(law, 3), strict=True):
        assert list(map(float, row)) == pytest.approx(list(map(float, expected)), rel=1e-12)


def test_the_likelihood_is_asked_once_about_each_possible_partition():
    asked = []
    posterior = ex.Laplace(2).posterior(lambda x: asked.append(x.labels) or 1, 4)
    posterior.co_clustering()
    assert sorted(asked) == [x for x in histories(4) if max(x) < 2]
    assert pickle.loads(pickle.dumps(posterior)).items() == posterior.items()


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: ex.Ewens(1).posterior(lambda x: -x.k, 3), ValueError, "is it a logarithm"),
        (lambda: ex.Laplace(2).posterior(lambda x: x.k > 2, 3), ValueError, "is 0 for every"),
        (lambda: ex.Ewens(1).posterior(lambda x: x.k / 3, 3), ValueError, "ex.Real"),
        (lambda: ex.Ewens(1).posterior(lambda x: None, 3), TypeError, "the likelihood of"),
        (lambda: ex.Ewens(1).posterior(len, 30), ex.TooLarge, "set partitions"),
        (lambda: ex.Ewens(1).species(3).co_clustering(), TypeError, "set partitions"),
    ],
)
def test_bad_arguments(call, error, words):
    with pytest.raises(error, match=words):
        call()
