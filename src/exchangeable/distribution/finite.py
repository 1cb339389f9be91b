"""`Distribution`: a finite exact law, computed only as far as a question needs."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import combinations
from math import isqrt
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import sympy
from flint import arb, fmpq

from exchangeable.distribution import vectors
from exchangeable.distribution.lazy_law import (
    DOUBLE_BITS,
    DOUBLE_DIGITS,
    LazyLaw,
    Pairs,
    grouped,
    unchanged,
)
from exchangeable.distribution.quantiles import quantile
from exchangeable.distribution.summaries import Summaries
from exchangeable.numbers.answers import answer, answers
from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.constants import NeedsValue
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_expression, to_integer, to_value
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, to_operand
from exchangeable.numbers.rounding import round_ball
from exchangeable.numbers.signs import negative, whole_part
from exchangeable.numbers.special import nonzero, power
from exchangeable.numbers.values import ONE, ZERO, Value, enclose, equal, is_zero, total
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.counting import stirling1
from exchangeable.partitions.set_partition import SetPartition

if TYPE_CHECKING:
    from numpy.random import Generator

    from exchangeable.display.tabular import Table

T = TypeVar("T", bound=Hashable)
_OUTCOMES_ECHOED = 30
_BITS_DRAWN = 128
_Number = numbers.Number | sympy.Expr


class Distribution(Summaries, Generic[T]):
    """A law on finitely many outcomes. Models return these, and ``Distribution({x: p})`` is one.

    Answers are SymPy expressions, or `Real` enclosures for a numeric model.

    Args:
        probabilities: Each outcome's probability. They must sum to 1.
        name: What the outcomes are, as a column's header.

    Examples:
        >>> ex.Distribution({0: "1/4", 2: "3/4"}).mean()
        3/2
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
    def _from_formulas(cls, formulas: LazyLaw[T], digits: int | None = None) -> Distribution[T]:
        """A lazy law. With `digits`, its formulas run under a working precision."""
        law = object.__new__(cls)
        law._formulas, law._digits = formulas, digits
        return law

    def pmf(self, x: Any) -> Any:
        """The probability of one outcome.

        $$P(X = x)$$

        Args:
            x: An outcome. For a law on the integers it may be a symbol.

        Examples:
            >>> ex.Ewens(theta).species(3).pmf(1)
            2/((theta + 1)*(theta + 2))
        """
        outcome = self._formulas.read(x)
        if self._formulas.read is unchanged and isinstance(x, _Number | Real | str):
            outcome = self._equal_number(x)
        return self._probability(lambda: self._formulas.probability(outcome))

    def _probability(self, compute: Callable[[], Value]) -> Any:
        """A few digits are first sought in doubles."""
        law = self._formulas
        if self._digits and self._digits <= DOUBLE_DIGITS and law.bounds and not law.by_quadrature:
            with working_precision(DOUBLE_BITS):
                ball = enclose(compute())
            if round_ball(ball, self._digits):
                return Real.from_ball(ball, self._digits)
        return answer(compute, self._digits)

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
        r"""The distribution function.

        $$P(X \le x)$$

        Args:
            x: A number or an infinity. For a law on the integers, a whole symbol gives a sum.

        Examples:
            >>> ex.Ewens(1).species(3).cdf(2)
            5/6
        """
        return self._tail(x, upper=False)

    def sf(self, x: Any) -> Any:
        """The upper tail, with full relative precision however small it is.

        $$P(X > x)$$

        Args:
            x: A number or an infinity. For a law on the integers, a whole symbol gives a sum.

        Examples:
            >>> ex.Ewens(1).numeric(5).species(1000).sf(100)
            4.4239e-95
        """
        return self._tail(x, upper=True)

    def _tail(self, x: Any, upper: bool) -> Any:
        if self._formulas.bounds is not None:
            if isinstance(x, sympy.Expr) and x.free_symbols and x.is_integer:
                least = self._formulas.bounds[0]
                i = sympy.Dummy("i", integer=True, **{"positive" if least else "nonnegative": True})
                below = sympy.Sum(self.pmf(i), (i, least, x))
                below = sympy.Piecewise((below, x >= least), (0, True))
                return 1 - below if upper else below
            cut = _floor(x)
            return self._probability(lambda: self._formulas.tail(cut, upper))
        edge = x if isinstance(x, Real) else to_expression(x, "x", infinite=True)
        return self.expect(lambda outcome: bool(edge < to_sympy(self._number(outcome))) == upper)

    def moment(self, r: int) -> Any:
        """A moment about 0.

        $$E X^r$$

        Args:
            r: A whole number.

        Examples:
            >>> ex.Ewens(1).species(3).moment(2)
            23/6
        """
        r = to_integer(r, "r")
        return answer(lambda: self._moment(r), self._digits)

    def _moment(self, r: int) -> Value:
        if self._formulas.bounds is not None:
            return self._formulas.raw_moment(r)
        return total(p * power(self._number(x), r) for x, p in self._formulas.all_pairs())

    def factorial_moment(self, order: int | Mapping[int, int]) -> Any:
        r"""The mean of a falling factorial, or for a law on vectors of a product of them.

        $$E \prod_i X_i (X_i - 1) \cdots (X_i - m_i + 1)$$

        Args:
            order: A whole number. For abundances it is `{r: order}`, and for frequencies
                `{category: order}`.

        Examples:
            >>> ex.Ewens(2).abundances(10).factorial_moment({1: 1, 2: 1})
            16/11
        """
        if not isinstance(order, Mapping):
            r = to_integer(order, "order")
            return answer(lambda: _falling_moment(self._moment, r), self._digits)
        places = self._formulas.coordinates
        first = places.start if places else 0
        orders = {
            to_integer(i, "a key of order", least=first): to_integer(m, "an order")
            for i, m in order.items()
        }
        orders = {i: m for i, m in orders.items() if m}
        if places is not None and first == 0 and max(orders, default=0) >= places.stop:
            raise ValueError(f"the keys of order must be categories from 0 to {places.stop - 1}")
        return answer(lambda: self._formulas.factorial_moment(orders), self._digits)

    def mean(self) -> Any:
        """The mean. For frequencies or abundances it is a tuple, with each entry's mean.

        $$E X$$

        Examples:
            >>> ex.Ewens(1).species(3).mean()
            11/6
            >>> ex.Dirichlet([1, 2, 3]).frequencies(12).mean()
            (2, 4, 6)
        """
        if self._formulas.bounds is None and (
            self._formulas.coordinates is not None
            or isinstance(self.support()[0], tuple | Abundances)
        ):
            return tuple(answers(lambda: vectors.means(self._formulas), self._digits))
        return self.moment(1)

    def variance(self) -> Any:
        """The variance of a law on numbers.

        $$E X^2 - (E X)^2$$

        Examples:
            >>> ex.Ewens(theta).species(2).variance()
            theta/(theta + 1)**2
        """
        return answer(lambda: self._moment(2) - self._moment(1) ** 2, self._digits)

    def covariance(self) -> Any:
        r"""The covariances of a law on vectors: a SymPy matrix, or an array of `Real`.

        $$E X_i X_j - E X_i \, E X_j$$

        Examples:
            >>> ex.Laplace(2).frequencies(6).covariance()
            Matrix([
            [ 4, -4],
            [-4,  4]])
        """
        return self._matrix(lambda: vectors.covariances(self._formulas))

    def _matrix(self, entries: Callable[[], Sequence[Value]]) -> Any:
        flat = answers(entries, self._digits)
        side = isqrt(len(flat))
        if not self._digits:
            return sympy.ImmutableMatrix(side, side, flat)
        import numpy as np

        return np.array(flat, object).reshape(side, side)

    def _quantiles(self, *levels: fmpq) -> list[Any]:
        law: LazyLaw[Any] = self._formulas
        with _needing_numbers("a quantile"):
            if law.bounds is None:
                return self._quantiles_by_rank(levels)
            least, greatest = law.bounds
            if not isinstance(greatest, int):
                raise NeedsValue
            return [quantile(law, least, greatest, q) for q in levels]

    def _quantiles_by_rank(self, levels: Sequence[fmpq]) -> list[Any]:
        numbers = {x: to_sympy(self._number(x)) for x in self.support()}
        if any(number.free_symbols for number in numbers.values()):
            raise NeedsValue
        ranked, last = sorted(numbers, key=numbers.__getitem__), len(numbers) - 1
        ranks = LazyLaw(
            "rank", lambda: enumerate(map(self._formulas.probability, ranked)), bounds=(0, last)
        )
        return [ranked[quantile(ranks, 0, last, q)] for q in levels]

    def sample(self, size: int | None = None, seed: Any = None) -> Any:
        """A random outcome, or with `size` a list of independent ones.

        Args:
            size: How many to draw.
            seed: A whole number, or a NumPy `Generator`.

        Examples:
            >>> ex.Distribution({"H": 1, "T": 0}).sample(3, seed=1)
            ['H', 'H', 'H']
        """
        import numpy as np

        count = 1 if size is None else to_integer(size, "size")
        require("This sample", "Draw in batches", memory=60 * count)
        with _needing_numbers("a sample"):
            drawn = list((self._formulas.draw or self._draw)(count, np.random.default_rng(seed)))
        return drawn[0] if size is None else drawn

    def _draw(self, count: int, rng: Generator) -> list[T]:
        from exchangeable.sampling import draw_indices

        outcomes, balls = zip(*self._formulas.settled_pairs(DEFAULT_DIGITS), strict=True)
        with working_precision(_BITS_DRAWN):
            weights = [(enclose(p) * 2**_BITS_DRAWN).mid().floor().fmpq() for p in balls]
        return [outcomes[i] for i in draw_indices(weights, count, rng).tolist()]

    def _number(self, outcome: Any) -> Value:
        if not isinstance(outcome, _Number):
            raise TypeError(
                f"outcomes such as {outcome} are not numbers: choose a statistic, "
                "and give it as a function to .expect or .map"
            )
        return to_operand(outcome, "an outcome")

    def expect(self, f: Callable[[T], Any]) -> Any:
        r"""The mean of a function. A predicate gives the probability of its event.

        $$\sum_x f(x) P(X = x)$$

        Args:
            f: A function of one outcome.

        Examples:
            >>> ex.Ewens(1).abundances(4).expect(lambda a: a[1] == 0)
            3/8
        """
        values = {x: to_operand(f(x), f"f({x})") for x in self.support()}
        inexact = any(isinstance(value, arb) for value in values.values())
        return answer(
            lambda: total(p * values[x] for x, p in self._formulas.all_pairs() if x in values),
            self._digits or (DEFAULT_DIGITS if inexact else None),
        )

    def given(self, predicate: Callable[[T], Any]) -> Distribution[T]:
        """The law conditional on an event.

        Args:
            predicate: Whether an outcome is in the event.

        Examples:
            >>> ex.Ewens(1).species(3).given(lambda k: k > 1).pmf(3)
            1/4
        """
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
        return Distribution._from_formulas(formulas, self._digits)

    def map(self, f: Callable[[T], Hashable], name: str = "outcome") -> Distribution[Any]:
        """The law of f(X).

        Args:
            f: A function of one outcome.
            name: What its values are, as a column's header.

        Examples:
            >>> ex.Ewens(1).species(3).map(lambda k: k % 2).items()
            [(0, 1/2), (1, 1/2)]
        """
        images = {x: f(x) for x in self.support()}

        def pairs() -> Pairs[Any]:
            return grouped((images[x], p) for x, p in self._formulas.all_pairs() if x in images)

        formulas = LazyLaw(name, pairs, size=len(set(images.values())))
        return Distribution._from_formulas(formulas, self._digits)

    def co_clustering(self) -> Any:
        """For a law on set partitions, the matrix of P(items i + 1 and j + 1 share a block).

        It is a SymPy matrix, or an array of `Real` for a numeric law.

        Examples:
            >>> ex.Ewens(theta).partitions(3).co_clustering()[0, 1]
            1/(theta + 1)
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

        return self._matrix(entries)

    def support(self) -> list[T]:
        """The outcomes whose probability is not zero.

        Examples:
            >>> ex.Ewens(1).species_seen(1, 3).support()
            [0, 1, 3]
        """
        return [x for x, _ in self._possible_pairs()]

    def _possible_pairs(self) -> Pairs[T]:
        return [(x, p) for x, p in self._formulas.settled_pairs(self._digits) if nonzero(p)]

    def items(self) -> list[tuple[T, Any]]:
        """Each outcome of the support, with its probability.

        Examples:
            >>> ex.Ewens(1).species(3).items()
            [(1, 1/3), (2, 1/2), (3, 1/6)]
        """
        pairs = self._possible_pairs()
        if self._digits:
            return [(x, Real.from_ball(enclose(p), self._digits)) for x, p in pairs]
        probabilities = answers(lambda: [p for _, p in pairs], None)
        return [(x, p) for (x, _), p in zip(pairs, probabilities, strict=True)]

    @property
    def bounds(self) -> tuple[Any, Any] | None:
        """For a law on the integers, two ends between which all of it lies. Otherwise None.

        Examples:
            >>> ex.Ewens(1).species(n).bounds
            (1, n)
        """
        ends = self._formulas.bounds
        return ends and (to_sympy(ends[0]), to_sympy(ends[1]))

    @property
    def name(self) -> str:
        """What the outcomes are, as a column's header.

        Examples:
            >>> ex.Ewens(1).species(3).name
            'species'
        """
        return self._formulas.name

    def table(self, **options: Any) -> Table:
        """The outcomes and their probabilities.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> text = ex.Ewens(1).species(3).table().to_markdown()
        """
        from exchangeable.display.tabular import Table

        return Table([self.name, "probability"], self.items(), **options)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw the pmf on a Matplotlib ``Axes``, and return it.

        Args:
            ax: The axes to draw on, or None for new ones.
            **options: Passed to Matplotlib.

        Examples:
            >>> axes = ex.Ewens(2).species(30).plot()
        """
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


@contextmanager
def _needing_numbers(question: str) -> Iterator[None]:
    try:
        yield
    except NeedsValue:
        raise ValueError(
            f"{question} needs numbers, and this law has symbols in it: give the model's symbols "
            "values with model.subs(...), and use a size that is a number"
        ) from None


def _falling_moment(moment: Callable[[int], Value], r: int) -> Value:
    require("A moment of this order", "Use a smaller order", steps=r**4)
    return total((-1) ** (r - i) * stirling1(r, i) * moment(i) for i in range(r + 1))


def _floor(x: Any) -> int | float:
    """The whole number at which to cut, or an infinity."""
    if type(x) is int:
        return x
    if isinstance(x, float):
        x = sympy.Rational(x) if abs(x) < float("inf") else x
    edge = to_expression(x, "x", infinite=True)
    if edge.is_infinite:
        return float(edge)
    if edge.free_symbols:
        raise ValueError(f"x must be a number, or a symbol declared integer=True, got {brief(x)}")
    return whole_part(to_value(edge, "x"))[0]
