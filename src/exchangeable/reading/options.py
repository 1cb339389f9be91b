"""What a user can say about a file, and the error that asks for it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief

LAYOUTS = {
    "counts": "a count a row",
    "abundances": "r and a_r, the number of species seen r times",
    "observations": "one observation a row",
    "species-rows": "species in rows, sites in columns",
    "species-columns": "sites in rows, species in columns",
}
MISSING = ("refuse", "skip", "keep")
DELIMITERS = {"none": "", "tab": "\t", "semicolon": ";", "comma": ",", "|": "|", "space": " "}

Name = str | int
"""A name, or a position counted from 1."""
Offer = tuple[str, dict[str, Any]]
"""A reading in words, and the options that choose it."""


class Unreadable(Exception):
    """A file that is broken or ambiguous: the `cause`, and the `offers` that would settle it."""

    def __init__(self, cause: str, *offers: Offer) -> None:
        self.cause, self.offers = cause, offers


class Options:
    """The arguments of `read_counts`, checked."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        for name in ("header", "totals", "ignore_case"):
            if given[name] not in (None, True, False):
                raise TypeError(f"{name} must be True or False, got {brief(given[name])}")
        if not isinstance(where := given["where"] or {}, Mapping):
            raise TypeError(f"where must be like {{'locus': 'A'}}, got {brief(where)}")
        self.where: dict[Name, Any] = dict(where)
        self.layout = _one_of(given["layout"], "layout", LAYOUTS)
        self.columns, self.species = several(given["column"]), several(given["species"])
        self.sites, self.exclude = several(given["site"]), several(given["exclude"])
        self.label: Name | None = given["label"]
        self.header: bool | None = given["header"]
        self.totals: bool | None = given["totals"]
        self.ignore_case: bool | None = given["ignore_case"]
        self.skip = None if given["skip"] is None else to_integer(given["skip"], "skip")
        self.tables = [to_integer(number, "table") for number in several(given["table"])]
        self.missing = [str(code) for code in several(given["missing"]) if code != "refuse"]
        self.codes = set(self.missing) - set(MISSING)
        self.thousands = _one_of(given["thousands"], "thousands", ",.")
        mark = (DELIMITERS | {"\\t": "\t"}).get(given["delimiter"], given["delimiter"])
        if mark and (not isinstance(mark, str) or len(mark) > 1 or mark in '"\r\n'):
            raise ValueError(f"delimiter must be a character or one of {listing(DELIMITERS)}")
        self.delimiter: str | None = mark


def _one_of(given: Any, option: str, choices: Iterable[str]) -> str | None:
    chosen = None if given is None else str(given).lower().replace("_", "-")
    if chosen not in (None, *choices):
        raise ValueError(f"{option} must be one of {listing(choices)}, got {brief(given)}")
    return chosen


def several(given: Any) -> list[Name]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


def matches(wanted: Name, names: Sequence[str]) -> list[int]:
    """Where a name occurs. Letter case matters only if it tells two names apart."""
    wanted = str(wanted).strip()
    return [i for i, name in enumerate(names) if name == wanted] or [
        i for i, name in enumerate(names) if name.casefold() == wanted.casefold()
    ]


def position(wanted: Name, names: Sequence[str], option: str) -> int:
    """The index of a column or sheet. A number is a position first, and a string a name first."""
    found = matches(wanted, names)
    numbered = str(wanted).isdecimal() and 1 <= int(wanted) <= len(names)
    if numbered and not (found and isinstance(wanted, str)):
        return int(wanted) - 1
    if len(found) == 1:
        return found[0]
    named = f"one of {listing(filter(None, names))}, or " if any(names) and not found else ""
    raise Unreadable(
        f"the option {option} is {brief(wanted)}, which matches {len(found) or 'no'} names. "
        f"Give {named}a number from 1 to {len(names)}"
    )


def span(wanted: Name, names: Sequence[str], option: str) -> range:
    """A column, or the columns of a range such as 'Acer:Pinus', with both its ends."""
    first, colon, last = str(wanted).partition(":")
    ends = (first or 1, last or len(names)) if colon and not matches(wanted, names) else (wanted,)
    places = [position(end, names, option) for end in ends]
    return range(min(places), max(places) + 1)


def range_of(first: int, last: int, names: Sequence[str]) -> str:
    """The range that `span` reads as these columns. A name that would mislead it is a number."""
    start, end = (
        x if (x := names[i]) and ":" not in x and names.count(x) == 1 else i + 1
        for i in (first, last)
    )
    return f"{start}:{end if last + 1 < len(names) else ''}"


def listing(names: Iterable[Name], most: int = 6) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - most} more" if len(distinct) > most else ""
    return ", ".join(map(brief, distinct[:most])) + more


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
