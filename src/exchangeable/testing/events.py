"""Events whose exact chances are known, with how often they happened among the draws."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from exchangeable.numbers.printing import brief
from exchangeable.partitions.set_partition import SetPartition
from exchangeable.sampling.arrays import Integers
from exchangeable.testing.tails import Floats


@dataclass(frozen=True)
class Events:
    """One family. If the draws are right, each count is binomial with its chance."""

    topic: str
    counts: Integers
    trials: int
    chances: Floats
    describe: Callable[[int], str]
    """An event as a clause, from its index."""


class ImpossibleDraw(Exception):
    """The index of a draw whose probability is exactly 0."""


def of_statistic(name: str, values: Integers, counts: Any, chances: Floats) -> Events:
    """That a statistic equals each value, and that it is at most each value.

    `values` has the statistic of each cell, and the cells have these counts and chances.
    """
    levels, places = np.unique(values, return_inverse=True)
    seen, expected = np.bincount(places, counts), np.bincount(places, chances)

    def describe(index: int) -> str:
        if index < len(levels):
            return f"{name} is {levels[index]}"
        return f"{name} is at most {levels[index - len(levels) + 1]}"

    return Events(
        name,
        np.concatenate([seen, seen.cumsum()[1:-1]]).astype(np.int64),
        int(seen.sum()),
        np.concatenate([expected, expected.cumsum()[1:-1]]),
        describe,
    )


def joined(topic: str, families: list[Events]) -> Events:
    """Several families on the same draws, as one."""
    origins = [(family, index) for family in families for index in range(len(family.counts))]
    return Events(
        topic,
        np.concatenate([family.counts for family in families]),
        families[0].trials,
        np.concatenate([family.chances for family in families]),
        lambda index: origins[index][0].describe(origins[index][1]),
    )


def block_sizes(labels: Integers) -> Integers:
    """For rows labelled from 0 in order of appearance, the size of each block, padded with 0."""
    height, width = len(labels), int(labels.max()) + 1
    places = labels + width * np.arange(height)[:, None]
    return np.bincount(places.ravel(), minlength=height * width).reshape(height, width)


BLOCKS, SINGLETONS, LARGEST = "the number of blocks", "the number of singletons", "the largest size"

STATISTICS: dict[str, Callable[[Integers], Integers]] = {
    BLOCKS: lambda sizes: (sizes > 0).sum(axis=1),
    SINGLETONS: lambda sizes: (sizes == 1).sum(axis=1),
    LARGEST: lambda sizes: sizes.max(axis=1),
}


def show_partition(labels: Integers, items: list[int] | None = None) -> str:
    """The blocks of one row, whose columns are these items, numbered from 1."""
    partition = SetPartition.from_sequence(labels)
    if items is None:
        return brief(partition)
    return "".join("{" + ",".join(str(items[i - 1]) for i in block) + "}" for block in partition)
