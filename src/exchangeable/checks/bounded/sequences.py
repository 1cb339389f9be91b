"""`verify_sequences`: the checks on named categories, and what predictions depend on."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import sympy

from exchangeable.checks.bounded.axioms import Agreement, Axioms
from exchangeable.checks.bounded.claim import Check, Claim, braced
from exchangeable.checks.bounded.enumeration import Enumeration, Level
from exchangeable.checks.bounded.verify import by_field, run
from exchangeable.checks.names import labels_of
from exchangeable.checks.tolerance import comparing
from exchangeable.checks.verdict import SequenceReport, Verdict
from exchangeable.histories.process import Sizes
from exchangeable.histories.walk import Node
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import Value

# From the least that a prediction of category i might depend on, besides N, to the most.
_STATISTICS: dict[str, Callable[[Sizes, int], Hashable]] = {
    "n_i and N": lambda sizes, i: sizes[i],
    "n_i, N and a_0": lambda sizes, i: (sizes[i], sizes.count(0)),
    "i, n_i and N": lambda sizes, i: (sizes[i], i),
    "n_i and the partition vector": lambda sizes, i: (sizes[i], tuple(sorted(sizes))),
    "i and all the counts": lambda sizes, i: (sizes, i),
}


class _Dependence:
    """For each statistic, the claim that the prediction is a function of it."""

    def __init__(self, check: Check) -> None:
        self._check = check
        self.open_claims = {name: Claim("sufficient", check) for name in _STATISTICS}

    def examine(self, size: int, parents: list[Node]) -> None:
        predictions = [
            (parent, i, child.probability / parent.probability)
            for parent in parents
            if nonzero(parent.probability)
            for i, _, child in parent.children[: len(parent.sizes)]
        ]
        for name, claim in self.open_claims.items():
            first: dict[Hashable, tuple[Node, int, Value]] = {}
            for node, i, chance in predictions:
                if claim.failure is not None:
                    break
                other, j, known = first.setdefault(
                    _STATISTICS[name](node.sizes, i), (node, i, chance)
                )
                if not chance == known:  # noqa: SIM201 (balls can be neither)
                    one, this = (braced(repr(self._check.name(x))) for x in (j, i))
                    sentence = (
                        f"category {one} is predicted at {{2}} after {{0}}, "
                        f"but category {this} at {{3}} after {{1}}"
                    )
                    claim.compare(size, [other, node], (known, chance), sentence)

    def conclusion(self, covered: str) -> tuple[Verdict, str | None]:
        """The verdict on Johnson's postulate, and the least statistic that suffices."""
        verdicts = {name: claim.verdict(covered) for name, claim in self.open_claims.items()}
        standing = [name for name, verdict in verdicts.items() if verdict.holds is not False]
        least = standing[0] if standing else "the order of the outcomes"
        johnson, with_a_0 = verdicts["n_i and N"], verdicts["n_i, N and a_0"]
        second = with_a_0.counterexample.values if with_a_0.counterexample else ()
        mentions = (*sympy.symbols("n_i N a_0"), *second)
        johnson = replace(johnson, claim="predicted from n_i and N alone", mentions=mentions)
        if standing and verdicts[least].holds is None:
            return johnson, None
        if johnson.holds is False:
            detail = f"{johnson.detail}. The prediction depends on {least}"
            if with_a_0.holds is False and with_a_0.detail != johnson.detail:
                detail += f", and a_0 is not enough: {with_a_0.detail}"
            johnson = replace(johnson, detail=detail)
        return johnson, least


def verify_sequences(model: Model, n: int, *, rtol: float | None = None) -> SequenceReport:
    """Check all sequences of named categories up to size n.

    Beyond the verdicts of `verify`, it says whether the categories are symmetric
    (`partition_exchangeable`), and whether Johnson's postulate holds (`sufficientness`).

    Args:
        model: A model with named categories.
        n: The largest size.
        rtol: For a function that returns floats, the relative error allowed in each comparison.

    Examples:
        >>> ex.verify_sequences(ex.Dirichlet([1, 5]), 4).depends_on
        'i, n_i and N'
    """
    definition = require_model(model).definition
    definition.require_categories("verify_sequences")
    n = to_integer(n, "n", least=1)
    with comparing(rtol, definition.digits) as tolerance:
        check = Check(definition.process(names=True), tolerance, labels_of(model))
        enumeration = Enumeration(check.process, n, "auto")
        symmetric, dependence = Agreement("partition exchangeable", check), _Dependence(check)

        def examine(level: Level) -> None:
            symmetric.examine(level, lambda sizes: tuple(sorted(filter(None, sizes))))
            dependence.examine(level.size, level.parents)

        axioms = Axioms(check, partial(definition.closed_form, names=True))
        verdicts = run(enumeration, axioms, examine, symmetric, *dependence.open_claims.values())
    covered = f"up to n = {enumeration.size}"
    sufficientness, depends_on = dependence.conclusion(covered)
    return SequenceReport(
        repr(model),
        enumeration.covered,
        enumeration.method,
        **by_field(verdicts),
        n=enumeration.size,
        partition_exchangeable=symmetric.verdict(covered),
        sufficientness=sufficientness,
        depends_on=depends_on,
        sequences=enumeration.count,
    )
