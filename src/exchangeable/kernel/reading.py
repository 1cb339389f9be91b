"""From SymPy's formulas to pieces: the one place that says what each function means.

For each value of the whole symbols, a formula is read as a function of generic parameters. It is
continuous wherever it is defined, or else refused, so an identity holds for special values too.
For the same reason, any part that is free of whole symbols can be one more parameter.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import factorial
from typing import Any, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.regions import (
    Form,
    OutOfReach,
    Region,
    bounds,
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
    Algebra,
    Atom,
    Piece,
    Term,
    gathered,
    times,
)

BRANCHING: dict[Any, Any] = {
    sympy.Piecewise: lambda *pairs: pairs,
    sympy.Abs: lambda x: [(x, sympy.Ge(x, 0, evaluate=False)), (-x, True)],
    sympy.Min: lambda *xs: [(x, sympy.And(*(x <= y for y in xs))) for x in xs],
    sympy.Max: lambda *xs: [(x, sympy.And(*(x >= y for y in xs))) for x in xs],
    sympy.KroneckerDelta: lambda x, y: [(sympy.S.One, sympy.Eq(x, y)), (sympy.S.Zero, True)],
}
_RELATIONS: dict[str, tuple[Any, bool]] = {
    "==": (lambda gap: [gap, minus(gap)], True),
    "!=": (lambda gap: [gap, minus(gap)], False),
    ">=": (lambda gap: [gap], True),
    "<": (lambda gap: [gap], False),
    "<=": (lambda gap: [minus(gap)], True),
    ">": (lambda gap: [minus(gap)], False),
}
_UNDEFINED = sympy.nan, sympy.zoo, sympy.oo, -sympy.oo


class NoRoom(Exception):
    """The ring needs more variables: so many indices, and so many parameters."""


class Place(NamedTuple):
    """Where a part of a formula stands: in a region, and inside `level` sums."""

    region: Region
    level: int
    scope: dict[Expr, Quotient]
    """The whole symbols and indices, and the branch that each Piecewise has taken."""

    def where(self, *forms: Form) -> list["Place"]:
        return [self._replace(region=region) for region in narrowed(self.region, *forms)]

    def varies(self, formula: Expr) -> bool:
        return not self.scope.keys().isdisjoint(formula.free_symbols)


class Reader(Algebra):
    def __init__(self, free: int, indices: int, parameters: int, deadline: float) -> None:
        super().__init__(free, indices, parameters, deadline)
        self.parameters: dict[Expr, Quotient] = {}
        self.rules: set[tuple[str, tuple[Any, ...]]] = {(GAMMA, ()), (POWER, ())}
        self.holes: list[Piece] = []
        """They count the parts that are undefined."""

    def read(self, formula: Expr, at: Place, power: int = 1) -> list[Piece]:
        """A power of the formula. Its own indices follow those of the sums around it."""
        self.tick()
        head, args = formula.func, formula.args
        if formula in _UNDEFINED:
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

    def quotient(self, formula: Expr, at: Place) -> Quotient:
        """A formula that is rational in the whole symbols, and has no pole in the region."""
        if formula in at.scope:
            return at.scope[formula]
        if formula.is_Rational:
            return self.number(fmpq(int(formula.p), int(formula.q)))
        if formula.is_Add or formula.is_Mul:
            found, *others = [self.quotient(x, at) for x in formula.args]
            for other in others:
                found = found + other if formula.is_Add else found * other
            return found
        base, exponent = formula.as_base_exp()
        if formula.is_Pow and exponent.is_Integer:
            found = self.quotient(base, at)
            if exponent > 0 or self.nonzero(found.top, at.region):
                return found ** int(exponent)
        elif not at.varies(formula) and formula not in _UNDEFINED:
            if exponent == 1 and base != sympy.pi:
                return self._parameter(formula)
            found = self.one
            for term in sympy.Add.make_args(sympy.expand_mul(exponent)):
                c, rest = term.as_coeff_Mul(rational=True)
                if base == sympy.pi:
                    c, rest = 2 * c, rest / 2  # Γ(1/2) is its square root.
                whole, part = divmod(c.p, c.q) if rest == 1 else (0, c.p)
                found *= self.quotient(base, at) ** whole if whole else self.one
                found *= self._parameter(base ** (rest / c.q)) ** part if part else self.one
            return found
        raise OutOfReach(formula)

    def _parameter(self, formula: Expr) -> Quotient:
        if formula not in self.parameters:
            if self.whole + len(self.parameters) == len(self.variables):
                raise NoRoom(0, 3)
            self.parameters[formula] = self.variables[self.whole + len(self.parameters)]
        return self.parameters[formula]

    def _form(self, formula: Expr, at: Place) -> Form:
        if form := self.form(self.quotient(formula, at)):
            return form
        raise OutOfReach(formula)

    def _small(self, count: int) -> int:
        if count > 1000:
            raise OutOfReach("a power this large")
        return count

    def _hole(self, at: Place) -> list[Piece]:
        self.holes.append(Piece(at.level, at.region, *self.unit))
        return []

    def split(self, condition: Any, at: Place) -> Iterator[tuple[bool, Place]]:
        """The place in disjoint parts, with the truth of the condition in each."""
        if condition in (True, False):
            yield bool(condition), at
        elif isinstance(condition, sympy.And | sympy.Or):
            decisive, (first, *rest) = isinstance(condition, sympy.Or), condition.args
            for truth, part in self.split(first, at):
                yield from (
                    [(truth, part)]
                    if truth == decisive
                    else self.split(condition.func(*rest), part)
                )
        elif isinstance(condition, sympy.Not):
            yield from ((not truth, part) for truth, part in self.split(condition.args[0], at))
        elif isinstance(condition, sympy.ITE):
            yield from self.split(condition.to_nnf(False), at)
        elif condition.is_Relational:
            for place in self._chosen(condition.args, at):
                gap = self.quotient(condition.lhs, place) - self.quotient(condition.rhs, place)
                if not (form := self.form(gap, True)):
                    raise OutOfReach(condition)
                forms, truth = _RELATIONS[condition.rel_op]
                yield from ((truth, part) for part in place.where(*forms(form)))
                for region in outside(place.region, forms(form)):
                    yield not truth, place._replace(region=region)
        else:
            raise OutOfReach(condition)

    def _branches(self, formula: Expr, at: Place) -> Iterator[tuple[Expr, Place]]:
        rest = [at]
        for value, condition in BRANCHING[formula.func](*formula.args):
            parts = [part for place in rest for part in self.split(condition, place)]
            yield from ((value, part) for truth, part in parts if truth)
            rest = [part for truth, part in parts if not truth]
        for part in rest:
            self._hole(part)

    def _chosen(self, formulas: Sequence[Expr], at: Place) -> Iterator[Place]:
        """The place in parts, in each of which these formulas have taken their branches."""
        if not formulas:
            yield at
        elif (first := formulas[0]).func in BRANCHING and at.varies(first):
            for value, branch in self._branches(first, at):
                for part in self._chosen([value], branch):
                    scope = part.scope | {first: self.quotient(value, part)}
                    yield from self._chosen(formulas[1:], part._replace(scope=scope))
        else:
            inside = first.args if first.is_Add or first.is_Mul or first.is_Pow else ()
            yield from self._chosen([*inside, *formulas[1:]], at)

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

    def _index(self, level: int) -> Form:
        if self.free + level >= self.whole:
            raise NoRoom(1, 0)
        return self.units[self.free + level]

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

    def zeros(self, x: Quotient, at: Place) -> tuple[list[Place], list[Place]]:
        """The parts of the place in which x is not zero, and those in which it is."""
        others, zeros = ([at], []) if x else ([], [at])
        for factor in (f for f, e in self.factors(x)[1].items() if e > 0):
            if all(self.nonzero(factor.top, part.region) for part in others):
                continue
            if not (form := self.form(factor, True)):
                raise OutOfReach("a denominator that may be zero")
            zeros += [p for part in others for p in part.where(form, minus(form))]
            sides = plus(form, -1), negation(form)
            others = [p for part in others for side in sides for p in part.where(side)]
        return others, zeros

    def rational(self, x: Quotient, at: Place, power: int) -> list[Piece]:
        others, zeros = self.zeros(x, at) if power < 0 else ([at], [])
        for part in zeros:
            self._hole(part)
        return [Piece(0, part.region, x**power, NO_ATOMS) for part in others]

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

    def _positive(self, x: Quotient, at: Place) -> bool:
        """Whether x is a form that is not negative, plus a positive function of the parameters."""
        form, rest = self.form(self._bare(x), True), x - self._bare(x)
        known = {v for p, y in self.parameters.items() if p.is_positive for v in y.variables}
        signs = rest.variables <= known and all(
            c > 0 for c in (*rest.top.coeffs(), *rest.bottom.coeffs())
        )
        return bool(form and signs and bounds(at.region, form)[0] >= (0 if rest else 1))

    def _bare(self, x: Quotient) -> Quotient:
        """The part of x without parameters."""
        whole = x.top // x.bottom
        return Quotient(whole.subs({v: 0 for v in x.variables if v >= self.whole}), self.one.top)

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
