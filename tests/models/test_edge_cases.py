"""Inputs at which a shortcut, or SymPy's own arithmetic, would give a wrong answer."""

from fractions import Fraction as F

import mpmath
import pytest
import sympy
from sympy import Max, Piecewise, exp, floor, log, sqrt

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, oo, sigma, t, theta

HALF = sympy.S.Half
HOPPE = ex.Rule(old=n_j / (n + theta), new=theta / (n + theta))
ROOT = ex.Real("sqrt(2)", 10)


def test_a_real_stays_an_enclosure_inside_an_expression():
    for model in (
        ex.Rule(old=n_j / (n + ROOT), new=ROOT / (n + ROOT)),
        ex.limit(ex.Johnson(t, ROOT / t), t, oo),
    ):
        assert sqrt(2) - 1 in model.numeric().eppf([2])
    nearly_one = ex.Real(1 + F(1, 10**35))
    assert not ex.verify(ex.Rule.proportional(old=n_j + nearly_one - 1, new=1), 4)


def test_sympy_cannot_decide_from_a_midpoint():
    two = ROOT * ROOT
    for doubtful in (two - 2, 2 - two, 2 - two - F(1, 10**40)):
        model = HOPPE.subs(theta=doubtful)
        assert ex.verify(model, 3).holds is None and not ex.prove(model)
    for ask in (
        lambda: ex.Ewens(Piecewise((1, theta >= 2), (3, True))).subs(theta=two).eppf([2]),
        lambda: ex.Ewens(floor(theta)).subs(theta=two).eppf([2]),
        lambda: ex.Ewens(1).species(4).cdf(two),
        lambda: ex.Ewens(1).species(4).pmf(two),
        lambda: sympy.Integer(2) < two,
        lambda: (1 / (1 + theta)).subs(theta, ROOT).evalf(60),
    ):
        with pytest.raises(ValueError):
            ask()
    assert HALF < ROOT and float(
        (1 / (1 + theta)).subs(theta, ex.Real("sqrt(2)"))
    ) == pytest.approx(2**0.5 - 1)


def test_formats_and_roundings_are_exact():
    assert f"{ex.Real(2**200):.0f}" == str(2**200)
    assert f"{ex.Real(F(1, 2**100), 5):.30e}" == "7.888609052210118054117285652828e-31"
    assert round(ex.Real(10**25 + F(1, 3))) == 10**25 and f"{ex.Real('1/3', 3):>7}" == "  0.333"
    with pytest.raises(ex.Undecided):
        round(ex.Real("2.675"), 2)


def test_equal_numbers_are_one_outcome():
    law = ex.Ewens(1).species(4)
    quarters = law.map(lambda j: sympy.Rational(j, 4))
    assert {quarters.pmf(x) for x in (HALF, 0.5, F(1, 2), "1/2")} == {law.pmf(2)}
    assert {law.pmf(x) for x in (ex.Real(2), (1 + sqrt(2)) * (2 * sqrt(2) - 2))} == {law.pmf(2)}
    assert (law.pmf(sqrt(5)), quarters.pmf(0.3)) == (0, 0)
    assert law.cdf(ex.Real(2)) == law.cdf(sqrt(5)) == law.cdf(sqrt(8)) == F(17, 24)


def test_a_parameter_named_like_a_count_is_not_the_count():
    rule = ex.Rule(old=(n_j - HALF) / (n + 1), new=(1 + k / 2) / (n + 1))
    assert ex.Mixture([(HALF, ex.Johnson(k, 1)), (HALF, rule)]).subs(k=3).eppf([1, 1]) == F(5, 8)
    with pytest.raises(ValueError, match="the rule's counts"):
        HOPPE.subs(theta=n)


def test_equal_counts_with_different_predictions_are_refused():
    chain = ex.SequenceRule(2, lambda s: ["9/10", "1/10"][:: 1 - 2 * s[-1]] if s else [HALF, HALF])
    with pytest.raises(ValueError, match="counts alone"):
        chain.symmetrized().predict([1, 1])


def test_factors_that_vanish_only_together():
    def either(x):
        return ex.Mixture([(HALF, ex.Paintbox([HALF + x])), (HALF, ex.Paintbox([HALF - x]))])

    assert ex.verify_equal(either(sigma), either(abs(sigma)), 3)
    assert ex.verify_equal(either((-1) ** t / 4), either(HALF / 2), 3)


def test_limits_that_are_not_uniform_are_refused():
    with pytest.raises(ValueError, match="n must be a number"):
        ex.limit(ex.Dirichlet([alpha, 2 * alpha]), alpha, 0).species_seen(2, n).mean()
    with pytest.raises(ValueError, match="n to be a number"):
        ex.Paintbox([alpha]).integrate(alpha, 1, (0, 1)).species_seen(3, n)
    with pytest.raises(ValueError, match="depends on whether"):
        ex.limit(ex.Ewens(Piecewise((1, sigma < alpha), (3, True))), sigma, 1)


