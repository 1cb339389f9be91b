"""Independent draws from Ewens's law given n and k, by a table or, where none fits, by rejection.

Both rest on one fact. Put the alleles in order of appearance: then the first leaves m of the n
observations with probability proportional to c(m, k − 1) = |s(m, k − 1)|/m!, for m < n.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

from exchangeable.numbers.budget import TooLarge

USUAL_DRAWS = 100_000
_TABLE_CELLS = 30_000_000
_BATCH_CELLS = 15_000_000
_TRIAL_CELLS = 500_000
_LARGEST_N = 10**150
"""Squares of counts must fit in a float."""


class Sampler(ABC):
    """Draws for 1 < k < n. `steps` is the work of one draw, and `memory` is in bytes."""

    steps: float
    memory: float

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = n, k
        self.theta = _typical_theta(n, k)

    @abstractmethod
    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        """Arrays with the counts of one draw in each column."""


def sampler_for(n: int, k: int) -> Sampler:
    if n > _LARGEST_N:
        raise TooLarge("Simulation cannot hold the counts of n over 10^150. Test a subsample.")
    table, rejection, cells = TableSampler(n, k), RejectionSampler(n, k), (n - k + 1) * k
    saved = USUAL_DRAWS * (rejection.steps - table.steps)
    return table if cells <= _TABLE_CELLS and cells / 50 < saved else rejection


def _typical_theta(n: int, k: int) -> float:
    """The root of θ log(1 + n/θ) = k. It tunes the samplers, and does not affect their law."""
    low, high = 1 / (10 + 10 * math.log(n)), float(n) ** 2
    for _ in range(60):
        middle = math.sqrt(low) * math.sqrt(high)
        low, high = (middle, high) if middle * math.log1p(n / middle) < k else (low, middle)
    return low


class TableSampler(Sampler):
    """Takes away one allele at a time, by inverting the distribution function of the rest."""

    def __init__(self, n: int, k: int) -> None:
        super().__init__(n, k)
        self.steps, self.memory = k / 60, 8 * (n - k + 1) * (k + 6) + 4 * _BATCH_CELLS

    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        table, most = self._table(), min(USUAL_DRAWS, _BATCH_CELLS // self.k + 1)
        for start in range(0, draws, most):
            size = min(most, draws - start)
            counts = np.empty((self.k, size), np.min_scalar_type(self.n))
            excess = np.full(size, self.n - self.k)
            for row, cumulative in zip(counts[1:], reversed(table), strict=True):
                target = random.random(size)
                target *= cumulative.take(excess)
                rest = _first_above(cumulative, target)
                np.subtract(excess, rest, out=row, casting="unsafe")
                excess = rest
            counts[0] = excess
            counts += 1
            yield counts

    def _table(self) -> list[Any]:
        """For j = 1, ..., k − 1, the running sums of c(j + e, j) over the excess e."""
        width = self.n - self.k + 1
        sizes, rows = np.arange(1.0, self.n + 1), []
        cumulative = np.ones(width)
        # Each row is scaled to 1 where draws pass, so it leaves the range of floats only where
        # they never do: some twenty standard deviations away, in the largest table.
        with np.errstate(under="ignore"):
            for j in range(1, self.k):
                cumulative = np.cumsum(cumulative / sizes[j - 1 : j - 1 + width])
                typical = int(self.theta * math.expm1(j / self.theta) - j)
                cumulative /= cumulative[min(max(typical, 0), width - 1)]
                rows.append(np.minimum(cumulative, 1e280, out=cumulative))
        return rows


def _first_above(ascending: Any, targets: Any) -> Any:
    """As ``searchsorted(ascending, targets, "right")`` for positive floats, but several times
    faster. Their leading bits, a logarithm in effect, index a guide to where the search starts.
    """
    keys = targets.view(np.int64)
    low, high = int(keys.min()), int(keys.max())
    shift = ((high - low) * 4 // len(keys)).bit_length()
    first, last = ascending.view(np.int64).searchsorted([low, high], "right")
    cells = (ascending[first:last].view(np.int64) - low) >> shift
    widths = np.diff(cells, prepend=-1, append=(high - low) >> shift)
    guide = np.arange(first, last + 1).repeat(widths)
    places = keys - low
    places >>= shift
    found = guide.take(places)
    found += ascending.take(found) <= targets
    short = np.flatnonzero(ascending.take(found) <= targets)
    found[short] = ascending.searchsorted(targets[short], "right")
    return found


class RejectionSampler(Sampler):
    """Draws k − 1 counts from the log-series η**r/r, and leaves the other observations to the
    first allele. Keeping the draw with probability η**(its count − 1) makes the law exact.

    The log-series is a mixture of geometric laws, whose chance of stopping is log-uniform from
    1 − η to 1. The part above `split` is a shorter log-series, and is drawn as one multinomial.
    """

    def __init__(self, n: int, k: int) -> None:
        super().__init__(n, k)
        self.stop = self.theta / (n + self.theta)
        self.split = min(max(self.stop, 20 / self.theta), 1)
        self.share = math.log(self.split) / math.log(self.stop)
        # Beyond this count, the shorter series holds less than a float can tell from nothing.
        self.longest = int(40 / self.split) if self.split < 1 else 1
        self.trial_cells = self.longest + k * (1 - self.share)
        spread = math.sqrt(n * (n + self.theta) / self.theta - n * n / k + 1)
        self.trials = 1 + 2.5 * spread * self.stop
        self.steps = self.trials * (self.longest / 60 + k * (1 - self.share) / 20) + k / 50
        self.memory = 40 * (k + self.longest + _TRIAL_CELLS)

    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        sizes = np.arange(1.0, self.longest + 1)
        series = (1 - self.split) ** (sizes - 1) / sizes
        series /= series.sum()
        most = int(_TRIAL_CELLS / max(self.trial_cells, self.k / self.trials)) + 1
        while draws:
            trials = min(most, int(2 * draws * self.trials))
            short = random.binomial(self.k - 1, self.share, trials)
            abundances = random.multinomial(short, series)
            owners = np.arange(trials).repeat(self.k - 1 - short)
            long = self._long_counts(len(owners), random)
            first = self.n - abundances @ sizes - np.bincount(owners, long, trials)
            reach = random.standard_exponential(trials) / -math.log1p(-self.stop)
            kept = (first >= 1) & (first - 1 <= reach)
            kept[np.flatnonzero(kept)[draws:]] = False
            if size := int(kept.sum()):
                counts = np.empty((size, self.k))
                counts[:, 0] = first[kept]
                is_short = np.arange(self.k - 1) < short[kept, None]
                counts[:, 1:][is_short] = np.tile(sizes, size).repeat(abundances[kept].ravel())
                counts[:, 1:][~is_short] = long[kept[owners]]
                draws -= size
                yield counts.T

    def _long_counts(self, size: int, random: np.random.Generator) -> Any:
        stops = np.exp(random.uniform(math.log(self.stop), math.log(self.split), size))
        return 1 + np.floor(random.standard_exponential(size) / -np.log1p(-stops))
