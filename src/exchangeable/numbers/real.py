"""`Real`: a number known to lie in an interval, and the loop that narrows the interval."""

from __future__ import annotations

import hashlib
import math
import numbers
import operator
import pickle
import sys
import traceback
import uuid
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partialmethod
from itertools import islice
from typing import Any

import mpmath
import sympy
from flint import arb, fmpq
from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import Enclosed, ball_power
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.floats import note_float
from exchangeable.numbers.inputs import InexactFloat, to_expression, to_integer, to_value
from exchangeable.numbers.precision import (
    Undecided,
    bits_for,
    working_precision,
)
from exchangeable.numbers.refinement import certain_balls
from exchangeable.numbers.rounding import certain_decimal, format_ball
from exchangeable.numbers.values import Operand, Value

DEFAULT_DIGITS = 30
_LONGEST_FORMULA = 100
"""A `Real` made by more operations than this forgets them, so that long sums hold no memory."""
_Dyadic = tuple[int, int]


def _arithmetic(
    operation: Callable[[Any, Any], Any], *, reflected: bool = False
) -> Callable[[Real, Any], Real]:
    def apply(mine: Any, theirs: Any) -> Any:
        a, b = (theirs, mine) if reflected else (mine, theirs)
        return ball_power(a, b) if operation is pow and isinstance(a, arb) else operation(a, b)

    def method(self: Real, other: Any) -> Real:
        if isinstance(other, Expr) and other.free_symbols:
            return apply(self.as_atom(), other)  # type: ignore[no-any-return]
        if not _is_number(other):
            return NotImplemented  # type: ignore[no-any-return]
        real = other if isinstance(other, Real) else Real(other, self.digits)
        digits = max(self.digits, real.digits)
        with working_precision(bits_for(digits) + 32):
            found = Real.from_ball(apply(self.ball, real.ball), digits)
        found._from_float = self._from_float or real._from_float
        rational = operation is not pow or (not reflected and type(other) is int and abs(other) < 9)
        if (size := self._size + real._size) <= _LONGEST_FORMULA and rational:
            found._size, found._formula = size, lambda: apply(self.as_atom(), _expression(other))
        return found

    return method


def _is_computed(number: Any) -> bool:
    """Whether it is a float that is not a short decimal."""
    if isinstance(number, numbers.Real | sympy.Float) and not isinstance(number, numbers.Rational):
        try:
            to_expression(number, "the value of a Real")
        except InexactFloat:
            return True
    return False


def _expression(number: Any) -> Expr:
    if _is_computed(number):
        note_float()
        return sympy.Rational(sympy.sympify(number))
    return to_expression(number, "the value of a Real")


def _comparison(holds: Callable[[int, int], bool]) -> Callable[[Real, Any], bool]:
    def method(self: Real, other: Any) -> bool:
        if not _is_number(other):
            return NotImplemented  # type: ignore[no-any-return]
        answers = {holds(sign, 0) for sign in self._signs_against(other)}
        if len(answers) > 1:
            raise Undecided(
                f"cannot settle the comparison of {self} with {other}: they agree in every "
                "certain digit. Ask for more digits, or test `x in real`"
            )
        return answers.pop()

    return method


def _is_number(other: Any) -> bool:
    if isinstance(other, Expr):
        return bool(other.is_number)
    return isinstance(other, Real | numbers.Real | Decimal | fmpq)


