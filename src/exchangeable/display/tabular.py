"""`Table`: exact values in rows and columns, written out in the format that is asked for."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from exchangeable.display import figures
from exchangeable.display.cells import to_heading
from exchangeable.display.files import replace_file
from exchangeable.display.formats import (
    write_csv,
    write_html,
    write_json,
    write_markdown,
    write_text,
)
from exchangeable.display.frames import to_frame
from exchangeable.display.latex import write_latex
from exchangeable.display.options import Options
from exchangeable.display.preview import preview
from exchangeable.display.rows import Row, Rows, listed
from exchangeable.display.sheet import Sheet, lay_out
from exchangeable.numbers.inputs import to_integer

FORMATS_BY_SUFFIX = {
    ".tex": "latex",
    ".md": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".json": "json",
    ".txt": "text",
}


class Table:
    """Rows of cells under headers. A string is text, and a SymPy expression is mathematics.

    The options may be given here, or to any method that writes the table.

    Args:
        columns: The headers. A header may be a list that mixes text with SymPy expressions.
        rows: The rows. An iterator is read only as far as needed.
        length: How many rows an iterator has.

    Keyword Args:
        digits: Round numbers correctly to this many significant digits. By default they are exact.
        rising: Whether to write runs of factors as rising and falling factorials. By default,
            in LaTeX, Markdown and HTML if a run is long or the table too wide.
        shared_denominator: Move each column's least common denominator into its header.
            An expression is used as the denominator instead.
        caption: Text, or a list of text and expressions.
        label: The key for LaTeX's references.
        longtable: Whether LaTeX may break the table across pages. By default, if it is longer
            than one.
        headers: Other headers, one for each column.
        stub: How many leading columns name the rows. They are never rounded or rescaled.

    Examples:
        >>> ex.Table([n, "new"], [[i, theta / (theta + i)] for i in (1, 2)])
        n  new
        -  -----------------
        1  theta/(theta + 1)
        2  theta/(theta + 2)
    """

    _of_laws = False

    def __init__(
        self,
        columns: Iterable[Any],
        rows: Iterable[Iterable[Any]],
        *,
        length: int | None = None,
        **options: Any,
    ) -> None:
        self._columns = tuple(map(to_heading, listed(columns, "columns")))
        if not self._columns:
            raise ValueError("columns is empty: a table needs at least one header")
        length = None if length is None else to_integer(length, "length")
        self._rows = Rows(rows, len(self._columns), length)
        self._options = Options()
        self._apply(options)

    def _apply(self, options: dict[str, Any]) -> None:
        self._options = self._options.updated(options)
        if options.get("headers") is not None:
            headers = tuple(map(to_heading, listed(options["headers"], "headers")))
            if len(headers) != len(self._columns):
                raise ValueError(
                    f"headers needs one entry for each of {len(self._columns)} columns, "
                    f"got {len(headers)}"
                )
            self._columns = headers

    @property
    def columns(self) -> tuple[Any, ...]:
        """The headers.

        Examples:
            >>> ex.Ewens(1).species(2).table().columns
            ('species', 'probability')
        """
        return self._columns

    @property
    def rows(self) -> tuple[Row, ...]:
        """Every row, with its values as they were before any rounding.

        Examples:
            >>> ex.Ewens(1).species(2).table().rows
            ((1, 1/2), (2, 1/2))
        """
        return tuple(self._rows.all())

    def __len__(self) -> int:
        return len(self._rows.all()) if self._rows.length is None else self._rows.length

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.all())

    def with_options(self, **options: Any) -> Table:
        """The same table with other options.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> ex.Ewens(1).species(2).table().with_options(headers=['k', 'p']).columns
            ('k', 'p')
        """
        table = copy.copy(self)
        table._apply(options)
        return table

    def head(self, count: int = 10) -> Table:
        """The first rows. The others are not computed.

        Args:
            count: How many rows.

        Examples:
            >>> ex.Ewens(1).species(3).table().head(1).rows
            ((1, 1/3),)
        """
        table = copy.copy(self)
        table._rows = Rows(self._rows.first(to_integer(count, "count")), len(self._columns), None)
        return table

    def _sheet(self, options: dict[str, Any]) -> Sheet:
        table = self.with_options(**options)
        return lay_out(table._columns, table._rows.all(), table._options)

    def to_latex(self, **options: Any) -> str:
        r"""A booktabs table that fits the page, inside a float if it has a caption or a label.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> print(ex.Table([theta], [[theta**2]]).to_latex())
            \begin{tabular}{l} % needs amsmath, booktabs
            \toprule
            $\theta$ \\
            \midrule
            $\theta^{2}$ \\
            \bottomrule
            \end{tabular}
        """
        chosen = self._options.updated(options)
        return write_latex(self._sheet(options), chosen)

    def to_markdown(self, **options: Any) -> str:
        """A pipe table, with formulas between dollar signs.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> print(ex.Ewens(1).species(2).table().to_markdown())
            | species | probability |
            | ------: | :---------- |
            |       1 | 1/2         |
            |       2 | 1/2         |
        """
        return write_markdown(self._sheet(options))

    def to_html(self, **options: Any) -> str:
        """A ``<table>`` element that needs no script or style sheet.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> "<i>t</i><sup>2</sup>" in ex.Table(["x"], [[t**2]]).to_html()
            True
        """
        return write_html(self._sheet(options))

    def to_csv(self, **options: Any) -> str:
        """Comma-separated values. Text that a spreadsheet would run gets a leading apostrophe.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> ex.Ewens(1).species(2).table().to_csv(digits=2).split()
            ['species,probability', '1,0.50', '2,0.50']
        """
        return write_csv(self._sheet(options))

    def to_text(self, **options: Any) -> str:
        """Aligned columns for a terminal, with every row in full.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> print(ex.Ewens(1).species(2).table().to_text())
            species  probability
            -------  -----------
                  1  1/2
                  2  1/2
        """
        return write_text(self._sheet(options))

    def to_json(self, **options: Any) -> str:
        """``columns`` and ``rows`` as exact strings. With `digits`, ``rounded`` is added.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> print(ex.Ewens(1).species(2).table().to_json())
            {"columns": ["species", "probability"], "rows": [["1", "1/2"], ["2", "1/2"]]}
        """
        table = self.with_options(**options).with_options(shared_denominator=False)
        rounded = None if table._options.digits is None else table._sheet({})
        return write_json(table._sheet({"digits": None}), rounded)

    def to_pandas(self, **options: Any) -> Any:
        """A DataFrame of the exact values, or with `digits` of floats.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> ex.Ewens(1).species(2).table().to_pandas(digits=3)["probability"].tolist()
            [0.5, 0.5]
        """
        rounding = self._options.updated(options).digits is not None
        return to_frame(self._sheet(options), self._rows.all(), rounding)

    def save(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Write the format that the suffix names. If that fails, an existing file is kept.

        Args:
            path: A file that ends in .tex, .md, .csv, .html, .json or .txt.
            **options: Those of `Table`.

        Examples:
            >>> ex.Ewens(1).species(2).table().save("species.tex", caption="Species among two")
        """
        format_name = FORMATS_BY_SUFFIX.get(Path(path).suffix.lower())
        if format_name is None:
            raise ValueError(
                f"path must end in one of {', '.join(FORMATS_BY_SUFFIX)}, got {os.fspath(path)!r}"
            )
        replace_file(path, getattr(self, f"to_{format_name}")(**options))

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draw each column against the first, and return the Matplotlib ``Axes``.

        The laws of `compare` become groups of bars, and a grid of numbers becomes curves.

        Args:
            ax: The axes to draw on.
            **style: Goes to ``Axes.bar`` or ``Axes.plot``. For bars, `top` is as in `ex.plot.pmf`.

        Examples:
            >>> ex.compare([ex.Laplace(5), ex.Ewens(2)], 6, "species").plot().get_xlabel()
            'species'
        """
        return figures.columns(self._columns, self._rows.all(), self._of_laws, ax, **style)

    def __str__(self) -> str:
        return self.to_text().removesuffix("\n")

    def __repr__(self) -> str:
        sheet, omitted = preview(self._columns, self._rows, self._options)
        return (write_text(sheet) + omitted).removesuffix("\n")

    def _repr_html_(self) -> str:
        sheet, omitted = preview(self._columns, self._rows, self._options, typeset=True)
        return write_html(sheet) + (f"<p>{omitted}</p>" if omitted else "")
