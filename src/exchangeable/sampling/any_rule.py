"""The sampler for any rule: samples that have reached the same state draw together."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import numpy as np
from flint import fmpq
from numpy.random import Generator

from exchangeable.numbers.progress import tracked
from exchangeable.sampling.arrays import Integers, require_sample
from exchangeable.sampling.choices import draw_indices

State = TypeVar("State", bound=Hashable)
_STEPS_A_STATE = 25


def walk(
    start: State,
    row: Callable[[State], Sequence[fmpq]],
    advance: Callable[[State, int], State],
    n: int,
    size: int,
    rng: Generator,
) -> Integers:
    """The outcomes of n steps, `row(state)` giving their chances and `advance` the next state."""
    require_sample(memory=size * (4 * n + 64))
    outcomes = np.empty((size, n), np.int32)
    if not outcomes.size:
        return outcomes
    states, state_of = [start], np.zeros(size, np.int64)
    for time in tracked(range(n), "drawing"):
        require_sample(steps=(n - time) * (_STEPS_A_STATE * len(states) + size // 10))
        order = state_of.argsort(kind="stable")
        counts = np.bincount(state_of).tolist()
        drawn = np.concatenate(
            [
                draw_indices(row(state), count, rng)
                for state, count in zip(states, counts, strict=True)
            ]
        )
        outcomes[order, time] = drawn
        if time + 1 < n:
            width = int(drawn.max()) + 1
            moves, move_of = np.unique(state_of[order] * width + drawn, return_inverse=True)
            numbers: dict[State, int] = {}
            arrivals = [
                numbers.setdefault(advance(states[move // width], move % width), len(numbers))
                for move in moves.tolist()
            ]
            states, state_of[order] = list(numbers), np.take(arrivals, move_of)
    return outcomes
