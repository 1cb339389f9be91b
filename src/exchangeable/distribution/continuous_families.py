"""The laws of a limiting frequency: betas, atoms and their mixtures."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.distribution.continuous import Atoms, ContinuousLaw
from exchangeable.numbers.computed import Divergent, computed
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.incomplete_beta import beta_density, beta_ratio
from exchangeable.numbers.precision import enclosing, exactly
from exchangeable.numbers.printing import latex
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count, factorial, power, rising, rising_ratio, whole
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, enclose, total
from exchangeable.numbers.variables import folds

# Beyond these an exact probability is slow to find and too long to read.
_MOST_TERMS = 2000
_MOST_BITS = 100_000


def beta(a: Value, b: Value) -> ContinuousLaw:
    """The beta law, which is an atom at 0 if a = 0, and at 1 if b = 0."""
    return Atom(ZERO) if a == ZERO else Atom(ONE) if b == ZERO else Beta(a, b)


class Beta(ContinuousLaw):
    """The density x^(a − 1) (1 − x)^(b − 1)/B(a, b) on (0, 1)."""

    def __init__(self, a: Value, b: Value) -> None:
        self.a, self.b = a, b

    def _moment(self, r: Count) -> Value:
        return rising_ratio(self.a, r, self.a + self.b, r, 1)

    def _symbols(self) -> frozenset[Expr]:
        return free_symbols(self.a) | free_symbols(self.b)

    def _repr_latex_(self) -> str:
        a, b = (latex(to_sympy(x), inline=True) for x in (self.a, self.b))
        return rf"$\operatorname{{Beta}}\left({a}, {b}\right)$"

    def _density(self, x: Value) -> Value:
        a, b = self.a, self.b
        if x in (ZERO, ONE) and len(found := signs((a if x == ZERO else b) - 1)) == 1:
            if -1 in found:
                raise Divergent("the density is infinite at this end")
            return ZERO if 1 in found else a * b
        if (terms := _terms(a, b, x)) or _terms(b, a, x):
            a, b, x = (a, b, x) if terms else (b, a, 1 - x)
            scale = rising(a, whole(b)) / factorial(b - 1)
            return scale * _raised(x, a - 1) * power(1 - x, b - 1)
        if self._symbols() or free_symbols(x):
            scale = from_sympy(sympy.beta(to_sympy(a), to_sympy(b)))
            return _raised(x, a - 1) * _raised(1 - x, b - 1) / scale
        return computed(lambda: beta_density(a, b, x))

    def _tail(self, x: Value, upper: bool) -> Value:
        a, b, x = (self.b, self.a, 1 - x) if upper else (self.a, self.b, x)
        if x in (ZERO, ONE):
            return x
        symbolic = self._symbols() or free_symbols(x)
        if symbolic or not enclosing():
            direct, opposite = _terms(a, b, x), _terms(b, a, x)
            if direct or opposite:
                fewer = direct and (not opposite or direct <= opposite)
                return _finite_sum(a, b, x) if fewer else 1 - _finite_sum(b, a, 1 - x)
        if symbolic:
            return from_sympy(sympy.betainc_regularized(*map(to_sympy, (a, b, 0, x))))
        return computed(lambda: beta_ratio(a, b, x))


def _terms(a: Value, b: Value, x: Value) -> int:
    """b, if it is whole and the closed forms that it allows are of a useful size, or else 0."""
    if not (isinstance(b, fmpq) and b.q == 1) or b > _MOST_TERMS:
        return 0
    if folds(a):  # Under a prior, quadrature is quicker without a long polynomial.
        return int(b) if b < 9 else 0
    return 0 if isinstance(a, fmpq) and (a + b) * bit_size(x) > _MOST_BITS else int(b)


def _finite_sum(a: Value, b: Value, x: Value) -> Value:
    """The incomplete beta ratio for a whole b: x^a times the sum of (a)_j (1 − x)^j/j!, j < b."""
    found: Value = ONE
    for j in range(int(b) - 1, 0, -1):  # type: ignore[arg-type]
        found = 1 + found * ((a + j - 1) * (1 - x) / j)
    return found * _raised(x, a)


def _raised(x: Value, exponent: Value) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return power(x, exponent)
    if enclosing() and not free_symbols(x) and not free_symbols(exponent):
        return enclose(x) ** enclose(exponent)
    return from_sympy(to_sympy(x) ** to_sympy(exponent))


class Atom(ContinuousLaw):
    """All the probability at one point."""

    def __init__(self, point: Value) -> None:
        self.point = point
        self.bounds = (to_sympy(point),) * 2

    def _moment(self, r: Count) -> Value:
        return power(self.point, r)

    def _symbols(self) -> frozenset[Expr]:
        return free_symbols(self.point)

    def _repr_latex_(self) -> str:
        return rf"$\delta_{{{latex(to_sympy(self.point), inline=True)}}}$"

    def _density(self, x: Value) -> Value:
        return ZERO

    def _tail(self, x: Value, upper: bool) -> Value:
        return ZERO if upper else ONE

    def _atoms(self) -> Atoms:
        return [(self.point, ONE)]


class Blend(ContinuousLaw):
    """A mixture of laws. `weights` is called again at each working precision."""

    def __init__(
        self, laws: Sequence[ContinuousLaw], weights: Callable[[], Sequence[Value]]
    ) -> None:
        if not all(isinstance(law, ContinuousLaw) for law in laws):
            raise ValueError("a whole parameter has a law in each component: ask the components")
        self.laws, self.weights = laws, weights
        lows, highs = zip(*(law.bounds for law in laws), strict=True)
        self.bounds = sympy.Min(*lows), sympy.Max(*highs)

    def _symbols(self) -> frozenset[Expr]:
        with exactly():
            found = [*map(free_symbols, self.weights()), *(law._symbols() for law in self.laws)]
        return frozenset().union(*found)

    def _average(self, ask: Callable[[ContinuousLaw], Value]) -> Value:
        return total(w * ask(law) for w, law in zip(self.weights(), self.laws, strict=True))

    def _moment(self, r: Count) -> Value:
        return self._average(lambda law: law._moment(r))

    def _density(self, x: Value) -> Value:
        return self._average(lambda law: law._density_at(to_sympy(x)))

    def _tail(self, x: Value, upper: bool) -> Value:
        return self._average(lambda law: law._tail_at(to_sympy(x), upper))

    def _atoms(self) -> Atoms:
        pairs = zip(self.weights(), self.laws, strict=True)
        return [(x, w * p) for w, law in pairs for x, p in law._atoms()]
