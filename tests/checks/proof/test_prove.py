"""What `prove` and `prove_equal` prove, refute and leave undecided."""

import pickle
from fractions import Fraction as F
from math import prod

import pytest
import sympy
from oracles import by_formulas

import exchangeable as ex
from exchangeable import alpha, k, lam, n, n_j, sigma, t, theta
from exchangeable.checks.positivity import Assumed
from exchangeable.checks.proof import rule_prover
from exchangeable.closed_forms.urn import Urn

a, b, gamma = sympy.symbols("a b gamma")
HALF = sympy.Rational(1, 2)
COIN = ex.Multinomial([a, 1 - a])


def gnedin(gamma, zeta=0):
    whole = n**2 + gamma * n + zeta
    return ex.Rule(old=(n_j + 1) * (n - k + gamma) / whole, new=(k**2 - gamma * k + zeta) / whole)


def cancelling(factor):
    """Ewens's rule, with a factor that cancels but is still divided by."""
    return ex.Rule(old=n_j * factor / sympy.expand(factor * (n + 1)), new=1 / (n + 1))


def two_species(new):
    """Laplace's rule for t = 2, with another formula for a new species."""
    return ex.Rule(old=(n_j + 1) / (n + 2), new=new / (n + 2))


def undecided(report):
    return [verdict.claim for verdict in report.verdicts if verdict.holds is None]


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr("exchangeable.checks.bounded.counterexamples._LARGEST_BY_CLASSES", 10)
    monkeypatch.setattr("exchangeable.checks.bounded.counterexamples._LONGEST_RULE_HISTORY", 70)


PROVED = [
    ex.Johnson(t, alpha),
    ex.Johnson(3, 1),
    ex.Johnson(10**9, 1),
    ex.Laplace(t),
    ex.Laplace(1),
    ex.Carnap(t, lam),
    ex.Carnap(3, 0),
    ex.Carnap(t, ex.oo),
    ex.Ewens(theta),
    ex.Ewens(n),
    ex.Ewens(2).numeric(),
    ex.PitmanYor(t * alpha, -alpha),
    ex.PitmanYor(sympy.sqrt(2), HALF),
    ex.limit(ex.Johnson(t, theta / t), t, ex.oo),
    ex.DeMorgan(0),
    ex.Dirichlet([2, 2, 2]),
    ex.Gnedin(HALF),
    ex.Rule.proportional(old=n_j + alpha, new=(t - k) * alpha),
    ex.Rule(old=0, new=1),
    ex.Mixture([(HALF, ex.Ewens(theta)), (HALF, ex.Johnson(t, alpha))]),
    ex.fit_ewens([5, 3, 1, 1]).model,
    ex.fit_pitman_yor([50, 5, 3, 2, 1, 1, 1, 1, 1, 1], digits=5).model,
    ex.DeMorgan(t, theta),
    ex.Dirichlet([1, alpha, theta]).named(["x", "y", "z"]),
    ex.Multinomial([HALF, HALF, 0]),
    ex.Paintbox(["1/2", "1/3"]),
    ex.Mixture([(HALF, ex.Ewens(1)), (HALF, ex.DeMorgan(2))]),
    COIN.integrate(a, a ** (alpha - 1) * (1 - a) ** (theta - 1), (0, 1)),
    COIN.integrate(a, (a - HALF) ** 2 + HALF**5, ("1/6", 1)).symmetrized(),
    ex.Mixture([(a, ex.Laplace(2)), (1 - a, ex.Dirichlet([1, 2]))]).integrate(a, 1, (0, 1)),
    ex.Gibbs(sympy.ff(3, k) / sympy.rf(3, n), -1),
    ex.Laplace(t).sum_over(t, sympy.rf(HALF, t - 1) / sympy.factorial(t), (1, ex.oo)),
    ex.DeMorgan(t).sum_over(t, 6 - t, (1, 5)),
    ex.Hintikka(3, ["1/2", "1/4", "1/4"], alpha),
    ex.limit(COIN, a, 1),
    ex.limit(ex.DeMorgan(t, t), t, ex.oo),
    ex.Laplace(2).given([n, 0]),
    ex.Gnedin(HALF).given([2, 1]),
    gnedin(HALF),
    gnedin(3, 3),
    gnedin(21, 111),
    gnedin(7, 12),
    cancelling(2 * n - 7),
    cancelling(n**2 - 50),
    # These go wrong only after impossible histories.
    ex.Rule(old=(n_j - 1) / n, new=k / n),
    ex.Rule(old=n_j**2 / n**2, new=0),
    two_species((2 - k) * (1 + (k - 1) * n)),
    two_species((2 - k) * 4 / (5 - k)),
    # A mixture of Beta(1, 1) and Beta(2, 2) coins. It is not affine in n_j.
    ex.Rule(
        old=(n_j + 1)
        * ((n + 3) * (n + 4) + 6 * (n_j + 2) * (n - n_j + 1))
        / ((n + 4) * ((n + 2) * (n + 3) + 6 * (n_j + 1) * (n - n_j + 1))),
        new=(2 - k) * (n**2 + 19 * n + 24) / ((n + 4) * (n**2 + 11 * n + 12)),
    ),
]


