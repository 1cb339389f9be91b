"""Conditioned models, against ratios of the probabilities that define each family."""

import pickle
from collections import Counter, defaultdict
from fractions import Fraction as F
from functools import cache
from itertools import product

import mpmath
import pytest
import sympy
from oracles import FAMILIES, histories, sizes_of

import exchangeable as ex
from exchangeable import alpha, n, sigma, t, theta

X, MORE = F(2, 7), 3
m = sympy.Symbol("m", positive=True, integer=True)
NAMED = [family for family in FAMILIES if family.t]


def by_name(family):
    return family.name


def law_of(statistic, futures):
    found = defaultdict(F)
    for outcomes, p in futures.items():
        found[statistic(outcomes)] += p
    return {x: p for x, p in found.items() if p}


def assert_laws(model, futures, t, seen):
    """`futures` has the probability of each further sequence. `seen` are in the data."""
    assert dict(model.sequences(MORE).items()) == law_of(tuple, futures)
    assert dict(model.partitions(MORE).items()) == law_of(ex.SetPartition.from_sequence, futures)
    assert dict(model.species(MORE).items()) == law_of(lambda x: len(set(x)), futures)
    assert dict(model.new_species(MORE).items()) == law_of(lambda x: len(set(x) - seen), futures)
    assert dict(model.largest_block(MORE).items()) == law_of(lambda x: max(sizes_of(x)), futures)
    assert dict(model.species_seen(1, MORE).items()) == law_of(
        lambda x: sizes_of(x).count(1), futures
    )
    assert model.species(MORE).mean() == sum(len(set(x)) * p for x, p in futures.items())
    twice = sum(sizes_of(x).count(2) * p for x, p in futures.items())
    assert model.species_seen(2, MORE).mean() == twice
    fresh = law_of(lambda x: x[-1] not in {*seen, *x[:-1]}, futures).get(True, 0)
    assert model.discovery(MORE - 1) == fresh and fresh in model.numeric(12).discovery(MORE - 1)
    first = law_of(lambda x: x[0], futures)
    assert list(model.predict().old) == [first.get(j, 0) for j in range(t)]
    for j in range(t):
        assert dict(model.count(j, MORE).items()) == law_of(lambda x, j=j: x.count(j), futures)
    assert all(model.sequence_probability(x) == p for x, p in futures.items())
    assert ex.verify(model, MORE)
    drawn = Counter(map(tuple, model.sample_sequence(MORE, size=2000, seed=1).tolist()))
    for x, p in futures.items():
        assert abs(drawn[x] - 2000 * p) <= 5 * (2000 * p * (1 - p)) ** 0.5 + (p > 0)


@pytest.mark.parametrize("family", FAMILIES, ids=by_name)
def test_species_seen_become_categories(family):
    law = family.oracle(X)
    past = next(filter(law, [(0, 0, 1), (0, 1), (0, 0)]))
    data = ex.SetPartition.from_sequence(past)
    longer = (x for x in histories(len(past) + MORE) if x[: len(past)] == past)
    futures = {x[len(past) :]: law(x) / law(past) for x in longer}
    assert_laws(family.model(X).given(data), futures, data.k, set(past))


@pytest.mark.parametrize("family", NAMED, ids=by_name)
def test_named_categories_stay(family):
    sequence, past = cache(family.sequence(X)), (0, 0, family.t - 1)
    futures = {
        x: sequence(past + x) / sequence(past) for x in product(range(family.t), repeat=MORE)
    }
    counts = [past.count(j) for j in range(family.t)]
    assert_laws(family.model(X).given(counts), futures, family.t, set(past))


def test_symbolic_counts():
    assert ex.Laplace(2).given([n, 0]).counts_probability([m, 0]) == (n + 1) / (m + n + 1)
    assert ex.Laplace(2).given([n, 0]).subs(n, 3) == ex.Laplace(2).given([3, 0])
    assert ex.Johnson(t, alpha).given([3, 1]).predict().old[0] == (alpha + 3) / (alpha * t + 4)


