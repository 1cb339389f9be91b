"""The five fits against likelihoods written out term by term in mpmath."""

import pickle
from collections import Counter
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from mpmath import factorial as fac
from mpmath import fprod, log, mpf, rf

import exchangeable as ex

COUNTS = [60, 21, 9, 5, 4, 3, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]
OTHER = [35, 17, 6, 3, 2, 2, 2, *[1] * 19]
T = 40


@pytest.fixture(autouse=True)
def fifty_digits():
    with mpmath.workdps(50):
        yield


def symmetries(counts):
    return fprod(fac(r) ** a * fac(a) for r, a in Counter(counts).items())


def pitman_yor(counts, theta, sigma):
    new = fprod(theta + i * sigma for i in range(1, len(counts)))
    old = fprod(rf(1 - sigma, c - 1) for c in counts)
    return log(fac(sum(counts)) / symmetries(counts) * new * old / rf(theta + 1, sum(counts) - 1))


def series(counts, theta, eta, nu):
    mean = theta * (mpmath.gamma(nu) * ((1 - eta) ** -nu - 1) if nu else -log(1 - eta))
    terms = fprod(theta * mpmath.gamma(c + nu) * eta**c for c in counts)
    return log(terms / symmetries(counts)) - mean


FAMILIES = {
    "ewens": (ex.fit_ewens, lambda c, theta: pitman_yor(c, theta, 0)),
    "log_series": (ex.fit_log_series, lambda c, theta, eta: series(c, theta, eta, 0)),
    "negative_binomial": (ex.fit_negative_binomial, series),
    "pitman_yor": (ex.fit_pitman_yor, pitman_yor),
    "johnson": (
        lambda counts, **options: ex.fit_johnson(counts, T, **options),
        lambda c, alpha: pitman_yor(c, T * alpha, -alpha),
    ),
}
each_family = pytest.mark.parametrize(("fitter", "formula"), FAMILIES.values(), ids=FAMILIES)


def close(real, number, tolerance=1e-29):
    return abs(real.to_mpmath() - number) <= tolerance * abs(number)


def point_of(fit):
    return [estimate.to_mpmath() for estimate in fit.parameters.values()]


def derivative(function, point, *places):
    return mpmath.diff(function, point, [places.count(i) for i in range(len(point))])


def profile(formula, fit, place, value):
    """The likelihood with one parameter held, and the others solved for by Newton's method."""
    start = point_of(fit)
    del start[place]

    def height(*others):
        return formula(COUNTS, *others[:place], value, *others[place:])

    def scores(*others):
        return [derivative(height, others, i) for i in range(len(others))]

    with mpmath.workdps(15):
        return height(*mpmath.findroot(scores, start, solver="mdnewton")) if start else height()


@each_family
def test_estimates_errors_and_likelihood(fitter, formula):
    fit = fitter(COUNTS)
    point, size = point_of(fit), len(fit.parameters)

    def height(*parameters):
        return formula(COUNTS, *parameters)

    assert fit.boundary is None
    assert close(fit.log_likelihood, height(*point))
    assert all(abs(derivative(height, point, i)) < 1e-27 for i in range(size))
    hessian = [[derivative(height, point, i, j) for j in range(size)] for i in range(size)]
    covariance = -(mpmath.matrix(hessian) ** -1)
    for i, error in enumerate(fit.standard_errors.values()):
        assert close(error, mpmath.sqrt(covariance[i, i]), 1e-25)
    assert fit.standard_error is next(iter(fit.standard_errors.values()))


@each_family
def test_more_digits_fall_inside_the_enclosure(fitter, formula):
    for coarse, fine in zip(
        *(fitter(COUNTS, digits=d).parameters.values() for d in (5, 80)), strict=True
    ):
        assert coarse.lower <= fine.lower <= fine.upper <= coarse.upper
        assert (fine.upper - fine.lower) * 10**80 < abs(fine.lower)


@each_family
def test_the_profile_has_fallen_by_half_a_quantile_at_each_end(fitter, formula):
    fit = fitter(COUNTS, digits=10)
    wanted = fit.log_likelihood.to_mpmath() - mpmath.erfinv(0.25) ** 2
    for place, (name, estimate) in enumerate(fit.parameters.items()):
        low, high = fit.interval(name, level=0.25)
        assert low < estimate < high
        for end in (low, high):
            assert abs(profile(formula, fit, place, end.to_mpmath()) - wanted) < 1e-9


