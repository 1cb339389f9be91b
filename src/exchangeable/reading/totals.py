"""Which rows or columns of a table are totals: those that add up, and stand where totals stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import factorial, prod

from exchangeable.reading.words import TOTAL

Entry = tuple[int, int, int | None]
"""A cell's place down and across, and its count, or None if it holds no count."""

_ODDS = 1000
"""The odds against a coincidence at which a sum needs no name to be taken for a total."""
_LEAST_ELSEWHERE = 30
"""A smaller sum, unless it stands last, is too often met by chance to be asked about."""
_BEYOND = "stands beyond a total"


def totals(
    kept: list[Entry], unwanted: list[Entry], axis: int, names: Sequence[str | None], words: bool
) -> Iterator[tuple[int, str | None]]:
    """The place of each possible total along an axis, with the reason for doubt if there is one.

    The `unwanted` cells count towards a sum. With `words` the names are of species, and so might be
    the words of a word list.
    """
    entries, sizes = kept + unwanted, defaultdict[int, int](int)
    places = {entry[axis] for entry in kept}
    for entry in entries:
        sizes[entry[axis] or 0] += entry[2] or 0
    called = {i for i in sizes if (name := names[i]) == "" or (name and TOTAL.fullmatch(name))}
    if not (others := sorted(sizes.keys() - called)):
        return
    amounts, start = [sizes[i] for i in others], 0
    subtotals = max(sizes) in called
    for i in sorted(called & places):
        name, size, before = names[i], sizes[i], sum(map(i.__gt__, others))
        block, at_end = amounts[start:before] or amounts, before in (0, len(others))
        if size in (sum(amounts), sum(block)) or (name and at_end and not size):
            sure, start = (at_end or subtotals) and (name or others[1:]), before
            yield i, None if sure else "equals the sum of those before it"
            if not sure and len(others) - before < 3:
                yield from ((j, _BEYOND) for j in others[before:])
        elif name and not unwanted:
            large = size > max(block if subtotals else amounts)
            if large or not words or (at_end and not name.islower()):
                yield i, "is named like a total, but is not the sum of the others"
    yield from (x for x in _unnamed(entries, axis, names, others, amounts) if x[0] in places)


def _unnamed(
    entries: list[Entry], axis: int, names: Sequence[str | None], order: list[int], sizes: list[int]
) -> Iterator[tuple[int, str | None]]:
    """A total under any other name stands first, last, or before one or two other summaries."""
    for end in (*range(max(1, len(order) - 3), len(order)), 0):
        i, beyond = order[end], order[end + 1 :] if end else []
        rest, summed = (sizes[:end], set(order[:end])) if end else (sizes[1:], set(order[1:]))
        if sizes[end] != sum(rest) or ((beyond or not end) and sum(rest) < _LEAST_ELSEWHERE):
            continue
        own, parts = Counter[object](), Counter[object]()
        for entry in entries:
            if entry[2] and (entry[axis] == i or entry[axis] in summed):
                (own if entry[axis] == i else parts)[entry[1 - axis]] += entry[2]
        odds = prod(part + 1 for part in own.values()) * (own == parts) * (len(rest) > 1)
        if len(own) == 1:  # A list in order of size would not end on its largest count.
            falling, rising = rest == sorted(rest, reverse=True), rest == sorted(rest)
            odds *= 0 if rising or not end else factorial(len(rest[:9])) if falling else len(rest)
        ordinary = (
            (len(rest) < 2 and len(own) < 3)  # Two small rows are often equal.
            or (not end and not names[i])
            or (beyond and len(own) == 1 and sizes[end + 1] != sizes[end])
        )
        if (own == parts or own.keys().isdisjoint(parts)) and not ordinary:
            yield i, None if odds >= _ODDS else "equals the sum of the others, perhaps by chance"
            yield from ((j, _BEYOND) for j in beyond)
            return
