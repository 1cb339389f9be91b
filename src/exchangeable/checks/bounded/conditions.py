"""`conditions`: the equations on a model's parameters that make it exchangeable and consistent."""

from collections.abc import Iterator

import sympy
from sympy import Expr

from exchangeable.checks.bounded.axioms import leaks, reorderings
from exchangeable.checks.bounded.enumeration import Enumeration, quickest_method
from exchangeable.checks.names import require_flag
from exchangeable.checks.tolerance import Doubt, comparing
from exchangeable.closed_forms.rational_rule import numerator_factors
from exchangeable.histories.process import Process
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import Undecided
from exchangeable.numbers.signs import signs
from exchangeable.numbers.values import ONE, Ratio, Value


def conditions(model: Model, n: int, *, sequences: bool = False) -> list[Expr]:
    """The factored equations that the parameters must satisfy for `verify(model, n)` to hold.

    Where no formula divides by zero and no probability is negative, they are also sufficient. The
    list is empty if nothing is needed, and is `[Eq(1, 0)]` if one condition can never hold.

    Args:
        model: A model with symbols, or with values of an unknown function.
        n: The largest size.
        sequences: True gives the conditions on the law of the named categories.

    Examples:
        >>> ex.conditions(ex.Rule(old=(n_j + sigma) / (n + 1), new=(1 + alpha * k) / (n + 1)), 5)
        [Eq(alpha + sigma, 0)]
    """
    model, n = require_model(model), to_integer(n, "n", least=1)
    require_flag(sequences, "sequences")
    if sequences:
        model.definition.require_categories("conditions(..., sequences=True)")
    kept: list[frozenset[Factor]] = []
    with comparing(digits=model.definition.digits) as tolerance:
        for a, b in _equations(model.definition.process(names=sequences), n):
            same = tolerance.same(a, b)
            if isinstance(same, Doubt) and not (free_symbols(a) or free_symbols(b)):
                raise Undecided(f"conditions needs exact probabilities, and here {same} in verify")
            if same is True:
                continue
            factors = _branches(a - b)
            # A product vanishes wherever some of its factors' product does.
            if not any(other <= factors for other in kept):
                kept = [*(other for other in kept if not factors <= other), factors]
            if not factors:
                break
    return [sympy.Eq(_product(factors), 0, evaluate=False) for factors in kept]


def _equations(process: Process, n: int) -> Iterator[tuple[Value, Value]]:
    """All that must hold, given that what came before does."""
    for level in Enumeration(process, n, quickest_method(process)):
        level.weigh(process)
        for parent, extended, _ in leaks(process, level.parents):
            yield extended, parent.probability
        for first, node in reorderings(level.cases, process.sufficient_statistic):
            if node is not first:
                yield node.probability, first.probability


def _branches(difference: Value) -> frozenset[Factor]:
    """The factors of the numerator, without those that the symbols' assumptions keep from 0."""
    return frozenset(f for f in numerator_factors(difference) if 0 in signs(Ratio(ONE, {f: 1})))


def _product(factors: frozenset[Factor]) -> Expr:
    return sympy.Mul(*(to_sympy(Ratio(ONE, {factor: 1})) for factor in factors))