@each_family
def test_likelihood_ratio_between_samples_is_the_least_over_common_values(fitter, formula):
    first, second = fitter(COUNTS, digits=8), fitter(OTHER, digits=8)
    name = list(first.parameters)[-1]
    test = first.likelihood_ratio_test(second, name)
    low, high = sorted(float(fit.parameters[name]) for fit in (first, second))
    sums = [
        sum(float(fit.likelihood_ratio_test(ex.Real(x), name).statistic) for fit in (first, second))
        for x in np.linspace(low, high, 15)
    ]
    assert float(test.statistic) <= min(sums) < 1.03 * float(test.statistic)
    tail = mpmath.gammainc(0.5, test.statistic.to_mpmath() / 2, regularized=True)
    assert close(test.p_value, tail, 1e-8)
    assert first.likelihood_ratio_test(fitter(COUNTS[::-1]), name).statistic == 0


@each_family
def test_wald_and_likelihood_ratio_against_a_value(fitter, formula):
    fit = fitter(COUNTS, digits=10)
    end = fit.interval(level=0.5)[1]
    assert close(fit.likelihood_ratio_test(end).p_value, 0.5, 1e-9)
    statistic = (point_of(fit)[0] - 1) / fit.standard_error.to_mpmath()
    assert close(fit.wald_test(1).statistic, statistic, 1e-9)
    assert close(fit.wald_test(1).p_value, 2 * mpmath.ncdf(-abs(statistic)), 1e-9)
    assert fit.wald_test(fit).p_value == 1


@pytest.mark.parametrize("family", ["ewens", "pitman_yor", "johnson"])
@pytest.mark.parametrize("counts", [[5, 1, 1, 1], [2, 2, 2, 2], [8], [1] * 8], ids=str)
def test_expected_abundances_are_means_under_the_fitted_model(family, counts):
    fit = FAMILIES[family][0](counts)
    law = [(shape, ex.Real(p).to_mpmath()) for shape, p in fit.model.abundances(8).items()]
    for r in (1, 3, 8, 9):
        assert close(fit.expected(r), sum(shape[r] * p for shape, p in law), 1e-25)
    rest = sum((shape.k - shape[1] - shape[2]) * p for shape, p in law)
    assert close(fit.abundance_table(2).rows[-1][-1], rest, 1e-25)
    assert close(fit.log_likelihood, log(dict(law)[fit.data]), 1e-25)


@pytest.mark.parametrize("fitter", [ex.fit_log_series, ex.fit_negative_binomial])
@pytest.mark.parametrize("counts", [[6, 3, 1, 1, 1, 1], [3, 3, 4], [1, 1, 1]], ids=str)
def test_a_fitted_series_expects_the_observed_totals(fitter, counts):
    fit = fitter(counts)
    means = {r: fit.expected(r).to_mpmath() for r in range(1, 260)}
    assert abs(sum(means.values()) - len(counts)) < 1e-12
    assert abs(sum(r * mean for r, mean in means.items()) - sum(counts)) < 1e-12
    terms = fprod(means[r] ** a / fac(a) for r, a in fit.data.items())
    assert close(fit.log_likelihood, log(terms) - len(counts))
    assert (fit.model is None) == (fit.boundary is not None)
    assert fit.model is None or close(fit.model.expected(2), means[2])


@pytest.mark.parametrize(
    ("n", "k", "log_series", "ewens"),
    [(15609, 240, "40.24728178", "40.14645685"), (21457, 225, "35.05477288", "34.96225747")],
)
def test_totals_of_the_rothamsted_moths_and_barro_colorado_trees(n, k, log_series, ewens):
    assert f"{ex.fit_log_series(n=n, k=k).theta:.8f}" == log_series
    fit = ex.fit_ewens(n=n, k=k)
    assert f"{fit.theta:.8f}" == ewens
    assert fit.data is None and fit.log_likelihood is None
    assert len(fit.abundance_table().columns) == 2


@pytest.mark.parametrize(
    ("n", "k"),
    [(82, 2), (3, 2), (101, 100), (10**12, 2), (10**12, 10**6), (10**12, 10**12 - 1), (10**400, 7)],
    ids=lambda x: str(x)[:14],
)
def test_no_estimate_is_cut_off(n, k):
    with mpmath.workdps(120):
        theta = ex.fit_log_series(n=n, k=k, digits=60).theta.to_mpmath()
        assert abs(theta * mpmath.log1p(n / theta) - k) < 1e-45
        theta = ex.fit_ewens(n=n, k=k, digits=60).theta.to_mpmath()
        assert abs(theta * (mpmath.digamma(theta + n) - mpmath.digamma(theta)) - k) < 1e-45


