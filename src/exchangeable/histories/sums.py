"""Answers that need no closed form: sums and comparisons over a process's histories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import comb, exp, inf, lgamma, log, prod
from operator import le
from typing import Any

from exchangeable.histories.process import Dependence, Labels, Process, Sizes
from exchangeable.histories.walk import Node, Walk, class_estimate, require_nodes
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import negative
from exchangeable.numbers.values import ONE, Ratio, Value, equal, total
from exchangeable.partitions.seen import Seen
from exchangeable.partitions.set_partition import from_labels

_SMALLER = "Use a smaller n, or a named family"


def probability_along(process: Process, labels: Labels) -> Value:
    require("Following this history", _SMALLER, steps=len(labels) ** 2 // 20)
    return process.probability(process.follow(labels)[0])


def with_counts(process: Process, seen: Seen, *, pooled: bool = False) -> list[Node]:
    """The histories that end in these counts, with enough kept to show any disagreement."""
    if seen.partition is not None:
        history: Any = None
        for label in seen.partition.labels:
            history = history, label
        return [Node(*process.follow(seen.partition.labels), history=history)]
    target = seen.whole_counts()
    if seen.categories is not None:
        placed = dict(zip(seen.categories, target, strict=True))
        t = len(process.first_sizes)
        found = [count for category, count in placed.items() if category >= t and count]
        target = (*(placed.get(category, 0) for category in range(t)), *found)
    exact_order = seen.categories is not None or (
        seen.in_order and process.dependence is not Dependence.SORTED
    )
    if not exact_order:
        target = tuple(sorted(target, reverse=True))

    def admits(sizes: Sizes) -> bool:
        arranged = sizes if exact_order else sorted(sizes, reverse=True)
        return len(sizes) <= len(target) and all(map(le, arranged, target))

    n = sum(target)
    nodes = min(_estimate(process, target, exact_order), 4 * class_estimate(process, n))
    require_nodes(
        nodes, process, "Following every history with these counts", _SMALLER, n * n / 100 + 3
    )
    walk = Walk(process, admits=admits)
    for _ in range(n):
        walk.advance()
        if process.memoryless:
            walk.pool() if pooled else walk.thin(2)
    return walk.nodes


def _estimate(process: Process, target: Sizes, exact_order: bool) -> float:
    """A bound on the classes of one size that fit inside the target."""
    n, repeats = sum(target), Counter(target)
    if n > 10**6:
        return inf
    orders = lgamma(len(target) + 1) - sum(lgamma(a + 1) for a in repeats.values())
    if process.dependence is Dependence.HISTORY:
        arrangements = lgamma(n + 1) - sum(lgamma(size + 1) for size in target)
        size = arrangements - (0 if process.first_sizes else lgamma(len(target) + 1) - orders)
    elif process.dependence is Dependence.SORTED:
        size = log(prod(comb(r + a, min(r, a, 200)) for r, a in repeats.items()) // (n + 1) + 1)
    else:
        boxes = sum(log(r + (1 if process.first_sizes else 0) or 1) for r in target)
        size = boxes - log(max(target, default=1) or 1) + (0 if exact_order else orders)
    return exp(min(size, 600))


def agreed(
    process: Process, nodes: Sequence[Node], answer: Callable[[Node], Sequence[Value]], what: str
) -> Sequence[Value]:
    """The answer after histories with the same counts, which must not depend on their order."""
    first = answer(nodes[0])
    for node in nodes[1:]:
        for a, b in zip(first, answer(node), strict=True):
            if not equal(a, b):
                one, other = (show_history(process, x.labels) for x in (nodes[0], node))
                ask = "sequence_probability" if process.first_sizes else "the SetPartition itself"
                raise ValueError(
                    f"the {what} is not shown to depend on the counts alone: it is "
                    f"{show_value(a)} for {one} but {show_value(b)} for {other}. Use {ask}"
                )
    return first


def show_history(process: Process, labels: Labels) -> str:
    return brief(labels if process.first_sizes else from_labels(labels))


def show_value(value: Value) -> str:
    return brief(to_sympy(value)) if isinstance(value, Ratio | type(ONE)) else str(value)


def masses(
    process: Process, m: int, root: Node | None = None, *, merging: bool = True
) -> list[tuple[Node, Value]]:
    """The law after m more observations, by class. It is refused unless it is a law."""
    if root is None or m > 10**6:
        nodes = class_estimate(process, m, None if merging else Dependence.HISTORY)
    else:
        choices = (
            len(set(root.sizes)) if process.dependence is Dependence.SORTED else len(root.sizes)
        )
        ways = comb(choices + m, min(m, choices, 60))
        if process.dependence is Dependence.HISTORY:
            ways = (choices + 1) ** min(m, 200)
        nodes = class_estimate(process, m) * min(ways, 10**100) / 3
    require_nodes(nodes, process, "Summing over every history", _SMALLER, m)
    walk = Walk(process, root=root, merging=merging)
    evidence = process.probability(walk.nodes[0].state)
    for _ in range(m):
        walk.advance()
        if process.memoryless:
            refuse_negative(node.state for node in walk.nodes)
            if merging:
                walk.pool()
    found = [(node, process.probability(node.state) * node.count / evidence) for node in walk.nodes]
    refuse_negative(mass for _, mass in found)
    distinct = Counter(mass for _, mass in found if isinstance(mass, Ratio))
    whole = total(
        [mass for _, mass in found if not isinstance(mass, Ratio)]
        + [mass * times for mass, times in distinct.items()]
    )
    if equal(whole, ONE) is False:
        raise ValueError(
            f"the model's probabilities sum to {show_value(whole)}, not 1, so they are no "
            "distribution: ex.verify shows where they go wrong"
        )
    return found


def refuse_negative(probabilities: Iterable[Value]) -> None:
    for probability in probabilities:
        if negative(probability):
            raise ValueError(
                f"the model has the negative probability {show_value(probability)}, so it is no "
                "distribution: ex.verify shows where"
            )
