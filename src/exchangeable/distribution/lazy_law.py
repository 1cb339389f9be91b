"""What is known about a finite law. Whatever is not given is summed from its pairs."""

from __future__ import annotations

import contextlib
import numbers
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeAlias, TypeVar

import sympy

from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import InexactFloat, to_count, to_expression
from exchangeable.numbers.precision import current_precision, working_precision
from exchangeable.numbers.real import refine_all, to_operand
from exchangeable.numbers.signs import whole_part
from exchangeable.numbers.special import Count, falling, nonzero, power
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, enclose, product, total
from exchangeable.partitions.abundances import Abundances

if TYPE_CHECKING:
    from numpy.random import Generator

T = TypeVar("T", bound=Hashable)
P = ParamSpec("P")
R = TypeVar("R")
Pairs: TypeAlias = list[tuple[T, Value]]
Orders: TypeAlias = Mapping[int, int]

_MOST_REMEMBERED = 256
DOUBLE_BITS = 53
"""At this working precision a law may answer from a table of doubles with a bound on its error."""
ROUGH_BITS = 50
"""At this one the bound may be absolute, so that a far tail need not be told from 0."""
DOUBLE_DIGITS = 10
_SPARE_BITS = 7
_TABLES_KEPT = 3


def unchanged(x: Any) -> Any:
    return x


