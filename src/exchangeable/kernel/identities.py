"""What must be shown for two formulas to be equal, derived from the formulas alone."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any, NamedTuple

import sympy
from sympy import Expr

from exchangeable.kernel.induction import Operator, Proof, applied, confirm
from exchangeable.kernel.places import BRANCHING, NoRoom, Place
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import OutOfReach, Region, dot, meet, outside, plus
from exchangeable.kernel.stirling import Stirling
from exchangeable.kernel.terms import Piece, scaled, within

_SEQUENCES = sympy.harmonic, sympy.polygamma, Stirling, sympy.Sum
_COUNTING_LAST = sympy.RisingFactorial, sympy.FallingFactorial, sympy.binomial, sympy.Pow, sympy.exp
_COUNTING = (
    Stirling,
    sympy.Rel,
    sympy.floor,
    sympy.ceiling,
    sympy.Mod,
    *BRANCHING.keys() - {sympy.Piecewise},
)
_SMOOTH = sympy.gamma, sympy.factorial, sympy.beta, sympy.harmonic, sympy.polygamma
_RANGES = {
    "is_positive": sympy.Gt,
    "is_nonnegative": sympy.Ge,
    "is_negative": sympy.Lt,
    "is_nonpositive": sympy.Le,
}


class Goal(NamedTuple):
    """The pieces must add up to zero. In the holes a side is undefined, and nothing is claimed."""

    ring: Reader
    symbols: list[Expr]
    """The free whole variables."""
    pieces: list[Piece]
    regions: list[Region]
    holes: list[Region]
    case: tuple[Any, ...]
    """What this goal supposes of remainders and of the parameters."""


class Identity(NamedTuple):
    """left = right, wherever the condition holds and both sides are defined."""

    left: Expr
    right: Expr
    condition: Any = sympy.true
    periods: tuple[tuple[Expr, int], ...] = ()
    """Whole symbols whose remainders are taken one by one, as floor(n/2) needs."""
    generic: bool = False
    """Whether a symbol that is only in gamma functions and polygammas is read as a parameter."""
    operator: Operator = ()
    """If there is one, the claim is that left − right satisfies this recurrence."""

    def goals(self, deadline: float = inf) -> Iterator[Goal]:
        whole = whole_symbols(sympy.Tuple(*self[:3]), self.generic)
        ranges = [
            relation(x, 0, evaluate=False)
            for x in whole
            for fact, relation in _RANGES.items()
            if getattr(x, fact)
        ]
        formulas = sympy.Tuple(self.left, self.right, self.condition, *ranges)
        for case, symbols, (left, right, *conditions) in _cases(formulas, whole, self.periods):
            (a, b), (c, d) = fraction(left), fraction(right)
            room = int(formulas.has(sympy.Sum, sympy.Product)), len(formulas.free_symbols)
            while True:
                ring = Reader(len(symbols), *room, deadline)
                try:
                    goal = Goal(
                        ring, symbols, *_read(ring, symbols, a * d, c * b, conditions), case
                    )
                    break
                except NoRoom as more:
                    room = room[0] + more.args[0], room[1] + more.args[1]
            yield recurrence_goal(goal, self.operator) if self.operator else goal

    def confirm(self, proofs: Sequence[Proof | None]) -> None:
        """Raise `OutOfReach` unless these prove the goals."""
        goals = list(self.goals())
        if len(goals) != len(proofs):
            raise OutOfReach("a missing case")
        for goal, proof in zip(goals, proofs, strict=True):
            confirm(goal.ring, goal.pieces, proof)


def whole_symbols(formula: Expr, generic: bool = False) -> list[Expr]:
    """The integer symbols that count something. Others, as t in rf(t, n), can be parameters."""
    counting: list[Expr] = []
    for part in sympy.preorder_traversal(formula):
        if isinstance(part, sympy.Sum | sympy.Product):
            counting += [end for limits in part.limits for end in limits[1:]]
        elif isinstance(part, _COUNTING_LAST):
            counting.append(part.args[-1])
        elif isinstance(part, _COUNTING) or (isinstance(part, _SMOOTH) and not generic):
            counting += part.args
    found = sympy.Tuple(*counting).free_symbols & formula.free_symbols
    return sorted((x for x in found if x.is_integer), key=lambda x: (x.name != "n", x.sort_key()))


def _cases(formulas: Any, whole: list[Expr], periods: Any) -> Iterator[tuple[Any, list[Expr], Any]]:
    """The formulas for each remainder, and for each outcome of the conditions on parameters."""
    indices = {i for part in formulas.atoms(sympy.Sum, sympy.Product) for i in part.variables}
    tests = [x for x in formulas.atoms(sympy.Rel) if x.free_symbols.isdisjoint({*whole, *indices})]
    if periods:
        (x, period), *periods = periods
        quotient = sympy.Symbol(f"{x.name}'", integer=True)
        if x not in whole or period < 1 or formulas.has(quotient):
            raise OutOfReach("a malformed period")
        whole = [quotient if y == x else y for y in whole]
        values = [period * quotient + remainder for remainder in range(period)]
        outcomes = [(sympy.Eq(x, y, evaluate=False), formulas.subs(x, y)) for y in values]
    elif tests := [test for test in tests if test.free_symbols]:
        test = min(tests, key=sympy.default_sort_key)
        outcomes = []
        for outcome, truth in ((test, True), (~test, False)):
            rest = formulas.xreplace({test: truth})
            known = outcome.func is sympy.Eq and outcome.lhs.is_Symbol
            outcomes.append((outcome, rest.subs(*outcome.args) if known else rest))
    else:
        yield (), whole, formulas
        return
    for outcome, rest in outcomes:
        for case, symbols, found in _cases(rest, whole, periods):
            yield (outcome, *case), symbols, found


def fraction(formula: Expr) -> tuple[Expr, Expr]:
    """A numerator and a denominator, where a divisor such as 2^n − 1 cannot be read as a piece."""
    if formula.is_Pow and formula.exp.is_Integer:
        base, power = formula.args
        top, bottom = fraction(base)
        if power < 0 and (
            isinstance(base, _SEQUENCES) or (base.is_Add and not base.is_rational_function())
        ):
            return bottom**-power, top**-power
        if power > 0 and bottom != 1:
            return top**power, bottom**power
    elif formula.is_Add or formula.is_Mul:
        tops, bottoms = zip(*map(fraction, formula.args), strict=True)
        if any(bottom != 1 for bottom in bottoms):
            if formula.is_Add:
                tops = tuple(
                    x * sympy.Mul(*bottoms[:i], *bottoms[i + 1 :]) for i, x in enumerate(tops)
                )
            return formula.func(*tops), sympy.Mul(*bottoms)
    return formula, sympy.S.One


def _read(
    ring: Reader, symbols: list[Expr], left: Expr, right: Expr, conditions: list[Any]
) -> tuple[list[Piece], list[Region], list[Region]]:
    places = [Place(frozenset(), 0, dict(zip(symbols, ring.variables, strict=False)))]
    for condition in conditions:
        places = [part for at in places for truth, part in ring.split(condition, at) if truth]
    pieces = [p for at in places for p in (*ring.read(left, at), *scaled(ring.read(right, at), -1))]
    regions, holes = [at.region for at in places], ring.collect(ring.holes)
    for hole in holes:
        if hole.depth:
            raise OutOfReach("a sum with undefined terms")
        pieces = [
            p._replace(region=r) for p in pieces for r in outside(p.region, sorted(hole.region))
        ]
        regions = [part for region in regions for part in outside(region, sorted(hole.region))]
    return pieces, regions, [hole.region for hole in holes]


def recurrence_goal(goal: Goal, operator: Operator) -> Goal:
    """The recurrence must hold wherever all of its terms are in the region."""
    if goal.holes or goal.case or len(goal.regions) != 1:
        raise OutOfReach("a recurrence across several cases")
    guards = [plus(form, dot(form, shift)) for form in goal.regions[0] for shift, _ in operator]
    pieces = within(applied(goal.ring, operator, goal.pieces), *guards)
    return goal._replace(pieces=pieces, regions=[meet(guards)])
