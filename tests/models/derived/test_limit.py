"""Limits of models are really taken."""

import pickle
import re
from fractions import Fraction as F

import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, k, lam, n, n_j, oo, sigma, t, theta


@pytest.mark.parametrize(
    "small",
    [
        theta / t,
        theta / (t + 3),
        theta / t + 5 / t**2,
        sympy.exp(theta / t) - 1,
        theta * sympy.log(1 + 1 / t),
    ],
    ids=str,
)
def test_any_alpha_with_t_alpha_tending_to_theta_gives_ewens(small):
    assert ex.verify_equal(ex.limit(ex.Johnson(t, small), t, oo), ex.Ewens(theta), 5)


def test_another_rate_gives_another_theta():
    found = ex.limit(ex.Johnson(t, 2 * theta / t), "t", oo)
    assert ex.verify_equal(found, ex.Ewens(theta), 5).holds is False
    assert ex.verify_equal(found, ex.Ewens(2 * theta), 5)


def test_the_degenerate_limits():
    assert ex.limit(ex.Johnson(t, alpha), t, oo).species(6).items() == [(6, 1)]
    assert ex.limit(ex.Johnson(t, theta / t**2), t, oo).species(6).items() == [(1, 1)]


@pytest.mark.parametrize(
    "model, symbol, point, expected",
    [
        (ex.PitmanYor(theta, sigma), sigma, 0, ex.Ewens(theta)),
        (ex.Carnap(3, lam), lam, oo, ex.Multinomial(["1/3"] * 3)),
        (ex.Carnap(t, lam), lam, 0, ex.Carnap(t, 0)),
        (ex.Carnap(t, lam), t, oo, ex.Ewens(lam)),
        (ex.DeMorgan(3, theta), theta, 0, ex.Laplace(3)),
        (ex.Dirichlet([alpha, 2 * alpha]), alpha, oo, ex.Multinomial(["1/3", "2/3"])),
    ],
    ids=str,
)
def test_known_limits(model, symbol, point, expected):
    found = ex.limit(model, symbol, point)
    assert ex.verify_equal(found, expected, 5) and ex.verify(found, 5)
    assert found.free_symbols == expected.free_symbols


def test_limits_are_taken_after_the_counts_are_substituted():
    found = ex.limit(ex.Rule.proportional(old=n_j, new=1 + theta * (k - 1)), theta, oo)
    assert found.eppf([2]) == F(1, 2)
    assert found.predict([1, 1]).new == 1
    assert "P(" not in found._repr_latex_()


def test_the_result_is_a_model_like_any_other():
    kingman = ex.limit(ex.Johnson(t, theta / t), t, oo)
    assert (kingman.old, kingman.new) == (n_j / (n + theta), theta / (n + theta))
    assert (
        kingman.subs(theta, 2).numeric().species(10**6).mean()
        in ex.Ewens(2).numeric(20).species(10**6).mean()
    )
    assert pickle.loads(pickle.dumps(kingman)).predict([2]) == ex.Ewens(theta).predict([2])
    assert ex.limit(kingman, theta, 0).eppf([5]) == 1
    with pytest.raises(ValueError, match="alpha > 0"):
        kingman.subs(theta, -1)


def test_a_function_without_a_limit_is_reported_at_once():
    with pytest.raises(ValueError, match="does not exist"):
        ex.limit(
            ex.Rule.from_function(lambda s: [*([theta] * len(s)), 1 - theta * len(s)]), theta, oo
        )


def test_a_function_has_limits_too():
    def johnson(sizes):
        weights = [*(size + theta / t for size in sizes), (t - len(sizes)) * theta / t]
        return [weight / (sum(sizes) + theta) for weight in weights]

    assert ex.verify_equal(ex.limit(ex.Rule.from_function(johnson), t, oo), ex.Ewens(theta), 5)


@pytest.mark.parametrize(
    "model, symbol, point, message",
    [
        (ex.Ewens(theta), t, oo, "no symbol t"),
        (ex.Ewens(2 + sympy.sin(theta)), theta, oo, "does not exist"),
        (ex.Rule(old=theta * n_j / n, new=1 - theta), theta, oo, "without bound"),
        (ex.Ewens(2 + sigma / abs(sigma)), sigma, 0, "left and the right"),
        (ex.Ewens(theta), theta, -1, "within its range"),
        (ex.PitmanYor(1, sigma), sigma, oo, "within its range"),
        (ex.Ewens(theta), theta, theta + 1, "may not contain"),
    ],
    ids=str,
)
def test_a_limit_that_does_not_exist(model, symbol, point, message):
    with pytest.raises(ValueError, match=message):
        ex.limit(model, symbol, point)


a, s = sympy.symbols("a s", positive=True)
p, q = sympy.symbols("p q")
at_least_0 = sympy.Symbol("b", nonnegative=True)


