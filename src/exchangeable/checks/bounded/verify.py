"""`verify`: is a model a law, exchangeable and consistent, up to size n?"""

from collections.abc import Callable
from functools import partial
from typing import Any

from exchangeable.checks.bounded.axioms import Axioms
from exchangeable.checks.bounded.claim import Check, Claim
from exchangeable.checks.bounded.enumeration import Enumeration, Level, chosen_method, coverage
from exchangeable.checks.bounded.products import passes
from exchangeable.checks.names import FORGOTTEN, labels_of, names_differ, names_in_doubt
from exchangeable.checks.tolerance import comparing
from exchangeable.checks.verdict import Report, Verdict
from exchangeable.histories.process import Process
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.inputs import to_integer
from exchangeable.partitions.counting import bell


def verify(model: Model, n: int, method: str = "auto", *, rtol: float | None = None) -> Report:
    r"""Check that a model is normalized, exchangeable and consistent at every size up to n.

    The model's rule is multiplied along each history. With $p(\pi)$ the probability of a set
    partition, $p$ must depend on the block sizes alone, never be negative, and satisfy

    $$p(\{1\}) = 1, \qquad p(\pi) = \sum_{\pi' \text{ extends } \pi} p(\pi').$$

    With symbols, a claim holds identically in them. A `SequenceRule` or `SequenceLaw` is checked
    on its named sequences.

    Args:
        model: Any model.
        n: The largest size.
        method: `"enumerate"` visits every set partition. `"classes"` extends one history of each
            class that the rule can tell apart. `"auto"` enumerates up to n = 11.
        rtol: For a function that returns floats, the relative error allowed in each comparison.

    Examples:
        >>> ex.verify(ex.Ewens(theta), 6).exchangeable
        exchangeable up to n = 6
        >>> ex.verify(ex.Rule.proportional(old=n_j + 1, new=1), 6).exchangeable
        not exchangeable at n = 3: {1,2}{3} has probability 1/6 but {1,3}{2} has 2/15
    """
    model, n = require_model(model), to_integer(n, "n", least=1)
    definition, names = model.definition, names_in_doubt(model)
    with comparing(rtol, definition.digits) as tolerance:
        process = definition.process(names=names)
        method = chosen_method(process, n, method)
        verdicts = _quick_pass(model, process, n) if method == "classes" and not rtol else None
        if verdicts:
            covered = coverage(bell(n), "set partition", n, method)
        else:
            enumeration = Enumeration(process, n, method)
            check = Check(process, tolerance, labels_of(model))
            axioms = Axioms(check, partial(definition.closed_form, names=names))
            verdicts = run(enumeration, axioms)
            n, covered = enumeration.size, enumeration.covered
    covered += FORGOTTEN if names_differ(model) and not names else ""
    # Between them, the named sequences cover every set partition that is possible.
    return Report(repr(model), covered, method, **by_field(verdicts), n=n, set_partitions=bell(n))


def by_field(verdicts: list[Verdict]) -> dict[str, Any]:
    return dict(zip((*CLAIMS, "closed_form"), verdicts, strict=False))


def run(
    enumeration: Enumeration,
    axioms: Axioms,
    also: Callable[[Level], None] | None = None,
    *others: Claim,
) -> list[Verdict]:
    """The verdicts on the axioms. `also` examines other claims on the way."""
    try:
        for level in enumeration:
            axioms.examine(level)
            if also:
                also(level)
    except TooLarge:
        # Only a model that is not exchangeable has more states than were foreseen.
        if axioms.exchangeable.failure is None:
            raise
        for claim in (axioms.normalized, axioms.consistent, *others):
            claim.leave_open(f"it holds up to n = {enumeration.size}, and more is too large")
    return axioms.verdicts(f"up to n = {enumeration.size}")


def _quick_pass(model: Model, process: Process, n: int) -> list[Verdict] | None:
    rule, weights = model.definition.rational_rule, model.definition.gibbs_weights
    if not (rule and process.memoryless) or process.first_sizes:
        return None
    if weights is None and model.definition.closed_form((1,)) is not None:
        return None
    if (assumptions := passes(rule, weights, n)) is None:
        return None
    return [
        Verdict(claim, True, f"up to n = {n}", None, assumptions if claim == "normalized" else ())
        for claim in (*CLAIMS, *[CLOSED_FORM] * bool(weights))
    ]
