"""`Distribution`, and the closed forms at sizes where their long-run code is used."""

import pickle
from collections import defaultdict
from fractions import Fraction as F

import flint
import pytest
import sympy

import exchangeable as ex
from exchangeable import k, n, n_j, theta

LARGE = [
    ex.Ewens("7/3"),
    ex.PitmanYor("1/2", "1/3"),
    ex.PitmanYor("-1/4", "1/2"),
    ex.Johnson(7, "2/3"),
    ex.Johnson(3, 2),
    ex.Carnap(6, ex.oo),
    ex.Gnedin("1/3"),
    ex.DeMorgan(3, "1/2"),
    ex.Dirichlet([1, 2, "1/2"]),
    ex.Paintbox(["1/2", "1/5", "1/5"]),
]


def by_summing(model, size, statistic):
    found = defaultdict(int)
    for a, p in model.abundances(size).items():
        found[statistic(a)] += p
    return dict(found)


@pytest.mark.parametrize("model", LARGE, ids=repr)
def test_closed_forms_against_the_sum_over_partition_vectors(model):
    assert dict(model.species(14).items()) == by_summing(model, 14, lambda a: a.k)
    assert dict(model.species_seen(3, 14).items()) == by_summing(model, 14, lambda a: a[3])
    assert dict(model.largest_block(14).items()) == by_summing(model, 14, lambda a: a.counts[0])


@pytest.mark.parametrize("model", LARGE, ids=repr)
def test_enclosures_and_moments_against_the_exact_law(model):
    for ask in (
        lambda m: m.species(120),
        lambda m: m.new_species(70, given=[40, 1, 0]),
        lambda m: m.species_seen(2, 70),
        lambda m: m.largest_block(45),
    ):
        exact, numeric = ask(model), ask(model.numeric(15))
        items = exact.items()
        assert sum(p for _, p in items) == 1
        assert exact.mean() == sum(x * p for x, p in items) and exact.mean() in numeric.mean()
        assert (
            exact.moment(2) == sum(x * x * p for x, p in items)
            and exact.variance() in numeric.variance()
        )
        for x, p in items[:: max(1, len(items) // 3)]:
            assert p == exact.pmf(x) and p in numeric.pmf(x) and exact.sf(x) in numeric.sf(x)


def test_a_long_row_of_stirling_numbers():
    true = sympy.Rational(abs(int(flint.fmpz.stirling_s1(3000, 25))), sympy.factorial(3000))
    assert true in ex.Ewens(1).numeric().species(3000).pmf(25)
    assert ex.Ewens(1).species(3000).pmf(25) == true


def test_hundreds_of_colours():
    p = [F(i, 50_000) for i in range(1, 301)]
    squares, cubes = (sum(x**r for x in p) for r in (2, 3))
    box = ex.Paintbox(p)
    assert box.eppf([2, 1]) == squares - cubes
    assert dict(box.species(6).items()) == by_summing(box, 6, lambda a: a.k)
    assert box.species(50).mean() == sum(1 - (1 - x) ** 50 for x in p) + 50 * (1 - sum(p))


def test_a_users_rule_at_a_real_sample_size():
    reading = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
    assert reading.species(300).pmf(1) == F(2, 301)
    gnedin = ex.Rule.proportional(old=(n_j + 1) * (n - k + theta), new=k * (k - theta))
    assert gnedin.subs(theta, "1/2").eppf([900, 40, 1]) == ex.Gnedin("1/2").eppf([900, 40, 1])


def test_an_impossible_outcome_is_exactly_zero_in_enclosures():
    law = ex.Ewens(ex.Real("pi")).species_seen(1, 25)
    assert law.pmf(24) == 0 and law.support() == [*range(24), 25]


@pytest.mark.parametrize("old", [n_j + 1, n_j * k - F(1, 2), n + 1 - n_j], ids=str)
def test_samples_of_an_affine_rule_that_is_not_exchangeable(old):
    rule = ex.Rule.proportional(old=old, new=k)
    ex.testing.assert_samples_from(rule.sample(6, size=50_000, seed=2), rule)


def test_a_distribution_of_ones_own():
    law = ex.Distribution({0: "1/2", F(1, 2): "1/3", 3: "1/6"})
    assert (law.mean(), law.variance(), law.cdf(0.5), law.sf(0), law.pmf(7)) == (
        F(2, 3),
        F(41, 36),
        F(5, 6),
        F(1, 2),
        0,
    )
    assert law.given(lambda x: x > 0).items() == [(F(1, 2), F(2, 3)), (3, F(1, 3))]
    assert law.map(bool).items() == [(False, F(1, 2)), (True, F(1, 2))]
    assert pickle.loads(pickle.dumps(law)).items() == law.items()
    with pytest.raises(ValueError, match="probability 0"):
        law.given(lambda x: x > 3)
    with pytest.raises(ValueError, match="sum to 1"):
        ex.Distribution({0: 0.5})
    with pytest.raises(ValueError, match="negative"):
        ex.Distribution({0: 2, 1: -1})


def test_outcomes_between_the_integers():
    law = ex.Ewens(1).species(3)
    assert (law.pmf(1.5), law.cdf(1.5), law.cdf(ex.oo), law.sf(-1), law.pmf(2.0)) == (
        0,
        F(1, 3),
        1,
        1,
        F(1, 2),
    )


def test_outcomes_that_are_not_numbers_have_no_mean():
    with pytest.raises(TypeError, match="choose a statistic"):
        ex.Ewens(1).partitions(3).mean()


def test_a_huge_law_is_lazy():
    law = pickle.loads(pickle.dumps(ex.Ewens(theta).partitions(500)))
    assert len(repr(law)) < 100
    assert law.pmf([range(1, 501)]) == ex.Ewens(theta).eppf([500])
