"""The check of a proof that a model is a law for every n, or that two models are equal.

A model is a mixture of rules, urns, and operations on other mixtures. The three claims are linear
equations and weak inequalities between probabilities, so sums over names, mixtures, integrals and
limits keep each of them. Conditioning on data keeps the three together.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy import Expr, S

from exchangeable.kernel import obligations
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM, EQUAL, Cases, Identity, Succession
from exchangeable.kernel.signs import GAMMAS, SLACKS, Facts, atoms, identical

Point = dict[Expr, Expr]


class Unconfirmed(Exception):
    """The first step that the kernel could not confirm."""


def _require(holds: Any, step: str) -> None:
    if not holds:
        raise Unconfirmed(f"cannot show that {step}")


@dataclass(frozen=True)
class Component:
    """One rule, with its formulas as they were written."""

    old: Expr
    new: Expr
    proportional: bool = False
    """Whether the formulas are weights, still to be divided by their sum."""
    weight: Expr = S.One
    """Its share of a mixture."""
    cases: Cases = field(default_factory=Cases)
    gibbs: tuple[Expr, Expr] | None = None
    """V(n, k) and W(n_j), if its eppf is said to be V W(n_1) ... W(n_k)."""
    from_gibbs: bool = False
    """Whether V and W define the model, so that every claim needs the rule to match them."""
    kinds: Sequence[tuple[Expr, Expr]] | None = None
    """For an urn, each first weight w and how many colours have it. Then `old` has w, and no k."""


@dataclass(frozen=True)
class Operation:
    """A model made from a mixture: by a "prior", a "limit", "given" data, or "symmetrized"."""

    kind: str
    rules: tuple[Component | Operation, ...]
    weight: Expr = S.One
    ranges: Sequence[tuple[Expr, Expr, Expr, bool]] = ()
    """Each symbol that it removes, outermost first: the ends of its range, and if it is whole."""
    density: Expr = S.One


@dataclass(frozen=True, repr=False)
class Proof:
    claims: tuple[str, ...]
    rules: tuple[Component | Operation, ...]
    """The components of a mixture, which may be one, or the two rules that are equal."""
    counts: tuple[Expr, ...]
    """The symbols n_j, n, k and n_l, and for an urn w and v."""
    assumptions: tuple[Expr, ...] = ()
    example: Mapping[Expr, Expr] = field(default_factory=dict, hash=False)
    """Values that meet the assumptions."""


def confirm(proof: Proof) -> None:
    """Raise `Unconfirmed` unless every step holds."""
    try:
        Checker(proof).confirm()
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Unconfirmed("cannot show that every formula has a real value") from error


class Checker:
    def __init__(self, proof: Proof) -> None:
        self._proof, self._claims, self._counts = proof, proof.claims, proof.counts

    def confirm(self) -> None:
        proof, facts = self._proof, Facts(self._proof.assumptions)
        symbols = {x for x in self._counts if x.is_Symbol}
        _require(len(symbols) == len(self._counts), "the counts are different symbols")
        self._only(proof.assumptions)
        allowed = all(sympy.check_assumptions(x, symbol) for symbol, x in proof.example.items())
        met = (x.func(*(y.xreplace(proof.example) for y in x.args)) for x in proof.assumptions)
        _require(allowed and all(x is S.true for x in met), "the assumptions can be met")
        if self._claims != (EQUAL,):
            known = {*CLAIMS, CLOSED_FORM}
            _require(self._claims and set(self._claims) <= known, "the claims are known")
            return self._mixture(proof.rules, facts)
        a, b = (self._component(x, facts) for x in proof.rules)
        alike = a.cases == b.cases and (a.kinds is None) == (b.kinds is None)
        _require(alike, "the two are divided into the same cases")
        return _require_identities(self.agreements(a, b))

    def _only(self, formulas: Any, *counts: Expr) -> None:
        others = {*self._counts, *SLACKS} - {*counts}
        _require(
            not sympy.Tuple(*sympy.flatten([formulas])).has(*others),
            "each formula has only its own counts",
        )

    def _rational(self, formula: Expr, *counts: Expr) -> None:
        self._only([x for x in atoms(formula) if x not in counts])

    def _mixture(self, parts: Sequence[Component | Operation], facts: Facts) -> None:
        self._only(shares := [part.weight for part in parts])
        _require(identical(sympy.Add(*shares), S.One), "the mixture's weights sum to 1")
        _require(all(map(facts.not_negative, shares)), "no weight is negative")
        for part in parts:
            if isinstance(part, Component):
                self._component(part, facts)
                continue
            linear = part.kind in ("prior", "limit", "symmetrized")
            _require(linear or {*CLAIMS} <= {*self._claims}, "the model was a law before the data")
            self._only([part.density, *part.ranges])
            inner = facts
            for symbol, low, high, whole in part.ranges:
                inner = inner.within(symbol, low, high, whole)
            signed = "normalized" not in self._claims or inner.not_negative(part.density)
            _require(signed, "the prior is nowhere negative")
            self._mixture(part.rules, inner)

    def _component(self, rule: Any, facts: Facts) -> Component:
        _require(isinstance(rule, Component), "it is a rule or an urn")
        (n_j, n, k, _, w, _), cases, (a, _, c) = self._counts, rule.cases, SLACKS
        if rule.kinds is None:
            self._rational(rule.old, n_j, n, k)
            self._rational(rule.new, n, k)
            self._only(naturals := [] if cases.stop is None else [S(cases.stop)])
            divided = cases.apart >= 0 and (cases.stop == cases.apart or not cases.identities_apart)
            _require(divided and cases.stop != 0, "the cases cover every possible history")
            states = [self._at(*state) for state in cases.states(*SLACKS)]
            old, new = self._probabilities(rule)
            chances = [x.xreplace(at) for at in states for x in (old, new / cases.unseen(k))]
        else:
            self._rational(rule.old, w, n_j, n)
            self._rational(rule.new, n)
            self._only(self.divisors(rule), n)
            self._only(rule.kinds)
            _require(not rule.proportional, "an urn gives probabilities")
            states, naturals = [{n_j: a, n: a + c}], [count + 1 for _, count in rule.kinds]
            olds = (rule.old.xreplace({w: x}) for x in (S.Zero, *(x for x, _ in rule.kinds)))
            chances = [x.xreplace(states[0]) for x in (*olds, rule.new)]
        for divisor in self.divisors(rule):
            _require(facts.not_zero(divisor, states), f"{divisor} is never 0")
        _require_identities(self.identities(rule))
        if "normalized" in self._claims:
            _require(all(map(facts.natural, set(naturals))), "the number of species is whole")
            _require(all(map(facts.not_negative, chances)), "no probability is negative")
        if rule.gibbs and (rule.from_gibbs or CLOSED_FORM in self._claims):
            self._closed_form(rule, facts, *rule.gibbs)
        return rule  # type: ignore[no-any-return]

    def _closed_form(self, rule: Component, facts: Facts, species: Expr, block: Expr) -> None:
        """By induction: V W(n_1) ... W(n_k) begins at 1, and grows as the rule says."""
        (n_j, n, k, *_), (old, new) = self._counts, self._probabilities(rule)
        self._only(species, n, k)
        self._only(block, n_j)
        first = block.xreplace({n_j: S.One}).doit()
        start = species.xreplace({n: S.One, k: S.One}).doit() * first
        joined = self.ratio(species, {n: n + 1}) + self.ratio(block, {n_j: n_j + 1})
        opened = [*self.ratio(species, {n: n + 1, k: k + 1}), (first, 1)]
        everywhere = [self._at(*state) for state in Cases().states(*SLACKS)]
        for x in dict.fromkeys([x for x, e in joined + opened if e < 0] + self.divisors(rule)):
            # Where a formula in the parameters alone is 0, the closed form has no value to prove.
            generic = x.free_symbols and not x.has(*self._counts)
            _require(generic or facts.not_zero(x, everywhere), f"the divisor {x} is never 0")
        for ratio, chance in ([(start, 1)], S.One), (joined, old), (opened, new):
            found = sympy.Mul(*(x**e for x, e in ratio))
            _require(identical(found, chance), "the closed form is the product of the rule")

    def ratio(self, term: Expr, step: Point) -> list[tuple[Expr, int]]:
        """Factors, with their exponents, by which one step multiplies a hypergeometric term."""

        def change(x: Expr) -> int:
            found = sympy.expand(x.xreplace(step) - x)
            _require(found.is_Integer, f"{x} changes by a whole number")
            return int(found)

        found: list[tuple[Expr, int]] = []
        for factor in sympy.Mul.make_args(term):
            base, power = factor.as_base_exp()
            if not base.has(*self._counts):
                coefficient, rest = power.as_independent(*self._counts, as_Add=False)
                found.append((base**coefficient, change(rest)))
                continue
            _require(power.is_Integer, f"{factor} is hypergeometric")
            if isinstance(base, sympy.Product):
                [(index, low, high)] = base.limits
                self._only([base.function, low])
                _require(change(high) >= 0, f"{factor} loses no factor")
                gained = (high + 1 + i for i in range(change(high)))
                found += [(base.function.xreplace({index: i}), power) for i in gained]
            elif type(base) in GAMMAS:
                for z, e in GAMMAS[type(base)](*base.args):
                    found += [(z + i, e * power) for i in range(change(z))]
                    found += [(z + i, -e * power) for i in range(change(z), 0)]
            else:
                found += [(base.xreplace(step), power), (base, -power)]
        for x, _ in found:
            self._rational(x, *self._counts)
        return found

    def _at(self, *state: Any) -> Point:
        return dict(zip(self._counts, map(S, state), strict=False))

    def _succession(self, old: Expr, new: Expr) -> Succession:
        n_j = self._counts[0]
        return Succession(
            lambda *state: old.xreplace(self._at(*state)),
            lambda *state: new.xreplace(self._at(n_j, *state)),
        )

    def _urn(self, urn: Component) -> Succession:
        n_j, n, _, _, w, _ = self._counts
        return Succession(
            lambda first, m, size: urn.old.xreplace({w: S(first), n_j: S(m), n: size}),
            lambda size: urn.new.xreplace({n: size}),
        )

    def _sum_of_weights(self, rule: Component) -> Expr:
        (old, new), (_, n, k, *_) = self._succession(rule.old, rule.new), self._counts
        return old(n - k + 1, n, k) + (k - 1) * old(1, n, k) + new(n, k)

    def _probabilities(self, rule: Component) -> tuple[Expr, Expr]:
        scale = self._sum_of_weights(rule) if rule.proportional else S.One
        return rule.old / scale, rule.new / scale

    def divisors(self, rule: Component) -> list[Expr]:
        found = [x for y in (rule.old, rule.new) for x in obligations.written_denominators(y)]
        return list(dict.fromkeys(found + [self._sum_of_weights(rule)] * rule.proportional))

    def identities(self, rule: Component) -> Iterator[Identity]:
        (n_j, n, k, n_l, w, v), summed = (
            self._counts,
            {"normalized", "consistent"} & {*self._claims},
        )
        if rule.kinds is not None:
            urn, symbols = self._urn(rule), (n_j, n, w, n_l, v)
            yield from obligations.urn_sums(urn, rule.kinds, symbols) if summed else ()
            yield from obligations.urn_swaps(urn, symbols) if "exchangeable" in self._claims else ()
            return
        if rule.proportional:
            weights = self._succession(rule.old, rule.new)
            affine = next(obligations.sums(weights, Cases(), (n_j, n, k, n_l)))
            yield affine._replace(name="the weight of old is affine in n_j")
        arguments = self._succession(*self._probabilities(rule)), rule.cases, (n_j, n, k, n_l)
        yield from obligations.bounds(*arguments)
        yield from obligations.sums(*arguments) if summed else ()
        yield from obligations.swaps(*arguments) if "exchangeable" in self._claims else ()

    def agreements(self, a: Component, b: Component) -> Iterator[Identity]:
        if a.kinds is None or b.kinds is None:
            first, second = (self._succession(*self._probabilities(x)) for x in (a, b))
            yield from obligations.agreements(first, second, a.cases, self._counts[:4])
            return
        (n_j, n, *_), first, second = self._counts, self._urn(a), self._urn(b)
        for (w, count), (v, other) in [*zip(a.kinds, b.kinds, strict=True), [(S.Zero, None)] * 2]:
            yield from [Identity("a kind has as many colours", count, other)] * (count != other)
            yield Identity("a kind agrees", first.old(w, n_j, n), second.old(v, n_j, n))
        yield Identity("new agrees", a.new, b.new)


def _require_identities(identities: Iterator[Identity]) -> None:
    for name, left, right in identities:
        _require(identical(S(left), S(right)), name)
