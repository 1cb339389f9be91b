"""Named categories that do not differ: a partition, whose blocks are named at random."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import Row
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.statistics import CategoryCount, Statistic
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator


def symmetrize(model: Model) -> Model:
    return Symmetrized(model, to_sympy(model.definition.require_categories("symmetrized").t))


class Symmetrized(Model):
    """A model of at most t species, with every naming of them equally likely."""

    model: Model

    def __init__(self, model: Model, t: Any) -> None:
        self._keep("model", model)
        self._t = self._whole_parameter("t", t, least=1)

    def _define(self) -> Definition:
        inner, categories = self.model.definition, Categories(self._t, alike=True)
        if inner.categories and inner.categories.t == self._t:
            categories = inner.categories._replace(alike=True)
        return replace(
            inner,
            partitions=inner.process,
            sequences=None,
            categories=categories,
            urn=None,
            construction=Construction("symmetrized", [self.model]),
        )

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        if seen.named:
            return super()._probability(seen, summed)
        return self.model._probability(seen, summed)

    def _possible(self, seen: Seen) -> bool:
        return self.model._possible(seen)

    def _predict(self, seen: Seen) -> Row:
        return self.model._predict(seen)

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        if isinstance(statistic, CategoryCount):
            return super()._law_of(statistic)
        return self.model._law_of(statistic)

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        return self.model._drawn(n, size, rng, False)

    def _call(self) -> str:
        categories = self.model.definition.categories
        if categories is None or categories.t != self._t:
            return f"{self.model!r} on {self._arguments[1]} categories"
        return f"{self.model!r}.symmetrized()"
