"""What a table's cells say: exact values, correct rounding, and formulas that keep their value."""

import csv
import io
import itertools
import json
import pickle
import re
from decimal import Context, Decimal
from fractions import Fraction

import mpmath
import numpy
import pytest
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, rf

import exchangeable as ex
from exchangeable import alpha, sigma, t, theta
from exchangeable.numbers.printing import Latex


def fields(table, **options):
    return list(csv.reader(io.StringIO(table.to_csv(**options), newline="")))


def column(cells, **options):
    return [row[0] for row in fields(ex.Table(["p"], [[cell] for cell in cells]), **options)[1:]]


def test_numbers_of_every_library_are_exact_by_default():
    cells = [Rational(1, 3), Fraction(2, 6), fmpq(1, 3), numpy.int64(7), 0.25, Decimal("1.50")]
    assert column(cells) == ["1/3", "1/3", "1/3", "7", "0.25", "1.50"]


def test_other_cells():
    cells = [ex.Abundances({1: 2, 2: 1, 3: 2}), ex.SetPartition([[1, 3], [2]]), (0, 2), None]
    assert column([*cells, numpy.True_]) == ["1²2¹3²", "{1,3}{2}", "(0, 2)", "", "yes"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(-(10**6), 10**6), st.integers(2, 2000), st.integers(0, 30), st.integers(1, 20))
def test_digits_round_as_the_decimal_module_does(p, q, scale, digits):
    value = Rational(p, q * 10**scale)
    [shown] = column([value], digits=digits)
    expected = int(value) if value.is_Integer else Context(digits).divide(value.p, value.q)
    assert Decimal(shown) == expected


def test_a_small_probability_never_prints_as_zero():
    table = ex.Table(["p"], [[Rational(1, 3 * 10**5000)], [sympy.S.Zero]], digits=2)
    assert fields(table)[1:] == [["3.3e-5001"], ["0"]]
    assert r"$3.3 \times 10^{-5001}$" in table.to_latex()
    assert table.to_pandas()["p"][0] == Decimal("3.3e-5001")


def test_counts_stay_whole_and_huge_integers_are_rounded():
    assert column([15609, 10**30 + 1], digits=3) == ["15609", "1.00e+30"]


def test_irrational_constants_are_rounded_and_symbols_are_not():
    with mpmath.workdps(80):
        expected = mpmath.nstr(mpmath.sqrt(2) / mpmath.pi, 50)
    cells = [sympy.sqrt(2) / sympy.pi, theta / 3, ex.oo]
    assert column(cells, digits=50) == [expected, "theta/3", "oo"]


def test_an_enclosure_shows_certain_digits_only():
    assert column([ex.Real(arb(0.123456, 1e-5))], digits=10) == ["0.123"]
    assert column([ex.Real("0.15")], digits=1) == ["0.15"]
    assert "+/-" in column([ex.Real(arb(0, 1e-9))], digits=3)[0]


def test_the_stub_is_not_rounded():
    table = ex.Table([theta, "p"], [[Rational(1, 3), Rational(1, 3)]], digits=2, stub=1)
    assert fields(table)[1] == ["1/3", "0.33"]


def test_integers_beyond_pythons_printing_limit():
    table = ex.Table(["p"], [[Rational(1, 10**5000)], [theta * 10**5000]])
    for written in (table.to_latex(), table.to_html(), table.to_json(), table.to_markdown()):
        assert written.replace(r"\allowbreak ", "").count("1" + "0" * 5000) == 2
    assert len(repr(table)) < 300


BASES = [theta, theta + 1, theta + 2, theta + 3, 1 - sigma, 2 - sigma, t - 1, t - 2]
BASES += [alpha * t + 1, alpha * t + 2, theta + Rational(1, 2), theta + Rational(3, 2)]
BASES += [t, alpha, alpha + 1, 3 * alpha + 1, 3 * alpha + 2, theta + t, theta + 2 * t]
formulas = st.builds(
    lambda coefficient, powers: sympy.Mul(coefficient, *(x**e for x, e in powers.items())),
    st.fractions(-9, 9, max_denominator=6).map(Rational) | st.just(3 * 2**t / sympy.sqrt(alpha)),
    st.dictionaries(st.sampled_from(BASES), st.integers(-3, 3), max_size=8),
)
POINT = {"theta": Rational(7, 3), "sigma": Rational(2, 11), "t": sympy.S(13), "alpha": sympy.S(4)}


def value_of(written):
    return sympy.sympify(str(written), locals=POINT)


def read_latex(written):
    """Just enough LaTeX for products and quotients, as an independent reader."""
    written = re.sub(r"\\displaystyle|\\left|\\right|\\cdot|\$", "", written)
    before = None
    while written != before:
        before = written
        written = re.sub(r"\(([^()]*)\)_\{(\d+)\}", r"rf[\1,\2]", written)
        written = re.sub(
            r"(?:\(([^()]*)\)|(\w))\^\{\\underline\{(\d+)\}\}", r"ff[\1\2,\3]", written
        )
        written = re.sub(r"\^\{([^{}]*)\}", r"**[\1]", written)
        written = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt[\1]", written)
        written = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"[[\1]/[\2]]", written)
    written = written.replace("\\", "").replace("[", "(").replace("]", ")")
    # TeX ignores spaces, so digits with only space between them are one number.
    return re.sub(r"(?<=[\w)]) +(?=[a-z(])|(?<=[a-z)]) +(?=\d)|(?<=\d)  +(?=\d)", "*", written)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(formulas, min_size=1, max_size=3), st.booleans(), st.booleans())
