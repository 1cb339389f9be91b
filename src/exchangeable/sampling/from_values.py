"""From a model's exact probabilities to the samplers, which take rationals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator

from exchangeable.histories.process import Labels, Process, Row, Sizes, grown
from exchangeable.histories.sums import require_law
from exchangeable.numbers.budget import require
from exchangeable.numbers.real import refine
from exchangeable.numbers.values import ONE, Value
from exchangeable.sampling import draw_indices, walk

_BITS = 100


def rational(value: Value) -> fmpq:
    """The value itself, or for an irrational a rational that agrees with it to 100 bits."""
    if isinstance(value, fmpq):
        return value
    mantissa, exponent = refine(lambda: value).ball.mid().man_exp()
    spare = max(0, mantissa.bit_length() - _BITS)
    return (mantissa >> spare) * fmpq(2) ** int(exponent + spare)


def checked_row(row: Row) -> list[fmpq]:
    return list(map(rational, require_law(row)))


def by_rule(
    rule: Callable[[Sizes], Row], n: int, size: int, rng: Generator, start: Sizes = ()
) -> Any:
    """Labels drawn one observation at a time, by a rule of the block sizes."""
    states = n * min(size, 2 ** min(n, 40))
    steps = 20 * states * n.bit_length()  # A row has about log n entries.
    require("Sampling step by step", "Use a smaller n, or fewer draws", steps=steps)
    return walk(
        start, lambda sizes: checked_row(rule(sizes) if sizes else [ONE]), grown, n, size, rng
    )


def by_history(process: Process, n: int, size: int, rng: Generator) -> Any:
    """Outcomes drawn one at a time, by a rule that sees all the earlier ones."""
    require(
        "Sampling step by step", "Use a smaller n, or fewer draws", steps=n * size * (30 + n // 100)
    )
    start: Labels = ()

    def row(outcomes: Labels) -> list[fmpq]:
        return checked_row(process.row((outcomes, ONE), ()) or ())

    return walk(start, row, lambda outcomes, x: (*outcomes, x), n, size, rng)


def from_law(pairs: Sequence[tuple[Labels, Value]], size: int, rng: Generator) -> Any:
    chosen = draw_indices([rational(p) for _, p in pairs], size, rng)
    return np.array([labels for labels, _ in pairs], np.int32)[chosen]


def from_mixture(
    weights: Row, draws: Sequence[Callable[[int], Any]], n: int, size: int, rng: Generator
) -> Any:
    chosen = draw_indices(list(map(rational, weights)), size, rng)
    rows = np.zeros((size, n), np.int64)
    for component in np.unique(chosen).tolist():
        [places] = np.nonzero(chosen == component)
        rows[places] = draws[component](len(places))
    return rows


def with_random_names(labels: Any, t: int, rng: Generator) -> Any:
    """Give the blocks of each row distinct names from 0, ..., t − 1, uniformly."""
    size, k = len(labels), int(labels.max()) + 1
    if t <= 4 * k:
        names = rng.permuted(np.tile(np.arange(t), (size, 1)), axis=1)
        return np.take_along_axis(names, labels, axis=1)
    require("Naming the categories", "Use sample(n)", memory=0 if t < 2**63 else t)
    names = rng.integers(t, size=(size, k))
    while True:
        # Redrawing repeats treats all names alike, so the result is uniform.
        order = np.argsort(names, axis=1, kind="stable")
        rows, places = np.nonzero(np.diff(np.take_along_axis(names, order, axis=1)) == 0)
        if not len(rows):
            return np.take_along_axis(names, labels, axis=1)
        names[rows, order[rows, places + 1]] = rng.integers(t, size=len(rows))
