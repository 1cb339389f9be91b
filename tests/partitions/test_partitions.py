"""Set partitions, partition vectors and their counts."""

import pickle
from collections import Counter
from itertools import islice, permutations

import numpy as np
import pandas as pd
import pytest
from oracles import histories, sizes_of
from sympy.combinatorics import Permutation

import exchangeable as ex


@pytest.mark.parametrize("n", range(9))
def test_enumerators_and_counts(n):
    true = histories(n)
    assert [x.labels for x in ex.set_partitions(n)] == true
    assert list(map(tuple, ex.set_partition_array(n).tolist())) == true
    assert ex.bell(n) == len(true)
    shapes = Counter(tuple(sorted(sizes_of(h), reverse=True)) for h in true)
    assert [a.counts for a in ex.integer_partitions(n)] == sorted(shapes, reverse=True)
    assert ex.count_integer_partitions(n) == len(shapes)
    assert all(ex.count_set_partitions(shape) == count for shape, count in shapes.items())
    blocks = Counter(len(set(h)) for h in true)
    assert all(ex.stirling2(n, k) == blocks[k] for k in range(n + 2))


def test_stirling_numbers_count_cycles():
    cycles = Counter(Permutation(p).cycles for p in permutations(range(5)))
    assert [ex.stirling1(5, k) for k in range(7)] == [cycles[k] for k in range(7)]


def test_enumerators_are_lazy():
    assert [x.k for x in islice(ex.set_partitions(1000), 2)] == [1, 2]
    assert next(ex.integer_partitions(10**9)).counts == (10**9,)


def test_set_partition():
    partition = ex.SetPartition([{4}, [5, 2], (3, 1)])
    assert (
        partition == ex.SetPartition.from_sequence("abacb") == pickle.loads(pickle.dumps(partition))
    )
    assert partition.blocks == ((1, 3), (2, 5), (4,)) and str(partition) == "{1,3}{2,5}{4}"
    assert (partition.sizes, partition.labels) == ((2, 2, 1), (0, 1, 0, 2, 1))
    assert partition.abundances == ex.Abundances({1: 1, 2: 2})
    assert {partition.restrict(3)} == {ex.SetPartition([[1, 3], [2]])}


@pytest.mark.parametrize("blocks", [[[0, 1]], [[1], [1, 2]], [[1], [3]], [[1], []], [[1.5]]])
def test_blocks_that_are_no_partition(blocks):
    with pytest.raises(ValueError, match="blocks"):
        ex.SetPartition(blocks)


@pytest.mark.parametrize(
    "counts",
    [
        [3, 0, 1, 3],
        np.array([1.0, 3.0, 3.0]),
        pd.Series([3, 3, 1], index=list("abc")),
        {7: 3, 8: 1, 9: 3},
        ex.SetPartition.from_sequence("aaabccc"),
        ex.Abundances({3: 2, 1: 1, 5: 0}),
    ],
    ids=lambda counts: type(counts).__name__,
)
def test_every_form_of_counts(counts):
    a = ex.Abundances.from_counts(counts)
    assert (a.n, a.k, a.counts, a[3], a[2], str(a)) == (7, 3, (3, 3, 1), 2, 0, "1¹3²")
    assert a == ex.Abundances.from_sequence("xyxyxyz")
    assert ex.Ewens(1).eppf(counts) * 1260 == 1
