"""De Morgan's rule, which allows for species that nobody has thought of."""

from typing import Any

from sympy import Expr

from exchangeable.closed_forms.urn import Urn
from exchangeable.models.base.urn_model import UrnModel
from exchangeable.numbers.printing import latex_rule
from exchangeable.numbers.symbols import n, n_j
from exchangeable.numbers.values import ONE


class DeMorgan(UrnModel):
    r"""De Morgan's rule (1838), as the urn of Zabell (1992, section 2.1).

    It has one ball for each of t known species, and a weight θ for finding a new one. The first t
    counts are those of the known species.

    $$P(\text{known } j) = \frac{n_j + 1}{n + t + \theta}, \quad
    P(\text{discovered } j) = \frac{n_j}{n + t + \theta}, \quad
    P(\text{new}) = \frac{\theta}{n + t + \theta}$$

    Args:
        t: The number of species known in advance, which may be 0 or a symbol.
        theta: θ > 0.

    Examples:
        >>> ex.DeMorgan(2).predict([3, 0, 1])
        Prediction(old=(4/7, 1/7, 1/7), new=1/7)
    """

    t: Expr
    theta: Expr

    def __init__(self, t: Any, theta: Any = 1) -> None:
        self._t = self._whole_parameter("t", t, least=0)
        self._urn = Urn([(ONE, self._t)], self._parameter("theta", theta), step=1)
        self._needs("theta > 0", self._urn.diffuse)

    def _latex_formulas(self) -> str:
        weights = {"known": n_j + 1, "discovered": n_j, "new": self.theta}
        return r",\quad ".join(
            rf"P(\text{{{kind}}}) = {latex_rule(weight / (n + self.t + self.theta))}"
            for kind, weight in weights.items()
        )
