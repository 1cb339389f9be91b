"""`verify_equal`: do two models give every history the same probability?"""

from exchangeable.checks.bounded.claim import Check, Claim
from exchangeable.checks.bounded.enumeration import Enumeration, Level
from exchangeable.checks.names import Pair, PairProcess
from exchangeable.checks.tolerance import Tolerance, comparing
from exchangeable.checks.verdict import Verdict
from exchangeable.kernel.obligations import EQUAL
from exchangeable.models.base.model import Model
from exchangeable.numbers.inputs import to_integer


class Equality:
    """The claim that the two probabilities of each history are equal."""

    span = 1
    """How many observations it takes for a fault to show."""

    def __init__(self, pair: Pair, process: PairProcess, tolerance: Tolerance) -> None:
        self._process = process
        self.claims = {EQUAL: Claim(EQUAL, Check(process, tolerance, pair.labels))}

    def examine(self, level: Level) -> None:
        sentence = "{0} has probability {1} under the first model but {2} under the second"
        for node in level.cases:
            first, second = self._process.probabilities(node.state)
            self.claims[EQUAL].compare(level.size, [node], (first, second), sentence)
            if self.claims[EQUAL].failure is not None:
                return


def verify_equal(
    a: Model,
    b: Model,
    n: int,
    method: str = "auto",
    *,
    names: bool = True,
    rtol: float | None = None,
) -> Verdict:
    """Check that two models give every history up to size n the same probability.

    If both have named categories, the histories are sequences of those. Otherwise they are set
    partitions.

    Args:
        a: A model.
        b: Another.
        n: The largest size.
        method: As for `verify`.
        names: False compares set partitions, whatever the models.
        rtol: For a function that returns floats, the relative error allowed in each comparison.

    Examples:
        >>> heads, tails = ex.Multinomial(["1/10", "9/10"]), ex.Multinomial(["9/10", "1/10"])
        >>> ex.verify_equal(heads, tails, 4).counterexample
        Counterexample(n=1, partitions=((0,),), values=(1/10, 9/10))
        >>> ex.verify_equal(heads, tails, 4, names=False).holds
        True
    """
    pair, n = Pair(a, b, names), to_integer(n, "n", least=1)
    with comparing(rtol, pair.digits) as tolerance:
        process = pair.process()
        enumeration, equality = Enumeration(process, n, method), Equality(pair, process, tolerance)
        claim = equality.claims[EQUAL]
        for level in enumeration:
            equality.examine(level)
            if claim.failure is not None:
                return claim.failure
    if pair.by_name and not pair.on_sequences:
        claim.leave_open(
            f"the set partitions agree up to n = {n}, but the categories cannot be listed: "
            "give t a small value, or pass names=False"
        )
    return claim.verdict(f"on {enumeration.covered}{pair.remark}")
