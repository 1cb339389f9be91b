"""The answer of a rule of succession."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from exchangeable.numbers.printing import text
from exchangeable.numbers.real import Real

if TYPE_CHECKING:
    from exchangeable.display.tabular import Table


class InOrder(tuple[Any, ...]):
    """Probabilities in the order of a Series, which remember its index."""

    labels: list[Any]


class Prediction(NamedTuple):
    """The probabilities of the next observation. ``prediction[label]`` is that of one label.

    Examples:
        >>> old, new = prediction = ex.Ewens(1).predict({"wren": 3})
        >>> old, new, prediction["wren"]
        ({'wren': 3/4}, 1/4, 3/4)
    """

    old: Any
    """For each species listed: a tuple in the order given, or a dict for a mapping."""
    new: Any
    """For everything that was not listed."""

    def __getitem__(self, key: Any) -> Any:
        """What is no label picks `old` or `new`, as in any pair."""
        labelled = self._by_label() if isinstance(self.old, dict | InOrder) else {}
        if not isinstance(key, slice) and key in labelled:
            return labelled[key]
        numbered = any(hasattr(label, "__index__") for label in labelled)
        if isinstance(key, slice) or (hasattr(key, "__index__") and not numbered):
            return tuple.__getitem__(self, key)
        raise KeyError(f"{key!r} is not a label of this prediction: see its .old and .new")

    def _by_label(self) -> dict[Any, Any]:
        if isinstance(self.old, dict):
            return self.old
        return dict(zip(getattr(self.old, "labels", count()), self.old, strict=False))

    def table(self, **options: Any) -> Table:
        """One row for each species, and one for anything else if that is possible.

        Args:
            options: Those of `Table`.

        Examples:
            >>> ex.Laplace(2).named("HT").predict([3, 1]).table()
            next  probability
            ----  -----------
            H     2/3
            T     1/3
        """
        from exchangeable.display.tabular import Table

        rows = [(str(label), p) for label, p in self._by_label().items()]
        impossible = self.new.ball.is_zero() if isinstance(self.new, Real) else self.new == 0
        return Table(
            ["next", "probability"], rows + [("new", self.new)] * (not impossible), **options
        )

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def __repr__(self) -> str:
        if isinstance(self.old, dict):
            old = "{" + ", ".join(f"{label!r}: {text(p)}" for label, p in self.old.items()) + "}"
        else:
            old = text(tuple(self.old))
        return f"Prediction(old={old}, new={text(self.new)})"
