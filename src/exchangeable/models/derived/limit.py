"""The model whose probabilities are the limits of another's."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Number
from typing import Any, overload

import sympy
from sympy import Expr

from exchangeable.closed_forms.rational_rule import for_users, never_vanishes
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.walk import Walk
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model, require_model
from exchangeable.models.base.parameters import replaced
from exchangeable.models.base.statistics import Statistic
from exchangeable.models.custom.rule import Rule
from exchangeable.models.derived.linear import Derived, OverSymbol, around
from exchangeable.models.derived.mixture import Mixture
from exchangeable.models.derived.symmetrized import Symmetrized
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.signs import doubtful_part
from exchangeable.numbers.values import Ratio, Value
from exchangeable.summation.asymptotics.limits import Limiting
from exchangeable.summation.asymptotics.regime import (
    RELATIONS,
    Depends,
    Fact,
    NoLimit,
    OutOfReach,
    Regime,
    relation,
    root_of,
)
from exchangeable.summation.expansion import formula_limit, sides_allowed, to_point

_NEAR = sympy.Rational(1, 10**9)
_SIZES_TRIED_AT_ONCE = 3


@overload
def limit(model: Model, symbol: Any, point: Any) -> Model: ...
@overload
def limit(model: Expr | str, symbol: Any, point: Any, *, assuming: Any = ()) -> Expr: ...
def limit(model: Any, symbol: Any, point: Any, *, assuming: Any = ()) -> Any:
    """The limit of a model or of a formula, from inside the symbol's range.

    It holds for every value of the other symbols. A model's limit is the model whose
    probabilities are the limits. It is a `Rule` if its formulas hold after every history.

    Args:
        model: A model, or a formula as a SymPy expression or a string.
        symbol: The symbol that moves, or its name.
        point: Where it tends to, which may be ``oo`` or ``-oo``.
        assuming: For a formula, a relation among the other symbols or a list of them.

    Raises:
        ValueError: If the limit does not exist, cannot be found, or depends on a condition that
            is not assumed.

    Examples:
        >>> ex.limit(ex.Johnson(t, theta / t), t, ex.oo)
        Rule(old=n_j/(n + theta), new=theta/(n + theta))
        >>> ex.limit(ex.Johnson(t, 1 / t).species(n).mean(), t, ex.oo)
        harmonic(n)
        >>> ex.limit(t / (t + t**sigma), t, ex.oo, assuming=sigma < 1)
        1
    """
    if isinstance(model, Expr | str | Number):
        return formula_limit(model, symbol, point, assuming)
    if assuming != ():
        raise TypeError(
            "assuming is for formulas. A model's limit holds for every value of its symbols, so "
            "write the condition into the model: for a > 1, use .subs(a, 1 + s) with s positive"
        )
    found = LimitModel(require_model(model), symbol, point).simplest()
    if isinstance(found, LimitModel):
        # Most limits that do not exist fail at once, and are best reported here.
        walk = Walk(found.definition.process())
        for _ in range(_SIZES_TRIED_AT_ONCE):
            walk.advance()
            for node in walk.nodes:
                walk.process.probability(node.state)
    return found


class _Moving(sympy.Symbol):  # type: ignore[misc]
    """It prints like the symbol that it replaces, and is never mistaken for a count."""


class LimitModel(OverSymbol):
    """Each limit is taken after the counts are substituted."""

    point: Expr

    def __init__(self, model: Model, symbol: Any, point: Any) -> None:
        self._bind(model, symbol)
        self._keep("point", to_point(point, self.symbol))
        facts = list(_range(model))
        regime = Regime(tuple(x for x in facts if self.symbol not in free_symbols(x[0])))
        sides = self._sides_in_range([x for x in facts if x not in regime.facts], regime)
        self._limiting = Limiting(self.symbol, self.point, sides, regime)
        self._moving = _Moving(self.symbol.name, **self.symbol.assumptions0)
        mixture = self._mixture_of_limits()
        self._symbolic_parts = mixture is None
        self._parts = [mixture or model._substituted({self.symbol: self._moving})]

    def _sides_in_range(self, facts: Sequence[Fact], regime: Regime) -> list[int]:
        """1 if the point can be approached from above, and −1 if from below."""
        sides, refusal = [], None
        for side in sides_allowed(self.symbol, self.point):
            limiting = Limiting(self.symbol, self.point, [side], regime)
            if broken := next((x for x in facts if _fails(x, limiting)), None):
                refusal = f"the model needs {brief(relation(to_sympy(broken[0]), broken[1]))}"
            else:
                sides.append(side)
        # A range may be a set of isolated values, as for the number of categories.
        if sides and self.point.is_Rational:
            near = (self.point, *(self.point + side * _NEAR for side in sides))
            if all(refusal := self._refusal(value) for value in near):
                sides = []
        if not sides:
            raise ValueError(
                f"{self.symbol} cannot tend to {self.point} within its range: {refusal}"
            )
        return sides

    def _refusal(self, value: Expr) -> str | None:
        try:
            self.model._substituted({self.symbol: value})
        except ValueError as error:
            return None if isinstance(error, TooLarge) else str(error)
        return None

    def _mixture_of_limits(self) -> Model | None:
        """A mixture's probabilities are long sums, which its components' limits avoid."""
        if not isinstance(self.model, Mixture):
            return None
        try:
            found = Mixture(
                (
                    self._limiting.of(weight),
                    limit(part, self.symbol, self.point)
                    if self.symbol in part.free_symbols
                    else part,
                )
                for weight, part in self.model.components
            )
        except ValueError:
            return None
        before = self._shared_categories([self.model.definition.categories])
        after = found.definition.categories
        return found if (before and before.t) == (after and after.t) else None

    def _shared_categories(self, each: Sequence[Categories | None]) -> Categories | None:
        found = super()._shared_categories(each)
        return None if found is None or self._moving in free_symbols(found.t) else found

    def _define(self) -> Definition:
        bound = [(self.symbol, self.point, self.point)]
        return self._combined(Construction("limit", [self.model], self._limiting.sides, bound))

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        return Derived._law_of(self, statistic)  # A count with a limit of its own is noticed.

    def _combine(self, values: Sequence[Value]) -> Value:
        [value] = values
        if self._moving not in (symbols := free_symbols(value)):
            return value
        limiting = replace(self._limiting, symbol=self._moving)
        counts = symbols - self.free_symbols - {self._moving}
        try:
            found = limiting.of(to_sympy(value) if counts else value)
            if isinstance(found, Expr) and found.is_infinite:
                raise NoLimit("grows without bound")
            return from_sympy(found) if isinstance(found, Expr) else found
        except Depends as question:
            verdict = f"{question}. {self._advice(question.quantity)}"
        except NoLimit as reason:
            verdict = f"does not exist: the probability {brief(to_sympy(value))} {reason}"
        except OutOfReach as reason:
            verdict = f"does not exist or cannot be found: in {brief(to_sympy(value))}, {reason}"
        raise ValueError(f"the limit as {self.symbol} tends to {self.point} {verdict}")

    def _advice(self, quantity: Expr) -> str:
        if counts := quantity.free_symbols - self.free_symbols:
            return f"So {min(counts, key=str)} must be a number, or take the limit of the formula"
        names = {str(x) for x in self._free_symbols}
        name = next(x for x in ("s" + "1" * i for i in itertools.count()) if x not in names)
        side = 1 if 1 in self._limiting.regime.signs(from_sympy(quantity)) else -1
        if (at := root_of(quantity)) is None:
            return f"Give {min(quantity.free_symbols, key=str)} a value first, with .subs"
        [(symbol, root)] = at.items()
        slope = sympy.sign(quantity.diff(symbol))
        return (
            f"Say which in the model first: give {symbol} a value, or use, for example, "
            f".subs('{symbol}', {text(root + side * slope * sympy.Symbol(name))}) with "
            f"{name} = sympy.Symbol('{name}', positive=True)"
        )

    def _formula(self, value: Value) -> Expr | None:
        """The limit with generic counts, if it is the limit at every state too."""
        try:
            found = self._limiting.of(value)
        except (Depends, NoLimit, OutOfReach):
            return None
        powers = found.powers.items() if isinstance(found, Ratio) else ()
        finite = not isinstance(found, Expr) and all(never_vanishes(f) for f, e in powers if e < 0)
        return for_users(found) if finite else None

    def simplest(self) -> Model:
        """The same law as a plain rule, where its formulas hold at every state."""
        definition = self.model.definition
        known, categories = (
            definition.rational_rule,
            self._shared_categories([definition.categories]),
        )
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
        model, symbol, point = replaced(self._arguments, around(self.symbol, at))
        return (
            LimitModel(model, symbol, point).simplest() if symbol in model.free_symbols else model
        )

    def _call(self) -> str:
        return f"limit({self.model!r}, {self.symbol}, {text(self.point)})"

    def _latex_name(self) -> str:
        return rf"\lim_{{{latex(self.symbol)} \to {latex(self.point)}}} {self.model._latex_name()}"


def _fails(fact: Fact, limiting: Limiting) -> bool:
    """Whether a condition is shown to be false all the way to the point."""
    try:
        return bool(limiting.of(sympy.sign(to_sympy(fact[0]), evaluate=False)) == -1)
    except (Depends, OutOfReach):
        return False


def _range(model: Model) -> Iterator[Fact]:
    """What the constructors of a model and of its parts ask of its symbols."""
    made = model.definition.construction
    own = [(x, RELATIONS[">=" if or_zero else ">"]) for _, x, or_zero in model._conditions]
    if (categories := model.definition.categories) and not categories.open_ended:
        own.append((categories.t, RELATIONS[">"]))
    inherited = [fact for part in (made.parts if made else ()) for fact in _range(part)]
    for value, possible in (*own, *inherited):
        if isinstance(value, Ratio):
            value = doubtful_part(value)
            if isinstance(value, Ratio) and free_symbols(value) <= model.free_symbols:
                yield value, possible


class _LimitRule(Rule):
    """It remembers where it came from, so that it keeps every parameter and its range."""

    def __init__(self, old: Expr, new: Expr, origin: LimitModel) -> None:
        self._origin = origin
        super().__init__(old, new)

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._origin.free_symbols

    def _needs_numbers(self, job: str) -> None:
        if super().free_symbols:  # Those that the formulas do not have can stay as they are.
            super()._needs_numbers(job)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        found = self._origin._rebuilt(at)
        return found.model if isinstance(found, Symmetrized) else found

    def __reduce__(self) -> tuple[Any, ...]:
        restore, (family, arguments, options) = super().__reduce__()
        return restore, (family, (*arguments, self._origin), options)
