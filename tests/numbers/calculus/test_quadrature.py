"""Enclosures of integrals and sums, against closed forms and against points of the integrand."""

import random

import pytest
import sympy
from flint import acb, arb
from sympy import Rational, exp, factorial, gamma, log, oo, pi, sqrt

from exchangeable.numbers.calculus import quadrature
from exchangeable.numbers.calculus.ends import End
from exchangeable.numbers.calculus.forms import standard_form
from exchangeable.numbers.calculus.functions import function_of
from exchangeable.numbers.calculus.positivity import Negative, require_nonnegative
from exchangeable.numbers.calculus.prior import Density, Weights
from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.constants import enclose_constant
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.special import reciprocal_power_sum, rising
from exchangeable.numbers.values import enclose
from exchangeable.numbers.variables import Variable, unfolded

x, t = Variable("x", positive=True), Variable("t", positive=True, integer=True)
z, X = Variable("z", real=True), from_sympy(x)
HALF, THIRD = Rational(1, 2), Rational(1, 3)


def value(formula):
    return from_sympy(standard_form(sympy.sympify(formula)))


def tight_around(ball, exact):
    with working_precision(400):
        return ball.overlaps(enclose_constant(exact)) and ball.rel_accuracy_bits() > 55


@pytest.mark.parametrize(
    "formula, low, high, exact",
    [
        (x ** Rational(-999, 1000) * exp(-x), 0, oo, gamma(Rational(1, 1000))),
        (x**700 * exp(-x), 0, oo, factorial(700)),
        ((1 + x) ** Rational(-11, 10), 0, oo, sympy.Integer(10)),
        (exp(-(log(x) ** 2) / 2) / x, 0, oo, sqrt(2 * pi)),
        (exp(-1 / x) / x**3, 0, oo, sympy.Integer(1)),
        (1 / sqrt(x * (1 - x)), 0, 1, pi),
        (log(x) ** 2, 0, 1, sympy.Integer(2)),
        (abs(x**2 - 2), 1, 2, (8 * sqrt(2) - 9) / 3),
        (exp(-(z**2)), -oo, oo, sqrt(pi)),
    ],
    ids=str,
)
def test_integrals_with_singular_and_infinite_ends(formula, low, high, exact):
    [variable] = formula.free_symbols
    with working_precision(100):
        ball = quadrature.integral(value(formula), variable, *sympy.sympify((low, high)))
    assert tight_around(ball, exact)


@pytest.mark.parametrize(
    "formula, exact",
    [
        (t ** Rational(-11, 10), sympy.zeta(Rational(11, 10))),
        (1 / (t**2 + 1), (pi / sympy.tanh(pi).rewrite(exp) - 1) / 2),
        (sympy.rf(THIRD, t - 1) / factorial(t), Rational(3, 2)),
        (Rational(999, 1000) ** t, sympy.Integer(999)),
        (300**t / factorial(t), exp(300) - 1),
    ],
    ids=str,
)
def test_sums_with_light_and_heavy_tails(formula, exact):
    with working_precision(100):
        assert tight_around(quadrature.series(value(formula), t, 1), exact)


@pytest.mark.parametrize("formula", [1 / (1 + x), exp(-x) / x, 1 / ((x + 2) * log(x + 2))], ids=str)
def test_an_infinite_integral_gets_no_value(formula):
    with working_precision(64), pytest.raises((Divergent, quadrature.Unbounded)):
        quadrature.integral(value(formula), x, sympy.S.Zero, oo)


FOLDED = [
    X**40 / rising(X, 90),
    rising(3 * X + 1, 70) / rising(X + 2, 70) * from_sympy(exp(-x)),
    X * reciprocal_power_sum(X, 60) - X**2 * reciprocal_power_sum(X + 1, 60, 2),
    rising(1 / X + 1, 50) - rising(X + 1, 40) / rising(X + 3, 45),
]


