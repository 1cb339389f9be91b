"""Whether a process's probabilities are normalized, exchangeable and consistent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable

from sympy import Expr

from exchangeable.checks.assumptions import as_conditions, contradictory
from exchangeable.checks.bounded.claim import DIFFERENT, EXTENSIONS, NEGATIVE, ROW_SUM, Claim
from exchangeable.checks.bounded.enumeration import Enumeration
from exchangeable.checks.positivity import satisfiable
from exchangeable.checks.verdict import Verdict
from exchangeable.histories.process import Sizes
from exchangeable.histories.walk import Node
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.signs import doubtful_part, negative, signs
from exchangeable.numbers.values import ONE, Value, plainly_one, total


class Agreement(Claim):
    """The claim that histories with the same sufficient statistic have the same probability."""

    def examine(
        self, enumeration: Enumeration, size: int, sufficient_statistic: Callable[[Sizes], Hashable]
    ) -> list[Node]:
        """Compare every node with the first of its class, and return those first ones."""
        first: dict[Hashable, Node] = {}
        probability = enumeration.process.probability
        for node in enumeration.walk.nodes:
            model = first.setdefault(sufficient_statistic(node.sizes), node)
            if model is not node and self.failure is None:
                values = probability(model.state), probability(node.state)
                self.compare(size, [model, node], values, DIFFERENT)
        return list(first.values())


class Axioms:
    def __init__(
        self, enumeration: Enumeration, closed_form: Callable[[Sizes], Value | None]
    ) -> None:
        self._enumeration, self._process = enumeration, enumeration.process
        self._closed_form = closed_form
        self.normalized = Claim("normalized", enumeration.process)
        self.exchangeable = Agreement("exchangeable", enumeration.process)
        self.consistent = Claim("consistent", enumeration.process)
        self.formula: Claim | None = Claim("equal to its closed form", enumeration.process)
        self._doubtful: dict[Value, Node] = {}
        self._sign_factors: dict[Value, None] = {}
        self._reached = 0

    def run(self, also: Callable[[int, list[Node]], None] | None = None, *others: Claim) -> None:
        try:
            for size, parents in self._enumeration:
                self._check_sums(size, parents)
                self._check_signs(size)
                firsts = self.exchangeable.examine(
                    self._enumeration, size, self._process.sufficient_statistic
                )
                alike = self.exchangeable.failure is None and not self.exchangeable.doubt
                self._check_closed_form(size, firsts if alike else self._enumeration.walk.nodes)
                if also:
                    also(size, parents)
                self._reached = size
        except TooLarge:
            # Only a model that is not exchangeable has more states than were foreseen.
            if self.exchangeable.failure is None:
                raise
            self._enumeration.n = self._reached
            for claim in (self.normalized, self.consistent, *others):
                claim.leave_open(f"it holds up to n = {self._reached}, and more is too large")

    def _check_sums(self, size: int, parents: list[Node]) -> None:
        """If each history's extensions sum to it, then by induction all sum to 1."""
        process, by_induction = (
            self._process,
            self.consistent.failure is None and not self.consistent.doubt,
        )
        for parent in self._enumeration.watched(parents):
            if self.normalized.failure is not None and self.consistent.failure is not None:
                return
            if (row := process.row(parent.state, parent.sizes)) is not None:
                chances = [(row[label], times) for label, times, _ in parent.children]
                if plainly_one(chances):
                    continue
                whole = total(row)
                if self.normalized.compare(size, [parent], (whole, ONE), ROW_SUM):
                    continue
            if size > 1:
                extended = total(
                    [
                        process.probability(child.state) * times
                        for _, times, child in parent.children
                    ]
                )
                values = process.probability(parent.state), extended
                by_induction &= self.consistent.compare(size, [parent], values, EXTENSIONS)
        if (
            self.normalized.failure is None
            and not process.memoryless
            and (size == 1 or not by_induction)
        ):
            times: Counter[Value] = Counter()
            for node in self._enumeration.walk.nodes:
                times[process.probability(node.state)] += node.count
            whole = total([value * count for value, count in times.items()])
            self.normalized.compare(size, [], (whole, ONE), "the probabilities sum to {0}, not {1}")

    def _check_signs(self, size: int) -> None:
        known = len(self._doubtful)
        for node in self._enumeration.watched(self._enumeration.walk.nodes):
            probability = self._process.probability(node.state)
            if -1 not in signs(probability):
                continue
            if negative(probability):
                self.normalized.fail(size, [node], (probability,), NEGATIVE)
            elif not free_symbols(probability):
                self.normalized.leave_open(f"at n = {size}, cannot tell the sign of a probability")
            else:
                self._doubtful.setdefault(doubtful_part(probability), node)
                found = list(self._process.sign_factors(node.before, node.state))
                for value in [probability] if any(map(negative, found)) else found:
                    self._sign_factors[value] = None
        if len(self._doubtful) > known and (symbol := contradictory(self._doubtful)) is not None:
            nodes = [x for value, x in self._doubtful.items() if free_symbols(value) == {symbol}]
            values = tuple(self._process.probability(node.state) for node in nodes)
            name = str(symbol).replace("{", "{{").replace("}", "}}")
            self.normalized.fail(
                size, nodes, values, f"every {name} makes some probability negative"
            )

    def _check_closed_form(self, size: int, nodes: list[Node]) -> None:
        for node in nodes:
            if self.formula is None or self.formula.failure is not None:
                return
            if (closed := self._closed_form(node.sizes)) is None:
                self.formula = None
                return
            sentence = "the rule gives {0} probability {1} but the closed form gives {2}"
            values = self._process.probability(node.state), closed
            self.formula.compare(size, [node], values, sentence)

    def _assumptions(self) -> tuple[Expr, ...]:
        # The factors' signs are simpler to read, but ask too much where a history is impossible.
        for values in (self._sign_factors, self._doubtful):
            if satisfiable(values):
                return as_conditions(values)
        self.normalized.leave_open(
            "found no values of the symbols at which no probability is negative"
        )
        return ()

    def verdicts(self) -> dict[str, Verdict]:
        covered = f"up to n = {self._reached}"
        assumptions = self._assumptions() if self.normalized.failure is None else ()
        found = {
            "normalized": self.normalized.verdict(covered, assumptions),
            "exchangeable": self.exchangeable.verdict(covered),
            "consistent": self.consistent.verdict(covered),
        }
        return found | ({"closed_form": self.formula.verdict(covered)} if self.formula else {})
