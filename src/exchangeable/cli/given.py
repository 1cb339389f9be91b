"""The option `--given`, which conditions a command's model on data."""

from __future__ import annotations

import os
from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.counts_text import parse_counts
from exchangeable.cli.output import options
from exchangeable.cli.reading_options import reading_options, refuse_unused

given_option = click.option(
    "--given",
    metavar="DATA",
    help="Condition MODEL on counts such as 3,1, on totals such as n=959,k=473, or on a file, "
    "which is read as by fit and with its options.",
)
takes_given = options(given_option, reading_options(hidden=True))


def is_file(given: str | None) -> bool:
    return given is not None and (given == "-" or os.path.exists(os.path.expanduser(given)))


def is_totals(given: str | None) -> bool:
    counts = None if given is None or is_file(given) else parse_counts([given])
    return isinstance(counts, dict) and counts.keys() == {"n", "k"}


def models_given(
    typed: list[str], given: str | None, reading: dict[str, Any]
) -> tuple[list[ex.Model], str | None]:
    """The models after the data, and the line that says how a file was read."""
    from exchangeable.cli.model_text import parse_model

    models = list(map(parse_model, typed))
    if is_file(given):
        data = ex.read_counts(given, **reading)
        return [model.given(data) for model in models], str(data)
    if reading:
        refuse_unused(reading, "--given FILE")
    if given is None:
        return models, None
    if os.path.splitext(given)[1][1:].isalpha():
        raise FileNotFoundError(f"--given {given}: no such file")
    counts: Any = parse_counts([given])
    if is_totals(given):
        return [model.given(n=counts["n"], k=counts["k"]) for model in models], None
    return [model.given(counts) for model in models], None
