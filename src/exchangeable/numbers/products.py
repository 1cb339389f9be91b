"""Long products of a rational function's values at consecutive integers."""

from collections.abc import Callable

import sympy
from flint import fmpq

from exchangeable.numbers.budget import NUMERIC_ROUTE, require
from exchangeable.numbers.expressions import from_sympy
from exchangeable.numbers.polynomials import factor_coefficients
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, power, rising
from exchangeable.numbers.values import Ratio, Value, product, total, working

_INDEX = sympy.Dummy("i", positive=True, integer=True)


def product_over(term: Callable[[Value], Value], count: Count) -> Value:
    """term(1) term(2) ... term(count). Linear factors become rising factorials."""
    if isinstance(count, int) and count <= 32:
        return product(term(fmpq(i)) for i in range(1, count + 1))
    generic = term(from_sympy(_INDEX))
    if not isinstance(generic, Ratio):
        return power(generic, count)
    found = [power(generic.coefficient, count)]
    for factor, exponent in generic.powers.items():
        match factor_coefficients(factor, _INDEX):
            case [constant]:
                run = power(constant, count)
            case [constant, slope]:
                run = rising(constant + slope, count, slope)
            case [*polynomial] if isinstance(count, int):
                bits = 0 if enclosing() else count * count.bit_length() * len(polynomial)
                require("This product", NUMERIC_ROUTE, steps=50 * count, bits=bits)
                run = product(
                    working(total(c * i**degree for degree, c in enumerate(polynomial)))
                    for i in range(1, count + 1)
                )
            case _:
                raise ValueError("this product has no closed form, so its length must be a number")
        found.append(run**exponent)
    return product(found)
