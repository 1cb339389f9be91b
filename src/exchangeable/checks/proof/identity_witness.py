"""The search for a simple point at which two formulas certainly differ."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from time import thread_time
from typing import NamedTuple

import sympy
from sympy import Expr

from exchangeable.numbers.constants import constant_sign
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.factors import is_variable
from exchangeable.numbers.points import admits, trial_points, trial_values
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.proving import Point

_LARGEST_EDGE = 1000
_LARGEST_SIZE = 300


class Witness(NamedTuple):
    point: Point
    left: Expr
    right: Expr


class Trials:
    """Term-by-term evaluation of two formulas, until a deadline."""

    def __init__(self, left: Expr, right: Expr, deadline: float, simple: bool = True) -> None:
        """Unless `simple`, parameters are first tried in (0, 1), where most models are laws."""
        self.sides, self.deadline, self.simple = (left, right), deadline, simple
        self.unknowns = _unknowns(left) | _unknowns(right)
        # Abs, Min and Piecewise change their behaviour beside the numbers written in them.
        written = sorted(sympy.Tuple(left, right).atoms(sympy.Rational), key=abs)
        edges = [abs(x) for x in written if abs(x) <= _LARGEST_EDGE]
        self.extra = [sign * x + step for x in edges for sign in (1, -1) for step in (0, 1, -1)]

    def values(self, fixed: Mapping[Expr, Expr], most: int) -> Iterator[Witness]:
        """Both values, at points that extend the fixed values and where both are defined."""
        fixed = {x: value for x, value in fixed.items() if x in self.unknowns}
        if not all(admits(x, value) for x, value in fixed.items()):
            return
        rest = sorted(self.unknowns - fixed.keys(), key=str)
        points = trial_points(rest, self.extra, most)
        # After the simplest points comes one at which few formulas vanish by chance.
        generic = {
            x: y
            for i, x in enumerate(rest)
            for y in trial_values(x, [sympy.Rational(13 + 5 * i, 101)])[-1:]
        }
        if not self.simple:
            fractions = {x: value for x, value in generic.items() if not x.is_integer}
            whole = trial_points(generic.keys() - fractions.keys(), self.extra, most)
            points = chain((fractions | point for point in whole), points)
        for others in chain(islice(points, 5), [generic] if rest else [], points):
            if thread_time() > self.deadline:
                return
            point = dict(sorted((fixed | others).items(), key=str))
            at = {x: from_sympy(value) for x, value in point.items()}
            try:
                left, right = (to_sympy(evaluate(side, at, self.deadline)) for side in self.sides)
            except (ValueError, TypeError, ZeroDivisionError):
                continue  # A side has a pole here, or is not real.
            if not left.free_symbols and not right.free_symbols:
                yield Witness(point, left, right)

    def at(self, fixed: Mapping[Expr, Expr], most: int = 100) -> Witness | None:
        return next((x for x in self.values(fixed, most) if constant_sign(x.left - x.right)), None)

    def anywhere(self, size: Expr | None) -> Witness | None:
        """Small sizes in order, then scattered points, and then larger sizes in order."""
        if size is None:
            return self.at({})
        return (
            self.among(size, range(6), 6)
            or self.among(size, range(6, 30), 1)
            or self.at({})
            or self.among(size, range(30, _LARGEST_SIZE), 1)
        )

    def among(self, size: Expr, sizes: range, most: int) -> Witness | None:
        found = (self.at({size: sympy.Integer(n)}, most) for n in sizes[:_LARGEST_SIZE])
        return next(filter(None, found), None)


def _unknowns(expression: Expr) -> set[Expr]:
    """The free symbols, and values such as f(1) of an unknown function."""
    others = {x for x in sympy.preorder_traversal(expression) if not x.is_Symbol and is_variable(x)}
    return others | {x for x in expression.free_symbols if not any(y.has(x) for y in others)}
