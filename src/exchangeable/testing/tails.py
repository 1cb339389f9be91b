"""Upper bounds on binomial tails that hold at any count, however rare the event."""

from math import lgamma

import numpy as np
from numpy.typing import NDArray

from exchangeable.sampling.arrays import Integers

Floats = NDArray[np.float64]

# Chances are sums of floats. Each is moved by more than its rounding error, to the safe side.
_SLACK = 1e-9
_TINY = 1e-300


def log_tail(counts: Integers, trials: int, chances: Floats) -> Floats:
    """The logarithm of a bound on the smaller of P(X ≥ count) and P(X ≤ count)."""
    above = _log_upper_tail(counts, trials, chances * (1 + _SLACK) + _TINY)
    below = _log_upper_tail(trials - counts, trials, 1 - chances * (1 - _SLACK))
    return np.minimum(above, below)


def _log_upper_tail(counts: Integers, trials: int, chances: Floats) -> Floats:
    bounds = np.zeros(len(counts))
    beyond = counts > trials * chances
    x, p = counts[beyond], chances[beyond]
    rest = trials - x
    one_sequence = x * np.log(p) + rest * np.log1p(-p)
    distinct, places = np.unique(x, return_inverse=True)
    ways = [lgamma(trials + 1) - lgamma(k + 1) - lgamma(trials - k + 1) for k in distinct.tolist()]
    # Past the mean, each term is at most this fraction of the one before: a geometric series.
    ratio = rest * p / ((x + 1) * (1 - p))
    geometric = np.array(ways)[places] + one_sequence - np.log1p(-ratio)
    chernoff = one_sequence - x * np.log(x / trials) - rest * np.log(np.maximum(rest, 1) / trials)
    rounding = 1e-14 * lgamma(trials + 2)
    bounds[beyond] = np.minimum(geometric, chernoff) + rounding
    return np.minimum(bounds, 0)
