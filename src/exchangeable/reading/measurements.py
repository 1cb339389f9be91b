"""Whole numbers in a table of sites and species that may be depths or lengths, and no counts."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Offer, Unreadable, listing, range_of
from exchangeable.reading.table import Table
from exchangeable.reading.words import BINOMIAL, TOTAL

_EDGE = 3
"""How far from the edge of a table a measurement is looked for."""


def require_counts(
    table: Table, plan: Plan, columns: dict[int, list[int]], rows: dict[int, str]
) -> None:
    """Unless the user has chosen them, the columns and rows other than totals must look alike."""
    options, by_row = plan.options, plan.layout == "species-rows"
    if len(rows) < len(table):
        columns = {i: [counts[row] for row in rows] for i, counts in columns.items()}
    # The sites that were not chosen show what the numbers are, too.
    if by_row and options.sites:
        columns = {i: list(map(table.numbers(i)[0].__getitem__, rows)) for i in plan.whole}
    elif not plan.species:
        if len(table) < len(plan.table):
            columns = {i: plan.table.numbers(i)[0] for i in columns}
        _require_columns(table, plan, columns, by_row)
    if by_row and plan.labels and rows and options.totals is not False:
        names = list(rows.values())
        inner = _alike(names, lambda j: [x[j] for x in columns.values()], by_name=False)
        if odd := names[: inner.start] + names[inner.stop :]:
            raise Unreadable(
                f"{listing(odd)} may be measured at each site, and no species",
                ("left out", {"exclude": options.exclude + odd}),
                ("species", {"totals": False}),
            )


def _require_columns(table: Table, plan: Plan, columns: dict[int, list[int]], by_row: bool) -> None:
    """The counts are likely to be one unbroken run of columns."""
    names = table.names
    measures = {i for i, kind in enumerate(plan.kinds) if kind == "measure"}
    details = {i for i in plan.named("detail", "richness") if not TOTAL.fullmatch(names[i])}
    breaks = set(plan.free).difference(plan.values) | measures | details
    groups = groupby(sorted({*columns, *breaks}), breaks.__contains__)
    runs = [list(run) for apart, run in groups if not apart] or [plan.values]
    # A species is absent somewhere, as a depth is not.
    run = max(runs[::-1], key=lambda x: (sum(0 in columns.get(i, ()) for i in x), len(x)))
    inner = _alike([names[i] for i in run], lambda j: columns.get(run[j], []), by_name=True)
    likely = run[inner.start : inner.stop]
    if not (doubtful := sorted((columns.keys() | (breaks & {*plan.values})) - {*likely})):
        return
    choices = [likely, run]
    if by_row:
        choices += [x for x in runs if len(x) > 1]
    elif not measures:
        choices.append(sorted(columns.keys() - breaks))
    among = plan.values if by_row else range(len(names))  # Sites are numbered from the first.
    offers = list[Offer]()
    for kept in dict.fromkeys(map(tuple, filter(None, choices))):
        span = range_of(among.index(kept[0]), among.index(kept[-1]), [names[i] for i in among])
        offers.append((f"counts in {table.title(*kept)}", {"site" if by_row else "species": span}))
    raise Unreadable(f"{table.title(*doubtful)} may hold no counts", *offers)


def _alike(names: Sequence[str], line: Callable[[int], list[int]], by_name: bool) -> range:
    """The rows or columns that remain when those at the edges that are unlike them are set aside.

    One is set aside if it varies far less than its neighbours, unless it is named like most others.
    With `by_name`, it is enough that it is not.
    """
    shapes = Counter(map(_shape, names[:200]))
    shape, size = shapes.most_common(1)[0]
    family = 2 * size > shapes.total() and size >= (5 if isinstance(shape, int) else 3)

    def strangers(order: range) -> int:
        found = 0
        for depth, i in enumerate(order, 1):
            kin = family and _shape(names[i]) == shape
            if (kin and isinstance(shape, str)) or depth > _EDGE + found:
                break
            misnamed = by_name and family and not kin and depth == found + 1
            if misnamed or _is_steady(line(i), list(map(line, order[depth:][:30]))):
                found = depth
        return found

    inner = range(strangers(range(len(names))), len(names))
    return inner[: len(inner) - strangers(inner[::-1])]


def _shape(name: str) -> str | int:
    """What names of one kind share: being a binomial, a stem before a number, or a length."""
    if numbered := re.match(r"\D*\d", name):
        return numbered[0][:-1].casefold() + "0"
    return "binomial" if BINOMIAL.fullmatch(name) else len(name)


def _is_steady(line: list[int], others: list[list[int]]) -> bool:
    """Counts are patchy. A measurement is never 0, and varies far less than any of the others."""
    if len(line) < 3 or 0 in line or len(others) < 2:
        return False
    # The spread of a few numbers is often small by chance, but not that of numbers above all else.
    # The margins were set so that about 3 in 100 parts of real tables are asked about needlessly.
    towering = min(line) > 2 * max(map(max, others))
    margin = 1 if towering else 1.5 + 60 / len(line) ** 2 + 60 / (len(line) * len(others)) ** 2
    return _spread(line) < min(0.5, min(map(_spread, others)) / margin)


def _spread(line: list[int]) -> float:
    """The squared coefficient of variation."""
    return len(line) * sum(x * x for x in line) / sum(line) ** 2 - 1 if any(line) else len(line)
