"""The further observations alone, after data, under an eppf of Gibbs type."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product as grid
from math import comb, prod

from exchangeable.closed_forms.category_count import BetaBinomial
from exchangeable.closed_forms.colourings import Colourings
from exchangeable.closed_forms.gibbs_weights import GibbsWeights
from exchangeable.closed_forms.two_parameter import TwoParameter
from exchangeable.distribution.lazy_law import LazyLaw, remembered
from exchangeable.numbers.budget import require
from exchangeable.numbers.special import (
    Count,
    factorial,
    falling,
    power,
    rising,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import ONE, ZERO, Value, product, total
from exchangeable.partitions.counting import Shape, sample_size
from exchangeable.partitions.seen import Seen


class FurtherEppf:
    """Each further block is a new species, or else extends its own one of the species seen.

    With j new ones, the blocks' weights are multiplied by V(n + m, k + j)/V(n, k).
    """

    def __init__(self, weights: GibbsWeights, seen: Seen) -> None:
        self._weights, self._seen = weights, seen
        self._at_precision = remembered(self._tables)

    def _tables(self) -> tuple[Colourings[Count], Callable[[Count, int], Value]]:
        species, block, seen = self._weights.species, self._weights.block, self._seen

        @cache
        def extending(size: Count) -> list[Value]:
            return [*(block(whole(r + size)) / block(r) for r, _ in seen.shape), ZERO]

        @cache
        def opening(m: Count, j: int) -> Value:
            return species(whole(seen.n + m), seen.k + j) / species(seen.n, seen.k)

        return Colourings([a for _, a in seen.shape], extending), opening

    def __call__(self, shape: Shape) -> Value:
        colourings, opening = self._at_precision()
        ways = prod(a + 1 for _, a in shape)
        require("Summing over the species seen", "Use a smaller n", steps=40 * ways * len(shape))
        terms = []
        for fresh in grid(*(range(a + 1) for _, a in shape)):
            chosen = list(zip(shape, fresh, strict=True))
            old = [(r, a - j) for (r, a), j in chosen if j < a]
            new = product(comb(a, j) * power(self._weights.block(r), j) for (r, a), j in chosen)
            extended = colourings.total(old) if old else ONE
            terms.append(new * extended * opening(sample_size(shape), sum(fresh)))
        return total(terms)


@dataclass(frozen=True)
class FurtherTwoParameter:
    """Each species seen grows as a colour of Pólya's urn does (Pitman 1996, Corollary 20)."""

    family: TwoParameter
    seen: Seen

    def _count(self, size: Count, m: Count) -> LazyLaw[int]:
        family = self.family
        own, whole_weight = (
            family.step * size - family.sigma,
            family.step * self.seen.n + family.theta,
        )
        return BetaBinomial(own, whole_weight - own, family.step, m).law()

    def count(self, j: int, m: Count) -> LazyLaw[int]:
        return self._count(self.seen.counts[j], m)

    def _mean_seen_again(self, times: Count, m: Count) -> Value:
        return total(a * self._count(r, m).probability(times) for r, a in self.seen.shape)

    def mean_species(self, m: Count) -> Value:
        new = self.family.new_species(m, self.seen).raw_moment(1)
        return new + self.seen.k - self._mean_seen_again(0, m)

    def mean_species_seen(self, r: Count, m: Count) -> Value:
        """Favaro, Lijoi and Prünster (2013) count the new species apart from the old."""
        family, step, sigma = self.family, self.family.step, self.family.sigma
        weight = step * self.seen.n + family.theta
        block = (family.theta + self.seen.k * sigma) * rising(step - sigma, whole(r - 1), step)
        others = rising_ratio(weight + sigma, whole(m - r), weight, m, step)
        return falling(m, r) / factorial(r) * block * others + self._mean_seen_again(r, m)
