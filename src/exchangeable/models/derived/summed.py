"""A model with a prior on a whole parameter, such as the number of categories."""

from collections.abc import Mapping
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.distribution.continuous_families import Blend
from exchangeable.models.base.model import Model
from exchangeable.models.derived.under_prior import UnderPrior
from exchangeable.numbers.budget import require
from exchangeable.numbers.calculus.positivity import Negative, Region, require_nonnegative
from exchangeable.numbers.calculus.prior import Weights, value_at
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.precision import Undecided, exactly
from exchangeable.numbers.printing import brief, latex
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import Seen

_TERMS_CHECKED_ONE_BY_ONE = (1, 16, 256)


class Summed(UnderPrior):
    weight: Expr
    _noun, _method = "weight", "sum_over"

    def __init__(self, model: Model, symbol: Any, weight: Any, interval: Any) -> None:
        if isinstance(symbol, list | tuple):
            raise TypeError("sum_over takes one symbol: call it again for another")
        self._start(model, symbol, weight, interval)
        [(self._x, low, high)] = self._region
        if not (low.is_Integer and (high.is_Integer or high is sympy.oo) and low <= high):
            raise ValueError(
                "the interval must be whole numbers a <= b, where b may be oo, "
                f"got {brief((low, high))}"
            )
        self._low, self._high = int(low), None if high.is_infinite else int(high)
        size = 1 if self._high is None else self._high - self._low + 1
        require("This sum", "Use a shorter range, or one that ends at oo", steps=2000 * size)
        self._check_range()
        self._check_sign()
        self._priors = [Weights(self._x, self._formula, low, high)]
        self._check_mass(self._priors[0])

    def _assumptions(self, low: Expr) -> dict[str, bool]:
        return {"integer": True} | ({"positive": True} if low.is_extended_positive else {})

    def _sample_point(self) -> Mapping[Expr, Expr]:
        return {self._x: sympy.Integer(self._low)}

    def _weight(self, at: Mapping[Expr, Expr]) -> Value:
        """A finite range takes any formula, since each term is evaluated as it is written."""
        return super()._weight(at) if self._high is None else from_sympy(self._formula.xreplace(at))

    def _require_nonnegative(self, value: Value, inner: Region = ()) -> None:
        """The first terms are checked one by one, and the rest on the real line."""
        x, low = self._x, self._low
        stops = [low + size for size in _TERMS_CHECKED_ONE_BY_ONE]
        for stop in stops if self._high is None else [self._high + 1]:
            for t in range(low, stop):
                region = [
                    (y, *(end.xreplace({x: sympy.Integer(t)}) for end in ends))
                    for y, *ends in inner
                ]
                try:
                    require_nonnegative(value_at(value, x, fmpq(t)), region)
                except Negative:
                    raise Negative(f"at {x} = {t}") from None
            low = stop
            if self._high is not None:
                return
            try:
                return require_nonnegative(value, [(x, sympy.Integer(stop - 1), sympy.oo), *inner])
            except (Negative, Undecided):
                continue  # It may still be positive at the whole numbers.
        raise Undecided

    def _chance(self, j: int, seen: Seen) -> Any:
        if self._high is None:
            return super()._chance(j, seen)
        [posterior] = self._after(seen)
        with exactly():
            values = range(self._low, self._high + 1)
            possible = [fmpq(t) for t in values if nonzero(posterior.relative_weight(fmpq(t)))]
            parts = [
                self._parts[0]._substituted({self._x: sympy.Integer(int(t))}) for t in possible
            ]
            laws = [part._chance(j, seen) for part in parts]
        return Blend(laws, lambda: list(map(posterior.relative_weight, possible)))

    def _latex_name(self) -> str:
        (low, high), x = map(latex, self.interval), latex(self.symbol)
        return (
            rf"\sum_{{{x} = {low}}}^{{{high}}} {self.model._latex_name()}\,\pi({x}),\quad "
            rf"\pi({x}) \propto {latex(self.weight)}"
        )
