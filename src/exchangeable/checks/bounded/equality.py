"""`verify_equal`: do two models give every set partition the same probability?"""

from collections.abc import Hashable
from typing import Any

from exchangeable.checks.bounded.claim import UNEQUAL, Claim
from exchangeable.checks.bounded.enumeration import Enumeration
from exchangeable.checks.verdict import Verdict
from exchangeable.histories.process import CombinedProcess, Process
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.symbols import by_name


class PairProcess(CombinedProcess):
    """Two processes side by side. Its probability is the first's less the second's."""

    def __init__(self, a: Process, b: Process) -> None:
        super().__init__([a, b], lambda pair: pair[0] - pair[1])
        # While two plain rules agree, only the next probabilities remain to be compared.
        self.memoryless = a.memoryless and b.memoryless
        self.cost = a.cost + b.cost

    def possible(self, state: Any) -> Hashable:
        return tuple(
            process.possible(part) for process, part in zip(self.processes, state, strict=True)
        )


def pair_of(a: Model, b: Model) -> PairProcess:
    by_name([*require_model(a, "a").free_symbols, *require_model(b, "b").free_symbols])
    return PairProcess(a.definition.process(), b.definition.process())


def verify_equal(a: Model, b: Model, n: int, method: str = "auto") -> Verdict:
    """Compare two models' products along every history up to size n, with names forgotten."""
    process, claim = pair_of(a, b), Claim("equal")
    with exactly():
        enumeration = Enumeration(process, to_integer(n, "n", least=1), method)
        for size, _ in enumeration:
            for node in enumeration.watched(enumeration.walk.nodes):
                first, second = process.probabilities(node.state)
                claim.compare(size, [node], (first, second), UNEQUAL)
                if claim.failure is not None:
                    return claim.failure
    return claim.verdict(f"on {enumeration.covered('set partitions')}")
