"""Users' counts and outcomes as a model's categories, and categories as users' labels."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from exchangeable.histories.process import Labels
from exchangeable.models.base.definition import Categories, Definition
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_count, to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.special import Count
from exchangeable.partitions.abundances import (
    Abundances,
    listed_counts,
    observations,
    series_labels,
)
from exchangeable.partitions.seen import Seen, by_category, shape_of
from exchangeable.partitions.set_partition import SetPartition


class Data(NamedTuple):
    seen: Seen
    keys: list[Hashable] | None
    """The labels of a mapping."""
    listed: Sequence[Count]
    """The counts as they were given, zeros included."""


def without_names(counts: Any) -> Seen | None:
    """The data, if they are in a form that names nothing."""
    if isinstance(counts, SetPartition):
        return Seen.of_history(counts.labels)
    if not isinstance(counts, Abundances):
        counts = None if hasattr(counts, "items") else getattr(counts, "abundances", None)
    return None if counts is None else Seen.of_shape(counts.items())


def read_sizes(counts: Any) -> Seen:
    """Block sizes, for a question that has no use for names or for order."""
    return without_names(counts) or Seen.of_shape(shape_of(_checked(counts)[1]))


def read_data(definition: Definition, counts: Any, *, or_zero: bool = False) -> Data:
    """Counts as the model reads them. With `or_zero`, a named symbolic count may stand for 0."""
    if seen := without_names(counts):
        return Data(seen, None, seen.counts)
    categories = definition.categories
    keys, listed = _checked(counts, lambda: or_zero and definition.ignores_zeros)
    if categories is not None:
        return Data(_named(categories, keys or series_labels(counts), listed), keys, listed)
    if any(not lost.alike or 0 in listed for lost in _lost_categories(definition) if listed):
        raise ValueError(
            "the components of this model do not share their categories, so it has no names, and "
            "the positions of these counts would be ignored: to forget them, give "
            "ex.Abundances.from_counts(counts)"
        )
    return Data(Seen((count for count in listed if count != 0), in_order=True), keys, listed)


def _checked(
    counts: Any, or_zero: Callable[[], bool] = bool
) -> tuple[list[Hashable] | None, list[Count]]:
    keys, listed = listed_counts(counts)
    return keys, [
        to_count(count, "a count", or_zero=type(count) is not int and or_zero()) for count in listed
    ]


def _lost_categories(definition: Definition) -> Iterator[Categories]:
    """Those of the models that a model with no names is made from."""
    made = definition.construction
    for part in made.parts if made else ():
        if (categories := part.definition.categories) is None:
            yield from _lost_categories(part.definition)
        elif made and made.kind != "limit":  # Among infinitely many, no listed category recurs.
            yield categories


def _named(categories: Categories, keys: list[Hashable] | None, listed: list[Count]) -> Seen:
    seen = _numbered(categories, keys, listed)
    if any(j >= categories.renumbered and count != 0 for j, count in seen.by_category.items()):
        raise ValueError(
            "the earlier counts had a zero or a gap, which is no species, so their positions are "
            "not the categories' numbers: number the species without gaps, or give all the counts "
            "as mappings from words"
        )
    return seen


def _by_keys(categories: Categories, keys: list[Hashable], listed: list[Count]) -> Seen:
    return Seen(listed, category_numbers(categories, _distinct(keys), "the labels of the counts"))


def _distinct(keys: list[Hashable]) -> list[Hashable]:
    if len(set(keys)) < len(keys):
        raise ValueError("the counts repeat a label: add them up, as with .groupby(level=0).sum()")
    return keys


def _numbered(categories: Categories, keys: list[Hashable] | None, listed: list[Count]) -> Seen:
    if keys and (categories.labels or not categories.alike):
        return _by_keys(categories, keys, listed)
    t = categories.t
    if isinstance(t, int) and len(listed) > t and not categories.open_ended:
        raise ValueError(
            f"the counts list {len(listed)} categories, and the model has only t = {t}: "
            "data with more species have probability 0"
        )
    with suppress(ValueError, TypeError):  # Where categories are alike, any keys will do.
        if keys:
            return _by_keys(categories, keys, listed)
    return by_category(listed)


def read_for_prediction(definition: Definition, counts: Any) -> Data:
    """A model that has labels or data predicts every category, whatever the counts list."""
    seen, keys, listed = read_data(definition, counts, or_zero=True)
    categories = definition.categories
    if not (categories and categories.predicted and seen.named):
        return Data(seen, keys, listed)
    placed = dict.fromkeys(range(categories.predicted), 0) | seen.by_category
    if categories.labels:
        given = dict(zip(seen.by_category, keys or series_labels(counts) or (), strict=False))
        keys = [given.get(j, x) for j, x in zip(placed, labelled(categories, placed), strict=True)]
    elif keys is not None or series_labels(counts) not in (None, list(range(len(listed)))):
        keys = list(placed)
    return Data(Seen(placed.values(), tuple(placed)), keys, list(placed.values()))


def read_frequencies(definition: Definition, counts: Any) -> Seen | None:
    """Named counts, or None if they have more categories than the model."""
    categories = definition.require_categories("counts_probability")
    if without_names(counts):
        raise TypeError(f"{brief(counts)} names no categories: use sampling_formula for it")
    keys, listed = _checked(counts)
    keys, t = keys or series_labels(counts), categories.t
    if isinstance(t, int) and not (categories.open_ended or keys):
        if any(count != 0 for count in listed[t:]):
            return None
        listed = listed[:t]
    return _named(categories, keys, listed)


def read_category(definition: Definition, label: Any, question: str) -> int:
    categories = definition.require_categories(question)
    known = categories._replace(open_ended=False)
    if categories.labels:
        known = known._replace(t=len(categories.labels))
    return category_numbers(known, [label], "the category j")[0]


def read_labels(categories: Categories, labels: Iterable[Hashable]) -> tuple[Hashable, ...]:
    if isinstance(labels, set | frozenset | Mapping):
        raise TypeError(f"named needs labels in the order of the categories, got {brief(labels)}")
    found, t = tuple(observations(labels)), categories.t
    if len(set(found)) < len(found) or not found or (isinstance(t, int) and len(found) != t):
        raise ValueError(
            f"named needs a different label for each of the {brief(to_sympy(t))} categories, "
            f"got {brief(list(found))}"
        )
    return found


def new_labels(
    definition: Definition, keys: list[Hashable] | None, listed: Sequence[Count], indexed: bool
) -> tuple[Hashable, ...] | None:
    """The labels that data bring to a model. An `indexed` Series may have a plain index."""
    categories = definition.categories
    if not keys or (indexed and keys == list(range(len(keys)))):
        return None
    _distinct(keys)
    if categories is None:
        return tuple(key for key, count in zip(keys, listed, strict=True) if count != 0)
    if categories.labels:
        extra = (key for key, count in zip(keys, listed, strict=True) if count != 0)
        found = tuple(dict.fromkeys([*categories.labels, *extra]))
        return None if found == categories.labels else found
    with suppress(ValueError, TypeError):
        category_numbers(categories, keys, "")
        return None
    return tuple(keys)


def category_numbers(categories: Categories, keys: Iterable[Any], what: str) -> Labels:
    """The number of each label's category."""
    listed, labels, t = observations(keys), categories.labels, categories.t
    if labels is not None:
        numbers = {label: j for j, label in enumerate(labels)}
        found = tuple(numbers.setdefault(key, len(numbers)) for key in listed)
        if isinstance(t, int) and not categories.open_ended and len(numbers) > t:
            extra = list(numbers)[t]
            raise ValueError(f"{what} must be among {brief(list(labels))}, got {brief(extra)}")
        return found
    for key in (x for x in listed if isinstance(x, str)):
        raise ValueError(
            f"{what} must be numbers of categories, counted from 0, got {brief(key)}: "
            "to use labels, give them to the model with .named(labels)"
        )
    found = tuple(
        int(x) if isinstance(x, bool) else to_integer(x, f"each of {what}") for x in listed
    )
    if isinstance(t, int) and not categories.open_ended and max(found, default=0) >= t:
        raise ValueError(f"{what} must be from 0 to t − 1 = {t - 1}, got {max(found)}")
    return found


def read_outcomes(categories: Categories, outcomes: Iterable[Any]) -> Labels:
    """Discovered species are renumbered t, t + 1, ... in order of discovery."""
    sequence, t = category_numbers(categories, outcomes, "the outcomes"), categories.t
    if not (categories.open_ended and isinstance(t, int)):
        return sequence
    found: dict[int, int] = {}
    return tuple(x if x < t else found.setdefault(x, t + len(found)) for x in sequence)


def labelled(categories: Categories, numbers: Iterable[int]) -> tuple[Any, ...]:
    """Each category's label, if the model has labels."""
    if (labels := categories.labels) is None:
        return tuple(numbers)
    listed, known = tuple(numbers), set(labels)
    unused = (name for i in itertools.count(1) if (name := f"new {i}") not in known)
    labels += tuple(itertools.islice(unused, max(0, max(listed, default=0) + 1 - len(labels))))
    return tuple(labels[j] for j in listed)


def labelled_array(categories: Categories, numbers: Any) -> Any:
    if categories.labels is None:
        return numbers
    import numpy as np

    labels = labelled(categories, range(int(numbers.max(initial=0)) + 1))
    return np.fromiter(labels, object, len(labels))[numbers]
