"""Which rows or columns of a table are totals: those that add up, and stand where totals stand."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import compress
from math import factorial, prod
from typing import Any

from exchangeable.reading.options import Unreadable
from exchangeable.reading.table import Table

_ODDS = 1000
"""The odds against a coincidence at which a sum needs no name to be taken for a total."""
_LARGE = 30
"""Smaller sums are met by chance too often to be asked about wherever they stand."""
NOT_THE_SUM = "is named like a total, but is not the sum of the others"
_CHANCE = "equals the sum of others, perhaps by chance"
_BEYOND = "stands beyond a total"

Suspects = dict[Any, str | None]
"""The places of totals, each with the reason for doubt if there is one."""


class Grid:
    """Counts, each with a place down and a place across."""

    def __init__(self, down: Sequence[Any], across: Sequence[Any], counts: Sequence[int]) -> None:
        self.places, self.counts, self._sizes = (down, across), counts, dict[int, dict[Any, int]]()

    def sizes(self, axis: int) -> dict[Any, int]:
        """The sum at each place along an axis."""
        if axis not in self._sizes:
            sizes = defaultdict[Any, int](int)
            for place, count in zip(self.places[axis], self.counts, strict=True):
                sizes[place] += count
            self._sizes[axis] = dict(sizes)
        return self._sizes[axis]

    def keeping(self, flags: list[bool]) -> "Grid":
        return Grid(*(list(compress(part, flags)) for part in (*self.places, self.counts)))

    def without(self, axis: int, places: Collection[Any]) -> "Grid":
        return self.keeping([x not in places for x in self.places[axis]]) if places else self

    def profile(self, axis: int, places: Collection[Any]) -> Counter[Any]:
        """The sum of these rows, column by column, or of these columns, row by row."""
        return +Counter(self.keeping([x in places for x in self.places[axis]]).sizes(1 - axis))


def is_total(table: Table, place: str, doubt: str | None) -> bool:
    """Whether to leave out a line or a column. In doubt, only the user can say."""
    if doubt and table.options.totals is None:
        offers = ("a total", {"totals": True}), ("data", {"totals": False})
        raise Unreadable(f"{place} {doubt}", *offers)
    if verdict := bool(not doubt or table.options.totals):
        table.notes.append(f"left out the total {'on' if place[0] == 'l' else 'in'} {place}")
    return verdict


def totals(grid: Grid, axis: int, called: dict[Any, str] | None, words: bool) -> Suspects:
    """The totals along an axis.

    `called` holds the names that suggest one, and is None if nothing is named. With `words` the
    names are of species, and so might be the words of a word list.
    """
    sizes, places = grid.sizes(axis), grid.places[axis]
    if len(sizes) < len(places):  # A total that is repeated at each site stands where it ends.
        sizes = {place: sizes[place] for place in reversed(dict.fromkeys(reversed(places)))}
    found = _named(sizes, called, words) if called else {}
    counted = sizes | dict.fromkeys(found, 0) if found else sizes
    order, amounts = list(compress(counted, counted.values())), list(filter(None, counted.values()))
    # A bare list such as 5, 3, 1, 1 is too common to ask whether it starts with its sum.
    least = _LARGE if called is None else 0
    return found | (
        _closing(grid, axis, order, amounts, 0, last=True)
        or _closing(grid, axis, order[::-1], amounts[::-1], least, last=False)
    )


def _named(sizes: dict[Any, int], called: dict[Any, str], words: bool) -> Suspects:
    """A name raises the question, and the sum of all the others, or of the last few, answers it."""
    found, order, before = Suspects(), list[Any](), dict[Any, int]()
    for place, size in sizes.items():
        if place in called:
            before[place] = len(order)
        elif size:
            order.append(place)
    amounts, start, closed = [sizes[x] for x in order], 0, len(order) in before.values()
    plain, whole = sum(amounts), sum(sizes.values())  # Words such as "all" are only in the second.
    for place, end in before.items() if order else ():
        name, size, part = called[place], sizes[place], amounts[start:end] or amounts
        outermost = end in (0, len(order))
        if size in (plain, sum(part), whole - size) or (name and outermost and not size):
            sure, start = (outermost or closed) and (name or order[1:]), end
            found[place] = None if sure else _CHANCE
            if not sure and len(order) - end < 3:
                found |= dict.fromkeys(order[end:], _BEYOND)
        elif name and size:
            large = size > max(part if closed else amounts)
            if large or not words or (outermost and not name.islower()):
                found[place] = NOT_THE_SUM
    return found


def _closing(
    grid: Grid, axis: int, order: list[Any], sizes: list[int], least: int, last: bool
) -> Suspects:
    """Totals under any name: one to each part of a list, or one to all, before a summary or two."""
    if len(ends := _subtotals(sizes)) > 1 and sum(sizes) >= 2 * _LARGE:
        return {order[end]: _CHANCE for end in ends}
    for end in range(max(1, len(order) - 3), len(order)):
        size, rest, beyond = sizes[end], sizes[:end], sizes[end + 1 :]
        # What follows a total is often the number of species.
        if size != sum(rest) or size < (
            _LARGE if beyond and not (last and end in beyond) else least
        ):
            continue
        own, parts = grid.profile(axis, {order[end]}), grid.profile(axis, set(order[:end]))
        twins = end == 1 and len(own) < 3  # Two short rows are often equal.
        if not twins and (own == parts or own.keys().isdisjoint(parts)):
            odds = prod(part + 1 for part in own.values()) * (own == parts) * (end > 1)
            if len(own) == 1:  # A list in order of size would not end on its largest count.
                falling, rising = rest == sorted(rest, reverse=True), rest == sorted(rest)
                odds *= 0 if rising or not last else factorial(min(end, 9)) if falling else end
            doubt = None if odds >= _ODDS else _CHANCE
            return {order[end]: doubt} | dict.fromkeys(order[end + 1 :], _BEYOND)
    return {}


def _subtotals(sizes: list[int]) -> list[int]:
    """Where the sums stand, if a list falls into parts that each end with their own."""
    ends, part, whole, largest = list[int](), 0, 0, max(sizes, default=0)
    for i, size in enumerate(sizes):
        if (size == part and i > 1) or (size == whole and not part and i == len(sizes) - 1):
            ends.append(i)
            part, whole = 0, whole + size
        elif (part := part + size) > largest:
            break
    # Parts of one row each are only a run of equal counts.
    return ends if not part and len(sizes) >= 2 * len(ends) + len(ends) // 2 else []
