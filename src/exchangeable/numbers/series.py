"""Truncated power series, as lists of coefficients. FLINT takes over where they are numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import isqrt
from typing import Any

import flint
from flint import arb, arb_poly, arb_series, fmpq, fmpq_poly, fmpq_series, fmpz_poly

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.precision import enclosing, flint_settings
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.special import Count, binomial, power, reciprocal_power_sum
from exchangeable.numbers.values import ONE, ZERO, Value, bit_size, enclose, total, working

Series = list[Value]

SYMBOLIC_STEPS = 60
"""The cost of one product and sum of small rational functions, in steps."""
_FEWER_SYMBOLS = "Give the symbols values, or use a smaller n"


def _padded(terms: Sequence[Any], length: int) -> Series:
    return [*terms[:length], *[ZERO] * (length - len(terms))]


def _rational(*series: Sequence[Value]) -> bool:
    return all(isinstance(term, fmpq) for terms in series for term in terms)


@contextmanager
def _series_length(length: int) -> Iterator[None]:
    with flint_settings:
        found, flint.ctx.cap = flint.ctx.cap, length
        try:
            yield
        finally:
            flint.ctx.cap = found


def multiply(a: Series, b: Series, length: int) -> Series:
    a, b = a[:length], b[:length]
    if _rational(a, b):
        return _padded((fmpq_poly(a) * fmpq_poly(b)).coeffs(), length)  # type: ignore[arg-type]
    if enclosing():
        both = arb_poly(list(map(enclose, a))) * arb_poly(list(map(enclose, b)))
        return _padded(both.coeffs(), length)
    require(
        "A product of series in symbols", _FEWER_SYMBOLS, steps=SYMBOLIC_STEPS * len(a) * len(b)
    )
    return [
        total(a[i] * b[m - i] for i in range(max(0, m - len(b) + 1), min(m + 1, len(a))))
        for m in range(length)
    ]


def gibbs_sum(b: Series, theta: Value, sigma: Value, length: int) -> Series:
    """The sum over k ≥ 1 of (θ + σ)(θ + 2σ)...(θ + (k − 1)σ) b**k/k!, where b[0] = 0.

    1 + θ times this is (1 − σb)**(−θ/σ), or exp(θb) at σ = 0.
    """
    if enclosing() or _rational(b, [theta, sigma]):
        kind: Any = arb_series if enclosing() else fmpq_series
        with _series_length(length):
            series = kind([working(term) for term in b], prec=length)
            if sigma != ZERO:
                series = -(1 - series * working(sigma)).log() / working(sigma)
            if theta != ZERO:
                series = ((series * working(theta)).exp() - 1) / working(theta)
            return _padded(series.coeffs(), length)
    require("A power of a series in symbols", _FEWER_SYMBOLS, steps=SYMBOLIC_STEPS * length**3)
    b = _padded(b, length)
    sums: Series = [ZERO]
    for m in tracked(range(1, length), "expanding"):
        earlier = (b[r] * sums[m - r] * (theta * r + sigma * (m - r)) for r in range(1, m))
        sums.append(b[m] + total(earlier) / m)
    return sums


def rising_coefficients(x: Value, m: int, length: int) -> Series:
    """The first coefficients in z of (x + z)(x + 1 + z)...(x + m − 1 + z), for x > 0."""
    _require_row(x, m, length)
    if enclosing():
        return _padded(_rising_balls(enclose(x), m, length), length)
    if not isinstance(x, fmpq):
        found: Series = [ONE]
        for i in tracked(range(m), "expanding"):
            found = multiply(found, [x + i, ONE], min(length, i + 2))
        return _padded(found, length)
    row = _linear_product(int(x.p), int(x.q), m, length).coeffs()
    return _padded([fmpq(c) / x.q**m for c in row] if x.q > 1 else list(map(fmpq, row)), length)


def _require_row(x: Value, m: int, length: int) -> None:
    job = "A row of Stirling numbers"
    if enclosing():
        bits = flint.ctx.prec
        require(job, "Ask about fewer species", memory=length * bits, steps=length * bits // 2)
    elif not isinstance(x, fmpq):
        require(job, _FEWER_SYMBOLS, steps=SYMBOLIC_STEPS * m * m * length)
    else:
        bits = m * (m.bit_length() + bit_size(x))
        require(job, NUMERIC_ROUTE, bits=bits, memory=length * bits // 2, steps=length * bits // 20)


def _linear_product(first: int, scale: int, m: int, length: int) -> fmpz_poly:
    if m <= 1:
        return fmpz_poly([first, scale] if m else [1])
    half = m // 2
    left = _linear_product(first, scale, half, length)
    right = _linear_product(first + half * scale, scale, m - half, length)
    return left * right if m < length else left.mul_low(right, length)


def _rising_balls(x: arb, m: int, length: int) -> list[arb]:
    # A ratio of gamma functions costs nothing in m, but cancels badly in the first few factors.
    head = m if m < 12 * length + 50 else 4 * length
    with _series_length(length):
        z = arb_series([x, 1], prec=length)
        found = z.rising(head)
        if head < m:
            found *= ((z + m).lgamma() - (z + head).lgamma()).exp()
        return list(found.coeffs())


def relative_rising(x: Value, slope: Value, m: Count, step: int, length: int) -> Series:
    """The first coefficients in y of the product of 1 + slope·y/(x + i·step) over i < m."""
    if slope == ZERO:
        return _padded([ONE], length)
    if step == 0:
        return [binomial(m, j) * power(slope / x, j) for j in range(length)]
    if not isinstance(m, int):  # A coefficient has a term for each partition of its index.
        steps = 1000 * length * 4 ** min(isqrt(length), 50)
        require("This formula", "Use a size that is a number", steps=steps)
    sums = [reciprocal_power_sum(x, m, j) * -power(-slope, j) for j in range(1, length)]
    found: Series = [ONE]
    for j in range(1, length):
        found.append(total(sums[i] * found[j - 1 - i] for i in range(j)) / j)
    return found
