"""Enclosures against exact values and mpmath."""

import pickle
from fractions import Fraction as F
from operator import add, mul, sub, truediv

import flint
import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exchangeable as ex

fractions = st.fractions(-100, 100, max_denominator=50).filter(bool)


def close(real, expected, digits=28):
    with mpmath.workdps(60):
        return abs(real.to_mpmath() / expected() - 1) < mpmath.mpf(10) ** -digits


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(fractions, fractions, st.sampled_from([add, sub, mul, truediv]))
def test_arithmetic_encloses(a, b, operation):
    for found in (
        operation(ex.Real(a), ex.Real(b)),
        operation(ex.Real(a), b),
        operation(a, ex.Real(b)),
    ):
        assert found.lower <= operation(a, b) <= found.upper < found.lower + F(1, 10**25)


def test_functions():
    x = ex.Real("7/3")
    assert close(x.sqrt(), lambda: mpmath.sqrt(mpmath.mpf(7) / 3))
    assert close(x.log(), lambda: mpmath.log(mpmath.mpf(7) / 3))
    assert close((-x).exp(), lambda: mpmath.exp(-mpmath.mpf(7) / 3))
    assert close(2**x, lambda: 2 ** (mpmath.mpf(7) / 3)) and F(49, 9) in abs(-x) ** 2
    with pytest.raises(ValueError, match="no finite enclosure"):
        1 / (x - x)


def test_a_comparison_that_cannot_be_settled_raises():
    third = ex.Real("1/3")
    assert third < F(1, 3) + F(1, 10**29) and third > 0.3 and third != 1 and third < ex.oo
    assert ex.Real("1/2") == F(1, 2) and ex.Real(1) <= 1 and not ex.Real(1) < 1
    for compare in (third.__eq__, third.__lt__, third.__ge__):
        with pytest.raises(ex.Undecided):
            compare(F(1, 3))
    assert F(1, 3) in third and F(1, 3) + F(1, 10**29) not in third


def test_only_certain_digits_are_printed():
    assert repr(ex.Real("2/3", digits=5)) == "0.66667"
    assert f"{ex.Real('pi'):.4f}" == "3.1416"
    wide = ex.Real("pi", 5) - ex.Real("355/113", 5)
    assert "-2.6676418906242231237e-7".startswith(repr(wide).split("e")[0][:-1])
    with pytest.raises(ex.Undecided):
        f"{ex.Real('pi', 5):.90f}"


def test_conversions():
    root = ex.Real("sqrt(2)")
    assert float(root) == 2**0.5 and abs(root.to_sympy() ** 2 - 2) < 1e-28
    twin = pickle.loads(pickle.dumps(root))
    assert twin.lower <= root.lower and root.upper <= twin.upper and repr(twin) == repr(root)
    assert ex.Real(1 / 3).lower == F(1 / 3) and F(3, 10) in ex.Real(0.3)


def test_a_real_parameter_gives_real_answers():
    found = ex.Ewens(ex.Real("pi")).species(1000).mean()
    assert close(
        found, lambda: mpmath.pi * (mpmath.psi(0, mpmath.pi + 1000) - mpmath.psi(0, mpmath.pi))
    )


def test_a_real_from_a_users_function_gives_real_answers():
    x = ex.Real("pi")
    rule = ex.Rule.from_function(lambda sizes: [w / (x + sum(sizes)) for w in (*sizes, x)])
    assert close(rule.eppf([2]), lambda: 1 / (1 + mpmath.pi))
    assert close(rule.species(3).pmf(1), lambda: 2 / ((1 + mpmath.pi) * (2 + mpmath.pi)))


def test_far_tails_keep_their_relative_precision():
    law = ex.Ewens(1).numeric().species(2000)
    assert close(law.pmf(2000), lambda: 1 / mpmath.factorial(2000))
    assert close(law.sf(1998), lambda: (1 + 1000 * 1999) / mpmath.factorial(2000))
    assert repr(law.pmf(2000)).endswith("e-5736")


def test_upper_tails_against_the_exact_law():
    exact, numeric = (model.species(900) for model in (ex.Ewens("1/7"), ex.Ewens("1/7").numeric()))
    for x in (30, 60, 400, 891, 892, 899):
        found = numeric.sf(x)
        assert exact.sf(x) in found and found.upper < found.lower * (1 + F(1, 10**30))


@pytest.mark.parametrize("digits", [1, 6, 30])
def test_a_tail_has_the_digits_asked_for_at_any_precision(digits):
    found = ex.Ewens(40).numeric(digits).species(15_609).sf(1000)
    assert 0 < found.upper < found.lower * (1 + F(1, 10**digits))


def test_precision_rises_through_cancellation():
    exact = ex.PitmanYor(1, "1/1000").species(300).pmf(40)
    found = ex.PitmanYor(1, "1/1000").numeric(40).species(300).pmf(40)
    assert exact in found and found.upper - found.lower < exact / 10**40


def test_an_exact_zero_is_found_through_cancellation():
    law = ex.Multinomial(["1/3", "2/3"]).numeric().species_seen(40, 80)
    assert law.pmf(1) == 0 and law.support() == [0, 2]


def test_global_precision_is_left_as_it_was_found():
    before = flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec
    ex.Ewens("1/3").numeric(200).species(500).pmf(9)
    with pytest.raises(ValueError):
        ex.Laplace(2).numeric().predict(ex.Abundances({1: 3}))
    assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec) == before


def test_a_numeric_model_needs_numbers():
    with pytest.raises(ValueError, match="a value for theta"):
        ex.Ewens(ex.theta).numeric()
