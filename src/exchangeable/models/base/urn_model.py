"""The models that are an urn with colours: De Morgan's, Dirichlet's and the paintbox."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exchangeable.closed_forms import urn_laws
from exchangeable.closed_forms.colourings import Colourings
from exchangeable.closed_forms.integer_laws import Ask, blended, definite
from exchangeable.closed_forms.urn import HiddenColourProcess, Kinds, Urn, grouped_kinds
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import (
    Dependence,
    Process,
    Row,
    RuleProcess,
    Sizes,
    on_categories,
)
from exchangeable.models.base.model import Model
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, rising
from exchangeable.numbers.values import ONE, ZERO, Value, product, total
from exchangeable.partitions.counting import Shape, sample_size
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_COLOURINGS = 20_000


class UrnModel(Model):
    """A family sets `_colours`, and `_t` if its colours are named categories."""

    _colours: Urn
    _exchangeable = True

    @property
    def _alike(self) -> bool:
        weights = {weight for weight, count in self._colours.listed if count != 0}
        return len(weights) + self._open_ended <= 1

    def _process(self) -> Process:
        return HiddenColourProcess(self._colours)

    def _as_rule(self) -> SuccessionRule | None:
        colours = self._colours
        return _OneKind(self) if len(colours.kinds) + (colours.diffuse != ZERO) == 1 else None

    @cached_property
    def _exact_colourings(self) -> Colourings[Count]:
        return self._colours.colourings(self._colours.block_weights)

    def _closed_form(self, shape: Shape) -> Value:
        colours = self._colours
        sums = colours.colourings(colours.block_weights) if enclosing() else self._exact_colourings
        found = sums.total(shape)
        if found == ZERO:
            return ZERO
        return found / rising(colours.weight, sample_size(shape), colours.step)

    def _weight_of(self, category: int) -> Value | None:
        """The weight that a category starts with, or None for a species that is discovered."""
        if isinstance(self._t, int) and category >= self._t:
            return None
        listed = self._colours.listed
        return listed[category if len(listed) > 1 else 0][0]

    def _named_weights(self, seen: Seen) -> list[tuple[Value | None, Count]]:
        assert seen.categories is not None
        return list(zip(map(self._weight_of, seen.categories), seen.counts, strict=True))

    def _evidence(self, seen: Seen) -> Value:
        if seen.categories is None:
            return super()._evidence(seen)
        colours = self._colours
        return product(
            colours.block_weights(count)[-1]
            if weight is None
            else rising(weight, count, colours.step)
            for weight, count in self._named_weights(seen)
            if count != 0
        ) / rising(colours.weight, seen.n, colours.step)

    def _predict(self, seen: Seen) -> Sequence[Value]:
        if seen.categories is None:
            return super()._predict(seen)
        step, named = self._colours.step, self._named_weights(seen)
        if any(weight == ZERO and count != 0 for weight, count in named):
            raise self._impossible(seen)
        now = [(ZERO if weight is None else weight) + step * count for weight, count in named]
        rest = self._colours.weight - total(weight for weight, _ in named if weight is not None)
        scale = ONE / (self._colours.weight + step * seen.n)
        return [weight * scale for weight in (*now, rest)]

    def _sequence_process(self) -> Process:
        def row(sizes: Sizes) -> Row:
            found = self._predict(Seen(sizes, tuple(range(len(sizes)))))
            return found if self._open_ended else found[:-1]

        t = self._listable_categories()
        return on_categories(RuleProcess(row, Dependence.ORDERED), t, self._open_ended)

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        if rule := self._as_rule():
            return rule._new_species(m, seen.unnamed())
        colours = self._colours

        def law(unseen: Kinds) -> LazyLaw[int]:
            weight = colours.weight + colours.step * seen.n
            return urn_laws.Discoveries(unseen, colours.diffuse, colours.step, weight, m).law()

        def average(ask: Ask) -> list[Value]:
            cases = urn_laws.unseen_colours(colours, seen.shape)
            rows = [[p * x for x in ask(law(unseen))] for unseen, p in cases]
            return list(map(total, zip(*rows, strict=True)))

        if seen.k and seen.categories is None:
            few = urn_laws.subset_estimate(colours.kinds, seen.k) * seen.k <= _MOST_COLOURINGS
            return blended(0, m, average) if few else super()._new_species(m, seen)
        named = self._named_weights(seen) if seen.k else []
        taken = [(weight, -1) for weight, count in named if weight is not None and count != 0]
        return law(grouped_kinds([*colours.kinds, *taken]))

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        law = urn_laws.species_seen(self._colours, r, n)
        kinds = self._colours.kinds
        if isinstance(n, int) and urn_laws.subset_estimate(kinds, n // r) > 10**4:
            # With very many colours there are fewer partition vectors than subsets.
            return replace(super()._species_seen(r, n), moment=law.moment) if n <= 40 else law
        return law

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        return urn_laws.largest_block(self._colours, n)

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import forget_names

        return forget_names(self._draw_sequences(n, size, rng))

    def _draw_sequences(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import urn_names
        from exchangeable.sampling.from_values import rational

        colours = self._colours
        kinds = [(rational(weight), definite(count)) for weight, count in colours.listed]
        return urn_names(kinds, rational(colours.diffuse), colours.step, n, size, rng)


class _OneKind(SuccessionRule):
    """With one kind of colour nothing is hidden, and the urn is a rule in n_j, n and k."""

    def __init__(self, model: UrnModel) -> None:
        self._keep("model", model)
        self._colours = colours = model._colours
        self._weight, self._count = colours.kinds[0] if colours.kinds else (ZERO, 0)

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        colours = self._colours
        return (colours.step * n_j + self._weight) / (colours.step * n + colours.weight)

    def _new(self, n: Value, k: Value) -> Value:
        colours = self._colours
        unseen = colours.diffuse + (self._count - k) * self._weight
        return unseen / (colours.step * n + colours.weight)

    def _call(self) -> str:
        return repr(self._arguments[0])
