"""The families' boundaries, symbolic counts, and bad input."""

from fractions import Fraction as F

import pandas as pd
import pytest
import sympy
from oracles import by_formulas, by_rule, histories, sizes_of
from sympy.stats import MultivariateEwens, density

import exchangeable as ex
from exchangeable import alpha, k, lam, n, n_j, oo, sigma, t, theta


def test_results_print_as_in_a_paper():
    assert repr(ex.Ewens(theta).predict([3, 1])) == (
        "Prediction(old=(3/(theta + 4), 1/(theta + 4)), new=theta/(theta + 4))"
    )
    assert str(ex.Johnson(t, alpha).eppf([2, 1])) == (
        "alpha*(alpha + 1)*(t - 1)/((alpha*t + 1)*(alpha*t + 2))"
    )
    assert str(ex.PitmanYor(theta, sigma).eppf([2])) == "(1 - sigma)/(theta + 1)"
    assert ex.Paintbox(["1/2", "1/3"]).eppf([2, 1]) == F(43, 216)


def test_ewens_against_sympy():
    formula = density(MultivariateEwens("E", 7, theta))
    for a in ex.integer_partitions(7):
        theirs = formula(*(a[r] for r in range(1, 8)))
        assert sympy.cancel(theirs - ex.Ewens(theta).sampling_formula(a)) == 0


def test_counts_are_read_by_position_with_named_categories():
    assert ex.Laplace(4).predict([2, 0]) == ((F(1, 2), F(1, 6)), F(1, 3))
    assert ex.Laplace(4).predict({"red": 2}) == ({"red": F(1, 2)}, F(1, 2))
    assert ex.Dirichlet([1, 2, 3]).predict({2: 4}) == ({2: F(7, 10)}, F(3, 10))
    shuffled = pd.Series([2, 2, 0]).value_counts()
    assert ex.Dirichlet([1, 2, 3]).predict(shuffled) == ((F(5, 9), F(2, 9)), F(2, 9))
    assert ex.Laplace(t).predict([0]) == ((1 / t,), (t - 1) / t)


def test_a_zero_count_is_no_species_without_names():
    assert ex.PitmanYor(1, "1/2").predict([2, 0]) == ((F(1, 2), 0), F(1, 2))
    assert ex.Ewens(1).predict([]) == ((), 1) and ex.Ewens(1).eppf([]) == 1


def test_more_species_than_categories():
    assert ex.Laplace(2).eppf([1, 1, 1]) == ex.Laplace(2).counts_probability([1, 1, 1]) == 0
    for model in (
        ex.Laplace(2),
        ex.PitmanYor(2, -1),
        ex.Dirichlet([1, 2]),
        ex.Paintbox(["1/2", "1/2"]),
    ):
        with pytest.raises(ValueError, match="probability 0"):
            model.predict([1, 1, 1])


def test_carnaps_two_ends():
    straight = ex.Carnap(3, 0)
    assert straight.predict([0, 0, 0]).old == (F(1, 3),) * 3
    assert straight.predict([3, 1, 0]).old == (F(3, 4), F(1, 4), 0)
    assert straight.species(9).items() == [(1, 1)]
    assert ex.Carnap(t, lam).subs(lam, oo).predict([9, 0]).old == (1 / t, 1 / t)
    assert ex.verify(straight, 6) and ex.verify(ex.Carnap(t, oo), 6)
    assert ex.PitmanYor(0, 0).species(5).items() == [(1, 1)]


def test_symbolic_counts():
    a, b = sympy.symbols("a b", positive=True, integer=True)
    assert ex.Laplace(2).predict([n, 0]).old == ((n + 1) / (n + 2), 1 / (n + 2))
    families = [
        ex.Ewens(theta),
        ex.PitmanYor(theta, sigma),
        ex.PitmanYor(3, -1),
        ex.Johnson(t, alpha),
        ex.Carnap(t, oo),
        ex.Gnedin(alpha),
        ex.DeMorgan(2, theta),
        ex.Dirichlet([1, alpha]),
        ex.Paintbox(["1/2", "1/3"]),
    ]
    for model in families:
        for at in ({a: 3, b: 2}, {a: 1, b: 1}):
            expected = model.eppf([at[a], at[b]])
            assert sympy.cancel(model.eppf([a, b]).subs(at) - expected) == 0, model


