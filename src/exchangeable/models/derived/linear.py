"""Models whose every probability is one linear function of other models' probabilities."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import sympy
from sympy import Expr

from exchangeable.closed_forms.integer_laws import Ask, blended
from exchangeable.distribution.lazy_law import LazyLaw, remembered
from exchangeable.histories.process import CombinedProcess, Process, Row
from exchangeable.histories.sums import ImpossibleData, refuse_negative
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.parameters import replaced
from exchangeable.models.base.statistics import NewSpecies, SpeciesSeen, Statistic
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.printing import brief
from exchangeable.numbers.special import nonzero
from exchangeable.numbers.values import ZERO, Value
from exchangeable.partitions.seen import Seen

_NONE: frozenset[int] = frozenset()


class Derived(Model):
    """A mixture, an integral or a limit. Conditional probabilities follow by Bayes's rule."""

    _parts: Sequence[Model]
    _symbolic_parts = False
    """Whether `_combine` works on a symbol of the parts, so that they must answer exactly."""

    @abstractmethod
    def _combine(self, values: Sequence[Value]) -> Value:
        """This model's probability of an event, from each part's."""

    def _combined(self, construction: Construction | None) -> Definition:
        """The definition that follows from the parts'."""
        parts = [part.definition for part in self._parts]
        weights = construction.weights if construction and construction.kind == "mixture" else None
        categories = self._shared_categories([part.categories for part in parts])

        def process(names: bool) -> Process:
            return CombinedProcess([x.process(names=names) for x in parts], self._combine, weights)

        def formula(seen: Seen) -> Value:
            return self._combine(self._each(lambda x: x.with_names(x.formula, seen), parts))

        return Definition(
            partial(process, False),
            partial(process, True),
            categories,
            formula if all(part.formula for part in parts) else None,
            construction=construction,
            exchangeable=all(part.exchangeable for part in parts),
            from_user=any(part.from_user for part in parts),
            cost=lambda n: sum(part.cost(n) for part in parts),
        )

    def _shared_categories(self, each: Sequence[Categories | None]) -> Categories | None:
        named = [x for x in each if x is not None]
        if len(named) < len(each) or len({(x.t, x.open_ended) for x in named}) > 1:
            return None
        if len(labels := {x.labels for x in named if x.labels}) > 1:
            raise ValueError(
                "the components must label their categories alike, and in one order, got "
                + " and ".join(sorted(brief(list(x)) for x in labels))
            )
        return named[0]._replace(
            alike=all(x.alike for x in named),
            labels=next(iter(labels), None),
            predicted=max(x.predicted for x in named),
            renumbered=min(x.renumbered for x in named),
        )

    def _each(self, ask: Callable[[Any], Any], subjects: Sequence[Any] | None = None) -> list[Any]:
        with exactly() if self._symbolic_parts else nullcontext():
            return [ask(subject) for subject in subjects or self._parts]

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        # Parts that depend on the order can still have a mixture that does not.
        if not (self.definition.exchangeable or summed or seen.history is not None):
            return super()._probability(seen)
        return self._combine(self._each(lambda part: part._evidence(seen, summed)))

    def _given(
        self, seen: Seen, ask: Callable[[Any], Sequence[Value]], subjects: Sequence[Any]
    ) -> list[Value]:
        """Combine answers that are conditional on the data, which `ask` gets from each subject."""
        evidence = self._each(lambda part: part._evidence(seen))
        whole = self._combine(evidence)
        if not nonzero(whole):
            raise ImpossibleData(seen)
        joint = self._each(
            lambda pair: [pair[0] * x for x in ask(pair[1])] if nonzero(pair[0]) else [],
            list(zip(evidence, subjects, strict=True)),
        )
        return [
            self._combine([found[place] if found else ZERO for found in joint]) / whole
            for place in range(max(map(len, joint)))
        ]

    def _predict(self, seen: Seen) -> Row:
        if not self.definition.exchangeable:
            return super()._predict(seen)
        return self._given(seen, lambda part: part._next(seen), self._parts)

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        seen, each = statistic.given, [part.definition.categories for part in self._parts]
        if isinstance(statistic, NewSpecies) and len({x.in_data if x else _NONE for x in each}) > 1:
            raise ValueError(
                "the components have been given different species, so they disagree on which are "
                "new: give the data to the mixture itself"
            )
        if seen.k and not (self.definition.exchangeable or seen.only_totals):
            return super()._law_of(statistic)
        laws = [part._statistic(statistic) for part in self._parts]
        bounds = [law.bounds for law in laws if law.bounds]
        least, ends = min(low for low, _ in bounds), [high for _, high in bounds]
        greatest = max(ends, key=lambda end: end if isinstance(end, int) else float("inf"))

        def average(ask: Ask) -> list[Value]:
            refuse_negative(found := self._given(seen, ask, laws))
            return found

        return blended(least, greatest, average)


class Posterior(Derived):
    """A derived model after data: its parts after them, each weighted by their probability."""

    def __init__(self, prior: Derived, seen: Seen, condition: Callable[[Model], Model]) -> None:
        self._prior, self._seen, self._symbolic_parts = prior, seen, prior._symbolic_parts
        self._places = [place for place, part in enumerate(prior._parts) if part._can_produce(seen)]
        self._parts = [condition(prior._parts[place]) for place in self._places]
        self._weights = remembered(self._evidences)

    def _evidences(self) -> tuple[list[Value], Value]:
        each = self._prior._each(lambda part: part._evidence(self._seen))
        return each, self._prior._combine(each)

    def _define(self) -> Definition:
        return self._combined(None)

    def _combine(self, values: Sequence[Value]) -> Value:
        each, whole = self._weights()
        found = dict(zip(self._places, values, strict=True))
        return self._prior._combine([x * found.get(i, ZERO) for i, x in enumerate(each)]) / whole


class OverSymbol(Derived):
    """A limit or an integral. Its arguments are a model, the symbol that it removes, and more."""

    model: Model
    symbol: Expr
    _symbolic_parts = True

    def _bind(self, model: Model, symbol: Any) -> None:
        self._keep("model", model)
        self._keep("symbol", model._symbol(symbol))
        self._parts = [model]

    def _shared_categories(self, each: Sequence[Categories | None]) -> Categories | None:
        [found] = each
        return None if found is None or self.symbol in free_symbols(found.t) else found

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._free_symbols - {self.symbol}

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        # The parts' formulas are 0 below n = r only by a factor.
        if isinstance(statistic, SpeciesSeen) and not isinstance(statistic.n, int):
            raise ValueError("after a limit or an integral, species_seen needs n to be a number")
        return super()._law_of(statistic)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return type(self)(*replaced(self._arguments, around(self.symbol, at)))


def around(bound: Expr, at: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """Substitutions that leave a bound symbol alone, and rename it if a value has its name."""
    outside = {symbol: value for symbol, value in at.items() if symbol != bound}
    if any(str(x) == str(bound) for value in outside.values() for x in value.free_symbols):
        outside[bound] = sympy.Symbol(f"{bound}'", **bound.assumptions0)
    return outside
