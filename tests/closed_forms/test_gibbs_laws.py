"""The triangle of Stirling numbers and the joint moments, against sums over partition vectors."""

import pytest
import sympy
from flint import fmpq

import exchangeable as ex
from exchangeable.closed_forms import urn_laws
from exchangeable.closed_forms.gibbs_laws import GibbsLaws
from exchangeable.closed_forms.two_parameter import TwoParameter
from exchangeable.closed_forms.urn import Urn
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.special import falling, rising
from exchangeable.partitions.seen import Seen

as_law = ex.Distribution._from_formulas
ORDERS = [{1: 2}, {1: 1, 2: 1}, {2: 2, 3: 1}, {4: 1, 5: 1}]


def pitman_yor(theta, sigma):
    theta, sigma = (from_sympy(sympy.sympify(x)) for x in (theta, sigma))

    def weight(n, k):
        return rising(theta + sigma, k - 1, sigma) / rising(theta + 1, n - 1)

    return GibbsLaws(weight, sigma)


def listed_moment(model, orders, n):
    return model.abundances(n).expect(
        lambda a: sympy.prod(to_sympy(falling(a[r], m)) for r, m in orders.items())
    )


@pytest.mark.parametrize(
    ("theta", "sigma"),
    [(2, 0), ("3/2", "1/4"), (4, -1), (2, "-2/3"), (ex.theta, "1/2"), (1, ex.sigma)],
)
def test_laws_agree_with_the_partition_vectors(theta, sigma, n=7):
    laws, model = pitman_yor(theta, sigma), ex.PitmanYor(theta, sigma)
    vectors = model.abundances(n)
    for law, statistic in [
        (laws.new_species(n, Seen()), lambda a: a.k),
        (laws.largest_block(n), lambda a: a.counts[0]),
        *((laws.species_seen(r, n), lambda a, r=r: a[r]) for r in (1, 2, 3, 7)),
    ]:
        wanted = vectors.map(statistic)
        assert as_law(law).variance() == wanted.variance()
        assert as_law(law).pmf(2) == wanted.pmf(2)
        assert as_law(law).items() == wanted.items()
        if not model.free_symbols:
            assert all(p in as_law(law, 20).pmf(x) for x, p in wanted.items())
    assert as_law(laws.new_species(5, Seen((3, 1)))).items() == model.new_species(5, [3, 1]).items()
    family = TwoParameter(*(from_sympy(sympy.sympify(x)) for x in (theta, sigma)))
    for orders in ORDERS:
        wanted = listed_moment(model, orders, n)
        assert to_sympy(laws.joint_moment(orders, n)) == wanted
        assert to_sympy(family.joint_moment(orders, n)) == wanted


@pytest.mark.parametrize(("theta", "sigma"), [("3/2", "1/4"), (30, "-1/3")])
def test_the_triangle_in_balls_agrees_with_other_formulas(theta, sigma, n=200):
    laws, model = pitman_yor(theta, sigma), ex.PitmanYor(theta, sigma)
    assert model.species(n).cdf(20) in as_law(laws.new_species(n, Seen()), 25).cdf(20)
    assert model.species_seen(2, n).pmf(3) in as_law(laws.species_seen(2, n), 25).pmf(3)
    assert model.largest_block(n).cdf(30) in as_law(laws.largest_block(n), 25).cdf(30)


def test_a_negative_weight_is_refused():
    with pytest.raises(ValueError, match="negative"):
        as_law(GibbsLaws(lambda n, k: fmpq(2 - k), fmpq(0)).new_species(4, Seen())).items()


@pytest.mark.parametrize(
    ("model", "urn"),
    [
        (ex.Dirichlet([1, 1, "1/2"]), Urn([(fmpq(1), 2), (fmpq(1, 2), 1)], fmpq(0), 1)),
        (ex.DeMorgan(2, 3), Urn([(fmpq(1), 2)], fmpq(3), 1)),
        (ex.Paintbox(["1/2", "1/3"]), Urn([(fmpq(1, 2), 1), (fmpq(1, 3), 1)], fmpq(1, 6), 0)),
    ],
)
def test_joint_moments_of_an_urn(model, urn, n=8):
    for orders in ORDERS:
        assert to_sympy(urn_laws.joint_moment(urn, orders, n)) == listed_moment(model, orders, n)
