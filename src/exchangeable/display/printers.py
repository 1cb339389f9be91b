"""The notation of `numbers.printing`, in SymPy's syntax and in HTML."""

import html
import re
from typing import Any

from sympy import Expr, true
from sympy.printing.precedence import PRECEDENCE

from exchangeable.display.escaping import with_greek_letters
from exchangeable.numbers.printing import Products, Text, text


class Plain(Products, Text):
    """Formulas that SymPy can read back."""

    typeset = False

    def _factor(self, factor: Expr) -> str:
        return f"({text(factor)})" if factor.is_Add else super()._factor(factor)

    def _print_RisingFactorial(self, rising: Expr) -> str:
        return f"rf{text(rising.args)}"

    def _print_FallingFactorial(self, falling: Expr) -> str:
        return f"ff{text(falling.args)}"

    def doprint(self, expression: Any) -> str:
        return super().doprint(expression).replace("RisingFactorial(", "rf(")


class Html(Products, Text):
    """Formulas in plain HTML, so that they read the same with or without MathJax."""

    def _print_Symbol(self, symbol: Expr) -> str:
        name, _, index = html.escape(with_greek_letters(symbol.name)).partition("_")
        name, index = (part.replace("*", "&#42;") for part in (name, index))
        return f"<i>{name}</i>" + (f"<sub>{index}</sub>" if index else "")

    _print_Dummy = _print_Symbol

    def _print_Function(self, call: Expr) -> str:
        return f"{html.escape(call.func.__name__)}({self.stringify(call.args, ', ')})"

    def _print_Pow(self, power: Expr, rational: bool = False) -> str:
        if power.exp.is_Integer and power.exp < 0:
            return self._print_Mul(power)
        base = self.parenthesize(power.base, PRECEDENCE["Pow"], strict=False)
        base = f"({base})" if base.endswith("</sup>") else base
        return f"{base}<sup>{self._print(power.exp)}</sup>"

    def _print_RisingFactorial(self, rising: Expr) -> str:
        return "({})<sub>{}</sub>".format(*map(self._print, rising.args))

    def _print_FallingFactorial(self, falling: Expr) -> str:
        base = self.parenthesize(falling.args[0], PRECEDENCE["Pow"])
        return f"{base}<sup><u>{self._print(falling.args[1])}</u></sup>"

    def _print_harmonic(self, harmonic: Expr) -> str:
        index, *order = map(self._print, harmonic.args)
        return f"<i>H</i><sub>{index}</sub>" + "".join(f"<sup>({r})</sup>" for r in order)

    def _print_polygamma(self, psi: Expr) -> str:
        order, x = map(self._print, psi.args)
        return f"ψ{ {'0': '', '1': '′'}.get(order, f'<sup>({order})</sup>') }({x})"

    def _print_factorial(self, factorial: Expr) -> str:
        return f"{self.parenthesize(factorial.args[0], PRECEDENCE['Pow'])}!"

    def _print_Piecewise(self, cases: Expr) -> str:
        ends = [f"if {self._print(c)}" if c is not true else "otherwise" for _, c in cases.args]
        lines = (f"{self._print(x)} {end}" for (x, _), end in zip(cases.args, ends, strict=True))
        return f"{{{'; '.join(lines)}}}"

    def _print_Relational(self, relation: Expr) -> str:
        sign = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "<": "&lt;", ">": "&gt;"}[
            relation.rel_op
        ]
        return f"{self._print(relation.lhs)} {sign} {self._print(relation.rhs)}"

    def _print_Infinity(self, infinity: Expr) -> str:
        return "∞"

    def doprint(self, expression: Any) -> str:
        written = re.sub(r"\*(?=\d)", "·", super().doprint(expression))
        return written.replace("*", "\u2009").replace("-", "−")