@pytest.mark.parametrize("model", PROVED, ids=str)
def test_proved_with_no_assumptions(model):
    report = ex.prove(model)
    assert report and report.n is None and report.assumptions == ()
    assert f"{model!r}: proved" in repr(report)
    assert report.certificate.check()
    assert ex.verify(model, 5)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (ex.PitmanYor(theta, sigma), {"1 - sigma >= 0", "sigma >= 0"}),
        (gnedin(gamma), {"gamma >= 0", "1 - gamma >= 0"}),
        (ex.Gnedin(gamma), {"gamma >= 0", "1 - gamma >= 0"}),
        (ex.PitmanYor(a, HALF), {"2*a + 1 >= 0"}),
        (ex.PitmanYor(theta, -1), {"Contains(theta, Naturals)"}),
        (ex.Mixture([(a, ex.Ewens(1)), (1 - a, ex.Ewens(2))]), {"a >= 0", "1 - a >= 0"}),
        (
            ex.Gibbs(sympy.Product(theta + b * a, (b, 1, k - 1)) / sympy.rf(theta + 1, n - 1), a),
            {"1 - a >= 0", "a >= 0"},
        ),
        (
            ex.Mixture([(a * b, ex.Ewens(1)), (1 - a * b, ex.Laplace(2))]).integrate(b, 1, (0, 1)),
            {"a >= 0", "1 - a >= 0"},
        ),
        (ex.Dirichlet([a * b, theta]), {"a*b >= 0"}),
        (ex.Johnson(2, 1 / (a + 1)), {"a + 1 >= 0"}),
        (ex.Paintbox([a, b]), {"a >= 0", "b >= 0", "-a - b + 1 >= 0"}),
        (ex.DeMorgan(a, theta), {"Contains(a + 1, Naturals)", "a + theta > 0"}),
        (cancelling(n - theta), {"1 - theta > 0"}),
    ],
)
def test_assumptions(model, expected):
    report = ex.prove(model)
    assert report and set(map(str, report.assumptions)) == expected
    assert report.certificate.check()
    assert ex.verify(model.subs(report.certificate.example), 6)


def test_a_failure_is_the_smallest_and_the_rest_is_proved():
    report = ex.prove(ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1)))
    assert str(report.exchangeable) == (
        "not exchangeable at n = 3: {1,2}{3} has probability 1/6 but {1,3}{2} has 2/15"
    )
    assert report.holds is False and report.certificate is None
    assert report.normalized and report.consistent
    assert report.consistent.certificate.check()


def test_a_rule_that_does_not_sum_to_one():
    report = ex.prove(ex.Rule(old=n_j / (n + 2), new=1 / (n + 2)))
    assert (report.normalized.holds, report.consistent.holds) == (False, False)
    assert report.exchangeable


