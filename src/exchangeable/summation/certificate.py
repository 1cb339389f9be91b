"""A proof of an identity, in a form that can be read, typeset and checked again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any, NamedTuple, TypeAlias

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal, Identity, fraction, recurrence_goal
from exchangeable.kernel.induction import Cases, Induction, Operator, Proof, Residues, Telescoping
from exchangeable.kernel.regions import OutOfReach, Region
from exchangeable.kernel.terms import GAMMA, HARMONIC, STIRLING, Piece
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.printing import latex, text
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.search import hull, subregions
from exchangeable.summation.writing import Writer

Line: TypeAlias = tuple[int, list[Any]]
"""How far it is indented, and its words and formulas. A tuple is an equation."""

_LARGEST_SHOWN = 6
_ROW = 64
_RULES = {
    GAMMA: "the recurrence of the factorial, whose reciprocal is 0 at negative integers",
    HARMONIC: "the recurrence of the harmonic numbers and polygammas",
    STIRLING: "the triangular recurrence of the Stirling numbers",
}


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
        """Have the kernel confirm every step again. It is False if any step is not confirmed.

        Examples:
            >>> ex.prove_equal("Sum(2*j - 1, (j, 1, n))", n**2).certificate.check()
            True
        """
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
        r"""The proof as an `align*` environment, which needs amsmath.

        Examples:
            >>> verdict = ex.prove_equal("harmonic(n + 1)", "harmonic(n) + 1/(n + 1)")
            >>> print(verdict.certificate.latex())
            \begin{align*}
            &\text{Claim. For }n \geq 1\text{: } \\
            &\qquad H_{n + 1} = H_{n} + \frac{1}{n + 1} \\
            &\text{Proof. ...
        """
        rows = (r"&" + r"\quad " * level + row for level, x in self._lines() for row in _rows(x))
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def _repr_latex_(self) -> str:
        return self.latex()


def _rows(parts: list[Any]) -> Iterator[str]:
    """A line in rows that fit a page, with each equation on its own."""
    rows: list[list[Any]] = [[]]
    for part in parts:
        for word in re.findall(r"\s*\S+\s*", part) if isinstance(part, str) else [part]:
            if isinstance(word, tuple) or len("".join(map(text, [*rows[-1], word]))) > _ROW:
                rows.append([])
            rows[-1].append(word)
    for row in filter(None, rows):
        if isinstance(row[0], tuple):
            yield r"\qquad " + equation(latex, row[0])
            continue
        runs = groupby(row, lambda word: isinstance(word, str))
        yield "".join(rf"\text{{{''.join(run)}}}" if words else latex(*run) for words, run in runs)


def equation(show: Any, sides: Sequence[Any]) -> str:
    """A side that is a list is the sum of its terms, in that order."""

    def signed(term: Expr) -> str:
        c, rest = term.as_coeff_Mul()
        turned = [
            x
            for x in sympy.Mul.make_args(rest)
            if x.is_Add and all(y.could_extract_minus_sign() for y in x.args)
        ]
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


class _State(NamedTuple):
    """A goal on the way: the pieces of `name` must cancel in a region, by this proof."""

    name: Expr
    pieces: list[Piece]
    region: Region
    proof: Proof | None
    point: dict[Expr, Expr] | None
    """The values given to symbols so far, while the goal is still left − right."""
    summand: list[Expr] | None = None
    """If the goal is a recurrence applied to one sum, the same applied to its summand F."""


class _Account:
    """One goal's proof in words."""

    def __init__(self, identity: Identity, goal: Goal) -> None:
        self.identity, self.goal, self.ring = identity, goal, goal.ring
        self.writer = Writer(goal, sympy.Tuple(identity.left, identity.right))
        self.names = (sympy.Function(f"D_{i}" if i else "D") for i in count())

    def lines(self, proof: Proof | None) -> Iterator[Line]:
        goal, (left, right, *_, operator) = self.goal, self.identity
        name = next(self.names)(*goal.symbols)
        point: dict[Expr, Expr] | None = None if goal.case or operator else {}
        if operator:
            goal, f = recurrence_goal(goal, operator), sympy.Function("f")(*goal.symbols)
            yield 0, ["Let ", (f, left)]
            left = _recurrence_side(self.writer, operator, f)
        region = hull(goal)
        where = self._where(region, goal.case)
        yield 0, ["Claim. ", *(["For ", *where, ": "] if where else []), (left, right)]
        for hole in goal.holes:
            yield 0, ["A side is undefined for ", *self._where(hole, goal.case, region), "."]
        divides = not operator and any(fraction(side)[1] != 1 for side in (left, right))
        cleared = ", times their divisors" * divides
        yield 0, ["Proof. Let ", name, f" be the left side less the right{cleared}."]
        kinds = {atom.kind for piece in goal.pieces for atom, _ in piece.atoms}
        if rules := [rule for kind, rule in _RULES.items() if kind in kinds]:
            yield 0, [f"Terms are compared by {', and by '.join(rules)}."]
        yield from self._proof(0, _State(name, goal.pieces, region, proof, point))
        yield 0, ["This proves the claim."]

    def _where(
        self, region: Region, first: Iterable[Any] = (), known: Region = frozenset()
    ) -> list[Any]:
        conditions = [*first, *self.writer.conditions(region, known)]
        return [x for condition in conditions for x in (" and ", condition)][1:]

    def _below(self, state: _State) -> Iterator[tuple[dict[Expr, Expr], _State]]:
        """The goals that the next step leaves and that have points, with its substitutions."""
        name, pieces, region, proof, point, _ = state
        assert proof is not None
        ring, writer, step = self.ring, self.writer, proof.step
        goals = step.goals(ring, ring.collect(pieces))
        for goal, (part, changes, inner), rest in zip(
            goals, subregions(ring, step, region), proof.proofs, strict=True
        ):
            values = {writer.symbols[v]: writer.form(form) for v, form in changes.items()}
            known = None if point is None or isinstance(step, Residues) else _after(point, values)
            if part is not None:
                yield values, _State(name.xreplace(values), goal, inner, rest, known)

    def _cases(self, state: _State, given: dict[Expr, Expr]) -> Iterator[tuple[list[Any], _State]]:
        """Cases within cases as one list, each with its conditions."""
        if state.proof and isinstance(state.proof.step, Cases):
            for values, case in self._below(state):
                yield from self._cases(case, _after(given, values))
        else:
            equations = (sympy.Eq(x, y, evaluate=False) for x, y in given.items())
            yield self._where(state.region, equations), state

    def _proof(self, level: int, state: _State) -> Iterator[Line]:
        step = state.proof.step if state.proof else None
        if isinstance(step, Telescoping):
            yield from self._telescoping(level, state, step)
        elif isinstance(step, Induction):
            yield from self._induction(level, state, step)
        elif isinstance(step, Residues):
            for values, case in self._below(state):
                [(x, value)] = values.items()
                yield from self._headed(level, ["With ", value, " in place of ", x], case)
        elif step:
            yield from self._by_cases(level, state)
        else:
            yield level, ["The terms of ", state.name, " cancel."]

    def _by_cases(self, level: int, state: _State) -> Iterator[Line]:
        for where, case in self._cases(state, {}):
            yield from self._headed(level, ["For ", *where], case)

    def _headed(self, level: int, head: list[Any], state: _State) -> Iterator[Line]:
        if state.proof:
            yield level, [*head, ":"]
            yield from self._proof(level + 1, state)
        elif (value := self._value(state.point)) is not None:
            yield level, [*head, ", both sides are ", value, "."]
        else:
            yield level, [*head, ", the terms cancel."]

    def _value(self, point: dict[Expr, Expr] | None) -> Expr | None:
        if not point or len(point) < len(self.goal.symbols):
            return None
        if all(x.is_Integer and abs(x) <= _LARGEST_SHOWN for x in point.values()):
            with suppress(ValueError, ZeroDivisionError):
                return to_sympy(
                    evaluate(self.identity.right, {x: from_sympy(y) for x, y in point.items()})
                )
        return None

    def _induction(self, level: int, state: _State, step: Induction) -> Iterator[Line]:
        writer, (*bases, last) = self.writer, (case for _, case in self._below(state))
        variable = writer.form((*step.guards[0][:-1], 0))
        side = _recurrence_side(writer, step.operator, state.name)
        yield (
            level,
            [
                "Use induction on ",
                variable,
                ". For ",
                *self._where(last.region),
                " the step is: ",
                (side, sympy.S.Zero),
            ],
        )
        yield (
            level,
            [
                "Its leading coefficient ",
                writer.quotient(step.operator[-1][1]),
                " is not zero there. Initial values:",
            ],
        )
        for base in bases:
            yield from self._by_cases(level + 1, base)
        name = next(self.names)(*(x for x in self.goal.symbols if state.name.has(x)))
        yield level, ["To prove the step, let ", name, " be its left side."]
        if last.proof and isinstance(last.proof.step, Induction):
            yield (
                level + 1,
                [
                    "Collecting terms, ",
                    (name, writer.pieces(self.ring.collect(last.pieces), last.region)),
                ],
            )
        sums = [piece for piece in self.ring.collect(state.pieces) if piece.depth]
        if (
            last.proof
            and isinstance(last.proof.step, Telescoping)
            and [x.depth for x in sums] == [1]
        ):
            f = sympy.Function("F")(*name.args, writer.symbols[self.ring.free])
            yield (
                level + 1,
                ["The summand of ", state.name, " is ", (f, writer.terms([sums[0][2:]]))],
            )
            last = last._replace(summand=_recurrence_side(writer, step.operator, f))
        yield from self._proof(level + 1, last._replace(name=name, point=None))

    def _telescoping(self, level: int, state: _State, step: Telescoping) -> Iterator[Line]:
        (name, pieces, region, proof, _, summand), ring, writer = state, self.ring, self.writer
        assert proof is not None
        left = ring.collect(step.goals(ring, [piece for piece in pieces if piece.depth])[0])
        if step.image:
            [(index, piece)] = step.certificates
            change = [writer.form(step.image), " in place of ", writer.symbols[index]]
            yield level, ["Put ", *change, " in the sum ", (-writer.pieces([piece], region),)]
        else:
            groups = dict.fromkeys((i, *piece[:2]) for i, piece in step.certificates)
            for index, depth, part in groups:
                terms = [p[2:] for i, p in step.certificates if (i, *p[:2]) == (index, depth, part)]
                i, g = writer.symbols[index], sympy.Function("G")
                yield (
                    level,
                    [
                        "For ",
                        *self._where(part, known=region),
                        ", and as 0 elsewhere, take ",
                        (g(i), writer.terms(terms)),
                    ],
                )
                difference = [g(i + 1), -g(i)]
                if summand and len(groups) == 1 and not any(piece.depth for piece in left):
                    yield level, ["Away from the ends of that range, ", (summand, difference)]
                else:
                    yield (
                        level,
                        ["From the summand take these terms, whose sum is 0: ", (difference,)],
                    )
        yield (
            level,
            [
                "With all boundary terms, the sums in ",
                name,
                " come to ",
                (writer.pieces(left, region),),
            ],
        )
        if proof.proofs[0] is None:
            yield level, ["With its other terms, ", sympy.Eq(name, 0, evaluate=False), "."]
        else:
            rest = step.goals(ring, pieces)[0]
            yield (
                level,
                ["With its other terms, ", (name, writer.pieces(ring.collect(rest), region))],
            )
            yield from self._proof(
                level, state._replace(pieces=rest, proof=proof.proofs[0], summand=None)
            )


def _after(given: dict[Expr, Expr], values: dict[Expr, Expr]) -> dict[Expr, Expr]:
    return {x: y.xreplace(values) for x, y in given.items()} | values
