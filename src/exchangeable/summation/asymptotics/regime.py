"""What is known of the other symbols, and the refusals when that is not enough."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Expr

from exchangeable.numbers.expressions import free_symbols, from_sympy, substitute, to_sympy
from exchangeable.numbers.points import admits
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import ANY, NEGATIVE, POSITIVE, Signs, signs
from exchangeable.numbers.symbols import find
from exchangeable.numbers.values import ONE, Ratio, Value

NOUGHT, NONZERO = frozenset([0]), POSITIVE | NEGATIVE
RELATIONS = {
    ">": POSITIVE,
    "<": NEGATIVE,
    "==": NOUGHT,
    "!=": NONZERO,
    ">=": POSITIVE | NOUGHT,
    "<=": NEGATIVE | NOUGHT,
}


Fact = tuple[Value, Signs]
"""A quantity, and the signs that it may have."""


class NoLimit(ValueError):
    """A formula that is shown to have no limit."""


class OutOfReach(ValueError):
    """A formula whose behaviour these series cannot describe."""


class Depends(ValueError):
    """An answer that depends on the sign of `quantity`. `cases` are the signs to tell apart."""

    def __init__(self, quantity: Expr, cases: Iterable[Signs]) -> None:
        self.quantity, self.cases = quantity, list(cases)
        self.conditions = [relation(quantity, case) for case in self.cases]
        super().__init__(f"depends on whether {' or '.join(map(brief, self.conditions))}")


def relation(quantity: Expr, case: Signs) -> Any:
    """That a quantity has one of these signs, with no minus on either side."""
    number, rest = quantity.as_coeff_Add()
    terms = sympy.Add.make_args(rest)
    right = -sympy.Add(number, *(term for term in terms if term.could_extract_minus_sign()))
    if (quantity + right).is_zero:
        return relation(-quantity, _opposite(case))
    operator = next(name for name, meaning in RELATIONS.items() if meaning == case)
    return sympy.Rel(quantity + right, right, operator, evaluate=False)


def _opposite(found: Signs) -> Signs:
    return frozenset(-sign for sign in found)


@dataclass(frozen=True)
class Regime:
    """What is known beyond the symbols' own assumptions."""

    facts: tuple[Fact, ...] = ()

    def given(self, value: Value, possible: Signs) -> Regime:
        return Regime((*self.facts, (value, possible)))

    def where(self, at: dict[Expr, Expr]) -> Regime | None:
        """What remains when one symbol has a value, or None if it cannot have that value."""
        [(symbol, root)] = at.items()
        if not (root.free_symbols or admits(symbol, root)):
            return None
        found, own = Regime(), from_sympy(symbol)
        for fact, possible in ((own, signs(own)), *self.facts):
            try:
                fact = substitute(fact, {symbol: from_sympy(root)})
            except ZeroDivisionError:
                return None
            if not possible & found.signs(fact):
                return None
            found = found if found.signs(fact) <= possible else found.given(fact, possible)
        return found

    def signs(self, value: Value) -> Signs:
        """Every sign that is not ruled out."""
        found = signs(value)
        if len(found) == 1 or not self.facts or not isinstance(value, Ratio):
            return found
        by_factors = signs(value.coefficient)
        for factor, exponent in value.powers.items():
            own = self._deduced(Ratio(ONE, {factor: 1}), self.facts)
            by_factors = frozenset(
                x * y ** (2 - exponent % 2) for x in by_factors for y in own if y or exponent > 0
            )
        return found & by_factors & self._deduced(value, self.facts)

    def _deduced(self, value: Value, facts: tuple[Fact, ...]) -> Signs:
        """Write the value as c·fact + rest, with c chosen to remove a symbol, and add the signs."""
        found = signs(value)
        for place, (fact, possible) in enumerate(facts):
            shared = free_symbols(value) & free_symbols(fact)
            if len(found) == 1 or not shared:
                continue
            slopes = ((coefficients(value, x), coefficients(fact, x)) for x in shared)
            scales = {a[-1] / b[-1] for a, b in slopes if a and b and len(a) == len(b) > 1}
            for scale in scales | {value / fact}:
                rest = self._deduced(value - scale * fact, facts[place + 1 :])
                ends = [(x * y, z) for x in signs(scale) for y in possible for z in rest]
                if all(x * z >= 0 for x, z in ends) and (0 not in possible or _finite(scale)):
                    found &= {x or z for x, z in ends}
        return found

    def positive(self, value: Value) -> bool:
        return self.signs(value) == POSITIVE


def _finite(value: Value) -> bool:
    powers = value.powers.items() if isinstance(value, Ratio) else ()
    return all(0 not in signs(Ratio(ONE, {factor: 1})) for factor, e in powers if e < 0)


def root_of(quantity: Expr) -> dict[Expr, Expr] | None:
    """The value of one symbol at which a quantity is 0, if it is linear in one."""
    value = from_sympy(quantity)
    for symbol in sorted(quantity.free_symbols, key=lambda x: (bool(x.is_integer), str(x))):
        line = coefficients(value, symbol)
        if line and len(line) == 2 and 0 not in signs(line[1]):
            return {symbol: to_sympy(-line[0] / line[1])}
    return None


def to_regime(assuming: Any, symbols: Iterable[Expr]) -> Regime:
    """A user's conditions on these symbols, which are matched by name."""
    regime, symbols = Regime(), list(symbols)
    listed = assuming if isinstance(assuming, list | tuple | set) else [assuming]
    for given in listed:
        for condition in given.args if isinstance(given, sympy.And) else [given]:
            if condition is True or condition is sympy.true:
                continue
            if condition is False or condition is sympy.false:
                raise ValueError(
                    "assuming has a condition that is False: it contradicts the symbols' own "
                    "assumptions, or is written a == b in place of sympy.Eq(a, b)"
                )
            if not isinstance(condition, sympy.Rel):
                raise TypeError(
                    "assuming must be a SymPy relation such as sigma > 0, or a list of them, "
                    f"got {brief(condition)}"
                )
            own = {x: find(x, symbols) for x in condition.free_symbols}
            if None in own.values():
                names = ", ".join(sorted(map(str, symbols))) or "none"
                raise ValueError(
                    f"assuming has {brief(condition)}, and may speak only of the formula's other "
                    f"symbols: {names}"
                )
            value = from_sympy((condition.lhs - condition.rhs).xreplace(own))
            possible = RELATIONS.get(condition.rel_op, ANY)
            if not possible & regime.signs(value):
                raise ValueError(f"assuming cannot hold: {relation(to_sympy(value), possible)}")
            regime = regime.given(value, possible)
    return regime
