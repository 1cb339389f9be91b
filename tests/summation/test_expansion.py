"""Limits and expansions of formulas, against mpmath at large arguments."""

import random
import re
from itertools import product

import mpmath
import pytest
import sympy
from sympy import (
    Eq,
    Ne,
    Piecewise,
    Product,
    Rational,
    Sum,
    beta,
    binomial,
    exp,
    factorial,
    ff,
    gamma,
    harmonic,
    log,
    pi,
    polygamma,
    rf,
    sqrt,
)

import exchangeable as ex
from exchangeable import alpha, expansion, k, limit, n, oo, sigma, t, theta

a, x = sympy.symbols("a x", positive=True)
p, j = sympy.Symbol("p"), sympy.Symbol("j", integer=True)
HALF = Rational(1, 2)
DIGITS = 250


def _rising(start, length):
    if length == int(length) and abs(length) < 50:
        steps = range(min(int(length), 0), max(int(length), 0))
        return mpmath.fprod(start + i for i in steps) ** mpmath.sign(length)
    return mpmath.rf(start, length)


def _polygamma(order, z):
    """By Hurwitz's zeta, which is quicker at many digits."""
    if order == 0:
        return mpmath.digamma(z)
    return (-1) ** (order + 1) * mpmath.factorial(order) * mpmath.zeta(order + 1, z)


BY_MPMATH = {
    sympy.Add: lambda *terms: mpmath.fsum(terms),
    sympy.Mul: lambda *terms: mpmath.fprod(terms),
    sympy.Pow: pow,
    sympy.Abs: abs,
    sympy.Max: max,
    sympy.RisingFactorial: _rising,
    sympy.FallingFactorial: lambda z, m: _rising(z - m + 1, m),
    sympy.binomial: lambda z, m: _rising(z - m + 1, m) / mpmath.factorial(m),
    sympy.harmonic: lambda z, r=1: (
        mpmath.harmonic(z) if r == 1 else mpmath.zeta(r) - mpmath.zeta(r, z + 1)
    ),
    sympy.polygamma: _polygamma,
}


def number(formula, at):
    """Its value by mpmath alone."""
    if formula.is_Symbol:
        return number(sympy.S(at[formula]), {})
    if formula.is_Atom:
        return mpmath.mpmathify(formula._to_mpmath(mpmath.mp.prec))
    if isinstance(formula, Piecewise):
        return number(next(value for value, where in formula.args if where.subs(at)), at)
    if isinstance(formula, Sum | Product):
        *inner, (index, low, high) = formula.limits
        body = formula.func(formula.function, *inner) if inner else formula.function
        terms = [number(body, at | {index: i}) for i in range(low.subs(at), high.subs(at) + 1)]
        return mpmath.fsum(terms) if isinstance(formula, Sum) else mpmath.fprod(terms)
    function = BY_MPMATH.get(formula.func) or getattr(mpmath, formula.func.__name__)
    return function(*(number(part, at) for part in formula.args))


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(DIGITS):
        yield


AT = {theta: Rational(7, 5), alpha: Rational(2, 3), sigma: Rational(3, 7), p: HALF / 2, t: 5, n: 6}
MODELS = [
    (ex.Ewens(theta), n, 0),
    (ex.PitmanYor(theta, sigma), n, sigma),
    (ex.PitmanYor(1, HALF), n, 0),
    (ex.Johnson(t, alpha), n, 0),
    (ex.Johnson(t, alpha), t, 0),
    (ex.Johnson(t, alpha), alpha, 0),
    (ex.Johnson(t, theta / t), t, 0),
    (ex.Gnedin(p), n, -p),
    (ex.DeMorgan(t, theta), n, 0),
]


@pytest.mark.parametrize("model, symbol, power", MODELS, ids=str)
def test_the_moments_of_the_families_have_errors_of_the_stated_order(model, symbol, power):
    formulas = [(model.species(n).mean(), 1), (model.species(n).variance(), 2)]
    if not isinstance(model, ex.Gnedin):
        formulas.append((model.species_seen(2, n).mean(), 1))
    for formula, scales in formulas:
        found = expansion(formula, symbol, 1)
        at = AT | {symbol: 10**30}
        allowed = symbol ** (max(0, scales * sympy.S(power).subs(AT)) - Rational(5, 4))
        assert abs(number(formula, at) - number(found, at)) < number(allowed, at)
        assert not found.has(sympy.Dummy, sympy.Order)


