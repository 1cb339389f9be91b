"""`Model`: every question that a user can put to a model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, cached_property
from operator import methodcaller
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from sympy import Expr

from exchangeable.closed_forms.integer_laws import without
from exchangeable.closed_forms.rational_rule import COUNTS, for_users
from exchangeable.closed_forms.urn_statistics import UrnStatistics
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw, Orders
from exchangeable.histories import sums
from exchangeable.histories.process import HistoryRuleProcess, Row
from exchangeable.models.base import data, listing
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.parameters import Parametrized
from exchangeable.models.base.prediction import InOrder, Prediction
from exchangeable.models.base.statistics import (
    CategoryCount,
    FallingAbundances,
    LargestBlock,
    NewSpecies,
    Species,
    SpeciesSeen,
    Statistic,
)
from exchangeable.numbers.answers import answer, answers
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_count, to_integer
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief, latex_rule
from exchangeable.numbers.special import Count, nonzero, whole
from exchangeable.numbers.values import ONE, ZERO, Value
from exchangeable.partitions.abundances import Abundances, series_labels
from exchangeable.partitions.seen import Seen, by_category
from exchangeable.partitions.set_partition import SetPartition, from_labels

if TYPE_CHECKING:
    from numpy.random import Generator

T = TypeVar("T", bound=Hashable)


class Model(Parametrized, ABC):
    """A law on partitions of the times 1, 2, 3, ..., and perhaps on named categories.

    *Counts* are a list, array or Series of counts, a mapping from label to count, an `Abundances`,
    a `SetPartition` or a `Fit`. Answers are SymPy expressions, or `Real`s after `.numeric()`.

    Examples:
        >>> model = ex.Ewens(theta)
        >>> model.eppf([2, 1])
        theta/((theta + 1)*(theta + 2))
        >>> model.subs(theta=1).species(4).mean()
        25/12
    """

    _derivation: ClassVar[Callable[[str], Callable[..., Model]]]
    """Constructors of models made from this one. They subclass it, so `models` supplies them."""

    # A subclass writes `_define`. It may replace the generic routes after it, for speed.

    @abstractmethod
    def _define(self) -> Definition: ...

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        """Of one history with these counts, or `summed` over all of them."""
        definition = self.definition
        if definition.exchangeable and definition.formula:
            return definition.formula(seen)
        return sums.probability(definition.process(names=seen.named), seen, summed)

    def _possible(self, seen: Seen) -> bool:
        """Whether the model can produce these data."""
        if not (self.definition.exchangeable or seen.only_totals):
            return sums.possible(self.definition.process(names=seen.named), seen)
        # An enclosure is quick at any size, and a probability of 0 is still exactly 0.
        numbers = isinstance(seen.n, int) and not self.free_symbols
        with working_precision(64) if numbers else nullcontext():
            return nonzero(self._evidence(seen))

    def _predict(self, seen: Seen) -> Row:
        """A probability for each of the counts, and then one for everything else."""
        definition = self.definition
        if not definition.exchangeable or seen.named:
            process = definition.process(names=seen.named)
            if process.memoryless:
                self._require_possible(seen)
            return sums.prediction(process, seen)
        if not nonzero(evidence := self._evidence(seen)):
            raise sums.ImpossibleData(seen)

        @cache
        def chance(size: Count) -> Value:
            return self._evidence(seen.with_one_more(size)) / evidence

        row = [chance(size) for size in (*seen.counts, 0)]
        return sums.require_law(row) if definition.from_user else row

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        for forms in self.definition.closed_forms:
            if law := statistic.by_closed_form(forms):
                return law
        return statistic.by_definition(self)

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        """An array with the labels of `size` partitions of n, or with `names` of sequences."""
        from exchangeable.sampling import from_values

        process = self.definition.process(names=names)
        if isinstance(process, HistoryRuleProcess):
            return from_values.by_history(process, n, size, rng)
        if not (process.memoryless or self.definition.exchangeable):
            pairs = listing.sequence_pairs(self, n) if names else listing.label_pairs(self, n)
            return from_values.from_law(pairs, size, rng)

        def row(sizes: tuple[int, ...]) -> Row:
            if process.memoryless:
                return process.row(ONE, sizes) or ()
            found = self._next(by_category(sizes) if names else Seen(sizes, in_order=True))
            return found if process.open_ended else found[:-1]

        return from_values.by_rule(row, n, size, rng, process.first_sizes)

    def _chance(self, j: int, seen: Seen) -> Any:
        """The law of the limiting frequency of category j, or without names of species j."""
        from exchangeable.closed_forms import chances

        definition, categories = self.definition, self.definition.categories
        if seen.named and (urn := definition.named_urn):
            return chances.in_urn(urn, j, seen)
        if family := definition.two_parameter:
            t = categories.t if categories and seen.named else None
            return chances.in_two_parameter(family, j, seen, t)
        raise ValueError(
            f"the law of a limiting frequency is not known for {brief(self)}: "
            "count(j, n) has the law of the frequency among n"
        )

    def _posterior(self, symbol: Any, seen: Seen) -> Any:
        """The law of a symbol with a prior, given these data."""
        raise ValueError(
            f"{brief(self)} has no prior on {symbol}: give it one with .integrate or .sum_over"
        )

    # The routes are reached through these, which deal with no data and with random names.

    def _evidence(self, seen: Seen, summed: bool = False) -> Value:
        definition = self.definition
        if seen.only_totals:
            return self._law_of(Species(seen.n)).probability(seen.k)
        if not (summed and seen.k):
            return definition.with_names(self._probability, seen)
        found = self._all_orders(seen) if definition.exchangeable else self._probability(seen, True)
        return sums.require_probability(found) if definition.from_user else found

    def _all_orders(self, seen: Seen) -> Value:
        """The probability of all the histories with these counts, which are equally likely."""
        definition = self.definition
        if not seen.named and definition.gibbs_weights:
            return definition.gibbs_weights.sampling_formula(seen.shape)
        if seen.named and (urn := definition.named_urn) and urn.diffuse == ZERO:
            return UrnStatistics(urn).counts_probability(seen)
        if seen.named and definition.averaged:
            return self._probability(seen, summed=True)
        categories = definition.categories
        return self._evidence(seen) * seen.histories(categories.t if categories else None)

    def _next(self, seen: Seen) -> Row:
        if not seen.counts:
            return [ONE]
        if not (seen.named and self.definition.sequences is None):
            return self._predict(seen)
        t = self.definition.require_categories("predict").t
        *old, new = self._next(seen.unnamed())
        if seen.k == len(seen.counts):
            return [*old, new]
        share, species = new / (t - seen.k), iter(old)
        row = [share if count == 0 else next(species) for count in seen.counts]
        return [*row, share * (t - len(seen.counts))]

    def _drawn(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        from exchangeable.sampling import forget_names, from_values

        definition = self.definition
        if names and definition.sequences is None:
            t: Any = definition.require_categories("sample_sequence").t
            return from_values.with_random_names(self._draw(n, size, rng, False), t, rng)
        if not names and definition.partitions is None:
            return forget_names(self._draw(n, size, rng, True))
        return self._draw(n, size, rng, names)

    def _can_produce(self, seen: Seen) -> bool:
        return not seen.k or self._possible(self.definition.as_read(seen))

    def _require_possible(self, seen: Seen) -> None:
        if not self._can_produce(seen):
            raise sums.ImpossibleData(seen)

    def _statistic(self, statistic: Statistic) -> LazyLaw[int]:
        if statistic.n == 0:
            return listing.NOTHING
        if isinstance(statistic, NewSpecies):
            statistic = replace(statistic, seen=self.definition.as_read(statistic.seen))
        return self._law_of(statistic)

    def _answer_evidence(self, seen: Seen, summed: bool = False) -> Any:
        return answer(lambda: self._evidence(seen, summed), self._digits)

    def _answer_next(self, seen: Seen) -> list[Any]:
        return answers(lambda: self._next(seen), self._digits)

    def _law(self, law: LazyLaw[T], name: str, method: str, *arguments: Any) -> Distribution[T]:
        recipe = methodcaller(method, *arguments), (self,)
        law = replace(law, name=name or law.name, recipe=recipe)
        return Distribution._from_formulas(law, self._digits)

    def _sampled(self, n: Any, size: Any, rng: Generator, names: bool = False) -> Any:
        import numpy as np

        n, rows = to_integer(n, "n"), 1 if size is None else to_integer(size, "size")
        self._needs_numbers("sampling")
        cheaper = "Use a smaller n, or draw in batches"
        require("This sample", cheaper, memory=4 * max(n, 1) * max(rows, 1))
        return self._drawn(n, rows, rng, names) if n and rows else np.zeros((rows, n), np.int32)

    def _latex_formulas(self) -> str | None:
        if (rule := self.definition.rational_rule) is None:
            return None
        old, new = (latex_rule(for_users(x)) for x in (rule.old, rule.new))
        return rf"P(\text{{species }} j) = {old},\quad P(\text{{new}}) = {new}"

    # What users ask.

    @cached_property
    def definition(self) -> Definition:
        """The model's processes and formulas, which are all that a check reads."""
        found = self._define()
        categories, labels = found.categories, self._labels
        if categories and labels:
            categories = categories._replace(labels=labels, predicted=len(labels))
        return replace(found, categories=categories, digits=self._digits)

    @property
    def rule(self) -> tuple[Expr, Expr] | None:
        """The rule of succession as the pair (old, new) in n_j, n and k, or None if it is not one.

        Examples:
            >>> ex.Ewens(theta).rule
            (n_j/(n + theta), theta/(n + theta))
        """
        if (rule := self.definition.rational_rule) is None:
            return None
        if clashes := set(map(str, COUNTS[:3])) & set(map(str, self.free_symbols)):
            raise ValueError(
                f"a rule is written in n_j, n and k, so the parameter {min(clashes)} would be "
                "mistaken for a count: rename it with .subs"
            )
        return for_users(rule.old), for_users(rule.new)

    def predict(self, counts: Any = ()) -> Prediction:
        """The rule of succession: the probabilities of the next observation.

        Args:
            counts: What has been seen. They may be symbols, where the model has a closed form.

        Examples:
            >>> ex.Laplace(2).predict([3, 1])
            Prediction(old=(2/3, 1/3), new=0)
            >>> ex.Ewens(1).predict({"wren": 3, "robin": 1})
            Prediction(old={'wren': 3/5, 'robin': 1/5}, new=1/5)
        """
        seen, keys, listed = data.read_for_prediction(self.definition, counts)
        *old, new = self._answer_next(seen)
        if len(old) < len(listed):
            species, [zero] = iter(old), answers(lambda: [ZERO], self._digits)
            old = [zero if count == 0 else next(species) for count in listed]
        if keys is not None:
            return Prediction(dict(zip(keys, old, strict=True)), new)
        index = series_labels(counts)
        if index is None or index == list(range(len(old))) or len(set(index)) != len(old):
            return Prediction(tuple(old), new)
        in_order = InOrder(old)
        in_order.labels = index
        return Prediction(in_order, new)

    def eppf(self, counts: Any) -> Any:
        """The exchangeable partition probability function: the probability of one set partition.

        Args:
            counts: Its block sizes, or the `SetPartition` itself.

        Examples:
            >>> ex.Laplace(3).eppf([2, 1])
            1/5
        """
        seen = data.read_sizes(counts)
        return self._answer_evidence(seen)

    def sampling_formula(self, counts: Any) -> Any:
        r"""The probability of a partition vector: of all the set partitions with these sizes.

        $$\frac{n!}{\prod_r r!^{a_r} a_r!} \, \operatorname{eppf}(n_1, \dots, n_k)$$

        Args:
            counts: The block sizes.

        Examples:
            >>> ex.Laplace(3).sampling_formula([2, 1])
            3/5
        """
        seen = Seen.of_shape(data.read_sizes(counts).shape)
        if len(seen.shape) > 1 and not all(isinstance(r, int) for r, _ in seen.shape):
            raise ValueError(
                "sampling_formula depends on which counts are equal, and symbols do not say: "
                "give numbers, or use eppf"
            )
        return self._answer_evidence(seen, summed=True)

    def sequence_probability(self, outcomes: Iterable[Any]) -> Any:
        """The probability of one sequence of named categories.

        Args:
            outcomes: The categories in order, by their numbers from 0 or by their labels.

        Examples:
            >>> ex.Laplace(3).sequence_probability([0, 0, 1])
            1/30
        """
        categories = self.definition.require_categories("sequence_probability")
        seen = Seen.of_history(data.read_outcomes(categories, outcomes), names=True)
        return self._answer_evidence(seen)

    def counts_probability(self, counts: Any) -> Any:
        """The probability of one frequency vector of named categories, in any order of arrival.

        Args:
            counts: The count of each category.

        Examples:
            >>> ex.Laplace(3).counts_probability([2, 1, 0])
            1/10
        """
        seen = data.read_frequencies(self.definition, counts)
        return self._answer_evidence(seen, True) if seen else answer(lambda: ZERO, self._digits)

    def discovery(self, m: Any = 0) -> Any:
        """The chance that the observation after m more is of a species not seen before it.

        Args:
            m: How many observations come first.

        Examples:
            >>> ex.Ewens(theta).given([3, 1]).discovery(2)
            theta/(theta + 6)
        """
        size = to_count(m, "m")
        before, after = (self._statistic(NewSpecies(x, Seen())) for x in (size, whole(size + 1)))
        return answer(lambda: after.raw_moment(1) - before.raw_moment(1), self._digits)

    def partitions(self, n: int) -> Distribution[SetPartition]:
        """The law of the set partition of n observations.

        Args:
            n: The number of observations.

        Examples:
            >>> ex.Ewens(1).partitions(3).pmf([[1, 3], [2]])
            1/6
        """
        return self._law(listing.partitions(self, to_integer(n, "n")), "", "partitions", n)

    def abundances(self, n: int, k: int | None = None) -> Distribution[Abundances]:
        """The law of the partition vector of n observations.

        Args:
            n: The number of observations.
            k: Condition on this number of species. Under a model of Gibbs type, that law answers
                at any size.

        Examples:
            >>> ex.Ewens(theta).abundances(4, k=2).pmf([2, 2])
            3/11
            >>> ex.Ewens(1).abundances(10).pmf(ex.Abundances.from_vector((2, 1, 2)))
            1/72
        """
        size = to_integer(n, "n")

        def joint_moment(orders: Orders) -> Value:
            return self._statistic(FallingAbundances(size, orders)).raw_moment(1)

        law = listing.abundances(self, size)
        if k is not None:
            species = to_integer(k, "k", least=1)
            if species > size or not self._can_produce(Seen.of_totals(size, species)):
                raise ValueError(f"k = {species} species among n = {size} have probability 0")
            law = listing.given_species(self, law, size, species)
            return self._law(law, "", "abundances", n, k)
        law = replace(law, coordinates=range(1, size + 1), joint_moment=joint_moment)
        return self._law(law, "", "abundances", n)

    def sequences(self, n: int) -> Distribution[Any]:
        """The law of the sequence of n named outcomes: Carnap's state descriptions.

        Args:
            n: The number of observations.

        Examples:
            >>> ex.Laplace(2).sequences(2).items()
            [((0, 0), 1/3), ((0, 1), 1/6), ((1, 0), 1/6), ((1, 1), 1/3)]
        """
        return self._law(listing.sequences(self, to_integer(n, "n")), "", "sequences", n)

    def frequencies(self, n: int) -> Distribution[tuple[int, ...]]:
        """The law of the frequency vector of n outcomes: Carnap's structure descriptions.

        Args:
            n: The number of observations.

        Examples:
            >>> ex.Laplace(2).given([3, 1]).frequencies(2).items()
            [((2, 0), 10/21), ((1, 1), 8/21), ((0, 2), 1/7)]
        """
        return self._law(listing.frequencies(self, to_integer(n, "n")), "", "frequencies", n)

    def species(self, n: Any) -> Distribution[int]:
        """The law of the number of species among n observations.

        Args:
            n: The number of observations. It may be a symbol where there is a closed form.

        Examples:
            >>> ex.Ewens(1).species(4).pmf(2)
            11/24
        """
        return self._law(self._statistic(Species(to_count(n, "n"))), "species", "species", n)

    def new_species(self, m: Any, given: Any = ()) -> Distribution[int]:
        """The law of the number of species in m more observations that are not in the data.

        Args:
            m: The number of further observations.
            given: Counts seen so far, besides any that the model has been `given`.

        Examples:
            >>> ex.Ewens(1).given([3, 1]).new_species(2).mean()
            11/30
        """
        size, seen = to_count(m, "m"), data.read_data(self.definition, given).seen
        if seen.k:
            self.predict(given)  # It refuses data that the model cannot produce.
        law = self._statistic(NewSpecies(size, seen))
        return self._law(law, "new species", "new_species", m, given)

    def species_seen(self, r: Any, n: Any) -> Distribution[int]:
        """The law of a_r, the number of species seen exactly r times among n observations.

        Args:
            r: The count.
            n: The number of observations.

        Examples:
            >>> ex.Ewens(theta).species_seen(1, n).mean()
            n*theta/(n + theta - 1)
        """
        times, size = to_count(r, "r", least=1), to_count(n, "n")
        if isinstance(size, int) and isinstance(times, int) and size < times:
            law = listing.NOTHING
        else:
            law = self._statistic(SpeciesSeen(size, times))
        if times == 1 and isinstance(size, int):
            law = without(law, size - 1)
        name = f"species seen {'once' if times == 1 else f'{brief(r)} times'}"
        return self._law(law, name, "species_seen", r, n)

    def largest_block(self, n: int) -> Distribution[int]:
        """The law of the largest count among n observations.

        Args:
            n: The number of observations.

        Examples:
            >>> ex.Ewens(1).largest_block(4).mean()
            67/24
        """
        law = self._statistic(LargestBlock(to_integer(n, "n")))
        return self._law(law, "largest block", "largest_block", n)

    def count(self, j: Any, n: Any) -> Distribution[int]:
        """The law of one category's count among n observations.

        Args:
            j: The category, by its number from 0 or by its label.
            n: The number of observations. It may be a symbol.

        Examples:
            >>> ex.Laplace(2).given([3, 1]).count(0, n).mean()
            2*n/3
        """
        law = CategoryCount(to_count(n, "n"), data.read_category(self.definition, j, "count"))
        return self._law(self._statistic(law), f"count of {j}", "count", j, n)

    def chance(self, j: Any) -> Any:
        """The law of one category's limiting frequency: de Finetti's mixing measure.

        Args:
            j: The category, by its number from 0 or by its label.

        Examples:
            >>> ex.Laplace(2).given([3, 1]).chance(0).mean()
            2/3
        """
        law = self._chance(data.read_category(self.definition, j, "chance"), by_category(()))
        return law._described(f"chance of {j}", self._digits, (methodcaller("chance", j), (self,)))

    def parameter(self, symbol: Any) -> Any:
        """The law of a parameter that has a prior. After `given`, it is the posterior.

        Args:
            symbol: A symbol that was integrated or summed over, or its name.

        Examples:
            >>> prior = ex.Ewens(theta).integrate(theta, theta * sympy.exp(-4 * theta), (0, ex.oo))
            >>> round(prior.given(n=82, k=7).parameter(theta).mean(), 11)
            1.00913445023
        """
        law, name = self._posterior(symbol, Seen()), str(symbol)
        return law._described(name, self._digits, (methodcaller("parameter", symbol), (self,)))

    def posterior(
        self, likelihood: Callable[[SetPartition], Any], n: int
    ) -> Distribution[SetPartition]:
        """The law of the set partition of n items, given data on them.

        Args:
            likelihood: The probability of the data, as a function of the `SetPartition`.
            n: The number of items.

        Examples:
            >>> ex.Ewens(1).posterior(lambda partition: partition.k == 2, 3).pmf([[1, 2], [3]])
            1/3
        """
        return listing.posterior(self.partitions(n), likelihood)

    def sample(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """A random `SetPartition`, or with `size` an array of labels with one draw a row.

        Args:
            n: The number of observations.
            size: The number of draws.
            seed: Anything that ``numpy.random.default_rng`` takes.

        Examples:
            >>> ex.Ewens(1).sample(5, size=100, seed=1).shape
            (100, 5)
        """
        labels = self._sampled(n, size, _generator(seed))
        return labels if size is not None else from_labels(tuple(labels[0].tolist()))

    def sample_sequence(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """A random tuple of named outcomes, or with `size` an array with one draw a row.

        Args:
            n: The number of observations.
            size: The number of draws.
            seed: Anything that ``numpy.random.default_rng`` takes.

        Examples:
            >>> ex.Multinomial([0, 1]).named("HT").sample_sequence(3)
            ('T', 'T', 'T')
        """
        categories = self.definition.require_categories("sample_sequence")
        outcomes = self._sampled(n, size, _generator(seed), names=True)
        if size is None:
            return data.labelled(categories, outcomes[0].tolist())
        return data.labelled_array(categories, outcomes)

    def sample_permutation(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """The Chinese restaurant's seating: entry i is the neighbour of customer i, from 0.

        The cycles of the permutation are the blocks of a random partition.

        Args:
            n: The number of customers.
            size: The number of draws.
            seed: Anything that ``numpy.random.default_rng`` takes.

        Examples:
            >>> sorted(ex.Ewens(1).sample_permutation(4, seed=1))
            [0, 1, 2, 3]
        """
        from exchangeable.sampling import seat

        rng = _generator(seed)
        seating = self._sampled(n, size, rng)
        seating = seat(seating, rng) if seating.size else seating
        return seating if size is not None else tuple(seating[0].tolist())

    def given(self, counts: Any = None, *, n: Any = None, k: Any = None) -> Model:
        """The model of the further observations, after these.

        Named categories stay as they are. Otherwise the species seen become the categories
        0, ..., k − 1. `new_species` and `discovery` count what is not in the data, and every other
        law counts the further observations alone.

        Args:
            counts: The data. They may be symbols, and they add to any given before.
            n: With `k` and in place of counts, the number of observations.
            k: The number of species. Only what n and k determine is then answered.

        Examples:
            >>> m = sympy.Symbol("m", positive=True, integer=True)
            >>> ex.Laplace(2).given([n, 0]).counts_probability([m, 0])
            (n + 1)/(m + n + 1)
            >>> ex.PitmanYor(1, "1/2").given(n=10, k=4).discovery()
            3/11
        """
        return Model._derivation("given")(self, counts, n, k)

    def named(self, labels: Iterable[Hashable]) -> Self:
        """The same model, with labels for its categories in arguments and results.

        Args:
            labels: One for each category. A string gives one for each letter.

        Examples:
            >>> coin = ex.Laplace(2).named("HT")
            >>> coin.sequence_probability("HHT"), coin.predict({"H": 3})["T"]
            (1/12, 1/5)
        """
        categories = self.definition.require_categories("named")
        return self._with(_labels=data.read_labels(categories, labels))

    def symmetrized(self) -> Model:
        """The model averaged over all renamings of its categories.

        Examples:
            >>> ex.Multinomial(["1/3", "2/3"]).symmetrized().predict([1, 0]).old
            (5/9, 4/9)
        """
        categories = self.definition.require_categories("symmetrized")
        unchanged = categories.alike or categories.open_ended
        return self if unchanged else Model._derivation("symmetrized")(self)

    def integrate(self, symbol: Any, density: Any, interval: Any) -> Model:
        r"""The mixture under a prior density on a parameter, or a joint one on several.

        $$P(A) = \int P_x(A) \, \pi(x) \, dx \Big/ \int \pi(x) \, dx$$

        Args:
            symbol: The parameter, or a list of them with the outermost first.
            density: The prior density π, which need not be normalized.
            interval: Its range (a, b), or a list of ranges.

        Examples:
            >>> p = sympy.Symbol("p")
            >>> ex.Multinomial([p, 1 - p]).integrate(p, p * (1 - p), (0, 1)).predict([3, 1]).old
            (5/8, 3/8)
        """
        return Model._derivation("integrate")(self, symbol, density, interval)

    def sum_over(self, symbol: Any, weight: Any, interval: Any) -> Model:
        r"""The mixture under a prior on a whole parameter.

        $$P(A) = \sum_x P_x(A) \, w(x) \Big/ \sum_x w(x)$$

        Args:
            symbol: The parameter.
            weight: The prior weight w, which need not be normalized.
            interval: Its least and greatest values (a, b), where b may be `oo`.

        Examples:
            >>> ex.Laplace(t).sum_over(t, 1, (1, 3)).eppf([2])
            13/18
        """
        return Model._derivation("sum_over")(self, symbol, weight, interval)


def _generator(seed: Any) -> Generator:
    from numpy.random import default_rng

    return default_rng(seed)


def require_model(model: Any, name: str = "model") -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"{name} must be a model, such as ex.Ewens(1), got {brief(model)}")
    return model
