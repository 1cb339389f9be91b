"""`Fit`: maximum-likelihood estimates as enclosures, and what follows from them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy
from flint import arb

from exchangeable.inference.fitting import hypothesis_tests
from exchangeable.inference.fitting.estimator import Estimator
from exchangeable.inference.fitting.hypothesis_tests import FitTest
from exchangeable.inference.fitting.likelihoods.base import Likelihood, Point
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.inputs import to_integer, to_value
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.real import Real, identify
from exchangeable.numbers.rounding import certain_decimal
from exchangeable.numbers.values import Value, enclose
from exchangeable.partitions.abundances import Abundances

if TYPE_CHECKING:
    from exchangeable.display.tabular import Table

_GREEK = {"θ": "theta", "η": "eta", "ν": "nu", "σ": "sigma", "α": "alpha"}
_TABLE_DIGITS = 6


class Fit:
    """The result of `fit_ewens` and its relatives.

    Estimates are `Real`s, or `oo` on a boundary. Everything else is computed when it is asked for.

    Examples:
        >>> ex.fit_ewens([9, 3, 1, 1], digits=5)
        Ewens fit to 4 species among 14 observations: global maximum
        theta = 1.4944, standard error 1.04
    """

    def __init__(self, likelihood: Likelihood, digits: int) -> None:
        self._likelihood, self._estimator = likelihood, Estimator(likelihood, digits)
        self._estimates: dict[str, Any] = {}
        self._estimate(next(iter(likelihood.ranges)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Fit, (self._likelihood, self._estimator.digits)

    def _estimate(self, name: str) -> Any:
        if name not in self._estimates:
            if name not in self._likelihood.ranges:
                raise AttributeError(self._no_such_parameter(name))
            estimator = self._estimator
            [found] = estimator.settle(lambda: [estimator.estimate(name)])
            if isinstance(found, Real):
                identify(found, lambda: (self.family, name, self._likelihood.statistics()))
            self._estimates[name] = found
        return self._estimates[name]

    def _at_maximum(self, compute: Callable[[Point], arb]) -> Real:
        estimator = self._estimator
        real: Real = estimator.settle(lambda: [compute(estimator.maximum().point)])[0]
        return real

    def _name(self, parameter: Any) -> str:
        if parameter is None:
            return next(iter(self._likelihood.ranges))
        name = _GREEK.get(str(parameter), str(parameter))
        if name not in self._likelihood.ranges:
            raise ValueError(self._no_such_parameter(parameter))
        return name

    def _no_such_parameter(self, parameter: Any) -> str:
        names = ", ".join(self._likelihood.ranges)
        return f"this {self.family} fit has no parameter {brief(parameter)}: it has {names}"

    @property
    def theta(self) -> Any:
        """The estimate of θ."""
        return self._estimate("theta")

    @property
    def eta(self) -> Any:
        """The estimate of η, in Fisher's series."""
        return self._estimate("eta")

    @property
    def nu(self) -> Any:
        """The estimate of ν, in the negative binomial series."""
        return self._estimate("nu")

    @property
    def sigma(self) -> Any:
        """The estimate of Pitman–Yor's σ."""
        return self._estimate("sigma")

    @property
    def alpha(self) -> Any:
        """The estimate of Johnson's α."""
        return self._estimate("alpha")

    @property
    def parameters(self) -> dict[str, Any]:
        """Every estimate, by name."""
        return {name: self._estimate(name) for name in self._likelihood.ranges}

    @property
    def family(self) -> str:
        """The name of the fitted family."""
        return self._likelihood.family

    @property
    def n(self) -> int:
        """The number of observations, without any that were `given`."""
        return self._likelihood.n

    @property
    def k(self) -> int:
        """The number of species, without any that were `given`."""
        return self._likelihood.k

    @property
    def earlier(self) -> int:
        """The number of observations that were `given`, and so are not in `n`."""
        return self._likelihood.earlier.n

    @property
    def data(self) -> Abundances | None:
        """The abundances of those k species. None from n and k alone."""
        return self._likelihood.sample.abundances

    @property
    def boundary(self) -> str | None:
        """Which boundary holds the maximum, such as ``"k = n"``. None for an interior maximum."""
        return self._estimator.boundary()

    @cached_property
    def maximum(self) -> str:
        """What is proved of the maximum: that it is ``"global"``, or only ``"local"``."""
        return "global" if self._estimator.is_global() else "local"

    @cached_property
    def standard_errors(self) -> dict[str, Real | None]:
        """From the observed information. None on a boundary, where it says nothing."""
        names, estimator = self._likelihood.ranges, self._estimator
        if self.boundary:
            return dict.fromkeys(names)
        errors = estimator.settle(lambda: [estimator.variance(name).sqrt() for name in names])
        return dict(zip(names, errors, strict=True))

    @property
    def standard_error(self) -> Real | None:
        """That of the first parameter."""
        return self.standard_errors[self._name(None)]

    @cached_property
    def log_likelihood(self) -> Real | None:
        """The log of the probability of the abundances. None from n and k alone."""
        return None if self.data is None else self._at_maximum(self._likelihood.log_likelihood)

    @cached_property
    def model(self) -> Any:
        """The fitted model, or its limit on a boundary. None where Fisher's series has no limit."""
        return self._likelihood.model(*self.parameters.values())

    def expected(self, r: int) -> Real:
        """The expected number of species seen r times, under the fitted model.

        Args:
            r: A count of at least 1.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).expected(1)
            1.4435
        """
        r = to_integer(r, "r", least=1)
        return self._at_maximum(lambda point: self._likelihood.expected(r, point))

    def interval(self, parameter: Any = None, level: Any = 0.95) -> tuple[Any, Any]:
        r"""The profile-likelihood interval for a parameter (Wilks 1938).

        $$2 (\hat\ell - \ell_{\text{profile}}) \le \chi^2_1(\text{level})$$

        Args:
            parameter: A name or symbol. By default it is the first.
            level: The coverage in large samples.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).interval()
            (0.31431, 5.2898)
        """
        name, coverage = self._name(parameter), _number(level, "level")
        if not 0 < Real(level) < 1:
            raise ValueError(f"level must be between 0 and 1, such as 0.95, got {brief(level)}")
        self._require_identified("an interval")

        def ends() -> list[arb]:
            drop = enclose(1 - coverage).erfcinv() ** 2
            return [self._estimator.interval_end(name, drop, upper=side) for side in (False, True)]

        low, high = self._estimator.settle(ends)
        return low, high

    def wald_test(self, other: Any, parameter: Any = None) -> FitTest:
        """Wald's test that a parameter equals a value, or is the same in an independent fit.

        Args:
            other: A number, a fit of the same family, or a log-series fit of the same data.
            parameter: A name or symbol. By default it is the first.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).wald_test(1)
            Wald test of theta = 1: statistic 0.4738, asymptotic p-value 0.6356
        """
        self._require_interior("a Wald test")
        other, name = self._hypothesis(other, parameter)
        if not isinstance(other, Fit):
            return hypothesis_tests.wald_at(
                self._estimator, name, _number(other, "other"), _shown(other)
            )
        other._require_interior("a Wald test")
        return hypothesis_tests.wald_between(self._estimator, other._estimator, name)

    def likelihood_ratio_test(self, other: Any, parameter: Any = None) -> FitTest:
        """The likelihood-ratio test of one parameter, with the others left free.

        Args:
            other: A number, a fit of the same family, or one of a nested family to the same data.
            parameter: A name or symbol. By default it is the first.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).likelihood_ratio_test(1)
            Likelihood-ratio test of theta = 1: statistic 0.3108, asymptotic p-value 0.5772
        """
        if isinstance(other, Fit) and other._likelihood.extends and not self._likelihood.extends:
            return other.likelihood_ratio_test(self, parameter)
        self._require_identified("a test")
        other, name = self._hypothesis(other, parameter)
        if not isinstance(other, Fit):
            value = _number(other, "other")
            return hypothesis_tests.likelihood_ratio_at(self._estimator, name, value, _shown(other))
        for fit in (self, other):
            fit._require_interior("a comparison of two fits")
        return hypothesis_tests.likelihood_ratio_between(self._estimator, other._estimator, name)

    def _hypothesis(self, other: Any, parameter: Any) -> tuple[Any, str]:
        """What to test against, and the parameter. A nested family stands for the value 0."""
        if not isinstance(other, Fit) or other.family == self.family:
            return other, self._name(parameter)
        smaller, name = self._likelihood.extends or (None, "")
        if type(other._likelihood) is not smaller:
            raise ValueError(
                f"other is a {other.family} fit, which cannot be compared with a {self.family} "
                "fit: fit the same family to both samples"
            )
        if other._likelihood.description() != self._likelihood.description() or (
            other.data not in (None, self.data)
        ):
            raise ValueError(f"other, a {other.family} fit, must be of the same data as this one")
        if parameter is not None and self._name(parameter) != name:
            raise ValueError(f"these families differ in {name}, but parameter is {parameter}")
        return 0, name

    def _require_interior(self, wanted: str) -> None:
        if self.boundary:
            raise ValueError(
                f"{wanted} needs an interior maximum, and this one is on the boundary "
                f"{self.boundary}: use interval(), or likelihood_ratio_test against a value"
            )

    def _require_identified(self, wanted: str) -> None:
        if not self._likelihood.identifies_parameters():
            raise ValueError(
                f"with {self.boundary} the data cannot tell this family's parameters apart, so "
                f"{wanted} means nothing: use fit_ewens or fit_log_series"
            )

    def table(self, level: Any = 0.95, **options: Any) -> Table:
        """Each estimate with its standard error and likelihood interval.

        Args:
            level: The intervals' coverage. None omits them.
            **options: Those of `Table`.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).table(digits=3)
            Ewens fit to 4 species among 14 observations: global maximum
            parameter  estimate  standard error  lower 95%  upper 95%
            ---------  --------  --------------  ---------  ---------
            theta      1.49      1.04            0.314      5.29
        """
        from exchangeable.display.tabular import Table

        columns = ["parameter", "estimate", "standard error"]
        rows = [[sympy.Symbol(x), y, self.standard_errors[x]] for x, y in self.parameters.items()]
        if level is not None and self._likelihood.identifies_parameters():
            rows = [[*row, *self.interval(row[0], level)] for row in rows]
            percent = f"{float(Real(level) * 100):.12g}%"
            columns += [f"lower {percent}", f"upper {percent}"]
        defaults: dict[str, Any] = {"caption": self._heading(), "digits": _TABLE_DIGITS, "stub": 1}
        return Table(columns, rows, **defaults | options)

    def abundance_table(self, up_to: int = 15, **options: Any) -> Table:
        """Observed and expected a_r.

        Args:
            up_to: The last r with a row of its own. One more row pools all larger r.
            **options: Those of `Table`.

        Examples:
            >>> ex.fit_ewens([9, 3, 1, 1], digits=5).abundance_table(1)
            Ewens fit to 4 species among 14 observations: global maximum
            r          observed  expected
            ---------  --------  --------
            1                 2  1.443
            2 or more         2  2.557
        """
        from exchangeable.display.tabular import Table

        likelihood, largest = self._likelihood, self._likelihood.largest_count()
        last = min(to_integer(up_to, "up_to", least=1), largest or up_to)
        require("This table", "Use a smaller up_to", steps=500 * last)
        listed = range(1, last + 1)
        seen = dict(self.data.items()) if self.data else {}
        rows: list[list[Any]] = [
            [r, seen.get(r, 0), self.expected(r)] for r in tracked(listed, "Table")
        ]

        def beyond(point: Point) -> arb:
            return likelihood.expected_species(point) - sum(
                likelihood.expected(r, point) for r in listed
            )

        if last != largest:
            rest = sum(a for r, a in seen.items() if r > last)
            rows.append([f"{last + 1} or more", rest, self._at_maximum(beyond)])
        columns = [sympy.Symbol("r"), "observed", "expected"]
        if self.data is None:
            columns, rows = columns[::2], [row[::2] for row in rows]
        defaults: dict[str, Any] = {
            "caption": self._heading(),
            "digits": 4,
            "stub": len(columns) - 1,
        }
        return Table(columns, rows, **defaults | options)

    def plot(self, ax: Any = None) -> Any:
        """Draw expected against observed abundances, and return the axes.

        Args:
            ax: A Matplotlib ``Axes``. By default a new figure is made.

        Examples:
            >>> ax = ex.fit_ewens([9, 3, 1, 1]).plot()
        """
        from exchangeable.display.figures import fitted_abundances

        return fitted_abundances(self, ax=ax)

    def _heading(self) -> str:
        where = f" on the boundary {self.boundary}" if self.boundary else ""
        sample = self._likelihood.description()
        return f"{self.family} fit to {sample}: {self.maximum} maximum{where}"

    def __repr__(self) -> str:
        lines = [self._heading()]
        for name, estimate in self.parameters.items():
            error = self.standard_errors[name]
            spread = "" if error is None else f", standard error {certain_decimal(error.ball, 3)}"
            lines.append(f"{name} = {_shown(estimate)}{spread}")
        return "\n".join(lines)


def _number(given: Any, name: str) -> Value:
    value = to_value(given, name)
    if free_symbols(value):
        raise ValueError(f"{name} must be a number, got {brief(given)}")
    return value


def _shown(number: Any) -> str:
    if isinstance(number, Real):
        return certain_decimal(number.ball, min(10, number.digits))
    return number if isinstance(number, str) else brief(number)
