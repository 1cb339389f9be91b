"""The walk by classes for a rule in n_j, n and k that passes it, some twenty times as fast.

A probability is a rational times powers of irreducible polynomials. With the exponents packed in
one integer, multiplying is adding. Only a pass is decided here: `Axioms` finds what is wrong.
"""

from __future__ import annotations

from functools import cache
from typing import Any

from flint import fmpq
from sympy import Expr

from exchangeable.checks.assumptions import as_conditions
from exchangeable.checks.positivity import satisfiable
from exchangeable.closed_forms.gibbs_weights import GibbsWeights
from exchangeable.closed_forms.rational_rule import RationalRule, reduced
from exchangeable.numbers.budget import require
from exchangeable.numbers.collector import collector_paused
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.signs import negative, signs
from exchangeable.numbers.special import power
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value
from exchangeable.partitions.counting import bell, shape_estimate

_BITS = 40
Packed = tuple[Any, int]
Classes = dict[int, list[Any]]
"""By a shape's code: its probability's two parts, its set partitions, k, and a_r for each r."""


class _Products:
    def __init__(self, rule: RationalRule, weights: GibbsWeights | None, n: int) -> None:
        self._rule, self._weights = rule, weights
        self._places: dict[Factor, int] = {}
        self.factors: dict[Value, None] = {}
        """If none of these is negative, no probability is."""
        self._singletons: Value = ONE
        # A shape's code has a digit a_r for each r. A new block is one of size 0 that grows.
        digits = [0, *((n + 1) ** r for r in range(n))]
        self._growth = [digits[r + 1] - digits[r] for r in range(n)]
        self._chance = cache(self._evaluate)
        if weights:
            self._species = cache(lambda n, k: self._packed(weights.species(n, k)))
            self._blocks = cache(lambda r, a: self._packed(power(weights.block(r), a)))

    def _packed(self, value: Value) -> Packed:
        value, places = reduced(value), self._places
        if not isinstance(value, Ratio):
            return value, 0
        shifted = (e << _BITS * places.setdefault(f, len(places)) for f, e in value.powers.items())
        return value.coefficient, sum(shifted)

    def _evaluate(self, n_j: int, n: int, k: int) -> Packed:
        rule, state = self._rule, (fmpq(n), fmpq(k))
        value = rule.old_at(fmpq(n_j), *state) if n_j else rule.new_at(*state)
        # A class is as likely as its history in which every species appears before any recurs.
        if not n_j and n == k:
            self._singletons *= value
        if n_j or (n == k and -1 in signs(self._singletons)):
            self.factors[value] = None
        return self._packed(value)

    def extended(self, classes: Classes, n: int) -> Classes | None:
        """The classes of size n + 1, if all arrivals at each have the same probability."""
        after: Classes = {}
        chance, growth = self._chance, self._growth
        for code, (number, powers, count, k, shape) in classes.items():
            possible = number != ZERO
            for r, a in (*shape.items(), (0, 1)):
                times, more = chance(r, n, k) if possible else (ZERO, 0)
                times, more = number * times, powers + more
                if (known := after.get(code + growth[r])) is None:
                    child = {**shape, r: a - 1, r + 1: shape.get(r + 1, 0) + 1}
                    if a == 1:
                        del child[r]
                    after[code + growth[r]] = [times, more, count * a, k + (r == 0), child]
                elif known[0] == times and (known[1] == more or times == ZERO):
                    known[2] += count * a
                else:
                    return None
        return after

    def match_closed_form(self, classes: Classes, n: int) -> bool:
        for number, powers, _, k, shape in classes.values() if self._weights else ():
            times, more = self._species(n, k)
            for block in shape.items():
                factor, exponents = self._blocks(*block)
                times, more = times * factor, more + exponents
            if not (times == number and (more == powers or number == ZERO)):
                return False
        return True


def passes(rule: RationalRule, weights: GibbsWeights | None, n: int) -> tuple[Expr, ...] | None:
    """The assumptions under which every claim holds up to size n, or None if that is not shown."""
    if not rule.sums_to_one:
        return None
    shapes = shape_estimate(n)
    job, cheaper = f"Checking every class of size {brief(n)}", "Use a smaller n, or ex.prove"
    require(job, cheaper, steps=shapes * 3 * min(n, 10**6), memory=shapes * 3000)
    products = _Products(rule, weights, n)
    classes: Classes | None = {1: [ONE, 0, 1, 1, {1: 1}]}
    try:
        with collector_paused():
            for size in tracked(range(1, n + 1), "checking"):
                if classes is None or not products.match_closed_form(classes, size):
                    return None
                if size < n:
                    classes = products.extended(classes, size)
    except ZeroDivisionError:
        return None
    doubtful = [x for x in products.factors if -1 in signs(x)]
    if classes is None or sum(found[2] for found in classes.values()) != bell(n):
        return None
    if any(negative(x) or not free_symbols(x) for x in doubtful) or not satisfiable(doubtful):
        return None
    return as_conditions(doubtful)
