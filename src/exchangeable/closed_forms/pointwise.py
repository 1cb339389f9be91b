"""Laws that have no short formula in θ, computed afresh at each point of a prior on θ.

Quadrature also needs a bound off the real line. With σ fixed, a history's probability is a positive
constant times (θ + σ)...(θ + (k − 1)σ)/(θ + 1)_(n − 1). For σ ≥ 0, let ρ + σ be |θ + σ|,
and δ = ρ − Re θ. No factor above is larger than at ρ, and (ρ + i)² = |θ + i|² + 2δ(i − σ). So its
size is at most its value at ρ times exp(δ Σ i/(Re θ + i)²). So is any sum of them.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from flint import acb, arb, ctx, fmpq

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.closed_forms.two_parameter import TwoParameter
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.numbers.calculus.ends import NAN, UNIT, End, disc
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.real import refine
from exchangeable.numbers.values import Value
from exchangeable.numbers.variables import Opaque

_NARROW_BITS = 30


def pointwise(
    family: TwoParameter, law_of: Callable[[TwoParameter], LazyLaw[int]], n: int, points: int
) -> LazyLaw[int]:
    """A law on n observations, for a family with a variable θ and a rational σ.

    An average over θ needs it at about this many points.
    """
    sigma = family.sigma
    assert isinstance(sigma, fmpq)
    # With σ < 0 the argument is the number of categories, which is whole.
    unit = -sigma if sigma < 0 else fmpq(1)
    least, greatest = law_of(family).bounds or (0, n)

    @lru_cache(maxsize=8192)
    def known(w: Value, repeats: int) -> LazyLaw[int]:
        return law_of(TwoParameter(w * unit, sigma, family.step, repeats))

    def answer(ask: Callable[[LazyLaw[int]], Value], most: int = 1) -> Value:
        def at(w: Value, repeats: int = points) -> Value:
            return ask(known(w, repeats))

        def over(w: Any) -> Any:
            if isinstance(w, End):
                return w.like(UNIT * most if w.ball.imag.is_zero() else NAN)
            if sigma < 0:
                whole = w.imag.is_zero() and w.real.is_integer()
                return acb(_enclosed(at, w.real.fmpq())) if whole else NAN
            return _over_ball(at, w, sigma, n, most)

        return from_sympy(Opaque.of(family.theta / unit, partial(at, repeats=1), over))

    def mass(x: int) -> Value:
        return answer(lambda law: law.probability(x))

    return LazyLaw(
        "",
        lambda: [(x, mass(x)) for x in range(least, definite(greatest) + 1)],
        bounds=(least, greatest),
        mass=mass,
        moment=lambda r: answer(lambda law: law.raw_moment(r), n**r),
        at_most=lambda x: answer(lambda law: law.tail(x, False)),
        above=lambda x: answer(lambda law: law.tail(x, True)),
    )


def _enclosed(at: Callable[[Value], Value], point: fmpq) -> arb:
    """Each point takes the precision that its own cancellation needs, unless it is negligible."""
    negligible, digits = fmpq(1, 4**ctx.prec), max(1, (ctx.prec - 48) * 3 // 10)
    return refine(lambda: at(point) + negligible, digits).ball - negligible


def _over_ball(at: Callable[[Value], Value], theta: acb, sigma: fmpq, n: int, most: int) -> acb:
    """A mean of something between 0 and `most`, for every θ in a ball."""
    if not (theta.is_finite() and theta.real > -1):
        return NAN
    if not theta.imag.is_zero():
        near = theta.real.lower()
        delta = abs(acb(near + sigma, theta.imag.abs_upper())) - near - sigma
        reciprocals = 1 / (near + 1) + ((near + n) / (near + 1)).log()
        largest = (1 / (near + 1)).max(n / (near + n))
        return disc(most * (delta * reciprocals * largest).exp(), theta)
    shifted = theta.real + sigma
    if not (shifted > 0 and shifted.rel_accuracy_bits() > _NARROW_BITS):
        return acb(UNIT * most)
    # Each of a history's factors, fewer than 2n, changes by at most this share across the ball.
    share = shifted.rad() / shifted.lower()
    return acb(_enclosed(at, theta.real.mid().fmpq()) * arb(0, (2 * n * share).upper()).exp())
