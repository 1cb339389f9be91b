"""Routes that exist for speed, against the plain formulas."""

import pytest
import sympy
from flint import acb, arb, fmpq

import exchangeable as ex
from exchangeable.closed_forms import pointwise
from exchangeable.closed_forms.gibbs_laws import GibbsLaws
from exchangeable.closed_forms.two_parameter import TwoParameter
from exchangeable.distribution.lazy_law import DOUBLE_BITS
from exchangeable.numbers.precision import working_precision
from exchangeable.partitions.seen import Seen


@pytest.mark.parametrize("gamma", ["1/1000", "2/7", "999/1000"])
@pytest.mark.parametrize("counts", [(), (1,), (9, 1, 1, 4)])
@pytest.mark.parametrize("bits", [DOUBLE_BITS, 100])
def test_gnedins_law_by_ratios_encloses_the_exact_one(gamma, counts, bits):
    definition = ex.Gnedin(gamma).definition
    laws = GibbsLaws(definition.gibbs_weights.species, fmpq(-1), definition.rational_rule)
    law = laws.new_species(150, Seen(counts))
    with working_precision(bits):
        balls = dict(law.all_pairs())
    exact = dict(law.all_pairs())
    assert balls.keys() == exact.keys()
    with working_precision(500):
        assert all(balls[x].contains(arb(p)) for x, p in exact.items())


@pytest.mark.parametrize("theta, sigma", [(2, 0), (0, 2), (-1, 2), (3, -1), (21, -7), (1, 7)])
@pytest.mark.parametrize("r", [1, 2, 5])
def test_moments_by_their_ratios(theta, sigma, r):
    family = TwoParameter(fmpq(theta, 7), fmpq(sigma, 7))
    moments = [family.blocks_moment(r, 20, j) for j in range(20 // r + 1)]
    ratio = family._moment_ratio(r, 20)
    for j in range(1, 20 // r):
        assert not moments[j] or moments[j + 1] == moments[j] * ratio(j)


@pytest.mark.parametrize("sigma", [fmpq(0), fmpq(3, 4)])
@pytest.mark.parametrize("x", [-0.9, -0.2, 0.01, 3, 40, 5000])
@pytest.mark.parametrize("y", [0.01, 1, 30])
def test_the_bound_off_the_real_line_holds_for_the_sum_of_all_histories(sigma, x, y):
    n, theta = 40, acb(x, y)
    with working_precision(100):
        bound = pointwise._over_ball(None, theta, sigma, n, 1).real.abs_upper()
        opened, found = arb(1), arb(0)
        for k in range(1, n + 1):
            number = ex.stirling(n, k, sympy.Rational(str(sigma)))
            found += opened * fmpq(str(number))
            opened *= abs(theta + k * sigma)
        assert found / abs((theta + 1).rising(n - 1)) < bound


def test_a_law_at_every_node_is_refused_for_all_of_them():
    model = ex.Ewens(ex.theta).integrate(ex.theta, sympy.exp(-ex.theta), (0, ex.oo)).numeric(8)
    with pytest.raises(ex.TooLarge, match="largest block"):
        model.largest_block(200_000).cdf(50_000)
