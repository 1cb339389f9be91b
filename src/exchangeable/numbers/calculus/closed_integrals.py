"""Exact integrals of a rational function against a beta, exponential or gamma density.

Each kernel is a function from a value to the integral of value × density, or to None.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.calculus.partial_fractions import degree, partial_fractions
from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.signs import NEGATIVE, POSITIVE, signs
from exchangeable.numbers.special import Count, rising, whole
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, is_zero, total

Kernel = Callable[[Value], Value | None]

_U = sympy.Dummy("u", positive=True)
_LARGEST_GAMMA_EVALUATED = 200
# Above these, quadrature is quicker than multiplying out.
_HIGHEST_DEGREE_ENCLOSED, _HIGHEST_DEGREE_EXACT = 60, 10_000


@dataclass
class Factored:
    """A density as a rational function, times exp(rate·x), times some powers and gammas."""

    rational: Value = ONE
    rate: Expr = sympy.S.Zero
    powers: list[tuple[Expr, Expr]] = field(default_factory=list)
    """Bases, with exponents that are constant and not whole."""
    gammas: list[tuple[Expr, int]] = field(default_factory=list)
    """Arguments, with exponents."""


def factored(density: Value, x: Expr) -> Factored | None:
    found = Factored(density)
    for factor, e in density.powers.items() if isinstance(density, Ratio) else ():
        atom = factor.present[0]
        if all(part == x or x not in part.free_symbols for part in factor.present):
            continue
        found.rational *= Ratio(ONE, {factor: -e})
        base, exponent = atom.as_base_exp()
        if factor.terms > 1:
            return None
        if isinstance(atom, sympy.gamma):
            found.gammas.append((atom.args[0], e))
        elif x not in base.free_symbols and x not in (slope := exponent.diff(x)).free_symbols:
            found.rate += e * slope * sympy.log(base)
            found.rational *= from_sympy(base ** (e * exponent.xreplace({x: sympy.S.Zero})))
        elif atom.is_Pow and x not in exponent.free_symbols:
            found.powers.append((base, exponent * e))
        else:
            return None
    return found


def kernels(density: Value, x: Expr, low: Expr, high: Expr) -> Iterator[Kernel]:
    """Those that fit the density."""
    parts = factored(density, x)
    if parts is None or parts.gammas or low.is_infinite:
        return
    if parts.rate == 0 and not high.is_infinite and (beta := _beta(parts, x, low, high)):
        yield beta
    if high.is_infinite and 1 not in signs(-from_sympy(parts.rate)) and parts.rate != 0:
        raise Divergent("the integral is infinite")
    if not parts.powers:
        yield _exponential(parts, x, low, high)
    elif 1 in signs(-from_sympy(parts.rate)) and (gamma := _gamma(parts, x, low, high)):
        yield gamma


def _in_powers_of(
    parts: Factored, at: dict[Expr, Value], lines: tuple[Expr, ...]
) -> tuple[list[Value], Value] | None:
    """After a change of variable to u, the density's power of each line plus 1, and the rest."""
    shapes, rest = _line_powers(substitute(parts.rational, at), lines)
    found: list[Value] = [ONE + shape for shape in shapes]
    for base, exponent in parts.powers:
        times, scale = _line_powers(from_sympy(base, at), lines)
        if _U in free_symbols(scale) or 1 not in signs(scale):
            return None
        found = [a + i * from_sympy(exponent) for a, i in zip(found, times, strict=True)]
        rest *= from_sympy(to_sympy(scale) ** exponent)
    if any(1 not in signs(shape) for shape in found):
        raise Divergent("the integral is infinite")
    return found, rest


def _line_powers(value: Value, lines: tuple[Expr, ...]) -> tuple[list[Count], Value]:
    """The power of each line in a value, which may be symbolic, and what is left."""
    found: list[Count] = [0] * len(lines)
    for factor, times in dict(value.powers).items() if isinstance(value, Ratio) else ():
        if factor.terms > 2 or _U not in factor.symbols:
            continue
        base, raised = factor.expression.as_base_exp()
        if raised.free_symbols and _U not in raised.free_symbols:
            powers, scale = _line_powers(from_sympy(base), lines)
        elif line := next((x for x in lines if factor.expression in (x, -x)), None):
            powers, scale = [int(x == line) for x in lines], ONE if base == line else -ONE
        else:
            continue
        if _U not in free_symbols(scale):
            value *= from_sympy(to_sympy(scale) ** raised) ** times * Ratio(ONE, {factor: -times})
            exponent = from_sympy(raised) * times
            found = [whole(a + i * exponent) for a, i in zip(found, powers, strict=True)]
    return found, value


