"""`Definition`: what a model is. Generic answers come from it, and checks read nothing else."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, Literal, NamedTuple

from sympy import Expr

from exchangeable.closed_forms.gibbs_laws import GibbsLaws
from exchangeable.closed_forms.gibbs_weights import GibbsWeights
from exchangeable.closed_forms.rational_rule import (
    N_J,
    K,
    N,
    RationalRule,
    never_vanishes,
    numerator_factors,
)
from exchangeable.closed_forms.two_parameter import TwoParameter, recognise
from exchangeable.closed_forms.urn import Urn
from exchangeable.closed_forms.urn_statistics import UrnStatistics
from exchangeable.histories.process import (
    ForgettingProcess,
    NamingProcess,
    Process,
    Sizes,
    on_categories,
)
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.special import Count, falling
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, equal
from exchangeable.partitions.seen import Seen, by_category


class Categories(NamedTuple):
    """The categories that a model names in advance, numbered from 0."""

    t: Count
    alike: bool
    """Whether renaming them is known to change no probability."""
    open_ended: bool = False
    """Whether further species can be discovered."""
    labels: tuple[Hashable, ...] | None = None
    predicted: int = 0
    """A prediction lists at least this many, whatever the counts list."""
    in_data: frozenset[int] = frozenset()
    """Those in the data that the model has been given."""
    renumbered: float = inf
    """From this position on, the data's species have lower numbers, since zeros were left out."""

    @property
    def listed(self) -> int:
        """t, for a job that lists every category."""
        if not isinstance(self.t, int):
            raise ValueError("listing sequences needs a number of categories: give t a value")
        require("Listing the categories", "Ask about partitions instead", memory=1000 * self.t)
        return self.t


class Construction(NamedTuple):
    """How a model is made from others."""

    kind: Literal["mixture", "prior", "limit", "symmetrized", "given"]
    parts: Sequence[Any]
    weights: Sequence[Any] = ()
    """A mixture's weights, a prior's one density, or the sides from which a limit is taken."""
    bound: Sequence[tuple[Expr, Expr, Expr]] = ()
    """Each symbol that it removes, with the ends of its range. A limit's are both the point."""
    whole: bool = False
    """Whether a prior is on whole numbers, ends included."""


