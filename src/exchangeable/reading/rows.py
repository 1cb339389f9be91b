"""The rows of a table that the user wants, which must make one sample."""

from exchangeable.numbers.printing import brief
from exchangeable.reading.labels import are_one, folded, row_labels
from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Name, Unreadable, listing, matches, position, several
from exchangeable.reading.table import Table


def chosen_rows(plan: Plan) -> Table:
    table, options = plan.table, plan.options
    wanted = {position(x, table.names, "where"): several(y) for x, y in options.where.items()}
    if options.sites and plan.layout != "species-rows":
        named = plan.sites + plan.labels * (plan.layout == "species-columns")
        others = [i for i in plan.text if i not in plan.labels]
        holding = [i for i in named + others if matches(options.sites[0], table.column(i))]
        if not holding + named:
            raise Unreadable("no column holds the option site. Set the option where or column")
        wanted[(holding + named)[0]] = options.sites
    for column, names in wanted.items():
        cells = table.column(column)
        if "" in cells and "" not in names:
            table.lacks(column, "", "value")
        kept = {cell for name in names for cell in _spellings(name, column, plan)}
        table.notes.insert(0, f"only {listing(names)} in {table.title(column)}")
        table = table.keeping(cell in kept for cell in cells)
    _require_one_sample(table, plan)
    return table


def excluded_rows(table: Table, plan: Plan) -> set[int]:
    """The rows whose species or site the option exclude names."""
    rows, names = set[int](), plan.options.exclude
    for name in (name for name in names if not table.columns_named(name)):
        named = [row_labels(table, plan)] if plan.labels else []
        found = [matches(name, cells) for cells in (*named, *map(table.column, plan.sites))]
        unfiltered = map(plan.table.column, plan.labels + plan.sites)
        if not any(found) and not any(matches(name, cells) for cells in unfiltered):
            raise Unreadable(f"the option exclude has {brief(name)}, not in the table")
        rows.update(next(filter(None, found), []))
    table.notes += [f"excluded {listing(names)}"] * bool(names)
    return rows


def _spellings(name: Name, column: int, plan: Plan) -> list[str]:
    cells = list(plan.table.tally(column))
    if not (found := [cells[i] for i in matches(name, cells)]):
        title = plan.table.title(column)
        raise Unreadable(f"{brief(name)} is not in {title}. Give one of {listing(cells)}")
    alike = [cell for cell in cells if folded(cell) == folded(found[0])]
    return alike if are_one(alike, plan.options) else found


def _require_one_sample(table: Table, plan: Plan) -> None:
    """Sites are pooled. Rows that differ in anything else, such as a locus, are not."""
    key = plan.labels + plan.sites * (plan.layout != "abundances")
    further = sorted(set(plan.free).difference(key, plan.values))
    apart = strata = [i for i in further if plan.roles[i] == "stratum" and table.variety(i) > 1]
    if not strata and further and plan.values and key and not table.distinct(*key):
        size = table.variety(*key)
        apart = [i for i in further if table.variety(*key, i) > size and not table.distinct(i)]
    if len(apart) == 1 and plan.label is not None and not any(table.names):
        table.notes.insert(0, f"{table.title(*apart)} pooled as sites")
    elif apart:
        column = min(apart, key=table.variety)
        values = list(table.tally(column))[:6]
        raise Unreadable(
            f"rows that differ in {table.title(column)} are not pooled unasked",
            *[("pooled", table.excluding(apart))] * (not strata),
            *(("", {"where": plan.options.where | {table.name(column): x}}) for x in values if x),
        )
