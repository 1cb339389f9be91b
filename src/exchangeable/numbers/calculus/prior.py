"""Expectations under a prior on one variable: exact where there is a closed form, else enclosed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from functools import cached_property, lru_cache

import sympy
from flint import acb, arb, fmpq
from sympy import Expr

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.calculus import closed_integrals, closed_sums, quadrature
from exchangeable.numbers.calculus.closed_integrals import Kernel
from exchangeable.numbers.calculus.forms import smooth_pieces, standard_form
from exchangeable.numbers.calculus.functions import function_of
from exchangeable.numbers.calculus.partial_fractions import degree, partial_fractions
from exchangeable.numbers.calculus.quadrature import Unbounded
from exchangeable.numbers.computed import Divergent, computed
from exchangeable.numbers.constants import NeedsValue, enclose_constant
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.precision import (
    current_precision,
    enclosing,
    exactly,
    flint_settings,
    working_precision,
)
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import refine
from exchangeable.numbers.signs import POSITIVE, signs
from exchangeable.numbers.special import reciprocal_power_sum, rising
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, enclose, total
from exchangeable.numbers.variables import Opaque, Variable, folded_parts, unfolded

# With more poles than this a closed form is pages long, and a `Real` serves better.
_MOST_POLES = 32
_DIGITS_COMPARED = 60


class Prior(ABC):
    """A weight, which need not be normalized, for a variable between two ends."""

    _most_fractions = _MOST_POLES
    """The highest degree that is split into fractions, each of which may be a quadrature."""

    def __init__(self, x: Expr, weight: Expr, low: Expr, high: Expr) -> None:
        self.x, self.formula, self.low, self.high = x, weight, low, high
        self.symbols = frozenset(sympy.Tuple(weight, low, high).free_symbols - {x})
        self._known = lru_cache(maxsize=4096)(self._weigh)

    @cached_property
    def weight(self) -> Value:
        return from_sympy(standard_form(self.formula))

    @abstractmethod
    def between(self, low: Expr, high: Expr) -> Prior:
        """The same weight on part of its range."""

    @abstractmethod
    def _find_kernels(self) -> Iterable[Kernel]:
        """The closed forms that fit the weight."""

    @abstractmethod
    def _enclose(self, value: Value) -> arb:
        """`weigh` at the working precision, for a value in x alone."""

    @cached_property
    def _kernels(self) -> list[Kernel]:
        with exactly():
            return list(self._find_kernels())

    def expect(self, value: Value) -> Value:
        """The mean of a value."""
        return self.weigh(value) / self.weigh(ONE) if self.x in free_symbols(value) else value

    def weigh(self, value: Value) -> Value:
        """The integral or the sum of value × weight."""
        if value == ZERO:
            return ZERO
        # Probabilities often differ by a constant factor only, and then share one integral.
        scale = value.coefficient if isinstance(value, Ratio) else value
        with exactly() if self.symbols or free_symbols(value) - {self.x} else nullcontext():
            return scale * self._known(_without_removable_poles(value / scale), current_precision())

    def _weigh(self, value: Value, _precision: int) -> Value:
        symbols = self.symbols | (free_symbols(value) - {self.x})
        if symbols or self._is_short(value):
            written = unfolded(value, self.x)
            for kernel in self._kernels:
                if (found := kernel(written)) is not None:
                    return found
            if not enclosing() and (found := self._term_by_term(written)) is not None:
                return found
        if symbols:
            names = ", ".join(sorted(map(str, symbols)))
            if all(isinstance(symbol, Variable) for symbol in symbols):
                raise NeedsValue(
                    f"the average over {self.x} has no closed form in {names}, and only the "
                    f"outermost can be numeric: average over {self.x} last, or fix {names}"
                )
            raise NeedsValue(
                f"this answer has no closed form under the prior {brief(self.formula)}, and a "
                f"numeric one needs values for {names}: give them with model.subs(), or in the data"
            )
        return computed(lambda: self._enclosed(value))

    def _is_short(self, value: Value) -> bool:
        """Whether to look for a closed form. A polynomial's is short, and has no cancellation."""
        factors = value.powers.items() if isinstance(value, Ratio) else ()
        poles = sum(-e * f.degree for f, e in factors if e < 0)
        atoms = folded_parts(value, self.x)
        if enclosing():
            return not poles and not atoms and all(f.terms < _MOST_POLES for f, _ in factors)
        if atoms:
            polynomial = not poles and not any(atom.order for atom in atoms)
            return polynomial and sum(atom.length for atom in atoms) < 20 * _MOST_POLES
        return poles <= _MOST_POLES

    def _term_by_term(self, value: Value) -> Value | None:
        """By partial fractions, so that the parts' identities hold exactly for the mixture."""
        symbolic = free_symbols(value) - {self.x}
        if self.symbols:
            return self._by_parts_of_the_weight(value)
        if not symbolic and degree(value, self.x) > self._most_fractions:
            return None
        split, x = partial_fractions(value, self.x), from_sympy(self.x)
        if split is None:
            return None if symbolic else self._one_term(value)
        if any(free_symbols(root) for root, _, _ in split.poles):
            return None
        terms = [(c, x**j) for j, c in enumerate(split.polynomial) if c != ZERO]
        terms += [(c, (x - root) ** -m) for root, m, c in split.poles]
        if len(terms) == 1 and not symbolic:
            return self._one_term(value)
        try:
            return total([c * self.weigh(term) for c, term in terms])
        except (Divergent, Unbounded):
            return None  # The whole may converge where a fraction does not.

    def _by_parts_of_the_weight(self, value: Value) -> Value | None:
        """A weight such as 1 + a sin(πx), in which the symbols are only coefficients."""
        terms = sympy.Add.make_args(sympy.expand_mul(self.formula))
        parts = [term.as_independent(self.x, as_Add=False) for term in terms]
        if len(parts) == 1 and parts[0][0] == 1:
            return None
        each = (
            from_sympy(c) * type(self)(self.x, f, self.low, self.high).weigh(value)
            for c, f in parts
        )
        with suppress(Divergent, Unbounded):
            return total(each)
        return None

    def _one_term(self, value: Value) -> Value | None:
        """The closed form for one term, where no kernel has it."""
        return None

    def _enclosed(self, value: Value) -> arb:
        try:
            return self._enclose(value)
        except Unbounded as error:
            atoms = folded_parts(value, self.x)
            if not atoms or any(factor.irrational for factor in value.powers):  # type: ignore[union-attr]
                doubt = ", which may be improper" if value == ONE else ""
                raise Unbounded(
                    f"cannot average rigorously over the prior {brief(self.formula)}{doubt}: "
                    f"{error}. Use a shorter interval, or a prior with lighter tails"
                ) from None
        # Leading terms that cancel far out are seen to do so only when they are written out.
        with exactly():
            written = unfolded(value, self.x)
        return self._enclosed(written)


