"""De Morgan's rule, which allows for species that nobody has thought of."""

from typing import Any

from sympy import Expr

from exchangeable.closed_forms.urn import Urn
from exchangeable.models.base.urn_model import UrnModel
from exchangeable.numbers.printing import latex_rule
from exchangeable.numbers.symbols import n, n_j
from exchangeable.numbers.values import ONE


class DeMorgan(UrnModel):
    """An urn with one ball for each of t known species, and a weight θ for finding a new one.

    A known species has probability (n_j + 1)/(n + t + θ), a discovered one n_j/(n + t + θ), and
    a new one θ/(n + t + θ). The first t counts are those of the known species.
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
