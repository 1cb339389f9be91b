"""A formula in a symbolic size, as a paper would print it: t(1 − (tα − α)_n/(tα)_n)."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from functools import cmp_to_key
from typing import Any, TypeAlias

import sympy
from flint import fmpq
from sympy import Expr, Piecewise, RisingFactorial, polygamma

from exchangeable.numbers.cancellation import cancel_factorials, irrational_atoms
from exchangeable.numbers.expressions import from_sympy, substitute, to_sympy
from exchangeable.numbers.factors import Factor, expand, shared_context
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.series import relative_rising
from exchangeable.numbers.special import factorial, polygamma_whole, power
from exchangeable.numbers.values import (
    ONE,
    Operand,
    Ratio,
    Value,
    as_value,
    from_polynomial,
    from_powers,
    product,
    total,
)

_Terms: TypeAlias = list[tuple[Value, dict[Expr, int]]]
"""A sum of rational functions, each times powers of factorials and their like."""

_MOST_TERMS = 200
_MOST_CONSTANTS = 3
_LARGEST_START = 10


def textbook(value: Operand) -> Expr:
    """The value with its cases outermost, its factorials cancelled and its terms collected."""
    value = as_value(value)
    if not any(map(_in_a_size, irrational_atoms(value))):
        return to_sympy(value)
    with contextlib.suppress(ZeroDivisionError, Undecided):  # A rewriting may have no value.
        if cases := _cases(value):
            return Piecewise(*((textbook(case), condition) for case, condition in cases))
    value = as_value(cancel_factorials(value))
    if (
        sum(not atom.free_symbols and not _in_a_size(atom) for atom in irrational_atoms(value))
        > _MOST_CONSTANTS
    ):
        return to_sympy(value)  # SymPy can take minutes to tell a sum of many constants from 0.
    with contextlib.suppress(ZeroDivisionError, Undecided):
        forms = [form for same in _rewritings(value) for form in _collected_forms(same)]
        shortest = min([*forms, to_sympy(value)], key=sympy.count_ops)
        return Piecewise(*_at_removable_poles(value), (shortest, True))
    return to_sympy(value)


def _in_a_size(atom: Expr) -> bool:
    kinds = RisingFactorial, sympy.FallingFactorial, sympy.factorial, sympy.harmonic
    if atom.is_Pow:
        return bool(atom.exp.free_symbols)
    return isinstance(atom, polygamma) or (
        isinstance(atom, (*kinds, Piecewise)) and bool(atom.free_symbols)
    )


def _cases(value: Value) -> list[tuple[Value, Any]]:
    """Those of its one Piecewise, or of several that are 0 below thresholds in a known order."""
    atoms = [atom for atom in irrational_atoms(value) if isinstance(atom, Piecewise)]
    if len(atoms) == 1:
        return [(_replaced(value, {atoms[0]: x}), when) for x, when in atoms[0].args]
    first = {atom: atom.args[0].cond for atom in atoms if atom.args[1:] == ((0, True),)}
    thresholds = [x for x in first.values() if isinstance(x, sympy.GreaterThan | sympy.LessThan)]
    ordered = sorted(set(thresholds), key=cmp_to_key(lambda a, b: -1 if _implies(a, b) else 1))
    if not 0 < len(thresholds) == len(atoms) or not all(map(_implies, ordered, ordered[1:])):
        return []
    return [
        (_replaced(value, {x: x.args[not _implies(when, first[x])].expr for x in atoms}), when)
        for when in (*ordered, sympy.true)
    ]


def _implies(a: Any, b: Any) -> bool:
    return a is not sympy.true and bool((b.gts - b.lts - a.gts + a.lts).is_nonnegative)


def _replaced(value: Value, at: dict[Expr, Expr]) -> Value:
    """Term by term, since SymPy would make a new atom of a Piecewise's square."""
    assert isinstance(value, Ratio)

    def evaluated(factor: Factor) -> Value:
        atoms = [from_sympy(at.get(atom, atom)) for atom in factor.variables]
        return total(
            product([scale, *(x ** int(e) for x, e in zip(atoms, exponents, strict=True) if e)])
            for exponents, scale in factor.polynomial.terms()
        )

    return value.coefficient * product(evaluated(f) ** e for f, e in value.powers.items())


