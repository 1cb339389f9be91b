"""A model conditioned on data: the law of the further observations."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from sympy import Expr

from exchangeable.closed_forms.further import FurtherEppf, FurtherTwoParameter
from exchangeable.closed_forms.urn import Urn
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories import sums
from exchangeable.histories.process import (
    Dependence,
    HistoryRuleProcess,
    Labels,
    Process,
    Row,
    RuleProcess,
)
from exchangeable.models.base import data
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.prediction import Prediction
from exchangeable.models.base.statistics import (
    CategoryCount,
    NewSpecies,
    Species,
    SpeciesSeen,
    Statistic,
)
from exchangeable.models.base.urn_model import UrnModel
from exchangeable.models.derived.linear import Derived, Posterior
from exchangeable.models.derived.mixture import Mixture
from exchangeable.numbers.answers import answers
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_count
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import Count, whole
from exchangeable.numbers.values import ZERO, Value, as_value, total
from exchangeable.partitions.abundances import Abundances, series_labels
from exchangeable.partitions.seen import Seen, by_category
from exchangeable.partitions.set_partition import SetPartition

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_PREDICTED = 1000


def condition(model: Model, counts: Any, n: Any, k: Any) -> Model:
    """`Model.given`. The data are put in a form that can be compared, hashed and pickled."""
    if (counts is None) == (n is None) or (n is None) != (k is None):
        raise TypeError("given needs either counts, or both n= and k=")
    if hasattr(counts, "earlier"):  # A `Fit` keeps what it was given.
        if counts.earlier:
            raise ValueError("this fit is of a later sample alone: give all the counts themselves")
        n, k, counts = counts.n, counts.k, counts.data
    if counts is None:
        totals = to_sympy(to_count(n, "n")), to_sympy(to_count(k, "k"))
        return Given(model, "totals", totals) if any(totals) else model
    seen, keys, listed = data.read_data(model.definition, counts, or_zero=True)
    if not (seen.k or seen.named):
        return model
    if data.without_names(counts):
        nameless = counts if isinstance(counts, SetPartition) else Abundances.from_counts(counts)
        return Given(model, "nameless", nameless)
    labels = data.new_labels(model.definition, keys or series_labels(counts), listed, keys is None)
    if not (isinstance(model, Given) and seen.named and model.form == "listed"):
        placed = seen.by_category if seen.named or labels else dict(enumerate(listed))
        return _by_position(model, placed, labels)
    labels = model.labels if labels is None else labels
    placed = model._together(seen)
    moved = model._categories.renumbered  # Any zeros stay, so that later lists are refused too.
    placed |= {j: to_count(x, "a count") for j, x in enumerate(model.counts) if j >= moved}
    return _by_position(model.model, placed, labels)._with(**model._options)


def _by_position(model: Model, placed: dict[int, Count], labels: Any) -> Given:
    length = max(placed, default=-1) + 1
    require("Listing these categories", "Number them from 0", memory=200 * length)
    counts = tuple(to_sympy(placed.get(j, 0)) for j in range(length))
    return Given(model, "listed", counts, labels)


class Given(Model):
    """Predictions and new species are the earlier model's, from all the data together.

    Any other question is put to `_further`, where the further observations have a simpler law.
    """

    model: Model
    form: str
    counts: Any
    labels: tuple[Hashable, ...] | None

    def __init__(self, model: Model, form: str, counts: Any, labels: Any = None) -> None:
        for name, kept in {
            "model": model,
            "form": form,
            "counts": counts,
            "labels": labels,
        }.items():
            self._keep(name, kept)
        if form == "totals":
            self._seen = _totals(*counts)
        elif form == "nameless":
            self._seen = data.read_sizes(counts)
        else:
            self._seen = _listed(model.definition, counts)
        model._require_possible(self._seen)

    @cached_property
    def _categories(self) -> Categories:
        seen, found = self._seen, self.model.definition.categories
        if found is None or not seen.named:
            found = Categories(seen.k, alike=False, open_ended=True)
        t = max(found.t, len(seen.counts)) if isinstance(found.t, int) else found.t
        labels, few = self.labels or found.labels, isinstance(t, int) and t <= _MOST_PREDICTED
        predicted: Any = len(labels) if labels else t if few else len(seen.counts)
        in_data = found.in_data | {j for j, count in seen.by_category.items() if count != 0}
        moved = (j for j, x in enumerate(seen.counts) if to_sympy(x) != self.counts[j])
        renumbered = next(moved, inf) if self.form == "listed" and not labels else inf
        alike = found.alike and not seen.k
        return Categories(t, alike, found.open_ended, labels, predicted, in_data, renumbered)

    @cached_property
    def _further(self) -> Model | None:
        model, seen = self.model, self._seen
        if urn := _urn_after(model.definition, seen):
            return _Urn(urn, self._categories)
        if isinstance(model, Derived) and model.definition.exchangeable:
            return Posterior(model, seen, lambda part: Given(part, self.form, self.counts))
        return None

    def _define(self) -> Definition:
        inner, construction = self.model.definition, Construction("given", [self.model])
        if self._seen.only_totals:
            return Definition(self._process, construction=construction)
        if self._further:
            further = self._further.definition
            return replace(further, categories=self._categories, construction=construction)
        return Definition(
            sequences=self._process,
            categories=self._categories,
            formula=self._probability if inner.exchangeable else None,
            construction=construction,
            exchangeable=inner.exchangeable,
            from_user=inner.from_user,
            cost=lambda n: n * n * (6 + self._seen.k / 10),
        )

    def _process(self) -> Process:
        """The further sequence, by the earlier model's predictions."""
        t = self._categories.listed

        def row(further: Seen) -> Row:
            found = self._predict(further)
            return found if self._categories.open_ended else found[:-1]

        def after(outcomes: Labels) -> Row:
            further = by_category([outcomes.count(j) for j in range(max(t - 1, *outcomes, -1) + 1)])
            further.history = outcomes
            return row(further)

        if self._seen.history is not None and not self.model.definition.exchangeable:
            return HistoryRuleProcess(after)
        return RuleProcess(lambda sizes: row(by_category(sizes)), Dependence.ORDERED)

    def _merged(self, further: Seen) -> Seen:
        """The data and further named counts, as the earlier model reads them."""
        seen, counts = self._seen, self._together(further)
        merged = Seen((count for count in counts.values() if count != 0), in_order=seen.in_order)
        if seen.named:
            merged = Seen(counts.values(), tuple(counts))
        if seen.history is not None and (further.history is not None or not further.k):
            merged.history = (*seen.history, *(further.history or ()))
        return merged

    def _together(self, further: Seen) -> dict[int, Count]:
        counts = self._seen.by_category
        for j, count in further.by_category.items():
            counts[j] = whole(counts.get(j, 0) + count)
        return dict(sorted(counts.items()))

    @cached_property
    def _further_eppf(self) -> FurtherEppf | None:
        weights = self.model.definition.gibbs_weights
        return FurtherEppf(weights, self._seen) if weights and not self._seen.named else None

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        if self._further:
            return self._further._evidence(seen, summed)
        model = self.model
        if model.definition.exchangeable and seen.named:
            return model._evidence(self._merged(seen)) / model._evidence(self._seen)
        if model.definition.exchangeable and self._further_eppf:
            return self._further_eppf(seen.shape)
        if model.definition.exchangeable:  # Any one history will do.
            sizes = enumerate(seen.whole_counts())
            seen = Seen.of_history(tuple(j for j, size in sizes for _ in range(size)))
        return sums.probability(self.definition.process(names=seen.named), seen, summed)

    def _possible(self, seen: Seen) -> bool:
        if not seen.named:
            return super()._possible(seen)
        return self.model._can_produce(self._merged(seen))

    def _predict(self, seen: Seen) -> Row:
        if not seen.named:
            return super()._predict(seen)
        merged, together = self._merged(seen), self._together(seen)
        *old, new = self.model._next(merged)
        listed = [j for j, count in together.items() if merged.named or count != 0]
        chances = dict(zip(listed, old, strict=True))
        row = [chances.pop(j, ZERO) for j in seen.by_category]
        return [*row, total([new, *chances.values()])]

    def predict(self, counts: Any = ()) -> Prediction:
        _ = self._seen.counts  # With n and k alone, even the first prediction is refused.
        return super().predict(counts)

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        if isinstance(statistic, NewSpecies):
            more = statistic.seen
            if more.k and not more.named:
                raise ValueError(
                    "these counts do not say which of their species are in the earlier data: "
                    "give a list by category, or a mapping"
                )
            for count in self.counts if self.form == "listed" else ():
                to_count(count, "a count")  # Whether it is 0 decides whether its species is new.
            seen = self._merged(more) if more.k else self._seen
            return self.model._statistic(NewSpecies(statistic.n, seen))
        _ = self._seen.counts
        if self._further:
            return self._further._law_of(statistic)
        law, family = super()._law_of(statistic), self.model.definition.two_parameter
        if family is None or self._seen.named:
            return law
        further, m = FurtherTwoParameter(family, self._seen), statistic.n
        if isinstance(statistic, CategoryCount):
            return further.count(statistic.category, m)
        if isinstance(statistic, Species):
            return _with_mean(law, lambda: further.mean_species(m))
        if isinstance(statistic, SpeciesSeen) and isinstance(m, int):
            return _with_mean(law, lambda: further.mean_species_seen(statistic.r, m))
        return law

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        if isinstance(self._further, _Urn):
            return self._further._draw(n, size, rng, names)
        if not names and self.definition.exchangeable:
            from exchangeable.sampling import forget_names

            return forget_names(super()._draw(n, size, rng, True))
        return super()._draw(n, size, rng, names)

    def _chance(self, j: int, seen: Seen) -> Any:
        return self.model._chance(j, self._merged(seen))

    def _posterior(self, symbol: Any, seen: Seen) -> Any:
        return self.model._posterior(symbol, self._merged(seen) if seen.k else self._seen)

    @property
    def weights(self) -> tuple[Any, ...]:
        """The posterior probabilities of a mixture's components."""
        model = self.model
        if not isinstance(model, Mixture):
            raise AttributeError(f"only a mixture has weights, and {brief(model)} is not one")
        return tuple(answers(lambda: model._posterior_weights(self._seen), self._digits))

    def _call(self) -> str:
        if self.form == "totals":
            shown = "n={}, k={}".format(*map(text, self.counts))
        elif self.form == "nameless":
            shown = repr(self.counts)
        elif (labels := self._categories.labels) and len(labels) >= len(self.counts):
            pairs = zip(labels, self.counts, strict=False)
            shown = "{" + ", ".join(f"{label!r}: {text(count)}" for label, count in pairs) + "}"
        else:
            shown = text(list(self.counts))
        return f"{self.model!r}.given({shown})"

    def _latex_name(self) -> str:
        if self.form == "nameless":
            shown = latex(self.counts)
        elif self.form == "totals":
            shown = "n = {}, k = {}".format(*map(latex, self.counts))
        else:
            counts = list(map(latex, self.counts[:8]))
            if (labels := self._categories.labels) and len(labels) >= len(self.counts):
                from exchangeable.display.inline import latex as typeset

                counts = [rf"{typeset(x)}\colon {c}" for x, c in zip(labels, counts, strict=False)]
            shown = ", ".join([*counts, *[r"\ldots"] * (len(self.counts) > 8)])
        return rf"\left({self.model._latex_name()} \mid {shown}\right)"


