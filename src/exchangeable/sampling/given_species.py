"""Independent draws of the counts given n and k, under Gibbs block weights (1 − σ)_(r−1).

An ordered list of counts has probability proportional to ∏ w_(n_j), with w_r = (1 − σ)_(r−1)/r!.
The methods approximate nothing, but unlike the other samplers they compute chances in doubles.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

import numpy as np
from flint import arb

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.roots import crossing
from exchangeable.partitions.abundances import Abundances, from_pairs

_TABLE_CELLS = 30_000_000
_BATCH_CELLS = 15_000_000
_BATCH_DRAWS = 100_000
_TRIAL_CELLS = 500_000


class Sampler(ABC):
    """Draws for 1 < k < n. `steps` is the work of one draw, and `memory` is in bytes."""

    n: int
    k: int
    steps: float
    memory: float

    @abstractmethod
    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        """Arrays with the counts of one draw in each column."""


def sampler_for(n: int, k: int, draws: int, sigma: float = 0) -> Sampler:
    """Whichever is quicker for this many draws."""
    # Squares of counts must fit in a float, and a count at σ ≠ 0 in NumPy's Poisson variates.
    if n > 10 ** (digits := 15 if sigma else 150):
        raise TooLarge(f"Simulation cannot hold the counts of n over 10^{digits}. Use a smaller n.")
    depth = _typical_depth(n, k, sigma)
    rejection, table = RejectionSampler(n, k, sigma, depth), TableSampler(n, k, k / depth)
    cells, saved = (n - k + 1) * k, min(draws, 10**30) * (rejection.steps - table.steps)
    chosen = table if not sigma and cells <= _TABLE_CELLS and cells / 50 < saved else rejection
    chosen.memory += 4 * min(_BATCH_CELLS, 10 * draws * k)
    return chosen


def draw_abundances(
    n: int, k: int, sigma: float, size: int, random: np.random.Generator
) -> list[Abundances]:
    job, cheaper = "This sample", "Draw fewer samples, or use a smaller k"
    require(job, cheaper, memory=size * (100 + 60 * min(k, math.isqrt(n))))
    if k == 1 or n - k <= 1:
        return [completed([(1, k - 1)] if k > 1 else [], n)] * size
    sampler = sampler_for(n, k, size, sigma)
    require(job, cheaper, memory=sampler.memory, steps=size * (sampler.steps + 15 + k / 20))
    drawn = (row for counts in sampler.batches(size, random) for row in np.sort(counts.T))
    return [completed(tally(row[:-1]), n) for row in drawn]


def tally(ascending: Any) -> list[tuple[int, int]]:
    """The pairs (r, a_r) of a sorted array of counts."""
    ends = [*np.flatnonzero(ascending[1:] != ascending[:-1]).tolist(), len(ascending) - 1]
    sizes = ascending[ends].tolist()
    return [(int(r), b - a) for r, (a, b) in zip(sizes, pairwise([-1, *ends]), strict=True)]


def completed(others: list[tuple[int, int]], n: int) -> Abundances:
    """The largest count is whatever the others leave, which a float may be too short to hold."""
    groups, largest = dict(others), n - sum([r * a for r, a in others])
    groups[largest] = groups.get(largest, 0) + 1
    return from_pairs(tuple(sorted(groups.items())))


def _total_weight(depth: arb, sigma: float) -> arb:
    """Σ w_r η^r, where η = 1 − e^−depth."""
    return -(-sigma * depth).expm1() / sigma if sigma else depth


def _typical_depth(n: int, k: int, sigma: float) -> float:
    """Where the law w_r η^r has the mean n/k. It tunes the samplers, and leaves their law alone."""

    def shortfall(x: arb) -> arb:
        depth = x.exp()
        return (n * _total_weight(depth, -sigma) / (k * depth.expm1())).log()

    with working_precision(40 + n.bit_length()):
        return float(crossing(shortfall, ((arb(n) / k).log() / (1 - sigma)).log()).exp())


class TableSampler(Sampler):
    """For σ = 0. Takes away one species at a time, by inverting a distribution function.

    In order of appearance, the first species leaves m < n observations with probability
    proportional to c(m, k − 1) = |s(m, k − 1)|/m!.
    """

    def __init__(self, n: int, k: int, theta: float) -> None:
        self.n, self.k, self.theta = n, k, theta
        self.steps, self.memory = k / 60, 8 * (n - k + 1) * (k + 6)

    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        table, most = self._table(), min(_BATCH_DRAWS, _BATCH_CELLS // self.k + 1)
        for start in tracked(range(0, draws, most), "Drawing"):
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
    """Draws k − 1 counts from the law w_r η^r, and leaves the other observations to one marked
    species. Keeping its count r in proportion to w_r η^r P(it is marked) makes the law exact.

    A species is marked in proportion to its count. For σ > 0, where one species can hold nearly
    everything and few such draws would be kept, it is in proportion to the square.

    The law w_r η^r is that of 1 plus a negative binomial count, of shape 1 − σ and odds e^d − 1,
    where d has a density proportional to e^(−σd) from 0 to `depth`. The part below `split` is a
    shorter law of the same kind, and is drawn as one multinomial.
    """

    def __init__(self, n: int, k: int, sigma: float, depth: float) -> None:
        self.n, self.k, self.sigma, self.depth = n, k, sigma, min(depth, 690)
        self.log_eta = _log_eta(self.depth)
        self.top = self._highest_weight()
        self.split = min((self.depth * i / 32 for i in range(33)), key=self._trial_steps)
        self.share, self.longest = self._share(self.split), self._longest(self.split)
        self.trial_cells = self.longest + k * (1 - self.share)
        self.trials = self._expected_trials()
        self.steps = self.trials * self._trial_steps(self.split) + k / 50
        self.memory = 40 * (k + self.longest)

    def _share(self, split: float) -> float:
        part, whole = (_total_weight(arb(x), self.sigma) for x in (split, self.depth))
        return min(1, float(part / whole))

    def _longest(self, split: float) -> int:
        """Beyond this count, the shorter law holds less than a float can tell from nothing."""
        bulk = (1 - self.sigma) * -math.expm1(-split)
        return int((40 + bulk + 9 * math.sqrt(bulk)) * math.exp(min(split, 99))) if split else 1

    def _trial_steps(self, split: float) -> float:
        long = self.k * (1 - self._share(split))
        return self._longest(split) / 60 + (long + 2) / (8 if self.sigma else 20)

    def _expected_trials(self) -> float:
        """By the chance that k counts add up to n: as a normal law, or through one huge count."""
        n, k = self.n, self.k
        variance = n * (1 + (1 - self.sigma) * math.expm1(self.depth) - n / k)
        top, huge = arb(self.top).exp(), arb(self._log_weights(np.array([n - k + 1.0]))[0]).exp()
        normal = _total_weight(arb(self.depth), self.sigma) / (1 + 2.5 * math.sqrt(abs(variance)))
        return 1 + float(top / (normal * n / k).max(huge))

    def _log_weights(self, counts: Any) -> Any:
        """log(r w_r η^r)."""
        return counts * self.log_eta + (_log_size_bias(counts, self.sigma) if self.sigma else 0)

    def _log_boost(self, counts: Any, squares: Any) -> Any:
        """How much likelier the mark is by squares, where the others' add up to `squares`."""
        return np.log(float(self.n) * counts / (counts * counts + squares))

    def _highest_weight(self) -> float:
        """A bound on `_log_weights`, with `_log_boost` for σ > 0."""
        n, k = self.n, self.k
        if self.sigma <= 0:
            mode = min(n - k + 1, math.floor(1 - self.sigma * math.expm1(self.depth)))
            return float(self._log_weights(np.array([float(mode)]))[0])
        # On each cell w_r η^r falls and the chance of the mark rises. Equal others make it most.
        low = np.unique(np.floor(np.geomspace(1, n - k + 1, 300)))
        high = np.append(low[1:] - 1, n - k + 1)
        boost = self._log_boost(high, (n - high) ** 2 / (k - 1)) + np.log(high / low)
        return float(max(self._log_weights(low) + boost))

    def batches(self, draws: int, random: np.random.Generator) -> Iterator[Any]:
        sizes = np.arange(1.0, self.longest + 1)
        logs = _log_size_bias(sizes, self.sigma) + sizes * _log_eta(self.split or 1)
        series = np.exp(logs - logs.max()) / sizes
        series /= series.sum()
        most = int(_TRIAL_CELLS / max(self.trial_cells, self.k / self.trials)) + 1
        rounds = draws * self.trials // most + 1
        for _ in tracked(count(), "Drawing", rounds):
            if not draws:
                return
            trials = min(most, int(2 * draws * self.trials))
            short = random.binomial(self.k - 1, self.share, trials)
            abundances = random.multinomial(short, series)
            owners = np.arange(trials).repeat(self.k - 1 - short)
            long = self._long_counts(len(owners), random)
            first = float(self.n) - abundances @ sizes - np.bincount(owners, long, trials)
            loss = self.top - self._log_weights(first.clip(1))
            if self.sigma > 0:
                squares = abundances @ sizes**2 + np.bincount(owners, long**2, trials)
                loss -= self._log_boost(first.clip(1), squares)
            kept = (first >= 1) & (loss <= random.standard_exponential(trials))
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
        sigma, span, uniform = self.sigma, self.depth - self.split, random.random(size)
        if not sigma:  # The count is geometric.
            stops = np.exp(span * uniform - self.depth)
            return 1 + np.floor(random.standard_exponential(size) / -np.log1p(-stops))
        inward = -np.log1p(uniform * math.expm1(-abs(sigma) * span)) / abs(sigma)
        depths = self.split + inward if sigma > 0 else self.depth - inward
        # A mean beyond 2n + 1000 gives a count beyond n, and so a rejection, all the same.
        means = np.minimum(random.gamma(1 - sigma, np.expm1(depths)), 2 * self.n + 1000)
        return 1.0 + random.poisson(means)


def _log_eta(depth: float) -> float:
    return math.log1p(-math.exp(-depth)) if depth > 1 else math.log(-math.expm1(-depth))


def _log_size_bias(counts: Any, sigma: float) -> Any:
    """log(r w_r) = log((1 − σ)_(r−1)/(r − 1)!), by a table up to 100 and Stirling's series beyond.

    A difference of log-gammas would lose as many digits as r has.
    """

    def stirling(r: Any) -> Any:
        x = r - sigma
        corrections = (1 / x - 1 / r) / 12 - (x**-3.0 - r**-3.0) / 360
        return (r - 0.5) * np.log1p(-sigma / r) - sigma * np.log(x / (100 - sigma)) + corrections

    table = np.cumsum(np.log1p(np.r_[0, -sigma / np.arange(1, 100)]))
    return table[counts.clip(1, 100).astype(int) - 1] + stirling(counts.clip(100)) - stirling(100.0)
