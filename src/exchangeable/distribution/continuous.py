"""What every law on an interval answers, with the meanings of scipy.stats."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Self

import sympy
from flint import arb, fmpq
from sympy import Expr

from exchangeable.distribution.summaries import Summaries
from exchangeable.numbers.answers import answer
from exchangeable.numbers.calculus.ends import stretched
from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.inputs import InexactFloat, to_count, to_expression
from exchangeable.numbers.precision import Undecided, exactly, working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, refine, to_digits
from exchangeable.numbers.roots import crossing
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, ZERO, Value, enclose, is_zero, total

Atoms = Sequence[tuple[Value, Value]]
_HAIR = sympy.Rational(1, 2**200)


class UnlistedLaw(Summaries):
    """A law on more numbers than can be listed.

    Answers are exact where there is a closed form, and otherwise `Real`.

    Attributes:
        name: What it is the law of.
        bounds: The ends of the interval, which may be infinite.
    """

    name: Any = "x"
    bounds: tuple[Expr, Expr] = (sympy.S.Zero, sympy.S.One)
    _digits: int | None = None
    _recipe: tuple[Any, ...] | None = None

    @abstractmethod
    def _moment(self, r: Count) -> Value:
        """E[X**r]."""

    @abstractmethod
    def _tail(self, x: Value, upper: bool) -> Value:
        """P(X > x) if `upper`, or else P(X ≤ x), for low ≤ x < high."""

    @abstractmethod
    def _mass(self, x: Expr) -> Value:
        """P(X = x)."""

    @abstractmethod
    def _quantile(self, level: fmpq) -> Any:
        """For a level strictly between 0 and 1, in a law with no symbols."""

    @abstractmethod
    def _symbols(self) -> frozenset[Expr]:
        """The symbols that the law depends on."""

    def _described(self, name: Any, digits: int | None, recipe: tuple[Any, ...] | None) -> Self:
        """The same law under a name, with a function and arguments that make it again."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, name=name, _digits=digits, _recipe=recipe)
        return twin

    def numeric(self, digits: int = DEFAULT_DIGITS) -> Self:
        """The same law, answering in `Real` enclosures with this many certain digits.

        Args:
            digits: How many significant digits are certain.

        Examples:
            >>> ex.Laplace(2).given([3, 1]).chance(0).numeric(6).median()
            0.686190
        """
        recipe = self._recipe and (type(self).numeric, (self, digits))
        return self._described(self.name, to_digits(digits), recipe)

    def moment(self, r: Any) -> Any:
        r"""The moment of order r, which is `oo` if its integral diverges.

        $$\operatorname{E} X^r$$

        Args:
            r: A whole number, or a symbol where there is a closed form.

        Examples:
            >>> ex.PoissonDirichlet(1).largest().numeric(10).moment(2)
            0.4266957647
        """
        order = to_count(r, "r", or_zero=True)
        return self._finite(lambda: ONE if order == 0 else self._moment(order))

    def mean(self) -> Any:
        """The mean.

        Examples:
            >>> ex.PoissonDirichlet(1).largest().numeric(10).mean()  # Golomb and Dickman's
            0.6243299885
        """
        return self.moment(1)

    def variance(self) -> Any:
        """The variance, which is `oo` if the second moment is.

        Examples:
            >>> ex.PoissonDirichlet(1).largest().numeric(10).variance()
            0.03690783006
        """
        return self._finite(lambda: self._moment(2) - self._moment(1) ** 2)

    def _finite(self, compute: Callable[[], Value]) -> Any:
        try:
            return answer(compute, self._digits)
        except Divergent:
            if self.bounds[0].is_infinite:
                raise
            return sympy.oo

    def pmf(self, x: Any) -> Any:
        """P(X = x), which for a continuous law is 0 except at an atom.

        Args:
            x: A number.

        Examples:
            >>> ex.Multinomial(["1/3", "2/3"]).chance(0).pmf("1/3")
            1
        """
        point = _point(x)
        return answer(lambda: self._mass(point), self._digits)

    def cdf(self, x: Any) -> Any:
        """P(X ≤ x).

        Args:
            x: A number, or a symbol for the formula that holds between the bounds.

        Examples:
            >>> ex.PoissonDirichlet(1).largest().numeric(10).cdf("1/2")  # 1 − log 2
            0.3068528194
        """
        point = _point(x)
        return answer(lambda: self._tail_at(point, upper=False), self._digits)

    def sf(self, x: Any) -> Any:
        """P(X > x), with all its digits however small it is.

        Examples:
            >>> ex.PoissonDirichlet(100).largest().numeric(10).sf("9/10")
            1.109891421e-100
        """
        point = _point(x)
        return answer(lambda: self._tail_at(point, upper=True), self._digits)

    def _tail_at(self, x: Expr, upper: bool) -> Value:
        low, high = self.bounds
        if (beyond := side(x, high, -1) >= 0) or side(x, low, 1) < 0 or x.is_infinite:
            return ONE if beyond != upper else ZERO
        return self._tail(from_sympy(x), upper)

    def _quantiles(self, *levels: fmpq) -> list[Any]:
        if not self._digits and (symbols := self._symbols()):
            names = ", ".join(sorted(map(str, symbols)))
            raise ValueError(
                f"a quantile needs numbers, and the law of {self.name} has the symbols {names}: "
                "give them values first, with model.subs() or in the data"
            )
        return [self.bounds[int(q)] if q in (0, 1) else self._quantile(q) for q in levels]

    def __repr__(self) -> str:
        return f"<Law of {self.name}: ask for .mean(), .cdf(x), .interval() or .plot()>"

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self._recipe or super().__reduce_ex__(protocol)


