"""A finite mixture of any models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy
from sympy import Expr

from exchangeable.distribution.continuous_families import Blend
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.models.base.definition import Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.derived.linear import Derived
from exchangeable.numbers.answers import answers
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_expression, to_value
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import ONE, ZERO, Value, equal, total
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_PROBABILITY_IN = {
    "abundances": "sampling_formula",
    "partitions": "eppf",
    "sequences": "sequence_probability",
    "frequencies": "counts_probability",
}


class _WeightedSums(Distribution[Any]):
    """A law whose formulas are written as the mixture writes each of them."""

    written: Callable[[Any], Any]

    def items(self) -> list[tuple[Any, Any]]:
        return [(x, self.written(x)) for x in self.support()]


class Mixture(Derived):
    r"""One model is chosen, and makes every observation. Predictions follow by Bayes's rule.

    $$P(A) = \sum_i w_i P_i(A)$$

    Args:
        components: Pairs (weight, model), with weights that sum to 1.

    Examples:
        >>> coins = ex.Mixture([("1/2", ex.Multinomial([1, 0])), ("1/2", ex.Laplace(2))])
        >>> coins.predict([3, 0]).old
        (24/25, 1/25)
    """

    components: tuple[tuple[Expr, Model], ...]

    def __init__(self, components: Iterable[tuple[Any, Model]]) -> None:
        listed = list(components) if isinstance(components, Iterable) else [components]
        if isinstance(components, Mapping) or not all(
            isinstance(pair, Sequence) and len(pair) == 2 and isinstance(pair[1], Model)
            for pair in listed
        ):
            raise TypeError(f"Mixture needs a list of pairs (weight, model), got {brief(listed)}")
        kept = tuple((to_expression(weight, "a mixture's weight"), part) for weight, part in listed)
        self._keep("components", kept)
        self._mix(kept)

    def _mix(self, kept: tuple[tuple[Expr, Model], ...]) -> None:
        self.__dict__["components"] = kept
        weights = [to_value(weight, "a mixture's weight") for weight, _ in kept]
        for weight in weights:
            self._needs("every weight >= 0", weight, or_zero=True)
        if not equal(total(weights), ONE):
            found = brief(to_sympy(total(weights)))
            raise ValueError(
                f"{type(self).__name__} needs weights that sum to 1, and the sum is {found}"
            )
        self._places = [place for place, weight in enumerate(weights) if weight != ZERO]
        self._parts = [kept[place][1] for place in self._places]
        self._weights = [weights[place] for place in self._places]
        _ = self.definition  # It refuses labels that disagree.

    def _define(self) -> Definition:
        return self._combined(Construction("mixture", self._parts, self._weights))

    def _combine(self, values: Sequence[Value]) -> Value:
        return total([weight * x for weight, x in zip(self._weights, values, strict=True)])

    @property
    def weights(self) -> tuple[Any, ...]:
        """The probabilities of the components. After `given`, they are posterior.

        Examples:
            >>> always = ex.Mixture([("1/2", ex.Multinomial([1, 0])), ("1/2", ex.Laplace(2))])
            >>> always.given([n, 0]).weights[0]
            (n + 1)/(n + 2)
        """
        return tuple(answers(lambda: self._posterior_weights(Seen()), self._digits))

    def _posterior_weights(self, seen: Seen) -> list[Value]:
        joint = [
            w * part._evidence(seen) for w, part in zip(self._weights, self._parts, strict=True)
        ]
        found, whole = dict(zip(self._places, joint, strict=True)), total(joint)
        return [found.get(place, ZERO) / whole for place in range(len(self.components))]

    def _blend(self, seen: Seen, law_in: Callable[[Model], Any]) -> Any:
        """A law in each component that can produce the data, mixed by Bayes's rule."""
        kept = [
            (place, law_in(part))
            for place, part in zip(self._places, self._parts, strict=True)
            if part._can_produce(seen)
        ]
        if len(kept) == 1:
            return kept[0][1]

        def weights() -> list[Value]:
            found = self._posterior_weights(seen)
            return [found[place] for place, _ in kept]

        return Blend([law for _, law in kept], weights)

    def _chance(self, j: int, seen: Seen) -> Any:
        return self._blend(seen, lambda part: part._chance(j, seen))

    def _posterior(self, symbol: Any, seen: Seen) -> Any:
        return self._blend(seen, lambda part: part._posterior(symbol, seen))

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        from exchangeable.sampling.from_values import from_mixture

        draws = [partial(part._drawn, n, rng=rng, names=names) for part in self._parts]
        return from_mixture(self._weights, draws, n, size, rng)

    @property
    def _in_symbols(self) -> bool:
        """Over one denominator, its answers would be long polynomials that show nothing."""
        return bool(self.free_symbols) and self.definition.exchangeable and not self._digits

    def _terms(self, seen: Seen, summed: bool = False) -> list[tuple[Value, Model]]:
        pairs = zip(self._weights, self._parts, strict=True)
        terms = [(weight * part._evidence(seen, summed), part) for weight, part in pairs]
        return [(joint, part) for joint, part in terms if nonzero(joint)]

    def _answer_evidence(self, seen: Seen, summed: bool = False) -> Any:
        whole = super()._answer_evidence(seen, summed)
        if not self._in_symbols:
            return whole
        return _shorter(whole, _sum(joint for joint, _ in self._terms(seen, summed)))

    def _answer_next(self, seen: Seen) -> list[Any]:
        row = super()._answer_next(seen)
        if not self._in_symbols:
            return row
        terms = self._terms(seen)
        evidence = _sum(joint for joint, _ in terms)
        ahead = zip(*([joint * p for p in part._next(seen)] for joint, part in terms), strict=True)
        return [_shorter(p, _sum(x) / evidence) for p, x in zip(row, ahead, strict=True)]

    def _law(self, law: LazyLaw[Any], name: str, method: str, *arguments: Any) -> Any:
        found = super()._law(law, name, method, *arguments)
        if self._in_symbols and method in _PROBABILITY_IN:
            found = _WeightedSums._from_formulas(found._formulas)
            vars(found)["written"] = getattr(self, _PROBABILITY_IN[method])
        return found

    def _call(self) -> str:
        pairs = ", ".join(f"({text(weight)}, {part!r})" for weight, part in self.components)
        return f"Mixture([{pairs}])"

    def _latex_name(self) -> str:
        return " + ".join(
            (rf"\left({latex(weight)}\right)" if weight.is_Add else latex(weight))
            + rf"\,{part._latex_name()}"
            for weight, part in self.components
        )


def _sum(terms: Iterable[Value]) -> Expr:
    return sympy.Add(*map(to_sympy, terms))


def _shorter(whole: Expr, weighted: Expr) -> Expr:
    def longest_sum(formula: Expr) -> int:
        return max((len(terms.args) for terms in formula.atoms(sympy.Add)), default=0)

    return min(whole, weighted, key=longest_sum)
