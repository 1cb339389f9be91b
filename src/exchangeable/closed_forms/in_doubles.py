"""The choice between a law's own formulas and a table of it in doubles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from exchangeable.closed_forms.integer_laws import definite, require_outcomes
from exchangeable.distribution.lazy_law import (
    DOUBLE_BITS,
    ROUGH_BITS,
    LazyLaw,
)
from exchangeable.numbers.budget import affordable
from exchangeable.numbers.precision import current_precision
from exchangeable.numbers.values import Value

if TYPE_CHECKING:
    from exchangeable.closed_forms.doubles import Doubles


@dataclass
class Table:
    """A law in doubles that is made at most once, and what making it costs."""

    make: Callable[[], Doubles]
    steps: float
    memory: float

    @cached_property
    def doubles(self) -> Doubles | None:
        self.steps = 0
        import numpy as np

        try:
            with np.errstate(all="raise"):
                return self.make()
        except ArithmeticError:
            return None


def in_doubles(
    law: LazyLaw[int], tables: Sequence[Table], steps: Callable[[int], float]
) -> LazyLaw[int]:
    """The law, answering from tables at the precisions that allow it.

    Each table drops less than the one before, and the last is whole. Only the last two give digits.
    `steps(x)` is the work of the law's own answer at x.
    """
    assert law.bounds
    least, greatest = law.bounds[0], definite(law.bounds[1])

    def cheaper(candidates: Sequence[Table], x: int) -> Iterator[Doubles]:
        if current_precision() in (ROUGH_BITS, DOUBLE_BITS):
            # A table serves every later question, and a quantile asks several.
            most = steps(x) * (20 if current_precision() == ROUGH_BITS else 1)
            for table in candidates:
                cheap = table.steps <= most and affordable(steps=table.steps, memory=table.memory)
                if cheap and table.doubles:
                    yield table.doubles

    def between(low: int, high: int, x: int) -> Value | None:
        rough = current_precision() == ROUGH_BITS
        for doubles in cheaper(tables if rough else tables[-2:], x):
            found = doubles.between(low, high)
            if rough or found >= doubles.dropped * 2**40:
                return found
        return None

    def pairs() -> Iterable[tuple[int, Value]]:
        require_outcomes(greatest // 4)
        return (
            next((table.pairs() for table in cheaper(tables[-1:], greatest)), None) or law.pairs()
        )

    def mass(x: int) -> Value:
        return law.probability(x) if (found := between(x, x, x)) is None else found

    def tail(upper: bool, x: int) -> Value:
        found = between(x + 1, greatest, x) if upper else between(least, x, x)
        return law.tail(x, upper) if found is None else found

    return replace(
        law, pairs=pairs, mass=mass, at_most=partial(tail, False), above=partial(tail, True)
    )