class Density(Prior):
    """A prior on an interval."""

    def between(self, low: Expr, high: Expr) -> Density:
        return Density(self.x, self.formula, low, high)

    def _find_kernels(self) -> Iterable[Kernel]:
        return closed_integrals.kernels(self.weight, self.x, self.low, self.high)

    def _weigh(self, value: Value, precision: int) -> Value:
        pieces = smooth_pieces([self.weight, value], self.x, self.low, self.high)
        if pieces == [([self.weight, value], self.low, self.high)]:
            return super()._weigh(value, precision)
        return total(
            Density(self.x, to_sympy(weight), a, b).weigh(part)
            for (weight, part), a, b in pieces
            if weight != ZERO
        )

    def _enclose(self, value: Value) -> arb:
        return quadrature.integral(value * self.weight, self.x, self.low, self.high)

    def _one_term(self, value: Value) -> Value | None:
        """SymPy's integral, which is sometimes wrong, so it must match a rigorous enclosure."""
        x, integrand = self.x, to_sympy(value) * self.formula
        if not _worth_trying(to_sympy(value), self.formula, self.x):
            return None
        certain = refine(lambda: self._enclosed(value), _DIGITS_COMPARED, exact=False).ball
        with flint_settings:  # SymPy changes mpmath's global precision.
            found = _by_sympy(integrand, x, self.low, self.high)
        try:
            with working_precision(16 * _DIGITS_COMPARED):
                agrees = certain.contains(enclose_constant(found))
            return from_sympy(found) if agrees and certain.rel_accuracy_bits() > 150 else None
        except ValueError:  # It is no real constant that can be enclosed.
            return None