def test_rewriting_keeps_every_value(cells, rising, shared):
    table = ex.Table(["p"], [[cell] for cell in cells], rising=rising, shared_denominator=shared)
    [header], *rows = fields(table)
    denominator = value_of(header.partition(" × ")[2] or 1)
    assert [value_of(row[0]) / denominator for row in rows] == list(map(value_of, cells))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(formulas, st.booleans())
def test_the_latex_of_a_formula_has_its_value(formula, rising):
    assert value_of(read_latex(Latex(rising).doprint(formula))) == value_of(formula)


def test_latex_puts_theta_first_in_a_linear_factor():
    written = ex.Table(["p"], [[(theta + 2 * sigma) / (theta**2 + theta + 1)]]).to_latex()
    assert r"\frac{\theta + 2 \sigma}{\theta^{2} + \theta + 1}" in written


def test_rising_factorials():
    cells = [(1 - sigma) ** 2 * (2 - sigma) ** 2 / rf(theta + 1, 5), (t - 1) * (t - 2) * alpha]
    assert column(cells, rising=True) == [
        "theta*rf(1 - sigma, 2)**2/rf(theta, 6)",
        "alpha*ff(t - 1, 2)",
    ]


def test_a_shared_denominator_is_the_least_one_or_the_one_given():
    numbers = ex.Table(["k", "p"], [[1, Rational(1, 4)], [2, Rational(5, 6)], [3, None]])
    assert fields(numbers, shared_denominator=True) == [
        ["k", "p × 12"],
        *(["1", "3"], ["2", "10"], ["3", ""]),
    ]
    symbols = ex.Table(["p"], [[1 / (theta + 1)], [theta / (theta + 1)]])
    assert fields(symbols, shared_denominator=True) == [["p × (theta + 1)"], ["1"], ["theta"]]
    assert fields(symbols, shared_denominator=rf(theta, 2), rising=True) == [
        *(["p × rf(theta, 2)"], ["theta"], ["theta**2"])
    ]


def test_json_stays_exact_under_every_option():
    table = ex.Table(["x", "p"], [[True, Rational(1, 3)]], digits=2, shared_denominator=True)
    assert json.loads(table.to_json()) == {
        "columns": ["x", "p"],
        "rows": [[True, "1/3"]],
        "rounded": [[True, "0.33"]],
    }


def test_pandas_holds_exact_values_or_rounded_floats():
    shape = ex.Abundances({1: 2})
    table = ex.Table(["a", "p", "big"], [[shape, Rational(1, 3), 2**60 + 1], [shape, 1, None]])
    assert table.to_pandas().iloc[0].tolist() == [shape, Rational(1, 3), 2**60 + 1]
    assert table.to_pandas(digits=3)["p"].tolist() == [0.333, 1.0]
    assert table.to_pandas(digits=3)["p"].dtype == float


def test_pandas_holds_integers_beyond_floats():
    assert ex.table(ex.bell, [3, 300]).to_pandas()["value"].tolist() == [5, ex.bell(300)]


def test_a_huge_table_echoes_a_few_rows_and_refuses_the_rest():
    counter = itertools.count()
    table = ex.Table(["i"], ([i] for i in counter), length=10**30)
    assert repr(table).splitlines()[-1] == "... about 1.00e+30 rows in all"
    assert table._repr_html_().count("<tr>") == 11
    assert table.head(2).rows == ((0,), (1,))
    assert next(counter) == 10
    with pytest.raises(ex.TooLarge, match="head"):
        table.to_latex()


def test_a_lazy_table_can_be_written_twice_and_pickled():
    table = ex.Table(["i"], ([i] for i in range(2500)), caption="c")
    assert repr(table).endswith("... more rows")
    assert table.to_csv() == table.to_csv() == pickle.loads(pickle.dumps(table)).to_csv()
    assert len(table) == len(str(table).splitlines()) - 3 == 2500


def test_rows_that_failed_never_come_out_short():
    table = ex.Table(["x"], ([Fraction(1, 2 - i)] for i in range(5)))
    with pytest.raises(ZeroDivisionError):
        table.to_csv()
    with pytest.raises(ValueError, match="failed earlier"):
        table.to_csv()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ex.Table(["a"], [[1, 2]]), "one cell for each of 1 columns"),
        (lambda: ex.Table(["a"], [1]), "each row must be a list"),
        (lambda: ex.Table("ab", []), "columns must be a list"),
        (lambda: ex.Table([], []), "at least one header"),
        (lambda: ex.Table(["a"], [], digits=0), "digits must be at least 1"),
        (lambda: ex.Table(["a"], []).to_latex(digit=3), "no option 'digit'"),
        (lambda: ex.Table(["a"], [], label="a}b"), "label"),
        (lambda: ex.Table(["a"], [], rising="no"), "rising must be True or False"),
        (lambda: ex.Table(["a"], [], headers=["a", "b"]), "headers needs one entry"),
        (lambda: ex.Table(["a"], []).to_csv(shared_denominator=0), "shared_denominator"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
