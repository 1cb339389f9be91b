"""Polynomial factors, each stored once so that products of them compare by identity."""

import threading
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from math import comb, prod
from weakref import WeakValueDictionary

import sympy
from flint import fmpq_mpoly, fmpz, fmpz_mpoly, fmpz_mpoly_ctx
from sympy import Expr
from sympy.core.function import AppliedUndef

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import seen_nonzero, vanishes

# Larger sums are factored only when a user looks at them, and the largest never.
_TERMS_FACTORED_AT_ONCE = 12
_DEGREE_FACTORED_FOR_DISPLAY = 150
_TERMS_FACTORED_FOR_DISPLAY = 20_000

_lock = threading.RLock()
_atoms: list[Expr] = []
_atom_numbers: dict[Expr, int] = {}
_irrational_atoms: set[int] = set()
_interned: "WeakValueDictionary[str, Factor]" = WeakValueDictionary()


class Factor:
    """A primitive integer polynomial with a positive leading coefficient.

    Its variables are *atoms*: symbols, or irrational parts such as sqrt(2) and exp(x).
    """

    def __init__(self, polynomial: fmpz_mpoly) -> None:
        self.polynomial = polynomial
        self.salt = hash(str(id(self))) >> 16
        numbers = (int(name[1:]) for name in polynomial.context().names())
        self.degrees = dict(zip(numbers, map(int, polynomial.degrees()), strict=True))
        self.atoms = frozenset(number for number, degree in self.degrees.items() if degree)
        self.degree = int(polynomial.total_degree())
        self.terms = len(polynomial)
        self.irreducible = self.degree == 1
        self.irrational = not self.atoms.isdisjoint(_irrational_atoms)
        self._projections: dict[fmpz_mpoly_ctx, fmpz_mpoly] = {}

    def within(self, context: fmpz_mpoly_ctx) -> fmpz_mpoly:
        projection = self._projections.get(context)
        if projection is None:
            projection = self._projections[context] = self.polynomial.project_to_context(context)
        return projection

    @cached_property
    def variables(self) -> list[Expr]:
        """The atoms in the order of the polynomial's exponents."""
        return [_atoms[number] for number in self.degrees]

    @cached_property
    def present(self) -> list[Expr]:
        """The atoms that it really depends on."""
        return [_atoms[number] for number in self.atoms]

    @cached_property
    def expression(self) -> Expr:
        require("Writing out this polynomial", "Give its symbols values", steps=400 * self.terms)
        return sympy.Add(
            *(
                sympy.Mul(int(coefficient), *map(_power, self.variables, exponents))
                for exponents, coefficient in self.polynomial.terms()
            )
        )

    @cached_property
    def symbols(self) -> frozenset[Expr]:
        return frozenset().union(*(atom.free_symbols for atom in self.present))

    @cached_property
    def vanishes(self) -> bool | None:
        """Irrational atoms may be related, as sqrt(2)**2 and 2 are."""
        return vanishes(self.expression) if self.irrational else False

    @cached_property
    def bits(self) -> int:
        return max(coefficient.bit_length() for coefficient in self.polynomial.coeffs())

    @cached_property
    def parts(self) -> "dict[Factor, int] | None":
        """The irreducible factors, or None where finding them would take too long."""
        if self.degree > _DEGREE_FACTORED_FOR_DISPLAY or self.terms > _TERMS_FACTORED_FOR_DISPLAY:
            return None
        return factorize(self.polynomial)[1]


Powers = Mapping[Factor, int]


def _power(atom: Expr, exponent: int | fmpz) -> Expr:
    return atom ** int(exponent) if exponent else sympy.S.One


@lru_cache(maxsize=1024)
def context_of(atoms: frozenset[int]) -> fmpz_mpoly_ctx:
    # Atoms are named by number, since FLINT takes ASCII names only.
    return fmpz_mpoly_ctx.get(tuple(f"x{number}" for number in sorted(atoms)), "lex")


def shared_context(factors: Iterable[Factor]) -> fmpz_mpoly_ctx:
    return context_of(frozenset().union(*[factor.atoms for factor in factors]))


def is_variable(atom: Expr) -> bool:
    """Symbols are independent of one another, and so are the values f(1), f(2) of an unknown f."""
    if isinstance(atom, AppliedUndef | sympy.Indexed):
        return all(index.is_Rational for index in getattr(atom, "indices", atom.args))
    return bool(atom.is_Symbol)


@lru_cache(maxsize=4096)
def atom_factor(atom: Expr) -> Factor:
    with _lock:
        if atom not in _atom_numbers:
            if not is_variable(atom):
                _irrational_atoms.add(len(_atoms))
            _atom_numbers[atom] = len(_atoms)
            _atoms.append(atom)
    return intern(context_of(frozenset([_atom_numbers[atom]])).gen(0))


def intern(polynomial: fmpz_mpoly) -> Factor:
    key = polynomial.str()
    with _lock:
        factor = _interned.get(key)
        if factor is None:
            factor = _interned[key] = Factor(polynomial)
    return factor


def factorize(polynomial: fmpz_mpoly) -> tuple[fmpz, dict[Factor, int]]:
    degree, variables = int(polynomial.total_degree()), polynomial.context().nvars()
    if variables > 1 and degree > 6 and comb(degree + variables, degree) < 50 * len(polynomial):
        # FLINT tries small integers for the variables. There sums of rising factorials split
        # into many factors, and recombining those takes exponential time.
        content, shifted = _factor(_shifted(polynomial, 1))
        parts = [(_shifted(part, -1), exponent) for part, exponent in shifted]
    else:
        content, parts = _factor(polynomial)
    powers = {intern(part): int(exponent) for part, exponent in parts}
    for factor in powers:
        factor.irreducible = True
    return content, powers