@pytest.mark.parametrize(
    "formula, symbol, order, expected",
    [
        (ex.Ewens(theta).species(n).mean(), n, 0, theta * log(n) - theta * polygamma(0, theta)),
        (
            ex.PitmanYor(theta, sigma).species(n).mean(),
            n,
            0,
            gamma(theta + 1) * n**sigma / (sigma * gamma(theta + sigma)) - theta / sigma,
        ),
        (
            ex.Johnson(t, theta / t).eppf([2, 1]),
            t,
            1,
            theta / ((theta + 1) * (theta + 2))
            + theta * (theta - 1) / (t * (theta + 1) * (theta + 2)),
        ),
        (
            ex.Johnson(t, alpha).species(n).mean(),
            n,
            0,
            t - t * gamma(t * alpha) / (n**alpha * gamma(alpha * (t - 1))),
        ),
        (harmonic(n), n, 2, log(n) + sympy.EulerGamma + 1 / (2 * n) - 1 / (12 * n**2)),
        (harmonic(n, 2), "n", 1, pi**2 / 6 - 1 / n),
        (factorial(n), n, 0, sqrt(2 * pi * n) * n**n * exp(-n)),
        (binomial(2 * n, n), n, 0, 4**n / sqrt(pi * n)),
        (beta(n, theta), n, 0, gamma(theta) / n**theta),
        (2 - HALF**n + 1 / n, n, 3, 2 + 1 / n),
        (2 - p**n, n, 0, 2 - p**n),
        (n ** (sigma - 1) * (1 + 1 / n), n, 0, n ** (sigma - 1)),
        (1 / (sigma * t + 1), t, 1, 1 / (sigma * t)),
        ("t/(t + 1)", "t", 2, 1 - 1 / t + 1 / t**2),
        (theta, t, 0, theta),
    ],
    ids=str,
)
def test_expansions_as_a_paper_prints_them(formula, symbol, order, expected):
    assert expansion(formula, symbol, order) == expected


EWENS_MEAN = theta * (polygamma(0, n + theta) - polygamma(0, theta))


@pytest.mark.parametrize(
    "formula, symbol, point, expected",
    [
        (ex.Johnson(t, theta / t).species(n).mean(), t, oo, EWENS_MEAN),
        (t * (1 - rf(theta - theta / t, n) / rf(theta, n)), t, oo, EWENS_MEAN),
        (ex.PitmanYor(theta, sigma).species(n).mean(), sigma, 0, EWENS_MEAN),
        (ex.Johnson(t, 1 / t).species(n).mean(), t, oo, harmonic(n)),
        (t * (1 - rf(t * alpha - alpha, n) / rf(t * alpha, n)), alpha, 0, 1),
        (ex.Johnson(t, alpha).species(n).mean(), t, oo, n),
        (ex.Johnson(t, alpha).species(n).mean(), n, oo, t),
        (EWENS_MEAN / log(n), n, oo, theta),
        (EWENS_MEAN, n, oo, oo),
        (EWENS_MEAN, theta, oo, n),
        (1 - t**2, t, oo, -oo),
        (
            binomial(n, k) * (theta / n) ** k * (1 - theta / n) ** (n - k),
            n,
            oo,
            theta**k * exp(-theta) / factorial(k),
        ),
        (binomial(n, k) * t / (t + 1), t, oo, binomial(n, k)),
        (sigma**k * rf(theta / sigma, k), sigma, 0, theta**k),
        (ff(t, n) / t**n, t, oo, 1),
        (1 / (t + t**a), t, oo, 0),
        (sympy.sin(t) / t + (-HALF) ** t + sympy.floor(t / 2) / t, t, oo, HALF),
        (t * sympy.tanh(theta / t) + sympy.atan(t), t, oo, theta + pi / 2),
        (sympy.Max(t, 5) / t, t, oo, 1),
        ((p**2 - theta**2) / (p - theta), p, theta, 2 * theta),
        (exp(p) + 1 / p, p, -oo, 0),
        (Piecewise((1 / t, n >= 4), (2 + 1 / t, True)), t, oo, Piecewise((0, n >= 4), (2, True))),
        (rf(theta, n - 1), theta, 0, Piecewise((1, Eq(n, 1)), (0, True))),
        (binomial(p, n), p, -1, (-1) ** n),
        (Sum(1 / (1 + j * t), (j, 0, n)), t, oo, 1),
        ((n - 1) ** a, a, 0, Piecewise((0, Eq(n, 1)), (1, True))),
        ((sigma**2) ** (1 + 1 / t), t, oo, sigma**2),
        (Sum(theta / (theta + j), (j, 0, n - 1)), theta, 0, 1),
        (sympy.erf(-a * t) + t * sympy.erfc(t), t, oo, -1),
        (theta / (n - 1 + theta), theta, 0, Piecewise((1, Eq(n, 1)), (0, True))),
    ],
    ids=str,
)
def test_limits_as_a_paper_prints_them(formula, symbol, point, expected):
    assert limit(formula, symbol, point) == expected


