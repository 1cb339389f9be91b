"""An eppf of Gibbs type: V(n, k) W(n_1) ... W(n_k) (Gnedin and Pitman 2006)."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, factorial, power
from exchangeable.numbers.values import ONE, ZERO, Value, equal, product
from exchangeable.partitions.counting import Shape, sample_size, species_count

_LARGEST_CACHED = 200
_Weight = Callable[[Count, Any], Value]


class GibbsWeights:
    """`species` is V and `block` is W. Their arguments may be symbols."""

    def __init__(self, species: _Weight, block: Callable[[Count], Value]) -> None:
        self.species, self.block = species, block
        self.eppf = _Product(species, lambda r, a: power(block(r), a))
        # There are n!/∏ r!^a_r a_r! set partitions of a shape.
        self.sampling_formula = _Product(
            lambda n, k: species(n, k) * factorial(n),
            lambda r, a: power(block(r) / factorial(r), a) / factorial(a),
        )

    @cached_property
    def discount(self) -> Value | None:
        """σ, if W(r) is (1 − σ)_(r − 1). In a consistent law, three values of W decide that."""
        first, second, third = map(self.block, (1, 2, 3))
        return 1 - second if first == ONE and equal(third, second * (second + 1)) else None


class _Product:
    """whole(n, k) times the product of blocks(r, a_r). Small shapes share partial products."""

    def __init__(self, whole: _Weight, blocks: _Weight) -> None:
        self._whole, self._blocks = whole, blocks
        self._known_whole = lru_cache(maxsize=4096)(whole)
        self._known_blocks = lru_cache(maxsize=50_000)(self._from_smaller)

    def _from_smaller(self, shape: Shape) -> Value:
        if len(shape) == 1:
            return self._blocks(*shape[0])
        return self._known_blocks(shape[:1]) * self._known_blocks(shape[1:])

    def __call__(self, shape: Shape) -> Value:
        n, k = sample_size(shape), species_count(shape)
        if type(n) is int and n <= _LARGEST_CACHED and not enclosing():
            return self._known_whole(n, k) * self._known_blocks(tuple(sorted(shape)))
        first = self._whole(n, k)
        return ZERO if first == ZERO else first * product(self._blocks(r, a) for r, a in shape)
