"""Models with named categories are compared by name, and a verdict says when they are not."""

from fractions import Fraction as F
from itertools import product

import pytest

import exchangeable as ex
from exchangeable import alpha, t, testing, theta

HEADS, TAILS = ex.Multinomial(["1/10", "9/10"]), ex.Multinomial(["9/10", "1/10"])


def first_is_zero(seen):
    """Laplace's rule, but for the first outcome."""
    return [F(seen.count(i) + 1, len(seen) + 2) for i in (0, 1)] if seen else [1, 0]


@pytest.mark.parametrize("compare", [ex.prove_equal, lambda *x, **y: ex.verify_equal(*x, 4, **y)])
def test_two_coins(compare):
    found = compare(HEADS, TAILS).counterexample
    assert (found.n, found.partitions, found.values) == (1, ((0,),), (F(1, 10), F(9, 10)))
    forgetful = compare(HEADS, TAILS, names=False)
    assert forgetful and str(forgetful).endswith("with names forgotten")
    assert str(compare(HEADS, ex.Paintbox(["1/10", "9/10"]))).endswith("with names forgotten")
    assert compare(HEADS, HEADS) and "forgotten" not in str(compare(HEADS, HEADS))
    assert compare(HEADS.named(["H", "T"]), TAILS.named(["T", "H"]))
    found = compare(HEADS.named(["H", "T"]), HEADS.named(["T", "H"])).counterexample
    assert found.partitions == (("H",),)
    assert not compare(ex.Laplace(2).named(["H", "T"]), ex.Laplace(2).named(["H", "edge"]))
    assert compare(ex.Carnap(2, 0), ex.Carnap(3, 0)).counterexample.values == (F(1, 2), F(1, 3))
    assert compare(ex.Johnson(t, alpha), ex.Carnap(t, t * alpha))
    with pytest.raises(TypeError, match="names must be"):
        compare(HEADS, TAILS, names="no")


def test_the_assertion_compares_by_name():
    for n in (None, 3):
        with pytest.raises(AssertionError, match="not equal at n = 1"):
            testing.assert_same_law(HEADS, TAILS, n)
        testing.assert_same_law(HEADS, TAILS, n, names=False)


def test_a_category_that_one_model_lacks_has_probability_zero():
    assert ex.verify_equal(HEADS, ex.Multinomial(["1/10", "9/10", 0]), 4, "enumerate")
    assert ex.verify_equal(ex.DeMorgan(2), ex.Laplace(2), 3).counterexample.n == 1


def test_categories_that_cannot_be_listed_leave_the_names_undecided():
    model = ex.DeMorgan(t, theta)
    assert "names=False" in str(ex.verify_equal(model, model, 3))
    assert ex.verify_equal(model, model, 3).holds is None
    assert ex.verify_equal(model, model, 3, names=False)


@pytest.mark.parametrize(
    "other", [TAILS, ex.Dirichlet([1, 2, 3]), ex.SequenceRule(2, first_is_zero)], ids=str
)
def test_total_variation_is_over_sequences(other):
    p, q = dict(HEADS.sequences(3).items()), dict(other.sequences(3).items())
    expected = sum(abs(p.get(x, 0) - q.get(x, 0)) for x in product(range(3), repeat=3)) / 2
    assert ex.total_variation(HEADS, other, 3) == expected > 0
    assert ex.total_variation(HEADS, TAILS, 3, names=False) == 0


def test_counts_under_other_labels_are_not_compared_by_position():
    first, second = HEADS.named(["H", "T"]), HEADS.named(["T", "H"])
    with pytest.raises(ValueError, match="Pass the two models"):
        ex.total_variation(first.frequencies(1), second.frequencies(1))
    assert ex.total_variation(first, second, 1) == F(4, 5)


def test_a_sequence_rule_is_checked_on_its_sequences():
    rule = ex.SequenceRule(2, first_is_zero)
    for report in (ex.verify(rule, 4), ex.prove(rule)):
        assert report.exchangeable.counterexample.partitions == ((0, 1), (1, 0))
    assert "16 sequences" in ex.verify(rule, 4).covered
    assert ex.verify(HEADS, 3).covered.endswith("with names forgotten")


def test_the_headline_says_what_holds_and_what_does_not():
    headline = str(ex.verify_sequences(ex.Dirichlet([1, 2]), 3)).splitlines()[0]
    assert headline.endswith(
        "an exchangeable law, but not partition exchangeable and not predicted from n_i and N alone"
    )
    assert "FAILED" not in str(ex.verify_sequences(ex.DeMorgan(2), 3))
    assert "FAILED" in str(ex.verify_sequences(ex.SequenceRule(2, first_is_zero), 3))


def test_draws_from_categories_that_differ():
    draws = HEADS.sample_sequence(12, 2000, seed=1)
    with pytest.raises(ValueError, match="names=True"):
        testing.assert_samples_from(draws, TAILS)
    assert "names forgotten" in str(testing.assert_samples_from(draws, TAILS, names=False))
    assert "each item's category" in testing.assert_samples_from(draws, HEADS, names=True).tested
    with pytest.raises(AssertionError, match="not from"):
        testing.assert_samples_from(draws, TAILS, names=True)
    letters = [["HT"[x] for x in row] for row in draws]
    testing.assert_samples_from(letters, HEADS.named(["H", "T"]), names=True)
    testing.assert_samples_from(letters, TAILS, names=["T", "H"])
    with pytest.raises(AssertionError, match="probability 0"):
        testing.assert_samples_from(letters, HEADS, names=True)
    with pytest.raises(TypeError, match="no named categories"):
        testing.assert_samples_from(draws, ex.Ewens(1), names=True)


def test_draws_with_species_that_have_no_name():
    draws = ex.DeMorgan(2).sample_sequence(5, 3000, seed=2)
    testing.assert_samples_from(draws, ex.DeMorgan(2), names=True)
    with pytest.raises(AssertionError):
        testing.assert_samples_from(draws, ex.DeMorgan(2), names=[0, 2])


@pytest.mark.parametrize("compare", [ex.total_variation, ex.prove_equal])
def test_laws_by_position_are_not_compared_under_other_labels(compare):
    coin = ex.Multinomial(["1/10", "9/10"])
    with pytest.raises(ValueError, match="labels differ"):
        compare(coin.named("HT").frequencies(2), coin.named("TH").frequencies(2))
