"""Models whose every probability is one linear function of other models' probabilities."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr

from exchangeable.closed_forms.integer_laws import Ask, blended
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import CombinedProcess, Labels, Process
from exchangeable.histories.sums import refuse_negative
from exchangeable.models.base.model import Model
from exchangeable.models.base.parameters import replaced
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.special import Count, nonzero
from exchangeable.numbers.values import ONE, ZERO, Value
from exchangeable.partitions.counting import Shape
from exchangeable.partitions.seen import Seen, by_category


class Derived(Model):
    """A mixture, an integral or a limit. Conditional probabilities follow by Bayes's rule."""

    _parts: Sequence[Model]
    _weights: Sequence[Value] | None = None
    _symbolic_parts = False
    """Whether `_combine` works on a symbol of the parts, so that they must answer exactly."""

    @abstractmethod
    def _combine(self, values: Sequence[Value]) -> Value:
        """This model's probability of an event, from each part's."""

    def _share_categories(self) -> None:
        if len({(part._t, part._open_ended) for part in self._parts}) == 1:
            self._t, self._open_ended = self._parts[0]._t, self._parts[0]._open_ended

    @property
    def _alike(self) -> bool:
        return all(part._alike for part in self._parts)

    @cached_property
    def _exchangeable(self) -> bool:
        return all(part._exchangeable for part in self._parts)

    def _process(self) -> Process:
        return CombinedProcess(
            [part._process() for part in self._parts], self._combine, self._weights
        )

    def _sequence_process(self) -> Process:
        processes = [part._sequence_process() for part in self._parts]
        return CombinedProcess(processes, self._combine, self._weights)

    def _each(self, ask: Callable[[Any], Any], subjects: Sequence[Any] | None = None) -> list[Any]:
        with exactly() if self._symbolic_parts else nullcontext():
            return [ask(subject) for subject in subjects or self._parts]

    def _closed_form(self, shape: Shape) -> Value | None:
        forms = self._each(lambda part: part._closed_form(shape))
        return None if any(form is None for form in forms) else self._combine(forms)

    def _eppf(self, shape: Shape) -> Value:
        if not self._exchangeable:
            return super()._eppf(shape)
        return self._combine(self._each(lambda part: part._eppf(shape)))

    def _evidence(self, seen: Seen) -> Value:
        if not self._exchangeable:
            return super()._evidence(seen)
        return self._combine(self._each(lambda part: part._evidence(seen)))

    def _summed_probability(self, seen: Seen) -> Value:
        return self._combine(self._each(lambda part: part._summed_probability(seen)))

    def _given(
        self, seen: Seen, ask: Callable[[Any], Sequence[Value]], subjects: Sequence[Any]
    ) -> list[Value]:
        """Combine answers that are conditional on the data, which `ask` gets from each subject."""
        evidence = self._each(lambda part: part._evidence(seen) if seen.k else ONE)
        whole = self._combine(evidence)
        if not nonzero(whole):
            raise self._impossible(seen)
        joint = self._each(
            lambda pair: [pair[0] * x for x in ask(pair[1])] if nonzero(pair[0]) else [],
            list(zip(evidence, subjects, strict=True)),
        )
        return [
            self._combine([found[place] if found else ZERO for found in joint]) / whole
            for place in range(max(map(len, joint)))
        ]

    def _predict(self, seen: Seen) -> Sequence[Value]:
        if not self._exchangeable:
            return super()._predict(seen)
        return self._given(seen, lambda part: part._predict(seen), self._parts)

    def _blend(self, laws: Sequence[LazyLaw[int]], seen: Seen) -> LazyLaw[int]:
        bounds = [law.bounds for law in laws if law.bounds]
        least, ends = min(low for low, _ in bounds), [high for _, high in bounds]
        greatest = max(ends, key=lambda end: end if isinstance(end, int) else float("inf"))

        def average(ask: Ask) -> list[Value]:
            refuse_negative(found := self._given(seen, ask, laws))
            return found

        return blended(least, greatest, average)

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        if seen.k and not self._exchangeable:
            return super()._new_species(m, seen)
        return self._blend([part._new_species(m, seen) for part in self._parts], seen)

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        return self._blend([part._species_seen(r, n) for part in self._parts], Seen())

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        return self._blend([part._largest_block(n) for part in self._parts], Seen())

    def _draw_sequences(self, n: int, size: int, rng: Any) -> Any:
        if not self._exchangeable or self._open_ended:
            return super()._draw_sequences(n, size, rng)
        from exchangeable.sampling.from_values import by_rule

        def row(counts: Labels) -> Sequence[Value]:
            return self._predict(by_category(counts))[:-1]

        return by_rule(row, n, size, rng, (0,) * self._listable_categories())


class OverSymbol(Derived):
    """A limit or an integral. Its arguments are a model, the symbol that it removes, and more."""

    model: Model
    symbol: Expr
    _symbolic_parts = True

    def _bind(self, model: Model, symbol: Any) -> None:
        self._keep("model", model)
        self._keep("symbol", model._symbol(symbol))
        self._parts = [model]
        if model._t is None or self.symbol not in free_symbols(model._t):
            self._share_categories()

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._free_symbols - {self.symbol}

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        if not isinstance(n, int):  # The parts' formulas are 0 below n = r only by a factor.
            raise ValueError("after a limit or an integral, species_seen needs n to be a number")
        return super()._species_seen(r, n)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return type(self)(*replaced(self._arguments, around(self.symbol, at)))


def around(bound: Expr, at: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """Substitutions that leave a bound symbol alone, and rename it if a value has its name."""
    outside = {symbol: value for symbol, value in at.items() if symbol != bound}
    if any(str(x) == str(bound) for value in outside.values() for x in value.free_symbols):
        outside[bound] = sympy.Symbol(f"{bound}'", **bound.assumptions0)
    return outside
