"""Counting the simulated samples that reach a bound, with close cases decided in integers."""

from collections import Counter
from typing import Any

import numpy as np

from exchangeable.inference.neutrality.statistics import Evenness
from exchangeable.partitions.abundances import Abundances
from exchangeable.sampling.given_species import Sampler, completed, tally

_CELLS_AT_ONCE = 50_000


def compare_draws(
    evenness: Evenness, observed: Abundances, sampler: Sampler, draws: int, seed: int
) -> Counter[int]:
    """How many draws are less even than the data (−1), tie with them (0), or are more even (1)."""
    sizes, repeats = np.array(observed.items(), dtype=float).T
    score = float(evenness.scores(sizes) @ repeats)
    # A sum of k floats of one sign is off by less than this, and by far.
    margin = abs(score) * (sampler.k + 10) * 2.0**-48
    signs: Counter[int] = Counter()
    measure = evenness.of(observed.items())
    for counts in sampler.batches(draws, np.random.Generator(np.random.SFC64(seed))):
        gaps = _scores(evenness, counts) - score
        signs[1] += int(np.count_nonzero(gaps > margin))
        signs[-1] += int(np.count_nonzero(gaps < -margin))
        close = np.sort(counts[:, abs(gaps) <= margin].T)
        for others, times in Counter(row.tobytes() for row in close[:, :-1]).items():
            sample = completed(tally(np.frombuffer(others, close.dtype)), sampler.n)
            drawn = evenness.of(sample.items())
            signs[(drawn > measure) - (drawn < measure)] += times
    return signs


def _scores(evenness: Evenness, counts: Any) -> Any:
    if counts.dtype.kind == "f":
        return evenness.scores(counts).sum(axis=0)
    table = evenness.scores(np.arange(int(counts.max()) + 1).clip(1))
    rows = max(1, _CELLS_AT_ONCE // counts.shape[1])
    return sum(table.take(counts[i : i + rows]).sum(axis=0) for i in range(0, len(counts), rows))
