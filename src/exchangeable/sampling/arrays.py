"""The arrays that samplers fill: one row a sample, one column an observation."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exchangeable.numbers.budget import require

Integers: TypeAlias = NDArray[np.signedinteger[Any]]
Flags: TypeAlias = NDArray[np.bool_]

# Entries worked on at once: few enough to stay in the processor's cache.
BATCH = 1 << 15
_WORKING_BYTES = 56


def require_sample(*, memory: int = 0, steps: int = 0) -> None:
    require("This sample", "Draw fewer or shorter samples at a time", memory=memory, steps=steps)


def by_batches(
    rows: Callable[[slice], Integers], n: int, size: int, largest: int, height: int = 0
) -> Integers:
    """Fill a (size, n) array of values up to `largest`, a few whole rows at a time."""
    dtype = np.dtype(np.int32 if largest < 2**31 else np.int64)
    require_sample(memory=n * (size * dtype.itemsize + min(size, 1) * _WORKING_BYTES))
    result: Integers = np.empty((size, n), dtype)
    if n:
        height = height or max(1, BATCH // n)
        for start in range(0, size, height):
            batch = slice(start, min(start + height, size))
            result[batch] = rows(batch)
    return result


def ranks_in_rows(places: Integers, n: int) -> Integers:
    """For ascending flat positions in rows of length n, how many come earlier in the same row."""
    counts = np.bincount(places // n)
    return np.arange(len(places)) - np.repeat(np.cumsum(counts) - counts, counts)
