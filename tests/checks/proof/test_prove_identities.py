"""`prove_equal` for formulas and for distributions."""

import pickle

import pytest
import sympy
from sympy import Eq, Piecewise, Sum, harmonic, polygamma, rf

import exchangeable as ex
from exchangeable import alpha, n, sigma, t, theta

j = sympy.Symbol("j", integer=True)
m = sympy.Symbol("m", positive=True, integer=True)
POLYA = "binomial(n, j)*rf(a, j)*rf(b, n - j)/rf(a + b, n)"


def sides(table):
    return [tuple(line.split(" = ")) for line in table.strip().splitlines()]


TRUE = f"""
rf(2*a, 2*n) = 4**n*rf(a, n)*rf(a + 1/2, n)
Sum(binomial(j + theta - 1, theta - 1), (j, 0, n)) = binomial(n + theta, n)
rf(n, sigma)*(n + sigma) = n*rf(n + 1, sigma)
rf(-x, n) = (-1)**n*ff(x, n)
binomial(-n, m) = (-1)**m*binomial(n + m - 1, m)
gamma(n + 1/2) = sqrt(pi)*factorial(2*n)/(4**n*factorial(n))
gamma(n/2 + 1) = n/2*gamma(n/2)
floor(n/2) + ceiling(n/2) = n
Sum(floor(n/2), (j, 1, m)) = m*(n - ceiling(n/2))
(4**n - 1)/(2**n - 1) = 2**n + 1
Product((j**3 - 1)/(j**3 + 1), (j, 2, n)) = 2*(n**2 + n + 1)/(3*n*(n + 1))
Product(1 - j/t, (j, 0, n - 1)) = ff(t, n)/t**n
Product(n + j, (j, 1, n)) = 2**n*Product(2*j - 1, (j, 1, n))
Product(binomial(j + 1, 2), (j, 1, n)) = factorial(n)*factorial(n + 1)/2**n
Sum(j, (j, 1, 10**9)) = 10**9*(10**9 + 1)/2
Sum(j**3, (j, 1, n)) = Sum(j, (j, 1, n))**2
Sum(exp(j*x), (j, 0, n - 1))*(exp(x) - 1) = exp(n*x) - 1
Sum(1/(2*j - 1), (j, 1, n)) = (polygamma(0, n + 1/2) - polygamma(0, 1/2))/2
Sum(1/(3*j - 2)**2, (j, 1, n)) = (polygamma(1, 1/3) - polygamma(1, n + 1/3))/9
Sum(1/j**2, (j, 1, n)) = pi**2/6 - polygamma(1, n + 1)
Sum(harmonic(j)/(n + 1 - j), (j, 1, n)) = harmonic(n + 1)**2 - harmonic(n + 1, 2)
Sum((-1)**(j + 1)*binomial(n, j)*harmonic(j)/j, (j, 1, n)) = harmonic(n, 2)
Sum({POLYA}*polygamma(0, a + j), (j, 0, n)) - polygamma(0, a + b + n) = digamma(a) - digamma(a + b)
Sum({POLYA}*(j - n*a/(a + b))**2, (j, 0, n)) = n*a*b*(a + b + n)/((a + b)**2*(a + b + 1))
Sum(binomial(n, j)*beta(a + j, b + n - j), (j, 0, n)) = beta(a, b)
Sum((-1)**j*binomial(2*n, j)**3, (j, 0, 2*n)) = (-1)**n*factorial(3*n)/factorial(n)**3
Sum(binomial(n, j)**3, (j, 0, n)) = Sum(binomial(n, j)**2*binomial(2*j, n), (j, 0, n))
Sum(binomial(n, 2*j), (j, 0, floor(n/2))) = 2**(n - 1)
Sum((-1)**j*binomial(n, j), (j, 0, m)) = (-1)**m*binomial(n - 1, m)
Sum(binomial(m, j)*binomial(x, n - j), (j, 0, Min(n, m))) = binomial(m + x, n)
Sum(binomial(n, j)*binomial(j, 200), (j, 0, n)) = binomial(n, 200)*2**(n - 200)
Sum(binomial(n, j)*binomial(j, i)*x**i, (i, 0, j), (j, 0, n)) = (2 + x)**n
Sum(Abs(i - j)*binomial(n, i)*binomial(n, j), (i, 0, n), (j, 0, n)) = n*binomial(2*n, n)
Sum(j*binomial(n, j), (j, 0, n))/Sum(binomial(n, j), (j, 0, n)) = n/2
stirling2(n, 3) = (3**n - 3*2**n + 3)/6
stirling1(n + 1, 3) = factorial(n)*(harmonic(n)**2 - harmonic(n, 2))/2
stirling(n, m, -1) = binomial(n - 1, m - 1)*factorial(n)/factorial(m)
Sum(binomial(n, j)*stirling2(j, 2), (j, 0, n)) = stirling2(n + 1, 3)
Sum(stirling1(n, j)*binomial(j, m), (j, 0, n)) = stirling1(n + 1, m + 1)
Sum((-1)**(n - j)*stirling1(n, j)*stirling2(j, m), (j, 0, n)) = KroneckerDelta(n, m)
Sum((-1)**(m - j)*binomial(m, j)*j**n, (j, 0, m)) = factorial(m)*stirling2(n, m)
Sum((-1)**j*binomial(m, j)*rf(-j*s, n), (j, 0, m)) = s**m*factorial(m)*stirling(n, m, s)
Sum(stirling2(n, j)*ff(t, j), (j, 1, Min(n, t))) = t**n
Sum(stirling(n, j, sigma)*Product(theta + i*sigma, (i, 1, j - 1)), (j, 1, n)) = rf(theta + 1, n - 1)
Sum(stirling2(n, j), (j, 1, n)) = Sum(stirling2(n, n - j), (j, 0, n - 1))
"""
FALSE = f"""
n**2 = n = 2
Sum(rf(-j, theta), (j, 2, n)) = 0 = 2
n*rf(-3, theta) = 0 = 1
Sum({POLYA}, (j, 1, n)) = 1 = 1
Sum(binomial(n, j), (j, 0, 7)) = 2**n = 8
Sum((-1)**j*factorial(j - 1)*stirling2(n, j), (j, 1, n)) = 0 = 1
Sum((-1)**j*binomial(n, j)*binomial(j, 200), (j, 0, n)) = 0 = 200
Sum({POLYA}, (j, 0, n)) = 1 + KroneckerDelta(n, 200)/10**500 = 200
Sum({POLYA}, (j, 0, n)) = 1 + binomial(n, 30)*(a - 1)*(a - 2)*(b - 1) = 30
Sum(harmonic(j), (j, 1, n)) = (n + 1)*harmonic(n) - n + stirling2(n, 200) = 200
Sum(binomial(j, m), (j, 0, n)) = binomial(n + 1, m + 1) + binomial(n, 9)*KroneckerDelta(m, 14) = 9
Sum(j, (j, 4, n)) = n*(n + 1)/2 - 6 = 1
sin(pi*n/12) = Abs(sin(pi*n/12)) = 13
"""


