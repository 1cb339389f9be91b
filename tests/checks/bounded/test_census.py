"""Under enumeration, each set partition's own entry decides."""

from collections import Counter
from fractions import Fraction as F

import pytest
import sympy
from oracles import by_formulas, histories, sizes_of

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta
from exchangeable.checks.bounded import verify
from exchangeable.checks.bounded.census import Census
from exchangeable.checks.bounded.enumeration import Enumeration


def corrupt(monkeypatch, damage):
    advance = Census.advance

    def damaged(self, *levels):
        advance(self, *levels)
        if len(self.states) == 7:
            damage(self)

    monkeypatch.setattr(Census, "advance", damaged)


def test_the_entries_are_the_set_partitions():
    rule = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
    law = by_formulas(lambda x, n, k: F(x + 1, n + k + 1), lambda n, k: F(1, n + k + 1))
    process = ex.Mixture([("1/2", rule), ("1/2", rule)]).definition.process()
    for level in Enumeration(process, 6, "enumerate"):
        expected = Counter((tuple(sorted(sizes_of(x))), law(x)) for x in histories(level.size))
        level.weigh(process)
        found = Counter()
        for case in level.cases:
            assert F(str(case.probability)) == law(case.labels)
            assert tuple(sorted(sizes_of(case.labels))) == case.sizes
            found[case.sizes, law(case.labels)] += case.count
        assert found == expected


@pytest.mark.parametrize("field", ["states", "shapes"])
@pytest.mark.parametrize("place", [0, 41, 89])
def test_one_corrupt_entry_fails(monkeypatch, field, place):
    def damage(census):
        entries = getattr(census, field)[3]
        entries[place] = (
            next(x for x in entries[::7] if x != entries[place])
            if field == "shapes"
            else census.states[1][0]
        )

    corrupt(monkeypatch, damage)
    assert ex.verify(ex.Johnson(t, alpha), 6, "enumerate").exchangeable.counterexample.n == 6


def test_a_missing_entry_is_noticed(monkeypatch):
    def damage(census):
        census.states[3], census.shapes[3] = census.states[3][1:], census.shapes[3][1:]

    corrupt(monkeypatch, damage)
    with pytest.raises(RuntimeError, match="Bell"):
        ex.verify(ex.Ewens(1), 6, "enumerate")


@pytest.mark.parametrize(
    "model",
    [
        ex.PitmanYor(theta, sigma),
        ex.Johnson(t, alpha),
        ex.Laplace(3),
        ex.Gnedin(sympy.Symbol("gamma")),
        ex.Rule.proportional(old=n_j + 1, new=F(7, 2) - k),
        ex.Rule.proportional(old=n_j + alpha, new=theta),
        ex.Rule.proportional(old=n_j - 2, new=2 * k + 1),
    ],
    ids=str,
)
def test_packed_exponents_give_the_report_of_the_plain_walk(model, monkeypatch):
    quick = str(ex.verify(model, 8, "classes"))
    monkeypatch.setattr(verify, "passes", lambda *_: None)
    assert quick == str(ex.verify(model, 8, "classes"))
