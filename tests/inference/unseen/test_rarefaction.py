import pickle
from fractions import Fraction
from itertools import combinations
from math import comb

import mpmath
import numpy as np
import pytest

import exchangeable as ex

COUNTS = [300, 120, 120, 41, 17, 9, 4, 4, 2, 1, 1, 1]


def hurlbert(counts, m):
    n = sum(counts)
    return sum(1 - Fraction(comb(n - c, m), comb(n, m)) for c in counts)


@pytest.mark.parametrize("counts", [[4, 2, 0, 2, 1], [1] * 5, [6], [3, 4]])
def test_it_is_the_mean_over_all_subsamples(counts):
    labels = [label for label, count in enumerate(counts) for _ in range(count)]
    for m in range(len(labels) + 1):
        seen = [len(set(subsample)) for subsample in combinations(labels, m)]
        assert ex.rarefaction(counts, m) == Fraction(sum(seen), len(seen))


@pytest.mark.parametrize("sizes", [range(621), [500, 3, 3, 0], np.array([620, 1])])
def test_curves_keep_their_order_and_enclose_the_exact_values(sizes):
    expected = [hurlbert(COUNTS, int(m)) for m in sizes]
    assert ex.rarefaction(COUNTS, sizes) == expected
    for real, value in zip(ex.rarefaction(COUNTS, sizes, digits=20), expected, strict=True):
        assert real.lower <= value <= real.upper < real.lower + Fraction(1, 10**21)


def test_the_whole_curve_is_certain_at_both_ends():
    curve = ex.rarefaction([40, 42], digits=10)
    assert curve.sizes == tuple(range(1, 83))
    assert (curve[0], curve[42], curve[-1]) == (1, 2, 2)


def test_a_curve_tabulates_and_pickles():
    curve = pickle.loads(pickle.dumps(ex.rarefaction([2, 1], iter([2, 3]))))
    assert curve.table().rows == ((2, Fraction(5, 3)), (3, 2))
    assert ex.rarefaction([2, 1], []) == []


def test_a_huge_sample():
    n = 10**12
    assert ex.rarefaction([n - 1, 1], n // 4) == Fraction(5, 4)
    assert ex.rarefaction(ex.Abundances({1: n}), 12345) == 12345
    counts, m = [n - 10**6, 10**6], 10**6
    with mpmath.workdps(60):
        expected = 2 - mpmath.binomial(n - 10**6, m) / mpmath.binomial(n, m)
        assert abs(ex.rarefaction(counts, m, digits=25).to_mpmath() - expected) < 1e-25
    with pytest.raises(ex.TooLarge, match="digits="):
        ex.rarefaction([n, n], n)
    with pytest.raises(ex.TooLarge, match="fewer sizes"):
        ex.rarefaction([n, n], digits=5)


@pytest.mark.parametrize("m", [4, -1, 1.5, [1, 4]])
def test_impossible_sizes(m):
    with pytest.raises(ValueError, match=r"^m "):
        ex.rarefaction([2, 1], m)
