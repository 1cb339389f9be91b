"""`prove`, both methods of `verify` and brute force never contradict one another."""

from fractions import Fraction as F
from functools import cache
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from oracles import by_formulas, histories, sizes_of

import exchangeable as ex

CLAIMS = ("normalized", "exchangeable", "consistent")
ENUMERATED, SEARCHED, LATE = 5, 8, 16

# Each formula serves Fractions, for brute force, and symbols, for the library.
FAMILIES = {
    "Pitman-Yor": lambda p, q: (
        lambda x, n, k: (x - q / 4) / (n + p),
        lambda n, k: (p + k * q / 4) / (n + p),
    ),
    "Johnson": lambda p, q: (
        lambda x, n, k: (x + p) / (n + (q + 1) * p),
        lambda n, k: (q + 1 - k) * p / (n + (q + 1) * p),
    ),
    "Gnedin": lambda p, q: (
        lambda x, n, k: (x + 1) * (n - k + p) / (n * n + p * n + q),
        lambda n, k: (k * k - p * k + q) / (n * n + p * n + q),
    ),
    "singletons": lambda p, q: (lambda x, n, k: (x - 1) / (n + p), lambda n, k: (k + p) / (n + p)),
}
# Where a fault shows: some of these states are impossible in some families.
PLACES = {
    "nowhere": lambda n, k: 0,
    "everywhere": lambda n, k: 1,
    "beyond two species": lambda n, k: (k - 1) * (k - 2),
    "beyond four species": lambda n, k: prod(k - i for i in range(1, 5)),
    "after a repeat": lambda n, k: n - k,
    "late": lambda n, k: prod((n - i) / LATE for i in range(1, LATE)),
}
# What a fault adds to old and to new.
FAULTS = {
    "more new": lambda x, n, k: (0, 1),
    "old to new": lambda x, n, k: (-x / n, 1),
    "among the old": lambda x, n, k: (x / n - 1 / k, 0),
    "not affine": lambda x, n, k: ((x - 1) * (x - n), 0),
}


def altered(family, p, q, place, fault, size):
    old, new = FAMILIES[family](p, q)

    def extra(x, n, k, which):
        return size * PLACES[place](n, k) * FAULTS[fault](x, n, k)[which] / (n + 1) ** 3

    return (
        lambda x, n, k: old(x, n, k) + extra(x, n, k, 0),
        lambda n, k: new(n, k) + extra(n, n, k, 1),
    )


def in_fractions(formula):
    return cache(lambda *state: formula(*map(F, state)))


def enumerated(law):
    """For each claim that fails, the first size at which it does. Straight from the definitions."""
    first = {}
    for size in range(2, ENUMERATED + 1):
        values = {labels: law(labels) for labels in histories(size)}
        shapes = {(tuple(sorted(sizes_of(labels))), p) for labels, p in values.items()}
        sums = dict.fromkeys(histories(size - 1), 0)
        for labels, p in values.items():
            sums[labels[:-1]] += p
        leaks = any(law(start) != whole for start, whole in sums.items())
        wrong = leaks or min(values.values()) < 0, len(shapes) != len(dict(shapes)), leaks
        first = {claim: size for claim, bad in zip(CLAIMS, wrong, strict=True) if bad} | first
    return first


def walked(old, new, largest):
    """The same, much further, from one possible history of each shape."""
    first, level = {}, {(1,): F(1)}
    for size in range(2, largest + 1):
        after = {}
        for sizes, p in level.items():
            state = size - 1, len(sizes)
            row = [*(old(x, *state) for x in sizes), new(*state)] if p else [0] * (len(sizes) + 1)
            if p and (sum(row) != 1 or min(row) < 0):
                first.setdefault("normalized", size)
            if p and sum(row) != 1:
                first.setdefault("consistent", size)
            for j, (x, chance) in enumerate(zip((*sizes, 0), row, strict=True)):
                if j == 0 or x != sizes[j - 1]:
                    grown = (*sizes[:j], x + 1, *sizes[j + 1 :])
                    if after.setdefault(grown, p * chance) != p * chance:
                        first.setdefault("exchangeable", size)
                        after[grown] = after[grown] or p * chance
        level = after
    return first


