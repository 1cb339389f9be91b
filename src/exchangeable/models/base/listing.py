"""The laws of whole outcomes: partitions, partition vectors, sequences and frequency vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from math import comb, inf
from typing import Any, Protocol

from flint import arb

from exchangeable.closed_forms.given_species import abundances_given_species
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw, Orders, Pairs, grouped
from exchangeable.histories import sums
from exchangeable.histories.process import Dependence, Labels, Sizes
from exchangeable.histories.walk import class_estimate
from exchangeable.models.base.data import (
    category_numbers,
    labelled,
    read_data,
    read_outcomes,
    without_names,
)
from exchangeable.models.base.definition import Definition
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.real import DEFAULT_DIGITS, to_operand
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import falling, nonzero
from exchangeable.numbers.values import ONE, ZERO, Value, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import arrangements, set_partition_estimate, shape_estimate
from exchangeable.partitions.enumeration import integer_partitions, set_partitions
from exchangeable.partitions.seen import Seen, by_category
from exchangeable.partitions.set_partition import SetPartition, from_labels

_SMALLER = "Use a smaller n"


class Probabilities(Protocol):
    """A model, as the generic routes see it."""

    @property
    def definition(self) -> Definition: ...

    def _evidence(self, seen: Seen, summed: bool = False) -> Value: ...


def abundances(model: Probabilities, n: int) -> LazyLaw[Abundances]:
    def read(x: Any) -> Abundances:
        found = Abundances.from_counts(x)
        if found.n != n and without_names(x) is None:
            raise ValueError(
                f"the counts {brief(x)} sum to {found.n}, not n = {n}: for a partition vector "
                "(a_1, a_2, ...), give ex.Abundances.from_vector(...)"
            )
        return found

    def mass(a: Abundances) -> Value:
        return model._evidence(Seen.of_shape(a.items()), summed=True) if a.n == n else ZERO

    cheaper = _SMALLER + ", or ask for one .pmf(x)" * model.definition.exchangeable
    pairs = partial(abundance_pairs, model, n, cheaper)
    return LazyLaw("abundances", pairs, read, _direct(model, mass), shape_estimate(n))


def given_species(
    model: Probabilities, law: LazyLaw[Abundances], n: int, k: int
) -> LazyLaw[Abundances]:
    """The law of the abundances, given that there are k species."""
    if (sigma := model.definition.discount) is not None:
        return replace(abundances_given_species(n, k, sigma), read=law.read)

    def pairs() -> Pairs[Abundances]:
        return _normalized([(a, p) for a, p in law.pairs() if a.k == k])

    return LazyLaw(law.name, pairs, law.read, size=law.size, coordinates=range(1, n + 1))


def _normalized(pairs: Pairs[Any]) -> Pairs[Any]:
    scale = ONE / total(p for _, p in pairs)
    return [(x, p * scale) for x, p in pairs]


def abundance_pairs(model: Probabilities, n: int, cheaper: str = _SMALLER) -> Pairs[Abundances]:
    count = shape_estimate(n)
    steps = count * (20 + model.definition.cost(min(n, 1000)))
    require("Listing the partition vectors", cheaper, memory=count * 1500, steps=steps)
    if model.definition.exchangeable or not n:
        shapes = list(integer_partitions(n))
        masses = [
            model._evidence(Seen.of_shape(a.items()), summed=True)
            for a in tracked(shapes, "listing")
        ]
        return list(zip(shapes, _checked(model, masses), strict=True))
    found = sums.masses(model.definition.process(), n)
    by_shape = dict(grouped((tuple(sorted(node.sizes)), p) for node, p in found))
    return [(a, by_shape[a.counts[::-1]]) for a in integer_partitions(n)]


def partitions(model: Probabilities, n: int) -> LazyLaw[SetPartition]:
    def mass(x: SetPartition) -> Value:
        return model._evidence(Seen.of_history(x.labels)) if x.n == n else ZERO

    pairs = partial(partition_pairs, model, n)
    return LazyLaw(
        "partition", pairs, as_partition, _direct(model, mass), set_partition_estimate(n)
    )


def as_partition(x: Any) -> SetPartition:
    return x if isinstance(x, SetPartition) else SetPartition(x)


def partition_pairs(model: Probabilities, n: int) -> Pairs[SetPartition]:
    if not model.definition.exchangeable:
        return [(from_labels(labels), p) for labels, p in label_pairs(model, n)]
    _require_partitions(n, "Use abundances(n), sample(n) or one .pmf(x)")
    eppf = {a.counts[::-1]: p / arrangements(a.items()) for a, p in abundance_pairs(model, n)}
    return [(x, eppf[tuple(sorted(x.sizes))]) for x in set_partitions(n)]


def label_pairs(model: Probabilities, n: int) -> Pairs[Labels]:
    _require_partitions(n, "Use a smaller n, or give a formula of the block sizes to ex.EPPF")
    return [(x.labels, p) for x, p in sums.masses(model.definition.process(), n, merging=False)]


def posterior(
    prior: Distribution[SetPartition], likelihood: Callable[[SetPartition], Any]
) -> Distribution[SetPartition]:
    weights = {x: to_operand(likelihood(x), f"the likelihood of {x}") for x in prior.support()}
    for partition, weight in weights.items():
        if negative(weight):
            raise ValueError(f"the likelihood of {partition} is negative: is it a logarithm?")
    if not any(map(nonzero, weights.values())):
        raise ValueError("the likelihood is 0 for every partition that the model allows")

    def pairs() -> Pairs[SetPartition]:
        every = prior._formulas.all_pairs()
        return _normalized([(x, p * weights[x]) for x, p in every if x in weights])

    inexact = any(isinstance(weight, arb) for weight in weights.values())
    law = LazyLaw("partition", pairs, as_partition, size=len(weights))
    return Distribution._from_formulas(law, prior._digits or (DEFAULT_DIGITS if inexact else None))


def sequences(model: Probabilities, n: int) -> LazyLaw[Any]:
    categories = model.definition.require_categories("sequences")

    def pairs() -> Pairs[Any]:
        return [(labelled(categories, x), p) for x, p in sequence_pairs(model, n)]

    def read(x: Any) -> tuple[Any, ...]:
        return labelled(categories, category_numbers(categories, x, "the outcomes"))

    def mass(x: tuple[Any, ...]) -> Value:
        sequence = read_outcomes(categories, x)
        fits = len(x) == n and labelled(categories, sequence) == x
        return model._evidence(Seen.of_history(sequence, names=True)) if fits else ZERO

    size = _class_estimate(model, n, Dependence.HISTORY)
    return LazyLaw("sequence", pairs, read, _direct(model, mass), size)


def sequence_pairs(model: Probabilities, n: int) -> Pairs[Labels]:
    found = sums.masses(model.definition.process(names=True), n, merging=False)
    return [(node.labels, p) for node, p in found]


def frequencies(model: Probabilities, n: int) -> LazyLaw[Sizes]:
    categories = model.definition.require_categories("frequencies")

    def read(counts: Any) -> Sizes:
        seen, t = read_data(model.definition, counts).seen, categories.listed
        if not seen.named:
            raise TypeError(f"{brief(counts)} names no categories: use abundances(n) for it")
        placed = dict(zip(seen.by_category, seen.whole_counts(), strict=True))
        found = [placed[j] for j in sorted(placed) if j >= t and placed[j]]
        return (*(placed.get(j, 0) for j in range(t)), *found)

    def mass(counts: Sizes) -> Value:
        return model._evidence(by_category(counts), summed=True) if sum(counts) == n else ZERO

    def joint_moment(orders: Orders) -> Value:
        """Any distinct times have the same chance of these categories."""
        one = Seen(orders.values(), tuple(orders))
        return falling(n, one.n) * model._evidence(one)

    labels, t = categories.labels, categories.t
    name = f"frequencies ({', '.join(map(str, labels))})" if labels else "frequencies"
    size = _class_estimate(model, n, Dependence.ORDERED)
    law = LazyLaw(name, lambda: frequency_pairs(model, n), read, _direct(model, mass), size)
    coordinates = range(t) if isinstance(t, int) else None
    return replace(law, coordinates=coordinates, joint_moment=_direct(model, joint_moment))


def frequency_pairs(model: Probabilities, n: int) -> Pairs[Sizes]:
    categories = model.definition.require_categories("frequencies")
    if model.definition.exchangeable and not categories.open_ended:
        _require_vectors(n, categories.listed, model.definition.digits)
        vectors = list(_compositions(n, categories.listed))
        masses = [model._evidence(by_category(x), summed=True) for x in tracked(vectors, "listing")]
        return list(zip(vectors, _checked(model, masses), strict=True))
    found = sums.masses(model.definition.process(names=True), n)
    return sorted(grouped((x.sizes, p) for x, p in found), key=lambda pair: pair[0], reverse=True)


def _compositions(n: int, t: int) -> Iterator[Sizes]:
    """The ways to put t − 1 bars among n stars, in decreasing order."""
    for bars in reversed(list(combinations(range(n + t - 1), t - 1))):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, n + t - 1)))


def _direct(model: Probabilities, mass: Callable[[Any], Value]) -> Callable[[Any], Value] | None:
    """Of any other model, one probability is given only once the whole law is seen to be one."""
    return mass if model.definition.exchangeable else None


def _checked(model: Probabilities, masses: list[Value]) -> list[Value]:
    if model.definition.from_user:
        sums.require_law(masses)
    else:
        sums.refuse_negative(masses)
    return masses


def _require_partitions(n: int, cheaper: str) -> None:
    require("Listing the set partitions", cheaper, memory=set_partition_estimate(n) * 600)


def _require_vectors(n: int, t: int, digits: int | None) -> None:
    count = comb(n + t - 1, min(n, t - 1, 100))
    each = 900 + 8 * t + (digits or n)
    job, cheaper = "Listing the frequency vectors", "Ask for one .pmf(x), or for count(j, n)"
    require(job, cheaper, memory=count * each, steps=count * (50 + 5 * t))


def _class_estimate(model: Probabilities, n: int, dependence: Dependence) -> float:
    t = model.definition.require_categories("this law").t
    if not isinstance(t, int) or t > 1000:
        return inf
    return class_estimate(model.definition.process(names=True), n, dependence)


NOTHING: LazyLaw[int] = LazyLaw("", lambda: [(0, ONE)], bounds=(0, 0))
"""The law of a count that is certainly 0."""
