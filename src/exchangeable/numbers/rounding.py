"""Correctly rounded decimals, for rationals and for balls."""

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal

from flint import arb, fmpq, fmpz

from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import bits_for, working_precision

# A decimal is (significand, exponent): the significand's first digit stands for 10**exponent.
Rounded = tuple[fmpz, int]


def round_rational(value: fmpq, digits: int) -> Rounded:
    """To this many significant digits, with ties to even."""
    if value == 0:
        return fmpz(0), 0
    exponent = (value.p.bit_length() - value.q.bit_length() - 1) * 30103 // 100000
    exponent -= abs(exponent) // 10**7 + 1
    while abs(significand := round(value * fmpq(10) ** (digits - 1 - exponent))) >= 10**digits:
        exponent += 1
    return fmpz(significand), exponent


def round_ball(ball: arb, digits: int) -> Rounded | None:
    """To this many significant digits, or None unless the whole ball rounds alike."""
    if ball.is_zero():
        return fmpz(0), 0
    if ball.contains(0):
        return None
    binary_exponent = int(ball.mid().man_exp()[1])
    if ball.is_exact() and abs(binary_exponent) < 10_000:
        return round_rational(ball.fmpq(), digits)
    with working_precision(bits_for(digits) + 64 + 2 * binary_exponent.bit_length()):
        exponent = int((abs(ball.mid()).log() / arb(10).log()).lower().floor().fmpz())
        while True:
            scaled = ball * arb(10) ** (digits - 1 - exponent)
            significand = (scaled + 0.5).floor().unique_fmpz()
            if significand is None or abs(significand) < 10**digits:
                return None if significand is None else (significand, exponent)
            exponent += 1


def format_ball(ball: arb, specification: str) -> str | None:
    """As `format` does for a Decimal, or None unless the whole ball gives one text."""
    if ball.is_zero():
        return format(0.0, specification)
    mantissa, power = ball.mid().man_exp()
    # Enough digits to hold a tie exactly, unless the exponent is so large that none can occur.
    digits = mantissa.bit_length() + min(abs(int(power)), 10_000) + 10
    middle, radius, exponent = ball.mid_rad_10exp(digits)
    fixed = specification[-1] in "fF%"
    if fixed:
        require("This format", "Use the format 'e'", bits=4 * int(exponent))
    unbounded = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
    low, high = (
        Decimal(str(middle + side)).scaleb(int(exponent), unbounded) for side in (-radius, radius)
    )
    if not radius:  # Or the format 'g' would show 0.5 as 0.500000.
        low = high = unbounded.add(low.normalize(unbounded), 0)
    # A ball around 0 may still be 0.000 on both sides, and then has no sign.
    ends = (max(-low, high), Decimal(0)) if fixed and low <= 0 <= high else (low, high)
    first, second = (format(end, specification) for end in ends)
    return first if first == second else None


def decimal_text(rounded: Rounded) -> str:
    """Positional from 0.0001 up to the last digit known, and scientific elsewhere."""
    significand, exponent = rounded
    sign, digits = "-" if significand < 0 else "", str(abs(significand))
    if -4 <= exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    positional = 0 <= exponent < len(digits)
    point = exponent + 1 if positional else 1
    shown = f"{sign}{digits[:point]}.{digits[point:]}".rstrip(".")
    return shown if positional else f"{shown}e{exponent:+d}"


def certain_decimal(ball: arb, most: int) -> str:
    """The certain digits of a ball, or Arb's interval where there are none."""
    for digits in range(min(most, max(ball.rel_accuracy_bits(), 0) // 3 + 1), 0, -1):
        if rounded := round_ball(ball, digits):
            return decimal_text(rounded)
    return ball.str(3, more=True)
