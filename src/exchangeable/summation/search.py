"""The search for a proof that pieces add up to zero. The kernel derives each goal on the way."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, pairwise, product
from math import gcd, inf
from typing import Any, NamedTuple, TypeAlias

from exchangeable.kernel.identities import Goal
from exchangeable.kernel.induction import (
    Cases,
    Induction,
    Operator,
    Proof,
    Residues,
    Step,
    Telescoping,
)
from exchangeable.kernel.places import Place
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import (
    Form,
    OutOfReach,
    Region,
    bounds,
    dot,
    meet,
    minus,
    moved_form,
    narrowed,
    negation,
    plus,
)
from exchangeable.kernel.terms import (
    GAMMA,
    HARMONIC,
    POWER,
    STIRLING,
    Piece,
    gathered,
    scaled,
    within,
)
from exchangeable.summation.telescoping import (
    Shift,
    Telescoper,
    along,
    ansatz,
    atom_ratio,
    shifted,
    zeilberger,
)

Probe: TypeAlias = Callable[[list[int]], None]

_FAR = 12
_FEW_VALUES = 4
_HIGHEST_ORDER = 12
_MOST_STEPS = 40


class Differs(OutOfReach):
    """The pieces do not cancel at a point, which is a candidate for a counterexample."""

    def __init__(self, point: list[int]) -> None:
        super().__init__("constants that are not known to be equal")
        self.point = point


class NoRecurrence(OutOfReach):
    """The argument is the piece for which none was found."""


def prove(
    ring: Reader, pieces: list[Piece], region: Region, probe: Probe | None = None
) -> Proof | None:
    """A proof for pieces that lie within a region. Small values of the symbols come first.

    `probe` is shown each far point before the sums there are written out with their parameters.
    """
    return _Branch(ring, probe, region, tuple(ring.units[: ring.free]), 0).prove(pieces)


class _Branch(NamedTuple):
    """Where the search stands."""

    ring: Reader
    probe: Probe | None
    region: Region
    origin: tuple[Form, ...]
    """The point of the first goal that a point of this one stands for."""
    steps: int

    def prove(self, given: list[Piece]) -> Proof | None:
        ring, point = self.ring, [form[-1] for form in self.origin]
        fixed = not any(c for form in self.origin for c in form[:-1])
        if self.probe and given and fixed and max(map(abs, point), default=0) > _FAR:
            self.probe(point)
        if not (pieces := ring.collect(given)):
            return None
        if self.steps > _MOST_STEPS:
            raise OutOfReach("a proof with so many steps")
        if split := _cases(ring, pieces, self.region) or residues_for(ring, pieces):
            return self.by(split, pieces)
        if matching := _matching(ring, pieces):
            return self.by(matching, given)
        variables = active(ring, pieces)
        if not variables and not any(piece.depth for piece in pieces):
            raise Differs(point)
        failure: OutOfReach | None = None
        for v, found, summand in telescopers(ring, pieces, variables):
            telescoping = certificates(ring, found, summand)
            if v is None:
                return self.by(telescoping, given)
            try:
                step = _induction(ring, found.operator, v, self.region)
            except OutOfReach as stalled:
                failure = stalled
                continue
            return self.by(step, pieces, telescoping)
        raise failure or NoRecurrence(max(pieces, key=rank))

    def by(self, step: Step, pieces: list[Piece], then: Telescoping | None = None) -> Proof:
        """A proof that starts with this step. An induction's own step starts with `then`."""
        ring, goals, proofs = self.ring, step.goals(self.ring, pieces), []
        for goal, (_, changes, region) in zip(
            goals, subregions(ring, step, self.region), strict=True
        ):
            origin = tuple(moved_form(form, ring.images(changes)) for form in self.origin)
            branch = _Branch(ring, self.probe, region, origin, self.steps + 1)
            last = isinstance(step, Induction) and goal is goals[-1]
            kept = then.certificates if then and last else ()
            inside = tuple((i, part) for i, piece in kept for part in within([piece], *region))
            proofs.append(branch.by(Telescoping(inside), goal) if inside else branch.prove(goal))
        return Proof(step, tuple(proofs))


