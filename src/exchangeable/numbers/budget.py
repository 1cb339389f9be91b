"""The one place where a job is refused for its size.

FLINT aborts the interpreter when memory runs out, so sizes are estimated before work starts.
"""

from dataclasses import dataclass
from math import log10

NUMERIC_ROUTE = "Give any symbols values, and ask for enclosures with model.numeric()"


class TooLarge(ValueError):
    """A job that could not finish. The message names a cheaper route.

    Examples:
        >>> ex.Ewens(1).partitions(30).items()
        Traceback (most recent call last):
        exchangeable.numbers.budget.TooLarge: Listing the set partitions needs over 10^26 bytes, ...
    """


@dataclass(slots=True)
class Limits:
    """The largest job that is attempted. Raise one by assignment: ``ex.limits.steps *= 10``."""

    digits: int = 20_000_000
    """Decimal digits in one exact number."""
    memory: int = 1_000_000_000
    """Bytes held at once."""
    steps: int = 300_000_000
    """Estimated work. A step takes about a microsecond."""


limits = Limits()


def affordable(*, bits: float = 0, memory: float = 0, steps: float = 0) -> bool:
    return _excess(bits, memory, steps) is None


def require(
    job: str, cheaper: str, *, bits: float = 0, memory: float = 0, steps: float = 0
) -> None:
    """Raise `TooLarge` unless a job with these estimates is within `limits`."""
    if excess := _excess(bits, memory, steps):
        name, needed, unit = excess
        raise TooLarge(
            f"{job} needs {_roughly(needed)} {unit}, and ex.limits.{name} is "
            f"{getattr(limits, name):,}. {cheaper}."
        )


def _excess(bits: float, memory: float, steps: float) -> tuple[str, float, str] | None:
    if bits * 3 > limits.digits * 10:
        return "digits", bits * 3 // 10, "digits"
    if memory > limits.memory:
        return "memory", memory, "bytes"
    if steps > limits.steps:
        return "steps", steps, "steps"
    return None


def _roughly(amount: float) -> str:
    if amount < 1e12:
        return f"about {int(amount):,}"
    return f"over 10^{int(log10(min(amount, 1e30)))}"
