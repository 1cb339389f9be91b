"""`Model`: every question that a user can put to a model."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from flint import arb

from exchangeable.closed_forms.integer_laws import without
from exchangeable.closed_forms.rational_rule import for_users
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw, Pairs
from exchangeable.histories import sums
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.named import NamedQuestions
from exchangeable.models.base.prediction import Prediction
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_count, to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, answer, answers, to_operand
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import Count, nonzero
from exchangeable.numbers.values import ONE, ZERO, Value, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import set_partition_estimate, shape_estimate
from exchangeable.partitions.seen import Seen, checked_counts, nameless, read_shape
from exchangeable.partitions.set_partition import SetPartition, from_labels


class Model(NamedQuestions):
    """A law on partitions of the times 1, 2, 3, ..., and perhaps on named categories.

    *Counts* are a list, array or Series of counts, a mapping from label to count, an
    `Abundances` or a `SetPartition`.
    """

    @property
    def definition(self) -> Definition:
        """What the checks read."""
        return Definition(self)

    @property
    def rule(self) -> tuple[Any, Any] | None:
        """The pair (old, new) in n_j, n and k, or None if the model has no such rule."""
        rule = self.definition.rational_rule
        return (for_users(rule.old), for_users(rule.new)) if rule else None

    def predict(self, counts: Any = ()) -> Prediction:
        """The rule of succession: the probabilities of the next observation."""
        seen, labels, listed = self._read(counts, or_zero=self._t is not None)

        def row() -> list[Value]:
            found = self._predict(seen) if seen.counts else [ONE]
            if len(seen.counts) == len(listed):
                return list(found)
            species = iter(found)
            return [*(ZERO if count == 0 else next(species) for count in listed), found[-1]]

        *old, new = answers(row, self._digits)
        return Prediction(
            tuple(old) if labels is None else dict(zip(labels, old, strict=True)), new
        )

    def _read(
        self, counts: Any, *, or_zero: bool = False
    ) -> tuple[Seen, list[Hashable] | None, list[Count]]:
        """The data, a mapping's labels, and the counts as listed."""
        data = nameless(counts)
        if isinstance(data, SetPartition):
            return Seen(data.sizes, in_order=True, partition=data), None, list(data.sizes)
        if data is not None:
            return Seen(data.counts), None, list(data.counts)
        labels, listed = checked_counts(counts, or_zero=or_zero)
        if self._t is not None:
            return self._named(counts, labels, listed), labels, listed
        return Seen(tuple(count for count in listed if count != 0), in_order=True), labels, listed

    def eppf(self, counts: Any) -> Any:
        """The probability of one set partition with these block sizes, or of the one given."""
        if isinstance(counts, SetPartition):
            return answer(lambda: self._partition_probability(counts), self._digits)
        shape = read_shape(counts)
        return answer(lambda: self._eppf(shape) if shape else ONE, self._digits)

    def _partition_probability(self, partition: SetPartition) -> Value:
        if self._exchangeable:
            return self._evidence(Seen(partition.sizes))
        return sums.probability_along(self._process(), partition.labels)

    def sampling_formula(self, counts: Any) -> Any:
        """The probability of the partition vector: of all set partitions with these sizes."""
        shape = read_shape(counts)
        listed = type(counts) is not Abundances
        if listed and len(shape) > 1 and not all(isinstance(r, int) for r, _ in shape):
            raise ValueError(
                "sampling_formula depends on which counts are equal, and symbols do not say: "
                "give numbers, or use eppf"
            )
        return answer(lambda: self._sampling_formula(shape) if shape else ONE, self._digits)

    def abundances(self, n: int) -> Distribution[Abundances]:
        """The law of the partition vector of n observations."""
        n = to_integer(n, "n")

        def mass(a: Abundances) -> Value:
            return ZERO if a.n != n else _checked(self._sampling_formula(a.items()))

        formulas = LazyLaw(
            "abundances",
            lambda: self._abundance_pairs(n) if n else [(Abundances({}), ONE)],
            Abundances.from_counts,
            mass if self._exchangeable and n else None,
            shape_estimate(n),
        )
        return self._law(formulas, "abundances", n)

    def partitions(self, n: int) -> Distribution[SetPartition]:
        """The law of the set partition of n observations."""
        n = to_integer(n, "n")

        def mass(partition: SetPartition) -> Value:
            return ZERO if partition.n != n else _checked(self._partition_probability(partition))

        formulas = LazyLaw(
            "partition",
            lambda: self._partition_pairs(n) if n else [(from_labels(()), ONE)],
            _as_partition,
            mass if self._exchangeable else None,
            set_partition_estimate(n),
        )
        return self._law(formulas, "partitions", n)

    def species(self, n: Any) -> Distribution[int]:
        """The law of the number of species among n observations."""
        size = to_count(n, "n")
        formulas = self._new_species(size, Seen()) if size != 0 else _NOTHING
        return self._law(replace(formulas, name="species"), "species", n)

    def new_species(self, m: Any, given: Any = ()) -> Distribution[int]:
        """The law of the number of species that are new in m more observations."""
        size, seen = to_count(m, "m"), self._read(given)[0]
        if seen.k:
            self.predict(given)  # It refuses data that the model cannot produce.
        formulas = self._new_species(size, seen) if size != 0 else _NOTHING
        return self._law(replace(formulas, name="new species"), "new_species", m, given)

    def species_seen(self, r: int, n: Any) -> Distribution[int]:
        """The law of a_r, the number of species seen exactly r times among n observations."""
        r, size = to_integer(r, "r", least=1), to_count(n, "n")
        formulas = _NOTHING if isinstance(size, int) and size < r else self._species_seen(r, size)
        if r == 1 and isinstance(size, int):
            formulas = without(formulas, size - 1)
        name = f"species seen {'once' if r == 1 else f'{brief(r)} times'}"
        return self._law(replace(formulas, name=name), "species_seen", r, n)

    def largest_block(self, n: int) -> Distribution[int]:
        """The law of the largest count among n observations."""
        n = to_integer(n, "n")
        formulas = self._largest_block(n) if n else _NOTHING
        return self._law(replace(formulas, name="largest block"), "largest_block", n)

    def posterior(
        self, likelihood: Callable[[SetPartition], Any], n: int
    ) -> Distribution[SetPartition]:
        """The law of the set partition of n items, given data with this likelihood."""
        prior = self.partitions(n)
        weights = {x: to_operand(likelihood(x), f"the likelihood of {x}") for x in prior.support()}
        for partition, weight in weights.items():
            if negative(weight):
                raise ValueError(f"the likelihood of {partition} is negative: is it a logarithm?")
        if not any(map(nonzero, weights.values())):
            raise ValueError("the likelihood is 0 for every partition that the model allows")

        def pairs() -> Pairs[SetPartition]:
            joint = [(x, p * weights[x]) for x, p in prior._formulas.all_pairs() if x in weights]
            scale = ONE / total(p for _, p in joint)
            return [(x, p * scale) for x, p in joint]

        inexact = any(isinstance(weight, arb) for weight in weights.values())
        formulas = LazyLaw("partition", pairs, _as_partition, size=len(weights))
        digits = self._digits or (DEFAULT_DIGITS if inexact else None)
        return Distribution.from_formulas(formulas, digits)

    def sample(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """A random `SetPartition` of n, or with `size` an array of labels with one draw a row."""
        labels = self._sampled(self._draw, n, size, seed)
        return labels if size is not None else from_labels(tuple(labels[0].tolist()))

    def sample_permutation(self, n: int, size: int | None = None, seed: Any = None) -> Any:
        """The Chinese restaurant's seating: entry i is the neighbour of customer i, from 0.

        The cycles of the permutation are the blocks of a random partition.
        """
        from exchangeable.sampling import seat

        seating = self._sampled(lambda *of: seat(self._draw(*of), of[-1]), n, size, seed)
        return seating if size is not None else tuple(seating[0].tolist())

    def symmetrized(self) -> Model:
        """The model averaged over all renamings of its categories."""
        from exchangeable.models.base.symmetric import Symmetrized

        t = self._categories("symmetrized")
        return self if self._alike or self._open_ended else Symmetrized(self, to_sympy(t))

    def integrate(self, symbol: Any, density: Any, interval: tuple[Any, Any]) -> Model:
        """The mixture over a parameter with this prior density, which need not be normalized."""
        from exchangeable.models.derived.integrated import Integrated

        return Integrated(self, symbol, density, interval)


_NOTHING: LazyLaw[int] = LazyLaw("", lambda: [(0, ONE)], bounds=(0, 0))


def _checked(probability: Value) -> Value:
    sums.refuse_negative([probability])
    return probability


def _as_partition(x: Any) -> SetPartition:
    return x if isinstance(x, SetPartition) else SetPartition(x)


def require_model(model: Any, name: str = "model") -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"{name} must be a model, such as ex.Ewens(1), got {brief(model)}")
    return model