def subregions(
    ring: Reader, step: Step, region: Region
) -> Iterator[tuple[Any, dict[int, Form], Region]]:
    """For each goal: its part of the region if any, a change of variables, and the new part."""
    if isinstance(step, Telescoping):
        yield region, {}, region
    elif isinstance(step, Residues):
        for remainder in range(step.modulus):
            yield _part(ring, region, step.solved(ring, remainder))
    elif isinstance(step, Cases):
        for low, high in pairwise((None, *step.cuts, None)):
            ends = [] if low is None else [plus(step.form, -low)]
            ends += [] if high is None else [negation(plus(step.form, -high))]
            yield _part(
                ring,
                meet(region, ends),
                step.solved(low) if low is not None and high == low + 1 else {},
            )
    else:
        lead = step.operator[-1][0]
        for guard in step.guards:
            reached = plus(guard, -dot(guard, lead))
            yield _part(ring, meet(region, [negation(reached)]), {})
            region = meet(region, [reached])
        yield (
            meet(step.guards),
            {v: plus(ring.units[v], rise) for v, rise in enumerate(lead)},
            meet(step.guards),
        )


def _part(
    ring: Reader, region: Region, changes: dict[int, Form]
) -> tuple[Region | None, dict[int, Form], Region]:
    moved = ring.moved_pieces([Piece(0, region, *ring.unit)], changes)
    return (region, changes, moved[0].region) if moved else (None, changes, region)


def hull(goal: Goal) -> Region:
    """One region around all of the goal's."""
    forms = {form for region in goal.regions for form in region}
    lows = {form: min(bounds(region, form)[0] for region in goal.regions) for form in forms}
    return meet(plus(form, -int(low)) for form, low in lows.items() if abs(low) != inf)


def _cases(ring: Reader, pieces: list[Piece], region: Region) -> Cases | None:
    """Each value of a form that has few, or else the two sides of a guard that some piece has."""
    guards = {f for piece in pieces for f in piece.region if not any(f[ring.free : -1])}
    directions = {(*max(f, minus(f))[:-1], 0) for f in (*guards, *region)}
    for form in sorted(directions | set(ring.units[: ring.free]), key=_simplicity):
        low, high = bounds(region, form)
        if 0 <= high - low < _FEW_VALUES and any(abs(c) == 1 for c in form):
            return Cases(form, tuple(range(int(low), int(high) + 2)))
    lead = max(pieces, key=rank)
    guards &= {f for piece in pieces if piece.depth == lead.depth for f in piece.region}
    for form in sorted(directions, key=_simplicity):
        if lead.depth and _is_triangular(ring, lead) and sum(map(bool, form)) > 1:
            continue  # On a diagonal, such as t^n at t = n, it would have no recurrence.
        low, high = bounds(region, form)
        ends = {-g[-1] for f in guards for g in (f, negation(f)) if g[:-1] == form[:-1]}
        if cuts := sorted(end for end in ends if low < end <= high):
            return Cases(form, tuple(cuts))
    return None


def _simplicity(form: Form) -> Any:
    return sum(map(abs, form)), minus(form)


def _matching(ring: Reader, pieces: list[Piece]) -> Telescoping | None:
    """A shift or reflection of an index, after which one sum cancels the terms of another."""
    index, sums = ring.free, [piece for piece in pieces if piece.depth == 1]

    def arguments(piece: Piece) -> Iterator[tuple[int, Quotient]]:
        atoms = (x for a, _ in piece.atoms if a.kind != POWER for x in (a.x, a.y))
        for x in sorted({*atoms, *map(ring.linear, piece.region)}, key=lambda x: x.text):
            if (slope := x.top.derivative(index)) in (1, -1) and x.bottom.is_one():
                yield int(slope.leading_coefficient()), x

    for first, second in combinations(sums if len(sums) <= _FEW_VALUES else (), 2):
        j = ring.variables[index]
        images = (
            j + (x - y) * b for (_, x), (b, y) in product(arguments(first), arguments(second))
        )
        for image in dict.fromkeys(filter(None, map(ring.form, images))):
            moved = ring.moved_term(second[2:], ring.images({index: image}))
            alike = image != ring.units[index] and ring.kinship(moved[1]) == ring.kinship(
                first.atoms
            )
            if alike and not gathered(chain(*ring.aligned([first[2:], moved], _FAR))):
                return Telescoping(((index, scaled([second], -1)[0]),), image)
    return None


