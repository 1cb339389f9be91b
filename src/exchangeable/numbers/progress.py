"""A bar for any job that takes over two seconds on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
SECONDS_BEFORE_PROGRESS = 2

_showing = ContextVar("showing", default=False)


def tracked(steps: Iterable[T], job: str, total: float | None = None) -> Iterable[T]:
    """The same steps, each of which counts as progress. A loop inside another shows no bar."""
    if _showing.get() or not (sys.stderr and sys.stderr.isatty()):
        return steps
    return _with_bar(steps, job, total)


def _with_bar(steps: Iterable[T], job: str, total: float | None) -> Iterator[T]:
    from tqdm import tqdm

    shape = job + " {percentage:3.0f}%|{bar}| {elapsed}"
    _showing.set(True)
    try:
        yield from tqdm(
            steps, total=total, delay=SECONDS_BEFORE_PROGRESS, leave=False, bar_format=shape
        )
    finally:
        _showing.set(False)
