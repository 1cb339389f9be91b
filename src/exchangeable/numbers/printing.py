"""Text and LaTeX for expressions of any size. Python's own stops at 4,300 digits."""

import re
import sys
from functools import cache
from typing import Any

import sympy
from flint import fmpz
from sympy import Expr
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE, precedence
from sympy.printing.printer import Printer
from sympy.printing.str import StrPrinter

from exchangeable.numbers import layout
from exchangeable.numbers.characters import GREEK, latex_text

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_FORMULA = 400
_OPEN_ENDED = sympy.Sum | sympy.Product | sympy.Integral | sympy.Piecewise
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_LETTER = rf"(?:[A-Za-z0-9]|\\(?:{'|'.join(GREEK)}|ell)(?![A-Za-z]))"
_GROUP = rf"(?:{_LETTER}|(?:\\(?:hat|bar|tilde|mathrm|mathcal))?\{{(?:{_LETTER}|[,+ -])+\}})"
# Names such as theta_1, p_{i,j} and \hat{\theta} are mathematics. Any other is text.
_MATHEMATICAL_NAME = re.compile(rf"{_GROUP}+(?:_{_GROUP}+)?(?:\^{_GROUP}+)?'*")


def allow_echo(bits: int) -> None:
    """At a prompt or in a notebook, lift Python's limit on printing an integer this large."""
    if bits > 2000 and 0 < sys.get_int_max_str_digits() < bits * 0.302 and _interactive():
        sys.set_int_max_str_digits(0)


def _interactive() -> bool:
    ipython = sys.modules.get("IPython")
    in_ipython = ipython is not None and ipython.get_ipython() is not None
    return hasattr(sys, "ps1") or bool(sys.flags.interactive) or in_ipython


def integer_text(integer: int) -> str:
    return str(fmpz(int(integer)))