@pytest.mark.parametrize(
    ("fit", "boundary", "estimates"),
    [
        (lambda: ex.fit_ewens([9]), "k = 1", [0]),
        (lambda: ex.fit_ewens(n=10**12, k=10**12), "k = n", [ex.oo]),
        (lambda: ex.fit_ewens(n=5, k=0, given=[3, 1]), "k = 0", [0]),
        (lambda: ex.fit_log_series([1, 1, 1]), "k = n", [ex.oo, 0]),
        (lambda: ex.fit_negative_binomial([1, 1]), "k = n", [ex.oo, 0, 0]),
        (lambda: ex.fit_negative_binomial([40, 42]), "ν = ∞", [0, 0, ex.oo]),
        (lambda: ex.fit_pitman_yor([10**12]), "k = 1", [0, 0]),
        (lambda: ex.fit_pitman_yor([1, 1, 1]), "k = n", [ex.oo, 0]),
        (lambda: ex.fit_johnson([40, 42], 2), "α = ∞", [ex.oo]),
        (lambda: ex.fit_johnson([0, 7, 0], 3), "k = 1", [0]),
    ],
)
def test_a_boundary_is_reported(fit, boundary, estimates):
    fit = fit()
    assert (fit.boundary, list(fit.parameters.values())) == (boundary, estimates)
    assert fit.standard_error is None
    assert boundary in repr(fit) and boundary in fit.table().to_text()
    with pytest.raises(ValueError, match="needs an interior maximum"):
        fit.wald_test(1)


def test_intervals_reach_a_boundary_only_when_it_is_likely_enough():
    drop = mpmath.erfinv(mpf(19) / 20) ** 2
    low, high = ex.fit_ewens([1, 1]).interval()
    assert high is ex.oo and close(low, 1 / mpmath.expm1(drop))
    low, high = ex.fit_ewens([2]).interval()
    assert low == 0 and close(high, mpmath.expm1(drop))
    assert ex.fit_johnson([9, 3, 2], 3).interval()[1] is ex.oo
    assert ex.fit_johnson([90, 3, 2], 3).interval()[1] < 10
    assert ex.fit_pitman_yor([5, 1, 1, 1]).interval(ex.sigma)[0] == 0
    with pytest.raises(ValueError, match="cannot tell"):
        ex.fit_pitman_yor([1, 1]).interval()


@pytest.mark.parametrize(
    ("name", "side", "near", "end"),
    [("eta", 1, "1 - 10**-60", 1), ("eta", 0, "1e-9", 0), ("nu", 1, "1e9", ex.oo)],
)
def test_a_series_interval_reaches_its_end_at_the_level_of_a_test_near_it(name, side, near, end):
    fit = ex.fit_negative_binomial([6, 3, 1, 1, 1, 1], digits=8)
    level = 1 - float(fit.likelihood_ratio_test(near, name).p_value)
    assert fit.interval(name, round(level + 0.002, 4))[side] == end
    assert fit.interval(name, round(level - 0.002, 4))[side] != end


def test_no_point_of_a_grid_beats_a_global_maximum():
    with mpmath.workdps(15):
        for shape in (s for n in (4, 7) for s in ex.integer_partitions(n) if 1 < s.k < n):
            counts, fit = shape.counts, ex.fit_pitman_yor(shape, digits=5)
            grid = [(2.0**i - j / 5, j / 5) for i in range(-3, 6) for j in range(5)]
            assert fit.maximum == "global"
            assert max(pitman_yor(counts, *at) for at in grid) < float(fit.log_likelihood) + 1e-9
            for t in (shape.k, shape.k + 2):
                best = max(pitman_yor(counts, t * 2.0**i, -(2.0**i)) for i in range(-5, 12))
                assert best < float(ex.fit_johnson(shape, t).log_likelihood) + 1e-9


def test_an_unproved_maximum_is_called_local():
    assert ex.fit_negative_binomial(COUNTS).maximum == "local"
    assert ex.fit_pitman_yor(ex.Abundances({1: 10**9, 2: 1})).maximum == "local"