def test_ewens_given_singletons_is_de_morgans_urn():
    assert ex.verify_equal(ex.Ewens(theta).given([1, 1, 1]), ex.DeMorgan(3, theta), 4)
    assert not ex.verify_equal(ex.Ewens(theta).given([2, 1, 1]), ex.DeMorgan(3, theta), 4)


def test_a_second_given_adds_to_the_first():
    model = ex.PitmanYor(theta, sigma)
    assert model.given([2, 1]).given([1, 0, 4]) == model.given([3, 1, 4])
    assert ex.DeMorgan(2).given([1, 0, 3]).given([0, 1, 1, 2]) == ex.DeMorgan(2).given([1, 1, 4, 2])
    birds = ex.Ewens(1).given({"wren": 3, "robin": 1}).given({"tit": 2, "wren": 1})
    assert birds.predict() == ({"wren": F(1, 2), "robin": F(1, 8), "tit": F(1, 4)}, F(1, 8))
    assert pickle.loads(pickle.dumps(birds)) == birds


def test_n_and_k_alone():
    model = ex.PitmanYor(46.3, 0.67).given(n=959, k=473)
    assert round(model.numeric(15).discovery(959), 12) == 0.289657264259
    assert model.new_species(959).interval(0.95) == (272, 343)
    for refused in (model.predict, lambda: model.species(3), lambda: model.eppf([2])):
        with pytest.raises(ValueError, match="n and k do not determine"):
            refused()
    with pytest.raises(ValueError, match="n and k do not determine"):
        ex.Paintbox(["1/2", "1/3"]).given(n=4, k=2).discovery()


def test_n_and_k_weigh_a_mixture_by_the_law_of_k():
    mixture = ex.Mixture([("1/3", ex.PitmanYor(1, "1/2")), ("2/3", ex.Gnedin("1/4"))])
    both = mixture.partitions(5).given(lambda x: x.restrict(4).k == 2)
    assert mixture.given(n=4, k=2).discovery() == both.expect(lambda x: x.k == 3)


def test_a_fit_is_data():
    assert ex.Ewens(1).given(ex.fit_ewens(n=10, k=4)) == ex.Ewens(1).given(n=10, k=4)
    assert ex.Ewens(1).given(ex.fit_ewens([5, 3, 1, 1])).predict().old[0] == F(5, 11)


def test_universal_laws():
    laws = [("1/4", ex.Multinomial([1, 0])), ("1/4", ex.Multinomial([0, 1]))]
    jeffreys = ex.Mixture([*laws, ("1/2", ex.Laplace(2))])
    assert jeffreys.given([n, 0]).weights == ((n + 1) / (n + 3), 0, 2 / (n + 3))
    assert jeffreys.given([5, 0]).chance(0).sf("999/1000") > F(3, 4)
    hintikka = ex.Hintikka(3, ["3/7", "3/7", "1/7"], 1).given([3, 1, 0])
    assert hintikka.weights == (0, F(3, 4), F(1, 4)) and hintikka.predict().old[2] == F(1, 28)
    assert hintikka.chance(2).cdf(0) == F(3, 4)


@pytest.mark.parametrize("family", NAMED, ids=by_name)
def test_the_moments_of_a_chance_are_the_probabilities_of_runs(family):
    model = family.model(X).given([1, *[0] * (family.t - 1)])
    if family.name.startswith("Sequence"):
        with pytest.raises(ValueError, match="not known"):
            model.chance(0)
        return
    for j, r in product(range(family.t), (1, 3)):
        assert model.chance(j).moment(r) == model.sequence_probability([j] * r)


def test_the_chance_of_a_species_seen():
    chance = ex.PitmanYor(2, "1/3").given([4, 1]).chance(0)
    true = mpmath.betainc(mpmath.mpf(11) / 3, mpmath.mpf(10) / 3, 0, 0.4, regularized=True)
    assert float(chance.cdf(0.4)) == pytest.approx(float(true))


