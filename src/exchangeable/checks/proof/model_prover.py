"""Finding a proof for a whole model: its rules and urns, and what is made from them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, product

import sympy
from sympy import Expr

from exchangeable.checks.names import Pair, labels_of, names_differ
from exchangeable.checks.positivity import Assumed, Condition
from exchangeable.checks.proof.certificate import Certificate
from exchangeable.checks.proof.rule_prover import Subject, argue_equality, argue_law
from exchangeable.closed_forms.rational_rule import SLACKS
from exchangeable.closed_forms.urn import Kinds, Urn
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM, EQUAL
from exchangeable.kernel.rules import Component, Operation, Unconfirmed
from exchangeable.kernel.signs import atoms, bases
from exchangeable.models.base.definition import Construction
from exchangeable.models.base.model import Model
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.printing import brief
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, total

_NAMES = ("n_j", "n", "k", "n_l", "w", "v")
_FAR = sympy.Integer(10**9)
Proposal = tuple[Certificate | None, dict[str, str]]
"""A certificate for the kernel to judge, and a reason for each claim that it leaves out."""


class Prover:
    def __init__(self, *models: Model) -> None:
        self._models, self._assumed = models, Assumed()
        self._gaps: dict[str, str] = {}
        self.closed_forms: list[bool] = []
        """For each part of the model, whether its closed form is within the proof."""
        self.provisos: list[str] = []
        """What the operations on its parts need in order to define a model at all."""
        # In Ewens(n), the parameter must not be read as the size of the sample.
        taken = {str(symbol) for model in models for symbol in _parameters(model)}
        names = [name + "'" * (name in taken) for name in _NAMES]
        counts = (sympy.Symbol(name, positive=True, integer=True) for name in names[:4])
        self._counts = (*counts, *map(sympy.Symbol, names[4:]))

    def law(self) -> Proposal:
        try:
            parts = tuple(self._parts(self._models[0], ONE))
        except (Unconfirmed, ZeroDivisionError) as reason:
            return None, dict.fromkeys(CLAIMS, str(reason)) | self._gaps
        claims = (*CLAIMS, *[CLOSED_FORM] * any(self.closed_forms))
        claims = tuple(claim for claim in claims if claim not in self._gaps)
        return self._certificate(claims, parts) if claims else None, self._gaps

    def equality(self, pair: Pair) -> Proposal:
        try:
            parts = self._equal_parts(pair)
        except Unconfirmed as reason:
            return None, {EQUAL: str(reason)}
        return self._certificate((EQUAL,), parts), {}

    def _certificate(
        self, claims: tuple[str, ...], parts: Sequence[Component | Operation]
    ) -> Certificate:
        example = {symbol: to_sympy(value) for symbol, value in self._assumed.example.items()}
        return Certificate(claims, tuple(parts), self._counts, self._assumed.relations, example)

    def _assume(self, assumed: Assumed | None) -> None:
        """Where no assumptions are found, the kernel will name the step that is missing."""
        self._assumed = assumed or self._assumed

    def _parts(self, model: Model, weight: Value) -> Iterator[Component | Operation]:
        definition, part = model.definition, None
        rule, urn, made = definition.rational_rule, definition.urn, definition.construction
        if rule and not names_differ(model):
            argument = argue_law(subject := Subject(rule), self._assumed)
            within = "" if model is self._models[0] else f"for {brief(model)}, "
            self._gaps = {claim: within + gap for claim, gap in argument.gaps.items()} | self._gaps
            self._assumed = argument.assumed
            part = self._with_closed_form(model, subject.component(argument.cases, self._counts))
        elif urn:
            part = self._urn(urn, urn.kinds)
            self.provisos += _proviso(made) if made else []
        elif made is None:
            raise Unconfirmed(_no_formulas(model))
        elif made.kind == "mixture":
            for share, inner in zip(made.weights, made.parts, strict=True):
                self._assume(self._assumed.not_negative(share))
                yield from self._parts(inner, weight * share)
        else:
            yield replace(self._operation(made), weight=to_sympy(weight))
        if part:
            self.closed_forms.append(part.gibbs is not None)
            yield replace(part, weight=to_sympy(weight))

    def _with_closed_form(self, model: Model, rule: Component) -> Component:
        if (weights := model.definition.gibbs_weights) is None:
            return rule
        n_j, n, k = map(from_sympy, self._counts[:3])
        try:
            gibbs = to_sympy(weights.species(n, k)), to_sympy(weights.block(n_j))
        except (TypeError, ValueError, ZeroDivisionError) as error:
            reason = f"V and W of {brief(model)} cannot be written with symbolic counts"
            if model.definition.from_user:
                raise Unconfirmed(reason) from error
            self._gaps[CLOSED_FORM] = reason
            return rule
        return replace(rule, gibbs=gibbs, from_gibbs=model.definition.from_user)

    def _urn(self, urn: Urn, kinds: Kinds, *, signed: bool = True) -> Component:
        n_j, n, _, _, w, _ = map(from_sympy, self._counts)
        drawn, others = map(from_sympy, SLACKS[:2])
        self._assume(self._assumed.not_zero(urn.gained(urn.weight, drawn)))
        chances = [urn.new(others), *(urn.old(x, drawn, drawn + others) for x, _ in kinds)]
        for chance in chances * signed:
            self._assume(self._assumed.not_negative(chance))
        for count in (count for _, count in kinds if signed and isinstance(count, Ratio)):
            self._assume(self._assumed.natural(count + 1))
        listed = tuple((to_sympy(weight), to_sympy(count)) for weight, count in kinds)
        return Component(to_sympy(urn.old(w, n_j, n)), to_sympy(urn.new(n)), kinds=listed)

    def _operation(self, made: Construction) -> Operation:
        """Nothing may be assumed of a symbol that it removes: its range must be enough."""
        outside, self._assumed = self._assumed, Assumed()
        parts = tuple(self._parts(made.parts[0], ONE))
        ranges, needed = _ranges(made), list(self._assumed.conditions)
        density = made.weights[0] if made.kind == "prior" else sympy.S.One
        needed += [Condition(from_sympy(x), "positive") for y in atoms(density) for x in bases(y)]
        self._assumed = outside
        for condition in _at_the_ends(needed, ranges):
            self._assume(self._assumed.adding([condition]))
        factors = [
            x for x in sympy.Mul.make_args(density) if not x.has(*(y[0] for y in made.bound))
        ]
        self._assume(self._assumed.not_negative(from_sympy(sympy.Mul(*factors))))
        self.closed_forms += [False] * (made.kind == "given")
        self.provisos += _proviso(made)
        return Operation(made.kind, parts, ranges=ranges, density=density)

    def _equal_parts(self, pair: Pair) -> list[Component]:
        a, b = models = [pair.a, pair.b] if pair.by_name else list(map(_unnamed, (pair.a, pair.b)))
        rules, urns = (
            [x.definition.rational_rule for x in models],
            [x.definition.urn for x in models],
        )
        if rules[0] and rules[1] and not pair.by_name:
            subjects = Subject(rules[0]), Subject(rules[1])
            argument = argue_equality(*subjects)
            if argument.gaps:
                raise Unconfirmed(argument.gaps[EQUAL])
            self._assumed = argument.assumed
            parts = [subject.component(argument.cases, self._counts) for subject in subjects]
            closed = map(self._with_closed_form, models, parts)
            return [x if x.from_gibbs else part for x, part in zip(closed, parts, strict=True)]
        if not (urns[0] and urns[1]):
            raise Unconfirmed("the two are not both rules in n_j, n and k, nor both urns")
        return [
            self._urn(urn, _in_order(urn, model, pair), signed=False)
            for urn, model in ((urns[0], a), (urns[1], b))
        ]


def _proviso(made: Construction) -> list[str]:
    """A prior or data are checked when the model is made, but only for some values of symbols."""
    if made.kind == "limit":
        return ["the limit exists"]
    if made.kind == "prior" and made.weights[0].free_symbols - {x for x, _, _ in made.bound}:
        return ["the prior is proper"]
    return ["the data are possible"] * (made.kind == "given" and bool(made.parts[0].free_symbols))


def _ranges(made: Construction) -> Sequence[tuple[Expr, Expr, Expr, bool]]:
    if made.kind != "limit":
        return tuple((*ends, made.whole) for ends in made.bound)
    # The claims need hold only near the point, on a side that it is approached from.
    [(symbol, point, _)], side = made.bound, made.weights[0]
    near = -side * _FAR if point.is_infinite else point + side / _FAR
    low, high = (point, near) if side > 0 else (near, point)
    return ((symbol, low, high, bool(symbol.is_integer and high is sympy.oo)),)


def _at_the_ends(
    conditions: list[Condition], ranges: Sequence[tuple[Expr, Expr, Expr, bool]]
) -> list[Condition]:
    """What conditions on a whole range ask of the other symbols, if they are linear in it."""
    for symbol, low, high, _ in reversed(ranges):
        inside = [x for x in conditions if symbol in free_symbols(x.value)]
        conditions = [x for x in conditions if x not in inside]
        for (value, kind), end in product(inside, (low, high)):
            with suppress(ZeroDivisionError, ValueError):  # An infinite end asks nothing.
                at_end = substitute(value, {symbol: from_sympy(end)})
                conditions += [Condition(at_end, "not negative")] * (kind != "whole")
    return [x for x in conditions if free_symbols(x.value) and not x.evident]


def _in_order(urn: Urn, model: Model, pair: Pair) -> Kinds:
    """An urn's kinds in an order that the other model's share, if the two are equal."""
    if not pair.by_name:
        return sorted(urn.kinds, key=lambda kind: str(to_sympy(kind[0] / urn.weight)))
    listed = [kind for kind in urn.listed if kind[1] != 0]
    if pair.labels:
        weights = {label: urn.weight_of(j) for j, label in enumerate(labels_of(model) or ())}
        listed = [(weights.get(label) or ZERO, 1) for label in pair.labels]
    runs = groupby(listed, key=lambda kind: kind[0])
    return [(weight, total(count for _, count in run)) for weight, run in runs]


def _unnamed(model: Model) -> Model:
    made = model.definition.construction
    return _unnamed(made.parts[0]) if made and made.kind == "symmetrized" else model


def _parameters(model: Model) -> Iterator[Expr]:
    yield from model.free_symbols
    if made := model.definition.construction:
        for part in made.parts:
            yield from _parameters(part)


def _no_formulas(model: Model) -> str:
    return f"the probabilities of {brief(model)} are not rational functions of n_j, n and k"