def test_an_eta_too_close_to_one_for_floats():
    fit = ex.fit_negative_binomial(ex.Abundances({1: 1000, 10**9: 1}))
    assert 0 < 1 - fit.eta < ex.Real("1e-1000")
    assert close(fit.model.expected_size(), 10**9 + 1000, 1e-20)


def test_nested_families():
    small, large = ex.fit_log_series(COUNTS), ex.fit_negative_binomial(COUNTS)
    gain = 2 * (large.log_likelihood - small.log_likelihood).to_mpmath()
    for test in (small.likelihood_ratio_test(large), large.likelihood_ratio_test(0, "ν")):
        assert close(test.statistic, gain, 1e-25)
        assert close(test.p_value, mpmath.erfc(mpmath.sqrt(gain / 2)), 1e-25)
    small, large = ex.fit_ewens(COUNTS), ex.fit_pitman_yor(COUNTS)
    gain = 2 * (large.log_likelihood - small.log_likelihood).to_mpmath()
    halved = mpmath.erfc(mpmath.sqrt(gain / 2)) / 2
    assert close(large.likelihood_ratio_test(small).p_value, halved, 1e-25)
    flat = ex.fit_pitman_yor([40, 42])
    assert flat.boundary == "σ = 0" and flat.likelihood_ratio_test(0, "sigma").p_value == 1
    assert flat.likelihood_ratio_test(ex.fit_ewens([40, 42])).statistic == 0


def test_a_tie_at_sigma_zero_does_not_stop_a_profile():
    # With these counts and θ = 1, the score in σ vanishes exactly at σ = 0.
    fit = ex.fit_pitman_yor([2, 1])
    fall = fit.log_likelihood.to_mpmath() - pitman_yor([2, 1], mpf(1), 0)
    assert close(fit.likelihood_ratio_test(1).statistic, 2 * fall, 1e-25)


EARLIER = {"a": 5, "b": 2, "c": 1, "z": 0}
LATER = {"z": 2, "a": 3, "d": 1, "c": 2, "e": 1, "f": 0}


def test_a_later_sample_is_matched_by_label_or_position():
    by_label = ex.fit_ewens(LATER, given=EARLIER)
    assert (by_label.n, by_label.k, by_label.data) == (9, 3, ex.Abundances({1: 2, 2: 1}))
    for fit in (
        ex.fit_ewens(pd.Series(LATER), given=pd.Series(EARLIER)),
        ex.fit_ewens([3, 0, 2, 2, 1, 1], given=[5, 2, 1, 0, 0, 0]),
        ex.fit_ewens(n=9, k=3, given=EARLIER),
        ex.fit_ewens(n=9, k=3, given=ex.fit_ewens(n=8, k=3)),
        ex.fit_ewens(n=9, k=3, given=ex.fit_ewens(n=5, k=1, given=[2, 1])),
    ):
        assert repr(fit.theta) == repr(by_label.theta)
    theta = by_label.theta.to_mpmath()
    assert abs(sum(theta / (theta + i) for i in range(8, 17)) - 3) < 1e-29
    assert abs(sum(by_label.expected(r).to_mpmath() for r in range(1, 10)) - 3) < 1e-29
    orders = fac(9) / (fac(3) * fac(2) * symmetries([2, 1, 1]))
    assert close(
        by_label.log_likelihood, log(orders * rf(5, 3) * rf(1, 2) * theta**3 / rf(theta + 8, 9))
    )


def test_two_periods_are_tested_against_the_pooled_fit():
    first, later = ex.fit_ewens(EARLIER), ex.fit_ewens(LATER, given=EARLIER)
    pooled = ex.fit_ewens(Counter(EARLIER) + Counter(LATER)).theta.to_mpmath()
    one, two = first.theta.to_mpmath(), later.theta.to_mpmath()
    ratio = one**3 / rf(one, 8) * two**3 / rf(two + 8, 9) / (pooled**6 / rf(pooled, 17))
    assert close(first.likelihood_ratio_test(later).statistic, 2 * log(ratio), 1e-25)
    spread = mpmath.hypot(first.standard_error.to_mpmath(), later.standard_error.to_mpmath())
    assert close(first.wald_test(later).statistic, (two - one) / spread, 1e-25)


