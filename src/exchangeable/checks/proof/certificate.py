"""A proof for every n, in a form that can be read, typeset and checked again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import sympy
from sympy import Expr

from exchangeable.kernel import obligations
from exchangeable.kernel.obligations import CLAIMS, EQUAL, Cases, Identity, Succession
from exchangeable.kernel.rule_steps import Facts, identical
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.printing import latex, text

COUNT_NAMES = ("n_j", "n", "k", "n_l")
_WORDS_IN_MATH, _IN_DOLLARS = re.compile(r"\b(n_j|n|w|k = \d+)\b"), r"$\1$"
_LONGEST_LATEX_LINE = 110


@dataclass(frozen=True)
class Component:
    """One rule, with its formulas as they were written."""

    old: Expr
    new: Expr
    proportional: bool
    """Whether the formulas are weights, still to be divided by their sum."""
    weight: Expr
    """Its share of a mixture."""
    cases: Cases


_Reading = Callable[[Component, int], tuple[Succession, Succession]]
"""From a rule and its number, to its formulas as written and its probabilities."""


@dataclass(frozen=True, repr=False)
class Certificate:
    """The identities are derived from the formulas whenever they are shown or checked."""

    claims: tuple[str, ...]
    rules: tuple[Component, ...]
    """One rule, the components of a mixture, or the two rules that are equal."""
    counts: tuple[Expr, ...]
    """The symbols n_j, n, k and n_l."""
    assumptions: tuple[Expr, ...] = ()
    example: Mapping[Expr, Expr] = field(default_factory=dict, hash=False)
    """Values that meet the assumptions."""

    @property
    def identities(self) -> tuple[Identity, ...]:
        found = self._derived(lambda rule, _: (self._written(rule), self._succession(rule)))
        return tuple(Identity(name, sympy.S(left), sympy.S(right)) for name, left, right in found)

    @property
    def denominators(self) -> tuple[Expr, ...]:
        """What must not vanish after any possible history."""
        return tuple(dict.fromkeys(x for rule in self.rules for x in self._denominators(rule)))

    def check(self) -> bool:
        """Confirm every step with SymPy alone. It is False if any step is not confirmed."""
        facts = Facts(self.assumptions, self.counts)
        return (
            self._well_formed()
            and facts.met_by(self.example)
            and all(self._finite(rule, facts) for rule in self.rules)
            and all(identical(left, right) for _, left, right in self.identities)
            and (self.claims == (EQUAL,) or all(facts.not_negative(x.weight) for x in self.rules))
            and ("normalized" not in self.claims or all(self._signed(x, facts) for x in self.rules))
        )

    def _well_formed(self) -> bool:
        counts = set(self.counts)
        if len(counts) != len(COUNT_NAMES) or not all(x.is_Symbol for x in counts):
            return False
        if any(assumption.free_symbols & counts for assumption in self.assumptions):
            return False
        n_j, _, _, n_l = self.counts
        for rule in self.rules:
            cases, stop = rule.cases, sympy.S(rule.cases.stop or 1)
            if (
                not all(x.is_rational_function(*counts) for x in (rule.old, rule.new))
                or rule.old.has(n_l)
                or rule.new.has(n_j, n_l)
                or counts & (stop.free_symbols | rule.weight.free_symbols)
                or cases.apart < 0
                or (cases.stop is not None and cases.stop == 0)
                or (cases.identities_apart and cases.stop != cases.apart)
            ):
                return False
        if self.claims == (EQUAL,):
            return len(self.rules) == 2 and self.rules[0].cases == self.rules[1].cases
        return bool(self.claims and self.rules) and set(self.claims) <= set(CLAIMS)

    def _written(self, rule: Component, divisor: Expr = sympy.S.One) -> Succession:
        def at(formula: Expr, *state: Expr) -> Expr:
            return formula.xreplace(dict(zip(self.counts, map(sympy.S, state), strict=False)))

        return Succession(
            lambda n_j, n, k: at(rule.old / divisor, n_j, n, k),
            lambda n, k: at(rule.new / divisor, self.counts[0], n, k),
        )

    def _sum_of_weights(self, rule: Component) -> Expr:
        (old, new), (_, n, k, _) = self._written(rule), self.counts
        return sympy.factor(old(n - k + 1, n, k) + (k - 1) * old(1, n, k) + new(n, k))

    def _succession(self, rule: Component) -> Succession:
        return self._written(rule, self._sum_of_weights(rule) if rule.proportional else sympy.S.One)

    def _named(self, rule: Component, number: int) -> tuple[Succession, Succession]:
        """Unknown functions in place of the formulas, to show where an identity comes from."""
        mark = f"_{number}" if len(self.rules) > 1 else ""
        weight, old, new = (sympy.Function(name + mark) for name in ("w", "old", "new"))
        return Succession(weight, new), Succession(old, new)

    def _derived(self, read: _Reading) -> Iterator[Identity]:
        formulas = [read(rule, number) for number, rule in enumerate(self.rules, 1)]
        for rule, pair in zip(self.rules, formulas, strict=True):
            yield from self._about(rule, *pair)
        if self.claims == (EQUAL,):
            (_, a), (_, b) = formulas
            yield from obligations.agreements(a, b, self.rules[0].cases, self.counts)
        elif len(self.rules) > 1 or self.rules[0].weight != 1:
            shares = sympy.Add(*(rule.weight for rule in self.rules), evaluate=False)
            yield Identity("the mixture's weights sum to 1", shares, 1)

    def _about(self, rule: Component, written: Succession, whole: Succession) -> Iterator[Identity]:
        if rule.proportional:
            affine = next(obligations.sums(written, Cases(), self.counts))
            yield affine._replace(name="the weight w of old is affine in n_j")
        arguments = whole, rule.cases, self.counts
        yield from obligations.bounds(*arguments)
        if {"normalized", "consistent"} & set(self.claims):
            yield from obligations.sums(*arguments)
        if "exchangeable" in self.claims:
            yield from obligations.swaps(*arguments)

    def _denominators(self, rule: Component) -> list[Expr]:
        found = [*map(obligations.written_denominators, (rule.old, rule.new))]
        return [*found[0], *found[1], *([self._sum_of_weights(rule)] if rule.proportional else [])]

    def _finite(self, rule: Component, facts: Facts) -> bool:
        states = list(rule.cases.states(*facts.slacks))
        return all(facts.not_zero(x, states) for x in dict.fromkeys(self._denominators(rule)))

    def _signed(self, rule: Component, facts: Facts) -> bool:
        (old, new), cases = self._succession(rule), rule.cases
        return (cases.stop is None or facts.whole(cases.stop)) and all(
            facts.not_negative(old(n_j, n, k)) and facts.not_negative(new(n, k) / cases.room(k))
            for n_j, n, k in cases.states(*facts.slacks)
        )

    def _lines(self) -> Iterator[tuple[str, list[Expr]]]:
        """Each line's label, and its formulas, which are equal if there are several."""
        for number, rule in enumerate(self.rules, 1):
            label = f"rule {number}, " if len(self.rules) > 1 else ""
            if rule.weight != 1:
                yield f"{label}share", [rule.weight]
            kind = "weight of " if rule.proportional else ""
            yield f"{label}{kind}old", [rule.old]
            yield f"{label}{kind}new", [rule.new]
        for (name, *sides), filled in zip(self._derived(self._named), self.identities, strict=True):
            value = [] if filled.right == sides[1] else [to_sympy(from_sympy(filled.right))]
            yield name, [*map(sympy.S, sides), *value]
        for denominator in self.denominators:
            yield "never zero", [denominator]
        for assumption in self.assumptions:
            yield "assumed", [assumption]
        for symbol, value in self.example.items():
            yield "for example", [symbol, value]

    @property
    def _title(self) -> str:
        *others, last = self.claims
        return f"Proof for every n: {', '.join(others)}{' and ' if others else ''}{last}"

    def __repr__(self) -> str:
        lines = (f"{label}: {' = '.join(map(text, parts))}" for label, parts in self._lines())
        return "\n  ".join([self._title, *lines])

    def latex(self) -> str:
        """An `align*` environment, which needs amsmath and amssymb."""
        rows = [rf"&\text{{{_WORDS_IN_MATH.sub(_IN_DOLLARS, self._title)}}}"]
        for label, parts in self._lines():
            rows.append(rf"&\text{{{_WORDS_IN_MATH.sub(_IN_DOLLARS, label)}:}}")
            first, *others = map(latex, parts)
            if len(first) + sum(map(len, others)) < _LONGEST_LATEX_LINE:
                rows[-1] += rf"\quad {' = '.join([first, *others])}"
            else:
                rows += [rf"&\qquad {first}", *(rf"&\qquad = {side}" for side in others)]
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def _repr_latex_(self) -> str:
        return self.latex()
