"""A model as a value: its arguments, from which come its symbols, repr, equality and pickle."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from operator import length_hint
from typing import Any, Self

from sympy import Expr

from exchangeable.numbers.budget import require
from exchangeable.numbers.constants import enclosed_digits
from exchangeable.numbers.inputs import to_count, to_expression, to_value
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.real import DEFAULT_DIGITS, to_digits
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count
from exchangeable.numbers.symbols import by_name, find
from exchangeable.numbers.values import Operand, Value
from exchangeable.partitions.abundances import series_labels


class Parametrized:
    """A constructor passes each of its arguments, in order, through `_parameter` or `_keep`."""

    _arguments: tuple[Any, ...] = ()
    _conditions: tuple[tuple[str, Operand, bool], ...] = ()
    """What `_needs` has asked of the parameters, so that a prior can be held to it."""
    _asked_digits: int | None = None
    _labels: tuple[Hashable, ...] | None = None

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
        if (index := series_labels(given)) and set(index) == set(range(len(index))):
            given = [x for _, x in sorted(zip(index, given, strict=True))]  # As value_counts gives.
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
        self._conditions += ((condition, value, or_zero),)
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
        found = (
            enclosed_digits(leaf) if isinstance(leaf, Expr) else getattr(leaf, "_digits", None)
            for leaf in leaves(self._arguments)
        )
        inherited = max(filter(None, found), default=None)
        return self._asked_digits or (None if inherited and self.free_symbols else inherited)

    def numeric(self, digits: int = DEFAULT_DIGITS) -> Self:
        """The same model, answering in `Real` enclosures. They are quick at any size.

        Args:
            digits: How many significant digits are certain.

        Examples:
            >>> ex.Ewens(1).numeric(12).species(10**9).mean()
            21.3004815023
        """
        self._needs_numbers("a numeric model")
        return self._with(_asked_digits=to_digits(digits))

    @property
    def _options(self) -> dict[str, Any]:
        """What `numeric` and `named` have set."""
        options = {name: getattr(self, name) for name in ("_labels", "_asked_digits")}
        return {name: value for name, value in options.items() if value}

    def _with(self, **options: Any) -> Self:
        if not options:
            return self
        twin = object.__new__(type(self))
        stale = ("definition", "_digits")
        twin.__dict__.update({name: x for name, x in vars(self).items() if name not in stale})
        twin.__dict__.update(options)
        return twin

    def subs(self, *pairs: Any, **values: Any) -> Any:
        """The model with values for some of its symbols, which are matched by name.

        Args:
            pairs: A symbol and its value, or a mapping from symbols to values.
            values: Values by the symbols' names. SymPy's own ``subs`` has no such form.

        Examples:
            >>> ex.Johnson(t, alpha).subs(t, 3).subs(alpha="1/2")
            Johnson(3, 1/2)
        """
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
        model = model.named(self._labels) if self._labels else model
        return model.numeric(self._asked_digits) if self._asked_digits else model

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return type(self)(*replaced(self._arguments, at))

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self)
            and isinstance(other, Parametrized)
            and (self._arguments, self._options) == (other._arguments, other._options)
        )

    def __hash__(self) -> int:
        return hash((type(self), self._arguments))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self._arguments, self._options)

    def __repr__(self) -> str:
        named = f".named({list(self._labels)!r})" if self._labels else ""
        return self._call() + named + (f".numeric({self._asked_digits})" * bool(self._asked_digits))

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


def _restore(family: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return family(*arguments)._with(**options)


def leaves(argument: Any) -> Iterator[Any]:
    if isinstance(argument, tuple):
        for part in argument:
            yield from leaves(part)
    else:
        yield argument


def _symbols(arguments: tuple[Any, ...]) -> Iterator[Expr]:
    for leaf in leaves(arguments):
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
    return latex(argument, inline=True) if isinstance(argument, Expr) else "f"
