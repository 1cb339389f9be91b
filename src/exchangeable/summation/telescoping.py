"""Creative telescoping: a recurrence in a free variable that turns a summand into differences.

Everything here is formal, as if no factor were ever zero. The kernel accounts for the edges.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, product
from math import gcd, lcm, prod
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from exchangeable.kernel.induction import Operator
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.regions import Form, plus
from exchangeable.kernel.terms import HARMONIC, POWER, STIRLING, Algebra, Atom, Term, gathered
from exchangeable.summation.elimination import by_powers, content, dependence

Shift: TypeAlias = tuple[int, ...]
Factors: TypeAlias = Counter[Quotient]
"""Exponents, of either sign, of irreducible polynomials and of constants."""

_FARTHEST_SHIFT = 300


class Telescoper(NamedTuple):
    """Applied to the summand, the operator gives the sum of G(i + 1) − G(i) over pairs i, G."""

    operator: Operator
    certificates: list[tuple[int, Term]]


def shifted(ring: Algebra, shift: Shift) -> tuple[Form, ...]:
    return ring.images({v: plus(ring.units[v], step) for v, step in enumerate(shift)})


def along(size: int, variable: int, steps: int) -> Shift:
    return tuple(steps * (v == variable) for v in range(size))


def zeilberger(ring: Algebra, term: Term, depth: int, shifts: Sequence[Shift]) -> Telescoper | None:
    """Zeilberger's algorithm (1990), which for one shift is Gosper's (1978).

    Several indices share one equation, as in Apagodu and Zeilberger (2006). Harmonic numbers are
    taken for constants, so the terms that are left over have fewer of them.
    """
    indices = range(ring.free, ring.free + depth)
    coefficient, atoms = term
    top, below = coefficient.top, _factored(ring, Quotient(ring.one.top, coefficient.bottom))

    def varying(factors: Factors) -> Factors:
        return Counter(
            {f: e for f, e in factors.items() if e and not f.variables.isdisjoint(indices)}
        )

    # Each shift of the term is a polynomial times a multiple of one common term.
    ratios = []
    for shift in shifts:
        images = shifted(ring, shift)
        if (ratio := atom_ratio(ring, atoms, images)) is None:
            return None
        ratios.append(_merged(ratio, _moved(ring, below, images)))
    common = Counter({f: min(r[f] for r in ratios) for r in ratios for f in varying(r)})
    forms = {i: form for i in indices if (form := _gosper_form(ring, atoms, common, i))}
    extra: Factors = reduce(Counter.__or__, (c for _, _, c in forms.values()), Counter())
    sides = [
        ring.moved(Quotient(top, ring.one.top), shifted(ring, shift)).top
        * _expanded(ring, _merged(varying(ratio), extra, _inverse(common)))
        for shift, ratio in zip(shifts, ratios, strict=True)
    ]
    unknowns = []
    for i, (above, under, c) in forms.items():
        a, b, scale = (_expanded(ring, x) for x in (above, under, extra - c))
        for powers in _monomials(ring, a, b, sides, scale, i, indices):
            x = prod((ring.variables[v].top ** e for v, e in powers), start=ring.one.top)
            later = ring.moved(Quotient(x, ring.one.top), shifted(ring, along(ring.whole, i, 1)))
            unknowns.append((x.total_degree(), i, x, (b * x - a * later.top) * scale))
            ring.tick()
    unknowns.sort(key=lambda unknown: unknown[:2])
    columns = [by_powers(ring, p, indices) for p in (*(u[3] for u in unknowns), *sides)]
    if (solution := dependence(ring, columns, len(unknowns))) is None:
        return None
    multipliers = [
        Quotient(solution.get(len(unknowns) + s, top * 0), ring.one.top)
        * _quotient(ring, _merged(varying(ratio), _inverse(ratio)))
        for s, ratio in enumerate(ratios)
    ]
    certificates = []
    for i, (_, under, c) in forms.items():
        parts = (u[2] * solution[s] for s, u in enumerate(unknowns) if u[1] == i and s in solution)
        x = Quotient(sum(parts, top * 0), ring.one.top)
        certificates.append((i, (x * _quotient(ring, _merged(common, under, _inverse(c))), atoms)))
    return _normalized(ring, shifts, multipliers, certificates)


def _gosper_form(ring: Algebra, atoms: Any, common: Factors, index: int) -> Any:
    """a(i), b(i − 1) and c(i), where the term's ratio is a(i) c(i + 1)/(b(i) c(i))."""

    def moved(factors: Factors, steps: int) -> Factors:
        return _moved(ring, factors, shifted(ring, along(ring.whole, index, steps)))

    if (ratio := atom_ratio(ring, atoms, shifted(ring, along(ring.whole, index, 1)))) is None:
        return None
    ratio = _merged(ratio, moved(common, 1), _inverse(common))
    a, b, c = +ratio, -ratio, Counter[Quotient]()
    distances = [(_distance(ring, u, v, index), u, v) for u in a for v in b]
    for steps, u, v in sorted((d for d in distances if d[0]), key=lambda d: d[0]):
        shared = min(a[u], b[v])
        a[u], b[v] = a[u] - shared, b[v] - shared
        for step in range(steps if shared else 0):
            c.update(moved(Counter({v: shared}), step))
    return +a, moved(+b, -1), c


