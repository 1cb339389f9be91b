"""Which rows or columns of a table are totals: those that add up, and stand where totals stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import factorial, prod

from exchangeable.reading.words import TOTAL

Entry = tuple[int, int, int | None]
"""A cell's place down and across, and its count, or None if it holds no count."""

_ODDS = 1000
"""The odds against a coincidence at which a sum needs no name to be taken for a total."""
_LEAST_ON_TOP = 30
"""In a smaller sample, the first species is too often as common as all the others together."""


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
    for i in sorted(called & places):
        name, size, before = names[i], sizes[i], sum(map(i.__gt__, others))
        block, at_end = amounts[start:before] or amounts, before in (0, len(others))
        if size in (sum(amounts), sum(block)) or (name and at_end and not size):
            sure, start = (at_end or max(sizes) in called) and (name or others[1:]), before
            yield i, None if sure else "equals the sum of those before it"
        elif (
            name
            and not unwanted
            and (size > max(block) or not words or (at_end and not name.islower()))
        ):
            yield i, "is named like a total, but is not the sum of the others"
    for last in (True, False) if len(others) > 2 else ():
        i, rest = (others[-1], amounts[:-1]) if last else (others[0], amounts[1:])
        if sizes[i] != sum(rest) or i not in places:
            continue
        own, parts = Counter[object](), Counter[object]()
        for entry in entries:
            if entry[2] and entry[axis] not in called:
                (own if entry[axis] == i else parts)[entry[1 - axis]] += entry[2]
        odds = prod(part + 1 for part in own.values()) * (own == parts)
        if len(own) == 1:  # A list in order of size would not end on its largest count.
            falling, rising = rest == sorted(rest, reverse=True), rest == sorted(rest)
            odds *= 0 if rising or not last else factorial(len(rest[:9])) if falling else len(rest)
        if (own == parts or own.keys().isdisjoint(parts)) and (
            last or (names[i] and sum(rest) >= _LEAST_ON_TOP)
        ):
            yield i, None if odds >= _ODDS else "equals the sum of the others, perhaps by chance"