@pytest.mark.parametrize("left, right", sides(TRUE))
def test_true_identities_are_proved(left, right):
    verdict = ex.prove_equal(left, right)
    assert verdict.holds and not verdict.assumptions
    assert repr(verdict.certificate).startswith("Claim.")


@pytest.mark.parametrize("left, right, size", sides(FALSE))
def test_false_identities_fail_at_their_smallest_n(left, right, size):
    verdict = ex.prove_equal(left, right)
    assert verdict.holds is False and verdict.counterexample.n == int(size)
    assert "none is excluded" not in verdict.detail


def test_the_words_name_the_symbols():
    assert repr(ex.prove_equal(ex.Ewens(1).species(n).mean(), harmonic(n))) == "equal for every n"
    typed = ex.prove_equal("Sum(1, (j, 1, m))", "m")
    assert repr(typed) == "equal for every m, with whole m ≥ 1"
    assert repr(ex.prove_equal("Sum(1, (j, 1, m))", m)) == "equal for every m"
    assert repr(ex.prove_equal(rf(theta, m), theta**m)) == (
        "not equal at m = 2: with theta = 1, the left side is 2 but the right side is 1"
    )


@pytest.mark.parametrize(
    "assumption, holds", [("positive", True), ("nonnegative", False), ("nonzero", False)]
)
def test_a_whole_symbol_ranges_over_all_that_it_may_be(assumption, holds):
    r = sympy.Symbol("r", integer=True, **{assumption: True})
    total = Sum((-1) ** j * sympy.binomial(r, j), (j, 0, r)) + sympy.binomial(-1, -r)
    assert ex.prove_equal(total, 0).holds is holds


