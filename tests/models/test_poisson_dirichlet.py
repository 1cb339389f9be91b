"""The Poisson–Dirichlet law, against mpmath, Ewens's formula and its own samples."""

import pickle
from fractions import Fraction
from itertools import product

import flint
import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq

import exchangeable as ex
from exchangeable import theta
from exchangeable.closed_forms.largest_frequency.saddle import by_saddle
from exchangeable.closed_forms.largest_frequency.stepping import by_stepping
from exchangeable.models.derived import stick_breaking
from exchangeable.numbers.precision import working_precision

LAW = ex.PoissonDirichlet(theta)
THETAS = [Fraction(1, 2), Fraction(1), Fraction(7, 3), Fraction(40)]


@pytest.fixture(autouse=True)
def _mpmath_digits():
    with mpmath.workdps(40):
        yield


def largest(value):
    return ex.PoissonDirichlet(value).largest()


def close(real, expected, digits=28):
    return abs(real.to_mpmath() / expected - 1) < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize("orders", [(), (1,), (2,), (2, 2), (3, 1, 2), (2, 2, 3)])
def test_power_sums_are_chances_that_runs_of_observations_agree(orders):
    run_of = [place for place, order in enumerate(orders) for _ in range(order)]
    agreeing = sum(
        ex.Ewens(theta).eppf(partition)
        for partition in ex.set_partitions(sum(orders))
        if len(set(zip(run_of, partition.labels, strict=True))) == len(orders)
    )
    assert sympy.cancel(LAW.power_sum_moment(*orders) - agreeing) == 0
    assert agreeing == 1 or agreeing.subs(theta, 3) in (
        ex.PoissonDirichlet(3).numeric().power_sum_moment(list(orders))
    )


@pytest.mark.parametrize(("r", "s"), [(1, 0), (0, 1), (2, 1), (0, 3)])
def test_size_biased_moments_by_integration(r, s):
    u, v = sympy.symbols("u v")
    integrand = u**r * ((1 - u) * v) ** s * 9 * (1 - u) ** 2 * (1 - v) ** 2
    integral = sympy.integrate(integrand.expand(), (u, 0, 1), (v, 0, 1))
    assert ex.PoissonDirichlet(3).size_biased_moment(r, s) == integral
    assert LAW.size_biased_moment(r, s).subs(theta, 3) == integral


def test_symbolic_and_huge_orders():
    assert LAW.size_biased_mean(ex.n).subs(ex.n, 3) == LAW.size_biased_moment(0, 0, 1)
    at_four = LAW.power_sum_moment(ex.n).subs(ex.n, 4)
    assert sympy.cancel(at_four - ex.Ewens(theta).eppf([4])) == 0
    assert ex.PoissonDirichlet(1).power_sum_moment(10**11) == Fraction(1, 10**11)


def test_the_paintbox_mixture_is_ewens():
    mixture = LAW.paintbox_mixture()
    assert ex.verify(mixture, 6)
    assert ex.verify_equal(mixture, ex.Ewens(theta), 6)
    assert ex.verify_equal(mixture, ex.Ewens(theta + 1), 6).holds is False


def test_sticks_of_another_law_fail_the_checks(monkeypatch):
    def beta_two_theta(theta, taken, left):
        rising = stick_breaking.rising
        return rising(fmpq(2), taken) * rising(theta, left) / rising(theta + 2, taken + left)

    monkeypatch.setattr(stick_breaking, "share_moment", beta_two_theta)
    mixture = ex.PoissonDirichlet(5).paintbox_mixture()
    assert ex.verify(mixture, 4).exchangeable.holds is False
    assert ex.verify_equal(mixture, ex.Ewens(5), 4).holds is False


def dickman(u):
    """By the series of ρ(k − ξ) in ξ on each unit interval, whose terms are all positive."""
    last, terms = int(mpmath.ceil(u)), [mpmath.mpf(1)] + [0] * 110
    for k in range(2, last + 1):
        carried, later = 0, []
        for i, term in enumerate(terms[:-1], 1):
            carried = (carried + term) / k
            later.append(carried / i)
        terms = [mpmath.fsum(c / (i + 1) for i, c in enumerate(later, 1)) / (k - 1), *later]
    return mpmath.polyval(terms[::-1], last - u)


@pytest.mark.parametrize("u", [Fraction(3, 2), 2, Fraction(10, 3), 10, Fraction(121, 2), 400])
def test_dickmans_function_into_the_far_tail(u):
    expected = dickman(mpmath.mpmathify(u))
    assert close(largest(1).cdf(1 / Fraction(u)), expected)
    assert close(largest(1).sf(1 / Fraction(u)), 1 - expected)
    assert not close(largest("1.000000000000000000001").cdf(1 / Fraction(u)), expected)


def test_the_golomb_dickman_constant():
    assert close(largest(1).mean(), mpmath.quad(lambda x: mpmath.exp(mpmath.li(x)), [0, 0.5, 1]))


def one_above(value, x):
    """The expected number of frequencies above x, θ∫ₓ¹ (1 − y)^(θ−1)/y dy."""
    return (1 - x) ** value * mpmath.hyp2f1(1, value, value + 1, 1 - x)


