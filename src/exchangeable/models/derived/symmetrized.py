"""Named categories that do not differ: a partition, whose blocks are named at random."""

from __future__ import annotations

from dataclasses import replace
from itertools import permutations
from math import perm
from typing import TYPE_CHECKING, Any

from exchangeable.distribution.continuous_families import Blend
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import Row
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.statistics import CategoryCount, Statistic
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.values import Value, total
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

    def _chance(self, j: int, seen: Seen) -> Any:
        if not seen.named:
            return self.model._chance(j, seen)
        model, inner = self.model, self.model.definition.categories
        if self.definition.two_parameter or inner is None or inner.t != self._t:
            return super()._chance(j, seen)
        # Each way to rename category j and those seen, weighted by the data's probability.
        drawn = {i: count for i, count in seen.by_category.items() if count != 0 or i == j}
        drawn.setdefault(j, 0)
        ways = perm(inner.listed, min(len(drawn), 30))
        require("Summing over the renamings", "Use fewer categories", steps=20_000 * ways)
        renamed = (Seen(drawn.values(), x) for x in permutations(range(inner.listed), len(drawn)))
        cases, place = list(filter(model._can_produce, renamed)), list(drawn).index(j)

        def weights() -> list[Value]:
            each = [model._evidence(case) for case in cases]
            whole = total(each)
            return [x / whole for x in each]

        return Blend([model._chance(list(x.by_category)[place], x) for x in cases], weights)

    def _posterior(self, symbol: Any, seen: Seen) -> Any:
        return self.model._posterior(symbol, seen.unnamed())

    def _call(self) -> str:
        categories = self.model.definition.categories
        if categories is None or categories.t != self._t:
            return f"{self.model!r} on {self._arguments[1]} categories"
        return f"{self.model!r}.symmetrized()"
