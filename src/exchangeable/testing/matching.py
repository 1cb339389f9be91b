"""`assert_matches`: does a floating-point probability function give the exact law?"""

import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any, Literal

from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.counting import set_partition_estimate
from exchangeable.partitions.enumeration import set_partitions
from exchangeable.partitions.set_partition import SetPartition
from exchangeable.testing.slips import Case, Comparison, shown
from exchangeable.testing.targets import Target, name_of, partition_logs, require_target

__tracebackhide__ = __unittest = True

_ARGUMENTS: dict[str, Callable[[SetPartition], Any]] = {
    "partition": lambda partition: partition,
    "sizes": lambda partition: list(partition.sizes),
    "labels": lambda partition: list(partition.labels),
}
_FORMULAS = ("eppf", "sampling_formula")


def assert_matches(
    f: Callable[[Any], Any],
    model: Target,
    n: int | None = None,
    log: bool = False,
    *,
    takes: Literal["partition", "sizes", "labels"] = "partition",
    formula: Literal["eppf", "sampling_formula"] = "eppf",
    rtol: float = 1e-9,
    atol: float = 0.0,
) -> None:
    """A function gives the model's probability for every set partition of every size up to n.

    Args:
        f: It is called on each set partition, impossible ones included.
        model: A model without free symbols, or a `Distribution` over set partitions, which is
            compared at its own size only.
        n: The largest size. The practical limit is 10.
        log: Whether `f` returns the natural logarithm, with `-inf` for probability 0.
        takes: What `f` gets: a `SetPartition` for `"partition"`, a list of block sizes in order of
            appearance for `"sizes"`, or a list of labels from 0 for `"labels"`.
        formula: `"eppf"` if `f` is the probability of one set partition, or `"sampling_formula"`
            if it is that of all those with its sizes.
        rtol: The relative error allowed in the probability, also with `log`.
        atol: The absolute error allowed. A value passes within either.

    Examples:
        >>> fair_coin = ex.Carnap(2, ex.oo)
        >>> ex.testing.assert_matches(lambda x: 0.5 ** (x.n - 1) * (x.k <= 2), fair_coin, 5)
    """
    if not callable(f):
        raise TypeError(f"f must be a function that returns a probability, got {brief(f)}")
    _require_choice("takes", takes, tuple(_ARGUMENTS))
    _require_choice("formula", formula, _FORMULAS)
    _require_choice("log", log, (False, True))
    for name, tolerance in (("rtol", rtol), ("atol", atol)):
        if not isinstance(tolerance, numbers.Real) or not 0 <= tolerance < 1:
            raise ValueError(f"{name} must be at least 0 and below 1, got {brief(tolerance)}")
    laws = _laws(require_target(model), n)
    cases = [case for size, logs in laws for case in _cases(f, takes, size, logs)]
    comparison = Comparison(formula, log, float(rtol), float(atol))
    wrong = [case for case in cases if not comparison.fits(case)]
    if wrong:
        first, exact = wrong[0], comparison.exact(wrong[0])
        expected = f"logarithm of the {formula} is {exact:.12g}" if log else f"{formula} is "
        lines = [
            f"f does not match {name_of(model)} at n = {first.partition.n}: for {first.partition} "
            f"it returns {first.value:.12g}, but the {expected}{'' if log else shown(exact)}",
            f"it is wrong on {len(wrong):,} of {len(cases):,} set partitions",
            *comparison.slips(cases),
        ]
        raise AssertionError("\n  ".join(lines))


def _require_choice(name: str, given: Any, choices: tuple[Any, ...]) -> None:
    if given not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, got {brief(given)}")


def _laws(model: Target, n: int | None) -> list[tuple[int, dict[SetPartition, float]]]:
    if isinstance(model, Model):
        if n is None:
            raise TypeError("n is needed with a model: give the largest size to compare, such as 6")
        largest = to_integer(n, "n", least=1)
        _require_listable(largest)
        return [partition_logs(model.partitions(size)) for size in range(1, largest + 1)]
    size, logs = partition_logs(model)
    if n is not None and to_integer(n, "n") != size:
        raise ValueError(f"n is {n}, but the distribution is over {size} items: leave n out")
    _require_listable(size)
    return [(size, logs)]


def _require_listable(n: int) -> None:
    memory = 1200 * set_partition_estimate(n)
    require("Comparing on every set partition", "Use n = 10 or less", memory=memory)


def _cases(
    f: Callable[[Any], Any], takes: str, n: int, logs: dict[SetPartition, float]
) -> Iterator[Case]:
    shapes = {x: tuple(sorted(x.sizes)) for x in set_partitions(n)}
    largest: dict[tuple[int, ...], float] = {}
    for partition, log in logs.items():
        largest[shapes[partition]] = max(log, largest.get(shapes[partition], log))
    # Each shape is summed relative to its largest term, so that nothing underflows.
    sums: dict[tuple[int, ...], list[float]] = {}
    for partition, log in logs.items():
        shape = shapes[partition]
        sums.setdefault(shape, []).append(math.exp(log - largest[shape]))
    by_shape = {shape: largest[shape] + math.log(math.fsum(sums[shape])) for shape in sums}
    for partition, shape in shapes.items():
        value = _evaluate(f, takes, partition)
        yield Case(partition, value, logs.get(partition, -math.inf), by_shape.get(shape, -math.inf))


def _evaluate(f: Callable[[Any], Any], takes: str, partition: SetPartition) -> float:
    argument = _ARGUMENTS[takes](partition)
    try:
        returned = f(argument)
    except Exception as error:
        others = " or ".join(f'takes="{other}"' for other in _ARGUMENTS if other != takes)
        error.add_note(f"f was given {argument!r}. For another form, pass {others}.")
        raise
    if isinstance(returned, bool | str | complex) or not hasattr(returned, "__float__"):
        raise TypeError(f"f must return a number, and for {partition} it gave {brief(returned)}")
    return float(returned)
