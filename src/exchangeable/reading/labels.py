"""Labels that are no species, and labels that may be one species."""

import re
import unicodedata

from exchangeable.reading.cells import ABSENT, BROKEN, NOT_AVAILABLE
from exchangeable.reading.layouts import Plan
from exchangeable.reading.options import Options, Unreadable, listing, plural
from exchangeable.reading.table import Table


def row_labels(table: Table, plan: Plan) -> list[str]:
    """A genus is joined to its epithet, unless that is missing."""
    last = table.column(plan.labels[-1])
    if len(plan.labels) == 1 or plan.chosen[1:]:
        return last
    return [x if x in ABSENT else y for x, y in zip(last, table.joined(*plan.labels), strict=True)]


def species_seen(sizes: dict[str, int], table: Table, plan: Plan, retyped: bool) -> dict[str, int]:
    """Labels that were typed again and again may have slipped in their spelling."""
    seen = {label: size for label, size in sizes.items() if size}
    for label in _absent(list(seen), plan.options):
        column = next(i for i in plan.labels[::-1] if label in table.tally(i))
        table.lacks(column, label, "label", times=seen.pop(label))
    if len(set(map(folded, seen))) == len(seen):
        return seen
    spellings: dict[str, list[str]] = {}
    for label in seen:
        spellings.setdefault(folded(label), []).append(label)
    for alike in spellings.values() if retyped or plan.options.ignore_case else ():
        if are_one(alike, plan.options):
            seen[alike[0]] += sum(map(seen.pop, alike[1:]))
    if apart := len(seen) - len(spellings):
        table.notes.append(f"{plural(apart, 'label')} told from another only by letter case")
    return seen


def _absent(labels: list[str], options: Options) -> list[str]:
    """The labels that mark a missing value, or may."""
    odd = [label for label in labels if not label[:1].isalnum()]
    sure = [x for x in odd if x in ("", NOT_AVAILABLE) or BROKEN.fullmatch(x)]
    likely = [x for x in odd if x and not any(map(str.isalnum, x))]
    if not all(re.fullmatch(r"\*\*+|\?+|[-–—]+|\.", x) for x in likely):
        likely = []  # Punctuation marks, in a list of tokens.
    if len(options.columns) > 1:
        likely += [x for x in labels if re.fullmatch(r"0+|-\d+", x)]
    likely += sorted(ABSENT.intersection(labels).difference(sure))
    return sure if "keep" in options.missing else sure + likely


def folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def are_one(spellings: list[str], options: Options) -> bool:
    """Whether these spellings name one thing. A and a are two alleles, unless the user says."""
    if options.ignore_case is None and len(spellings) > 1 and len(spellings[0]) > 1:
        offers = ("as one", {"ignore_case": True}), ("apart", {"ignore_case": False})
        raise Unreadable(f"{listing(spellings)} differ only in case, width or a stop", *offers)
    return bool(options.ignore_case)
