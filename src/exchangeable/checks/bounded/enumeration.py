"""A pass over every history up to size n, by enumeration or by classes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from operator import itemgetter
from typing import NamedTuple

from exchangeable.histories.process import CombinedProcess, Dependence, Process
from exchangeable.histories.walk import Node, Walk, class_estimate, require_nodes
from exchangeable.numbers.budget import require
from exchangeable.numbers.collector import collector_paused
from exchangeable.numbers.printing import brief, integer_text
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.values import ONE
from exchangeable.partitions.counting import bell, set_partition_estimate

METHODS = ("auto", "enumerate", "classes")
_LARGEST_QUICK_ENUMERATION = 11


class Level(NamedTuple):
    """The histories of one size."""

    size: int
    parents: list[Node]
    nodes: list[Node]
    """Where the parents' extensions lead."""
    cases: list[Node]
    """Between them they count every history: the nodes, or the census's entries by value."""
    watch: Callable[[Iterable[Node]], Iterable[Node]] = iter

    def weigh(self, process: Process) -> None:
        """Give each node its probability."""
        probability = process.probability
        for node in self.watch(self.nodes if self.cases is self.nodes else self.nodes + self.cases):
            node.probability = probability(node.state)


class Enumeration:
    """Iterating gives each `Level`. Then `size` and `count` say how far it came."""

    def __init__(self, process: Process, n: int, method: str) -> None:
        self.process, self.n = process, n
        self.method = chosen_method(process, n, method)
        self.size = self.count = 0
        by_class, named = self.method == "classes", bool(process.first_sizes)
        # Where the walk merges nothing, its nodes are the entries of the enumeration.
        merging = by_class or not (named or process.dependence is Dependence.HISTORY)
        self._with_census = merging and not by_class
        dependence = process.dependence if by_class else max(process.dependence, Dependence.ORDERED)
        job = f"Checking every history of size {brief(n)}"
        cheaper = "Use a smaller n"
        if not by_class and process.dependence is not Dependence.HISTORY:
            cheaper = 'Use method="classes", or ex.prove'
        if self._with_census:
            require(job, cheaper, memory=12 * set_partition_estimate(n))
        self._dependence = dependence if merging else Dependence.HISTORY
        require_nodes(
            class_estimate(process, n, self._dependence), process, job, cheaper, 3 + n // 3
        )
        self.walk = Walk(process, by_class=by_class, merging=merging)
        self._thinning = merging and process.memoryless
        # Two models side by side have two probabilities, which one number cannot stand for.
        self._concluding = not merging and not isinstance(process, CombinedProcess)

    def __iter__(self) -> Iterator[Level]:
        walk, census = self.walk, None
        walk.nodes[0].probability = ONE
        if self._with_census:
            from exchangeable.checks.bounded.census import Census  # It imports NumPy.

            census = Census(self.process, walk.nodes[0], self.n)
        # Each node is weighed, and extended unless it is of the last size.
        nodes = [class_estimate(self.process, x, self._dependence) for x in range(self.n + 1)]
        ticks = chain(tracked(range(int(2 * sum(nodes) - nodes[-1])), "checking"), repeat(0))

        def watch(nodes: Iterable[Node]) -> Iterable[Node]:
            return map(itemgetter(0), zip(nodes, ticks, strict=False))

        with collector_paused():
            for size in range(1, self.n + 1):
                last = size == self.n and self._concluding
                parents = walk.conclude(watch) if last else walk.advance(watch)
                if census:
                    census.advance(parents, walk.nodes)
                cases = census.cases() if census else walk.nodes
                count = sum([node.count for node in cases])
                if not self.process.first_sizes and count != bell(size):
                    raise RuntimeError(
                        f"{count} set partitions of size {size} is not Bell's number"
                    )
                yield Level(size, parents, walk.nodes, cases, watch)
                self.size, self.count = size, count
                if self._thinning and size < self.n:
                    walk.thin(1)

    @property
    def covered(self) -> str:
        things = "sequence" if self.process.first_sizes else "set partition"
        return coverage(self.count, things, self.size, self.method)


def coverage(count: int, thing: str, n: int, method: str) -> str:
    how = "by enumeration" if method == "enumerate" else "by classes"
    if count == 1 == n:
        return f"the one {thing} of size 1, {how}"
    shown = f"{count:,}" if count < 10**100 else integer_text(count)
    return f"all {shown} {thing}s of size {n} and all smaller ones, {how}"


def quickest_method(process: Process) -> str:
    return "enumerate" if process.dependence is Dependence.HISTORY else "classes"


def chosen_method(process: Process, n: int, method: str) -> str:
    if method not in METHODS:
        raise ValueError(f'method must be "auto", "enumerate" or "classes", got {brief(method)}')
    if method == "classes" and process.dependence is Dependence.HISTORY:
        raise ValueError(
            "this model can see the whole history, as a Law can, so it has no classes: "
            'use method="enumerate"'
        )
    if method != "auto":
        return method
    quick = n <= _LARGEST_QUICK_ENUMERATION and not process.first_sizes
    return "enumerate" if quick else quickest_method(process)
