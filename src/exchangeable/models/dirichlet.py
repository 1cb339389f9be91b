"""Named categories that differ: Pólya's urn, and independent draws."""

from typing import Any

from sympy import Expr

from exchangeable.closed_forms.urn import Urn
from exchangeable.models.base.urn_model import UrnModel
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.printing import brief, latex
from exchangeable.numbers.values import ONE, ZERO, equal


class Dirichlet(UrnModel):
    r"""Pólya's urn (Eggenberger and Pólya 1923), which is a Dirichlet prior on the chances.

    $$P(j) = \frac{n_j + \alpha_j}{n + \sum_i \alpha_i}$$

    Args:
        alphas: Each category's weight. A category of weight 0 never occurs.

    Examples:
        >>> ex.Dirichlet([1, 5]).predict([3, 1]).old
        (2/5, 3/5)
    """

    alphas: tuple[Expr, ...]

    def __init__(self, alphas: Any) -> None:
        weights = self._parameters("alphas", alphas)
        self._t = len(weights)
        self._needs("at least one category", self._t)
        for weight in weights:
            self._needs("every alpha >= 0", weight, or_zero=True)
        self._urn = Urn([(weight, 1) for weight in weights], ZERO, step=1)
        self._needs("some alpha > 0", self._urn.weight)

    def _latex_formulas(self) -> str:
        return rf"P(j) = \frac{{n_j + \alpha_j}}{{n + {latex(to_sympy(self._urn.weight))}}}"


class Multinomial(UrnModel):
    """Independent draws with known chances (Bernoulli 1713).

    $$P(j) = p_j$$

    Args:
        p: The chances, which sum to 1.

    Examples:
        >>> ex.Multinomial(["1/3", "2/3"]).counts_probability([2, 1])
        2/9
    """

    p: tuple[Expr, ...]

    def __init__(self, p: Any) -> None:
        weights = self._parameters("p", p)
        self._t = len(weights)
        for weight in weights:
            self._needs("every p >= 0", weight, or_zero=True)
        self._urn = Urn([(weight, 1) for weight in weights], ZERO, step=0)
        if not equal(self._urn.weight, ONE):
            raise ValueError(
                f"Multinomial needs p to sum to 1, and the sum is "
                f"{brief(to_sympy(self._urn.weight))}: write the last as 1 minus the others"
            )

    def _latex_formulas(self) -> str:
        return "P(j) = p_j"