def _by_sympy(integrand: Expr, x: Expr, low: Expr, high: Expr) -> Expr:
    """A rational function of √x goes by its primitive, since SymPy's route leaves Meijer's G."""
    rooted = 2 * x * integrand.xreplace({x: x**2})
    if not integrand.is_rational_function(x) and rooted.is_rational_function(x):
        integrand, low, high = rooted, sympy.sqrt(low), sympy.sqrt(high)
    if not integrand.is_rational_function(x):
        return sympy.expand(sympy.integrate(integrand, (x, low, high)))
    primitive = sympy.integrate(sympy.apart(integrand, x), x)
    return sympy.expand(sympy.limit(primitive, x, high, "-") - sympy.limit(primitive, x, low))


def _worth_trying(term: Expr, density: Expr, x: Expr) -> bool:
    """SymPy can take minutes to find that there is no elementary integral."""
    functions = density.atoms(sympy.Function)
    if any(
        f.is_Piecewise or f.func is sympy.gamma or f.args[0].has(sympy.Function) for f in functions
    ):
        return False
    roots = [p for p in density.atoms(sympy.Pow) if x in p.free_symbols and not p.exp.is_Integer]
    if not functions and all(p.base == x and (2 * p.exp).is_Integer for p in roots):
        return bool(term.is_rational_function(x) and sympy.count_ops(term) < 20)
    lines = all(x not in p.base.diff(x).free_symbols for p in roots)
    divided = any(p.exp.is_negative and p.base.is_Add for p in density.atoms(sympy.Pow))
    return len(functions) + len(roots) == 1 and term.is_polynomial(x) and lines and not divided


class Weights(Prior):
    """A prior on a range of whole numbers, both ends included."""

    _most_fractions = 10

    def between(self, low: Expr, high: Expr) -> Weights:
        return Weights(self.x, self.formula, low, high)

    def at(self, t: int) -> Value:
        """The weight of one number, as the user wrote it."""
        return from_sympy(self.formula.xreplace({self.x: sympy.Integer(t)}))

    @cached_property
    def _listed(self) -> list[tuple[int, Value]]:
        size = int(self.high - self.low) + 1
        require("This sum", "Use a shorter range, or one that ends at oo", steps=1000 * size)
        weights = ((t, self.at(t)) for t in range(int(self.low), int(self.high) + 1))
        return [(t, weight) for t, weight in weights if weight != ZERO]

    def _find_kernels(self) -> Iterable[Kernel]:
        return closed_sums.kernels(self.weight, self.x, int(self.low))

    def _weigh(self, value: Value, precision: int) -> Value:
        if self.high.is_infinite:
            return super()._weigh(value, precision)
        if enclosing() and free_symbols(value) == {self.x}:
            f = function_of(value, self.x)
            return total(f(acb(t)).real * enclose(weight) for t, weight in self._listed)
        steps = len(self._listed) * 20 * (degree(value, self.x) + 5)
        require("This exact sum", NUMERIC_ROUTE, steps=steps)
        return total(value_at(value, self.x, fmpq(t)) * weight for t, weight in self._listed)

    def _enclose(self, value: Value) -> arb:
        return quadrature.series(value * self.weight, self.x, int(self.low))


def value_at(value: Value, x: Expr, point: Value) -> Value:
    """The value at a point."""
    at = {x: point}
    for atom in folded_parts(value, x):
        start, n = substitute(atom.start, {x: point}), atom.length
        if isinstance(atom, Opaque):
            at[atom] = atom.at(start)
        else:
            at[atom] = (
                reciprocal_power_sum(start, n, atom.order) if atom.order else rising(start, n)
            )
    return substitute(value, at)


def _without_removable_poles(value: Value) -> Value:
    if isinstance(value, Ratio):
        below = (f for f, e in value.powers.items() if e < 0 and f.terms > 1)
        if any(signs(Ratio(ONE, {factor: 1})) != POSITIVE for factor in below):
            return value.reduced()
    return value
