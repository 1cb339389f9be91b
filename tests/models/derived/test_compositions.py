"""Models made from others, three deep, against brute force in Fractions.

The brute force takes a limit by a huge value, and an integral by a rule that is exact for
polynomials of the degrees that arise.
"""

import pickle
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction as F
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest
import sympy
from oracles import coloured, histories, mixed, pitman_yor, polya, sizes_of, symmetrized, unnamed

import exchangeable as ex

SIZE = 3
CLOSE = F(1, 10**10)
NODES = [F(i + 1, 15) for i in range(14)]


class Case(NamedTuple):
    model: object
    oracle: object
    """From the symbols' values to the probability of a sequence, or else of a set partition."""
    kind: object
    """Whether it has two categories ("named"), none ("plain"), or neither simply ("other")."""

    def on_partitions(self, at):
        return unnamed(2, self.oracle(at)) if self.kind == "named" else self.oracle(at)


def fraction(value):
    if isinstance(value, ex.Real):
        return F(format(value, ".14e")) if value != 0 else F(0)
    value = sympy.S(value)
    return F(int(value.p), int(value.q)) if value.is_Rational else F(str(value.evalf(30)))


def value_of(formula, at):
    return fraction(sympy.S(formula).xreplace({x: sympy.Rational(v) for x, v in at.items()}))


@cache
def quadrature():
    powers = sympy.Matrix([[sympy.Rational(x) ** i for x in NODES] for i in range(len(NODES))])
    moments = sympy.Matrix([sympy.Rational(1, i + 1) for i in range(len(NODES))])
    return list(zip(NODES, map(fraction, powers.LUsolve(moments)), strict=True))


def chance(rng, scope):
    """A number between 0 and 1, in every symbol of the scope."""
    found = sympy.Rational(rng.choice([1, 2]), 3) if not scope or rng.random() < 0.5 else 1
    for x, role in scope.items():
        bounded = [1 / (x + 1), x / (x + 1), (x + 1) / (2 * x + 3)]
        found *= rng.choice([x, 1 - x] if role == "integral" else bounded)
    return found


def family(rng, scope):
    u = chance(rng, scope)
    rest = {x: role for x, role in scope.items() if role != "integral"}
    v = 2 * chance(rng, rest)
    large = [x for x, role in scope.items() if role == "limit"]
    w = rng.choice([1, *large])
    choices = [
        (ex.Multinomial([u, 1 - u]), lambda of: polya([of(u), 1 - of(u)], 0), "named"),
        (ex.Paintbox([u / 2]), lambda of: coloured([of(u) / 2], 1 - of(u) / 2, 0), "plain"),
    ]
    if rest == scope:
        choices += [
            (ex.Dirichlet([v * w, w]), lambda of: polya([of(v * w), of(w)]), "named"),
            (ex.Johnson(2, v * w), lambda of: polya([of(v * w)] * 2), "named"),
            (ex.Ewens(v * w), lambda of: pitman_yor(of(v * w), 0), "plain"),
            (ex.PitmanYor(w, v / 3), lambda of: pitman_yor(of(w), of(v / 3)), "plain"),
            (ex.DeMorgan(1, v), lambda of: coloured([1], of(v), 1), "other"),
        ]
        if w != 1:  # It has no categories left once w has gone to its limit.
            choices += [(ex.Johnson(w, v / w), lambda of: pitman_yor(of(v), -of(v / w)), w)] * 2
    model, law, kind = rng.choice(choices)
    return Case(model, lambda at: cache(law(lambda x: value_of(x, at))), kind)


def renumbered(labels):
    order = list(dict.fromkeys(labels))
    return tuple(order.index(x) for x in labels)


def after(law, data, size):
    """The further labels, with their probabilities given the first."""
    whole = (h for h in histories(len(data) + size) if h[: len(data)] == data)
    return [(h[len(data) :], law(h) / law(data)) for h in whole]


