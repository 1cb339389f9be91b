"""The events that are tested when the law of the whole set partition can be listed."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from exchangeable.partitions.set_partition import SetPartition
from exchangeable.sampling.arrays import Integers
from exchangeable.testing import events
from exchangeable.testing.events import Events, ImpossibleDraw

_BATCH = 1 << 15
_LARGEST_FACTORIAL_IN_64_BITS = 20
_LEVELS = 20


class Tally:
    """How often each set partition of the support was drawn. The columns are `items`."""

    def __init__(self, draws: Integers, logs: dict[SetPartition, float], items: list[int]) -> None:
        labels = np.array([x.labels for x in logs])
        codes = _codes(labels)
        order = np.argsort(codes)
        self._labels, codes = labels[order], codes[order]
        self._chances = np.exp(np.array(list(logs.values())))[order]
        self._items, self._trials = items, len(draws)
        # Any split that ignores the values is valid. A scattered one also suits sorted draws.
        side = np.random.default_rng(0).integers(2, size=len(draws), dtype=np.int8)
        drawn = _codes(draws)
        keys, times = np.unique(2 * drawn + side, return_counts=True)
        places = np.minimum(np.searchsorted(codes, keys // 2), len(codes) - 1)
        if (codes[places] != keys // 2).any():
            raise ImpossibleDraw(int(np.isin(drawn, codes).argmin()))
        self._halves = np.zeros((2, len(codes)), np.int64)
        self._halves[(keys % 2).astype(int), places] = times
        self._counts = self._halves.sum(axis=0)

    def families(self) -> Iterator[Events]:
        """From the easiest to read to the hardest."""
        sizes = events.block_sizes(self._labels)
        for name, statistic in events.STATISTICS.items():
            yield self._statistic(name, statistic(sizes))
        yield self._pairs()
        own = np.take_along_axis(sizes, self._labels, axis=1)
        each = [
            self._statistic(f"the size of item {item}'s block", column)
            for item, column in zip(self._items, own.T, strict=True)
        ]
        yield events.joined("the size of each item's block", each)
        yield self._shapes(sizes)
        yield self.cells()
        yield self._likeliest()
        yield from self._surpluses()

    def cells(self, name: str = "the set partition") -> Events:
        def describe(index: int) -> str:
            return f"{name} is {events.show_partition(self._labels[index], self._items)}"

        return Events(name, self._counts, self._trials, self._chances, describe)

    def _statistic(self, name: str, values: Integers) -> Events:
        return events.of_statistic(name, values, self._counts, self._chances)

    def _pairs(self) -> Events:
        pairs = list(combinations(range(len(self._items)), 2))
        columns = np.ascontiguousarray(self._labels.T)
        counts, chances = np.zeros(len(pairs), np.int64), np.zeros(len(pairs))
        for index, (i, j) in enumerate(pairs):
            together = columns[i] == columns[j]
            counts[index], chances[index] = self._counts @ together, self._chances @ together

        def describe(index: int) -> str:
            return "items {} and {} share a block".format(*(self._items[i] for i in pairs[index]))

        return Events("each pair of items", counts, self._trials, chances, describe)

    def _shapes(self, sizes: Integers) -> Events:
        shapes, places = np.unique(np.sort(sizes, axis=1), axis=0, return_inverse=True)
        return Events(
            "the block sizes",
            np.bincount(places.ravel(), self._counts).astype(np.int64),
            self._trials,
            np.bincount(places.ravel(), self._chances).astype(float),
            lambda index: f"the block sizes are {[x for x in shapes[index][::-1].tolist() if x]}",
        )

    def _likeliest(self) -> Events:
        """These sets show a chain that runs too hot or too cold."""
        order = np.argsort(-self._chances, kind="stable")
        mass = self._chances[order].cumsum()
        ends = np.unique(np.searchsorted(mass, np.arange(1, _LEVELS) / _LEVELS))
        return Events(
            "the likeliest set partitions",
            self._counts[order].cumsum()[ends],
            self._trials,
            mass[ends],
            lambda index: f"the set partition is among the {ends[index] + 1:,} likeliest",
        )

    def _surpluses(self) -> Iterator[Events]:
        """Half of the draws choose a set, and the rest test it. Many small errors add up here."""
        for chooser, tester in (self._halves, self._halves[::-1]):
            chosen = chooser > chooser.sum() * self._chances
            yield Events(
                "the set partitions that half of the draws favour",
                np.array([tester[chosen].sum()]),
                int(tester.sum()),
                np.array([self._chances[chosen].sum()]),
                lambda _: "the set partition is one that the other half of the draws favour",
            )


def _codes(rows: Integers) -> Integers:
    """One integer for each set partition, whatever its labels.

    Digit i, in the factorial base, is the first column that has the label of column i.
    """
    size, n = rows.shape
    wide = np.int32 if n < 12 else np.int64 if n <= _LARGEST_FACTORIAL_IN_64_BITS else object
    codes: Integers = np.zeros(size, wide)
    for start in range(0, size, _BATCH):
        columns = np.ascontiguousarray(rows[start : start + _BATCH].T)
        code = codes[start : start + _BATCH]
        for i in range(1, n):
            unmatched = columns[0] != columns[i]
            first = unmatched.astype(np.min_scalar_type(n))
            for j in range(1, i):
                unmatched &= columns[j] != columns[i]
                first += unmatched
            code *= i + 1
            code += first
    return codes