def test_a_count_that_may_be_zero():
    z = sympy.Symbol("z", nonnegative=True, integer=True)
    assert ex.Laplace(2).predict([z, 1]).old[0] == (z + 1) / (z + 3)
    for ask in (lambda: ex.PitmanYor(1, HALF).predict([z, 1]), lambda: ex.Laplace(2).species(z)):
        with pytest.raises(ValueError, match="may be 0"):
            ask()


def test_a_symbolic_count_may_be_one():
    mixture = ex.Mixture([(HALF, ex.Rule(old=0, new=1)), (HALF, ex.Ewens(1))])
    assert mixture.predict([n]).new.subs(n, 1) == F(3, 4)


@pytest.mark.parametrize(
    "model", [ex.PitmanYor(HALF, HALF), ex.Multinomial(["1/3", "2/3"])], ids=repr
)
def test_symbolic_moments_have_no_poles_at_small_sizes(model):
    z = sympy.Symbol("z", nonnegative=True, integer=True)
    assert model.species_seen(3, z + 1).mean().subs(z, 0) == 0
    for size in range(1, 6):
        assert model.species_seen(2, n).moment(2).subs(n, size) == model.species_seen(
            2, size
        ).moment(2)


def test_a_prior_that_leaves_the_range_in_the_middle():
    with pytest.raises(ValueError, match="leaves the range"):
        ex.Paintbox([5 * alpha * (1 - alpha)]).integrate(alpha, 1, (0, 1))


@pytest.mark.parametrize("density", [exp(-theta), 1 / (1 + theta) ** 2], ids=str)
def test_predictions_under_a_prior_on_all_of_theta(density):
    def integral(f):
        return mpmath.quad(sympy.lambdify(theta, f * density, "mpmath"), [0, mpmath.inf])

    found = ex.Ewens(theta).integrate(theta, density, (0, oo)).numeric().predict([2]).new
    true = integral(ex.Ewens(theta).eppf([2, 1])) / integral(ex.Ewens(theta).eppf([2]))
    assert float(found) == pytest.approx(float(true))


def test_long_data_with_too_many_species():
    capped = ex.Rule(old=(n_j + 1) / (n + Max(k, 2)), new=Max(2 - k, 0) / (n + Max(k, 2)))
    assert capped.predict([10**10, 10**10]).new == 0
    with pytest.raises(ValueError, match="probability 0"):
        capped.predict([10**10, 10**10, 1])


def test_a_rule_that_is_negative_only_out_of_reach():
    assert ex.Rule.proportional(old=2 - n_j, new=1).species(5).pmf(3) == F(7, 9)


def test_a_function_may_ask_an_exact_model_inside_a_numeric_one():
    law = ex.Law(ex.Ewens(1).eppf).numeric()
    assert F(1, 40) in law.eppf(ex.SetPartition([range(1, 41)]))


def test_a_whole_number_of_categories_in_disguise():
    assert ex.PitmanYor(2 + 2 * sqrt(2), 1 / (1 - sqrt(2))).species(5).support() == [1, 2]
    assert ex.PitmanYor(2 * log(2), -log(2)).eppf([1, 1, 1]) == 0


def test_assumptions_are_met_where_the_rule_is_a_law():
    x = sigma**2
    rule = ex.Rule(old=(n_j - x) / (n - x / 2 - 2), new=(k * x - x / 2 - 2) / (n - x / 2 - 2))
    report = ex.verify(rule, 4)
    grid = (F(i, 20) for i in range(1, 60))
    met = [at for at in grid if all(c.subs(sigma, at) for c in report.assumptions)]
    assert report and met == [2] and ex.verify(rule.subs(sigma, 2), 4)


@pytest.mark.parametrize("x", [-alpha * theta, -alpha - theta, -sqrt(theta)], ids=str)
def test_assumptions_in_several_symbols_must_be_met_somewhere(x):
    report = ex.verify(HOPPE.subs(theta=x), 4)
    assert report.exchangeable and report.consistent and report.normalized.holds is None
    assert "found no values of the symbols" in report.normalized.detail


def test_assumptions_that_can_be_met():
    assert ex.verify(HOPPE.subs(theta=alpha - 10**6 * theta), 4)
    assert ex.verify(ex.Paintbox(sympy.symbols("p1:7")), 3)
    assert ex.verify(
        ex.Mixture([(alpha, ex.Laplace(t)), (1 - alpha, ex.PitmanYor(theta, sigma))]), 4
    )


def test_a_kernel_that_is_negative_for_every_value():
    def kernel(state):
        return {state: 1 / (1 - alpha), 3 - state: -alpha / (1 - alpha)}

    with pytest.raises(AssertionError, match="negative"):
        ex.testing.assert_stationary(kernel, ex.Ewens(1).species(2))


