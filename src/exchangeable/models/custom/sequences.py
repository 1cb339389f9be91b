"""A user's rule or law on sequences of t named categories."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

from sympy import Expr

from exchangeable.histories.process import (
    HistoryRuleProcess,
    Labels,
    LawProcess,
    Process,
    Row,
)
from exchangeable.models.base.definition import Categories, Definition
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers.inputs import to_integer


class _OnSequences(FunctionModel):
    t: Expr
    _t: int

    def __init__(self, t: int, f: Callable[[Labels], Any], _subs: Substitutions = ()) -> None:
        self._t = to_integer(t, f"{type(self).__name__}'s t", least=1)
        self._parameter("t", self._t)
        self._keep_function(f, _subs)

    @abstractmethod
    def _process(self) -> Process: ...

    def _define(self) -> Definition:
        categories = Categories(self._t, alike=False)
        return Definition(sequences=self._process, categories=categories, from_user=True)


class SequenceRule(_OnSequences):
    """Any rule of succession for t named categories. It sees all the earlier outcomes, in order.

    Args:
        t: The number of categories.
        f: From a tuple of outcomes, numbered from 0, to the t next probabilities.

    Examples:
        >>> sticky = ex.SequenceRule(2, lambda x: [0.9, 0.1] if x[-1:] == (0,) else [0.5, 0.5])
        >>> sticky.sequence_probability([0, 0, 1])
        9/200
    """

    _constructor = "SequenceRule"

    def _row(self, outcomes: Labels) -> Row:
        return self._values(outcomes, self._t, "one probability for each category")

    def _process(self) -> Process:
        return HistoryRuleProcess(self._row)


class SequenceLaw(_OnSequences):
    """Any law on sequences of t named categories. Nothing is assumed of it.

    Args:
        t: The number of categories.
        f: From a tuple of outcomes, numbered from 0, to its probability.

    Examples:
        >>> fair = ex.SequenceLaw(2, lambda outcomes: sympy.Rational(1, 2 ** len(outcomes)))
        >>> fair.predict([3, 1]).old
        (1/2, 1/2)
    """

    _constructor = "SequenceLaw"

    def _process(self) -> Process:
        return LawProcess(lambda outcomes: self._value(self._evaluate(outcomes), outcomes))
