"""Hintikka's system, in which a universal law can be confirmed."""

from typing import Any

from sympy import Expr

from exchangeable.models.base.model import Model
from exchangeable.models.derived.mixture import Mixture
from exchangeable.models.derived.symmetrized import Symmetrized
from exchangeable.models.johnson import Johnson
from exchangeable.numbers.inputs import to_integer


class Hintikka(Mixture):
    """Exactly w of the t categories ever occur, any w alike, under ``Johnson(w, alpha)``.

    This is the system of Hintikka (1966), as Hintikka and Niiniluoto (1976) axiomatized it.

    Args:
        t: The number of categories.
        widths: The probabilities that w is 1, ..., t. They are the mixture's `weights`.
        alpha: Johnson's α > 0.

    Examples:
        >>> learnt = ex.Hintikka(3, ["3/7", "3/7", "1/7"], 1).given([3, 1, 0])
        >>> learnt.weights, learnt.predict().old[2]
        ((0, 3/4, 1/4), 1/28)
    """

    t: Expr
    widths: tuple[Expr, ...]
    alpha: Expr

    def __init__(self, t: Any, widths: Any, alpha: Any) -> None:
        t = to_integer(t, "Hintikka's t", least=1)
        self._parameter("t", t)
        if len(self._parameters("widths", widths)) != t:
            raise ValueError(f"Hintikka needs t = {t} widths, got {len(self.widths)}")
        self._needs("alpha > 0", self._parameter("alpha", alpha))
        parts = (Symmetrized(Johnson(w, self.alpha), t) for w in range(1, t + 1))
        self._mix(tuple(zip(self.widths, parts, strict=True)))

    _call, _latex_name = Model._call, Model._latex_name
