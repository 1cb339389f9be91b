"""The urn of Blackwell and MacQueen: weighted colours, and a weight for species never seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exchangeable.closed_forms.colourings import Colourings
from exchangeable.histories.process import Dependence, Process, Sizes
from exchangeable.numbers.special import Count, rising, whole
from exchangeable.numbers.values import ONE, ZERO, Value, total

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

    def __init__(self, colours: Urn) -> None:
        self._colours = colours
        self._odds: list[tuple[Value, ...]] = [(ONE,) * (max(len(colours.kinds), 1) + 1)]
        self._marks: dict[tuple[Value, ...], int] = {}
        self._moves: dict[tuple[int, int, int], int] = {}
        self._sums: dict[Hashable, Value] = {}
        self._colourings = colours.colourings(self._odds.__getitem__)

    def weights(self, size: int, n: int) -> list[Value]:
        """The rule: the weights of a block of this size after n draws, for each hidden kind."""
        colours = self._colours
        gained = ONE * (colours.step * size)
        coloured = [weight + gained for weight, _ in colours.kinds]
        return [*(coloured or [ZERO]), gained if size else colours.diffuse]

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
        scale = scale / (self._colours.weight + self._colours.step * n)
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
        return [self._colours.diffuse, *(weight for weight, _ in self._colours.kinds)]
