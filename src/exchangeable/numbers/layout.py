"""How a paper arranges a formula: the order of terms and factors, and whole factorials.

Every rearrangement here is an identity, so what is printed keeps its value.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import sympy
from sympy import Expr, FallingFactorial, RisingFactorial

Powers = Counter[Expr]
_FACTORIALS = RisingFactorial | FallingFactorial
_COUNTS = ("n_j", "n", "N", "k")
_LEADING = (*_COUNTS, "theta")
# θ(θ + 1)(θ + 2) reads well as it is.
_LONG_RUN = 4


class Sides(NamedTuple):
    """A product as a rational number, and the factors above and below the line."""

    scale: Expr
    above: list[Expr]
    below: list[Expr]


def ordered_terms(terms: list[Expr]) -> list[Expr]:
    """n + tα, θ + kσ and t − k, where SymPy has αt + n, kσ + θ and −k + t."""

    def place(term: Expr) -> int:
        symbol = term.as_coeff_Mul()[1]
        leads = symbol.is_Symbol and symbol.name in _LEADING
        if leads and sum(other.has(symbol) for other in terms) == 1:
            return _LEADING.index(symbol.name)
        return len(_LEADING)

    terms = sorted(terms, key=place)
    positive = [i for i, term in enumerate(terms) if not term.could_extract_minus_sign()]
    if positive and positive[0] and positive[-1] == len(terms) - 1 and terms[-1].is_Number:
        return terms[::-1]  # A polynomial keeps its powers in order.
    return [terms.pop(positive[0] if positive else 0), *terms]


def collected(formula: Any) -> Any:
    """(1 − σ)/2 for the 1/2 − σ/2 that SymPy makes of it."""
    if not isinstance(formula, sympy.Add) or not formula.is_polynomial() or formula.is_number:
        return formula
    content, primitive = formula.primitive()
    spread = all(abs(term.as_coeff_Mul()[0]) != 1 for term in formula.args) and content != 1
    return sympy.Mul(content, primitive, evaluate=False) if spread else formula


def coefficient_and_factors(product: Expr) -> tuple[Expr, tuple[Expr, ...]]:
    factors = sympy.Mul.make_args(product)
    return (factors[0], factors[1:]) if factors[0].is_Rational else (sympy.S.One, factors)


def _powers(factors: Iterable[Expr]) -> Powers:
    powers: Powers = Counter()
    for factor in factors:
        if factor.is_Pow and factor.exp.is_Integer:
            powers[factor.base] += int(factor.exp)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            powers[factor.base**-factor.exp] -= 1
        else:
            powers[factor] += 1
    return powers


@lru_cache(maxsize=4096)
def sides(factors: tuple[Expr, ...], typeset: bool, factorials: bool) -> Sides:
    """The factors of a product, in the order in which they are written."""
    scale, powers = sympy.S.One, _powers(factors)
    if factorials:
        scale, powers = _with_whole_denominators(powers)
    if typeset:
        powers = _per_category(powers, factorials)
    if factorials:
        powers = _gathered(powers)
    found = Sides(scale, [], [])
    for base in sorted(powers, key=lambda base: _place(base, typeset)):
        if exponent := powers[base]:
            power = sympy.Pow(base, abs(exponent), evaluate=False) if abs(exponent) > 1 else base
            (found.above if exponent > 0 else found.below).append(power)
    return found


@lru_cache(maxsize=4096)
def _place(base: Expr, typeset: bool) -> Any:
    """Numbers, then tα and kσ, then each run in its own direction: (t − 1)(t − 2)."""
    start = base.args[0] if isinstance(base, _FACTORIALS) else base
    shift, rest = _shifted(start)
    whole = typeset and rest.is_Symbol and rest.is_integer and not base.is_Add
    open_ended = base.has(sympy.Sum, sympy.Product, sympy.Integral, sympy.Piecewise)
    kind = not base.is_number, not whole, not base.is_Symbol, not start.is_rational_function()
    return open_ended, kind, rest.sort_key(), abs(shift), base.is_Function


@lru_cache(maxsize=4096)
def _shifted(base: Expr) -> tuple[Expr, Expr]:
    return base.as_coeff_Add(rational=True)  # type: ignore[no-any-return]


def has_long_run(formula: Any) -> bool:
    """Whether so many factors rise or fall by one that factorials are easier to read."""
    if not isinstance(formula, sympy.Basic) or not formula.args:
        return False
    if formula.is_Mul and len(formula.args) >= _LONG_RUN - 1:
        _, above, below = sides(coefficient_and_factors(formula)[1], True, True)
        lengths = (x.args[1] for x in _powers(above + below) if isinstance(x, _FACTORIALS))
        if any(length.is_Integer and length >= _LONG_RUN for length in lengths):
            return True
    return any(map(has_long_run, formula.args))


def _gathered(powers: Powers) -> Powers:
    """Each run x(x + 1)... as a rising factorial, and each x(x − 1)... as a falling one."""
    families: dict[tuple[Expr, int], Counter[Any]] = defaultdict(Counter)
    for base, exponent in powers.items():
        shift, rest = _shifted(base)
        side = 1 if exponent > 0 else -1
        families[rest, side][shift.p if shift.q == 1 else shift] += abs(exponent)
    gathered: Powers = Counter()
    for (rest, side), left in families.items():
        for start in sorted(left, key=abs):
            while left[start]:
                step = -1 if start <= 0 and left[start - 1] else 1
                length = 1
                # α(α + 1)² is left so, since (α)₂(α + 1) would tear a factorial.
                while 0 < left[start + length * step] <= left[start]:
                    length += 1
                if length == 2 and _has_counts(rest):
                    length = 1  # Nobody abbreviates n(n − 1).
                left.subtract(start + i * step for i in range(length))
                gathered[_run(rest, start, length, step)] += side
    return gathered


@lru_cache(maxsize=4096)
def _run(rest: Expr, start: Any, length: int, step: int = 1) -> Expr:
    factorial = RisingFactorial if step > 0 else FallingFactorial
    return factorial(rest + start, length, evaluate=False) if length > 1 else rest + start


def _with_whole_denominators(powers: Powers) -> tuple[Expr, Powers]:
    """Restore the factors that cancelled from a rising factorial: 24θ/(θ)₅ for 24/(θ + 1)₄."""
    scale = sympy.S.One
    below = frozenset(base for base, exponent in powers.items() if exponent == -1 and base.is_Add)
    for choices in _completions(below):
        trials = []
        for factor, change in choices:
            trials.append((factor, trial := powers.copy()))
            trial.update(change)
        if len(trials) > 1:
            trials.sort(key=lambda trial: sum(not x.is_Symbol for x in _gathered(trial[1])))
        scale, powers = scale * trials[0][0], trials[0][1]
    return scale, powers


@lru_cache(maxsize=256)
def _completions(below: frozenset[Expr]) -> list[list[tuple[Expr, Powers]]]:
    """For each family x + s, the ways to fill it out, as a number and a change of exponents."""
    families: dict[Expr, dict[Expr, Expr]] = defaultdict(dict)
    for base in below:
        shift, rest = _shifted(base)
        slope, x = rest.as_coeff_Mul(rational=True)
        # What is restored must not be zero, and a count may be.
        if x.is_positive and slope > 0 and shift > 0 and not _has_counts(x):
            families[x][shift / slope] = base
    found = []
    for x, family in families.items():
        # Of (3x)₄ only 3x + 1 and 3x + 2 remain, if x and x + 1 have cancelled.
        q = math.lcm(*(shift.q for shift in family))
        first, last = int(q * min(family)), int(q * max(family))
        if len(family) < 2 or first > 1 or last > (2 * len(family) if q > 1 else len(family)):
            continue
        choices = []
        for length in (last + 1, last + 2) if q > 1 and (last + 1) % q == 0 else (last + 1,):
            scale, change = sympy.S.One, Counter({_run(q * x, 0, length): -1})
            for i in range(length):
                base = family.get(sympy.Rational(i, q), (q * x + i).primitive()[1])
                scale *= q / _shifted(base)[1].as_coeff_Mul(rational=True)[0]
                change.update(_powers(sympy.Mul.make_args(base)))
            choices.append((scale, change))
        found.append(choices)
    return found


def _has_counts(formula: Expr) -> bool:
    return any(str(symbol) in _COUNTS for symbol in formula.free_symbols)


def _per_category(powers: Powers, factorials: bool) -> Powers:
    """Carnap's λ/t + 3 for (λ + 3t)/t. Among factorials, λ/t itself starts the run."""
    for t, exponent in powers.items():
        if exponent >= 0 or not (t.is_Symbol and t.is_integer) or _has_counts(t):
            continue
        above = [base for base in powers if powers[base] > 0]
        bare = factorials and any(base.has(t) for base in above)
        shares = {
            base: weight / t + count
            for base in above
            if (count := base.coeff(t)).is_Integer
            and (count > 0 or bare)
            and (weight := base - count * t).is_Symbol
            and not weight.is_integer
        }
        left = exponent + sum(powers[base] for base in shares)
        if shares and left <= bare and any(x != t and e < 0 for x, e in powers.items()):
            rewritten: Powers = Counter()
            for base in powers:
                rewritten[shares.get(base, base)] += left if base == t else powers[base]
            return rewritten
    return powers


@lru_cache(maxsize=4096)
def is_rule(factors: tuple[Expr, ...]) -> bool:
    """Whether a product has n_j, and so is part of a rule of succession."""
    return any(
        getattr(symbol, "name", "") == "n_j" for symbol in set().union(*map(_symbols, factors))
    )


@lru_cache(maxsize=4096)
def _symbols(factor: Expr) -> Any:
    return factor.free_symbols


def rule_sides(rule: Expr) -> tuple[Expr, Expr]:
    """A rule as its authors write it, with no multiple of n_j or n: (n_j + λ/t)/(n + λ)."""
    above, below = [], []
    for base, exponent in _powers(sympy.Mul.make_args(rule)).items():
        counts = {str(symbol): symbol for symbol in base.free_symbols}
        count = counts.get("n_j" if exponent > 0 and "n_j" in counts else "n")
        is_sum = count and base.is_Add and base.is_polynomial(count)
        if is_sum and (slope := base.diff(count)).is_positive and not _has_counts(slope):
            above.append(slope**exponent)
            base = sympy.Add(*(term / slope for term in base.args))
        if count and exponent < 0:
            below.append(base**-exponent)
        else:
            above.append(base**exponent)
    return sympy.Mul(*above), sympy.Mul(*below)
