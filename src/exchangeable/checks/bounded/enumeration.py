"""A pass over every history up to size n, by enumeration or by classes."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from exchangeable.histories.process import Dependence, Process
from exchangeable.histories.walk import Node, Walk, class_estimate, require_nodes
from exchangeable.numbers.budget import require
from exchangeable.numbers.collector import collector_paused
from exchangeable.numbers.printing import brief, integer_text
from exchangeable.partitions.counting import set_partition_estimate

METHODS = ("auto", "enumerate", "classes")
_LARGEST_QUICK_ENUMERATION = 11
_SECONDS_BEFORE_PROGRESS = 2


class Enumeration:
    """Iterating gives each size with the nodes before it. `walk.nodes` are those of that size."""

    def __init__(self, process: Process, n: int, method: str) -> None:
        self.process, self.n = process, n
        self.method = _chosen(process, n, method)
        by_class = self.method == "classes"
        self._dependence = (
            process.dependence if by_class else max(process.dependence, Dependence.ORDERED)
        )
        job = f"Checking every history of size {brief(n)}"
        cheaper = "Use a smaller n, or ex.prove for a rule in n_j, n and k"
        if not by_class and process.dependence is not Dependence.HISTORY:
            cheaper = 'Use method="classes", or ex.prove'
            require(job, cheaper, memory=12 * set_partition_estimate(n))
        require_nodes(
            class_estimate(process, n, self._dependence), process, job, cheaper, 3 + n // 3
        )
        self.walk = Walk(process, by_class=by_class)
        self._census = None if by_class or process.dependence is Dependence.HISTORY else _Census()

    def __iter__(self) -> Iterator[tuple[int, list[Node]]]:
        self._bar = self._progress()
        try:
            # A process that sees more may call a user's function, which may make cycles.
            with (
                collector_paused()
                if self.process.dependence is Dependence.SORTED
                else nullcontext()
            ):
                for size in range(1, self.n + 1):
                    parents = self.walk.advance(self.watched)
                    yield size, parents
                    if self.process.memoryless:
                        self.walk.thin(1)
                    if self._census:
                        self._census.advance(parents, self.walk.nodes)
        finally:
            if self._bar is not None:
                self._bar.close()

    def watched(self, nodes: list[Node]) -> Iterator[Node]:
        """The nodes, each of which counts as progress."""
        for node in nodes:
            yield node
            if self._bar is not None and self._bar.n < self._bar.total:
                self._bar.update()

    def _progress(self) -> Any:
        if not (sys.stderr and sys.stderr.isatty()):
            return None
        from tqdm import tqdm

        classes = [
            class_estimate(self.process, size, self._dependence) for size in range(self.n + 1)
        ]
        # Each node is extended and summed unless it is of the last size, and each is examined.
        steps = 3 * sum(classes) - 2 * classes[-1]
        shape = "checking {percentage:3.0f}%|{bar}| {elapsed}"
        return tqdm(total=steps, delay=_SECONDS_BEFORE_PROGRESS, leave=False, bar_format=shape)

    @property
    def count(self) -> int:
        """How many histories of the latest size were covered."""
        return sum(node.count for node in self.walk.nodes)

    def covered(self, things: str) -> str:
        how = "by enumeration" if self.method == "enumerate" else "by classes"
        count = f"{self.count:,}" if self.count < 10**100 else integer_text(self.count)
        if self.count == 1 == self.n:
            return f"the one {things.removesuffix('s')} of size 1, {how}"
        return f"all {count} {things} of size {self.n} and all smaller ones, {how}"


def quickest_method(process: Process) -> str:
    return "enumerate" if process.dependence is Dependence.HISTORY else "classes"


def _chosen(process: Process, n: int, method: str) -> str:
    if method not in METHODS:
        raise ValueError(f'method must be "auto", "enumerate" or "classes", got {brief(method)}')
    if process.dependence is Dependence.HISTORY:
        if method == "classes":
            raise ValueError(
                "this model can see the whole history, as a Law can, so it has no classes: "
                'use method="enumerate"'
            )
        return "enumerate"
    if method == "auto":
        quick = n <= _LARGEST_QUICK_ENUMERATION and not process.first_sizes
        return "enumerate" if quick else "classes"
    return method


class _Census:
    """One array entry for every set partition, holding the index of its node."""

    def __init__(self) -> None:
        import numpy as np

        self._by_blocks = [np.zeros(1, np.uint8)]

    def advance(self, parents: list[Node], nodes: list[Node]) -> None:
        import numpy as np

        width = len(self._by_blocks)
        table = np.zeros((len(parents), width), np.min_scalar_type(len(nodes)))
        for row, parent in zip(table, parents, strict=True):
            row[: len(parent.children)] = [child.index for _, _, child in parent.children]
        joined = [table[:, :k].take(ids, axis=0).ravel() for k, ids in enumerate(self._by_blocks)]
        opened = [table[:, k].take(ids) for k, ids in enumerate(self._by_blocks)]
        none = np.zeros(0, table.dtype)
        self._by_blocks = [
            np.concatenate(pair) for pair in zip([*joined, none], [none, *opened], strict=True)
        ]
        counts = sum(np.bincount(ids, minlength=len(nodes)) for ids in self._by_blocks)
        for node, count in zip(nodes, counts.tolist(), strict=True):  # type: ignore[union-attr]
            node.count = count
