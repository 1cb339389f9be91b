"""Processes: a model's probabilities as products along a history, which is what checks examine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from operator import mul
from typing import Any

from exchangeable.numbers.budget import require
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import falling
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, total

Sizes = tuple[int, ...]
Labels = tuple[int, ...]
Row = Sequence[Value]


class Dependence(IntEnum):
    """How much of a history the next probabilities can depend on."""

    SORTED = 0
    ORDERED = 1
    HISTORY = 2


class Process(ABC):
    """A state is whatever the process keeps of a history. Callers keep the block sizes."""

    dependence: Dependence
    start: Any
    first_sizes: Sizes = ()
    """A zero for each category that is named in advance."""
    open_ended = True
    """Whether the label after the last one starts a new block."""
    memoryless = False
    """Whether the state is just the probability so far."""
    cost = 1
    """The work of one step, relative to a plain rule's."""

    @abstractmethod
    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> Sequence[Any]:
        """The state after each of these next observations."""

    @abstractmethod
    def probability(self, state: Any) -> Value:
        """The probability of the history."""

    def key(self, state: Any) -> Hashable:
        """States with equal keys, after histories of one class, have the same future."""
        return state  # type: ignore[no-any-return]

    def possible(self, state: Any) -> Hashable:
        """All that a memoryless process's next probabilities need to know of a state."""
        return isinstance(state, Ratio) or bool(state != ZERO)

    def row(self, state: Any, sizes: Sizes) -> Row | None:
        """The next probabilities, if a rule gives them and the history is possible."""
        return None

    def sign_factors(self, before: Any, state: Any) -> Iterable[Value]:
        """If these and the probability before are not negative, neither is this probability."""
        return [self.probability(state)]

    def sufficient_statistic(self, sizes: Sizes) -> Hashable:
        """What an exchangeable probability may depend on: named counts, and the others' sizes."""
        named = len(self.first_sizes)
        return sizes[:named], tuple(sorted(sizes[named:]))

    def follow(self, labels: Iterable[int]) -> tuple[Any, Sizes]:
        state, sizes = self.start, self.first_sizes
        for label in labels:
            [state] = self.steps(state, sizes, [label])
            sizes = grown(sizes, label)
        return state, sizes


def grown(sizes: Sizes, label: int) -> Sizes:
    if label == len(sizes):
        return (*sizes, 1)
    return (*sizes[:label], sizes[label] + 1, *sizes[label + 1 :])


class RuleProcess(Process):
    """A rule of the block sizes. It is never evaluated after an impossible history."""

    start = ONE
    memoryless = True

    def __init__(self, rule: Callable[[Sizes], Row], dependence: Dependence) -> None:
        self._rule = cache(rule)
        self.dependence = dependence
        # Histories with one probability meet the same few factors.
        self._times = lru_cache(maxsize=4096, typed=True)(mul)

    def steps(self, state: Value, sizes: Sizes, labels: Sequence[int]) -> list[Value]:
        row = self.row(state, sizes)
        if row is None:
            return [ZERO] * len(labels)
        # A walk by classes asks for fewer labels, and never repeats a product.
        times = self._times if len(labels) == len(row) else mul
        return [times(state, row[label]) for label in labels]

    def probability(self, state: Value) -> Value:
        return state

    def row(self, state: Value, sizes: Sizes) -> Row | None:
        return self._rule(sizes) if self.possible(state) else None

    def sign_factors(self, before: Value, state: Value) -> list[Value]:
        return [state / before]


class HistoryRuleProcess(Process):
    """A rule that sees the whole history."""

    dependence = Dependence.HISTORY
    start = ((), ONE)
    cost = 3

    def __init__(self, rule: Callable[[Labels], Row]) -> None:
        self._rule = cache(rule)

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        (history, before), row = state, self.row(state, sizes)
        return [((*history, x), ZERO if row is None else before * row[x]) for x in labels]

    def probability(self, state: tuple[Labels, Value]) -> Value:
        return state[1]

    def row(self, state: tuple[Labels, Value], sizes: Sizes) -> Row | None:
        return None if state[1] == ZERO else self._rule(state[0])

    def sign_factors(self, before: Any, state: Any) -> list[Value]:
        return [state[1] / before[1]]


class LawProcess(Process):
    """No rule at all: a probability is given for each history."""

    dependence = Dependence.HISTORY
    start = ()

    def __init__(self, law: Callable[[Labels], Value]) -> None:
        self._law = law

    def steps(self, state: Labels, sizes: Sizes, labels: Sequence[int]) -> list[Labels]:
        return [(*state, label) for label in labels]

    def probability(self, state: Labels) -> Value:
        return self._law(state) if state else ONE


