"""`Definition`: all that a check may know of a model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from exchangeable.closed_forms.rational_rule import RationalRule
from exchangeable.closed_forms.urn import Urn
from exchangeable.histories.process import Process, Sizes
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import by_category, shape_of


class Categories(NamedTuple):
    """The categories that a model names in advance, numbered from 0."""

    t: Count
    alike: bool
    """Whether renaming them is known to change no probability."""
    open_ended: bool = False
    """Whether further species can be discovered."""


class Construction(NamedTuple):
    """How a model is made from others."""

    kind: Literal["mixture", "prior", "limit", "symmetrized", "labelled", "given"]
    parts: Sequence[Any]
    weights: Sequence[Value] = ()


class GibbsWeights(NamedTuple):
    """The eppf V(n, k) W(n_1) ... W(n_k). The arguments may be symbols."""

    species: Callable[[Count, Any], Value]
    block: Callable[[Count], Value]


class Definition:
    def __init__(self, model: Any) -> None:
        self._model = model

    def process(self, *, names: bool = False) -> Process:
        """The law as products along a history: of blocks, or with `names` of categories."""
        if names:
            self.require_categories("a check of named sequences")
            self._model._listable_categories()
        found: Process = self._model._sequence_process() if names else self._model._process()
        return found

    def closed_form(self, sizes: Sizes, *, names: bool = False) -> Value | None:
        """One history's probability by a formula that does not come from `process`, if any."""
        model = self._model
        if names:
            return model._evidence(by_category(sizes)) if model._exchangeable else None
        found: Value | None = model._closed_form(shape_of(sizes))
        return found

    @property
    def categories(self) -> Categories | None:
        model = self._model
        return None if model._t is None else Categories(model._t, model._alike, model._open_ended)

    def require_categories(self, question: str) -> Categories:
        self._model._categories(question)
        assert self.categories
        return self.categories

    @property
    def rational_rule(self) -> RationalRule | None:
        """The law on partitions as rational functions of n_j, n and k, if it is one."""
        rule = self._model._as_rule()
        return rule._identities if rule else None

    @property
    def gibbs_weights(self) -> GibbsWeights | None:
        """The closed form that goes with `rational_rule`, if the family has one."""
        rule = self._model._as_rule()
        found = hasattr(rule, "_species_weight")
        return GibbsWeights(rule._species_weight, rule._block_weight) if found else None

    @property
    def urn(self) -> Urn | None:
        """The urn with colours that the model is, if it is one."""
        return getattr(self._model, "_colours", None)

    @property
    def construction(self) -> Construction | None:
        model = self._model
        kinds: Any = {"Mixture": "mixture", "Integrated": "prior", "Limit": "limit"}
        if type(model).__name__ == "Symmetrized":
            return Construction("symmetrized", [model.model])
        kind = kinds.get(type(model).__name__)
        return Construction(kind, model._parts, model._weights or ()) if kind else None

    @property
    def exchangeable(self) -> bool:
        """Whether questions take the model for exchangeable. No verdict may rely on this."""
        return bool(self._model._exchangeable)

    @property
    def digits(self) -> int | None:
        """How many digits the answers have, or None if they are exact."""
        digits: int | None = self._model._digits
        return digits
