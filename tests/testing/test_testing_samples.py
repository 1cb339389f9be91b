"""`assert_samples_from`: right samplers pass, wrong ones fail, and the tail bounds are bounds."""

import random
import re
from collections import Counter
from fractions import Fraction as F
from itertools import accumulate, combinations, count
from math import comb, exp, factorial, log, prod

import numpy as np
import pandas as pd
import pytest

import exchangeable as ex
from exchangeable import k, n, n_j
from exchangeable.testing import assert_samples_from, samples
from exchangeable.testing.tails import log_tail

EWENS = ex.Ewens(1)
DE_MORGANS_READING = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
MODELS = [
    ex.Ewens("sqrt(2)"),
    ex.PitmanYor(1, "1/2").numeric(),
    ex.Ewens(ex.Real("pi")),
    ex.Johnson(3, 2),
    ex.DeMorgan(2),
    ex.Gnedin("1/2"),
    ex.Paintbox(["1/2", "1/4"]),
    ex.Paintbox([]),
    ex.Mixture([("1/2", EWENS), ("1/2", ex.Laplace(2))]),
    ex.Rule.proportional(old=n_j, new=3),
]


def restaurant(size, theta, rng):
    labels = []
    for time in range(size):
        joins = rng.random() * (time + theta) < time
        labels.append(rng.choice(labels) if joins else f"table {time}")
    return labels


def failure(draws, model, **options):
    with pytest.raises(AssertionError) as caught:
        assert_samples_from(draws, model, **options)
    return str(caught.value)


@pytest.mark.parametrize("trials", [1, 7, 300])
@pytest.mark.parametrize("p", [F(1, 10**12), F(1, 500), F(1, 3), F(1, 2), 1 - F(1, 10**6)])
def test_tail_bounds_are_above_the_exact_tails_and_close_to_them(trials, p):
    a, b = p.numerator, p.denominator
    masses = [comb(trials, x) * a**x * (b - a) ** (trials - x) for x in range(trials + 1)]
    below, above = list(accumulate(masses)), list(accumulate(masses[::-1]))[::-1]
    exact = np.array([log(min(x)) - trials * log(b) for x in zip(below, above, strict=True)])
    bounds = log_tail(np.arange(trials + 1), trials, np.full(trials + 1, float(p)))
    assert (bounds >= exact - 1e-11).all()
    far = exact < log(1e-6)
    assert (bounds[far] <= exact[far] + 0.4).all()


def test_an_event_that_is_certain_or_underflows_raises_no_alarm():
    chances = np.array([1.0, 1 + 1e-15, 0.0])
    assert log_tail(np.array([500, 500, 0]), 500, chances) == pytest.approx(0, abs=1e-5)


def recount(sentence, partition):
    """Whether the event that a sentence describes happens, from its words alone."""
    sizes, labels = partition.sizes, partition.labels
    numbers = [int(x) for x in re.findall(r"\d+", sentence)]
    if "share a block" in sentence:
        return labels[numbers[0] - 1] == labels[numbers[1] - 1]
    if "is alone" in sentence:
        return (numbers[0],) in partition.blocks
    if "block sizes are" in sentence:
        return sorted(sizes) == sorted(numbers)
    if "{" in sentence:
        blocks = [set(map(int, x.split(","))) for x in re.findall(r"{(.*?)}", sentence)]
        items = set().union(*blocks)
        return all(any(block == items & set(x) for x in partition) for block in blocks)
    if "item" in sentence:
        value = sizes[labels[numbers[0] - 1]]
    else:
        value = max(sizes) if "largest" in sentence else len(sizes)
        value = sizes.count(1) if "singletons" in sentence else value
    return value <= numbers[-1] if "at most" in sentence else value == numbers[-1]


