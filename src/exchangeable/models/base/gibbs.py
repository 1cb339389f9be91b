"""Families that are given by their Gibbs weights V(n, k) alone."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exchangeable.closed_forms.given_species import abundances_given_species
from exchangeable.distribution.lazy_law import remembered
from exchangeable.histories.process import Dependence, EppfProcess, Sizes
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.special import Count, rising, whole
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.random import Generator


class GibbsModel(SuccessionRule):
    """The eppf V(n, k) ∏ (1 − σ)_(n_j − 1), and the rule of its ratios (Gnedin and Pitman 2006)."""

    _sigma: Value
    _in_balls = False
    """Whether V is known only as an enclosure."""

    @abstractmethod
    def _weight(self, n: Count, k: Count) -> Value:
        """V(n, k)."""

    @cached_property
    def _species_weight(self) -> Callable[[Count, Count], Value]:
        return remembered(self._weight)

    def _block_weight(self, size: Count) -> Value:
        return rising(1 - self._sigma, size - 1)

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return (n_j - self._sigma) * self._ratio(n, k, 0)

    def _new(self, n: Value, k: Value) -> Value:
        return self._ratio(n, k, 1)

    def _ratio(self, n: Value, k: Value, more: int) -> Value:
        weight = self._species_weight
        return weight(whole(n + 1), whole(k + more)) / weight(whole(n), whole(k))

    def _define(self) -> Definition:
        found = replace(super()._define(), rule=lambda: None)
        if not self._in_balls:
            return found

        def eppf(sizes: Sizes) -> Value:
            return found.with_names(found.formula, Seen(sizes))  # type: ignore[arg-type]

        # Equal products of balls cannot be told to be equal, so the process keeps the sizes.
        return replace(found, partitions=lambda: EppfProcess(eppf, Dependence.ORDERED))

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        """The number of species, then their counts, then the order: one row of V is enough."""
        if self.definition.rational_rule:
            return super()._draw(n, size, rng, names)
        import numpy as np

        from exchangeable.sampling import forget_names

        species = np.array(self.species(n).sample(size, rng))
        rows = np.empty((size, n), np.int32)
        for k in np.unique(species).tolist():
            [places] = np.nonzero(species == k)
            draw: Any = abundances_given_species(n, k, self._sigma).draw
            for place, abundances in zip(places, draw(len(places), rng), strict=True):
                rows[place] = np.repeat(np.arange(k), abundances.counts)
        return forget_names(rng.permuted(rows, axis=1))