def _beta(parts: Factored, x: Expr, low: Expr, high: Expr) -> Kernel | None:
    """u^(a − 1) (1 − u)^(b − 1) times a polynomial, where u runs from 0 to 1."""
    width, lines = from_sympy(high - low), (_U, 1 - _U)
    at = {x: from_sympy(low) + width * from_sympy(_U)}
    if (found := _in_powers_of(parts, at, lines)) is None:
        return None
    (a, b), rest = found
    scale = width * _gamma_function(a) * _gamma_function(b) / _gamma_function(a + b)

    def kernel(value: Value) -> Value | None:
        if isinstance(value, Ratio) and any(
            e < 0 and x in f.symbols for f, e in value.powers.items()
        ):
            return None
        (i, j), polynomial = _line_powers(substitute(value, at) * rest, lines)
        most = _HIGHEST_DEGREE_ENCLOSED if enclosing() else _HIGHEST_DEGREE_EXACT
        if degree(polynomial, _U) > most and free_symbols(polynomial) == {_U}:
            return None
        if (terms := coefficients(polynomial, _U)) is None:
            return None
        moment, summed = rising(a, i) * rising(b, j) / rising(a + b, i + j), []
        for order, term in enumerate(terms):
            summed.append(term * moment)
            moment *= (a + i + order) / (a + b + i + j + order)
        return scale * total(summed)

    return kernel


def _gamma_function(a: Value) -> Value:
    small = not isinstance(a, fmpq) or a < _LARGEST_GAMMA_EVALUATED
    return from_sympy(sympy.gamma(to_sympy(a), evaluate=small))


def _gamma(parts: Factored, x: Expr, low: Expr, high: Expr) -> Kernel | None:
    """u^(a − 1) exp(−bu), where u = x − low. On a finite interval it takes polynomials only."""
    at = {x: from_sympy(low + _U)}
    if (found := _in_powers_of(parts, at, (_U,))) is None:
        return None
    (a,), rest = found
    b = -parts.rate
    scale = _gamma_function(a) * from_sympy(sympy.exp(-b * low) * b ** -to_sympy(a))

    def moment(j: int) -> Value:
        """E u^j, less the part beyond a finite end w, which is w^(a + j) E_(1 − a − j)(bw)."""
        found = rising(a, j) / from_sympy(b) ** j
        if high.is_infinite:
            return found
        w, shape = high - low, to_sympy(a)
        beyond = w ** (shape + j) * b**shape * sympy.expint(1 - shape - j, b * w)
        return found - from_sympy(beyond) / _gamma_function(a)

    @cache
    def pole(c: Value, order: int) -> Value:
        """E 1/(u + c) = b exp(bc) E_a(bc) (DLMF 8.19.4), and its derivatives in c."""
        mean = (b * sympy.exp(b * _U) * sympy.expint(to_sympy(a), b * _U)).diff(_U, order - 1)
        return from_sympy(mean.xreplace({_U: to_sympy(c)})) / rising(-1, order - 1, -1)

    def kernel(value: Value) -> Value | None:
        split = partial_fractions(substitute(value, at) * rest, _U)
        if split is None or any(signs(root) != NEGATIVE for root, _, _ in split.poles):
            return None
        if not high.is_infinite and (split.poles or enclosing()):
            return None
        moments = (c * moment(j) for j, c in enumerate(split.polynomial))
        return scale * total([*moments, *(c * pole(-root, m) for root, m, c in split.poles)])

    return kernel


def _exponential(parts: Factored, x: Expr, low: Expr, high: Expr) -> Kernel:
    """exp(rate·x), where the rate may be 0."""
    rate = from_sympy(parts.rate)
    # At infinity a primitive is 0, or else is a logarithm that the other fractions cancel.
    ends = [(-1, from_sympy(low))] + ([] if high.is_infinite else [(1, from_sympy(high))])

    def exp(at: Value) -> Value:
        return from_sympy(sympy.exp(to_sympy(rate * at)))

    @cache
    def between(root: Value, power: int) -> Value:
        """The integral of (x − root)^power exp(rate·x), by parts."""

        def across(p: int) -> Value:
            return total(sign * (end - root) ** p * exp(end) for sign, end in ends)

        if power == -1:
            gaps = [(sign, to_sympy(end - root)) for sign, end in ends]
            if rate == ZERO:
                return total(sign * from_sympy(sympy.log(abs(gap)).expand()) for sign, gap in gaps)
            return exp(root) * total(s * from_sympy(sympy.Ei(parts.rate * gap)) for s, gap in gaps)
        if rate == ZERO:
            return across(power + 1) / (power + 1)
        if power < 0:
            return (across(power + 1) - rate * between(root, power + 1)) / (power + 1)
        return (across(power) - (power * between(root, power - 1) if power else ZERO)) / rate

    def kernel(value: Value) -> Value | None:
        if (split := partial_fractions(value * parts.rational, x)) is None:
            return None
        for root, _, _ in split.poles:
            below, above = signs(ends[0][1] - root), signs(root - ends[-1][1])
            if below != POSITIVE and (high.is_infinite or above != POSITIVE):
                if 1 not in below and (high.is_infinite or 1 not in above):
                    raise Divergent("the integral is infinite")
                return None
        if rate == ZERO and high.is_infinite:
            slow = [*split.polynomial, total(c for _, m, c in split.poles if m == 1)]
            if not all(map(is_zero, slow)):
                raise Divergent("the integral is infinite")
        moments = [c * between(ZERO, j) for j, c in enumerate(split.polynomial)]
        return total([*moments, *(c * between(root, -m) for root, m, c in split.poles)])

    return kernel
