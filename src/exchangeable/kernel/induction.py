"""The steps by which a list of pieces is shown to be zero at every whole point.

A step holds hints, none of which is trusted. It derives what is left to show.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import Form, OutOfReach, bounds, dot, meet, negation, plus
from exchangeable.kernel.terms import (
    GAMMA,
    HARMONIC,
    POWER,
    STIRLING,
    Atom,
    Piece,
    scaled,
    within,
)

Operator: TypeAlias = tuple[tuple[tuple[int, ...], Quotient], ...]
"""Shifts of the free variables, each with a polynomial coefficient. The last one leads."""


def _require(condition: object, what: str) -> None:
    if not condition:
        raise OutOfReach(what)


def _require_free(ring: Reader, *forms: Form) -> None:
    fits = all(len(f) == ring.whole + 1 and not any(f[ring.free : -1]) for f in forms)
    _require(fits, "a condition on an index")


def applied(ring: Reader, operator: Operator, pieces: Sequence[Piece]) -> list[Piece]:
    found = []
    for shift, c in operator:
        _require(c.bottom.is_one() and len(shift) == ring.free, "a malformed recurrence")
        _require(c.variables.isdisjoint(range(ring.free, ring.whole)), "an index in a recurrence")
        moves = {v: plus(ring.units[v], step) for v, step in enumerate(shift)}
        found += scaled(ring.moved_pieces(pieces, moves), c)
    return found


class Cases(NamedTuple):
    """A form is below the first cut, or from one cut up to the next, or at least the last."""

    form: Form
    cuts: tuple[int, ...]

    def goals(self, ring: Reader, pieces: list[Piece]) -> list[list[Piece]]:
        _require_free(ring, self.form)
        found = []
        for cut, before in zip(self.cuts, (None, *self.cuts), strict=False):
            at_least = plus(self.form, -cut)
            part, pieces = within(pieces, negation(at_least)), within(pieces, at_least)
            found.append(
                ring.moved_pieces(part, self.solved(cut - 1)) if before == cut - 1 else part
            )
        return [*found, pieces]

    def solved(self, value: int) -> dict[int, Form]:
        """A variable in terms of the others, where the form has this value."""
        for v, c in enumerate(self.form[:-1]):
            if abs(c) == 1:
                rest = plus(self.form, -value)
                return {v: tuple(0 if u == v else -c * x for u, x in enumerate(rest))}
        return {}


class Residues(NamedTuple):
    """A free variable leaves each remainder in turn."""

    variable: int
    modulus: int

    def goals(self, ring: Reader, pieces: list[Piece]) -> list[list[Piece]]:
        _require(0 <= self.variable < ring.free and self.modulus > 0, "a malformed modulus")
        return [ring.moved_pieces(pieces, self.solved(ring, r)) for r in range(self.modulus)]

    def solved(self, ring: Reader, remainder: int) -> dict[int, Form]:
        multiple = tuple(self.modulus * c for c in ring.units[self.variable])
        return {self.variable: plus(multiple, remainder)}


class Telescoping(NamedTuple):
    """Each G has finitely many terms, so its sum is that of G(i + 1), for any of its indices i."""

    certificates: tuple[tuple[int, Piece], ...]
    image: Form | None = None
    """What replaces i instead of i + 1, such as n − i, to bring two sums to the same index."""

    def goals(self, ring: Reader, pieces: list[Piece]) -> list[list[Piece]]:
        for index, piece in self.certificates:
            _require(ring.free <= index < ring.free + piece.depth <= ring.whole, "a stray index")
            _require(_is_finite_sum(ring, piece), "a certificate with a pole")
            image = self.image or plus(ring.units[index], 1)
            _require(abs(image[index]) == 1, "a change of index that skips terms")
            _require_free(ring, (*image[:index], 0, *image[index + 1 :]))
            later = ring.moved_pieces([piece], {index: image})
            pieces = [*pieces, piece, *scaled(later, -1)]
        return [pieces]


def _is_finite_sum(ring: Reader, piece: Piece) -> bool:
    depth, region, coefficient, atoms = piece
    unused = range(ring.free + depth, ring.whole)
    parts = [coefficient, *map(ring.linear, region), *(x for a, _ in atoms for x in (a.x, a.y))]
    # The indices are bounded if they are so when the free variables and constants are 0.
    cone = meet((0,) * ring.free + form[ring.free : -1] + (0,) for form in region)
    return (
        all(len(form) == ring.whole + 1 for form in region)
        and all(x.variables.isdisjoint(unused) for x in parts)
        and all(bounds(cone, unit) == (0, 0) for unit in ring.units[ring.free :][:depth])
        and ring.nonzero(coefficient.bottom, region)
        and all(_is_defined(ring, atom, e, piece) for atom, e in atoms)
    )


def _is_defined(ring: Reader, atom: Atom, exponent: int, piece: Piece) -> bool:
    kind, x, y, rule = atom
    if (kind, rule) not in ring.rules or (kind in (HARMONIC, STIRLING) and exponent < 0):
        return False
    if kind in (GAMMA, HARMONIC):
        return ring.regular(x, piece.region)
    if kind == POWER:
        return bool(ring.form(x)) and ring.nonzero(y.top * y.bottom, piece.region)
    return bool(ring.form(x) and ring.form(y)) and (
        kind != STIRLING or ring.regular(x, piece.region)
    )


class Induction(NamedTuple):
    """A recurrence gives the value at its leading shift, wherever no guard is negative.

    The induction is on the first guard. There is one base case for each guard, and then the step.
    """

    operator: Operator
    guards: tuple[Form, ...]

    def goals(self, ring: Reader, pieces: list[Piece]) -> list[list[Piece]]:
        _require_free(ring, *self.guards)
        step = within(applied(ring, self.operator, pieces), *self.guards)
        *others, (lead, coefficient) = self.operator
        rise = dot(self.guards[0], lead)
        _require(all(dot(self.guards[0], shift) < rise for shift, _ in others), "a circle")
        _require(ring.nonzero(coefficient.top, meet(self.guards)), "a recurrence that may stall")
        found = []
        for guard in self.guards:
            reached = plus(guard, -dot(guard, lead))
            found.append(within(pieces, negation(reached)))
            pieces = within(pieces, reached)
        return [*found, step]


Step: TypeAlias = Cases | Residues | Telescoping | Induction


class Proof(NamedTuple):
    """A step, and a proof for each of its goals. None stands for pieces that simply cancel."""

    step: Step
    proofs: tuple[Proof | None, ...]


def confirm(ring: Reader, pieces: list[Piece], proof: Proof | None) -> None:
    """Raise `OutOfReach` unless the proof shows that the pieces add up to zero."""
    if proof is None:
        _require(not ring.collect(pieces), "terms that do not cancel")
        return
    step = proof.step
    _require(type(step) in (Cases, Residues, Telescoping, Induction), "an unknown step")
    goals = step.goals(ring, pieces if isinstance(step, Telescoping) else ring.collect(pieces))
    _require(len(goals) == len(proof.proofs), "a missing case")
    for goal, rest in zip(goals, proof.proofs, strict=True):
        confirm(ring, goal, rest)
