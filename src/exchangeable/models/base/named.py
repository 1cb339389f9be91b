"""The questions that need named categories."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, combinations, pairwise
from math import comb
from operator import methodcaller
from typing import Any, TypeVar

from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw, Pairs, grouped
from exchangeable.histories import sums
from exchangeable.histories.process import Dependence, Labels, Sizes
from exchangeable.histories.walk import class_estimate
from exchangeable.models.base.core import Core
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import answer
from exchangeable.numbers.special import Count, factorial
from exchangeable.numbers.values import ONE, ZERO, Value, product, total
from exchangeable.partitions.seen import (
    Seen,
    by_category,
    category_numbers,
    checked_counts,
    nameless,
)

T = TypeVar("T", bound=Hashable)


class NamedQuestions(Core):
    def _law(self, formulas: LazyLaw[T], method: str, *arguments: Any) -> Distribution[T]:
        recipe = methodcaller(method, *arguments), (self,)
        return Distribution.from_formulas(replace(formulas, recipe=recipe), self._digits)

    def _categories(self, question: str) -> Count:
        if self._t is None:
            raise TypeError(
                f"{question} needs named categories, and {brief(self)} has none: "
                "ask about partitions instead, with eppf, partitions(n) or ex.verify"
            )
        return self._t

    def _listable_categories(self) -> int:
        if not isinstance(self._t, int):
            raise ValueError("listing sequences needs a number of categories: give t a value")
        require("Listing the categories", "Ask about partitions instead", memory=1000 * self._t)
        return self._t

    def _named(self, counts: Any, labels: list[Hashable] | None, listed: list[Count]) -> Seen:
        last = None if self._open_ended else self._t
        index = getattr(counts, "index", None)
        if labels is None and getattr(index, "inferred_type", None) == "integer":
            labels = list(counts.index)  # A Series from value_counts() is not in order of category.
        if labels is not None and not self._alike:
            return Seen(tuple(listed), category_numbers(labels, "the keys of counts", last))
        if isinstance(last, int) and len(listed) > last:
            raise ValueError(
                f"the counts list {len(listed)} categories, and {brief(self)} has only t = {last}: "
                "data with more species have probability 0"
            )
        return by_category(listed)

    def sequence_probability(self, outcomes: Iterable[int]) -> Any:
        """The probability of one sequence of named categories, numbered from 0."""
        sequence = self._outcomes(outcomes)
        return answer(lambda: self._sequence_probability(sequence), self._digits)

    def _outcomes(self, outcomes: Iterable[int]) -> Labels:
        """Discovered species are renumbered t, t + 1, ... in order of discovery."""
        t = self._categories("sequence_probability")
        sequence = category_numbers(outcomes, "the outcomes", None if self._open_ended else t)
        if not (self._open_ended and isinstance(t, int)):
            return sequence
        found: dict[int, int] = {}
        return tuple(x if x < t else found.setdefault(x, t + len(found)) for x in sequence)

    def _sequence_probability(self, sequence: Labels) -> Value:
        if not self._exchangeable:
            return sums.probability_along(self._sequence_process(), sequence)
        tally = Counter(sequence)
        return self._evidence(Seen(tuple(tally.values()), tuple(tally))) if tally else ONE

    def counts_probability(self, counts: Any) -> Any:
        """The probability of one frequency vector of named categories, in any order of arrival."""
        t = self._categories("counts_probability")
        if nameless(counts) is not None:
            raise TypeError(f"{brief(counts)} names no categories: use sampling_formula for it")
        labels, listed = checked_counts(counts)
        if isinstance(t, int) and len(listed) > t and not self._open_ended and labels is None:
            if any(count != 0 for count in listed[t:]):
                return answer(lambda: ZERO, self._digits)
            listed = listed[:t]
        seen = self._named(counts, labels, listed)
        return answer(lambda: self._counts_probability(seen), self._digits)

    def _counts_probability(self, seen: Seen) -> Value:
        if not self._exchangeable:
            return self._summed_probability(seen)
        assert seen.categories is not None
        t = self._t if isinstance(self._t, int) else max(seen.categories, default=0) + 1
        placed = sorted(zip(seen.categories, seen.counts, strict=True), key=lambda pair: pair[0])
        found = [count for category, count in placed if category >= t and count != 0]
        # Discovered species are in order of discovery, so each must come before all later ones.
        later = accumulate(reversed(found), lambda a, b: total([a, b]))
        in_order = product(
            ONE * count / rest for count, rest in zip(found[::-1], later, strict=True)
        )
        orders = factorial(seen.n) / product(factorial(count) for count in seen.counts)
        return orders * in_order * (self._evidence(seen) if seen.k else ONE)

    def sequences(self, n: int) -> Distribution[Labels]:
        """The law of the sequence of n named outcomes: Carnap's state descriptions."""
        self._categories("sequences")
        n = to_integer(n, "n")

        def mass(sequence: Labels) -> Value:
            fits = len(sequence) == n and sequence == self._outcomes(sequence)
            return self._sequence_probability(sequence) if fits else ZERO

        formulas = LazyLaw(
            "sequence",
            lambda: self._sequence_pairs(n),
            lambda x: category_numbers(x, "the outcomes", None if self._open_ended else self._t),
            mass if self._exchangeable else None,
            self._estimate(n, Dependence.HISTORY),
        )
        return self._law(formulas, "sequences", n)

    def frequencies(self, n: int) -> Distribution[Sizes]:
        """The law of the frequency vector of n outcomes: Carnap's structure descriptions."""
        self._categories("frequencies")
        n = to_integer(n, "n")

        def pairs() -> Pairs[Sizes]:
            if self._exchangeable and not self._open_ended:
                t = self._listable_categories()
                count = comb(n + t - 1, min(n, t - 1, 100))
                job, cheaper = "Listing the frequency vectors", "Ask for one .pmf(x)"
                require(job, cheaper, memory=count * (600 + 8 * t + n), steps=count * (50 + 5 * t))
                vectors = [(counts, mass(counts)) for counts in _compositions(n, t)]
                sums.refuse_negative(p for _, p in vectors)
                return vectors
            found = sums.masses(self._sequence_process(), n)
            vectors = grouped((node.sizes, p) for node, p in found)
            return sorted(vectors, key=lambda pair: pair[0], reverse=True)

        def read(counts: Any) -> Sizes:
            seen = self._named(counts, *checked_counts(counts))
            placed = dict(zip(seen.categories or (), seen.whole_counts(), strict=True))
            t = self._listable_categories()
            found = [placed[c] for c in sorted(placed) if c >= t and placed[c]]
            return (*(placed.get(category, 0) for category in range(t)), *found)

        def mass(counts: Sizes) -> Value:
            return self._counts_probability(by_category(counts)) if sum(counts) == n else ZERO

        direct = mass if self._exchangeable else None
        formulas = LazyLaw(
            "frequencies", pairs, read, direct, self._estimate(n, Dependence.ORDERED)
        )
        return self._law(formulas, "frequencies", n)

    def _estimate(self, n: int, dependence: Dependence) -> float:
        listable = isinstance(self._t, int) and self._t <= 1000
        return class_estimate(self._sequence_process(), n, dependence) if listable else float("inf")

    def sample_sequence(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """A random tuple of n named outcomes, or with `size` an array with one draw a row."""
        self._categories("sample_sequence")
        outcomes = self._sampled(self._draw_sequences, n, size, seed)
        return outcomes if size is not None else tuple(outcomes[0].tolist())

    def _sampled(self, draw: Callable[..., Any], n: Any, size: Any, seed: Any) -> Any:
        import numpy as np

        n, rows = to_integer(n, "n"), 1 if size is None else to_integer(size, "size")
        self._needs_numbers("sampling")
        rng = np.random.default_rng(seed)
        require(
            "This sample",
            "Use a smaller n, or draw in batches",
            memory=4 * max(n, 1) * max(rows, 1),
        )
        return draw(n, rows, rng) if n and rows else np.zeros((rows, n), np.int32)


def _compositions(n: int, t: int) -> Iterator[Sizes]:
    """The ways to put t − 1 bars among n stars, in decreasing order."""
    for bars in reversed(list(combinations(range(n + t - 1), t - 1))):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, n + t - 1)))