def test_a_family_is_not_taken_on_trust():
    class Wrong(ex.Ewens):
        def _new(self, n, k):
            return k * super()._new(n, k)

    assert ex.prove(Wrong(2)).consistent.counterexample.n == 3


def test_a_closed_form_is_not_taken_on_trust():
    class Misprinted(ex.Ewens):
        def _block_weight(self, size):
            return size * super()._block_weight(size)

    for model in (Misprinted(2), ex.Mixture([(HALF, Misprinted(2)), (HALF, ex.DeMorgan(1))])):
        report = ex.prove(model)
        assert report.exchangeable and not report and report.closed_form.counterexample.n == 2
    assert ex.prove(ex.Ewens(2)).closed_form


@pytest.mark.usefixtures("short_search")
def test_a_closed_form_that_takes_only_numbers_is_undecided():
    class Listed(ex.Ewens):
        def _block_weight(self, size):
            return super()._block_weight(len(range(size)))

    assert undecided(ex.prove(Listed(2))) == ["equal to its closed form"]


def test_the_rule_of_a_gibbs_model_is_proved_against_its_v(monkeypatch):
    monkeypatch.setattr(ex.Gibbs, "_rule_of_ratios", lambda _: ex.Ewens(1).definition.rational_rule)
    model = ex.Gibbs(2**k / sympy.rf(2, n), 0)
    assert not any(ex.prove(model).verdicts) and not ex.prove_equal(model, ex.Ewens(1))


def test_an_urn_is_not_taken_on_trust(monkeypatch):
    monkeypatch.setattr(Urn, "gained", lambda urn, weight, n_j: weight + n_j * n_j)
    assert ex.prove(ex.DeMorgan(2)).consistent.holds is False


def test_conditioning_needs_an_exchangeable_law():
    rule = ex.Rule.proportional(old=n_j + 1, new=1)
    assert not ex.prove(rule.given(ex.SetPartition([[1], [2]]))).exchangeable


@pytest.mark.usefixtures("short_search")
def test_a_sabotaged_prover_proves_nothing_false(monkeypatch):
    monkeypatch.setattr(rule_prover, "first_gap", lambda identities: None)
    for step in ("not_negative", "not_zero", "natural"):
        monkeypatch.setattr(Assumed, step, lambda assumed, value: assumed)
    assert not ex.prove(ex.Rule.proportional(old=n_j + 1, new=1)).exchangeable
    assert not ex.prove(ex.Rule(old=n_j / (n + 2), new=1 / (n + 2))).consistent
    assert not ex.prove(ex.Rule.proportional(old=n_j + 1, new=10**6 + HALF - k)).normalized
    assert not ex.prove(COIN).normalized
    assert not any(ex.prove(cancelling(n - 10**6)).verdicts)
    assert not ex.prove_equal(ex.Ewens(1), ex.Ewens(2))
    assert ex.prove(ex.Ewens(1))


def test_two_fits_that_agree_in_every_digit():
    fit, wider = (ex.fit_ewens([5, 3, 1, 1], digits=digits).model for digits in (30, 10))
    assert ex.prove_equal(fit, ex.fit_ewens([5, 3, 1, 1]).model)
    assert "the sides agree to" in str(ex.prove_equal(fit, wider))


def late(n_j, n, k, until):
    """Ewens's old, plus a term that sums to 0 over the species and is 0 for small n."""
    return (n_j + (k * n_j - n) * prod(n - i for i in range(1, until)) / 10**60) / (n + 1)


@pytest.mark.parametrize(("until", "size", "smallest"), [(16, 17, True), (40, 41, False)])
def test_a_late_failure(until, size, smallest, request):
    if not smallest:
        request.getfixturevalue("short_search")
    verdict = ex.prove(ex.Rule(old=late(n_j, n, k, until), new=1 / (n + 1))).exchangeable
    assert verdict.counterexample.n == size
    assert ("may not be the smallest" not in verdict.detail) == smallest
    law = by_formulas(lambda x, n, k: late(F(x), F(n), k, until), lambda n, k: F(1, n + 1))
    first, second = verdict.counterexample.partitions
    assert first.abundances == second.abundances
    assert verdict.counterexample.values == (law(first.labels), law(second.labels))
    assert law(first.labels) != law(second.labels)


