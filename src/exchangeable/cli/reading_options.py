"""The options of `read_counts`, for the commands that read a file."""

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


def _repeatable(flag: str, metavar: str, text: str, **more: Any) -> Command:
    return click.option(flag, metavar=metavar, multiple=True, help=f"{text} Repeatable.", **more)


def _yes_or_no(flag: str, text: str) -> Command:
    return click.option(flag, type=bool, default=None, metavar="yes|no", help=text)


# The library checks their values, so that help need not import it.
reading_options = options(
    click.option(
        "--layout",
        metavar="NAME",
        help="counts, abundances, observations, species-rows or species-columns.",
    ),
    _repeatable("--column", "NAME", "The column of counts, a_r or observations."),
    click.option("--label", metavar="NAME", help="The column that names the rows, or holds r."),
    _repeatable("--species", "NAME", "A species' column, or a range such as Acer:Pinus or Acer:."),
    _repeatable("--site", "NAME", "Read this site."),
    _repeatable("--where", "COLUMN=VALUE", "Keep the rows that match.", callback=_conditions),
    _repeatable("--exclude", "NAME", "Leave out this column or row."),
    _yes_or_no("--totals", "Whether a row or column that may be a total is one."),
    _repeatable(
        "--missing",
        "HOW",
        "refuse missing values, skip them, keep labels such as NA, or skip a code such as '****'.",
    ),
    _yes_or_no("--ignore-case", "Whether labels that differ only in letter case are one."),
    click.option("--sheet", metavar="NAME", help="The worksheet."),
    _yes_or_no("--header", "Whether a row names the columns."),
    click.option("--skip", type=int, metavar="LINES", help="The lines above the table."),
    click.option(
        "--delimiter", metavar="MARK", help="A character, or comma, semicolon, tab, space or none."
    ),
    click.option("--thousands", metavar="MARK", help="The mark between thousands: , or ."),
    click.option("--encoding", metavar="NAME", help="For a file that is not UTF-8, as in cp1252."),
)


def refuse_unused(reading: dict[str, object], needed: str) -> None:
    """An option that describes a file is a mistake when there is no file."""
    context = click.get_current_context()
    for name in reading:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            flag = name.replace("_", "-")
            raise click.UsageError(f"--{flag} describes a file, so it needs {needed}")
