"""The counts that connect set partitions, partition vectors and permutations."""

from collections.abc import Sequence
from math import inf
from typing import Any, TypeAlias

from flint import fmpz
from sympy import Expr, Integer

from exchangeable.numbers import stirling as unevaluated
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_expression, to_integer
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
    r"""The number of set partitions with these block sizes.

    $$\frac{n!}{\prod_r r!^{a_r} \, a_r!}$$

    Args:
        counts: The sizes of the blocks, of which a_r are r.

    Examples:
        >>> ex.count_set_partitions([2, 1, 1])
        6
    """
    return _integer(arrangements(Abundances.from_counts(counts).items()))


def bell(n: int) -> int:
    """The number of set partitions of n.

    Args:
        n: The size of the set.

    Examples:
        >>> ex.bell(5)
        52
    """
    n = to_integer(n, "n")
    require("This Bell number", _SMALLER, steps=n * n // 100)
    return _integer(fmpz.bell_number(n))


def stirling1(n: Any, k: Any) -> Any:
    r"""The number of permutations of n with k cycles: the unsigned number of the first kind.

    $$\sum_k \left[ {n \atop k} \right] \theta^k = \theta (\theta + 1) \cdots (\theta + n - 1)$$

    Args:
        n: A whole number or a formula for one. With symbols the result stays unevaluated.
        k: The number of cycles, likewise.

    Examples:
        >>> ex.stirling1(4, 2), ex.stirling1(n, 2), ex.stirling1(n, 2).subs(n, 4)
        (11, stirling1(n, 2), 11)
    """
    return _int_if_whole(unevaluated.stirling1(_argument(n, "n"), _argument(k, "k")))


def stirling2(n: Any, k: Any) -> Any:
    r"""The number of set partitions of n with k blocks.

    $$\sum_k \left\{ {n \atop k} \right\} x (x - 1) \cdots (x - k + 1) = x^n$$

    Args:
        n: A whole number or a formula for one. With symbols the result stays unevaluated.
        k: The number of blocks, likewise.

    Examples:
        >>> ex.stirling2(4, 2), ex.stirling2(n, k)
        (7, stirling2(n, k))
    """
    return _int_if_whole(unevaluated.stirling2(_argument(n, "n"), _argument(k, "k")))


def stirling(n: Any, k: Any, sigma: Any) -> Expr:
    r"""The generalized Stirling number of Gibbs partitions (Pitman 2006, section 1.5).

    $$S(n, k; \sigma) = \sum \prod_{j=1}^k (1 - \sigma)_{n_j - 1}$$

    The sum is over the set partitions of n with k blocks. At σ = 0 it is `stirling1`.

    Args:
        n: A whole number or a formula for one. With symbols the result stays unevaluated.
        k: The number of blocks, likewise.
        sigma: The discount, a number or a formula.

    Examples:
        >>> ex.stirling(3, 2, sigma), ex.stirling(n, k, sigma)
        (3 - 3*sigma, stirling(n, k, sigma))
    """
    return unevaluated.stirling(_argument(n, "n"), _argument(k, "k"), to_expression(sigma, "sigma"))


def count_integer_partitions(n: int) -> int:
    """The number of partition vectors of n.

    Args:
        n: The size of the sample.

    Examples:
        >>> ex.count_integer_partitions(5)
        7
    """
    n = to_integer(n, "n")
    require("This partition number", _SMALLER, steps=n // 100)
    return _integer(fmpz(n).partitions_p())


def set_partition_estimate(n: int) -> float:
    """For size estimates, which must be quick at any n."""
    return bell(n) if n <= 100 else inf


def shape_estimate(n: int) -> float:
    return count_integer_partitions(n) if n <= 10_000 else inf


def _argument(given: Any, name: str) -> Expr:
    if isinstance(given, Expr | str) and (formula := to_expression(given, name)).free_symbols:
        return formula
    return Integer(to_integer(given, name))


def _int_if_whole(number: Expr) -> Any:
    return int(number) if number.is_Integer else number


def _integer(number: Any) -> int:
    integer = int(number)
    allow_echo(integer.bit_length())
    return integer
