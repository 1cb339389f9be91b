"""The options that every command shares, and the writing of its result."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

import exchangeable as ex
from exchangeable.cli.status import Status

FORMATS = ("text", "latex", "markdown", "csv", "html", "json")

Command = Callable[..., Any]


@dataclass(frozen=True)
class Result:
    table: ex.Table
    text: str | None = None
    """What the text format shows in place of the table."""
    note: str | None = None
    """A line above the text. Any other format sends it to standard error."""
    facts: dict[str, Any] = field(default_factory=dict)
    """What JSON holds beside the table."""
    status: Status = Status.SUCCESS
    certificate: Any = None
    """A proof to write below the table."""


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several click options as one decorator."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_shared_options = options(
    click.option(
        "-f",
        "--format",
        "format_name",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="By default text, or what the suffix of --output names.",
    ),
    click.option(
        "-d",
        "--digits",
        type=click.IntRange(min=1),
        metavar="D",
        help="Round numbers correctly to D significant digits.",
    ),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, readable=False, writable=True, allow_dash=True),
        default="-",
        help="Write this file. An old one is kept unless the run completes.",
    ),
    click.option("--caption", metavar="TEXT", help="The table's caption."),
    click.option("--latex-label", metavar="KEY", help="The table's key for LaTeX's \\ref."),
    click.option(
        "--limit",
        "limits",
        type=(click.Choice(["steps", "memory", "digits"]), click.FloatRange(1, 1e30)),
        multiple=True,
        metavar="NAME SIZE",
        help="Attempt a larger job: a limit on steps, memory or digits, as in --limit steps 1e10.",
    ),
)


def writes_result(command: Callable[..., Result]) -> Command:
    """Give a command the shared options, and write what it returns."""

    @_shared_options
    @wraps(command)
    def write(
        format_name: str | None,
        digits: int | None,
        output: str,
        caption: str | None,
        latex_label: str | None,
        limits: tuple[tuple[str, float], ...],
        **arguments: Any,
    ) -> Status:
        # A mistake in the destination should not wait for a long computation.
        format_name = format_name or _format_of(output)
        if output != "-":
            _check_destination(output, inputs=[arguments.get("file"), arguments.get("given")])
        chosen = {"digits": digits, "caption": caption, "label": latex_label}
        with _limited(dict(limits)):
            result = command(**arguments)
            table = result.table.with_options(**{x: y for x, y in chosen.items() if y is not None})
            written = _written(replace(result, table=table), format_name)
        if result.note and (format_name, output) != ("text", "-"):
            click.echo(result.note, err=True)
        if result.certificate and format_name == "csv":
            click.echo(result.certificate, err=True)
        _send(written, output)
        return result.status

    return write


def asked_digits() -> int | None:
    digits: int | None = click.get_current_context().params["digits"]
    return digits


def _format_of(output: str) -> str:
    from exchangeable.display.tabular import FORMATS_BY_SUFFIX

    suffix = ".txt" if output == "-" else Path(output).suffix.lower()
    if suffix not in FORMATS_BY_SUFFIX:
        raise ValueError(
            f"cannot tell the format of {output}: give --format, or end its name in one of "
            f"{', '.join(FORMATS_BY_SUFFIX)}"
        )
    return FORMATS_BY_SUFFIX[suffix]


def _check_destination(output: str, inputs: list[str | None]) -> None:
    target = Path(output).expanduser()
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {output}: create the directory {target.parent} first")
    data = filter(os.path.exists, (os.path.expanduser(path) for path in inputs if path))
    if target.exists() and any(map(target.samefile, data)):
        raise ValueError(f"--output {output} would replace the data: give another name")


def _send(written: str, output: str) -> None:
    from exchangeable.display.files import replace_file

    if output != "-" and (Path(output).is_file() or not Path(output).exists()):
        replace_file(output, written)
        return
    # Standard output, a pipe or a device, which gets UTF-8 whatever the locale.
    with click.open_file(output, "wb") as stream:
        stream.write(written.encode(errors="replace"))
        stream.flush()


@contextmanager
def _limited(limits: dict[str, float]) -> Iterator[None]:
    found = {name: getattr(ex.limits, name) for name in limits}
    for name, size in limits.items():
        setattr(ex.limits, name, int(size))
    try:
        yield
    finally:
        for name, size in found.items():
            setattr(ex.limits, name, size)


def _written(result: Result, format_name: str) -> str:
    proof = result.certificate
    if format_name == "text":
        body = "\n\n".join(map(str, filter(None, (result.text or str(result.table), proof))))
        return "".join(f"{part}\n" for part in (result.note, body) if part)
    written: str = getattr(result.table, f"to_{format_name}")()
    if format_name == "json":
        return json.dumps(result.facts | json.loads(written), ensure_ascii=False) + "\n"
    if not proof or format_name == "csv":
        return written
    fenced = {"markdown": f"```text\n{proof}\n```", "html": f"<pre>{html.escape(str(proof))}</pre>"}
    return f"{written}\n{fenced.get(format_name) or proof.latex()}\n"
