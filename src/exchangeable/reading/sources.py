"""A path or a stream into text, or into the rows of a worksheet."""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from exchangeable.numbers.printing import brief
from exchangeable.reading.cells import UNCALCULATED, visible
from exchangeable.reading.options import Name, Unreadable, listing, position

WORKBOOK = b"PK\x03\x04"
_ABOUT = re.compile(r"(?i)\s*(read ?me|notes?|meta ?data|info|about|legend)\s*")


def load(source: Any) -> tuple[str, str | bytes]:
    """What to call the source, and all that it holds."""
    content: Any
    if isinstance(source, str) and source == "-":
        name, content = "standard input", getattr(sys.stdin, "buffer", sys.stdin).read()
    elif isinstance(source, str | os.PathLike):
        name, content = Path(source).name, Path(source).expanduser().read_bytes()
    elif hasattr(source, "read"):
        name, content = Path(str(getattr(source, "name", "stream"))).name, source.read()
    else:
        raise TypeError(f"source must be a path, an open file or a DataFrame, got {brief(source)}")
    try:
        return name, gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"{name}: the gzip file is damaged ({error}).") from None


def to_text(content: str | bytes, encoding: str | None) -> str:
    try:
        text = content if isinstance(content, str) else content.decode(encoding or "utf-8")
    except LookupError:
        raise Unreadable(f"the option encoding is {brief(encoding)}, an unknown one") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(
            f"line {line} is not {error.encoding} text. Set the option encoding: Excel saves "
            "CSV as 'cp1252' and Unicode Text as 'utf-16'. Save an .xls file as .xlsx or CSV"
        ) from None
    return visible(io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True))


def sheet_rows(content: bytes, wanted: Name | None) -> tuple[str, list[list[str]]]:
    """The name and the rows of the sheet asked for, or of the only one in use."""
    sheets, stale = _workbook(content, values=False)
    used = [x for x in sheets if x.sheet_state == "visible" and _filled(x)]
    used = [x for x in used if not _ABOUT.fullmatch(x.title)] or used or sheets[:1]
    if wanted is not None:
        used = [sheets[position(wanted, [x.title for x in sheets], "sheet")]]
    if len(used) > 1:
        offers = [("", {"sheet": x.title}) for x in used]
        raise Unreadable(f"the workbook has the sheets {listing(x.title for x in used)}", *offers)
    sheet = used[0]
    height, width = map(max, zip((1, 1), *_filled(sheet), strict=True))
    cells = list(sheet.iter_rows(1, height, 1, width))
    rows = [list(map(_shown, row)) for row in cells]
    if formulas := [cell for row in cells for cell in row if cell.data_type == "f"]:
        results = _workbook(content, values=True)[0][sheets.index(sheet)]
        for cell in formulas:
            result = results[cell.coordinate]
            # XlsxWriter stores 0 for every formula, and asks Excel to calculate on loading.
            unknown = result.data_type == "n" and (
                result.value is None or stale > result.value == 0
            )
            formula = f"{getattr(cell.value, 'text', cell.value)}{UNCALCULATED}"
            rows[cell.row - 1][cell.column - 1] = formula if unknown else _shown(result)
    for left, top, _, bottom in sorted(merge.bounds for merge in sheet.merged_cells.ranges):
        for row in rows[top:bottom] if left <= width else ():
            # A number is repeated only where a label stands, or else a count would be doubled.
            if (
                cells[top - 1][left - 1].data_type == "s"
                or row[: left - 1] == rows[top - 1][: left - 1]
            ):
                row[left - 1] = rows[top - 1][left - 1]
    return sheet.title, rows


def _filled(sheet: Any) -> list[tuple[int, int]]:
    """Where the values are. The public iterators would make a cell as far as any style reaches."""
    return [place for place, cell in sheet._cells.items() if cell.value is not None]


def _workbook(content: bytes, values: bool) -> tuple[list[Any], bool]:
    """The sheets, and whether the values stored for their formulas are out of date."""
    import openpyxl

    with suppress(Exception):  # Damage shows as any error of the zip, XML and style parsers.
        settings = zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")
        sheets = openpyxl.load_workbook(io.BytesIO(content), data_only=values).worksheets
        if sheets and b"purl.oclc.org/ooxml" not in settings:
            # openpyxl reports this setting as true wherever the file is silent.
            return sheets, bool(re.search(rb'fullCalcOnLoad="(1|true)', settings))
    raise Unreadable(
        "the file is no readable .xlsx workbook: it is damaged, in the strict format, or "
        "another kind of archive. Save it as an ordinary .xlsx workbook or as CSV"
    )


def _shown(cell: Any) -> str:
    """A cell as text. A whole number keeps the leading zeros of a format such as 0000."""
    value = cell.value
    if type(value) is float and not value.is_integer():
        return f"{value:.4f}" if round(value, 3) == value != round(value, 2) else f"{value:.15g}"
    if type(value) in (int, float):
        padded = set(cell.number_format) == {"0"}
        return str(int(value)).zfill(len(cell.number_format) if padded else 0)
    text = "" if value is None else str(value)
    return visible(re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), text))
