"""The variable of an integral or a sum, in which long products and sums stay folded.

Written out, (θ)_n is a polynomial of degree n. Folded, it is a ratio of two gamma functions, and
quadrature costs the same at any n. Only a `Variable` folds, and users never hold one, so no
folded form can reach an answer.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import Ratio, Value, product, total

_STEPS_PER_FACTOR = 3000


class Variable(sympy.Symbol):  # type: ignore[misc]
    """A symbol that a prior binds. It prints as the user's symbol, and differs from it."""


class Folded(sympy.Dummy):  # type: ignore[misc]
    """The product of start + i over i < length, or with an order the sum of (start + i)^−order."""

    start: Value
    length: int
    order: int

    @property
    def free_symbols(self) -> set[Expr]:
        return set(free_symbols(self.start))

    def written_out(self) -> Value:
        steps = self.length * (_STEPS_PER_FACTOR + self.order * self.length)
        require("This answer in symbols", "Give them values, or use model.numeric()", steps=steps)
        terms = [self.start + i for i in range(self.length)]
        return total(x**-self.order for x in terms) if self.order else product(terms)

    def starting_at(self, start: Value) -> Value:
        return _folded(start, self.length, self.order)


class Opaque(Folded):
    """A function of `start` that is known only by its values: at a point, and over a ball."""

    at: Callable[[Value], Value]
    over: Callable[[Any], Any]
    length, order = 0, 1

    @classmethod
    def of(cls, start: Value, at: Callable[[Value], Value], over: Callable[[Any], Any]) -> Opaque:
        atom = cls("probability", nonnegative=True)
        atom.start, atom.at, atom.over = start, at, over
        return atom

    def written_out(self) -> Value:
        raise TooLarge("At this size the law needs a prior with lighter tails and no free symbols.")

    def starting_at(self, start: Value) -> Value:
        return from_sympy(self.of(start, self.at, self.over))


def folds(*values: Value) -> bool:
    """Whether the values depend on one `Variable`, and on no other symbol."""
    symbols = frozenset().union(*map(free_symbols, values))
    return len(symbols) == 1 and all(isinstance(symbol, Variable) for symbol in symbols)


def folded_rising(x: Value, n: int, step: Value) -> Value:
    """x(x + step)...(x + (n − 1) step). The least factor, which may reach 0, stays outside."""
    if isinstance(step, fmpq) and step < 0:
        x, step = x + (n - 1) * step, -step
    return x * step ** (n - 1) * _folded(x / step + 1, n - 1, 0)


def folded_power_sum(x: Value, n: int, order: int) -> Value:
    """The sum of 1/(x + i)**order over i < n. A term that may have a pole stays outside."""
    if -1 not in signs(x - 1):
        return _folded(x, n, order)
    return x**-order + _folded(x + 1, n - 1, order)


@cache
def _folded(start: Value, length: int, order: int) -> Value:
    atom = Folded("sum" if order else "product", real=True)
    atom.start, atom.length, atom.order = start, length, order
    return from_sympy(atom)


def folded_parts(value: Value, variable: Expr) -> set[Folded]:
    factors = value.powers if isinstance(value, Ratio) else ()
    atoms = {atom for factor in factors for atom in factor.present if isinstance(atom, Folded)}
    return {atom for atom in atoms if variable in atom.free_symbols}


def unfolded(value: Value, variable: Expr) -> Value:
    """The value with its products and sums in this variable written out."""
    at = {atom: atom.written_out() for atom in folded_parts(value, variable)}
    return substitute(value, at) if at else value


def changed(value: Value, variable: Expr, new: Value) -> Value:
    """The value after a change of variable, still folded."""
    at = {
        atom: atom.starting_at(substitute(atom.start, {variable: new}))
        for atom in folded_parts(value, variable)
    }
    return substitute(value, {**at, variable: new})