@pytest.mark.parametrize("folded", FOLDED)
def test_a_wide_ball_holds_the_values_at_its_points(folded):
    draw = random.Random(1)
    with working_precision(300):
        f, written = function_of(folded, x), function_of(unfolded(folded, x), x)
        for _ in range(40):
            centre = 10 ** draw.uniform(-2, 4)
            radius = centre * 10 ** draw.uniform(-3, 0)
            ball = f(acb(arb(centre, radius), arb(0, radius)))
            corner = acb(centre + radius * draw.choice((-1, 1)), radius * draw.choice((-1, 0, 1)))
            assert ball.overlaps(written(corner))


@pytest.mark.parametrize(
    "formula",
    [
        *FOLDED[:3],
        value(gamma(x + THIRD) / gamma(x + 2) * log(1 + x)),
        value(3**x / gamma(x) + exp(-(log(x) ** 2))),
    ],
)
@pytest.mark.parametrize("edge", [2.0**-9, 2.0**9])
def test_an_end_holds_the_values_beyond_its_edge(formula, edge):
    with working_precision(200):
        f = function_of(formula, x)
        end = f(End.beyond(arb(edge)))
        assert end.ball.is_finite()
        for s in map(arb, (1, 0.9, 0.3, 1e-2, 1e-6)):
            scale = s ** arb(end.power) * (1 - s.log() / end.depth) ** end.logs
            assert (end.ball * scale).overlaps(f(acb(edge * s if edge < 1 else edge / s)))


@pytest.mark.parametrize(
    "prior",
    [
        Density(x, x**2 * exp(-3 * x), sympy.S.One, oo),
        Density(x, x**THIRD * exp(-x / 2), sympy.S.Zero, oo),
        Density(x, exp(x) / (x + 3), THIRD, sympy.Integer(2)),
        Density(x, 1 / (x + 5) ** 2, sympy.S.Zero, oo),
        Weights(t, t * 2**t / factorial(t), sympy.Integer(3), oo),
        Weights(t, HALF**t / t, sympy.S.One, oo),
        Weights(t, sympy.binomial(t + 3 * HALF, t) * THIRD**t, sympy.S.One, oo),
        Weights(t, sympy.rf(THIRD, t - 1) / factorial(t), sympy.Integer(2), oo),
        Weights(t, 1 / t**3, sympy.S.One, oo),
    ],
    ids=lambda prior: str(prior.formula),
)
def test_closed_forms_agree_with_enclosures(prior):
    y = from_sympy(prior.x)
    term = (y**3 + 2) / ((y + 1) * (y + 2) * (y + 4) ** (1 + isinstance(prior, Density)))
    [*_, kernel] = prior._kernels
    exact = kernel(term)
    with working_precision(90):
        ball = prior._enclose(term)
    with working_precision(300):
        assert ball.overlaps(enclose(exact)) and ball.rel_accuracy_bits() > 45


UNIT = [(x, sympy.S.Zero, sympy.S.One)]


@pytest.mark.parametrize(
    "formula",
    [sympy.sin(pi * x), 1 + sympy.cos(2 * pi * x), -log(x), exp(x) - 1 - x, sympy.Min(x, 1 - x)],
    ids=str,
)
def test_signs_are_shown_where_a_formula_touches_zero(formula):
    assert require_nonnegative(value(formula), UNIT) is None


@pytest.mark.parametrize(
    "formula",
    [
        (x - HALF) ** 2 - sqrt(2) / 400,
        (x - THIRD) ** 2 - pi / 10**30,
        sympy.sin(pi * x) - exp(-50),
        1 - 2 * exp(-(10**6) * (x - THIRD) ** 2),
        sympy.Piecewise((-1, (x > THIRD) & (x < THIRD + Rational(1, 10**20))), (1, True)),
    ],
    ids=str,
)
def test_a_narrow_dip_is_never_passed(formula):
    with pytest.raises((Negative, Undecided)):
        require_nonnegative(value(formula), UNIT)
