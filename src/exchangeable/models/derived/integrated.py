"""A model with a prior density on some of its parameters: a de Finetti mixture."""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy
from sympy import Expr

from exchangeable.models.base.model import Model
from exchangeable.models.derived.under_prior import UnderPrior
from exchangeable.numbers.calculus.forms import point_between
from exchangeable.numbers.calculus.positivity import Negative, Region, require_nonnegative
from exchangeable.numbers.calculus.prior import Density
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.printing import brief, latex
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import ONE, Ratio, Value
from exchangeable.partitions.seen import Seen

# A point that is no simple fraction of an interval, so that it is no whole number either.
_ODDS = sympy.Rational(1009, 1013)


class Integrated(UnderPrior):
    """A joint density is the outer variable's marginal, times the inner ones' given it."""

    density: Expr
    _noun, _method = "density", "integrate"

    def __init__(self, model: Model, symbol: Any, density: Any, interval: Any) -> None:
        self._start(model, symbol, density, interval)
        if self.density.has(sympy.DiracDelta):
            raise ValueError(
                "a density cannot hold a DiracDelta: give the atom its own component in a "
                "Mixture, with model.subs()"
            )
        for place, (x, low, high) in enumerate(self._region):
            if self._bound[place].is_integer:
                raise ValueError(f"{x} is a whole number, so it has no density: use sum_over")
            if not _in_order(low, high, self._region[:place]):
                raise ValueError(f"the interval must have a < b, got {brief((low, high))}")
        self._check_range()
        self._check_sign()
        self._priors, marginal = [], self._formula
        for x, low, high in reversed(self._region):
            prior = Density(x, marginal, low, high)
            self._check_mass(prior)
            self._priors.insert(0, prior)
            if len(self._priors) < len(self._region):
                marginal = to_sympy(prior.weigh(ONE))

    def _assumptions(self, low: Expr) -> dict[str, bool]:
        return {"positive" if low.is_extended_nonnegative else "real": True}

    def _sample_point(self) -> Mapping[Expr, Expr]:
        at: dict[Expr, Expr] = {}
        for x, low, high in self._region:
            at[x] = point_between(low, high, _ODDS).xreplace(at)
        return at

    def _require_nonnegative(self, value: Value, inner: Region = ()) -> None:
        require_nonnegative(value, [*self._region, *inner])

    def _inner_conditions(self) -> tuple[Region, Sequence[tuple[str, Value]]]:
        widths = [high - low for _, low, high in self._region if not (high - low).is_infinite]
        ordered = [("a < b in the inner interval", from_sympy(width)) for width in widths]
        return self._region, [*ordered, ("the inner density >= 0", self._weight({}))]

    def _possible(self, seen: Seen) -> bool:
        """A rational function that is not 0 has a positive integral."""
        if self.definition.exchangeable:
            [likelihood] = self._each(lambda part: self._likelihood(part, seen))
            if not (isinstance(likelihood, Ratio) and any(f.irrational for f in likelihood.powers)):
                return nonzero(likelihood)
        return super()._possible(seen)

    def _latex_name(self) -> str:
        signs = "".join(rf"\int_{{{latex(a)}}}^{{{latex(b)}}}" for _, a, b in self._region)
        names = [latex(x) for x in self._bound]
        density, steps = rf"\pi({', '.join(names)})", "".join(rf"\,d{x}" for x in names[::-1])
        return (
            rf"{signs} {self.model._latex_name()}\,{density}{steps},\quad "
            rf"{density} \propto {latex(self.density)}"
        )


def _in_order(low: Expr, high: Expr, outer: Region) -> bool:
    if low.is_infinite or high.is_infinite:
        return low is not sympy.oo and high is not -sympy.oo
    try:
        require_nonnegative(from_sympy(high - low), outer)
    except Negative:
        return False
    except Undecided:  # A free symbol is checked when it is given a value.
        return not (high - low).free_symbols <= {x for x, _, _ in outer}
    return bool(high != low)