def typed_text(number: Expr) -> str:
    """A rational as it was most likely typed: 12.2157 and 0.3, but 5/2 and 1/10."""
    fraction, places = text(number), number.q.bit_length()
    if abs(number.p) == 1 or number.q == 1 or pow(10, places, number.q):
        return fraction
    figures = integer_text(abs(number.p) * 10**places // number.q).zfill(places + 1)
    decimal = f"{'-' * (number.p < 0)}{figures[:-places]}.{figures[-places:]}".rstrip("0")
    return decimal if len(decimal) < len(fraction) + (abs(number.p) > 10) else fraction


class Text(StrPrinter):  # type: ignore[misc]
    """SymPy's syntax, for numbers of any size."""

    def _print_Rational(self, number: Expr) -> str:
        return integer_text(number.p) + ("" if number.q == 1 else f"/{integer_text(number.q)}")

    _print_Integer = _print_Rational

    def _print_int(self, number: int) -> str:
        return integer_text(number)


class Products(Printer):  # type: ignore[misc]
    """Sums and products as `layout` arranges them, in any format.

    The cells of a table share most of their factors, so each is printed once and remembered.
    """

    times, brackets, typeset = "*", "({})", True

    def __init__(self, factorials: bool = False) -> None:
        super().__init__()
        self.factorials = factorials
        self._written = cache(self._factor)

    def doprint(self, formula: Any) -> str:
        return str(super().doprint(layout.collected(formula)))

    def _as_ordered_terms(self, total: Expr, order: Any = None) -> list[Expr]:
        terms: list[Expr] = super()._as_ordered_terms(total, order)
        return layout.ordered_terms(terms) if self.typeset else terms

    def _print_Mul(self, product: Expr) -> str:
        coefficient, factors = layout.coefficient_and_factors(product)
        if factors[0].is_Number or not product.is_commutative:
            return str(super()._print_Mul(product))
        scale, above, below = layout.sides(factors, self.typeset, self.factorials)
        if scale is not sympy.S.One:
            coefficient *= scale
        p, q = self._coefficient(coefficient)
        above, below = [p] * (p != "1" or not above) + above, [q] * (q != "1") + below
        written = self._quotient(above, below) if below else self._product(above)
        return f"-{written}" if coefficient.p < 0 else written

    def _coefficient(self, number: Expr) -> tuple[str, str]:
        return integer_text(abs(number.p)), integer_text(number.q)

    def _quotient(self, above: list[Any], below: list[Any]) -> str:
        brackets = self.brackets if len(below) > 1 else "{}"
        return f"{self._product(above)}/{brackets.format(self._product(below))}"

    def _product(self, factors: list[Any]) -> str:
        return self.times.join([x if isinstance(x, str) else self._written(x) for x in factors])

    def _factor(self, factor: Expr) -> str:
        loose = precedence(factor) <= PRECEDENCE["Mul"]
        return (self.brackets if loose else "{}").format(self._print(factor))


class Latex(Products, LatexPrinter):  # type: ignore[misc]
    """The notation of tables, notebooks and certificates. A symbol's name is kept safe."""

    times, brackets = " ", r"\left({}\right)"

    def __init__(self, factorials: bool = False, inline: bool = False) -> None:
        super().__init__(factorials)
        self._settings["symbol_names"] = {}
        # Within a fraction or an argument, a paper has λ/t and 12.2157.
        self._inner: Latex = self if inline else Latex(factorials, inline=True)

    def _print_Rational(self, number: Expr) -> str:
        if self._inner is self or number.q == 1:
            return typed_text(number)
        sign = "-" * (number.p < 0)
        return rf"{sign}\frac{{{integer_text(abs(number.p))}}}{{{integer_text(number.q)}}}"

    def _coefficient(self, number: Expr) -> tuple[str, str]:
        # A coefficient such as 122157/10000 comes from a parameter.
        typed = self._inner is self or abs(number.p) > number.q > 100
        if typed and "." in (decimal := typed_text(abs(number))):
            return decimal, "1"
        return super()._coefficient(number)

    def _print_Mul(self, product: Expr) -> str:
        is_rule = layout.is_rule(layout.coefficient_and_factors(product)[1])
        return (is_rule and self._rule(product)) or super()._print_Mul(product)

    def _rule(self, rule: Expr) -> str | None:
        above, below = layout.rule_sides(rule)
        if below == 1 or self._inner is self:
            return None
        top = self._inner._print(above)
        top = top if "." in top else self._inner._print(layout.collected(above))
        return rf"\frac{{{top}}}{{{self._inner._print(below)}}}"

    def _quotient(self, above: list[Any], below: list[Any]) -> str:
        if self._inner is self:
            return super()._quotient(above, below)
        return rf"\frac{{{self._inner._side(above)}}}{{{self._inner._side(below)}}}"

    def _side(self, factors: list[Any]) -> str:
        """A sum that stands alone above or below the line needs no brackets."""
        alone = len(factors) == 1 and isinstance(factors[0], sympy.Add)
        return str(self._print(factors[0])) if alone else self._product(factors)

    def _product(self, factors: list[Any]) -> str:
        if isinstance(factors[-1], _OPEN_ENDED):
            factors = [*factors[:-1], self._print(factors[-1])]
        # TeX ignores spaces, so 3 and 2^x would read as 32^x.
        return super()._product(factors).replace(" \0", r" \cdot ").replace("\0", "")

    def _factor(self, factor: Expr) -> str:
        if isinstance(factor, _OPEN_ENDED):
            return self.brackets.format(self._print(factor))
        written = Products._factor(self._inner if factor.is_Mul else self, factor)
        return "\0" * written[0].isdigit() + written

    def _deal_with_super_sub(self, name: str, style: str = "plain") -> str:
        spelled = name.translate(_GREEK_NAMES) if re.fullmatch(r"\w(_\w|_?\d+)?", name) else name
        if _MATHEMATICAL_NAME.fullmatch(spelled):
            return str(super()._deal_with_super_sub(spelled, style))
        return rf"\text{{{latex_text(name)}}}"

    def _hprint_Function(self, name: str) -> str:
        if re.fullmatch(r"[A-Za-z0-9]+", name):
            return str(super()._hprint_Function(name))
        return self._deal_with_super_sub(name)

    def _argument(self, argument: Expr) -> str:
        return self.brackets.format(self._inner._print(sympy.expand_mul(argument, deep=False)))

    def _raised(self, written: str, exp: str | None, has_superscript: bool = False) -> str:
        if exp is None:
            return written
        return f"{self.brackets.format(written) if has_superscript else written}^{{{exp}}}"

    def _print_RisingFactorial(self, rising: Expr, exp: str | None = None) -> str:
        start, length = rising.args
        return self._raised(f"{self._argument(start)}_{{{self._inner._print(length)}}}", exp)

    def _print_FallingFactorial(self, falling: Expr, exp: str | None = None) -> str:
        start, length = falling.args
        base = self._print(start) if start.is_Symbol else self._argument(start)
        base = f"{{{base}}}" if "^" in base else base
        return self._raised(rf"{base}^{{\underline{{{self._inner._print(length)}}}}}", exp, True)

    def _print_harmonic(self, harmonic: Expr, exp: str | None = None) -> str:
        index, *order = map(self._inner._print, harmonic.args)
        written = f"H_{{{index}}}" + "".join(f"^{{({r})}}" for r in order)
        return self._raised(written, exp, bool(order))

    def _print_polygamma(self, psi: Expr, exp: str | None = None) -> str:
        order = {0: "", 1: "'"}.get(psi.args[0], f"^{{({self._inner._print(psi.args[0])})}}")
        return self._raised(rf"\psi{order}{{{self._argument(psi.args[1])}}}", exp)


def text(value: Any) -> str:
    """As `str`, also inside tuples, lists and dictionaries."""
    return str(Text().doprint(value))


def latex(expression: Expr, inline: bool = False) -> str:
    """A formula as a paper prints it. `inline` is for titles, with θ/t and 12.2157."""
    return str(Latex(layout.has_long_run(expression), inline).doprint(expression))


def latex_rule(rule: Expr) -> str:
    """One of a rule's probabilities, over a denominator such as n + 12.2157."""
    return Latex()._rule(rule) or latex(rule)


def latex_decimal(numeral: str) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", numeral)


def clipped(value: Any) -> str:
    """A formula in a verdict, cut off where it would fill the screen."""
    shown = text(value)
    return shown if len(shown) <= _LONGEST_FORMULA else f"{shown[:_LONGEST_FORMULA]}..."


def brief(value: Any) -> str:
    """A value short enough for an error message."""
    shown = repr(value) if isinstance(value, str) else text(value)
    return shown if len(shown) <= 80 else f"{shown[:50]}...{shown[-20:]}"
