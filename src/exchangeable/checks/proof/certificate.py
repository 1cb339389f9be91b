"""A proof for every n, in a form that can be read, typeset and checked again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from exchangeable.kernel.obligations import CLOSED_FORM, EQUAL, Identity
from exchangeable.kernel.rules import Checker, Component, Operation, Proof, Unconfirmed, confirm
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.printing import latex, text

_WORDS_IN_MATH, _IN_DOLLARS = re.compile(r"\b(n_j|n|w|V|W|k = \d+)\b"), r"$\1$"
_LINE = 330
"""The points that a row may take."""
_KEPT_BY = {
    "prior": "averaging over a prior keeps each claim",
    "limit": "a limit keeps each claim, wherever it exists",
    "given": "conditioning on possible data keeps an exchangeable law one",
    "symmetrized": "naming the species at random keeps each claim",
}
Line = tuple[str, list[Expr]]
"""A label, and formulas, which are equal if there are several."""


@dataclass(frozen=True, repr=False)
class Certificate(Proof):
    """A proof that a model is a law for every n, or that two models are equal.

    It holds the models' formulas. The identities are derived from those whenever they are shown
    or checked. It prints as text, and `latex()` typesets it.

    Examples:
        >>> certificate = ex.prove(ex.Ewens(theta)).certificate
        >>> certificate.check(), certificate.denominators
        (True, (n + theta,))
    """

    def check(self) -> bool:
        """Whether the kernel confirms every step, with none of the prover's arithmetic.

        Examples:
            >>> ex.prove(ex.DeMorgan(t, theta)).certificate.check()
            True
        """
        try:
            confirm(self)
        except Unconfirmed:
            return False
        return True

    @property
    def identities(self) -> tuple[Identity, ...]:
        """Each has a `name`, and the SymPy expressions `left` and `right`."""
        found = self._identities(_components(self.rules))
        return tuple(Identity(name, sympy.S(left), sympy.S(right)) for name, left, right in found)

    @property
    def denominators(self) -> tuple[Expr, ...]:
        """What must not vanish after any possible history."""
        found = (x for rule in _components(self.rules) for x in Checker(self).divisors(rule))
        return tuple(dict.fromkeys(map(_tidy, found)))

    def _identities(self, rules: Sequence[Component]) -> Iterator[Identity]:
        for rule in rules:
            yield from Checker(self).identities(rule)
        if self.claims == (EQUAL,):
            yield from Checker(self).agreements(*rules)

    def _named(self, rule: Component, mark: str) -> Component:
        """Unknown functions in place of the formulas, to show where an identity comes from."""
        n_j, n, k, _, w, _ = self.counts
        old, new = (sympy.Function(name + mark) for name in ("old", "new"))
        if rule.kinds is not None:
            return replace(rule, old=old(w, n_j, n), new=new(n))
        return replace(rule, old=old(n_j, n, k), new=new(n, k), proportional=False)

    def _formulas(self, parts: Sequence[Component | Operation], last: int = 0) -> Iterator[Line]:
        """`last` is the number of the rule before these."""
        for part in parts:
            first, last = last + 1, last + len(_components([part]))
            label = f"rule {first}, " if first == last else f"rules {first} to {last}, "
            label *= len(_components(self.rules)) > 1
            if part.weight != 1:
                yield f"{label}share", [part.weight]
            if isinstance(part, Operation):
                yield label + _KEPT_BY[part.kind], []
                for symbol, low, high, whole in part.ranges:
                    below = sympy.Le if whole else sympy.Lt
                    for a, b in ((low, symbol), (symbol, high)):
                        yield f"{label}range", [below(a, b, evaluate=False)]
                yield from [(f"{label}density", [part.density])] * (part.density != 1)
                yield from self._formulas(part.rules, first - 1)
                continue
            for weight, count in part.kinds or ():
                yield f"{label}first weight w, and its colours", [sympy.Tuple(weight, count)]
            kind = "weight of " if part.proportional else ""
            yield from ((f"{label}{kind}old", [part.old]), (f"{label}{kind}new", [part.new]))
            for name, weight in zip("VW", part.gibbs or (), strict=False):
                yield f"{label}closed form's {name}", [weight]

    def _lines(self) -> Iterator[Line]:
        yield from self._formulas(self.rules)
        rules = _components(self.rules)
        marks = [f"_{number}" * (len(rules) > 1) for number in range(1, len(rules) + 1)]
        named = self._identities(list(map(self._named, rules, marks)))
        for name, left, right in self.identities:
            sides = [left] if "weight of old" in name else list(map(sympy.S, next(named)[1:]))
            yield name, sides + [_tidy(right)] * (right != sides[-1] or len(sides) == 1)
        if CLOSED_FORM in self.claims or any(rule.from_gibbs for rule in rules):
            yield "the closed form begins at 1, and each step multiplies it by old or new", []
        if any(rule.kinds is not None for rule in rules):
            yield "forgetting the colours' names keeps each claim", []
        yield from (("never zero", [denominator]) for denominator in self.denominators)
        yield from (("assumed", [assumption]) for assumption in self.assumptions)
        yield from (("for example", [symbol, value]) for symbol, value in self.example.items())

    @property
    def _title(self) -> str:
        *others, last = self.claims
        return f"Proof for every n: {', '.join(others)}{' and ' if others else ''}{last}"

    def __repr__(self) -> str:
        lines = (
            f"{label}: {' = '.join(map(text, parts))}" if parts else label
            for label, parts in self._lines()
        )
        return "\n  ".join([self._title, *lines])

    def latex(self) -> str:
        r"""An `align*` environment, which needs amsmath and amssymb.

        Examples:
            >>> print(ex.prove(ex.Ewens(1)).certificate.latex().splitlines()[0])
            \begin{align*}
        """
        from exchangeable.display.breaking import width

        rows = []
        for label, parts in [(self._title, []), *self._lines()]:
            words = rf"&\text{{{_WORDS_IN_MATH.sub(_IN_DOLLARS, label)}{':' * bool(parts)}}}"
            sides = list(map(latex, parts))
            if not sides or width(label) + width(" = ".join(sides), True) < _LINE:
                rows.append(words + rf"\quad {' = '.join(sides)}" * bool(sides))
            else:
                rows += [words, rf"&\qquad {sides[0]}", *(rf"&\qquad = {x}" for x in sides[1:])]
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def _repr_latex_(self) -> str:
        return self.latex()


def _components(parts: Sequence[Component | Operation]) -> list[Component]:
    nested = (_components(x.rules) if isinstance(x, Operation) else [x] for x in parts)
    return [rule for rules in nested for rule in rules]


def _tidy(formula: Expr) -> Expr:
    return to_sympy(from_sympy(formula))
