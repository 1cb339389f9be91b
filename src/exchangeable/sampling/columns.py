"""Many short samples of the two-parameter urn, one observation of them all at a time.

The choices are those of `urns`. Made in order of time, each copies a label that is already known,
so there is no forest to climb, and the work stays in narrow integers.
"""

import numpy as np
from flint import fmpq
from numpy.random import Generator

from exchangeable.sampling.arrays import Integers, by_batches
from exchangeable.sampling.choices import Coins, short_integers

_FEWEST_ROWS, _LONGEST = 5000, 1000
_MOST_ROWS, _MOST_ENTRIES = 35_000, 10_000_000


def suits_columns(n: int, size: int) -> bool:
    return size >= _FEWEST_ROWS and 0 < n <= _LONGEST


def labels_by_columns(theta: fmpq, sigma: fmpq, n: int, size: int, rng: Generator) -> Integers:
    """For 0 ≤ σ ≤ 1 and θ ≥ −σ. An entry is twice the label, plus 1 if it founds its species."""
    # With a discount, the weight θ joins that of the first observation.
    skipped = int(sigma > 0)
    picks_mass = [Coins.single(theta + skipped, fmpq(time - skipped)) for time in range(1, n)]
    leaves_founder = Coins.single(sigma, 1 - sigma)
    leaves_first = Coins.single(theta + sigma, 1 - sigma)

    def rows(batch: slice) -> Integers:
        height = batch.stop - batch.start
        entries = np.ones((n, height), np.min_scalar_type(2 * n + 1))
        next_founder = np.full(height, 3, entries.dtype)
        lanes = np.arange(height, dtype=np.uint32)
        for time, coin in enumerate(picks_mass, 1):
            founds = coin.toss(height, rng)
            parents = short_integers(max(time - skipped, 1), height, rng)
            if sigma:
                parents += 1
                parents *= ~founds
            places = np.multiply(parents, height, dtype=np.uint32)
            places += lanes
            copied = entries.take(places, mode="wrap")
            if sigma:
                to_first = np.flatnonzero(founds)
                founds = leaves_founder.toss(height, rng) & (copied & 1 != 0)
                founds[to_first] = leaves_first.toss(len(to_first), rng)
            # A new label exceeds every earlier one.
            flags = founds.view(np.uint8)
            np.maximum(copied & ~entries.dtype.type(1), next_founder * flags, out=entries[time])
            next_founder += flags + flags
        entries //= 2
        return entries.T

    return by_batches(rows, n, size, n, height=min(_MOST_ROWS, _MOST_ENTRIES // n))
