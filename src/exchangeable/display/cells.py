"""What a table holds, and the correct rounding of its numbers."""

import numbers
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import sympy
from flint import arb, fmpq, fmpz

from exchangeable.numbers.characters import GREEK
from exchangeable.numbers.parsing import exact_decimal
from exchangeable.numbers.real import Real
from exchangeable.numbers.rounding import (
    certain_decimal,
    decimal_text,
    round_ball,
    round_rational,
)
from exchangeable.numbers.symbols import BY_NAME
from exchangeable.partitions.abundances import Abundances
from exchangeable.partitions.set_partition import SetPartition

# A count of 15,609 stays whole under digits=3, and the 30th Bell number does not.
_LARGEST_KEPT_WHOLE = 10**15
_WHOLE = (int, sympy.Integer)


@dataclass(frozen=True)
class Numeral:
    """A decimal that is ready to print, such as 0.125 or 1.25e-9."""

    text: str


@dataclass(frozen=True)
class Phrase:
    """Text and mathematics that run on, as in a caption."""

    parts: tuple[Any, ...]


class Title(str):
    """A model's name as text, which LaTeX sets as mathematics."""

    latex: str


def to_cell(given: Any) -> Any:
    """Other libraries' numbers become Python's or SymPy's, and lists become tuples."""
    if isinstance(given, sympy.Basic | str | int | None):
        return given
    if isinstance(given, tuple | list):
        return tuple(map(to_cell, given))
    if isinstance(given, numbers.Integral | fmpz):
        return int(given)
    if isinstance(given, numbers.Rational | fmpq):
        return sympy.Rational(int(given.numerator), int(given.denominator))
    if isinstance(given, arb):
        return Real(given)
    if isinstance(given, numbers.Real):
        return given
    return to_cell(given.tolist()) if hasattr(given, "__array_interface__") else given


def to_heading(given: Any) -> Any:
    """A header or a caption. A list mixes text with mathematics."""
    return Phrase(to_cell(given)) if isinstance(given, list) else to_cell(given)


def as_symbol(name: Any) -> Any:
    """A name such as n, n_j or theta as a symbol, and any other as it is."""
    if isinstance(name, str) and (
        name in GREEK or re.fullmatch(r"lam(da)?|[^\W\d](_\w|\d)?", name)
    ):
        return BY_NAME.get(name) or sympy.Symbol(name)
    return name


def is_whole(cell: Any) -> bool:
    return isinstance(cell, _WHOLE) and type(cell) is not bool


def rounded(cell: Any, digits: int | None) -> Any:
    """A number to this many significant digits. With None, only inexact ones become numerals."""
    if is_whole(cell):
        if digits is None or abs(int(cell)) < _LARGEST_KEPT_WHOLE:
            return cell
        return _rational(int(cell), 1, digits)
    if isinstance(cell, Abundances | SetPartition):
        return cell
    if isinstance(cell, sympy.Rational):
        return cell if digits is None else _rational(cell.p, cell.q, digits)
    if isinstance(cell, Real):
        return _enclosure(cell.ball, digits) if digits else Numeral(repr(cell))
    if isinstance(cell, sympy.Float):
        return _float(cell, digits)
    if isinstance(cell, sympy.Expr):
        return _constant(cell, digits) if digits and cell.is_number else cell
    if isinstance(cell, numbers.Real | Decimal) and not isinstance(cell, bool):
        return _float(cell, digits)
    if isinstance(cell, tuple):
        return tuple(rounded(part, digits) for part in cell)
    return cell


def _rational(p: int, q: int, digits: int) -> Numeral:
    return Numeral(decimal_text(round_rational(fmpq(int(p), int(q)), digits)))


def _enclosure(ball: arb, digits: int) -> Numeral:
    # A ball around 0.15 rounds to neither 0.1 nor 0.2, but one more digit is certain.
    decimal = round_ball(ball, digits) or round_ball(ball, digits + 1)
    return Numeral(decimal_text(decimal) if decimal else certain_decimal(ball, digits))


def _constant(constant: sympy.Expr, digits: int) -> Any:
    try:
        return _enclosure(Real(constant, digits + 20).ball, digits)
    except ValueError:
        return constant  # Infinity, or a function with no rigorous enclosure.


def _float(number: Any, digits: int | None) -> Any:
    """A float stands for the decimal that it prints as. Zeros pad it to 15 digits at most."""
    decimal = Decimal(str(number))
    if not decimal.is_finite():
        return sympy.nan if decimal.is_nan() else sympy.oo * (1 if decimal > 0 else -1)
    if digits is None:
        return Numeral(str(number).lower())
    exact = exact_decimal(decimal)
    return _rational(exact.p, exact.q, min(digits, max(15, len(decimal.as_tuple().digits))))
