"""A table with its options applied, ready to be written in any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import sympy

from exchangeable.display.cells import Numeral, Phrase, is_whole, rounded, to_heading
from exchangeable.display.options import Options
from exchangeable.display.rewriting import over_one_denominator
from exchangeable.display.rows import Row
from exchangeable.numbers.inputs import to_value
from exchangeable.numbers.layout import has_long_run
from exchangeable.numbers.printing import brief, integer_text
from exchangeable.numbers.values import Value, is_zero


@dataclass(frozen=True)
class Column:
    header: Any
    cells: list[Any]

    @property
    def whole(self) -> bool:
        """Whole numbers line up on the right, and everything else on the left."""
        return all(cell is None or is_whole(cell) for cell in self.cells)

    def indents(self) -> list[str]:
        """For each cell, the figures whose width brings the decimal points into line."""
        if not any(isinstance(cell, Numeral) for cell in self.cells):
            return [""] * len(self.cells)
        parts = list(map(_before_the_point, self.cells))
        widest = max(parts, key=len)
        return [widest[: len(widest) - len(part)] if part else "" for part in parts]


def _before_the_point(cell: Any) -> str:
    if isinstance(cell, Numeral) and not cell.text.startswith("["):
        return cell.text.partition("e")[0].partition(".")[0]
    return integer_text(cell) if is_whole(cell) else ""


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    caption: Any
    rising: bool | None

    def typeset_with_factorials(self) -> bool:
        """As was asked, or else throughout if any formula has a long run of factors."""
        if self.rising is not None:
            return self.rising
        headings = (getattr(column.header, "parts", [column.header]) for column in self.columns)
        return any(map(has_long_run, chain(*headings, *(column.cells for column in self.columns))))


def lay_out(headers: Sequence[Any], rows: Sequence[Row], options: Options) -> Sheet:
    denominator = _given_denominator(options.shared_denominator)
    columns = []
    for place, header in enumerate(headers):
        in_body = place >= options.stub
        cells = [rounded(row[place], options.digits if in_body else None) for row in rows]
        header = rounded(header, None)
        sharing = in_body and options.shared_denominator not in (False, None)
        if sharing and (shared := over_one_denominator(cells, denominator, bool(options.rising))):
            factor, cells = shared
            header = Phrase((*_bracketed(header), " × ", *_bracketed(factor)))
        columns.append(Column(header, cells))
    return Sheet(columns, to_heading(options.caption), options.rising)


def _bracketed(operand: Any) -> tuple[Any, ...]:
    loose = isinstance(operand, sympy.Add | sympy.Rel | Phrase)
    return ("(", operand, ")") if loose else (operand,)


def _given_denominator(given: Any) -> Value | None:
    if given is None or isinstance(given, bool):
        return None
    denominator = to_value(given, "shared_denominator")
    if is_zero(denominator) is not False:
        raise ValueError(f"shared_denominator must be True or not zero, got {brief(given)}")
    return denominator
