"""For every family, all routes to a probability agree with its definition."""

import pickle
from collections import Counter, defaultdict
from fractions import Fraction as F
from itertools import product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import FAMILIES, histories, sizes_of

import exchangeable as ex

N = 5
X = sympy.Symbol("x", positive=True)
every_family = pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
NAMED = [family for family in FAMILIES if family.t]
parameters = st.fractions(F(1, 20), F(19, 20), max_denominator=20)


def quick(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def routes(family, x):
    """Each form of the model, with a test of whether its answer is a given Fraction."""
    exact, symbolic = family.model(x), family.model(X)
    yield exact, lambda found, true: found.is_Rational and found == true
    yield symbolic, lambda found, true: found.subs(X, x) == true
    yield (
        exact.numeric(20),
        lambda found, true: true in found and found.upper - found.lower <= true / 10**20,
    )
    if symbolic.free_symbols:
        yield symbolic.subs(X, x), lambda found, true: found == true


def law_of(statistic, law, size, start=()):
    found = defaultdict(F)
    for labels in histories(len(start) + size):
        if labels[: len(start)] == start:
            found[statistic(labels)] += law(labels) / (law(start) if start else 1)
    return {x: p for x, p in found.items() if p}


def assert_integer_law(distribution, true, same):
    items = distribution.items()
    assert [x for x, _ in items] == sorted(true)
    assert all(same(p, true[x]) for x, p in items)
    for x in range(-1, N + 2):
        assert same(distribution.pmf(x), true.get(x, 0))
        assert same(distribution.cdf(x), sum(p for y, p in true.items() if y <= x))
        assert same(distribution.sf(x), sum(p for y, p in true.items() if y > x))
    moments = [sum(p * x**r for x, p in true.items()) for r in range(4)]
    assert all(same(distribution.moment(r), moment) for r, moment in enumerate(moments))
    assert same(distribution.mean(), moments[1])
    assert same(distribution.variance(), moments[2] - moments[1] ** 2)


def test_every_exported_family_is_tested_here():
    exported = [getattr(ex, name) for name in ex.__all__]
    families = {x for x in exported if isinstance(x, type) and issubclass(x, ex.Model)}
    tested = {type(family.model(F(1, 2))) for family in FAMILIES}
    assert families - tested == {ex.Model, ex.GeneralizedGamma}  # That one has no exact answers.


@every_family
@quick(2)
@given(x=parameters)
def test_partitions(family, x):
    law = family.oracle(x)
    shapes = law_of(lambda labels: tuple(sorted(sizes_of(labels), reverse=True)), law, N)
    for model, same in routes(family, x):
        listed = dict(model.partitions(N).items())
        for labels in histories(N):
            partition = ex.SetPartition.from_sequence(labels)
            assert same(listed[partition], law(labels)) if law(labels) else partition not in listed
            assert same(model.eppf(partition), law(labels))
        for labels in histories(N)[::7]:
            assert same(model.eppf(sizes_of(labels)), law(labels))
        vectors = model.abundances(N)
        assert {a.counts for a in vectors.support()} == set(shapes)
        for a in ex.integer_partitions(N):
            assert same(model.sampling_formula(a), shapes.get(a.counts, 0))
            assert same(vectors.pmf(a), shapes.get(a.counts, 0))


@every_family
@quick(2)
@given(x=parameters)
def test_predictions(family, x):
    law = family.oracle(x)
    for model, same in routes(family, x):
        for labels in [*histories(1), *histories(4)]:
            partition = ex.SetPartition.from_sequence(labels)
            if not law(labels):
                with pytest.raises(ValueError, match="probability 0"):
                    model.predict(partition)
                continue
            true = [law((*labels, label)) / law(labels) for label in range(partition.k + 1)]
            old, new = model.predict(partition)
            assert all(same(*pair) for pair in zip([*old, new], true, strict=True))
            assert same(model.predict(partition.abundances).new, true[-1])


@every_family
@quick(1)
@given(x=parameters)
def test_laws_of_statistics(family, x):
    law = family.oracle(x)
    for model, same in routes(family, x):
        assert_integer_law(model.species(N), law_of(lambda h: len(set(h)), law, N), same)
        assert_integer_law(model.largest_block(N), law_of(lambda h: max(sizes_of(h)), law, N), same)
        for r in (1, 2):
            true = law_of(lambda h, r=r: sizes_of(h).count(r), law, N)
            assert_integer_law(model.species_seen(r, N), true, same)
        for start in filter(law, [(0, 0), (0, 1), (0, 1, 0)]):
            true = law_of(lambda h, start=start: len(set(h) - set(start)), law, 3, start)
            data = ex.SetPartition.from_sequence(start)
            assert_integer_law(model.new_species(3, given=data), true, same)


@pytest.mark.parametrize("family", NAMED, ids=lambda family: family.name)
@quick(1)
@given(x=parameters)
def test_named_categories(family, x):
    sequence, t = family.sequence(x), family.t
    outcomes = list(product(range(t), repeat=3))
    vectors = defaultdict(F)
    for s in outcomes:
        vectors[tuple(map(s.count, range(t)))] += sequence(s)
    for model, same in routes(family, x):
        assert all(same(model.sequence_probability(s), sequence(s)) for s in outcomes)
        assert all(same(model.counts_probability(c), p) for c, p in vectors.items())
        assert all(same(p, sequence(s)) for s, p in model.sequences(3).items())
        assert all(same(p, vectors[c]) for c, p in model.frequencies(3).items())
        assert set(model.frequencies(3).support()) == {c for c, p in vectors.items() if p}
        for s in filter(sequence, outcomes[::4]):
            counts = list(map(s.count, range(t)))
            old, new = model.predict(counts)
            assert all(same(old[i], sequence((*s, i)) / sequence(s)) for i in range(t))
            assert same(new, 0)
            true = defaultdict(F)
            for more in product(range(t), repeat=2):
                true[len(set(more) - set(s))] += sequence(s + more) / sequence(s)
            later = model.new_species(2, given=counts)
            assert all(same(later.pmf(j), true[j]) for j in range(3))


@every_family
def test_verification(family):
    model = family.model(X)
    report = ex.verify(model, N, method="enumerate")
    assert report, report
    assert report.set_partitions == len(histories(N))
    assert ex.verify_equal(
        model.subs(X, "2/7") if model.free_symbols else model, family.model(F(2, 7)), N
    )
    if family.t:
        report = ex.verify_sequences(model, 4)
        assert report.normalized and report.exchangeable and report.consistent


@every_family
def test_samples(family):
    law, draws = family.oracle(F(2, 7)), 20_000
    found = Counter(map(tuple, family.model(F(2, 7)).sample(4, size=draws, seed=1).tolist()))
    assert set(found) <= set(histories(4))
    for labels in histories(4):
        p = float(law(labels))
        assert abs(found[labels] - draws * p) <= 5 * (draws * p * (1 - p)) ** 0.5


@pytest.mark.parametrize("family", NAMED, ids=lambda family: family.name)
def test_samples_of_sequences(family):
    sequence, draws = family.sequence(F(2, 7)), 20_000
    rows = family.model(F(2, 7)).sample_sequence(3, size=draws, seed=1)
    found = Counter(map(tuple, rows.tolist()))
    for outcomes in product(range(family.t), repeat=3):
        p = float(sequence(outcomes))
        assert abs(found[outcomes] - draws * p) <= 5 * (draws * p * (1 - p)) ** 0.5


@every_family
def test_models_are_values(family):
    model = family.model(X)
    assert model._repr_latex_().startswith("$")
    with pytest.raises(AttributeError, match="immutable"):
        model.theta = 1
    if not hasattr(model, "function"):
        twin = pickle.loads(pickle.dumps(model))
        assert twin == model and hash(twin) == hash(model) and repr(twin) == repr(model)
        assert twin.eppf([2, 1]) == model.eppf([2, 1])
