"""Every set partition and every partition vector of n."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.partitions.abundances import Abundances, from_pairs
from exchangeable.partitions.counting import set_partition_estimate
from exchangeable.partitions.set_partition import SetPartition

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Labels = tuple[int, ...]
_TAIL = 3


def set_partitions(n: int) -> Iterator[SetPartition]:
    """The set partitions of {1, ..., n}, lazily, in lexicographic order of their labels.

    Args:
        n: The number of observations.

    Examples:
        >>> print(*ex.set_partitions(3))
        {1,2,3} {1,2}{3} {1,3}{2} {1}{2,3} {1}{2}{3}
    """
    n = to_integer(n, "n")
    require("One set partition of this size", "Use a smaller n", memory=200 * n)
    return _set_partitions(n)


def _set_partitions(n: int) -> Iterator[SetPartition]:
    # The last few labels depend only on the number of blocks before them, so they are reused.
    tail_length = min(n, _TAIL if n < 50 else 0)
    tails: dict[int, list[Labels]] = {}
    new = object.__new__
    for head in _label_sequences(n - tail_length, 0):
        blocks = max(head, default=-1) + 1
        if blocks not in tails:
            tails[blocks] = list(_label_sequences(tail_length, blocks))
        for tail in tails[blocks]:
            partition = new(SetPartition)
            partition._labels = head + tail
            yield partition


def _label_sequences(length: int, blocks: int) -> Iterator[Labels]:
    """The ways to go on for `length` observations after `blocks` species have been seen."""
    labels = [0] * length
    seen_before = [blocks] + [max(blocks, 1)] * (length - 1)
    while True:
        yield tuple(labels)
        place = length - 1
        while place >= 0 and labels[place] == seen_before[place]:
            place -= 1
        if place < 0:
            return
        labels[place] += 1
        later = length - place - 1
        labels[place + 1 :] = [0] * later
        seen_before[place + 1 :] = [max(seen_before[place], labels[place] + 1)] * later


def set_partition_array(n: int) -> NDArray[np.int8]:
    """The labels of every set partition of n, one a row, in the order of `set_partitions`.

    Args:
        n: The number of observations.

    Examples:
        >>> ex.set_partition_array(10).shape
        (115975, 10)
    """
    import numpy as np

    n = to_integer(n, "n")
    memory = 2 * min(n, 1000) * set_partition_estimate(n)
    require("The array of all set partitions", "Iterate with ex.set_partitions(n)", memory=memory)
    # endings[b] lists the ways to fill the last columns after b species, so rows are block copies.
    endings = [np.zeros((1, n), np.int8)] * (n + 1)
    for column in reversed(range(n)):
        longer = []
        for blocks in range(column + 1):
            old, new = endings[blocks], endings[blocks + 1]
            rows = np.concatenate([old] * blocks + [new])
            for label in range(1, blocks):
                rows[label * len(old) : (label + 1) * len(old), column] = label
            rows[blocks * len(old) :, column] = blocks
            longer.append(rows if blocks or not column else rows[:0])
        endings = longer
    return endings[0]


def integer_partitions(n: int) -> Iterator[Abundances]:
    """The partition vectors of n, lazily, from one block to n singletons.

    Args:
        n: The number of observations.

    Examples:
        >>> print(*ex.integer_partitions(4))
        4¹ 1¹3¹ 2² 1²2¹ 1⁴
    """
    return _integer_partitions(to_integer(n, "n"))


def _integer_partitions(n: int) -> Iterator[Abundances]:
    pairs = [(n, 1)] if n else []
    while True:
        yield from_pairs(tuple(pairs[::-1]))
        spare = pairs.pop()[1] if pairs and pairs[-1][0] == 1 else 0
        if not pairs:
            return
        r, a = pairs.pop()
        if a > 1:
            pairs.append((r, a - 1))
        full, rest = divmod(spare + r, r - 1)
        pairs.append((r - 1, full))
        if rest:
            pairs.append((rest, 1))
