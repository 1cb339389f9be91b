"""The exact total variation distance between two laws."""

from typing import Any

import sympy
from flint import arb

from exchangeable.distribution.finite import Distribution
from exchangeable.models.base.model import require_model
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.real import answer
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import ZERO, Value, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.set_partition import SetPartition

_PARTITIONS = {Abundances, SetPartition}


def total_variation(a: Any, b: Any, n: int | None = None) -> Any:
    """Half the sum of |P(x) − Q(x)|: over two `Distribution`s, or two models' partitions of n."""
    if not (isinstance(a, Distribution) and isinstance(b, Distribution) and n is None):
        first, second = require_model(a, "a"), require_model(b, "b")
        if n is None:
            raise TypeError("total_variation of two models needs n, the size of the partitions")
        # Exchangeable laws are uniform within a shape, so the shapes carry the whole distance.
        by_shape = first.definition.exchangeable and second.definition.exchangeable
        a, b = (model.abundances(n) if by_shape else model.partitions(n) for model in (a, b))

    def distance() -> Value:
        p, q = dict(a._formulas.all_pairs()), dict(b._formulas.all_pairs())
        if {type(x) for x in p} & _PARTITIONS != {type(x) for x in q} & _PARTITIONS:
            raise TypeError(f"these laws are on unlike outcomes: {a.name} and {b.name}")
        return total(_absolute(p.get(x, ZERO) - q.get(x, ZERO)) for x in p | q) / 2

    return answer(distance, max(a._digits or 0, b._digits or 0) or None)


def _absolute(value: Value) -> Value:
    if isinstance(value, arb):
        return abs(value)
    found = signs(value)
    if {-1, 1} <= found:
        return from_sympy(sympy.Abs(to_sympy(value)))
    return -value if -1 in found else value
