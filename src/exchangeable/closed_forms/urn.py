"""Blackwell and MacQueen's urn (1973): weighted colours, and a weight for species never seen."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from math import inf
from typing import Any

from sympy import Expr

from exchangeable.closed_forms.colourings import Colourings
from exchangeable.closed_forms.rational_rule import RationalRule
from exchangeable.histories.process import Dependence, Process, Sizes
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.special import Count, rising, whole
from exchangeable.numbers.values import ONE, ZERO, Value, product, total
from exchangeable.partitions.seen import Seen

Kinds = Sequence[tuple[Value, Count]]


@dataclass(frozen=True)
class Urn:
    """Whatever is drawn gains `step`, which is 1 for Pólya's urn and 0 for independent draws."""

    listed: Kinds
    """In order of category: a colour's weight, and how many colours in a row have it."""
    diffuse: Value
    step: int

    @cached_property
    def kinds(self) -> Kinds:
        """The colours that can be drawn, grouped by weight."""
        return grouped_kinds(self.listed)

    @cached_property
    def weight(self) -> Value:
        return total([self.diffuse, *(weight * count for weight, count in self.kinds)])

    @property
    def free_symbols(self) -> frozenset[Expr]:
        values = [self.diffuse, *(x for kind in self.listed for x in kind)]
        return frozenset().union(*map(free_symbols, values))

    def gained(self, weight: Value, n_j: Count) -> Value:
        """Pólya's rule: the weight of a colour that began with `weight`, after n_j draws of it."""
        return weight + self.step * n_j

    def old(self, weight: Value, n_j: Count, n: Count) -> Value:
        """The probability of that colour after n draws. A discovered species began with 0."""
        return self.gained(weight, n_j) / self.gained(self.weight, n)

    def new(self, n: Count) -> Value:
        return self.diffuse / self.gained(self.weight, n)

    def rational_rule(self) -> RationalRule | None:
        """With one kind of colour nothing is hidden, and the urn is a rule in n_j, n and k."""
        if len(self.kinds) + (self.diffuse != ZERO) != 1:
            return None
        weight, count = self.kinds[0] if self.kinds else (ZERO, 0)
        return RationalRule(
            lambda n_j, n, k: self.old(weight, n_j, n),
            lambda n, k: self.new(n) + (count - k) * self.old(weight, 0, n),
        )

    @cached_property
    def _ends(self) -> list[float]:
        return list(accumulate(c if isinstance(c, int) else inf for _, c in self.listed))

    def weight_of(self, category: int) -> Value | None:
        """The weight that a category starts with, or None for a species that is discovered."""
        place = bisect(self._ends, category)
        return self.listed[place][0] if place < len(self.listed) else None

    def drawn(self, seen: Seen) -> list[tuple[Value | None, Count]]:
        return [(self.weight_of(j), count) for j, count in seen.by_category.items()]

    def allows(self, seen: Seen) -> bool:
        return not any(
            (self.diffuse if weight is None else weight) == ZERO and count != 0
            for weight, count in self.drawn(seen)
        )

    def prediction(self, seen: Seen) -> list[Value]:
        """A probability for each of these named counts, and then one for everything else."""
        drawn, n = self.drawn(seen), seen.n
        unlisted = self.weight - total([self.diffuse, *(x for x, _ in drawn if x is not None)])
        row = [self.old(ZERO if weight is None else weight, count, n) for weight, count in drawn]
        return [*row, self.new(n) + self.old(unlisted, 0, n)]

    def sequence_probability(self, seen: Seen) -> Value:
        if not self.allows(seen):
            return ZERO
        return product(
            self.block_weights(count)[-1] if weight is None else rising(weight, count, self.step)
            for weight, count in self.drawn(seen)
            if count != 0
        ) / rising(self.weight, seen.n, self.step)

    def after(self, seen: Seen) -> Urn:
        """The urn once these counts of the first categories have been drawn."""
        drawn = [(self.gained(ZERO if x is None else x, count), 1) for x, count in self.drawn(seen)]
        left, skipped = [], len(drawn)
        for weight, count in self.listed:
            taken = min(count, skipped) if isinstance(count, int) else skipped
            left.append((weight, whole(count - taken)))
            skipped -= taken
        return Urn([*drawn, *(kind for kind in left if kind[1] != 0)], self.diffuse, self.step)

    def block_weights(self, size: Count) -> list[Value]:
        """The product of the weights with which a block grows: for each kind, then uncoloured."""
        coloured = [rising(weight, size, self.step) for weight, _ in self.kinds]
        found = (
            self.diffuse * rising(self.step, size - 1, self.step) if self.diffuse != ZERO else ZERO
        )
        return [*(coloured or [ZERO]), found]

    def colourings(self, odds: Any) -> Colourings[Any]:
        return Colourings([count for _, count in self.kinds] or [0], odds)


def grouped_kinds(kinds: Iterable[tuple[Value, Count]]) -> Kinds:
    counts: dict[Value, Count] = {}
    for weight, count in kinds:
        counts[weight] = whole(counts.get(weight, 0) + count)
    return [(weight, count) for weight, count in counts.items() if weight != ZERO and count != 0]


class HiddenColourProcess(Process):
    """With names forgotten, each block's colour is hidden, and the probability sums over it.

    A state is the product of the denominators so far, and for each block a mark that stands for
    the products of its numerators, one for each colour that it might have.
    """

    dependence = Dependence.SORTED
    start = (ONE, ())
    cost = 10

    def __init__(self, urn: Urn) -> None:
        self._urn = urn
        self._odds: list[tuple[Value, ...]] = [(ONE,) * (max(len(urn.kinds), 1) + 1)]
        self._marks: dict[tuple[Value, ...], int] = {}
        self._moves: dict[tuple[int, int, int], int] = {}
        self._sums: dict[Hashable, Value] = {}
        self._colourings = urn.colourings(self._odds.__getitem__)

    def weights(self, size: int, n: int) -> list[Value]:
        """The rule: the weights of a block of this size after n draws, for each hidden kind."""
        urn = self._urn
        coloured = [urn.gained(weight, size) for weight, _ in urn.kinds]
        return [*(coloured or [ZERO]), urn.gained(ZERO, size) if size else urn.diffuse]

    def _after(self, mark: int, size: int, n: int) -> int:
        if (mark, size, n) not in self._moves:
            odds = tuple(
                a * b for a, b in zip(self._odds[mark], self.weights(size, n), strict=True)
            )
            if odds not in self._marks:
                self._marks[odds] = len(self._odds)
                self._odds.append(odds)
            self._moves[mark, size, n] = self._marks[odds]
        return self._moves[mark, size, n]

    def steps(self, state: Any, sizes: Sizes, labels: Sequence[int]) -> list[Any]:
        (scale, marks), n = state, sum(sizes)
        scale = scale / self._urn.gained(self._urn.weight, n)
        before = list(zip((*marks, 0), (*sizes, 0), strict=True))
        return [(scale, (*marks[:x], self._after(*before[x], n), *marks[x + 1 :])) for x in labels]

    def key(self, state: Any) -> Hashable:
        return state[0], tuple(sorted(state[1]))

    def probability(self, state: Any) -> Value:
        key = self.key(state)
        if key not in self._sums:
            self._sums[key] = state[0] * self._colourings.total(list(Counter(state[1]).items()))
        return self._sums[key]

    def sign_factors(self, before: Any, state: Any) -> list[Value]:
        return [self._urn.diffuse, *(weight for weight, _ in self._urn.kinds)]
