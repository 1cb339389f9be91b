"""`assert_samples_from`: could these draws have come from the model?

Each event's count is binomial. The false-alarm rate is shared equally among the families of events,
then among a family's events and their two tails, so it holds however the events overlap.
"""

import numbers
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from math import ceil, log, sqrt
from typing import Any

import numpy as np

from exchangeable.checks.names import FORGOTTEN, categories_of, labels_of, names_differ
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import brief
from exchangeable.sampling.arrays import Integers
from exchangeable.sampling.labels import forget_names
from exchangeable.testing import named, unlisted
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
    """What a test that passed looked at. It is evidence, and no proof.

    Examples:
        >>> draws = ex.Ewens(1).sample(4, 1000, seed=1)
        >>> ex.testing.assert_samples_from(draws, ex.Ewens(1)).tested[0]
        'the number of blocks'
    """

    draws: int
    n: int
    tested: tuple[str, ...]
    resolution: float
    """An error this large in the chance of a tested event is caught at least 99 times in 100."""
    names_forgotten: bool = False
    """Whether the model has named categories, and only the partitions were tested."""

    def __repr__(self) -> str:
        return (
            f"no fault found in {self.draws:,} draws of {self.n:,} items"
            f"{FORGOTTEN * self.names_forgotten}: an error of "
            f"{self.resolution} in a tested probability would be caught 99 times in 100"
        )


def assert_samples_from(
    draws: Any,
    model: Target,
    *,
    size: int | None = None,
    false_alarm: float = 1e-6,
    names: bool | Sequence[Hashable] | None = None,
) -> Coverage:
    """The draws follow the law of a model, or a `Distribution` over set partitions.

    They must be independent: run an MCMC chain afresh for each, or thin it.

    Args:
        draws: Rows of any labels, or `SetPartition`s, or a function that returns one.
        model: What they should come from, without free symbols.
        size: How many to take. A function is called 20,000 times by default.
        false_alarm: Right draws fail with at most this probability.
        names: True if the labels are the model's categories, or a list of the labels that stand
            for those. False tests only the partitions. It is needed if the categories differ.

    Examples:
        >>> coin = ex.Multinomial(["1/10", "9/10"])
        >>> draws = coin.sample_sequence(4, 5000, seed=1)
        >>> ex.testing.assert_samples_from(draws, coin, names=True).draws
        5000
    """
    model = require_target(model)
    if not isinstance(false_alarm, numbers.Real) or not 0 < false_alarm < 1:
        raise ValueError(f"false_alarm must be between 0 and 1, got {brief(false_alarm)}")
    labels = _names(model, names)
    rows = read_draws(draws, size, labels)
    count, n = rows.shape
    if n < 2:
        raise ValueError("a draw needs at least 2 items, or it cannot be wrong: use a larger n")
    heading = f"the draws are not from {name_of(model)}"
    try:
        families = _families(rows, model)
        if labels and isinstance(model, Model):
            families[:0] = named.families(np.minimum(rows, len(labels)), model, labels)
    except ImpossibleDraw as impossible:
        [index] = impossible.args
        blocks, k = show_partition(rows[index]), len(np.unique(rows[index]))
        found = f"It is {blocks}, with k = {k}"
        if labels:
            listed = [labels[x] if x < len(labels) else "no category" for x in rows[index]]
            found += f" and the categories {brief(listed)}"
        raise AssertionError(
            f"{heading}: the draw at index {index} has probability 0. {found}"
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
    forgotten = not labels and isinstance(model, Model) and categories_of(model) is not None
    return Coverage(count, n, topics, ceil(1000 * resolution) / 1000, forgotten)


def _names(model: Target, names: Any) -> Sequence[Hashable]:
    """The labels that stand for the model's categories, or none if only partitions are tested."""
    if names is None and isinstance(model, Model) and _categories_differ(model):
        raise ValueError(
            f"the categories of {brief(model)} differ: pass names=True if the draws' labels are "
            "those categories, or names=False to test only the partitions"
        )
    if names is None or names is False:
        return ()
    if not isinstance(model, Model) or (categories := categories_of(model)) is None:
        raise TypeError(f"{name_of(model)} has no named categories: leave names out")
    if names is True:
        return labels_of(model) or range(int(categories.t))  # type: ignore[arg-type]
    if not isinstance(names, Collection) or not len(set(names)) == len(names) == categories.t:
        raise ValueError(
            f"names must be True, False or {categories.t} different labels, got {brief(names)}"
        )
    return list(names)


def _categories_differ(model: Model) -> bool:
    """De Morgan's known species differ from those to be discovered, but not from one another."""
    urn = model.definition.urn
    return names_differ(model) and not (urn and len({weight for weight, _ in urn.listed}) == 1)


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
