"""What is known about a finite law. Whatever is not given is summed from its pairs."""

from __future__ import annotations

import contextlib
import numbers
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, Generic, TypeAlias, TypeVar

from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.inputs import InexactFloat, to_expression
from exchangeable.numbers.precision import current_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import refine_all
from exchangeable.numbers.signs import whole_part
from exchangeable.numbers.special import Count, power
from exchangeable.numbers.values import ONE, ZERO, Value, total

T = TypeVar("T", bound=Hashable)
Pairs: TypeAlias = list[tuple[T, Value]]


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
    recipe: tuple[Any, ...] | None = None
    """A function and arguments that make this law again, so that pickling computes nothing."""
    _known: dict[int, dict[T, Value]] = field(default_factory=dict, init=False)
    _settled: Pairs[T] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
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
            self._known = {precision: table}
        return table

    def all_pairs(self) -> Iterable[tuple[T, Value]]:
        return self._table().items()

    def settled_pairs(self, digits: int | None) -> Pairs[T]:
        """The pairs exactly, or as balls with this many certain digits."""
        if digits is None:
            return list(self.all_pairs())
        if self._settled is None:
            outcomes: list[T] = []

            def probabilities() -> list[Value]:
                table = self._table()
                if not outcomes:
                    outcomes.extend(table)
                return [table.get(outcome, ZERO) for outcome in outcomes]

            balls = [real.ball for real in refine_all(probabilities, digits)]
            self._settled = list(zip(outcomes, balls, strict=True))
        return self._settled

    def probability(self, outcome: Any) -> Value:
        if self.bounds is not None:
            least, greatest = self.bounds
            if outcome is None or outcome < least:
                return ZERO
            if isinstance(greatest, int) and outcome > greatest:
                return ZERO
        return self.mass(outcome) if self.mass else self._table().get(outcome, ZERO)

    def tail(self, cut: float, upper: bool) -> Value:
        """P(X > cut) if `upper`, or else P(X ≤ cut), for a law on the integers."""
        assert self.bounds is not None
        least, greatest = self.bounds
        if cut < least or cut >= (greatest if isinstance(greatest, int) else inf):
            return ONE if (cut < least) == upper else ZERO
        direct, opposite = (self.above, self.at_most) if upper else (self.at_most, self.above)
        if direct:
            return direct(int(cut))
        if opposite:
            return ONE - opposite(int(cut))
        return total(p for x, p in self.all_pairs() if (x > cut) == upper)  # type: ignore[operator]

    def raw_moment(self, r: int) -> Value:
        """E[X**r], for a law on the integers."""
        if self.moment:
            return self.moment(r) if r else ONE
        return total(p * power(x, r) for x, p in self.all_pairs())  # type: ignore[arg-type]


def grouped(pairs: Iterable[tuple[T, Value]]) -> Pairs[T]:
    """Add up the values of equal outcomes. Numbers come out in increasing order."""
    terms: dict[Any, list[Value]] = {}
    for outcome, value in pairs:
        terms.setdefault(outcome, []).append(value)
    outcomes = list(terms)
    if all(isinstance(outcome, numbers.Real) for outcome in outcomes):
        outcomes.sort()
    return [(outcome, total(terms[outcome])) for outcome in outcomes]


def _whole_outcome(x: Any) -> int | None:
    """None for a number that is not whole, and so has probability 0."""
    if type(x) is int:
        return x
    with contextlib.suppress(InexactFloat):
        number = to_expression(x, "x", infinite=True)
        if number.free_symbols:
            raise ValueError(f"x must be a number, got {brief(x)}")
        floor, exact = whole_part(from_sympy(number)) if not number.is_infinite else (0, False)
        return floor if exact else None
    return int(x) if x == int(x) else None
