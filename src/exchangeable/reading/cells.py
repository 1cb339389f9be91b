"""Cells of text, and the numbers in them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from exchangeable.numbers.printing import brief
from exchangeable.reading.options import Options, Unreadable

NOT_AVAILABLE = "<NA>"
"""What the user's own codes for a missing value become."""
ABSENT = frozenset({"", NOT_AVAILABLE, "NA", "N/A", "n/a", "NaN", "#N/A", "NULL"})
"""Missing values that are unlikely to be a label."""
NO_NUMBER = ABSENT | {"na", "nan", "null", "None", "-", "–", "—", ".", "?"}
UNCALCULATED = " (a formula that was never calculated)"
BROKEN = re.compile(
    rf"#(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC)!|#NAME\?|=.*{re.escape(UNCALCULATED)}"
)
REMARK = re.compile(r"#(\s|#|$)|```|sep=.?$|(?i:source|notes?)\s*:|[-=+|: ]*(---|===)[-=+|: ]*$")
"""The start of a comment, a code fence, a footnote or a ruled line."""

_UNSEEN = "\x00\x1a\u00ad\u200b\u2060\ufeff"
_NUMBER = re.compile(r"[-+−]?(\d{1,3}([ ,.'’]\d{3})+|\d+|(?=[.,]\d))([.,]\d*)?([eE][-+]?\d{1,3})?")
_GROUPED = re.compile(r"\+?[1-9]\d{0,2}([ ,.'’])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?")
_MOST_DIGITS = 100


def visible(text: str) -> str:
    """Text in which labels that look the same are the same."""
    if any(mark in text for mark in "\x1b" + _UNSEEN):
        text = re.sub(f"\x1b\\[[0-9;]*m|[{_UNSEEN}]", "", text)
    return unicodedata.normalize("NFC", text)


def tidy(cell: str) -> str:
    return " ".join(cell.split())


def is_number(cell: str) -> bool:
    return cell.isdecimal() or _NUMBER.fullmatch(cell) is not None


def mostly(flags: Iterable[object]) -> bool:
    listed = list(map(bool, flags))
    return 2 * sum(listed) > len(listed)


def mostly_numbers(cells: Iterable[str]) -> bool:
    flags = [bool(is_number(c) or BROKEN.fullmatch(c)) for c in cells if c not in NO_NUMBER]
    return any(flags) and 2 * sum(flags) >= len(flags)


def kind_of(cells: list[str], role: str | None, options: Options) -> str | None:
    """Whether a column holds 'whole' numbers, a 'measure', 'text' or nothing."""
    cells = cells[:-1] if cells[2:] and is_number(cells[-1]) else cells  # It may be a mean.
    numbers, whole = set(filter(is_number, cells)), set()
    # A leading zero marks a label, as in the allele 0201.
    if not mostly_numbers(cells) or any(re.fullmatch(r"0\d+", cell) for cell in numbers):
        return "whole" if role == "count" else "text" if cells or role == "species" else None
    for cell in numbers:
        with suppress(Unreadable):
            to_count(cell, options.thousands or ("," if "," in cell else "."))
            whole.add(cell)
    decimals = not options.thousands and mostly(re.search(r"[.,]\d{3}$", x) for x in cells)
    return "measure" if decimals or numbers - whole else "whole"


@lru_cache(maxsize=4096)
def to_count(cell: str, thousands: str | None) -> int:
    """The whole number in a cell, however it is spelled: 1200, 1200.0, 1.2e3, 1'200."""
    digits = cell
    if grouped := _GROUPED.fullmatch(cell):
        mark, more_groups, fraction = grouped.groups()
        if mark == thousands or mark not in ".," or more_groups or fraction:
            digits = cell.replace(mark, "")
        elif thousands is None:
            marks = ",." if cell.endswith("000") else mark
            raise Unreadable(
                f"in {brief(cell)}, '{mark}' could mark thousands or decimals",
                *((f"it is {to_count(cell, x)}", {"thousands": x}) for x in marks),
            )
    try:
        number = Decimal(digits.replace(",", ".").replace("−", "-")) if is_number(cell) else None
    except ArithmeticError:
        number = None
    if number is None or number < 0 or number != number.to_integral_value():
        raise Unreadable(f"{cell[:80]!r} is not a count, which is a whole number from 0 up")
    if number.adjusted() >= _MOST_DIGITS:
        raise Unreadable(f"{brief(cell)} is too large for a count")
    return int(number)
