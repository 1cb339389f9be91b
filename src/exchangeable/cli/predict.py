"""The command `predict`."""

from __future__ import annotations

from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.counts_text import parse_counts
from exchangeable.cli.given import given_option, is_file, is_totals, models_given
from exchangeable.cli.laws import interval_ends, summary
from exchangeable.cli.output import Result, writes_result
from exchangeable.cli.reading_options import reading_options, refuse_unused


@click.command(short_help="Give the probabilities of the next observation.")
@click.argument("model")
@click.argument("counts", nargs=-1)
@click.option("--file", metavar="FILE", help="Read the counts from a file, as fit does.")
@given_option
@click.option(
    "--level", metavar="P", help="Add an interval for each limiting frequency, as in 0.95."
)
@click.option(
    "--further",
    type=click.IntRange(min=0),
    metavar="M",
    help="Predict instead the new species among M more, with an interval: 95% by default.",
)
@reading_options()
@writes_result
def predict(
    model: str,
    counts: tuple[str, ...],
    file: str | None,
    given: str | None,
    level: str | None,
    further: int | None,
    **reading: Any,
) -> Result:
    """Apply MODEL's rule of succession to COUNTS.

    COUNTS are numbers or symbols, each of which may have a label. Without labels, the species are
    numbered from 0.

    \b
    Examples:
      exchangeable predict "Ewens(theta)" 3 1
      exchangeable predict "Laplace(2)" rises=n fails=0
      exchangeable predict "Laplace(2)" 3 1 --level 0.95
      exchangeable predict "PitmanYor(1, 1/2)" --file counts.csv --digits 3
      exchangeable predict "PitmanYor(1, 1/2)" --given n=50,k=12 --further 100 --digits 4
    """
    if file is None and not is_file(given):
        refuse_unused(reading, "--file")
    if file is not None and counts:
        raise click.UsageError("give either COUNTS or --file")
    [subject], note = models_given([model], given, reading if is_file(given) else {})
    data = parse_counts(counts) if file is None else ex.read_counts(file, **reading)
    if further is not None:
        after = subject.given(data) if data else subject
        rows = summary(after.new_species(further), level or "0.95").items()
        table = ex.Table(["new species", f"among {further} more"], rows, stub=1)
    elif is_totals(given) and not data:
        if level is not None:
            raise click.UsageError("with only n and k, --level needs --further")
        table = ex.Table(["next", "probability"], [("new", subject.discovery())], stub=1)
    else:
        table = _next(subject, data, level)
    notes = filter(None, (note, file and str(data)))
    return Result(table, note="\n".join(notes), facts={"model": repr(subject)})


def _next(model: ex.Model, data: Any, level: str | None) -> ex.Table:
    prediction = model.predict(data)
    table = prediction.table()
    places = list(
        prediction.old if isinstance(prediction.old, dict) else range(len(prediction.old))
    )
    if abundances := getattr(data, "abundances", None):
        # r and a_r name no species, so those of one count share a row.
        place = {r: j for j, r in enumerate(abundances.counts)}
        places = [place[r] for r, _ in abundances.items()]
        rows = [(r, a, prediction.old[place[r]]) for r, a in abundances.items()]
        columns = ["times seen", "species", "probability of each"]
        table = ex.Table(columns, [*rows, ("new", None, prediction.new)], stub=2)
    if level is None:
        return table
    if any(prediction.old[j] == 0 for j in places):
        raise click.UsageError("--level is for species that can occur: leave out the counts of 0")
    headers, after = interval_ends(level), model.given(data) if data else model
    ends = [after.chance(j).interval(level) for j in places] + [(None, None)]
    wider = [(*row, *pair) for row, pair in zip(table, ends, strict=False)]
    return ex.Table([*table.columns, *headers], wider, stub=len(table.columns) - 1, digits=6)
