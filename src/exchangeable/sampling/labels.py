"""From names to labels in order of appearance, and from labels to permutations."""

import numpy as np
from numpy.random import Generator

from exchangeable.sampling.arrays import Flags, Integers, by_batches, ranks_in_rows


def forget_names(names: Integers) -> Integers:
    """Relabel each row 0, 1, ... in order of appearance."""
    size, n = names.shape

    def rows(batch: slice) -> Integers:
        order, opens = _runs(names[batch])
        starts = np.flatnonzero(opens)
        firsts = order[starts]
        ascending = np.sort(firsts)
        labels = np.empty_like(order)
        labels[ascending] = ranks_in_rows(ascending, n)
        labels[order] = np.repeat(labels[firsts], np.diff(starts, append=len(order)))
        return labels.reshape(-1, n)

    return by_batches(rows, n, size, largest=n)


def seat(labels: Integers, rng: Generator) -> Integers:
    """The Chinese restaurant's permutation: entry i is the successor of i at its table.

    Given the tables, every cyclic order at each is equally likely.
    """
    size, n = labels.shape

    def rows(batch: slice) -> Integers:
        tables = labels[batch]
        guests = rng.permuted(np.broadcast_to(np.arange(n), tables.shape), axis=1)
        order, opens = _runs(np.take_along_axis(tables, guests, axis=1))
        seated = guests.ravel()[order]
        starts = np.flatnonzero(opens)
        neighbours = np.roll(seated, -1)
        neighbours[np.append(starts[1:], len(order)) - 1] = seated[starts]
        successors = np.empty(tables.shape, np.int64)
        np.put_along_axis(successors, seated.reshape(-1, n), neighbours.reshape(-1, n), axis=1)
        return successors

    return by_batches(rows, n, size, largest=n)


def _runs(names: Integers) -> tuple[Integers, Flags]:
    """Flat positions sorted by row, name and time, and where each run of one name opens."""
    height, n = names.shape
    shift = n.bit_length()
    bits = max(int(names.max()), -int(names.min())).bit_length() + shift
    if bits < 64:
        # Sorting names with the time in their low bits is much quicker than a stable argsort.
        keys = names.astype(np.int32 if bits < 32 else np.int64, order="C") << shift
        keys |= np.arange(n, dtype=keys.dtype)
        keys.sort(axis=1)
        times, ordered = keys & (1 << shift) - 1, keys >> shift
    else:
        times = names.argsort(axis=1, kind="stable")
        ordered = np.take_along_axis(names, times, axis=1)
    opens = np.ones(names.shape, bool)
    opens[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    return (times + n * np.arange(height)[:, None]).ravel(), opens.ravel()
