"""A model with a prior on one of its parameters: a de Finetti mixture."""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy import Expr

from exchangeable.models.base.definition import Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.derived.linear import OverSymbol
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.integration import Prior
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.signs import negative, signs, solvable, telling_points
from exchangeable.numbers.values import Ratio, Value

_NEAR = sympy.Rational(1, 10**9)


class Integrated(OverSymbol):
    density: Expr
    interval: tuple[Expr, Expr]

    def __init__(self, model: Model, symbol: Any, density: Any, interval: Any) -> None:
        self._bind(model, symbol)
        if not isinstance(interval, Sequence) or isinstance(interval, str) or len(interval) != 2:
            raise TypeError(f"the interval must be a pair (a, b), got {brief(interval)}")
        density = to_expression(density, "the density")
        same_name = {x: self.symbol for x in density.free_symbols if str(x) == str(self.symbol)}
        self._keep("density", density.xreplace(same_name))
        low, high = (
            to_expression(end, "an end of the interval", infinite=True) for end in interval
        )
        self._keep("interval", (low, high))
        if (high - low).is_extended_positive is False or self.symbol in (high - low).free_symbols:
            raise ValueError(f"the interval must have a < b, got {brief(self.interval)}")
        self._check_range()
        self._prior = Prior(self.symbol, self.density, low, high)
        if 1 not in signs(self._prior.mass()):
            raise ValueError(f"the density {brief(self.density)} has no positive integral")

    def _check_range(self) -> None:
        """The model must exist, and the density must not be negative, across the interval."""
        low, high = self.interval
        start = low if low.is_finite is not False else sympy.Min(high, 0) - 1 / _NEAR
        end = high if high.is_finite is not False else sympy.Max(low, 0) + 1 / _NEAR
        step = (end - start) * _NEAR**2
        points = [start + step, end - step, *(start + (end - start) * i / 7 for i in range(1, 7))]
        try:
            for point in points:
                self.model._substituted({self.symbol: point})
        except ValueError as error:
            raise ValueError(
                f"the interval {brief(self.interval)} leaves the range of {self.symbol}: {error}"
            ) from None
        anywhere = sympy.Dummy("x", real=True)
        density = from_sympy(self.density.xreplace({self.symbol: anywhere}))
        if isinstance(density, Ratio) and not (low.free_symbols or high.free_symbols):
            factors = [f for f in density.powers if solvable(f) and anywhere in f.symbols]
            turns = (sympy.Rational(int(x.p), int(x.q)) for x in telling_points(anywhere, factors))
            points += [x for x in turns if low < x < high]
        for point in points:
            here = self.density.xreplace({self.symbol: point})
            if here.is_finite is False or here.is_real is False or negative(from_sympy(here)):
                raise ValueError(
                    f"the density must be finite and not negative, and {brief(self.density)} is "
                    f"{brief(here.evalf(3))} at {self.symbol} = {point.evalf(3)}"
                )

    def _define(self) -> Definition:
        bound = [(self.symbol, *self.interval)]
        return self._combined(Construction("prior", self._parts, [self.density], bound))

    def _combine(self, values: Sequence[Value]) -> Value:
        return self._prior.expect(values[0])

    def _call(self) -> str:
        return f"{self.model!r}.integrate({', '.join(map(text, self._arguments[1:]))})"

    def _latex_name(self) -> str:
        (low, high), x = map(latex, self.interval), latex(self.symbol)
        return (
            rf"\int_{{{low}}}^{{{high}}} {self.model._latex_name()}\,\pi({x})\,d{x},\quad "
            rf"\pi({x}) \propto {latex(self.density)}"
        )
