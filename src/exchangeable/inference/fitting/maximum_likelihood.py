"""The five maximum-likelihood fits."""

from collections.abc import Mapping
from typing import Any

from exchangeable.inference.fitting.likelihoods.ewens import EwensLikelihood
from exchangeable.inference.fitting.likelihoods.johnson import JohnsonLikelihood
from exchangeable.inference.fitting.likelihoods.log_series import LogSeriesLikelihood
from exchangeable.inference.fitting.likelihoods.negative_binomial import NegativeBinomialLikelihood
from exchangeable.inference.fitting.likelihoods.pitman_yor import PitmanYorLikelihood
from exchangeable.inference.fitting.result import Fit
from exchangeable.inference.samples import Earlier, Sample, continuation, from_counts, to_sample
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, to_digits


def fit_ewens(
    data: Any = None,
    given: Any = None,
    *,
    n: int | None = None,
    k: int | None = None,
    digits: int = DEFAULT_DIGITS,
) -> Fit:
    r"""Estimate Ewens's θ by maximum likelihood (Ewens 1972), after m earlier observations.

    $$\sum_{i=m}^{m+n-1} \frac{\theta}{\theta + i} = k$$

    Args:
        data: Counts or `Abundances`. Or give `n` and `k`.
        given: An earlier sample to condition on, which `data` does not include. Species are matched
            by label, or in lists by position. With `n` and `k` it may be the earlier `Fit`.
        n: The number of observations.
        k: The number of species, or with `given` of new species.
        digits: How many digits to certify.

    Examples:
        >>> ex.fit_ewens(n=15609, k=240, digits=10).theta
        40.14645685
    """
    if given is None:
        sample, earlier = to_sample(data, n, k), Earlier()
    elif data is None or n is not None or k is not None:
        earlier = Earlier(_earlier_size(given))
        sample = to_sample(data, n, k, fewest_species=int(earlier.n == 0))
    elif isinstance(given, Fit):
        raise TypeError(
            "given is a Fit, which does not name its species: give the earlier counts, or give "
            "the later sample as n= and k=, where k counts its new species"
        )
    else:
        sample, earlier = continuation(data, given)
    if earlier.n == 0:
        _require_two_observations(sample, "theta")
    return Fit(EwensLikelihood(sample, earlier), to_digits(digits))


def fit_log_series(
    data: Any = None, *, n: int | None = None, k: int | None = None, digits: int = DEFAULT_DIGITS
) -> Fit:
    r"""Estimate θ (Fisher's α) and η of the log-series (Fisher et al. 1943).

    $$k = \theta \log(1 + n/\theta), \qquad \eta = n/(n + \theta)$$

    Args:
        data: Counts or `Abundances`. Or give `n` and `k`.
        n: The number of observations.
        k: The number of species.
        digits: How many digits to certify.

    Examples:
        >>> ex.fit_log_series(n=15609, k=240, digits=10).theta
        40.24728178
    """
    return Fit(LogSeriesLikelihood(to_sample(data, n, k)), to_digits(digits))


def fit_negative_binomial(data: Any, *, digits: int = DEFAULT_DIGITS) -> Fit:
    """Estimate θ, η and ν > −1 of `NegativeBinomialSeries` by maximum likelihood.

    Args:
        data: Counts or `Abundances`.
        digits: How many digits to certify.

    Examples:
        >>> ex.fit_negative_binomial([60, 21, 9, 5, 2, 1, 1, 1, 1], digits=5).nu
        -0.27812
    """
    return Fit(NegativeBinomialLikelihood(to_sample(data)), to_digits(digits))


def fit_pitman_yor(data: Any, *, digits: int = DEFAULT_DIGITS) -> Fit:
    r"""Estimate θ > −σ and 0 ≤ σ < 1 by maximum likelihood. For σ < 0, see `fit_johnson`.

    $$\prod_{i=1}^{k-1} (\theta + i\sigma) \prod_j (1 - \sigma)_{n_j - 1} / (\theta + 1)_{n-1}$$

    Args:
        data: Counts or `Abundances`.
        digits: How many digits to certify.

    Examples:
        >>> ex.fit_pitman_yor([60, 21, 9, 5, 2, 1, 1, 1, 1], digits=5).parameters
        {'theta': 0.97275, 'sigma': 0.24048}
    """
    sample = to_sample(data)
    _require_two_observations(sample, "theta and sigma")
    return Fit(PitmanYorLikelihood(sample), to_digits(digits))


def fit_johnson(data: Any, t: int, *, digits: int = DEFAULT_DIGITS) -> Fit:
    r"""Estimate Johnson's α by maximum likelihood.

    $$\prod_j (\alpha)_{n_j} \big/ (t\alpha)_n$$

    Args:
        data: The counts of the categories. Zero counts may be left out.
        t: The number of categories.
        digits: How many digits to certify.

    Examples:
        >>> ex.fit_johnson([9, 3, 1], t=4, digits=5).alpha
        0.56227
    """
    sample, t = to_sample(data), to_integer(t, "t", least=2)
    if sample.k > t:
        raise ValueError(f"t must be at least the {sample.k:,} categories seen, got {t:,}")
    _require_two_observations(sample, "alpha")
    return Fit(JohnsonLikelihood(sample, t), to_digits(digits))


def _require_two_observations(sample: Sample, names: str) -> None:
    if sample.n == 1:
        raise ValueError(f"one observation says nothing about {names}: a fit needs at least two")


def _earlier_size(given: Any) -> int:
    if isinstance(given, Fit):
        return given.n + given.earlier
    if (isinstance(given, tuple) and len(given) == 2) or (
        isinstance(given, Mapping) and set(given) == {"n", "k"}
    ):
        raise ValueError(
            f"given is {brief(given)}, which could be n and k or the counts of two species: "
            "give fit_ewens(n=..., k=...) for the first, or a list for the second"
        )
    return from_counts(given).n
