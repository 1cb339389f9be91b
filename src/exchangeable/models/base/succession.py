"""Rules of succession in n_j, n and k."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exchangeable.closed_forms.gibbs_weights import GibbsWeights
from exchangeable.closed_forms.rational_rule import K, N, RationalRule, never_negative
from exchangeable.closed_forms.runs import telling_steps
from exchangeable.histories import sums
from exchangeable.histories.process import Dependence, Row, RuleProcess
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.printing import brief
from exchangeable.numbers.products import product_over
from exchangeable.numbers.special import Count, nonzero, whole
from exchangeable.numbers.values import ONE, ZERO, Value, as_value, product, total
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_FEW = 32
_State = tuple[Count, Count, Count]
_Run = tuple[Callable[[Value], _State], Count]


class SuccessionRule(Model):
    """A family writes `_old` and `_new`. The first observation is always new.

    One of Gibbs type also writes V(n, k) as `_species_weight` and W(size) as `_block_weight`, and
    the checks compare that closed form with the rule. Every quick route is found from these four.
    """

    @abstractmethod
    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        """The probability of a species seen n_j times, after n observations of k species."""

    @abstractmethod
    def _new(self, n: Value, k: Value) -> Value:
        """The probability of a new species, after n observations of k species."""

    def _define(self) -> Definition:
        formulas = [getattr(self, name, None) for name in ("_species_weight", "_block_weight")]
        weights = GibbsWeights(*formulas) if all(formulas) else None  # type: ignore[arg-type]
        return Definition(
            lambda: RuleProcess(self._row, Dependence.SORTED),
            formula=(lambda seen: weights.eppf(seen.shape)) if weights else None,
            rule=lambda: RationalRule(self._old, self._new),
            gibbs_weights=weights,
            exchangeable=weights is not None,
        )

    @cached_property
    def _chance_of(self) -> Callable[[Count, Count, Count], Value]:
        """The probability of a species with this count, which for a new species is 0."""

        @lru_cache(maxsize=50_000)
        def chance(n_j: Count, n: Count, k: Count) -> Value:
            try:
                if n_j == 0:
                    return self._new(as_value(n), as_value(k))
                return self._old(as_value(n_j), as_value(n), as_value(k))
            except ZeroDivisionError:
                at = "new at" if n_j == 0 else f"old at n_j = {brief(to_sympy(n_j))},"
                raise ValueError(
                    f"{brief(self)} divides by zero in {at} n = {brief(to_sympy(n))}, "
                    f"k = {brief(to_sympy(k))}, after a possible history"
                ) from None

        return chance

    def _row(self, sizes: Sequence[Count]) -> Row:
        if not sizes:
            return [ONE]
        chance, k = self._chance_of, len(sizes)
        n = sum(sizes) if set(map(type, sizes)) == {int} else whole(total(sizes))
        return [chance(size, n, k) for size in (*sizes, 0)]

    def _runs(self, seen: Seen) -> Iterator[_Run]:
        """One history, in which every species appears once and then each grows to its size.

        A run is the state (n_j, n, k) before its i-th observation, and its length.
        """
        k = seen.k
        require("This product", NUMERIC_ROUTE, steps=300 * (k - dict(seen.shape).get(1, 0)))
        yield (lambda i: (0, i, i)), k - 1
        n: Value = fmpq(k)
        for size, species in seen.shape:
            for _ in range(species if size != 1 else 0):
                yield partial(lambda n, n_j: (n_j, n + n_j - 1, k), n), whole(size - 1)
                n += size - 1

    def _chance_in(self, run: Callable[[Value], _State], i: Value) -> Value:
        return self._chance_of(*run(i))

    def _runs_possible(self, seen: Seen) -> bool:
        """Whether that history is possible. A factor of it that is no probability is an error."""

        def watched(run: Callable[[Value], _State], i: Value) -> list[Value]:
            chance = self._chance_in(run, i)
            return [chance, 1 - chance, *self.definition.divisors(*map(as_value, run(i)))]

        return all(
            nonzero(sums.require_probability(self._chance_in(run, fmpq(i))))
            for run, length in self._runs(seen)
            for i in telling_steps(partial(watched, run), length)
        )

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        if self.definition.formula or not self.definition.exchangeable:
            return super()._probability(seen, summed)
        if not self._possible(seen):
            return ZERO
        return product(
            product_over(partial(self._chance_in, run), length) for run, length in self._runs(seen)
        )

    def _possible(self, seen: Seen) -> bool:
        definition = self.definition
        few = not seen.only_totals and isinstance(seen.n, int) and seen.n <= _FEW
        if few and definition.formula and not definition.from_user:
            return nonzero(definition.formula(seen))
        if family := definition.two_parameter:
            return family.allows(seen.typical())
        if self._always_possible:
            return True
        if seen.only_totals or (seen.history is not None and not definition.exchangeable):
            return super()._possible(seen)
        if self._runs_possible(seen):
            return True
        if definition.exchangeable or self._stops_before(seen):
            return False
        return sums.possible_in_some_order(definition.process(), seen)

    @cached_property
    def _always_possible(self) -> bool:
        """Whether every factor of every history is shown to be a probability other than 0."""
        definition, rule = self.definition, self.definition.rational_rule
        if rule is None or not rule.always_possible:
            return False
        lawful = rule.finite and definition.cancels_nothing and rule.sums_to_one
        return not definition.from_user or (
            lawful and all(map(never_negative, (rule.old, rule.new)))
        )

    def _stops_before(self, seen: Seen) -> bool:
        """Whether at some smaller k no new species can appear, whatever n is."""
        stop = next((k for k in range(1, seen.k) if self._chance_of(0, k, k) == ZERO), None)
        with suppress(ZeroDivisionError, ValueError, TypeError):
            return stop is not None and self._new(N, fmpq(stop)) == ZERO
        return False

    def _predict(self, seen: Seen) -> Row:
        self._require_possible(seen)
        row = self._row(seen.counts)
        return sums.require_law(row) if self.definition.from_user else row

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        from exchangeable.sampling import affine_labels
        from exchangeable.sampling.from_values import checked_row

        def chances(time: int, k: int) -> list[fmpq]:
            new, any_species = self._chance_of(0, time, k), k * self._chance_of(1, time, k)
            return checked_row([new, any_species, 1 - new - any_species])

        definition, rule = self.definition, self.definition.rational_rule
        if definition.two_parameter:
            return definition.two_parameter.draw(n, size, rng)
        if rule and rule.sums_to_one and rule.finite and rule.slope is not None:
            parts = rule.slope, rule.old_at(ONE, N, K)
            if definition.cancels_nothing and all(map(never_negative, parts)):
                return affine_labels(chances, n, size, rng)
        return super()._draw(n, size, rng, names)
