"""Laws of species counts for an urn with colours, by inclusion and exclusion over the colours.

The urn is Blackwell and MacQueen's (1973). Of m draws from a whole weight w, none is of a set of
colours of weight v with probability (w − v)_m/(w)_m.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import comb, inf, prod

from exchangeable.closed_forms.integer_laws import (
    definite,
    from_binomial_moments,
    from_leading_terms,
    largest_block_law,
    require_series,
    zero_below,
)
from exchangeable.closed_forms.two_parameter import labelled_blocks
from exchangeable.closed_forms.urn import Kinds, Urn, grouped_kinds
from exchangeable.distribution.lazy_law import LazyLaw, Orders, grouped
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import (
    Series,
    gibbs_sum,
    multiply,
    relative_rising,
    rising_coefficients,
)
from exchangeable.numbers.special import (
    Count,
    binomial,
    factorial,
    falling,
    power,
    rising,
    rising_ratio,
    whole,
)
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, total, working
from exchangeable.partitions.counting import Shape

_FEW_SUBSETS = 3000


def subset_estimate(kinds: Kinds, most: int) -> float:
    """At most how many classes `subsets` finds."""
    if len(kinds) > 60 and most > 60:
        return inf
    options = [min(count, most) + 1 if isinstance(count, int) else most + 1 for _, count in kinds]
    return min(prod(options), comb(len(kinds) + most, min(most, len(kinds))))


def _require_subsets(kinds: Kinds, most: int, each: int) -> None:
    count = subset_estimate(kinds, most)
    require(
        "Summing over sets of colours", "Use a smaller n", steps=each * count, memory=500 * count
    )


def subsets(
    kinds: Kinds, most: int, factor: Callable[[Value], Value] = lambda _: ONE
) -> list[tuple[tuple[int, Value], Value]]:
    """For each size up to `most` and total weight, the sum over such sets of ∏ factor(weight)."""
    _require_subsets(kinds, most, 100)
    most = min(most, sum(count if isinstance(count, int) else most for _, count in kinds))
    by_size: list[list[tuple[Value, Value]]] = [[(ZERO, ONE)], *([] for _ in range(most))]
    for weight, count in kinds:
        each = factor(weight)
        takes = range(1, min(count, most) + 1 if isinstance(count, int) else most + 1)
        options = [(i, weight * i, binomial(count, i) * power(each, i)) for i in takes]
        for size in reversed(range(most)):
            for mass, value in by_size[size]:
                for i, more, times in options[: most - size]:
                    by_size[size + i].append((mass + more, value * times))
    return grouped(((i, mass), x) for i, found in enumerate(by_size) for mass, x in found)


def _growth(weight: Value, step: int, length: int) -> Series:
    """The series of rising(weight, r, step)/r! over r ≥ 0."""
    terms = [working(ONE)]
    for r in range(length - 1):
        terms.append(terms[-1] * (weight + step * r) / (r + 1))
    return terms


@dataclass(frozen=True)
class Discoveries:
    """The species that first appear in m draws."""

    unseen: Kinds
    diffuse: Value
    step: int
    weight: Value
    """Of the whole urn, with the data."""
    m: Count

    @cached_property
    def _colours(self) -> Count:
        return whole(total(count for _, count in self.unseen))

    @cached_property
    def _old(self) -> Value:
        return self.weight - total(
            [self.diffuse, *(weight * count for weight, count in self.unseen)]
        )

    def law(self) -> LazyLaw[int]:
        greatest = self.m
        if self.diffuse == ZERO and isinstance(self._colours, int):
            greatest = min(self.m, self._colours) if isinstance(self.m, int) else self._colours
        return from_leading_terms("new species", greatest, self._leading, self._factorial_moment)

    def _factorial_moment(self, r: int) -> Value:
        """From E[z**J], the sum over sets S of colours that stay unseen, at z = 1 + y."""
        terms = []
        for (size, mass), ways in subsets(self.unseen, r):
            rest = self.weight - mass
            missed = rising_ratio(rest, self.m, self.weight, self.m, self.step)
            found = relative_rising(rest, self.diffuse, self.m, self.step, r - size + 1)
            others = whole(self._colours - size)
            top = total(x * binomial(others, r - size - j) for j, x in enumerate(found))
            terms.append((-1) ** size * ways * missed * top)
        return total(terms) * factorial(r)

    def _diffuse_counts(self, old: Value, m: int, length: int) -> Series:
        """The weight of m draws from `old` and the diffuse part, by the species that they find."""
        if self.diffuse == ZERO or m == 0:
            return [rising(old, m, self.step)]
        length = min(length, m + 1)
        if self.step:
            row = rising_coefficients(old, m, length)
        else:
            row = [binomial(m, j) * power(old, m - j) for j in range(length)]
        return [x * power(self.diffuse, j) for j, x in enumerate(row)]

    def _leading(self, length: int) -> list[Value]:
        m = definite(self.m)
        few = subset_estimate(self.unseen, length - 1) <= max(_FEW_SUBSETS, m * m)
        found = self._by_subsets(m, length) if few else self._by_series(m, length)
        scale = rising(self.weight, m, self.step)
        return [total(terms) / scale for terms in found]

    def _by_subsets(self, m: int, length: int) -> list[list[Value]]:
        """Alternating sums over the sets of colours to which the draws are confined."""
        sets = subsets(self.unseen, length - 1)
        self._require_subsets(m, length, len(sets))
        found: list[list[Value]] = [[] for _ in range(length)]
        for (size, mass), ways in tracked(sets, "summing"):
            others, room = whole(self._colours - size), length - size
            signed = [(-1) ** j * ways * binomial(others, j) for j in range(room)]
            terms = multiply(signed, self._diffuse_counts(self._old + mass, m, room), room)
            for j, term in enumerate(terms, size):
                found[j].append(term)
        return found

    def _by_series(self, m: int, length: int) -> list[list[Value]]:
        """Positive sums, one colour at a time, in series whose powers count the draws."""
        self._require_series(m, length)
        by_colours: list[Series] = [[ONE, *[ZERO] * m]]
        for weight, count in tracked(self.unseen, "colouring"):
            drawn = [ZERO, *_growth(weight, self.step, m + 1)[1:]]
            for _ in range(definite(count)):
                more = [multiply(series, drawn, m + 1) for series in by_colours[: length - 1]]
                none: Series = [ZERO] * (m + 1)
                kept = zip([*by_colours[1:], none], more, strict=False)
                by_colours[1:] = [[x + y for x, y in zip(a, b, strict=True)] for a, b in kept]
        found: list[list[Value]] = [[] for _ in range(length)]
        for draws in range(m + 1):
            others = self._diffuse_counts(self._old, m - draws, length)
            for size, series in enumerate(by_colours[: draws + 1]):
                ways = series[draws] * falling(m, draws)
                for j, term in enumerate(others[: length - size], size):
                    found[j].append(ways * term)
        return found

    def _require_subsets(self, m: int, length: int, sets: int) -> None:
        each = 1000 if enclosing() else m * m.bit_length() * (1 if self.diffuse == ZERO else length)
        require("This law", NUMERIC_ROUTE, steps=sets * (length + each // 20))

    def _require_series(self, m: int, length: int) -> None:
        each = 10 * m if enclosing() else m * m * (1 + bit_size(self.weight)) // 4
        require("This law", NUMERIC_ROUTE, steps=definite(self._colours) * length * each)


def _colours_left(colours: Urn, shape: Shape) -> list[tuple[Kinds, Value]]:
    """Give these blocks distinct colours, or none. For each set left over, the blocks' weight."""
    ways: list[tuple[tuple[Count, ...], Value]] = [(tuple(a for _, a in colours.kinds), ONE)]
    for size, blocks in shape:
        *coloured, uncoloured = colours.block_weights(size)
        for _ in range(blocks):
            taken = [
                ((*left[:i], whole(left[i] - 1), *left[i + 1 :]), weight * left[i] * odds)
                for left, weight in ways
                for i, odds in enumerate(coloured[: len(left)])
            ]
            every = [*taken, *((left, weight * uncoloured) for left, weight in ways)]
            ways = grouped(pair for pair in every if pair[1] != ZERO)
    weights = [weight for weight, _ in colours.kinds]
    return [(grouped_kinds(zip(weights, left, strict=True)), p) for left, p in ways]


