"""The coefficients of a series: rational functions of the other symbols and of named constants.

A constant such as Γ(θ) is named by a symbol of its own. Those that a recurrence connects, as
Γ(θ + 1) and Γ(θ), share one name, so that they cancel by arithmetic alone.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.signs import ANY, NEGATIVE, POSITIVE, Signs
from exchangeable.numbers.special import factorial, gamma_ratio, power
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, product, total
from exchangeable.summation.asymptotics.regime import NONZERO, Depends, OutOfReach, Regime

LONGEST_SHIFT = 30
GAMMA, RISING = -1, -2


class Special(NamedTuple):
    """Γ(z), or Γ(z)/Γ(start) as a rising factorial, or for a `kind` from 0 up that polygamma."""

    kind: int
    z: Value
    start: Value = ONE

    def from_neighbour(self, other: Special, known: Value) -> Value | None:
        """Its value from that of another, if their arguments differ by small whole numbers."""
        if self.kind != other.kind:
            return None
        steps, later = _shift(self.z - other.z), _shift(self.start - other.start)
        if steps is None or later is None:
            return None
        if self.kind < 0:
            return known * gamma_ratio(other.z, steps) / gamma_ratio(other.start, later)
        passed = total(
            (other.z + i) ** (-self.kind - 1) for i in range(min(steps, 0), max(steps, 0))
        )
        return known + passed * factorial(self.kind) * (-ONE) ** (self.kind + (steps < 0))


def _shift(value: Value) -> int | None:
    return int(value.p) if is_whole(value) and abs(int(value.p)) <= LONGEST_SHIFT else None


def is_whole(value: Value) -> TypeGuard[fmpq]:
    return isinstance(value, fmpq) and value.q == 1


def raised(base: Value, exponent: int) -> Value:
    if abs(exponent) == 1:
        return base if exponent == 1 else ONE / base
    return power(base if exponent > 0 else ONE / base, abs(exponent))


@lru_cache(maxsize=4096)
def is_rational(formula: Expr) -> bool:
    """Whether it is a rational function of its symbols."""
    if formula.is_Pow:
        return bool(formula.exp.is_Integer) and is_rational(formula.base)
    if formula.is_Add or formula.is_Mul:
        return all(map(is_rational, formula.args))
    return bool(formula.is_Rational or formula.is_Symbol)


def by_gammas(formula: Expr) -> Expr:
    """A function in terms of gamma, polygamma and the rising factorial, if it is their relative."""
    rewrite = _RELATIVES.get(formula.func)
    return rewrite(*formula.args) if rewrite else formula


def _harmonic(n: Expr, order: Expr = sympy.S.One) -> Expr:
    if not (order.is_Integer and order > 0):
        return sympy.harmonic(n, order)
    rest = sympy.polygamma(order - 1, n + 1) - sympy.polygamma(order - 1, 1)
    return (-1) ** (order - 1) * rest / sympy.factorial(order - 1)


def _rising(start: Expr, length: Expr) -> Expr:
    return sympy.RisingFactorial(start, length, evaluate=False)


def _gamma(z: Expr) -> Expr:
    return sympy.gamma(z, evaluate=False)  # SymPy would work out a factorial of any size.


_RELATIVES: dict[Any, Callable[..., Expr]] = {
    sympy.factorial: lambda n: _gamma(n + 1),
    sympy.FallingFactorial: lambda x, n: _rising(x - n + 1, n),
    sympy.binomial: lambda x, n: _rising(x - n + 1, n) / _gamma(n + 1),
    sympy.beta: lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    sympy.harmonic: _harmonic,
}


@lru_cache(maxsize=4096)
def _name(constant: Expr, possible: Signs) -> Expr:
    assumed = {POSITIVE: "positive", NEGATIVE: "negative", NONZERO: "nonzero"}
    return sympy.Dummy("c", **{assumed.get(possible, "real"): True})


class Coefficients:
    """The constants of one computation, in one regime."""

    def __init__(self, regime: Regime) -> None:
        self.regime = regime
        self.meanings: dict[Expr, Expr] = {}
        self.specials: dict[Expr, Special] = {}
        self.doubts: set[Value] = set()
        """The values that the computation has taken not to be 0."""

    def of(self, constant: Expr) -> Value:
        if is_rational(constant) or constant in (sympy.nan, sympy.zoo):
            return from_sympy(constant)
        if constant.is_Add or constant.is_Mul:
            return (total if constant.is_Add else product)(map(self.of, constant.args))
        if constant.is_Pow and constant.exp.is_Integer:
            return raised(self.of(constant.base), int(constant.exp))
        if constant is sympy.pi:
            return self.named(sympy.sqrt(sympy.pi)) ** 2
        if constant.is_Pow and not constant.base.is_zero:
            return self.power(self.of(constant.base), self.of(constant.exp))
        if (rewritten := by_gammas(constant)) != constant:
            return self.of(rewritten)
        if constant.func is sympy.polygamma and constant.args[0].is_Integer:
            return self.polygamma(int(constant.args[0]), self.of(constant.args[1]))
        known: dict[Any, Callable[..., Value]] = {
            sympy.gamma: self.gamma,
            sympy.RisingFactorial: self.rising,
            sympy.exp: self.exp,
            sympy.log: self.log,
        }
        if constant.func in known:
            return known[constant.func](*map(self.of, constant.args))
        return self.named(constant)

    def expression(self, value: Value) -> Expr:
        plain = to_sympy(value)
        return plain.xreplace(self.meanings) if self.meanings else plain

    def named(self, constant: Expr, possible: Signs = ANY) -> Value:
        if possible == ANY and constant.is_positive:
            possible = POSITIVE
        self.meanings[name := _name(constant, possible)] = constant
        return from_sympy(name)

    def signs(self, value: Value) -> Signs:
        found = self.regime.signs(value)
        if len(found) > 1 and not free_symbols(value).isdisjoint(self.meanings):
            return found & self.regime.signs(from_sympy(self.expression(value)))
        return found

    def sign(self, value: Value) -> int:
        """The one sign that it has throughout the regime."""
        found = self.signs(value)
        if len(found) == 1:
            if self.specials:  # Signs take no account of the zeros of 1/Γ(z).
                self.doubts.add(value)
            return next(iter(found))
        powers = value.powers if isinstance(value, Ratio) else ()
        parts = (Ratio(ONE, {factor: 1}) for factor in powers)
        part = next((x for x in parts if len(self.signs(x)) > 1), value)
        quantity = self.expression(part)
        if not quantity.free_symbols:
            raise OutOfReach(f"the sign of {quantity} cannot be decided")
        raise Depends(quantity, [frozenset([x]) for x in (1, -1, 0) if x in self.signs(part)])

    def lift(self, value: Value, or_zero: bool = False) -> int | None:
        """The least whole number to add so that it is positive, if a small one is enough."""
        wanted = POSITIVE | {0} if or_zero else POSITIVE
        if self.regime.signs(value) <= wanted:
            return 0
        if not self.regime.signs(value + LONGEST_SHIFT) <= wanted:
            return None
        return next(i for i in range(LONGEST_SHIFT + 1) if self.regime.signs(value + i) <= wanted)

    def gamma(self, z: Value) -> Value:
        if isinstance(z, fmpq) and z.q <= 2:
            base = fmpq(1, z.q)
            root = ONE if z.q == 1 else self.named(sympy.sqrt(sympy.pi))
            return root * gamma_ratio(base, int((z - base).p))
        return self._special(Special(GAMMA, z), self.lift(z) or 0)

    def polygamma(self, order: int, z: Value) -> Value:
        if isinstance(z, fmpq) and z.q <= 2:
            found = sympy.polygamma(order, to_sympy(z))
            return self.named(found) if found.func is sympy.polygamma else self.of(found)
        return self._special(Special(order, z), self.lift(z) or 0)

    def rising(self, start: Value, length: Value) -> Value:
        if is_whole(length):
            return gamma_ratio(start, int(length.p))
        if is_whole(start):
            if start > ZERO:
                return self.gamma(start + length) / self.gamma(start)
            return self.named(sympy.RisingFactorial(to_sympy(start), self.expression(length)))
        lift = self.lift(length, or_zero=True) or 0
        return self._special(Special(RISING, start + length, start), lift)

    def _special(self, wanted: Special, lift: int) -> Value:
        """A new name goes to a neighbour further from the poles, whose sign is then known."""
        for name, known in self.specials.items():
            if (found := wanted.from_neighbour(known, from_sympy(name))) is not None:
                return found
        lifted = wanted._replace(z=wanted.z + lift)
        found = wanted.from_neighbour(lifted, from_sympy(name := self.name_of(lifted)))
        self.specials[name] = lifted
        assert found is not None
        return found

    def may_be_infinite(self, special: Special) -> bool:
        """Whether a gamma function or a rising factorial may be at one of its poles."""
        if special.kind == RISING and self.lift(special.z - special.start, or_zero=True) == 0:
            return False
        varies = special.kind < 0 and free_symbols(special.z)
        return bool(varies) and not self.regime.positive(special.z)

    def name_of(self, special: Special) -> Expr:
        z = self.expression(special.z)
        positive = self.regime.positive(special.z) and self.regime.positive(special.start)
        if special.kind == RISING:
            length = self.expression(special.z - special.start)
            constant = sympy.RisingFactorial(self.expression(special.start), length)
            possible = POSITIVE if positive else ANY
        elif special.kind == GAMMA:
            constant = sympy.factorial(z - 1) if z.is_integer else sympy.gamma(z)
            possible = POSITIVE if positive else NONZERO
        else:
            constant, possible = sympy.polygamma(special.kind, z), ANY
        self.meanings[name := _name(constant, possible)] = constant
        return name

    def _split(self, value: Value) -> tuple[list[tuple[Value, int]], Value]:
        """Positive bases with their exponents, and the factor that is left."""
        number = abs(to_sympy(value.coefficient if isinstance(value, Ratio) else value))
        primes = sympy.factorrat(number, limit=1000)
        parts: list[tuple[Value, int]] = [(fmpq(int(p)), e) for p, e in primes.items()]
        for factor, exponent in value.powers.items() if isinstance(value, Ratio) else ():
            part = Ratio(ONE, {factor: 1})
            if (found := self.regime.signs(part)) in (POSITIVE, NEGATIVE):
                parts.append((part * next(iter(found)), exponent))
        return parts, value / product(part**exponent for part, exponent in parts)

    def log(self, value: Value) -> Value:
        parts, rest = self._split(value)
        if self.regime.signs(rest) == NEGATIVE:
            raise OutOfReach("it has the logarithm of a negative number, or a power of one")
        return total(self._log(part) * e for part, e in [*parts, (rest, 1)] if part != ONE)

    def _log(self, value: Value) -> Value:
        constant = self.expression(value)
        base, exponent = constant.as_base_exp()
        if exponent != 1 and not constant.is_Rational and base.is_positive:
            log = self._log if base in (sympy.E, sympy.pi) else self.log
            return self.of(exponent) * log(self.of(base))
        if constant is sympy.E:
            return ONE
        side = self.regime.signs(value - 1) if self.regime.positive(value) else ANY
        return self.named(sympy.log(constant), side)

    def exp(self, value: Value) -> Value:
        """Each term c·log b of the exponent gives a power of b."""
        if value == ZERO:
            return ONE
        found = []
        for term in sympy.Add.make_args(sympy.expand_mul(self.expression(value), deep=False)):
            number, rest = term.as_coeff_Mul(rational=True)
            logs = [x for x in sympy.Mul.make_args(rest) if isinstance(x, sympy.log)]
            base, rest = (logs[0].args[0], rest / logs[0]) if len(logs) == 1 else (sympy.E, rest)
            if rest == 1 and number.is_Integer:
                root = self.of(base)
            elif rest == 1 and not base.is_transcendental:
                root = from_sympy(base ** (rest / number.q))
            else:
                positive = base is sympy.E or self.regime.positive(self.of(base))
                root = self.named(base ** (rest / number.q), POSITIVE if positive else ANY)
            found.append(raised(root, int(number.p)))
        return product(found)

    def power(self, base: Value, exponent: Value) -> Value:
        if is_whole(exponent):
            return raised(base, int(exponent.p))
        _, rest = self._split(base)
        found = self.exp(exponent * self.log(base / rest))
        if rest == ONE:
            return found
        if rest == -ONE or isinstance(exponent, fmpq):
            return found * from_sympy(self.expression(rest) ** self.expression(exponent))
        return found * self.exp(exponent * self._log(rest))

    def restored(self, value: Value) -> Value:
        """The value in the constants themselves, in place of their names."""
        names = free_symbols(value) & self.meanings.keys() if self.meanings else ()
        at = {name: from_sympy(self.meanings[name]) for name in names}
        return substitute(value, at) if at else value
