"""`closed_form`: sums and products evaluated. A guess is returned only once it is proved."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal, Identity, whole_symbols
from exchangeable.kernel.induction import applied
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import OutOfReach, bounds, dot, plus
from exchangeable.kernel.terms import HARMONIC, Atom, Piece, times
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.points import trial_points
from exchangeable.numbers.precision import exactly
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.proving import Candidate, certify, deadline, formulas, restored
from exchangeable.summation.search import (
    active,
    certificates,
    hull,
    is_indefinite,
    rank,
    residues_for,
    telescopers,
)
from exchangeable.summation.telescoping import Telescoper
from exchangeable.summation.writing import Writer

_DEEPEST = 6
_MOST_STEPS = 40
_MOST_EXCEPTIONS = 6


def closed_form(formula: Any) -> Expr:
    """The formula with its sums and products evaluated where they can be, and else left alone.

    It handles sums that telescope, sums of rational functions, and sums with a recurrence of first
    order. Each replacement is proved for every n, wherever both forms are defined.

    Args:
        formula: A SymPy expression or text.

    Examples:
        >>> ex.closed_form("Sum(binomial(n, j) * rf(theta, j) * rf(alpha, n - j), (j, 0, n))")
        RisingFactorial(alpha + theta, n)
        >>> ex.closed_form("Sum(harmonic(j), (j, 1, n))")
        -n + (n + 1)*harmonic(n)
    """
    (read,), _ = formulas(formula=formula)
    with exactly():
        return restored(_replaced(read, sympy.true, deadline(2)), formula)


def _replaced(formula: Any, condition: Any, until: float) -> Any:
    if not formula.has(sympy.Sum, sympy.Product):
        return formula
    if not isinstance(formula, sympy.Sum | sympy.Product):
        return formula.func(*(_replaced(part, condition, until) for part in formula.args))
    if (found := _proved(formula, condition, until)) is not None:
        return found
    # Inside the outermost sum, its index is one more whole symbol.
    *inner, (index, *ends) = formula.limits
    term = formula.func(formula.function, *inner) if inner else formula.function
    if len(ends) != 2 or not all(end.is_integer for end in ends):
        return formula
    whole = sympy.Dummy(index.name, integer=True)
    inside = condition & (whole >= ends[0]) & (whole <= ends[1])
    if (closed := _replaced(term := term.subs(index, whole), inside, until)) == term:
        return formula
    simpler = formula.func(closed.subs(whole, index), (index, *ends))
    return simpler if (found := _proved(simpler, condition, until)) is None else found


def _proved(formula: Expr, condition: Any, until: float) -> Expr | None:
    """The first guess that is right, perhaps with other values at a few n."""
    whole = whole_symbols(formula)
    guesses = []
    for order in permutations(whole[:3]):
        with suppress(OutOfReach):
            guesses.append(_guess(formula, condition, order, until))
    with suppress(OutOfReach):
        guesses = [x for x in dict.fromkeys(guesses) if _is_closed(x, until)]
        # The formula's own poles are allowed, also in symbols that only a guess makes whole.
        counted = (sympy.Ge(x + 1, x, evaluate=False) for x in whole_symbols(sympy.Tuple(*guesses)))
        allowed = set(certify(formula, formula, sympy.And(condition, *counted), until)[1])
        (_, low, high), empty = formula.limits[-1], int(isinstance(formula, sympy.Product))
        guarded = [sympy.Piecewise((x, high >= low), (empty, True)) for x in guesses]
        for repairs, tried in ((0, guesses + guarded), (_MOST_EXCEPTIONS, guesses)):
            for guess in dict.fromkeys(tried):
                for candidate in _repaired(guess, formula, condition, until, allowed, repairs):
                    return candidate
    return None


def _is_closed(guess: Expr, until: float) -> bool:
    """A formula that is defined nowhere would be equal to any other."""
    for point in () if guess.has(sympy.Sum, sympy.Product) else trial_points(guess.free_symbols):
        with suppress(ValueError, TypeError, ZeroDivisionError):
            evaluate(guess, {x: from_sympy(value) for x, value in point.items()}, until)
            return True
    return False


def _repaired(
    guess: Expr, formula: Expr, condition: Any, until: float, allowed: set[Any], repairs: int
) -> Iterator[Expr]:
    """The guess with a branch for each value of one symbol at which it is wrong or undefined."""
    exceptions: list[tuple[Expr, Any]] = []
    for _ in range(repairs + 1):
        candidate = sympy.Piecewise(*exceptions, (guess, True))
        try:
            holes = sorted(set(certify(formula, candidate, condition, until)[1]) - allowed, key=str)
            if not holes:
                yield candidate
                return
            where = holes[0]
        except Candidate as wrong:
            where = _exceptional(wrong.point)
        except OutOfReach:
            return
        with suppress(OutOfReach):
            at = (
                formula.subs(*where.args)
                if where.func is sympy.Eq and where.lhs.is_Symbol
                else formula
            )
            exceptions.append(
                (_guess(at, condition & where if at is formula else condition, (), until), where)
            )


def _exceptional(point: dict[Expr, Expr]) -> Any:
    if not point:
        raise OutOfReach("a relation between constants")
    return sympy.Eq(*min(point.items(), key=lambda pair: pair[1]))


def _guess(formula: Expr, condition: Any, order: Any, until: float, depth: int = 0) -> Expr:
    """What the formula is when each symbol in `order` is far larger than the next."""
    goal, *others = Identity(formula, sympy.S.Zero, condition).goals(until)
    if others or depth > _DEEPEST:
        raise OutOfReach("so many cases")
    ring, writer = goal.ring, Writer(goal, formula)
    ranks = [*order, *goal.symbols]
    far = [10 ** (6 * (len(ranks) - ranks.index(x))) for x in goal.symbols]

    def generic(pieces: list[Piece]) -> list[Piece]:
        region = hull(goal)
        inside = all(dot(form, far) + form[-1] >= 0 for form in region)
        return [
            piece
            for piece in ring.collect(pieces)
            if not residues_for(ring, [piece])
            if (
                all(dot(f, far) + f[-1] >= 0 for f in piece.region if not any(f[ring.free : -1]))
                if inside
                else _is_wide(ring, piece)
            )
        ]

    def closed(part: Expr) -> Expr:
        return _guess(part, condition, order, until, depth + 1)

    pieces, found = generic(goal.pieces), []
    for _ in range(_MOST_STEPS):
        if not any(piece.depth for piece in pieces):
            break
        lead = max(pieces, key=rank)
        ways = telescopers(
            ring,
            pieces,
            [v for v in active(ring, pieces) if lead.depth > 1 or not is_indefinite(ring, lead, v)],
            1,
        )
        v, way, _ = next(ways, (None, None, None))
        if v is None or way is None or _is_rational(ring, lead):
            way = way if v is None and way else _harmonic(ring, lead)
            pieces = generic(certificates(ring, way, lead).goals(ring, pieces)[0])
            continue
        rest = generic(
            certificates(ring, way, lead).goals(ring, applied(ring, way.operator, [lead]))[0]
        )
        found.append(_first_order(goal, writer, lead, v, way, rest, closed))
        pieces.remove(lead)
    else:
        raise OutOfReach("so many steps")
    total = sympy.Add(writer.terms(piece[2:] for piece in pieces), *found)
    return closed(total) if found and total != found[0] else total


def _is_wide(ring: Reader, piece: Piece) -> bool:
    """Whether a piece is more than an edge of the region."""
    ranges = (bounds(piece.region, form) for form in piece.region if not any(form[ring.free : -1]))
    return all(high - low == float("inf") for low, high in ranges)


def _is_rational(ring: Reader, piece: Piece) -> bool:
    """Whether it is a single sum whose only atoms with the index are harmonic numbers."""
    return piece.depth == 1 and all(
        a.kind == HARMONIC or ring.free not in a.x.variables | a.y.variables for a, _ in piece.atoms
    )


def _harmonic(ring: Reader, piece: Piece) -> Telescoper:
    """A harmonic number whose differences take away one pole of the summand."""
    index, coefficient = ring.free, piece.coefficient
    poles = [
        (f, -e) for f, e in ring.factors(coefficient)[1].items() if e < 0 and index in f.variables
    ]
    if not _is_rational(ring, piece) or not poles or len(poles[0][0].coefficients(index)) != 2:
        raise OutOfReach("a sum with no recurrence of first order")
    (factor, order), j = poles[0], ring.variables[index]
    constant, slope = factor.coefficients(index)
    root = constant * slope**-1 * -1
    x = j - root
    rest = coefficient * x**order
    top, bottom = (
        sum(
            (c * root**i for i, c in enumerate(Quotient(p, ring.one.top).coefficients(index))),
            ring.number(0),
        )
        for p in (rest.top, rest.bottom)
    )
    residue = top * bottom**-1
    # A harmonic number has poles where its argument is negative, as j − t is for a large t.
    form, slopes = ring.form(x), [x.top.derivative(v) for v in x.variables if v >= ring.whole]
    falls = slopes and all(slope.leading_coefficient() < 0 for slope in slopes)
    if bounds(piece.region, form)[1] < 0 if form else falls:
        x, residue = ring.one - x, residue * (-1) ** (order + 1)
    atom = Atom(HARMONIC, x, ring.one, (order,))
    ring.rules.add((HARMONIC, atom.rule))
    power = sum(e for a, e in piece.atoms if ring.family(a) == ring.family(atom))
    term = times((residue * ring.number(power + 1) ** -1, piece.atoms), ring.term(atom))
    return Telescoper((((0,) * ring.free, ring.one),), [(index, term)])


def _first_order(
    goal: Goal,
    writer: Writer,
    lead: Piece,
    v: int,
    way: Telescoper,
    rest: list[Piece],
    closed: Callable[[Expr], Expr],
) -> Expr:
    """The solution of c_1 S(n + 1) + c_0 S(n) = R(n), by variation of the constant."""
    ring, n, i = goal.ring, goal.symbols[v], sympy.Dummy("i", integer=True)
    if len(way.operator) != 2:
        raise OutOfReach("a recurrence with one term")
    (_, c0), (_, c1) = way.operator
    # It starts beyond every zero of the coefficients, and beyond the edges of the pieces.
    forms = [plus(f, -1) for x in ring.factors(c0 * c1)[1] if (f := ring.form(x))]
    forms += [f for piece in (lead, *rest) for f in piece.region] + list(hull(goal))
    starts = [n - writer.form(f) for f in forms if f[v] == 1 and not any(f[ring.free : -1])]
    start = max(starts, key=lambda x: x.xreplace(dict.fromkeys(goal.symbols, 10**6)), default=0)
    far = frozenset(
        f for piece in (lead, *rest) for f in piece.region if not any(f[ring.free : -1])
    )
    ratio = writer.quotient(c0 * c1**-1 * -1).subs(n, i)
    total, last = closed(writer.pieces([lead], far).subs(n, start)), sympy.Dummy("j", integer=True)
    if rest:
        added = (closed(writer.pieces(rest, far)) / writer.quotient(c1)).subs(n, last)
        total += sympy.Sum(added / sympy.Product(ratio, (i, start, last)), (last, start, n - 1))
    return closed(sympy.Product(ratio, (i, start, n - 1)) * total)
