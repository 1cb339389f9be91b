"""Quantiles of a law on the integers. Enclosures decide them, and exact values settle ties."""

from bisect import bisect_left
from collections.abc import Callable

from flint import fmpq

from exchangeable.distribution.lazy_law import DOUBLE_BITS, ROUGH_BITS, LazyLaw
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.real import refine
from exchangeable.numbers.values import Value, enclose


def quantile(law: LazyLaw[int], least: int, greatest: int, q: fmpq) -> int:
    """The least outcome of the support whose cdf is at least q."""
    if q in (0, 1):
        inward = range(greatest, least - 1, -1) if q else range(least, greatest + 1)
        return next(x for x in inward if _sign(law.probability, x))

    def excess(x: int) -> Value:
        # The smaller tail is the one known to full relative precision.
        return law.tail(x, False) - q if 2 * q <= 1 else (1 - q) - law.tail(x, True)

    def reaches(x: int) -> bool:
        return x >= greatest or (x >= least and _sign(excess, x) >= 0)

    # Steps that double keep near the guess, since a cdf far beyond the mass can be costly.
    low = high = min(max(_guess(law, q, greatest), least), greatest)
    step = 1
    while not reaches(high):
        low, high, step = high, high + step, 2 * step
    while reaches(low):
        low, high, step = low - step, low, 2 * step
    return low + 1 + bisect_left(range(low + 1, high), True, key=reaches)


def _guess(law: LazyLaw[int], q: fmpq, greatest: int) -> int:
    """The quantile of the normal law with the same mean and variance, where those are cheap."""
    if not law.moment:
        return 0
    # Gamma functions of a huge size lose as many bits as the size has.
    with working_precision(max(ROUGH_BITS, 2 * greatest.bit_length())):
        mean, square = (enclose(law.raw_moment(r)) for r in (1, 2))
        spread = (2 * (square - mean**2)).nonnegative_part().sqrt()
        guess = mean + spread * enclose(2 * q - 1).erfinv()
        return int(guess.mid().floor().fmpz()) if guess.rad() < mean else 0


def _sign(compute: Callable[[int], Value], x: int) -> int:
    for bits in (ROUGH_BITS, DOUBLE_BITS):
        with working_precision(bits):
            ball = enclose(compute(x))
        if ball.is_zero() or not ball.contains(0):
            break
    else:
        ball = refine(lambda: compute(x), 1).ball
    if ball.contains(0) and not ball.is_zero():
        raise Undecided(
            f"the law's inputs have too few certain digits to place this quantile beside {x}: "
            "give them exactly, or ask for another level"
        )
    return (ball > 0) - (ball < 0)
