"""The exact total variation distance between two laws."""

from functools import partial
from typing import Any

import sympy
from flint import arb

from exchangeable.checks.names import Pair, require_same_labels
from exchangeable.distribution.finite import Distribution
from exchangeable.histories.walk import Walk, class_estimate, require_nodes
from exchangeable.numbers.answers import answer
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import ZERO, Value, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.set_partition import SetPartition

_PARTITIONS = {Abundances, SetPartition}


def total_variation(a: Any, b: Any, n: int | None = None, *, names: bool = True) -> Any:
    r"""The total variation distance between two distributions, or two models' samples of size n.

    $$\frac12 \sum_x \lvert P(x) - Q(x) \rvert$$

    If both models have named categories, x is a sequence of those. Otherwise it is a set partition.

    Args:
        a: A `Distribution` or a model.
        b: Another of the same kind.
        n: For models, the size of the sample.
        names: False compares set partitions, whatever the models.

    Examples:
        >>> ex.total_variation(ex.Ewens(1), ex.Ewens(2), 2)
        1/6
        >>> ex.total_variation(ex.Multinomial(["1/10", "9/10"]), ex.Laplace(2), 1)
        2/5
    """
    if not (isinstance(a, Distribution) and isinstance(b, Distribution) and n is None):
        pair = Pair(a, b, names)
        if n is None:
            raise TypeError("total_variation of two models needs n, the size of the sample")
        # Exchangeable laws are uniform given the counts, so the counts carry the whole distance.
        by_counts = a.definition.exchangeable and b.definition.exchangeable
        if not pair.by_name:
            a, b = (model.abundances(n) if by_counts else model.partitions(n) for model in (a, b))
        elif by_counts and pair.same_categories:
            a, b = a.frequencies(n), b.frequencies(n)
        else:
            return answer(partial(_along_sequences, pair, to_integer(n, "n")), pair.digits)

    require_same_labels(a, b)

    def distance() -> Value:
        p, q = dict(a._formulas.all_pairs()), dict(b._formulas.all_pairs())
        if {type(x) for x in p} & _PARTITIONS != {type(x) for x in q} & _PARTITIONS:
            raise TypeError(f"these laws are on unlike outcomes: {a.name} and {b.name}")
        return total(_absolute(p.get(x, ZERO) - q.get(x, ZERO)) for x in p | q) / 2

    return answer(distance, max(a._digits or 0, b._digits or 0) or None)


def _along_sequences(pair: Pair, n: int) -> Value:
    if not pair.on_sequences:
        raise ValueError(
            "the categories cannot be listed: give t a small value, or pass names=False"
        )
    with exactly():
        walk = Walk(process := pair.process())
        require_nodes(class_estimate(process, n), process, "This sum", "Pass names=False", n)
        for _ in range(n):
            walk.advance()
        return total(_absolute(process.probability(x.state)) * x.count for x in walk.nodes) / 2


def _absolute(value: Value) -> Value:
    if isinstance(value, arb):
        return abs(value)
    found = signs(value)
    if {-1, 1} <= found:
        return from_sympy(sympy.Abs(to_sympy(value)))
    return -value if -1 in found else value
