"""The partition of further observations alone, after data, under an eppf of Gibbs type."""

from collections.abc import Callable
from functools import cache
from itertools import product as grid
from math import comb, prod

from exchangeable.closed_forms.colourings import Colourings
from exchangeable.closed_forms.gibbs_weights import GibbsWeights
from exchangeable.distribution.lazy_law import remembered
from exchangeable.numbers.budget import require
from exchangeable.numbers.special import Count, power, whole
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