def _rewritings(value: Value) -> Iterator[Value]:
    """The value; with harmonic numbers and factorials; and with ψ(θ) for ψ(θ + 1) too."""
    yield value
    whole: dict[Expr, Value] = {}
    shifted: dict[Expr, Value] = {}
    for atom in filter(_in_a_size, irrational_atoms(value)):
        if isinstance(atom, RisingFactorial):
            start, length = atom.args
            if start.is_Integer and 0 < start <= _LARGEST_START:
                whole[atom] = factorial(from_sympy(start + length - 1)) / factorial(int(start) - 1)
        elif isinstance(atom, polygamma) and atom.args[0].is_Integer:
            order, x = atom.args
            scale = (-1) ** order * sympy.factorial(order)
            if x.is_integer and x.is_positive:
                whole[atom] = from_sympy(
                    polygamma(order, 1) + scale * sympy.harmonic(x - 1, *[order + 1][: bool(order)])
                )
            elif (x.is_Rational or x.as_coeff_Add()[0] == 1) and (x - 1).is_positive:
                shifted[atom] = from_sympy(
                    polygamma_whole(order, x - 1) + scale / (x - 1) ** (order + 1)
                )
    if whole or shifted:
        yield as_value(cancel_factorials(substitute(value, whole | shifted)))


def _collected_forms(value: Value) -> list[Expr]:
    if (terms := _terms(value)) is None:
        return [to_sympy(value)]
    longer = _lengthened(terms)
    return [_written(x) for x in (longer, terms) if _denominators(x) <= _denominators(terms)]


def _terms(value: Value) -> _Terms | None:
    """None unless it is a short polynomial in such atoms and their reciprocals."""
    value = value.reduced() if isinstance(value, Ratio) else value
    if not isinstance(value, Ratio):
        return None
    special = {f: e for f, e in value.powers.items() if any(map(_in_a_size, f.present))}
    alone = {f.present[0]: e for f, e in special.items() if f.terms == 1}
    sums = {f: e for f, e in special.items() if f.terms > 1}
    rest = from_powers(
        value.coefficient, {f: e for f, e in value.powers.items() if f not in special}
    )
    if not sums:
        return [(rest, alone)]
    if min(sums.values()) < 0 or product(f.terms**e for f, e in sums.items()) > _MOST_TERMS:  # type: ignore[operator]
        return None
    context = shared_context(sums)
    whole = Factor(expand(sums, context))
    inner = list(map(_in_a_size, whole.variables))
    parts: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
    for exponents, coefficient in whole.polynomial.terms():
        key = tuple(int(e) * kept for e, kept in zip(exponents, inner, strict=True))
        others = tuple(int(e) - taken for e, taken in zip(exponents, key, strict=True))
        parts.setdefault(key, {})[others] = coefficient
    found: _Terms = []
    for key, part in parts.items():
        powers = Counter(dict(zip(whole.variables, key, strict=True)))
        powers.update(alone)
        found.append(
            (
                rest * from_polynomial(context.from_dict(part)),
                {x: e for x, e in powers.items() if e},
            )
        )
    return found


