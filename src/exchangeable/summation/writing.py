"""Pieces as SymPy formulas, in the user's own symbols."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import factorial
from typing import Any

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.regions import Form, Region, bounds, meet, minus
from exchangeable.kernel.terms import (
    GAMMA,
    HARMONIC,
    NO_ATOMS,
    POWER,
    PRODUCT,
    Atom,
    Piece,
    Term,
    gathered,
    times,
)
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.stirling import stirling, stirling1, stirling2


class Writer:
    def __init__(self, goal: Goal, formula: Expr) -> None:
        """The indices take the names of the formula's own, from the outermost in."""
        self.ring = ring = goal.ring
        sums = [
            x for x in sympy.preorder_traversal(formula) if isinstance(x, sympy.Sum | sympy.Product)
        ]
        taken = {x.name for x in formula.free_symbols}
        names = [i.name for x in sums for i in reversed(x.variables)]
        names += ["j", "i", *(f"i{number}" for number in range(ring.whole + len(taken) + 1))]
        indices = [sympy.Symbol(x, integer=True) for x in dict.fromkeys(names) if x not in taken]
        self.spare = indices[ring.whole - ring.free]
        self.symbols = [*goal.symbols, *indices[: ring.whole - ring.free], *ring.parameters]

    def polynomial(self, polynomial: Any) -> Expr:
        return sympy.Add(
            *(
                sympy.Mul(
                    to_sympy(c),
                    *(x ** int(e) for x, e in zip(self.symbols, powers, strict=False) if e),
                )
                for powers, c in polynomial.terms()
            )
        )

    def quotient(self, x: Quotient) -> Expr:
        """In factors."""
        constant, factors = self.ring.factors(x)
        product = sympy.Mul(*(self.polynomial(f.top) ** e for f, e in factors.items()))
        if product.is_Add and abs(constant) != 1:
            return sympy.Mul(to_sympy(constant), product, evaluate=False)
        return to_sympy(constant) * product

    def argument(self, x: Quotient) -> Expr:
        whole, rest = divmod(x.top, x.bottom)
        return self.polynomial(whole) + self.quotient(Quotient.of(rest, x.bottom))

    def form(self, form: Form) -> Expr:
        return self.polynomial(self.ring.linear(form).top)

    def conditions(self, region: Region, known: Region = frozenset()) -> list[Any]:
        """The inequalities that neither the others nor the known ones imply."""
        kept = set(region)
        for form in sorted(region, key=lambda form: (-sum(map(abs, form[:-1])), form)):
            if bounds(meet(kept - {form}, known), form)[0] >= 0:
                kept.remove(form)
        found = []
        for form in sorted(
            kept,
            key=lambda form: (
                any(form[self.ring.free : -1]),
                minus(form)[self.ring.free : -1],
                minus(form),
            ),
        ):
            indices = [v for v in range(self.ring.free, self.ring.whole) if form[v]]
            v = indices[-1] if indices else next(v for v, c in enumerate(form) if c)
            side = abs(form[v]) * self.symbols[v]
            relation = "==" if minus(form) in kept else ">=" if form[v] > 0 else "<="
            other = side - self.form(form) * (1 if form[v] > 0 else -1)
            found.append(sympy.Rel(side, other, relation, evaluate=False))
        return list(dict.fromkeys(found))

    def terms(self, terms: Iterable[Term]) -> Expr:
        parts = gathered(part for term in self._shortest(list(terms)) for part in self._parts(term))
        alike: dict[Expr, list[Expr]] = {}
        for coefficient, (factor, harmonic) in parts:
            sign = 1 if coefficient.top.leading_coefficient() > 0 else -1
            alike.setdefault(self.quotient(coefficient * sign) * factor, []).append(sign * harmonic)
        return sympy.Add(*(factor * sympy.Add(*sums) for factor, sums in alike.items()))

    def pieces(self, pieces: Sequence[Piece], known: Region) -> Expr:
        """Their sum, within a known region."""
        found = []
        for depth, region in dict.fromkeys(piece[:2] for piece in pieces):
            formula = self.terms(piece[2:] for piece in pieces if piece[:2] == (depth, region))
            found.append(self._summed(formula, depth, region, known))
        return sympy.Add(*found)

    def _summed(self, formula: Expr, depth: int, region: Region, known: Region) -> Expr:
        if not depth:
            conditions = self.conditions(region, known)
            return (
                sympy.Piecewise((formula, sympy.And(*conditions)), (0, True), evaluate=False)
                if conditions
                else formula
            )
        v = self.ring.free + depth - 1
        index, ends = self.symbols[v], {">=": [], "<=": []}  # type: ignore[var-annotated]
        for condition in self.conditions(region, known):
            if condition.has(index):
                end = condition.rhs * index / condition.lhs
                for side in ends if condition.rel_op == "==" else [condition.rel_op]:
                    ends[side].append(end)
        low, high = (
            sympy.Max(*map(sympy.ceiling, ends[">="])),
            sympy.Min(*map(sympy.floor, ends["<="])),
        )
        # The other indices range over the shadow of the region.
        shadow = [
            tuple(x * -b[v] + y * a[v] for x, y in zip(a, b, strict=True))
            for a in region
            if a[v] > 0 and depth > 1
            for b in region
            if b[v] < 0
        ]
        rest = meet((form for form in region if not form[v]), shadow)
        return self._summed(sympy.Sum(formula, (index, low, high)), depth - 1, rest, known)

    def _shortest(self, terms: list[Term]) -> list[Term]:
        """The terms with harmonic numbers moved for as long as that absorbs other terms."""
        atoms = {atom for _, atoms in terms for atom, _ in atoms if atom.kind == HARMONIC}
        for atom in sorted(atoms, key=lambda atom: (atom.x.text, atom.rule)):
            # A step down could leave the domain, unless the argument has a parameter.
            for step in (1, -1) if max(atom.x.variables) >= self.ring.whole else (1,):
                gap = (atom.x + min(step, 0)) ** -atom.rule[0] * -step
                steps, moved = [self.ring.term(atom._replace(x=atom.x + step)), (gap, NO_ATOMS)], []
                for coefficient, monomial in terms:
                    parts = [(coefficient, frozenset(x for x in monomial if x[0] != atom))]
                    for _ in range(dict(monomial).get(atom, 0)):
                        parts = [times(part, x) for part in parts for x in steps]
                    moved += parts
                if _size(moved := gathered(moved)) < _size(terms):
                    return self._shortest(moved)
        return terms

    def _parts(self, term: Term) -> list[tuple[Quotient, tuple[Expr, Expr]]]:
        coefficient, atoms = self._absorbed(term)
        product = self._gammas({a.x: e for a, e in atoms.items() if a.kind == GAMMA})
        sums, exponents = sympy.S.One, Counter[Expr]()
        for atom, e in atoms.items():
            if atom.kind == HARMONIC:
                sums *= self._harmonic(atom) ** e
            elif atom.kind == POWER:
                exponents[self.argument(atom.y)] += e * self.argument(atom.x)
            elif atom.kind != GAMMA:
                product *= self._atom(atom) ** e
        product *= sympy.Mul(*(base**exponent for base, exponent in exponents.items()))
        parts = (
            part.as_coeff_Mul()
            for part in sympy.Add.make_args(
                sympy.expand(sums, deep=False, power_exp=False, func=False)
            )
        )
        return [
            (coefficient * self.ring.number(from_sympy(c)), (product, part)) for c, part in parts
        ]

    def _absorbed(self, term: Term) -> tuple[Quotient, dict[Atom, int]]:
        """The term with x Γ(x) made Γ(x + 1), and the like."""
        coefficient, atoms = term[0], Counter[Atom]()
        for atom, e in sorted(
            term[1], key=lambda pair: (pair[0].kind, pair[0].x.text, pair[0].y.text)
        ):
            for _ in range(abs(e)):
                x, sign = atom.x, 1 if e > 0 else -1
                for step in (1, -1) if atom.kind == GAMMA else ():
                    while True:
                        factor = x if step > 0 else x - 1
                        side = coefficient.top if step == sign else coefficient.bottom
                        if not factor.top.total_degree() or not (side % factor.top).is_zero():
                            break
                        coefficient, x = coefficient * factor ** (-step * sign), x + step
                atoms[atom._replace(x=x)] += sign
        return coefficient, {atom: e for atom, e in atoms.items() if e}

    def _gammas(self, gammas: dict[Quotient, int]) -> Expr:
        """As factorials, rising and falling too, which are right at all parameter values."""
        ring, found = self.ring, sympy.S.One
        fixed = Counter({x: e for x, e in gammas.items() if min(x.variables) >= ring.whole})
        for x, e in gammas.items():
            if ring.form(x):
                found *= sympy.factorial(self.argument(x - 1)) ** e
            elif ring.form(x, True):
                start = ring.start(x)
                found *= sympy.rf(start, self.argument(x) - start) ** e
            elif x not in fixed:
                starts = [y for y in fixed if ring.form(x - y)]
                if not starts and not sum(f for y, f in gammas.items() if ring.form(x - y)):
                    origin = Quotient(x.top.subs(dict.fromkeys(range(ring.whole), 0)), x.bottom)
                    starts = [origin] if ring.form(x - origin) else []
                if not (start := min(starts, key=lambda y: fixed[y] * e >= 0, default=None)):
                    found *= sympy.gamma(self.argument(x)) ** e
                    continue
                fixed[start] += e
                count = self.argument(x - start)
                if max((ring.form(x - start) or ())[:-1]) <= 0:
                    found /= sympy.ff(self.argument(start - 1), -count) ** e
                elif max(start.top.coeffs()) < 0:
                    found *= ((-1) ** count * sympy.ff(-self.argument(start), count)) ** e
                else:
                    found *= sympy.rf(self.argument(start), count) ** e
        return found * sympy.Mul(*(sympy.gamma(self.argument(x)) ** e for x, e in fixed.items()))

    def _harmonic(self, atom: Atom) -> Expr:
        (r,), x = atom.rule, self.argument(atom.x)
        if x.is_integer:
            return sympy.harmonic(x - 1, r)
        gap = sympy.polygamma(r - 1, x) - sympy.polygamma(r - 1, self.ring.start(atom.x))
        return gap * sympy.Rational((-1) ** (r - 1), factorial(r - 1))

    def _atom(self, atom: Atom) -> Expr:
        x, y = self.argument(atom.x), self.argument(atom.y)
        rule = [self.quotient(c) for c in atom.rule]
        if atom.kind == PRODUCT:
            factor = sympy.Add(*(c * self.spare**i for i, c in enumerate(rule)))
            return sympy.Product(factor, (self.spare, 1, x - 1))
        kind = {(1, 0): stirling1, (0, 1): stirling2}.get(tuple(rule))
        return kind(x, y) if kind else stirling(x, y, -rule[1])


def _size(terms: list[Term]) -> tuple[int, int]:
    return sum(c.bottom.total_degree() for c, _ in terms), len(terms)
