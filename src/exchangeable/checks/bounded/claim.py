"""The state of one claim while a check runs."""

from typing import Any

from sympy import Expr

from exchangeable.checks.verdict import Counterexample, Verdict
from exchangeable.histories.process import Labels, Process
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.printing import clipped
from exchangeable.numbers.values import Value, equal
from exchangeable.partitions.set_partition import from_labels

DIFFERENT = "{0} has probability {2} but {1} has {3}"
UNEQUAL = "{0} has probability {1} under the first model but {2} under the second"
ROW_SUM = "after {0} the next probabilities sum to {1}, not {2}"
EXTENSIONS = "{0} has probability {1} but its extensions sum to {2}"
NEGATIVE = "{0} has probability {1}"


class Claim:
    """It keeps the first failure, which is a smallest one, or else the first doubt."""

    def __init__(self, claim: str, process: Process | None = None) -> None:
        self.claim = claim
        self._named = bool(process and process.first_sizes) or bool(
            process and not process.open_ended
        )
        self.failure: Verdict | None = None
        self.doubt: str | None = None

    def compare(
        self, n: int, histories: list[Any], values: tuple[Value, Value], sentence: str
    ) -> bool:
        """Record a failure or a doubt unless the values are equal.

        `histories` are labels, or have them. `sentence` has a place for each, then for the values.
        """
        same = equal(*values)
        if same is False:
            self.fail(n, histories, values, sentence)
        elif same is None:
            self.leave_open(
                f"at n = {n}, cannot tell whether {_shown(values[0])} equals {_shown(values[1])}"
            )
        return bool(same)

    def fail(self, n: int, histories: list[Any], values: tuple[Value, ...], sentence: str) -> None:
        if self.failure is None:
            cases = tuple(self._case(getattr(x, "labels", x)) for x in histories)
            detail = sentence.format(*cases, *map(_shown, values))
            example = Counterexample(n, cases, tuple(map(to_sympy, values)))
            self.failure = Verdict(self.claim, False, detail, example)

    def leave_open(self, reason: str) -> None:
        self.doubt = self.doubt or reason

    def _case(self, labels: Labels) -> Any:
        return labels if self._named else from_labels(labels)

    def verdict(self, covered: str, assumptions: tuple[Expr, ...] = ()) -> Verdict:
        if self.failure is not None:
            return self.failure
        if self.doubt is not None:
            return Verdict(self.claim, None, self.doubt)
        return Verdict(self.claim, True, covered, assumptions=assumptions)


def _shown(value: Value) -> str:
    return clipped(to_sympy(value))
