"""The one loop that raises the working precision."""

import contextlib
from collections.abc import Callable, Sequence
from itertools import zip_longest

from flint import arb

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.precision import (
    Imprecise,
    Undecided,
    bits_for,
    exactly,
    working_precision,
)
from exchangeable.numbers.values import Operand, enclose


def certain_balls(
    compute: Callable[[], Sequence[Operand]], digits: int, *, guard: int = 40, exact: bool = True
) -> list[arb]:
    """Run `compute` at rising precision until its results have this many certain digits.

    It stops short only where the inputs are too wide. `compute` may raise `Imprecise`.

    Args:
        guard: The bits that cancellation usually costs.
        exact: Whether `compute` can also run `exactly`, which a root or a quadrature cannot. If
            not, a tiny ball around 0 is an answer, and precision rises only sixteenfold.
    """
    needed = bits_for(digits)
    bits, tried_exactly = needed + guard, False
    known: Sequence[Operand] = ()
    previous: list[arb] = []
    while exact or bits <= 16 * (needed + guard):
        accuracy = 0
        with contextlib.suppress(Imprecise), working_precision(bits):
            balls = [enclose(value) for value in known or compute()]
            short = [
                ball.rel_accuracy_bits()
                for ball, before in zip_longest(balls, previous)
                if ball.rel_accuracy_bits() < needed and not _is_final(before, ball, needed, exact)
            ]
            if not short:
                return balls
            accuracy, previous = min(short), balls
        if exact and accuracy <= 0 and bits > 4 * needed + 4000 and not tried_exactly:
            # No precision shows that a difference is exactly zero, but exact arithmetic does.
            tried_exactly = True
            with contextlib.suppress(TooLarge), exactly():
                known = compute()
        bits += needed - accuracy + 32 if accuracy > 0 else bits
        require("Telling this result from zero", "Use the exact model", bits=50 * bits)
    raise Undecided(
        f"{16 * (needed + guard):,} bits do not settle this result, whose equation may be flat "
        "there. More digits= raise the precision that is tried"
    )


def _is_final(before: arb | None, after: arb, needed: int, exact: bool) -> bool:
    """Whether more precision would not help. A radius that it leaves alone is the inputs'."""
    if before is None or not (before.is_finite() and after.is_finite()):
        return abs(after) == arb.pos_inf()
    if not exact and before.contains(0) and abs(after) < arb((1, -4 * needed)):
        return True
    return after.rad() * 2 > before.rad() and before.rad() * 2 > after.rad()
