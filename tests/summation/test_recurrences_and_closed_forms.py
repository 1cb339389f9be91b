"""Every result is compared with the sum's values, term by term."""

from random import Random

import pytest
import sympy
from random_sums import PARAMETERS, a, b, first_difference, i, j, m, random_sum, rewritten, value
from sympy import Product, Sum, binomial, floor, harmonic, rf

import exchangeable as ex
from exchangeable import n

POLYA = binomial(n, j) * rf(a, j) * rf(b, n - j)


def check_recurrence(formula, found):
    start = min((size for size in found.initial if isinstance(size, int)), default=1)
    for second in range(1, 5 if formula.has(m) else 2):
        for size in range(start, 9):
            at = PARAMETERS | {n: size, m: second}
            terms = enumerate(found.coefficients)
            assert not sum(value(c, at) * value(formula, at | {n: size + h}) for h, c in terms)


@pytest.mark.parametrize(
    "formula, order",
    [
        (Sum(POLYA, (j, 0, n)), 1),
        (Sum(binomial(n, j) ** 5, (j, 0, n)), 3),
        (Sum(binomial(n - j, j), (j, 0, floor(n / 2))), 2),
        (Sum(POLYA * binomial(j, m), (j, 0, n)), 1),
        (Sum((-1) ** j * j * binomial(n, j), (j, 0, n)), 0),
        (Sum(j * ex.stirling1(n, j) * a**j, (j, 1, n)), 2),
        (harmonic(n) / (n - 2), 2),
        (n**2, 1),
    ],
    ids=str,
)
def test_recurrences(formula, order):
    found = ex.recurrence(formula, n)
    assert found.order == order and found.certificate.check()
    assert repr(found.certificate).startswith("Let f(")
    check_recurrence(formula, found)
    for size, known in found.initial.items():
        at = PARAMETERS | {m: 2}
        assert value(known, at) == value(formula, at | {n: value(sympy.S(size), at)})


def test_the_initial_values_include_those_after_a_zero_of_the_leading_coefficient():
    assert ex.recurrence(binomial(n, 25), n).initial == {1: 0, 25: 1}
    assert ex.recurrence(n - m, n).initial == {1: 1 - m, m + 1: 1}


def test_no_recurrence_is_an_error_that_names_the_part():
    with pytest.raises(ValueError, match=r"out of reach: sin\(j\)"):
        ex.recurrence(Sum(sympy.sin(j), (j, 1, n)), n)
    with pytest.raises(ValueError, match="n must be a whole symbol"):
        ex.recurrence(a**2, a)


@pytest.mark.parametrize(
    "formula",
    [
        Sum(POLYA * j**2, (j, 0, n)),
        Sum(POLYA * binomial(j, m), (j, 0, n)),
        Sum(binomial(n, 2 * j), (j, 0, n)),
        Sum((-1) ** j * binomial(n, j) / j, (j, 1, n)),
        Sum((-1) ** j * binomial(n, j) * binomial(j, 5), (j, 0, n)),
        Sum(harmonic(j) / j, (j, 1, n)),
        Sum(j, (j, m, n)),
        Sum(1 / (m + n - j), (j, 0, n)),
        Sum(1 / (j * (j + 2) ** 2), (j, 1, n)),
        Sum(binomial(n, i), (i, 0, j), (j, 0, n)),
        Sum(ex.stirling2(n, j) * sympy.ff(a, j), (j, 1, n)),
        Product(1 - 1 / j**2, (j, 2, n)) + Sum(j, (j, 4, n)),
    ],
    ids=str,
)
def test_closed_forms(formula):
    found = ex.closed_form(formula)
    assert not found.has(Sum, Product)
    for size in range(1, 9):
        at = PARAMETERS | {n: size, m: 3}
        assert value(found, at) == value(formula, at)


def test_results_are_in_the_users_own_symbols():
    p = sympy.Symbol("p")
    assert ex.closed_form(Sum(j, (j, 1, p))) == p * (p + 1) / 2
    assert ex.recurrence(Sum(2**j, (j, 1, p)), p).equation.free_symbols == {p}


def test_the_coupon_collector():
    assert ex.closed_form(Sum(m / (m - j), (j, 0, n - 1))) == m * (harmonic(m) - harmonic(m - n))


def test_what_has_no_closed_form_is_left():
    franel = Sum(binomial(n, j) ** 3, (j, 0, n))
    assert ex.closed_form(franel + Sum(1, (j, 1, n))) == franel + n


@pytest.mark.parametrize("seed", range(30))
def test_random_sums_are_never_decided_wrongly(seed, monkeypatch):
    monkeypatch.setattr(ex.limits, "steps", 2 * 10**7)
    random = Random(seed)
    left = random_sum(random)
    right = rewritten(random, left)
    verdict = ex.prove_equal(left, right)
    if verdict.holds:
        assert first_difference(left, right, range(1, 14)) is None
    elif verdict.holds is False:
        at = PARAMETERS | {n: 1} | verdict.counterexample.point
        assert value(left, at) != value(right, at)
