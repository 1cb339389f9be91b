"""Laws on the integers, built from whichever formulas a family has for them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, pairwise
from operator import mul

import flint
import sympy
from flint import arb, fmpq

from exchangeable.distribution.lazy_law import (
    LazyLaw,
    Pairs,
    provided,
    remembered,
)
from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import from_sympy, substitute, to_sympy
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import multiply
from exchangeable.numbers.special import Count, factorial, falling
from exchangeable.numbers.textbook import textbook
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, enclose, total, working


def definite(n: Count) -> int:
    if not isinstance(n, int):
        raise ValueError(
            "this needs a size that is a number: a symbol serves only for moments and single "
            "probabilities, where the family has a formula for them"
        )
    return n


def zero_below(least: Count, n: Count, value: Value) -> Value:
    """A formula that holds for n ≥ least, made 0 for a smaller symbolic n if it is not already."""
    if not isinstance(least, int):
        return provided(to_sympy(least) <= to_sympy(n), value)
    if isinstance(n, int) or value == ZERO or least <= 0:
        return value
    size = to_sympy(n)
    roots = falling(n - 1, least - 1) if size.is_positive else falling(n, least)
    powers = value.powers if isinstance(value, Ratio) else {}
    if not isinstance(roots, Ratio):
        return value
    shift, symbol = size.as_coeff_Add()
    first = int(shift) + bool(symbol.is_positive)
    with contextlib.suppress(ZeroDivisionError):  # Another factor may have a pole there.
        small = ({symbol: fmpq(x - int(shift))} for x in range(max(first, 1), min(least, 8)))
        if (
            symbol.is_Symbol
            and all(powers.get(root, 0) > 0 for root in roots.powers)
            and all(substitute(value, at) == ZERO for at in small)
        ):
            return value
    return provided(size >= least, value)


def symbolic_sum(term: Callable[[Value], Value], last: Count, index: str) -> Value:
    """term(0) + ... + term(last), unevaluated."""
    i = _index(index)
    return from_sympy(sympy.Sum(textbook(term(from_sympy(i))), (i, 0, to_sympy(last))))


@cache
def _index(name: str) -> sympy.Dummy:
    return sympy.Dummy(name, integer=True, nonnegative=True)


def formulas_summed(mass: Callable[[int], Value], outcomes: range) -> Value:
    """A cdf at a symbolic size."""
    require("A sum of so many formulas", "Use a smaller x", steps=100 * outcomes.stop**3)
    return total(map(mass, tracked(outcomes, "summing")))


def require_outcomes(count: int, cheaper: str = "Ask for .pmf(x), .cdf(x) or .mean()") -> None:
    require("Listing this law", cheaper, memory=1000 * count)


def raw_moment(factorial_moment: Callable[[int], Value], r: int, shift: int = 0) -> Value:
    """E[(X + shift)**r], from the moments E[X(X − 1)...(X − j + 1)]."""
    require("A moment of this order", "Use a smaller r", steps=r**4)
    differences = [fmpq(x + shift) ** r for x in range(r + 1)]
    terms = []
    for j in range(r + 1):
        if differences[0]:
            terms.append(differences[0] / factorial(j) * (factorial_moment(j) if j else ONE))
        differences = [b - a for a, b in pairwise(differences)]
    return total(terms)


def without(law: LazyLaw[int], impossible: int) -> LazyLaw[int]:
    """The law with a probability that is known to be 0, which no enclosure could show."""
    return replace(
        law,
        pairs=lambda: [(x, p) for x, p in law.pairs() if x != impossible],
        mass=lambda x: ZERO if x == impossible else law.probability(x),
    )


def from_leading_terms(
    name: str,
    greatest: Count,
    leading: Callable[[int], Sequence[Value]],
    factorial_moment: Callable[[int], Value] | None = None,
    *,
    mass: Callable[[int], Value] | None = None,
    formula: Callable[[Value], Value] | None = None,
    shift: int = 0,
    log_concave: bool = False,
) -> LazyLaw[int]:
    """The law of X + shift, where `leading(length)` gives P(X = 0), ..., P(X = length − 1)."""

    known: Callable[[], list[Value]] = remembered(list)

    def first(length: int) -> Sequence[Value]:
        row = known()
        if len(row) < length:
            # Someone who asks for more once will ask again.
            longer = max(
                length, min(3 * len(row) // 2, greatest + 1) if isinstance(greatest, int) else 0
            )
            require_outcomes(longer, "Use a smaller n")
            row[:] = leading(longer)
        return row[:length]

    def at(x: int) -> Value:
        j = x - shift
        found = mass(j) if mass and j >= len(known()) else first(j + 1)[j]
        return zero_below(j, greatest, found)

    def at_most(x: int) -> Value:
        if not isinstance(greatest, int):
            return formulas_summed(at, range(shift, x + 1))
        return total(first(x - shift + 1))

    def moment(r: int) -> Value:
        assert factorial_moment
        return raw_moment(factorial_moment, r, shift)

    def above(x: int) -> Value:
        """1 − cdf would need as many digits as a far tail has leading zeros."""
        start = x - shift + 1
        rest = ONE - at_most(x)
        if not (log_concave and isinstance(rest, arb) and rest.rel_accuracy_bits() < 0):
            return rest
        more = 8
        while start + more <= definite(greatest):
            *_, before, last = tail = [enclose(p) for p in first(start + more)[start:]]
            # Later ratios are no larger, so a geometric series bounds what is left.
            left = last * last / (before - last)
            if not last < before:
                return rest
            if left < tail[0] * arb(2) ** -flint.ctx.prec:
                return total(tail) + arb(0).union(left)
            more *= 4
        return total(first(definite(greatest) + 1)[start:])

    return LazyLaw(
        name,
        lambda: enumerate(first(definite(greatest) + 1), shift),
        bounds=(shift, greatest + shift),
        mass=at,
        formula=formula and (lambda x: formula(x - shift)),
        at_most=at_most,
        above=above,
        moment=moment if factorial_moment else None,
    )


Ask = Callable[[LazyLaw[int]], Sequence[Value]]


def blended(least: int, greatest: Count, average: Callable[[Ask], Sequence[Value]]) -> LazyLaw[int]:
    """A mixture of laws. `average(ask)` puts a question to each law, and combines the answers."""

    def row(law: LazyLaw[int]) -> list[Value]:
        table = dict(law.all_pairs())
        return [table.get(x, ZERO) for x in range(least, definite(greatest) + 1)]

    return LazyLaw(
        "",
        lambda: enumerate(average(row), least),
        bounds=(least, greatest),
        mass=lambda x: average(lambda law: [law.probability(x)])[0],
        formula=lambda x: average(lambda law: [law.probability(x)])[0],
        moment=lambda r: average(lambda law: [law.raw_moment(r)])[0],
        at_most=lambda x: average(lambda law: [law.tail(x, upper=False)])[0],
        above=lambda x: average(lambda law: [law.tail(x, upper=True)])[0],
    )


def from_binomial_moments(
    name: str,
    greatest: Count,
    binomial_moment: Callable[[int], Value],
    cost: Callable[[], float],
    ratio: Callable[[int], Value] | None = None,
    repeats: int = 1,
) -> LazyLaw[int]:
    """The number of events that happen, by inclusion and exclusion from E[C(X, j)].

    `cost` gives the steps of one exact moment, and `ratio(j)` is moment j + 1 over moment j.
    The job is judged as one of `repeats` like it.
    """

    known: Callable[[], dict[int, Value]] = remembered(dict)

    def term(j: int) -> Value:
        if isinstance(greatest, int) and j > greatest:
            return ZERO
        if j not in (terms := known()):
            if ratio and j > 1 and j - 1 in terms and terms[j - 1] != ZERO:
                terms[j] = working(terms[j - 1]) * ratio(j - 1)
            else:
                terms[j] = binomial_moment(j) if j else ONE
        return terms[j]

    def require_terms(terms: int, listed: bool = False) -> None:
        # In one sum of balls, about as many bits cancel as there are terms.
        bits = flint.ctx.prec if listed else max(terms, flint.ctx.prec)
        each = 150 + 2 * (bits // 100) ** 2 if enclosing() else cost()
        each /= 3 if ratio and enclosing() else 1
        held = (500 + bits if enclosing() else each) if listed else 0
        cheaper = "Ask for .mean() and .std()" if enclosing() else NUMERIC_ROUTE
        steps = repeats * terms * each
        require("Inclusion and exclusion", cheaper, steps=steps, memory=4 * terms * held)

    def sieve(x: int, least: int) -> Value:
        """P(X = x) if `least` is x, and P(X ≥ x) if it is x − 1 (Jordan 1927)."""
        last = definite(greatest)
        terms = last - x
        if enclosing():
            # The terms grow for about as long as their first ratio, and then must all cancel.
            growth = (x + 1) * enclose(term(x + 1)) / enclose(term(x)) if terms else arb(0)
            terms = min(terms, 3 * int(float(growth)) if growth.is_finite() else 0)
        require_terms(terms)
        ratios = (fmpq(least + i, i) for i in range(1, last - x + 1))
        weighted = zip(accumulate(ratios, mul, initial=ONE), range(x, last + 1), strict=True)
        products = (weight * term(j) for weight, j in weighted)
        return _alternating(tracked(products, "summing", last - x + 1), require_terms)

    def pairs() -> Pairs[int]:
        length = definite(greatest) + 1
        require_outcomes(length)
        require_terms(length, listed=True)
        factorials = list(accumulate(range(1, length), mul, initial=working(ONE)))
        moments = [term(j) * factorials[j] for j in tracked(range(length), "summing")]
        signed = [(-1) ** j / factorials[j] for j in range(length)]
        found = multiply(moments[::-1], signed, length)[::-1]
        return [(x, mass / factorials[x]) for x, mass in enumerate(found)]

    return LazyLaw(
        name,
        pairs,
        bounds=(0, greatest),
        mass=lambda x: sieve(x, x),
        above=lambda x: sieve(x + 1, x),
        moment=partial(raw_moment, lambda j: term(j) * factorial(j)),
    )


def _alternating(terms: Iterable[Value], require_terms: Callable[[int], None]) -> Value:
    """By Bonferroni's inequalities, a partial sum errs by less than the next term."""
    if not enclosing():
        return total(-term if place % 2 else term for place, term in enumerate(terms))
    found: Value = ZERO
    largest, negligible = arb(0), arb(2) ** -flint.ctx.prec
    for place, term in enumerate(terms):
        size = abs(enclose(term)).upper()
        if place and size <= largest * negligible:
            return found + arb(0, size) if size else found
        largest = largest.max(size)
        if place % 64 == 63:
            require_terms(place)
        found = found - term if place % 2 else found + term
    return found


