"""A user's rule or law on sequences of t named categories."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from math import perm
from typing import TYPE_CHECKING, Any

from sympy import Expr

from exchangeable.histories.process import (
    HistoryRuleProcess,
    Labels,
    LawProcess,
    Process,
    Row,
    on_categories,
)
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.values import Value, total

if TYPE_CHECKING:
    from numpy.random import Generator


class _OnSequences(FunctionModel):
    t: Expr
    _t: int

    def __init__(self, t: int, f: Callable[[Labels], Any], _subs: Substitutions = ()) -> None:
        self._t = to_integer(t, f"{type(self).__name__}'s t", least=1)
        self._parameter("t", self._t)
        self._keep_function(f, _subs)

    def _own_process(self) -> Process:
        return self._sequence_process()

    def _process(self) -> Process:
        """A partition's probability is summed over the ways to name its blocks."""
        named = self._sequence_process()

        def probability(labels: Labels) -> Value:
            k = max(labels) + 1
            steps = 10 * len(labels) * perm(self._t, min(k, 30))
            require("Summing over the names", "Use a smaller t or n", steps=steps)
            sequences = ([names[x] for x in labels] for names in permutations(range(self._t), k))
            return total(named.probability(named.follow(sequence)[0]) for sequence in sequences)

        process = LawProcess(probability)
        process.cost *= self._t
        return process

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import forget_names

        return forget_names(self._draw_sequences(n, size, rng))


class SequenceRule(_OnSequences):
    """``f(outcomes)`` returns the t probabilities of the next outcome."""

    _constructor = "SequenceRule"

    def _row(self, outcomes: Labels) -> Row:
        return self._values(outcomes, self._t, "one probability for each category")

    def _sequence_process(self) -> Process:
        return on_categories(HistoryRuleProcess(self._row), self._listable_categories())

    def _draw_sequences(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import walk
        from exchangeable.sampling.from_values import checked_row

        require("Sampling step by step", "Use a named family", steps=n * size * (30 + n // 100))
        start: Labels = ()
        return walk(start, lambda x: checked_row(self._row(x)), lambda x, y: (*x, y), n, size, rng)


class SequenceLaw(_OnSequences):
    """``f(outcomes)`` returns the sequence's probability. Nothing is assumed about `f`."""

    _constructor = "SequenceLaw"

    def _sequence_process(self) -> Process:
        process = LawProcess(lambda outcomes: self._value(self._evaluate(outcomes), outcomes))
        return on_categories(process, self._listable_categories())