def residues_for(ring: Reader, pieces: list[Piece]) -> Residues | None:
    """Where a sum has a term only for some remainders of a free variable, as at 2j = n."""
    for piece in pieces:
        for form in sorted(piece.region):
            modulus = gcd(*form[ring.free : -1])
            if modulus > 1 and any(f[:-1] == minus(form)[:-1] for f in piece.region):
                return Residues(next(v for v, c in enumerate(form) if c % modulus), modulus)
    return None


def active(ring: Reader, pieces: list[Piece]) -> list[int]:
    """The free variables that the pieces depend on. Those in the limits of sums come first."""
    found = {v for piece in pieces for v in _variables(ring, piece) if v < ring.free}
    found |= {v for piece in pieces for f in piece.region for v in range(ring.free) if f[v]}
    lead = max(pieces, key=rank)
    limits = [f for f in lead.region if any(f[ring.free : -1])]
    return sorted(
        found, key=lambda v: (not any(f[v] for f in limits), v not in _variables(ring, lead), v)
    )


def is_indefinite(ring: Reader, piece: Piece, v: int) -> bool:
    """Whether a free variable is in the limits of a sum, and not in its terms."""
    in_limits = any(form[v] and any(form[ring.free : -1]) for form in piece.region)
    return in_limits and v not in _variables(ring, piece)


def _variables(ring: Reader, piece: Piece) -> frozenset[int]:
    return piece.coefficient.variables.union(
        *(a.x.variables | a.y.variables for a, _ in piece.atoms)
    )


def _is_triangular(ring: Reader, piece: Piece) -> bool:
    """Whether an atom has no rational ratio in some variable, as S(n, k), k^n and (kσ)_n."""
    moves = (shifted(ring, along(ring.whole, v, 1)) for v in range(ring.whole))
    return any(atom_ratio(ring, piece.atoms, images) is None for images in moves)


def rank(piece: Piece) -> Any:
    """Removing a piece leaves only pieces of lower rank. The rest of the key breaks ties."""
    stirling, harmonic = (
        sum(e for a, e in piece.atoms if a.kind == kind) for kind in (STIRLING, HARMONIC)
    )
    return (
        piece.depth,
        stirling,
        sum(a.y.offset * e for a, e in piece.atoms if a.kind == STIRLING),
        harmonic,
        len(piece.coefficient.top),
        piece.coefficient.text,
        sorted(piece.region),
        sorted((a.kind, a.x.text, a.y.text, e) for a, e in piece.atoms),
    )


