"""Text into SymPy expressions. The text is parsed, and never run as Python."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from math import prod
from typing import Any

import sympy
from sympy import Expr

from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.printing import brief
from exchangeable.numbers.stirling import stirling, stirling1, stirling2
from exchangeable.numbers.symbols import BY_NAME

_CONSTANTS = {"pi": sympy.pi, "oo": sympy.oo, "inf": sympy.oo, "nan": sympy.nan}
_CONSTANTS |= {"EulerGamma": sympy.EulerGamma}
_LARGEST_FUNCTION_ARGUMENT = 10**6
_TYPED_SIGNS = str.maketrans({"^": "**", "−": "-", "∞": "oo", "·": "*", "×": "*"})


def exact_decimal(number: Decimal) -> Expr:
    _, digits, exponent = number.as_tuple()
    if not isinstance(exponent, int):
        return sympy.nan if number.is_nan() else sympy.oo * (-1 if number < 0 else 1)
    _require_typed_size(4 * (abs(exponent) + len(digits)))
    return sympy.Rational(*number.as_integer_ratio())


def _require_typed_size(bits: int) -> None:
    # SymPy does this arithmetic in Python's integers, some fifty times slower than FLINT's.
    require("A number typed in this form", "Use a smaller one, or a symbol", bits=50 * bits)


def _bits(expression: Expr) -> int:
    numbers = expression.atoms(sympy.Rational)
    return sum(int(abs(x.p) * x.q).bit_length() for x in numbers) + 1


def _moderate(argument: Expr) -> Expr:
    """SymPy evaluates functions of constants, which for exp(exp(exp(9))) would never end."""
    if any(
        part.is_number and part.is_finite and abs(part.evalf(3)) > _LARGEST_FUNCTION_ARGUMENT
        for part in (argument, *argument.atoms(sympy.Rational))
    ):
        raise TooLarge(f"{brief(argument)} is too large an exponent: use a smaller one")
    return argument


def _power(base: Expr, exponent: Expr) -> Expr:
    largest = max((abs(x.p) for x in _moderate(exponent).atoms(sympy.Rational)), default=1)
    _require_typed_size(_bits(base) * (largest if exponent.is_Integer else largest + 100))
    return base**exponent


def _counting(function: Any, counts: slice = slice(None), quick: bool = False) -> Any:
    """SymPy multiplies out as many factors as a numerical count says, and most of them slowly."""

    def guarded(*args: Expr) -> Expr:
        numbers = [int(abs(_moderate(x))) for x in args[counts] if x.is_Rational]
        size = prod(count + 1 for count in numbers) * _bits(sympy.Tuple(*args))
        slowness = 10 if any(x.free_symbols for x in args) else 1
        _require_typed_size(size if quick else size * slowness * max([*numbers, 20]) // 20)
        if function is sympy.binomial and args and args[-1].is_integer is None and not numbers:
            return function(*args, evaluate=False)  # Or binomial(-n, m) would be infinite.
        return function(*args)

    return guarded


_OPERATORS: dict[type[ast.AST], Callable[..., Expr]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "sqrt": lambda x: _power(x, sympy.S.Half),
    "exp": lambda x: sympy.exp(_moderate(x)),
    "log": lambda x: sympy.log(x),
    "sin": lambda x: sympy.sin(_moderate(x)),
    "cos": lambda x: sympy.cos(_moderate(x)),
    "abs": sympy.Abs,
    "Abs": sympy.Abs,
    "floor": lambda x: sympy.floor(x if x.is_Rational else _moderate(x)),
    "ceiling": lambda x: sympy.ceiling(x if x.is_Rational else _moderate(x)),
    "Min": sympy.Min,
    "Max": sympy.Max,
    "KroneckerDelta": lambda x, y: sympy.KroneckerDelta(x, y),
    "S": lambda x: x,
    "Rational": lambda x, y: x / y,
    **{name: _counting(getattr(sympy, name), quick=True) for name in ("factorial", "gamma")},
    **{name: _counting(getattr(sympy, name)) for name in ("beta", "harmonic", "polygamma")},
    **{
        name: _counting(getattr(sympy, name), slice(1, 2))
        for name in ("binomial", "rf", "ff", "RisingFactorial", "FallingFactorial")
    },
    **{f.__name__: _counting(f, slice(2)) for f in (stirling1, stirling2, stirling)},
}
_FUNCTIONS["digamma"] = lambda x: _FUNCTIONS["polygamma"](sympy.S.Zero, x)
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}


class Source:
    """Parsed text. `root` is its syntax tree, and `expression` converts any node of it."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self._names = _CONSTANTS | BY_NAME
        require(f"Reading {brief(typed)}", "Build it with SymPy", steps=len(typed) * 10_000)
        # `lambda` is a Python keyword, and Carnap's parameter.
        self._text = re.sub(r"\blambda\b", "lam", typed.translate(_TYPED_SIGNS)).strip()
        with self._reading():
            self.root = ast.parse(self._text, mode="eval").body

    def expression(self, node: ast.AST) -> Expr:
        with self._reading():
            return self._convert(node)

    def _convert(self, node: ast.AST) -> Expr:
        match node:
            case ast.Constant(value=int() as value) if not isinstance(value, bool):
                return sympy.Integer(value)
            case ast.Constant(value=float()):
                return exact_decimal(Decimal(self.segment(node)))
            case ast.Name(id=name):
                return self._names.get(name, sympy.Symbol(name))
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._convert(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                result = _OPERATORS[type(op)](self._convert(left), self._convert(right))
                _require_typed_size(_bits(result))
                return result
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                try:
                    if (found := self._call(name, args)) is not None:
                        return found
                except TypeError:
                    raise ValueError(
                        f"cannot read {brief(self.segment(node))}: {name} takes other arguments"
                    ) from None
        raise ValueError(
            f"cannot read {brief(self.segment(node))} as a formula: use numbers, names, "
            f"+ - * / ** and the functions {', '.join(_FUNCTIONS)}, Sum, Product, Piecewise"
        )

    def _call(self, name: str, args: list[ast.expr]) -> Expr | None:
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(self._convert, args))
        if name in ("Sum", "Product") and len(args) > 1:
            return self._indexed(getattr(sympy, name), args)
        if name == "Piecewise":
            return sympy.Piecewise(*map(self._branch, args))
        return None

    def _indexed(self, kind: Any, args: list[ast.expr]) -> Expr:
        """An index is any integer, even if its name is that of the positive k."""
        match args:
            case [term]:
                return self._convert(term)
            case [*inner, ast.Tuple(elts=[ast.Name(id=name), low, high])]:
                index, outer = sympy.Symbol(name, integer=True), self._names
                limits = index, self._convert(low), self._convert(high)
                self._names = outer | {name: index}
                try:
                    return kind(self._indexed(kind, inner), limits)
                finally:
                    self._names = outer
        raise ValueError(f"cannot read {brief(self.segment(args[-1]))} as limits: write (j, 1, n)")

    def _branch(self, node: ast.AST) -> tuple[Expr, Any]:
        match node:
            case ast.Tuple(elts=[value, condition]):
                return self._convert(value), self._condition(condition)
        raise ValueError(f"cannot read {brief(self.segment(node))} as a branch: write (1/n, n > 2)")

    def _condition(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value=bool() as truth):
                return truth
            case ast.Compare(left=a, ops=[op], comparators=[b]) if type(op) in _COMPARISONS:
                return sympy.Rel(self._convert(a), self._convert(b), _COMPARISONS[type(op)])
            case ast.Call(func=ast.Name(id="Eq" | "Ne" as name), args=[a, b], keywords=[]):
                return getattr(sympy, name)(self._convert(a), self._convert(b))
            case ast.BinOp(left=a, op=ast.BitAnd() | ast.BitOr() as op, right=b):
                join = sympy.And if isinstance(op, ast.BitAnd) else sympy.Or
                return join(self._condition(a), self._condition(b))
        raise ValueError(
            f"cannot read {brief(self.segment(node))} as a condition: "
            "write n > 2, Eq(n, 1), (k > 0) & (k < n) or True"
        )

    def segment(self, node: ast.AST) -> str:
        return ast.get_source_segment(self._text, node) or self._text

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        try:
            yield
        except (RecursionError, MemoryError):
            raise TooLarge(f"{brief(self.typed)} is nested too deeply: simplify it") from None
        except SyntaxError as error:
            kind = TooLarge if "too many nested" in error.msg else ValueError
            raise kind(
                f"cannot read {brief(self.typed)} ({error.msg}): write a formula such as "
                "3/10 or 2*theta/t"
            ) from None
        except ArithmeticError:
            raise TooLarge(f"a number in {brief(self.typed)} is too large to hold") from None


def parse(typed: str) -> Expr:
    source = Source(typed)
    return source.expression(source.root)
