"""The command `neutrality`."""

from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.output import Result, asked_digits, writes_result
from exchangeable.cli.reading_options import reading_facts, reading_options

_COLUMNS = ["test", "statistic", "expected", "variance", "deviate", "p-value", "standard error"]


@click.command(short_help="Test allele counts against Ewens's law.")
@click.argument("file")
@click.option("--theta", metavar="X", help="For Fu's Fs, the mean number of pairwise differences.")
@click.option(
    "--alternative",
    type=click.Choice(["even", "uneven"]),
    default="even",
    help="The p-value is the chance of counts at least this even (the default), or uneven.",
)
@click.option(
    "--method",
    type=click.Choice(["auto", "exact", "simulate"]),
    default="auto",
    help="By default exact where that is quick.",
)
@click.option("--draws", type=click.IntRange(min=1), metavar="M", help="The size of a simulation.")
@click.option("--seed", type=click.IntRange(min=0), metavar="S", help="Repeat a simulation.")
@reading_options()
@writes_result
def neutrality(
    file: str,
    theta: str | None,
    alternative: Any,
    method: Any,
    draws: int | None,
    seed: int | None,
    **reading: Any,
) -> Result:
    """Apply Watterson's and Slatkin's tests to the allele counts in FILE, and give Fu's Fs.

    Fu's Fs needs --theta, which comes from the sequences and not from the counts. A p-value is
    exact unless it has a standard error. FILE is read as by fit.

    \b
    Examples:
      exchangeable neutrality counts.csv
      exchangeable neutrality counts.csv --theta 1.5 --alternative uneven
    """
    counts, digits = ex.read_counts(file, **reading), asked_digits() or 6
    settings = {"alternative": alternative, "method": method, "draws": draws}
    fs = None if theta is None else ex.fu_fs(counts, theta=theta, digits=digits + 10)
    watterson = ex.watterson_test(counts, seed=seed, **settings)
    seed = seed if watterson.exact else watterson.seed
    slatkin = ex.slatkin_test(counts, seed=seed, **settings)
    moments = [watterson.statistic, watterson.expected, watterson.variance, watterson.deviate]
    rows = [
        [test.name, *statistics, test.p_value, None if test.exact else test.standard_error]
        for test, statistics in ((watterson, moments), (slatkin, [None] * 4))
    ]
    rows += [] if fs is None else [["Fu's Fs", fs, *[None] * 5]]
    simulated = [test for test in (watterson, slatkin) if not test.exact]
    width = len(_COLUMNS) - (not simulated)
    notes = [str(counts), f"p-value: the chance of counts at least as {alternative}"]
    notes += [f"{x.name}'s is simulated: --draws {x.draws} --seed {x.seed}" for x in simulated]
    notes += ["Fu's Fs needs --theta, the mean number of pairwise differences"] * (fs is None)
    runs = {x.name: {"draws": x.draws, "seed": x.seed} for x in simulated}
    return Result(
        ex.Table(_COLUMNS[:width], [row[:width] for row in rows], digits=digits, stub=1),
        note="\n".join(notes),
        facts={"data": reading_facts(counts), "alternative": alternative, "simulated": runs},
    )