class ContinuousLaw(UnlistedLaw):
    """A law on an interval: a density, and perhaps some atoms.

    `model.chance(j)`, `model.parameter(symbol)` and `PoissonDirichlet(theta).largest()` return one.

    Examples:
        >>> ex.PoissonDirichlet(1).largest().numeric(6).interval(0.9)
        (0.334832, 0.951229)
    """

    @abstractmethod
    def _density(self, x: Value) -> Value:
        """The density of what is not in atoms, for low ≤ x ≤ high."""

    def _atoms(self) -> Atoms:
        """Points, each with a probability of its own."""
        return ()

    def pdf(self, x: Any) -> Any:
        """The density, apart from any atoms. It is 0 beyond the bounds.

        Args:
            x: A number, or a symbol for the formula that holds between the bounds.

        Examples:
            >>> ex.PoissonDirichlet(1).largest().numeric(10).pdf("4/5")
            1.250000000
        """
        point = _point(x)
        return self._finite(lambda: self._density_at(point))

    def _density_at(self, x: Expr) -> Value:
        low, high = self.bounds
        inside = side(x, low, 1) >= 0 and side(x, high, -1) <= 0 and not x.is_infinite
        return self._density(from_sympy(x)) if inside else ZERO

    @property
    def atoms(self) -> dict[Expr, Any]:
        """The points that have a probability of their own, with those probabilities."""
        masses = {to_sympy(x): self.pmf(to_sympy(x)) for x, _ in self._listed_atoms()}
        return {x: p for x, p in masses.items() if not _is_nothing(p)}

    def _listed_atoms(self) -> Atoms:
        with working_precision(64) if self._digits else exactly():
            return self._atoms()

    def _mass(self, x: Expr) -> Value:
        return total(p for point, p in self._atoms() if side(x, to_sympy(point), 1) == 0)

    def _quantile(self, level: fmpq) -> Any:
        q = to_sympy(level)
        for x, mass in sorted(self.atoms.items()):
            if (reached := self.cdf(x)) >= q:
                # In a tie the atom is the answer only if probability leads right up to it.
                before = reached - mass
                if before < q or (before == q and self.cdf(x - _HAIR) < q):
                    return x
                break
        return refine(lambda: self._crossing(level), self._digits or DEFAULT_DIGITS, exact=False)

    def _crossing(self, level: fmpq) -> arb:
        """The search is on the log of the smaller tail, which is nearly straight."""
        upper = 2 * level > 1
        target = arb(1 - level if upper else level).log()

        stretch = stretched(*self.bounds)
        below: list[arb] = []
        above: list[arb] = []

        def gap(position: arb) -> arb:
            x = stretch(position).mid()
            tail = enclose(self._tail_at(to_sympy(x.fmpq()), upper))
            excess = arb(-(2**20)) if tail.is_zero() else tail.log() - target
            short = excess if upper else -excess
            if short > 0 or short < 0:
                (below if short > 0 else above).append(x)
            return short

        crossing(gap)
        return max(below).union(min(above))

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draw the density and any atoms on a Matplotlib ``Axes``, and return it.

        Args:
            ax: The axes. Without them, a new figure is made.
            style: Options for Matplotlib's lines.

        Examples:
            >>> ax = ex.Laplace(2).given([3, 1]).chance(0).plot()
        """
        from exchangeable.display import figures

        return figures.density(self, ax, **style)


def _is_nothing(probability: Any) -> bool:
    return bool(probability.ball.is_zero() if isinstance(probability, Real) else probability == 0)


def _point(x: Any) -> Expr:
    """A computed float is taken at its exact binary value."""
    try:
        return to_expression(x, "x", infinite=True)
    except InexactFloat:
        return sympy.Rational(float(x))


def side(x: Expr, point: Expr, otherwise: int) -> int:
    """The sign of x − point. A symbol x is taken to lie on the side `otherwise`."""
    if x.is_infinite or point.is_infinite:
        return 0 if x == point else 1 if x is sympy.oo or point is -sympy.oo else -1
    gap = from_sympy(x) - from_sympy(point)
    found = frozenset([0]) if is_zero(gap) else signs(gap)
    if len(found) == 1:
        return min(found)
    if x.free_symbols:
        return otherwise
    advice = "give its symbols values" if free_symbols(gap) else "give it more digits"
    raise Undecided(f"cannot tell on which side of {brief(point)} x = {brief(x)} lies: {advice}")
