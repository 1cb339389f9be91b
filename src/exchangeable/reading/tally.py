"""A table and its layout into counts, with a note on each choice that bears on n or k."""

import re
from collections import Counter

from exchangeable.partitions.abundances import Abundances
from exchangeable.reading.counts import Data
from exchangeable.reading.labels import row_labels, species_seen
from exchangeable.reading.layouts import Plan
from exchangeable.reading.matrix import Matrix
from exchangeable.reading.options import Unreadable, matches
from exchangeable.reading.rows import chosen_rows, excluded_rows
from exchangeable.reading.table import Table
from exchangeable.reading.totals import is_total
from exchangeable.reading.words import TOTAL

_STATED = re.compile(r"(\D*[^\W\d]\D*?)[\s:=]+(\d+)")


def tally(plan: Plan) -> Data:
    table = chosen_rows(plan)
    if plan.layout in ("observations", "abundances") or len(plan.free) == 1:
        table = _without_stated_total(table, plan)
    dropped = excluded_rows(table, plan)
    if plan.layout == "observations":
        return _observations(table, plan, dropped)
    if plan.layout == "abundances":
        return _abundances(table, plan, dropped)
    return Matrix(table, plan, dropped).data()


def _without_stated_total(table: Table, plan: Plan) -> Table:
    """A last row such as 'Total: 7', where the other rows have no label beside a count."""
    cells = [column[-1].strip() for column in table.cells if column[-1].strip()]
    stated = _STATED.fullmatch(" ".join(cells))
    named = TOTAL.fullmatch(stated[1] if stated else cells[0])
    if not (stated or named) or (above := len(table) - 1) < 1:
        return table
    label = "" if plan.values else table.column(plan.labels[-1])[-1]
    size = sum(table.numbers(*plan.values)[0][:-1]) if plan.values else above
    unlike = not _STATED.fullmatch(" ".join(column[-2] for column in table.cells).strip())
    adds_up = stated and stated[2] == str(size) and (named or unlike)
    if adds_up or (named and (stated or not label or len(cells) > 1)):
        doubt = None if (adds_up and named) or not label else "reads like a total"
        if is_total(table, f"line {table.lines[-1]}", doubt):
            return table.keeping([True] * above + [False])
    return table


def _observations(table: Table, plan: Plan, dropped: set[int]) -> Data:
    for i in plan.sites:
        for name in filter(TOTAL.fullmatch, table.tally(i)):
            rows = matches(name, table.column(i))
            if is_total(table, f"line {table.lines[rows[0]]}", "is named like a total"):
                dropped.update(rows)
    if dropped:
        table = table.keeping(row not in dropped for row in range(len(table)))
    table.notes[:0] = [f"species in {table.title(*plan.labels)}"] * (len(table.names) > 1)
    if plan.labels[1:] and not plan.chosen:
        return species_seen(Counter(row_labels(table, plan)), table, plan, retyped=True)
    return species_seen(sum(map(table.tally, plan.labels), Counter()), table, plan, retyped=True)


def _abundances(table: Table, plan: Plan, dropped: set[int]) -> Data:
    (r, a), species = plan.labels + plan.values, dict[int, int]()
    table.notes.insert(0, f"r in {table.title(r)}, a_r in {table.title(a)}")
    for row in sorted(set(range(len(table))) - dropped):
        if (times := table.count(row, r)) and times in species:
            raise Unreadable(f"line {table.lines[row]} gives r = {times} a second time")
        species[times] = table.count(row, a)
    if unseen := species.pop(0, 0):
        table.notes.append(f"left out {unseen} species with r = 0")
    return Abundances(species)
