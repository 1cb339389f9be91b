"""The search for a witness: rational values of some symbols, the simplest first."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from random import Random

import sympy
from sympy import Expr

_SIMPLE = "1 2 3 1/2 0 -1 4 5 -2 1/3 -1/2 7/3 -3 7 12 2/11 -5/7 1/100 100 101/2 -61/3 3/4 9/10"


@lru_cache(maxsize=4096)
def admits(symbol: Expr, value: Expr) -> bool:
    """Whether the value has all that the symbol declares, such as being positive."""
    facts = symbol.assumptions0.items()
    return all(getattr(value, f"is_{fact}", holds) == holds for fact, holds in facts)


def trial_values(symbol: Expr, extra: Iterable[Expr] = ()) -> list[Expr]:
    """Simple rationals and then the extra ones, as far as the symbol admits them."""
    values = dict.fromkeys([*map(sympy.Rational, _SIMPLE.split()), *extra])
    return [value for value in values if admits(symbol, value)]


def trial_points(
    symbols: Iterable[Expr], extra: Iterable[Expr] = (), most: int = 100
) -> Iterator[dict[Expr, Expr]]:
    """Up to `most` points of the grid of trial values in order, and as many scattered ones.

    The scattered ones reach ever further, since a polynomial vanishes at few points of a wide grid.
    """
    ordered, extra = sorted(symbols, key=str), list(extra)
    grid = [trial_values(symbol, extra) for symbol in ordered]
    for values in islice(product(*grid), most):
        yield dict(zip(ordered, values, strict=True))
    random = Random(0)
    for attempt in range(most if ordered and all(grid) else 0):
        point = {}
        for symbol, near in zip(ordered, grid, strict=True):
            far = sympy.Integer(random.randint(-attempt, attempt) * attempt + 1)
            point[symbol] = far if attempt % 2 and admits(symbol, far) else random.choice(near)
        yield point
