"""Answers that need no closed form: sums and comparisons over a process's histories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from math import comb, exp, inf, lgamma, log, prod
from operator import le
from typing import Any

from exchangeable.histories.process import (
    Dependence,
    EppfProcess,
    Labels,
    Process,
    Row,
    Sizes,
    grown,
)
from exchangeable.histories.walk import Node, Walk, class_estimate, require_nodes
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, equal, total
from exchangeable.partitions.seen import Seen
from exchangeable.partitions.set_partition import from_labels

_SMALLER = "Use a smaller n"
_FAMILY = "Write the rule as Rule(old=, new=), or use a named family"


class ImpossibleData(ValueError):
    def __init__(self, seen: Seen) -> None:
        super().__init__(
            f"these counts ({brief(to_sympy(seen.k))} species) have probability 0 under the "
            "model, so nothing can be predicted from them"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return ValueError, self.args


def probability(process: Process, seen: Seen, summed: bool = False) -> Value:
    """Of one history with these counts, on which all must agree, or `summed` over them."""
    nodes = _with_counts(process, seen, pooled=summed)
    if summed:
        found = total(process.probability(node.state) * node.count for node in nodes)
    else:
        [found] = _agreed(process, nodes, lambda x: [process.probability(x.state)], "probability")
    return require_probability(found)


def prediction(process: Process, seen: Seen) -> Row:
    """A probability for each of the counts, and then one for everything else."""
    if process.memoryless and not seen.named and _counts_suffice(process, seen):
        sizes: Any = seen.counts
        return require_law(process.row(ONE, sizes) or ())
    return require_law(_after(process, seen, lambda x: _next(process, x, seen), "prediction"))


def new_species(process: Process, seen: Seen, m: int) -> Row:
    """The probabilities that 0, ..., m species are new in m more observations."""

    def law(root: Node) -> list[Value]:
        found: list[list[Value]] = [[] for _ in range(m + 1)]
        for node, mass in masses(process, m, root):
            found[len(node.sizes) - node.sizes.count(0) - seen.k].append(mass)
        return list(map(total, found))

    if isinstance(process, EppfProcess) and process.dependence is Dependence.SORTED:
        sizes = tuple(sorted(seen.whole_counts()))
        return law(Node(sizes, sizes))
    if process.memoryless and not seen.named and _counts_suffice(process, seen):
        return law(Node(ONE, seen.whole_counts()))
    return _after(process, seen, law, "law of the new species")


def possible(process: Process, seen: Seen) -> bool:
    """Whether some history with these counts has a probability other than 0."""
    if process.memoryless and not seen.named:
        if not isinstance(seen.n, int):
            return True  # Symbols stand for the counts that are possible.
        repeats = (j for j, size in enumerate(seen.whole_counts()) for _ in range(size - 1))
        require("Replaying these data", _FAMILY, steps=seen.n * (20 + 8 * seen.k))
        sizes: Sizes = ()
        for label in tracked(seen.history or chain(range(seen.k), repeats), "replaying", seen.n):
            if not nonzero(require_law(process.row(ONE, sizes) or ())[label]):
                break
            sizes = grown(sizes, label)
        else:
            return True
    return possible_in_some_order(process, seen)


def possible_in_some_order(process: Process, seen: Seen) -> bool:
    return any(nonzero(process.probability(x.state)) for x in _with_counts(process, seen))


def _counts_suffice(process: Process, seen: Seen) -> bool:
    return process.dependence is Dependence.SORTED or seen.in_order


def _after(process: Process, seen: Seen, answer: Callable[[Node], Row], what: str) -> Row:
    """An answer on which all the possible histories with these counts agree."""
    nodes = [x for x in _with_counts(process, seen) if nonzero(process.probability(x.state))]
    if not nodes:
        raise ImpossibleData(seen)
    return _agreed(process, nodes, answer, what)


def _next(process: Process, node: Node, seen: Seen) -> list[Value]:
    """The next probabilities after one history, arranged like the counts."""
    labels = range(len(node.sizes) + process.open_ended)
    before = process.probability(node.state)
    row = [process.probability(x) / before for x in process.steps(node.state, node.sizes, labels)]
    refuse_negative(row)
    if seen.named:
        known = len(process.first_sizes)
        found = iter(range(known, len(node.sizes)))
        places = [
            j if j < known else next(found) if count else None
            for j, count in seen.by_category.items()
        ]
    else:
        blocks = {
            size: iter([x for x in labels[:-1] if node.sizes[x] == size]) for size in node.sizes
        }
        places = [next(blocks[size]) for size in seen.whole_counts()]
        if not seen.in_order and not all(
            equal(row[x], row[node.sizes.index(size)]) for x, size in enumerate(node.sizes)
        ):
            raise ValueError(
                "the prediction is not shown to depend on the counts alone: species with equal "
                f"counts differ after {_show_history(process, node.labels)}. "
                "Use the SetPartition itself"
            )
    rest = total(row[label] for label in labels if label not in places)
    return [*(ZERO if place is None else row[place] for place in places), rest]


def _lawful(process: Process) -> Callable[[list[Node]], Iterator[Node]]:
    """A watch on a walk, which refuses next probabilities that are no distribution."""
    checked: set[Sizes] = set()

    def watch(nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            if node.sizes not in checked and (row := process.row(node.state, node.sizes)):
                require_law(row)
                if process.memoryless:
                    checked.add(node.sizes)
            yield node

    return watch


def _with_counts(process: Process, seen: Seen, *, pooled: bool = False) -> list[Node]:
    """The histories that end in these counts, with enough kept to show any disagreement."""
    watch = _lawful(process)
    if seen.history is not None:
        require("Following this history", _SMALLER, steps=len(seen.history) ** 2 // 20)
        node, history = Node(process.start, process.first_sizes), None
        for label in seen.history:
            [node] = watch([node])
            [state], history = process.steps(node.state, node.sizes, [label]), (history, label)  # type: ignore[assignment]
            node = Node(state, grown(node.sizes, label), history=history)
        return [node]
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
    levels = n * (n + len(target) ** 3 / 10) / 100 + 3  # Each step copies the sizes for each block.
    require_nodes(nodes, process, "Following every history with these counts", _SMALLER, levels)
    walk = Walk(process, admits=admits)
    for _ in tracked(range(n), "summing"):
        walk.advance(watch)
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


def _agreed(
    process: Process, nodes: Sequence[Node], answer: Callable[[Node], Sequence[Value]], what: str
) -> Sequence[Value]:
    """The answer after histories with the same counts, which must not depend on their order."""
    first = answer(nodes[0])
    for node in nodes[1:]:
        for a, b in zip(first, answer(node), strict=True):
            if not equal(a, b):
                one, other = (_show_history(process, x.labels) for x in (nodes[0], node))
                ask = "sequence_probability" if process.first_sizes else "the SetPartition itself"
                raise ValueError(
                    f"the {what} is not shown to depend on the counts alone: it is "
                    f"{show_value(a)} for {one} but {show_value(b)} for {other}. Use {ask}"
                )
    return first


def _show_history(process: Process, labels: Labels) -> str:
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
    watch = _lawful(process)
    for _ in tracked(range(m), "summing"):
        walk.advance(watch)
        if process.memoryless and merging:
            walk.pool()
    found = [(node, process.probability(node.state) * node.count / evidence) for node in walk.nodes]
    require_law([mass for _, mass in found])
    return found


def require_law(probabilities: Row) -> Row:
    """Refuse probabilities that are no distribution."""
    refuse_negative(probabilities)
    distinct = Counter(p for p in probabilities if isinstance(p, Ratio))
    numbers = [p for p in probabilities if not isinstance(p, Ratio)]
    whole = total([*numbers, *(p * times for p, times in distinct.items())])
    if equal(whole, ONE) is False:
        raise ValueError(
            f"the model's probabilities sum to {show_value(whole)}, not 1, so they are no "
            "distribution: ex.verify shows where they go wrong"
        )
    return probabilities


def require_probability(value: Value) -> Value:
    refuse_negative([value])
    if negative(ONE - value):
        raise ValueError(
            f"the model has the probability {show_value(value)}, which exceeds 1, so it is no "
            "distribution: ex.verify shows where"
        )
    return value


def refuse_negative(probabilities: Iterable[Value]) -> None:
    for probability in probabilities:
        if negative(probability):
            raise ValueError(
                f"the model has the negative probability {show_value(probability)}, so it is no "
                "distribution: ex.verify shows where"
            )
