"""Enumeration: an array entry for every set partition, with its own shape and its own state."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from exchangeable.histories.process import Labels, Process, Sizes, grown
from exchangeable.histories.walk import Node


class Census:
    """The entries of one size, in one group of arrays for each number of blocks.

    A partition's state is reached by following its labels through the walk's nodes, so arithmetic
    is done once for each state. Its shape comes from counting those labels, apart from the walk.
    """

    def __init__(self, process: Process, root: Node, n: int) -> None:
        self._process, self._n, self._size = process, n, 0
        self._nodes = [root]
        self._shapes: list[Sizes] = [()]
        self.states: list[Any] = [np.zeros(1, np.uint8)]
        """For each entry, its place among the nodes."""
        self.shapes: list[Any] = [np.zeros(1, np.uint8)]
        self._sizes: list[Any] = [np.zeros((0, 1), np.uint8)]
        """A column of block sizes for each entry."""
        self._counts: list[list[int]] = []

    def advance(self, parents: list[Node], nodes: list[Node]) -> None:
        """Extend every partition in every way. The walk has gone from `parents` to `nodes`."""
        self._counts.append([len(group) for group in self.states])
        self._size += 1
        after = np.zeros((self._size, len(self._nodes)), np.min_scalar_type(len(nodes)))
        for column, node in zip(after.T, self._nodes, strict=True):
            children = parents[node.index].children
            column[: len(children)] = [child.index for _, _, child in children]
        self._nodes, growth = nodes, self._shape_table()
        self.states = _regrouped(
            [after[: k + 1].take(x, axis=1) for k, x in enumerate(self.states)]
        )
        # A new block is one of size 0 that grows.
        sizes = [np.pad(group, ((0, 1), (0, 0))) for group in self._sizes]
        self.shapes = _regrouped(
            [
                growth.take(shapes.astype(np.uint16) * self._size + group)
                for shapes, group in zip(self.shapes, sizes, strict=True)
            ]
        )
        if self._size < self._n:
            extended = [x[:, None] + np.eye(len(x), dtype=np.uint8)[..., None] for x in sizes]
            joined = [x[:-1, :-1].reshape(k, k * x.shape[2]) for k, x in enumerate(extended)]
            opened = [x[:, -1] for x in extended]
            self._sizes = [joined[0], *map(np.hstack, zip(joined[1:], opened, strict=False))]
            self._sizes.append(opened[-1])

    def _shape_table(self) -> Any:
        """For each shape and block size, the shape after such a block grows."""
        places: dict[Sizes, int] = {}
        table = np.zeros((len(self._shapes), self._size), np.uint16)
        for row, shape in zip(table, self._shapes, strict=True):
            for label, size in enumerate((*shape, 0)):
                row[size] = places.setdefault(tuple(sorted(grown(shape, label))), len(places))
        self._shapes = list(places)
        return table.astype(np.min_scalar_type(len(places)))

    def cases(self) -> list[Node]:
        """One node for each pair of a probability and a shape that some entry holds."""
        classes: dict[Hashable, Node] = {}
        firsts = [classes.setdefault(self._process.key(x.state), x).index for x in self._nodes]
        width = len(self._shapes)
        kept, places = np.unique(firsts, return_inverse=True)
        places *= width
        groups = list(zip(self.states, self.shapes, strict=True))

        def codes(k: int) -> Any:
            return places.take(groups[k][0]) + groups[k][1]

        def least_labels(code: int, k: int, counts: list[list[int]]) -> Labels:
            return min(_labels(k, int(x), counts) for x in np.flatnonzero(codes(k) == code))

        tally = sum(np.bincount(codes(k), minlength=len(kept) * width) for k in range(len(groups)))
        found: list[Node] = []
        for code in np.flatnonzero(tally).tolist():
            shape, state = self._shapes[code % width], self._nodes[kept[code // width]].state
            find = partial(least_labels, code, len(shape), self._counts[:])
            found.append(_Case(state, shape, int(tally[code]), find))  # type: ignore[index]
        return found


class _Case(Node):
    """The entries with one probability and one shape. Their labels are found only for a report."""

    def __init__(self, state: Any, shape: Sizes, count: int, find: Callable[[], Labels]) -> None:
        super().__init__(state, shape)
        self.count, self._find = count, find

    @property
    def labels(self) -> Labels:
        return self._find()


def _regrouped(extended: list[Any]) -> list[Any]:
    """Group k has a row for each next label. The last opens a block, and so joins group k + 1."""
    joined, opened = [x[:-1].ravel() for x in extended], [x[-1] for x in extended]
    return [joined[0], *map(np.concatenate, zip(joined[1:], opened, strict=False)), opened[-1]]


def _labels(k: int, place: int, counts: list[list[int]]) -> Labels:
    """An entry's place spells out its labels, given the lengths of the groups at smaller sizes."""
    labels = []
    for before in reversed(counts):
        joined = k * before[k] if k < len(before) else 0
        if place < joined:
            label, place = divmod(place, before[k])
        else:
            k, place = k - 1, place - joined
            label = k
        labels.append(label)
    return tuple(reversed(labels))
