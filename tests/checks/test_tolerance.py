"""Rounding refutes no right code, and a tolerance hides no fault."""

import re
from math import exp, lgamma, log

import pytest

import exchangeable as ex
from exchangeable import testing, theta

THETA = 0.7


def hoppe(wrap=float, error=0.0):
    def row(sizes):
        weights = [*sizes, THETA + error * sum(sizes)]
        return [wrap(x / sum(weights)) for x in weights]

    return ex.Rule.from_function(row)


def in_logarithms(x):
    blocks = sum(map(lgamma, x.sizes))
    return exp(x.k * log(THETA) + blocks + lgamma(THETA) - lgamma(THETA + x.n))


@pytest.mark.parametrize("model", [hoppe(), hoppe(ex.Real), ex.Law(in_logarithms)])
def test_right_floats_pass_within_a_tolerance(model):
    report = ex.verify(model, 6, rtol=1e-9)
    assert report and all("rtol = 1e-09" in str(x) for x in report.verdicts)
    assert "rtol = 1e-09" in str(ex.verify_equal(model, ex.Ewens("7/10"), 6, rtol=1e-9))
    testing.assert_same_law(model, ex.Ewens("7/10"), 5, rtol=1e-9)
    assert ex.verify_equal(model, ex.Ewens("0.700001"), 6, rtol=1e-9).counterexample.n == 2


def test_the_error_for_a_float_advises_a_tolerance():
    with pytest.raises(ValueError, match="rtol=1e-9"):
        ex.verify(hoppe(), 4)


def test_without_one_what_rounding_explains_is_undecided():
    for report in (ex.verify(hoppe(ex.Real), 6), ex.prove(hoppe(ex.Real))):
        assert [x.holds for x in report.verdicts] == [None] * 3
        assert "rounding explains the rest: check with rtol=1e-09" in str(report.exchangeable)


@pytest.mark.parametrize("rtol", [None, 1e-9])
def test_what_rounding_does_not_explain_fails(rtol):
    assert ex.verify(hoppe(ex.Real, 1e-6), 6, rtol=rtol).exchangeable.counterexample.n == 3


def test_what_is_left_of_zero_is_undecided():
    def laplace(sizes):
        old = [(x + 1) / (sum(sizes) + 3) for x in sizes]
        return [*old, 1 - sum(old)]

    assert ex.verify(ex.Rule.from_function(laplace), 7, rtol=1e-9).holds is None


def test_a_tolerance_decides_nothing_about_symbols():
    assert ex.verify_equal(ex.Ewens(theta), ex.Ewens(2 * theta), 3, rtol=1e-9).holds is False
    close = ex.Ewens(theta + theta / 10**20)
    assert ex.verify_equal(ex.Ewens(theta), close, 3, rtol=1e-9).holds is None


@pytest.mark.parametrize("rtol", [0, 1, -1e-9, "1e-9", float("nan"), True])
def test_a_bad_tolerance(rtol):
    with pytest.raises(ValueError, match="rtol must be"):
        ex.verify(ex.Ewens(1), 3, rtol=rtol)


def gibbs_step(wrap, weight=THETA):
    """It seats the last item again."""

    def kernel(x):
        rest = x.restrict(x.n - 1)
        return {
            ex.SetPartition.from_sequence((*rest.labels, j)): wrap(size / (rest.n + weight))
            for j, size in enumerate((*rest.sizes, weight))
        }

    return kernel


def test_a_gibbs_step_in_floats():
    law = ex.Ewens("7/10").partitions(4)
    testing.assert_stationary(gibbs_step(float), law, rtol=1e-9, reversible=True)
    with pytest.raises(AssertionError, match=r"undecided.*rtol=1e-09"):
        testing.assert_stationary(gibbs_step(ex.Real), law)
    with pytest.raises(AssertionError, match=r"not stationary.*rtol = 1e-09"):
        testing.assert_stationary(gibbs_step(float, 0.700001), law, rtol=1e-9)


def test_enclosures_refute_or_say_how_far_they_agree():
    model = ex.GeneralizedGamma(1, "1/2")
    for report in (ex.verify(model, 4), ex.prove(model)):
        assert report.holds is None and " digits, and enclosures" in str(report.consistent)
    advised = float(re.findall(r"rtol=(\S+)", report.consistent.detail)[0])
    assert ex.verify(model, 5, rtol=advised)
    with pytest.raises(ValueError, match="needs exact probabilities"):
        ex.conditions(model, 4)
    near = ex.GeneralizedGamma("1 + 1/10**40", "1/2")
    assert "They differ by" in str(ex.verify_equal(model, near, 3))
    assert ex.verify_equal(model, ex.PitmanYor(1, "1/2"), 4).counterexample.n == 2
