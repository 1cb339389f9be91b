"""Poisson–Dirichlet frequencies by stick-breaking, in floats."""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from exchangeable.sampling.arrays import require_sample

Floats = NDArray[np.float64]
_PIECES_AT_ONCE = 1 << 18


def first_pieces(theta: float, k: int, size: int, rng: Generator) -> Floats:
    """The first k frequencies in order of appearance."""
    require_sample(memory=32 * max(k, 1) * size)
    return _break(theta, k, np.ones(size), rng)[0]


def largest_pieces(theta: float, k: int, size: int, rng: Generator) -> Floats:
    """The k largest frequencies: breaking goes on until the rest is too short to hold one."""
    require_sample(memory=64 * max(k, 1) * size)
    require_sample(steps=size * (k + int(theta * math.log(theta + 2))) // 15)
    largest, left = np.zeros((size, k)), np.ones(size)
    unfinished = np.arange(size if k else 0)
    while len(unfinished):
        count = k + min(int(theta) + 2, _PIECES_AT_ONCE // len(unfinished) + 1)
        pieces, left = _break(theta, count, left, rng)
        pieces = np.hstack([largest[unfinished], pieces])
        pieces.sort(axis=1)
        largest[unfinished] = pieces[:, : -k - 1 : -1]
        going = left > pieces[:, -k]
        unfinished, left = unfinished[going], left[going]
    return largest


def _break(theta: float, count: int, lengths: Floats, rng: Generator) -> tuple[Floats, Floats]:
    """Pieces of sticks of these lengths, and what is left. −θ log(1 − V) is exponential."""
    logs = rng.standard_exponential((len(lengths), count)) / -theta
    left = np.hstack([lengths[:, None], np.exp(logs)]).cumprod(axis=1)
    return left[:, :-1] * -np.expm1(logs), left[:, -1]