def _distance(ring: Algebra, u: Quotient, v: Quotient, index: int) -> int:
    """The h > 0 with u(i) = v(i + h), or else 0."""
    degree = v.top.degrees()[index]
    if degree < 1 or u.top.degrees()[index] != degree:
        return 0
    gap, slope = u.top - v.top, v.top.derivative(index)
    steps = gap.leading_coefficient() / slope.leading_coefficient()
    if steps.q != 1 or not 0 < steps <= _FARTHEST_SHIFT:
        return 0
    later = ring.moved(v, shifted(ring, along(ring.whole, index, int(steps))))
    return int(steps) if later == u else 0


def _monomials(
    ring: Algebra, a: Any, b: Any, sides: list[Any], scale: Any, index: int, indices: range
) -> Iterator[list[tuple[int, int]]]:
    """Those that x may need in a(i) x(i + 1) − b(i − 1) x(i) = the sides. For one index, all."""

    def degree(polynomial: Any) -> int:
        return max(map(sum, by_powers(ring, polynomial, indices)), default=-1)

    height, rest = max(degree(a), degree(b)), max(map(degree, sides)) - degree(scale)
    highest = rest - height + (degree(a - b) < height or len(indices) > 1)
    if len(indices) > 1:
        highest = max(highest, 0) + 1
    elif degree(a - b) < height:
        # The two highest coefficients cancel at one degree.
        gap = by_powers(ring, b - a, indices).get((height - 1,), a * 0)
        special = Quotient.of(gap, by_powers(ring, a, indices)[(height,)])
        if not special.variables and special.offset.q == 1 and special.offset < _FARTHEST_SHIFT:
            highest = max(highest, int(special.offset))
    for powers in product(range(highest + 1), repeat=len(indices)):
        if sum(powers) <= highest:
            yield list(zip(indices, powers, strict=True))


def ansatz(
    ring: Algebra, terms: Sequence[Term], depth: int, shifts: Sequence[Shift]
) -> Telescoper | None:
    """For Stirling numbers, whose shifts are not multiples of each other.

    The certificates are sought among the terms of the shifted summand, moved along an index and
    multiplied by a power of it, as in Sister Celine's method (Fasenmyer 1947).
    """
    indices = range(ring.free, ring.free + depth)
    reach = max([1, *chain(*shifts)])
    moved = [[ring.moved_term(term, shifted(ring, shift)) for term in terms] for shift in shifts]
    if any(ring.kinship(t[1]) != ring.kinship(terms[0][1]) for ts in moved for t in ts if t[0]):
        return None
    # A moment's certificate also has terms without the moment's polynomial.
    plain = [(Quotient(ring.one.top, c.bottom), atoms) for c, atoms in terms]
    others = [[ring.moved_term(term, shifted(ring, shift)) for term in plain] for shift in shifts]
    seeds = dict.fromkeys(chain(*_aligned(ring, [*moved, *others])))
    candidates = dict.fromkeys(
        (i, (c * factor, atoms))
        for factor in (ring.one, *(ring.variables[i] for i in indices))
        for steps in sorted(range(-reach, 2), key=abs)
        for i in indices
        for seed in seeds
        for c, atoms in [ring.moved_term(seed, shifted(ring, along(ring.whole, i, steps)))]
        if ring.kinship(atoms) == ring.kinship(seed[1])
    )
    differences = []
    for i, term in candidates:
        c, atoms = ring.moved_term(term, shifted(ring, along(ring.whole, i, 1)))
        differences.append([term, (c * -1, atoms)])
    vectors = _aligned(ring, [*differences, *moved])
    bottoms: dict[Any, Any] = {}
    for c, atoms in (term for vector in vectors for term in vector):
        bottoms[atoms] = _lcm(bottoms.get(atoms, ring.one.top), c.bottom)
    columns = [
        {
            (atoms, powers): entry
            for c, atoms in vector
            for powers, entry in by_powers(
                ring, c.top * (bottoms[atoms] / c.bottom), indices
            ).items()
        }
        for vector in vectors
    ]
    if (solution := dependence(ring, columns, len(candidates))) is None:
        return None
    values = [
        Quotient(solution.get(s, ring.one.top * 0), ring.one.top) for s in range(len(columns))
    ]
    parts = gathered(
        (c * x, (i, atoms)) for (i, (c, atoms)), x in zip(candidates, values, strict=False) if x
    )
    certificates = [(i, (c, atoms)) for c, (i, atoms) in parts]
    return _normalized(ring, shifts, values[len(candidates) :], certificates)


