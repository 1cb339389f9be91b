"""A sheet as a pandas DataFrame."""

from decimal import Decimal
from typing import Any

from exchangeable.display.cells import Numeral, is_whole
from exchangeable.display.extras import import_extra
from exchangeable.display.notation import Notation
from exchangeable.display.rows import Row
from exchangeable.display.sheet import Sheet


def to_frame(sheet: Sheet, rows: list[Row], rounding: bool) -> Any:
    """`rows` are the sheet's cells as they were given."""
    pandas = import_extra("pandas", "pandas")
    columns = []
    for place, column in enumerate(sheet.columns):
        entries = [
            _entry(cell) if rounding or not isinstance(cell, Numeral) else row[place]
            for cell, row in zip(column.cells, rows, strict=True)
        ]
        # Left to itself, pandas would turn integers beside a None into floats.
        kinds = set(map(type, entries))
        native = kinds in ({int}, {float}, {int, float}, {bool}, {str})
        native &= all(abs(entry) < 2**63 for entry in entries if type(entry) is int)
        columns.append(pandas.Series(entries, dtype=None if native else object))
    frame = pandas.concat(columns, axis=1)
    frame.columns = [Notation(bool(sheet.rising)).cell(column.header) for column in sheet.columns]
    return frame


def _entry(cell: Any) -> Any:
    """A float where one holds the decimal, since a float would turn 1e-400 into 0."""
    if not isinstance(cell, Numeral):
        return int(cell) if is_whole(cell) else cell
    if cell.text.startswith("["):
        return cell.text
    decimal = Decimal(cell.text)
    return float(decimal) if Decimal(repr(float(decimal))) == decimal else decimal
