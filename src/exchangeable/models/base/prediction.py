"""The answer of a rule of succession."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from exchangeable.numbers.printing import text

if TYPE_CHECKING:
    from exchangeable.display.tabular import Table


class Prediction(NamedTuple):
    """The probabilities of the next observation."""

    old: Any
    """For each species listed: a tuple in the order given, or a dict for a mapping."""
    new: Any
    """For everything that was not listed."""

    def table(self, **options: Any) -> Table:
        """One row for each species. The options are those of `Table`."""
        from exchangeable.display.tabular import Table

        old = self.old.items() if isinstance(self.old, dict) else enumerate(self.old)
        rows = [*((str(label), p) for label, p in old), ("new", self.new)]
        return Table(["next", "probability"], rows, **options)

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def __repr__(self) -> str:
        if isinstance(self.old, dict):
            old = "{" + ", ".join(f"{label!r}: {text(p)}" for label, p in self.old.items()) + "}"
        else:
            old = text(self.old)
        return f"Prediction(old={old}, new={text(self.new)})"
