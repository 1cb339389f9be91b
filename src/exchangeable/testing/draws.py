"""A sampler's output, in any of its usual forms, as an integer array with one draw a row."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set, Sized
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


def read_draws(draws: Any, size: int | None, names: Sequence[Hashable] = ()) -> Integers:
    """Two entries of a row are equal where the labels were.

    A label that is among the names becomes its place there, and any other a number beyond those.
    """
    if size is not None:
        size = to_integer(size, "size", least=1)
    if callable(draws):
        count = size or DEFAULT_SIZE
        require("Drawing this many", "Use a smaller size", steps=count)
        return _from_rows((draws() for _ in range(count)), names)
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
            return _from_array(array[:size], names)
        draws = array
    elif isinstance(draws, list) and not names:
        with suppress(TypeError, ValueError):
            return _from_small_integers(draws if size is None else draws[:size])
    return _from_rows(islice(draws, size), names)


def _from_array(array: Any, names: Sequence[Hashable]) -> Integers:
    if array.dtype.kind == "i" and not names:
        return array  # type: ignore[no-any-return]
    labels, places = np.unique(array, return_inverse=True)
    return np.array(_numbered(labels.tolist(), names))[places].reshape(array.shape)


def _numbered(labels: Sequence[Hashable], names: Sequence[Hashable]) -> tuple[int, ...]:
    return in_order_of_appearance([*names, *observations(labels)])[len(names) :]


def _from_small_integers(rows: list[Any]) -> Integers:
    """The commonest labels fit in a byte each, and then no row is visited in Python."""
    if not set(map(type, rows)) <= {list, tuple}:
        raise TypeError("the rows are not all lists or tuples")
    [n] = set(map(len, rows))
    return np.frombuffer(bytearray(chain.from_iterable(rows)), np.int8).reshape(len(rows), n)


def _from_rows(rows: Iterable[Any], names: Sequence[Hashable]) -> Integers:
    # Each row is read as it arrives, since a sampler may hand out one list and then change it.
    places: dict[tuple[Hashable, ...], int] = {}
    order: list[int] = []
    allowed = 0
    for row in rows:
        labels = row if type(row) is tuple else tuple(row) if type(row) is list else _labels(row)
        try:
            order.append(places.setdefault(labels, len(places)))
        except TypeError:
            raise TypeError(
                f"a draw must be {_FORM}, got {brief(row)}: for blocks use ex.SetPartition(blocks)"
            ) from None
        if len(order) > allowed:
            allowed = 2 * len(order)
            _require_memory(len(order), len(labels))
    lengths = sorted(set(map(len, places)))
    if not lengths:
        raise ValueError("draws is empty: if it is an iterator, was it used already?")
    if len(lengths) > 1:
        raise ValueError(
            f"draws has rows of lengths {brief(lengths)}: each must be {_FORM}, and not block sizes"
        )
    distinct = [_numbered(labels, names) for labels in places]
    return np.array(distinct, np.int32).take(order, axis=0)


def _require_memory(count: int, n: int) -> None:
    """An endless chain is stopped before it fills the memory."""
    cheaper = "Pass size= to take fewer, or give the draws as a NumPy array"
    require("Holding these draws", cheaper, memory=count * (n + 2) * _BYTES_A_LABEL)


def _labels(row: Any) -> tuple[Hashable, ...]:
    if isinstance(row, SetPartition):
        return row.labels
    if isinstance(row, Mapping | Set) or not isinstance(row, Iterable):
        raise TypeError(f"a draw must be {_FORM}, got {brief(row)}")
    return tuple(row.tolist() if hasattr(row, "tolist") else row)
