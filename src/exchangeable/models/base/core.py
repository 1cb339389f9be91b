"""What a model must supply, and the generic routes that it may replace with closed forms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.distribution.lazy_law import LazyLaw, Pairs, grouped
from exchangeable.histories import sums
from exchangeable.histories.process import EppfProcess, Labels, Process, Sizes
from exchangeable.histories.walk import Node
from exchangeable.models.base.parameters import Parametrized
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import brief
from exchangeable.numbers.special import Count, nonzero
from exchangeable.numbers.values import ONE, ZERO, Value, equal, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import (
    Shape,
    arrangements,
    set_partition_estimate,
    shape_estimate,
)
from exchangeable.partitions.enumeration import integer_partitions, set_partitions
from exchangeable.partitions.seen import Seen, shape_of
from exchangeable.partitions.set_partition import SetPartition, from_labels

if TYPE_CHECKING:
    from numpy.random import Generator

    from exchangeable.models.base.succession import SuccessionRule

_STATISTICS = "Ask for species(n), species_seen(r, n) or one .pmf(x)"


class Core(Parametrized, ABC):
    """Only `_process` must be written. Everything here computes on `Value`s."""

    _t: Count | None = None
    """The number of named categories, if the model has them."""
    _open_ended = False
    """Whether species beyond the named categories can be discovered."""

    @property
    def _alike(self) -> bool:
        """Whether the named categories do not differ from one another."""
        return False

    @property
    def _exchangeable(self) -> bool:
        """Whether it is known to be an exchangeable, consistent law. No check relies on this."""
        return False

    @abstractmethod
    def _process(self) -> Process:
        """The law on partitions, as products along a history."""

    def _sequence_process(self) -> Process:
        """The law on sequences of named categories, as products along a history."""
        raise NotImplementedError

    def _as_rule(self) -> SuccessionRule | None:
        """The law on partitions as a rule in n_j, n and k, if it is one."""
        return None

    def _closed_form(self, shape: Shape) -> Value | None:
        """The eppf by a formula that does not come from the process, if there is one."""
        return None

    def _process_for(self, seen: Seen) -> Process:
        return self._process() if seen.categories is None else self._sequence_process()

    def _eppf(self, shape: Shape) -> Value:
        closed = self._closed_form(shape)
        return self._common_probability(seen_of(shape)) if closed is None else closed

    def _common_probability(self, seen: Seen) -> Value:
        process = self._process_for(seen)
        nodes = sums.with_counts(process, seen)
        return sums.agreed(process, nodes, lambda x: [process.probability(x.state)], "probability")[
            0
        ]

    def _evidence(self, seen: Seen) -> Value:
        """The probability of one history with these counts."""
        if self._exchangeable and seen.categories is None:
            return self._eppf(seen.shape) if seen.k else ONE
        return self._common_probability(seen)

    def _summed_probability(self, seen: Seen) -> Value:
        """The probability of all the histories with these counts."""
        process = self._process_for(seen)
        nodes = sums.with_counts(process, seen, pooled=True)
        return total(process.probability(node.state) * node.count for node in nodes)

    def _sampling_formula(self, shape: Shape) -> Value:
        if self._exchangeable:
            return arrangements(shape) * self._eppf(shape)
        return self._summed_probability(seen_of(shape))

    def _impossible(self, seen: Seen) -> ValueError:
        return ValueError(
            f"these counts ({seen.k} species) have probability 0 under {brief(self)}, "
            "so nothing can be predicted from them"
        )

    def _after(
        self, seen: Seen, answer: Callable[[Process, Node], Sequence[Value]], what: str
    ) -> Sequence[Value]:
        """An answer on which all the possible histories with these counts agree."""
        process = self._process_for(seen)
        nodes = [
            x for x in sums.with_counts(process, seen) if nonzero(process.probability(x.state))
        ]
        if not nodes:
            raise self._impossible(seen)
        return sums.agreed(process, nodes, lambda node: answer(process, node), what)

    def _predict(self, seen: Seen) -> Sequence[Value]:
        """A probability for each of the counts, and then one for everything else."""
        if not self._exchangeable or seen.categories is not None:
            return self._after(seen, lambda process, node: _next(process, node, seen), "prediction")
        evidence = self._evidence(seen)
        if not nonzero(evidence):
            raise self._impossible(seen)

        @cache
        def chance(size: Count) -> Value:
            species = Counter(dict(seen.shape))
            species.update({size: -1, size + 1: 1})
            return self._eppf(tuple((+species).items())) / evidence

        return [chance(size) for size in (*seen.counts, 0)]

    def _abundance_pairs(self, n: int) -> Pairs[Abundances]:
        shapes = shape_estimate(n)
        require("Listing the partition vectors", _STATISTICS, memory=shapes * 1500)
        if self._exchangeable:
            pairs = [(a, self._sampling_formula(a.items())) for a in integer_partitions(n)]
            sums.refuse_negative(p for _, p in pairs)
            return pairs
        found = sums.masses(self._process(), n)
        by_shape = dict(grouped((tuple(sorted(node.sizes)), p) for node, p in found))
        return [(a, by_shape[a.counts[::-1]]) for a in integer_partitions(n)]

    def _partition_pairs(self, n: int) -> Pairs[SetPartition]:
        cheaper = "Use abundances(n), sample(n) or one .pmf(x)"
        require("Listing the set partitions", cheaper, memory=set_partition_estimate(n) * 600)
        if not self._exchangeable:
            found = sums.masses(self._process(), n, merging=False)
            return [(from_labels(node.labels), p) for node, p in found]
        eppf = {a.counts[::-1]: p / arrangements(a.items()) for a, p in self._abundance_pairs(n)}
        return [(x, eppf[tuple(sorted(x.sizes))]) for x in set_partitions(n)]

    def _statistic(
        self, name: str, n: Count, bounds: tuple[int, Count], of: Callable[[Abundances], int]
    ) -> LazyLaw[int]:
        def pairs() -> Pairs[int]:
            return grouped((of(a), p) for a, p in self._abundance_pairs(definite(n)))

        return LazyLaw(name, pairs, bounds=bounds)

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        greatest = n // r if isinstance(n, int) else n
        return self._statistic(f"species seen {r} times", n, (0, greatest), lambda a: a[r])

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        return self._statistic("largest block", n, (1, n), lambda a: a.items()[-1][0])

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        """The law of the species that first appear in m ≥ 1 more observations."""
        if not seen.k:
            return self._statistic("new species", m, (1, m), lambda a: a.k)

        def law(process: Process, root: Node) -> list[Value]:
            found = sums.masses(process, definite(m), root)
            by_count = dict(grouped((_species(node.sizes) - seen.k, p) for node, p in found))
            return [by_count.get(count, ZERO) for count in range(definite(m) + 1)]

        def pairs() -> Pairs[int]:
            if not self._exchangeable or seen.categories is not None:
                return list(enumerate(self._after(seen, law, "law of the new species")))
            if not nonzero(self._evidence(seen)):
                raise self._impossible(seen)
            sizes = tuple(sorted(seen.whole_counts()))
            process = EppfProcess(lambda sizes: self._eppf(shape_of(sizes)))
            return list(enumerate(law(process, Node(sizes, sizes))))

        return LazyLaw("new species", pairs, bounds=(0, m))

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        """An array with the labels of `size` partitions of n."""
        from exchangeable.sampling import from_values

        if self._exchangeable:
            return from_values.by_rule(lambda sizes: self._predict(Seen(sizes)), n, size, rng)
        return from_values.from_law([(x.labels, p) for x, p in self._partition_pairs(n)], size, rng)

    def _draw_sequences(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import from_values

        return from_values.from_law(self._sequence_pairs(n), size, rng)

    def _sequence_pairs(self, n: int) -> Pairs[Labels]:
        found = sums.masses(self._sequence_process(), n, merging=False)
        return [(node.labels, p) for node, p in found]


def seen_of(shape: Shape) -> Seen:
    require("Listing every species", "Use a named family", memory=50 * sum(a for _, a in shape))
    return Seen(tuple(r for r, a in shape for _ in range(a)))


def _species(sizes: Sizes) -> int:
    return len(sizes) - sizes.count(0)


def _next(process: Process, node: Node, seen: Seen) -> list[Value]:
    """The next probabilities after one history, arranged like the counts."""
    labels = range(len(node.sizes) + process.open_ended)
    before = process.probability(node.state)
    row = [process.probability(x) / before for x in process.steps(node.state, node.sizes, labels)]
    if seen.categories is not None:
        known, found = (
            len(process.first_sizes),
            iter(range(len(process.first_sizes), len(node.sizes))),
        )
        places = [
            category if category < known else next(found) if count else None
            for category, count in zip(seen.categories, seen.counts, strict=True)
        ]
    else:
        blocks = {
            size: iter([x for x in labels[:-1] if node.sizes[x] == size]) for size in node.sizes
        }
        places = [next(blocks[size]) for size in seen.whole_counts()]
        if not seen.in_order and not all(
            equal(row[x], row[node.sizes.index(size)]) for x, size in enumerate(node.sizes)
        ):
            raise ValueError(
                "the prediction is not shown to depend on the counts alone: species with equal "
                f"counts differ after {sums.show_history(process, node.labels)}. "
                "Use the SetPartition itself"
            )
    rest = total(row[label] for label in labels if label not in places)
    return [*(ZERO if place is None else row[place] for place in places), rest]
