"""The models that are an urn with colours: De Morgan's, Dirichlet's and the paintbox."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exchangeable.closed_forms import urn_laws
from exchangeable.closed_forms.colourings import Colourings
from exchangeable.closed_forms.integer_laws import definite
from exchangeable.closed_forms.urn import HiddenColourProcess, Urn
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import Dependence, Row, RuleProcess, Sizes
from exchangeable.histories.sums import ImpossibleData
from exchangeable.models.base.definition import Categories, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.statistics import SpeciesSeen, Statistic
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, rising
from exchangeable.numbers.values import ZERO, Value
from exchangeable.partitions.seen import Seen, by_category

if TYPE_CHECKING:
    from numpy.random import Generator


class UrnModel(Model):
    """A family sets `_urn`, and `_t` if its colours are named categories."""

    _urn: Urn
    _t: Count | None = None
    _open_ended = False

    def _define(self) -> Definition:
        urn, categories = self._urn, None
        open_ended = self._open_ended or urn.diffuse != ZERO
        if self._t is not None:
            weights = {weight for weight, count in urn.listed if count != 0}
            categories = Categories(self._t, len(weights) + open_ended <= 1, open_ended)

        def row(sizes: Sizes) -> Row:
            found = urn.prediction(by_category(sizes))
            return found if open_ended else found[:-1]

        return Definition(
            lambda: HiddenColourProcess(urn),
            lambda: RuleProcess(row, Dependence.ORDERED),
            categories,
            self._formula,
            urn.rational_rule,
            urn=urn,
            exchangeable=True,
        )

    @cached_property
    def _exact_colourings(self) -> Colourings[Count]:
        return self._urn.colourings(self._urn.block_weights)

    def _formula(self, seen: Seen) -> Value:
        urn = self._urn
        if seen.named:
            return urn.sequence_probability(seen)
        sums = urn.colourings(urn.block_weights) if enclosing() else self._exact_colourings
        found = sums.total(seen.shape)
        return ZERO if found == ZERO else found / rising(urn.weight, seen.n, urn.step)

    def _possible(self, seen: Seen) -> bool:
        return self._urn.allows(seen) if seen.named else super()._possible(seen)

    def _predict(self, seen: Seen) -> Row:
        if not seen.named:
            return super()._predict(seen)
        if not self._urn.allows(seen):
            raise ImpossibleData(seen)
        return self._urn.prediction(seen)

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        law = super()._law_of(statistic)
        if not (isinstance(statistic, SpeciesSeen) and len(self._urn.kinds) > 1):
            return law
        n, r = statistic.n, statistic.r
        small = isinstance(n, int) and isinstance(r, int) and n <= 40
        if small and urn_laws.subset_estimate(self._urn.kinds, definite(n) // r) > 10**4:
            # With very many colours there are fewer partition vectors than subsets.
            return replace(statistic.by_definition(self), moment=law.moment)
        return law

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        from exchangeable.sampling import forget_names, urn_names
        from exchangeable.sampling.from_values import rational

        urn = self._urn
        kinds = [(rational(weight), definite(count)) for weight, count in urn.listed]
        drawn = urn_names(kinds, rational(urn.diffuse), urn.step, n, size, rng)
        return drawn if names else forget_names(drawn)
