"""The search for a history that refutes a claim which could not be proved.

Every history is examined while there are few classes of them. Then a few are followed much further.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from exchangeable.checks.bounded.axioms import Axioms
from exchangeable.checks.bounded.claim import Check
from exchangeable.checks.bounded.enumeration import Enumeration, Level, quickest_method
from exchangeable.checks.bounded.equality import Equality
from exchangeable.checks.names import Pair, labels_of, names_in_doubt
from exchangeable.checks.tolerance import comparing
from exchangeable.checks.verdict import Verdict
from exchangeable.histories.process import Dependence, Process, Sizes
from exchangeable.histories.walk import Node, Walk, class_estimate
from exchangeable.kernel.obligations import CLOSED_FORM, EQUAL
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.values import ZERO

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

_Examiner = Axioms | Equality


class Searched(NamedTuple):
    verdicts: dict[str, Verdict]
    """For the claims that failed or were left in doubt."""
    covered: str


def refute(model: Model, claims: Collection[str]) -> Searched:
    """Counterexamples to those of the claims that have one within reach."""
    definition, names = model.definition, names_in_doubt(model)
    with comparing(digits=definition.digits) as tolerance:
        check = Check(definition.process(names=names), tolerance, labels_of(model))
        axioms = Axioms(check, definition.closed_form if CLOSED_FORM in claims else None)
        return _search(check.process, [model], claims, axioms, lambda: Axioms(check))


def refute_equality(pair: Pair) -> Searched:
    with comparing(digits=pair.digits) as tolerance:
        process = pair.process()
        afresh = partial(Equality, pair, process, tolerance)
        return _search(process, [pair.a, pair.b], [EQUAL], afresh(), afresh)


def _search(
    process: Process,
    models: list[Model],
    wanted: Collection[str],
    examiner: _Examiner,
    afresh: Callable[[], _Examiner],
) -> Searched:
    claims, reached, followed = examiner.claims, 0, 0
    enumeration = Enumeration(process, _reach(process, models), quickest_method(process))
    rational = all(model.definition.rational_rule for model in models)

    def settled() -> bool:
        # Once the model is refuted, a long search for its other faults is not worth the wait.
        refuted = not rational and bool(_failed(examiner))
        late = reached >= _REACH_ONCE_REFUTED
        # Formulas that cannot be told apart only get longer.
        stuck = any(x.doubt and not x.doubt.digits for x in claims.values())
        return (late and (refuted or stuck)) or all(
            claims[x].failure is not None or (late and claims[x].doubt) for x in wanted
        )

    walk = enumeration.walk
    try:
        with suppress(TooLarge):
            for level in enumeration:
                examiner.examine(level)
                reached = level.size
                if settled():
                    break
            for followed, root in () if settled() else _long_histories(process, reached):
                # What follows a possible history does not depend on its long product, so that is
                # taken up only to report a failure.
                trial = afresh()
                for state, subject in ((process.start, trial), (root.state, examiner)):
                    walk = Walk(process, root=root.restarted(state, process))
                    for size in range(followed, followed + subject.span):
                        subject.examine(Level(size, walk.advance(), walk.nodes, walk.nodes))
                    if _failed(trial) <= _failed(examiner):
                        break
                if settled():
                    break
        further = f", and a few up to n = {followed}" if followed > reached else ""
    except ValueError as error:
        pole = next((node for node in walk.nodes if _divides_by_zero(process, node)), None)
        if pole and "normalized" in claims:
            sentence, further = "after {0} it divides by zero", ""
            claims["normalized"].fail(sum(pole.sizes) + 1, [pole], (), sentence)
        elif any(model.definition.construction for model in models):
            further = f", beyond which {error}"
        else:
            raise
    verdicts = {name: x.verdict(f"up to n = {reached}") for name, x in claims.items()}
    return Searched(
        {name: _qualified(x, reached) for name, x in verdicts.items() if not x},
        f"every history up to n = {reached}{further}",
    )


def _failed(examiner: _Examiner) -> set[str]:
    return {name for name, claim in examiner.claims.items() if claim.failure is not None}


def _reach(process: Process, models: list[Model]) -> int:
    """The largest size at which every class is examined."""
    # Signs in several symbols, and sums of formulas, cost far more than products of numbers.
    symbols = max(len(model.free_symbols) for model in models)
    most = _MOST_CLASSES * len(models) / process.cost / (16 if symbols > process.memoryless else 1)
    least = next((n for n in range(_LEAST_REACH, 1, -1) if class_estimate(process, n) < 10**5), 1)
    sizes = () if any(map(_integrates, models)) else range(_LARGEST_BY_CLASSES, least, -1)
    return next((n for n in sizes if class_estimate(process, n) <= most), least)


def _integrates(model: Model) -> bool:
    """Whether each probability takes an integral."""
    made = model.definition.construction
    return made is not None and (made.kind == "prior" or any(map(_integrates, made.parts)))


def _long_histories(process: Process, start: int) -> Iterator[tuple[int, Node]]:
    """A few possible histories of each size from about `start` on, each with the next size."""
    if not process.memoryless or process.first_sizes:
        return
    by_sizes = process.dependence is Dependence.SORTED
    paths: dict[Any, Node] = dict.fromkeys(_HABITS, Node(process.start, ()))
    for size in range(1, _LONGEST_RULE_HISTORY if by_sizes else _LONGEST_FUNCTION_HISTORY):
        for habit, node in list(paths.items()):
            del paths[habit]
            for label in (min(habit(node.sizes), len(node.sizes)), *range(len(node.sizes) + 1)):
                after = node.after(process, label)
                if ZERO not in (after.state if isinstance(after.state, tuple) else [after.state]):
                    paths[habit] = after
                    break
        # A swap takes two observations, so one that ends just past `start` begins before it.
        if size >= start - 1:
            yield from ((size + 1, x) for x in {x.sizes: x for x in paths.values()}.values())


def _divides_by_zero(process: Process, node: Node) -> bool:
    try:
        process.steps(node.state, node.sizes, [0])
    except ValueError as error:
        return isinstance(error.__context__, ZeroDivisionError)
    return False


def _qualified(verdict: Verdict, reached: int) -> Verdict:
    if "rtol=" in verdict.detail:
        checker = "verify_equal" if verdict.claim == EQUAL else "verify"
        return replace(verdict, detail=f"{verdict.detail} in {checker}")
    if verdict.counterexample is None or (verdict.counterexample.n or 0) <= reached + 1:
        return verdict
    doubt = f"There is no counterexample up to n = {reached}, but this may not be the smallest"
    return replace(verdict, detail=f"{verdict.detail}. {doubt}")
