"""Assumptions may ask too much, but never too little."""

from itertools import product

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from exchangeable.checks.assumptions import as_conditions, implies
from exchangeable.kernel.signs import Facts
from exchangeable.numbers.expressions import from_sympy

x, y = sympy.symbols("x y", real=True)
GRID = [sympy.Rational(i, 2) for i in range(-7, 8, 2)]
LINES = [x, x - 1, x + 2, 3 - x, 2 - x, x + y, x - y + 1, 1 - y, -x - y, x**2 - 2]
products = st.lists(st.sampled_from(LINES), min_size=1, max_size=3).map(sympy.prod)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(products, min_size=1, max_size=3))
@example([x * (x - 1)])
@example([(x + 2) * x * (x - 1) * (3 - x)])
def test_the_conditions_keep_every_value_from_being_negative(values):
    conditions = as_conditions(map(from_sympy, values))
    for point in product(GRID, GRID[::3]):
        at = dict(zip((x, y), point, strict=True))
        if all(condition.xreplace(at) for condition in conditions):
            assert all(value.xreplace(at) >= 0 for value in values)


@pytest.mark.parametrize(
    "known, wanted, follows",
    [
        (x + y, x + y + 1, True),
        (x + y, 2 * x + 2 * y, True),
        (x + y + 1, x + y, False),
        (x + y, 1 - x - y, False),
    ],
    ids=str,
)
def test_the_prover_and_its_check_agree_on_what_follows(known, wanted, follows):
    assert implies(from_sympy(known), from_sympy(wanted)) is follows
    assert Facts([known >= 0]).not_negative(wanted) is follows


def test_a_weak_inequality_gives_no_strict_one():
    assert not implies(from_sympy(x + y), from_sympy(2 * x + 2 * y), strict=True)
    assert implies(from_sympy(x + y), from_sympy(x + y + 1), strict=True)
