"""The corner of a table that a prompt or a notebook shows."""

from collections.abc import Sequence
from typing import Any

from exchangeable.display.cells import Numeral, rounded
from exchangeable.display.notation import Notation
from exchangeable.display.options import Options
from exchangeable.display.rows import Rows
from exchangeable.display.sheet import Column, Sheet, lay_out

_ROWS_SHOWN_WHOLE = 30
_ROWS_OF_A_LONG_TABLE = 10
_COLUMNS = 12
_LONGEST_CELL = 100
_LONGEST_NUMBER = 60


def preview(
    headers: Sequence[Any], rows: Rows, options: Options, typeset: bool = False
) -> tuple[Sheet, str]:
    """The first rows and columns with long cells cut short, and a note of what was left out."""
    long = (rows.length or 0) > _ROWS_SHOWN_WHOLE
    shown = rows.first(_ROWS_OF_A_LONG_TABLE if long else _ROWS_SHOWN_WHOLE + 1)
    omitted = []
    if long or len(shown) > _ROWS_SHOWN_WHOLE:
        shown = shown[:_ROWS_OF_A_LONG_TABLE]
        omitted.append("more rows" if rows.length is None else f"{_count(rows.length)} rows in all")
    if len(headers) > _COLUMNS:
        omitted.append(f"{len(headers):,} columns in all")
    sheet = lay_out(headers[:_COLUMNS], shown, options)
    notation = Notation(sheet.typeset_with_factorials() if typeset else bool(sheet.rising))
    columns = [
        Column(_short(column.header, notation), [_short(cell, notation) for cell in column.cells])
        for column in sheet.columns
    ]
    return Sheet(
        columns, sheet.caption, sheet.rising
    ), f"... {', '.join(omitted)}" if omitted else ""


def _count(count: int) -> str:
    short = rounded(count, 3)
    return f"about {short.text}" if isinstance(short, Numeral) else f"{count:,}"


def _short(cell: Any, notation: Notation) -> Any:
    written = notation.cell(cell)
    if len(written) > _LONGEST_NUMBER and isinstance(number := rounded(cell, 12), Numeral):
        return f"≈ {number.text}"
    if len(written) > _LONGEST_CELL and not isinstance(cell, str | Numeral):
        return f"{written[:50]} ... {written[-25:]}"
    return f"{cell[:300]} ..." if isinstance(cell, str) and len(cell) > 300 else cell