@each_family
def test_every_form_of_counts_and_no_zero_is_a_species(fitter, formula):
    wanted, padded = repr(fitter(COUNTS)), [0, *COUNTS, 0]
    arrays = [np.array(padded, dtype=kind) for kind in (np.int8, np.uint64, float)]
    for data in (padded, *arrays, dict(enumerate(padded)), ex.Abundances.from_counts(padded)):
        assert repr(fitter(data)) == wanted
    assert repr(pickle.loads(pickle.dumps(fitter(arrays[0])))) == wanted


def test_arrays_neither_overflow_nor_alias():
    assert ex.fit_log_series(np.array([2**62] * 4)).n == 2**64
    for counts in (np.array([3, 1]), [3, 1]):
        fit = ex.fit_log_series(counts)
        counts[0] = 7
        assert fit.data == ex.Abundances({1: 1, 3: 1})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ex.fit_ewens(), "give data, or both"),
        (lambda: ex.fit_ewens([2, 1], n=3, k=2), "not both"),
        (lambda: ex.fit_ewens(n=3, k=4), "cannot exceed"),
        (lambda: ex.fit_ewens(n=3, k=0), "k must be at least 1"),
        (lambda: ex.fit_ewens([1]), "one observation"),
        (lambda: ex.fit_log_series([0, 0]), "no observations"),
        (lambda: ex.fit_log_series(np.array([], int)), "no observations"),
        (lambda: ex.fit_log_series(np.array([5, -1])), "cannot be negative"),
        (lambda: ex.fit_log_series([5, -1]), "cannot be negative"),
        (lambda: ex.fit_log_series([2.5, 1]), "whole number"),
        (lambda: ex.fit_log_series(np.ones((2, 2), int)), "one-dimensional"),
        (lambda: ex.fit_johnson([3, 2, 1], 2), "at least the 3 categories"),
        (lambda: ex.fit_ewens([3, 1, 1], given=[2, 2]), "which species they share"),
        (lambda: ex.fit_ewens({"a": 3}, given=[2]), "which species they share"),
        (lambda: ex.fit_ewens(ex.Abundances({2: 2}), given=[2, 2]), "does not name"),
        (lambda: ex.fit_ewens([3, 1], given=ex.fit_ewens([2, 1])), "does not name"),
        (lambda: ex.fit_ewens(n=50, k=3, given=(40, 9)), "could be n and k"),
        (lambda: ex.fit_ewens(COUNTS).interval(level=95), "between 0 and 1"),
        (lambda: ex.fit_ewens(COUNTS).interval("sigma"), "it has theta"),
        (lambda: ex.fit_ewens(COUNTS).expected(0), "at least 1"),
        (lambda: ex.fit_ewens(COUNTS).wald_test(-1), "must lie between"),
        (lambda: ex.fit_ewens(COUNTS).wald_test(ex.fit_log_series(COUNTS)), "same family"),
        (lambda: ex.fit_pitman_yor(COUNTS).likelihood_ratio_test(ex.fit_ewens(OTHER)), "same data"),
        (lambda: ex.fit_pitman_yor(COUNTS).wald_test(0, "sigma"), "on the boundary"),
        (lambda: ex.fit_ewens(n=10**100000, k=2), "fewer digits"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_tables_hold_the_fit():
    fit = ex.fit_pitman_yor(COUNTS)
    assert not hasattr(fit, "eta")
    name, *values = fit.table(level=0.9).rows[1]
    wanted = [fit.sigma, fit.standard_errors["sigma"], *fit.interval("sigma", 0.9)]
    assert (str(name), repr(values)) == ("sigma", repr(wanted))
    assert len(fit.table(level=None).columns) == 3
    assert [row[1] for row in fit.abundance_table(3).rows] == [9, 2, 1, 5]


def test_an_interval_from_an_estimate_near_zero():
    fit = ex.fit_negative_binomial([5, 4, 1], digits=3)
    low, high = fit.interval("theta")
    assert fit.theta < Fraction(1, 10**800) and low == 0 and 4 < high < 7
    assert float(fit.likelihood_ratio_test(high).p_value) == pytest.approx(0.05)


def test_a_fitted_model_keeps_the_digits_asked_for():
    for digits in (8, 50):
        assert len(repr(ex.fit_ewens([5, 3, 1, 1], digits=digits).model.eppf([2]))) == digits + 2


def test_fits_of_the_same_data_are_equal():
    first, second = (ex.fit_pitman_yor([9, 3, 1, 1, 1, 1]) for _ in range(2))
    assert first.theta == second.theta and first.model == second.model
    assert first.model != ex.fit_pitman_yor([9, 4, 1, 1, 1, 1]).model
