"""Formulas as lists of pieces, and a normal form in which equal pieces cancel.

Every piece is defined throughout its region, so the shift rule of an atom never meets a zero or
a pole. Boundary terms are not a special case: they are the slices in which two regions differ.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

import sympy

from exchangeable.kernel.quotients import Quotient, Ring
from exchangeable.kernel.regions import (
    Form,
    OutOfReach,
    Region,
    bounds,
    minus,
    moved_form,
    narrowed,
    negation,
)

GAMMA, PRODUCT, HARMONIC, STIRLING, POWER = "gamma", "product", "harmonic", "stirling", "power"
_WIDEST = 32
"""The most terms or factors that are written out while there are free variables."""


class Atom(NamedTuple):
    """A function f(x), which is known by its step from x to x + 1.

    GAMMA: it is multiplied by x. PRODUCT: by the irreducible polynomial with coefficients `rule`.
    HARMONIC: it grows by 1/x^r, where `rule` is (r,). At a number in (0, 1], these are 1, 1 and 0.
    STIRLING: it is S(x, y) with weights `rule`, and x ≥ 1. POWER: it is y^x.
    """

    kind: str
    x: Quotient
    y: Quotient
    rule: tuple[Any, ...] = ()


Monomial: TypeAlias = frozenset[tuple[Atom, int]]
Term: TypeAlias = tuple[Quotient, Monomial]
NO_ATOMS: Monomial = frozenset()


class Piece(NamedTuple):
    """The sum of a term over the values of the first `depth` indices that lie in a region."""

    depth: int
    region: Region
    coefficient: Quotient
    atoms: Monomial


def times(first: Term, second: Term, exponent: int = 1) -> Term:
    """The first, times a power of the second."""
    powers = dict(first[1])
    for atom, e in second[1]:
        powers[atom] = powers.get(atom, 0) + e * exponent
    coefficient = (
        first[0] if second[0].top == second[0].bottom else first[0] * second[0] ** exponent
    )
    return coefficient, frozenset([pair for pair in powers.items() if pair[1]])


def gathered(terms: Iterable[tuple[Quotient, Any]]) -> list[tuple[Quotient, Any]]:
    """Like terms added up, and zeros left out."""
    totals: dict[Any, Quotient] = {}
    for coefficient, key in terms:
        totals[key] = totals[key] + coefficient if key in totals else coefficient
    return [(coefficient, key) for key, coefficient in totals.items() if coefficient]


class Algebra(Ring):
    def __init__(self, free: int, indices: int, parameters: int, deadline: float) -> None:
        super().__init__(free, indices, parameters, deadline)
        self.unit: Term = self.one, NO_ATOMS
        self._ladders: dict[Any, list[Quotient]] = {}
        for name in ("term", "family", "kinship", "moved_term", "_collected", "_cells", "_slices"):
            setattr(self, name, cache(getattr(self, name)))

    def term(self, atom: Atom) -> Term:
        """An atom, evaluated or taken apart as far as its arguments allow."""
        kind, x, y, _ = atom
        if kind == POWER:
            return self._power(y, self.form(x) or ())
        if kind == STIRLING:
            excess = y - x
            if (not y.variables and y.offset <= 0) or (not excess.variables and excess.offset >= 0):
                return self.number(int(not excess)), NO_ATOMS
            if not x.variables and not y.variables:
                rows = self._lowered(atom, self.one)
                return sum((c * self.term(a)[0] for c, a in rows), self.number(0)), NO_ATOMS
        elif not x.variables:
            start = x - (int(x.offset.ceil()) - 1)
            if x.offset > 0:
                return self._ladder(atom, start), NO_ATOMS
            back = self._ladder(atom._replace(x=start), x)
            return back * -1 if kind == HARMONIC else back**-1, NO_ATOMS
        return self.one, frozenset([(atom, 1)])

    def _power(self, base: Quotient, exponent: Form) -> Term:
        constant, factors = self.factors(base)
        found = base ** exponent[-1], NO_ATOMS
        for whole, sign in ((constant.p, 1), (constant.q, -1)):
            primes = sympy.factorint(int(whole), 1000) if whole.bit_length() < 200 else {whole: 1}
            factors = factors | {self.number(int(p)): sign * int(e) for p, e in primes.items()}
        for factor, e in factors.items():
            for x, c in zip(self.variables, exponent[:-1], strict=False):
                found = times(found, (self.one, frozenset([(Atom(POWER, x, factor), 1)])), c * e)
        return found

    def _ladder(self, atom: Atom, start: Quotient) -> Quotient:
        """What all the steps from `start` up to the atom's argument multiply by, or add."""
        kind, x, _, rule = atom
        found = self._ladders.setdefault((kind, start, rule), [self.one * (kind != HARMONIC)])
        if (height := int((x - start).offset)) > 10_000:
            raise OutOfReach("an argument this large")
        while len(found) <= height:
            self.tick()
            at = start + (len(found) - 1)
            found.append(
                found[-1] + at ** -rule[0] if kind == HARMONIC else found[-1] * self.step(atom, at)
            )
        return found[height]

    def step(self, atom: Atom, at: Quotient) -> Quotient:
        if atom.kind == GAMMA:
            return at
        return sum((c * at**i for i, c in enumerate(atom.rule)), self.number(0))

    def _lowered(self, atom: Atom, start: Quotient) -> list[tuple[Quotient, Atom]]:
        """S(x, y) in terms of S(start, y − i), by the triangular recurrence."""
        (p, q), row = atom.rule, [(self.one, atom.y)]
        for height in reversed(range(int((atom.x - start).offset))):
            self.tick()
            stay = [(c * (p * (start + height) + q * y), y) for c, y in row]
            row = gathered([*stay, *((c, y - 1) for c, y in row)])
        return [(c, atom._replace(x=start, y=y)) for c, y in row]

    def family(self, atom: Atom) -> Any:
        """What atoms share if steps lead from one to the other."""
        if atom.kind == POWER:
            return atom
        return atom.kind, atom.x - int(atom.x.offset.floor()), atom.rule

    def kinship(self, atoms: Monomial) -> Any:
        """What terms share if they may cancel."""
        total: Counter[Any] = Counter()
        for atom, e in self._signs_reduced(atoms):
            total[self.family(atom)] += e * (atom.kind not in (HARMONIC, STIRLING))
        return frozenset(pair for pair in total.items() if pair[1])

    def _signs_reduced(self, atoms: Monomial) -> Iterator[tuple[Atom, int]]:
        sign = self.number(-1)
        return ((a, e % 2 if a.kind == POWER and a.y == sign else e) for a, e in atoms)

    def aligned(self, terms: Sequence[Term], gap: float = inf) -> list[list[Term]]:
        """Each term through the lowest atom of each family, wherever all of them are defined.

        Atoms that are more than `gap` steps apart stay apart, which saves huge polynomials.
        """
        lowest: dict[Atom, Quotient] = {}
        last: dict[Any, Atom] = {}
        for atom in sorted({a for _, atoms in terms for a, _ in atoms}, key=lambda a: a.x.offset):
            below = last.get(family := self.family(atom))
            near = below and int(atom.x.offset - below.x.offset) <= gap
            lowest[atom], last[family] = lowest[below] if below and near else atom.x, atom
        found = []
        for coefficient, monomial in terms:
            parts = [self.unit]
            for atom, e in self._signs_reduced(monomial):
                self.tick()
                steps = self._through(atom, lowest[atom])
                for exponent in [e] if len(steps) == 1 else [1] * e:
                    parts = gathered(times(a, b, exponent) for a in parts for b in steps)
            found.append([(coefficient * c, atoms) for c, atoms in parts])
        return found

    def _through(self, atom: Atom, start: Quotient) -> list[Term]:
        if atom.kind == STIRLING:
            return [times((c, NO_ATOMS), self.term(a)) for c, a in self._lowered(atom, start)]
        low = frozenset([(atom._replace(x=start), 1)])
        if atom.x == start:
            return [(self.one, low)]
        steps = self._ladder(atom, start)
        return [(self.one, low), (steps, NO_ATOMS)] if atom.kind == HARMONIC else [(steps, low)]

    def moved_term(self, term: Term, images: tuple[Form, ...]) -> Term:
        self.tick()
        found = self.unit
        for (kind, x, y, rule), e in term[1]:
            atom = Atom(kind, self.moved(x, images), self.moved(y, images), rule)
            found = times(found, self.term(atom), e)
        return self.moved(term[0], images) * found[0], found[1]

    def moved_pieces(self, pieces: Iterable[Piece], changes: dict[int, Form]) -> list[Piece]:
        """The pieces, with forms in place of some variables."""
        images = self.images(changes)
        return [
            Piece(piece.depth, region, *self.moved_term(piece[2:], images))
            for piece in pieces
            for region in narrowed(frozenset(), *(moved_form(f, images) for f in piece.region))
        ]

    def collect(self, pieces: Iterable[Piece]) -> list[Piece]:
        """The same function in normal form. It is zero if no piece is left."""
        return list(self._collected(tuple(pieces)))

    def _collected(self, pieces: tuple[Piece, ...]) -> list[Piece]:
        pending, done = list(pieces), []
        for depth in reversed(range(self.whole - self.free + 1)):
            kin, cells = defaultdict(list), defaultdict(list)
            for piece in pending:
                if piece.depth == depth and piece.coefficient:
                    kin[self.kinship(piece.atoms)].append(piece)
            for key, group in kin.items():
                cuts = frozenset(max(f, negation(f)) for piece in group for f in piece.region)
                for piece in group:
                    for cell in self._cells(piece.region, cuts):
                        if slices := self._slices(cell, depth):
                            part = piece._replace(depth=depth - 1, region=cell)
                            pending += [p for at in slices for p in self.moved_pieces([part], at)]
                        else:
                            cells[key, cell].append(piece[2:])
            for (_, cell), terms in cells.items():
                total = gathered(
                    term
                    for parts in self.aligned(terms, _WIDEST if cell else inf)
                    for term in parts
                )
                done += [Piece(depth, cell, *term) for term in total]
        return done

    def _cells(self, region: Region, cuts: Region) -> list[Region]:
        """The region in disjoint parts, none of which a cut crosses."""
        cells = [region]
        for cut in sorted(cuts):
            self.tick()
            if region.isdisjoint(sides := (cut, negation(cut))):
                cells = [part for cell in cells for side in sides for part in narrowed(cell, side)]
        return cells

    def _slices(self, cell: Region, depth: int) -> list[dict[int, Form]]:
        """If a cell is thin, substitutions that each remove an index, and together cover it."""
        indices = range(self.free, self.free + depth)
        widest = _WIDEST if any(any(f[: self.free]) for f in cell) else 10_000
        options, limits = [], frozenset(f for f in cell if any(f[self.free : -1]))
        for form in {max(f, minus(f))[:-1] for f in (*cell, *(self.units[v] for v in indices))}:
            if index := [v for v in indices if abs(form[v]) == 1]:
                low, high = bounds(cell, (*form, 0))
                if high - low > 3:  # A sum up to n is not thin just because n is below 30.
                    low, high = bounds(limits, (*form, 0))
                if 0 <= high - low < widest:
                    options.append((high - low, form, index[-1], int(low), int(high)))
        if not options:
            return []
        _, form, v, low, high = min(options)
        # The last index takes the place of the one that goes.
        last = indices[-1]
        rest = [0 if u == last else form[last if u == v else u] for u in range(self.whole)]
        solved = [tuple(-form[v] * c for c in (*rest, -value)) for value in range(low, high + 1)]
        return [{last: self.units[v], v: image} for image in solved]

    def regular(self, x: Quotient, region: Region) -> bool:
        """Whether x is defined, and is nowhere in the region a whole number below 1."""
        if form := self.form(x):
            return bounds(region, form)[0] >= 1
        if self.form(x - self.number(x.offset)):
            return True
        slopes = [
            x.top.derivative(v) * x.bottom - x.top * x.bottom.derivative(v)
            for v in x.variables
            if v >= self.whole
        ]
        # Where the denominator is zero, so are all these numerators.
        return any(self.nonzero(s, region) for s in slopes)


def within(pieces: Iterable[Piece], *forms: Form) -> list[Piece]:
    """The pieces where no form is negative, and zero elsewhere."""
    return [p._replace(region=region) for p in pieces for region in narrowed(p.region, *forms)]


def scaled(pieces: Iterable[Piece], factor: Quotient | int) -> list[Piece]:
    return [piece._replace(coefficient=piece.coefficient * factor) for piece in pieces]
