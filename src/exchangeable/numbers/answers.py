"""Computed values as users get them: SymPy expressions where they are exact, or else `Real`s."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Any

from exchangeable.numbers.constants import NeedsValue, enclosed_digits
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.precision import enclosing, exactly
from exchangeable.numbers.real import refine, refine_all
from exchangeable.numbers.textbook import textbook
from exchangeable.numbers.values import Operand, Ratio


def answer(compute: Callable[[], Operand], digits: int | None) -> Any:
    """What a user gets: a SymPy expression, or with `digits` a `Real`."""
    if digits is None and not enclosing():
        return _as_exact_as_possible(compute())
    return answers(lambda: [compute()], digits)[0]


def answers(compute: Callable[[], Sequence[Operand]], digits: int | None) -> list[Any]:
    if digits is not None:
        # At a symbolic n the answer is a formula, in which a `Real` keeps its bounds.
        with contextlib.suppress(NeedsValue):
            return refine_all(compute, digits)
    with exactly():
        return [_as_exact_as_possible(value) for value in compute()]


def _as_exact_as_possible(value: Operand) -> Any:
    """A `Real` that a user's function returned shows only in the result."""
    if not (isinstance(value, Ratio) and any(factor.irrational for factor in value.powers)):
        return to_sympy(value)
    expression = textbook(value)
    digits = None if expression.free_symbols else enclosed_digits(expression)
    return refine(lambda: value, digits) if digits else expression
