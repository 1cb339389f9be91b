"""Exact random choices with rational chances.

A choice is the place of a uniform number U among rational cuts. The leading bits of U nearly
always decide it, for a whole array at once. Where they do not, `_settle` draws further bits and
compares in big integers, so no chance is ever rounded.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from flint import fmpq
from numpy.random import Generator
from numpy.typing import NDArray

from exchangeable.sampling.arrays import Flags, Integers, require_sample

INDEX_BITS = 62
COIN_BITS = 16
WORD_BITS = 32


def _settle(cuts: Sequence[fmpq], leading: int, bits: int, rng: Generator) -> int:
    """How many of the ascending cuts are at most U, given its leading bits."""
    while True:
        passed = bisect_right(cuts, fmpq(leading, 1 << bits))
        if passed == len(cuts) or cuts[passed] >= fmpq(leading + 1, 1 << bits):
            return passed
        leading, bits = leading << 32 | int(rng.integers(1 << 32)), bits + 32


def draw_indices(weights: Sequence[fmpq], size: int, rng: Generator) -> Integers:
    """`size` independent indices, each with chance proportional to its weight."""
    sums = list(accumulate(weights))
    if not sums or min(weights) < 0 or sums[-1] == 0:
        shown = ", ".join(map(str, weights[:10])) + (", ..." if len(weights) > 10 else "")
        raise ValueError(f"cannot draw from weights [{shown}]: none may be negative, nor all zero")
    require_sample(memory=25 * size)
    scale = fmpq(1 << INDEX_BITS) / sums[-1]
    floors = np.array([int((partial * scale).floor()) for partial in sums])
    leading = rng.integers(1 << INDEX_BITS, size=size)
    indices = floors.searchsorted(leading)
    for place in (floors[indices] == leading).nonzero()[0]:
        cuts = [fmpq(partial) / sums[-1] for partial in sums]
        indices[place] = _settle(cuts, int(leading[place]), INDEX_BITS, rng)
    return indices


def _random_bytes(count: int, width: int, rng: Generator) -> NDArray[np.unsignedinteger]:
    """Unsigned integers of `width` bytes, cut from 64-bit draws, which cost no more."""
    words = rng.integers(1 << 64, size=-(-count * width // 8), dtype=np.uint64)
    return words.astype("<u8", copy=False).view(f"<u{width}")[:count]


class Coins:
    """A row of coins, whose odds on heads are `weight` to each of the integers `against`.

    Odds of 0 to 0 are certain heads.
    """

    def __init__(self, weight: fmpq, against: Integers) -> None:
        self.weight, self.against = weight, against
        # Floats only narrow each cut's leading bits down to `floors` or the next integer,
        # which a weight beyond these extremes does not change.
        rough = float(min(max(weight, fmpq(1, 2**100)), fmpq(2**100)))
        cuts = against + rough
        np.divide(rough * 2**COIN_BITS, cuts, out=cuts)
        cuts -= 0.5
        self.floors = cuts.clip(0, 2**COIN_BITS - 2, out=cuts).astype(np.uint16)

    @classmethod
    def single(cls, heads: fmpq, tails: fmpq) -> Coins:
        """One coin with these odds."""
        return cls(heads / tails, np.array([1])) if tails else cls(heads, np.array([0]))

    def toss(self, rows: int, rng: Generator) -> Flags:
        """Every coin `rows` times, as a flat array."""
        n = len(self.floors)
        leading = _random_bytes(rows * n, 2, rng).reshape(rows, n) >> 16 - COIN_BITS
        heads = (leading < self.floors).ravel()
        for place in np.flatnonzero(leading - self.floors <= 1).tolist():
            against = int(self.against[place % n])
            cut = self.weight / (self.weight + against) if against else fmpq(1)
            heads[place] = not _settle([cut], int(leading.flat[place]), COIN_BITS, rng)
        return heads


def short_integers(bound: int, size: int, rng: Generator) -> NDArray[np.unsignedinteger]:
    """Uniform integers below a bound far under 2**16, quicker than from `Generator.integers`."""
    values = _random_bytes(size, 2, rng) // ((2**16 - 1) // bound)
    beyond = np.flatnonzero(values >= bound)
    values[beyond] = rng.integers(bound, size=len(beyond))
    return values


def uniform_below(bounds: Integers, rows: int, rng: Generator) -> Integers:
    """Rows of uniform integers, each below its column's bound.

    This is Lemire's multiply-and-reject method. `Generator.integers` takes several times as long
    when its bound is an array.
    """
    n, limits = len(bounds), bounds.astype(np.uint32)
    words = _random_bytes(rows * n, 4, rng).reshape(rows, n)
    products = np.multiply(words >> 32 - WORD_BITS, limits, dtype=np.uint64)
    remainders = products.astype(np.uint32) & np.uint32(2**WORD_BITS - 1)
    products >>= WORD_BITS
    values: Integers = products.view(np.int64)
    suspects = np.flatnonzero(remainders < limits)
    if len(suspects):
        their_bounds = bounds[suspects % n].astype(np.int64)
        biased = remainders.flat[suspects] < 2**WORD_BITS % their_bounds
        values.flat[suspects[biased]] = rng.integers(their_bounds[biased])
    return values
