"""No answer comes from something that is not a law, and a family's come from its formulas."""

from fractions import Fraction as F

import pytest
import sympy
from oracles import FAMILIES, histories, sizes_of

import exchangeable as ex
from exchangeable import k, n, n_j, theta

NO_LAWS = {
    "too much": ex.Rule(old=n_j / (n + 1), new=5 / (n + 1)),
    "too little": ex.Rule(old=n_j / (n + 2), new=1 / (n + 2)),
    "in a symbol": ex.Rule(old=n_j / (n + theta), new=2 * theta / (n + theta)),
    "negative": ex.Rule.proportional(old=n_j + 1, new=F(3, 2) - k),
    "a function": ex.Rule.from_function(lambda sizes: [1] * (len(sizes) + 1)),
    "Gibbs": ex.Gibbs(theta**k / sympy.rf(theta, n), "1/2"),
    "Gibbs, a function": ex.Gibbs(lambda size, species: species**size, 0),
    "EPPF": ex.EPPF(len),
    "Law": ex.Law(len),
    "SequenceRule": ex.SequenceRule(3, lambda seen: [1, 1, 1]),
    "a mixture": ex.Mixture([("1/2", ex.Law(len)), ("1/2", ex.Ewens(1))]),
}
QUESTIONS = {
    "eppf": lambda model: model.eppf([1, 1, 1]),
    "one partition": lambda model: model.eppf(ex.SetPartition([[1], [2], [3]])),
    "sampling_formula": lambda model: model.sampling_formula([1, 1, 1]),
    "predict": lambda model: model.predict([1, 1, 1]),
    "given": lambda model: model.given([1, 1, 1]).predict(),
    "species": lambda model: model.species(3).items(),
    "abundances": lambda model: model.abundances(3).items(),
    "largest_block": lambda model: model.largest_block(3).mean(),
}


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("model", NO_LAWS)
def test_what_is_no_law_is_refused(model, question):
    with pytest.raises(ValueError, match="no distribution"):
        QUESTIONS[question](NO_LAWS[model])


def test_an_inconsistent_law_has_probabilities_but_no_predictions():
    uniform = ex.Law(lambda x: F(1, ex.bell(x.n)))
    assert uniform.eppf([1, 1, 1]) == F(1, 5)
    with pytest.raises(ValueError, match="sum to 4/3"):
        uniform.predict([1, 1, 1])


def test_two_negative_factors_make_no_probability():
    with pytest.raises(ValueError, match="negative"):
        ex.Rule.proportional(old=n_j + 1, new=F(5, 2) - k).eppf([1] * 5)


def test_long_data_are_checked_to_the_end():
    def row(sizes):
        full = sizes[0] >= 700
        return [0 if full else F(1, 2), *[0] * (len(sizes) - 1), 1 if full else F(1, 2)]

    rule = ex.Rule.from_function(row)
    assert rule.predict([700, *[1] * 299]).new == 1
    with pytest.raises(ValueError, match=r"probability 0|Following every"):
        rule.predict([701, *[1] * 299])


def test_a_rational_rule_is_checked_at_any_length():
    # Each species is full at a million. This is sampling without replacement.
    full = 10**6
    rule = ex.Rule.proportional(old=full - n_j, new=full * (3 - k))
    assert rule.predict([full - 1, 5]).old[0] == F(1, 2 * full - 4)
    with pytest.raises(ValueError, match=r"probability 0|Following every"):
        rule.predict([full + 2, 5])


def test_a_removable_pole_is_refused_by_every_question():
    hidden = sympy.expand((n - 3) * n_j) / sympy.expand((n - 3) * (n + 1))
    rule = ex.Rule(old=hidden, new=1 / (n + 1))
    assert rule.species(3).mean() == F(11, 6)
    for ask in (
        lambda: rule.species(5).mean(),
        lambda: rule.species(5).pmf(5),
        lambda: rule.species_seen(1, 5).mean(),
        lambda: rule.largest_block(5).cdf(2),
        lambda: rule.eppf([50]),
        lambda: rule.predict([5000]),
        lambda: rule.sample(5),
    ):
        with pytest.raises(ValueError, match="divides by zero"):
            ask()


def test_a_family_is_its_formulas():
    class Doubled(ex.Ewens):
        def _old(self, n_j, n, k):
            return n_j / (n + 2 * self._theta)

        def _new(self, n, k):
            return 2 * self._theta / (n + 2 * self._theta)

        def _species_weight(self, n, k):
            return ex.Ewens(2 * self.theta)._species_weight(n, k)

    doubled, true = Doubled(3), ex.Ewens(6)
    assert doubled.species(5).mean() == true.species(5).mean() != ex.Ewens(3).species(5).mean()
    assert doubled.largest_block(5).items() == true.largest_block(5).items()
    assert doubled.sample(30, seed=1) == true.sample(30, seed=1)
    assert doubled.given([2, 1]).eppf([2]) == true.given([2, 1]).eppf([2])


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_joint_moments_and_the_law_given_k(family):
    model, law = family.model(F(2, 7)), family.oracle(F(2, 7))
    shapes = [(sizes_of(x), law(x)) for x in histories(5)]
    true = sum(p * x.count(1) * (x.count(1) - 1) * x.count(3) for x, p in shapes)
    assert model.abundances(5).factorial_moment({1: 2, 3: 1}) == true
    if not (whole := sum(p for x, p in shapes if len(x) == 2)):
        with pytest.raises(ValueError, match="probability 0"):
            model.abundances(5, 2)
        return
    uneven = sum(p for x, p in shapes if sorted(x) == [1, 4])
    assert model.abundances(5, k=2).pmf([4, 1]) == uneven / whole
    if family.t:
        listed, vectors = model.frequencies(3).items(), model.frequencies(3)
        assert vectors.mean()[0] == sum(x[0] * p for x, p in listed) == model.count(0, 3).mean()
        assert vectors.covariance()[0, 0] == model.count(0, 3).variance()


def test_the_sunrise_at_any_count():
    assert ex.Laplace(2).counts_probability([10**12, 0]) == F(1, 10**12 + 1)
    assert ex.Dirichlet([1, 1]).given([10**12, 0]).predict().old[1] == F(1, 10**12 + 2)
