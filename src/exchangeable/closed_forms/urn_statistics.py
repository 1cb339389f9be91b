"""The closed form that an urn has for each statistic, if any."""

from dataclasses import dataclass
from typing import Any

from exchangeable.closed_forms import urn_laws
from exchangeable.closed_forms.category_count import BetaBinomial, counts_probability
from exchangeable.closed_forms.integer_laws import Ask, blended
from exchangeable.closed_forms.urn import Kinds, Urn, grouped_kinds
from exchangeable.distribution.lazy_law import LazyLaw, Orders
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ZERO, Value, total
from exchangeable.partitions.seen import Seen

_MOST_COLOURINGS = 20_000


@dataclass(frozen=True)
class UrnStatistics:
    urn: Urn

    def new_species(self, m: Count, seen: Seen) -> LazyLaw[int] | None:
        urn = self.urn

        def law(unseen: Kinds) -> LazyLaw[int]:
            weight = urn.weight + urn.step * seen.n
            return urn_laws.Discoveries(unseen, urn.diffuse, urn.step, weight, m).law()

        def average(ask: Ask) -> list[Value]:
            cases = urn_laws.unseen_colours(urn, seen.shape)
            rows = [[p * x for x in ask(law(unseen))] for unseen, p in cases]
            return list(map(total, zip(*rows, strict=True)))

        if seen.k and not seen.named:
            few = urn_laws.subset_estimate(urn.kinds, seen.k) * seen.k <= _MOST_COLOURINGS
            return blended(0, m, average) if few and not seen.only_totals else None
        drawn = (urn.weight_of(j) for j, count in seen.by_category.items() if count != 0)
        return law(grouped_kinds([*urn.kinds, *((x, -1) for x in drawn if x is not None)]))

    def species_seen(self, r: Count, n: Count) -> LazyLaw[int]:
        return urn_laws.species_seen(self.urn, r, n)

    def largest_block(self, n: Count) -> LazyLaw[int]:
        return urn_laws.largest_block(self.urn, n)

    def joint_moment(self, orders: Orders, n: Count) -> Value:
        return urn_laws.joint_moment(self.urn, orders, n)

    def count(self, j: int, n: Count) -> LazyLaw[int]:
        urn, own = self.urn, self.urn.weight_of(j)
        assert own is not None
        return BetaBinomial(own, urn.weight - own, urn.step, n).law()

    def counts_probability(self, seen: Seen) -> Value:
        """For an urn that discovers no species."""
        if not self.urn.allows(seen):
            return ZERO
        drawn: Any = [pair for pair in self.urn.drawn(seen) if pair[1] != 0]
        return counts_probability(drawn, self.urn.weight, self.urn.step)