def _factor(polynomial: fmpz_mpoly) -> tuple[fmpz, list[tuple[fmpz_mpoly, int]]]:
    """Over the rationals, since python-flint's integer routine overflows at coefficients of 2³¹."""
    content, parts = fmpq_mpoly(polynomial).factor()
    integral = polynomial.context().from_dict
    return content.p, [(integral({m: c.p for m, c in part.terms()}), e) for part, e in parts]


def _shifted(polynomial: fmpz_mpoly, sign: int) -> fmpz_mpoly:
    variables = enumerate(polynomial.context().gens(), 1)
    return polynomial.compose(*(x + sign * (1009 * place**2 + 12) for place, x in variables))


def split(polynomial: fmpz_mpoly) -> tuple[fmpz, dict[Factor, int]]:
    """A nonzero polynomial as an integer times factors, irreducible where that is cheap."""
    if polynomial.is_constant():
        return polynomial.leading_coefficient(), {}
    content, primitive = polynomial.primitive()
    if primitive.leading_coefficient() < 0:
        content, primitive = -content, -primitive
    factor = intern(primitive)
    parts = None if factor.irreducible or factor.terms > _TERMS_FACTORED_AT_ONCE else factor.parts
    return content, dict(parts or {factor: 1})


def expand(powers: Powers, context: fmpz_mpoly_ctx) -> fmpz_mpoly:
    """Multiply out factors with positive exponents."""
    if len(powers) == 1:
        [(factor, exponent)] = powers.items()
        if exponent == 1:
            return factor.within(context)
    if sum([exponent * factor.terms.bit_length() for factor, exponent in powers.items()]) > 20:
        _require_expandable(powers, context.nvars())
    level = [f.within(context) if e == 1 else f.within(context) ** e for f, e in powers.items()]
    while len(level) > 1:
        level = [a * b for a, b in zip(level[::2], level[1::2], strict=False)] + (
            level[-1:] if len(level) % 2 else []
        )
    return level[0] if level else context.constant(1)


def _require_expandable(powers: Powers, variables: int) -> None:
    job, cheaper = "Expanding this sum", "Give its symbols values, and use model.numeric()"
    bits = sum(e * (factor.bits + factor.terms.bit_length()) for factor, e in powers.items())
    require(job, cheaper, bits=bits)
    degree = sum(exponent * factor.degree for factor, exponent in powers.items())
    terms = comb(degree + variables, variables)
    if terms > 10_000:
        by_atom: dict[int, int] = {}
        for factor, exponent in powers.items():
            for atom in factor.atoms:
                by_atom[atom] = by_atom.get(atom, 1) + exponent * factor.degrees[atom]
        by_factor = prod(comb(factor.terms + e - 1, e) for factor, e in powers.items())
        terms = min(terms, prod(by_atom.values()), by_factor)
    # FLINT's product needs several times the space of its result.
    require(job, cheaper, memory=6 * terms * (bits // 8 + variables + 32))


def product_vanishes(powers: Powers) -> bool | None:
    """Factors that are not 0 can have the product 0, as |x| − x and |x| + x do."""
    doubtful = [factor for factor in powers if factor.irrational]
    if not doubtful:
        return False
    answers = {factor.vanishes for factor in doubtful}
    varying = frozenset(f for f in doubtful if f.symbols and powers[f] > 0)
    if len(varying) > 1:
        answers.add(_vanish_together(varying))
    if answers == {False} and (unsure := [f for f in varying if not f.expression.is_positive]):
        # One may differ from 0 only at a polynomial's roots, as max(t − 2, 0) − t + 2 at t = 1.
        symbols = frozenset().union(*(f.symbols for f in unsure))
        sharing = frozenset(f for f in powers if powers[f] > 0 and f.symbols & symbols)
        return False if sharing <= varying or _nonzero_together(sharing) else None
    return True if True in answers else None if None in answers else False


@lru_cache(maxsize=4096)
def _vanish_together(factors: frozenset[Factor]) -> bool | None:
    return vanishes(sympy.Mul(*(factor.expression for factor in factors)))


@lru_cache(maxsize=4096)
def _nonzero_together(factors: frozenset[Factor]) -> bool:
    return seen_nonzero(sympy.Mul(*(factor.expression for factor in factors)))


def lowest_terms(powers: Powers) -> dict[Factor, int]:
    """The same product with no factor shared between its numerator and denominator."""
    reduced: dict[Factor, int] = {}
    for factor, exponent in powers.items():
        parts = None if factor.irreducible else factor.parts
        multiply_into(reduced, parts or {factor: 1}, exponent)
    pending = [factor for factor in reduced if not factor.irreducible]
    while pending:
        factor = pending.pop()
        exponent = reduced.get(factor, 0)
        opposite = {other: abs(e) for other, e in reduced.items() if e * exponent < 0}
        context = shared_context(reduced)
        if not opposite:
            continue
        shared = factor.within(context).gcd(expand(opposite, context))
        if not shared.is_constant():
            rest = split(factor.within(context) / shared)[1]
            del reduced[factor]
            multiply_into(reduced, factorize(shared)[1], exponent)
            multiply_into(reduced, rest, exponent)
            pending = [factor for factor in reduced if not factor.irreducible]
    return reduced


def multiply_into(product: dict[Factor, int], powers: Powers, times: int = 1) -> None:
    for factor, exponent in powers.items():
        if total := product.get(factor, 0) + exponent * times:
            product[factor] = total
        else:
            del product[factor]
