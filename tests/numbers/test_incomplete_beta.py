"""Both routes to the incomplete beta ratio, against sums of binomial terms and against mpmath."""

import math
from random import Random

import mpmath
import pytest
from flint import arb, fmpq

import exchangeable as ex
from exchangeable.numbers import incomplete_beta
from exchangeable.numbers.precision import working_precision


@pytest.mark.parametrize("terms", [0, 10**9], ids=["quadrature", "series"])
def test_it_encloses_binomial_tails_narrowly(monkeypatch, terms):
    monkeypatch.setattr(incomplete_beta, "_SERIES_REACH", terms)
    random = Random(terms)
    for _ in range(60):
        a, b, p = random.randint(1, 150), random.choice([1, 2, 9, 140]), random.randint(1, 999)
        n = a + b - 1
        tail = sum(math.comb(n, i) * p**i * (1000 - p) ** (n - i) for i in range(a, n + 1))
        with working_precision(bits := random.choice([53, 90, 200])):
            ball = incomplete_beta.beta_ratio(fmpq(a), fmpq(b), fmpq(p, 1000))
        with working_precision(1000):
            assert ball.contains(arb(fmpq(tail, 1000**n)))
        assert ball.rel_accuracy_bits() > bits - 20


def test_a_binomial_of_any_size_has_its_normal_limit():
    n = 10**40
    law = ex.Multinomial(["1/2", "1/2"]).numeric(15).count(0, n)
    assert float(law.cdf(n // 2 - 10**20)) == pytest.approx(float(mpmath.ncdf(-2)), rel=1e-14)
    assert law.median() == n // 2
