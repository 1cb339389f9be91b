"""Expectations under a prior density on one symbol."""

from __future__ import annotations

from functools import cached_property, lru_cache

import sympy
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import trial_points
from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.precision import flint_settings
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count, rising, whole
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, product, total

_U = sympy.Dummy("u", positive=True)


class Prior:
    """A density, which need not be normalized, for a symbol between two ends."""

    def __init__(self, symbol: Expr, density: Expr, low: Expr, high: Expr) -> None:
        self._symbol, self._density, self._low, self._high = symbol, density, low, high
        self._integral = lru_cache(maxsize=4096)(self._by_partial_fractions)
        self._checked = lru_cache(maxsize=4096)(self._against_quadrature)

    def expect(self, value: Value) -> Value:
        if self._symbol not in free_symbols(value):
            return value
        if self._beta is not None and (found := self._beta_integral(value)) is not None:
            return found / self._beta_mass
        return self._integral(value) / self._mass

    def mass(self) -> Value:
        """The density's integral, up to a factor whose sign is positive."""
        return self._mass if self._beta is None else self._beta_mass

    @cached_property
    def _on_unit_interval(self) -> dict[Expr, Value]:
        low, high = from_sympy(self._low), from_sympy(self._high)
        return {self._symbol: low + (high - low) * from_sympy(_U)}

    @cached_property
    def _beta(self) -> tuple[Value, Value, Value] | None:
        """The density as u**(a − 1) (1 − u)**(b − 1) times a polynomial in u on (0, 1)."""
        if self._low.is_infinite or self._high.is_infinite:
            return None
        shapes: list[Value] = [ONE, ONE]
        rest: list[Value] = []
        for part in sympy.Mul.make_args(self._density):
            base, exponent = part.as_base_exp()
            if self._symbol not in part.free_symbols:
                rest.append(ZERO if part.is_zero else -ONE if part.is_negative else ONE)
            elif exponent.is_Integer:
                rest.append(from_sympy(part, self._on_unit_interval))
            else:
                powers, scale = _beta_powers(from_sympy(base, self._on_unit_interval))
                if self._symbol in exponent.free_symbols or _U in free_symbols(scale):
                    return None
                if 1 not in signs(scale):
                    raise ValueError(f"the density {brief(self._density)} is not real")
                shapes = [x + i * from_sympy(exponent) for x, i in zip(shapes, powers, strict=True)]
        (a, b), polynomial = _beta_powers(product(rest))
        if coefficients(polynomial, _U) is None:
            return None
        if any(1 not in signs(shape) for shape in (shapes[0] + a, shapes[1] + b)):
            raise ValueError(f"the density {brief(self._density)} has no finite integral")
        return shapes[0] + a, shapes[1] + b, polynomial

    @cached_property
    def _beta_mass(self) -> Value:
        mass = self._beta_integral(ONE)
        assert mass is not None
        return mass

    def _beta_integral(self, value: Value) -> Value | None:
        """The mean of value × polynomial under the beta law, if that is a polynomial."""
        assert self._beta is not None
        a, b, polynomial = self._beta
        (i, j), rest = _beta_powers(substitute(value, self._on_unit_interval) * polynomial)
        terms = coefficients(rest, _U)
        if terms is None or any(isinstance(x, int) and x < 0 for x in (i, j)):
            return None
        moment, found = rising(a, i) * rising(b, j) / rising(a + b, i + j), []
        for degree, term in enumerate(terms):
            found.append(term * moment)
            moment *= (a + i + degree) / (a + b + i + j + degree)
        return total(found)

    @cached_property
    def _mass(self) -> Value:
        return self._integral(ONE)

    def _by_partial_fractions(self, value: Value) -> Value:
        degree = (
            sum(f.degree * abs(e) for f, e in value.powers.items())
            if isinstance(value, Ratio)
            else 0
        )
        require("This integral", "Use a finite Mixture, or smaller counts", steps=2000 * degree**3)
        x, integrand = self._symbol, to_sympy(value)
        density = self._density
        if density.is_rational_function(x) and integrand.is_rational_function(x):
            integrand, density = integrand * density, sympy.S.One
            if self._low.is_infinite or self._high.is_infinite:  # The parts would diverge.
                return from_sympy(self._checked(sympy.apart(integrand, x), together=True))
        terms = sympy.apart(integrand, x) if integrand.is_rational_function(x) else integrand
        parts = (term.as_independent(x, as_Add=False) for term in sympy.Add.make_args(terms))
        return total(from_sympy(c) * from_sympy(self._checked(f * density)) for c, f in parts)

    def _against_quadrature(self, integrand: Expr, together: bool = False) -> Expr:
        """SymPy's integrals are sometimes wrong, so each is compared with quadrature."""
        limits = (self._symbol, self._low, self._high)
        if together:
            primitive = sympy.integrate(integrand, self._symbol)
            low, high = (sympy.limit(primitive, self._symbol, end) for end in limits[1:])
            found = sympy.expand(high - low)
        else:
            found = sympy.expand(sympy.integrate(integrand, limits))
        unsolved = found.has(
            sympy.Integral, sympy.Limit, sympy.Piecewise, sympy.oo, -sympy.oo, sympy.nan, sympy.I
        )
        if not unsolved:
            at = next(trial_points(sympy.Integral(integrand, limits).free_symbols), {})
            with flint_settings:  # SymPy changes mpmath's global precision.
                numeric = sympy.Integral(integrand, limits).subs(at).evalf(15)
                unsolved = not abs(found.subs(at).evalf(25) / numeric - 1) < 1e-6
        if unsolved:
            raise ValueError(
                f"found no finite, exact integral of {brief(integrand)}: use a polynomial or "
                "beta density on a model whose probabilities are polynomials, or a finite Mixture"
            )
        return found


def _beta_powers(value: Value) -> tuple[tuple[Count, Count], Value]:
    """The powers of u and of 1 − u in a value, and what is left."""
    found: list[Count] = []
    for line in (_U, 1 - _U):
        exponent: Count = 0
        for factor, times in dict(value.powers).items() if isinstance(value, Ratio) else ():
            base, raised = factor.expression.as_base_exp()
            symbolic = raised.free_symbols and _U not in raised.free_symbols
            if factor.expression in (line, -line) or (base == line and symbolic):
                value = value / from_sympy(line**raised) ** times
                exponent = whole(exponent + from_sympy(raised) * times)
        found.append(exponent)
    return (found[0], found[1]), value