@dataclass
class LazyLaw(Generic[T]):
    """The callables compute on `Value`s, and may return balls under a working precision."""

    name: str
    pairs: Callable[[], Iterable[tuple[T, Value]]]
    """Each outcome once, with its probability."""
    read: Callable[[Any], Any] = unchanged
    """A user's value as an outcome."""
    mass: Callable[[T], Value] | None = None
    size: float = inf
    """At most how many outcomes there are. Only a small law is computed to be echoed."""
    bounds: tuple[int, Count] | None = None
    """The least and greatest outcome, for a law on the integers."""
    moment: Callable[[int], Value] | None = None
    at_most: Callable[[int], Value] | None = None
    above: Callable[[int], Value] | None = None
    formula: Callable[[Value], Value] | None = None
    """The probability of an outcome in symbols, right at every whole number from the least on."""
    coordinates: range | None = None
    """For a law on vectors: the categories, or the sizes r of abundances."""
    joint_moment: Callable[[Orders], Value] | None = None
    """The mean of the product of X_i (X_i − 1) ... (X_i − order + 1), for orders of at least 1."""
    draw: Callable[[int, Generator], Sequence[T]] | None = None
    """This many independent outcomes."""
    recipe: tuple[Any, ...] | None = None
    """A function and arguments that make this law again, so that pickling computes nothing."""
    by_quadrature: bool = False
    """If so, the precision of doubles gives too few digits to be worth a try."""
    _known: dict[int, dict[T, Value]] = field(default_factory=dict, init=False)
    _settled: dict[int, Pairs[T]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.tail, self.raw_moment = remembered(self._tail), remembered(self._raw_moment)
        if self.bounds is not None:
            self.read = _whole_outcome
            least, greatest = self.bounds
            if isinstance(greatest, int):
                self.size = min(self.size, greatest - least + 1)

    def _table(self) -> dict[T, Value]:
        precision = current_precision()
        table = self._known.get(precision)
        if table is None:
            table = dict(self.pairs())
            self._known = dict([*self._known.items(), (precision, table)][-_TABLES_KEPT:])
        return table

    def all_pairs(self) -> Iterable[tuple[T, Value]]:
        return self._table().items()

    def settled_pairs(self, digits: int | None) -> Pairs[T]:
        """The pairs exactly, or as balls with this many certain digits."""
        if digits is None:
            return list(self.all_pairs())
        if digits not in self._settled:
            self._settled[digits] = self._pairs_in_doubles(digits) or self._refined_pairs(digits)
        return self._settled[digits]

    def _pairs_in_doubles(self, digits: int) -> Pairs[T] | None:
        if digits > DOUBLE_DIGITS or self.bounds is None:
            return None
        with working_precision(DOUBLE_BITS):
            balls = [(x, enclose(p)) for x, p in self.all_pairs()]
        accuracy = min(ball.rel_accuracy_bits() for _, ball in balls)
        return list(balls) if accuracy >= digits * 10 // 3 + _SPARE_BITS else None

    def _refined_pairs(self, digits: int) -> Pairs[T]:
        outcomes: list[T] = []

        def probabilities() -> list[Value]:
            table = self._table()
            if not outcomes:
                outcomes.extend(table)
            return [table.get(outcome, ZERO) for outcome in outcomes]

        balls = [real.ball for real in refine_all(probabilities, digits)]
        return list(zip(outcomes, balls, strict=True))

    def probability(self, outcome: Any) -> Value:
        if self.bounds is not None:
            least, greatest = self.bounds
            if isinstance(outcome, Ratio):
                return self._in_symbols(outcome, least)
            if outcome is None or outcome < least:
                return ZERO
            if isinstance(greatest, int) and outcome > greatest:
                return ZERO
        if self.mass and current_precision() not in self._known:
            return self.mass(outcome)
        return self._table().get(outcome, ZERO)

    def _in_symbols(self, outcome: Ratio, least: int) -> Value:
        x = to_sympy(outcome)
        if not self.formula:
            cases = [(to_sympy(p), sympy.Eq(x, y)) for y, p in self.all_pairs() if nonzero(p)]
            return from_sympy(sympy.Piecewise(*cases, (0, True)))
        return provided(x >= least, self.formula(outcome))

    def _tail(self, cut: float, upper: bool) -> Value:
        """P(X > cut) if `upper`, or else P(X ≤ cut), for a law on the integers."""
        assert self.bounds is not None
        least, greatest = self.bounds
        if cut < least or cut >= (greatest if isinstance(greatest, int) else inf):
            return ONE if (cut < least) == upper else ZERO
        direct, opposite = (self.above, self.at_most) if upper else (self.at_most, self.above)
        if current_precision() not in self._known:
            if direct:
                return direct(int(cut))
            if opposite:
                return ONE - opposite(int(cut))
        return total(p for x, p in self.all_pairs() if (x > cut) == upper)  # type: ignore[operator]

    def _raw_moment(self, r: int) -> Value:
        """E[X**r], for a law on the integers."""
        if self.moment:
            return self.moment(r) if r else ONE
        return total(p * power(x, r) for x, p in self.all_pairs())  # type: ignore[arg-type]

    def factorial_moment(self, orders: Orders) -> Value:
        """As `joint_moment`, for any law on vectors."""
        if self.joint_moment:
            return self.joint_moment(orders) if orders else ONE
        return total(
            p * product(falling(entries(x).get(i, 0), order) for i, order in orders.items())
            for x, p in self.all_pairs()
        )


def entries(vector: Any) -> dict[int, Value]:
    """The entries of a tuple or of abundances that are not 0, by coordinate."""
    if not isinstance(vector, tuple | Abundances):
        raise TypeError(
            f"outcomes such as {vector} are not vectors: ask this of a law such as "
            "frequencies(n) or abundances(n)"
        )
    listed = enumerate(vector) if isinstance(vector, tuple) else vector.items()
    return {i: to_operand(entry, "an outcome's entry") for i, entry in listed if entry != 0}


def provided(condition: Any, value: Value) -> Value:
    """The value where a SymPy condition holds, and 0 elsewhere."""
    if condition is sympy.true:
        return value
    return from_sympy(sympy.Piecewise((to_sympy(value), condition), (0, True)))


def remembered(compute: Callable[P, R]) -> Callable[P, R]:
    """The function with its latest results kept, apart for each working precision."""
    kept: dict[Any, R] = {}  # Setting up an lru_cache takes as long as a small law's answer.

    def recall(*args: P.args, **named: P.kwargs) -> R:
        key = current_precision(), args, *named.items()
        if (found := kept.get(key)) is None:
            if len(kept) >= _MOST_REMEMBERED:
                kept.clear()
            found = kept[key] = compute(*args, **named)
        return found

    return recall


def grouped(pairs: Iterable[tuple[T, Value]]) -> Pairs[T]:
    """Add up the values of equal outcomes. Numbers come out in increasing order."""
    terms: dict[Any, list[Value]] = {}
    for outcome, value in pairs:
        terms.setdefault(outcome, []).append(value)
    outcomes = list(terms)
    if all(isinstance(outcome, numbers.Real) for outcome in outcomes):
        outcomes.sort()
    return [(outcome, total(terms[outcome])) for outcome in outcomes]


def _whole_outcome(x: Any) -> Count | None:
    """None for a number that is not whole, and so has probability 0."""
    if type(x) is int:
        return x
    with contextlib.suppress(InexactFloat):
        number = to_expression(x, "x", infinite=True)
        if number.free_symbols:
            return to_count(number, "x", or_zero=True)
        floor, exact = whole_part(from_sympy(number)) if not number.is_infinite else (0, False)
        return floor if exact else None
    return int(x) if x == int(x) else None
