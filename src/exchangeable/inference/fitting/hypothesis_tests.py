"""Wald and likelihood-ratio tests of one parameter, against a value or against another fit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from exchangeable.inference.fitting.estimator import Estimator
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import Real
from exchangeable.numbers.roots import crossing
from exchangeable.numbers.rounding import certain_decimal
from exchangeable.numbers.values import Value, enclose, is_zero


@dataclass(frozen=True, eq=False, repr=False)
class FitTest:
    """The outcome of a test. Its p-value is that of the statistic's large-sample law.

    Examples:
        >>> ex.fit_ewens([9, 3, 1, 1], digits=5).wald_test(1).p_value
        0.63564
    """

    description: str
    statistic: Real
    p_value: Real
    difference: Real | None = None
    """For a Wald test: the other estimate minus this one, or the estimate minus the value."""
    standard_error: Real | None = None
    """For a Wald test: that of the difference."""

    def __repr__(self) -> str:
        statistic, p_value = (certain_decimal(x.ball, 4) for x in (self.statistic, self.p_value))
        return f"{self.description}: statistic {statistic}, asymptotic p-value {p_value}"


def wald_between(first: Estimator, second: Estimator, name: str) -> FitTest:
    def contrast() -> tuple[arb, arb]:
        difference = (
            arb(0) if _same(first, second) else second.estimate(name) - first.estimate(name)
        )
        return difference, first.variance(name) + second.variance(name)

    return _wald(first, f"equal {name}", contrast)


def wald_at(fit: Estimator, name: str, value: Value, shown: str) -> FitTest:
    if _is_lowest(fit, name, value, shown):
        raise ValueError(
            f"{name} = {shown} is on the boundary, where a Wald statistic is not normal: "
            "use likelihood_ratio_test"
        )
    hypothesis = f"{name} = {shown}"
    return _wald(fit, hypothesis, lambda: (fit.estimate(name) - enclose(value), fit.variance(name)))


def _wald(fit: Estimator, hypothesis: str, contrast: Callable[[], tuple[arb, arb]]) -> FitTest:
    def compute() -> list[arb]:
        difference, variance = contrast()
        statistic = difference / variance.sqrt()
        return [statistic, _chi_squared_tail(statistic * statistic), difference, variance.sqrt()]

    return FitTest(f"Wald test of {hypothesis}", *fit.settle(compute))


def likelihood_ratio_between(first: Estimator, second: Estimator, name: str) -> FitTest:
    """One value of the parameter for both samples, with the other parameters left separate."""
    fits = (first, second)

    def slope(position: arb) -> arb:
        likelihoods = (fit.likelihood for fit in fits)
        return sum((x.slope(name, x.best_at(name, position)) for x in likelihoods), arb(0))

    def fall() -> arb:
        if _same(first, second):
            return arb(0)
        common = crossing(slope, (first.position(name) + second.position(name)) / 2)
        return sum((fit.height() - fit.profile(name, common) for fit in fits), arb(0))

    return _likelihood_ratio(first, f"equal {name}", fall)


def likelihood_ratio_at(fit: Estimator, name: str, value: Value, shown: str) -> FitTest:
    lowest = _is_lowest(fit, name, value, shown)

    def fall() -> arb:
        if not lowest:
            position = fit.likelihood.ranges[name].position(enclose(value))
            return fit.height() - fit.profile(name, position)
        at_end = fit.likelihood.end_height(name, upper=False)
        assert at_end is not None
        return arb(0) if fit.estimate(name).is_zero() else fit.height() - at_end

    return _likelihood_ratio(fit, f"{name} = {shown}", fall, on_boundary=lowest)


def _likelihood_ratio(
    fit: Estimator, hypothesis: str, fall: Callable[[], arb], *, on_boundary: bool = False
) -> FitTest:
    def compute() -> list[arb]:
        statistic = 2 * fall()
        # On a boundary the statistic is 0 half the time, and χ² with one degree otherwise.
        halved = on_boundary and not statistic.is_zero()
        return [statistic, _chi_squared_tail(statistic) / (2 if halved else 1)]

    return FitTest(f"Likelihood-ratio test of {hypothesis}", *fit.settle(compute))


def _chi_squared_tail(statistic: arb) -> arb:
    return (statistic / 2).nonnegative_part().sqrt().erfc()


def _is_lowest(fit: Estimator, name: str, value: Value, shown: str) -> bool:
    """Whether a value is σ = 0, the one end of a range that is itself a model. Others raise."""
    if name == "sigma" and is_zero(value):
        return True
    low, high = fit.likelihood.ranges[name]
    above, below = fit.settle(lambda: [enclose(value) - low, high - enclose(value)])
    if not (above > 0 and below > 0):
        raise ValueError(
            f"the value to test must lie between {float(low):g} and {float(high):g}, "
            f"as {name} does, got {brief(shown)}"
        )
    return False


def _same(first: Estimator, second: Estimator) -> bool:
    return first.likelihood.statistics() == second.likelihood.statistics()