def test_points_where_a_side_is_undefined_are_left_out_and_named():
    assert ex.prove_equal("factorial(n)/(n - 1)", "n*factorial(n - 2)").assumptions == (n > 1,)
    assert (
        "undefined"
        in ex.prove_equal("Sum((j - 3)/(j**2 - 9), (j, 1, n))", "harmonic(n + 3) - 11/6").detail
    )


def test_a_side_that_is_defined_nowhere_is_not_equal_to_anything():
    never = polygamma(0, -m - n) - polygamma(0, 1 - m)
    assert ex.prove_equal(Sum(1 / (m + n - j), (j, 0, n)), never).holds is None


def test_a_moment_of_a_law_that_is_itself_a_sum():
    law = ex.PitmanYor(1, "1/2").new_species(m, given=[2, 1])
    assert ex.prove_equal(Sum(ex.k * law.pmf(ex.k), (ex.k, 1, m)), law.mean())


def test_a_condition_on_a_parameter_is_a_case_of_its_own():
    total = Sum(rf(theta + sigma, j) / rf(theta + 1, j), (j, 0, n - 1))
    general = theta / sigma * (rf(theta + sigma, n) / rf(theta, n) - 1)
    ewens = theta * (polygamma(0, theta + n) - polygamma(0, theta))
    assert ex.prove_equal(Piecewise((ewens, Eq(sigma, 0)), (general, True)), total)
    wrong = ex.prove_equal(Piecewise((n, Eq(sigma, 0)), (general, True)), total)
    assert wrong.counterexample.n == 2 and wrong.counterexample.point[sigma] == 0


def test_a_symbol_in_factorials_alone_may_be_a_parameter():
    r = sympy.Symbol("r", positive=True, integer=True)
    f, c = sympy.factorial, sympy.binomial
    total = Sum(j**3 * f(m) * f(r) / (f(j) * f(m - j) * f(n - j) * f(r - n + j)), (j, 0, n))
    moments = (ex.stirling2(3, i) * sympy.ff(m, i) * c(m + r - i, n - i) for i in (1, 2, 3))
    assert ex.prove_equal(total, sum(moments)).certificate.check()


@pytest.mark.parametrize(
    "left, right, part",
    [
        ("Sum(sin(j), (j, 1, n))", "sin(n/2)*sin((n + 1)/2)/sin(1/2)", "sin"),
        ("Sum(2**-j, (j, n, oo))", "2**(1 - n)", "an infinite range"),
        ("Product(x**j, (j, 1, n))", "x**(n*(n + 1)/2)", r"x\*\*j"),
        ("binomial(n**2, n)", "binomial(n**2, n**2 - n)", "not linear"),
        (
            "rf(theta, n + 10**7)",
            "rf(theta + 1, n + 10**7 - 1)*theta + KroneckerDelta(n, 10**6)",
            "n = 1000000",
        ),
    ],
)
def test_the_rest_is_undecided_and_says_why(left, right, part, monkeypatch):
    monkeypatch.setattr(ex.limits, "steps", 2 * 10**7)
    with pytest.raises(AssertionError, match=f"undecided: .*out of reach: .*{part}"):
        ex.testing.assert_identity(left, right)


def test_distributions_are_compared_outcome_by_outcome():
    ewens = ex.Ewens(theta)
    assert ex.prove_equal(ewens.species(n), ex.PitmanYor(theta, 0).species(n))
    assert ex.prove_equal(
        ex.Johnson(t, alpha).species(n), ex.PitmanYor(t * alpha, -alpha).species(n)
    )
    assert ex.prove_equal(
        ewens.abundances(3), ex.DeMorgan(0, theta).abundances(3)
    ).certificate.check()
    assert (
        ex.prove_equal(ewens.species(n), ex.PitmanYor(theta, sigma).species(n)).counterexample.n
        == 2
    )
    assert ex.prove_equal(ewens.species(n), ewens.species(1)).counterexample.n == 2
    assert repr(ex.prove_equal(ex.Ewens(1).species(2), ex.Ewens(2).species(2))) == (
        "not equal: 1 has probability 1/2 under the first law but 1/3 under the second"
    )
    with pytest.raises(TypeError, match="two Distributions or two formulas"):
        ex.prove_equal(ewens.species(n), 1)


def test_a_verdict_can_be_stored_and_checked_later():
    verdict = ex.prove_equal(f"Sum({POLYA}, (j, 0, n))", 1)
    assert pickle.loads(pickle.dumps(verdict)).certificate.check()