def test_a_rule_that_is_not_exchangeable():
    rule = ex.Rule.proportional(old=ex.n_j + 1, new=1).given([2, 1])
    assert rule.sequence_probability([0, 2]) == F(3, 6) * F(1, 7)
    assert rule.sequence_probability([2, 0]) == F(1, 6) * F(3, 8)
    assert ex.verify(rule, 3).exchangeable.holds is False


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ex.Multinomial([1, 0]).given([1, 1]), "probability 0"),
        (lambda: ex.Carnap(2, 0).given([1, 1]), "probability 0"),
        (lambda: ex.Laplace(2).given(n=5, k=3), "probability 0"),
        (lambda: ex.Ewens(1).given(n=2, k=3), "k <= n"),
        (lambda: ex.Ewens(1).given(n=2), "both n= and k="),
        (lambda: ex.Ewens(1).given([1], n=1, k=1), "either counts"),
    ],
)
def test_bad_data(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_positions_that_a_zero_has_moved_are_refused():
    model = ex.PitmanYor(1, "1/2")
    for first in (model.given([2, 0, 1]), model.given([2]).given([0, 0, 1])):
        assert first.predict().old == (F(3, 8), F(1, 8)) and first.given([1]).discovery() == F(2, 5)
        with pytest.raises(ValueError, match="mappings from words"):
            first.given([1]).given([0, 0, 1])
    assert model.given({0: 2, 1: 0, 2: 1}).given({2: 1}).discovery() == F(2, 5)
    with pytest.raises(ValueError, match="had a zero"):
        ex.DeMorgan(2).given({5: 3}).given({5: 1})


def test_a_count_that_may_be_zero():
    r = sympy.Symbol("r", nonnegative=True, integer=True)
    assert ex.Laplace(2).given([r, n - r]).predict().old[0] == (r + 1) / (n + 2)
    for ask in (
        lambda: ex.Laplace(2).given([n, r]).new_species(1),
        lambda: ex.Hintikka(2, ["1/2", "1/2"], 1).given([n, r]),
    ):
        with pytest.raises(ValueError, match="may be 0"):
            ask()
    jeffreys = ex.Mixture([("1/2", ex.Multinomial([1, 0])), ("1/2", ex.Laplace(2))])
    assert jeffreys.given([m, n - m]).predict().old[0] == (m + 1) / (n + 2)


def test_ends_of_ranges():
    assert ex.Ewens(1).given([0, 0]) == ex.Ewens(1).given(n=0, k=0) == ex.Ewens(1)
    assert ex.PitmanYor(0, 0).given([3]).sequences(2).items() == [((0, 0), 1)]
    assert ex.Laplace(t).given([3, 1, 0]).subs(t=2).predict().old == (F(2, 3), F(1, 3))
    assert ex.Laplace(3).given({"a": 2}).predict() == ({"a": F(3, 5)}, F(2, 5))
    assert ex.Ewens(1).given({"new 1": 2}).sequences(1).support() == [("new 1",), ("new 2",)]
    mean = ex.PitmanYor(1, "1/3").given([2, 1]).species(m).mean()
    assert mean.subs(m, 4) == ex.PitmanYor(1, "1/3").given([2, 1]).species(4).expect(int)


def test_one_category_has_one_order():
    sticky = ex.SequenceRule(2, lambda x: [F(9, 10), F(1, 10)] if x[-1:] == (0,) else [0.5, 0.5])
    assert sticky.given([2, 0]).sequence_probability([1, 1]) == F(1, 20)


def test_components_must_agree_on_what_is_new():
    mixture = ex.Mixture([("1/3", ex.Laplace(3).given([1, 0, 2])), ("2/3", ex.Laplace(3))])
    with pytest.raises(ValueError, match="different species"):
        mixture.new_species(3)


def test_latex_names_the_labelled_data_and_the_posterior():
    coin = ex.Laplace(2).named(["50%", "T"]).given([3, 1])
    assert r"\text{50\%}\colon 3, \text{T}\colon 1" in ex.latex(coin)
    assert ex.latex(coin.chance("T")) == r"\operatorname{Beta}\left(2, 4\right)"
    either = ex.Mixture([("1/2", ex.Laplace(2)), ("1/2", ex.Multinomial([1, 0]))])
    with pytest.raises(TypeError, match="pdf"):
        ex.latex(either.chance(0))