@pytest.mark.parametrize(
    ("value", "x"), list(product(THETAS, [Fraction(7, 20), Fraction(1, 2), Fraction(99, 100)]))
)
def test_the_upper_tail_by_inclusion_and_exclusion(value, x):
    real = largest(value).sf(x)
    value, x = map(mpmath.mpmathify, (value, x))

    def with_another(y):
        return value * (1 - y) ** (value - 1) / y * one_above(value, x / (1 - y))

    # No three frequencies exceed a third.
    with mpmath.workdps(20):
        pairs = mpmath.quad(with_another, [x, 1 - x]) / 2 if 2 * x < 1 else 0
    assert close(real, one_above(value, x) - pairs, digits=15)


def test_a_tiny_upper_tail_keeps_its_digits():
    assert close(largest(1000).sf("1/4"), one_above(1000, mpmath.mpf(1) / 4))
    assert close(largest(1).sf("1 - 1/10**40"), mpmath.mpf(10) ** -40)


@pytest.mark.parametrize(("value", "u"), [("1/3", "70"), ("7/3", "81/2"), ("30", "9"), ("9", "9")])
def test_both_routes_enclose_the_same_number_even_when_coarse(value, u):
    value, u = fmpq(value), fmpq(u)
    with working_precision(100):
        stepped = by_stepping(value, u, 80)
        for goal in (-5, 0, 12):
            inverted = by_saddle(value, u, goal, 10**7)
            assert inverted.contains(stepped)
        assert inverted.rel_accuracy_bits() >= 12


@pytest.mark.parametrize("value", THETAS)
def test_the_density_is_the_derivative(value):
    law, x, step = largest(value), Fraction(3, 20), Fraction(1, 10**10)
    slope = (law.cdf(x + step) - law.cdf(x - step)) / (2 * step)
    assert close(law.pdf(x), slope.to_mpmath(), digits=14)


def test_moments_integrate_the_tail():
    law = ex.PoissonDirichlet(2).numeric(14).largest()
    # The cdf is smooth between the points 1/k, and below 10⁻¹⁴ before the last of them.
    nodes, weights = np.polynomial.legendre.leggauss(9)
    first = second = 1.0
    for k in range(1, 15):
        width = 1 / k - 1 / (k + 1)
        for x, weight in zip(1 / k - width * (nodes + 1) / 2, width * weights / 2, strict=True):
            below = weight * float(law.cdf(Fraction(x)))
            first, second = first - below, second - 2 * x * below
    assert float(law.mean()) == pytest.approx(first, rel=1e-7)
    assert float(law.variance()) == pytest.approx(second - first**2, rel=1e-6)
    assert law.moment(0) == 1


def test_the_ends_and_irrational_arguments():
    law, precision = largest(2), flint.ctx.prec
    assert [law.cdf(x) for x in (-ex.oo, 0, 1, 5)] == [0, 0, 1, 1]
    assert [law.sf(0), law.sf(ex.oo), law.pdf(-1), law.pdf(2)] == [1, 0, 0, 0]
    assert close(largest(1).cdf(1 / sympy.pi), dickman(+mpmath.pi))
    root = mpmath.sqrt(2)
    for value in (sympy.sqrt(2), ex.Real(sympy.sqrt(2))):
        assert close(largest(value).sf("3/4"), one_above(root, mpmath.mpf(3) / 4))
    assert flint.ctx.prec == precision


def test_digits_survive_substitution_and_pickling():
    law = pickle.loads(pickle.dumps(LAW.subs(theta, 1).numeric(5).largest()))
    assert repr(law.mean()) == "0.62433"


@pytest.mark.parametrize("value", THETAS)
def test_samples_have_the_moments(value):
    def agrees(draws, exact):
        return abs(draws.mean() - float(exact)) < 4 * draws.std() / len(draws) ** 0.5

    law = ex.PoissonDirichlet(value).numeric(6)
    ranked = law.sample(3, size=10_000, seed=1)
    assert (np.diff(ranked) <= 0).all() and (ranked.sum(axis=1) <= 1 + 1e-12).all()
    assert agrees(ranked[:, 0], law.largest().mean())
    assert not agrees(ranked[:, 0], largest(value * Fraction(5, 4)).numeric(6).mean())
    many = law.sample(20 + 8 * int(value), size=2000, seed=2)
    assert agrees((many**2).sum(axis=1), law.power_sum_moment(2))
    first = law.sample(2, size=10_000, seed=3, ranked=False)
    assert agrees(first[:, 1], law.size_biased_mean(2))
    assert agrees(first.prod(axis=1), law.size_biased_moment(1, 1))
    assert law.sample(4, seed=5).tolist() == law.sample(4, size=1, seed=5)[0].tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ex.PoissonDirichlet(0), "theta > 0"),
        (LAW.largest, "value for theta"),
        (lambda: LAW.sample(3), "value for theta"),
        (lambda: LAW.power_sum_moment(0), "order"),
        (lambda: LAW.size_biased_mean(0), "j must"),
        (lambda: largest(1).cdf(theta), "x must be a number"),
        (lambda: LAW.power_sum_moment(range(2, 40)), "fewer power sums"),
        (lambda: largest(1).moment(10**11), "ex.limits"),
        (lambda: ex.PoissonDirichlet(10**12).sample(1), "ex.limits"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()
