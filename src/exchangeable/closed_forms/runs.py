"""Whether a long run of a rule's factors are all probabilities, without evaluating each."""

from collections.abc import Callable, Iterable

import sympy

from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.signs import solvable, telling_points
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, Ratio, Value

_STEP = sympy.Dummy("i", positive=True, integer=True)
_SHORT = 32


def telling_steps(chance: Callable[[Value], Value], length: Count, regular: bool) -> Iterable[int]:
    """Steps i ≤ length, in order, that include the first at which chance(i) is not in (0, 1].

    A `regular` chance is rational in i and has no pole, so only the steps beside the roots of it
    and of its complement matter. A symbolic length stands for those at which the formula holds.
    """
    if not isinstance(length, int):
        return ()
    if length > _SHORT and regular:
        generic = chance(from_sympy(_STEP))
        values = [x.reduced() for x in (generic, ONE - generic) if isinstance(x, Ratio)]
        factors = {f for x in values if isinstance(x, Ratio) for f in x.powers}
        # An irreducible factor with a free parameter is identically zero at no step.
        alone = [factor for factor in factors if factor.symbols == {_STEP}]
        if all(map(solvable, alone)):
            points = (int(x) for x in telling_points(_STEP, alone))
            return sorted({1, length, *(i for i in points if i <= length)})
    require("Replaying these data", "Use a rule that is rational in the counts", steps=40 * length)
    return range(1, length + 1)
