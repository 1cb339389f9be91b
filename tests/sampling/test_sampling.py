"""Each sampler's law of whole rows, against products of its rule in Fractions."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import factorial

import mpmath
import numpy as np
import pytest
from flint import fmpq

from exchangeable import sampling
from exchangeable.numbers.budget import TooLarge
from exchangeable.sampling import choices, columns

SIZE = 30_000
LONG = Fraction(2**100 + 12345, 3 * 2**99 + 1)


def q(value):
    return fmpq(*Fraction(value).as_integer_ratio())


@pytest.fixture
def rng():
    return np.random.default_rng(1992)


@pytest.fixture(params=["all bits", "few bits"])
def size(request, monkeypatch):
    """With few leading bits, the paths that settle ties decide most draws."""
    if request.param == "all bits":
        return SIZE
    for name, bits in {"INDEX_BITS": 2, "COIN_BITS": 3, "WORD_BITS": 2}.items():
        monkeypatch.setattr(choices, name, bits)
    return 3000


def law_of(weights_after, n):
    law = {(): Fraction(1)}
    for _ in range(n):
        rows = {past: weights_after(past) for past in law}
        law = {
            (*past, outcome): law[past] * weight / sum(row)
            for past, row in rows.items()
            for outcome, weight in enumerate(row)
            if weight
        }
    return law


def two_parameter_law(theta, sigma, step, n):
    def weights(past):
        old = [step * count - sigma for count in Counter(past).values()]
        return [*old, theta + len(old) * sigma] if past else [1]

    return law_of(weights, n)


def urn_law(kinds, diffuse, step, n):
    known = [weight for weight, count in kinds for _ in range(count)]

    def weights(past):
        start = known + [0] * (max(past, default=-1) + 1 - len(known))
        return [weight + step * past.count(name) for name, weight in enumerate(start)] + [diffuse]

    return law_of(weights, n)


def fits(rows, law):
    """Pearson's test at level 10⁻⁴, with rare rows pooled. An impossible row fails it."""
    seen = Counter(map(tuple, rows.tolist()))
    if not seen.keys() <= law.keys():
        return False
    observed, expected = Counter(), Counter()
    for row, chance in law.items():
        cell = row if chance * len(rows) >= 5 else "rare"
        observed[cell] += seen[row]
        expected[cell] += float(chance) * len(rows)
    statistic = sum((observed[cell] - mean) ** 2 / mean for cell, mean in expected.items() if mean)
    freedom = max(len(expected) - 1, 1)
    return mpmath.gammainc(freedom / 2, statistic / 2, regularized=True) > 1e-4


@pytest.mark.parametrize(
    ("theta", "sigma", "step"),
    [
        (1, 0, 1),
        ("7/3", 0, 1),
        (0, 0, 1),
        (LONG, 0, 1),
        (10**400, 0, 1),
        (Fraction(1, 10**400), 0, 1),
        (1, "1/2", 1),
        (0, "1/3", 1),
        ("-1/2", "3/4", 1),
        ("-999/1000", 1, 1),
        (-LONG / 2, LONG, 1),
        ("3/2", "-1/2", 1),
        (3 * LONG, -LONG, 1),
        (2, Fraction(-2, 10**12), 1),
        (3, -1, 0),
        (1, 0, 0),
    ],
    ids=lambda value: str(value)[:8],
)
@pytest.mark.parametrize("rows_for_columns", [1, 10**9], ids=["columns", "forest"])
def test_two_parameter_law(theta, sigma, step, size, rng, rows_for_columns, monkeypatch):
    monkeypatch.setattr(columns, "_FEWEST_ROWS", rows_for_columns)
    labels = sampling.two_parameter_labels(q(theta), q(sigma), step, 5, size, rng)
    assert fits(labels, two_parameter_law(Fraction(theta), Fraction(sigma), step, 5))


def test_more_categories_than_64_bits_can_name(rng):
    sigma = Fraction(-2, 10**30)
    labels = sampling.two_parameter_labels(q(2), q(sigma), 1, 4, 2000, rng)
    assert fits(labels, two_parameter_law(2, sigma, 1, 4))
    with pytest.raises(ValueError, match="64-bit"):
        sampling.urn_names([(q(1), 10**30)], q(0), 1, 4, 1, rng)


@pytest.mark.parametrize(("theta", "sigma"), [("11/10", "1/2"), (1, "47/100")])
def test_a_wrong_parameter_is_noticed(theta, sigma, rng):
    labels = sampling.two_parameter_labels(q(theta), q(sigma), 1, 5, SIZE, rng)
    assert not fits(labels, two_parameter_law(1, Fraction(1, 2), 1, 5))