@pytest.mark.parametrize(
    "formula",
    [
        Sum(theta / (theta + j + 1 / t), (j, 0, n - 1)),
        Sum(binomial(n, j) * (1 / t) ** 2 * (1 + 1 / t) ** j, (j, 0, n)),
        Sum(log(1 + j / t), (j, 1, 4)),
        Sum(Sum(t / (t + j + k), (j, 1, k)), (k, 1, n)),
        Product(1 - j / t, (j, 0, n - 1)),
        Product((theta + j / t) / (theta + j), (j, 1, n)),
        t * Product(j + theta / t, (j, 0, n - 1)),
        Product(t + j, (j, 1, n)) / t**n,
        Sum(t / (t + j), (j, 3, n)),
        Product(2 + 1 / t, (j, 4, n)),
    ],
    ids=str,
)
def test_sums_and_products(formula):
    found = expansion(formula, t, 2)
    for size in (1, 2, 5):
        at = AT | {t: 10**20, n: size}
        assert abs(number(formula, at) - number(found, at)) < 1e-55


def test_sums_are_evaluated_where_they_can_be():
    assert expansion(Product(1 - j / t, (j, 0, n - 1)), t, 1) == 1 + n * (1 - n) / (2 * t)
    assert expansion(Sum(theta / (theta + j), (j, 0, n - 1)), n) == expansion(EWENS_MEAN, n)


def test_kingmans_limit_of_the_whole_law_of_the_number_of_species():
    found = limit(ex.Johnson(t, theta / t).species(n).pmf(k), t, oo)
    for size, species in product(range(1, 5), repeat=2):
        expected = ex.Ewens(3).species(size).pmf(species)
        assert found.subs({n: size, k: species, theta: 3}) == expected


@pytest.mark.parametrize(
    "formula, condition, expected",
    [
        (t / (t + t**a), "a > 1", 0),
        (t**sigma, "sigma > 0", oo),
        (sigma * t, "sigma > 0", oo),
        ((sigma * t + 1) / (sigma * t + 2), "Ne(sigma, 0)", 1),
        (1 / (sigma * t + 1), "Ne(sigma, 0)", 0),
        (theta**t / (1 + theta**t), "theta > 1", 1),
        (abs(sigma * t + 1) / (sigma * t + 1), "sigma > 0", 1),
        (rf(p + 1 / t, n) / rf(p + 2 / t, n), "Ne(RisingFactorial(p, n), 0)", 1),
        (gamma(sigma + 1 / t) / t, "sigma > 0", 0),
        (t / gamma(sigma + 1 / t) ** 2, "sigma > 0", oo),
        (rf(1 / t, n - k), "n > k", 0),
        ((sigma**2 * t) ** (1 / t), "Ne(sigma, 0)", 1),
        (abs(sigma) ** (1 / t), "Ne(Abs(sigma), 0)", 1),
    ],
    ids=str,
)
def test_a_regime_is_never_picked_and_the_advice_works(formula, condition, expected):
    with pytest.raises(ValueError, match=re.escape(f"assuming={condition}")):
        limit(formula, t, oo)
    names = {str(symbol): symbol for symbol in formula.free_symbols}
    assert limit(formula, t, oo, assuming=sympy.sympify(condition, names)) == expected


