"""The states and identities that a proof must cover are those of the argument on paper."""

from itertools import product

import pytest
import sympy

from exchangeable.kernel import obligations
from exchangeable.kernel.obligations import Cases, Succession

COUNTS = n_j, n, k, n_l = sympy.symbols("n_j n k n_l")
old, new, other_old, other_new = sympy.symbols("old new Old New", cls=sympy.Function)
RULE, OTHER = Succession(old, new), Succession(other_old, other_new)
LARGEST = 6


def possible(cases):
    for size, total, species in product(range(1, LARGEST + 1), repeat=3):
        fits = size == total if species == 1 else size + species - 1 <= total
        if fits and species <= (cases.stop or total) and (species == total or not cases.singletons):
            yield size, total, species


@pytest.mark.parametrize(
    "cases", [Cases(), Cases(3), Cases(3, 3), Cases(3, 1), Cases(apart=2), Cases(singletons=True)]
)
def test_the_cases_cover_every_possible_state(cases):
    slacks = product(range(LARGEST), repeat=3)
    assert set(possible(cases)) <= {state for x in slacks for state in cases.states(*x)}


def sides(identities):
    return [(left, right) for _, left, right in identities]


def test_what_is_asked_of_a_rule():
    assert Cases() == Cases(None, 0, False, False)
    assert (Cases().unseen(k), Cases(3).unseen(k), Cases(3, 3).unseen(k)) == (1, 3 - k, 1)
    assert sides(obligations.bounds(RULE, Cases(3), COUNTS)) == [(new(n, 3), 0)]
    assert sides(obligations.sums(RULE, Cases(), COUNTS)) == [
        (old(n_j, n, k) + old(n_j + 2, n, k), 2 * old(n_j + 1, n, k)),
        (old(n - k + 1, n, k) + (k - 1) * old(1, n, k) + new(n, k), 1),
    ]
    assert sides(obligations.swaps(RULE, Cases(), COUNTS)) == [
        (old(n_j, n, k) * old(n_l, n + 1, k), old(n_l, n, k) * old(n_j, n + 1, k)),
        (old(n_j, n, k) * new(n + 1, k), new(n, k) * old(n_j, n + 1, k + 1)),
    ]
    assert sides(obligations.agreements(RULE, OTHER, Cases(), COUNTS)) == [
        (old(n_j, n, k), other_old(n_j, n, k)),
        (new(n, k), other_new(n, k)),
    ]


def test_what_is_asked_with_two_species():
    two = Cases(2, 2, identities_apart=True)
    assert sides(obligations.sums(RULE, two, COUNTS)) == [
        (old(n, n, 1) + new(n, 1), 1),
        (old(n_j, n, 2) + old(n - n_j, n, 2) + new(n, 2), 1),
    ]
    assert sides(obligations.swaps(RULE, two, COUNTS)) == [
        (old(n, n, 1) * new(n + 1, 1), new(n, 1) * old(n, n + 1, 2)),
        (old(n_j, n, 2) * old(n - n_j, n + 1, 2), old(n - n_j, n, 2) * old(n_j, n + 1, 2)),
    ]
    found = [left for left, _ in sides(obligations.agreements(RULE, OTHER, two, COUNTS))]
    assert found == [old(n, n, 1), new(n, 1), old(n_j, n, 2), new(n, 2)]


def test_what_is_asked_of_singletons():
    alone = Cases(singletons=True)
    assert sides(obligations.bounds(RULE, alone, COUNTS)) == [(old(1, k, k), 0)]
    assert sides(obligations.sums(RULE, alone, COUNTS)) == [(new(k, k), 1)]
    assert sides(obligations.agreements(RULE, OTHER, alone, COUNTS)) == [
        (old(1, k, k), other_old(1, k, k)),
        (new(k, k), other_new(k, k)),
    ]


def test_what_is_asked_of_an_urn():
    w, v, t = sympy.symbols("w v t")
    assert sides(obligations.urn_sums(RULE, [(5, t)], (n_j, n, w, n_l, v))) == [
        (old(w, n_j, n), old(w, 0, n) + n_j * old(0, 1, n)),
        (t * old(5, 0, n) + n * old(0, 1, n) + new(n), 1),
    ]
    assert sides(obligations.urn_swaps(RULE, (n_j, n, w, n_l, v))) == [
        (old(w, n_j, n) * old(v, n_l, n + 1), old(v, n_l, n) * old(w, n_j, n + 1)),
        (old(w, n_j, n) * new(n + 1), new(n) * old(w, n_j, n + 1)),
    ]


def test_a_denominator_counts_wherever_it_is_written():
    assert set(obligations.written_denominators(k / (n + 1 / n_j) ** 2)) == {n_j, n + 1 / n_j}
