"""The options of `read_counts`, for the commands that read a file."""

from functools import partial
from typing import Any

import click

from exchangeable.cli.output import Command, options


def _conditions(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, Any]:
    where: dict[str, list[str]] = {}
    for name, equals, value in (condition.partition("=") for condition in typed):
        if not equals:
            raise click.BadParameter(f"write it as in locus=A, got {name!r}")
        where.setdefault(name, []).append(value)
    return where


def reading_options(hidden: bool = False) -> Command:
    """The library checks their values, so that help need not import it."""

    def option(flag: str, metavar: str, text: str, **more: Any) -> Command:
        text += " Repeatable." * ("multiple" in more)
        return click.option(flag, metavar=metavar, help=text, hidden=hidden, **more)

    listed, yes_or_no = partial(option, multiple=True), partial(option, type=bool, default=None)
    return options(
        option(
            "--layout", "NAME", "counts, abundances, observations, species-rows or species-columns."
        ),
        listed("--column", "NAME", "The column of counts, a_r or observations."),
        option("--label", "NAME", "The column that names the rows, or holds r."),
        listed(
            "--species", "NAME", "A species' column, or a range such as 'Acer:Pinus' or 'Acer:'."
        ),
        listed("--site", "NAME", "Read this site."),
        listed("--where", "COLUMN=VALUE", "Keep the rows that match.", callback=_conditions),
        listed("--exclude", "NAME", "Leave out this column or row."),
        yes_or_no("--totals", "yes|no", "Whether a row or column that may be a total is one."),
        listed(
            "--missing", "HOW", "refuse or skip them, keep labels such as NA, or a code to skip."
        ),
        yes_or_no("--ignore-case", "yes|no", "Whether labels that differ only in case are one."),
        option("--sheet", "NAME", "The worksheet."),
        listed("--table", "NUMBER", "Which of several stacked tables to read.", type=int),
        yes_or_no("--header", "yes|no", "Whether a row names the columns."),
        option("--skip", "LINES", "The lines above the table.", type=int),
        option("--delimiter", "MARK", "A character, or comma, semicolon, tab, space or none."),
        option("--thousands", "MARK", "The mark between thousands: , or ."),
        option("--encoding", "NAME", "For a file that is not UTF-8, as in cp1252."),
    )


def reading_facts(counts: Any) -> dict[str, Any]:
    return {name: getattr(counts, name) for name in ("source", "layout", "n", "k", "notes")}


def refuse_unused(reading: dict[str, object], needed: str) -> None:
    """An option that describes a file is a mistake when there is no file."""
    context = click.get_current_context()
    for name in reading:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            flag = name.replace("_", "-")
            raise click.UsageError(f"--{flag} describes a file, so it needs {needed}")
