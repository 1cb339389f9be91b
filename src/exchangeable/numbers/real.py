"""`Real`: a number known to lie in an interval, and the loop that narrows the interval."""

from __future__ import annotations

import contextlib
import numbers
import operator
import uuid
from collections.abc import Callable, Sequence
from decimal import MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from flint import arb, fmpq
from sympy import Expr

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.cancellation import cancel_factorials
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import InexactFloat, to_integer, to_value
from exchangeable.numbers.precision import Undecided, bits_for, exactly, working_precision
from exchangeable.numbers.rounding import certain_decimal
from exchangeable.numbers.values import Operand, Ratio, Value, enclose

DEFAULT_DIGITS = 30
_Dyadic = tuple[int, int]


def _arithmetic(operation: Callable[[arb, arb], arb]) -> Callable[[Real, Any], Real]:
    def method(self: Real, other: Any) -> Real:
        if isinstance(other, Expr) and other.free_symbols:
            return operation(self.as_atom(), other)  # type: ignore[return-value]
        if not _is_number(other):
            return NotImplemented  # type: ignore[no-any-return]
        other = other if isinstance(other, Real) else Real(other, self.digits)
        digits = max(self.digits, other.digits)
        with working_precision(bits_for(digits) + 32):
            return Real.from_ball(operation(self.ball, other.ball), digits)

    return method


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
    """A real number with rigorous bounds `lower` and `upper`. It prints certain digits only.

    ``Real(x)`` encloses any number or constant expression. A float that is not a short decimal
    is taken at its exact binary value.
    """

    __slots__ = ("_identity", "ball", "digits")
    ball: arb
    digits: int
    _identity: int | None

    def __init__(self, value: Any, digits: int = DEFAULT_DIGITS) -> None:
        self.digits, self._identity = to_digits(digits), None
        if isinstance(value, Real | arb):
            self.ball = value.ball if isinstance(value, Real) else value
            return
        try:
            exact = to_value(value, "the value of a Real")
        except InexactFloat:
            if not isinstance(value, numbers.Real | sympy.Float):
                raise
            exact = to_value(sympy.Rational(sympy.sympify(value)), "the value of a Real")
        self.ball = refine(lambda: exact, self.digits).ball

    @classmethod
    def from_ball(cls, ball: arb, digits: int = DEFAULT_DIGITS) -> Real:
        if not ball.is_finite():
            raise ValueError("the result has no finite enclosure: is a divisor zero?")
        real = object.__new__(cls)
        real.ball, real.digits, real._identity = ball, digits, None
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
        if other is self:
            return {0}
        if isinstance(other, float | Expr) and sympy.sympify(other).is_infinite:
            return {-1 if other > 0 else 1}
        ball = Real(other, 2 * self.digits + 20).ball
        signs = {0} if self.ball.overlaps(ball) else set()
        signs |= set() if self.ball <= ball else {1}
        return signs | (set() if self.ball >= ball else {-1})

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __truediv__ = _arithmetic(operator.truediv)
    __pow__ = _arithmetic(operator.pow)
    __rsub__ = _arithmetic(lambda a, b: b - a)
    __rtruediv__ = _arithmetic(lambda a, b: b / a)
    __rpow__ = _arithmetic(lambda a, b: b**a)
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
            return Real.from_ball(function(self.ball), self.digits)

    def __neg__(self) -> Real:
        return self._apply(operator.neg)

    def __abs__(self) -> Real:
        return self._apply(abs)

    def sqrt(self) -> Real:
        return self._apply(arb.sqrt)

    def exp(self) -> Real:
        return self._apply(arb.exp)

    def log(self) -> Real:
        return self._apply(arb.log)

    def __float__(self) -> float:
        return float(self.ball)

    def __round__(self, places: int | None = None) -> float:
        low, high = (round(Fraction(end.p, end.q), places) for end in (self.lower, self.upper))
        if low != high:
            raise Undecided(f"{self} has too few certain digits for this rounding")
        return int(low) if places is None else float(low)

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
        low, high = (format(_decimal(end), specification) for end in (self.lower, self.upper))
        if low != high:
            raise Undecided(f"{self} has too few certain digits for the format {specification!r}")
        return low

    def to_mpmath(self) -> Any:
        """The midpoint as an ``mpf``."""
        return mpmath.mp.make_mpf(self._mpf_)

    def to_sympy(self) -> Expr:
        """A ``Float`` with the certain digits."""
        digits = min(self.digits, self.ball.rel_accuracy_bits() * 3 // 10)
        if digits < 1:
            raise Undecided(f"{self} has no certain digit")
        return sympy.Float(self.to_mpmath(), digits)

    @property
    def _mpf_(self) -> Any:
        return mpmath.libmp.from_man_exp(*_dyadic(self.ball.mid()))

    def as_atom(self) -> Expr:
        """What stands for this number in exact formulas."""
        if self.ball.is_exact():
            return Enclosed(self.lower, self.upper, 0)
        if self._identity is None:
            self._identity = uuid.uuid4().int
        return Enclosed(self.lower, self.upper, self._identity)

    # A Float would lose the bounds, and could be mistaken for a typed decimal.
    _sympy_ = as_atom

    def __reduce__(self) -> tuple[Any, ...]:
        middle, radius = _dyadic(self.ball.mid()), _dyadic(self.ball.rad())
        return _restore, (middle, radius, self.digits, self._identity)


def _restore(middle: _Dyadic, radius: _Dyadic, digits: int, identity: int | None) -> Real:
    real = Real.from_ball(arb(middle, radius), digits)
    real._identity = identity
    return real


def _dyadic(point: arb) -> _Dyadic:
    mantissa, exponent = point.man_exp()
    return int(mantissa), int(exponent)


def _exact(point: arb) -> fmpq:
    mantissa, exponent = _dyadic(point)
    require("This bound, as a rational,", "Use .log() or .to_mpmath()", bits=abs(exponent))
    return mantissa * fmpq(2) ** exponent


def _decimal(dyadic: Expr) -> Decimal:
    places = dyadic.q.bit_length() - 1
    return Decimal(dyadic.p * 5**places).scaleb(-places, Context(MAX_PREC, Emin=MIN_EMIN))


def to_operand(given: Any, name: str) -> Value:
    """What a user's function returned. A truth value counts as 0 or 1, and a `Real` is a ball."""
    if isinstance(given, Real):
        return given.ball
    if type(given) is int or type(given).__name__ in ("bool", "BooleanTrue", "BooleanFalse"):
        return fmpq(given if type(given) is int else int(bool(given)))
    return to_value(given, name)


def to_digits(given: Any) -> int:
    digits = to_integer(given, "digits", least=1)
    require("This precision", "Ask for fewer digits", bits=200 * bits_for(digits))
    return digits


def refine(compute: Callable[[], Operand], digits: int = DEFAULT_DIGITS) -> Real:
    """Run `compute` at rising precision until its result has this many certain digits."""
    return refine_all(lambda: [compute()], digits)[0]


def refine_all(compute: Callable[[], Sequence[Operand]], digits: int) -> list[Real]:
    """As `refine`, for several results. It stops short only where the inputs are too wide."""
    needed = bits_for(digits)
    bits, tried_exactly = needed + 40, False
    exact: Sequence[Operand] | None = None
    previous: list[arb] = []
    while True:
        with working_precision(bits):
            balls = [enclose(value) for value in exact or compute()]
            open_places = [
                place
                for place, ball in enumerate(balls)
                if ball.rel_accuracy_bits() < needed
                and not (previous and _stalled(previous[place], ball))
            ]
        if not open_places:
            return [Real.from_ball(ball, digits) for ball in balls]
        accuracy = min(balls[place].rel_accuracy_bits() for place in open_places)
        if accuracy <= 0 and bits > 4 * needed + 4000 and not tried_exactly:
            # No precision shows that a difference is exactly zero, but exact arithmetic does.
            tried_exactly = True
            with contextlib.suppress(TooLarge), exactly():
                exact = compute()
        bits += needed - accuracy + 32 if accuracy > 0 else bits
        require("Telling this result from zero", "Use the exact model", bits=50 * bits)
        previous = balls


def _stalled(before: arb, after: arb) -> bool:
    """A radius that precision does not change comes from the inputs."""
    finite = before.is_finite() and after.is_finite()
    return finite and after.rad() * 2 > before.rad() and before.rad() * 2 > after.rad()


def answer(compute: Callable[[], Operand], digits: int | None) -> Any:
    """What a user gets: a SymPy expression, or with `digits` a `Real`."""
    return _as_exact_as_possible(compute()) if digits is None else refine(compute, digits)


def answers(compute: Callable[[], Sequence[Operand]], digits: int | None) -> list[Any]:
    if digits is None:
        return [_as_exact_as_possible(value) for value in compute()]
    return refine_all(compute, digits)


def _as_exact_as_possible(value: Operand) -> Any:
    """A `Real` that a user's function returned shows only in the result."""
    if not (isinstance(value, Ratio) and any(factor.irrational for factor in value.powers)):
        return to_sympy(value)
    expression = to_sympy(cancel_factorials(value))
    inexact = expression.has(Enclosed) and not expression.free_symbols
    return refine(lambda: value) if inexact else expression
