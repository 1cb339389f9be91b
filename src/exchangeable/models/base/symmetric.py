"""Named categories that do not differ: a partition, whose blocks are named at random."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import NamingProcess, Process
from exchangeable.models.base.model import Model
from exchangeable.numbers.special import Count, falling
from exchangeable.numbers.values import ONE, Value
from exchangeable.partitions.counting import Shape
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

    from exchangeable.models.base.succession import SuccessionRule


class Symmetric(Model):
    """It answers for named categories from the next base's answers for partitions."""

    _t: Count
    _alike = True

    def _sequence_process(self) -> Process:
        return NamingProcess(self._process(), self._listable_categories())

    def _evidence(self, seen: Seen) -> Value:
        unnamed = super()._evidence(seen.unnamed())
        return unnamed if seen.categories is None else unnamed / falling(self._t, seen.k)

    def _predict(self, seen: Seen) -> Sequence[Value]:
        *old, new = super()._predict(seen.unnamed()) if seen.k else [ONE]
        if seen.k == len(seen.counts):
            return [*old, new]
        share, species = new / (self._t - seen.k), iter(old)
        row = [share if count == 0 else next(species) for count in seen.counts]
        return [*row, share * (self._t - len(seen.counts))]

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        return super()._new_species(m, seen.unnamed())

    def _draw_sequences(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling.from_values import with_random_names

        assert isinstance(self._t, int)
        return with_random_names(self._draw(n, size, rng), self._t, rng)


class _SamePartitions(Model):
    """The law on partitions of another model."""

    model: Model

    @property
    def _exchangeable(self) -> bool:
        return self.model._exchangeable

    def _process(self) -> Process:
        return self.model._process()

    def _as_rule(self) -> SuccessionRule | None:
        return self.model._as_rule()

    def _closed_form(self, shape: Shape) -> Value | None:
        return self.model._closed_form(shape)

    def _eppf(self, shape: Shape) -> Value:
        return self.model._eppf(shape)

    def _predict(self, seen: Seen) -> Sequence[Value]:
        return self.model._predict(seen)

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        return self.model._new_species(m, seen)

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        return self.model._species_seen(r, n)

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        return self.model._largest_block(n)

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        return self.model._draw(n, size, rng)

    def _latex_formulas(self) -> str | None:
        rule = self._as_rule()
        return rule._latex_formulas() if rule else None


class Symmetrized(Symmetric, _SamePartitions):
    """A model of at most t species, with every naming of them equally likely."""

    def __init__(self, model: Model, t: Any) -> None:
        self._keep("model", model)
        self._t = self._whole_parameter("t", t, least=1)

    def _call(self) -> str:
        if self.model._t is None:
            return f"{self.model!r} on {self._arguments[1]} categories"
        return f"{self.model!r}.symmetrized()"
