"""A user's law on set partitions."""

from collections.abc import Callable
from typing import Any

from exchangeable.histories.process import Labels, LawProcess, Process
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers.values import Value
from exchangeable.partitions.set_partition import SetPartition, from_labels


class Law(FunctionModel):
    """``f(set_partition)`` returns its probability. Nothing is assumed about `f`."""

    _constructor = "Law"

    def __init__(self, f: Callable[[SetPartition], Any], _subs: Substitutions = ()) -> None:
        self._keep_function(f, _subs)

    def _process(self) -> Process:
        return LawProcess(self._probability)

    _own_process = _process

    def _probability(self, labels: Labels) -> Value:
        partition = from_labels(labels)
        return self._value(self._evaluate(partition), partition)
