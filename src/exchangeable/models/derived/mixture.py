"""A finite mixture of any models."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sympy import Expr

from exchangeable.models.base.model import Model
from exchangeable.models.derived.linear import Derived
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_expression, to_value
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.values import ONE, ZERO, Value, equal, total

if TYPE_CHECKING:
    from numpy.random import Generator


class Mixture(Derived):
    """``Mixture([(weight, model), ...])``: one model is chosen, and makes every observation."""

    components: tuple[tuple[Expr, Model], ...]
    _weights: Sequence[Value]

    def __init__(self, components: Iterable[tuple[Any, Model]]) -> None:
        listed = list(components) if isinstance(components, Iterable) else [components]
        if isinstance(components, Mapping) or not all(
            isinstance(pair, Sequence) and len(pair) == 2 and isinstance(pair[1], Model)
            for pair in listed
        ):
            raise TypeError(f"Mixture needs a list of pairs (weight, model), got {brief(listed)}")
        kept = tuple((to_expression(weight, "a mixture's weight"), part) for weight, part in listed)
        self._keep("components", kept)
        weights = [to_value(weight, "a mixture's weight") for weight, _ in kept]
        for weight in weights:
            self._needs("every weight >= 0", weight, or_zero=True)
        if not equal(total(weights), ONE):
            found = brief(to_sympy(total(weights)))
            raise ValueError(f"Mixture needs weights that sum to 1, and the sum is {found}")
        self._parts = [part for _, part in kept]
        self._share_categories()
        self._parts = [part for part, w in zip(self._parts, weights, strict=True) if w != ZERO]
        self._weights = [weight for weight in weights if weight != ZERO]

    def _combine(self, values: Sequence[Value]) -> Value:
        return total([weight * x for weight, x in zip(self._weights, values, strict=True)])

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        return self._draw_by([part._draw for part in self._parts], n, size, rng)

    def _draw_sequences(self, n: int, size: int, rng: Generator) -> Any:
        return self._draw_by([part._draw_sequences for part in self._parts], n, size, rng)

    def _draw_by(self, draws: Sequence[Any], n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling.from_values import from_mixture

        return from_mixture(
            self._weights, [partial(draw, n, rng=rng) for draw in draws], n, size, rng
        )

    def _call(self) -> str:
        pairs = ", ".join(f"({text(weight)}, {part!r})" for weight, part in self.components)
        return f"Mixture([{pairs}])"

    def _latex_name(self) -> str:
        return " + ".join(
            (rf"\left({latex(weight)}\right)" if weight.is_Add else latex(weight))
            + rf"\,{part._latex_name()}"
            for weight, part in self.components
        )
