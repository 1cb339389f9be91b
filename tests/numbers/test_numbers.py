"""The number layer against SymPy, Fractions and mpmath."""

import math
import subprocess
import sys
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction as F

import flint
import mpmath
import numpy as np
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import exchangeable as ex
from exchangeable import sigma, t, theta
from exchangeable.numbers import special
from exchangeable.numbers.constants import enclose_constant, vanishes
from exchangeable.numbers.expressions import from_sympy, substitute, to_sympy
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import latex, text
from exchangeable.numbers.products import product_over
from exchangeable.numbers.rounding import decimal_text, round_ball, round_rational
from exchangeable.numbers.signs import signs, whole_part
from exchangeable.numbers.values import equal, plainly_one

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
leaves = st.sampled_from([theta, sigma, t, *map(sympy.Rational, (1, 2, -3, "1/2"))])
formulas = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda x: x[0] + x[1]),
        st.tuples(inner, inner).map(lambda x: x[0] - x[1]),
        st.tuples(inner, inner).map(lambda x: x[0] * x[1]),
        st.tuples(inner, inner)
        .filter(lambda x: sympy.cancel(x[1]) != 0)
        .map(lambda x: x[0] / x[1]),
    ),
    max_leaves=10,
)


def flint_rational(x):
    return fmpq(x.numerator, x.denominator)


@quick
@given(formulas)
def test_values_are_in_lowest_terms_and_factored(formula):
    found = to_sympy(from_sympy(formula))
    assert sympy.cancel(found - formula) == 0
    top, bottom = sympy.fraction(found)
    assert sympy.gcd(top, bottom).is_number
    for part in sympy.Mul.make_args(found):
        assert sum(e for _, e in sympy.factor_list(part.as_base_exp()[0])[1]) <= 1


@quick
@given(formulas, formulas)
def test_equality_is_of_values(a, b):
    assert equal(from_sympy(a), from_sympy(b)) is (sympy.cancel(a - b) == 0)
    assert equal(from_sympy(a * b), from_sympy(sympy.expand(a * b)))


@quick
@given(formulas)
def test_no_sign_that_occurs_is_ruled_out(formula):
    value = from_sympy(formula)
    possible = signs(value)
    for x in (F(1, 9), F(1), F(7)):
        for y in (F(-5), F(-1, 2), F(0), F(1), F(3)):
            for z in (1, 2, 6):
                try:
                    found = substitute(
                        value, {theta: flint_rational(x), sigma: flint_rational(y), t: fmpq(z)}
                    )
                except ZeroDivisionError:
                    continue
                assert (found > 0) - (found < 0) in possible


@pytest.mark.parametrize(
    "formula, expected",
    [
        (theta + 1, {1}),
        (t - 1, {0, 1}),
        (1 - t * (1 + theta), {-1}),
        ((t - 1) * (t - 2), {0, 1}),
        ((theta - 1) * (theta - 2), {-1, 0, 1}),
        (sigma**2 - sigma + 1, {1}),
        (sigma**2 - 2, {-1, 0, 1}),
        (-1 / (sigma - 1) ** 2, {-1}),
        (sympy.pi - F(22, 7), {-1}),
        (sympy.sqrt(2) * (t - 1) + t - 1, {0, 1}),
        (sympy.exp(sigma) * (sigma**2 + 1) + abs(sigma), {1}),
        (sympy.exp(sigma) - 2, {-1, 0, 1}),
    ],
    ids=str,
)
def test_signs(formula, expected):
    assert signs(from_sympy(formula)) == expected


def test_a_large_common_factor_is_cancelled():
    large = sympy.expand((theta + 2) ** 170 + theta)
    ratio = from_sympy(sympy.expand(large * (theta + 3))) / from_sympy(
        sympy.expand(large * (theta + 5))
    )
    assert to_sympy(ratio) == (theta + 3) / (theta + 5)


def test_sums_of_rising_factorials_in_two_symbols_are_factored():
    mean = ex.Johnson(t, theta).new_species(30, given=[3, 1]).mean()
    assert t - 2 in mean.args
    assert mean.subs({t: 5, theta: 2}) == ex.Johnson(5, 2).new_species(30, given=[3, 1]).mean()


@pytest.mark.parametrize("count", [0, 5, 33, 60])
def test_long_products_of_a_rational_function(count):
    x = from_sympy(theta)
    for term in (
        lambda i: (2 * i + 1) / (i * i + 3),
        lambda i: 7 * (i + x) / (x * i),
        lambda i: fmpq(2),
    ):
        assert equal(product_over(term, count), math.prod(term(fmpq(i + 1)) for i in range(count)))


