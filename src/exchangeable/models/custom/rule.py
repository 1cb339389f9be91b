"""A user's own rule of succession, in its three forms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flint import fmpq
from sympy import Expr

from exchangeable.closed_forms.rational_rule import (
    K,
    N,
    RationalRule,
)
from exchangeable.histories.process import Dependence, Row, RuleProcess
from exchangeable.kernel.obligations import written_denominators
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.numbers import symbols
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import to_expression, to_value
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.printing import brief, latex_rule, text
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, ZERO, Value, as_value, total

_COUNTS = {symbol.name: symbol for symbol in (symbols.n_j, symbols.n, symbols.k)}


def in_counts(formula: Expr) -> Expr:
    """The formula in the library's own n_j, n and k, which are matched by name."""
    return formula.xreplace({x: _COUNTS[str(x)] for x in formula.free_symbols if str(x) in _COUNTS})


def outside_counts(parameters: frozenset[Expr], at: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """The substitutions for these parameters. A value may not be mistaken for a count."""
    own = {symbol: value for symbol, value in at.items() if symbol in parameters}
    for symbol, value in own.items():
        if _COUNTS.keys() & map(str, value.free_symbols):
            raise ValueError(
                f"{symbol} cannot be {brief(value)}, since n_j, n and k are the rule's counts: "
                "use a symbol with another name"
            )
    return own


class _Expressions(Model):
    """Two expressions in n_j, n and k, which are matched by name."""

    old: Expr
    new: Expr
    _constructor = "Rule"

    def __init__(self, old: Any, new: Any) -> None:
        for name, given in (("old", old), ("new", new)):
            if callable(given) and not isinstance(given, Expr):
                raise TypeError(
                    f"the rule's {name} must be an expression in n_j, n and k: for a function, "
                    "use Rule.from_function"
                )
            self._keep(name, in_counts(to_expression(given, f"the rule's {name}")))
        self._refuse_other_notation()
        if symbols.n_j in self.new.free_symbols:
            raise ValueError(
                f"the rule's new may not contain n_j, since a new species has no count: "
                f"got {brief(self.new)}"
            )

    def _refuse_other_notation(self) -> None:
        """Zabell writes n_i and N, which would be taken for parameters."""
        names = {str(x) for formula in (self.old, self.new) for x in formula.free_symbols}
        slips = {"n_i": "n_j"} if "n_i" in names and "n_j" not in names else {}
        if "N" in names and "n" not in names and (slips or "n_j" in names):
            slips["N"] = "n"
        if slips:
            raise ValueError(
                f"a Rule's counts are named n_j, n and k, and this one has {' and '.join(slips)}: "
                f"did you mean {' and '.join(slips.values())}?"
            )

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._free_symbols - set(_COUNTS.values())

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return super()._rebuilt(outside_counts(self.free_symbols, at))

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return from_sympy(self.old, {symbols.n_j: n_j, symbols.n: n, symbols.k: k})

    def _new(self, n: Value, k: Value) -> Value:
        return from_sympy(self.new, {symbols.n: n, symbols.k: k})

    @property
    def _rational(self) -> bool:
        return all(x.is_rational_function(*_COUNTS.values()) for x in (self.old, self.new))

    def _call(self) -> str:
        return f"{self._constructor}(old={text(self.old)}, new={text(self.new)})"

    def _latex_name(self) -> str:
        return r"\operatorname{Rule}"

    def _latex_formulas(self) -> str | None:
        sign = "=" if self._constructor == "Rule" else r"\propto"
        old, new = latex_rule(self.old), latex_rule(self.new)
        return rf"P(\text{{species }} j) {sign} {old},\quad P(\text{{new}}) {sign} {new}"


class Rule(_Expressions, SuccessionRule):
    """A rule of succession, as two expressions in `n_j`, `n` and `k`. Nothing is assumed of it.

    The first observation is always new.

    Args:
        old: The probability of a species seen n_j times, after n observations of k species.
        new: The probability of a new species.

    Examples:
        >>> ex.Rule(old=n_j / (n + 1), new=1 / (n + 1)).species(4).mean()
        25/12
    """

    def _define(self) -> Definition:
        rule = self._rational_rule()
        found = replace(
            super()._define(), rule=lambda: rule, from_user=True, divisors=self._divisors
        )
        proved = rule and found.cancels_nothing and rule.sums_to_one and rule.order_free
        return replace(found, exchangeable=bool(proved))

    def _rational_rule(self) -> RationalRule | None:
        try:
            if not self._rational:
                return None
            scale = self._sum(N, K) if isinstance(self, _AffineWeights) else None
            return RationalRule(self._old, self._new, (self.old, self.new), scale)
        except ZeroDivisionError:
            return None

    def _divisors(self, n_j: Value, n: Value, k: Value) -> list[Value]:
        at = {symbols.n_j: n_j, symbols.n: n, symbols.k: k}
        written = written_denominators(self.new if n_j == ZERO else self.old)
        return [from_sympy(x, at) for x in written]

    @staticmethod
    def proportional(old: Any, new: Any) -> Model:
        """The rule whose probabilities are proportional to these weights.

        Args:
            old: The weight of a species seen n_j times.
            new: The weight of a new species.

        Examples:
            >>> ex.Rule.proportional(old=n_j + 1, new=1).predict([2, 1])
            Prediction(old=(1/2, 1/3), new=1/6)
        """
        weights = _Weights(old, new)
        by_degree = weights._rational and coefficients(to_value(weights.old, "old"), symbols.n_j)
        return _AffineWeights(old, new) if by_degree and len(by_degree) <= 2 else weights

    @staticmethod
    def from_function(f: Callable[[tuple[int, ...]], Any]) -> Model:
        """A rule that may depend on all the block sizes.

        Args:
            f: From the sizes in order of appearance, to a probability for each and one for new.

        Examples:
            >>> from fractions import Fraction
            >>> hoppe = lambda sizes: [Fraction(x, sum(sizes) + 1) for x in (*sizes, 1)]
            >>> ex.Rule.from_function(hoppe).eppf([2, 1])
            1/6
        """
        return _FunctionRule(f)


class _Weights(_Expressions):
    """Weights whose sum can depend on all the block sizes."""

    _constructor = "Rule.proportional"

    def _define(self) -> Definition:
        return Definition(lambda: RuleProcess(self._row, Dependence.SORTED), from_user=True)

    def _row(self, sizes: Sequence[Count]) -> Row:
        if not sizes:
            return [ONE]
        n, k = total(sizes), fmpq(len(sizes))
        try:
            old = {size: self._old(as_value(size), n, k) for size in set(sizes)}
            weights = [*(old[size] for size in sizes), self._new(n, k)]
            scale = 1 / total(weights)
        except ZeroDivisionError:
            shown = brief([to_sympy(size) for size in sizes])
            raise ValueError(
                f"{brief(self)} divides by zero after the possible block sizes {shown}"
            ) from None
        return [weight * scale for weight in weights]


class _AffineWeights(Rule):
    """Weights that are affine in n_j, so that their sum is a function of n and k."""

    _constructor = "Rule.proportional"

    def _sum(self, n: Value, k: Value) -> Value:
        """One block holds all the repeats: any other sizes would give the same sum."""
        others = (k - 1) * super()._old(fmpq(1), n, k) if k != 1 else ZERO
        return total([super()._old(n - k + 1, n, k), others, super()._new(n, k)])

    def _divisors(self, n_j: Value, n: Value, k: Value) -> list[Value]:
        both = [
            *super()._divisors(ZERO, n, k),
            *super()._divisors(ONE if n_j == ZERO else n_j, n, k),
        ]
        return [*both, self._sum(n, k)]

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return super()._old(n_j, n, k) / self._sum(n, k)

    def _new(self, n: Value, k: Value) -> Value:
        return super()._new(n, k) / self._sum(n, k)


class _FunctionRule(FunctionModel):
    _constructor = "Rule.from_function"

    def __init__(self, f: Callable[[tuple[int, ...]], Any], _subs: Substitutions = ()) -> None:
        self._keep_function(f, _subs)

    def _define(self) -> Definition:
        return Definition(lambda: RuleProcess(self._row, Dependence.ORDERED), from_user=True)

    def _row(self, sizes: Sequence[Count]) -> Row:
        if not sizes:
            return [ONE]
        given = tuple(size if isinstance(size, int) else to_sympy(size) for size in sizes)
        return self._values(given, len(sizes) + 1, "one probability a species, then one for new")
