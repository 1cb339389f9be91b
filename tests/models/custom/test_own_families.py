"""`EPPF`, `Gibbs` and `GeneralizedGamma` at real sizes, and the checks on them."""

from fractions import Fraction as F
from math import factorial, prod

import mpmath
import pytest
import sympy
from sympy import Product, binomial, ff, gamma, rf

import exchangeable as ex
from exchangeable import k, n, sigma, theta

i = sympy.Symbol("i")


def ewens(sizes):
    return F(prod(2 * factorial(size - 1) for size in sizes), factorial(sum(sizes) + 1))


def test_an_eppf_answers_where_a_law_cannot():
    own, true = ex.EPPF(ewens), ex.Ewens(2)
    assert own.species(15).items() == true.species(15).items()
    assert own.predict([10, 5, 3]) == true.predict([10, 5, 3])
    assert own.new_species(5, [10, 5]).items() == true.new_species(5, [10, 5]).items()
    assert own.sample(20, seed=1).n == 20
    with pytest.raises(ex.TooLarge, match="EPPF"):
        ex.Law(lambda partition: ewens(partition.sizes)).sample(20)


def test_verify_finds_an_asymmetric_eppf():
    shift = {(2, 1): F(1, 100), (1, 2): F(-1, 50)}
    model = ex.EPPF(lambda sizes: ewens(sizes) + shift.get(sizes, 0))
    assert ex.verify(model, 3).exchangeable.counterexample.n == 3


@pytest.mark.parametrize(
    ("weight", "discount", "true"),
    [
        (theta**k * gamma(theta) / gamma(theta + n), 0, ex.Ewens(theta)),
        (
            theta ** (k - 1) / (sympy.factorial(n - 1) * binomial(theta + n - 1, n - 1)),
            0,
            ex.Ewens(theta),
        ),
        (
            Product(theta + i * sigma, (i, 1, k - 1)) / rf(theta + 1, n - 1),
            sigma,
            ex.PitmanYor(theta, sigma),
        ),
        (ff(4, k) / rf(4, n), -1, ex.Laplace(4)),
    ],
    ids=str,
)
def test_a_formula_is_proved(weight, discount, true):
    model = ex.Gibbs(weight, discount)
    assert ex.prove(model) and ex.verify(model, 5) and ex.prove_equal(model, true)
    assert model.eppf([3, 1]) == true.eppf([3, 1])


def test_wrong_weights_are_refuted():
    assert ex.prove(ex.Gibbs(theta**k / rf(theta + 1, n - 1) / theta, "1/2")).holds is False
    late = ex.Gibbs(
        lambda size, j: ex.Real(F(2**j, factorial(size + 1)) + (size == 4) * F(1, 10**20)), 0
    )
    assert ex.verify(late, 5).consistent.counterexample.n == 4
    with pytest.raises(ValueError, match=r"V\(1, 1\) = 1"):
        ex.Gibbs(2 / rf(1, n), 0).eppf([1])


def test_gibbs_in_the_thousands():
    halves = ex.Gibbs((1 / sympy.factorial(n) + 2**k / rf(2, n)) / 2, 0).numeric(15)
    true = sum(mpmath.mpf(1) / (1 + j) + mpmath.mpf(2) / (2 + j) for j in range(1200)) / 2
    assert float(halves.species(1200).mean()) == pytest.approx(float(true), rel=1e-12)


def integral_weight(size, species, beta, discount):
    """V as an integral of a positive function, which shares nothing with the alternating sum."""

    def integrand(u):
        return (
            u ** (size - 1)
            * (1 + u) ** (species * discount - size)
            * mpmath.exp(beta - beta * (1 + u) ** discount)
        )

    whole = mpmath.quad(integrand, [0, *(10**j for j in range(12)), mpmath.inf])
    return (beta * discount) ** species * whole / mpmath.gamma(size)


@pytest.mark.parametrize(("beta", "discount"), [(1, 0.5), (7, 0.3), (0.25, 0.612)])
def test_generalized_gamma_against_its_integral(beta, discount):
    model = ex.GeneralizedGamma(beta, discount)
    for counts in ([1], [3, 1], [60, 5, 1, 1], [1] * 12):
        blocks = mpmath.fprod(mpmath.rf(1 - discount, size - 1) for size in counts)
        true = blocks * integral_weight(sum(counts), len(counts), beta, discount)
        assert float(model.eppf(counts)) == pytest.approx(float(true), rel=1e-8)


def test_generalized_gamma():
    model = ex.GeneralizedGamma(1, "1/2")
    assert round(model.species(50).mean(), 11) == 12.06785716508
    assert 1 in model.species(300).expect(lambda _: 1)
    report = ex.verify(model, 5)
    assert report.holds is None and "agree to" in str(report)
    drawn = model.sample(4, size=4000, seed=1).tolist()
    for labels in ([0, 0, 0, 0], [0, 1, 0, 1], [0, 1, 1, 2]):
        p = float(model.eppf(ex.SetPartition.from_sequence(labels)))
        assert abs(drawn.count(labels) - 4000 * p) < 5 * (4000 * p) ** 0.5