def test_each_regime_can_be_stated():
    share = t / (t + t**a)
    assert [limit(share, t, oo, assuming=case) for case in (a < 1, Eq(a, 1), a > 2)] == [1, HALF, 0]
    mean = ex.PitmanYor(theta, sigma).species(n).mean()
    diversity = gamma(theta + 1) / (sigma * gamma(theta + sigma))
    assert limit(mean / n**sigma, n, oo, assuming=sigma > 0) == diversity
    assert limit(mean / n, n, oo, assuming=(sigma > 0) & (sigma < 1)) == 0
    assert limit(2 - p**n - (1 - p) ** n, n, oo, assuming=[p > 0, p < 1]) == 2
    with pytest.raises(ValueError, match=r"assuming=Ne\(sigma, 0\)"):
        expansion(1 / (sigma * t + 1), t)
    assert expansion(1 / (sigma * t + 1), t, assuming=Ne(sigma, 0)) == 0


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: limit(1 / p, p, 0), "left and the right"),
        (lambda: limit(sympy.sin(t), t, oo), "oscillates"),
        (lambda: limit((-1) ** t, t, oo), "oscillates"),
        (lambda: limit(sympy.zeta(t + 1), t, oo), "zeta"),
        (lambda: limit(Sum(t**-j / (1 + j**3), (j, 0, n)), t, oo), "differ in order"),
        (lambda: limit(theta, theta, -1), "within its range"),
        (lambda: limit(theta, theta, theta), "may not contain"),
        (lambda: limit(t**a, t, oo, assuming=t > 1), "other symbols: a"),
        (lambda: limit(t**a, t, oo, assuming=[a > 2, a < 1]), "cannot hold"),
        (lambda: limit(t**a, t, oo, assuming=a == 1), "sympy.Eq"),
        (lambda: expansion(1 / (1 + log(t)), t), "finitely many"),
        (lambda: expansion(1 / (1 + t**-a), t), "finitely many"),
        (lambda: limit(t / sigma, t, 1, assuming=Eq(sigma, 0)), "divides by zero"),
        (lambda: limit((2 + 1 / t) ** 10**12, t, oo), "digits"),
        (lambda: expansion((2 + 1 / t) ** 10**12, t), "digits"),
        (lambda: limit(binomial(t, 10**9) / t, t, 0), "needs"),
        (lambda: expansion(harmonic(n), n, -1), "order cannot be negative"),
        (lambda: expansion(harmonic(n), n, 10**6), "lower order"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def generated(rng, depth):
    """Formulas in x whose leading terms vanish or change at small values of sigma and n."""
    constant = lambda: rng.choice([1, 2, HALF, theta, theta, sigma, n, n - 1, theta + 1])  # noqa: E731
    if depth == 0:
        large = rng.choice([1, 2, theta]) * x + constant()
        near = rng.choice([0, 1, theta, sigma]) + constant() / rng.choice([x, x + 1, x**2])
        length = rng.choice([n, n - 1, n - 2, 2])
        return rng.choice(
            [
                constant() * x + constant(),
                near,
                log(large) - log(x),
                (1 + constant() / x) ** rng.choice([x, n, HALF]),
                exp(near),
                sqrt(x**2 + constant() * x),
                rf(near, length),
                rf(large, length) / x**length,
                rf(theta + 1, x) / (factorial(x) * x**theta),
                gamma(x + sigma) / (gamma(x) * x**sigma),
                gamma(near),
                polygamma(rng.choice([0, 1]), near),
                polygamma(1, large) * x,
                harmonic(2 * x) - harmonic(x),
                binomial(2 * x, x) * sqrt(x) / 4**x,
                beta(large, 2),
                x ** rng.choice([sigma, theta - 1, 1 - n]),
            ]
        )
    left, right = generated(rng, depth - 1), generated(rng, rng.randrange(depth))
    return rng.choice([left + right, left - right, left * right, left / right, x * (left - right)])


POINTS = [
    dict(zip((theta, sigma, n), values, strict=True))
    for values in product([HALF, 1, 2], [-1, 0, HALF, 1], [1, 2, 3])
]


def errors_of_generated(seed, points=6):
    """The disagreements with mpmath, and how many comparisons were made."""
    rng = random.Random(seed)
    formula, order = generated(rng, rng.choice([1, 1, 2])), rng.randrange(3)
    wrong, compared = [], 0
    for is_limit in (True, False):
        try:
            found = limit(formula, x, oo) if is_limit else expansion(formula, x, order)
        except ValueError as refusal:
            assert re.search("depends on|does not exist|finite number", str(refusal)), formula
            continue
        for point in rng.sample(POINTS, points):
            at = point | {x: 10**40}
            try:
                exact, claimed = number(formula, at), number(found, at)
            except (ZeroDivisionError, ValueError):
                continue
            if not mpmath.isfinite(exact) or mpmath.isnan(claimed) or abs(exact) > 1e300:
                continue
            powers = [abs(number(q.exp, at)) for q in formula.atoms(sympy.Pow) if q.base == x]
            symbolic = any(q.base == x and q.exp.free_symbols for q in found.atoms(sympy.Pow))
            if is_limit:
                right = exact / mpmath.sign(claimed) > 50 if mpmath.isinf(claimed) else None
                right = abs(exact - claimed) < 0.05 if right is None else right
            else:
                right = abs(exact - claimed) < 1e40 ** (symbolic * sum(powers) - order - 0.25)
            compared += 1
            if not right:
                wrong.append((formula, found, point))
    return wrong, compared


def test_generated_formulas():
    results = [errors_of_generated(seed, 3) for seed in range(30)]
    assert [case for wrong, _ in results for case in wrong] == []
    assert sum(compared for _, compared in results) > 100


@pytest.mark.parametrize("value", [0, 1, 3])
def test_a_count_that_may_be_zero_keeps_its_own_limit(value):
    m, j = sympy.Symbol("m", integer=True, nonnegative=True), sympy.Symbol("j", integer=True)
    falling = ex.limit(sympy.ff(1 / t, m), t, ex.oo)
    assert falling.subs(m, value) == (1 if value == 0 else 0)
    ratios = ex.limit(sympy.Sum((j * m + 1 / t) / (j * m + 2 / t), (j, 1, n)), t, ex.oo)
    assert ratios.subs({m: value, n: 4}).doit() == (2 if value == 0 else 4)
