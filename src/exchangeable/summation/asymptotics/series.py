"""Truncated series in a variable x that grows, with error terms that make each one a theorem."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sympy
from flint import fmpq

from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.special import binomial, factorial
from exchangeable.numbers.values import ONE, ZERO, Operand, Value, as_value, total
from exchangeable.summation.asymptotics.coefficients import Coefficients, is_whole
from exchangeable.summation.asymptotics.regime import OutOfReach

_MULTIPLIED_OUT = 64

Growth = tuple[fmpq, fmpq]
"""(a, b) stands for x^a (log x)^b."""


class Imprecise(Exception):
    """The terms that were kept have cancelled, so more are needed."""


@dataclass(frozen=True)
class Monomial:
    """x^power (log x)^logs exp(Σ c x^a (log x)^b), with the fastest growth (a, b) first."""

    power: Value = ZERO
    logs: Value = ZERO
    exponential: tuple[tuple[Growth, Value], ...] = ()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.power, self.logs, self.exponential))

    @cached_property
    def rank(self) -> Growth:
        """The rational parts of its exponents, which order the monomials of one scale."""
        return _rational_part(self.power), _rational_part(self.logs)

    @cached_property
    def scale(self) -> Monomial:
        """Its symbolic and exponential part."""
        return times(self, Monomial(*self.rank), -ONE)


UNIT = Monomial()


@lru_cache(maxsize=8192)
def times(a: Monomial, b: Monomial, exponent: Value = ONE) -> Monomial:
    """a·b^exponent."""
    rates = dict(a.exponential)
    for growth, rate in b.exponential:
        rates[growth] = rates.get(growth, ZERO) + rate * exponent
    kept = sorted((growth for growth, rate in rates.items() if rate != ZERO), reverse=True)
    exponential = tuple((growth, rates[growth]) for growth in kept)
    return _shared(Monomial(a.power + b.power * exponent, a.logs + b.logs * exponent, exponential))


@lru_cache(maxsize=8192)
def _shared(monomial: Monomial) -> Monomial:
    """One copy of each, so that what it has worked out is kept."""
    return monomial


def _rational_part(value: Value) -> fmpq:
    if isinstance(value, fmpq):
        return value
    number = sympy.expand_mul(to_sympy(value)).as_coeff_Add(rational=True)[0]
    return fmpq(int(number.p), int(number.q))


def tops(monomials: Iterable[Monomial]) -> dict[Monomial, Monomial]:
    """The largest of each scale."""
    return {m.scale: m for m in sorted(monomials, key=lambda m: m.rank)}


class Ring(Coefficients):
    """Series that keep `depth` powers of x in each scale."""

    depth = 1

    def term(self, coefficient: Value, monomial: Monomial = UNIT) -> Series:
        return Series(self, {monomial: coefficient})

    def direction(self, monomial: Monomial) -> int:
        """1 if it grows, −1 if it vanishes, and 0 if it is 1."""
        for _, rate in monomial.exponential:
            # The sign of log(a/b) is that of a − b, which can be known when log a's is not.
            if len(self.signs(rate)) > 1 and self.expression(rate).has(sympy.log):
                if self.sign(base := self.exp(rate)) != 1:
                    raise OutOfReach("it has a growing power of a number that is not positive")
                rate = base - 1
            if sign := self.sign(rate):
                return sign
        return self.sign(monomial.power) or self.sign(monomial.logs)


class Series:
    """The sum of `terms`, plus O(m) for each m of `errors`."""

    def __init__(
        self, ring: Ring, terms: dict[Monomial, Value], errors: Iterable[Monomial] = ()
    ) -> None:
        self.ring = ring
        terms = {m: c for m, c in terms.items() if c != ZERO}
        self.errors = tops([*errors, *_too_deep(terms, ring.depth)])
        self.terms = {m: c for m, c in terms.items() if not _within(m, self.errors)}

    def _coerced(self, other: Series | Operand) -> Series:
        return other if isinstance(other, Series) else self.ring.term(as_value(other))

    def __add__(self, other: Series | Operand) -> Series:
        return added(self.ring, [self, self._coerced(other)])

    def __sub__(self, other: Series | Operand) -> Series:
        return self + self._coerced(other) * -1

    def __mul__(self, other: Series | Operand) -> Series:
        other = self._coerced(other)
        errors = [times(a, b) for a in self.errors.values() for b in other.bounds()]
        errors += [times(a, b) for a in other.errors.values() for b in self.bounds()]
        pairs: dict[Monomial, list[tuple[Value, Value]]] = {}
        for a, x in self.terms.items():
            for b, y in other.terms.items():
                pairs.setdefault(times(a, b), []).append((x, y))
        lost = tops([*errors, *_too_deep(pairs, self.ring.depth)])
        terms = {m: total([x * y for x, y in pairs[m]]) for m in pairs if not _within(m, lost)}
        return Series(self.ring, terms, lost.values())

    def __pow__(self, power: Operand) -> Series:
        """(c·m·(1 + u))^e by the binomial series, which needs c ≠ 0."""
        exponent, ring = as_value(power), self.ring
        if is_whole(exponent) and 0 <= int(exponent.p) <= _MULTIPLIED_OUT:
            if exponent <= ONE:
                return self if exponent else ring.term(ONE)
            half = self ** (exponent.p // 2)
            return half * half * self if exponent.p % 2 else half * half
        if self.is_zero:
            if ring.sign(exponent) < 0:
                raise ZeroDivisionError("division by zero")
            return self if ring.sign(exponent) else ring.term(ONE)
        coefficient, monomial, rest = self.factored()
        lead = ring.term(ring.power(coefficient, exponent), times(UNIT, monomial, exponent))
        return rest.taylor(lambda j: binomial(exponent, j)) * lead

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors

    def bounds(self) -> list[Monomial]:
        """Monomials m such that the series is a sum of terms O(m)."""
        return list(tops([*self.errors.values(), *self.terms]).values())

    def dominant(self) -> Monomial:
        """The largest monomial, which may be that of an error."""
        best, *others = self.bounds()
        for other in others:
            direction = self.ring.direction(times(other, best, -ONE))
            if direction == 0:
                raise OutOfReach("two of its powers are equal, and are written differently")
            best = other if direction > 0 else best
        return best

    def grows(self) -> bool:
        return any(self.ring.direction(bound) > 0 for bound in self.bounds())

    def leading(self) -> tuple[Value, Monomial]:
        monomial = self.dominant()
        if monomial not in self.terms:
            raise Imprecise
        return self.terms[monomial], monomial

    def factored(self) -> tuple[Value, Monomial, Series]:
        """c, m and u such that the series is c·m·(1 + u), and u tends to 0."""
        coefficient, monomial = self.leading()
        rest = self * self.ring.term(ONE / coefficient, times(UNIT, monomial, -ONE)) - 1
        if not rest.is_zero:
            self.ring.doubts.add(coefficient)
        return coefficient, monomial, rest

    def sign(self) -> int:
        """The sign that it has for all large x."""
        if self.is_zero:
            return 0
        coefficient, _ = self.leading()
        sign = self.ring.sign(coefficient)
        if sign == 0 and (self.errors or len(self.terms) > 1):
            raise OutOfReach("its leading term is 0 in this case")
        return sign

    def parts(self) -> tuple[dict[Monomial, Value], Value, Series]:
        """The terms that grow, the constant, and the series that tends to 0."""
        direction = self.ring.direction
        if any(direction(error) >= 0 for error in self.errors.values()):
            raise Imprecise
        growing = {m: c for m, c in self.terms.items() if direction(m) > 0}
        small = {m: c for m, c in self.terms.items() if direction(m) < 0}
        constant = total(c for m, c in self.terms.items() if direction(m) == 0)
        return growing, constant, Series(self.ring, small, self.errors.values())

    def taylor(self, coefficient: Callable[[int], Value]) -> Series:
        """Σ coefficient(j) u^j, for this series u, which tends to 0."""
        ring = self.ring
        power = ring.term(ONE)
        found = [power * coefficient(0)]
        if self.is_zero:
            return found[0]
        # A series without a constant term needs one more power for the same depth.
        count = ring.depth + found[0].is_zero
        for j in range(1, count):
            power *= self
            found.append(power * coefficient(j))
        errors = [times(UNIT, bound, fmpq(count)) for bound in self.bounds()]
        return added(ring, [*found, Series(ring, {}, errors)])

    def exp(self) -> Series:
        growing, constant, small = self.parts()
        monomial = UNIT
        for m, rate in growing.items():
            if m.scale != UNIT or m.rank < (ZERO, ONE):
                raise OutOfReach("it has an exponential of a symbolic power or of an exponential")
            plain = m.rank == (ZERO, ONE)
            factor = Monomial(rate) if plain else Monomial(exponential=((m.rank, rate),))
            monomial = times(monomial, factor)
        lead = self.ring.term(self.ring.exp(constant), monomial)
        return small.taylor(lambda j: 1 / factorial(j)) * lead

    def log(self) -> Series:
        if self.is_zero:
            raise ZeroDivisionError("division by zero")
        coefficient, monomial, rest = self.factored()
        if monomial.logs != ZERO:
            raise OutOfReach("it has the logarithm of a logarithm")
        terms = {Monomial(*growth): rate for growth, rate in monomial.exponential}
        terms |= {Monomial(ZERO, ONE): monomial.power, UNIT: self.ring.log(coefficient)}
        tail = rest.taylor(lambda j: fmpq((-1) ** (j + 1), j) if j else ZERO)
        return Series(self.ring, terms) + tail


def added(ring: Ring, summands: Iterable[Series]) -> Series:
    terms: dict[Monomial, list[Value]] = {}
    errors: list[Monomial] = []
    for series in summands:
        errors += series.errors.values()
        for monomial, coefficient in series.terms.items():
            terms.setdefault(monomial, []).append(coefficient)
    lost = tops(errors)
    return Series(ring, {m: total(c) for m, c in terms.items() if not _within(m, lost)}, errors)


def _too_deep(monomials: Iterable[Monomial], depth: int) -> list[Monomial]:
    top = tops(monomials)
    return [m for m in monomials if m.rank[0] <= top[m.scale].rank[0] - depth]


def _within(monomial: Monomial, errors: dict[Monomial, Monomial]) -> bool:
    error = errors.get(monomial.scale)
    return error is not None and monomial.rank <= error.rank
