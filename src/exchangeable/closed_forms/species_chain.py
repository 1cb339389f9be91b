"""The number of species as a Markov chain, for any rule in n_j, n and k that sums to 1.

After i more observations have brought j new species, the next is old with probability stay(i, j)
and new with probability move(i, j):

    P(i + 1, j) = stay(i, j) P(i, j) + move(i, j − 1) P(i, j − 1).
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isqrt
from typing import TYPE_CHECKING

import flint
from flint import fmpq

from exchangeable.closed_forms.in_doubles import Table, in_doubles
from exchangeable.closed_forms.integer_laws import from_leading_terms
from exchangeable.closed_forms.rational_rule import RationalRule, never_negative
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import SYMBOLIC_STEPS, Series
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import Count, whole
from exchangeable.numbers.values import ONE, ZERO, Value, working
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from exchangeable.closed_forms.doubles import Doubles

Rate = Callable[[Value, Value], Value]
_FEW_STEPS = 60
# A narrow band places a quantile, a wider one gives digits, and a far tail needs the whole law.
_FLOORS = -38, -80, None


@dataclass(frozen=True)
class Chain:
    """It takes m steps, and finds at most `most` species. Each of `guards` must not be negative."""

    move: Rate
    m: int
    most: int
    guards: Sequence[Rate] = ()

    def leading(self, length: int) -> Series:
        """P(m, 0), ..., P(m, length − 1). An impossible rate raises ArithmeticError."""
        if enclosing() and self.m > _FEW_STEPS:
            from exchangeable.closed_forms import chain_arrays

            require("This law, step by step,", "Use a smaller n", steps=self.steps(length))
            with contextlib.suppress(ArithmeticError):
                return chain_arrays.in_balls(self.move, self.guards, self.m, length)
        self._require_states(length)
        law: Series = [ONE]
        for i in map(fmpq, tracked(range(self.m), "stepping")):
            after: Series = [ZERO] * (len(law) + 1)
            for j, mass in enumerate(law):
                if mass != ZERO:
                    move, *others = (rate(i, fmpq(j)) for rate in (self.move, *self.guards))
                    if any(map(negative, (move, 1 - move, *others))):
                        raise ArithmeticError
                    after[j] += mass * (1 - move) if move != ONE else ZERO
                    after[j + 1] = working(mass) * move if move != ZERO else ZERO
            law = after[:length]
        return law + [ZERO] * (length - len(law))

    def hastened(self, law: LazyLaw[int], steps: Callable[[int], float]) -> LazyLaw[int]:
        """The law, answering in doubles where they cost less than its own `steps(length)`."""
        assert law.bounds
        m, first = self.m, law.bounds[0]

        def doubles(floor: int | None) -> Doubles:
            from exchangeable.closed_forms import chain_arrays

            found = chain_arrays.in_doubles(self.move, self.guards, m, self.most + 1, floor)
            return replace(found, first=found.first + first)

        tables = [Table(partial(doubles, x), *self._table_cost(x)) for x in _FLOORS]
        return in_doubles(law, tables, lambda x: steps(x - first + 1)) if m > _FEW_STEPS else law

    def _table_cost(self, floor: int | None) -> tuple[float, float]:
        width = min(self.most, 5 * isqrt(self.m) if floor else self.m // 2)
        return 4000 + self.m * (2000 + width) // 600, 200 * self.m + 100 * width

    def steps(self, length: int) -> float:
        return self.m * (5 + length * (200 + flint.ctx.prec) // 800)

    def _require_states(self, length: int) -> None:
        with contextlib.suppress(ArithmeticError):
            symbolic = free_symbols(self.move(ZERO, ZERO))
            each = 15 if enclosing() else SYMBOLIC_STEPS * self.m if symbolic else 15 + self.m // 16
            require("This law, step by step,", NUMERIC_ROUTE, steps=self.m * length * each)


def new_species(rule: RationalRule, m: Count, seen: Seen, histories: LazyLaw[int]) -> LazyLaw[int]:
    """The new species in m more observations.

    The chain tries block sizes that may be out of reach. So where it meets a negative probability
    or a pole, it asks `histories`, which is the same law summed over the possible histories.
    """
    first = 0 if seen.k else 1
    rest, n, k = whole(m - first), seen.n + first, seen.k + first
    if not isinstance(rest, int) or not isinstance(n, int):
        return histories

    def largest(i: Value, j: Value) -> Value:
        return rule.old_at(n + i - (k + j) + 1, n + i, k + j)

    def smallest(i: Value, j: Value) -> Value:
        return largest(i, j) if k + j == 1 else rule.old_at(ONE, n + i, k + j)

    # `old` is affine in n_j, so it is least at one end.
    safe = rule.finite and never_negative(rule.old)
    chain = Chain(
        lambda i, j: rule.new_at(n + i, k + j), rest, rest, () if safe else (largest, smallest)
    )

    def leading(length: int) -> Series:
        try:
            return chain.leading(length)
        except ArithmeticError:
            return [histories.probability(first + j) for j in range(length)]

    return chain.hastened(
        from_leading_terms("new species", rest, leading, shift=first), chain.steps
    )
