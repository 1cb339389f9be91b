"""Two models side by side: on sequences where both name their categories, else on partitions."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from exchangeable.distribution.finite import Distribution
from exchangeable.histories.process import CombinedProcess, Process, Sizes
from exchangeable.models.base.definition import Categories
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.printing import brief
from exchangeable.numbers.symbols import by_name
from exchangeable.numbers.values import ZERO, Value

FORGOTTEN = ", with names forgotten"
_MOST_LISTED = 100_000


def categories_of(model: Model) -> Categories | None:
    found = model.definition.categories
    return found if found and found.t != 0 else None


def labels_of(model: Model) -> Sequence[Hashable] | None:
    found = categories_of(model)
    return found.labels if found else None


def names_differ(model: Model) -> bool:
    """Whether the law of the named sequences may hold more than that of the partitions."""
    found = categories_of(model)
    return found is not None and not found.alike


def names_in_doubt(model: Model) -> bool:
    """A user's model of named categories can be wrong in a way that partitions do not show."""
    return names_differ(model) and not model.definition.exchangeable


def require_flag(flag: Any, name: str) -> None:
    if not isinstance(flag, bool):
        raise TypeError(f"{name} must be True or False, got {brief(flag)}")


@dataclass(frozen=True)
class Pair:
    a: Model
    b: Model
    names: bool

    def __post_init__(self) -> None:
        require_flag(self.names, "names")
        a, b = require_model(self.a, "a"), require_model(self.b, "b")
        by_name([*a.free_symbols, *b.free_symbols])

    @property
    def by_name(self) -> bool:
        """Whether the question is about names, and partitions would not settle it."""
        a, b = categories_of(self.a), categories_of(self.b)
        if not (self.names and a and b):
            return False
        same = a.t == b.t and (self.labels is None or len(self.labels) == a.t)
        return not (same and a.alike and b.alike)

    @property
    def on_sequences(self) -> bool:
        """Whether the question is about names, and the categories can be listed."""
        counts = [x.t for x in map(categories_of, (self.a, self.b)) if x]
        return self.by_name and all(isinstance(t, int) and t <= _MOST_LISTED for t in counts)

    @property
    def same_categories(self) -> bool:
        """Whether both can list the same categories, in one order."""
        a, b = ((x.t, x.open_ended) for x in map(categories_of, (self.a, self.b)) if x)
        return self.on_sequences and a == b and labels_of(self.a) == labels_of(self.b)

    @property
    def remark(self) -> str:
        """What a verdict must add if it ignores names."""
        named = sum(categories_of(model) is not None for model in (self.a, self.b))
        return FORGOTTEN if named == 1 or (named and not self.names) else ""

    @property
    def labels(self) -> Sequence[Hashable] | None:
        """Categories are matched by label if both models have labels, and otherwise by number."""
        a, b = labels_of(self.a), labels_of(self.b)
        return tuple(dict.fromkeys([*a, *b])) if a and b else None

    @property
    def digits(self) -> int | None:
        return max(model.definition.digits or 0 for model in (self.a, self.b)) or None

    def process(self) -> PairProcess:
        a, b = (model.definition.process(names=self.on_sequences) for model in (self.a, self.b))
        if not self.on_sequences:
            return PairProcess(a, b)
        names = self.labels or range(max(len(a.first_sizes), len(b.first_sizes)))
        open_ended = a.open_ended or b.open_ended

        def aligned(process: Process, model: Model) -> Process:
            own = list((self.labels and labels_of(model)) or range(len(process.first_sizes)))
            unchanged = own == list(names) and process.open_ended == open_ended
            return process if unchanged else _Widened(process, own, names, open_ended)

        return PairProcess(aligned(a, self.a), aligned(b, self.b))


class PairProcess(CombinedProcess):
    """Its probability is the first process's less the second's."""

    def __init__(self, a: Process, b: Process) -> None:
        super().__init__([a, b], lambda pair: pair[0] - pair[1])
        # While two plain rules agree, only the next probabilities remain to be compared.
        self.memoryless = a.memoryless and b.memoryless
        self.cost = a.cost + b.cost

    def probability(self, state: Any) -> Value:
        first, second = self.probabilities(state)
        return first - second

    def possible(self, state: Any) -> Hashable:
        return tuple(
            process.possible(part) for process, part in zip(self.processes, state, strict=True)
        )


class _Widened(Process):
    """A process on more names than its own. After one that it lacks, the state is None."""

    def __init__(
        self, inner: Process, own: Sequence[Hashable], names: Sequence[Hashable], open_ended: bool
    ) -> None:
        self._inner, self._places = inner, [names.index(name) for name in own]
        self.start, self.dependence, self.cost = inner.start, inner.dependence, inner.cost + 1
        self.first_sizes, self.open_ended = (0,) * len(names), open_ended

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        if state is None:
            return [None] * len(labels)
        places = [*self._places, *range(len(self.first_sizes), len(sizes))]
        own_sizes = tuple(sizes[place] for place in places)
        places += [len(sizes)] * self._inner.open_ended
        states = self._inner.steps(state, own_sizes, range(len(places)))
        return list(map(dict(zip(places, states, strict=True)).get, labels))

    def probability(self, state: Any) -> Value:
        return ZERO if state is None else self._inner.probability(state)

    def key(self, state: Any) -> Hashable:
        return None if state is None else self._inner.key(state)


def require_same_labels(a: Distribution[Any], b: Distribution[Any]) -> None:
    if a.name != b.name and all(law.name.startswith("frequencies (") for law in (a, b)):
        raise ValueError(
            f"these laws count by position, and their labels differ: {a.name} and {b.name}. "
            "Pass the two models themselves, to compare them by name"
        )
