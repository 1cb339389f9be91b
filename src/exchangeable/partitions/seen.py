"""The data that a question is about, or is conditional on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from exchangeable.numbers.budget import require
from exchangeable.numbers.special import Count, factorial, whole
from exchangeable.numbers.values import ONE, Value, product, total
from exchangeable.partitions.counting import Shape, arrangements, sample_size, species_count
from exchangeable.partitions.set_partition import in_order_of_appearance


class Seen:
    """Counts of species, with whatever else is known of the observations."""

    categories: tuple[int, ...] | None = None
    """The number of each count's category. Without names there are no zero counts."""
    in_order = False
    """Whether species are listed in order of appearance."""
    history: tuple[int, ...] | None = None
    """Each observation's category, or its block in order of appearance."""
    only_totals = False
    """Whether nothing is known but n and k."""

    def __init__(
        self,
        counts: Iterable[Count] = (),
        categories: tuple[int, ...] | None = None,
        in_order: bool = False,
    ) -> None:
        self.counts, self.categories, self.in_order = tuple(counts), categories, in_order

    @classmethod
    def of_shape(cls, shape: Shape) -> Seen:
        """The species are listed only if a question needs them, since they may be very many."""
        seen = object.__new__(cls)
        seen.shape = shape
        return seen

    @classmethod
    def of_history(cls, history: tuple[int, ...], names: bool = False) -> Seen:
        tally = Counter(history)
        seen = cls(tally.values(), tuple(tally) if names else None, in_order=True)
        seen.history = history
        return seen

    @classmethod
    def of_totals(cls, n: Count, k: int) -> Seen:
        seen = object.__new__(cls)
        seen.n, seen.k, seen.only_totals = n, k, True
        return seen

    @cached_property
    def counts(self) -> tuple[Count, ...]:
        if self.only_totals:
            raise ValueError(
                "n and k do not determine this answer: give the counts themselves. Under a model "
                "of Gibbs type, they determine only new_species(m) and discovery(m)"
            )
        require("Listing every species", "Use a named family", memory=50 * self.k)
        return tuple(r for r, a in reversed(self.shape) for _ in range(a))

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.counts)

    @cached_property
    def n(self) -> Count:
        return sample_size(self.shape)

    @cached_property
    def k(self) -> int:
        return species_count(self.shape)

    @property
    def named(self) -> bool:
        return self.categories is not None

    @property
    def by_category(self) -> dict[int, Count]:
        """Without names, the species are numbered as they are listed."""
        return dict(zip(self.categories or range(len(self.counts)), self.counts, strict=True))

    def unnamed(self) -> Seen:
        if not self.named:
            return self
        if self.history is not None:
            return Seen.of_history(in_order_of_appearance(self.history))
        return Seen(count for count in self.counts if count != 0)

    def with_one_more(self, size: Count) -> Seen:
        """After a species of this size is seen again, or for size 0 after a new one."""
        species = Counter(dict(self.shape))
        species.update({size: -1, whole(size + 1): 1})
        return Seen.of_shape(tuple((+species).items()))

    def typical(self) -> Seen:
        """Counts to stand for n and k alone, where all such counts are treated alike."""
        if not self.only_totals:
            return self
        return Seen.of_shape(((whole(self.n - self.k + 1), 1), (1, whole(self.k - 1))))  # type: ignore[arg-type]

    def whole_counts(self) -> tuple[int, ...]:
        if not all(isinstance(count, int) for count in self.counts):
            raise ValueError("this model has no closed form, so it needs counts that are numbers")
        return self.counts  # type: ignore[return-value]

    def histories(self, t: Count | None) -> Value:
        """How many histories have these counts. Categories from t on are found in order."""
        if not self.named:
            return arrangements(self.shape)
        placed = sorted(self.by_category.items())
        found = [count for j, count in placed if isinstance(t, int) and j >= t and count != 0][::-1]
        # Each species that is discovered must come before all the later ones.
        later = accumulate(found, lambda a, b: whole(total([a, b])))
        in_order = product(ONE * count / rest for count, rest in zip(found, later, strict=True))
        return in_order * factorial(self.n) / product(factorial(count) for count in self.counts)


def shape_of(counts: Iterable[Count]) -> Shape:
    species = Counter(counts)
    del species[0]
    return tuple(species.items())


def by_category(counts: Sequence[Count]) -> Seen:
    return Seen(counts, tuple(range(len(counts))))
