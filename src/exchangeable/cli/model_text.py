"""Text such as "Johnson(t, alpha)" into a model. It is parsed, and never run as Python."""

import ast
import inspect
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any

import sympy

import exchangeable as ex
from exchangeable.models.custom.function_model import FunctionModel
from exchangeable.numbers.parsing import Source
from exchangeable.numbers.printing import brief

_METHODS = ("subs", "numeric", "symmetrized", "integrate", "sum_over", "given", "named")
_EXAMPLE = "'Ewens(theta)' or 'Johnson(3, 1/2)'"


def parse_model(typed: str) -> ex.Model:
    try:
        source = Source(typed)
    except ex.TooLarge:
        raise
    except ValueError as error:
        reason = getattr(error.__context__, "msg", "invalid syntax")
        raise ValueError(
            f"cannot read the model {brief(typed)} ({reason}): write it as in {_EXAMPLE}, "
            "with * for products"
        ) from None
    return _model(source, source.root)


def _model(source: Source, node: ast.expr) -> ex.Model:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Call() as inner, attr=name)):
            if name not in _METHODS:
                raise ValueError(f"a model has no .{name}() here: use one of {', '.join(_METHODS)}")
            make = getattr(_model(source, inner), name)
        case ast.Call(func=callee):
            name = "".join(source.segment(callee).split())
            make = _constructor(name)
        case ast.Name(id=name):
            raise ValueError(
                f"{name} needs its parameters: write {_usage(name, _constructor(name))}"
            )
        case _:
            raise ValueError(f"{brief(source.segment(node))} is not a model, such as {_EXAMPLE}")
    arguments = [_argument(source, part) for part in node.args]
    if name == "named":  # A shell makes it awkward to quote labels.
        arguments = [x if isinstance(x, list) else str(x) for x in arguments]
        arguments = [[str(x) if isinstance(x, sympy.Symbol) else x for x in y] for y in arguments]
    keywords = {part.arg or "**": _argument(source, part.value) for part in node.keywords}
    if len(keywords) < len(node.keywords):
        raise ValueError(f"{brief(source.segment(node))} gives one parameter twice")
    try:
        inspect.signature(make).bind(*arguments, **keywords)
    except TypeError as error:
        raise TypeError(f"{name}: {error}. Write {_usage(name, make)}") from None
    model: ex.Model = make(*arguments, **keywords)
    return model


def _argument(source: Source, node: ast.expr) -> Any:
    match node:
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            return [_argument(source, part) for part in parts]
        case ast.Dict(keys=keys, values=values) if all(keys):
            return {
                _argument(source, x): _argument(source, y)
                for x, y in zip(keys, values, strict=True)
                if x
            }
        case ast.Constant(value=str() as formula):
            return formula
        case ast.Call(func=ast.Attribute()):
            return _model(source, node)
        case ast.Call(func=ast.Name(id=name)) if (
            (name[0].isupper() and not hasattr(sympy, name))
            or name == "limit"
            or _family(name.title())
        ):
            return _model(source, node)
    return source.expression(node)


def _constructor(name: str) -> Callable[..., Any]:
    if name == "limit":
        return ex.limit
    if name == "Rule.proportional":
        return ex.Rule.proportional
    if family := _family(name):
        return family
    if name == "Rule.from_function" or issubclass(_exported_class(name), FunctionModel):
        raise ValueError(f"{name} takes a function, so it needs Python: here, use Rule(old=, new=)")
    known = _known()
    names = ", ".join(known.values())
    close = get_close_matches(name.lower(), known, n=1, cutoff=0.8)
    advice = f"did you mean {known[close[0]]}?" if close else f"use one of {names}"
    raise ValueError(f"there is no model {brief(name)}: {advice}")


def _known() -> dict[str, str]:
    """Every name that makes a model, by its spelling in lower case."""
    return {x.lower(): x for x in (*filter(_family, dir(ex)), "Rule.proportional", "limit")}


def _exported_class(name: str) -> type:
    found = getattr(ex, name, None) if name[0].isupper() else None
    return found if isinstance(found, type) else object


def _family(name: str) -> type | None:
    """The exported kind of model of this name, if formulas are all that it takes."""
    found = _exported_class(name)
    typable = not (inspect.isabstract(found) or issubclass(found, FunctionModel))
    return found if typable and issubclass(found, ex.Model) else None


def _usage(name: str, make: Callable[..., Any]) -> str:
    parameters = inspect.signature(make).parameters.values()
    shown = (x.name if x.default is x.empty else f"{x.name}={x.default}" for x in parameters)
    return f"{name}({', '.join(shown)})"
