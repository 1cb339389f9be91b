"""The events that are tested when the set partitions of an exchangeable law are too many to list.

Any m of the items have the law of m observations, which is what makes these chances known.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from exchangeable.distribution.finite import Distribution
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import TooLarge
from exchangeable.sampling.arrays import Integers
from exchangeable.sampling.labels import forget_names
from exchangeable.testing import events
from exchangeable.testing.events import Events, ImpossibleDraw
from exchangeable.testing.listed import Tally
from exchangeable.testing.targets import DIGITS, log_probabilities, partition_logs

_WINDOW = 6
_NEGLIGIBLE = 1e-25
_MOST_ITEMS_FOR_ALL_PAIRS = 50
_MOST_ITEMS_SUMMED_BY_SHAPE = 25

# The law of each statistic, and the most items for which its closed form is quick.
_LAWS: dict[str, tuple[Callable[[Model, int], Distribution[int]], int]] = {
    events.BLOCKS: (lambda model, n: model.species(n), 500),
    events.SINGLETONS: (lambda model, n: model.species_seen(1, n), 200),
    events.LARGEST: (lambda model, n: model.largest_block(n), 200),
}


def families(draws: Integers, model: Model) -> Iterator[Events]:
    model, labels = model.numeric(DIGITS), forget_names(draws)
    sizes, n = events.block_sizes(labels), draws.shape[1]
    _refuse_impossible(model, sizes)
    for name in _LAWS:
        yield _statistic(name, model, labels, sizes)
    yield _pairs(model, labels)
    singletons = model.species_seen(1, n)
    if singletons._formulas.moment or n <= _MOST_ITEMS_SUMMED_BY_SHAPE:
        with suppress(TooLarge):
            yield Events(
                "whether each item is alone",
                np.take_along_axis(sizes == 1, labels, axis=1).sum(axis=0),
                len(labels),
                np.full(n, float(singletons.mean()) / n),
                lambda index: f"item {index + 1} is alone",
            )
    logs = partition_logs(model.partitions(_WINDOW))[1]
    spread = np.linspace(0, n - 1, _WINDOW).astype(int)
    for window in (np.arange(_WINDOW), np.arange(n - _WINDOW, n), spread):
        items = (window + 1).tolist()
        yield Tally(labels[:, window], logs, items).cells(f"the set partition of items {items}")


def _refuse_impossible(model: Model, sizes: Integers) -> None:
    """A paintbox limits only how many blocks there are, and how many of them repeat.

    By Kingman's theorem the law mixes paintboxes, so the draws that are extreme in those decide.
    """
    blocks, repeated = (sizes > 0).sum(axis=1), (sizes > 1).sum(axis=1)
    record = -1
    for index in np.lexsort((-repeated, -blocks)).tolist():
        if repeated[index] > record:
            record = repeated[index]
            if model.eppf(sizes[index, : blocks[index]].tolist()).ball.is_zero():
                raise ImpossibleDraw(index)
    # All dust is the one paintbox that forbids a block for being too large.
    index = int(sizes.max(axis=1).argmax())
    if model.eppf(sizes[index, : blocks[index]].tolist()).ball.is_zero():
        raise ImpossibleDraw(index)


def _statistic(name: str, model: Model, labels: Integers, sizes: Integers) -> Events:
    """A statistic of all the items, or of as many of the first as have a law that is quick."""
    (law_of, most), n = _LAWS[name], labels.shape[1]
    m, logs = min(n, most), None
    if law_of(model, m)._formulas.mass:
        with suppress(TooLarge):
            logs = log_probabilities(law_of(model, m), _NEGLIGIBLE)
    if logs is None:
        m = min(n, _MOST_ITEMS_SUMMED_BY_SHAPE)
        logs = log_probabilities(law_of(model, m), _NEGLIGIBLE)
    values = events.STATISTICS[name](sizes if m == n else events.block_sizes(labels[:, :m]))
    chances = np.zeros(m + 1)
    chances[list(logs)] = np.exp(list(logs.values()))
    counts = np.bincount(values, minlength=m + 1)
    name = name if m == n else f"{name} among the first {m} items"
    return events.of_statistic(name, np.arange(m + 1), counts, chances)


def _pairs(model: Model, labels: Integers) -> Events:
    n, columns = labels.shape[1], np.ascontiguousarray(labels.T)
    if n <= _MOST_ITEMS_FOR_ALL_PAIRS:
        topic, pairs = "each pair of items", [(i, j) for j in range(n) for i in range(j)]
    else:
        topic = "each item with the first, the next and the last"
        pairs = sorted({x for i in range(1, n - 1) for x in ((0, i), (i, i + 1), (i, n - 1))})
    return Events(
        topic,
        np.array([np.count_nonzero(columns[i] == columns[j]) for i, j in pairs]),
        len(labels),
        np.full(len(pairs), float(model.eppf([2]))),
        lambda index: f"items {pairs[index][0] + 1} and {pairs[index][1] + 1} share a block",
    )
