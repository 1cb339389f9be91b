"""Exact infinite sums of a rational function against hypergeometric weights.

The weights K_j have K_0 = 1 and K_(j+1)/K_j = (uj + v)/(j + 1), so that their generating function
G(y) is (1 − uy)^(−v/u), or exp(vy) at u = 0. Up to a rational factor they include the Poisson,
geometric, negative binomial, logarithmic, Waring and Sibuya laws. At u = 1 the sums are Gauss's.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.numbers.calculus.closed_integrals import Factored, Kernel, factored
from exchangeable.numbers.calculus.partial_fractions import Fractions, partial_fractions
from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.expressions import from_sympy, substitute, to_sympy
from exchangeable.numbers.polynomials import factor_coefficients
from exchangeable.numbers.signs import POSITIVE, signs
from exchangeable.numbers.special import factorial, gamma_ratio, rising
from exchangeable.numbers.values import ONE, ZERO, Ratio, Value, total

# A longer one makes an answer of many lines, where a `Real` serves better.
_LONGEST_SHIFT = 64


def kernels(weight: Value, x: Expr, low: int) -> Iterator[Kernel]:
    """The one that fits the weights from `low` on, if there is one."""
    parts = factored(weight, x)
    if parts is None or parts.powers or (found := _ratio(parts, x, low)) is None:
        return
    u, v, rest = found
    at = {x: from_sympy(x) + low}

    def kernel(value: Value) -> Value | None:
        term = substitute(value, at) * rest
        if (split := partial_fractions(term, x)) is None:
            return None
        if any(signs(-root) != POSITIVE for root, _, _ in split.poles):
            return None
        # At u = 1 the terms behave as j^(v − 1) times the rational function.
        converges = signs(-v - _growth(term, x) if u == ONE else 1 - u)
        if 1 not in converges:
            raise Divergent("the sum is infinite")
        if u == ONE and converges != POSITIVE and _growth(value, x) > 0:
            return None  # That the weights have a sum does not say whether this moment is finite.
        return _zeta_sum(split) if u == v == ONE else _hypergeometric_sum(split, u, v)

    yield kernel


def _ratio(parts: Factored, x: Expr, low: int) -> tuple[Value, Value, Value] | None:
    """u, v and a rational function R such that the weight at low + j is K_j R(j)."""
    j, z = from_sympy(x), from_sympy(sympy.exp(parts.rate))
    rest = substitute(parts.rational, {x: j + low}) * z**low
    times: dict[Expr, int] = {}
    for argument, e in parts.gammas:
        first = (argument - x + low).expand()
        shift = int(sympy.ceiling(first.as_coeff_Add(rational=True)[0])) - 1
        if x in first.free_symbols or abs(shift) > _LONGEST_SHIFT:
            return None
        # Γ(j + first) = Γ(a) (a)_j times a rational function, where a = first − shift.
        a = first - shift
        rest *= (from_sympy(sympy.gamma(a)) * gamma_ratio(j + from_sympy(a), shift)) ** e
        times[a] = times.get(a, 0) + e
    times[sympy.S.One] = times.get(sympy.S.One, 0) + 1
    match [(a, e) for a, e in times.items() if e]:
        case []:
            return ZERO, z, rest
        case [(a, 1)]:
            return z, z * from_sympy(a), rest
    return None


def _growth(term: Value, x: Expr) -> int:
    powers = term.powers.items() if isinstance(term, Ratio) else ()
    return sum(e * (len(factor_coefficients(f, x) or ()) - 1) for f, e in powers)


def _zeta_sum(split: Fractions) -> Value:
    """The divergent parts of the simple fractions cancel, and leave digammas."""
    return total(
        c * from_sympy(sympy.zeta(m, to_sympy(-root)) if m > 1 else -sympy.digamma(to_sympy(-root)))
        for root, m, c in split.poles
    )


def _hypergeometric_sum(split: Fractions, u: Value, v: Value) -> Value | None:
    """At u = 1 a part may diverge where the whole does not.

    The whole is analytic in v, so its formula for very negative v, where G(1) = 0, still holds.
    """
    places = [-root for root, m, _ in split.poles if m == 1]
    whole = [int(c) for c in places if isinstance(c, fmpq) and c.q == 1 and c <= _LONGEST_SHIFT]
    if len(whole) < len(split.poles):
        return None
    exact = sympy.exp(to_sympy(v)) if u == ZERO else to_sympy(1 - u) ** to_sympy(-v / u)
    mass = ZERO if u == ONE else from_sympy(exact)
    # M_c = Σ K_j/(j + c) is the integral of y^(c − 1) G. Integrate (1 − uy) G′ = vG against y^c.
    first = (
        -from_sympy(sympy.log(to_sympy(1 - u))) / u if u == v else (1 - (1 - u) * mass) / (u - v)
    )
    sums = [first]
    for c in range(1, max(whole, default=1)):
        if u * (c + 1) == v:
            return None
        sums.append((c * sums[-1] - (1 - u) * mass) / (u * (c + 1) - v))
    terms = [c * sums[place - 1] for place, (_, _, c) in zip(whole, split.poles, strict=True)]
    # Σ K_j j(j − 1)...(j − r + 1) is the r-th derivative of G, and differences give its multiple.
    size = len(split.polynomial) if u != ONE else 0
    differences = [total(c * j**r for r, c in enumerate(split.polynomial)) for j in range(size)]
    for r in range(size):
        terms.append(differences[0] / factorial(r) * rising(v, r, u) * mass / (1 - u) ** r)
        differences = [b - a for a, b in pairwise(differences)]
    return total(terms)
