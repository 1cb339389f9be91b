"""The beta-binomial and binomial laws, against their textbook sums."""

import random
from itertools import accumulate
from math import comb, prod

import numpy as np
import pytest
import sympy
from flint import arb, fmpq

import exchangeable as ex
from exchangeable.closed_forms.category_count import (
    BetaBinomial,
    count_from_runs,
    counts_probability,
)
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.special import rising_quotient


def grown(x, n, step=1):
    return prod((x + step * i for i in range(n)), start=fmpq(1))


def textbook(a, b, step, n):
    whole = grown(a + b, n, step)
    return [comb(n, x) * grown(a, x, step) * grown(b, n - x, step) / whole for x in range(n + 1)]


def law(a, b, step, n, digits=None):
    return ex.Distribution._from_formulas(BetaBinomial(a, b, step, n).law(), digits)


WEIGHTS = [(1, 1), (4, 2), ("1/3", "1/7"), ("7/2", 900), ("1/1000000007", "5/2"), (0, 1), (2, 0)]


@pytest.mark.parametrize("step", [0, 1])
@pytest.mark.parametrize(("a", "b"), WEIGHTS)
def test_every_route_gives_the_textbook_law(a, b, step, n=41):
    a, b = fmpq(a), fmpq(b)
    masses = list(map(to_sympy, textbook(a, b, step, n)))
    sums, exact, numeric = list(accumulate(masses)), law(a, b, step, n), law(a, b, step, n, 20)
    for x in range(0, n + 1, 4):
        assert (exact.pmf(x), exact.cdf(x), exact.sf(x)) == (masses[x], sums[x], 1 - sums[x])
        assert sums[x] in numeric.cdf(x) and 1 - sums[x] in numeric.sf(x)
    assert exact.moment(3) == sum(x**3 * p for x, p in enumerate(masses))
    assert exact.median() == next(x for x, p in enumerate(sums) if 2 * p >= 1)
    assert exact.items() == [(x, p) for x, p in enumerate(masses) if p]
    runs = count_from_runs(n, lambda r: grown(a, r, step) / grown(a + b, r, step))
    assert ex.Distribution._from_formulas(runs).items() == exact.items()


def test_doubles_enclose_the_exact_law(n=120):
    rng = random.Random(2)
    for step in [0, 1] * 5:
        a, b = (fmpq(rng.randrange(1, 10**9), 7 ** rng.randrange(25)) for _ in "ab")
        with np.errstate(all="raise"):
            table, masses = BetaBinomial(a, b, step, n)._doubles(), textbook(a, b, step, n)
        with working_precision(300):
            assert all(ball.overlaps(arb(masses[x])) for x, ball in table.pairs())
            assert table.between(3, 70).overlaps(arb(sum(masses[3:71])))


def test_a_binomial_tail_is_cut_off_with_a_bound():
    exact, numeric = (law(fmpq(3), fmpq(7), 0, 4000, digits) for digits in (None, 15))
    assert all(exact.sf(x) in numeric.sf(x) for x in (900, 1210, 2500))


def test_a_symbolic_size_or_outcome():
    for a, b, step in [(1, 1, 1), (3, 2, 1), ("1/2", "4/3", 1), (1, 2, 0)]:
        a, b = fmpq(a), fmpq(b)
        general = law(a, b, step, from_sympy(ex.n))
        found = general.mean(), general.variance(), general.pmf(3), general.cdf(2)
        for n in range(1, 6):
            one = law(a, b, step, n)
            assert [x.subs(ex.n, n) for x in found] == [
                one.mean(),
                one.variance(),
                one.pmf(3),
                one.cdf(2),
            ]
            assert general.pmf(ex.k).subs({ex.k: 2}).subs(ex.n, n) == one.pmf(2)


def test_the_sunrise_at_any_count():
    one, days = fmpq(1), 10**30
    assert counts_probability([(one, days), (one, 0)], fmpq(2), 1) == fmpq(1, days + 1)
    assert counts_probability([(one, days), (one, 5 * days)], fmpq(2), 1) == fmpq(1, 6 * days + 1)
    assert counts_probability([(fmpq(1, 2), days)], fmpq(3, 2), 1) == fmpq(1, 2 * days + 1)
    assert law(fmpq(1), fmpq(1), 1, days - 1).cdf(days // 4 - 1) == sympy.Rational(1, 4)


def test_cancelling_rising_factorials_keeps_their_quotient():
    rng = random.Random(3)
    for _ in range(100):
        above, below = (
            [(fmpq(rng.randrange(1, 90), rng.choice([1, 2])), rng.randrange(70)) for _ in range(3)]
            for _ in "ab"
        )
        plain = prod(grown(*run) for run in above) / prod(grown(*run) for run in below)
        assert rising_quotient(above, below) == plain
