"""The model whose probabilities are the limits of another's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import sympy
from sympy import Expr

from exchangeable.closed_forms.rational_rule import COUNTS, for_users, never_vanishes
from exchangeable.histories.walk import Walk
from exchangeable.models.base.definition import Construction, Definition
from exchangeable.models.base.model import Model, require_model
from exchangeable.models.custom.rule import Rule
from exchangeable.models.derived.linear import OverSymbol
from exchangeable.models.derived.symmetrized import Symmetrized
from exchangeable.numbers.asymptotics import (
    NoLimit,
    leading_coefficients,
    limit_of,
    unexpanded_factors,
)
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.values import Ratio, Value

_NEAR = sympy.Rational(1, 10**9)
_SIZES_TRIED_AT_ONCE = 3


def limit(model: Model, symbol: Any, point: Any) -> Model:
    """The limit of a model as `symbol` tends to `point`, from inside the parameter's range.

    The result shows formulas for its rule only where they hold after every history.
    """
    limit_model = Limit(require_model(model), symbol, point)
    simplest = limit_model.simplest()
    if simplest is limit_model:
        # Most limits that do not exist fail at once, and are best reported here.
        walk = Walk(limit_model.definition.process())
        for _ in range(_SIZES_TRIED_AT_ONCE):
            walk.advance()
            for node in walk.nodes:
                walk.process.probability(node.state)
    return simplest


class Limit(OverSymbol):
    """Each limit is taken after the counts are substituted."""

    point: Expr

    def __init__(self, model: Model, symbol: Any, point: Any) -> None:
        self._bind(model, symbol)
        self._keep("point", to_expression(point, "the limit's point", infinite=True))
        if str(self.symbol) in map(str, self.point.free_symbols):
            raise ValueError(f"the limit's point may not contain {self.symbol}, got {self.point}")
        self._sides = self._sides_in_range()

    def _refusal(self, value: Expr) -> ValueError | None:
        try:
            self.model._substituted({self.symbol: value})
        except ValueError as error:
            return None if isinstance(error, TooLarge) else error
        return None

    def _sides_in_range(self) -> list[int]:
        """1 if the point can be approached from above, and −1 if from below."""
        if self.point.is_infinite:
            near = {-1: 1 / _NEAR} if self.point > 0 else {1: -1 / _NEAR}
        else:
            near = {side: self.point + side * _NEAR for side in (1, -1)}
        refusals = {side: self._refusal(value) for side, value in near.items()}
        sides = [side for side, refusal in refusals.items() if refusal is None]
        # A range may be a set of isolated values, as for the number of categories.
        if not sides and (self.point.is_infinite or self._refusal(self.point)):
            raise ValueError(
                f"{self.symbol} cannot tend to {self.point} within its range: "
                f"{next(iter(refusals.values()))}"
            )
        sides = sides or list(near)
        positive = self.symbol.is_nonnegative
        return [side for side in sides if not (positive and near[side].is_negative)] or sides

    def _define(self) -> Definition:
        bound = [(self.symbol, self.point, self.point)]
        return self._combined(Construction("limit", self._parts, bound=bound))

    def _combine(self, values: Sequence[Value]) -> Value:
        if counts := free_symbols(values[0]) - self.model.free_symbols:
            raise ValueError(
                f"this limit is taken after the counts are substituted, so {min(counts, key=str)} "
                "must be a number"
            )
        try:
            return limit_of(values[0], self.symbol, self.point, self._sides)
        except NoLimit as reason:
            verdict = "does not exist" + ("" if reason.certain else " or cannot be found")
            raise ValueError(
                f"the limit {verdict}: as {self.symbol} tends to {self.point}, the "
                f"probability {brief(to_sympy(values[0]))} {reason}"
            ) from None

    def _formula(self, value: Value) -> Expr | None:
        """The limit with generic counts, if it is the limit at every state too."""
        approach = self.symbol, self.point, self._sides[0]
        if any(not f.symbols.isdisjoint(COUNTS) for f in unexpanded_factors(value, *approach)):
            return None
        for coefficient, exponent in leading_coefficients(value, *approach):
            below = coefficient.powers if exponent < 0 and isinstance(coefficient, Ratio) else ()
            if not all(map(never_vanishes, below)):
                return None
        try:
            return for_users(limit_of(value, self.symbol, self.point, self._sides))
        except NoLimit:
            return None

    def simplest(self) -> Model:
        """The same law as a plain rule, where its formulas hold at every state."""
        known, categories = self.model.definition.rational_rule, self.definition.categories
        names = {str(symbol) for symbol in self.free_symbols}
        if not known or names & {"n_j", "n", "k"} or (categories and not categories.alike):
            return self
        old, new = self._formula(known.old), self._formula(known.new)
        if old is None or new is None or (categories and categories.open_ended):
            return self
        plain = _LimitRule(old, new, self)
        if categories is None:
            return plain
        return Symmetrized(plain, to_sympy(categories.t))._with(_labels=categories.labels)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return super()._rebuilt(at).simplest()

    def _call(self) -> str:
        return f"limit({self.model!r}, {self.symbol}, {text(self.point)})"

    def _latex_name(self) -> str:
        return rf"\lim_{{{latex(self.symbol)} \to {latex(self.point)}}} {self.model._latex_name()}"


class _LimitRule(Rule):
    """It remembers where it came from, so that `subs` keeps to the parameters' ranges."""

    def __init__(self, old: Expr, new: Expr, origin: Limit) -> None:
        super().__init__(old, new)
        self._origin = origin

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        found = self._origin._rebuilt(at)
        return found.model if isinstance(found, Symmetrized) else found

    def __reduce__(self) -> tuple[Any, ...]:
        restore, (family, arguments, options) = super().__reduce__()
        return restore, (family, (*arguments, self._origin), options)