class Real:
    """A real number with rigorous bounds. It prints certain digits only, correctly rounded.

    Arithmetic gives enclosures of the results. A comparison gives the certain answer or raises
    `Undecided`, and so do `format` and `round`. ``x in real`` asks whether x is within the bounds.

    Args:
        value: A number or a constant expression. A float that is not a short decimal is taken at
            its exact binary value.
        digits: How many significant digits to certify.

    Examples:
        >>> root = ex.Real("sqrt(2)", digits=10)
        >>> root, f"{root:.3f}", root > 1, 2 in root * root
        (1.414213562, '1.414', True, True)
    """

    __slots__ = ("_formula", "_from_float", "_size", "ball", "digits")
    ball: arb
    digits: int
    _formula: Expr | Callable[[], Expr] | None
    """What `as_atom` returns, or how to find it."""
    _from_float: bool
    """Whether it carries the rounding error of a computed float, which checks must know."""
    _size: int
    _op_priority = 10.001
    """With this, SymPy leaves ``exact * real`` to `__rmul__`, and the result is a `Real`."""

    def __init__(self, value: Any, digits: int = DEFAULT_DIGITS) -> None:
        self.digits, self._formula, self._size = to_digits(digits), None, 1
        self._from_float = value._from_float if isinstance(value, Real) else _is_computed(value)
        if isinstance(value, Real):
            self.ball = value.ball
            if value.digits == self.digits and value._size < _LONGEST_FORMULA:
                self._formula, self._size = value.as_atom, value._size + 1
        elif isinstance(value, arb):
            self.ball = value
        elif type(value) is int and value.bit_length() < 64:
            self.ball = arb(value)
        else:
            given = value if isinstance(value, fmpq) else _expression(value)
            exact = to_value(given, "the value of a Real")
            self.ball = refine(lambda: exact, self.digits).ball

    @classmethod
    def from_ball(cls, ball: arb, digits: int = DEFAULT_DIGITS) -> Real:
        """The number inside a ball of python-flint.

        Args:
            ball: A finite ``arb``.
            digits: The most digits to print.

        Examples:
            >>> import flint
            >>> ex.Real.from_ball(flint.arb(1.2342, 1e-4))
            1.234
        """
        if not ball.is_finite():
            raise ValueError(
                "the result has no finite enclosure: may a divisor be zero, or the argument of a "
                "root or a logarithm be negative?"
            )
        real = object.__new__(cls)
        real.ball, real.digits, real._formula, real._size = ball, digits, None, 1
        real._from_float = False
        return real

    @property
    def lower(self) -> Expr:
        """A rational that is certainly not above the number."""
        return to_sympy(_exact(self.ball.mid()) - _exact(self.ball.rad()))

    @property
    def upper(self) -> Expr:
        """A rational that is certainly not below the number."""
        return to_sympy(_exact(self.ball.mid()) + _exact(self.ball.rad()))

    def __contains__(self, number: Any) -> bool:
        """Whether a number may be the one enclosed."""
        return 0 in self._signs_against(number)

    def _signs_against(self, other: Any) -> set[int]:
        """The signs that self − other could have."""
        if isinstance(other, float | Expr) and sympy.sympify(other).is_infinite:
            return {-1 if other > 0 else 1}
        ball = Real(other, 2 * self.digits + 20).ball
        signs = {0} if self.ball.overlaps(ball) else set()
        if signs and isinstance(other, Real) and self._is_same(other):
            return signs
        signs |= set() if self.ball <= ball else {1}
        return signs | (set() if self.ball >= ball else {-1})

    def _is_same(self, other: Real) -> bool:
        known = self._formula is not None or other._formula is not None
        return other is self or (known and self.as_atom() == other.as_atom())

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __truediv__ = _arithmetic(operator.truediv)
    __pow__ = _arithmetic(pow)
    __rsub__ = _arithmetic(operator.sub, reflected=True)
    __rtruediv__ = _arithmetic(operator.truediv, reflected=True)
    __rpow__ = _arithmetic(pow, reflected=True)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)

    def __hash__(self) -> int:
        return hash(float(self))

    def __bool__(self) -> bool:
        return self != 0

    def _apply(self, function: Callable[[arb], arb]) -> Real:
        with working_precision(bits_for(self.digits) + 32):
            found = Real.from_ball(function(self.ball), self.digits)
        found._from_float = self._from_float
        if self._size < _LONGEST_FORMULA:
            found._size = self._size + 1
            identify(found, lambda: (function.__name__, self.as_atom()))
        return found

    def __pos__(self) -> Real:
        return self

    def __neg__(self) -> Real:
        return self * -1

    def __abs__(self) -> Real:
        return self._apply(abs)

    def sqrt(self) -> Real:
        """An enclosure of the square root.

        Examples:
            >>> ex.Real(2, digits=5).sqrt()
            1.4142
        """
        return self._apply(arb.sqrt)

    def exp(self) -> Real:
        """An enclosure of the exponential.

        Examples:
            >>> ex.Real(1, digits=5).exp()
            2.7183
        """
        return self._apply(arb.exp)

    def log(self) -> Real:
        """An enclosure of the natural logarithm.

        Examples:
            >>> ex.Real(2, digits=5).log()
            0.69315
        """
        return self._apply(arb.log)

    def __float__(self) -> float:
        return float(self.ball)

    def _rounded(self, rounding: Callable[[Fraction], Any]) -> Any:
        low, high = (rounding(Fraction(end.p, end.q)) for end in (self.lower, self.upper))
        if low != high:
            raise Undecided(f"{self} has too few certain digits for this rounding")
        return low

    def __round__(self, places: int | None = None) -> float:
        found = self._rounded(lambda end: round(end, places))
        return int(found) if places is None else float(found)

    __floor__ = partialmethod(_rounded, math.floor)
    __ceil__ = partialmethod(_rounded, math.ceil)
    __int__ = partialmethod(_rounded, math.trunc)

    def __repr__(self) -> str:
        return certain_decimal(self.ball, self.digits)

    def __format__(self, specification: str) -> str:
        """As for a Decimal, from the certain digits. More digits than are certain raise."""
        if not specification:
            return repr(self)
        if "." not in specification and specification[-1] not in "eEfFgG%":
            shown = repr(self)
            return format(shown if "/" in shown else Decimal(shown), specification)
        if "." not in specification:  # Six places, as for a float.
            specification = f"{specification[:-1]}.6{specification[-1]}"
        if (formatted := format_ball(self.ball, specification)) is None:
            raise Undecided(f"{self} has too few certain digits for the format {specification!r}")
        return formatted

    def to_mpmath(self) -> Any:
        """The midpoint as an ``mpf``.

        Examples:
            >>> ex.Real("1/4").to_mpmath()
            mpf('0.25')
        """
        return mpmath.mp.make_mpf(self._mpf_)

    def to_sympy(self) -> Expr:
        """A ``Float`` with the certain digits.

        Examples:
            >>> ex.Real("pi", digits=5).to_sympy()
            3.1416
        """
        digits = min(self.digits, self.ball.rel_accuracy_bits() * 3 // 10)
        if digits < 1:
            raise Undecided(f"{self} has no certain digit")
        return sympy.Float(self.to_mpmath(), digits)

    def evalf(self, n: int = 15) -> Expr:
        """A ``Float`` with at most n digits, all certain, as an exact answer's ``evalf`` gives.

        Examples:
            >>> ex.Real("pi").evalf(5)
            3.1416
        """
        return Real(self, n).to_sympy()

    @property
    def _mpf_(self) -> Any:
        return mpmath.libmp.from_man_exp(*_dyadic(self.ball.mid()))

    def as_atom(self) -> Expr:
        """What stands for this number in exact formulas.

        That of 1 − r is 1 minus that of r, so the two add up to exactly 1.

        Examples:
            >>> r = ex.Real("1/pi")
            >>> r.as_atom() + (1 - r).as_atom()
            1
        """
        if self._from_float:
            note_float()
        if not isinstance(self._formula, Expr):
            self._formula = self._formula() if self._formula else self._atom(uuid.uuid4().int)
        return self._formula

    def _atom(self, identity: int) -> Expr:
        identity = 0 if self.ball.is_exact() else identity
        return Enclosed(self.lower, self.upper, identity, self.digits)

    def _sympy_(self) -> Expr:
        """A Float would lose the bounds, and could be mistaken for a typed decimal."""
        # SymPy's == converts its right side and compares forms, with no hook. It would call 1/3
        # different from an enclosure of 1/3, so the comparison is made here, as if reflected.
        for frame, _ in islice(traceback.walk_stack(sys._getframe(1)), 3):
            if frame.f_code.co_name == "__eq__" and frame.f_locals.get("other") is self:
                left = frame.f_locals.get("self")
                if isinstance(left, Expr) and self.__eq__(left) is True:
                    return left
        return self.as_atom()

    def __reduce__(self) -> tuple[Any, ...]:
        middle, radius = _dyadic(self.ball.mid()), _dyadic(self.ball.rad())
        # Rational bounds of 10^−10^9 would not fit in memory, so that copy is a new unknown.
        formula = self.as_atom() if abs(radius[1]) + abs(middle[1]) < 10**6 else None
        return _restore, (middle, radius, self.digits, formula)


def _restore(middle: _Dyadic, radius: _Dyadic, digits: int, formula: Expr | None) -> Real:
    real = Real.from_ball(arb(middle, radius), digits)
    real._formula = formula
    return real


def identify(real: Real, definition: Callable[[], Hashable]) -> None:
    """Make a `Real` equal to any other with these bounds and this definition, as of a like fit."""

    def atom() -> Expr:
        return real._atom(int(hashlib.sha256(pickle.dumps(definition())).hexdigest()[:32], 16))

    real._formula = atom


def _dyadic(point: arb) -> _Dyadic:
    mantissa, exponent = point.man_exp()
    return int(mantissa), int(exponent)


def _exact(point: arb) -> fmpq:
    mantissa, exponent = _dyadic(point)
    require("This bound, as a rational,", "Use .log() or .to_mpmath()", bits=abs(exponent))
    return mantissa * fmpq(2) ** exponent


def to_operand(given: Any, name: str) -> Value:
    """What a user's function returned. A truth value counts as 0 or 1, and a `Real` is a ball."""
    if isinstance(given, Real):
        if given._from_float:
            note_float()
        return given.ball
    if type(given) is int or type(given).__name__ in ("bool", "BooleanTrue", "BooleanFalse"):
        return fmpq(given if type(given) is int else int(bool(given)))
    return to_value(given, name)


def to_digits(given: Any) -> int:
    digits = to_integer(given, "digits", least=1)
    require("This precision", "Ask for fewer digits", bits=200 * bits_for(digits))
    return digits


def refine(compute: Callable[[], Operand], digits: int = DEFAULT_DIGITS, **options: Any) -> Real:
    """`refine_all` for one result."""
    real: Real = refine_all(lambda: [compute()], digits, **options)[0]
    return real


def refine_all(compute: Callable[[], Sequence[Operand]], digits: int, **options: Any) -> list[Any]:
    """The results of `certain_balls`, with its options, as `Real`s or SymPy's infinities."""
    return [
        Real.from_ball(ball, digits) if ball.is_finite() else sympy.sympify(float(ball))
        for ball in certain_balls(compute, digits, **options)
    ]