def telescopers(
    ring: Reader, pieces: list[Piece], variables: Sequence[int], highest: int = _HIGHEST_ORDER
) -> Iterator[tuple[int | None, Telescoper, Piece]]:
    """Ways to remove the piece of highest rank, by rising order. None is for plain telescoping."""
    lead = max(pieces, key=rank)
    depth, stay = lead.depth, (0,) * ring.free
    kin = [
        p[2:]
        for p in pieces
        if p[:2] == lead[:2] and ring.kinship(p.atoms) == ring.kinship(lead.atoms)
    ]
    triangular = _is_triangular(ring, lead)
    stirling = any(a.kind == STIRLING for a, _ in lead.atoms) and (triangular or not depth)

    def attempt(
        v: int | None, shifts: list[Shift]
    ) -> Iterator[tuple[int | None, Telescoper, Piece]]:
        ring.tick()
        mixed = any(sum(map(bool, shift)) > (v is not None and shift[v] != 0) for shift in shifts)
        found = None if mixed or stirling else zeilberger(ring, lead[2:], depth, shifts)
        if stirling or mixed:
            found = ansatz(ring, kin, depth, shifts)
        if found:
            yield v, found, lead

    # A triangular recurrence would make an indefinite sum worse, so that goes first.
    first = [p for p in pieces if p.depth == depth] if triangular else [lead]
    for v in variables:
        if any(is_indefinite(ring, piece, v) for piece in first):
            yield (
                v,
                Telescoper(((stay, ring.one * -1), (along(ring.free, v, 1), ring.one)), []),
                lead,
            )
    if depth:
        yield from attempt(None, [stay])
    remaining = list(variables)
    for order in range(1, highest + 1):
        for v in list(remaining):
            shifts = [along(ring.free, v, steps) for steps in range(order + 1)]
            found = list(attempt(v, shifts))
            others = [u for u in variables if u != v]
            if triangular and others and order < 4 and not found:
                # A triangular recurrence also moves the second argument.
                sideways = product(
                    range(order), others, (-1, 1) if order == 1 else range(-order, 0)
                )
                moves = [
                    tuple(j if w == u else c for w, c in enumerate(shifts[i]))
                    for i, u, j in sideways
                ]
                found = list(attempt(v, [*shifts[:-1], *moves, shifts[-1]]))
            if found:
                remaining.remove(v)
            yield from found


def certificates(ring: Reader, found: Telescoper, summand: Piece) -> Telescoping:
    """Each G, where all shifts of the summand are and G itself is defined."""
    guards = [plus(f, dot(f, shift)) for f in summand.region for shift, _ in found.operator]
    pieces = []
    for index, (coefficient, atoms) in found.certificates:
        arguments = [ring.form(a.x) for a, _ in atoms if a.kind in (GAMMA, HARMONIC, STIRLING)]
        divisor = Quotient(coefficient.bottom, ring.one.top)
        for atom, _ in atoms:
            divisor *= atom.y if atom.kind == POWER else 1
        for region in narrowed(meet(guards), *(plus(form, -1) for form in arguments if form)):
            parts = ring.zeros(divisor, Place(region, 0, {}))[0]
            pieces += [(index, Piece(summand.depth, at.region, coefficient, atoms)) for at in parts]
    return Telescoping(tuple(pieces))


def _induction(ring: Reader, operator: Operator, v: int, region: Region) -> Induction | Cases:
    """The induction upwards or downwards in v, or the cases that must be told apart first."""
    guards = meet(plus(f, dot(f, shift)) for f in region for shift, _ in operator)
    unit = ring.units[v]
    if bounds(region, unit)[0] == -inf:
        if bounds(region, unit)[1] == inf:
            return Cases(unit, (0,))
        operator, unit = operator[::-1], minus(unit)
    lead = operator[-1][1]
    for factor in ring.factors(lead)[1]:
        if ring.nonzero(factor.top, guards):
            continue
        if not (form := ring.form(factor, True)):
            raise OutOfReach("a recurrence whose leading coefficient may be zero")
        low, high = bounds(guards, form)
        if low <= -_FEW_VALUES and high >= _FEW_VALUES:
            return Cases((*form[:-1], 0), (1 - form[-1],))
        guards = meet(guards, [plus(form, -1) if low > -_FEW_VALUES else negation(form)])
    least = max(bounds(region, unit)[0], bounds(guards, unit)[0])
    if least == inf:
        low, high = bounds(region, ring.units[v])
        if high - low > 1000:
            raise OutOfReach("a recurrence that applies nowhere")
        return Cases(ring.units[v], tuple(range(int(low), int(high) + 2)))
    first = plus(unit, -int(least))
    return Induction(operator, (first, *sorted(meet(guards, [first]) - {first})))
