"""Exit statuses, and errors as one line."""

import re
import shlex
from enum import IntEnum
from typing import Any

import click

import exchangeable as ex


class Status(IntEnum):
    SUCCESS = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    # Python's own status for a crash is 1, which a script would take for a counterexample.
    INTERNAL_ERROR = 70


# The library's advice, as it is typed here.
_ADVICE = {
    r"ex\.limits\.(\w+)": r"--limit \1",
    r"\bex\.(prove|verify)\b": r"exchangeable \1",
    r'method="(\w+)"': r"--method \1",
    r"\b[Tt]he option (?=[a-z]+\b)": r"--",
}


def status_of(holds: bool | None) -> Status:
    return {True: Status.SUCCESS, False: Status.FAILED, None: Status.UNDECIDED}[holds]


def report_error(error: Exception) -> Status:
    status, message = _explained(error)
    click.echo(f"exchangeable: {' '.join(message.split())}", err=True)
    return status


def _explained(error: Exception) -> tuple[Status, str]:
    if isinstance(error, click.UsageError):
        message = error.format_message()
        if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdecimal():
            message = "a count or a size cannot be negative."
        path = error.ctx.command_path if error.ctx else "exchangeable"
        ending = "" if message.endswith((".", "?", "?)")) else "."
        return Status.BAD_INPUT, f"{message}{ending} See '{path} --help'."
    if isinstance(error, OSError):
        named = f"{error.filename}: {error.strerror}"
        return Status.BAD_INPUT, named if error.filename else str(error)
    if isinstance(error, ValueError | TypeError):
        message = getattr(error, "cause", str(error))
        for pattern, typed in _ADVICE.items():
            message = re.sub(pattern, typed, message)
        if offers := [f"{_as_flags(x)} ({meaning})" for meaning, x in getattr(error, "offers", ())]:
            message += f". Give {' or '.join(offers)}."
        return Status.UNDECIDED if isinstance(error, ex.Undecided) else Status.BAD_INPUT, message
    return Status.INTERNAL_ERROR, f"internal error ({error!r}): please report it with this command"


def _as_flags(options: dict[str, Any]) -> str:
    """Arguments of `read_counts`, as they are typed in a shell."""
    words = []
    for name, given in options.items():
        if isinstance(given, dict):
            lists = {x: y if isinstance(y, list) else [y] for x, y in given.items()}
            given = [f"{column}={x}" for column, values in lists.items() for x in values]
        for value in given if isinstance(given, list) else [given]:
            shown = ("no", "yes")[value] if isinstance(value, bool) else str(value)
            words += [f"--{name.replace('_', '-')}", shown]
    return shlex.join(words)
