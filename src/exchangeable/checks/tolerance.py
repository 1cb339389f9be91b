"""When two probabilities count as equal: exactly, or within a tolerance for floats."""

import numbers
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from math import log10
from typing import Any, NamedTuple

from flint import arb

from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.floats import Floats, watching_floats
from exchangeable.numbers.points import trial_points
from exchangeable.numbers.precision import bits_for, exactly, working_precision
from exchangeable.numbers.printing import brief, clipped
from exchangeable.numbers.real import DEFAULT_DIGITS, Real
from exchangeable.numbers.values import Value, enclose, equal

_ROUNDING = 1e-9
"""The relative error that rounding is taken to explain."""
_NOISE = 1e-15
"""What is left of 0 when floats are subtracted from 1."""


class Doubt(NamedTuple):
    """Why an equation is neither confirmed nor refuted. The least is the gravest."""

    digits: int
    """To how many the sides agree, or 0 where that is not the question."""
    reason: str

    def __str__(self) -> str:
        return f"the sides agree to {self.digits} digits, and " * bool(self.digits) + self.reason


@dataclass(frozen=True)
class Tolerance:
    rtol: float | None
    floats: Floats
    bits: int

    @property
    def stated(self) -> str:
        return "" if self.rtol is None else f", comparing to within rtol = {self.rtol:g}"

    def same(self, a: Value, b: Value) -> bool | Doubt:
        exact = equal(a, b)
        if exact or (exact is False and self.rtol is None and not self.floats.met):
            return exact
        allowed = self.rtol or (_ROUNDING if self.floats.met else 0)
        if symbols := free_symbols(a) | free_symbols(b):
            if exact is None:
                return Doubt(0, f"cannot tell whether {self.shown(a)} equals {self.shown(b)}")
            for point in trial_points(symbols, most=5):
                at = {symbol: from_sympy(value) for symbol, value in point.items()}
                with suppress(ZeroDivisionError, ValueError):
                    if self.same(substitute(a, at), substitute(b, at)) is False:
                        return False
            return Doubt(0, "a tolerance compares only numbers: give the symbols values")
        with working_precision(self.bits):
            return self._close(a, b, allowed)

    def _close(self, a: Value, b: Value, allowed: float) -> bool | Doubt:
        try:
            size = abs(enclose(a)).max(abs(enclose(b)))
            gap = abs(enclose(a - b)) / size
        except ValueError:
            size = gap = arb.nan()
        if self.rtol and gap <= allowed:
            return True
        if gap > allowed and allowed and size < _NOISE:
            pair = f"{self.shown(a)} and {self.shown(b)}"
            return Doubt(0, f"{pair} may both be 0 but for rounding: return an exact 0 for it")
        if gap > allowed:
            return False
        if not gap < 0.1:
            return Doubt(0, f"cannot tell whether {self.shown(a)} equals {self.shown(b)}")
        digits = int(-log10(max(float(gap.upper()), 1e-300)))
        if self.floats.met and not self.rtol:
            return Doubt(digits, f"rounding explains the rest: check with rtol={_ROUNDING:g}")
        return Doubt(digits, f"enclosures cannot prove more: check with rtol=1e-{digits // 2 + 1}")

    def shown(self, value: Value) -> str:
        if (self.rtol or self.floats.met) and not free_symbols(value):
            with working_precision(self.bits):
                return f"{float(enclose(value)):.15g}"
        return clipped(public(value))


def public(value: Value) -> Any:
    return Real.from_ball(value) if isinstance(value, arb) else to_sympy(value)


@contextmanager
def comparing(rtol: Any = None, digits: int | None = None) -> Iterator[Tolerance]:
    """Compute exactly where that can be done, and otherwise in balls of this many digits."""
    if rtol is not None and not (isinstance(rtol, numbers.Real) and 0 < float(rtol) < 1):
        raise ValueError(f"rtol must be a number between 0 and 1, such as 1e-9, got {brief(rtol)}")
    bits = bits_for(digits or DEFAULT_DIGITS) + 64
    with (
        watching_floats(accepted=rtol is not None) as floats,
        # It holds a lock, which an exact check of a user's function has no need of.
        working_precision(bits) if digits else nullcontext(),
        exactly(),
    ):
        yield Tolerance(None if rtol is None else float(rtol), floats, bits)
