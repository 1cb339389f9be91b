"""A sampler's output, in any of its usual forms, as an integer array with one draw a row."""

from collections.abc import Hashable, Iterable, Mapping, Set, Sized
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import numpy as np

from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import observations
from exchangeable.partitions.set_partition import SetPartition, in_order_of_appearance
from exchangeable.sampling.arrays import Integers

__tracebackhide__ = __unittest = True

DEFAULT_SIZE = 20_000
_FORM = "one label for each item, as in [0, 0, 1], or a SetPartition"
_BYTES_A_LABEL = 24


def read_draws(draws: Any, size: int | None) -> Integers:
    """Two entries of a row are equal where the labels were."""
    if size is not None:
        size = to_integer(size, "size", least=1)
    if callable(draws):
        count = size or DEFAULT_SIZE
        require("Drawing this many", "Use a smaller size", steps=count)
        return _from_rows(draws() for _ in range(count))
    if not isinstance(draws, Iterable) or isinstance(draws, str | Mapping | Set | SetPartition):
        raise TypeError(
            "draws must be rows of labels, repeats included, or a function that draws one row, "
            f"got {brief(draws)}"
        )
    if size is not None and isinstance(draws, Sized) and len(draws) < size:
        raise ValueError(f"size is {size:,}, but there are {len(draws):,} draws: leave size out")
    if np.ma.is_masked(draws):
        raise ValueError("draws has masked labels: every item of every draw needs one")
    if hasattr(draws, "__array__"):
        array = np.asarray(draws)
        if array.ndim != 2 and array.dtype != object:
            raise ValueError(
                f"draws must have one row a draw and one column an item, got shape {array.shape}"
            )
        if array.dtype.kind in "biufSU" and array.size:
            return _from_array(array[:size])
        draws = array
    elif isinstance(draws, list):
        with suppress(TypeError, ValueError):
            return _from_small_integers(draws if size is None else draws[:size])
    return _from_rows(islice(draws, size))


def _from_array(array: Any) -> Integers:
    if array.dtype.kind == "i":
        return array  # type: ignore[no-any-return]
    names, numbers = np.unique(array, return_inverse=True)
    observations(names)  # It refuses NaN.
    return numbers.reshape(array.shape)


def _from_small_integers(rows: list[Any]) -> Integers:
    """The commonest labels fit in a byte each, and then no row is visited in Python."""
    if not set(map(type, rows)) <= {list, tuple}:
        raise TypeError("the rows are not all lists or tuples")
    [n] = set(map(len, rows))
    return np.frombuffer(bytearray(chain.from_iterable(rows)), np.int8).reshape(len(rows), n)


def _from_rows(rows: Iterable[Any]) -> Integers:
    # Each row is read as it arrives, since a sampler may hand out one list and then change it.
    places: dict[tuple[Hashable, ...], int] = {}
    order: list[int] = []
    room = 0
    for row in rows:
        labels = row if type(row) is tuple else tuple(row) if type(row) is list else _labels(row)
        try:
            order.append(places.setdefault(labels, len(places)))
        except TypeError:
            raise TypeError(
                f"a draw must be {_FORM}, got {brief(row)}: for blocks use ex.SetPartition(blocks)"
            ) from None
        if len(order) > room:
            room = 2 * len(order)
            _require_room(len(order), len(labels))
    lengths = sorted(set(map(len, places)))
    if not lengths:
        raise ValueError("draws is empty: if it is an iterator, was it used already?")
    if len(lengths) > 1:
        raise ValueError(
            f"draws has rows of lengths {brief(lengths)}: each must be {_FORM}, and not block sizes"
        )
    distinct = [in_order_of_appearance(observations(labels)) for labels in places]
    return np.array(distinct, np.int32).take(order, axis=0)


def _require_room(count: int, n: int) -> None:
    """An endless chain is stopped before it fills the memory."""
    cheaper = "Pass size= to take fewer, or give the draws as a NumPy array"
    require("Holding these draws", cheaper, memory=count * (n + 2) * _BYTES_A_LABEL)


def _labels(row: Any) -> tuple[Hashable, ...]:
    if isinstance(row, SetPartition):
        return row.labels
    if isinstance(row, Mapping | Set) or not isinstance(row, Iterable):
        raise TypeError(f"a draw must be {_FORM}, got {brief(row)}")
    return tuple(row.tolist() if hasattr(row, "tolist") else row)
