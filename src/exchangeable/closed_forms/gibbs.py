"""Laws of block counts for any eppf of the form V(n, k) W(n_1) ... W(n_k)."""

from collections.abc import Callable
from functools import cache

from exchangeable.closed_forms.integer_laws import from_binomial_moments, largest_block_law
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import current_precision, enclosing
from exchangeable.numbers.series import Series, multiply
from exchangeable.numbers.special import factorial, power
from exchangeable.numbers.values import ONE, ZERO, Value, total, working


class GibbsLaws:
    """With B the series of W(r)/r!, partitions of m into k blocks weigh m! [x^m] B^k/k!."""

    def __init__(
        self, whole: Callable[[int, int], Value], block: Callable[[int], Value], n: int
    ) -> None:
        self._whole, self._block, self._n = whole, block, n
        self._terms = cache(self._terms_at)
        self._all_powers = cache(lambda precision: self._powers(self._terms(precision)[1]))

    def _terms_at(self, _precision: int) -> tuple[Series, Series]:
        """n! V(n, k) by k, and the series B."""
        n = self._n
        self._require_powers(1)
        wholes = [ZERO, *(self._whole(n, k) * factorial(n) for k in range(1, n + 1))]
        blocks = [ZERO, *(working(self._block(r) / factorial(r)) for r in range(1, n + 1))]
        return wholes, blocks

    def _require_powers(self, times: int) -> None:
        steps = times * self._n**2 * (20 + self._n // (50 if enclosing() else 5))
        require("Summing over the number of blocks", "Use a smaller n", steps=steps)

    def _powers(self, blocks: Series) -> list[Series]:
        powers: list[Series] = [[ONE, *[ZERO] * self._n]]
        for k in range(1, self._n + 1):
            powers.append(multiply(powers[-1], [x / k for x in blocks], self._n + 1))
        return powers

    def blocks_moment(self, r: int, j: int) -> Value:
        """E[C(a_r, j)]: j blocks of size r, and any k blocks for the rest."""
        wholes, blocks = self._terms(current_precision())
        powers, rest = self._all_powers(current_precision()), self._n - j * r
        others = total(wholes[j + k] * powers[k][rest] for k in range(rest + 1))
        return others * power(blocks[r], j) / factorial(j)

    def species_seen(self, r: int) -> LazyLaw[int]:
        n = self._n
        return from_binomial_moments("", n // r, lambda j: self.blocks_moment(r, j), lambda: n * n)

    def largest_block(self) -> LazyLaw[int]:
        def at_most(b: int) -> Value:
            wholes, blocks = self._terms(current_precision())
            powers = self._powers(blocks[: b + 1])
            return total(whole * row[-1] for whole, row in zip(wholes, powers, strict=True))

        return largest_block_law(
            self._n, at_most, lambda r: self.blocks_moment(r, 1), self._require_powers
        )
