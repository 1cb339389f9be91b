from collections import Counter
from math import factorial, prod

import mpmath
import numpy as np
import pytest
from sympy.utilities.iterables import partitions

import exchangeable as ex
from exchangeable.sampling.given_species import (
    RejectionSampler,
    TableSampler,
    _first_above,
    _log_size_bias,
    _typical_depth,
    sampler_for,
)


def table_sampler(n, k):
    return TableSampler(n, k, k / _typical_depth(n, k, 0))


def rejection_sampler(n, k, sigma=0):
    return RejectionSampler(n, k, sigma, _typical_depth(n, k, sigma))


def assert_follows(sampler, sigma):
    draws, n, k = 20_000, sampler.n, sampler.k
    weight = [0, *(float(mpmath.rf(1 - sigma, r - 1) / mpmath.fac(r)) for r in range(1, n))]
    law = {
        tuple(sorted(Counter(shape).elements())): prod(
            weight[r] ** a / factorial(a) for r, a in shape.items()
        )
        for parts, shape in partitions(n, m=k, size=True)
        if parts == k
    }
    scale = draws / sum(law.values())
    seen = Counter(map(tuple, np.sort(draw(sampler, draws).T).tolist()))
    cells = [(seen[c], scale * p) for c, p in law.items() if scale * p > 3]
    chi_square = sum((count - mean) ** 2 / mean for count, mean in cells)
    assert mpmath.gammainc(len(cells) / 2, chi_square / 2, regularized=True) > 1e-4


def draw(sampler, draws):
    counts = np.hstack(list(sampler.batches(draws, np.random.default_rng(7))))
    assert counts.shape == (sampler.k, draws)
    assert counts.min() >= 1
    assert (counts.sum(axis=0) == sampler.n).all()
    return counts


@pytest.mark.parametrize("sampler", [table_sampler, rejection_sampler])
@pytest.mark.parametrize(("n", "k"), [(4, 2), (12, 4), (255, 2), (24, 17), (26, 20)])
def test_draws_follow_the_law(sampler, n, k):
    assert_follows(sampler(n, k), 0)


@pytest.mark.parametrize("sigma", [0.95, 0.5, -0.3, -1, -40])
@pytest.mark.parametrize(("n", "k"), [(12, 4), (110, 2), (26, 17)])
def test_draws_follow_the_law_with_a_discount(n, k, sigma):
    assert_follows(rejection_sampler(n, k, sigma), sigma)


def test_the_wrong_discount_is_noticed():
    with pytest.raises(AssertionError):
        assert_follows(rejection_sampler(12, 4, 0.5), 0.4)


def test_huge_counts_are_uniform_under_laplaces_rule():
    shares = draw(sampler_for(10**12, 2, 4000, -1.0), 4000).min(axis=0) / 10**12
    assert np.histogram(shares, 4, (0, 0.5))[0] == pytest.approx(1000, abs=110)
    with pytest.raises(ex.TooLarge, match="smaller n"):
        sampler_for(10**16, 2, 1, -1.0)


@pytest.mark.parametrize("sigma", [0.7, -2.5, -300])
def test_the_size_biased_weights(sigma):
    counts = [1, 2, 99, 100, 101, 5000, 10**14]
    with mpmath.workdps(40):
        logs = [
            float(mpmath.log(mpmath.binomial(r - 1 - mpmath.mpf(sigma), r - 1))) for r in counts
        ]
    assert _log_size_bias(np.array(counts, float), sigma) == pytest.approx(logs, rel=1e-11)


@pytest.mark.parametrize(("n", "k"), [(3000, 250), (5000, 2000), (2000, 1990)])
def test_the_samplers_agree_where_stirling_numbers_overflow(n, k):
    draws = 1000
    table, rejection = (
        np.log(draw(sampler(n, k), draws), dtype=float).sum(axis=0)
        for sampler in (table_sampler, rejection_sampler)
    )
    assert abs(table.mean() - rejection.mean()) < 4 * np.sqrt(2 * table.var() / draws)


@pytest.mark.parametrize("size", [1, 5, 3000])
def test_the_guided_search_is_a_search(size):
    random = np.random.default_rng(size)
    ascending = np.r_[0, 0, np.sort(np.exp(random.normal(0, 9, 500)).repeat(2)), 1e280]
    for targets in (np.exp(random.normal(0, 9, size)), random.choice(ascending[:-1], size)):
        assert (_first_above(ascending, targets) == ascending.searchsorted(targets, "right")).all()
