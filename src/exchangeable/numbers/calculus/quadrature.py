"""Rigorous integrals and infinite sums, at the working precision.

Arb's Gauss–Legendre quadrature (Johansson 2018) does the body. A singular or infinite end is cut
off where an `End` encloses the rest well enough, and that enclosure is added. Nothing is dropped.
"""

from __future__ import annotations

from itertools import count

import sympy
from flint import acb, arb, ctx
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.calculus.ends import UNIT, End, stretched
from exchangeable.numbers.calculus.functions import Function, function_of
from exchangeable.numbers.constants import enclose_constant
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.values import Value
from exchangeable.numbers.variables import Variable, changed

# The working precision carries guard bits, which the quadrature has no need to make certain.
_SPARE_BITS = 33
_STEPS_AN_EVALUATION = 300
_CALLS_A_BIT = 6
_FARTHEST = 64
_FIRST_TERMS = 32
_HIGHEST_ROOT = 4
_MOST_TERMS = 50_000
_NEAR = acb(arb(0, 2.0**-60), arb(0, 2.0**-60))

Y = Variable("y", positive=True)


class Unbounded(ValueError):
    """An integral or a sum that is shown neither to exist nor to be infinite."""


def integral(value: Value, x: Expr, low: Expr, high: Expr) -> arb:
    """The integral of a value in x alone."""
    require("This integral", "Ask for fewer digits", steps=ctx.prec**3 // 100)
    f = function_of(value, x)
    centre, tolerance = _peak(f, low, high)
    found, bodies = arb(0), []
    for end, inward in ((low, 1), (high, -1)):
        if end.is_infinite:
            g = f if inward < 0 else function_of(changed(value, x, -from_sympy(Y)), Y)
            far, rest = _cut(g, -inward * centre, 1, tolerance)
            found += rest.real
            bodies.append((f, centre, far) if inward < 0 else (f, -far, centre))
        elif f(_NEAR + (edge := enclose_constant(end))).is_finite():
            bodies.append((f, edge, centre) if inward > 0 else (f, centre, edge))
        else:
            # Measured from the end itself, points near it keep all their digits.
            near = changed(value, x, from_sympy(end) + inward * from_sympy(Y))
            body, rest = _from_singular_end(near, abs(centre - edge), tolerance)
            found += rest.real
            bodies.append(body)
    # Both ends are settled first, since an end that cannot be bounded is quick to find.
    return found + sum(between(*body, tolerance) for body in bodies)


def _from_singular_end(
    value: Value, width: arb, tolerance: arb
) -> tuple[tuple[Function, arb, arb], acb]:
    """The integral over 0 < y < width, as a function with its limits and an enclosed rest."""
    f, y = function_of(value, Y), from_sympy(Y)
    root = int(getattr(f(End.beyond(_NEAR.real.upper())).power, "q", 1))
    if 1 < root <= _HIGHEST_ROOT:  # A power of y in place of y often leaves no singularity.
        smooth = function_of(changed(value, Y, y**root) * root * y ** (root - 1), Y)
        if smooth(_NEAR).is_finite():
            return (smooth, arb(0), width.root(root)), acb(0)
    edge, rest = _cut(f, width, -1, tolerance)
    return (f, edge, width), rest


def _peak(f: Function, low: Expr, high: Expr) -> tuple[arb, arb]:
    """A point near which the integral gathers, and the error to allow. Only speed hangs on it."""
    stretch = stretched(low, high)
    balls: dict[float, arb] = {}

    def height(u: float) -> arb:
        if u not in balls:
            x = stretch(arb(u))
            balls[u] = f(acb(x)).real * (stretch(arb(u) + 2.0**-10) - x) * 2**10
        return balls[u].abs_upper() if balls[u].is_finite() else arb(0)

    u, step = 0.3, 1.0
    while step > 2.0**-20 and abs(u) < _FARTHEST:
        best = max((u, u + step, u - step), key=height)
        if best == u and 50 * height(u + step).max(height(u - step)) >= height(u):
            break
        u, step = best, step / 2 if best == u else step * 1.5
    # Where terms cancel, nothing is gained by going below their rounding.
    error = (height(u) * arb(2) ** (_SPARE_BITS - ctx.prec)).max(
        balls[u].rad() if height(u) > 0 else 0
    )
    return stretch(arb(u)).mid(), error * min(step, 1) / 4


def between(f: Function, a: arb, b: arb, tolerance: arb) -> arb:
    """The integral of a function that is bounded between these finite ends."""
    calls = (call for call in tracked(count(), "integrating", _CALLS_A_BIT * ctx.prec))
    raised: list[BaseException] = []

    def integrand(z: acb, _analytic: bool) -> acb:
        """An exception cannot pass through Arb, so it waits while Arb finishes with zeros."""
        try:
            if not raised:
                steps = next(calls) * _STEPS_AN_EVALUATION
                require("This integral", "Use smaller counts or fewer digits", steps=steps)
                return f(z)  # type: ignore[no-any-return]
        except BaseException as error:
            raised.append(error)
        return acb(0)

    found = acb.integral(
        integrand,
        a,
        b,
        abs_tol=tolerance.mid(),
        rel_tol=arb(2) ** (_SPARE_BITS - ctx.prec),
        eval_limit=10**9,
        depth_limit=10**6,
        use_heap=True,
    )
    calls.close()
    if raised:
        raise raised[0]
    if not found.is_finite():
        raise Unbounded("it is not real and bounded between the ends")
    return found.real


def _cut(
    f: Function, start: arb, outward: int, tolerance: arb, height: arb | int = 0
) -> tuple[arb, acb]:
    """An edge beyond which the integral is known within the tolerance, and that integral."""
    first = (start.max(1) if outward > 0 else start.min(1)).mid()
    octaves = 1
    while octaves < 40 * ctx.prec:
        edge = first * arb(2) ** (outward * octaves)
        rest = f(End.beyond(edge, height)).integral(edge)
        allowed = tolerance.max(rest.abs_lower() * arb(2) ** (_SPARE_BITS - ctx.prec))
        if rest.is_finite() and rest.rad() <= allowed.upper():
            return edge, rest
        octaves += 1 + octaves // 4
    raise Unbounded(
        "its tail cannot be bounded" if outward > 0 else "it cannot be bounded at an end"
    )


def series(value: Value, x: Expr, low: int) -> arb:
    """The sum of a value in x alone, over the whole numbers from `low` on."""
    require("This sum", "Ask for fewer digits", steps=ctx.prec**3 // 100)
    f = function_of(value, x)
    found, start = arb(0), low
    while True:
        stop = max(2 * start, start + _FIRST_TERMS, 3)
        require("This sum", "Use smaller counts", steps=(stop - low) * _STEPS_AN_EVALUATION)
        found += sum(f(acb(t)).real for t in range(start, stop))
        if not found.is_finite():
            raise Unbounded("one of its terms is not a finite real number")
        if (rest := _tail(f, stop, found)) is not None:
            return found + rest
        start = stop


def _tail(f: Function, start: int, head: arb) -> arb | None:
    """The terms from `start` on, or None if more of them must first be added."""
    tolerance = (head.abs_lower() * arb(2) ** (_SPARE_BITS - ctx.prec)).max(head.rad())
    edge = arb(start - 1)
    end = f(End.beyond(edge))
    # Where the bound s^p L^m falls, each term is below its integral over the step before.
    rest: acb = end.integral(edge) * UNIT
    if end.power * end.depth >= end.logs and rest.abs_upper() <= tolerance.upper():
        return rest.real
    return _abel_plana(f, start, tolerance) if start > 4 * ctx.prec else None


def _abel_plana(f: Function, start: int, tolerance: arb) -> arb | None:
    """The tail by the formula of Abel and Plana, with its contour closed at the heights ±H.

    With c = start − 1/2 it is ∫ f from c to infinity, plus 2 ∫₀ᴴ Im f(c + iy)/(e^(2πy) + 1) dy,
    plus two integrals along the lines at ±H, in which f is damped by 1/(e^(2πH) − 1).
    """
    c, height = arb(start) - 0.5, arb(ctx.prec // 5)
    tolerance = tolerance.max(_peak(f, sympy.Integer(start), sympy.oo)[1])
    damping = (2 * arb.pi() * height).expm1() / 2
    allowed = tolerance * damping
    last, along = _cut(f, c, 1, tolerance)
    reach = 8 * c if f(acb(c, 1)).is_finite() else _MOST_TERMS
    if last <= reach and abs(along) < 4 * tolerance:
        return None  # Adding the terms is quicker.
    edge, rest = _cut(f, c, 1, allowed, height)
    if (lines := _strip(f, c, edge, height, allowed)) is None:
        return None

    def across(y: acb) -> acb:
        step = y * acb(0, 1)
        return (f(c + step) - f(c - step)) / (acb(0, 1) * ((2 * arb.pi() * y).exp() + 1))  # type: ignore[no-any-return]

    error = (lines + rest.abs_upper()) / damping
    bodies = between(f, c, last, tolerance) + between(across, arb(0), height, tolerance)
    return bodies + along.real + arb(0, error.upper())


def _strip(f: Function, a: arb, b: arb, height: arb, allowed: arb) -> arb | None:
    """A bound on ∫|f| along any line of the strip, which shows that f is analytic in it."""
    found, width = arb(0), a / 4
    while a < b:
        following = (a + width).mid()
        bound = f(acb(a.union(following), arb(0, height))).abs_upper() * (following - a)
        if bound <= allowed:
            found, a, width = found + bound, following, (2 * width).min(following / 2)
        elif width < height:
            return None
        else:
            width /= 2
    return found
