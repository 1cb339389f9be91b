"""A model as a value: its arguments, from which come its symbols, repr, equality and pickle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from operator import length_hint
from typing import Any, Self

from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.inputs import to_count, to_expression, to_value
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.real import DEFAULT_DIGITS, to_digits
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count
from exchangeable.numbers.symbols import by_name, find
from exchangeable.numbers.values import Operand, Value


class Parametrized:
    """A constructor passes each of its arguments, in order, through `_parameter` or `_keep`."""

    _arguments: tuple[Any, ...] = ()
    _asked_digits: int | None = None

    def _keep(self, name: str, argument: Any) -> None:
        self.__dict__[name] = argument
        self._arguments += (argument,)
        if isinstance(argument, tuple | Parametrized) or getattr(argument, "free_symbols", None):
            by_name(_symbols(self._arguments))

    def _parameter(self, name: str, given: Any) -> Value:
        """Keep a parameter as the attribute `name`, and return it for formulas to compute on."""
        described = f"{type(self).__name__}'s {name}"
        expression = to_expression(given, described)
        self._keep(name, expression)
        return to_value(expression, described)

    def _parameters(self, name: str, given: Any) -> list[Value]:
        described = f"{type(self).__name__}'s {name}"
        if isinstance(given, str | Mapping | set | frozenset) or not isinstance(given, Iterable):
            raise TypeError(f"{described} must be a list, got {brief(given)}")
        memory = 500 * length_hint(given)
        require(described, "Use Johnson or Carnap for many equal categories", memory=memory)
        expressions = tuple(to_expression(entry, f"an entry of {described}") for entry in given)
        self._keep(name, expressions)
        return [to_value(entry, f"an entry of {described}") for entry in expressions]

    def _whole_parameter(self, name: str, given: Any, least: int) -> Count:
        count = to_count(given, f"{type(self).__name__}'s {name}", least=least, or_zero=True)
        self._parameter(name, count if isinstance(count, int) else given)
        return count

    def _needs(self, condition: str, value: Operand, *, or_zero: bool = False) -> None:
        """Refuse parameters for which `value` cannot be positive. `condition` is for the user."""
        found = signs(value)
        if 1 not in found and not (or_zero and found == {0}):
            raise ValueError(f"{type(self).__name__} needs {condition}, got {brief(self)}")

    def _needs_numbers(self, job: str) -> None:
        if self.free_symbols:
            names = ", ".join(sorted(map(str, self.free_symbols)))
            raise ValueError(f"{job} needs a value for {names}: use .subs() first")

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a model is immutable: use .subs() or make another to set {name}")
        self.__dict__[name] = value

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a model is immutable, so {name} cannot be deleted")

    @property
    def free_symbols(self) -> frozenset[Expr]:
        """The symbols that the model's probabilities are expressions in."""
        return self._free_symbols

    @cached_property
    def _free_symbols(self) -> frozenset[Expr]:
        return frozenset(_symbols(self._arguments))

    @cached_property
    def _digits(self) -> int | None:
        """How many digits the answers have, or None if they are exact."""
        for leaf in _leaves(self._arguments):
            inexact = leaf.has(Enclosed) if isinstance(leaf, Expr) else getattr(leaf, "_digits", 0)
            if inexact and not self._asked_digits and not self.free_symbols:
                return DEFAULT_DIGITS if inexact is True else int(inexact)
        return self._asked_digits

    def numeric(self, digits: int = DEFAULT_DIGITS) -> Self:
        """The same model, answering in `Real` enclosures with this many certain digits."""
        self._needs_numbers("a numeric model")
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin._asked_digits = twin._digits = to_digits(digits)
        return twin

    def subs(self, *pairs: Any, **values: Any) -> Any:
        """Give symbols values: ``subs(theta, 2)``, ``subs({theta: 2})`` or ``subs(theta=2)``."""
        try:
            wanted = dict([pairs] if len(pairs) == 2 else pairs[0] if pairs else ()) | values
        except (TypeError, ValueError):
            raise TypeError(
                f"subs takes a symbol and a value, a mapping or keywords, got {brief(pairs)}"
            ) from None
        return self._substituted(
            {
                self._symbol(symbol): to_expression(value, f"the value of {symbol}", infinite=True)
                for symbol, value in wanted.items()
            }
        )

    def _symbol(self, wanted: Any) -> Expr:
        """The model's symbol of this name."""
        symbol = find(wanted, self.free_symbols)
        if symbol is None:
            names = ", ".join(sorted(map(str, self.free_symbols))) or "none"
            raise ValueError(f"{brief(self)} has no symbol {wanted}: its symbols are {names}")
        return symbol

    def _substituted(self, at: Mapping[Expr, Expr]) -> Any:
        model = self._rebuilt(at)
        return model.numeric(self._asked_digits) if self._asked_digits else model

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return type(self)(*replaced(self._arguments, at))

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self)
            and isinstance(other, Parametrized)
            and (self._arguments, self._asked_digits) == (other._arguments, other._asked_digits)
        )

    def __hash__(self) -> int:
        return hash((type(self), self._arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self._arguments, self._asked_digits)

    def __repr__(self) -> str:
        return self._call() + (f".numeric({self._asked_digits})" if self._asked_digits else "")

    def _call(self) -> str:
        """The code that makes the model."""
        return f"{type(self).__name__}({', '.join(map(shown, self._arguments))})"

    def _latex_name(self) -> str:
        arguments = ", ".join(map(_typeset, self._arguments))
        return rf"\operatorname{{{type(self).__name__}}}\left({arguments}\right)"

    def _latex_formulas(self) -> str | None:
        return None

    def _repr_latex_(self) -> str:
        formulas = self._latex_formulas()
        return rf"$\displaystyle {self._latex_name()}" + (
            rf":\quad {formulas}$" if formulas else "$"
        )


def _restore(family: Any, arguments: tuple[Any, ...], digits: int | None) -> Any:
    model = family(*arguments)
    return model.numeric(digits) if digits else model


def _leaves(argument: Any) -> Iterator[Any]:
    if isinstance(argument, tuple):
        for part in argument:
            yield from _leaves(part)
    else:
        yield argument


def _symbols(arguments: tuple[Any, ...]) -> Iterator[Expr]:
    for leaf in _leaves(arguments):
        if isinstance(leaf, Expr | Parametrized):
            yield from leaf.free_symbols


def replaced(argument: Any, at: Mapping[Expr, Expr]) -> Any:
    if isinstance(argument, tuple):
        return tuple(replaced(part, at) for part in argument)
    if isinstance(argument, Parametrized):
        return argument._substituted(at)
    return argument.xreplace(at) if isinstance(argument, Expr) else argument


def shown(argument: Any) -> str:
    if isinstance(argument, tuple):
        return f"[{', '.join(map(shown, argument))}]"
    if isinstance(argument, Expr):
        return text(argument)
    return repr(argument) if isinstance(argument, Parametrized) else _function_name(argument)


def _function_name(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _typeset(argument: Any) -> str:
    if isinstance(argument, tuple):
        parts = [*map(_typeset, argument[:8]), *([r"\ldots"] if len(argument) > 8 else [])]
        return rf"\left({', '.join(parts)}\right)"
    if isinstance(argument, Parametrized):
        return argument._latex_name()
    return latex(argument) if isinstance(argument, Expr) else "f"