@pytest.mark.usefixtures("short_search")
class TestTraps:
    def test_a_probability_that_turns_negative_late(self):
        most = 50 + HALF
        report = ex.prove(ex.Rule.proportional(old=n_j + 1, new=most - k))
        assert report.normalized.counterexample.n == 52
        assert report.normalized.counterexample.values[0] < 0

    @pytest.mark.parametrize("size", [7, 45])
    def test_a_cancelled_pole(self, size):
        report = ex.prove(cancelling(n - size))
        assert report.normalized.counterexample.n == size + 1
        assert "divides by zero" in report.normalized.detail
        assert undecided(report) == ["exchangeable", "consistent"]

    def test_weights_whose_sum_vanishes(self):
        report = ex.prove(ex.Rule.proportional(old=sympy.expand(n_j * (n - 30)), new=n - 30))
        assert report.normalized.counterexample.n == 31

    def test_zero_times_a_pole_is_no_identity(self):
        """Both swaps are identities, but one order passes through a history of probability 0."""

        def step(more):
            return ((n - 2) ** 2 + (k + more - 3) ** 2) / ((n - 3) ** 2 + (k - 3) ** 2)

        report = ex.prove(ex.Rule(old=n_j * step(0), new=step(1)))
        assert report.exchangeable.counterexample.n == 4
        assert 0 in report.exchangeable.counterexample.values

    @pytest.mark.parametrize(
        "model",
        [
            cancelling(n - 10**6),
            cancelling(n - t),
            ex.Rule.proportional(old=n_j + 1, new=10**6 + HALF - k),
            ex.Rule(old=n_j / (n + sympy.floor(n / 1000) + 1), new=1 / (n + 1)),
            ex.Rule.from_function(lambda sizes: [F(x, sum(sizes) + 1) for x in (*sizes, 1)]),
        ],
        ids=str,
    )
    def test_what_no_history_in_reach_refutes_is_undecided(self, model):
        report = ex.prove(model)
        assert report.holds is None and not report and report.certificate is None
        assert "No counterexample was found" in report.normalized.detail

    def test_assumptions_that_exclude_each_other_prove_nothing(self):
        parts = [(HALF, ex.PitmanYor(1, a)), (HALF, ex.Ewens(a - 2))]
        assert not ex.prove(ex.Mixture(parts)).normalized
        assert ex.prove(ex.Rule.proportional(old=n_j, new=-(a**2))).normalized.holds is not True

    def test_a_mixture_is_refuted_by_its_own_law_only(self):
        parts = [(HALF, ex.Rule(old=n_j / n * (1 + x), new=0)) for x in (0, 1 / n)]
        assert ex.prove(ex.Mixture(parts)).consistent.holds is False
        halves = [ex.Law(lambda p, x=x: x * ex.Ewens(1).eppf(p)) for x in (HALF, 3 * HALF)]
        assert ex.prove(ex.Mixture([(HALF, half) for half in halves])).holds is None

    def test_a_search_that_cannot_integrate_says_so(self):
        report = ex.prove(ex.Rule.proportional(old=n_j + 1 - a, new=a + b).integrate(a, 1, (0, 1)))
        assert report.holds is None and "beyond which" in report.covered

    def test_unequal_only_late(self):
        other = ex.Rule(old=late(n_j, n, k, 40), new=1 / (n + 1))
        verdict = ex.prove_equal(ex.Ewens(1), other)
        assert verdict.counterexample.n == 41 and "may not be the smallest" in verdict.detail

    def test_equality_without_formulas_or_past_a_pole_is_undecided(self):
        assert ex.prove_equal(ex.Law(ex.Ewens(1).eppf), ex.Ewens(1)).holds is None
        assert ex.prove_equal(ex.Ewens(1), cancelling(n - 10**6)).holds is None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ex.limit(ex.Johnson(t, theta / t), t, ex.oo), ex.Ewens(theta)),
        (ex.Johnson(t, alpha), ex.PitmanYor(t * alpha, -alpha)),
        (ex.Carnap(t, t), ex.Laplace(t)),
        (ex.DeMorgan(0, theta), ex.Rule.proportional(old=n_j, new=theta)),
        (ex.Laplace(2), two_species((2 - k) * 4 / (5 - k))),
        (ex.Ewens(theta).given([1, 1]), ex.DeMorgan(2, theta)),
        (ex.Laplace(2).given([1, 0]), ex.Dirichlet([2, 1])),
        (ex.Dirichlet([1, 2]).symmetrized(), ex.Dirichlet([2, 1]).symmetrized()),
        (ex.Laplace(1), ex.Rule(old=n_j**2 / n**2, new=0)),
        (ex.Rule(old=0, new=1), ex.Rule(old=(n_j - 1) / n, new=k / n)),
    ],
    ids=str,
)
def test_equal(first, second):
    for verdict in (ex.prove_equal(first, second), ex.prove_equal(second, first)):
        assert str(verdict).startswith("equal for every n") and verdict.certificate.check()
    assert ex.verify_equal(first, second, 6)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ex.Ewens(1), ex.Ewens(2)),
        (ex.Ewens(theta), ex.PitmanYor(theta, sigma)),
        (ex.Laplace(3), ex.Laplace(2)),
        (ex.DeMorgan(2), ex.Ewens(1)),
        (ex.DeMorgan(2), ex.DeMorgan(2, 2)),
        (ex.Dirichlet([1, 2]), ex.Multinomial(["1/3", "2/3"])),
    ],
    ids=str,
)
def test_unequal(first, second):
    found = ex.prove_equal(first, second).counterexample
    assert found is not None and found == ex.verify_equal(first, second, 6).counterexample


