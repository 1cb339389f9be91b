"""Rigorous values of SymPy constants, and the zero test for irrational expressions."""

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

import sympy
from flint import arb, fmpq, fmpz
from sympy import Expr

from exchangeable.numbers.points import trial_points
from exchangeable.numbers.precision import Undecided, working_precision
from exchangeable.numbers.printing import latex_decimal
from exchangeable.numbers.rounding import certain_decimal


class Enclosed(sympy.Function):  # type: ignore[misc]
    """The unknown number inside an `ex.Real`, as ``Enclosed(lower, upper, identity, digits)``.

    Formulas treat it as a symbol, so checks on such a model are exact.
    """

    is_real = True

    def _eval_is_positive(self) -> bool | None:
        return True if self.args[0] > 0 else False if self.args[1] <= 0 else None

    def _eval_is_negative(self) -> bool | None:
        return True if self.args[1] < 0 else False if self.args[0] >= 0 else None

    def _eval_evalf(self, bits: int) -> Expr | None:
        """SymPy settles signs and comparisons by this, so it gives only bits that are certain."""
        if bits <= 2:  # SymPy's assumptions probe with two bits, and then trust any sum of them.
            return None
        low, high = self.args[:2]
        if (high - low) * 2**bits > min(abs(low), abs(high)):
            raise Undecided(f"{self} has too few certain digits for this: ask for more")
        return ((low + high) / 2)._eval_evalf(bits)

    @staticmethod
    def _imp_(lower: Any, upper: Any, *_: Any) -> Any:
        """What `lambdify` calls."""
        return (lower + upper) / 2

    def _sympystr(self, _printer: Any) -> str:
        with working_precision(128):
            shown = certain_decimal(self.ball(), 15)
        return f"({shown})" if shown.startswith("-") else shown

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        shown = latex_decimal(self._sympystr(printer)).strip("()")
        if printer._print_level == 1 and not exp:
            return shown
        # Bare digits would run into those of the next factor.
        return rf"\left({shown}\right)" + (f"^{{{exp}}}" if exp else "")

    def ball(self) -> arb:
        return enclose_constant(self.args[0]).union(enclose_constant(self.args[1]))


class NeedsValue(ValueError):
    """A formula has a symbol, so it has no enclosure."""


def enclosed_digits(expression: Expr) -> int | None:
    """The most digits of any `Real` in an expression, or None if it holds none."""
    return max((int(atom.args[3]) for atom in expression.atoms(Enclosed)), default=None)


def ball_power(base: arb, exponent: arb | int) -> arb:
    """Arb's own power of a ball around 0 is NaN."""
    if base < 0 and not arb(exponent).contains_integer():
        raise ValueError("a fractional power of a negative number is not real")
    if not (base.contains(0) and exponent > 0):
        return base**exponent
    whole = arb(exponent).unique_fmpz() if arb(exponent).is_exact() else None
    if whole is None and not base >= 0:
        return arb.nan()
    return arb(0, (base.abs_upper() ** exponent).upper())


def _polygamma(order: arb, x: arb) -> arb:
    if order == 0:
        return x.digamma()
    size = order.fac() * (order + 1).zeta(x)
    return size if int(order.fmpz()) % 2 else -size


_FUNCTIONS: dict[Any, Any] = {
    sympy.Add: lambda *terms: sum(terms, arb(0)),
    sympy.Mul: lambda *terms: prod(terms, start=arb(1)),
    sympy.Pow: ball_power,
    sympy.Abs: abs,
    sympy.Max: lambda *terms: reduce(arb.max, terms),
    sympy.Min: lambda *terms: reduce(arb.min, terms),
    sympy.factorial: arb.fac,
    sympy.loggamma: arb.lgamma,
    sympy.polygamma: _polygamma,
    sympy.RisingFactorial: arb.rising,
    sympy.expint: lambda order, x: x.expint(order),
    sympy.Ei: arb.ei,
    sympy.beta: lambda a, b: a.gamma() * b.gamma() / (a + b).gamma(),
    sympy.betainc_regularized: lambda a, b, low, x: (
        x.beta_lower(a, b, regularized=True) - low.beta_lower(a, b, regularized=True)
    ),
    type(sympy.pi): arb.pi,
    type(sympy.E): arb.const_e,
    type(sympy.EulerGamma): arb.const_euler,
    type(sympy.Catalan): arb.const_catalan,
    type(sympy.GoldenRatio): lambda: (1 + arb(5).sqrt()) / 2,
}
_FUNCTIONS |= {
    getattr(sympy, name): getattr(arb, name)
    for name in (
        *("exp", "log", "sin", "cos", "tan", "asin", "acos", "atan"),
        *("sinh", "cosh", "tanh", "gamma", "zeta", "erf", "erfc"),
    )
}


def enclose_constant(constant: Expr) -> arb:
    """A ball around a real constant, at the working precision."""
    if constant.is_Rational:
        return arb(fmpq(fmpz(int(constant.p)), fmpz(int(constant.q))))
    if isinstance(constant, Enclosed):
        return constant.ball()
    if constant.free_symbols:
        raise NeedsValue(
            f"a numeric answer needs a value for {constant}: substitute one with .subs(), "
            "or use the exact model"
        )
    if constant.func not in _FUNCTIONS:
        raise ValueError(f"cannot enclose {constant} rigorously: give it as a rational")
    function: Callable[..., arb] = _FUNCTIONS[constant.func]
    return function(*map(enclose_constant, constant.args))


def constant_sign(constant: Expr) -> int | None:
    """1 or -1 where an enclosure shows it."""
    for bits in (128, 2048):
        try:
            with working_precision(bits):
                ball = enclose_constant(constant)
        except ValueError:
            return None
        if ball > 0 or ball < 0:
            return 1 if ball > 0 else -1
    return None


def seen_nonzero(expression: Expr) -> bool:
    """Whether an enclosure at some trial point excludes 0."""
    most = 0 if expression.has(sympy.Derivative) else 10
    points = trial_points(expression.free_symbols, most=most)
    return any(constant_sign(expression.xreplace(at)) for at in points)


def vanishes(expression: Expr) -> bool | None:
    """Whether an expression is identically zero. Closeness to zero proves nothing."""
    if expression == 0:
        return True
    if expression.free_symbols and expression.is_positive:
        return False
    if expression.is_Pow and expression.exp.is_positive:
        return vanishes(expression.base)
    if isinstance(expression, sympy.Product):  # It is 1 where it is empty.
        _, low, high = expression.limits[-1]
        ends = trial_points((high - low).free_symbols, most=10)
        return False if any((high - low).xreplace(at) == -1 for at in ends) else None
    if expression.has(sympy.Sum, sympy.Product):
        return None  # SymPy is slow on these, and may evaluate a summand outside its domain.
    if seen_nonzero(expression):
        return False
    if expression.has(Enclosed):
        return None
    if sympy.expand(expression) == 0:
        return True
    if not expression.free_symbols and expression.is_algebraic:
        return bool(sympy.minimal_polynomial(expression).is_Symbol)
    if expression.has(sympy.Max, sympy.Min):
        return None  # simplify() can take minutes on these, and does not split them into cases.
    # simplify() turns rising factorials into gamma ratios, which are wrong at negative integers.
    starts = (part.args[0] for part in expression.atoms(sympy.RisingFactorial))
    if all(start.is_positive for start in starts) and sympy.simplify(expression) == 0:
        return True
    return None