def mixture(rng, depth, scope):
    weight = chance(rng, scope if rng.random() < 0.5 else {})
    a, b = composed(rng, depth - 1, scope), composed(rng, rng.randrange(depth), scope)
    kinds = {a.kind, b.kind} - {"plain"} if "named" not in (a.kind, b.kind) else {a.kind, b.kind}
    kind = "other" if len(kinds) > 1 else next(iter(kinds), "plain")

    def oracle(at):
        laws = [x.oracle(at) if kind == "named" else x.on_partitions(at) for x in (a, b)]
        return mixed((value_of(weight, at), laws[0]), (1 - value_of(weight, at), laws[1]))

    return Case(ex.Mixture([(weight, a.model), (1 - weight, b.model)]), oracle, kind)


def over_a_symbol(rng, depth, scope, role):
    name = rng.choice([x for x in "nxyzw" if x not in map(str, scope)])
    x = sympy.Symbol(name, positive=True, integer=role == "sum" or None)
    inner = composed(rng, depth - 1, scope | {x: role})
    if x not in inner.model.free_symbols:
        return inner._replace(oracle=lambda at: inner.oracle(at | {x: F(1, 2)}))
    if role == "limit":
        # An inner limit is taken first, so its symbol is by far the larger.
        at_zero = rng.random() < 0.3
        model = ex.limit(
            *((inner.model.subs(x, 1 / x), x, 0) if at_zero else (inner.model, x, ex.oo))
        )
        points = [(10 ** (20 * 4 ** list(scope.values()).count("limit")), F(1))]
    elif role == "subs":
        model, points = inner.model.subs(x, "2/5"), [(F(2, 5), F(1))]
    elif role == "sum":
        model, points = inner.model.sum_over(x, x, (1, 3)), [(i, F(i, 6)) for i in (1, 2, 3)]
    else:
        model = inner.model.integrate(x, x, (0, 1))
        points = [(node, 2 * node * weight) for node, weight in quadrature()]

    def oracle(at):
        return cache(mixed(*((weight, inner.oracle(at | {x: y})) for y, weight in points)))

    return Case(model, oracle, "plain" if inner.kind == x else inner.kind)


def conditioned(rng, inner):
    data = rng.choice([(0,), (0, 0), (0, 1)])
    model = inner.model.given(list(sizes_of(data)))

    def oracle(at):
        law = inner.oracle(at)
        if inner.kind == "named":
            return cache(lambda x: law(data + x) / law(data))
        return cache(lambda x: sum(p for h, p in after(law, data, len(x)) if renumbered(h) == x))

    return Case(model, oracle, "named" if inner.kind == "named" else "other")


def composed(rng, depth, scope):
    if depth == 0:
        return family(rng, scope)
    steps = ["limit", "limit", "subs", "sum", "mixture", "mixture", "symmetrized"]
    # A posterior is no polynomial in the symbol of an integral.
    step = rng.choice(
        steps + ["integral", "integral", "given"] * ("integral" not in scope.values())
    )
    if step == "mixture":
        return mixture(rng, depth, scope)
    if step not in ("symmetrized", "given"):
        return over_a_symbol(rng, depth, scope, step)
    inner = composed(rng, depth - 1, scope)
    if step == "given" and inner.kind in ("named", "plain"):
        return conditioned(rng, inner)
    if inner.kind != "named":
        return inner
    return Case(inner.model.symmetrized(), lambda at: symmetrized(2, inner.oracle(at)), "named")


def law_of(pairs, statistic):
    found = Counter()
    for outcome, probability in pairs:
        found[statistic(outcome)] += probability
    return found


