"""The sampler for a rule that is affine in n_j: samples with as many species draw together."""

from collections.abc import Callable, Sequence

import numpy as np
from flint import fmpq
from numpy.random import Generator

from exchangeable.numbers.progress import tracked
from exchangeable.sampling.arrays import Integers, require_sample
from exchangeable.sampling.choices import draw_indices

_NEW, _ANY_REPEAT = 0, 2
_STEPS_A_GROUP = 60


def affine_labels(
    chances: Callable[[int, int], Sequence[fmpq]], n: int, size: int, rng: Generator
) -> Integers:
    """`chances(n, k)` are those of a new species, of a uniform old one, and of copying a repeat.

    A repeat is any observation but the first of its species, so species j has n_j − 1 of them.
    """
    require_sample(memory=size * (8 * n + 64))
    labels, repeats = np.zeros((2, size, n), np.int32)
    k, move, rows = np.ones(size, np.int64), np.empty(size, np.int64), np.arange(size)
    for time in tracked(range(1, n), "drawing"):
        counts = np.bincount(k)
        present = np.flatnonzero(counts).tolist()
        require_sample(steps=(n - time) * (_STEPS_A_GROUP * len(present) + size // 10))
        move[k.argsort(kind="stable")] = np.concatenate(
            [draw_indices(chances(time, species), counts[species], rng) for species in present]
        )
        pick = rng.integers(np.where(move == _ANY_REPEAT, time - k, k))
        label = np.choose(move, [k, pick, repeats[rows, pick]])
        labels[:, time] = repeats[rows, time - k] = label
        k += move == _NEW
    return labels.copy()
