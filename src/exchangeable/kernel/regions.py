"""Sets of whole points that are cut out by linear inequalities."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import gcd, inf
from operator import mul
from typing import TypeAlias

Form: TypeAlias = tuple[int, ...]
"""The coefficients of the whole variables, and last a constant."""
Region: TypeAlias = frozenset[Form]
"""The whole points at which none of these forms is negative."""


class OutOfReach(Exception):
    """The arguments say what could not be handled, and in which part of a formula."""


def plus(form: Form, constant: int) -> Form:
    return (*form[:-1], form[-1] + constant)


def minus(form: Form) -> Form:
    return tuple([-c for c in form])


def negation(form: Form) -> Form:
    """What is at least 0 exactly where the form is not."""
    return plus(minus(form), -1)


def dot(form: Sequence[int], values: Sequence[int]) -> int:
    return sum(map(mul, form, values))


def moved_form(form: Form, images: Sequence[Form]) -> Form:
    """The form, with a form in place of each variable."""
    return plus(tuple([dot(form, c) for c in zip(*images, strict=True)]) or (0,), form[-1])


def meet(*parts: Iterable[Form]) -> Region:
    """The intersection, with the strongest inequality in each direction, in lowest terms."""
    strongest: dict[Form, int] = {}
    for part in parts:
        for form in part:
            direction, constant = form[:-1], form[-1]
            if (common := gcd(*direction)) > 1:
                direction, constant = tuple([c // common for c in direction]), constant // common
            if common or constant < 0:
                strongest[direction] = min(constant, strongest.get(direction, constant))
    return frozenset([(*direction, constant) for direction, constant in strongest.items()])


@lru_cache(maxsize=1 << 14)
def bounds(region: Region, form: Form) -> tuple[float, float]:
    """Bounds on a form, by Fourier–Motzkin elimination. In an empty region they may cross."""
    # One more variable stands for the form, and is the last to be left.
    value = (*form[:-1], -1, form[-1])
    rows = meet([(*row[:-1], 0, row[-1]) for row in region], [value, minus(value)])
    for v in range(len(form) - 1):
        below, above = [r for r in rows if r[v] > 0], [r for r in rows if r[v] < 0]
        if len(below) * len(above) > 2000:
            raise OutOfReach("so many inequalities")
        if below or above:
            combined = [
                tuple([x * -b[v] + y * a[v] for x, y in zip(a, b, strict=True)])
                for a in below
                for b in above
            ]
            rows = meet([r for r in rows if not r[v]], combined)
    ends = {row[-2]: row[-1] for row in rows}
    return (inf, -inf) if 0 in ends else (-ends.get(1, inf), ends.get(-1, inf))


def narrowed(region: Region, *forms: Form) -> list[Region]:
    """The intersection in a list, or no region if that is seen to be empty."""
    region = meet(region, forms)
    low, high = bounds(region, (0,) * len(min(region))) if region else (0, 0)
    return [region] if low <= high else []


def outside(region: Region, forms: Iterable[Form]) -> Iterator[Region]:
    """The part of the region in which some form is negative, in disjoint parts."""
    for form in forms:
        yield from narrowed(region, negation(form))
        region = meet(region, [form])
