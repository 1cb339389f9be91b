"""The library's checks on models, as assertions."""

from exchangeable.checks.bounded.equality import verify_equal
from exchangeable.checks.bounded.verify import verify
from exchangeable.checks.proof.prove import prove, prove_equal
from exchangeable.checks.verdict import Verdict
from exchangeable.models.base.model import Model

__tracebackhide__ = __unittest = True


def assert_exchangeable(model: Model, n: int | None = None, *, rtol: float | None = None) -> None:
    """The model is a law, and the order of the observations changes no probability.

    Args:
        model: Any model.
        n: Every size up to this is checked. Without it, the claim must be proved for every size.
        rtol: As for `verify`. It needs n.

    Examples:
        >>> ex.testing.assert_exchangeable(ex.DeMorgan(t, theta))
    """
    report = prove(model) if _for_every_size(n, rtol) else verify(model, n or 0, rtol=rtol)
    _require(report.subject, n, report.exchangeable, report.normalized)


def assert_consistent(model: Model, n: int | None = None, *, rtol: float | None = None) -> None:
    """The model is a law, and each history is as likely as its extensions together.

    Args:
        model: Any model.
        n: Every size up to this is checked. Without it, the claim must be proved for every size.
        rtol: As for `verify`. It needs n.

    Examples:
        >>> ex.testing.assert_consistent(ex.Ewens(theta), 6)
    """
    report = prove(model) if _for_every_size(n, rtol) else verify(model, n or 0, rtol=rtol)
    _require(report.subject, n, report.consistent, report.normalized)


def assert_same_law(
    a: Model, b: Model, n: int | None = None, *, names: bool = True, rtol: float | None = None
) -> None:
    """Two models give every history the same probability, by name if both name their categories.

    Args:
        a: A model.
        b: Another.
        n: Every size up to this is checked. Without it, the claim must be proved for every size.
        names: False compares set partitions, whatever the models.
        rtol: As for `verify`. It needs n.

    Examples:
        >>> ex.testing.assert_same_law(ex.Laplace(t), ex.Johnson(t, 1))
    """
    if _for_every_size(n, rtol):
        verdict = prove_equal(a, b, names=names)
    else:
        verdict = verify_equal(a, b, n or 0, names=names, rtol=rtol)
    _require(f"{a!r} and {b!r}", n, verdict)


def _for_every_size(n: int | None, rtol: float | None) -> bool:
    if n is None and rtol is not None:
        raise ValueError("a proof for every size is exact: with rtol, give n too")
    return n is None


def _require(subject: str, n: int | None, *verdicts: Verdict) -> None:
    failed = [verdict for verdict in verdicts if verdict.holds is False]
    failed.sort(key=lambda x: (x.counterexample and x.counterexample.n) or 0)
    lines = [repr(verdict) for verdict in failed or verdicts if not verdict]
    if lines and not failed and n is None:
        lines.append("give n to check every size up to it")
    if lines:
        raise AssertionError("\n  ".join([f"{subject}:", *lines]))
