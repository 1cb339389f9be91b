"""Finding a proof: the cases, identities and assumptions that settle a rule for every n."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from flint import fmpq, fmpq_poly
from sympy import Expr

from exchangeable.checks.positivity import Assumed, misses_integers
from exchangeable.closed_forms.rational_rule import (
    COUNTS,
    GENERIC,
    N_J,
    SLACKS,
    K,
    N,
    RationalRule,
    first_gap,
    numerator_factors,
)
from exchangeable.kernel import obligations
from exchangeable.kernel.obligations import CLAIMS, EQUAL, Cases
from exchangeable.kernel.rules import Component
from exchangeable.numbers import symbols
from exchangeable.numbers.expressions import from_sympy, substitute, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import factor_coefficients
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import solvable
from exchangeable.numbers.values import ONE, ZERO, Ratio, as_value

_MOST_CASES = 200
_SLACKS = tuple(map(from_sympy, SLACKS))
_WRITTEN = {symbols.n_j: N_J, symbols.n: N, symbols.k: K}


class Subject:
    """A rule that is rational in the counts."""

    def __init__(self, known: RationalRule) -> None:
        self.known, self.formulas = known, known.formulas
        self.divisors = [f for f in dict.fromkeys(self._divisors()) if not misses_integers(f)]

    def _divisors(self) -> Iterator[Factor]:
        """A user's formulas are evaluated as written, so a factor that cancels is one too."""
        if self.known.written is None:
            for value in (self.known.old, self.known.new):
                yield from () if value == ZERO else numerator_factors(ONE / value)
            return
        for formula in self.known.written:
            for denominator in obligations.written_denominators(formula):
                yield from numerator_factors(from_sympy(denominator, _WRITTEN))
        if self.known.sum_of_weights is not None:
            yield from numerator_factors(self.known.sum_of_weights)

    def component(self, cases: Cases, counts: Sequence[Expr]) -> Component:
        if self.known.written:
            renamed = {x: y for x, y in zip(_WRITTEN, counts, strict=False) if x != y}
            old, new = (x.xreplace(renamed) for x in self.known.written)
        else:
            at = dict(zip(COUNTS, map(from_sympy, counts), strict=False))
            old, new = (to_sympy(substitute(x, at)) for x in (self.known.old, self.known.new))
        if cases.stop is not None:
            cases = replace(cases, stop=to_sympy(cases.stop))
        return Component(old, new, self.known.sum_of_weights is not None, cases=cases)


@dataclass(frozen=True)
class Argument:
    cases: Cases
    assumed: Assumed
    gaps: dict[str, str] = field(default_factory=dict)
    """For each claim that is not proved, why not."""


def argue_law(subject: Subject, assumed: Assumed) -> Argument:
    """The argument that proves most of: normalized, exchangeable and consistent."""

    def attempt(cases: Cases) -> Argument:
        argument = _groundwork([subject], cases, assumed, CLAIMS)
        if argument.gaps:
            return argument
        gaps = {}
        if gap := first_gap(obligations.swaps(subject.formulas, cases, GENERIC)):
            gaps["exchangeable"] = gap
        if gap := first_gap(obligations.sums(subject.formulas, cases, GENERIC)):
            gaps["normalized"] = gaps["consistent"] = gap
        elif signed := _signed(subject, cases, argument.assumed):
            argument = replace(argument, assumed=signed)
        else:
            gaps["normalized"] = "cannot show that no probability is negative"
        return replace(argument, gaps=gaps)

    return _best(attempt, subject)


def argue_equality(a: Subject, b: Subject) -> Argument:
    def attempt(cases: Cases) -> Argument:
        argument = _groundwork([a, b], cases, Assumed(), [EQUAL])
        identities = obligations.agreements(a.formulas, b.formulas, cases, GENERIC)
        gap = None if argument.gaps else first_gap(identities)
        return replace(argument, gaps={EQUAL: gap}) if gap else argument

    return _best(attempt, a, signed=False)


def _best(attempt: Callable[[Cases], Argument], subject: Subject, signed: bool = True) -> Argument:
    tried = []
    for cases in _divisions(subject, signed):
        tried.append(attempt(cases))
        if not tried[-1].gaps:
            break
    return min(tried, key=lambda argument: len(argument.gaps))


def _divisions(subject: Subject, signed: bool) -> Iterator[Cases]:
    """Ways to divide the states, with the simplest proofs and the likeliest assumptions first."""
    known = subject.known
    in_k = [f for f in numerator_factors(known.new) if f.symbols & set(COUNTS) == {COUNTS[2]}]
    lines = [x for f in in_k if len(x := factor_coefficients(f, COUNTS[2]) or ()) == 2]
    roots = [(-constant / slope, isinstance(slope, fmpq)) for constant, slope in lines]
    whole = [int(x.p) for x, _ in roots if isinstance(x, fmpq) and x.q == 1 and x > 0]
    stop = 1 if known.new == ZERO else min(whole, default=None)
    symbolic = [(x, plain) for x, plain in roots if signed and isinstance(x, Ratio)]

    if stop and signed:
        yield Cases(stop=stop)
    yield from (Cases(stop=x) for x, plain in symbolic if plain)
    yield Cases()
    yield from (Cases(stop=x) for x, plain in symbolic if not plain)
    yield Cases(singletons=True)
    if stop and stop <= _MOST_CASES:
        yield Cases(stop, apart=stop)
        yield Cases(stop, apart=stop, identities_apart=True)
    elif not stop:
        beyond = max(map(_beyond_roots, filter(solvable, in_k)), default=1)
        yield Cases(apart=min(max(beyond, 1), _MOST_CASES))


def _beyond_roots(factor: Factor) -> int:
    """Shifted past the real parts of its roots, a polynomial has coefficients of one sign."""
    terms: Any = factor_coefficients(factor, COUNTS[2])
    with working_precision(64):
        roots: Any = fmpq_poly(list(terms)).numer().complex_roots()
        return max(int(root.real.mid().fmpq().ceil()) for root, _ in roots)


def _groundwork(
    subjects: Sequence[Subject], cases: Cases, assumed: Assumed, claims: Sequence[str]
) -> Argument:
    """Possible histories stay within the cases, and no formula divides by zero there."""
    if gap := first_gap(obligations.bounds(subjects[0].formulas, cases, GENERIC)):
        return Argument(cases, assumed, gaps=dict.fromkeys(claims, gap))
    for state in cases.states(*_SLACKS):
        at = dict(zip(COUNTS, map(as_value, state), strict=False))
        for factor in (factor for subject in subjects for factor in subject.divisors):
            found = assumed.not_zero(substitute(Ratio(ONE, {factor: 1}), at))
            if found is None:
                gap = f"cannot show that the denominator {brief(factor.expression)} is never 0"
                return Argument(cases, assumed, dict.fromkeys(claims, gap))
            assumed = found
    return Argument(cases, assumed)


def _signed(subject: Subject, cases: Cases, start: Assumed) -> Assumed | None:
    assumed = start.natural(cases.stop) if isinstance(cases.stop, Ratio) else start
    old, new = subject.formulas
    for n_j, n, k in cases.states(*_SLACKS):
        for value in (old(n_j, n, k), new(n, k) / cases.unseen(k)):
            assumed = assumed and assumed.not_negative(value)
    return assumed
