"""The state of one claim while a check runs."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from sympy import Expr

from exchangeable.checks.tolerance import Doubt, Tolerance, public
from exchangeable.checks.verdict import Counterexample, Verdict
from exchangeable.histories.process import Process
from exchangeable.histories.walk import Node
from exchangeable.numbers.values import Value
from exchangeable.partitions.set_partition import from_labels


class Check(NamedTuple):
    """What the claims of one check share."""

    process: Process
    tolerance: Tolerance
    labels: Sequence[Hashable] | None = None

    def name(self, category: int) -> Hashable:
        return self.labels[category] if category < len(self.labels or ()) else category  # type: ignore[index]

    def history(self, node: Node) -> Any:
        if self.process.first_sizes or not self.process.open_ended:
            return tuple(map(self.name, node.labels))
        return from_labels(node.labels)


class Claim:
    """It keeps the first failure, which is a smallest one, or else the gravest doubt."""

    def __init__(self, claim: str, check: Check) -> None:
        self.claim, self._check = claim, check
        self.failure: Verdict | None = None
        self.doubt: Doubt | None = None

    def compare(
        self, n: int, nodes: list[Node], values: tuple[Value, Value], sentence: str
    ) -> bool:
        """Record a failure or a doubt unless the values are equal.

        `sentence` has a place for each node's history, and then for the values.
        """
        same = self._check.tolerance.same(*values)
        if same is False:
            self.fail(n, nodes, values, sentence)
        elif same is not True:
            self.leave_open(
                same.reason if same.digits else f"at n = {n}, {same.reason}", same.digits
            )
        return same is True

    def fail(self, n: int, nodes: list[Node], values: tuple[Value, ...], sentence: str) -> None:
        if self.failure is None:
            histories, tolerance = tuple(map(self._check.history, nodes)), self._check.tolerance
            shown = list(map(tolerance.shown, values))
            detail = sentence.format(*histories, *shown) + tolerance.stated
            if len(shown) == 2 and shown[0] == shown[1]:
                detail += f". They differ by {tolerance.shown(values[0] - values[1])}"
            example = Counterexample(n, histories, tuple(map(public, values)))
            self.failure = Verdict(self.claim, False, detail, example)

    def leave_open(self, reason: str, digits: int = 0) -> None:
        if self.doubt is None or digits < self.doubt.digits:
            self.doubt = Doubt(digits, reason)

    def verdict(self, covered: str, assumptions: tuple[Expr, ...] = ()) -> Verdict:
        if self.failure is not None:
            return self.failure
        if self.doubt is not None:
            reach = f"{covered} " if self.doubt.digits else ""
            return Verdict(self.claim, None, f"{reach}{self.doubt}")
        return Verdict(self.claim, True, covered + self._check.tolerance.stated, None, assumptions)


def braced(words: str) -> str:
    """A user's words, fit to stand in a sentence that is still to be formatted."""
    return words.replace("{", "{{").replace("}", "}}")
