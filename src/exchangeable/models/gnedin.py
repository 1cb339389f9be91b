"""Gnedin's rule: finitely many species, of unknown number."""

from dataclasses import replace
from typing import Any

from sympy import Expr

from exchangeable.closed_forms.integer_laws import raw_moment
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.models.base.statistics import Species, Statistic
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.special import Count, binomial, factorial, rising
from exchangeable.numbers.values import Value


class Gnedin(SuccessionRule):
    r"""Finitely many species, of unknown number (Gnedin 2010).

    Species j has probability (n_j + 1)(n − k + γ)/(n(n + γ)), and a new one k(k − γ)/(n(n + γ)).

    $$\operatorname{eppf}(n_1, \dots, n_k) =
    \frac{(k - 1)! \, (1 - \gamma)_{k-1} (\gamma)_{n-k}}{(n - 1)! \, (1 + \gamma)_{n-1}}
    \prod_j n_j!$$

    Args:
        gamma: 0 < γ < 1.

    Examples:
        >>> ex.Gnedin("1/2").species(3).mean()
        8/5
    """

    gamma: Expr

    def __init__(self, gamma: Any) -> None:
        self._gamma = self._parameter("gamma", gamma)
        self._needs("gamma > 0", self._gamma)
        self._needs("gamma < 1", 1 - self._gamma)

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return (n_j + 1) * (n - k + self._gamma) / (n * (n + self._gamma))

    def _new(self, n: Value, k: Value) -> Value:
        return k * (k - self._gamma) / (n * (n + self._gamma))

    def _species_weight(self, n: Count, k: int) -> Value:
        gamma = self._gamma
        arrivals = factorial(k - 1) * rising(1 - gamma, k - 1) * rising(gamma, n - k)
        return arrivals / (factorial(n - 1) * rising(1 + gamma, n - 1))

    def _block_weight(self, size: Count) -> Value:
        return factorial(size)

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        """With nothing seen, weighting the law of K by k makes K − 1 beta-binomial."""
        if not isinstance(statistic, Species) or statistic.given.k:
            return super()._law_of(statistic)
        m = statistic.n

        def weighted_moment(j: int) -> Value:
            return binomial(m - 1, j) * rising(1 - self._gamma, j)

        def moment(r: int) -> Value:
            mean = factorial(m) / rising(1 + self._gamma, m - 1)
            return mean * raw_moment(weighted_moment, r - 1, shift=1)

        return replace(super()._law_of(statistic), moment=moment)