def _aligned(ring: Algebra, sums: list[list[Term]]) -> list[list[Term]]:
    parts = iter(ring.aligned([term for terms in sums for term in terms]))
    return [gathered(term for _ in terms for term in next(parts)) for terms in sums]


def _normalized(
    ring: Algebra,
    shifts: Sequence[Shift],
    multipliers: list[Quotient],
    certificates: list[tuple[int, Term]],
) -> Telescoper:
    """With coprime polynomials for coefficients, whose own coefficients are whole."""
    scale = normalizer(ring, multipliers)
    operator = tuple((shift, c * scale) for shift, c in zip(shifts, multipliers, strict=True) if c)
    return Telescoper(operator, [(i, (c * scale, atoms)) for i, (c, atoms) in certificates if c])


def normalizer(ring: Algebra, multipliers: list[Quotient]) -> Quotient:
    scale = Quotient.of(
        reduce(_lcm, (c.bottom for c in multipliers)), content(c.top for c in multipliers if c)
    )
    tops = [(c * scale).top for c in multipliers]
    numbers = [c for top in tops for c in top.coeffs()]
    whole = fmpq(lcm(*(int(c.q) for c in numbers)), gcd(*(int(c.p) for c in numbers)))
    return scale * ring.number(whole if tops[-1].leading_coefficient() > 0 else -whole)


def _lcm(a: Any, b: Any) -> Any:
    return a * (b / a.gcd(b))


def atom_ratio(ring: Algebra, atoms: Any, images: tuple[Form, ...]) -> Factors | None:
    """What a shift multiplies the atoms by, or None if that is not a rational function."""
    found: Factors = Counter()
    for atom, e in atoms:
        later = atom._replace(x=ring.moved(atom.x, images))
        if ring.moved(atom.y, images) != atom.y or (
            atom.kind != POWER and ring.family(later) != ring.family(atom)
        ):
            return None
        steps = int(later.x.offset - atom.x.offset)
        if atom.kind == STIRLING and steps and atom.y.variables:
            return None
        if atom.kind == POWER:
            found[atom.y] += steps * e
        elif atom.kind != HARMONIC:
            for i in range(min(steps, 0), max(steps, 0)):
                ring.tick()
                for f, power in _factored(ring, _step(ring, atom, atom.x + i)).items():
                    found[f] += power * (e if steps > 0 else -e)
    return found


def _step(ring: Algebra, atom: Atom, x: Quotient) -> Quotient:
    """S(x + 1, k) is a multiple of S(x, k), apart from a term of lower k."""
    if atom.kind == STIRLING:
        p, q = atom.rule
        return sum([x * p, atom.y * q], ring.number(0))
    return ring.step(atom, x)


def _factored(ring: Algebra, x: Quotient) -> Factors:
    constant, factors = ring.factors(x)
    return Counter(factors if constant == 1 else {**factors, ring.number(constant): 1})


def _moved(ring: Algebra, factors: Factors, images: tuple[Form, ...]) -> Factors:
    # A shift keeps the leading term, and so keeps a factor in its standard form.
    return Counter({ring.moved(f, images): e for f, e in factors.items()})


def _merged(*parts: Factors) -> Factors:
    found: Factors = Counter()
    for part in parts:
        found.update(part)
    return found


def _inverse(factors: Factors) -> Factors:
    return Counter({f: -e for f, e in factors.items()})


def _expanded(ring: Algebra, factors: Factors) -> Any:
    return prod((f.top**e for f, e in factors.items() if e > 0), start=ring.one.top)


def _quotient(ring: Algebra, factors: Factors) -> Quotient:
    return Quotient.of(_expanded(ring, factors), _expanded(ring, -factors))
