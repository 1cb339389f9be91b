"""Enclosures against exact values and mpmath."""

import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction as F
from operator import add, mul, sub, truediv

import flint
import mpmath
import pytest
import sympy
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


def outcome(comparison):
    try:
        return comparison()
    except ex.Undecided:
        return "undecided"


@pytest.mark.parametrize(
    ("exact", "real", "expected"),
    [
        (sympy.Rational(1, 2), ex.Real("1/2"), True),
        (sympy.Integer(3), ex.Real(3), True),
        (sympy.Rational(1, 3), ex.Real("1/3"), "undecided"),
        (sympy.sqrt(2), ex.Real("sqrt(2)"), "undecided"),
        (sympy.pi, ex.Real("pi"), "undecided"),
        (sympy.Rational(1, 4), ex.Real("1/3"), False),
        (sympy.sqrt(3), ex.Real("sqrt(2)"), False),
        (ex.theta, ex.Real(3), False),
        (F(1, 3), ex.Real("1/3"), "undecided"),
    ],
)
def test_equality_does_not_depend_on_the_order(exact, real, expected):
    assert outcome(lambda: exact == real) == outcome(lambda: real == exact) == expected
    assert outcome(lambda: exact != real) == outcome(lambda: real != exact)


def test_an_enclosure_of_zero():
    zero = ex.Real("pi") - ex.Real("pi")
    assert 0 in zero**2 and abs(zero**2) < 1e-60 and 0 in zero**3 and zero**0 == 1
    assert 0 in ex.Real((zero * ex.t).subs(ex.t, 1) ** 2)
    assert (f"{zero:.3f}", f"{zero:.0%}", f"{ex.Real(0):.1e}") == ("0.000", "0%", "0.0e+00")
    with pytest.raises(ex.Undecided):
        f"{zero:.3e}"
    with pytest.raises(ValueError, match="no finite enclosure"):
        zero**-2


def test_formats_at_ties_and_huge_exponents():
    assert [f"{ex.Real(x):.2f}" for x in ("1/8", "3/8", "-1/1000")] == ["0.12", "0.38", "-0.00"]
    assert f"{ex.Real(F(1, 2**100)):.68e}" == f"{Decimal(2.0**-100):.68e}"
    assert (f"{ex.Real(100):.5g}", f"{ex.Real(0.5):g}") == ("100", "0.5")
    tiny = ex.Real(10) ** -(10**12) * F(2, 3)
    assert (f"{tiny:.3e}", f"{tiny:.3f}") == ("6.667e-1000000000001", "0.000")
    with pytest.raises(ex.TooLarge, match="'e'"):
        f"{1 / tiny:.3f}"


def test_a_real_equals_its_copy():
    r = ex.Real("pi") / 4
    assert r == copy.copy(r) == pickle.loads(pickle.dumps(r)) and 1 - r == 1 - r
    assert outcome(lambda: ex.Real("pi") == ex.Real("pi + 1/10**60")) == "undecided"


def test_reals_that_add_up_to_one_are_known_to():
    r, s = ex.Real("1/pi", 40), ex.Real("sqrt(2)")
    found = ex.Multinomial([r, 1 - r]).counts_probability([1, 1])
    assert close(found, lambda: 2 / mpmath.pi * (1 - 1 / mpmath.pi))
    assert ex.verify(ex.Multinomial([w / (r + s + 1) for w in (r, s, 1)]), 3)
    assert ex.Multinomial([r**2, 2 * r * (1 - r), (1 - r) ** 2]).p[0] == (r**2).as_atom()
    with pytest.raises(ValueError, match="sum"):
        ex.Multinomial([r, 1 - r / 2])


def test_a_long_sum_forgets_its_terms():
    found = sum(ex.Real("pi") for _ in range(1200))
    assert 1200 * sympy.pi in ex.Real(found.as_atom())


def test_a_real_parameter_allows_a_symbolic_size():
    model = ex.Ewens(ex.Real("pi"))
    assert float(model.species(ex.n).mean().subs(ex.n, 7)) == pytest.approx(
        float(model.species(7).mean())
    )


def test_lambdify():
    formula = ex.Real("pi") / ex.t
    for module in ("math", "numpy", "mpmath"):
        assert sympy.lambdify(ex.t, formula, module)(2) == pytest.approx(float(sympy.pi) / 2)


def test_an_exact_result_equals_its_copy():
    found = ex.PitmanYor(1, ex.sigma).eppf([2])
    assert found == (1 - ex.sigma) / 2 == copy.deepcopy(found)
    for found in (ex.PitmanYor(1, ex.sigma).eppf(sizes) for sizes in ([3], [2, 1], [1, 1])):
        assert found == pickle.loads(pickle.dumps(found))


def test_factoring_with_large_coefficients():
    model, at = ex.Johnson(10**10, ex.alpha), {ex.alpha: 2}
    assert model.species(3).mean().subs(at) == model.subs(at).species(3).mean()


def test_exact_numbers_on_the_left_give_a_real_too():
    r, half = ex.Real("pi"), sympy.Rational(1, 2)
    for found, right in [
        (half * r, "pi/2"),
        (half - r, "1/2 - pi"),
        (sympy.sqrt(4 + half) / r, "3/sqrt(2)/pi"),
    ]:
        assert isinstance(found, ex.Real)
        assert sympy.S(right) in found
    assert (ex.t * r).free_symbols == {ex.t}


def test_whole_parts_are_certain():
    below = ex.Real(3 - sympy.Rational(1, 10**25))
    assert (math.floor(below), math.ceil(below), int(below), int(-below)) == (2, 3, 2, -2)
    with pytest.raises(ex.Undecided):
        math.floor(ex.Real("1/3") * 3)


def test_a_function_of_a_real_is_the_same_number_each_time():
    r = ex.Real("1/pi")
    assert r.sqrt() == r.sqrt()
    assert ex.Real(r) == +r
    assert ex.Multinomial([r.sqrt(), 1 - r.sqrt()]).eppf([1]) == 1
    assert r.sqrt().as_atom() != r.exp().as_atom()


def test_evalf_gives_only_certain_digits():
    assert str(ex.Real.from_ball(flint.arb(3.14159, 1e-5)).evalf()) == "3.1416"


def test_a_root_of_a_negative_enclosure_is_not_real():
    with pytest.raises(ValueError, match="not real"):
        ex.Real(sympy.sqrt(ex.Real("1/pi") - 1 + ex.t).subs(ex.t, 0))
