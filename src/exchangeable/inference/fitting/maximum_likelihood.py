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
    """Estimate Ewens's θ from counts, or from `n` observations of `k` species.

    With `given`, `data` is a later sample, without the earlier observations, and the likelihood
    is conditional on the earlier one. Species are matched by label, or in lists by position.
    Then `k` is the number of species that are new, and `given` may be the earlier sample's `Fit`.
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
    """Estimate θ (Fisher's α) and η of the log-series, from counts or from `n` and `k`."""
    return Fit(LogSeriesLikelihood(to_sample(data, n, k)), to_digits(digits))


def fit_negative_binomial(data: Any, *, digits: int = DEFAULT_DIGITS) -> Fit:
    """Estimate θ, η and ν > −1 of Fisher's negative binomial series, from counts."""
    return Fit(NegativeBinomialLikelihood(to_sample(data)), to_digits(digits))


def fit_pitman_yor(data: Any, *, digits: int = DEFAULT_DIGITS) -> Fit:
    """Estimate θ > −σ and 0 ≤ σ < 1 from counts. For σ < 0, use `fit_johnson`."""
    sample = to_sample(data)
    _require_two_observations(sample, "theta and sigma")
    return Fit(PitmanYorLikelihood(sample), to_digits(digits))


def fit_johnson(data: Any, t: int, *, digits: int = DEFAULT_DIGITS) -> Fit:
    """Estimate Johnson's α from the counts of `t` categories. Zero counts may be left out."""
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
