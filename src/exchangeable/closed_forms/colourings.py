"""The sum over all ways to give blocks distinct colours, without listing the ways."""

from collections.abc import Callable, Hashable, Sequence
from itertools import product as grid
from math import prod
from typing import Generic, TypeVar

from exchangeable.numbers.budget import require
from exchangeable.numbers.series import SYMBOLIC_STEPS, multiply
from exchangeable.numbers.special import Count, binomial, falling, power
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, bit_size, product, total

Block = TypeVar("Block", bound=Hashable)
_ENTRIES_KEPT = 500_000


class Colourings(Generic[Block]):
    """There are ``counts[i]`` colours of kind i, and each colours at most one block.

    ``odds(block)`` gives the block's factor for each kind, and lastly for having no colour.
    """

    def __init__(self, counts: Sequence[Count], odds: Callable[[Block], Sequence[Value]]) -> None:
        self._odds = odds
        # The most numerous kind is summed by a polynomial, and the other colours one at a time.
        sizes = [count if isinstance(count, int) else float("inf") for count in counts]
        self._bulk = sizes.index(max(sizes))
        self._bulk_count, self._colours = counts[self._bulk], sum(sizes)
        self._singles = [
            kind for kind, size in enumerate(sizes) if kind != self._bulk for _ in range(int(size))
        ]
        self._columns: dict[frozenset[tuple[Block, int]], list[Value]] = {}

    def total(self, blocks: Sequence[tuple[Block, int]]) -> Value:
        """The sum, for blocks given with their multiplicities."""
        odds = {block: self._odds(block) for block, _ in blocks}
        if sum(a for block, a in blocks if odds[block][-1] == ZERO) > self._colours:
            return ZERO
        if not self._singles:
            return self._bulk_total(blocks, odds)
        self._require_table(blocks, odds)
        if len(self._columns) * len(self._singles) > _ENTRIES_KEPT:
            self._columns = {}
        columns = self._columns
        for amounts in grid(*(range(a + 1) for _, a in blocks)):
            some = {block: a for (block, _), a in zip(blocks, amounts, strict=True) if a}
            if (key := frozenset(some.items())) in columns:
                continue
            without = [
                (a, odds[block], columns[_one_less(key, block, a)]) for block, a in some.items()
            ]
            column = [self._bulk_total(list(some.items()), odds)]
            for place, kind in enumerate(self._singles):
                used = [a * factors[kind] * rest[place] for a, factors, rest in without]
                column.append(total([column[-1], *used]))
            columns[key] = column
        return columns[key][-1]

    def _require_table(
        self, blocks: Sequence[tuple[Block, int]], odds: dict[Block, Sequence[Value]]
    ) -> None:
        entries = prod(a + 1 for _, a in blocks) * (len(self._singles) + 1)
        factors = [factor for found in odds.values() for factor in found[:50]]
        bits = sum(a * max(map(bit_size, odds[block][:50])) for block, a in blocks)
        each = SYMBOLIC_STEPS if any(isinstance(x, Ratio) for x in factors) else 4 + bits // 200
        require(
            "Summing over the colours of these blocks",
            "Use fewer blocks, or name their categories",
            steps=entries * len(blocks) * each,
            memory=entries * (100 + bits // 4),
        )

    def _bulk_total(
        self, blocks: Sequence[tuple[Block, int]], odds: dict[Block, Sequence[Value]]
    ) -> Value:
        bound = [(odds[block][self._bulk], a) for block, a in blocks if odds[block][-1] == ZERO]
        free = [(odds[block], a) for block, a in blocks if odds[block][-1] != ZERO]
        taken, most = sum(a for _, a in bound), sum(a for _, a in free)
        if isinstance(self._bulk_count, int):
            most = min(most, self._bulk_count - taken)
        if most < 0:
            return ZERO
        require("Summing over the known species", "Name their categories", steps=most * most)
        by_coloured: list[Value] = [ONE]
        for factors, a in free:
            ratio = factors[self._bulk] / factors[-1]
            terms = [binomial(a, j) * power(ratio, j) for j in range(min(a, most) + 1)]
            by_coloured = multiply(by_coloured, terms, min(len(by_coloured) + a, most + 1))
        ways = total(falling(self._bulk_count, taken + j) * x for j, x in enumerate(by_coloured))
        plain = [power(factors[-1], a) for factors, a in free]
        return ways * product([*plain, *(power(factor, a) for factor, a in bound)])


def _one_less(
    blocks: frozenset[tuple[Block, int]], block: Block, a: int
) -> frozenset[tuple[Block, int]]:
    return blocks - {(block, a)} | ({(block, a - 1)} if a > 1 else set())
