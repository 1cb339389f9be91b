"""Expectations under stick-breaking.

Independent V_1, V_2, ... have density θ(1 − v)^(θ−1), and the j-th frequency is the share V_j of
what is left: P_j = V_j (1 − V_1)...(1 − V_(j−1)). Everything here comes from the moments of V.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product as combinations
from math import comb, prod
from typing import Any

from flint import fmpq
from sympy import Expr

from exchangeable.models.base.parameters import Parametrized, shown
from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import enclosing
from exchangeable.numbers.special import Count, factorial, rising, whole
from exchangeable.numbers.values import ONE, Value, product, total, working


class Concentrated(Parametrized):
    """The Poisson–Dirichlet law, or one derived from it."""

    theta: Expr

    def __init__(self, theta: Any) -> None:
        self._theta = self._parameter("theta", theta)
        self._needs("theta > 0", self._theta)

    def _derived(self, method: str) -> str:
        return f"PoissonDirichlet({shown(self.theta)}).{method}()"


def share_moment(theta: Value, taken: Count, left: Count) -> Value:
    """E V^taken (1 − V)^left."""
    rest = theta + left
    if isinstance(rest, fmpq) and rest.q == 1 and isinstance(taken, int) and rest < taken:
        return theta * factorial(rest - 1) / rising(taken + 1, rest)  # The shorter product.
    return theta * factorial(taken) / rising(rest, taken + 1)


def broken_moment(theta: Value, orders: Sequence[Count], fresh: int = 0) -> Value:
    """E ∏ P_j^(r_j) R_j^fresh, where R_j is what is left of the stick before piece j."""
    require("This moment", "Use ex.Ewens or fewer pieces", steps=30 * len(orders))
    factors, later = [], total([])
    for order in reversed(orders):
        factors.append(share_moment(theta, order, whole(later)))
        later += order + fresh
    return product(factors)


def power_sum_moment(theta: Value, orders: Sequence[Count]) -> Value:
    """E ∏ S_r over the orders, where S_r = Σ P_j^r.

    The first break gives S_r = V^r + (1 − V)^r S′_r, with S′ an independent copy. Expanding the
    product, every term but one has fewer power sums, and that one is a multiple of the unknown.
    """
    times = Counter(order for order in orders if order != 1)
    cost = 10 if isinstance(theta, fmpq) or enclosing() else 150
    terms = prod(comb(count + 2, 2) for count in times.values())
    require("This moment", "Use fewer power sums", steps=cost * terms * (1 + len(orders)))

    def degree(counts: Sequence[int]) -> Count:
        return whole(total(order * count for order, count in zip(times, counts, strict=True)))

    moments: dict[tuple[int, ...], Value] = {}
    for counts in combinations(*(range(count + 1) for count in times.values())):
        n = degree(counts)
        fewer = list(combinations(*(range(count + 1) for count in counts)))[:-1]
        known = total(
            prod(map(comb, counts, rest))
            * share_moment(theta, n - degree(rest), degree(rest))
            * moments[rest]
            for rest in fewer
        )
        moments[counts] = working(known * (theta + n) / n) if fewer else ONE
    return moments[tuple(times.values())]
