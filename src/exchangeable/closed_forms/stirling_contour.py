"""One Stirling number of the first kind at any size, by Cauchy's integral through the saddle.

The coefficient of z^j in (x + z)_m is (x + ρ)_m ρ^−j P(K = j), where K is a sum of independent
indicators with chances ρ/(x + ρ + i) (Moser and Wyman 1958). If K has characteristic function φ,

    Σ_l P(K = j + lM) = (1/M) Σ_l φ(t_l) e^(−ijt_l),    t_l = 2πl/M.

Bernstein's inequality bounds the terms l ≠ 0 on the left, and |φ(t)| ≤ exp(−(1 − cos t) var K)
bounds all but a few dozen on the right. ρ and M affect only the width.
"""

from flint import acb, arb, ctx, fmpq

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
    with working_precision(30 + 3 * m.bit_length()):
        rho = crossing(lambda y: j - _power_sum(x, m, y.exp(), 1), arb(j).log()).exp().mid()
    goal = ctx.prec
    with working_precision(goal + 3 * m.bit_length()):
        return _chance(x, m, j, rho, goal) * (rho + x).rising(m) / rho**j


def _power_sum(x: int, m: int, rho: arb, power: int) -> arb:
    """The sum of this power of the indicators' chances."""
    return rho**power * enclose(reciprocal_power_sum(rho + x, m, power))


def _chance(x: int, m: int, j: int, rho: arb, goal: int) -> arb:
    mean = _power_sum(x, m, rho, 1)
    variance = mean - _power_sum(x, m, rho, 2)
    decay = arb(goal + m.bit_length()) * arb.const_log2()
    nodes = int(((2 * variance * decay).sqrt() + decay).upper().ceil().fmpz()) | 1
    reach = (nodes - abs(mean - j)).nonnegative_part()
    error = 2 * (-reach * reach / (2 * (variance + reach / 3))).exp()
    whole, found = (rho + x).rising(m), arb(1)
    for node in range(1, nodes // 2 + 1):
        turn = acb(fmpq(2 * node, nodes)).exp_pi_i()
        if (loss := (1 - turn.real) * variance) > decay:
            error += (-loss).exp()
            break
        wave = acb(fmpq(-2 * (node * j % nodes), nodes)).exp_pi_i()
        found += 2 * ((turn * rho + x).rising(m) * wave).real / whole
    return found / nodes + arb(0, error.upper())
