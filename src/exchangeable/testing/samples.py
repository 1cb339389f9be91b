"""`assert_samples_from`: could these draws have come from the model?

Each event's count is binomial. The false-alarm rate is shared equally among the families of events,
then among a family's events and their two tails, so it holds however the events overlap.
"""

import numbers
from dataclasses import dataclass
from math import ceil, log, sqrt
from typing import Any

import numpy as np

from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import brief
from exchangeable.sampling.arrays import Integers
from exchangeable.sampling.labels import forget_names
from exchangeable.testing import unlisted
from exchangeable.testing.draws import read_draws
from exchangeable.testing.events import Events, ImpossibleDraw, show_partition
from exchangeable.testing.listed import Tally
from exchangeable.testing.tails import log_tail
from exchangeable.testing.targets import Target, name_of, partition_logs, require_target

__tracebackhide__ = __unittest = True

_MOST_ITEMS_LISTED = 10
_FEWEST_DRAWS = 100
_EVENTS_SHOWN = 3
_MISS_RATE = 0.01


@dataclass(frozen=True)
class Coverage:
    """What a test that passed looked at. It is evidence, and no proof."""

    draws: int
    n: int
    tested: tuple[str, ...]
    resolution: float
    """An error this large in the chance of a tested event is caught at least 99 times in 100."""

    def __repr__(self) -> str:
        return (
            f"no fault found in {self.draws:,} draws of {self.n:,} items: an error of "
            f"{self.resolution} in a tested probability would be caught 99 times in 100"
        )


def assert_samples_from(
    draws: Any, model: Target, *, size: int | None = None, false_alarm: float = 1e-6
) -> Coverage:
    """The draws follow the law of the set partition under a model, or a `Distribution`.

    `draws` are rows of any labels or `SetPartition`s, or a function that returns one and is called
    `size` times (20,000 by default). They must be independent: run an MCMC chain afresh for each,
    or thin it. Right draws fail with probability at most `false_alarm`.
    """
    model = require_target(model)
    if not isinstance(false_alarm, numbers.Real) or not 0 < false_alarm < 1:
        raise ValueError(f"false_alarm must be between 0 and 1, got {brief(false_alarm)}")
    rows = read_draws(draws, size)
    count, n = rows.shape
    if n < 2:
        raise ValueError("a draw needs at least 2 items, or it cannot be wrong: use a larger n")
    heading = f"the draws are not from {name_of(model)}"
    try:
        families = _families(rows, model)
    except ImpossibleDraw as impossible:
        [index] = impossible.args
        blocks, k = show_partition(rows[index]), len(np.unique(rows[index]))
        raise AssertionError(
            f"{heading}: the draw at index {index} has probability 0. It is {blocks}, with k = {k}"
        ) from None
    fewest = max(_FEWEST_DRAWS, ceil(-7 * log(false_alarm)))
    if count < fewest:
        raise ValueError(
            f"{count} draws of {n:,} items are too few to detect a fault: give at least {fewest}, "
            "and 20,000 if you can, with one draw a row"
        )
    levels = [log(false_alarm) - log(2 * len(families) * len(x.counts)) for x in families]
    faults = [fault for fault in map(_fault, families, levels) if fault]
    if faults:
        lines = [f"{heading} (false-alarm rate {false_alarm}):", *faults[:_EVENTS_SHOWN]]
        raise AssertionError("\n  ".join([*lines, *_dependence(rows)]))
    # Hoeffding's inequality bounds both the critical count and the chance of falling short of it.
    resolution = max(
        (sqrt(-level) + sqrt(-log(_MISS_RATE))) / sqrt(2 * family.trials)
        for family, level in zip(families, levels, strict=True)
    )
    topics = tuple(dict.fromkeys(family.topic for family in families))
    return Coverage(count, n, topics, ceil(1000 * resolution) / 1000)


def _families(rows: Integers, model: Target) -> list[Events]:
    n = rows.shape[1]
    if isinstance(model, Model) and n > _MOST_ITEMS_LISTED:
        if not model.definition.exchangeable:
            raise ValueError(
                f"{brief(model)} is not known to be exchangeable, so its law must be listed, and "
                f"{n:,} items are too many: draw {_MOST_ITEMS_LISTED} or fewer"
            )
        require("Testing these draws", "Use fewer draws", memory=24 * rows.size)
        return list(unlisted.families(rows, model))
    items, logs = partition_logs(model.partitions(n) if isinstance(model, Model) else model)
    if items != n:
        raise ValueError(
            f"each draw has {n:,} items, but the distribution is over {items}: give one draw a row"
        )
    return list(Tally(rows, logs, list(range(1, n + 1))).families())


def _fault(family: Events, level: float) -> str | None:
    """The family's most surprising event, if it is too surprising."""
    tails = log_tail(family.counts, family.trials, family.chances)
    worst = int(tails.argmin())
    if tails[worst] > level:
        return None
    count, chance = family.counts[worst], family.chances[worst]
    return (
        f"{family.describe(worst)} in {count:,} of {family.trials:,} draws "
        f"({count / family.trials:.4g}), but its probability is {chance:.4g}"
    )


def _dependence(rows: Integers) -> list[str]:
    """Advice only: it plays no part in the decision."""
    blocks = forget_names(rows[:20_000]).max(axis=1).astype(float)
    blocks -= blocks.mean()
    correlation = blocks[1:] @ blocks[:-1] / (blocks @ blocks or np.inf)
    if correlation < 5 / sqrt(len(blocks)):
        return []
    return [
        f"successive draws look dependent (their numbers of blocks have correlation "
        f"{correlation:.2f}), which alone can fail this test: thin the chain"
    ]
