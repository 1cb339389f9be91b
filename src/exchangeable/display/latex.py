"""A sheet as a booktabs table that fits the page."""

import math
from typing import NamedTuple

from exchangeable.display.breaking import broken, width
from exchangeable.display.notation import LatexNotation
from exchangeable.display.options import Options
from exchangeable.display.sheet import Column, Sheet

# The standard article class, in points. A bare tabular is indented like a paragraph.
_LINE, _ROOM, _PAGE = 345, 328, 480
_GAP = 12
# Rather than make a column narrower than this, the table continues below.
_NARROWEST = 90
# A fraction of so many figures may be broken, and its lines are then of full size.
_LONG_FRACTION = 80


class _Written(NamedTuple):
    """A column's header and cells in LaTeX, and their widths."""

    cells: list[str]
    widths: list[float]
    alignment: str

    @property
    def width(self) -> float:
        return max(self.widths)


def write_latex(sheet: Sheet, options: Options) -> str:
    notation = LatexNotation(sheet.typeset_with_factorials())
    columns = _written(sheet, notation)
    if sheet.rising is None and sum(column.width + _GAP for column in columns) > _ROOM:
        columns = _written(sheet, notation := LatexNotation(factorials=True))
    caption = ""
    if sheet.caption is not None or options.label is not None:
        caption = rf"\caption{{{notation.heading(sheet.caption)}}}"
        caption += "" if options.label is None else rf"\label{{{options.label}}}"

    panels = [_fitted(panel) for panel in _panels(columns, max(options.stub, 1))]
    longtable = options.longtable
    if longtable is None:
        longtable = sum(height for _, _, height in panels) > _PAGE
    needs = "% needs amsmath, booktabs" + (", longtable" if longtable else "")
    if not (caption + "".join(cell for column in columns for cell in column.cells)).isascii():
        needs += "; XeLaTeX or LuaLaTeX, with fontspec and a font that has its characters"

    lines: list[str] = []
    for alignment, (header, *rows), _ in panels:
        head = [r"\toprule", header, r"\midrule"]
        if longtable:
            # Every longtable takes a number, and these are parts of one table.
            first = [caption + r" \\", *head, r"\endfirsthead"] if caption and not lines else []
            lines += [r"\addtocounter{table}{-1}"] if lines else []
            lines += [rf"\begin{{longtable}}{{{alignment}}} {needs}", *first, *head]
            lines += [r"\endhead", r"\bottomrule", r"\endfoot", *rows, r"\end{longtable}"]
        else:
            lines += [r"\par\medskip"] if lines else []
            lines += [rf"\begin{{tabular}}{{{alignment}}} {needs}", *head, *rows]
            lines += [r"\bottomrule", r"\end{tabular}"]
    if caption and not longtable:
        opening = [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip"]
        lines = [*opening, *lines, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _written(sheet: Sheet, notation: LatexNotation) -> list[_Written]:
    bodies = [_cells(column, notation) for column in sheet.columns]
    fractions = (cell for body in bodies for cell in body if r"\frac" in cell)
    if any(r"\displaystyle" in cell or len(cell) > _LONG_FRACTION for cell in fractions):
        bodies = [[_large(cell) for cell in body] for body in bodies]
    columns = []
    for column, body in zip(sheet.columns, bodies, strict=True):
        cells = [notation.heading(column.header), *body]
        columns.append(_Written(cells, list(map(width, cells)), "r" if column.whole else "l"))
    return columns


def _cells(column: Column, notation: LatexNotation) -> list[str]:
    return [
        (rf"\phantom{{${indent}$}}" if indent else "") + notation.cell(cell)
        for indent, cell in zip(column.indents(), column.cells, strict=True)
    ]


def _large(cell: str) -> str:
    """Beside formulas, a fraction of numbers has their size."""
    return cell.replace(r"$\frac", r"$\displaystyle \frac").replace(
        r"$-\frac", r"$\displaystyle -\frac"
    )


def _panels(columns: list[_Written], stub: int) -> list[list[_Written]]:
    """As many columns as fit, and then the stub again with the next ones."""
    panels = [columns[: stub + 1]]
    for column in columns[stub + 1 :]:
        if sum(_least_width(x) + _GAP for x in [*panels[-1], column]) > _ROOM:
            panels.append(columns[:stub])
        panels[-1].append(column)
    return panels


def _least_width(column: _Written) -> float:
    """Words wrap well. A formula or a decimal is kept on one line if that line can be found."""
    pairs = zip(column.cells, column.widths, strict=True)
    formulas = (wide for cell, wide in pairs if cell.startswith(("$", r"\phantom")))
    return min(column.width, _ROOM, max(_NARROWEST, max(formulas, default=0)))


def _fitted(panel: list[_Written]) -> tuple[str, list[str], float]:
    """The columns' alignment, the rows, and their height. Wide columns share what others leave."""
    room = _ROOM - _GAP * len(panel)
    widths = sorted(column.width for column in panel)
    cap = max((room - sum(widths[:i])) / (len(panel) - i) for i in range(len(panel)))
    cap = max(cap, _NARROWEST / 3)
    alignment = "".join(
        rf"p{{{cap / _LINE:.3f}\linewidth}}" if column.width > cap else column.alignment
        for column in panel
    )
    # \raggedright takes over \\, so the rows end in its other name.
    end = r" \tabularnewline" if widths[-1] > cap else r" \\"
    rows, height = [], 0.0
    for row in zip(*(zip(x.cells, x.widths, strict=True) for x in panel), strict=True):
        cells, lines, breaks = [], 1, 0
        for cell, wide in row:
            if r"\\" in cell:
                breaks = max(breaks, cell.count(r"\\"))
            if wide > cap:
                lines = max(lines, math.ceil(1.3 * wide / cap))
            cells.append(rf"\raggedright\lineskip=3pt {broken(cell, cap)}" if wide > cap else cell)
        rows.append(" & ".join(cells) + end)
        height += (lines + breaks) * (
            31 if r"\displaystyle" in rows[-1] else 19 if r"\frac" in rows[-1] else 12
        )
    if any(r"\frac" in row for row in rows):
        # Without more space, the fractions of neighbouring rows touch.
        rows[1:-1] = [row + r" \addlinespace" for row in rows[1:-1]]
    return alignment, rows, height + 2 * _GAP
