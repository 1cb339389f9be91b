"""The counts that connect set partitions, partition vectors and permutations."""

from collections.abc import Sequence
from math import inf
from typing import Any, TypeAlias

from flint import fmpz

from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import allow_echo
from exchangeable.numbers.special import Count, factorial, power, whole
from exchangeable.numbers.values import Value, product
from exchangeable.partitions.abundances import Abundances

Shape: TypeAlias = Sequence[tuple[Count, int]]
"""Pairs (r, a_r), as in `Abundances.items`, where r may be symbolic."""

_SMALLER = "Use a smaller n"


def sample_size(shape: Shape) -> Count:
    n: Any = 0
    for r, a in shape:
        n += r * a
    return n if type(n) is int else whole(n)


def species_count(shape: Shape) -> int:
    return sum([a for _, a in shape])


def arrangements(shape: Shape) -> Value:
    """The number of set partitions of this shape: n!/∏ r!^a_r a_r!."""
    return factorial(sample_size(shape)) / product(
        [power(factorial(r), a) * factorial(a) for r, a in shape]
    )


def count_set_partitions(counts: Any) -> int:
    """The number of set partitions with these block sizes."""
    return _integer(arrangements(Abundances.from_counts(counts).items()))


def bell(n: int) -> int:
    """The number of set partitions of n."""
    n = to_integer(n, "n")
    require("This Bell number", _SMALLER, steps=n * n // 100)
    return _integer(fmpz.bell_number(n))


def stirling2(n: int, k: int) -> int:
    """The number of set partitions of n with k blocks."""
    n, k = _stirling_arguments(n, k)
    return _integer(fmpz.stirling_s2(n, k)) if k <= n else 0


def stirling1(n: int, k: int) -> int:
    """The number of permutations of n with k cycles: the unsigned number of the first kind."""
    n, k = _stirling_arguments(n, k)
    return _integer(abs(fmpz.stirling_s1(n, k))) if k <= n else 0


def count_integer_partitions(n: int) -> int:
    """The number of partition vectors of n."""
    n = to_integer(n, "n")
    require("This partition number", _SMALLER, steps=n // 100)
    return _integer(fmpz(n).partitions_p())


def set_partition_estimate(n: int) -> float:
    """For size estimates, which must be quick at any n."""
    return bell(n) if n <= 100 else inf


def shape_estimate(n: int) -> float:
    return count_integer_partitions(n) if n <= 10_000 else inf


def _stirling_arguments(n: Any, k: Any) -> tuple[int, int]:
    n, k = to_integer(n, "n"), to_integer(k, "k")
    bits = n * n.bit_length()
    steps = bits * min(k, max(n - k, 0)) // 20
    require("This Stirling number", "Use model.numeric().species(n)", bits=bits, steps=steps)
    return n, k


def _integer(number: Any) -> int:
    integer = int(number)
    allow_echo(integer.bit_length())
    return integer
