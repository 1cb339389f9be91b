"""The continuum of Johnson and Carnap, which has Laplace's rule at α = 1."""

from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr

from exchangeable.histories.process import Row
from exchangeable.models.base.definition import Categories, Definition
from exchangeable.models.base.succession import SuccessionRule
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.special import Count, falling, power, rising
from exchangeable.numbers.values import ONE, ZERO, Value
from exchangeable.partitions.seen import Seen


class Continuum(SuccessionRule):
    """Each of t categories has weight α, and gains `step` whenever it is seen."""

    t: Expr
    _t: Count

    def _start(self, alpha: Value, step: int = 1) -> None:
        self._alpha, self._step = alpha, step

    def _define(self) -> Definition:
        return replace(super()._define(), categories=Categories(self._t, alike=True))

    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        return (self._step * n_j + self._alpha) / (self._step * n + self._t * self._alpha)

    def _new(self, n: Value, k: Value) -> Value:
        return (self._t - k) * self._alpha / (self._step * n + self._t * self._alpha)

    def _species_weight(self, n: Count, k: int) -> Value:
        # The factor tα of the first observation is cancelled, so that α may be 0.
        t, alpha, step = self._t, self._alpha, self._step
        if isinstance(t, int) and isinstance(k, int) and k > t:
            return ZERO
        return falling(t - 1, k - 1) * power(alpha, k - 1) / rising(t * alpha + step, n - 1, step)

    def _block_weight(self, size: Count) -> Value:
        return rising(self._alpha + self._step, size - 1, self._step)


class Laplace(Continuum):
    r"""Laplace's rule of succession (1774), for t categories.

    $$P(j) = \frac{n_j + 1}{n + t}$$

    Args:
        t: The number of categories, which may be a symbol.

    Examples:
        >>> ex.Laplace(2).predict([n, 0]).old[0]
        (n + 1)/(n + 2)
    """

    def __init__(self, t: Any) -> None:
        self._t = self._whole_parameter("t", t, least=1)
        self._start(ONE)


class Johnson(Continuum):
    r"""Johnson's rule (1932), which follows from his sufficientness postulate.

    $$P(j) = \frac{n_j + \alpha}{n + t\alpha}, \qquad \operatorname{eppf}(n_1, \dots, n_k) =
    \frac{t(t - 1) \cdots (t - k + 1)}{(t\alpha)_n} \prod_j (\alpha)_{n_j}$$

    Args:
        t: The number of categories, which may be a symbol.
        alpha: Each category's weight α > 0.

    Examples:
        >>> ex.Johnson(3, "1/2").predict([3, 1, 0]).old
        (7/11, 3/11, 1/11)
    """

    alpha: Expr

    def __init__(self, t: Any, alpha: Any) -> None:
        self._t = self._whole_parameter("t", t, least=1)
        self._start(self._parameter("alpha", alpha))
        self._needs("alpha > 0 (the straight rule is Carnap(t, 0))", self._alpha)


class Carnap(Continuum):
    r"""Carnap's continuum of inductive methods (1952): Johnson's rule with λ = tα.

    $$P(j) = \frac{n_j + \lambda/t}{n + \lambda}$$

    Args:
        t: The number of categories, which may be a symbol.
        lam: From 0, the straight rule n_j/n, to `oo`, which never learns.

    Examples:
        >>> ex.Carnap(2, 0).predict([3, 1]).old, ex.Carnap(2, ex.oo).predict([3, 1]).old
        ((3/4, 1/4), (1/2, 1/2))
    """

    lam: Expr

    def __init__(self, t: Any, lam: Any) -> None:
        self._t = self._whole_parameter("t", t, least=1)
        if to_expression(lam, "Carnap's lam", infinite=True) is sympy.oo:
            self._keep("lam", sympy.oo)
            self._start(ONE, step=0)
        else:
            self._start(self._parameter("lam", lam) / self._t)
            self._needs("lam >= 0", self._alpha, or_zero=True)

    def _predict(self, seen: Seen) -> Row:
        """The straight rule n_j/n predicts even from data that it gives probability 0."""
        fits = not isinstance(self._t, int) or seen.k <= self._t
        return self._row(seen.counts) if fits else super()._predict(seen)
