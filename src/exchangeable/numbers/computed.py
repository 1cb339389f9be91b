"""Numbers with no closed form, such as most integrals, as constants in exact formulas."""

from collections.abc import Callable
from itertools import count

from flint import arb, ctx

from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.precision import enclosing, working_precision
from exchangeable.numbers.real import refine
from exchangeable.numbers.values import Value

_serial = count(1)
_recipes: dict[int, Callable[[], arb]] = {}
_best: dict[int, arb] = {}
_GUARD_BITS = 40


class Divergent(ValueError):
    """An integral or a sum that is certainly infinite."""


class Computed(Enclosed):
    """An enclosed number that narrows itself when more digits are wanted."""

    def ball(self) -> arb:
        serial = int(self.args[2])
        if _best[serial].rel_accuracy_bits() < ctx.prec - _GUARD_BITS:
            with working_precision(ctx.prec):
                found = _recipes[serial]()
            if found.rad() < _best[serial].rad():
                _best[serial] = found
        return _best[serial]

    def __reduce_ex__(self, _protocol: object) -> tuple[object, ...]:
        """The recipe stays in this process."""
        return Enclosed, self.args


def computed(recipe: Callable[[], arb]) -> Value:
    """The number that `recipe` encloses at any working precision.

    In an exact computation it is a constant, and an answer that holds it becomes a `Real`.
    """
    if enclosing():
        return recipe()
    real, serial = refine(recipe, exact=False), next(_serial)
    _recipes[serial], _best[serial] = recipe, real.ball
    return from_sympy(Computed(real.lower, real.upper, serial, real.digits))
