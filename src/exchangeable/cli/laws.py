"""The commands `table` and `sample`."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable
from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.given import models_given, takes_given
from exchangeable.cli.output import Result, writes_result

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
@takes_given
@click.option("-r", type=int, metavar="R", help="For species-seen, how many times.")
@click.option("--moments", is_flag=True, help="Give only the mean and the variance.")
@click.option("--level", metavar="P", help="Give them with the median and an interval, as in 0.95.")
@click.option(
    "--rising/--no-rising",
    default=None,
    help="Write x(x + 1)...(x + m - 1) as a rising factorial, or not.",
)
@click.option("--shared-denominator", is_flag=True, help="Move denominators into the header.")
@writes_result
def table(
    models: tuple[str, ...],
    n: int,
    law: str,
    given: str | None,
    r: int | None,
    moments: bool,
    level: str | None,
    rising: bool | None,
    shared_denominator: bool,
    **reading: Any,
) -> Result:
    """Tabulate a law of N observations, with a column for each MODEL.

    \b
    Examples:
      exchangeable table "Ewens(theta)" 5 --rising --output ewens.tex
      exchangeable table "Johnson(10, 1/10)" "Ewens(1)" 6 --of species --digits 4
      exchangeable table "Ewens(1)" 10 --of new-species --given 3,1 --level 0.95
      exchangeable table "Ewens(40).numeric()" 15609 --of species --moments
    """
    from exchangeable.cli.model_text import parse_model
    from exchangeable.display.grid import comparable_laws, side_by_side, title

    if (r is None) == (law == "species-seen"):
        raise click.UsageError("--of species-seen and -r, its number of times, go together")
    if (moments or level) and not (law == "largest-block" or "species" in law):
        raise click.UsageError(
            "--moments and --level need the law of a number, such as --of species"
        )
    subjects, note = models_given(list(models), given, reading)
    arguments = [n] if r is None else [r, n]
    laws = comparable_laws(subjects, law.replace("-", "_"), *arguments)
    headers = [title(parse_model(typed)) for typed in models]
    if moments or level:
        summaries = [summary(x, level) for x in laws]
        rows = [[name, *(x[name] for x in summaries)] for name in summaries[0]]
        found = ex.Table([laws[0].name, *headers], rows)
    elif len(laws) == 1:
        found = laws[0].table()
    else:
        found = side_by_side(headers, laws)
    facts = {"models": list(map(repr, subjects)), "n": n}
    style = {"stub": 1, "rising": rising, "shared_denominator": shared_denominator}
    return Result(found.with_options(**style), note=note, facts=facts)


def summary(law: Any, level: str | None) -> dict[str, Any]:
    """The moments of a number's law, and at a level its median and central interval."""
    found = {"mean": law.mean(), "variance": law.variance()}
    if level is not None:
        found |= {"median": law.median()} | dict(
            zip(interval_ends(level), law.interval(level), strict=True)
        )
    return found


def interval_ends(level: str) -> list[str]:
    from exchangeable.numbers.parsing import parse

    if not ((share := parse(level)).is_Rational and 0 < share < 1):
        raise click.UsageError(f"--level must lie between 0 and 1, as in 0.95, got {level}")
    return [f"{end} {float(100 * share):.12g}%" for end in ("lower", "upper")]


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
@takes_given
@writes_result
def sample(
    model: str, n: int, size: int, seed: int | None, kind: str, given: str | None, **reading: Any
) -> Result:
    """Draw N observations from MODEL, whose parameters must be numbers.

    \b
    Examples:
      exchangeable sample "Ewens(1)" 10 --size 5 --seed 1
      exchangeable sample "Laplace(3)" 10 --of sequences
      exchangeable sample "Ewens(5)" 1000 --of counts --output counts.csv
    """
    from exchangeable.numbers.budget import require

    [subject], note = models_given([model], given, reading)
    require("Writing these draws", "Ask for fewer", memory=_BYTES_PER_LABEL * n * size)
    if seed is None:
        seed = secrets.randbits(32)
        note = "\n".join(filter(None, (note, f"drawn with --seed {seed}")))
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
