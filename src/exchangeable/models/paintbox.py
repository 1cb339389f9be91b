"""Kingman's paintbox."""

from typing import Any

from sympy import Expr

from exchangeable.closed_forms.urn import Urn
from exchangeable.models.base.urn_model import UrnModel
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.values import total


class Paintbox(UrnModel):
    """Kingman's paintbox (1978): each observation has colour j with probability p_j.

    The rest, 1 − Σp, is dust, which never recurs. The colours have no names.

    Args:
        p: The frequencies, which sum to at most 1.

    Examples:
        >>> ex.Paintbox(["1/2", "1/3"]).eppf([2])
        13/36
    """

    p: tuple[Expr, ...]

    def __init__(self, p: Any) -> None:
        weights = self._parameters("p", p)
        for weight in weights:
            self._needs("every frequency >= 0", weight, or_zero=True)
        self._urn = Urn([(weight, 1) for weight in weights], 1 - total(weights), step=0)
        self._needs("frequencies that sum to at most 1", self._urn.diffuse, or_zero=True)

    @property
    def dust(self) -> Expr:
        """1 − Σp, the frequency of species that are seen only once."""
        return to_sympy(self._urn.diffuse)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the colours and the dust, and return the Matplotlib ``Axes``.

        Args:
            ax: Where to draw. By default, on a new figure.
            options: Passed to Matplotlib.

        Examples:
            >>> axes = ex.Paintbox(["1/2", "1/3"]).plot()
        """
        from exchangeable.display import figures

        return figures.paintbox(self, ax=ax, **options)
