"""From SymPy's formulas to pieces: the one place that says what each function means.

For each value of the whole symbols, a formula is read as a function of generic parameters. It is
continuous wherever it is defined, or else refused, so an identity holds for special values too.
For the same reason, any part that is free of whole symbols can be one more parameter.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import factorial
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.kernel.places import BRANCHING, UNDEFINED, Arguments, Place
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.regions import (
    OutOfReach,
    minus,
    narrowed,
    negation,
    outside,
    plus,
)
from exchangeable.kernel.signs import GAMMAS
from exchangeable.kernel.stirling import Stirling
from exchangeable.kernel.terms import (
    GAMMA,
    HARMONIC,
    NO_ATOMS,
    POWER,
    PRODUCT,
    STIRLING,
    Atom,
    Piece,
    Term,
    gathered,
    times,
)


class Reader(Arguments):
    def read(self, formula: Expr, at: Place, power: int = 1) -> list[Piece]:
        """A power of the formula. Its own indices follow those of the sums around it."""
        self.tick()
        head, args = formula.func, formula.args
        if formula in UNDEFINED:
            return self._hole(at)
        if formula.is_Mul:
            return self._product([self.read(factor, at, power) for factor in args], at)
        if formula.is_Pow and formula.exp.is_Integer:
            return self.read(formula.base, at, power * int(formula.exp))
        if head in BRANCHING and at.varies(formula):
            return [p for x, part in self._branches(formula, at) for p in self.read(x, part, power)]
        if power > 0 and (formula.is_Add or head is sympy.Sum):
            if formula.is_Add:
                pieces = [piece for term in args for piece in self.read(term, at)]
            else:
                pieces = self._sum(formula.function, formula.limits, at)
            return self._product([pieces] * self._small(power), at)
        parts = formula.limits[-1][1:] if head is sympy.Product else args
        try:
            return [p for x in self._chosen(parts, at) for p in self._function(formula, x, power)]
        except OutOfReach as error:
            raise OutOfReach(error.args[0], formula) from None

    def _function(self, formula: Expr, at: Place, power: int) -> list[Piece]:
        head = formula.func
        if head in GAMMAS:
            return self._gamma_function(
                head, [self.quotient(x, at) for x in formula.args], at, power
            )
        if head is sympy.Product and len(formula.limits) == 1:
            return self._finite_product(formula, at, power)
        if (formula.is_Pow or head is sympy.exp) and at.varies(formula.exp):
            return self._exponential(formula, at, power)
        if power > 0 and head in (sympy.harmonic, sympy.polygamma):
            return self._product([self._polygamma(formula, at)] * self._small(power), at)
        if power > 0 and isinstance(formula, Stirling):
            return self._product([self._stirling(formula, at)] * self._small(power), at)
        return self.rational(self.quotient(formula, at), at, power)

    def _small(self, count: int) -> int:
        if count > 1000:
            raise OutOfReach("a power this large")
        return count

    def _product(self, factors: Sequence[list[Piece]], at: Place) -> list[Piece]:
        found, first = [Piece(0, at.region, *self.unit)], self.free + at.level
        for pieces in factors:
            products = []
            for a, b in ((a, b) for a in found for b in pieces):
                self.tick()
                later = {first + i: self._index(at.level + a.depth + i) for i in range(b.depth)}
                for c in self.moved_pieces([b], later) if a.depth else [b]:
                    coefficient, atoms = times(a[2:], c[2:])
                    regions = narrowed(a.region, *c.region)
                    products += [(coefficient, (a.depth + b.depth, r, atoms)) for r in regions]
            found = [Piece(d, region, c, atoms) for c, (d, region, atoms) in gathered(products)]
        return found

    def _inside(self, limits: Any, at: Place) -> Iterator[Place]:
        """The places of the terms. An index up to Min(m, floor(n/2)) has j ≤ m and 2j ≤ n."""
        lows, highs = (
            limits[1].args if limits[1].func is sympy.Max else [limits[1]],
            limits[2].args if limits[2].func is sympy.Min else [limits[2]],
        )
        ends = [(x, 1, sympy.ceiling) for x in lows] + [(x, -1, sympy.floor) for x in highs]
        index = self.linear(self._index(at.level))
        for part in self._chosen([*lows, *highs], at):
            forms = []
            for end, sign, rounded in ends:
                gap = index - self.quotient(end.args[0] if end.func is rounded else end, part)
                if not (form := self.form(gap * sign, end.func is rounded)):
                    raise OutOfReach(end)
                forms.append(form)
            scope = {x: value for x, value in at.scope.items() if x.is_Symbol} | {limits[0]: index}
            yield from Place(part.region, at.level + 1, scope).where(*forms)

    def _sum(self, term: Expr, limits: Sequence[Any], at: Place) -> list[Piece]:
        if not limits:
            return self.read(term, at)
        return [
            piece._replace(depth=piece.depth + 1)
            for inside in self._inside(limits[-1], at)
            for piece in self._sum(term, limits[:-1], inside)
        ]

    def _finite_product(self, formula: Expr, at: Place, power: int) -> list[Piece]:
        low, high = (self.linear(self._form(end, at)) for end in formula.limits[0][1:])
        count, index = high - low + 1, self.linear(self._index(at.level))
        some, v = self.form(count - 1) or (), self.free + at.level
        found = [Piece(0, none.region, *self.unit) for none in at.where(negation(some))]
        scope = {x: y for x, y in at.scope.items() if x.is_Symbol} | {formula.variables[0]: index}
        ends = self.form(index - low) or (), self.form(high - index) or ()
        for inside, part in product(
            Place(at.region, at.level + 1, scope).where(*ends), at.where(some)
        ):
            constant, factors = self.factors(self._factor(formula.function, inside))
            parts = [self._raised(self.number(constant), count * power, part)]
            for factor, e in factors.items():
                *lower, lead = rule = tuple(factor.coefficients(v))
                if len(lower) > 1 and all(u == v or u >= self.whole for u in factor.variables):
                    self.rules.add((PRODUCT, rule))
                    atoms = [
                        self.term(Atom(PRODUCT, x, self.one, rule)) for x in (low + count, low)
                    ]
                    parts.append(
                        [
                            Piece(
                                0,
                                part.region,
                                *times(self.unit, times(atoms[0], atoms[1], -1), e * power),
                            )
                        ]
                    )
                    continue
                if len(lower) > 1 or (lower and not self.nonzero(lead.top, part.region)):
                    raise OutOfReach(formula)
                parts.append(self._raised(lead, count * (e * power), part))
                for x in (low + c * lead**-1 for c in lower):
                    parts.append(self._gammas([(x + count, 1), (x, -1)], part, e * power))
            found += self._product(parts, part)
        return found

    def _factor(self, formula: Expr, at: Place) -> Quotient:
        """A factor of a product, which must come to one rational function on the whole range."""
        pieces = self.read(formula, at)
        if not any(p.depth or list(outside(at.region, p.region)) for p in pieces):
            match gathered(x for terms in self.aligned([p[2:] for p in pieces]) for x in terms):
                case [(rational, atoms)] if not atoms:
                    return rational
        raise OutOfReach(formula)

    def _raised(self, base: Quotient, exponent: Quotient, at: Place) -> list[Piece]:
        """A power with a whole exponent, where 0^0 is 1."""
        (others, zeros), form = self.zeros(base, at), self.form(exponent) or ()
        found = [Piece(0, p.region, *self.term(Atom(POWER, exponent, base))) for p in others]
        for part in zeros:
            found += [Piece(0, p.region, *self.unit) for p in part.where(form, minus(form))]
            for negative in part.where(negation(form)):
                self._hole(negative)
        return found

    def _exponential(self, formula: Expr, at: Place, power: int) -> list[Piece]:
        (base, exponent), parts = formula.as_base_exp(), []
        whole = self.number(0)
        for term in sympy.Add.make_args(sympy.expand_mul(exponent)):
            fixed, count = term.as_independent(*at.scope, as_Add=False)
            steps = self.linear(self._form(count, at))
            if fixed.is_Integer:
                whole += steps * int(fixed)
            elif base.is_zero:
                raise OutOfReach(formula)
            else:
                parts.append(self._raised(self.quotient(base**fixed, at), steps * power, at))
        return self._product([self._raised(self.quotient(base, at), whole * power, at), *parts], at)

    def _gamma_function(
        self, head: Any, args: list[Quotient], at: Place, power: int
    ) -> list[Piece]:
        count, factors = self.form(args[-1]), GAMMAS[head](*args)
        if len(args) == 2 and not self.form(args[-1], True):
            # Where the count happens to be whole and two poles meet, the value jumps: rf(−3, a) is
            # 0 for all a but 0, 1, 2 and 3. So the poles must be excluded above or below.
            above, below = ([self._positive(x, at) for x, e in factors if e == s] for s in (1, -1))
            smooth = head is sympy.beta and not self.form(args[0] + args[1])
            if not (smooth or all(above) or all(below)):
                raise OutOfReach("a count that is not whole, with symbols not known to be positive")
        if head is not sympy.binomial or not count:
            return self._gammas(factors, at, power)
        # A binomial coefficient is 0 if its lower argument is negative, whatever the upper one.
        found = [
            p
            for part in at.where(negation(count))
            for p in self.rational(self.one * 0, part, power)
        ]
        return found + [p for part in at.where(count) for p in self._gammas(factors, part, power)]

    def _gammas(self, factors: list[tuple[Quotient, int]], at: Place, power: int) -> list[Piece]:
        """A quotient of gamma functions, as the limit when every argument moves by the same ε."""
        cases: list[tuple[Place, int, Term]] = [(at, 0, self.unit)]
        for x, e in factors:
            cases = [
                (part, poles + pole * e * power, times(term, gamma, e * power))
                for place, poles, term in cases
                for part, pole, gamma in self._gamma(x, place)
            ]
        for part in (part for part, poles, _ in cases if poles > 0):
            self._hole(part)
        return [Piece(0, part.region, *term) for part, poles, term in cases if not poles]

    def _gamma(self, argument: Quotient, at: Place) -> Iterator[tuple[Place, int, Term]]:
        for x, part, pole in self._poles(argument, at):
            if pole:
                # The residue of Γ at x ≤ 0 is (−1)^x/Γ(1 − x).
                sign = self.term(Atom(POWER, x, self.number(-1)))
                yield part, 1, times(sign, self.term(Atom(GAMMA, self.one - x, self.one)), -1)
            else:
                scale = self.quotient(sympy.gamma(self.start(x)), at), NO_ATOMS
                yield part, 0, times(scale, self.term(Atom(GAMMA, x, self.one)))

    def _poles(self, x: Quotient, at: Place) -> list[tuple[Quotient, Place, bool]]:
        """The place in parts, with x in each, and whether it is a whole number below 1 there."""
        if form := self.form(x):
            sides = (plus(form, -1), False), (minus(form), True)
            return [(x, part, pole) for side, pole in sides for part in at.where(side)]
        if self.regular(x, at.region):
            return [(x, at, False)]
        # The parameters may drop out, as from n − jσ at j = 0.
        rest = self._bare(x)
        others, zeros = self.zeros(x - rest, at)
        if not self.form(rest) or not all(self.regular(x, part.region) for part in others):
            raise OutOfReach("an argument that is not linear in the whole symbols")
        return [(x, p, False) for p in others] + [y for p in zeros for y in self._poles(rest, p)]

    def start(self, x: Quotient) -> Expr:
        """The number in (0, 1] from which an atom with this argument is counted."""
        start = x.offset - x.offset.ceil() + 1 if self.form(x, True) else fmpq(1)
        return sympy.Rational(int(start.p), int(start.q))

    def _polygamma(self, formula: Expr, at: Place) -> list[Piece]:
        if is_harmonic := formula.func is sympy.harmonic:
            x, r = self.quotient(formula.args[0], at) + 1, (*formula.args, sympy.S.One)[1]
        else:
            x, r = self.quotient(formula.args[1], at), formula.args[0] + 1
        if not r.is_Integer or not 1 <= r <= 100:
            raise OutOfReach(formula)
        self.rules.add((HARMONIC, (int(r),)))
        found, scale = [], factorial(r - 1) * (1 if r % 2 else -1)
        for y, part, pole in self._poles(x, at):
            constant = sympy.polygamma(r - 1, self.start(y))
            if is_harmonic:
                constant = (constant - sympy.polygamma(r - 1, 1)) / scale
            if pole:
                self._hole(part)
                continue
            c, atoms = self.term(Atom(HARMONIC, y, self.one, (int(r),)))
            found.append(Piece(0, part.region, c if is_harmonic else c * scale, atoms))
            found.append(Piece(0, part.region, self.quotient(constant, part), NO_ATOMS))
        return found

    def _stirling(self, formula: Stirling, at: Place) -> list[Piece]:
        n, k = (self._form(x, at) for x in formula.args[:2])
        if any(at.varies(x) for x in formula.args[2:]):
            raise OutOfReach(formula)
        rule = tuple(self.quotient(sympy.S(weight), at) for weight in formula.weights)
        self.rules.add((STIRLING, rule))
        atom = Atom(STIRLING, self.linear(n), self.linear(k), rule)
        inside = at.where(plus(k, -1), self.form(atom.x - atom.y) or ())
        found = [Piece(0, part.region, *self.term(atom)) for part in inside]
        return found + [Piece(0, p.region, *self.unit) for p in at.where(n, minus(n), k, minus(k))]
