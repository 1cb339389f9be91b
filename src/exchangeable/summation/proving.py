"""From two formulas to a certificate that the kernel has confirmed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf, lcm, prod
from time import thread_time
from typing import Any

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal, Identity, whole_symbols
from exchangeable.kernel.regions import OutOfReach, bounds, meet, plus
from exchangeable.kernel.stirling import Stirling
from exchangeable.numbers.budget import limits
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.parsing import parse
from exchangeable.numbers.printing import brief, text
from exchangeable.numbers.symbols import by_name
from exchangeable.summation.certificate import IdentityCertificate
from exchangeable.summation.search import Differs, NoRecurrence, hull, prove
from exchangeable.summation.writing import Writer

Point = dict[Expr, Expr]

_MOST_REMAINDERS = 36
_ROUNDINGS = sympy.ceiling, sympy.floor
_COUNTED = sympy.binomial, sympy.RisingFactorial, sympy.FallingFactorial


class Candidate(OutOfReach):
    """The proof broke down at these values, where the sides may differ."""

    def __init__(self, point: Point) -> None:
        where = ", ".join(f"{x} = {value}" for x, value in point.items())
        super().__init__("a relation between the terms" + (f" at {where}" if where else ""))
        self.point = point


def deadline(share: float = 1) -> float:
    """A search gets a hundredth of `ex.limits.steps`, which is 3 s of processor time by default."""
    return thread_time() + share * limits.steps / 1e8


def formulas(**given: Any) -> tuple[list[Expr], list[Expr]]:
    """Users' formulas, and the symbols that were taken for whole numbers since they count terms.

    In text nothing can be declared, so there a count of factors is whole too, and a name means the
    symbol of that name in a formula that is not text.
    """
    found = {name: _expression(formula, name) for name, formula in given.items()}
    typed = [name for name, formula in given.items() if isinstance(formula, str)]
    declared = by_name(x for name in found.keys() - typed for x in found[name].free_symbols)
    counts = [
        end
        for f in found.values()
        for x in f.atoms(sympy.Sum, sympy.Product)
        for limit in x.limits
        for end in limit[1:]
    ]
    counts += [count for f in found.values() for x in f.atoms(Stirling) for count in x.args[:2]]
    undeclared = sympy.Tuple(*counts).free_symbols
    for name in typed:
        lower = sympy.Tuple(*(x.args[1] for x in found[name].atoms(*_COUNTED))).free_symbols
        undeclared |= {x for x in lower if x.is_real is None and x.name not in declared}
        found[name] = found[name].subs(
            {x: declared.get(x.name, x) for x in found[name].free_symbols}
        )
    free = by_name(x for formula in found.values() for x in formula.free_symbols).values()
    whole = {
        x: sympy.Symbol(
            x.name,
            integer=True,
            **(
                {"nonnegative": True}
                if x.is_nonnegative and not x.is_positive
                else {"positive": True}
            ),
        )
        for x in free
        if x.is_Symbol and x.name in {y.name for y in undeclared} and x.is_integer is None
    }
    return [formula.subs(whole) if whole else formula for formula in found.values()], sorted(
        whole.values(), key=str
    )


def _expression(given: Any, name: str) -> Expr:
    """An infinite sum is no error, though it is out of reach."""
    formula = parse(given) if isinstance(given, str) else given
    return (
        formula
        if isinstance(formula, Expr) and _infinite(formula)
        else to_expression(formula, name)
    )


def _infinite(formula: Expr) -> list[Expr]:
    parts = formula.atoms(sympy.Sum, sympy.Product)
    return [part for part in parts if sympy.Tuple(*part.limits).has(sympy.oo, -sympy.oo)]


def restored(result: Any, *given: Any) -> Any:
    """A result in the user's own symbols, where some of them were taken for whole numbers."""
    own = by_name(x for formula in given for x in getattr(formula, "free_symbols", ()))
    return result.xreplace({x: y for x in result.free_symbols if (y := own.get(str(x), x)) != x})


