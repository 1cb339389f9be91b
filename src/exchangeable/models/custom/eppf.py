"""A user's exchangeable partition probability function."""

from collections.abc import Callable, Sequence
from typing import Any

from exchangeable.histories.process import Dependence, EppfProcess
from exchangeable.histories.sums import require_probability
from exchangeable.models.base.definition import Definition
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import Seen


class EPPF(FunctionModel):
    """A family given by the probability of one set partition, from its block sizes (Pitman 1995).

    Questions take `f` to be symmetric, so they cost as integer partitions do. `verify` passes the
    sizes in order of appearance, so it finds an asymmetry.

    Args:
        f: A function of a tuple of block sizes.

    Examples:
        >>> from math import factorial, prod
        >>> def ewens(sizes):
        ...     blocks = prod(theta * factorial(size - 1) for size in sizes)
        ...     return blocks / prod(theta + i for i in range(sum(sizes)))
        >>> ex.EPPF(ewens).predict([10, 5, 3]).new
        theta/(theta + 18)
    """

    _constructor = "EPPF"

    def __init__(self, f: Callable[[tuple[int, ...]], Any], _subs: Substitutions = ()) -> None:
        self._keep_function(f, _subs)

    def _define(self) -> Definition:
        return Definition(
            lambda: EppfProcess(self._eppf, Dependence.ORDERED), exchangeable=True, from_user=True
        )

    def _eppf(self, sizes: Sequence[Count]) -> Value:
        given = tuple(size if isinstance(size, int) else to_sympy(size) for size in sizes)
        return self._value(self._evaluate(given), given)

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        sizes: Any = seen.counts
        if seen.history is None and isinstance(seen.n, int):
            sizes = sorted(sizes, reverse=True)  # So that no answer depends on the route to it.
        return require_probability(self._eppf(sizes))
