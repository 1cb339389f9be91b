"""Verifying Johnson's rule in t and α, and enumerating partitions."""

from collections import Counter
from fractions import Fraction
from functools import partial
from math import factorial, prod

import flint
import sympy
from sympy.utilities.iterables import multiset_partitions

import exchangeable as ex
from benchmarks.harness import Race
from exchangeable import alpha, k, n, n_j, sigma, t, theta


def johnson():
    return ex.Johnson(t, alpha)


def johnson_typed_in():
    return ex.Rule(old=(n_j + alpha) / (n + t * alpha), new=(t - k) * alpha / (n + t * alpha))


def library(model, size, method, clock):
    with clock:
        report = ex.verify(model(), size, method)
    return bool(report)


def with_sympy(size, clock):
    """The product along every history, reduced by `cancel`, then the three claims."""
    holds, before = True, {}
    with clock:
        for m in range(1, size + 1):
            law, by_shape, sums = {}, {}, Counter()
            for blocks in multiset_partitions(list(range(m))):
                labels = tuple(next(j for j, b in enumerate(blocks) if i in b) for i in range(m))
                probability = sympy.S.One
                for time in range(1, m):
                    seen, species = labels[:time].count(labels[time]), len(set(labels[:time]))
                    weight = seen + alpha if seen else (t - species) * alpha
                    probability *= weight / (time + t * alpha)
                law[labels] = probability = sympy.cancel(probability)
                shape = tuple(sorted(map(len, blocks)))
                holds &= by_shape.setdefault(shape, probability) == probability
                sums[labels[:-1]] += probability
            holds &= all(sympy.cancel(sums[x] - p) == 0 for x, p in before.items())
            before = law
    return holds


def with_flint(size, clock):
    """Numerators only, since all partitions of one size share a denominator."""
    with clock:
        context = flint.fmpz_mpoly_ctx.get(("t", "a"), "lex")
        (t, a), by_shape = context.gens(), {}

        def holds_from(sizes, m, numerator):
            holds = by_shape.setdefault(tuple(sorted(sizes)), numerator) == numerator
            if m == size:
                return holds
            after = [numerator * (count + a) for count in sizes]
            after.append(numerator * ((t - len(sizes)) * a))
            holds &= sum(after) == numerator * (m + t * a)
            for j, count in enumerate(sizes):
                holds &= holds_from((*sizes[:j], count + 1, *sizes[j + 1 :]), m + 1, after[j])
            return holds & holds_from((*sizes, 1), m + 1, after[-1])

        return holds_from((1,), 1, context.constant(1))


def pitman_yor():
    return ex.PitmanYor(theta, sigma)


def ewens_of_sizes(sizes):
    return Fraction(prod(factorial(size - 1) for size in sizes), factorial(sum(sizes)))


def users_law():
    return ex.Law(lambda partition: ewens_of_sizes(partition.sizes))


def with_dictionaries(size, clock):
    """The same function on every set partition, then the three claims."""
    holds, before = True, {(): 1}
    with clock:
        for _ in range(size):
            law, by_shape = {}, {}
            for start, probability in before.items():
                children = [(*start, label) for label in range(max(start, default=-1) + 2)]
                for labels in children:
                    sizes = tuple(Counter(labels).values())
                    law[labels] = value = ewens_of_sizes(sizes)
                    holds &= by_shape.setdefault(tuple(sorted(sizes)), value) == value >= 0
                holds &= sum(law[labels] for labels in children) == probability
            before = law
    return holds


def count(partitions, size, clock):
    with clock:
        return sum(1 for _ in partitions(size))


def rows(size, clock):
    with clock:
        return len(ex.set_partition_array(size))


def sympy_partitions(size):
    return multiset_partitions(list(range(size)))


def itertools_partitions(size):
    from more_itertools import set_partitions

    return set_partitions(range(size))


def verifying(job, model, size, method, peer, target):
    return Race(job, peer[0], target, partial(library, model, size, method), peer[1])


SYMPY = "SymPy, `cancel`", partial(with_sympy, 7)
LOOP = "FLINT loop at n = 11", partial(with_flint, 11)
DICTIONARIES = "A loop with dictionaries", partial(with_dictionaries, 10)
ENUMERATORS = {"SymPy": sympy_partitions, "more-itertools": itertools_partitions}
RACES = [
    verifying("Verify Johnson(t, α), n = 7", johnson, 7, "enumerate", SYMPY, 300),
    verifying("The same, n = 11", johnson, 11, "enumerate", LOOP, 50),
    verifying("The same as a user's `Rule`, n = 11", johnson_typed_in, 11, "enumerate", LOOP, 50),
    verifying("Verify Johnson(t, α), n = 13", johnson, 13, "enumerate", LOOP, 1),
    verifying("The same by classes, n = 30", johnson, 30, "classes", LOOP, 2),
    verifying("Verify PitmanYor(θ, σ) by classes, n = 30", pitman_yor, 30, "classes", LOOP, 8),
    verifying("Verify a user's `Law`, n = 10", users_law, 10, "enumerate", DICTIONARIES, 1.5),
    *(
        Race(job, peer, target, ours, partial(count, theirs, 11))
        for job, target, ours in [
            ("`set_partitions(11)`", 2, partial(count, ex.set_partitions, 11)),
            ("`set_partition_array(11)`", 30, partial(rows, 11)),
        ]
        for peer, theirs in ENUMERATORS.items()
    ),
]
