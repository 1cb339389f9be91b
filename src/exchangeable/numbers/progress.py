"""A bar for any job that takes over two seconds on a terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from operator import length_hint
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
SECONDS_BEFORE_PROGRESS = 2

_showing = ContextVar("showing", default=False)


def tracked(steps: Iterable[T], job: str, total: float | None = None) -> Iterable[T]:
    """The same steps, each of which counts as progress. A loop inside another shows no bar."""
    if _showing.get() or not (sys.stderr and sys.stderr.isatty()):
        return steps
    return _with_bar(iter(steps), job, total or length_hint(steps) or None)


def _with_bar(steps: Iterator[T], job: str, total: float | None) -> Iterator[T]:
    """Most loops end long before a bar is due, and then tqdm is not even imported."""
    due = monotonic() + SECONDS_BEFORE_PROGRESS
    _showing.set(True)
    try:
        for done, step in enumerate(steps, 1):
            yield step
            if monotonic() >= due:
                from tqdm import tqdm

                shape = job + " {percentage:3.0f}%|{bar}|"
                yield from tqdm(steps, total=total, initial=done, leave=False, bar_format=shape)
    finally:
        _showing.set(False)
