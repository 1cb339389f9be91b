"""Products of powers, exponentials and gamma functions of linear arguments, on wide balls.

In a likelihood such as θ^k/(θ)_n each factor changes steeply where the product is nearly flat.
Ball arithmetic would add those changes up. Taylor's formula for the logarithm lets them cancel.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from flint import acb, arb, ctx

from exchangeable.numbers.calculus.ends import NAN, End, Order, ball_power, disc
from exchangeable.numbers.precision import working_precision

_NARROW_BITS = 40
_LARGE = arb(2**16)


@dataclass(frozen=True)
class Power:
    """w^exponent, for w = slope·z + shift. Its subclasses put a function of w in place of w."""

    slope: Order
    shift: Order
    exponent: Order

    def base(self, w: acb) -> acb:
        return w

    def derivative(self, w: acb) -> acb:
        """Of the logarithm of the base."""
        return 1 / w

    def curvature(self, w: acb) -> arb:
        """A bound over a ball on the second derivative of that logarithm, or NaN."""
        analytic = isinstance(self.exponent, int) or w.real > 0
        return w.abs_lower() ** -2 if analytic else arb.nan()

    def near_end(self, w: End) -> tuple[End, End | int]:
        """The value as a factor times the exponential of a second part."""
        return w**self.exponent, 0


class Exponential(Power):
    def base(self, w: acb) -> acb:
        return w.exp()

    def derivative(self, w: acb) -> acb:
        return acb(1)

    def curvature(self, w: acb) -> arb:
        return arb(0)

    def near_end(self, w: End) -> tuple[End, End | int]:
        return w.like(1), w * self.exponent


class Gamma(Power):
    def base(self, w: acb) -> acb:
        return w.gamma()

    def derivative(self, w: acb) -> acb:
        return w.digamma()

    def curvature(self, w: acb) -> arb:
        """|ψ′(w)| ≤ ψ′(Re w), as for every Laplace transform of a positive function."""
        least = _least(w)
        return (1 + 1 / least) / least

    def near_end(self, w: End) -> tuple[End, End | int]:
        if not w.power < 0:
            return w.like(GammaProduct([type(self)(1, 0, *self._rest())])(w.enclosure())), 0
        return self._growth(w) if w.logs >= 0 else (w.like(NAN), 0)

    def _rest(self) -> tuple[Order, ...]:
        return (self.exponent,)

    def _growth(self, w: End) -> tuple[End, End | int]:
        """Stirling's formula, whose remainder is at most 1/(12 Re w) by Binet's integral."""
        rest = (2 * arb.pi()).log() / 2 + disc(1 / (12 * _least(w.ball)), w.ball)
        return w.like(1), ((w + arb(-0.5)) * w.log() + w * -1 + rest) * self.exponent


@dataclass(frozen=True)
class Rising(Gamma):
    """Γ(w + length)/Γ(w)."""

    length: Order

    def base(self, w: acb) -> acb:
        found = w.rising(self.length)
        if found.is_finite() or not isinstance(self.length, int) or not w.is_finite():
            return found
        return prod((w + i for i in range(self.length)), start=acb(1))  # It has no poles.

    def derivative(self, w: acb) -> acb:
        return acb(w + self.length).digamma() - w.digamma()

    def curvature(self, w: acb) -> arb:
        """ψ′(a) − ψ′(b) is a sum of falling terms, and at most the first plus their integral."""
        a = _least(w + arb(self.length).min(0))
        b = a + (size := abs(arb(self.length)))
        return size / (a * b) * (1 + 1 / a + 1 / b)

    def _rest(self) -> tuple[Order, ...]:
        return self.exponent, self.length

    def _growth(self, w: End) -> tuple[End, End | int]:
        """w^length, since |ψ(w + u) − log w| ≤ (1 + |u|)/a wherever real parts exceed a."""
        size = abs(arb(self.length))
        error = size * (1 + size / 2) / _least(w.ball + arb(self.length).min(0))
        return w ** (self.length * self.exponent), w.like(disc(error * self.exponent, w.ball))


def _least(w: acb) -> arb:
    """The least real part in a ball, which must be positive."""
    return w.real.lower() if w.real > 0 else arb.nan()


class GammaProduct:
    """The product of some terms, at a complex ball or near an end."""

    def __init__(self, terms: Sequence[Power]) -> None:
        self._terms = terms
        gammas = any(isinstance(term, Gamma) for term in terms)
        self._steep = gammas or sum(abs(float(term.exponent)) for term in terms) > 8

    def __call__(self, z: Any) -> Any:
        if isinstance(z, End):
            parts = [term.near_end(z * term.slope + term.shift) for term in self._terms]
            exponent: Any = sum((part for _, part in parts), z.like(0))
            return prod((factor for factor, _ in parts), start=exponent.exp())
        if not self._steep or (z.rel_accuracy_bits() > _NARROW_BITS and abs(z) < _LARGE):
            return _plainly(self._terms, z)
        if not z.is_finite():
            return NAN
        with working_precision(_bits_at(z)):
            return self._about_the_centre(z)

    def _about_the_centre(self, z: acb) -> acb:
        centre = z.mid()
        found, slope, curvature = acb(1), acb(0), arb(0)
        for term in self._terms:
            bound = term.curvature(z * term.slope + term.shift)
            if not bound.is_finite():
                found *= _plainly([term], z)
                continue
            w = centre * term.slope + term.shift
            found *= ball_power(term.base(w), term.exponent)
            slope += term.derivative(w) * (term.exponent * term.slope)
            curvature += bound * abs(term.exponent * term.slope**2)
        step = z - centre
        return found * (slope * step + disc(curvature * step.abs_upper() ** 2 / 2, z)).exp()


def _plainly(terms: Sequence[Power], z: acb) -> acb:
    """Quadrature spends most of its time here, so it skips what would change nothing."""
    found = None
    for term in terms:
        w = z if term.slope == 1 else z * term.slope
        w = term.base(w if term.shift == 0 else w + term.shift)
        w = w if term.exponent == 1 else ball_power(w, term.exponent)
        found = w if found is None else found * w
    return acb(1) if found is None else found


def _bits_at(z: acb) -> int:
    """As many bits as the ball has, and those that gamma functions of its size lose."""
    mantissa, exponent = z.abs_upper().man_exp()
    size = max(0, int(exponent) + int(mantissa).bit_length())
    return min(ctx.prec, max(z.rel_accuracy_bits(), 0) + _NARROW_BITS) + 2 * size


def power_sum(w: Any, length: int, order: int) -> Any:
    """The sum of 1/(w + i)^order over i < length."""
    if isinstance(w, End):
        if not (w.power < 0 and w.logs >= 0):
            return w.like(power_sum(w.enclosure(), length, order))
        return w**-order * (length * disc(order * length / _least(w.ball), w.ball).exp())
    if w.rel_accuracy_bits() > _NARROW_BITS and abs(w) < _LARGE:
        return _power_sum(w, length, order)
    if not (least := _least(w)).is_finite() or not w.is_finite():
        return NAN
    # The derivative's terms fall, so that their sum is at most the first plus their integral.
    steepest = least ** -(order + 1) * (order + least.min(order * length))
    with working_precision(_bits_at(w)):
        return _power_sum(w.mid(), length, order) + disc(steepest * abs(w - w.mid()), w)


def _power_sum(w: acb, length: int, order: int) -> acb:
    if order == 1:
        return (w + length).digamma() - w.digamma()
    return acb(order).zeta(w) - acb(order).zeta(w + length)
