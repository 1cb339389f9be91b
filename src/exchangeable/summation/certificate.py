"""A proof of an identity, in a form that can be read, typeset and checked again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeAlias

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal, Identity, fraction, recurrence_goal
from exchangeable.kernel.induction import Cases, Induction, Operator, Proof, Residues, Telescoping
from exchangeable.kernel.regions import OutOfReach, Region
from exchangeable.kernel.terms import Piece
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.printing import latex, text
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.search import hull, subregions
from exchangeable.summation.writing import Writer

Line: TypeAlias = tuple[int, list[Any]]
"""How far it is indented, and its words and formulas. A tuple is an equation."""

_LARGEST_SHOWN = 6


@dataclass(frozen=True, repr=False)
class IdentityCertificate:
    """A proof by induction: recurrences, their telescoping certificates and their initial values.

    It holds the formulas and some hints. What must be shown is derived from the formulas whenever
    the proof is checked or printed.

    Examples:
        >>> j = sympy.Symbol("j", integer=True)
        >>> proof = ex.prove_equal(sympy.Sum(sympy.binomial(n, j), (j, 0, n)), 2**n).certificate
        >>> proof.check()
        True
    """

    parts: tuple[tuple[Identity, tuple[Proof | None, ...]], ...]
    """Each identity, with a proof for each of its goals."""

    def check(self) -> bool:
        """Have the kernel confirm every step again. It is False if any step is not confirmed."""
        try:
            for identity, proofs in self.parts:
                identity.confirm(proofs)
        except (OutOfReach, ValueError, TypeError, IndexError):
            return False
        return bool(self.parts)

    def _lines(self) -> Iterator[Line]:
        for identity, proofs in self.parts:
            for goal, proof in zip(identity._replace(operator=()).goals(), proofs, strict=True):
                yield from _Account(identity, goal).lines(proof)

    def __repr__(self) -> str:
        def shown(part: Any) -> str:
            if isinstance(part, tuple):
                return equation(text, part)
            return shown(part.args) if isinstance(part, sympy.Eq) else text(part)

        return "\n".join(
            "  " * level + "".join(map(shown, parts)) for level, parts in self._lines()
        )

    def latex(self) -> str:
        """Paragraphs and displayed equations, which need amsmath."""

        def shown(part: Any) -> str:
            if isinstance(part, tuple):
                return "\n\\[ " + equation(latex, part) + " \\]\n"
            return part if isinstance(part, str) else f"${latex(part)}$"

        return "\n\n".join("".join(map(shown, parts)) for _, parts in self._lines())

    def _repr_latex_(self) -> str:
        return self.latex()


def equation(show: Any, sides: Sequence[Any]) -> str:
    """A side that is a list is the sum of its terms, in that order."""

    def signed(term: Expr) -> str:
        c, rest = term.as_coeff_Mul()
        turned = [x for x in sympy.Mul.make_args(rest) if x.is_Add and x.could_extract_minus_sign()]
        if turned and c > 0:
            c, rest = -c, rest / turned[0] * -turned[0]
        return f"+ {show(c * rest)}" if c > 0 else f"- {show(-c * rest)}"

    return " = ".join(
        " ".join(map(signed, side)).removeprefix("+ ") if isinstance(side, list) else show(side)
        for side in sides
    )


def _recurrence_side(writer: Writer, operator: Operator, name: Expr) -> list[Expr]:
    """The shifts of a function with their coefficients, from the highest down."""
    return [
        writer.quotient(c)
        * name.xreplace({x: x + step for x, step in zip(writer.symbols, shift, strict=False)})
        for shift, c in reversed(operator)
    ]


class _Account:
    """One goal's proof in words."""

    def __init__(self, identity: Identity, goal: Goal) -> None:
        self.identity, self.goal, self.ring = identity, goal, goal.ring
        self.writer = Writer(goal, sympy.Tuple(identity.left, identity.right))
        self.numbers = count()

    def lines(self, proof: Proof | None) -> Iterator[Line]:
        goal, (left, right, *_, operator) = self.goal, self.identity
        region = hull(goal)
        if operator:
            name = sympy.Function("f")
            goal = recurrence_goal(goal, operator)
            side = _recurrence_side(self.writer, operator, name(*goal.symbols))
            yield 0, ["Claim. With ", (name(*goal.symbols), left)]
            yield 0, [*self._range("For ", hull(goal), ": "), (side, sympy.S.Zero)]
            name = self._name()(*goal.symbols)
            yield 0, ["Proof. Let ", name, " be its left side."]
            yield from self._proof(0, name, goal.pieces, hull(goal), proof, None)
            return
        where = self._range("For ", region, ": ", goal.case)
        yield 0, ["Claim. ", *where, (left, right)]
        for hole in goal.holes:
            yield (
                0,
                self._range("A side is undefined for ", hole, ", which is left out.", known=region)
                or ["A side is undefined."],
            )
        name = self._name()(*goal.symbols)
        yield (
            0,
            [
                "Proof. Let ",
                name,
                " be the left side less the right, after clearing any divisors that are sums."
                if _divides(left, right)
                else " be the left side less the right.",
            ],
        )
        yield from self._proof(0, name, goal.pieces, region, proof, None if goal.case else {})

    def _name(self) -> Any:
        number = next(self.numbers)
        return sympy.Function(f"D_{number}" if number else "D")

    def _range(
        self,
        before: str,
        region: Region,
        after: str,
        first: Sequence[Any] = (),
        known: Region = frozenset(),
    ) -> list[Any]:
        conditions = [*first, *self.writer.conditions(region, known)]
        listed = [x for condition in conditions for x in (" and ", condition)][1:]
        return [before, *listed, after] if listed else []

    def _proof(
        self,
        level: int,
        name: Expr,
        pieces: list[Piece],
        region: Region,
        proof: Proof | None,
        point: dict[Expr, Expr] | None,
    ) -> Iterator[Line]:
        """`point` has the values given to symbols so far, while the goal is still left − right."""
        if proof is None:
            yield level, self._cancelling(name, point)
            return
        step, ring = proof.step, self.ring
        if isinstance(step, Telescoping):
            yield from self._telescoping(level, name, pieces, region, step)
            rest = ring.collect(step.goals(ring, pieces)[0])
            if rest:
                yield level, ["So ", (name, self.writer.pieces(rest, region))]
                yield from self._proof(level, name, rest, region, proof.proofs[0], point)
            else:
                yield (
                    level,
                    [
                        "With the terms outside the sums, that makes ",
                        sympy.Eq(name, 0, evaluate=False),
                        ".",
                    ],
                )
            return
        goals = zip(
            step.goals(ring, ring.collect(pieces)),
            subregions(ring, step, region),
            proof.proofs,
            strict=True,
        )
        if isinstance(step, Induction):
            yield from self._induction(level, name, step, region, list(goals), point)
            return
        for goal, (part, changes, inner), rest in goals:
            if part is None:
                continue
            values = {self.writer.symbols[v]: self.writer.form(form) for v, form in changes.items()}
            if isinstance(step, Residues):
                (x, value), later = *values.items(), None
                head = ["With ", value, " in place of ", x, ":"]
            else:
                later = (
                    None
                    if point is None
                    else {x: y.xreplace(values) for x, y in point.items()} | values
                )
                head = self._range("For ", part, ":", known=region) or self._range(
                    "For ", part, ":"
                )
            yield from _under(
                level, head, self._proof(level + 1, name.xreplace(values), goal, inner, rest, later)
            )

    def _cancelling(self, name: Expr, point: dict[Expr, Expr] | None) -> list[Any]:
        known = point is not None and len(point) == len(self.goal.symbols)
        if (
            point
            and known
            and all(x.is_Integer and abs(x) <= _LARGEST_SHOWN for x in point.values())
        ):
            try:
                value = evaluate(self.identity.right, {x: from_sympy(y) for x, y in point.items()})
                return ["Both sides are ", to_sympy(value), "."]
            except (ValueError, TypeError, ZeroDivisionError):
                pass
        return ["The terms of ", name, " cancel."]

    def _induction(
        self,
        level: int,
        name: Expr,
        step: Induction,
        region: Region,
        goals: list[Any],
        point: dict[Expr, Expr] | None,
    ) -> Iterator[Line]:
        writer, (*bases, (pieces, (inner, _, _), proof)) = self.writer, goals
        moving = [x for x in self.goal.symbols if name.has(x)]

        side = _recurrence_side(writer, step.operator, name)
        variable = writer.form((*step.guards[0][:-1], 0))
        yield (
            level,
            [
                "Use induction on ",
                variable,
                ", with this recurrence",
                *self._range(" for ", inner, ""),
                ": ",
                (side, sympy.S.Zero),
            ],
        )
        yield (
            level,
            [
                "Its leading coefficient, ",
                writer.quotient(step.operator[-1][1]),
                ", is not zero there.",
            ],
        )
        for goal, (part, _, _), rest in bases:
            if part is not None:
                lines = self._proof(level + 1, name, goal, part, rest, point)
                cases = rest and isinstance(rest.step, Cases)
                yield (
                    level,
                    [
                        "Initial values",
                        *([] if cases else self._range(", for ", part, "", known=region)),
                        ".",
                    ],
                )
                yield from lines
        inside = self._name()(*moving)
        yield level, ["Step. Let ", inside, " be the left side of the recurrence."]
        if proof and not isinstance(proof.step, Telescoping):
            yield (
                level + 1,
                ["Collecting terms, ", (inside, writer.pieces(self.ring.collect(pieces), inner))],
            )
        yield from self._proof(level + 1, inside, pieces, inner, proof, None)

    def _telescoping(
        self, level: int, name: Expr, pieces: list[Piece], region: Region, step: Telescoping
    ) -> Iterator[Line]:
        ring, writer = self.ring, self.writer
        if step.image:
            index, piece = step.certificates[0]
            change = [writer.form(step.image), " in place of ", writer.symbols[index]]
            yield level, ["Put ", *change, " in the sum ", (-writer.pieces([piece], region),)]
            yield level, ["Its terms then cancel those of another sum, apart from any at the ends."]
            return
        for index, depth, part in dict.fromkeys(
            (i, p.depth, p.region) for i, p in step.certificates
        ):
            terms = [p[2:] for i, p in step.certificates if (i, *p[:2]) == (index, depth, part)]
            i, function = writer.symbols[index], sympy.Function("G")
            yield (
                level,
                [
                    "Telescope in ",
                    i,
                    ", with this certificate",
                    *self._range(" for ", part, "", known=region),
                    ", and 0 elsewhere: ",
                    (function(i), writer.terms(terms)),
                ],
            )
        sums = [piece for piece in pieces if piece.depth]
        boundary = writer.pieces(ring.collect(step.goals(ring, sums)[0]), region)
        difference = function(i + 1) - function(i)
        each = "the sum of the differences " if len(step.certificates) > 1 else ""
        yield (
            level,
            [
                f"Take {each}",
                difference,
                ", whose sum is 0, from each summand of ",
                name,
                ". What is left of the sums, with all boundary terms, is ",
                (boundary,),
            ],
        )


def _divides(*sides: Expr) -> bool:
    return any(fraction(side)[1] != 1 for side in sides)


def _under(level: int, head: list[Any], lines: Iterator[Line]) -> Iterator[Line]:
    """A case's heading, on one line with its proof if that has only one."""
    found = list(lines)
    if len(found) == 1:
        first, *rest = found[0][1]
        yield level, [*head, " " + first[0].lower() + first[1:], *rest]
    else:
        yield level, head
        yield from found
