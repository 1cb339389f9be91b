"""The incomplete beta ratio I_x(a, b), in a time that does not grow with a and b.

Arb's own route takes a slow limit at whole a and b, and cancels badly at large ones.
"""

from flint import acb, arb, ctx

from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.values import Value, enclose

_SERIES_REACH = 0.2
"""The series is quicker than quadrature up to this many terms, times the precision squared."""


def beta_density(a: Value, b: Value, x: Value) -> arb:
    """x^(a − 1) (1 − x)^(b − 1)/B(a, b)."""
    with working_precision(_raised_precision(a, b)):
        a, b = enclose(a), enclose(b)
        scale = ((a + b).lgamma() - a.lgamma() - b.lgamma()).exp()
        return scale * enclose(x) ** (a - 1) * enclose(1 - x) ** (b - 1)


def beta_ratio(a: Value, b: Value, x: Value) -> arb:
    """Below the mean, the series of DLMF 8.17.8 has positive terms that fall at once."""
    p, q, point, rest = map(enclose, (a, b, x, 1 - x))
    if point * (q + 1) > rest * (p + 1):
        return 1 - beta_ratio(b, a, 1 - x)
    terms = (2 * ctx.prec * p / rest).sqrt() - ctx.prec / point.log()
    if terms < _SERIES_REACH * ctx.prec**2:
        require("This tail", "Ask for fewer digits", steps=float(terms) * (1 + ctx.prec // 3000))
        scale = acb(point).hypgeom([p + q, 1], [p + 1], n=int(float(terms)) + 2).real * rest / p
    elif q >= 1:
        scale = _below(a, b, x)
    else:
        return point.beta_lower(p, q, regularized=True)
    return beta_density(a, b, x) * point * scale


def _raised_precision(a: Value, b: Value) -> int:
    """Terms as large as a + b cancel in the logarithm of the density."""
    mantissa, exponent = enclose(a + b).mid().man_exp()
    return ctx.prec + 8 + max(0, int(mantissa.bit_length() + exponent))


def _below(a: Value, b: Value, x: Value) -> arb:
    """The integral over u > 0 of exp g(u), the density of log X at log x − u over that at log x.

    For b ≥ 1 the function g is concave, so its tangent bounds the far end.
    """
    from exchangeable.numbers.calculus.quadrature import between

    require("This tail", "Ask for fewer digits", steps=ctx.prec**3 // 5000)
    tolerance = arb(2) ** -ctx.prec
    with working_precision(_raised_precision(a, b) + 32):
        p, q, odds = enclose(a), enclose(b - 1), enclose(x / (1 - x))

        def g(u: acb) -> acb:
            return q * (-odds * (-u).expm1()).log1p() - p * u

        def slope(u: acb) -> acb:
            return q * odds / (1 + (1 + odds) * u.expm1()) - p

        def integrand(u: acb) -> acb:
            if u.rad() < narrow:
                return g(u).exp()
            # On a wide ball the terms of g would not cancel, and those of Taylor's formula do.
            middle, base = u.mid(), 1 - odds * (-u).expm1()
            if not base.real > 0:
                return acb(arb.nan(), arb.nan())
            step, bend = u - middle, q * odds * (1 + odds) * (-u).exp() / base / base
            return (g(middle) + step * (slope(middle) - step * bend / 2)).exp()

        width = (1 / (abs(slope(acb(0))) + (q * odds * (1 + odds)).sqrt())).mid()
        end, narrow = 4 * width, width / 1000
        while (height := g(acb(end)).real.exp()) > tolerance:
            end = (end * 1.25).mid()
        body = between(integrand, arb(0), end, width * tolerance)
        fall = -slope(acb(end)).real
        return body + arb(0, (height / fall).upper()) if fall > 0 else arb.nan()