def unseen_colours(colours: Urn, shape: Shape) -> list[tuple[Kinds, Value]]:
    """Given blocks whose colours are hidden, the law of the colours that are left."""
    ways = _colours_left(colours, shape)
    evidence = total(p for _, p in ways)
    return [(left, p / evidence) for left, p in ways]


def joint_moment(colours: Urn, orders: Orders, n: Count) -> Value:
    """E ∏ (a_r)_order, in falling factorials: no other draw is of these blocks' colours."""
    blocks, taken = sum(orders.values()), sum(r * order for r, order in orders.items())
    if isinstance(n, int) and taken > n:
        return ZERO
    if len(orders) == 1:
        return blocks_moment(colours, min(orders), n, blocks) * factorial(blocks)
    _require_subsets(colours.kinds, blocks, 5 * blocks * (20 + len(colours.kinds)))
    by_weight = grouped(
        (total([colours.diffuse, *(weight * count for weight, count in left)]), p)
        for left, p in _colours_left(colours, list(orders.items()))
    )
    chance = total(
        p * rising_ratio(rest, whole(n - taken), colours.weight, n, colours.step)
        for rest, p in by_weight
    )
    return zero_below(taken, n, labelled_blocks(orders, n, lambda _: ONE) * chance)


def blocks_moment(colours: Urn, r: Count, n: Count, j: int) -> Value:
    """E[C(a_r, j)], summed over how many of the j blocks have colours."""
    step, found = colours.step, colours.block_weights(r)[-1] if colours.diffuse != ZERO else ZERO
    rest = whole(n - j * r)
    ways = labelled_blocks({r: j}, n, lambda _: ONE)
    chance = total(
        value
        * power(found, j - size)
        / factorial(j - size)
        * rising_ratio(colours.weight - mass, rest, colours.weight, n, step)
        for (size, mass), value in subsets(colours.kinds, j, lambda w: rising(w, r, step))
        if size == j or found != ZERO
    )
    return zero_below(j * r, n, ways * chance)


