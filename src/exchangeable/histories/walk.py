"""All histories of a process, one observation at a time, with equal states merged."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from math import inf
from typing import Any

from exchangeable.histories.process import Dependence, Labels, Process, Sizes, grown
from exchangeable.numbers.budget import require
from exchangeable.numbers.values import Value, total
from exchangeable.partitions.counting import set_partition_estimate, shape_estimate

STEPS_PER_NODE = 40
BYTES_PER_NODE = 700


class Node:
    """The first history to reach a state, standing for all `count` that do."""

    __slots__ = (
        "_history",
        "before",
        "children",
        "count",
        "index",
        "probability",
        "sizes",
        "state",
    )
    probability: Value
    """It is set by whoever needs it."""

    def __init__(self, state: Any, sizes: Sizes, before: Any = None, history: Any = None) -> None:
        self.state, self.sizes, self.before, self._history = state, sizes, before, history
        self.count, self.index = 1, 0
        self.children: list[tuple[int, int, Node]] = []
        """For each next label: how many labels it stands for, and where it leads."""

    @property
    def labels(self) -> Labels:
        labels, history = [], self._history
        while history:
            history, label = history
            labels.append(label)
        return tuple(reversed(labels))

    def after(self, process: Process, label: int) -> Node:
        [state] = process.steps(self.state, self.sizes, [label])
        return Node(state, grown(self.sizes, label), self.state, (self._history, label))

    def restarted(self, state: Any, process: Process) -> Node:
        """The same history in another state, as the root of a walk."""
        root = Node(state, self.sizes, history=self._history)
        root.probability = process.probability(state)
        return root


class Walk:
    """With `by_class`, one history stands for all that the process cannot tell apart."""

    def __init__(
        self,
        process: Process,
        *,
        by_class: bool = True,
        merging: bool = True,
        root: Node | None = None,
        admits: Callable[[Sizes], bool] | None = None,
    ) -> None:
        self.process, self._by_class, self._admits = process, by_class, admits
        self._merging = merging and process.dependence is not Dependence.HISTORY
        self._sorted = by_class and merging and process.dependence is Dependence.SORTED
        self.nodes = [root or Node(process.start, process.first_sizes)]

    def advance(self, watch: Callable[[list[Node]], Iterable[Node]] = iter) -> list[Node]:
        """Take one more observation, and return the nodes from before it."""
        parents, process = self.nodes, self.process
        require_nodes(len(parents) * 3, process, "Following every history", "Use a smaller n")
        nodes: list[Node] = []
        merged: dict[Hashable, Node] = {}
        by_class = self._by_class
        moves_from = self._moves if self._merging else cache(self._moves)
        for parent in watch(parents):
            labels, moves = moves_from(parent.sizes)
            states = process.steps(parent.state, parent.sizes, labels)
            for (label, times, sizes), state in zip(moves, states, strict=True):
                node = None
                if self._merging:
                    key = (self._class(sizes), process.key(state)) if by_class else (sizes, state)
                    node = merged.get(key)
                if node is None:
                    node = Node(state, sizes, parent.state, (parent._history, label))
                    node.count, node.index = parent.count * times, len(nodes)
                    nodes.append(node)
                    if self._merging:
                        merged[key] = node
                else:
                    node.count += parent.count * times
                parent.children.append((label, times, node))
        self.nodes = nodes
        return parents

    def conclude(self, watch: Callable[[list[Node]], Iterable[Node]]) -> list[Node]:
        """Take a last observation. With no future, equal sizes and probabilities make one node."""
        parents, process, self.nodes = self.nodes, self.process, []
        probability, moves_from = process.probability, cache(self._moves)
        latest: dict[Sizes, Node] = {}
        for parent in watch(parents):
            labels, moves = moves_from(parent.sizes)
            states = process.steps(parent.state, parent.sizes, labels)
            for (label, times, sizes), value, state in zip(
                moves, map(probability, states), states, strict=True
            ):
                node = latest.get(sizes)
                if node is None or not node.probability == value:  # noqa: SIM201
                    node = latest[sizes] = Node(
                        state, sizes, parent.state, (parent._history, label)
                    )
                    node.probability, node.count = value, 0
                    self.nodes.append(node)
                node.count += parent.count * times
                parent.children.append((label, times, node))
        return parents

    def _moves(self, sizes: Sizes) -> tuple[list[int], list[tuple[int, int, Sizes]]]:
        """The next labels, and each again with how many it stands for and the sizes after it."""
        if self._sorted:
            firsts = map(sizes.index, dict.fromkeys(sizes))
            moves = [(j, sizes.count(sizes[j]), grown(sizes, j)) for j in firsts]
        else:
            moves = [(j, 1, (*sizes[:j], x + 1, *sizes[j + 1 :])) for j, x in enumerate(sizes)]
        if self.process.open_ended:
            moves.append((len(sizes), 1, (*sizes, 1)))
        if self._admits:
            moves = [move for move in moves if self._admits(move[2])]
        return [label for label, _, _ in moves], moves

    def _class(self, sizes: Sizes) -> Sizes:
        return tuple(sorted(sizes)) if self._sorted else sizes

    def thin(self, keep: int) -> None:
        """Keep a few possible and impossible histories of each class.

        A memoryless process treats the rest alike from here on.
        """
        kept: dict[Hashable, list[Node]] = {}
        survivors: list[Node] = []
        for node in self.nodes:
            alike = kept.setdefault(
                (self._class(node.sizes), self.process.possible(node.state)), []
            )
            if len(alike) < keep:
                node.index = len(survivors)
                alike.append(node)
                survivors.append(node)
            else:
                node.index = alike[0].index
                alike[0].count += node.count
        self.nodes = survivors

    def pool(self) -> None:
        """For a memoryless process, replace the histories of each class by their total mass."""
        classes: dict[Sizes, list[Value]] = {}
        for node in self.nodes:
            classes.setdefault(self._class(node.sizes), []).append(node.state * node.count)
        self.nodes = [Node(total(masses), sizes) for sizes, masses in classes.items()]


def class_estimate(process: Process, n: int, dependence: Dependence | None = None) -> float:
    """About how many classes of histories of size n there are."""
    dependence = process.dependence if dependence is None else dependence
    if n > 10**6:
        return inf
    if process.first_sizes:
        t = len(process.first_sizes)
        if dependence is Dependence.HISTORY:
            named = float(t) ** n if n * t.bit_length() < 900 else 1 if t == 1 else inf
            return named * (set_partition_estimate(n) if process.open_ended else 1)
        vectors = 1.0
        for i in range(1, min(t - 1, n) + 1):
            vectors *= (n + t - i) / i
        return vectors * (2.0 ** min(n, 900) if process.open_ended else 1)
    if dependence is Dependence.HISTORY:
        return set_partition_estimate(n)
    return 2.0 ** min(n - 1, 900) if dependence is Dependence.ORDERED else shape_estimate(n)


def require_nodes(
    nodes: float, process: Process, job: str, cheaper: str, levels: float = 1
) -> None:
    """Refuse a walk with this many nodes at once, and `levels` times as many in all."""
    nodes = min(nodes, 1e100)
    steps = nodes * min(levels, 1e100) * STEPS_PER_NODE * process.cost
    require(job, cheaper, steps=steps, memory=nodes * BYTES_PER_NODE)