@pytest.mark.parametrize("size, listed", [(5, 10), (7, 6)])
def test_every_event_has_the_count_and_chance_that_its_words_say(size, listed, monkeypatch):
    monkeypatch.setattr(samples, "_MOST_ITEMS_LISTED", listed)
    law = {
        x: prod(2 * factorial(r - 1) for r in x.sizes) / factorial(size + 1)
        for x in ex.set_partitions(size)
    }
    rows = np.random.default_rng(0).integers(-2, 2, (200, size))
    drawn = Counter(map(ex.SetPartition.from_sequence, rows))
    families = samples._families(rows, ex.Ewens(2))
    fixed = [x for x in families if "likeliest" not in x.topic and "half" not in x.topic]
    assert len(fixed) >= 7
    for family in fixed:
        for index in range(0, len(family.counts), 1 + len(family.counts) // 12):
            words = family.describe(index)
            assert family.counts[index] == sum(c for x, c in drawn.items() if recount(words, x))
            chance = sum(p for x, p in law.items() if recount(words, x))
            assert family.chances[index] == pytest.approx(chance, rel=1e-12), words


@pytest.mark.parametrize("size", [5, 14])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_each_model_passes_its_own_draws_and_fails_another_models(model, size):
    assert assert_samples_from(model.sample(size, 3000, seed=1), model).draws == 3000
    assert "not from" in failure(ex.Ewens("1/2").sample(size, 3000, seed=1), model)


@pytest.mark.parametrize("size", [6, 60, 250])
def test_theta_1_is_told_from_1_2(size):
    draws = EWENS.sample(size, 20_000, seed=2)
    assert assert_samples_from(draws, EWENS).resolution < 0.05
    assert "the number of blocks" in failure(draws, ex.Ewens(1.2))


@pytest.mark.parametrize("size", [6, 30, 80])
def test_right_sizes_in_a_wrong_arrangement_fail(size):
    draws = EWENS.sample(size, 5000, seed=3)
    draws[::4] = np.sort(draws[::4], axis=1)
    message = failure(draws, EWENS)
    assert "share a block" in message
    assert "number of blocks is" not in message


def test_an_arrangement_that_no_pair_or_size_shows_fails():
    rows = np.array([x.labels for x in ex.set_partitions(6) if x.sizes == (2, 2, 2)])
    together = np.array([rows[:, i] == rows[:, j] for i, j in combinations(range(6), 2)])
    tilt = np.linalg.svd(together.astype(float))[2][-1]
    assert abs(together @ tilt).max() < 1e-9
    law = ex.Distribution({ex.SetPartition.from_sequence(x): F(1, 15) for x in rows})
    weights = 1 + 0.9 * tilt / abs(tilt).max()
    draws = np.random.default_rng(0).choice(rows, 20_000, p=weights / weights.sum())
    assert "share a block" not in failure(draws, law)


def test_small_errors_in_many_rare_cells_add_up():
    rng, partitions = np.random.default_rng(4), list(ex.set_partitions(8))
    law = ex.Distribution(dict.fromkeys(partitions, F(1, len(partitions))))
    weights = 1 + 0.35 * rng.choice([-1, 1], len(partitions))
    draws = rng.choice(ex.set_partition_array(8), 20_000, p=weights / weights.sum())
    assert failure(draws, law).splitlines()[1].count("the other half of the draws favour") == 1


def test_false_alarms_are_rarer_than_promised_with_rare_cells():
    law, alarms = ex.Ewens("1/20").partitions(5), 0
    for draws in ex.Ewens("1/20").sample(5, 100 * 150, seed=5).reshape(150, 100, 5):
        try:
            assert_samples_from(draws, law, false_alarm=0.2)
        except AssertionError:
            alarms += 1
    assert alarms <= 0.2 * 150


def test_a_very_unlikely_draw_fails_but_is_not_called_impossible():
    draws = np.zeros((100, 4), int)
    draws[7] = range(4)
    message = failure(draws, ex.Ewens("1e-200"))
    assert "in 1 of 100 draws" in message


@pytest.mark.parametrize(
    "model, good, bad",
    [
        (ex.Laplace(2), [0, 1, 1], [0, 1, 2]),
        (ex.Laplace(3), [0, 1, 2] * 10, [0, 1, 2] * 9 + [0, 3, 0]),
        (ex.Paintbox(["1/2"]), range(30), [0] * 26 + [1, 1, 0, 0]),
        (ex.Paintbox([]), range(30), [*range(29), 13]),
    ],
)
def test_one_impossible_draw_fails_however_few_there_are(model, good, bad):
    assert "index 1 has probability 0" in failure([good, bad, good], model)


def test_a_law_that_is_not_exchangeable_is_tested_as_it_is():
    draws = DE_MORGANS_READING.sample(5, 20_000, seed=6)
    assert_samples_from(draws, DE_MORGANS_READING)
    assert "not from" in failure(draws[:, ::-1], DE_MORGANS_READING)
    with pytest.raises(ValueError, match="draw 10 or fewer"):
        assert_samples_from(np.zeros((100, 20), int), DE_MORGANS_READING)


def test_a_posterior_is_told_from_its_prior():
    posterior = EWENS.posterior(lambda x: ex.Real(exp(-len(x.blocks[0]) / 3)), 5)
    outcomes, chances = zip(*posterior.items(), strict=True)
    assert_samples_from(random.Random(7).choices(outcomes, map(float, chances), k=5000), posterior)
    assert "not from the distribution" in failure(EWENS.sample(5, 5000, seed=7), posterior)


@pytest.mark.parametrize("size", [11, 12, 20, 21, 40])
def test_a_sparse_distribution_may_have_many_items(size):
    rows = [list(range(size)), [*range(size - 1), size - 2], [0] * size]
    law = ex.Distribution({ex.SetPartition.from_sequence(x): F(1, 2) for x in rows[:2]})
    assert_samples_from(rows[:2] * 100, law)
    assert "(0.9)" in failure(rows[:1] * 180 + rows[1:2] * 20, law)
    assert "index 2 has probability 0" in failure(rows, law)


def test_every_form_of_draws_gives_the_same_answer():
    draws = ex.Ewens(2).sample(4, 600, seed=8)
    state = [0] * 4

    def one_changing_list():
        for row in draws:
            state[:] = row
            yield state

    forms = [
        draws.tolist(),
        (draws * 85).tolist(),
        (draws * 256).tolist(),
        list(draws),
        draws.astype(np.int64) * -(2**60),
        draws.astype(np.uint64) + 2**63,
        draws / 3,
        draws.astype(str),
        draws.astype(object),
        pd.DataFrame(draws),
        ["".join("wxyz"[x] for x in row) for row in draws],
        [[(frozenset(), "a", 1.5, (1, 2))[x] for x in row] for row in draws],
        map(ex.SetPartition.from_sequence, draws),
        one_changing_list(),
    ]
    assert {failure(form, EWENS) for form in forms} == {failure(draws, EWENS)}


def test_a_function_or_an_endless_chain_is_drawn_from():
    rng = random.Random(9)
    assert assert_samples_from(lambda: restaurant(4, 2, rng), ex.Ewens(2)).draws == 20_000
    assert "of 3,000 draws" in failure(lambda: restaurant(4, 2, rng), EWENS, size=3000)
    chain = (restaurant(4, 1, rng) for _ in count())
    assert assert_samples_from(chain, EWENS, size=500).draws == 500


def test_the_order_of_draws_does_not_matter_but_repeats_are_named():
    draws = EWENS.sample(5, 5000, seed=10)
    assert_samples_from(sorted(draws.tolist()), EWENS)
    assert "thin the chain" in failure(np.repeat(draws[:100], 50, axis=0), EWENS)
    assert "thin the chain" not in failure(draws, ex.Ewens(2))


ROWS = EWENS.sample(4, 200, seed=11)


@pytest.mark.parametrize(
    "draws, model, options, error, words",
    [
        (ROWS[:99], EWENS, {}, ValueError, "too few"),
        (ROWS.T, EWENS, {}, ValueError, "one draw a row"),
        (ROWS, EWENS, {"false_alarm": 1e-100}, ValueError, "too few"),
        (ROWS, EWENS, {"false_alarm": 0}, ValueError, "false_alarm"),
        (ROWS, EWENS, {"size": 201}, ValueError, "there are 200"),
        (ROWS[:, :1], EWENS, {}, ValueError, "at least 2 items"),
        (ROWS[0], EWENS, {}, ValueError, "shape"),
        (ROWS[:0], EWENS, {}, ValueError, "empty"),
        (np.where(ROWS, np.nan, 0), EWENS, {}, ValueError, "NaN"),
        (np.ma.masked_equal(ROWS, 1), EWENS, {}, ValueError, "masked"),
        ([[2, 1, 1], [4]], EWENS, {}, ValueError, "not block sizes"),
        ([[[1, 2], [3]]], EWENS, {}, TypeError, "SetPartition"),
        ([{0, 1}], EWENS, {}, TypeError, "one label for each item"),
        (Counter(map(tuple, ROWS.tolist())), EWENS, {}, TypeError, "repeats included"),
        (ROWS, ex.Ewens(ex.theta), {}, ValueError, "subs"),
        (ROWS, ex.Ewens(ex.theta).partitions(4), {}, ValueError, "subs"),
        (ROWS, EWENS.partitions(5), {}, ValueError, "over 5"),
        (ROWS, EWENS.abundances(4), {}, TypeError, "set partitions"),
        (ROWS, 1.0, {}, TypeError, "must be a model"),
        (list, EWENS, {"size": 10**12}, ex.TooLarge, "smaller size"),
    ],
)
def test_bad_arguments_are_errors_and_not_verdicts(draws, model, options, error, words):
    with pytest.raises(error, match=words):
        assert_samples_from(draws, model, **options)