@pytest.mark.parametrize(
    "model, condition",
    [
        (ex.Johnson(t, theta / (t + t**a)), "a > 1"),
        (ex.PitmanYor(1 + sigma * t, sigma), r"Eq\(sigma, 0\)"),
        (ex.Ewens(t**sigma), "sigma > 0"),
        (ex.Ewens(theta**t), "theta > 1"),
        (ex.Ewens(sympy.exp(sigma * t)), "sigma > 0"),
        (ex.Ewens(sympy.log(t + 1) ** sigma), "sigma > 0"),
        (ex.Ewens(1 + (theta - 1) ** 2 * t), r"Eq\(theta, 1\)"),
        (ex.Ewens((at_least_0 * t + 1) / (at_least_0 * t + 2)), r"Eq\(b, 0\)"),
        (ex.Carnap(3, p * t), r"Eq\(p, 0\)"),
        (ex.Dirichlet([1 + p**2 * t, 1]), r"Eq\(p, 0\)"),
        (
            ex.Mixture([(1 / (1 + t**sigma), ex.Ewens(1)), (1 - 1 / (1 + t**sigma), ex.Ewens(2))]),
            "sigma > 0",
        ),
        (
            ex.Rule.from_function(lambda x: [i / (sum(x) + t**sigma) for i in (*x, t**sigma)]),
            "sigma > 0",
        ),
    ],
    ids=str,
)
def test_no_regime_is_picked_and_the_advice_works(model, condition):
    with pytest.raises(ValueError, match=f"depends on whether .*{condition}") as refusal:
        ex.limit(model, t, oo)
    name, value = re.search(r"subs\('(\w+)', (.*)\) with", str(refusal.value)).groups()
    stated = model.subs(name, sympy.sympify(value, {"s": s}))
    at = dict.fromkeys(stated.free_symbols - {t}, F(1, 2))
    assert ex.limit(stated, t, oo).eppf([2, 1]).subs(at) == ex.limit(stated.subs(at), t, oo).eppf(
        [2, 1]
    )


def test_each_regime_has_its_own_limit():
    model = ex.Johnson(t, theta / (t + t**a))
    found = [ex.limit(model.subs(a, x), t, oo).eppf([2]) for x in (1 / (1 + s), 1, 1 + s)]
    assert found == [1 / (theta + 1), 2 / (theta + 2), 1]
    assert ex.limit(ex.Ewens(t + t**a), t, oo).eppf([2]) == 0
    assert ex.limit(ex.PitmanYor(1 + sigma * t, sigma).subs(sigma, s), t, oo).eppf([2]) == 0
    with pytest.raises(TypeError, match="assuming is for formulas"):
        ex.limit(model, t, oo, assuming=a < 1)


def test_the_range_of_a_model_rules_cases_out():
    assert ex.limit(ex.Johnson(t, p), t, oo).eppf([2]) == 0
    assert ex.limit(ex.Johnson(t, p / t), t, oo).eppf([2]) == 1 / (p + 1)
    assert ex.limit(ex.Dirichlet([p * t, q * t]), t, oo).sequence_probability([0]) == p / (p + q)
    assert ex.limit(ex.PitmanYor(t ** (1 - sigma), sigma), t, oo).eppf([2]) == 0


def test_no_symbol_is_lost():
    found = ex.limit(ex.Johnson(t, alpha), t, oo)
    assert found.free_symbols == {alpha} and found.subs(alpha, 2).eppf([1, 1]) == 1
    assert found.numeric().species(5).mean() == 5
    assert pickle.loads(pickle.dumps(found)).free_symbols == {alpha}
    found = ex.limit(ex.Ewens(1 + sigma**2 / t), t, oo)
    assert found.subs(sigma, 0).eppf([2]) == found.subs(sigma, t).eppf([2]) == F(1, 2)


def test_the_moving_symbol_is_not_the_users():
    found = ex.limit(ex.Multinomial([1 / n, 1 - 1 / n]), n, oo)
    assert found.species(n).mean() == 1 and found.sequence_probability([1]) == 1
    assert ex.limit(ex.Dirichlet([t, 2 * t]), t, oo).count(0, t).mean() == t / 3


def test_symbolic_counts():
    found = ex.limit(ex.Dirichlet([alpha, 2 * alpha]), alpha, oo)
    coin = ex.Multinomial(["1/3", "2/3"])
    for ask in (lambda m, x: m.species(x).mean(), lambda m, x: m.species_seen(2, x).mean()):
        formula = ask(found, n)
        assert [formula.subs(n, i) for i in range(1, 6)] == [ask(coin, i) for i in range(1, 6)]
    with pytest.raises(ValueError, match="n must be a number"):
        ex.limit(ex.Dirichlet([alpha, 2 * alpha]), alpha, 0).species_seen(2, n).mean()


def test_the_limit_of_a_mixture_is_cheap():
    found = ex.limit(ex.Mixture([("1/2", ex.Johnson(t, 1 / t)), ("1/2", ex.Ewens(2))]), t, oo)
    direct = ex.Mixture([("1/2", ex.Ewens(1)), ("1/2", ex.Ewens(2))])
    assert found.predict([9000, 1]) == direct.predict([9000, 1])
    assert found.numeric(9).species(10**9).mean() in direct.numeric(20).species(10**9).mean()


def test_a_mixture_may_have_a_limit_that_its_components_lack():
    half = F(1, 2)
    either = [(half, ex.Ewens(2 + x * sigma / abs(sigma))) for x in (1, -1)]
    found = ex.limit(ex.Mixture(either), sigma, 0)
    assert ex.verify_equal(found, ex.Mixture([(half, ex.Ewens(1)), (half, ex.Ewens(3))]), 4)


def test_total_variation_shrinks_like_one_over_t():
    distance = ex.total_variation(ex.Johnson(t, 1 / t), ex.Ewens(1), 2)
    assert distance == 1 / (2 * t)
    either_sign = ex.total_variation(ex.Ewens(theta), ex.Ewens(1), 2)
    assert [either_sign.subs(theta, x) for x in (F(1, 3), 3)] == [F(1, 4)] * 2
    assert F(1, 4) in ex.total_variation(ex.Ewens(3).numeric().species(2), ex.Ewens(1).species(2))
    with pytest.raises(TypeError, match="unlike outcomes"):
        ex.total_variation(ex.Ewens(1).species(3), ex.Ewens(1).abundances(3))
    reading = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
    gaps = (abs(reading.eppf(x) - ex.Ewens(1).eppf(x)) for x in ex.set_partitions(4))
    assert ex.total_variation(reading, ex.Ewens(1), 4) == sum(gaps) / 2
