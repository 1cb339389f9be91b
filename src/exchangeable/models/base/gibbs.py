"""Families whose eppf is a weight for n and k, times a weight for each block."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache

from exchangeable.closed_forms.gibbs import GibbsLaws
from exchangeable.closed_forms.integer_laws import definite
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, factorial, power
from exchangeable.numbers.values import ZERO, Value, product
from exchangeable.partitions.counting import Shape, sample_size, species_count

_LARGEST_CACHED = 200
_Weight = Callable[[Count, int], Value]


class GibbsRule(SuccessionRule):
    """The closed form is V(n, k) W(n_1) ... W(n_k). `verify` compares it with the rule."""

    _exchangeable = True

    @abstractmethod
    def _species_weight(self, n: Count, k: int) -> Value:
        """V(n, k)."""

    @abstractmethod
    def _block_weight(self, size: Count) -> Value:
        """W(size)."""

    def _closed_form(self, shape: Shape) -> Value:
        return self._for_one_partition(shape)

    def _sampling_formula(self, shape: Shape) -> Value:
        return self._for_all_partitions(shape)

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        return super()._species_seen(r, n) if self._two_parameter else self._laws(n).species_seen(r)

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        return super()._largest_block(n) if self._two_parameter else self._laws(n).largest_block()

    def _laws(self, n: Count) -> GibbsLaws:
        return GibbsLaws(self._species_weight, self._block_weight, definite(n))

    @cached_property
    def _for_one_partition(self) -> _Weights:
        return _Weights(self._species_weight, lambda r, a: power(self._block_weight(r), a))

    @cached_property
    def _for_all_partitions(self) -> _Weights:
        """With the factors of n!/∏ r!^a_r a_r!, the number of set partitions of a shape."""
        return _Weights(
            lambda n, k: self._species_weight(n, k) * factorial(n),
            lambda r, a: power(self._block_weight(r) / factorial(r), a) / factorial(a),
        )


class _Weights:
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
