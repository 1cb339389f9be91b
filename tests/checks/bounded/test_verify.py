"""`verify` and `verify_equal` on models that must pass, and on models that must fail."""

import io
import sys
from dataclasses import replace
from fractions import Fraction as F
from math import factorial

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import by_rule, histories, hoppe_row, sizes_of

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta
from exchangeable.closed_forms.urn import HiddenColourProcess
from exchangeable.numbers import progress

both_methods = pytest.mark.parametrize("method", ["enumerate", "classes"])
DE_MORGANS_READING = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))


def outcomes(report):
    return report.normalized.holds, report.exchangeable.holds, report.consistent.holds


@both_methods
def test_johnson_in_both_symbols(method):
    report = ex.verify(ex.Johnson(t, alpha), 8, method)
    assert report and report.holds is True and report.counterexample is None
    assert (report.n, report.set_partitions, report.method) == (8, 4140, method)
    assert report.closed_form.holds and report.assumptions == ()
    assert report.covered.endswith("by enumeration" if method == "enumerate" else "by classes")
    assert "all 4,140 set partitions of size 8" in str(report) and "verified" in str(report)


def test_auto_enumerates_while_that_is_quick():
    assert ex.verify(ex.Ewens(1), 11).method == "enumerate"
    report = ex.verify(ex.Ewens(1), 16)
    assert (report.method, report.set_partitions) == ("classes", 10_480_142_147)


@both_methods
def test_only_enumeration_is_refused_for_the_number_of_partitions(method):
    if method == "enumerate":
        with pytest.raises(ex.TooLarge, match='method="classes"'):
            ex.verify(ex.Ewens(1), 15, method)
    else:
        assert ex.verify(ex.Ewens(1), 15, method)


@both_methods
def test_de_morgans_own_reading(method):
    report = ex.verify(DE_MORGANS_READING, 6, method)
    assert not report and report.holds is False and outcomes(report) == (True, False, True)
    assert str(report.exchangeable) == (
        "not exchangeable at n = 3: {1,2}{3} has probability 1/6 but {1,3}{2} has 2/15"
    )
    example = report.counterexample
    assert (example.n, example.values) == (3, (F(1, 6), F(2, 15)))
    assert example.partitions == (ex.SetPartition([[1, 2], [3]]), ex.SetPartition([[1, 3], [2]]))
    assert "FAILED" in str(report) and ex.verify(DE_MORGANS_READING, 2, method)


@both_methods
def test_an_asymmetry_of_ten_to_the_minus_thirty(method):
    bump = (n - 1) * (n - 2) * (n - 3) * (n - 4) * (n - 5) / sympy.Integer(10) ** 30
    rule = ex.Rule.proportional(old=n_j, new=1 + bump)
    assert ex.verify(rule, 6, method)
    report = ex.verify(rule, 9, method)
    assert outcomes(report) == (True, False, True) and report.counterexample.n == 7
    assert (
        0
        < abs(sympy.Add(report.counterexample.values[0], -report.counterexample.values[1]))
        < 1e-28
    )
    assert ex.verify_equal(rule, ex.Ewens(1), 6, method)
    assert ex.verify_equal(rule, ex.Ewens(1), 9, method).counterexample.n == 7


def test_a_law_that_is_exchangeable_at_each_n_but_not_consistent():
    report = ex.verify(ex.Law(lambda x: F(1, ex.bell(x.n))), 5)
    assert outcomes(report) == (True, True, False)
    assert (report.counterexample.n, report.counterexample.values) == (3, (F(1, 2), F(2, 5)))


def test_a_law_that_is_consistent_but_not_normalized():
    report = ex.verify(ex.Law(lambda x: 2 * ex.Ewens(1).eppf(x)), 4)
    assert outcomes(report) == (False, True, True) and report.counterexample.n == 1


def test_a_law_that_stops_summing_to_one():
    report = ex.verify(ex.Law(lambda x: ex.Ewens(1).eppf(x) * (2 if x.n == 4 else 1)), 5)
    assert outcomes(report) == (False, True, False)
    assert report.normalized.counterexample.n == report.consistent.counterexample.n == 4


def test_a_law_that_is_inconsistent_before_it_stops_summing_to_one():
    report = ex.verify(ex.Law(lambda x: F(1 + (x.n == 5), ex.bell(x.n))), 5)
    assert (report.consistent.counterexample.n, report.normalized.counterexample.n) == (3, 5)


def test_a_law_sees_more_than_the_sizes_in_order():
    def tilted(x):
        shift = {(0, 1, 0, 1): 1, (0, 1, 1, 0): -1}.get(x.labels, 0)
        return ex.Ewens(1).eppf(x) + F(shift, 1000)

    assert ex.verify(ex.Law(tilted), 4).exchangeable.counterexample.n == 4
    with pytest.raises(ValueError, match="no classes"):
        ex.verify(ex.Law(tilted), 4, "classes")
    with pytest.raises(ValueError, match="the SetPartition itself"):
        ex.Law(tilted).eppf([2, 2])


