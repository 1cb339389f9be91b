"""Every family from its definition, in Fractions, with none of the library's code."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction as F
from functools import cache
from itertools import permutations, product
from math import factorial, prod
from types import SimpleNamespace

import sympy
from sympy import rf

import exchangeable as ex
from exchangeable import k, n, n_j


@cache
def histories(size):
    """Every set partition, as labels in order of appearance."""
    if size == 0:
        return [()]
    return [(*h, label) for h in histories(size - 1) for label in range(len(set(h)) + 1)]


def sizes_of(labels):
    return tuple(Counter(labels).values())


def by_rule(row):
    """`row(sizes)` gives the k + 1 next probabilities."""

    def law(labels):
        probability = F(1)
        for time in range(1, len(labels)):
            probability *= probability and row(sizes_of(labels[:time]))[labels[time]]
        return probability

    return law


def by_formulas(old, new):
    return by_rule(lambda s: [*(old(x, sum(s), len(s)) for x in s), new(sum(s), len(s))])


def polya(weights, step=1):
    def sequence(outcomes):
        return prod(
            F(weights[x] + step * outcomes[:time].count(x)) / (sum(weights) + step * time)
            for time, x in enumerate(outcomes)
        )

    return sequence


def unnamed(t, sequence):
    def law(labels):
        namings = permutations(range(t), len(set(labels)))
        return sum((sequence(tuple(names[x] for x in labels)) for names in namings), F(0))

    return law


def coloured(weights, diffuse, step):
    """Each block has its own colour, or none."""

    def along(labels, colours):
        probability = F(1)
        for time, label in enumerate(labels):
            seen, colour = labels[:time].count(label), colours[label]
            uncoloured = step * seen if seen else diffuse
            weight = uncoloured if colour is None else weights[colour] + step * seen
            probability *= F(weight) / (sum(weights) + diffuse + step * time)
        return probability

    def law(labels):
        choices = product([None, *range(len(weights))], repeat=len(set(labels)))
        distinct = (c for c in choices if all(x is None or c.count(x) == 1 for x in c))
        return sum(along(labels, colours) for colours in distinct)

    return law


def pitman_yor(theta, sigma):
    return by_formulas(
        lambda x, n, k: F(x - sigma) / (n + theta), lambda n, k: F(theta + k * sigma) / (n + theta)
    )


def gnedin(gamma):
    return by_formulas(
        lambda x, n, k: (x + 1) * (n - k + gamma) / (n * (n + gamma)),
        lambda n, k: k * (k - gamma) / (n * (n + gamma)),
    )


def mixed(*parts):
    return lambda x: sum(weight * law(x) for weight, law in parts)


def beta_coin(a, b):
    def sequence(outcomes):
        heads, tails = outcomes.count(0) + a - 1, outcomes.count(1) + b - 1
        integral = F(factorial(heads) * factorial(tails), factorial(heads + tails + 1))
        return integral * F(factorial(a + b - 1), factorial(a - 1) * factorial(b - 1))

    return sequence


def hoppe_row(x):
    return lambda sizes: [size / (sum(sizes) + x) for size in (*sizes, x)]


def polya_row(x):
    return lambda seen: [(seen.count(i) + w) / (len(seen) + x + 3) for i, w in enumerate([x, 1, 2])]


def hoppe_law(x):
    def law(partition):
        blocks = prod(factorial(size - 1) * x for size in partition.sizes)
        return blocks / prod(x + i for i in range(partition.n))

    return law


@dataclass(frozen=True)
class Family:
    """Functions of one parameter x between 0 and 1, which may be a symbol in `model`."""

    name: str
    model: object
    law: object = None
    t: int | None = None
    sequence: object = None

    def oracle(self, x):
        return cache(self.law(x) if self.law else unnamed(self.t, self.sequence(x)))


def named(name, model, t, sequence):
    return Family(name, model, t=t, sequence=sequence)


def symmetrized(t, sequence):
    renamings = list(permutations(range(t)))
    return lambda x: sum(sequence(tuple(r[i] for i in x)) for r in renamings) / len(renamings)


def hintikka(x):
    widths = [[2, 0, 0], [2, 2, 0], [2, 2, 2]]
    laws = [symmetrized(3, polya(weights)) for weights in widths]
    return mixed(*zip([x / 2, x / 2, 1 - x], laws, strict=True))


def integrated(x):
    p = ex.sigma
    return ex.Mixture(
        [
            (x, ex.Multinomial([p, 1 - p]).integrate(p, p * (1 - p) ** 2, (0, 1))),
            (1 - x, ex.Laplace(2)),
        ]
    )


FAMILIES = [
    Family("Ewens", lambda x: ex.Ewens(3 * x), lambda x: pitman_yor(3 * x, 0)),
    Family("PitmanYor", lambda x: ex.PitmanYor(2, x), lambda x: pitman_yor(2, x)),
    Family("PitmanYor, theta 0", lambda x: ex.PitmanYor(0, x), lambda x: pitman_yor(0, x)),
    Family(
        "PitmanYor, theta < 0", lambda x: ex.PitmanYor(-x / 2, x), lambda x: pitman_yor(-x / 2, x)
    ),
    Family("PitmanYor, sigma 0", lambda x: ex.PitmanYor(x, 0), lambda x: pitman_yor(x, 0)),
    Family(
        "PitmanYor, sigma < 0",
        lambda x: ex.PitmanYor(3 * x, -x),
        lambda x: unnamed(3, polya([x] * 3)),
    ),
    Family("Gnedin", ex.Gnedin, gnedin),
    named("Laplace", lambda x: ex.Laplace(3), 3, lambda x: polya([1] * 3)),
    named("Johnson", lambda x: ex.Johnson(4, x), 4, lambda x: polya([x] * 4)),
    named("Johnson, t 1", lambda x: ex.Johnson(1, x), 1, lambda x: polya([x])),
    named("Carnap", lambda x: ex.Carnap(2, x), 2, lambda x: polya([x / 2] * 2)),
    named("Carnap, oo", lambda x: ex.Carnap(3, ex.oo), 3, lambda x: polya([1] * 3, 0)),
    named("Dirichlet", lambda x: ex.Dirichlet([x, 2, 2]), 3, lambda x: polya([x, 2, 2])),
    named(
        "Multinomial", lambda x: ex.Multinomial([x, 0, 1 - x]), 3, lambda x: polya([x, 0, 1 - x], 0)
    ),
    named(
        "symmetrized",
        lambda x: ex.Dirichlet([x, 1, 2]).symmetrized(),
        3,
        lambda x: symmetrized(3, polya([x, 1, 2])),
    ),
    named(
        "Mixture, named",
        lambda x: ex.Mixture([(x, ex.Johnson(3, 2)), (1 - x, ex.Dirichlet([1, x, 1]))]),
        3,
        lambda x: mixed((x, polya([2] * 3)), (1 - x, polya([1, x, 1]))),
    ),
    named(
        "integrate", integrated, 2, lambda x: mixed((x, beta_coin(2, 3)), (1 - x, beta_coin(1, 1)))
    ),
    named(
        "SequenceRule", lambda x: ex.SequenceRule(3, polya_row(x)), 3, lambda x: polya([x, 1, 2])
    ),
    named(
        "SequenceLaw",
        lambda x: ex.SequenceLaw(2, lambda s: x ** s.count(0) * (1 - x) ** s.count(1)),
        2,
        lambda x: polya([x, 1 - x], 0),
    ),
    Family("DeMorgan", lambda x: ex.DeMorgan(2, x), lambda x: coloured([1, 1], x, 1)),
    Family("DeMorgan, t 0", lambda x: ex.DeMorgan(0, x), lambda x: pitman_yor(x, 0)),
    Family(
        "Paintbox",
        lambda x: ex.Paintbox([x / 2, x / 4, x / 4]),
        lambda x: coloured([x / 2, x / 4, x / 4], 1 - x, 0),
    ),
    Family(
        "Paintbox, no dust", lambda x: ex.Paintbox([x, 1 - x]), lambda x: coloured([x, 1 - x], 0, 0)
    ),
    Family("Paintbox, all dust", lambda x: ex.Paintbox([]), lambda x: coloured([], 1, 0)),
    Family(
        "Mixture",
        lambda x: ex.Mixture([(x, ex.Ewens(2)), (1 - x, ex.Laplace(2))]),
        lambda x: mixed((x, pitman_yor(2, 0)), (1 - x, unnamed(2, polya([1, 1])))),
    ),
    Family(
        "PoissonDirichlet",
        lambda x: ex.PoissonDirichlet(x).paintbox_mixture(),
        lambda x: pitman_yor(x, 0),
    ),
    Family(
        "limit",
        lambda x: ex.limit(ex.Johnson(ex.t, x / ex.t), ex.t, ex.oo),
        lambda x: pitman_yor(x, 0),
    ),
    Family(
        "limit of a mixture",
        lambda x: ex.limit(
            ex.Mixture([(x, ex.Ewens(ex.theta)), (1 - x, ex.Ewens(1))]), ex.theta, ex.oo
        ),
        lambda x: mixed((x, coloured([], 1, 0)), (1 - x, pitman_yor(1, 0))),
    ),
    Family(
        "Rule",
        lambda x: ex.Rule(
            old=(n_j + 1) * (n - k + x) / (n * (n + x)), new=k * (k - x) / (n * (n + x))
        ),
        gnedin,
    ),
    Family(
        "Rule.proportional",
        lambda x: ex.Rule.proportional(old=n_j - x, new=1 + x * k),
        lambda x: pitman_yor(1, x),
    ),
    Family(
        "Rule.from_function",
        lambda x: ex.Rule.from_function(hoppe_row(x)),
        lambda x: pitman_yor(x, 0),
    ),
    Family(
        "EPPF",
        lambda x: ex.EPPF(lambda sizes: hoppe_law(x)(SimpleNamespace(sizes=sizes, n=sum(sizes)))),
        lambda x: pitman_yor(x, 0),
    ),
    Family(
        "Gibbs",
        lambda x: ex.Gibbs(
            sympy.factorial(k - 1)
            * rf(1 - x, k - 1)
            * rf(x, n - k)
            / (rf(1, n - 1) * rf(1 + x, n - 1)),
            -1,
        ),
        gnedin,
    ),
    Family(
        "Gibbs, a function",
        lambda x: ex.Gibbs(
            lambda n, k: sum(
                F(1, 2) * prod(a + i * x for i in range(1, k)) / prod(range(a + 1, a + n))
                for a in (1, 3)
            ),
            x,
        ),
        lambda x: mixed((F(1, 2), pitman_yor(1, x)), (F(1, 2), pitman_yor(3, x))),
    ),
    named("Hintikka", lambda x: ex.Hintikka(3, [x / 2, x / 2, 1 - x], 2), 3, hintikka),
    Family("Law", lambda x: ex.Law(hoppe_law(x)), lambda x: pitman_yor(x, 0)),
]