def require_series(n: int, bits: int, count: int) -> None:
    """Refuse `count` powers of a series of length n, whose parameters have this many bits."""
    entry = flint.ctx.prec if enclosing() else n * (n.bit_length() + bits)
    each = n * (entry * n.bit_length() // 100 if enclosing() else entry // 80)
    cheaper = "Use a smaller n, or simulate" if enclosing() else NUMERIC_ROUTE
    require("The law of the largest block", cheaper, steps=count * each, memory=2 * n * entry)


def largest_block_law(
    size: int,
    at_most: Callable[[int], Value],
    mean_count: Callable[[int], Value],
    require_calls: Callable[[int], None],
) -> LazyLaw[int]:
    """From P(no block exceeds b), and the mean number of blocks of size r.

    No two blocks exceed n/2, so there the mean is the probability.
    """

    def cdf(b: int) -> Value:
        require_calls(1)
        return ZERO if b == 0 else ONE if b == size else at_most(b)

    def mass(b: int) -> Value:
        return mean_count(b) if 2 * b > size else cdf(b) - cdf(b - 1)

    def pairs() -> Pairs[int]:
        require_calls(size // 2)
        below = [cdf(b) for b in tracked(range(size // 2 + 1), "listing")]
        return [
            (b, mean_count(b) if 2 * b > size else below[b] - below[b - 1])
            for b in range(1, size + 1)
        ]

    return LazyLaw("largest block", pairs, bounds=(1, size), mass=mass, at_most=cdf)
