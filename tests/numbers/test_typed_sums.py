"""Sums, products and the functions of combinatorics, typed as text."""

import pytest
import sympy

import exchangeable as ex
from exchangeable import n, theta
from exchangeable.numbers.parsing import parse

k = sympy.Symbol("k", integer=True)


@pytest.mark.parametrize(
    "formula",
    [
        sympy.Sum(sympy.binomial(n, k) * sympy.rf(theta, k) * 0**k, (k, 0, sympy.floor(n / 2))),
        sympy.Product(sympy.Sum(sympy.harmonic(k, 2), (k, 1, 4)), (k, 1, sympy.Min(n, 9))),
        sympy.Piecewise((1, sympy.Eq(n, 1) | (n > 5)), (sympy.beta(n, theta), True)),
        ex.stirling(n, 2, theta) * sympy.polygamma(1, n) + sympy.EulerGamma,
    ],
    ids=str,
)
def test_what_is_printed_can_be_read(formula):
    assert parse(str(formula)) == formula


def test_a_name_is_a_function_only_when_it_is_called():
    assert parse("gamma(gamma) + factorial(5)") == sympy.gamma(sympy.Symbol("gamma")) + 120


@pytest.mark.parametrize(
    "typed",
    [
        "factorial(10**9)",
        "factorial(factorial(9))",
        "rf(theta, 10**4)",
        "binomial(10**6, 10**5)",
        "harmonic(10**5)",
        "harmonic(500, 500)",
        "polygamma(0, 10**6)",
        "digamma(10**6)",
        "gamma(10**6 + 1/2)",
        "stirling1(10**5, 5)",
        "stirling(900, 300, theta)",
        "floor(exp(10**5))",
    ],
)
def test_huge_arguments_are_refused(typed):
    with pytest.raises(ex.TooLarge):
        parse(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "Sum(j, j)",
        "Sum(j, (2, 1, n))",
        "binomial(n)",
        "Piecewise(1)",
        "Piecewise((1, n))",
        "n > 1",
        "Sum(j, (j, 1, n)).doit()",
        "open(n)",
    ],
)
def test_malformed_text_is_an_error(typed):
    with pytest.raises(ValueError, match="cannot read"):
        parse(typed)
