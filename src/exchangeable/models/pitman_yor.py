"""Pitman and Yor's rule, with discount σ."""

from typing import Any

from sympy import Expr

from exchangeable.closed_forms.two_parameter import TwoParameter, in_range
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count, rising
from exchangeable.numbers.values import Value


class PitmanYor(SuccessionRule):
    r"""Species j with probability (n_j − σ)/(n + θ), and a new one with (θ + kσ)/(n + θ).

    The formula is Pitman's (1995), and the name is from Pitman and Yor (1997):

    $$\operatorname{eppf}(n_1, \dots, n_k) =
    \frac{\prod_{i=1}^{k-1} (\theta + i\sigma)}{(\theta + 1)_{n-1}} \prod_j (1 - \sigma)_{n_j - 1}$$

    Args:
        theta: θ > −σ. At θ = σ = 0 there is one species.
        sigma: The discount, with 0 ≤ σ < 1. Or σ < 0 with θ = −tσ, which is Johnson's rule.

    Examples:
        >>> ex.PitmanYor(1, "1/2").predict([3, 1])
        Prediction(old=(1/2, 1/10), new=2/5)
    """

    theta: Expr
    sigma: Expr

    def __init__(self, theta: Any, sigma: Any) -> None:
        self._theta = self._parameter("theta", theta)
        self._sigma = self._parameter("sigma", sigma)
        family = TwoParameter(self._theta, self._sigma)
        self._needs("sigma < 1", 1 - self._sigma)
        one_category = signs(self._theta) != {-1}  # Johnson's t = 1 has θ = −σ ≥ 0.
        self._needs("theta > -sigma", self._theta + self._sigma, or_zero=one_category)
        if not in_range(family):
            raise ValueError(
                "PitmanYor with sigma < 0 needs theta = -t*sigma for a whole number t of "
                f"categories, got {brief(self)}"
            )

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return (n_j - self._sigma) / (n + self._theta)

    def _new(self, n: Value, k: Value) -> Value:
        return (self._theta + k * self._sigma) / (n + self._theta)

    def _species_weight(self, n: Count, k: int) -> Value:
        return rising(self._theta + self._sigma, k - 1, self._sigma) / rising(
            self._theta + 1, n - 1
        )

    def _block_weight(self, size: Count) -> Value:
        return rising(1 - self._sigma, size - 1)
