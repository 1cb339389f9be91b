"""Arguments and conditions: SymPy's formulas as rational functions, and as regions."""

from collections.abc import Iterator, Sequence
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
from exchangeable.kernel.terms import (
    GAMMA,
    NO_ATOMS,
    POWER,
    Algebra,
    Piece,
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
UNDEFINED = sympy.nan, sympy.zoo, sympy.oo, -sympy.oo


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


class Arguments(Algebra):
    def __init__(self, free: int, indices: int, parameters: int, deadline: float) -> None:
        super().__init__(free, indices, parameters, deadline)
        self.parameters: dict[Expr, Quotient] = {}
        self.rules: set[tuple[str, tuple[Any, ...]]] = {(GAMMA, ()), (POWER, ())}
        self.holes: list[Piece] = []
        """They count the parts that are undefined."""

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
        elif not at.varies(formula) and formula not in UNDEFINED:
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

    def _hole(self, at: Place) -> list[Piece]:
        self.holes.append(Piece(at.level, at.region, *self.unit))
        return []

    def _index(self, level: int) -> Form:
        if self.free + level >= self.whole:
            raise NoRoom(1, 0)
        return self.units[self.free + level]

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
