"""The statistics whose laws a model gives. Each is written once, from its definition.

A closed form for one is a method of the same name as its `closed_form`, with its `arguments`.
Mixtures, priors, limits and conditioning need no code for it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import perm, prod
from typing import Any, ClassVar

from exchangeable.closed_forms import species_chain
from exchangeable.closed_forms.category_count import count_from_runs
from exchangeable.closed_forms.integer_laws import definite
from exchangeable.distribution.lazy_law import LazyLaw, Orders, Pairs, grouped
from exchangeable.histories import sums
from exchangeable.histories.process import Dependence, EppfProcess
from exchangeable.models.base import listing
from exchangeable.models.base.listing import Probabilities
from exchangeable.numbers.special import Count
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.seen import Seen


@dataclass(frozen=True)
class Statistic:
    """A whole number that the next n ≥ 1 observations determine."""

    n: Count
    closed_form: ClassVar[str]

    @property
    def arguments(self) -> tuple[Any, ...]:
        return (self.n,)

    @property
    def given(self) -> Seen:
        """The data that the law is conditional on."""
        return Seen()

    def by_closed_form(self, forms: object) -> LazyLaw[int] | None:
        method = getattr(forms, self.closed_form, None)
        found: LazyLaw[int] | None = method(*self.arguments) if method else None
        return found

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        raise NotImplementedError

    def _of_abundances(
        self, model: Probabilities, least: int, greatest: Count, of: Callable[[Abundances], int]
    ) -> LazyLaw[int]:
        def pairs() -> Pairs[int]:
            return grouped((of(a), p) for a, p in listing.abundance_pairs(model, definite(self.n)))

        return LazyLaw("", pairs, bounds=(least, greatest))


@dataclass(frozen=True)
class Species(Statistic):
    closed_form = "new_species"

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.n, self.given

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        definition, seen = model.definition, self.given

        def pairs() -> Pairs[int]:
            if definition.exchangeable and not seen.named:
                process: Any = EppfProcess(lambda x: model._evidence(Seen(x)), Dependence.SORTED)
            else:
                process = definition.process(names=seen.named)
            return list(enumerate(sums.new_species(process, seen, definite(self.n))))

        summed = LazyLaw("", pairs, bounds=(0, self.n))
        if not seen.k:
            summed = self._of_abundances(model, 1, self.n, lambda a: a.k)
        if (rule := definition.rational_rule) and rule.sums_to_one and definition.cancels_nothing:
            return species_chain.new_species(rule, self.n, seen, summed)
        _ = seen.counts  # Nothing else can answer from n and k alone.
        return summed


@dataclass(frozen=True)
class NewSpecies(Species):
    """The species that are not in some data, which the model can produce."""

    seen: Seen

    @property
    def given(self) -> Seen:
        return self.seen


@dataclass(frozen=True)
class SpeciesSeen(Statistic):
    r: Any
    closed_form = "species_seen"

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.r, self.n

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        r = definite(self.r)
        greatest = self.n // r if isinstance(self.n, int) else self.n
        return self._of_abundances(model, 0, greatest, lambda a: a[r])


@dataclass(frozen=True)
class LargestBlock(Statistic):
    closed_form = "largest_block"

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        return self._of_abundances(model, 1, self.n, lambda a: a.items()[-1][0])


@dataclass(frozen=True)
class CategoryCount(Statistic):
    category: int
    closed_form = "count"

    @property
    def arguments(self) -> tuple[Any, ...]:
        return self.category, self.n

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        j, n = self.category, self.n

        def pairs() -> Pairs[int]:
            return grouped((x[j], p) for x, p in listing.frequency_pairs(model, definite(n)))

        if model.definition.exchangeable:
            return count_from_runs(n, lambda r: model._evidence(Seen([r], (j,))))
        return LazyLaw("", pairs, bounds=(0, n))


@dataclass(frozen=True)
class FallingAbundances(Statistic):
    """The product of a_r (a_r − 1) ... (a_r − order + 1). Only its mean is ever asked for."""

    orders: Orders

    def by_closed_form(self, forms: Any) -> LazyLaw[int] | None:
        return LazyLaw(
            "", list, bounds=(0, 0), moment=lambda _: forms.joint_moment(self.orders, self.n)
        )

    def by_definition(self, model: Probabilities) -> LazyLaw[int]:
        orders = self.orders.items()
        return self._of_abundances(model, 0, 0, lambda a: prod(perm(a[r], j) for r, j in orders))
