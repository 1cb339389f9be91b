"""`Distribution`: a finite exact law, computed only as far as a question needs."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import sympy
from flint import arb, fmpq

from exchangeable.distribution.lazy_law import LazyLaw, Pairs, grouped, unchanged
from exchangeable.distribution.summaries import Summaries
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_expression, to_integer, to_value
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, answer, answers, to_operand
from exchangeable.numbers.signs import negative, whole_part
from exchangeable.numbers.special import nonzero, power
from exchangeable.numbers.values import ONE, ZERO, Value, equal, is_zero, total
from exchangeable.partitions.set_partition import SetPartition

if TYPE_CHECKING:
    from exchangeable.display.tabular import Table

T = TypeVar("T", bound=Hashable)
_OUTCOMES_ECHOED = 30
_Number = numbers.Number | sympy.Expr


class Distribution(Summaries, Generic[T]):
    """A law on finitely many outcomes. Models return these, and ``Distribution({x: p})`` is one.

    Answers are SymPy expressions, or `Real` enclosures for a numeric model.
    """

    _formulas: LazyLaw[T]
    _digits: int | None

    def __init__(self, probabilities: Mapping[T, Any], name: str = "outcome") -> None:
        if not isinstance(probabilities, Mapping):
            raise TypeError(
                f"a Distribution maps outcomes to probabilities, got {brief(probabilities)}"
            )
        numeric = [p.digits for p in probabilities.values() if isinstance(p, Real)]
        pairs = [
            (x, p.ball if isinstance(p, Real) else to_value(p, f"the probability of {x}"))
            for x, p in probabilities.items()
        ]
        for outcome, probability in pairs:
            if negative(probability):
                raise ValueError(f"the probability of {outcome} is negative")
        self._formulas = LazyLaw(name, lambda: pairs, size=len(pairs))
        self._digits = min(numeric, default=None)
        mass = self.expect(lambda _: 1)
        if 1 not in mass if numeric else not equal(to_value(mass, "the sum"), ONE):
            raise ValueError(f"the probabilities must sum to 1, and these sum to {brief(mass)}")

    @classmethod
    def from_formulas(cls, formulas: LazyLaw[T], digits: int | None = None) -> Distribution[T]:
        """A lazy law. With `digits`, its formulas run under a working precision."""
        law = object.__new__(cls)
        law._formulas, law._digits = formulas, digits
        return law

    def pmf(self, x: Any) -> Any:
        """P(X = x)."""
        outcome = self._formulas.read(x)
        if self._formulas.read is unchanged and isinstance(x, _Number | Real | str):
            outcome = self._equal_number(x)
        return answer(lambda: self._formulas.probability(outcome), self._digits)

    @cached_property
    def _outcomes(self) -> dict[T, Value]:
        return dict(self._formulas.settled_pairs(self._digits))

    def _equal_number(self, x: Any) -> Any:
        """The outcome that is this number in another type, as 0.5 is SymPy's 1/2."""
        outcomes = self._outcomes
        if x in outcomes or not all(isinstance(outcome, _Number) for outcome in outcomes):
            return x
        wanted = to_value(int(x) if isinstance(x, bool) else x, "x")
        for outcome in outcomes:
            if (same := equal(self._number(outcome), wanted)) is None:
                raise Undecided(f"cannot tell whether {brief(x)} is the outcome {brief(outcome)}")
            if same:
                return outcome
        return x

    def cdf(self, x: Any) -> Any:
        """P(X ≤ x)."""
        return self._tail(x, upper=False)

    def sf(self, x: Any) -> Any:
        """P(X > x), with full relative precision however small it is."""
        return self._tail(x, upper=True)

    def _tail(self, x: Any, upper: bool) -> Any:
        if self._formulas.bounds is not None:
            cut = _floor(x)
            return answer(lambda: self._formulas.tail(cut, upper), self._digits)
        edge = x if isinstance(x, Real) else to_expression(x, "x", infinite=True)
        return self.expect(lambda outcome: bool(edge < to_sympy(self._number(outcome))) == upper)

    def moment(self, r: int) -> Any:
        """E[X**r]."""
        r = to_integer(r, "r")
        return answer(lambda: self._moment(r), self._digits)

    def _moment(self, r: int) -> Value:
        if self._formulas.bounds is not None:
            return self._formulas.raw_moment(r)
        return total(p * power(self._number(x), r) for x, p in self._formulas.all_pairs())

    def mean(self) -> Any:
        """E[X]."""
        return self.moment(1)

    def variance(self) -> Any:
        """E[X**2] − E[X]**2."""
        return answer(lambda: self._moment(2) - self._moment(1) ** 2, self._digits)

    def _quantiles(self, *levels: fmpq) -> list[Any]:
        return [
            next(x for x in sorted(self.support()) if self.cdf(x) >= to_sympy(q)) for q in levels
        ]  # type: ignore[type-var]

    def _number(self, outcome: Any) -> Value:
        if not isinstance(outcome, _Number):
            raise TypeError(
                f"outcomes such as {outcome} are not numbers: choose a statistic, "
                "and give it as a function to .expect or .map"
            )
        return to_operand(outcome, "an outcome")

    def expect(self, f: Callable[[T], Any]) -> Any:
        """E[f(X)]. A predicate gives the probability of its event."""
        values = {x: to_operand(f(x), f"f({x})") for x in self.support()}
        inexact = any(isinstance(value, arb) for value in values.values())
        return answer(
            lambda: total(p * values[x] for x, p in self._formulas.all_pairs() if x in values),
            self._digits or (DEFAULT_DIGITS if inexact else None),
        )

    def given(self, predicate: Callable[[T], Any]) -> Distribution[T]:
        """The law conditional on an event."""
        if not callable(predicate):
            raise TypeError(
                f"given needs a function such as lambda x: x > 1, got {brief(predicate)}"
            )
        event = {x for x in self.support() if predicate(x)}

        def pairs() -> Pairs[T]:
            kept = [(x, p) for x, p in self._formulas.all_pairs() if x in event]
            mass = total(p for _, p in kept)
            if is_zero(mass):
                raise ValueError("cannot condition on an event of probability 0")
            return [(x, p / mass) for x, p in kept]

        if not event:
            pairs()
        old = self._formulas
        formulas = LazyLaw(old.name, pairs, old.read, size=len(event), bounds=old.bounds)
        return Distribution.from_formulas(formulas, self._digits)

    def map(self, f: Callable[[T], Hashable], name: str = "outcome") -> Distribution[Any]:
        """The law of f(X)."""
        images = {x: f(x) for x in self.support()}

        def pairs() -> Pairs[Any]:
            return grouped((images[x], p) for x, p in self._formulas.all_pairs() if x in images)

        formulas = LazyLaw(name, pairs, size=len(set(images.values())))
        return Distribution.from_formulas(formulas, self._digits)

    def co_clustering(self) -> Any:
        """For a law on set partitions, the matrix of P(items i + 1 and j + 1 share a block).

        It is a SymPy matrix, or an array of `Real` for a numeric law.
        """
        first = self.support()[0]
        if not isinstance(first, SetPartition):
            raise TypeError("co_clustering needs a law on set partitions, such as partitions(n)")
        n = first.n

        def entries() -> Sequence[Value]:
            # Blocks are far fewer than partitions, so each block's chance is summed first.
            blocks = grouped((b, p) for x, p in self._formulas.all_pairs() for b in x)  # type: ignore[attr-defined]
            shared = dict(grouped((two, p) for b, p in blocks for two in combinations(b, 2)))
            return [
                ONE if i == j else shared.get((min(i, j), max(i, j)), ZERO)
                for i in range(1, n + 1)
                for j in range(1, n + 1)
            ]

        flat = answers(entries, self._digits)
        if not self._digits:
            return sympy.ImmutableMatrix(n, n, flat)
        import numpy as np

        return np.array(flat, object).reshape(n, n)

    def support(self) -> list[T]:
        """The outcomes whose probability is not zero."""
        return [x for x, p in self._formulas.settled_pairs(self._digits) if nonzero(p)]

    def items(self) -> list[tuple[T, Any]]:
        """Each outcome of the support, with its probability."""
        pairs = [(x, p) for x, p in self._formulas.settled_pairs(self._digits) if nonzero(p)]
        probabilities = answers(lambda: [p for _, p in pairs], self._digits)
        return [(x, p) for (x, _), p in zip(pairs, probabilities, strict=True)]

    @property
    def name(self) -> str:
        """What the outcomes are, as a column's header."""
        return self._formulas.name

    def table(self, **options: Any) -> Table:
        """The outcomes and their probabilities. The options are those of `Table`."""
        from exchangeable.display.tabular import Table

        return Table([self.name, "probability"], self.items(), **options)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the pmf on a Matplotlib ``Axes``, and return it."""
        from exchangeable.display import figures

        return figures.pmf(self, ax=ax, **options)

    def _echoed(self) -> Table | None:
        try:
            return self.table() if self._formulas.size <= _OUTCOMES_ECHOED else None
        except TooLarge:
            return None

    def __repr__(self) -> str:
        if (table := self._echoed()) is not None:
            return repr(table)
        return f"<Distribution of {self.name}: ask for .pmf(x), .expect(f), .items() or .table()>"

    def _repr_html_(self) -> str | None:
        table = self._echoed()
        return None if table is None else table._repr_html_()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._formulas.recipe is not None:
            return self._formulas.recipe
        return Distribution, (dict(self.items()), self.name)


def _floor(x: Any) -> int | float:
    """The whole number at which to cut, or an infinity."""
    if isinstance(x, float):
        x = sympy.Rational(x) if abs(x) < float("inf") else x
    edge = to_expression(x, "x", infinite=True)
    if edge.is_infinite:
        return float(edge)
    if edge.free_symbols:
        raise ValueError(f"x must be a number, got {brief(x)}")
    return whole_part(to_value(edge, "x"))[0]
