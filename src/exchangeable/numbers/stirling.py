"""Stirling numbers as SymPy functions, which are evaluated once n and k are whole numbers."""

from typing import Any

import sympy
from flint import fmpq_poly, fmpz
from sympy import Expr

from exchangeable.kernel.stirling import Stirling
from exchangeable.numbers.budget import require
from exchangeable.numbers.printing import allow_echo

_NUMERIC_ROUTE = "Use model.numeric().species(n)"


class _Evaluating(Stirling):
    @classmethod
    def eval(cls, n: Expr, k: Expr, *sigma: Expr) -> Expr | None:
        if n.is_integer is False or k.is_integer is False:
            raise ValueError(f"{cls.__name__} takes whole numbers n and k, got {n} and {k}")
        if not (n.is_Integer and k.is_Integer):
            return None
        if not 0 <= k <= n:
            return sympy.S.Zero
        size, blocks = int(n), int(k)
        bits = size * size.bit_length()
        steps = bits * min(blocks, size - blocks) // 20
        require("This Stirling number", _NUMERIC_ROUTE, bits=bits, steps=steps)
        allow_echo(bits)
        return cls.value(size, blocks, *sigma)

    @staticmethod
    def value(n: int, k: int, *sigma: Expr) -> Expr:
        raise NotImplementedError

    def _eval_is_extended_real(self) -> bool | None:
        return all(x.is_real for x in self.args[2:]) or None

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        shown = self.notation % tuple(map(printer._print, self.args))
        return str(shown if exp is None else f"{{{shown}}}^{{{exp}}}")


class stirling1(_Evaluating):
    nargs, weights, is_integer, is_nonnegative = 2, (1, 0), True, True
    notation = r"\genfrac{[}{]}{0pt}{}{%s}{%s}"

    @staticmethod
    def value(n: int, k: int, *sigma: Expr) -> Expr:
        return sympy.Integer(int(abs(fmpz.stirling_s1(n, k))))


class stirling2(_Evaluating):
    nargs, weights, is_integer, is_nonnegative = 2, (0, 1), True, True
    notation = r"\genfrac{\{}{\}}{0pt}{}{%s}{%s}"

    @staticmethod
    def value(n: int, k: int, *sigma: Expr) -> Expr:
        return sympy.Integer(int(fmpz.stirling_s2(n, k)))


class stirling(_Evaluating):
    nargs, notation = 3, r"S\left(%s, %s; %s\right)"

    @property
    def weights(self) -> tuple[int, Expr]:
        return 1, -self.args[2]

    @staticmethod
    def value(n: int, k: int, *sigma: Expr) -> Expr:
        """Σ_j [n, j] {j, k} (−σ)^(j − k), through the powers x^j."""
        digits = n * n.bit_length() + (n - k) * sum(
            int(abs(x.p) * x.q).bit_length() for x in sigma[0].atoms(sympy.Rational)
        )
        steps = (n - k + 1) * digits * (min(k, n - k) + 1) // 100
        require("This Stirling number", _NUMERIC_ROUTE, bits=digits, steps=steps)
        terms = [fmpz.stirling_s1(n, j) * fmpz.stirling_s2(j, k) for j in range(k, n + 1)]
        polynomial = fmpq_poly(terms) * (-1) ** (n - k)
        coefficients = [int(c) for c in reversed(polynomial.coeffs())] or [0]
        x = sympy.Dummy()
        if sigma[0].is_Rational:
            return sympy.Poly(coefficients, x).eval(sigma[0])
        return sympy.Poly(coefficients, x).as_expr(sigma[0])
