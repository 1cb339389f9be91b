"""Whether a check has met computed floats, which carry rounding errors, and may accept them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Floats:
    accepted: bool
    met: bool = False


_watch: ContextVar[Floats | None] = ContextVar("floats", default=None)


@contextmanager
def watching_floats(*, accepted: bool) -> Iterator[Floats]:
    floats = Floats(accepted)
    token = _watch.set(floats)
    try:
        yield floats
    finally:
        _watch.reset(token)


def floats_accepted() -> bool:
    """Whether a computed float stands for its exact binary value, as it does under `rtol=`."""
    floats = _watch.get()
    return floats is not None and floats.accepted


def note_float() -> None:
    """Record that a computed float has entered the computation."""
    if floats := _watch.get():
        floats.met = True
