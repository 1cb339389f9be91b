"""The exponential integral E₁, without the losses of Arb's own."""

from flint import acb, arb, ctx

from exchangeable.numbers.precision import working_precision


def exponential_integral(z: acb, bits: int) -> acb:
    """E₁ at the midpoint of z ≠ 0, to this many bits. Arb's series cancels, so precision rises."""
    working = bits + 16
    while True:
        with working_precision(working):
            value = z.mid().expint(1)
        if value.rel_accuracy_bits() >= bits:
            return value
        working *= 2


def over_ball(s: acb) -> acb:
    """E₁ on a ball in the right half-plane, from a bound on its derivative −e^(−s)/s.

    Elsewhere it is undefined, which tells Arb's quadrature where it is not analytic.
    """
    if not s.real > 0:
        return acb("nan")
    radius = abs(s - s.mid()).upper()
    error = arb(0, (radius * (-s.real.lower()).exp() / s.abs_lower()).upper())
    return exponential_integral(s, min(ctx.prec, max(s.rel_accuracy_bits(), 0) + 20)) + acb(
        error, error
    )
