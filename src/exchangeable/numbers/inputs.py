"""Users' values, checked at the door and made exact."""

import math
import numbers
import operator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from flint import fmpq, fmpz
from sympy import Expr

from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.floats import floats_accepted
from exchangeable.numbers.parsing import exact_decimal, parse
from exchangeable.numbers.printing import brief
from exchangeable.numbers.values import Value

_TYPED_DIGITS = 12
_DEEPEST_NESTING = 100


class InexactFloat(ValueError):
    """A float that looks computed, so that the number meant is unknown."""


def to_expression(given: Any, name: str, *, infinite: bool = False) -> Expr:
    """The exact SymPy form of a user's value. `name` is what errors call it."""
    expression = _convert(given, name)
    if expression.is_commutative is False:
        raise TypeError(f"{name} must be a number, and {brief(given)} does not commute")
    if expression.is_Rational or expression.is_Symbol:
        return expression
    if infinite and expression in (sympy.oo, -sympy.oo):
        return expression
    _require_shallow(expression, name)
    if floats := expression.atoms(sympy.Float):
        expression = expression.xreplace({x: _typed_decimal(x, name) for x in floats})
    if not expression.has(sympy.Piecewise) and expression.has(
        sympy.nan, sympy.zoo, sympy.oo, -sympy.oo
    ):
        raise ValueError(f"{name} must be a finite number, got {brief(given)}")
    # SymPy can take minutes over the signs in a formula of enclosures.
    constant = expression.is_number and not expression.has(Enclosed)
    if expression.has(sympy.I) or (constant and expression.is_real is False):
        raise ValueError(f"{name} must be a real number, got {brief(given)}")
    return expression


def to_value(given: Any, name: str) -> Value:
    """A user's value as formulas compute on it."""
    if isinstance(given, fmpq):
        return given
    if type(given) in (int, Fraction):
        return fmpq(given.numerator, given.denominator)
    accepted = floats_accepted()
    if accepted and type(given) is float and math.isfinite(given):
        return fmpq(*given.as_integer_ratio())
    return (_known_value if isinstance(given, Expr) else _value)(given, name, accepted)


def _value(given: Any, name: str, _cache_key: bool) -> Value:
    try:
        return from_sympy(to_expression(given, name))
    except ZeroDivisionError:
        raise ValueError(f"{name} divides by zero: {brief(given)}") from None


# A user's function returns the same few expressions again and again.
_known_value = lru_cache(maxsize=1024, typed=True)(_value)


def _convert(given: Any, name: str) -> Expr:
    if isinstance(given, Expr):
        return given
    if isinstance(given, str):
        return parse(given)
    if isinstance(given, numbers.Rational | fmpq | fmpz) and not isinstance(given, bool):
        return sympy.Rational(int(given.numerator), int(given.denominator))
    if isinstance(given, Decimal):
        return exact_decimal(given)
    if hasattr(given, "as_atom"):
        return given.as_atom()
    if isinstance(given, numbers.Real) and not isinstance(given, bool):
        return _typed_decimal(given, name)
    raise TypeError(
        f"{name} must be a number, a SymPy expression or a string such as '3/10', "
        f"got {brief(given)} of type {type(given).__name__}"
    )


def _typed_decimal(number: Any, name: str) -> Expr:
    """The decimal that was typed to make a float."""
    is_double = getattr(number, "_prec", None) == 53 or hasattr(number, "context")
    shown = str(number)
    if is_double and float(number) == number:
        shown = repr(float(number))  # SymPy and mpmath print 0.1 + 0.2 as 0.3.
    decimal = Decimal(shown)
    # NumPy's short floats cannot hold twelve digits, so 0.33333334 was not typed.
    most = {2: 3, 4: 6}.get(getattr(number, "itemsize", 8), _TYPED_DIGITS)
    if len("".join(map(str, decimal.as_tuple().digits)).rstrip("0")) > most:
        if floats_accepted():
            return sympy.Rational(sympy.sympify(number))
        raise InexactFloat(
            f"{name} has the float {shown}, which is not a short decimal. Write it exactly, "
            "as in '1/3' or Fraction(1, 3). To check floating-point code, pass rtol=1e-9 to "
            f"verify, verify_equal or assert_stationary. As a parameter, use ex.Real({shown})"
        )
    return exact_decimal(decimal)


def _require_shallow(expression: Expr, name: str) -> None:
    level = [expression]
    for _ in range(_DEEPEST_NESTING):
        level = list({id(part): part for whole in level for part in whole.args}.values())
        if not level:
            return
    raise TooLarge(f"{name} is nested more than {_DEEPEST_NESTING} deep: simplify it first")


def to_integer(given: Any, name: str, *, least: int = 0) -> int:
    """A whole number such as a sample size. 3.0 counts as 3."""
    if isinstance(given, bool):
        raise TypeError(f"{name} must be a whole number, got {given}")
    try:
        whole = operator.index(given)
    except TypeError:
        try:
            expression = to_expression(given, name)
        except InexactFloat:
            expression = sympy.Rational(float(given)) if abs(given) < 2**53 else sympy.nan
        if not expression.is_Integer:
            raise ValueError(f"{name} must be a whole number, got {brief(given)}") from None
        whole = int(expression)
    if whole < least:
        bound = "cannot be negative" if least == 0 else f"must be at least {least}"
        raise ValueError(f"{name} {bound}, got {brief(whole)}")
    return whole


def to_count(given: Any, name: str, *, least: int = 0, or_zero: bool = False) -> int | Value:
    """A whole number, or an expression in symbols that stands for one."""
    if type(given) is int and given >= least:
        return given
    if isinstance(given, Expr | str):
        expression = to_expression(given, name)
        if expression.free_symbols:
            if expression.is_negative or expression.is_integer is False:
                raise ValueError(f"{name} must be a whole number, got {brief(given)}")
            may_be_zero = expression.is_nonnegative and not expression.is_positive
            if expression.is_Symbol and may_be_zero and not or_zero:
                raise ValueError(
                    f"{name} may be a symbol only for values of at least 1, and {given} may be 0: "
                    "declare it positive=True"
                )
            count = from_sympy(expression)
            return to_integer(count, name, least=least) if isinstance(count, fmpq) else count
    return to_integer(given, name, least=least)
