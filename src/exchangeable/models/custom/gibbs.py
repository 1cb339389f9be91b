"""A user's family of Gibbs type."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from sympy import Expr

from exchangeable.closed_forms.integer_laws import definite
from exchangeable.closed_forms.rational_rule import RationalRule
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories import sums
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.gibbs import GibbsModel
from exchangeable.models.base.statistics import NewSpecies, Statistic
from exchangeable.models.custom.function_model import FunctionModel, Substitutions
from exchangeable.models.custom.rule import in_counts, outside_counts
from exchangeable.numbers import symbols
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief, latex
from exchangeable.numbers.real import Real
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, Value, as_value, equal
from exchangeable.partitions.seen import Seen
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.ratios import shift_ratio

_LARGEST_EXACT_CHECK = 100
_SIZE_FOR_SYMBOLS = 4


class Gibbs(GibbsModel):
    r"""A family of Gibbs type, from its weights (Gnedin and Pitman 2006).

    $$\operatorname{eppf}(n_1, \dots, n_k) = V(n, k) \prod_j (1 - \sigma)_{n_j - 1}$$

    It is a law if V(1, 1) = 1 and V(n, k) = (n − kσ) V(n + 1, k) + V(n + 1, k + 1). `prove` decides
    that where V is a product of powers, factorials and their kin.

    Args:
        V: A formula in `n` and `k`, or a function of them that returns exact values or `Real`s.
        sigma: The discount σ < 1.

    Examples:
        >>> ewens = ex.Gibbs(theta**k / sympy.rf(theta, n), 0)
        >>> ewens.rule
        (n_j/(n + theta), theta/(n + theta))
        >>> ex.prove(ewens).holds
        True
    """

    V: Any
    sigma: Expr

    def __new__(cls, V: Any = None, *_: Any, **__: Any) -> Gibbs:
        return object.__new__(_FunctionGibbs if callable(V) and not isinstance(V, Expr) else cls)

    def __init__(self, V: Any, sigma: Any) -> None:
        self._keep("V", in_counts(to_expression(V, "Gibbs's V")))
        if symbols.n_j in self.V.free_symbols:
            raise ValueError(f"Gibbs's V is a formula in n and k, and may not contain n_j: got {V}")
        self._discount(sigma)

    def _discount(self, sigma: Any) -> None:
        self._sigma = self._parameter("sigma", sigma)
        self._needs("sigma < 1", 1 - self._sigma)
        if {"n", "k", "n_j"} & set(map(str, self.sigma.free_symbols)):
            raise ValueError(f"Gibbs's sigma may not contain n_j, n or k, got {brief(self.sigma)}")

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._free_symbols - {symbols.n, symbols.k}

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        return super()._rebuilt(outside_counts(self.free_symbols, at))

    def _weight(self, n: Count, k: Count) -> Value:
        try:
            return evaluate(self.V, {symbols.n: as_value(n), symbols.k: as_value(k)})
        except ZeroDivisionError:
            at = f"n = {brief(to_sympy(n))}, k = {brief(to_sympy(k))}"
            raise ValueError(f"Gibbs's V divides by zero at {at}") from None

    def _define(self) -> Definition:
        if equal(first := self._weight(1, 1), ONE) is False:
            raise ValueError(f"Gibbs needs V(1, 1) = 1, got {sums.show_value(first)}")
        rule = self._rule_of_ratios()
        # A rule that does not sum to 1 is left to the histories, which say where it fails.
        lawful = rule is None or rule.sums_to_one
        found = replace(super()._define(), rule=lambda: rule, from_user=True, exchangeable=lawful)
        return found if lawful else replace(found, gibbs_weights=None)

    def _rule_of_ratios(self) -> RationalRule | None:
        n, k = symbols.n, symbols.k
        same, more = (shift_ratio(self.V, {n: n + 1, k: k + j}) for j in (0, 1))
        if same is None or more is None:
            return None
        same, more = (to_sympy(from_sympy(x)) for x in (same, more))
        return RationalRule(
            lambda n_j, size, j: (n_j - self._sigma) * from_sympy(same, {n: size, k: j}),
            lambda size, j: from_sympy(more, {n: size, k: j}),
        )

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        return sums.require_probability(super()._probability(seen, summed))

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        if not isinstance(statistic.n, int):
            self._require_law(NewSpecies(_SIZE_FOR_SYMBOLS, Seen()))
        elif self.definition.rational_rule is None:
            self._require_law(NewSpecies(statistic.n, statistic.given))
        return super()._law_of(statistic)

    def _require_law(self, species: NewSpecies) -> None:
        """No identity shows that V is a law, so the sum is checked at the size that is asked."""
        require("Summing the weights", "Use a smaller n", memory=1000 * (definite(species.n) + 1))
        law = super()._law_of(species)
        if self.free_symbols or (definite(species.n) <= _LARGEST_EXACT_CHECK and not self._digits):
            sums.require_law([p for _, p in law.pairs()])
        else:
            with working_precision(128):
                sums.require_law([p for _, p in law.pairs()])

    def _latex_formulas(self) -> str | None:
        return f"V(n, k) = {latex(self.V)}" if isinstance(self.V, Expr) else None


class _FunctionGibbs(FunctionModel, Gibbs):
    _constructor = "Gibbs"

    def __init__(self, V: Any, sigma: Any, _subs: Substitutions = ()) -> None:
        self._keep("V", V)
        self._discount(sigma)
        self._use_function(V, _subs)
        tried = (self._evaluate(n, k) for n in (1, 2, 3) for k in range(1, n + 1))
        self._digits_returned = [x.digits for x in tried if isinstance(x, Real)]
        self._in_balls = bool(self._digits_returned)

    def _weight(self, n: Count, k: Count) -> Value:
        at = tuple(x if isinstance(x, int) else to_sympy(x) for x in (n, k))
        found = self._evaluate(*at)
        return found.ball if self._in_balls and isinstance(found, Real) else self._value(found, at)

    @cached_property
    def _digits(self) -> int | None:
        return self._asked_digits or min(self._digits_returned, default=super()._digits)

    def _rule_of_ratios(self) -> None:
        return None
