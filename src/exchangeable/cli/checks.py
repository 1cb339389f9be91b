"""The commands `verify`, `prove` and `identity`."""

from __future__ import annotations

from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.given import models_given, takes_given
from exchangeable.cli.output import Result, writes_result
from exchangeable.cli.status import status_of

_equals = click.option(
    "--equals",
    metavar="MODEL",
    help="Check instead that this model gives every history the same probability.",
)
_names = click.option(
    "--names/--no-names",
    default=True,
    help="With --equals, compare named categories by name (the default), or only set partitions.",
)
_certificate = click.option(
    "--certificate", is_flag=True, help="Also print the steps of the proof."
)


@click.command(short_help="Check a model on every set partition up to size N.")
@click.argument("model")
@click.argument("n", type=int)
@_equals
@_names
@click.option("--sequences", is_flag=True, help="Check every sequence of named categories instead.")
@click.option(
    "--method",
    type=click.Choice(["auto", "enumerate", "classes"]),
    default="auto",
    help="Visit every set partition, or one history of each class that the rule can tell apart.",
)
@takes_given
@writes_result
def verify(
    model: str,
    n: int,
    equals: str | None,
    names: bool,
    sequences: bool,
    method: str,
    given: str | None,
    **reading: Any,
) -> Result:
    """Check that MODEL is normalized, exchangeable and consistent at every size up to N.

    With symbols, a check holds identically in them. A failure shows a smallest counterexample.
    The exit status is 0 if all holds, 1 if a check fails, and 3 if one is undecided.

    \b
    Examples:
      exchangeable verify "Johnson(t, alpha)" 10
      exchangeable verify "Rule.proportional(old=n_j + 1, new=1)" 6
      exchangeable verify "PitmanYor(theta, 0)" 8 --equals "Ewens(theta)"
      exchangeable verify "Carnap(3, lambda)" 5 --sequences
    """
    from exchangeable.cli.model_text import parse_model

    if sequences and (equals is not None or method != "auto"):
        raise click.UsageError("--sequences cannot be combined with --equals or --method")
    [subject], note = models_given([model], given, reading)
    if equals is not None:
        return _result(ex.verify_equal(subject, parse_model(equals), n, method, names=names), note)
    return _result(
        ex.verify_sequences(subject, n) if sequences else ex.verify(subject, n, method), note
    )


@click.command(short_help="Prove a rule exchangeable and consistent for every n.")
@click.argument("model")
@_equals
@_names
@_certificate
@takes_given
@writes_result
def prove(
    model: str,
    equals: str | None,
    names: bool,
    certificate: bool,
    given: str | None,
    **reading: Any,
) -> Result:
    """Prove that MODEL is normalized, exchangeable and consistent for every n.

    The exit status is 0 for a proof, 1 for a counterexample, and 3 if there is neither.

    \b
    Examples:
      exchangeable prove "PitmanYor(theta, sigma)" --certificate
      exchangeable prove "Rule(old=n_j/(n+theta), new=theta/(n+theta))"
      exchangeable prove "limit(Johnson(t, theta/t), t, oo)" --equals "Ewens(theta)"
    """
    from exchangeable.cli.model_text import parse_model

    [subject], note = models_given([model], given, reading)
    if equals is not None:
        return _result(ex.prove_equal(subject, parse_model(equals), names=names), note, certificate)
    return _result(ex.prove(subject), note, certificate)


@click.command(short_help="Prove two formulas equal for every n.")
@click.argument("left")
@click.argument("right")
@_certificate
@writes_result
def identity(left: str, right: str, certificate: bool) -> Result:
    """Prove that the formulas LEFT and RIGHT are equal for every n, and in any other symbols.

    The exit status is 0 for a proof, 1 for a counterexample, and 3 if there is neither. Put a
    formula that starts with a minus sign in brackets, or it is taken for an option.

    \b
    Examples:
      exchangeable identity "Sum(binomial(n, j), (j, 0, n))" "2^n" --certificate
      exchangeable identity "Sum(j/2^j, (j, 1, n))" "2 - (n + 2)/2^n"
    """
    return _result(ex.prove_equal(left, right), None, certificate)


def _result(found: ex.Report | ex.Verdict, note: str | None, certificate: bool = False) -> Result:
    proof = found.certificate if certificate else None
    return Result(
        found.table(), str(found), note, check_facts(found), status_of(found.holds), proof
    )


def check_facts(found: ex.Report | ex.Verdict) -> dict[str, Any]:
    """A report or a verdict as JSON, with its values as exact strings."""
    from exchangeable.numbers.printing import text

    example = found.counterexample
    facts: dict[str, Any] = {
        "holds": found.holds,
        "assumptions": list(map(text, found.assumptions)),
        "counterexample": example
        and {
            "n": example.n,
            "partitions": list(map(str, example.partitions)),
            "values": list(map(text, example.values)),
        },
    }
    if point := getattr(example, "point", None):
        facts["counterexample"]["point"] = {str(x): text(value) for x, value in point.items()}
    if isinstance(found, ex.Report):
        facts = {"model": found.subject, **facts, "covered": found.covered}
    if found.certificate is not None:
        facts["certificate"] = str(found.certificate)
    return facts