@pytest.mark.parametrize(
    "model",
    [
        ex.Ewens("5/2"),
        ex.PitmanYor(1, "1/3"),
        ex.PitmanYor(0, "1/3"),
        ex.Johnson(4, "1/2"),
        ex.Carnap(3, oo),
        ex.Laplace(1),
        ex.DeMorgan(2),
        ex.Dirichlet([1, 2]),
        ex.Paintbox(["1/2", "1/3"]),
        ex.Ewens(1),
        ex.Mixture([("1/2", ex.Ewens(1)), ("1/2", ex.Laplace(2))]),
    ],
    ids=repr,
)
def test_moments_at_a_symbolic_size(model):
    for law in (
        model.species,
        lambda size: model.species_seen(2, size),
        lambda size: model.new_species(size, [2]),
    ):
        for size in (1, 2, 3, 7):
            for moment in ("mean", "variance"):
                found = getattr(law(n), moment)().subs(n, size)
                assert abs((found - getattr(law(size), moment)()).evalf(30)) < 1e-25


def test_gnedins_moments_at_a_symbolic_size():
    law = ex.Gnedin(alpha).species
    for r in (1, 2, 3):
        summed = law(5).expect(lambda x, r=r: x**r)
        assert sympy.cancel(law(n).moment(r).subs(n, 5) - summed) == 0


def test_the_tables_in_order_of_appearance():
    law = ex.Ewens(1).partitions(3)
    sizes = [law.expect(lambda x, j=j: (*x.sizes, 0, 0)[j]) for j in range(3)]
    assert sizes == [2, F(5, 6), F(1, 6)]


@pytest.mark.parametrize(
    "model, law",
    [
        (
            ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1)),
            by_formulas(lambda x, n, k: F(x + 1, n + k + 1), lambda n, k: F(1, n + k + 1)),
        ),
        (
            ex.Rule.proportional(old=n_j**2, new="n"),
            by_rule(
                lambda s: [
                    F(w, sum(x * x for x in s) + sum(s)) for w in (*(x * x for x in s), sum(s))
                ]
            ),
        ),
    ],
    ids=["affine", "quadratic"],
)
def test_the_laws_of_a_rule_that_is_not_exchangeable(model, law):
    def chance(event):
        return sum(law(h) for h in histories(6) if event(sizes_of(h)))

    assert model.species(6).pmf(3) == chance(lambda s: len(s) == 3)
    assert model.largest_block(6).cdf(3) == chance(lambda s: max(s) <= 3)
    assert model.sampling_formula([3, 2, 1]) == chance(lambda s: sorted(s) == [1, 2, 3])
    assert all(p == law(x.labels) for x, p in model.partitions(5).items())
    with pytest.raises(ValueError, match="the SetPartition itself"):
        model.eppf([3, 1])


def test_a_rules_counts_are_matched_by_name():
    x, size = sympy.symbols("n_j n")
    assert ex.verify_equal(ex.Rule(old=x / (size + 1), new="1/(n + 1)"), ex.Ewens(1), 5)


def test_long_impossible_data_are_refused_by_a_users_rule():
    capped = ex.Rule.proportional(old=n_j**2, new=2 - k)
    with pytest.raises(ValueError):
        capped.predict([10**6, 10**6, 10**6])