def test_rising_factorials_of_negative_balls_and_with_steps():
    for x, n, step in [
        (fmpq(-401, 2), 151, 1),
        (fmpq(-401, 2), 150, 1),
        (fmpq(-300), 40, 3),
        (fmpq(-77, 2), 40, 1),
    ]:
        true = math.prod(x + i * step for i in range(n))
        with working_precision(100):
            assert arb(special.rising(x, n, step)).overlaps(arb(true))
        assert special.rising(x, n, step) == true


@pytest.mark.parametrize(
    "constant, expected",
    [
        (sympy.sqrt(5), (2, False)),
        (-sympy.sqrt(8), (-3, False)),
        (sympy.log(8) / sympy.log(2), (3, True)),
    ],
    ids=str,
)
def test_whole_parts(constant, expected):
    assert whole_part(from_sympy(constant)) == expected


def test_a_rational_function_is_no_polynomial():
    assert coefficients(from_sympy(t / (t + 1)), t) is None
    assert coefficients(from_sympy(sympy.exp(t) + t), t) is None
    assert list(map(to_sympy, coefficients(from_sympy(t * (t + 2) / theta), t))) == [
        0,
        2 / theta,
        1 / theta,
    ]


def test_the_quick_test_of_a_sum():
    def multiples(*pairs):
        return [(from_sympy(value), times) for value, times in pairs]

    share = 1 / (theta + 2)
    assert plainly_one(multiples((share, 2), (theta * share, 1)))
    assert not plainly_one(multiples((share, 1), (theta * share, 1)))
    assert not plainly_one(multiples((share, 2), (theta / (theta + 3), 1)))
    assert not plainly_one(multiples((share, 2), (theta * share / 2, 1))) and not plainly_one([])


def test_closeness_to_zero_proves_nothing():
    root = sympy.sqrt
    assert vanishes(root(3 + 2 * root(2)) - 1 - root(2)) is True
    assert vanishes(sympy.exp(sympy.pi * root(163)) - 262537412640768744) is False
    assert vanishes(sympy.sin(sigma) ** 2 + sympy.cos(sigma) ** 2 - 1) is True
    assert vanishes(abs(sigma) - sigma) is False
    assert vanishes(sympy.log(1 + sympy.Rational(1, 10**2000))) is not True


@quick
@given(
    st.fractions(-50, 50, max_denominator=3),
    st.integers(0, 150),
    st.sampled_from([0, 1, -1, F(1, 2)]),
)
def test_rising_factorials(x, n, step):
    true = flint_rational(math.prod((x + i * step for i in range(n)), start=F(1)))
    arguments = flint_rational(x), n, flint_rational(step)
    assert special.rising(*arguments) == true
    with working_precision(200):
        ball = arb(special.rising(*arguments))
        assert ball.overlaps(arb(true)) and (ball.is_zero() or ball.rel_accuracy_bits() > 100)


@quick
@given(st.fractions(F(1, 3), 9, max_denominator=3), st.integers(0, 90), st.integers(1, 3))
def test_sums_of_reciprocal_powers(x, n, order):
    true = flint_rational(sum((1 / (x + i) ** order for i in range(n)), F(0)))
    assert special.reciprocal_power_sum(flint_rational(x), n, order) == true
    with working_precision(100):
        assert arb(special.reciprocal_power_sum(flint_rational(x), n, order)).overlaps(arb(true))


@quick
@given(
    st.integers(0, 9), st.integers(0, 60), st.integers(1, 9), st.integers(0, 60), st.integers(0, 1)
)
def test_ratios_of_rising_factorials(x, a, y, b, step):
    true = fmpq(
        math.prod(x + i * step for i in range(a)), math.prod(y + i * step for i in range(b))
    )
    assert special.rising_ratio(fmpq(x), a, fmpq(y), b, step) == true


@pytest.mark.parametrize(
    "constant",
    [
        "polygamma(0, 2/7)",
        "polygamma(1, 2/7)",
        "polygamma(2, 2/7)",
        "beta(1/3, 1/5)",
        "GoldenRatio",
        "E**pi",
        "Abs(sin(4))",
        "loggamma(1/3) + EulerGamma",
        "factorial(1/3)",
        "erf(1)*zeta(3)",
    ],
)
def test_constants_against_sympy(constant):
    expression = sympy.sympify(constant)
    with working_precision(100):
        assert float(enclose_constant(expression)) == pytest.approx(float(expression), rel=1e-14)