def species_seen(colours: Urn, r: Count, n: Count) -> LazyLaw[int]:
    greatest = n // r if isinstance(n, int) and isinstance(r, int) else n
    known = whole(total(count for _, count in colours.kinds))
    if isinstance(known, int) and (
        colours.diffuse == ZERO or (isinstance(r, int) and r > 1 and not colours.step)
    ):
        greatest = min(greatest, known) if isinstance(greatest, int) else known
    cost = partial(_moment_steps, colours, n, greatest)
    return from_binomial_moments("", greatest, partial(blocks_moment, colours, r, n), cost)


def _moment_steps(colours: Urn, n: Count, most: Count) -> float:
    size = definite(n)
    return subset_estimate(colours.kinds, definite(most)) * (50 + size * size.bit_length() / 8)


def largest_block(colours: Urn, n: Count) -> LazyLaw[int]:
    size, step = definite(n), colours.step

    def at_most(b: int) -> Value:
        series: Series = [ONE]
        for weight, count in colours.kinds:
            one = _growth(weight, step, b + 1)
            if count != 1:
                one = [
                    ONE,
                    *(
                        count * x
                        for x in gibbs_sum([ZERO, *one[1:]], ONE * count, -ONE, size + 1)[1:]
                    ),
                ]
            series = multiply(series, one, min(len(series) + len(one) - 1, size + 1))
        found: Series = [ONE, *[ZERO] * size]
        if colours.diffuse != ZERO:
            blocks: Series = [ZERO, *(ONE / r for r in range(1, b + 1 if step else 2))]
            found[1:] = [
                colours.diffuse * x for x in gibbs_sum(blocks, colours.diffuse, ZERO, size + 1)[1:]
            ]
        whole_sum = total(x * found[size - i] for i, x in enumerate(series))
        return whole_sum * factorial(size) / rising(colours.weight, size, step)

    bits = sum(bit_size(weight) for weight, _ in colours.kinds) + bit_size(colours.diffuse)
    cost = partial(require_series, size, bits)
    return largest_block_law(size, at_most, lambda r: blocks_moment(colours, r, n, 1), cost)
