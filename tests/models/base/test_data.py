"""Counts, outcomes and labels are read as they were meant, or refused."""

import pickle
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy

import exchangeable as ex
from exchangeable import k, n, n_j, theta

POLYA = ex.Dirichlet([1, 5])


@pytest.mark.parametrize("dtype", [int, "category", bool, float, "Int64", "boolean"])
def test_value_counts_are_read_by_their_index(dtype):
    counts = pd.Series([1, 1, 1, 0]).astype(dtype).value_counts()
    assert POLYA.predict(counts).old == (F(4, 5), F(1, 5))
    assert POLYA.counts_probability(counts) == POLYA.counts_probability([1, 3])
    assert ex.Laplace(2).given(counts).predict().old == (F(1, 3), F(2, 3))


def test_an_index_of_words_needs_labels():
    counts = pd.Series(list("TTTH")).value_counts()
    with pytest.raises(ValueError, match=r"\.named"):
        POLYA.predict(counts)
    assert POLYA.named("HT").predict(counts)["T"] == F(4, 5)


@pytest.mark.parametrize(
    "labels",
    [
        ["a", None],
        ["a", pd.NA],
        [pd.Timestamp(0), pd.NaT],
        pd.Series([1, None], dtype="Int64"),
        np.array([1, np.nan], np.float32),
        np.ma.array([1, 2], mask=[0, 1]),
    ],
    ids=str,
)
def test_a_missing_observation_is_no_species(labels):
    for read in (ex.Abundances.from_sequence, ex.SetPartition.from_sequence):
        with pytest.raises(ValueError, match="missing"):
            read(labels)


def test_a_missing_label_has_no_count():
    for counts in (Counter(["a", None]), pd.Series(["a", None]).value_counts(dropna=False)):
        with pytest.raises(ValueError, match="missing"):
            ex.Ewens(1).predict(counts)


@pytest.mark.parametrize(
    "outcomes", [{0: 3, 1: 1}, {0, 1}, pd.DataFrame({0: [1], 1: [0]})], ids=str
)
def test_what_is_no_sequence_is_refused(outcomes):
    for read in (ex.Laplace(2).sequence_probability, ex.Abundances.from_sequence):
        with pytest.raises(TypeError, match="one label for each observation"):
            read(outcomes)


def test_a_partition_vector_is_not_taken_for_counts():
    law = ex.Ewens(1).abundances(10)
    with pytest.raises(ValueError, match="from_vector"):
        law.pmf((2, 1, 2, 0, 0))
    assert law.pmf(ex.Abundances.from_vector((2, 1, 2, 0, 0))) == F(1, 72)


def test_a_component_of_weight_zero_takes_no_names_away():
    assert ex.Mixture([(1, POLYA), (0, ex.Ewens(1))]).predict([3, 1]).old == (F(2, 5), F(3, 5))


@pytest.mark.parametrize(
    ("parts", "counts"), [((ex.Laplace(2), ex.Laplace(3)), [3, 0]), ((POLYA, ex.Ewens(1)), [3, 1])]
)
def test_positions_are_not_ignored_silently(parts, counts):
    mixture = ex.Mixture([("1/2", part) for part in parts])
    for ask in (mixture.predict, mixture.given, lambda x: mixture.new_species(2, x)):
        with pytest.raises(ValueError, match="Abundances"):
            ask(counts)
        ask(ex.Abundances.from_counts(counts))


def test_labels_reach_arguments_and_results():
    coin = ex.Dirichlet([theta, 1]).named("HT").subs(theta, 2)
    assert coin.sequence_probability("HHT") == F(2, 3) * F(3, 4) * F(1, 5)
    assert coin.counts_probability({"T": 1, "H": 2}) == F(3, 10)
    assert coin.predict().old == {"H": F(2, 3), "T": F(1, 3)}
    assert coin.given({"T": 3}).numeric(5).chance("T").mean().upper > F(2, 3)
    assert coin.sequences(2).pmf("TH") == F(1, 6) and ("H", "T") in coin.sequences(2).support()
    assert coin.count("T", n).mean() == n / 3
    assert set(coin.sample_sequence(4, size=20, seed=1).ravel()) == {"H", "T"}
    assert pickle.loads(pickle.dumps(coin)) == coin != ex.Dirichlet([2, 1])
    assert ex.Mixture([("1/2", coin), ("1/2", ex.Laplace(2))]).symmetrized().predict()["H"] == F(
        1, 2
    )


def test_other_labels_are_discovered_species():
    urn = ex.DeMorgan(2).named("ab")
    assert urn.sequence_probability("axxy") == ex.DeMorgan(2).sequence_probability([0, 2, 2, 3])
    assert urn.predict({"x": 2}) == ({"a": F(1, 5), "b": F(1, 5), "x": F(2, 5)}, F(1, 5))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: POLYA.named("HH"), "different label"),
        (lambda: POLYA.named("HTX"), "each of the 2"),
        (lambda: ex.Ewens(1).named("HT"), "needs named categories"),
        (lambda: POLYA.named("HT").sequence_probability("HX"), "among"),
        (lambda: POLYA.named("HT").count(0, 3), "among"),
        (lambda: ex.DeMorgan(2).count(2, 3), "from 0 to"),
        (lambda: ex.Mixture([("1/2", POLYA.named("HT")), ("1/2", POLYA.named("TH"))]), "one order"),
        (lambda: ex.Rule(old="n_i/(N + 1)", new="1/(N + 1)"), "did you mean n_j and n"),
        (lambda: ex.Rule(old="n_j/(N + 1)", new="1/(N + 1)"), "did you mean n\\?"),
        (lambda: ex.Ewens(n).rule, "mistaken for a count"),
    ],
)
def test_slips(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_a_parameter_may_be_called_n_in_capitals():
    size = sympy.Symbol("N", positive=True, integer=True)
    assert ex.Rule(old=1 / size, new=1 - k / size).eppf([2]) == 1 / size
    assert ex.Rule(old=n_j / (n + size), new=size / (n + size)).eppf([2]) == 1 / (size + 1)


def test_a_prediction_knows_its_labels():
    die = ex.Laplace(6).named(range(1, 7)).given({6: 3}).predict()
    assert (die[1], die[6]) == (F(1, 9), F(4, 9))
    with pytest.raises(KeyError, match="not a label"):
        die[0]
    tossed = POLYA.predict(pd.Series([1, 1, 1, 0]).value_counts())
    assert tossed[0] == F(1, 5) and str(tossed.table()).splitlines()[2].split() == ["1", "4/5"]
    assert pickle.loads(pickle.dumps(tossed))[0] == F(1, 5)
    with pytest.raises(ValueError, match="repeat a label"):
        ex.Ewens(1).given(pd.Series([1, 2], index=["a", "a"]))


def test_parameters_are_read_by_their_index():
    chances = pd.Series([1, 1, 1, 0]).value_counts(normalize=True)
    assert ex.Multinomial(chances).sequence_probability([0]) == F(1, 4)
