"""The equations of `conditions` hold at exactly the parameters that pass by brute force."""

from fractions import Fraction as F
from itertools import product

import pytest
import sympy
from oracles import by_formulas, histories, sizes_of

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta

a, b, c = sympy.symbols("a b c")
LINEAR = ex.Rule.proportional(old=n_j + a, new=b + c * k)


def sides(model, size, **options):
    return [equation.lhs for equation in ex.conditions(model, size, **options)]


def passes(law, largest):
    """Exchangeable and consistent, whatever the signs."""
    for size in range(2, largest + 1):
        values = {labels: law(labels) for labels in histories(size)}
        shapes = {(tuple(sorted(sizes_of(labels))), p) for labels, p in values.items()}
        if len(shapes) != len(dict(shapes)):
            return False
        for start in histories(size - 1):
            if sum(p for labels, p in values.items() if labels[:-1] == start) != law(start):
                return False
    return True


def test_pitman_yor_and_two_degenerate_branches():
    equations = ex.conditions(LINEAR, 3)
    assert equations == [sympy.Eq((a + 1) * (b + c) * (a + c), 0)]
    assert sympy.solve(equations, [a, b, c], dict=True) == [{a: -1}, {a: -c}, {b: -c}]
    assert ex.conditions(LINEAR, 2) == []


@pytest.mark.parametrize(
    "formulas",
    [
        lambda a, b, c: (
            lambda x, n, k: (x + a) / (n + b + (a + c) * k),
            lambda n, k: (b + c * k) / (n + b + (a + c) * k),
        ),
        lambda a, b, c: (lambda x, n, k: (x + a) / (n + 1), lambda n, k: (b + c * k) / (n + 1)),
        lambda a, b, c: (
            lambda x, n, k: (x + a + c * (n - 2) * (k - 1)) / (n + b + 3),
            lambda n, k: (b + 3 - a * k) / (n + b + 3),
        ),
    ],
)
def test_against_brute_force_on_a_grid(formulas):
    old, new = formulas(a, b, c)
    found = sides(ex.Rule(old=old(n_j, n, k), new=new(n, k)), 5)
    outcomes = set()
    for point in product([F(-1), F(0), F(1), F(1, 2)], repeat=3):
        try:
            old, new = formulas(*point)
            _ = [new(size, species) for size in range(1, 5) for species in range(1, size + 1)]
        except ZeroDivisionError:
            continue
        at = dict(zip((a, b, c), map(sympy.Rational, point), strict=True))
        expected = passes(by_formulas(old, new), 5)
        assert all(side.xreplace(at) == 0 for side in found) == expected, point
        outcomes.add(expected)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "model", [ex.PitmanYor(theta, sigma), ex.Johnson(t, alpha), ex.DeMorgan(t, theta)], ids=str
)
def test_a_family_needs_nothing(model):
    assert ex.conditions(model, 6) == []


def test_no_parameters_can_help():
    equations = ex.conditions(ex.Rule.proportional(old=n_j + alpha, new=theta), 4)
    assert [(equation.lhs, equation.rhs) for equation in equations] == [(1, 0)]
    assert sympy.solve(equations, alpha) == []


def test_a_law_must_sum_to_one_and_be_consistent():
    ewens = ex.Ewens(1)
    assert sides(ex.Law(lambda p: a * ewens.eppf(p)), 4) == [a - 1]
    law = ex.Law(lambda p: ewens.eppf(p) * (a if sum(p.sizes) == 3 else 1))
    assert (sides(law, 2), sides(law, 3)) == ([], [a - 1])


def test_a_rule_that_sees_the_order():
    def row(sizes):
        weights = [sizes[0] + a, *sizes[1:], 1]
        return [weight / (sum(sizes) + a + 1) for weight in weights]

    assert sympy.solve(ex.conditions(ex.Rule.from_function(row), 4), a, dict=True) == [{a: 0}]


def test_named_categories():
    def repeat(seen):
        return [a, 1 - a] if not seen else [b, 1 - b] if seen[-1] == 0 else [c, 1 - c]

    chain = ex.SequenceRule(2, repeat)
    [side] = sides(chain, 2, sequences=True)
    assert sympy.cancel(side / (a * (1 - b) - (1 - a) * c)) in (1, -1)
    assert sides(chain, 2) == []
    assert sides(ex.Dirichlet([a, b, c]), 4, sequences=True) == []


def test_bad_arguments():
    with pytest.raises(ValueError, match="n "):
        ex.conditions(LINEAR, 0)
    with pytest.raises(TypeError, match="sequences must be True or False"):
        ex.conditions(LINEAR, 3, sequences="yes")
    with pytest.raises((TypeError, ValueError), match="named categories"):
        ex.conditions(LINEAR, 3, sequences=True)
    with pytest.raises(ex.TooLarge):
        ex.conditions(LINEAR, 500)
