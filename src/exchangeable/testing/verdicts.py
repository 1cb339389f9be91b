"""The library's checks on models, as assertions."""

from collections.abc import Iterator

from exchangeable.checks.bounded.equality import verify_equal
from exchangeable.checks.bounded.sequences import verify_sequences
from exchangeable.checks.bounded.verify import verify
from exchangeable.checks.proof.prove import prove, prove_equal
from exchangeable.checks.verdict import Report, Verdict
from exchangeable.models.base.model import Model

__tracebackhide__ = __unittest = True


def assert_exchangeable(model: Model, n: int | None = None) -> None:
    """The model is a law, and set partitions with the same block sizes are equally likely.

    Every size up to `n` is checked. Without `n`, the claim must be proved for every size.
    """
    for report in _reports(model, n):
        _require(report.subject, n, report.exchangeable, report.normalized)


def assert_consistent(model: Model, n: int | None = None) -> None:
    """The model is a law, and each set partition is as likely as its extensions together.

    Every size up to `n` is checked. Without `n`, the claim must be proved for every size.
    """
    for report in _reports(model, n):
        _require(report.subject, n, report.consistent, report.normalized)


def assert_same_law(a: Model, b: Model, n: int | None = None) -> None:
    """Two models give every set partition the same probability.

    Every size up to `n` is checked. Without `n`, the claim must be proved for every size.
    """
    verdict = prove_equal(a, b) if n is None else verify_equal(a, b, n)
    _require(f"{a!r} and {b!r}", n, verdict)


def _reports(model: Model, n: int | None) -> Iterator[Report]:
    """A user's model of named categories can be wrong in a way that partitions do not show."""
    yield prove(model) if n is None else verify(model, n)
    named = model.definition.categories
    if n is not None and named and not named.alike and not model.definition.exchangeable:
        yield verify_sequences(model, n)


def _require(subject: str, n: int | None, *verdicts: Verdict) -> None:
    failed = [verdict for verdict in verdicts if verdict.holds is False]
    failed.sort(key=lambda verdict: verdict.counterexample.n if verdict.counterexample else 0)
    lines = [repr(verdict) for verdict in failed or verdicts if not verdict]
    if lines and not failed and n is None:
        lines.append("give n to check every size up to it")
    if lines:
        raise AssertionError("\n  ".join([f"{subject}:", *lines]))
