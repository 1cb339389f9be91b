"""Fisher's model for species counts (Fisher, Corbet and Williams 1943; McCullagh 2016).

The abundances a_1, a_2, ... are independent Poisson variables with means θ Γ(r + ν) η^r/r!, so the
sample size N = Σ r a_r is random, as is the number of species k = Σ a_r.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any, Self

import flint
import sympy
from flint import arb
from sympy import Expr

from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.inference.transcendental import (
    digamma,
    exp,
    exp_coefficient,
    exprel,
    gamma,
    log,
    real_power,
)
from exchangeable.models.base.parameters import Parametrized
from exchangeable.numbers.answers import answer, answers
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.inputs import to_count, to_integer, to_value
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import gibbs_sum
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count, factorial, power, rising
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, enclose, product, working
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import shape_estimate
from exchangeable.partitions.enumeration import integer_partitions


def _affordable_terms(eta: arb, nu: arb) -> float:
    """About how many terms of the series make up the working precision."""
    terms = (flint.ctx.prec + 2 * abs(nu)) / (1 - eta)
    most = min(float(terms.upper()), 1e30) if terms.is_finite() else 1e30
    require("The information on nu", "Use the exact model, which gives a Sum", steps=3 * most)
    return most


class NegativeBinomialSeries(Parametrized):
    r"""Fisher's negative binomial series: independent Poisson abundances (McCullagh 2016, eq. 1).

    $$\mathrm{E}\,a_r = \theta \, \Gamma(r + \nu) \, \eta^r / r!$$

    Args:
        theta: The diversity θ > 0.
        eta: The sampling fraction 0 < η < 1.
        nu: The shape ν > −1.

    Examples:
        >>> ex.NegativeBinomialSeries(3, "1/2", 1).expected_species()
        3
    """

    theta: Expr
    eta: Expr
    nu: Expr = sympy.S.Zero
    _nu: Value = ZERO

    def __init__(self, theta: Any, eta: Any, nu: Any) -> None:
        self._theta, self._eta = self._parameter("theta", theta), self._parameter("eta", eta)
        self._nu = self._parameter("nu", nu)
        self._check()

    def _check(self) -> None:
        self._needs("theta > 0", self._theta)
        self._needs("0 < eta < 1", self._eta)
        self._needs("0 < eta < 1", 1 - self._eta)
        self._needs("nu > -1", 1 + self._nu)

    def _answer(self, formula: Callable[[], Value]) -> Any:
        return answer(formula, self._digits)

    # The formulas.

    def _scale(self) -> Value:
        """θΓ(1 + ν). Taking it out leaves rational functions, and no pole at ν = 0."""
        return self._theta if self._nu == ZERO else self._theta * gamma(1 + self._nu)

    def _weight(self, r: Count) -> Value:
        if self._nu == ZERO:
            return ONE / r
        return rising(1 + self._nu, r - 1) / factorial(r)

    def _mean(self, r: Count) -> Value:
        return self._scale() * self._weight(r) * power(self._eta, r)

    def _depth(self) -> Value:
        return -log(1 - self._eta)

    def _growth(self, more: int = 0) -> Value:
        return real_power(1 - self._eta, -self._nu - more)

    def _species(self, order: int = 0) -> Value:
        """E k = θΓ(ν)((1 − η)^−ν − 1), or its derivative by ν with the scale held."""
        depth, nu = self._depth(), self._nu
        if nu == ZERO:
            return self._theta * depth ** (order + 1) / (order + 1)
        if enclosing():
            return self._scale() * depth ** (order + 1) * exprel(enclose(nu * depth), order)
        if order:
            return (self._scale() * depth * self._growth() - self._species()) / nu
        return self._scale() * (self._growth() - 1) / nu

    def _size(self) -> Value:
        return self._scale() * self._eta * self._growth(1)

    def _size_variance(self) -> Value:
        return self._scale() * self._eta * (1 + self._nu * self._eta) * self._growth(2)

    def _joint_weight(self, abundances: Abundances) -> Value:
        """The probability without its factors η^N and exp(−E k), which N alone determines."""
        terms = (power(self._weight(r), a) / factorial(a) for r, a in abundances.items())
        return power(self._scale(), abundances.k) * product(terms)

    def _total_weight(self, n: int) -> Value:
        """The sum of `_joint_weight` over the partition vectors of n."""
        if self._nu == ZERO or n == 0:
            return rising(self._theta, n) / factorial(n)
        self._require_total(n)
        weights: list[Value] = [ZERO, ONE]
        nu = working(self._nu)
        for r in range(1, n):
            weights.append(weights[r] * (r + nu) / (r + 1))
        if enclosing():
            scale = enclose(self._scale())
            return exp_coefficient([scale * enclose(weight) for weight in weights])
        return self._scale() * gibbs_sum(weights, self._scale(), ZERO, n + 1)[n]

    def _require_total(self, n: int) -> None:
        job = "The law of the abundances given this N"
        if enclosing():
            require(job, "Use a smaller n", steps=n * n.bit_length() * flint.ctx.prec // 60)
        else:
            bits = n * (n.bit_length() + bit_size(self._nu) + bit_size(self._theta))
            require(job, NUMERIC_ROUTE, memory=4 * n * bits, steps=n * bits // 100)

    # The questions.

    def expected(self, r: Any) -> Any:
        r"""The expected number of species seen r times. It is also the variance.

        $$\mathrm{E}\,a_r = \theta \, \Gamma(r + \nu) \, \eta^r / r!$$

        Args:
            r: A count of at least 1, or a symbol.

        Examples:
            >>> ex.LogSeries(theta, "1/2").expected(2)
            theta/8
        """
        r = to_count(r, "r", least=1)
        return self._answer(lambda: self._mean(r))

    def probability(self, counts: Any) -> Any:
        r"""The probability of these abundances, and so also of their sample size.

        $$e^{-\mathrm{E}\,k} \prod_r (\mathrm{E}\,a_r)^{a_r} / a_r!$$

        Args:
            counts: Counts or `Abundances`.

        Examples:
            >>> ex.LogSeries(theta, "eta").probability([2, 1])
            eta**3*theta**2*(1 - eta)**theta/2
        """
        abundances = Abundances.from_counts(counts)

        def formula() -> Value:
            if self._nu == ZERO:
                empty = real_power(1 - self._eta, self._theta)
            else:
                empty = exp(-self._species())
            return empty * power(self._eta, abundances.n) * self._joint_weight(abundances)

        return self._answer(formula)

    def expected_size(self) -> Any:
        r"""The expected number of observations.

        $$\mathrm{E}\,N = \theta \, \Gamma(1 + \nu) \, \eta (1 - \eta)^{-\nu - 1}$$

        Examples:
            >>> ex.LogSeries(theta, "1/2").expected_size()
            theta
        """
        return self._answer(self._size)

    def size_variance(self) -> Any:
        r"""The variance of the number of observations.

        $$\operatorname{var} N = \mathrm{E}\,N \, (1 + \nu\eta)/(1 - \eta)$$

        Examples:
            >>> ex.LogSeries(theta, "1/2").size_variance()
            2*theta
        """
        return self._answer(self._size_variance)

    def expected_species(self) -> Any:
        r"""The expected number of species, which at ν = 0 is −θ log(1 − η).

        $$\mathrm{E}\,k = \theta \, \Gamma(\nu) \, ((1 - \eta)^{-\nu} - 1)$$

        Examples:
            >>> ex.LogSeries(theta, "1/2").expected_species()
            theta*log(2)
        """
        return self._answer(self._species)

    def species_variance(self) -> Any:
        """The variance of k, which is Poisson.

        Examples:
            >>> ex.LogSeries(theta, "1/2").species_variance()
            theta*log(2)
        """
        return self.expected_species()

    def covariance(self) -> Any:
        """The covariance of N and k, Σ r var a_r, which is E N.

        Examples:
            >>> ex.LogSeries(theta, "1/2").covariance()
            theta
        """
        return self.expected_size()

    def intensity(self, r: Any) -> Any:
        r"""The conditional intensity of a species seen r times.

        $$(r + 1) \, \mathrm{E}\,a_{r+1} / \mathrm{E}\,a_r = (r + \nu) \eta$$

        Args:
            r: A count. At 0 it is E a_1, the combined intensity of all the species not seen.

        Examples:
            >>> ex.LogSeries(theta, "1/2").intensity(3)
            3/2
        """
        r = to_count(r, "r")
        return self._answer(lambda: self._mean(1) if r == 0 else (r + self._nu) * self._eta)

    def with_effort(self, effort: Any) -> Self:
        """The model for a multiple of the sampling effort (McCullagh 2016, eq. 2).

        Args:
            effort: It multiplies the odds of η. θ(1 − η)^−ν stays fixed.

        Examples:
            >>> ex.LogSeries(theta, "1/2").with_effort(2)
            LogSeries(theta, 2/3)
        """
        factor = to_value(effort, "effort")
        if 1 not in signs(factor):
            raise ValueError(f"effort must be positive, got {brief(effort)}")
        spread = 1 - self._eta + factor * self._eta
        digits = self._digits if self._nu != ZERO and not free_symbols(factor) else None
        theta = answer(lambda: self._theta * real_power(spread, -self._nu), digits)
        parameters = (theta, to_sympy(factor * self._eta / spread), self.nu)
        model = type(self)(*parameters[: len(self._arguments)])
        return model.numeric(self._asked_digits) if self._asked_digits else model

    def information(self) -> Any:
        """The expected information matrix of the parameters, in the constructor's order.

        It is a SymPy matrix, or a list of lists of `Real` for a numeric model.

        Examples:
            >>> ex.LogSeries(theta, "1/2").information()[1, 1]
            8*theta
        """
        size = len(self._arguments)

        def entries() -> list[Value]:
            theta, eta = self._theta, self._eta
            mixed = self._size() / (theta * eta)
            rows = [[self._species() / theta**2, mixed], [mixed, self._size_variance() / eta**2]]
            if size == 3:
                shift = digamma(1 + self._nu)
                with_theta = (shift * self._species() + self._species(1)) / theta
                with_eta = self._size() * (shift + self._depth()) / eta
                by_nu = self._squared_digamma_sum() if enclosing() else ZERO
                rows = [[*rows[0], with_theta], [*rows[1], with_eta], [with_theta, with_eta, by_nu]]
            return [entry for row in rows for entry in row]

        flat = answers(entries, self._digits)
        if size == 3 and not self._digits:
            r = sympy.Dummy("r", integer=True, positive=True)
            term = sympy.digamma(r + self.nu) ** 2 * sympy.gamma(r + self.nu) * self.eta**r
            flat[-1] = self.theta * sympy.Sum(term / sympy.factorial(r), (r, 1, sympy.oo))
        matrix = [flat[i * size : (i + 1) * size] for i in range(size)]
        return matrix if self._digits else sympy.ImmutableMatrix(matrix)

    def _squared_digamma_sum(self) -> arb:
        """Σ ψ(r + ν)² E a_r, which has no closed form."""
        eta, nu, bits = enclose(self._eta), enclose(self._nu), flint.ctx.prec
        mean, psi, found = enclose(self._mean(1)), (1 + nu).digamma(), arb(0)
        for r in tracked(count(1), "The information on nu", _affordable_terms(eta, nu)):
            term = psi * psi * mean
            found += term
            if r > 3 and term.mid() < found.mid() * arb((1, -bits)):
                # From here on, no term is more than this multiple of the one before.
                ratio = eta * ((r + nu) / (r + 1)).max(arb(1)) * (1 + 1 / ((r + nu) * psi)) ** 2
                if ratio < 1:
                    return found.union(found + term / (1 - ratio))
            mean, psi = mean * eta * (r + nu) / (r + 1), psi + 1 / (r + nu)
        raise AssertionError

    def given(self, n: int) -> Distribution[Abundances]:
        """The law of the abundances given N = n, which is free of η. For ν = 0 it is Ewens's.

        Args:
            n: The number of observations.

        Examples:
            >>> ex.LogSeries(theta, "1/2").given(3).pmf([2, 1])
            3*theta/((theta + 1)*(theta + 2))
        """
        n = to_integer(n, "n")

        def mass(abundances: Abundances) -> Value:
            return (
                self._joint_weight(abundances) / self._total_weight(n)
                if abundances.n == n
                else ZERO
            )

        def pairs() -> list[tuple[Abundances, Value]]:
            shapes = shape_estimate(n)
            require(
                "Every partition vector of this n", "Ask for .pmf(counts)", memory=2000 * shapes
            )
            whole = self._total_weight(n)
            return [(shape, self._joint_weight(shape) / whole) for shape in integer_partitions(n)]

        formulas = LazyLaw(
            "abundances",
            pairs,
            Abundances.from_counts,
            mass,
            size=shape_estimate(n),
            recipe=(type(self).given, (self, n)),
        )
        return Distribution._from_formulas(formulas, self._digits)

    def _latex_formulas(self) -> str:
        mean = r"\theta\eta^r/r" if self._nu == ZERO else r"\theta\,\Gamma(r + \nu)\,\eta^r/r!"
        return rf"a_r \sim \operatorname{{Poisson}}({mean})"


class LogSeries(NegativeBinomialSeries):
    r"""Fisher's log-series, the case ν = 0 (Fisher, Corbet and Williams 1943).

    $$\mathrm{E}\,a_r = \theta \eta^r / r$$

    Args:
        theta: The diversity θ > 0, which Fisher calls α.
        eta: The sampling fraction 0 < η < 1.

    Examples:
        >>> ex.LogSeries(theta, "1/2").expected_species()
        theta*log(2)
    """

    def __init__(self, theta: Any, eta: Any) -> None:
        self._theta, self._eta = self._parameter("theta", theta), self._parameter("eta", eta)
        self._check()