def test_short_integers_are_uniform_where_many_are_redrawn(rng):
    drawn = choices.short_integers(24_000, SIZE, rng)
    assert fits(drawn[:, None] // 3000, {(eighth,): Fraction(1, 8) for eighth in range(8)})


@pytest.mark.parametrize(("theta", "sigma"), [(20, 0), (20, 0.5), (10**5, 0), (10**5, 0.5)])
@pytest.mark.parametrize(("n", "rows"), [(40_000, 40), (127, 5000), (128, 5000), (300, 5000)])
def test_long_rows_have_the_right_number_of_species(theta, sigma, n, rows, rng):
    mean = 1
    for i in range(1, n):
        mean += (theta + mean * sigma) / (theta + i)
    labels = sampling.two_parameter_labels(q(theta), q(sigma), 1, n, rows, rng)
    species = labels.max(axis=1) + 1
    assert abs(species.mean() - mean) < 4 * species.std() / rows**0.5
    assert np.array_equal(sampling.forget_names(labels), labels)


@pytest.mark.parametrize("step", [0, 1])
@pytest.mark.parametrize(
    ("kinds", "diffuse"),
    [
        ([(1, 3)], 0),
        ([(1, 2)], Fraction(3, 2)),
        ([(LONG, 1), (0, 1), (5, 0), (Fraction(1, 3), 2)], LONG),
        ([(1, 1), (2, 1)], 0),
        ([], 2),
    ],
)
def test_urn_law(kinds, diffuse, step, size, rng):
    exact = [(q(weight), count) for weight, count in kinds]
    names = sampling.urn_names(exact, q(diffuse), step, 3, size, rng)
    assert fits(names, urn_law(kinds, diffuse, step, 3))


def test_a_wrong_urn_is_noticed(rng):
    names = sampling.urn_names([(q(1), 2)], q("11/10"), 1, 3, SIZE, rng)
    assert not fits(names, urn_law([(1, 2)], 1, 1, 3))


def test_an_empty_urn_repeats_a_uniform_first_draw(rng):
    names = sampling.urn_names([(q(0), 3)], q(0), 1, 4, 3000, rng)
    assert fits(names, {(name,) * 4: Fraction(1, 3) for name in range(3)})


def test_names_among_very_many_categories(rng):
    t = 10**12
    names = sampling.urn_names([(fmpq(1, t), t)], q(1), 0, 1, SIZE, rng)
    assert fits(names // (t // 2), {(0,): 0.25, (1,): 0.25, (2,): 0.5})


def test_draw_indices(size, rng):
    weights = [0, LONG, 0, Fraction(1, 7), 1, 0]
    indices = sampling.draw_indices([q(weight) for weight in weights], size, rng)
    assert fits(indices[:, None], law_of(lambda _: weights, 1))


@pytest.mark.parametrize("scale", [1, -1, 10**12, 10**18])
def test_forget_names(scale, rng):
    names = rng.integers(7, size=(50, 9)) * scale
    expected = [[list(dict.fromkeys(row)).index(name) for name in row] for row in names.tolist()]
    assert sampling.forget_names(names).tolist() == expected
    assert sampling.forget_names(np.asfortranarray(names)).tolist() == expected


def test_walk_asks_once_for_each_state(rng):
    asked = []

    def row(sizes):
        asked.append(sizes)
        return [fmpq(weight**2, sum(w**2 for w in sizes) + 1) for weight in (*sizes, 1)]

    def advance(sizes, j):
        return (*sizes[:j], sum(sizes[j : j + 1]) + 1, *sizes[j + 1 :])

    labels = sampling.walk((), row, advance, 5, SIZE, rng)
    assert fits(labels, law_of(lambda past: [c**2 for c in Counter(past).values()] + [1], 5))
    assert not fits(labels, two_parameter_law(1, 0, 1, 5))
    assert len(asked) == len(set(asked)) == 16


def test_seating_ewens_at_one_gives_a_uniform_permutation(rng):
    labels = sampling.two_parameter_labels(q(1), q(0), 1, 5, SIZE, rng)
    successors = sampling.seat(labels, rng)
    assert np.array_equal(np.take_along_axis(labels, successors, axis=1), labels)
    assert fits(successors, dict.fromkeys(permutations(range(5)), Fraction(1, factorial(5))))


SAMPLERS = [
    lambda *shape: sampling.two_parameter_labels(q(1), q(0), 1, *shape),
    lambda *shape: sampling.two_parameter_labels(q(1), q("1/2"), 1, *shape),
    lambda *shape: sampling.two_parameter_labels(q(3), q(-1), 1, *shape),
    lambda *shape: sampling.urn_names([(q(1), 2)], q(1), 0, *shape),
    lambda *shape: sampling.walk(0, lambda _: [q("1/2")] * 2, max, *shape),
]


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize(("n", "rows"), [(0, 0), (0, 3), (3, 0), (1, 1), (2, 1), (9, 2), (1, 5000)])
def test_shapes_and_seeds(sampler, n, rows, rng):
    result = sampler(n, rows, np.random.default_rng(5))
    assert np.array_equal(result, sampler(n, rows, np.random.default_rng(5)))
    for array in result, sampling.forget_names(result), sampling.seat(result, rng):
        assert array.shape == (rows, n)
        assert array.dtype in (np.int32, np.int64)


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize(("n", "rows"), [(10**11, 1), (1, 10**11), (10**6, 10**6), (10**30, 1)])
def test_absurd_sizes_are_refused(sampler, n, rows, rng):
    with pytest.raises(TooLarge):
        sampler(n, rows, rng)


@pytest.mark.parametrize(("theta", "sigma"), [(-1, 0), (1, 2), ("-3/4", "1/2"), ("5/2", -1)])
def test_parameters_that_give_no_urn_are_refused(theta, sigma, rng):
    with pytest.raises(ValueError, match="no urn"):
        sampling.two_parameter_labels(q(theta), q(sigma), 1, 3, 1, rng)


@pytest.mark.parametrize("weights", [[], [0, 0], [2, -1]])
def test_bad_weights_are_refused(weights, rng):
    with pytest.raises(ValueError, match="negative"):
        sampling.draw_indices([q(weight) for weight in weights], 1, rng)
