"""Stirling numbers of the first kind, and tails of Ewens's law of k, at any size.

The coefficient of z^j in (x + z)_m is (x + ρ)_m ρ^−j P(K = j), where K is a sum of independent
indicators with chances ρ/(x + ρ + i). Cauchy's integral through the saddle ρ, at which K has the
mean j (Moser and Wyman 1958), is taken by the trapezoid rule. If K has characteristic function φ,

    Σ_l P(K = j + lM) = (1/M) Σ_l φ(t_l) e^(−ijt_l),    t_l = 2πl/M.

Bernstein's inequality bounds the terms l ≠ 0 on the left, and |φ(t)| ≤ exp(−(1 − cos t) var K)
bounds all but a few dozen on the right. ρ and M affect only the width.
"""

from flint import acb, arb, arb_poly, ctx, fmpq

from exchangeable.numbers.precision import enclosing, working_precision
from exchangeable.numbers.roots import crossing
from exchangeable.numbers.series import rising_coefficients
from exchangeable.numbers.special import reciprocal_power_sum
from exchangeable.numbers.values import ONE, ZERO, Value, enclose

_SHORT_SERIES = 40


def rising_coefficient(x: int, m: int, j: int) -> Value:
    """The coefficient of z^j in (x + z)_m, for x > 0. At x = 1 it is |s(m + 1, j + 1)|."""
    if j >= m:
        return ONE if j == m else ZERO
    if j < _SHORT_SERIES or not enclosing():
        return rising_coefficients(fmpq(x), m, j + 1)[j]
    rho = _saddle(x, m, fmpq(j))
    return _tilted_sum(x, m, j, rho) / rho**j


def log_odds_of_at_least(j: int, x: int, m: int, theta: arb) -> arb:
    """That at least j of m observations after x > 0 are new under Ewens's law, for 0 < j ≤ m."""
    if j < 4 * _SHORT_SERIES:
        enough = ctx.prec - 16
        with working_precision(2 * ctx.prec):
            terms = rising_coefficients(fmpq(x), m, j)
            fewer = arb_poly(list(map(enclose, terms)))(theta) / (theta + x).rising(m)
            if (1 - fewer).rel_accuracy_bits() > enough:
                return (1 / fewer - 1).log()
    rho, apart = _saddle(x, m, j - fmpq(1, 2)), 1 + arb(1) / (8 * j)
    # The smaller tail is summed outwards from its edge, where each step weighs θ/ρ or ρ/θ < 1.
    if rho > theta.mid():
        edge, side, rho = j, 1, rho.max(theta * apart).upper()
    else:
        edge, side, rho = j - 1, -1, rho.min(theta / apart).lower()
    tilted = _tilted_sum(x, m, edge, rho, side, (theta / rho) ** side)
    tail = tilted * (theta / rho) ** edge / (theta + x).rising(m)
    return side * (tail / (1 - tail)).log()


def _power_sum(x: int, m: int, rho: arb, power: int) -> arb:
    """The sum of this power of the indicators' chances."""
    return rho**power * enclose(reciprocal_power_sum(rho + x, m, power))


def _saddle(x: int, m: int, mean: fmpq) -> arb:
    with working_precision(30 + 3 * (x + m).bit_length()):
        return crossing(lambda y: mean - _power_sum(x, m, y.exp(), 1), arb(mean).log()).exp().mid()


def _tilted_sum(x: int, m: int, j: int, rho: arb, side: int = 0, ratio: arb | int = 0) -> arb:
    """(x + ρ)_m times the sum of ratio^d P(K = j + side·d) over d ≥ 0, for 0 ≤ ratio < 1."""
    decay = (ctx.prec + m.bit_length()) * arb.const_log2()
    with working_precision(ctx.prec + 3 * (x + m).bit_length()):
        mean = _power_sum(x, m, rho, 1)
        variance = mean - _power_sum(x, m, rho, 2)
        # Values of K within `reach` of j are counted rightly, and others with a weight from 0 to 1.
        reach = int(((2 * variance * decay).sqrt() + decay).upper().ceil().fmpz())
        nodes, far = (2 * reach if side else reach) | 1, (reach - abs(mean - j)).nonnegative_part()
        error = 2 * (-far * far / (2 * (variance + far / 3))).exp()
        found = arb(0)
        for node in range(nodes // 2 + 1):
            turn = acb(fmpq(2 * node, nodes)).exp_pi_i()
            if (loss := (1 - turn.real) * variance) > decay:
                error += reach * (-loss).exp()
                break
            wave = acb(fmpq(-2 * (node * j % nodes), nodes)).exp_pi_i()
            if side:
                step = ratio * (turn.conjugate() if side > 0 else turn)
                wave *= (1 - step**reach) / (1 - step)
            found += ((turn * rho + x).rising(m) * wave).real * (2 if node else 1)
        return found / nodes + arb(0, error.upper()) * (rho + x).rising(m)
