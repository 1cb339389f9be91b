"""Random sums, and their values term by term in `Fraction`s, with no help from the package."""

from fractions import Fraction
from functools import cache
from math import factorial, prod

import sympy
from sympy import Piecewise, Product, Rational, Sum, binomial, ff, harmonic, rf

import exchangeable as ex
from exchangeable import n

m = sympy.Symbol("m", positive=True, integer=True)
a, b = sympy.symbols("a b", real=True)
i, j = sympy.symbols("i j", integer=True)
PARAMETERS = {a: Fraction(355, 113), b: Fraction(-17, 29)}


def rising(x, k):
    return prod(x + h for h in range(k)) if k >= 0 else 1 / Fraction(rising(x + k, -k))


@cache
def triangle(size, k, p, q):
    if size <= 0:
        return int(size == k == 0)
    return triangle(size - 1, k - 1, p, q) + (p * (size - 1) + q * k) * triangle(size - 1, k, p, q)


def natural(x):
    if x < 0:
        raise ZeroDivisionError
    return int(x)


FUNCTIONS = {
    "Add": lambda *xs: sum(xs),
    "Mul": lambda *xs: prod(xs),
    "Pow": lambda x, k: x ** int(k),
    "Min": min,
    "Max": max,
    "Abs": abs,
    "floor": lambda x: x // 1,
    "KroneckerDelta": lambda x, y: x == y,
    "factorial": lambda x: factorial(natural(x)),
    "RisingFactorial": lambda x, k: rising(x, int(k)),
    "FallingFactorial": lambda x, k: rising(x - k + 1, int(k)),
    "binomial": lambda x, k: k >= 0 and Fraction(rising(x - k + 1, int(k)), factorial(int(k))),
    "harmonic": lambda x, r=1: sum(Fraction(1, h) ** int(r) for h in range(1, natural(x) + 1)),
    "stirling1": lambda x, k: triangle(int(x), int(k), 1, 0),
    "stirling2": lambda x, k: triangle(int(x), int(k), 0, 1),
    "stirling": lambda x, k, sigma: triangle(int(x), int(k), 1, -sigma),
}
WITH_POLES = "factorial", "RisingFactorial", "FallingFactorial"


def value(formula, at):
    """It raises ZeroDivisionError where the formula is undefined."""
    if formula.is_Symbol:
        return Fraction(at[formula])
    if formula.is_Rational:
        return Fraction(formula.p, formula.q)
    if formula.is_Atom:
        raise ZeroDivisionError
    if isinstance(formula, Sum | Product):
        return over(formula, len(formula.limits), at)
    if formula.is_Piecewise:
        return value(next(x for x, condition in formula.args if condition.subs(at)), at)
    if formula.is_Pow and formula.exp.is_negative and type(formula.base).__name__ in WITH_POLES:
        try:
            value(formula.base, at)
        except ZeroDivisionError:
            return Fraction(0)
    return Fraction(FUNCTIONS[type(formula).__name__](*(value(x, at) for x in formula.args)))


def over(formula, depth, at):
    if not depth:
        return value(formula.function, at)
    index, low, high = formula.limits[depth - 1]
    indices = range(int(value(low, at)), int(value(high, at)) + 1)
    terms = (over(formula, depth - 1, at | {index: h}) for h in indices)
    return Fraction((sum if isinstance(formula, Sum) else prod)(terms))


def first_difference(left, right, sizes):
    """The least n at which both sides are defined and differ, for some small m."""
    for size in sizes:
        for second in range(1, 9 if (left - right).has(m) or left.has(m) else 2):
            at = PARAMETERS | {n: size, m: second}
            try:
                if value(left, at) != value(right, at):
                    return size
            except ZeroDivisionError:
                continue
    return None


def linear(random, second, index=j):
    slopes = random.choice([(0, 1), (0, 1), (1, -1), (1, -1), (1, 1), (1, 0), (0, 2), (-1, 1)])
    found = slopes[0] * n + slopes[1] * index + random.choice([0, 0, 0, 1, -1, 2, -3, 5])
    return found + int(second) * random.choice([0, 0, 0, m, -m])


def factor(random, second):
    x, y = linear(random, second), linear(random, second)
    start = random.choice([a, b, a + n, -n, sympy.S(-3), Rational(1, 2), m if second else a])
    return random.choice(
        [
            lambda: binomial(n, j),
            lambda: binomial(x, y),
            lambda: binomial(j, m if second else random.randint(2, 7)),
            lambda: rf(start, x),
            lambda: ff(start, j),
            lambda: 1 / rf(start, j),
            lambda: 1 / sympy.factorial(x),
            lambda: sympy.factorial(x),
            lambda: random.choice([-1, -1, 2, a, sympy.S.Zero]) ** j,
            lambda: x,
            lambda: 1 / random.choice([x, x + a, 2 * x + 1]),
            lambda: harmonic(x),
            lambda: random.choice([ex.stirling1, ex.stirling2])(*random.choice([(n, j), (j, 2)])),
            lambda: Piecewise((1, x >= y), (random.choice([0, 2]), True)),
            lambda: Product(i + random.choice([a, -2, -n]), (i, random.randint(0, 2), j)),
        ]
    )()


def random_sum(random):
    second = random.random() < 0.25
    term = sympy.Mul(*(factor(random, second) for _ in range(random.randint(1, 3))))
    if random.random() < 0.12:
        term *= Sum(random.choice([1 / (i + 1), binomial(n, i), i]), (i, 0, linear(random, False)))
    low = random.choice([0, 0, 0, 1, 1, -2, 3, n - 4])
    high = random.choice([n, n, n, n - 1, n + 2, 2 * n, 6, m if second else n])
    return Sum(term, (j, low, high))


def rewritten(random, formula):
    """The same sum by another index, and half of the time with an end moved or a late fault."""
    *inner, (_, low, high) = formula.limits
    term = Sum(formula.function, *inner) if inner else formula.function
    low, high = (end + random.choice([0, 0, 0, 0, 1, -1]) for end in (low, high))
    if random.random() < 0.5:
        found = Sum(term.subs(j, n - j), (j, n - high, n - low))
    else:
        found = Sum(term.subs(j, j + 2), (j, low - 2, high - 2))
    late = random.randint(2, 13)
    faults = binomial(n, late) / 10**40, sympy.KroneckerDelta(n, late) * (a - 1), rf(1 - n, late)
    return found + (random.choice(faults) if random.random() < 0.25 else 0)
