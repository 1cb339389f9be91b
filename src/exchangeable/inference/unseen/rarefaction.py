"""The expected number of species in a subsample: k − Σ a_r C(n − r, m)/C(n, m)."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf
from typing import Any

from flint import arb, fmpq, fmpz, fmpz_poly

from exchangeable.display.tabular import Table
from exchangeable.numbers.budget import affordable, require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import bits_for, working_precision
from exchangeable.numbers.printing import brief, text
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.real import Real, to_digits
from exchangeable.numbers.special import falling
from exchangeable.numbers.values import Value, total
from exchangeable.partitions.abundances import Abundances, Pairs

_BYTES_PER_VALUE = 300
_VALUES_ECHOED, _LONGEST_ECHO = 100, 2000
_FEWER = "Ask for fewer sizes"
_ENCLOSE = "Ask for enclosures instead, with digits=15"


class RarefactionCurve(list[Any]):
    """A list of expected numbers of species, one for each of `sizes`."""

    def __init__(self, sizes: Iterable[int], values: Iterable[Any]) -> None:
        super().__init__(values)
        self.sizes = tuple(sizes)

    def __repr__(self) -> str:
        """Exact values have thousands of digits, so a long curve is echoed as its two ends."""
        if len(self) <= _VALUES_ECHOED and len(whole := text(list(self))) <= _LONGEST_ECHO:
            return whole
        first, last = (f"{Real(self[i], 6)} at m = {self.sizes[i]:,}" for i in (0, -1))
        return f"<{len(self):,} expected numbers of species, from {first} to {last}>"

    def table(self, **options: Any) -> Table:
        """A row for each size.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> table = ex.rarefaction([3, 2, 1]).table()
        """
        rows = zip(self.sizes, self, strict=True)
        return Table(["size", "expected species"], rows, length=len(self), **{"stub": 1} | options)


def rarefaction(data: Any, m: Any = None, *, digits: int | None = None) -> Any:
    r"""The expected number of species among m of the n observations (Hurlbert 1971).

    $$k - \sum_r a_r \binom{n - r}{m} \Big/ \binom{n}{m}$$

    Args:
        data: Counts or `Abundances`.
        m: A size, or a sequence of sizes for a list of values, which has `.sizes` and `.table()`.
            By default it is the whole curve, from 1 to n.
        digits: Answer in `Real`s, which is much quicker than exactly.

    Examples:
        >>> ex.rarefaction([3, 2, 1], 2), ex.rarefaction([3, 2, 1], [2, 3], digits=4)
        (26/15, [1.733, 2.250])
    """
    observed = Abundances.from_counts(data)
    n, digits = observed.n, None if digits is None else to_digits(digits)
    if m is None:
        m = range(1, n + 1)
    if isinstance(m, str) or not isinstance(m, Iterable) or getattr(m, "ndim", 1) == 0:
        return _values(observed, [_to_size(m, n)], digits)[0]
    if isinstance(m, range):
        require("This curve", _FEWER, memory=_BYTES_PER_VALUE * ((m.stop - m.start) // m.step))
    sizes = [_to_size(size, n) for size in m]
    return RarefactionCurve(sizes, _values(observed, sizes, digits) if sizes else [])


def _to_size(given: Any, n: int) -> int:
    size = to_integer(given, "m")
    if size > n:
        raise ValueError(
            f"m cannot exceed the {brief(n)} observations, got {brief(size)}. "
            "For a larger sample use good_toulmin"
        )
    return size


def _values(observed: Abundances, sizes: list[int], digits: int | None) -> list[Any]:
    if digits is None:
        return [to_sympy(value) for value in _exact_values(observed, sizes)]
    pairs, n, k = observed.items(), observed.n, observed.k
    route = _across_counts if _counts_are_quicker(pairs, sizes, digits) else _across_sizes
    # One observation is one species, and too many to leave one out are all of them.
    plain = {m: arb(m if m <= 1 else k) for m in sizes if m <= 1 or m + pairs[0][0] > n}
    balls = plain | route(pairs, n, k, set(sizes) - plain.keys(), digits)
    return [Real.from_ball(balls[m], digits) for m in sizes]


def _counts_are_quicker(pairs: Pairs, sizes: list[int], digits: int) -> bool:
    """By the cost of one count, at each size by itself or in a sweep through every size."""
    apart, sweeping = len(sizes) * (digits + 100) // 60, max(sizes) * (digits + 100) // 600
    require("This curve", _FEWER, steps=len(pairs) * min(sweeping, apart))
    return apart <= sweeping


def _expected(pairs: Pairs, n: int, k: int, m: int) -> Value:
    # The chance of missing a species is symmetric in r and m, so the shorter product serves.
    return k - total(
        a * falling(n - max(r, m), min(r, m)) / falling(n, min(r, m))
        for r, a in pairs
        if r + m <= n
    )


def _across_counts(pairs: Pairs, n: int, k: int, sizes: set[int], digits: int) -> dict[int, arb]:
    """Carry the chance of missing a species from one count to the next, until it is negligible."""
    bits, balls = bits_for(digits) + 2 * k.bit_length() + 16, {}
    with working_precision(bits + n.bit_length()):
        gaps = [r - before for before, r in pairwise([0, *(r for r, _ in pairs)])]
        starts = [arb(n - r + 1) for r, _ in pairs]
        ways = list(map(arb.rising, starts, gaps))
        steps = list(zip([a for _, a in pairs], starts, gaps, ways, strict=True))
        negligible = arb((1, -bits))
        for m in tracked(sizes, "Rarefaction"):
            chance, missed, size = arb(1), arb(0), arb(m)
            for a, start, gap, whole in steps[: bisect(pairs, (n - m, inf))]:
                chance *= ((start - size).rising(gap) if gap > 1 else start - size) / whole
                if chance < negligible:
                    missed += arb(0, k * negligible)
                    break
                missed += chance * a
            balls[m] = k - missed
    return balls


def _exact_values(observed: Abundances, sizes: list[int]) -> Iterator[Value]:
    pairs, n, k = observed.items(), observed.n, observed.k
    if _polynomial_is_quicker(pairs, n, sizes):
        return _by_polynomial(pairs, n, k, sizes)
    return (_expected(pairs, n, k, m) for m in tracked(sizes, "Rarefaction"))


def _polynomial_is_quicker(pairs: Pairs, n: int, sizes: list[int]) -> bool:
    together, apart = n * n // 50, len(sizes) * len(pairs) * 10
    # A hundred sizes stand for the rest, so that a refusal is quick.
    stride, longest, memory = len(sizes) // 100 + 1, 0, 0
    for m in sorted(sizes)[::stride]:
        bits = [0] + [min(r, m) * n.bit_length() for r, _ in pairs if r + m <= n]
        longest, memory = max(longest, *bits), memory + stride * max(bits) // 4
        apart += stride * sum(bits) * (20 + max(bits).bit_length() ** 3 // 50) // 2000
    if together < apart and affordable(memory=n * n // 2, steps=together):
        return True
    require("This exact rarefaction", _ENCLOSE, bits=longest, memory=memory, steps=apart)
    return False


def _by_polynomial(pairs: Pairs, n: int, k: int, sizes: list[int]) -> Iterator[fmpq]:
    """Σ a_r (1 + x)**(n − r) holds the numerators of every size."""
    species = dict(pairs)
    missed = fmpz_poly([species.get(n - power, 0) for power in range(n)])(fmpz_poly([1, 1]))
    subsamples = fmpz_poly([1, 1]) ** n
    return (k - fmpq(missed[m], subsamples[m]) for m in tracked(sizes, "Rarefaction"))


def _across_sizes(pairs: Pairs, n: int, k: int, sizes: set[int], digits: int) -> dict[int, arb]:
    """Carry the expected number missed, for each distinct count, from one size to the next.

    They are integers in units of 2**−places. Each step rounds down by less than one unit, and
    shrinks the earlier errors, so at size m the sum is off by less than m units for each count.
    """
    last = max(sizes, default=0)
    error = last * len(pairs)
    places = bits_for(digits) + error.bit_length() + 16
    counts, missed = [r for r, _ in pairs], [a << places for _, a in pairs]
    balls = {}
    with working_precision(places + k.bit_length() + 1):
        for m in tracked(range(last + 1), "Rarefaction"):
            if m in sizes:
                balls[m] = arb((fmpz((k << places) - sum(missed)), -places), (error, -places))
            left = n - m
            while missed and (not missed[-1] or counts[len(missed) - 1] >= left):
                missed.pop()
            missed = [x * (left - r) // left for x, r in zip(missed, counts, strict=False)]
    return balls
