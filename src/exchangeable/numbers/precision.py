"""The working precision. While it is set, formulas that would be huge return Arb balls."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import flint

# FLINT's precision and series length are global to the process, so threads take turns.
flint_settings = threading.RLock()

_enclosing = ContextVar("enclosing", default=False)


class Undecided(ValueError):
    """A comparison that can be neither proved nor refuted.

    Examples:
        >>> ex.Real("1/3") < sympy.Rational(1, 3)
        Traceback (most recent call last):
        exchangeable.numbers.precision.Undecided: cannot settle the comparison ...
    """


class Imprecise(ArithmeticError):
    """The working precision is too low to settle a sign. `refine` tries again with more."""


def enclosing() -> bool:
    """Whether the current computation answers in balls."""
    return _enclosing.get()


def current_precision() -> int:
    """The working precision, or 0 in an exact computation. Cached values are kept apart by it."""
    return flint.ctx.prec if enclosing() else 0


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute in balls of this many bits, and leave FLINT's precision as it was found."""
    with flint_settings:
        found, flint.ctx.prec = flint.ctx.prec, bits
        token = _enclosing.set(True)
        try:
            yield
        finally:
            _enclosing.reset(token)
            flint.ctx.prec = found


@contextmanager
def exactly() -> Iterator[None]:
    """Compute exactly inside a numeric computation, as a limit or an integral must."""
    token = _enclosing.set(False)
    try:
        yield
    finally:
        _enclosing.reset(token)


def bits_for(digits: int) -> int:
    """Bits that settle this many digits, with a margin for rounding them correctly."""
    return digits * 10 // 3 + 24