def comparisons(case, rng):
    """Each question's name, a way to ask it, and the brute force's answer."""
    model, law = case.model, cache(case.on_partitions({}))
    if rng.random() < 0.3:
        model = model.numeric(15)
    if rng.random() < 0.3:
        model = pickle.loads(pickle.dumps(model))
    pairs = [(h, law(h)) for h in histories(SIZE)]

    def distribution(name, arguments, expected):
        def ask():
            return getattr(model, name)(*arguments)

        mean = sum(x * p for x, p in expected.items())
        yield f"{name} pmf", lambda: [ask().pmf(x) for x in expected], list(expected.values())
        yield f"{name} mean", lambda: [ask().mean()], [mean]
        spread = sum((x - mean) ** 2 * p for x, p in expected.items())
        yield f"{name} variance", lambda: [ask().variance()], [spread]

    expected = [p for _, p in pairs]
    yield "eppf", lambda: [model.eppf(sizes_of(h)) for h, _ in pairs], expected
    blocks = [ex.SetPartition.from_sequence(h) for h, _ in pairs]
    yield "partitions", lambda: map(model.partitions(SIZE).pmf, blocks), expected
    shapes = law_of(pairs, lambda h: tuple(sorted(sizes_of(h))))
    yield "sampling_formula", lambda: map(model.sampling_formula, shapes), list(shapes.values())
    yield "abundances", lambda: map(model.abundances(SIZE).pmf, shapes), list(shapes.values())
    yield from distribution("species", [SIZE], law_of(pairs, lambda h: len(set(h))))
    yield from distribution(
        "species_seen", [1, SIZE], law_of(pairs, lambda h: sizes_of(h).count(1))
    )
    yield from distribution("largest_block", [SIZE], law_of(pairs, lambda h: max(sizes_of(h))))
    with suppress(ValueError):  # Not every model has a formula in n.
        formula = case.model.species(ex.n).mean()
        mean = sum(len(set(h)) * p for h, p in pairs)
        yield "mean in n", lambda: [formula.subs(ex.n, SIZE).doit()], [mean]
    if case.kind == "plain" and law((0, 1)) > CLOSE:
        row = [p for _, p in after(law, (0, 1), 1)]
        yield "predict", lambda: [*(x := model.predict([1, 1])).old, x.new], row
        further = law_of(after(law, (0, 1), 2), lambda h: len(set(h) - {0, 1}))
        yield from distribution("new_species", [2, [1, 1]], further)
        yield "discovery", lambda: [model.given([1, 1]).discovery()], row[-1:]
    if case.kind == "named":
        named = case.oracle({})
        runs = [(x, named(x)) for x in product((0, 1), repeat=SIZE)]
        expected = [p for _, p in runs]
        yield "sequence", lambda: [model.sequence_probability(x) for x, _ in runs], expected
        yield "sequences", lambda: [model.sequences(SIZE).pmf(x) for x, _ in runs], expected
        counts = law_of(runs, lambda x: (x.count(0), x.count(1)))
        yield "counts", lambda: map(model.counts_probability, counts), list(counts.values())
        yield "frequencies", lambda: map(model.frequencies(SIZE).pmf, counts), list(counts.values())
        yield from distribution("count", [1, SIZE], law_of(runs, sum))
        if named((1, 1)) > CLOSE:
            row = [named((1, 1, x)) / named((1, 1)) for x in (0, 1)]
            yield "predict", lambda: model.predict([0, 2]).old, row
            yield "named", lambda: [model.named("HT").predict({"T": 2})["T"]], row[1:]
            yield "given", lambda: [model.given([0, 2]).sequence_probability([0])], row[:1]
    if not case.model.definition.digits:
        yield "verify", lambda: [int(bool(ex.verify(case.model, SIZE)))], [1]


def disagreements(seed):
    rng = random.Random(seed)
    try:
        case = composed(rng, 3, {})
    except ValueError as refusal:
        assert "probability 0" in str(refusal)
        return
    for name, ask, expected in comparisons(case, rng):
        found = list(map(fraction, ask()))
        if any(abs(a - b) > CLOSE for a, b in zip(found, expected, strict=True)):
            yield name, case.model, found, [float(x) for x in expected]


@pytest.mark.parametrize("seed", range(25))
def test_every_question_agrees_with_brute_force(seed):
    assert list(disagreements(seed)) == []