def certify(
    left: Expr,
    right: Expr,
    condition: Any,
    until: float,
    differs: Callable[[Point], Any] | None = None,
) -> tuple[IdentityCertificate, list[Any]]:
    """A confirmed proof, and the conditions under which a side is undefined. Or `OutOfReach`.

    `differs` is a quick test at a point, which saves working out a false base case in symbols.
    """
    both = sympy.Tuple(left, right, condition)
    for part in _infinite(both):
        raise OutOfReach("an infinite range", part)
    identity = Identity(left, right, condition, _periods(both))
    try:
        return _certified(identity, until, differs)
    except Candidate:
        raise
    except OutOfReach:
        # As parameters, symbols cannot make the leading coefficient of a recurrence zero.
        if whole_symbols(both, generic=True) != whole_symbols(both) and not identity.periods:
            with suppress(OutOfReach):
                return _certified(identity._replace(generic=True), until, differs)
        raise


def _certified(
    identity: Identity, until: float, differs: Callable[[Point], Any] | None
) -> tuple[IdentityCertificate, list[Any]]:
    proofs, holes, both = [], [], sympy.Tuple(identity.left, identity.right)
    for goal in identity.goals(until):

        def probe(values: list[int], goal: Goal = goal) -> None:
            if differs and differs(_point(goal, values)):
                raise Differs(values)

        try:
            proofs.append(prove(goal.ring, goal.pieces, hull(goal), probe))
        except Differs as found:
            raise Candidate(_point(goal, found.point)) from None
        except NoRecurrence as found:
            summand = Writer(goal, both).terms([found.args[0][2:]])
            raise OutOfReach(f"a recurrence for terms such as {brief(summand)}") from None
        holes += _holes(goal, identity)
    identity.confirm(proofs)
    return IdentityCertificate(((identity, tuple(proofs)),)), holes


def _holes(goal: Goal, identity: Identity) -> list[Any]:
    """Formulas that are hardly ever defined would be equal for no good reason."""
    if not goal.holes:
        return []
    units, writer = goal.ring.units[: goal.ring.free], Writer(goal, sympy.Tuple(*identity[:2]))
    symbols = zip(goal.symbols, units, strict=True)
    known = meet(plus(unit, -bool(x.is_positive)) for x, unit in symbols if x.is_nonnegative)
    holes = [sympy.And(*goal.case, *writer.conditions(hole, known)) for hole in goal.holes]
    wide = any(inf in map(abs, bounds(region, unit)) for region in goal.regions for unit in units)
    if identity.condition is sympy.true and not (wide or (goal.case and not identity.periods)):
        where = sympy.Or(*holes)
        raise OutOfReach("a side that is undefined" + f" for {text(where)}" * (where != sympy.true))
    return holes


def reason(error: OutOfReach) -> str:
    """What was out of reach, in words."""
    parts = dict.fromkeys(x if isinstance(x, str) else brief(x) for x in error.args)
    return "one part is out of reach: " + ", in ".join(parts)


def _point(goal: Goal, values: list[int]) -> Point:
    point = dict(zip(goal.symbols, map(sympy.Integer, values), strict=True))
    for case in reversed(goal.case):
        if case.func is sympy.Eq and case.lhs.is_Symbol and case.rhs.xreplace(point).is_Rational:
            point[case.lhs] = case.rhs.xreplace(point)
    return point


def _periods(formula: Expr) -> tuple[tuple[Expr, int], ...]:
    """For each whole symbol, the denominators that it has in arguments and exponents."""
    periods = dict.fromkeys(whole_symbols(formula), 1)
    for argument in _arguments(formula):
        for c, x in (term.as_coeff_Mul(rational=True) for term in sympy.Add.make_args(argument)):
            if x in periods:
                periods[x] = lcm(periods[x], c.q)
    fits = prod(periods.values()) <= _MOST_REMAINDERS
    return tuple((x, period) for x, period in periods.items() if period > 1 and fits)


def _arguments(formula: Any) -> Iterator[Expr]:
    parts = formula.args
    if isinstance(formula, sympy.Sum):
        # The kernel reads j ≤ floor(n/2) as 2j ≤ n.
        parts = [formula.function]
        parts += [
            x
            for limit in formula.limits
            for x, rounded in zip(limit[1:], _ROUNDINGS, strict=False)
            if x.func is not rounded
        ]
    elif isinstance(formula, sympy.Mod):
        yield parts[0] / parts[1]
    elif formula.is_Pow or (formula.is_Function and not formula.is_Piecewise):
        yield from (x for x in parts[formula.is_Pow :] if isinstance(x, Expr))
    for part in parts:
        yield from _arguments(part)
