"""The events that are tested on the names of the categories drawn."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from exchangeable.checks.names import labels_of
from exchangeable.histories.walk import Walk
from exchangeable.models.base.model import Model
from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.precision import bits_for, exactly, working_precision
from exchangeable.numbers.values import enclose
from exchangeable.sampling.arrays import Integers
from exchangeable.testing import events
from exchangeable.testing.events import Events, ImpossibleDraw
from exchangeable.testing.targets import DIGITS, log_probabilities

_MOST_SEQUENCES = 2000
_MOST_COUNTED = 20
_NEGLIGIBLE = 1e-25


def families(draws: Integers, model: Model, names: Sequence[Hashable]) -> Iterator[Events]:
    """A draw holds each item's category, and len(names) for any species that has no name."""
    n, shown = draws.shape[1], [*map(repr, names), "unnamed"]
    law = _first_items(model, n, len(names))
    m, exchangeable = law.ndim, model.definition.exchangeable
    yield _sequences(draws, range(m), law, shown)
    if exchangeable and m < n:
        yield _sequences(draws, range(n - m, n), law, shown)
    # Under an exchangeable law, every item is like the first.
    places = [0] * n if exchangeable else range(m)
    margins = [law.sum(axis=tuple(x for x in range(m) if x != place)) for place in places]
    counts = np.stack([np.bincount(x, minlength=len(shown)) for x in draws.T[: len(places)]])
    if (impossible := np.argwhere((counts > 0) & (np.stack(margins) == 0))).size:
        item, category = impossible[0]
        raise ImpossibleDraw(int(np.argmax(draws[:, item] == category)))
    yield Events(
        "each item's category",
        counts.ravel(),
        len(draws),
        np.concatenate(margins),
        lambda index: f"item {index // len(shown) + 1} is {shown[index % len(shown)]}",
    )
    with suppress(TooLarge):
        totals = [_total(draws, model, j, shown[j]) for j in range(min(len(names), _MOST_COUNTED))]
        yield events.joined("each category's count", totals)


def _first_items(model: Model, n: int, t: int) -> np.ndarray:
    """The law of as many of the first items as are quick to list, with an axis for each."""
    with working_precision(bits_for(DIGITS)), exactly():
        process = model.definition.process(names=True)
        walk, m = Walk(process, merging=False), 0
        while m == 0 or (m < n and (t + 1 + m * process.open_ended) ** (m + 1) <= _MOST_SEQUENCES):
            walk.advance()
            m += 1
        law = np.zeros((t + 1,) * m)
        for node in walk.nodes:
            chance = float(enclose(process.probability(node.state)))
            law[tuple(min(label, t) for label in node.labels)] += chance
    return law


def _sequences(draws: Integers, items: range, law: np.ndarray, shown: list[str]) -> Events:
    codes, chances = np.ravel_multi_index(tuple(draws[:, items].T), law.shape), law.ravel()
    if (impossible := np.flatnonzero(chances[codes] == 0)).size:
        raise ImpossibleDraw(int(impossible[0]))
    which = f"items {items[0] + 1} to {items[-1] + 1}"

    def describe(index: int) -> str:
        return f"{which} are {', '.join(shown[x] for x in np.unravel_index(index, law.shape))}"

    counts = np.bincount(codes, minlength=len(chances))
    return Events(f"the categories of {which}", counts, len(draws), chances, describe)


def _total(draws: Integers, model: Model, category: int, name: str) -> Events:
    n, labels = draws.shape[1], labels_of(model)
    law = model.numeric(DIGITS).count(labels[category] if labels else category, n)
    logs = log_probabilities(law, _NEGLIGIBLE)
    chances = np.zeros(n + 1)
    chances[list(logs)] = np.exp(list(logs.values()))
    counts = np.bincount((draws == category).sum(axis=1), minlength=n + 1)
    return events.of_statistic(f"the count of {name}", np.arange(n + 1), counts, chances)
