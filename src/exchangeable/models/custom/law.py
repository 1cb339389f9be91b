"""A user's law on set partitions."""

from collections.abc import Callable
from typing import Any

from exchangeable.histories.process import Labels, LawProcess
from exchangeable.models.base.definition import Definition
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers.values import Value
from exchangeable.partitions.set_partition import SetPartition, from_labels


class Law(FunctionModel):
    """Any law on set partitions. Nothing is assumed of it, so questions sum over all of them.

    For a formula of the block sizes, `EPPF` reaches much further.

    Args:
        f: From a `SetPartition` to its probability.

    Examples:
        >>> uniform = ex.Law(lambda partition: sympy.Rational(1, ex.bell(partition.n)))
        >>> ex.verify(uniform, 3).consistent.holds
        False
    """

    _constructor = "Law"

    def __init__(self, f: Callable[[SetPartition], Any], _subs: Substitutions = ()) -> None:
        self._keep_function(f, _subs)

    def _define(self) -> Definition:
        return Definition(lambda: LawProcess(self._law_at), from_user=True)

    def _law_at(self, labels: Labels) -> Value:
        partition = from_labels(labels)
        return self._value(self._evaluate(partition), partition)
