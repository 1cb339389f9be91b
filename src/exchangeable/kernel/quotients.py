"""Rational functions of whole variables and parameters, on FLINT's polynomials."""

from __future__ import annotations

from functools import cache, cached_property
from math import gcd, lcm
from time import thread_time
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from exchangeable.kernel.regions import Form, OutOfReach, Region, bounds


def _times(a: Any, b: Any) -> Any:
    # FLINT aborts the interpreter when memory runs out.
    if len(a) * len(b) > 10**7:
        raise OutOfReach("a polynomial this large")
    return a * b


class Quotient:
    """A ratio of two coprime polynomials. The denominator is monic."""

    def __init__(self, top: Any, bottom: Any) -> None:
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(top: Any, bottom: Any) -> Quotient:
        if bottom.is_one():
            return Quotient(top, bottom)
        if bottom.is_zero():
            raise OutOfReach("a division by zero")
        common = top.gcd(bottom) * bottom.leading_coefficient()
        return Quotient(top / common, bottom / common)

    def __add__(self, other: Quotient | int) -> Quotient:
        if isinstance(other, int):
            return Quotient(self.top + self.bottom * other, self.bottom) if other else self
        if self.bottom == other.bottom:
            return Quotient.of(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        part = Quotient.of(_times(self.top, theirs) + _times(other.top, mine), common)
        return Quotient(part.top, _times(part.bottom, _times(mine, theirs)))

    def __sub__(self, other: Quotient | int) -> Quotient:
        return self + other * -1

    def __mul__(self, other: Quotient | int) -> Quotient:
        if isinstance(other, int):
            return Quotient(self.top * other, self.bottom if other else self.bottom**0)
        a, b = Quotient.of(self.top, other.bottom), Quotient.of(other.top, self.bottom)
        return Quotient(_times(a.top, b.top), _times(a.bottom, b.bottom))

    def __pow__(self, exponent: int) -> Quotient:
        if exponent < 0:
            return Quotient.of(self.bottom, self.top) ** -exponent
        if exponent == 1:
            return self
        degree = max(self.top.total_degree(), self.bottom.total_degree())
        if exponent * (self.top.leading_coefficient().height_bits() + 3000 * degree) > 10**7:
            raise OutOfReach("a power this large")
        half = self ** (exponent // 2) if exponent else Quotient(self.bottom**0, self.bottom**0)
        square = Quotient(_times(half.top, half.top), _times(half.bottom, half.bottom))
        return square * self if exponent % 2 else square

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Quotient) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.top.context().nvars(), self.top.to_dict(), self.bottom.to_dict())

    @cached_property
    def text(self) -> str:
        return f"{self.top}|{self.bottom}"

    @cached_property
    def variables(self) -> frozenset[int]:
        degrees = zip(self.top.degrees(), self.bottom.degrees(), strict=True)
        return frozenset(v for v, pair in enumerate(degrees) if max(pair) > 0)

    @cached_property
    def offset(self) -> fmpq:
        """The constant term of the polynomial part, which grows by c when c is added."""
        return fmpq((self.top // self.bottom)[(0,) * self.top.context().nvars()])

    def coefficients(self, variable: int) -> list[Quotient]:
        """Those of the numerator, by rising powers of a variable."""
        found, rest, x = [], self.top, self.top.context().gen(variable)
        while not rest.is_zero():
            rest, coefficient = divmod(rest, x)
            found.append(Quotient(coefficient, x**0))
        return found


def _rebuilt(size: int, *polynomials: Any) -> Quotient:
    return Quotient(*map(fmpq_mpoly_ctx.get(("x", size), "lex").from_dict, polynomials))


class Ring:
    """Its variables are `free` whole ones, then indices up to `whole`, and then parameters."""

    def __init__(self, free: int, indices: int, parameters: int, deadline: float) -> None:
        self.free, self.whole, self.deadline = free, free + indices, deadline
        self.context = fmpq_mpoly_ctx.get(("x", self.whole + parameters), "lex")
        self.one = Quotient(self.context.constant(1), self.context.constant(1))
        self.variables = [Quotient(x, self.one.top) for x in self.context.gens()]
        self.units = [tuple(int(i == v) for i in range(self.whole + 1)) for v in range(self.whole)]
        for name in ("linear", "form", "factors", "moved"):
            setattr(self, name, cache(getattr(self, name)))

    def tick(self) -> None:
        if thread_time() > self.deadline:
            raise OutOfReach("a computation this long")

    def number(self, value: Any) -> Quotient:
        return Quotient(self.context.constant(value), self.one.top)

    def linear(self, form: Form) -> Quotient:
        terms = (x.top * c for x, c in zip(self.variables, form[:-1], strict=False) if c)
        return Quotient(sum(terms, self.context.constant(form[-1])), self.one.top)

    def form(self, x: Quotient, scaled: bool = False) -> Form | None:
        """x as a form with whole coefficients, or if `scaled` a positive multiple of x."""
        if not x.bottom.is_one() or x.top.total_degree() > 1:
            return None
        if max(x.variables, default=-1) >= self.whole:
            return None
        slopes = [x.top.derivative(v).leading_coefficient() for v in range(self.whole)]
        scale = lcm(*(int(c.q) for c in (*slopes, x.offset)))
        return tuple(int(c * scale) for c in (*slopes, x.offset)) if scaled or scale == 1 else None

    def factors(self, x: Quotient) -> tuple[fmpq, dict[Quotient, int]]:
        """A constant, and the exponents of the irreducible polynomials."""
        (above, tops), (below, bottoms) = x.top.factor(), x.bottom.factor()
        pairs = [*tops, *((factor, -e) for factor, e in bottoms)]
        return above / below, {Quotient(factor, self.one.top): int(e) for factor, e in pairs}

    def moved(self, x: Quotient, images: tuple[Form, ...]) -> Quotient:
        """x, with a form in place of each whole variable."""
        if all(v >= self.whole or images[v] == self.units[v] for v in x.variables):
            return x
        values = [y.top for y in (*map(self.linear, images), *self.variables[self.whole :])]
        return Quotient.of(x.top.compose(*values), x.bottom.compose(*values))

    def images(self, changes: dict[int, Form]) -> tuple[Form, ...]:
        return tuple(changes.get(v, unit) for v, unit in enumerate(self.units))

    def nonzero(self, polynomial: Any, region: Region) -> bool:
        """Whether at no point of the region it is zero for all values of the parameters."""
        constant, factors = self.factors(Quotient(polynomial, self.one.top))
        return constant != 0 and all(self._has_no_root(factor, region) for factor in factors)

    def _has_no_root(self, irreducible: Quotient, region: Region) -> bool:
        if form := self.form(irreducible, True):
            low, high = bounds(region, form)
            return low > 0 or high < 0 or gcd(*form[:-1]) > 1
        whole = [v for v in irreducible.variables if v < self.whole]
        if len(whole) <= 1:
            return True  # A root would give it a linear factor.
        if (parameter := max(irreducible.variables)) >= self.whole:
            return any(self.nonzero(c.top, region) for c in irreducible.coefficients(parameter))
        # Counted from the least value of each variable, all its terms may be positive.
        least = {v: bounds(region, self.units[v])[0] for v in whole}
        if not all(isinstance(low, int) for low in least.values()):
            return False
        starts = {v: (*self.units[v][:-1], int(low)) for v, low in least.items()}
        counted = self.moved(irreducible, self.images(starts))
        return counted.offset > 0 and min(counted.top.coeffs()) > 0
