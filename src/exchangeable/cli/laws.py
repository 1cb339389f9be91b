"""The commands `predict`, `table` and `sample`."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable
from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.counts_text import parse_counts
from exchangeable.cli.output import Result, writes_result
from exchangeable.cli.reading_options import reading_options, refuse_unused

LAWS = (
    "abundances",
    "partitions",
    "species",
    "new-species",
    "species-seen",
    "largest-block",
    "sequences",
    "frequencies",
)
_BYTES_PER_LABEL = 100


@click.command(short_help="Give the probabilities of the next observation.")
@click.argument("model")
@click.argument("counts", nargs=-1)
@click.option("--file", metavar="FILE", help="Read the counts from a file, as fit does.")
@reading_options
@writes_result
def predict(model: str, counts: tuple[str, ...], file: str | None, **reading: Any) -> Result:
    """Apply MODEL's rule of succession to COUNTS.

    COUNTS are numbers or symbols, each of which may have a label. Without labels, the species are
    numbered from 0.

    \b
    Examples:
      exchangeable predict "Ewens(theta)" 3 1
      exchangeable predict "Laplace(2)" rises=n fails=0
      exchangeable predict "PitmanYor(1, 1/2)" --file counts.csv --digits 3
    """
    from exchangeable.cli.model_text import parse_model

    subject = parse_model(model)
    if file is None:
        refuse_unused(reading, "--file")
    elif counts:
        raise click.UsageError("give either COUNTS or --file")
    data = parse_counts(counts) if file is None else ex.read_counts(file, **reading)
    prediction = subject.predict(data)
    nameless = getattr(data, "abundances", None)
    return Result(
        prediction.table() if nameless is None else _by_abundance(prediction, nameless),
        note=None if file is None else str(data),
        facts={"model": repr(subject)},
    )


def _by_abundance(prediction: ex.Prediction, abundances: ex.Abundances) -> ex.Table:
    """r and a_r name no species, so those of one count share a row."""
    chances = dict(zip(abundances.counts, prediction.old, strict=True))
    rows = [(r, a, chances[r]) for r, a in abundances.items()]
    columns = ["times seen", "species", "probability of each"]
    return ex.Table(columns, [*rows, ("new", None, prediction.new)], stub=2)


@click.command(short_help="Tabulate the law of N observations under one or more models.")
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.argument("n", type=int)
@click.option(
    "--of",
    "law",
    type=click.Choice(LAWS),
    default="abundances",
    metavar="LAW",
    help=f"{', '.join(LAWS)}. The first is the default.",
)
@click.option("--given", metavar="COUNTS", help="For new-species, the counts so far, as in 3,1.")
@click.option("-r", type=int, metavar="R", help="For species-seen, how many times.")
@click.option("--moments", is_flag=True, help="Give only the mean and the variance.")
@click.option("--rising", is_flag=True, help="Write x(x + 1)...(x + m - 1) as a rising factorial.")
@click.option("--shared-denominator", is_flag=True, help="Move denominators into the header.")
@writes_result
def table(
    models: tuple[str, ...],
    n: int,
    law: str,
    given: str | None,
    r: int | None,
    moments: bool,
    **style: bool,
) -> Result:
    """Tabulate a law of N observations, with a column for each MODEL.

    \b
    Examples:
      exchangeable table "Ewens(theta)" 5 --rising --output ewens.tex
      exchangeable table "Johnson(10, 1/10)" "Ewens(1)" 6 --of species --digits 4
      exchangeable table "Ewens(1)" 10 --of new-species --given 3,1
      exchangeable table "Ewens(40).numeric()" 15609 --of species --moments
    """
    from exchangeable.cli.model_text import parse_model
    from exchangeable.display.escaping import with_greek_letters
    from exchangeable.display.grid import side_by_side

    if (r is None) == (law == "species-seen"):
        raise click.UsageError("--of species-seen and -r, its number of times, go together")
    if given is not None and law != "new-species":
        raise click.UsageError(f"--given is for --of new-species, got {law}")
    if moments and not (law == "largest-block" or "species" in law):
        raise click.UsageError("--moments needs the law of a number, such as --of species")
    subjects = list(map(parse_model, models))
    arguments = [r, n] if r is not None else [n, parse_counts([given])] if given else [n]
    laws = [getattr(subject, law.replace("-", "_"))(*arguments) for subject in subjects]
    headers = [with_greek_letters(typed.strip()) for typed in models]
    if moments:
        rows = [["mean", *(x.mean() for x in laws)], ["variance", *(x.variance() for x in laws)]]
        found = ex.Table([laws[0].name, *headers], rows)
    elif len(laws) == 1:
        found = laws[0].table()
    else:
        found = side_by_side(headers, laws)
    facts = {"models": list(map(repr, subjects)), "n": n}
    return Result(found.with_options(stub=1, **style), facts=facts)


@click.command(short_help="Draw random partitions or sequences.")
@click.argument("model")
@click.argument("n", type=int)
@click.option("--size", type=click.IntRange(min=1), default=1, metavar="M", help="Make M draws.")
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="S",
    help="The same seed gives the same draws. By default one is chosen, and printed.",
)
@click.option(
    "--of",
    "kind",
    type=click.Choice(["partitions", "abundances", "counts", "sequences"]),
    default="partitions",
    help="What to show of each draw. counts has a row for each species, which fit can read.",
)
@writes_result
def sample(model: str, n: int, size: int, seed: int | None, kind: str) -> Result:
    """Draw N observations from MODEL, whose parameters must be numbers.

    \b
    Examples:
      exchangeable sample "Ewens(1)" 10 --size 5 --seed 1
      exchangeable sample "Laplace(3)" 10 --of sequences
      exchangeable sample "Ewens(5)" 1000 --of counts --output counts.csv
    """
    from exchangeable.cli.model_text import parse_model
    from exchangeable.numbers.budget import require

    subject = parse_model(model)
    require("Writing these draws", "Ask for fewer", memory=_BYTES_PER_LABEL * n * size)
    note = None
    if seed is None:
        seed = secrets.randbits(32)
        note = f"drawn with --seed {seed}"
    draw = subject.sample_sequence if kind == "sequences" else subject.sample
    draws = draw(n, size, seed).tolist()
    return Result(
        _draws_table(draws, kind), note=note, facts={"model": repr(subject), "seed": seed}
    )


def _draws_table(draws: list[list[int]], kind: str) -> ex.Table:
    numbered = enumerate(draws, 1)
    if kind == "counts":
        rows = [(i, f"sp{x + 1}", c) for i, draw in numbered for x, c in Counter(draw).items()]
        return ex.Table(["sample", "species", "count"], rows)
    views: dict[str, tuple[str, Callable[[list[int]], Any]]] = {
        "partitions": ("partition", ex.SetPartition.from_sequence),
        "abundances": ("abundances", ex.Abundances.from_sequence),
        "sequences": ("sequence", tuple),
    }
    header, shown = views[kind]
    return ex.Table(["sample", header], [(i, shown(draw)) for i, draw in numbered])
