"""A sheet as plain text, Markdown, HTML, CSV or JSON."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import sympy

from exchangeable.display.notation import (
    HtmlNotation,
    MarkdownNotation,
    Notation,
    TerminalNotation,
)
from exchangeable.display.sheet import Column, Sheet


def write_text(sheet: Sheet) -> str:
    notation = TerminalNotation(bool(sheet.rising))
    columns = [_padded(column, notation) for column in sheet.columns]
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    lines.insert(1, "  ".join("-" * _width(column[0]) for column in columns))
    return _joined(lines if sheet.caption is None else [notation.cell(sheet.caption), *lines])


def write_markdown(sheet: Sheet) -> str:
    notation = MarkdownNotation(sheet.typeset_with_factorials())
    columns = [_padded(column, notation, least=3) for column in sheet.columns]
    for column, written in zip(sheet.columns, columns, strict=True):
        dashes = "-" * (_width(written[0]) - 1)
        written.insert(1, f"{dashes}:" if column.whole else f":{dashes}")
    lines = [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]
    if sheet.caption is not None:
        lines += ["", f"Table: {notation.heading(sheet.caption)}"]
    return _joined(lines)


def _padded(column: Column, notation: Notation, least: int = 1) -> list[str]:
    written = [notation.heading(column.header)] + [
        " " * len(indent) + notation.cell(cell)
        for indent, cell in zip(column.indents(), column.cells, strict=True)
    ]
    widths = list(map(_width, written))
    widest, whole = max(least, *widths), column.whole
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if whole else cell + gap for cell, gap in zip(written, gaps, strict=True)]


def _width(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    visible = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)


def write_html(sheet: Sheet) -> str:
    notation = HtmlNotation(sheet.typeset_with_factorials())
    headers, columns = [], []
    for column in sheet.columns:
        style = f'style="text-align: {"right" if column.whole else "left"}"'
        headers.append(f"<th {style}>{notation.cell(column.header)}</th>")
        indents = ("&#8199;" * len(indent) for indent in column.indents())
        cells = zip(indents, map(notation.cell, column.cells), strict=True)
        columns.append([f"<td {style}>{indent}{cell}</td>" for indent, cell in cells])
    # The classes keep a notebook from typesetting the dollar signs in users' text.
    lines = ['<table class="tex2jax_ignore mathjax_ignore">']
    if sheet.caption is not None:
        lines.append(f"<caption>{notation.cell(sheet.caption)}</caption>")
    lines += [f"<thead><tr>{''.join(headers)}</tr></thead>", "<tbody>"]
    lines += [f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True)]
    # Character references make the fragment independent of its page's encoding.
    return _joined([*lines, "</tbody>", "</table>"]).encode("ascii", "xmlcharrefreplace").decode()


def write_csv(sheet: Sheet) -> str:
    notation = Notation(bool(sheet.rising))
    columns = [[column.header, *column.cells] for column in sheet.columns]
    lines = []
    for row in zip(*columns, strict=True):
        line = io.StringIO()
        # The writer quotes a carriage return only if its own line ending has one.
        csv.writer(line).writerow([_inert(cell, notation.cell(cell)) for cell in row])
        lines.append(line.getvalue().removesuffix("\r\n"))
    return _joined(lines)


def _inert(cell: Any, written: str) -> str:
    """A spreadsheet runs any field that starts like a formula."""
    if not re.match(r"[\t\r]|\s*[=+\-@]", written):
        return written
    if not isinstance(cell, str) and re.fullmatch(r"-[\d./]+(e[+-]?\d+)?", written):
        return written
    return f"({written})" if isinstance(cell, sympy.Basic) else f"'{written}"


def write_json(exact: Sheet, rounded: Sheet | None) -> str:
    notation = Notation(bool(exact.rising))

    def strings(cells: Iterable[Any]) -> list[Any]:
        return [cell if isinstance(cell, bool | None) else notation.cell(cell) for cell in cells]

    def rows(sheet: Sheet) -> list[list[Any]]:
        columns = (column.cells for column in sheet.columns)
        return [strings(row) for row in zip(*columns, strict=True)]

    document: dict[str, Any] = {}
    if exact.caption is not None:
        document["caption"] = notation.cell(exact.caption)
    document["columns"] = strings(column.header for column in exact.columns)
    document["rows"] = rows(exact)
    if rounded is not None:
        document["rounded"] = rows(rounded)
    return json.dumps(document, ensure_ascii=False) + "\n"


def _joined(lines: Sequence[str]) -> str:
    return "\n".join(lines) + "\n"
