"""`assert_identity` never passes on closeness, and the point that it gives is a true one."""

import re
from fractions import Fraction as F
from math import prod

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, Sum, exp, pi, sqrt

import exchangeable as ex
from exchangeable import k, n, sigma, t, theta
from exchangeable.testing import assert_identity

x, y = sympy.symbols("x y")
f = sympy.Function("f")
TINY = Rational(1, 10**60)


def failure(a, b):
    with pytest.raises(AssertionError) as caught:
        assert_identity(a, b)
    return str(caught.value)


def check_the_point(a, b):
    """The message's point is allowed, and SymPy alone finds the message's two values there."""
    where, left, right = re.match(r".*: at (.*), a is (.*) but b is (.*)", failure(a, b)).groups()
    symbols = {str(s): s for s in sympy.Tuple(a, b).free_symbols}
    point = {
        symbols[name]: Rational(value) for name, value in re.findall(r"(\w+) = ([^,]+)", where)
    }
    for symbol, value in point.items():
        assert all(getattr(value, f"is_{fact}") == v for fact, v in symbol.assumptions0.items())
    values = [sympy.sympify(side).subs(point).doit() for side in (a, b)]
    assert list(map(str, values)) == [left, right]
    assert (values[0] - values[1]).evalf(100) != 0


@pytest.mark.parametrize(
    "a, b",
    [
        (0.3, F(3, 10)),
        ("theta/(theta + 1)", 1 - 1 / (theta + 1)),
        ((x**2 - 1) / (x - 1), x + 1),
        (sqrt(3 + 2 * sqrt(2)), 1 + sqrt(2)),
        (sympy.sin(x) ** 2, 1 - sympy.cos(x) ** 2),
        (sympy.rf(theta, n + 1), sympy.rf(theta, n) * (theta + n)),
        (Sum(k, (k, 1, n)), n * (n + 1) / 2),
        (Sum(Sum(1, (t, 1, k)), (k, 1, n)), n * (n + 1) / 2),
        (ex.Ewens(theta).predict([2]), (["2/(2 + theta)"], "theta/(2 + theta)")),
        (ex.Ewens(1).partitions(2).co_clustering(), np.array([[1, 0.5], [0.5, 1]])),
        ({"a": 1, "b": x}, {"b": x, "a": 1}),
    ],
    ids=str,
)
def test_identities_pass(a, b):
    assert_identity(a, b)


@pytest.mark.parametrize(
    "a, b",
    [
        (theta / (theta + 1), theta / (theta + 1 + TINY)),
        (1 / (t - 1), 1 / (t - 2)),
        (sqrt(x**2), x),
        (sympy.atan(x) + sympy.atan(1 / x), pi / 2),
        (exp(theta), exp(theta) + TINY),
        (sympy.Min(n, 100), n),
        (sympy.sin(pi * x), 0),
        (Sum(k, (k, 1, n)), n * (n - 1) / 2),
        (prod(n - i for i in range(1, 40)), 0),
        (sigma * theta * t * n * k, sigma**2 * theta * t * n * k),
    ],
    ids=range(10),
)
def test_a_difference_comes_with_a_point(a, b):
    check_the_point(a, b)


@pytest.mark.parametrize(
    "a, b",
    [
        (0.333333333333, F(1, 3)),
        (exp(pi * sqrt(163)), 640320**3 + 744),
        (sqrt(2), sqrt(2 + TINY**3)),
        (ex.Real("1/3"), "1/4"),
        (f(1) + f(2), 2 * f(1)),
        ([1, [2, 3]], [1, [2, 4]]),
    ],
    ids=range(6),
)
def test_close_is_not_identical(a, b):
    assert failure(a, b).startswith("not identical")


@pytest.mark.parametrize(
    "a, b",
    [
        (ex.Real("1/3"), "1/3"),
        (ex.Real("pi"), ex.Real("pi")),
        (exp(Rational(1, 10**2000)), 1),
        (sympy.log(x * y), sympy.log(x) + sympy.log(y)),
    ],
    ids=range(4),
)
def test_what_cannot_be_told_apart_does_not_pass(a, b):
    assert re.match("undecided|not identical", failure(a, b))


def test_a_true_sum_is_not_refuted_where_its_first_term_is_0_to_the_0():
    assert_identity(Sum(x**k, (k, 0, n)), (1 - x ** (n + 1)) / (1 - x))
    assert failure(Sum(x**k, (k, 0, n)) * f(n), f(n) * (1 - x ** (n + 1)) / (1 - x)).startswith(
        "undecided"
    )


def test_a_refutation_is_reported_before_a_doubt():
    assert "a[1] = 1\n  b[1] = 2" in failure([ex.Real("1/3"), 1], ["1/3", 2])


@pytest.mark.parametrize("a, b", [([1, 2], [1]), ([1], 1), ({"a": 1}, {"b": 1})])
def test_different_entries_fail(a, b):
    assert "same entries" in failure(a, b)


def test_bad_arguments_are_errors():
    with pytest.raises(ValueError, match="not a short decimal"):
        assert_identity(1 / 3, 1 / 3)
    with pytest.raises(ValueError, match="two different symbols are named theta"):
        assert_identity(theta, sympy.Symbol("theta"))
    with pytest.raises(TypeError, match="b must be a number"):
        assert_identity(1, None)


LINES = st.builds(
    lambda a, s, b, u, c: a * s + b * u**2 + c,
    st.integers(1, 3),
    st.sampled_from([theta, t, sigma]),
    st.integers(-2, 2),
    st.sampled_from([theta, t, sigma]),
    st.integers(-4, 4),
)


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(LINES, LINES, LINES, LINES, st.sampled_from([1, TINY]))
def test_rewritings_pass_and_alterations_fail_at_a_true_point(p, q, r, change, scale):
    a, numerator = p / q + 1 / r, sympy.expand(p * r + q)
    assert_identity(a, numerator / sympy.expand(q * r))
    check_the_point(a, (numerator + scale * change) / sympy.expand(q * r))