BAD_INPUT = [
    (lambda: ex.Ewens(0), "theta > 0"),
    (lambda: ex.Ewens(-theta), "theta > 0"),
    (lambda: ex.Ewens(float("nan")), "finite"),
    (lambda: ex.Ewens(oo), "finite"),
    (lambda: ex.Ewens("sqrt(-1)"), "real"),
    (lambda: ex.Ewens(None), "must be a number"),
    (lambda: ex.Ewens(True), "must be a number"),
    (lambda: ex.Johnson(2.5, 1), "whole number"),
    (lambda: ex.Johnson(0, 1), "at least 1"),
    (lambda: ex.Johnson(2, 0), "Carnap"),
    (lambda: ex.Carnap(2, -1), "lam >= 0"),
    (lambda: ex.PitmanYor(1, 1), "sigma < 1"),
    (lambda: ex.PitmanYor(-1, "1/2"), "theta > -sigma"),
    (lambda: ex.PitmanYor("5/2", -1), "whole number t"),
    (lambda: ex.Gnedin(1), "gamma < 1"),
    (lambda: ex.DeMorgan(-1), "negative"),
    (lambda: ex.Dirichlet([0, 0]), "alpha > 0"),
    (lambda: ex.Multinomial([0.5, 0.4]), "sum to 1"),
    (lambda: ex.Paintbox([0.5, 0.6]), "at most 1"),
    (lambda: ex.Mixture([(0.5, ex.Ewens(1))]), "sum to 1"),
    (lambda: ex.Mixture([(ex.Ewens(1), 1)]), "pairs"),
    (lambda: ex.Ewens(1).predict([2, -1]), "negative"),
    (lambda: ex.Ewens(1).eppf([1.5]), "whole number"),
    (lambda: ex.Ewens(1).eppf([float("nan")]), "finite"),
    (lambda: ex.Ewens(1).eppf(3), "must be a list"),
    (lambda: ex.Ewens(theta).subs(theta, -1), "theta > 0"),
    (lambda: ex.Ewens(theta).subs(alpha, 1), "no symbol alpha"),
    (lambda: ex.Ewens(theta).sample(3), "a value for theta"),
    (lambda: ex.Rule(old=1, new=n_j), "may not contain n_j"),
    (lambda: ex.verify(ex.Rule(old=n_j / (n - 2), new=1), 4), "divides by zero.*n = 2"),
    (
        lambda: ex.verify(ex.Rule.from_function(lambda s: [1]), 3),
        "returned 1 values.*must return 2",
    ),
    (lambda: ex.verify(ex.Rule.from_function(lambda s: [1 / 3, 2 / 3]), 3), "Write it exactly"),
    (lambda: ex.verify(ex.Law(lambda x: None), 3), "function's result"),
    (lambda: ex.verify(ex.Ewens, 3), "must be a model"),
    (lambda: ex.verify(ex.Ewens(1), 0), "at least 1"),
    (lambda: ex.verify(ex.Ewens(1), 3, "fast"), "method must be"),
    (lambda: ex.Rule(old=n_j / n, new=1).species(3).mean(), "not 1"),
    (lambda: ex.Rule(old=2 * n_j / n, new=-1).species(3).mean(), "negative"),
    (lambda: ex.Rule(old=n_j / n, new=1).sample(3), "not 1"),
]


@pytest.mark.parametrize("call, message", BAD_INPUT, ids=[message for _, message in BAD_INPUT])
def test_bad_input_names_its_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_mixture_stays_a_weighted_sum():
    ewens, johnson = ex.Ewens(theta), ex.Johnson(ex.t, ex.alpha)
    mixture = ex.Mixture([("1/3", ewens), ("2/3", johnson)])
    at = {theta: 5, ex.t: 7, ex.alpha: sympy.Rational(2, 3)}
    numbers = mixture.subs(at)
    assert len(mixture.eppf([3, 1]).args) == 2
    assert mixture.eppf([3, 1]).subs(at) == numbers.eppf([3, 1])
    assert [(x, p.subs(at)) for x, p in mixture.abundances(4).items()] == numbers.abundances(
        4
    ).items()
    old, new = mixture.predict([5, 3, 1])
    assert len(str(new)) < 1500
    assert (tuple(p.subs(at) for p in old), new.subs(at)) == numbers.predict([5, 3, 1])
