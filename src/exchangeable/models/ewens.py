"""Ewens's rule: Hoppe's urn, or the Chinese restaurant."""

from typing import Any

from sympy import Expr

from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.special import Count, factorial, power, rising
from exchangeable.numbers.values import Value


class Ewens(SuccessionRule):
    r"""Species j with probability n_j/(n + θ), and a new one with θ/(n + θ).

    The rule is Hoppe's (1984), and the formula Ewens's (1972):

    $$\operatorname{eppf}(n_1, \dots, n_k) = \frac{\theta^k}{(\theta)_n} \prod_j (n_j - 1)!$$

    Args:
        theta: θ > 0.

    Examples:
        >>> ex.Ewens(theta).predict([3, 1])
        Prediction(old=(3/(theta + 4), 1/(theta + 4)), new=theta/(theta + 4))
    """

    theta: Expr

    def __init__(self, theta: Any) -> None:
        self._theta = self._parameter("theta", theta)
        self._needs("theta > 0", self._theta)

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return n_j / (n + self._theta)

    def _new(self, n: Value, k: Value) -> Value:
        return self._theta / (n + self._theta)

    def _species_weight(self, n: Count, k: int) -> Value:
        return power(self._theta, k) / rising(self._theta, n)

    def _block_weight(self, size: Count) -> Value:
        return factorial(size - 1)
