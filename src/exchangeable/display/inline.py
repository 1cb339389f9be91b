"""Any result as a formula for a line of LaTeX."""

import re
from collections.abc import Mapping
from typing import Any

import sympy

from exchangeable.display.cells import rounded, to_cell
from exchangeable.display.notation import LatexNotation
from exchangeable.display.tabular import Table
from exchangeable.numbers import printing


def latex(x: Any) -> str:
    r"""Any result as LaTeX for mathematics mode, in the notation of the tables.

    Rising factorials are $(x)_m = x(x + 1)\cdots(x + m - 1)$, and falling ones
    $x^{\underline{m}} = x(x - 1)\cdots(x - m + 1)$. A law, a prediction, a fit or a report
    becomes an `array`. The result has no dollar signs, and needs only amsmath.

    Args:
        x: A formula, number, partition, model or other result, or a list or dictionary of them.

    Examples:
        >>> print(ex.latex(ex.Ewens(theta).eppf([5])))
        \frac{24 \theta}{\left(\theta\right)_{5}}
        >>> print(ex.latex(ex.Carnap(t, lam).rule[0]))
        \frac{n_{j} + \lambda/t}{n + \lambda}
    """
    if isinstance(x, sympy.Basic | sympy.MatrixBase):
        return printing.latex(x)
    if written := getattr(x, "_repr_latex_", lambda: None)():
        return str(written).strip("$").removeprefix(r"\displaystyle ").replace("align*", "aligned")
    if isinstance(x, Table) or hasattr(x, "table"):
        return _array(x if isinstance(x, Table) else x.table())
    if hasattr(x, "cdf"):
        raise TypeError("x is a law with no short name: typeset its .pdf(x), .cdf(x) or a moment")
    if isinstance(x, Mapping):
        pairs = (f"{latex(key)}: {latex(value)}" for key, value in x.items())
        return rf"\left\{{{', '.join(pairs)}\right\}}"
    if isinstance(cell := to_cell(x), tuple):
        return rf"\left({', '.join(map(latex, cell))}\right)"
    return _in_mathematics(LatexNotation().cell(rounded(cell, None)))


def _array(table: Table) -> str:
    sheet = table._sheet({})
    notation = LatexNotation(sheet.typeset_with_factorials())
    columns = [[notation.heading(x.header), *map(notation.cell, x.cells)] for x in sheet.columns]
    header, *rows = (" & ".join(map(_in_mathematics, row)) for row in zip(*columns, strict=True))
    body = (r" \\[2ex] " if any(r"\frac" in row for row in rows) else r" \\ ").join(rows)
    return rf"\begin{{array}}{{{'l' * len(columns)}}} {header} \\ \hline {body} \end{{array}}"


def _in_mathematics(cell: str) -> str:
    """Text with formulas between dollar signs, turned inside out."""
    pieces = re.split(r"(?<!\\)\$", cell)
    return "".join(
        piece if place % 2 or not piece or piece.isdecimal() else rf"\text{{{piece}}}"
        for place, piece in enumerate(pieces)
    )