def failures(report):
    return {x.claim: x.counterexample.n for x in report.verdicts if x.holds is False}


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr("exchangeable.checks.bounded.counterexamples._LARGEST_BY_CLASSES", SEARCHED)
    monkeypatch.setattr(
        "exchangeable.checks.bounded.counterexamples._LONGEST_RULE_HISTORY", LATE + 6
    )


@settings(
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    family=st.sampled_from(list(FAMILIES)),
    p=st.sampled_from([F(1), F(1, 2), F(3), F(5, 2), F(7)]),
    q=st.sampled_from([F(1), F(0), F(2), F(3), F(5, 2), F(12)]),
    place=st.sampled_from(list(PLACES)),
    fault=st.sampled_from(list(FAULTS)),
    size=st.sampled_from([F(1, 100), F(-1, 100), F(1, 10**20), F(40)]),
)
@example("Johnson", F(1), F(1), "beyond two species", "among the old", F(1))
@example("Johnson", F(1), F(2), "beyond four species", "old to new", F(1))
@example("singletons", F(1), F(1), "after a repeat", "more new", F(1))
@example("Pitman-Yor", F(1), F(1), "late", "among the old", F(1, 100))
@example("Gnedin", F(1, 2), F(0), "late", "more new", F(1, 100))
def test_the_routes_agree(family, p, q, place, fault, size):
    old, new = map(in_fractions, altered(family, p, q, place, fault, size))
    exact = altered(family, sympy.S(p), sympy.S(q), place, fault, sympy.S(size))
    rule = ex.Rule(old=exact[0](ex.n_j, ex.n, ex.k), new=exact[1](ex.n, ex.k))
    law = cache(by_formulas(old, new))

    largest = LATE + 1 if place == "late" else SEARCHED + 3
    near, far = enumerated(law), walked(old, new, largest)
    assert near == {claim: at for claim, at in far.items() if at <= ENUMERATED}
    for method in ("enumerate", "classes"):
        assert failures(ex.verify(rule, ENUMERATED, method)) == near
    if place == "late":
        assert failures(ex.verify(rule, largest, "classes")) == far

    report = ex.prove(rule)
    for verdict in report.verdicts:
        if verdict.holds:
            assert verdict.claim not in far
        elif verdict.holds is False:
            confirm(verdict, law, far)
        else:
            assert far.get(verdict.claim, largest) > SEARCHED
    # Every fault is found, and every sound rule is proved.
    assert report.holds is (not far) or report.counterexample.n > largest
    certificate = next((x.certificate for x in report.verdicts if x), None)
    assert certificate is None or certificate.check()


def confirm(verdict, law, far):
    """The counterexample is real, and is the smallest unless it says otherwise."""
    found = verdict.counterexample
    if "may not be the smallest" not in verdict.detail:
        assert found.n == far[verdict.claim]
    labels = [partition.labels for partition in found.partitions]
    if verdict.claim == "exchangeable":
        assert sorted(sizes_of(labels[0])) == sorted(sizes_of(labels[1]))
        assert found.values == (law(labels[0]), law(labels[1])) != (law(labels[0]),) * 2
    elif len(labels[0]) == found.n:
        assert found.values == (law(labels[0]),) and law(labels[0]) < 0
    else:
        extensions = [(*labels[0], label) for label in range(max(labels[0]) + 2)]
        assert sum(map(law, extensions)) != law(labels[0])


@pytest.mark.parametrize("family", FAMILIES)
def test_the_assumptions_suffice(family):
    symbols = sympy.symbols("p q")
    old, new = FAMILIES[family](*symbols)
    report = ex.prove(ex.Rule(old=old(ex.n_j, ex.n, ex.k), new=new(ex.n, ex.k)))
    assert report and report.certificate.check()
    allowed = 0
    for point in product([F(x, 2) for x in (-4, -2, -1, 0, 1, 2, 4, 5, 9)], repeat=2):
        at = dict(zip(symbols, map(sympy.S, point), strict=True))
        if all(x.func(*(side.xreplace(at) for side in x.args)) for x in report.assumptions):
            assert walked(*map(in_fractions, FAMILIES[family](*point)), SEARCHED) == {}
            allowed += 1
    assert 10 <= allowed < 81