class _Urn(UrnModel):
    def __init__(self, urn: Urn, categories: Categories) -> None:
        self._urn, self._t, self._open_ended = urn, categories.t, categories.open_ended

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._urn.free_symbols


def _totals(n: Expr, k: Expr) -> Seen:
    size, species = to_count(n, "n"), to_count(k, "k")
    if negative(size - species) or (species == 0 and size != 0):
        raise ValueError(f"given needs 1 <= k <= n, got n = {brief(n)} and k = {brief(k)}")
    return Seen.of_totals(size, species) if species != 0 else Seen()  # type: ignore[arg-type]


def _listed(definition: Definition, counts: Sequence[Expr]) -> Seen:
    """A zero is no species, unless it is the count of a named category."""
    categories = definition.categories
    t = categories.t if categories else 0
    named = t if isinstance(t, int) else len(counts)
    kept = [*counts[:named], *(count for count in counts[named:] if count != 0)]
    seen = data.read_data(definition, kept, or_zero=True).seen
    if seen.named and seen.k == 1 and not definition.exchangeable and isinstance(seen.n, int):
        require("Following this history", "Use a smaller count", memory=8 * seen.n)
        seen.history = (seen.counts.index(seen.n),) * seen.n  # They have only one order.
    return seen


def _urn_after(definition: Definition, seen: Seen) -> Urn | None:
    """The urn that is left, where the model is one and the colours drawn are known."""
    if seen.named:
        return definition.named_urn and definition.named_urn.after(seen)
    family = definition.two_parameter
    if family is None or family.sigma != ZERO or not seen.k:
        return None
    return Urn([(as_value(count), 1) for count in seen.counts], family.theta, step=1)


def _with_mean(law: LazyLaw[int], mean: Callable[[], Value]) -> LazyLaw[int]:
    return replace(law, moment=lambda r: mean() if r == 1 else law.raw_moment(r))