class EppfProcess(Process):
    """A probability for each list of block sizes, in order of appearance.

    With `Dependence.SORTED` the formula is taken to be symmetric, which serves sums but no check.
    """

    start = ()

    def __init__(self, eppf: Callable[[Sizes], Value], dependence: Dependence) -> None:
        self._eppf, self.dependence = cache(eppf), dependence
        self.cost = 1 if dependence is Dependence.SORTED else 4

    def steps(self, state: Sizes, sizes: Sizes, labels: Sequence[int]) -> list[Sizes]:
        after = [grown(sizes, label) for label in labels]
        return [tuple(sorted(x)) for x in after] if self.dependence is Dependence.SORTED else after

    def probability(self, state: Sizes) -> Value:
        return self._eppf(state) if state else ONE


class CombinedProcess(Process):
    """Several processes that see the same history, and a function of their probabilities."""

    def __init__(
        self,
        processes: Sequence[Process],
        combine: Callable[[Sequence[Value]], Value],
        weights: Sequence[Value] | None = None,
    ) -> None:
        self.processes, self._weights = processes, weights
        self._combine = cache(combine)
        self.dependence = max(process.dependence for process in processes)
        self.start = tuple(process.start for process in processes)
        self.first_sizes, self.open_ended = processes[0].first_sizes, processes[0].open_ended
        self.cost = 4 + sum(process.cost for process in processes)

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        parts = zip(self.processes, state, strict=True)
        return list(
            zip(*[process.steps(part, sizes, labels) for process, part in parts], strict=True)
        )

    def probabilities(self, state: Any) -> tuple[Value, ...]:
        return tuple(
            [process.probability(part) for process, part in zip(self.processes, state, strict=True)]
        )

    def probability(self, state: Any) -> Value:
        return self._combine(self.probabilities(state))

    def key(self, state: Any) -> Hashable:
        return tuple(
            [process.key(part) for process, part in zip(self.processes, state, strict=True)]
        )

    def sign_factors(self, before: Any, state: Any) -> Iterable[Value]:
        earlier = self.probabilities(before)
        if self._weights is None or any(1 not in signs(p) and p != ZERO for p in earlier):
            return super().sign_factors(before, state)
        found = list(self._weights)
        for process, old, new in zip(self.processes, before, state, strict=True):
            if -1 in signs(process.probability(new)):
                found += process.sign_factors(old, new)
        return found


class NamingProcess(Process):
    """A process on partitions whose blocks get distinct names at random, from t categories."""

    open_ended = False

    def __init__(self, unnamed: Process, t: int) -> None:
        self._unnamed, self._t = unnamed, t
        self.dependence = max(unnamed.dependence, Dependence.ORDERED)
        self.start, self.first_sizes = ((), unnamed.start), (0,) * t
        self.cost = 2 + unnamed.cost

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        names, inner = state
        blocks = tuple([sizes[name] for name in names])
        choices = range(min(len(names) + 1, self._t))
        after = self._unnamed.steps(inner, blocks, choices)
        return [
            (names, after[names.index(x)]) if x in names else ((*names, x), after[-1])
            for x in labels
        ]

    def probability(self, state: Any) -> Value:
        return self._unnamed.probability(state[1]) / falling(self._t, len(state[0]))

    def key(self, state: Any) -> Hashable:
        return (
            self._unnamed.key(state[1]) if self._unnamed.dependence is Dependence.SORTED else state
        )

    def sign_factors(self, before: Any, state: Any) -> Iterable[Value]:
        return self._unnamed.sign_factors(before[1], state[1])


class ForgettingProcess(Process):
    """The partitions of a process on named categories: a sum over the ways to name the blocks.

    A state lists each way, with the named process's state and sizes.
    """

    dependence = Dependence.HISTORY

    def __init__(self, named: Process) -> None:
        self._named = named
        self.start = (((), named.start, named.first_sizes),)
        self.cost = len(named.first_sizes) + named.open_ended

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        named, t = self._named, len(self._named.first_sizes)
        ways = len(state) * (t + 1)
        require("Summing over the names", "Use a smaller t or n", memory=ways * (2000 + 80 * t))
        after: list[list[Any]] = [[] for _ in labels]
        for names, inner, counts in state:
            unused = [x for x in range(t) if x not in names] + [len(counts)] * named.open_ended
            for found, label in zip(after, labels, strict=True):
                choices = unused if label == len(names) else [names[label]]
                for x, step in zip(choices, named.steps(inner, counts, choices), strict=True):
                    found.append((names if x in names else (*names, x), step, grown(counts, x)))
        return list(map(tuple, after))

    def probability(self, state: Any) -> Value:
        return total([self._named.probability(inner) for _, inner, _ in state])


def on_categories(process: Process, t: int, open_ended: bool = False) -> Process:
    """Make a process's labels the numbers of t named categories."""
    process.first_sizes, process.open_ended = (0,) * t, open_ended
    return process