@quick
@given(st.fractions(max_denominator=2000).filter(bool), st.integers(1, 12), st.integers(-400, 400))
def test_rounding_is_correct(x, digits, scale):
    x *= F(10) ** scale
    true = Context(digits, ROUND_HALF_EVEN).divide(Decimal(x.numerator), Decimal(x.denominator))
    assert Decimal(decimal_text(round_rational(flint_rational(x), digits))) == true
    with working_precision(300):
        rounded = round_ball(arb(flint_rational(x)), digits)
    assert rounded is None or Decimal(decimal_text(rounded)) == true


@pytest.mark.parametrize(
    "value, shown",
    [
        (F(1, 8000), "0.000125"),
        (F(1, 80000), "1.25e-5"),
        (F(5, 4), "1.25"),
        (F(125), "125"),
        (F(-1250), "-1.25e+3"),
    ],
)
def test_where_decimals_turn_scientific(value, shown):
    assert decimal_text(round_rational(flint_rational(value), 3)) == shown


def test_a_ratio_cancels_only_across_whole_gaps():
    for x, a, y, b in [
        (fmpq(1), 40, fmpq(2), 40),
        (fmpq(1, 2), 40, fmpq(2), 40),
        (fmpq(3, 2), 50, fmpq(1, 2), 48),
    ]:
        assert special.rising_ratio(x, a, y, b, 1) == special.rising(x, a) / special.rising(y, b)


def test_a_ball_across_a_rounding_boundary_has_no_digits():
    assert round_ball(arb("0.15", "0.001"), 1) is None
    assert decimal_text(round_ball(arb("0.15", "0.001"), 2)) == "0.15"
    assert decimal_text(round_ball(arb("9.9999", "0.00001"), 3)) == "10.0"


@pytest.mark.parametrize(
    "typed",
    [
        F(3, 10),
        Decimal("0.30"),
        0.3,
        np.float64(0.3),
        np.float32(0.3),
        fmpq(3, 10),
        "3/10",
        "0.3",
        " 3e-1 ",
        sympy.Rational(3, 10),
        sympy.Float(0.3),
        mpmath.mpf("0.3"),
    ],
    ids=repr,
)
def test_every_spelling_of_three_tenths(typed):
    assert ex.Ewens(typed).eppf([2]) == F(10, 13)


@pytest.mark.parametrize(
    "computed", [1 / 3, 0.1 + 0.2, np.float32(1 / 3), theta * (1 / 3), 0.1234567890123], ids=repr
)
def test_a_computed_float_is_refused_with_both_fixes(computed):
    with pytest.raises(ValueError, match=r"Write it exactly.*ex\.Real"):
        ex.Ewens(computed)


def test_twelve_digits_are_typed():
    assert to_expression(0.123456789012 * theta, "x") == F(123456789012, 10**12) * theta


def test_symbols_come_back_as_the_same_objects():
    plain, greek = sympy.Symbol("theta"), sympy.Symbol("ϑ")
    assert ex.Ewens(plain).eppf([2]) == 1 / (plain + 1)
    assert ex.Ewens(greek).eppf([2]) == 1 / (greek + 1)
    assert ex.Ewens(plain).subs(theta, 1).eppf([2]) == F(1, 2)
    with pytest.raises(ValueError, match="two different symbols"):
        ex.PitmanYor(theta, plain)


def test_printing_at_any_size_leaves_pythons_limit_alone():
    before = sys.get_int_max_str_digits()
    huge = ex.Ewens(1).eppf([1] * 3000)
    assert text(huge) == f"1/{flint.fmpz.fac_ui(3000)}" and len(latex(huge)) > 9000
    assert sys.get_int_max_str_digits() == before


def test_a_huge_result_can_be_echoed_at_a_prompt():
    typed = "import exchangeable as ex\nex.Ewens(1).eppf([1] * 3000)\n"
    done = subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True)
    assert done.stdout.strip() == f"1/{flint.fmpz.fac_ui(3000)}"


def test_a_root_vanishes_where_its_base_does():
    x, y = sympy.symbols("x y")
    assert vanishes(sympy.sqrt(-1 - x**2 - y**2)) is False
    assert vanishes(sympy.sqrt((x + 1) ** 2 - x**2 - 2 * x - 1)) is True
