"""The chain in doubles and in balls, against the recursion in fractions."""

import random
from fractions import Fraction as F
from itertools import accumulate

import numpy as np
import pytest
import sympy
from flint import arb, fmpq

import exchangeable as ex
from exchangeable.closed_forms import chain_arrays
from exchangeable.closed_forms.doubles import tabulate
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.real import Real


def by_fractions(move, m):
    law = [fmpq(1)]
    for i in range(m):
        moved = [p * move(fmpq(i), fmpq(j)) if p else p for j, p in enumerate(law)]
        law = [
            p - out + into for p, out, into in zip([*law, 0], [*moved, 0], [0, *moved], strict=True)
        ]
    return law


def two_parameter(theta, sigma, n=1, k=1):
    return lambda i, j: (theta + (k + j) * sigma) / (theta + n + i)


def chains():
    rng = random.Random(1)
    for _ in range(8):
        sigma, n = fmpq(rng.randrange(1000), 1000), rng.randrange(1, 3000)
        theta = fmpq(rng.randrange(1, 10**6), 10 ** rng.randrange(8)) - sigma
        yield two_parameter(theta, sigma, n, rng.randrange(1, n + 1))
    tiny = fmpq(1, 10**9)
    yield two_parameter(tiny - fmpq(1, 2), fmpq(1, 2))
    yield two_parameter(fmpq(3), 1 - tiny)
    yield two_parameter(fmpq(10**9), fmpq(0))
    yield two_parameter(fmpq(70, 3), fmpq(-1, 3))
    yield lambda i, j: 1 / (j + 2)
    yield lambda i, j: (j + 1) * (j + fmpq(2, 3)) / ((i + 1) * (i + fmpq(4, 3)))
    yield lambda i, j: (j + 1) ** 2 / ((i + 1) ** 2 + (j + 1) ** 2)
    yield lambda i, j: fmpq(1, 3)


@pytest.mark.parametrize("move", list(chains()))
def test_every_route_encloses_the_exact_law(move, m=100):
    exact = by_fractions(move, m)
    with np.errstate(all="raise"):
        whole, band = (chain_arrays.in_doubles(move, (), m, m + 1, x) for x in (None, -50))
    with working_precision(200):
        balls = chain_arrays.in_balls(move, (), m, m + 1)
    with working_precision(400):
        for j, below in enumerate(accumulate(exact)):
            for ball, bits in (whole.between(j, j), 38), (arb(balls[j]), 180):
                assert ball.overlaps(arb(exact[j])) and ball.rel_accuracy_bits() > bits
            assert band.between(0, j).overlaps(arb(below)) and band.between(0, j).rad() < 1e-11
            assert band.between(j, j).overlaps(arb(exact[j]))
        assert all(ball.overlaps(arb(exact[j])) for j, ball in whole.pairs())


def test_what_doubles_cannot_bound_is_refused():
    with np.errstate(all="raise"):
        with pytest.raises(FloatingPointError):  # 1/3 − x/15 cancels at x = 5.
            tabulate([fmpq(1, 3), fmpq(-1, 15)], 10)
        with pytest.raises(ArithmeticError):
            chain_arrays.in_doubles(lambda i, j: (41 - 2 * j) / (i + 50), (), 80, 81, None)


@pytest.mark.parametrize(
    "model",
    [
        ex.PitmanYor("3/2", "1/4"),
        ex.PitmanYor("1e-40", 0),
        ex.PitmanYor("sqrt(2)", "1/3"),
        ex.Johnson(40, "1/3"),
        ex.Carnap(90, ex.oo),
        ex.Gnedin("1/2"),
        ex.Rule.proportional(old=1, new=1),
    ],
    ids=repr,
)
def test_few_digits_agree_with_many(model, n=150):
    few, many = (model.numeric(digits).species(n) for digits in (8, 40))
    assert few.support() == many.support()
    assert all(
        a.ball.overlaps(b.ball) for (_, a), (_, b) in zip(few.items(), many.items(), strict=True)
    )
    assert repr(model.numeric(8).species(n).sf(30)) == repr(Real(many.sf(30), 8))
    for q in F(1, 10**30), F(1, 40), F(1, 2), 1 - F(1, 10**30):
        x = model.species(n).quantile(q)
        assert many.cdf(x - 1) < q and many.sf(x) <= 1 - q


def test_the_far_tail_is_right_where_floats_give_zero():
    law = ex.PitmanYor("3/2", "1/4").numeric(8).species(2000)
    last = sympy.prod(sympy.Rational(6 + i, 6 + 4 * i) for i in range(1, 2000))
    assert last in law.items()[-1][1] and float(last) == 0


@pytest.mark.parametrize(
    ("theta", "sigma", "n", "k", "m", "interval"),
    [(741, 0.612, 2586, 1825, 25860, (8165, 8701)), (46.3, 0.67, 959, 473, 959, (272, 343))],
)
def test_published_intervals(theta, sigma, n, k, m, interval):
    data = ex.Abundances({1: k - 1, n - k + 1: 1})
    assert ex.PitmanYor(theta, sigma).new_species(m, given=data).interval(0.95) == interval


@pytest.mark.parametrize("given", [(), (7, 3, 1)])
def test_one_far_probability_of_ewens_agrees_with_the_row(given):
    law, listed = (ex.Ewens(60).numeric(20).new_species(1100, given) for _ in "ab")
    listed.items()
    for x in 120, 180, 400:
        for question in "pmf", "cdf", "sf":
            assert getattr(law, question)(x).ball.overlaps(getattr(listed, question)(x).ball)
