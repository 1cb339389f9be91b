"""`assert_stationary`: does one step of a Markov chain leave a law exactly unchanged?"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from exchangeable.checks.positivity import satisfiable
from exchangeable.checks.tolerance import Doubt, comparing
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import grouped
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, to_operand
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import ONE, ZERO, Value, total
from exchangeable.partitions.set_partition import SetPartition

__tracebackhide__ = __unittest = True

Flows = dict[tuple[Any, Any], Value]


def assert_stationary(
    kernel: Callable[[Any], Any] | Mapping[Any, Any],
    distribution: Distribution[Any],
    *,
    reversible: bool = False,
    rtol: float | None = None,
) -> None:
    r"""One step of a Markov chain from the distribution has that distribution again.

    $$\sum_x \pi(x) \, K(x, y) = \pi(y)$$

    Args:
        kernel: `kernel(x)` gives the law of the next state: a mapping from state to probability,
            pairs (state, probability) in which a state may recur, or a `Distribution`. A mapping
            from x to those serves too.
        distribution: The law π.
        reversible: Whether detailed balance must hold as well.
        rtol: For a kernel that returns floats, the relative error allowed in each comparison.
            Without it the equation must hold exactly.

    Examples:
        >>> law = ex.Ewens(1).partitions(3)
        >>> ex.testing.assert_stationary(lambda x: law, law, reversible=True)
    """
    if not isinstance(distribution, Distribution):
        raise TypeError(
            "distribution must be a Distribution, such as model.partitions(n) or "
            f"model.posterior(likelihood, n), got {brief(distribution)}"
        )
    if not callable(kernel) and not isinstance(kernel, Mapping):
        raise TypeError(f"kernel must be a function or a mapping from states, got {brief(kernel)}")
    formulas, digits = distribution._formulas, distribution._digits
    doubts: list[Doubt] = []

    def differ(a: Value, b: Value) -> bool:
        if isinstance(same := tolerance.same(a, b), Doubt):
            doubts.append(same)
        return same is False

    with comparing(rtol, digits or DEFAULT_DIGITS) as tolerance:
        before = {x: p for x, p in formulas.settled_pairs(digits) if nonzero(p)}
        steps = {x: _step(kernel, x, formulas.read) for x in before}
        shown, stated = tolerance.shown, tolerance.stated
        flows: Flows = {}
        for x, step in steps.items():
            for y, chance in step:
                if negative(chance) and differ(chance, ZERO):
                    raise AssertionError(
                        f"not a kernel: the move from {x} to {y} has probability {shown(chance)}"
                    )
            if differ(whole := total(chance for _, chance in step), ONE):
                raise AssertionError(
                    f"not a kernel: the moves from {x} sum to {shown(whole)}, not 1{stated}"
                )
            flows |= {(x, y): before[x] * chance for y, chance in grouped(step)}
        after = dict(grouped((y, flow) for (_, y), flow in flows.items()))
        # A leak out of the support is the plainest fault, so it is looked for first.
        for y in [*(y for y in after if y not in before), *before]:
            old, new = before.get(y, ZERO), after.get(y, ZERO)
            if differ(old, new):
                own = [pair for pair in flows if y in pair]
                raise AssertionError(
                    f"not stationary: {y} has probability {shown(old)} before the step but "
                    f"{shown(new)} after it{stated}\n  "
                    f"{_imbalance(flows, own, differ, shown)}".rstrip()
                )
        if reversible and (imbalance := _imbalance(flows, flows, differ, shown)):
            raise AssertionError(f"not reversible: {imbalance}{stated}")
    if not satisfiable(chance for step in steps.values() for _, chance in step):
        raise AssertionError(
            "undecided whether it is a kernel: found no values of the symbols at which no move "
            "has a negative probability"
        )
    if doubts:
        raise AssertionError(f"undecided whether stationary: {min(doubts)}")


def _step(kernel: Any, x: Any, read: Callable[[Any], Any]) -> list[tuple[Any, Value]]:
    if not callable(kernel) and x not in kernel:
        raise ValueError(f"kernel has no entry for the state {x}: give one for the whole support")
    given = kernel(x) if callable(kernel) else kernel[x]
    moves = given.items() if isinstance(given, Mapping | Distribution) else given
    listed = list(moves) if isinstance(moves, Iterable) else [moves]
    pairs = all(isinstance(move, tuple | list) and len(move) == 2 for move in listed)
    if not pairs or isinstance(given, SetPartition):
        raise TypeError(
            "kernel must give each next state with its probability, as in {state: p}, and "
            f"from {x} it gave {brief(given)}: test random draws with assert_samples_from"
        )
    return [(read(y), to_operand(p, f"the probability of a move from {x}")) for y, p in listed]


def _imbalance(
    flows: Flows,
    pairs: Iterable[tuple[Any, Any]],
    differ: Callable[[Value, Value], bool],
    shown: Callable[[Value], str],
) -> str:
    for x, y in pairs:
        there, back = flows[x, y], flows.get((y, x), ZERO)
        if x != y and differ(there, back):
            return f"the flow from {x} to {y} is {shown(there)}, and back is {shown(back)}"
    return ""
