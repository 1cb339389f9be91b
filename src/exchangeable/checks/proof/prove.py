"""`prove` and `prove_equal`: the verdicts of `verify` and `verify_equal`, for every n."""

from dataclasses import replace
from typing import Any

from exchangeable.checks.bounded.counterexamples import Searched, refute, refute_equality
from exchangeable.checks.names import Pair
from exchangeable.checks.proof.certificate import Certificate
from exchangeable.checks.proof.model_prover import Prover
from exchangeable.checks.verdict import Report, Verdict
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM, EQUAL
from exchangeable.kernel.rules import Unconfirmed, confirm
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.precision import exactly

_EVERY_N = "for every n"


def prove(model: Model) -> Report:
    """Decide whether a model is normalized, exchangeable and consistent for every n.

    A rule that is rational in n_j, n and k is proved by identities, and so is an urn. Mixtures,
    priors, limits and conditioning keep what is proved. A verdict holds only once the kernel has
    confirmed its certificate, and fails only if a history refutes it. Otherwise it is undecided.

    Args:
        model: Any model.

    Examples:
        >>> ex.prove(ex.DeMorgan(t, theta)).exchangeable
        exchangeable for every n
        >>> ex.prove(ex.Rule.proportional(old=n_j + 1, new=1)).exchangeable
        not exchangeable at n = 3: {1,2}{3} has probability 1/6 but {1,3}{2} has 2/15
    """
    prover = Prover(require_model(model))
    with exactly():
        proposed, gaps = prover.law()
        certificate = proposed and _confirmed(proposed, gaps)
    verdicts = {}
    if certificate:
        # The assumptions that keep probabilities from being negative rule out poles too.
        assuming = ["normalized"] if "normalized" in certificate.claims else certificate.claims
        for claim in certificate.claims:
            assumptions = certificate.assumptions * (claim in assuming)
            verdicts[claim] = Verdict(claim, True, _EVERY_N, None, assumptions, certificate)
    if not all(prover.closed_forms):
        verdicts.pop(CLOSED_FORM, None)
    method, covered = "identities", "every n, by identities between rational functions"
    if prover.provisos:
        covered += ", wherever " + " and ".join(dict.fromkeys(prover.provisos))
    if gaps:
        searched = refute(model, gaps)
        method, covered = "search", "every n where proved, and otherwise " * bool(verdicts)
        covered += searched.covered
        verdicts |= {claim: _unproved(claim, gap, searched) for claim, gap in gaps.items()}
    found: list[Any] = [verdicts.get(claim) for claim in (*CLAIMS, CLOSED_FORM)]
    return Report(repr(model), covered, method, *found, certificate=None if gaps else certificate)


def prove_equal(a: Any, b: Any, *, names: bool = True) -> Verdict:
    """Decide whether two models, two formulas or two `Distribution`s are equal for every n.

    Models must give every history the same probability. If both have named categories, the
    histories are sequences of those. Otherwise they are set partitions.

    Args:
        a: A model, a formula in n, or a `Distribution`.
        b: Another of the same kind.
        names: False compares set partitions, whatever the models.

    Examples:
        >>> ex.prove_equal(ex.limit(ex.Johnson(t, theta / t), t, ex.oo), ex.Ewens(theta))
        equal for every n
        >>> ex.prove_equal(ex.Ewens(1).species(n).mean(), sympy.Sum(1 / k, (k, 1, n)))
        equal for every n
    """
    if not isinstance(a, Model) and not isinstance(b, Model):
        from exchangeable.checks.proof.identity import prove_identity  # It is slow to load.

        return prove_identity(a, b)
    pair = Pair(a, b, names)
    with exactly():
        proposed, gaps = Prover(a, b).equality(pair)
        certificate = proposed and _confirmed(proposed, gaps)
    if certificate is None:
        return _unproved(EQUAL, gaps[EQUAL], refute_equality(pair))
    return Verdict(EQUAL, True, _EVERY_N + pair.remark, None, certificate.assumptions, certificate)


def _confirmed(certificate: Certificate, gaps: dict[str, str]) -> Certificate | None:
    """The certificate with those of its claims that the kernel confirms. The rest become gaps."""
    try:
        confirm(certificate)
    except Unconfirmed as reason:
        alone = [replace(certificate, claims=(claim,)) for claim in certificate.claims]
        kept = tuple(x.claims[0] for x in alone if len(alone) > 1 and x.check())
        gaps |= {claim: str(reason) for claim in certificate.claims if claim not in kept}
        return (
            _confirmed(replace(certificate, claims=kept), gaps)
            if 0 < len(kept) < len(alone)
            else None
        )
    return certificate


def _unproved(claim: str, gap: str, searched: Searched) -> Verdict:
    detail = f"{gap}. No counterexample was found in {searched.covered}"
    return searched.verdicts.get(claim, Verdict(claim, None, detail))