def test_bad_arguments():
    with pytest.raises(TypeError, match="model"):
        ex.prove("Ewens(1)")
    with pytest.raises(TypeError, match="b "):
        ex.prove_equal(ex.Ewens(1), 3)
    with pytest.raises(ValueError, match="two different symbols"):
        ex.prove_equal(ex.Ewens(theta), ex.Ewens(sympy.Symbol("theta")))
    with pytest.raises(ValueError, match="returned 1 values"):
        ex.prove(ex.Rule.from_function(lambda sizes: [1]))


def test_a_report_pickles():
    report = pickle.loads(pickle.dumps(ex.prove(ex.PitmanYor(theta, sigma))))
    assert report and report.certificate.check()


def test_a_rule_that_differs_from_johnsons_only_in_form_is_not_refuted():
    rule = ex.Rule.proportional(old=ex.n_j + 1, new=sympy.Max(ex.t - ex.k, 0))
    assert ex.verify(rule, 4).exchangeable.counterexample is None
    assert ex.prove_equal(rule, ex.Laplace(ex.t)).counterexample is None
    assert ex.verify(rule.subs(t=3), 5)


def test_a_proof_says_what_a_prior_or_data_need():
    a = sympy.Symbol("a", positive=True)
    geometric = ex.Laplace(ex.t).sum_over(ex.t, a**ex.t, (1, ex.oo))
    assert "wherever the prior is proper" in str(ex.prove(geometric))
    assert "wherever" not in str(ex.prove(geometric.subs(a="1/2")))
    assert "wherever the data are possible" in str(ex.prove(ex.Ewens(a).given([1, 1])))


def test_a_gibbs_weight_may_divide_by_a_product():
    i = sympy.Symbol("i")
    above, below = (
        sympy.Product(x, (i, 1, m - 1)) for x, m in [(theta + i * sigma, k), (theta + i, n)]
    )
    assert ex.prove_equal(ex.Gibbs(above / below, sigma), ex.PitmanYor(theta, sigma))