@both_methods
def test_a_rule_that_does_not_sum_to_one(method):
    report = ex.verify(ex.Rule(old=n_j / (n + 2), new=1 / (n + 2)), 4, method)
    assert outcomes(report) == (False, True, False) and report.counterexample.n == 2
    assert "sum to 2/3, not 1" in str(report.normalized)


@both_methods
def test_a_negative_probability(method):
    report = ex.verify(
        ex.Rule(old=(n_j + 1) / (n + F(5, 2)), new=(F(5, 2) - k) / (n + F(5, 2))), 6, method
    )
    assert outcomes(report) == (False, True, True)
    assert report.counterexample.n == 4 and report.counterexample.values[0] < 0


def test_a_probability_that_is_negative_for_every_value_of_a_symbol():
    assert ex.verify(ex.Rule(old=1 + theta, new=1 - k * (1 + theta)), 2).normalized.holds is False


def test_signs_that_no_value_of_a_symbol_can_reconcile():
    def verdict(first):
        def row(sizes):
            new = first if len(sizes) == 1 else sigma - 1
            return [*((1 - new) / len(sizes) for _ in sizes), new]

        return ex.verify(ex.Rule.from_function(row), 3).normalized

    assert "every sigma makes" in str(verdict(-1 / sigma)) and not verdict(-1 / sigma)
    # At sigma = -1 no second species appears, so the later factors do not matter.
    assert all(condition.subs(sigma, -1) for condition in verdict(1 + sigma).assumptions)
    assert not all(condition.subs(sigma, 0) for condition in verdict(1 + sigma).assumptions)


def test_signs_that_depend_on_symbols_are_assumptions():
    report = ex.verify(ex.PitmanYor(theta, sigma), 4)
    assert report and "assuming" in str(report)

    def allowed(**values):
        at = {theta: values["theta"], sigma: values["sigma"]}
        return all(condition.subs(at) for condition in report.assumptions)

    assert allowed(theta=1, sigma=F(1, 2))
    assert not allowed(theta=1, sigma=2) and not allowed(theta=1, sigma=F(-2, 5))


def test_assumptions_on_one_symbol_are_an_interval():
    gamma = sympy.Symbol("gamma")
    assert ex.verify(ex.Gnedin(gamma), 5).assumptions == (gamma >= 0, gamma <= 1)
    assert ex.verify(ex.Gnedin(alpha), 5).assumptions == (alpha <= 1,)
    assert ex.verify(ex.Ewens(gamma + 2), 5).assumptions == (gamma >= -2,)


@both_methods
def test_probability_zero_is_compared_like_any_other(method):
    def row(sizes):
        return {(1,): ["1/2", "1/2"], (2,): [1, 0], (1, 1): ["1/2", "1/2", 0]}[sizes]

    example = ex.verify(ex.Rule.from_function(row), 3, method).exchangeable.counterexample
    assert example.values == (0, F(1, 4))


@both_methods
def test_a_rule_is_never_evaluated_after_an_impossible_history(method):
    def row(sizes):
        assert len(sizes) <= 2
        return [F(x, sum(sizes) + 2) for x in (*(size + 1 for size in sizes), 2 - len(sizes))]

    assert ex.verify(ex.Rule.from_function(row), 7, method)
    assert ex.verify_equal(ex.Rule.from_function(row), ex.Laplace(2), 7, method)


@both_methods
def test_a_rule_that_favours_the_first_species(method):
    def row(sizes):
        return hoppe_row(F(1))((sizes[0] + (sum(sizes) == 4 and len(sizes) == 2), *sizes[1:]))

    assert ex.verify(ex.Rule.from_function(row), 6, method).exchangeable.counterexample.n == 5


@both_methods
def test_a_wrong_closed_form(method):
    class Misprinted(ex.Ewens):
        def _block_weight(self, size):
            return super()._block_weight(size) + (size == 5)

    report = ex.verify(Misprinted(theta), 6, method)
    assert not report and outcomes(report) == (True, True, True)
    assert report.closed_form.counterexample.n == 5


@both_methods
def test_an_urn_with_hidden_state_is_checked_by_its_rule(method):
    class Drifting(HiddenColourProcess):
        def weights(self, size, n):
            known, discovered = super().weights(size, n)
            return [known, discovered + (n == 3 and size == 2)]

    class Broken(ex.DeMorgan):
        def _define(self):
            return replace(super()._define(), partitions=lambda: Drifting(self._urn))

    report = ex.verify(Broken(t, theta), 5, method)
    assert outcomes(report) == (False, False, False) and report.closed_form.holds is False
    assert ex.verify(ex.DeMorgan(t, theta), 6, method)