def _lengthened(terms: _Terms) -> _Terms:
    """With (x)_n/x for (x + 1)_(n − 1), and xⁿ/x for xⁿ⁻¹."""
    atoms = {atom for _, powers in terms for atom in powers}
    below = {atom for _, powers in terms for atom, exponent in powers.items() if exponent < 0}
    bases = {atom.base for atom in atoms if atom.is_Pow}
    longer: dict[Expr, tuple[Expr, Value]] = {}
    for atom in atoms:
        if atom.is_Pow and atom.exp.as_coeff_Add()[0] == -1 and atom.base != 0:
            longer[atom] = atom.base ** (atom.exp + 1), from_sympy(atom.base)
        elif isinstance(atom, RisingFactorial) and _shifted(*atom.args):
            start = to_sympy(from_sympy(atom.args[0]) - 1)
            # Pitman and Yor's θ, and Carnap's λ, may be 0, where only (θ + 1)_(n − 1) can divide.
            if start != 0 and (start in bases or not start.is_Symbol or atom not in below):
                longer[atom] = (
                    RisingFactorial(sympy.expand(start), atom.args[1] + 1),
                    from_sympy(start),
                )
    found: _Terms = []
    for scale, powers in terms:
        renamed: Counter[Expr] = Counter()
        for atom, exponent in powers.items():
            new, factor = longer.get(atom, (atom, ONE))
            scale /= factor**exponent
            renamed[new] += exponent
        found.append((scale, renamed))
    return found


def _shifted(start: Expr, length: Expr) -> bool:
    return bool(start.as_coeff_Add()[0] == 1 or length.as_coeff_Add()[0] == -1)


def _denominators(terms: _Terms) -> set[Factor]:
    scales = (scale.reduced() for scale, _ in terms if isinstance(scale, Ratio))
    return {f for x in scales if isinstance(x, Ratio) for f, e in x.powers.items() if e < 0}


def _written(terms: _Terms) -> Expr:
    """Terms whose coefficients differ only by a number share a bracket."""
    brackets: dict[Value, list[tuple[Value, Expr]]] = {}
    for scale, powers in terms:
        scale = scale.reduced() if isinstance(scale, Ratio) else scale
        number, factors = (
            (scale.coefficient, scale.powers) if isinstance(scale, Ratio) else (scale, {})
        )
        shared = from_powers(ONE, factors)
        monomial = sympy.Mul(*(atom**exponent for atom, exponent in powers.items()))
        brackets.setdefault(shared, []).append((number, monomial))
    return sympy.Add(
        *(
            to_sympy(shared * inside[0][0]) * inside[0][1]
            if len(inside) == 1
            else to_sympy(shared) * sympy.Add(*(to_sympy(number) * x for number, x in inside))
            for shared, inside in brackets.items()
        )
    )


def _at_removable_poles(value: Value) -> Iterator[tuple[Expr, Any]]:
    """The limit at σ = 0 of a formula that divides by σ, if rising factorials cancel the pole."""
    value = value.reduced() if isinstance(value, Ratio) else value
    for factor, exponent in value.powers.items() if isinstance(value, Ratio) else ():
        symbol = factor.expression
        if exponent < 0 and symbol.is_Symbol and symbol.is_zero is None:
            atoms = [atom for atom in irrational_atoms(value) if symbol in atom.free_symbols]
            series = {atom: _taylor(atom, symbol, 1 - exponent) for atom in atoms}
            with contextlib.suppress(ZeroDivisionError):
                if atoms and None not in series.values():
                    at_zero = substitute(substitute(value, series), {symbol: fmpq(0)})  # type: ignore[arg-type]
                    forms = [*_collected_forms(at_zero), to_sympy(at_zero)]
                    yield min(forms, key=sympy.count_ops), sympy.Eq(symbol, 0)


def _taylor(atom: Expr, symbol: Expr, length: int) -> Value | None:
    """The first terms of (x + cσ)_n in σ."""
    if not isinstance(atom, RisingFactorial):
        return None
    start, count = atom.args
    x, slope = start.subs(symbol, 0), start.diff(symbol)
    if count.has(symbol) or slope.has(symbol) or x.is_nonpositive:
        return None
    terms = relative_rising(from_sympy(x), from_sympy(slope), from_sympy(count), 1, length)
    sigma = from_sympy(symbol)
    return from_sympy(RisingFactorial(x, count)) * total(
        c * power(sigma, j) for j, c in enumerate(terms)
    )
