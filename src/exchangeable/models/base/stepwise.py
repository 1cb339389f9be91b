"""Models that are given by the next probabilities after each list of block sizes."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.distribution.lazy_law import LazyLaw, Pairs, grouped
from exchangeable.histories import sums
from exchangeable.histories.process import Dependence, Process, Row, RuleProcess, grown
from exchangeable.histories.walk import Node
from exchangeable.models.base.model import Model
from exchangeable.numbers.special import Count, nonzero
from exchangeable.numbers.values import ONE, Value
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_LONGEST_REPLAY = 200_000


class Stepwise(Model):
    _dependence = Dependence.SORTED

    @abstractmethod
    def _row(self, sizes: Sequence[Count]) -> Row:
        """A probability for each of at least one block, and then one for a new block."""

    def _process(self) -> Process:
        return RuleProcess(lambda sizes: self._row(sizes) if sizes else [ONE], self._dependence)

    def _counts_suffice(self, seen: Seen) -> bool:
        return self._dependence is Dependence.SORTED or seen.in_order

    def _predict(self, seen: Seen) -> Sequence[Value]:
        if not self._counts_suffice(seen):
            return super()._predict(seen)
        if not self._possible(seen):
            raise self._impossible(seen)
        row = self._row(seen.counts)
        sums.refuse_negative(row)
        return row

    def _possible(self, seen: Seen) -> bool:
        """Whether some history with these counts has a probability other than 0.

        Data too long to replay are taken to be possible.
        """
        if not isinstance(seen.n, int) or seen.n * seen.k > _LONGEST_REPLAY:
            return True
        if seen.partition is not None:
            return self._replays(seen.partition.labels)
        repeats = (label for label, size in enumerate(seen.whole_counts()) for _ in range(size - 1))
        if self._replays((*range(seen.k), *repeats)):
            return True
        process = self._process()
        return not self._exchangeable and any(
            nonzero(node.state) for node in sums.with_counts(process, seen)
        )

    def _replays(self, labels: Sequence[int]) -> bool:
        sizes: tuple[int, ...] = (1,)
        for label in labels[1:]:
            if not nonzero(self._row(sizes)[label]):
                return False
            sizes = grown(sizes, label)
        return True

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        if not seen.k or not self._counts_suffice(seen):
            return super()._new_species(m, seen)

        def pairs() -> Pairs[int]:
            found = sums.masses(self._process(), definite(m), Node(ONE, seen.whole_counts()))
            return grouped((len(node.sizes) - seen.k, p) for node, p in found)

        return LazyLaw("new species", pairs, bounds=(0, m))

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import from_values

        return from_values.by_rule(self._row, n, size, rng)
