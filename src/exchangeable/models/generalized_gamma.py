"""The normalized generalized gamma process."""

from typing import Any

from flint import arb
from sympy import Expr

from exchangeable.closed_forms.generalized_gamma import GeneralizedGammaWeights
from exchangeable.closed_forms.integer_laws import definite
from exchangeable.models.base.gibbs import GibbsModel
from exchangeable.numbers.real import DEFAULT_DIGITS
from exchangeable.numbers.special import Count


class GeneralizedGamma(GibbsModel):
    r"""The Gibbs family of Lijoi, Mena and Prünster (2007). It answers in `Real` enclosures.

    $$V(n, k) = \frac{e^\beta \sigma^{k-1}}{\Gamma(n)} \sum_{i=0}^{n-1} \binom{n-1}{i} (-1)^i
    \beta^{i/\sigma} \, \Gamma(k - i/\sigma; \beta)$$

    Args:
        beta: β > 0.
        sigma: The discount, with 0 < σ < 1.

    Examples:
        >>> ex.GeneralizedGamma(1, "1/2").numeric(13).species(50).mean()
        12.06785716508
    """

    beta: Expr
    sigma: Expr
    _in_balls = True

    def __init__(self, beta: Any, sigma: Any) -> None:
        self._beta, self._sigma = self._parameter("beta", beta), self._parameter("sigma", sigma)
        self._needs("beta > 0", self._beta)
        self._needs("sigma > 0", self._sigma)
        self._needs("sigma < 1", 1 - self._sigma)
        self._weights = GeneralizedGammaWeights(self._beta, self._sigma)

    @property
    def _digits(self) -> int:
        return super()._digits or DEFAULT_DIGITS

    def _weight(self, n: Count, k: Count) -> arb:
        self._needs_numbers("GeneralizedGamma")
        return self._weights(definite(n), definite(k))
