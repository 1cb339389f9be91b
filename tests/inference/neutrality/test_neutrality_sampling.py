from collections import Counter

import mpmath
import numpy as np
import pytest
from test_neutrality import law_given_k

from exchangeable.inference.neutrality.sampling import RejectionSampler, TableSampler, _first_above


def draw(sampler, draws):
    counts = np.hstack(list(sampler.batches(draws, np.random.default_rng(7))))
    assert counts.shape == (sampler.k, draws)
    assert counts.min() >= 1
    assert (counts.sum(axis=0) == sampler.n).all()
    return counts


@pytest.mark.parametrize("sampler", [TableSampler, RejectionSampler])
@pytest.mark.parametrize(("n", "k"), [(4, 2), (12, 4), (255, 2), (24, 17), (26, 20)])
def test_draws_follow_the_law(sampler, n, k):
    draws, law = 20_000, law_given_k(n, k)
    seen = Counter(map(tuple, np.sort(draw(sampler(n, k), draws).T).tolist()))
    chi_square = sum((seen[c] - draws * p) ** 2 / (draws * p) for c, p in law.items())
    assert mpmath.gammainc((len(law) - 1) / 2, float(chi_square) / 2, regularized=True) > 1e-4


@pytest.mark.parametrize(("n", "k"), [(3000, 250), (5000, 2000), (2000, 1990)])
def test_the_samplers_agree_where_stirling_numbers_overflow(n, k):
    draws = 1000
    table, rejection = (
        np.log(draw(sampler(n, k), draws), dtype=float).sum(axis=0)
        for sampler in (TableSampler, RejectionSampler)
    )
    assert abs(table.mean() - rejection.mean()) < 4 * np.sqrt(2 * table.var() / draws)


@pytest.mark.parametrize("size", [1, 5, 3000])
def test_the_guided_search_is_a_search(size):
    random = np.random.default_rng(size)
    ascending = np.r_[0, 0, np.sort(np.exp(random.normal(0, 9, 500)).repeat(2)), 1e280]
    for targets in (np.exp(random.normal(0, 9, size)), random.choice(ascending[:-1], size)):
        assert (_first_above(ascending, targets) == ascending.searchsorted(targets, "right")).all()
