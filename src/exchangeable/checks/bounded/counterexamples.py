"""The search for a history that refutes a claim which could not be proved.

Every history is examined while there are few classes of them. Then a few are followed much further.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, count
from typing import Any, NamedTuple

from exchangeable.checks.bounded.axioms import Axioms
from exchangeable.checks.bounded.claim import (
    DIFFERENT,
    EXTENSIONS,
    NEGATIVE,
    ROW_SUM,
    UNEQUAL,
    Claim,
)
from exchangeable.checks.bounded.enumeration import Enumeration, quickest_method
from exchangeable.checks.bounded.equality import pair_of, verify_equal
from exchangeable.checks.verdict import Verdict
from exchangeable.histories.process import Dependence, Labels, Process, Sizes, grown
from exchangeable.histories.walk import Node, class_estimate
from exchangeable.kernel.obligations import CLAIMS
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.signs import negative
from exchangeable.numbers.values import ONE, ZERO, equal, total

_LEAST_REACH = 4
_REACH_ONCE_REFUTED = 5
_LARGEST_BY_CLASSES = 24
_MOST_CLASSES = 4000
_LONGEST_RULE_HISTORY = 400
_LONGEST_FUNCTION_HISTORY = 40

# Each gives the block that it would like to extend. A label past the last one is a new block.
_HABITS: tuple[Callable[[Sizes], int], ...] = (
    lambda sizes: 0,
    len,
    lambda sizes: sum(sizes) % 2,
    lambda sizes: sum(sizes) % 3,
    lambda sizes: len(sizes) if len(sizes) < 5 else 0,
    lambda sizes: len(sizes) if sum(sizes) % 2 else 0,
)


class Searched(NamedTuple):
    failures: dict[str, Verdict]
    covered: str


class _Settled(Exception):
    """Every claim in question has its counterexample."""


def refute(model: Model, claims: Collection[str]) -> Searched:
    """Counterexamples to those of the claims that have one within reach."""
    process = model.definition.process()
    enumeration = Enumeration(process, _reach(process, model), quickest_method(process))
    axioms = Axioms(enumeration, lambda sizes: None)
    open_claims: dict[str, Claim] = {claim: getattr(axioms, claim) for claim in CLAIMS}
    reached, followed = 0, 0
    rational = model.definition.rational_rule is not None

    def settled() -> bool:
        return all(open_claims[claim].failure is not None for claim in claims)

    def note(size: int, parents: list[Node]) -> None:
        nonlocal reached
        reached = size
        # Once the model is refuted, a long search for its other faults is not worth the wait.
        refuted = any(tested.failure is not None for tested in open_claims.values())
        if settled() or (refuted and size >= _REACH_ONCE_REFUTED and not rational):
            raise _Settled

    with suppress(_Settled, TooLarge):
        try:
            axioms.run(note)
        except ValueError:
            nodes = enumeration.walk.nodes
            if not any(_pole(process, x.labels, x.state, x.sizes, open_claims) for x in nodes):
                raise
        else:
            for followed, histories in _long_histories(process, reached):  # noqa: B007
                poles = [_examine(process, *history, open_claims) for history in histories]
                if settled() or any(poles):
                    break
    failures = {
        claim: _qualified(tested.failure, reached)
        for claim, tested in open_claims.items()
        if tested.failure is not None
    }
    return Searched(failures, _covered(reached, followed))


def refute_equality(a: Model, b: Model) -> Searched:
    pair = pair_of(a, b)
    reached = min(
        _reach(process, model) for process, model in zip(pair.processes, (a, b), strict=True)
    )
    verdict = verify_equal(a, b, reached, quickest_method(pair))
    if verdict.holds is False:
        return Searched({"equal": verdict}, "")
    tested, followed = Claim("equal"), 0
    for followed, histories in _long_histories(pair, reached):
        for labels, state, sizes in histories:
            moves = _distinct_moves(sizes)
            for label, after in zip(moves, pair.steps(state, sizes, moves), strict=True):
                first, second = pair.probabilities(after)
                tested.compare(followed, [(*labels, label)], (first, second), UNEQUAL)
        if tested.failure is not None:
            return Searched({"equal": _qualified(tested.failure, reached)}, "")
    return Searched({}, _covered(reached, followed))


def _reach(process: Process, model: Model) -> int:
    """The largest size at which every class is examined."""
    if _integrates(model):
        return _LEAST_REACH
    # Signs in several symbols, and sums of formulas, cost far more than products of numbers.
    costly = len(model.free_symbols) > (1 if process.memoryless else 0)
    most = _MOST_CLASSES / process.cost / (16 if costly else 1)
    sizes = range(_LARGEST_BY_CLASSES, _LEAST_REACH, -1)
    return next((n for n in sizes if class_estimate(process, n) <= most), _LEAST_REACH)


def _integrates(model: Model) -> bool:
    """Whether each probability takes an integral."""
    made = model.definition.construction
    return made is not None and (made.kind == "prior" or any(map(_integrates, made.parts)))


def _long_histories(
    process: Process, start: int
) -> Iterator[tuple[int, list[tuple[Labels, Any, Sizes]]]]:
    """From size `start` on: the next size, and a few possible histories that are one shorter."""
    if not process.memoryless:
        return
    longest = (
        _LONGEST_RULE_HISTORY
        if process.dependence is Dependence.SORTED
        else _LONGEST_FUNCTION_HISTORY
    )
    paths: dict[Any, tuple[Labels, Any, Sizes]] = dict.fromkeys(_HABITS, ((), process.start, ()))
    for size in count(1):
        for habit, (labels, state, sizes) in list(paths.items()):
            del paths[habit]
            for label in (min(habit(sizes), len(sizes)), *_distinct_moves(sizes)):
                [after] = process.steps(state, sizes, [label])
                if ZERO not in (after if isinstance(after, tuple) else [after]):
                    paths[habit] = (*labels, label), after, grown(sizes, label)
                    break
        if size >= longest or not paths:
            return
        # A swap takes two observations, so one that ends just past `start` begins before it.
        if size >= start - 1:
            yield size + 1, list({path[2]: path for path in paths.values()}.values())


def _distinct_moves(sizes: Sizes) -> list[int]:
    """One block of each size, and a new one."""
    return [*sorted(map(sizes.index, set(sizes))), len(sizes)]


def _examine(
    process: Process, labels: Labels, state: Any, sizes: Sizes, found: dict[str, Claim]
) -> bool:
    """Check the next two observations after a possible history. It is True at a pole."""
    if _pole(process, labels, state, sizes, found):
        return True
    n, row, moves = len(labels) + 1, process.row(state, sizes) or (), _distinct_moves(sizes)
    whole = total(value * times for value, times in Counter(row).items())
    if equal(whole, ONE) is False:
        found["normalized"].fail(n, [labels], (whole, ONE), ROW_SUM)
        found["consistent"].fail(n, [labels], (state, state * whole), EXTENSIONS)
    for label in moves:
        if negative(row[label]) and negative(after := state * row[label]):
            found["normalized"].fail(n, [(*labels, label)], (after,), NEGATIVE)
        if row[label] != ZERO and _pole(process, (*labels, label), ONE, grown(sizes, label), found):
            return True

    def both(first: int, second: int) -> Any:
        return process.steps(row[first], grown(sizes, first), [second])[0]

    for x, y in combinations(moves, 2) if found["exchangeable"].failure is None else ():
        if equal(both(x, y), both(y, x)) is False:
            values = state * both(x, y), state * both(y, x)
            found["exchangeable"].fail(n + 1, [(*labels, x, y), (*labels, y, x)], values, DIFFERENT)
    return False


def _pole(
    process: Process, labels: Labels, state: Any, sizes: Sizes, found: dict[str, Claim]
) -> bool:
    """Whether the rule divides by zero after this history, which is recorded as a failure."""
    try:
        process.steps(state, sizes, [0])
    except ValueError as error:
        if not isinstance(error.__context__, ZeroDivisionError):
            raise
        found["normalized"].fail(len(labels) + 1, [labels], (), "after {0} it divides by zero")
        return True
    return False


def _qualified(failure: Verdict, reached: int) -> Verdict:
    if failure.counterexample is None or failure.counterexample.n <= reached + 1:
        return failure
    doubt = f"There is no counterexample up to n = {reached}, but this may not be the smallest"
    return replace(failure, detail=f"{failure.detail}. {doubt}")


def _covered(reached: int, followed: int) -> str:
    further = f", and a few up to n = {followed}" if followed > reached else ""
    return f"every history up to n = {reached}{further}"
