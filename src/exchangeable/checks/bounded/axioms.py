"""What it means to be normalized, exchangeable and consistent, one size at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache

from flint import fmpq
from sympy import Expr

from exchangeable.checks.assumptions import as_conditions, contradictory
from exchangeable.checks.bounded.claim import Check, Claim, braced
from exchangeable.checks.bounded.enumeration import Level
from exchangeable.checks.positivity import satisfiable
from exchangeable.checks.verdict import Verdict
from exchangeable.histories.process import Process, Row, Sizes
from exchangeable.histories.walk import Node
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.signs import doubtful_part, negative, signs
from exchangeable.numbers.values import ONE, ZERO, Value, plainly_one, total

_DIFFERENT = "{0} has probability {2} but {1} has {3}"


def leaks(process: Process, parents: Iterable[Node]) -> Iterator[tuple[Node, Value, Value | None]]:
    """Each history that is not plainly as likely as its extensions together.

    With it come their sum, and that of the next probabilities if a rule gives those.
    """
    # Histories that differ only in order have the same few objects in their rows.
    summed: dict[tuple[int, ...], Row] = {}
    for parent in parents:
        children, row = parent.children, process.row(parent.state, parent.sizes)
        if row is None:
            terms = [x.probability * m if m > 1 else x.probability for _, m, x in children]
            extended = sum(terms, ZERO) if type(terms[0]) is fmpq else total(terms)
            if not extended == parent.probability:  # noqa: SIM201 (balls can be neither)
                yield parent, extended, None
        elif (entries := tuple(sorted(map(id, row)))) not in summed:
            chances = [(row[label], times) for label, times, _ in children]
            if plainly_one(chances) or (whole := total(row)) == ONE:
                summed[entries] = row
            else:
                yield parent, parent.probability * whole, whole


def reorderings(
    nodes: Iterable[Node], statistic: Callable[[Sizes], Hashable]
) -> Iterator[tuple[Node, Node]]:
    """The first history with each statistic, paired with itself and any not plainly as likely."""
    firsts: dict[Hashable, Node] = {}
    statistic = cache(statistic)
    for node in nodes:
        first = firsts.setdefault(statistic(node.sizes), node)
        if first is node or not first.probability == node.probability:  # noqa: SIM201
            yield first, node


class Agreement(Claim):
    """The claim that histories with the same statistic have the same probability."""

    def examine(self, level: Level, statistic: Callable[[Sizes], Hashable]) -> list[Node]:
        """Returns histories that between them have every statistic's every probability."""
        pairs = list(reorderings(level.cases, statistic))
        for first, node in pairs:
            if first is not node and self.failure is None:
                values = first.probability, node.probability
                self.compare(level.size, [first, node], values, _DIFFERENT)
        return [node for _, node in pairs]


class Axioms:
    """The three claims, and that of agreement with a closed form."""

    span = 2
    """How many observations it takes for a fault to show: a swap takes two."""

    def __init__(
        self, check: Check, closed_form: Callable[[Sizes], Value | None] | None = None
    ) -> None:
        self._process, self._tolerance = check.process, check.tolerance
        self._closed_form = closed_form
        self.normalized, self.consistent = Claim("normalized", check), Claim("consistent", check)
        self.exchangeable = Agreement("exchangeable", check)
        self._formula = Claim(CLOSED_FORM, check)
        self.claims: dict[str, Claim] = {claim: getattr(self, claim) for claim in CLAIMS}
        self.claims[CLOSED_FORM] = self._formula
        self._doubtful: dict[Value, Node] = {}
        self._sign_factors: dict[Value, None] = {}

    def examine(self, level: Level) -> None:
        level.weigh(self._process)
        self._check_sums(level)
        distinct = self.exchangeable.examine(level, self._process.sufficient_statistic)
        if any(-1 in signs(node.probability) for node in distinct):
            self._check_signs(level)
        self._check_closed_form(level.size, distinct)

    def _check_sums(self, level: Level) -> None:
        """If each history's extensions sum to it, then by induction all sum to 1."""
        size, normalized, consistent = level.size, self.normalized, self.consistent
        for parent, extended, whole in leaks(self._process, level.parents):
            if normalized.failure is not None and consistent.failure is not None:
                return
            sentence = "after {0} the next probabilities sum to {1}, not {2}"
            if whole is not None and normalized.compare(size, [parent], (whole, ONE), sentence):
                continue
            if size > 1:
                sentence = "{0} has probability {1} but its extensions sum to {2}"
                consistent.compare(size, [parent], (parent.probability, extended), sentence)
        by_induction = size > 1 and consistent.failure is None and consistent.doubt is None
        if normalized.failure is None and not self._process.memoryless and not by_induction:
            whole = total([node.probability * node.count for node in level.cases])
            normalized.compare(size, [], (whole, ONE), "the probabilities sum to {0}, not {1}")

    def _check_signs(self, level: Level) -> None:
        size, known = level.size, len(self._doubtful)
        for node in level.nodes:
            probability = node.probability
            if -1 not in signs(probability):
                continue
            if negative(probability):
                if self._tolerance.same(probability, ZERO) is False:
                    self.normalized.fail(size, [node], (probability,), "{0} has probability {1}")
                else:
                    self.normalized.compare(size, [node], (probability, ZERO), "")
            elif not free_symbols(probability):
                self.normalized.leave_open(f"at n = {size}, cannot tell the sign of a probability")
            else:
                self._doubtful.setdefault(doubtful_part(probability), node)
                found = list(self._process.sign_factors(node.before, node.state))
                for value in [probability] if any(map(negative, found)) else found:
                    self._sign_factors[value] = None
        if len(self._doubtful) > known and (symbol := contradictory(self._doubtful)) is not None:
            nodes = [x for value, x in self._doubtful.items() if free_symbols(value) == {symbol}]
            name = braced(str(symbol))
            values = tuple(node.probability for node in nodes)
            self.normalized.fail(
                size, nodes, values, f"every {name} makes some probability negative"
            )

    def _check_closed_form(self, size: int, nodes: list[Node]) -> None:
        for node in nodes:
            if self._closed_form is None or self._formula.failure is not None:
                return
            if (closed := self._closed_form(node.sizes)) is None:
                self._closed_form = None
                return
            sentence = "the rule gives {0} probability {1} but the closed form gives {2}"
            self._formula.compare(size, [node], (node.probability, closed), sentence)

    def _assumptions(self) -> tuple[Expr, ...]:
        # The factors' signs are simpler to read, but ask too much where a history is impossible.
        for values in (self._sign_factors, self._doubtful):
            if satisfiable(values):
                return as_conditions(values)
        self.normalized.leave_open(
            "found no values of the symbols at which no probability is negative"
        )
        return ()

    def verdicts(self, covered: str) -> list[Verdict]:
        """In the order of a report's fields."""
        assumptions = self._assumptions() if self.normalized.failure is None else ()
        others = [self.exchangeable, self.consistent, *[self._formula] * bool(self._closed_form)]
        return [
            self.normalized.verdict(covered, assumptions),
            *(x.verdict(covered) for x in others),
        ]
