"""What the models built on a user's Python function share."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq
from sympy import Expr

from exchangeable.histories.walk import Walk, class_estimate
from exchangeable.models.base.model import Model
from exchangeable.models.base.parameters import replaced, shown
from exchangeable.numbers.expressions import free_symbols, substitute
from exchangeable.numbers.inputs import to_value
from exchangeable.numbers.precision import enclosing, exactly
from exchangeable.numbers.printing import brief
from exchangeable.numbers.symbols import by_name
from exchangeable.numbers.values import Ratio, Value

Substitutions = tuple[tuple[tuple[str, Expr], ...], ...]
_HISTORIES_PROBED = 250


class FunctionModel(Model):
    """The constructor's last argument is `substitutions`, to apply to what the function returns."""

    function: Callable[..., Any]
    _constructor: str

    def _keep_function(self, function: Any, substitutions: Substitutions) -> None:
        if not callable(function):
            raise TypeError(f"{self._constructor} needs a function, got {brief(function)}")
        self._keep("function", function)
        self._use_function(function, substitutions)

    def _use_function(self, function: Any, substitutions: Substitutions) -> None:
        self.__dict__["function"] = function
        self._substitutions = substitutions
        self._arguments += (substitutions,)
        self._symbols_returned: dict[str, Expr] = {}

    def _evaluate(self, *arguments: Any) -> Any:
        try:
            if not enclosing():
                return self.function(*arguments)
            with exactly():  # It may put questions to exact models.
                return self.function(*arguments)
        except ZeroDivisionError as error:
            at = ", ".join(map(brief, arguments))
            raise ValueError(f"the function divides by zero at {at}") from error

    def _value(self, returned: Any, argument: Any) -> Value:
        if type(returned) is Fraction:  # A check converts hundreds of thousands of these.
            return fmpq(*returned.as_integer_ratio())
        try:
            value = to_value(returned, "a probability")
        except (TypeError, ValueError) as error:
            raise type(error)(f"the function's result at {brief(argument)}: {error}") from None
        if not isinstance(value, Ratio):
            return value
        for pairs in self._substitutions:
            symbols = by_name(free_symbols(value))
            at = {symbols[name]: to_value(x, name) for name, x in pairs if name in symbols}
            try:
                value = substitute(value, at)
            except ZeroDivisionError:
                raise ValueError(f"{brief(self)} divides by zero at {brief(argument)}") from None
        self._symbols_returned = by_name([*self._symbols_returned.values(), *free_symbols(value)])
        return value

    def _values(self, argument: Any, length: int, expected: str) -> list[Value]:
        returned = self._evaluate(argument)
        if isinstance(returned, str | Mapping | set) or not isinstance(returned, Iterable):
            raise TypeError(f"the function must return a list of {expected}, got {brief(returned)}")
        listed = list(returned)
        if len(listed) != length:
            raise ValueError(
                f"the function returned {len(listed)} values at {brief(argument)}, and must "
                f"return {length}: {expected}"
            )
        return [self._value(entry, argument) for entry in listed]

    @cached_property
    def _probed(self) -> None:
        """A function's symbols show only in its results, so it is tried on small histories."""
        definition = self._define()
        process = definition.process(names=definition.partitions is None)
        walk = Walk(process)
        for n in range(1, 13):
            if n > 2 and class_estimate(process, n) > _HISTORIES_PROBED:
                break
            # A function may be meant for some sizes only. A real question reports its errors.
            with contextlib.suppress(Exception):
                walk.advance()
                if process.memoryless:
                    walk.thin(1)
                for node in walk.nodes:
                    process.probability(node.state)

    @property
    def free_symbols(self) -> frozenset[Expr]:
        """The symbols in what the function has returned, for small histories at least."""
        _ = self._probed
        given = (x.free_symbols for x in self._arguments if isinstance(x, Expr))
        return frozenset(self._symbols_returned.values()).union(*given)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        pairs = tuple((str(symbol), value) for symbol, value in at.items())
        family: Any = type(self)
        return family(*replaced(self._arguments[:-1], at), (*self._substitutions, pairs))

    def _call(self) -> str:
        call = f"{self._constructor}({', '.join(map(shown, self._arguments[:-1]))})"
        return call + "".join(
            f".subs({', '.join(f'{name}={shown(value)}' for name, value in pairs)})"
            for pairs in self._substitutions
        )

    def _latex_name(self) -> str:
        return rf"\operatorname{{{self._constructor}}}(f)"
