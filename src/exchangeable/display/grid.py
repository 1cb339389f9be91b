"""Tables of a function over a grid, and of several models side by side."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy

from exchangeable.display.cells import Title, as_symbol
from exchangeable.display.escaping import with_greek_letters
from exchangeable.display.figures import Law
from exchangeable.display.rows import listed, require_cells
from exchangeable.display.tabular import Table
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief, typed_text

_NAMED_LAWS = ("sequences", "frequencies")
_LAWS = ("abundances", "partitions", "species", "new_species", "largest_block", *_NAMED_LAWS)


def table(f: Callable[..., Any], rows: Any, columns: Any = None, **options: Any) -> Table:
    """Tabulate ``f(row, column)``, or without `columns` ``f(row)``.

    Args:
        f: Its parameters' names head the table. Without `columns`, it may return a dictionary
            from header to value.
        rows: The values of the first parameter. ``{name: values}`` gives it another name.
        columns: Likewise for the second.
        **options: Those of `Table`.

    Examples:
        >>> ex.table(lambda n, theta: ex.Ewens(theta).species(n).mean(), [2, 3], [1, 2])
        n  theta = 1  theta = 2
        -  ---------  ---------
        2  3/2        5/3
        3  11/6       13/6
    """
    if not callable(f):
        raise TypeError(f"f must be a function, such as lambda n, theta: ..., got {brief(f)}")
    row_name, row_values = _axis(rows, "rows", _parameter(f, 0))
    if columns is None:
        headers, body = _named_results([_call(f, x) for x in row_values])
    else:
        name, values = _axis(columns, "columns", _parameter(f, 1))
        require_cells(len(row_values) * len(values))
        headers = [[value] if name == "" else [name, " = ", value] for value in values]
        body = [[_call(f, x, y) for y in values] for x in row_values]
    cells = [[x, *map(_factored, row)] for x, row in zip(row_values, body, strict=True)]
    return Table([row_name, *headers], cells, **{"stub": 1} | options)


def _axis(given: Any, argument: str, name: Any) -> tuple[Any, list[Any]]:
    if isinstance(given, Mapping):
        if len(given) != 1:
            raise ValueError(
                f"{argument} takes one name and its values, as in {{'n': [1, 2, 3]}}, "
                f"got {brief(given)}"
            )
        [(name, given)] = given.items()
    return as_symbol(name), listed(given, argument)


def _parameter(f: Callable[..., Any], place: int) -> str:
    try:
        parameters = inspect.signature(f).parameters.values()
    except ValueError:
        return ""  # Some built-in functions have no signature.
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return names[place] if place < len(names) else ""


def _call(f: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return f(*arguments)
    except Exception as error:
        error.add_note(f"while tabulating f({', '.join(map(brief, arguments))})")
        raise


def _named_results(results: list[Any]) -> tuple[list[Any], list[list[Any]]]:
    named = [result if isinstance(result, Mapping) else {"value": result} for result in results]
    headers = list(dict.fromkeys(header for result in named for header in result))
    return headers, [[result.get(header) for header in headers] for result in named]


def _factored(value: Any) -> Any:
    """Arithmetic on a model's answers leaves sums of fractions, which no paper would print."""
    symbolic = isinstance(value, sympy.Expr) and value.free_symbols and not value.is_Matrix
    if symbolic and not value.has(sympy.Float) and value.is_rational_function():
        # A mixture's weighted sum is shorter as it is.
        factored = to_sympy(from_sympy(value))
        return min(factored, value, key=sympy.count_ops) if value.is_Add else factored
    return value


def compare(models: Any, n: int, of: str = "abundances", **options: Any) -> Table:
    """Each model's probabilities in a column, for every partition vector of n observations.

    Args:
        models: A list, or a dictionary from header to model.
        n: The number of observations.
        of: Another law to compare: "partitions", "species", "new_species", "largest_block",
            "sequences" or "frequencies". Categories are matched by their labels.
        **options: Those of `Table`.

    Examples:
        >>> ex.compare([ex.Laplace(2), ex.Ewens(1)], 3, of="species")
        species  Laplace(2)  Ewens(1)
        -------  ----------  --------
              1  1/2         1/3
              2  1/2         1/2
              3  0           1/6
    """
    n = to_integer(n, "n")
    if of not in _LAWS:
        raise ValueError(f"of must be one of {', '.join(_LAWS)}, got {brief(of)}")
    if isinstance(models, Mapping):
        headers, models = list(models), list(models.values())
    else:
        models = listed(models, "models")
        headers = []
    if not models or not all(hasattr(model, of) for model in models):
        raise TypeError(f"models must list models that have .{of}(n), got {brief(models)}")
    headers = headers or list(map(title, models))
    return side_by_side(headers, comparable_laws(models, of, n), **options)


def comparable_laws(models: Sequence[Any], of: str, *arguments: Any) -> list[Any]:
    """Each model's law. Categories take the labels of the first that has any, and its order."""
    if of not in _NAMED_LAWS:
        return [getattr(model, of)(*arguments) for model in models]
    each = [model.definition.require_categories(of).labels for model in models]
    labels = next(filter(None, each), ())
    laws = []
    for model, own in zip(models, each, strict=True):
        if own and set(own) != set(labels):
            raise ValueError(
                f"models must have the same labels to be compared by {of}, got "
                f"{brief(list(labels))} and {brief(list(own))}: relabel one with .named(labels)"
            )
        law = getattr(model.named(labels) if labels and not own else model, of)(*arguments)
        if of == "frequencies" and own and own != labels:
            order = list(map(own.index, labels))
            law = law.map(lambda x, order=order: (*(x[j] for j in order), *x[len(order) :]))
        laws.append(law)
    return laws


def title(model: Any) -> str:
    """A model's name for a header or a legend, with Greek letters and parameters as typed."""
    fraction = r"(?<![\w.*/])(\d{1,99})/(\d{1,99})(?![\w.*/])"
    name = re.sub(r"\.named\(\[.*?\]\)", "", str(model))  # The rows show the labels.
    name = re.sub(fraction, lambda pq: typed_text(sympy.Rational(*pq.groups())), name)
    found = Title(with_greek_letters(name))
    found.latex = model._latex_name()
    return found


def side_by_side(headers: Sequence[Any], laws: Sequence[Law], **options: Any) -> Table:
    """A column for each law, and a row for each outcome of any of them."""
    columns = [dict(law.items()) for law in laws]
    # The widest support sets the order, and an outcome that a model cannot produce gets 0.
    outcomes = list({x: None for law in sorted(columns, key=len, reverse=True) for x in law})
    if all(isinstance(outcome, int) for outcome in outcomes):
        outcomes.sort()
    rows = [(x, *(law.get(x, sympy.S.Zero) for law in columns)) for x in outcomes]
    found = Table([laws[0].name, *headers], rows, **{"stub": 1} | options)
    found._of_laws = True
    return found