def test_assertions_look_at_a_users_named_sequences():
    first_is_zero = ex.SequenceLaw(2, lambda s: HALF ** (len(s) - 1) * int(s[0] == 0))
    ex.testing.assert_consistent(first_is_zero, 4)
    with pytest.raises(AssertionError, match="not exchangeable at n = 2"):
        ex.testing.assert_exchangeable(first_is_zero, 4)


def test_an_identity_is_between_numbers():
    a, b = sympy.symbols("a b", commutative=False)
    with pytest.raises(TypeError, match="commute"):
        ex.testing.assert_identity(a * b, b * a)


def test_a_real_in_a_formula_prints_rightly():
    assert repr(ex.Ewens(ex.Real(F(150, 17)))) == "Ewens(8.82352941176471)"
    r = ex.Real(F(-2, 3))
    table = ex.Table(["c"], [[theta * r * r]])
    assert "(-0.666666666666667)**2" in table.to_csv()
    assert r"\left(-0.666666666666667\right)^{2}" in table.to_latex()


def test_no_format_shows_an_uncertain_digit():
    assert f"{ex.Real(F(10**15, 3), 5):,f}" == "333,333,333,333,333.333333"
    nothing = ex.Real(F(1, 3)) - ex.Real(F(1, 3))
    assert "+/-" in f"{nothing:>30}"
    with pytest.raises(ex.Undecided):
        nothing.to_sympy()


def test_a_late_negative_probability_is_reported_at_its_value():
    rule = ex.Rule.proportional(old=n_j + 1, new=F(61, 2) - k)
    example = ex.prove(rule).normalized.counterexample
    new = [(F(61, 2) - j) / (j + F(61, 2)) for j in range(1, 32)]
    assert example.values == (sympy.prod(new),) and example.values[0] < 0
    with pytest.raises(ValueError, match="negative"):
        rule.eppf(example.partitions[0])


def test_values_that_are_no_probabilities():
    with pytest.raises(ValueError, match="divides by zero"):
        ex.Rule(old=n_j * (n - 2) / (n**2 - n - 2), new=1 / (n + 1)).eppf([3])
    with pytest.raises(ValueError, match="not real"):
        ex.Rule(old=sqrt(n_j - 2), new=1 - sqrt(n - 2)).eppf([2])


def test_a_discovered_species_breaks_sufficientness():
    report = ex.verify_sequences(ex.DeMorgan(2), 4)
    assert report.sufficientness.holds is False and report.depends_on == "i, n_i and N"


def test_symbolic_counts_come_out_in_lowest_terms():
    a, b = sympy.symbols("a b", positive=True, integer=True)
    assert ex.Laplace(2).counts_probability([n, 0]) == 1 / (n + 1)
    wrinch = ex.Mixture([(HALF, ex.Multinomial([1, 0])), (HALF, ex.Laplace(2))])
    assert wrinch.predict([n, 0]).old[1] == 1 / (n + 2) ** 2
    coin = ex.Multinomial([alpha, 1 - alpha])
    assert coin.integrate(alpha, 1, (0, 1)).predict([a, b]).old[0] == (a + 1) / (a + b + 2)
    jeffreys = coin.integrate(alpha, 1 / sqrt(sigma * (1 - sigma)).subs(sigma, alpha), (0, 1))
    assert sympy.cancel(jeffreys.predict([a, b]).old[0] - (a + HALF) / (a + b + 1)) == 0


def test_a_beta_density_written_as_one_root():
    p = sympy.Symbol("p")
    coin = ex.Multinomial([p, 1 - p]).integrate(p, 1 / sqrt(p * (1 - p)), (0, 1))
    assert coin.predict([3, 1]).old == (F(7, 10), F(3, 10))


@pytest.mark.parametrize("observations", [["red", "blue", "red"], ["H", "T"], ["Parus major"]])
def test_observations_are_not_counts(observations):
    for ask in (ex.Laplace(3).predict, ex.Ewens(1).eppf, ex.fit_ewens):
        with pytest.raises(ValueError, match="Counter"):
            ask(observations)


def test_carnaps_lambda_reads_back_and_typesets():
    table = ex.Carnap(2, ex.lam).predict([3, 1]).table()
    assert sympy.sympify(table.to_csv().splitlines()[1].split(",")[1]).free_symbols
    assert r"\lambda" in table.to_latex() and "&#955;" in table.to_html()


def test_a_report_typesets_its_formulas():
    typeset = ex.verify(ex.Rule.proportional(old=n_j + 1, new=theta), 3).table().to_latex()
    assert r"\frac{2 \theta}" in typeset and "*" not in typeset and "{llp{" in typeset


def test_a_long_curve_is_echoed_in_a_line():
    assert len(repr(ex.rarefaction([300, 200, 5, 1]))) < 100
    assert repr(ex.rarefaction([2, 1])) == "[1, 5/3, 2]"
