"""Stirling numbers with symbols."""

import pytest
import sympy
from sympy.utilities.iterables import multiset_partitions

import exchangeable as ex
from exchangeable import k, n, sigma
from exchangeable.partitions.counting import stirling


@pytest.mark.parametrize("size", range(1, 6))
def test_the_generalized_numbers_sum_over_set_partitions(size):
    for blocks in range(1, size + 1):
        total = sum(
            sympy.prod(sympy.rf(1 - sigma, len(block) - 1) for block in partition)
            for partition in multiset_partitions(list(range(size)), blocks)
        )
        assert sympy.expand(stirling(n, k, sigma).subs({n: size, k: blocks}) - total) == 0
        assert stirling(size, blocks, "1/3") == total.subs(sigma, sympy.Rational(1, 3))
        assert stirling(size, blocks, 0) == ex.stirling1(size, blocks)


def test_they_stay_unevaluated_until_substitution():
    assert str(ex.stirling2(n + 1, k)) == "stirling2(n + 1, k)"
    assert sympy.latex(ex.stirling1(n, 2) ** 2) == r"{\genfrac{[}{]}{0pt}{}{n}{2}}^{2}"
    assert [ex.stirling1(n, k - 2).subs({n: 3, k: i}) for i in range(1, 7)] == [0, 0, 2, 3, 1, 0]
    assert type(ex.stirling2(4, 2)) is int


def test_a_huge_substitution_is_refused():
    with pytest.raises(ex.TooLarge):
        ex.stirling1(n, 5).subs(n, 10**12)
