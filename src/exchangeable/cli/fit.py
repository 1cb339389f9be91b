"""The command `fit`."""

from __future__ import annotations

from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.output import Result, asked_digits, writes_result
from exchangeable.cli.reading_options import reading_facts, reading_options, refuse_unused

FITS = ("ewens", "log-series", "negative-binomial", "pitman-yor", "johnson")
_FROM_TOTALS = ("ewens", "log-series")
_GUARD_DIGITS = 10


@click.command(short_help="Fit a model to the counts in a file.")
@click.argument("file", required=False)
@click.option(
    "-m",
    "--model",
    type=click.Choice(FITS, case_sensitive=False),
    default="ewens",
    show_default=True,
    help="The family. Fisher's alpha is the theta of log-series.",
)
@click.option("-t", type=int, metavar="T", help="The number of categories, for johnson.")
@click.option("-n", type=int, metavar="N", help="In place of FILE, the number of observations,")
@click.option("-k", type=int, metavar="K", help="and the number of species.")
@click.option("--given", metavar="FILE", help="For ewens, an earlier sample to condition on.")
@click.option(
    "--level", default="0.95", metavar="P", help="The intervals' level: 0.95 by default, or none."
)
@click.option(
    "--expected",
    type=click.IntRange(min=1),
    metavar="R",
    help="Tabulate instead the observed and expected species seen 1 to R times.",
)
@reading_options()
@writes_result
def fit(
    file: str | None,
    model: str,
    t: int | None,
    n: int | None,
    k: int | None,
    given: str | None,
    level: str,
    expected: int | None,
    **reading: Any,
) -> Result:
    """Fit a model by maximum likelihood to the counts in FILE, and say how FILE was read.

    FILE is CSV, TSV, spaced text or xlsx, or - for standard input. Its layout is recognised, and
    if two readings are plausible the error names both. Columns and sheets may be given by name or
    by number from 1.

    \b
    Examples:
      exchangeable fit moths.txt
      exchangeable fit plots.csv --site north --model pitman-yor
      exchangeable fit pairs.txt --layout abundances --expected 10
      exchangeable fit -n 15609 -k 240 --model log-series --digits 10
    """
    from exchangeable.numbers.real import DEFAULT_DIGITS

    _check_arguments(file, model, t, (n, k), given)
    if file is None and given is None:
        refuse_unused(reading, "FILE")
    paths = {"data": file, "given": given}
    files = {role: ex.read_counts(x, **reading) for role, x in paths.items() if x is not None}
    numbers = {name: x for name, x in {"t": t, "n": n, "k": k}.items() if x is not None}
    digits = max(DEFAULT_DIGITS, (asked_digits() or 0) + _GUARD_DIGITS)
    fitted: ex.Fit = getattr(ex, f"fit_{model.replace('-', '_')}")(
        **files, **numbers, digits=digits
    )
    if expected is None:
        table = fitted.table(None if level.lower() == "none" else level)
    else:
        table = fitted.abundance_table(expected)
    readings = {role: reading_facts(counts) for role, counts in files.items()}
    return Result(table, note="\n".join(map(str, files.values())), facts=readings | _facts(fitted))


def _check_arguments(
    file: str | None,
    model: str,
    t: int | None,
    totals: tuple[int | None, int | None],
    given: str | None,
) -> None:
    if totals.count(None) != (0 if file is None else 2):
        raise click.UsageError("give either FILE, which may be - for standard input, or -n and -k")
    if file is None and model not in _FROM_TOTALS:
        raise click.UsageError(f"--model {model} needs the counts, so give FILE and not -n and -k")
    if (t is None) == (model == "johnson"):
        raise click.UsageError("--model johnson and -t, its number of categories, go together")
    if given is not None and model != "ewens":
        raise click.UsageError(f"--given is for --model ewens, got {model}")


def _facts(fitted: ex.Fit) -> dict[str, Any]:
    facts = {name: getattr(fitted, name) for name in ("family", "n", "k", "maximum", "boundary")}
    likelihood = fitted.log_likelihood
    return facts | {
        "log_likelihood": None if likelihood is None else str(likelihood),
        "enclosures": {name: _ends(estimate) for name, estimate in fitted.parameters.items()},
    }


def _ends(estimate: Any) -> list[str]:
    """Rationals between which an estimate is certain to lie."""
    from exchangeable.numbers.printing import text

    ends = (estimate.lower, estimate.upper) if isinstance(estimate, ex.Real) else (estimate,) * 2
    return list(map(text, ends))