def test_a_mixture_with_one_wrong_part():
    mixture = ex.Mixture([("1/1000", DE_MORGANS_READING), ("999/1000", ex.Ewens(theta))])
    assert outcomes(ex.verify(mixture, 4)) == (True, False, True)


def test_irrational_parameters():
    root = sympy.sqrt(2)
    assert ex.verify(ex.Ewens(root), 5) and ex.verify(ex.Ewens(sympy.exp(sigma)), 5)
    assert ex.verify_equal(ex.Ewens((1 + root) ** 2), ex.Ewens(3 + 2 * root), 4)
    assert (
        ex.verify_equal(ex.Ewens(root), ex.Ewens("1.41421356237309504880168872421"), 4).holds
        is False
    )


def test_equality_that_cannot_be_decided_is_undecided():
    a, b = ex.Ewens(ex.Real("sqrt(2)")), ex.Ewens(ex.Real("sqrt(2)"))
    verdict = ex.verify_equal(a, b, 3)
    assert verdict.holds is None and not verdict and str(verdict).startswith("undecided")
    report = ex.verify(ex.Rule(old=n_j / (n + a.theta), new=b.theta / (n + a.theta)), 3)
    assert report.holds is None and not report and "UNDECIDED" in str(report)


@both_methods
def test_verify_equal(method):
    assert ex.verify_equal(ex.PitmanYor(t * alpha, -alpha), ex.Johnson(t, alpha), 6, method)
    verdict = ex.verify_equal(ex.Ewens(theta), ex.PitmanYor(theta, sigma), 6, method)
    assert verdict.holds is False and verdict.counterexample.n == 2
    assert verdict.counterexample.values == (1 / (theta + 1), (1 - sigma) / (theta + 1))


def first_failures(law, size):
    """The least n at which each of the three claims fails, from the definitions."""
    found = [None, None, None]
    for m in range(size, 0, -1):
        level, shapes = {h: law(h) for h in histories(m)}, {}
        if sum(level.values()) != 1 or min(level.values()) < 0:
            found[0] = m
        if any(shapes.setdefault(tuple(sorted(sizes_of(h))), p) != p for h, p in level.items()):
            found[1] = m
        for h in histories(m - 1) if m > 1 else ():
            if sum(level[(*h, x)] for x in range(len(set(h)) + 1)) != law(h):
                found[2] = m
    return found


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([h for m in range(1, 6) for h in histories(m)]),
    st.sampled_from([F(0), F(1, 50), F(-1, 50), F(2)]),
    st.booleans(),
    st.sampled_from([2, 3, 9]),
)
def test_verify_agrees_with_brute_force(where, shift, balanced, categories):
    def row(sizes):
        chances = [
            F(x, sum(sizes) + categories)
            for x in (*(s + 1 for s in sizes), categories - len(sizes))
        ]
        if sizes == sizes_of(where):
            chances[0] += shift
            chances[-1] -= shift * balanced
        return chances

    law = by_rule(row)
    true = first_failures(law, 6)
    rule = ex.Rule.from_function(row)
    for report in (
        ex.verify(rule, 6, "enumerate"),
        ex.verify(rule, 6, "classes"),
        ex.verify(ex.Law(lambda x: law(x.labels)), 6),
    ):
        verdicts = report.normalized, report.exchangeable, report.consistent
        assert [v.counterexample and v.counterexample.n for v in verdicts] == true
        assert report.set_partitions == 203
        if example := report.exchangeable.counterexample:
            assert example.values == tuple(law(x.labels) for x in example.partitions)


def test_a_check_that_outgrows_the_limits_claims_only_what_it_covered(monkeypatch):
    mixture = ex.Mixture([("1/2", DE_MORGANS_READING), ("1/2", ex.Ewens(1))])
    monkeypatch.setattr(ex.limits, "memory", 2_000_000)
    report = ex.verify(mixture, 20)
    assert outcomes(report) == (None, False, None) and report.n < 20
    assert f"holds up to n = {report.n}" in str(report.consistent)


def test_progress_shows_on_a_terminal_only(monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BEFORE_PROGRESS", 0)
    for terminal in (True, False):
        stream = io.StringIO()
        stream.isatty = lambda terminal=terminal: terminal
        monkeypatch.setattr(sys, "stderr", stream)
        assert ex.verify(ex.Ewens(1), 5)
        assert ("checking" in stream.getvalue()) == terminal


def test_an_interrupt_is_not_swallowed():
    def law(partition):
        if partition.n == 3:
            raise KeyboardInterrupt
        return F(1, factorial(partition.n))

    with pytest.raises(KeyboardInterrupt):
        ex.verify(ex.Law(law), 4)


def test_a_report_as_a_table():
    shown = ex.verify(DE_MORGANS_READING, 4).table().to_csv()
    assert "exchangeable,fails" in shown and "at n = 3" in shown and "consistent,holds" in shown
