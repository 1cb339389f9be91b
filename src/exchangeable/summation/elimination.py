"""Linear dependence among columns of polynomials, without fractions."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from random import Random
from typing import Any, TypeAlias

from flint import nmod, nmod_mat

from exchangeable.kernel.quotients import Quotient, Ring
from exchangeable.kernel.regions import OutOfReach

Column: TypeAlias = Mapping[Any, Any]
"""From the name of an equation to a polynomial."""

_PRIME = 2**61 - 1


def by_powers(ring: Ring, polynomial: Any, variables: Sequence[int]) -> dict[Any, Any]:
    """The coefficient of each monomial in these variables."""
    found: dict[Any, Any] = {(): polynomial}
    for v in variables:
        parts, found, x = found, {}, ring.variables[v].top
        for key, rest in parts.items():
            ring.tick()
            for power in range(rest.degrees()[v] + 1):
                rest, coefficient = divmod(rest, x)
                if not coefficient.is_zero():
                    found[*key, power] = coefficient
    return {key: c for key, c in found.items() if not c.is_zero()}


def dependence(ring: Ring, columns: Sequence[Column], first: int) -> dict[int, Any] | None:
    """Multipliers that make the columns add up to zero, where the last one takes part.

    Those from `first` on are the recurrence's.
    A numerical image says whether there are any, and which equations and columns are needed. An
    unlucky image can lose a proof, and cannot make one.
    """
    random, last = Random(0), len(columns) - 1
    point = [random.randrange(2**20, 2**21) for _ in ring.variables]
    names = list(dict.fromkeys(name for column in columns for name in column))
    if not columns[last]:
        return {last: ring.one.top}
    ring.tick()
    image = [
        [nmod(column[name](*point), _PRIME) if name in column else 0 for column in columns]
        for name in names
    ]
    reduced, pivots = _pivots(image)
    if last in pivots:
        return None
    used = [pivot for row, pivot in enumerate(pivots) if reduced[row, last]]
    order = sorted(range(len(names)), key=lambda i: sum(len(c.get(names[i], ())) for c in columns))
    _, needed = _pivots([[image[i][u] for i in order] for u in used])
    equations = [names[order[i]] for i in needed]
    rows = [{u: columns[u][e] for u in (*used, last) if e in columns[u]} for e in equations]
    return _solved(ring, rows, first, last)


def _pivots(rows: list[list[Any]]) -> tuple[Any, list[int]]:
    reduced, rank = nmod_mat(rows, _PRIME).rref()
    pivots, column = [], 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        pivots.append(column)
    return reduced, pivots


def _solved(ring: Ring, rows: list[dict[int, Any]], first: int, last: int) -> dict[int, Any]:
    """Gaussian elimination on independent rows that leave only the last unknown free."""
    done, zero = [], ring.one.top * 0
    while rows:
        # The certificate's unknowns form a triangle, and from its tip the entries stay small.
        counts = [sum(u < first for u in row) or inf for row in rows]
        _, _, _, place, unknown = min(
            (counts[i], u >= first, len(entry), i, u)
            for i, row in enumerate(rows)
            for u, entry in row.items()
            if u != last
        )
        pivot = rows.pop(place)
        done.append((unknown, pivot))
        for i, row in enumerate(rows):
            if unknown in row:
                ring.tick()
                a, b = _coprime(pivot[unknown], row[unknown])
                if max(map(len, row.values())) * len(a) > 10**7:
                    raise OutOfReach("a recurrence this large")
                new = {
                    u: a * row.get(u, zero) - b * pivot.get(u, zero)
                    for u in (row.keys() | pivot.keys()) - {unknown}
                }
                new = {u: entry for u, entry in new.items() if not entry.is_zero()}
                rows[i] = new if a.is_constant() else _primitive(new)
    values = {last: ring.one.top}
    for unknown, row in reversed(done):
        ring.tick()
        total = sum((entry * values[u] for u, entry in row.items() if u != unknown), zero)
        scale, total = _coprime(row[unknown], total)
        if not scale.is_one():
            values = {u: value * scale for u, value in values.items()}
        values[unknown] = -total
    return values


def _coprime(a: Any, b: Any) -> tuple[Any, Any]:
    """In the same ratio. The first is monic, or its numbers would double in length at each step."""
    ratio = Quotient.of(b, a)
    return ratio.bottom, ratio.top


def content(polynomials: Iterable[Any]) -> Any:
    """Their greatest common divisor. Most are multiples of that of the first two."""
    common, *others = sorted(polynomials, key=len)
    for other in others:
        if not common.is_constant() and not (other % common).is_zero():
            common = common.gcd(other)
    return common


def _primitive(entries: dict[int, Any]) -> dict[int, Any]:
    common = content(entries.values())
    return entries if common.is_constant() else {u: x / common for u, x in entries.items()}
