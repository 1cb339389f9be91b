"""Whether a long run of a rule's factors are all probabilities, without evaluating each."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import sympy

from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.signs import solvable, telling_points
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import Ratio, Value

_STEP = sympy.Dummy("i", positive=True, integer=True)
_SHORT = 32


def telling_steps(watched: Callable[[Value], Iterable[Value]], length: Count) -> Iterable[int]:
    """Steps i ≤ length, in order, that include the first at which each watched value changes sign.

    For rational functions of i, those are beside the roots. A symbolic length has no steps to try.
    """
    if not isinstance(length, int):
        return ()
    if length > _SHORT:
        with suppress(ZeroDivisionError, ValueError, TypeError):  # The steps themselves will tell.
            values = [x.reduced() for x in watched(from_sympy(_STEP)) if isinstance(x, Ratio)]
            factors = {f for x in values if isinstance(x, Ratio) for f in x.powers}
            # An irreducible polynomial with a free parameter is identically zero at no step.
            varying = [f for f in factors if _STEP in f.symbols]
            alone = [f for f in varying if f.irrational or f.symbols == {_STEP}]
            if all(map(solvable, alone)):
                points = (int(x) for x in telling_points(_STEP, alone))
                return sorted({1, length, *(i for i in points if i <= length)})
    require("Replaying these data", "Use a rule that is rational in the counts", steps=40 * length)
    return range(1, length + 1)