@dataclass(frozen=True)
class Definition:
    """A model gives `partitions`, `sequences` or both, and whichever of the rest it knows."""

    partitions: Callable[[], Process] | None = None
    """The law on partitions. Without it, the names of `sequences` are forgotten."""
    sequences: Callable[[], Process] | None = None
    """The law on named sequences. Without it, any categories name the blocks at random."""
    categories: Categories | None = None
    formula: Callable[[Seen], Value] | None = None
    """One history's probability, by a route that does not come from the processes."""
    rule: Callable[[], RationalRule | None] = lambda: None
    gibbs_weights: GibbsWeights | None = None
    """`formula` as V and W, where it has that form."""
    urn: Urn | None = None
    construction: Construction | None = None
    exchangeable: bool = False
    """Whether questions take the model for exchangeable. No verdict may rely on this."""
    from_user: bool = False
    """Whether the formulas are a user's, so that answers must be checked to be probabilities."""
    divisors: Callable[[Value, Value, Value], Sequence[Value]] = lambda n_j, n, k: ()
    """What a user's rule divides by as it is written: `old`, or for n_j = 0 `new`."""
    cost: Callable[[int], float] = lambda n: 0
    """The steps that `formula` takes at size n, where that is far more than a product's."""
    digits: int | None = None
    """How many digits the answers have, or None if they are exact."""

    @cached_property
    def rational_rule(self) -> RationalRule | None:
        """The law on partitions as rational functions of n_j, n and k, if it is one."""
        return self.rule()

    @cached_property
    def cancels_nothing(self) -> bool:
        """Whether the rule as written has no 0/0 that `rational_rule` would hide."""
        rule = self.rational_rule
        for n_j, value in ((N_J, rule.old), (ZERO, rule.new)) if rule else ():
            written = {f for x in self.divisors(n_j, N, K) for f in numerator_factors(x)}
            powers = value.powers if isinstance(value, Ratio) else {}
            if not all(powers.get(f, 0) < 0 or never_vanishes(f) for f in written):
                return False
        return True

    @cached_property
    def two_parameter(self) -> TwoParameter | None:
        """The rule as a member of the two-parameter family, whose laws have closed forms."""
        rule = self.rational_rule
        return recognise(rule) if rule and self.cancels_nothing else None

    @cached_property
    def named_urn(self) -> Urn | None:
        """Pólya's urn, if the named categories are its colours, as Johnson's are."""
        if self.categories is None or self.urn or (family := self.two_parameter) is None:
            return self.urn if self.categories else None
        t, alpha = self.categories.t, -family.sigma
        fits = alpha != ZERO and equal(family.theta, alpha * t)
        return Urn([(alpha, t)], ZERO, family.step) if fits else None

    @cached_property
    def closed_forms(self) -> list[object]:
        """Whatever has closed forms for the model's statistics, with the quickest first."""
        weights, urn = self.gibbs_weights, self.urn or self.named_urn
        found: list[object] = [self.two_parameter] if self.two_parameter else []
        if not found and weights and weights.discount is not None:
            found.append(GibbsLaws(weights.species, weights.discount, self.rational_rule))
        return [*found, UrnStatistics(urn)] if urn else found

    @property
    def averaged(self) -> list[Definition]:
        """The parts, if every probability is one linear function of theirs."""
        made = self.construction
        linear = made and made.kind in ("mixture", "prior", "limit")
        return [part.definition for part in made.parts] if made and linear else []

    @cached_property
    def discount(self) -> Value | None:
        """σ, if the eppf is V(n, k) ∏ (1 − σ)_(n_j − 1) for some V."""
        if self.gibbs_weights:
            return self.gibbs_weights.discount
        if family := self.two_parameter:
            return family.sigma if family.step and family.sigma != ONE else None
        first, *others = [part.discount for part in self.averaged] or [None]
        bound = [symbol for symbol, _, _ in self.construction.bound] if self.construction else []
        shared = first is not None and free_symbols(first).isdisjoint(bound)
        return first if shared and all(other == first for other in others) else None

    @property
    def ignores_zeros(self) -> bool:
        """Whether a named count of 0 needs no case of its own in predictions and probabilities."""
        if urn := self.named_urn:
            return all(weight != ZERO for weight, _ in urn.listed)
        return bool(self.averaged) and all(part.ignores_zeros for part in self.averaged)

    def process(self, *, names: bool = False) -> Process:
        """The law as products along a history: of blocks, or with `names` of categories."""
        if not names:
            return (
                self.partitions()
                if self.partitions
                else ForgettingProcess(self.process(names=True))
            )
        categories = self.require_categories("a check of named sequences")
        if self.sequences is None:
            return NamingProcess(self.process(), categories.listed)
        return on_categories(self.sequences(), categories.listed, categories.open_ended)

    def closed_form(self, sizes: Sizes, *, names: bool = False) -> Value | None:
        """`formula`, for the sizes that a process keeps."""
        if self.formula is None:
            return None
        return self.with_names(self.formula, by_category(sizes) if names else Seen(sizes))

    def with_names(self, probability: Callable[[Seen], Value], seen: Seen) -> Value:
        """Extend a probability of one history to names that are given at random."""
        if not seen.k:
            return ONE
        found = probability(read := self.as_read(seen))
        if read is seen or found == ZERO:
            return found
        return found / falling(self.require_categories("names").t, seen.k)

    def as_read(self, seen: Seen) -> Seen:
        """Names that are given at random say nothing about the partition."""
        return seen.unnamed() if self.sequences is None else seen

    def require_categories(self, question: str) -> Categories:
        if self.categories is None:
            raise TypeError(
                f"{question} needs named categories, and this model has none: "
                "ask about partitions instead, with eppf, partitions(n) or ex.verify, or use "
                ".given(counts) to make categories of the species seen"
            )
        return self.categories
