"""How one cell is written in each format."""

import copy
import html
import re
from typing import Any

import sympy
from sympy import Expr

from exchangeable.display.cells import Numeral, Phrase, Title, is_whole
from exchangeable.display.escaping import markdown_text
from exchangeable.display.printers import Html, Plain
from exchangeable.numbers.characters import latex_text, one_line
from exchangeable.numbers.printing import Latex, Products, integer_text, latex_decimal, text
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.set_partition import SetPartition

_LONE_LETTER = re.compile(r"(?<![\w&#])[^\W\d_](?![^\W\d_])")
_BAR, _LESS = r"\vert ", r"\lt "


class Notation:
    """Plain text, with formulas in SymPy's syntax."""

    printer: type[Products] = Plain

    def __init__(self, factorials: bool = False) -> None:
        self._printer = self.printer(factorials)

    def cell(self, cell: Any) -> str:
        if is_whole(cell):
            return self.numeral(integer_text(cell))
        if isinstance(cell, Numeral):
            return self.numeral(cell.text)
        if isinstance(cell, sympy.Rational):
            return self.rational(cell)
        if isinstance(cell, Abundances | SetPartition):
            return self.partition(cell)
        if isinstance(cell, bool | sympy.logic.boolalg.BooleanAtom):
            return "yes" if cell else "no"
        if isinstance(cell, sympy.Basic):
            return self.mathematics(self._printer.doprint(cell))
        if isinstance(cell, tuple):
            return f"({', '.join(map(self.cell, cell))})"
        if isinstance(cell, Phrase):
            return "".join(map(self.cell, cell.parts))
        if isinstance(cell, Title):
            return self.title(cell)
        return "" if cell is None else self.words(str(cell))

    def heading(self, heading: Any) -> str:
        return self.cell(heading)

    def title(self, title: Title) -> str:
        return self.words(str(title))

    def words(self, words: str) -> str:
        return words

    def numeral(self, numeral: str) -> str:
        return numeral

    def rational(self, number: Expr) -> str:
        return text(number)

    def partition(self, partition: Abundances | SetPartition) -> str:
        return str(partition)

    def mathematics(self, formula: str) -> str:
        return formula


class TerminalNotation(Notation):
    def words(self, words: str) -> str:
        return one_line(words)

    def mathematics(self, formula: str) -> str:
        return one_line(formula)


class LatexNotation(Notation):
    printer = Latex
    fraction_style = r"\displaystyle "

    def heading(self, heading: Any) -> str:
        """Mathematics in a line of text, with θ = 1/2 as one formula."""
        inline = copy.copy(self)
        inline._printer = Latex(self._printer.factorials, inline=True)
        return re.sub(r"(?<!\\)\$ = (?:\$|(\d+)$)", _after_equals, inline.cell(heading))

    def title(self, title: Title) -> str:
        return self.mathematics(title.latex)

    def words(self, words: str) -> str:
        return latex_text(words)

    def numeral(self, numeral: str) -> str:
        if numeral.isdecimal():
            return numeral
        return "$" + latex_decimal(numeral).replace("+/-", r"\pm") + "$"

    def rational(self, number: Expr) -> str:
        return f"${self._printer._print_Rational(number)}$"

    def partition(self, partition: Abundances | SetPartition) -> str:
        return f"${partition._latex()}$"

    def mathematics(self, formula: str) -> str:
        style = self.fraction_style if r"\frac" in formula else ""
        return f"${style}{formula}$"


def _after_equals(found: re.Match[str]) -> str:
    return f" = {found[1]}$" if found[1] else " = "


class MarkdownNotation(LatexNotation):
    """Formulas between dollar signs, and the rest as text that reads well unrendered."""

    fraction_style = ""
    numeral = Notation.numeral
    rational = Notation.rational
    partition = Notation.partition

    def words(self, words: str) -> str:
        return markdown_text(words)

    def mathematics(self, formula: str) -> str:
        # Pandoc takes no space before the closing dollar sign.
        return f"${formula.replace('|', _BAR).replace('<', _LESS).strip()}$"


class FigureNotation(MarkdownNotation):
    """Matplotlib's labels, with formulas between dollar signs."""

    def title(self, title: Title) -> str:
        return _LONE_LETTER.sub(r"$\g<0>$", self.words(title))

    def words(self, words: str) -> str:
        # A legend would drop a label that starts with an underscore.
        return " " * words.startswith("_") + one_line(words).replace("$", r"\$")

    mathematics = LatexNotation.mathematics


class HtmlNotation(Notation):
    printer = Html

    def title(self, title: Title) -> str:
        return _LONE_LETTER.sub(r"<i>\g<0></i>", self.words(title))

    def words(self, words: str) -> str:
        return html.escape(words)
