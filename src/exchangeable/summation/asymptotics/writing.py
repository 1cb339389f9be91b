"""Coefficients as a paper would print them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import sympy
from sympy import Expr

from exchangeable.numbers.expressions import free_symbols, from_sympy
from exchangeable.numbers.polynomials import factor_coefficients
from exchangeable.numbers.special import factorial
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, from_powers, product, total
from exchangeable.summation.asymptotics.coefficients import RISING, Coefficients, Special, by_gammas


def written(values: Sequence[Value], constants: Coefficients, formula: Expr) -> list[Expr]:
    """The values, in whichever neighbours of their constants make them shortest."""
    # Polygammas of one argument move together, since their remainders may cancel only then.
    groups: dict[object, dict[Expr, Special]] = {}
    for name, special in constants.specials.items():
        groups.setdefault(special.z if special.kind >= 0 else name, {})[name] = special
    chosen = list(groups.values())
    for place in [*range(len(chosen))] * 2:  # A later move can make an earlier one needless.
        values, chosen[place] = _with_best_neighbours(values, chosen[place], constants)
    harmonics = {
        name: _by_harmonic(special, constants)
        for group in chosen
        for name, special in group.items()
        if special.kind >= 0 and constants.expression(special.z).is_integer
    }
    values = [_replaced(value, harmonics) for value in values]
    own = [x for x in formula.atoms(sympy.binomial, sympy.ff, sympy.beta) if x.free_symbols]
    return [_in_own_terms(_grouped(value, constants), own) for value in values]


def _with_best_neighbours(
    values: Sequence[Value], group: dict[Expr, Special], constants: Coefficients
) -> tuple[Sequence[Value], dict[Expr, Special]]:
    """Move their arguments by 1 while that shortens the first value that has them."""
    first = next((x for x in values if not free_symbols(x).isdisjoint(group)), None)
    if first is None:
        return values, group
    fields = ("z", "start") if next(iter(group.values())).kind == RISING else ("z",)
    size = _size(first, constants)
    for field, step in itertools.product(fields, (-1, 1)):
        moved, at = {}, {}
        for name, special in group.items():
            other = special._replace(**{field: getattr(special, field) + step})
            moved[other_name := constants.name_of(other)] = other
            at[name] = special.from_neighbour(other, from_sympy(other_name)) or ZERO
        # A factor of 0 means that the neighbour is at a pole.
        if ZERO not in at.values() and _size(_replaced(first, at), constants) < size:
            return _with_best_neighbours([_replaced(x, at) for x in values], moved, constants)
    return values, group


def _by_harmonic(special: Special, constants: Coefficients) -> Value:
    harmonic = sympy.harmonic(constants.expression(special.z - 1), special.kind + 1)
    slope = factorial(special.kind) * (-ONE) ** special.kind
    return constants.named(harmonic) * slope + constants.polygamma(special.kind, ONE)


def _replaced(value: Value, at: dict[Expr, Value]) -> Value:
    """As `substitute`, without the cost of writing each polynomial out for SymPy."""
    for name, meaning in at.items():
        if isinstance(value, Ratio):
            value = value.coefficient * product(
                total(c * meaning**i for i, c in enumerate(factor_coefficients(f, name) or ())) ** e
                if name in f.symbols
                else Ratio(ONE, {f: e})
                for f, e in value.powers.items()
            )
    return value


def _size(value: Value, constants: Coefficients) -> tuple[int, ...]:
    pieces = [piece for pair in _pieces(value, constants) for piece in pair]
    factors = [f for piece in pieces if isinstance(piece, Ratio) for f in piece.powers]
    names = free_symbols(value) & constants.meanings.keys()
    shifts = sum(
        len(sympy.Add.make_args(x)) for name in names for x in constants.meanings[name].args
    )
    below = sum(
        e < 0 for piece in pieces if isinstance(piece, Ratio) for e in piece.powers.values()
    )
    return sum(f.terms - 1 for f in factors) + len(pieces), len(factors), below, shifts


def _pieces(value: Value, constants: Coefficients) -> list[tuple[Value, Value]]:
    """The value as a sum of rational functions times products of named constants."""
    if isinstance(value, Ratio):
        value = value.reduced()
    if not isinstance(value, Ratio):
        return [(value, ONE)]
    named = {f: e for f, e in value.powers.items() if not f.symbols.isdisjoint(constants.meanings)}
    for factor, exponent in named.items():
        if factor.terms > 1 and exponent == 1:
            name = next(x for x in factor.present if x in constants.meanings)
            rest = value / Ratio(ONE, {factor: 1})
            return [
                piece
                for degree, c in enumerate(factor_coefficients(factor, name) or ())
                if c != ZERO
                for piece in _pieces(rest * c * from_sympy(name) ** degree, constants)
            ]
    part = from_powers(ONE, named)
    return [(value / part, part)]


def _grouped(value: Value, constants: Coefficients) -> Expr:
    """Constants with the same rational factor stand together, as in θ(ψ(n + θ) − ψ(θ))."""
    groups: dict[frozenset[object], list[tuple[Value, Value]]] = {}
    for rational, part in _pieces(value, constants):
        powers = rational.powers.items() if isinstance(rational, Ratio) else ()
        groups.setdefault(frozenset(powers), []).append((rational, part))
    terms = []
    for group in groups.values():
        first = group[0][0]
        shared: Value = ONE
        if len(group) > 1 and isinstance(first, Ratio):
            shared = Ratio(abs(first.coefficient), first.powers)
        inside = sympy.Add(*(constants.expression(a * b / shared) for a, b in group))
        terms.append(constants.expression(shared) * inside)
    found = sympy.Add(*terms)
    symbolic = any(power.exp.free_symbols for power in found.atoms(sympy.Pow))
    return sympy.powsimp(found, combine="exp") if symbolic else found


def _in_own_terms(result: Expr, own: Sequence[Expr]) -> Expr:
    """A binomial or a beta function that came through unchanged keeps its name."""
    for function in own:
        if function.free_symbols <= result.free_symbols:
            parts = by_gammas(function).replace(
                lambda x: x.func is sympy.gamma and x.args[0].is_integer,
                lambda x: sympy.factorial(x.args[0] - 1),
            )
            result = min(result, result * function / parts, key=sympy.count_ops)
    return result
