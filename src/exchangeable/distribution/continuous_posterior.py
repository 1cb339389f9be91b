"""The law of a parameter under a prior or a posterior, and laws that are averaged over one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import sympy
from flint import arb, fmpq, fmpq_poly
from sympy import Expr

from exchangeable.distribution.continuous import Atoms, ContinuousLaw, UnlistedLaw
from exchangeable.distribution.continuous_families import Atom, Beta, Blend
from exchangeable.distribution.finite import Distribution
from exchangeable.distribution.lazy_law import LazyLaw, Pairs
from exchangeable.numbers.calculus.forms import standard_form
from exchangeable.numbers.calculus.functions import function_of
from exchangeable.numbers.calculus.prior import Prior, Weights, value_at
from exchangeable.numbers.computed import computed
from exchangeable.numbers.constants import enclose_constant
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.precision import Imprecise, exactly, working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.signs import signs, whole_part
from exchangeable.numbers.special import Count, power
from exchangeable.numbers.values import ONE, ZERO, Value, as_value, enclose

_MOST_TERMS_ADDED = 1000
_ROUGH_BITS = 56


class Parameter(UnlistedLaw):
    """The law that is proportional to a prior times a likelihood."""

    def __init__(self, prior: Prior, likelihood: Value) -> None:
        self.prior, self.likelihood = prior, likelihood
        self.bounds = prior.low, prior.high

    def expect(self, formula: Callable[[], Value]) -> Value:
        """The mean of a formula in the parameter."""
        with exactly():
            value = formula()
        return self.prior.weigh(value * self.likelihood) / self.prior.weigh(self.likelihood)

    def relative_weight(self, x: Value) -> Value:
        prior = self.prior
        weight = from_sympy(prior.formula, {prior.x: x}) * value_at(self.likelihood, prior.x, x)
        return weight / prior.weigh(self.likelihood)

    def _share(self, low: Expr, high: Expr) -> Value:
        part = self.prior.between(low, high)
        return part.weigh(self.likelihood) / self.prior.weigh(self.likelihood)

    def _symbols(self) -> frozenset[Expr]:
        return (self.prior.symbols | free_symbols(self.likelihood)) - {self.prior.x}

    def _moment(self, r: Count) -> Value:
        return self.expect(lambda: power(from_sympy(self.prior.x), r))


class ContinuousParameter(Parameter, ContinuousLaw):
    def _density(self, x: Value) -> Value:
        try:
            return self.relative_weight(x)
        except ZeroDivisionError:
            raise ValueError(
                f"the formula of the density has no value at {brief(to_sympy(x))}: ask beside it"
            ) from None

    def _tail(self, x: Value, upper: bool) -> Value:
        (low, high), cut = self.bounds, to_sympy(x)
        if cut == low:
            return ONE if upper else ZERO
        return self._share(cut, high) if upper else self._share(low, cut)


class _OnWholeNumbers(UnlistedLaw):
    def _described(self, name: Any, digits: int | None, recipe: tuple[Any, ...] | None) -> Any:
        """On a finite range it is a `Distribution`."""
        if self.bounds[1].is_infinite:
            return super()._described(name, digits, recipe)
        low, high = map(int, self.bounds)

        def pairs() -> Pairs[int]:
            return [(t, self._mass(sympy.Integer(t))) for t in range(low, high + 1)]

        formulas = LazyLaw(str(name), pairs, bounds=(low, high), recipe=recipe)
        return Distribution._from_formulas(formulas, digits)

    def _quantile(self, level: fmpq) -> int:
        def short(t: int) -> bool:
            with suppress(Imprecise), working_precision(_ROUGH_BITS):
                gap = enclose(self._tail_at(sympy.Integer(t), upper=False)) - level
                if not gap.contains(0):
                    return gap < 0
            return bool(self.cdf(t) < to_sympy(level))

        below, step = int(self.bounds[0]) - 1, 1
        while short(below + step):
            below, step = below + step, 2 * step
        while step := step // 2:
            below += step if short(below + step) else 0
        return below + 1

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draw the pmf on a Matplotlib ``Axes``, and return it."""
        from exchangeable.display import figures

        return figures.pmf(self, ax, **style)  # type: ignore[arg-type]


class WholeParameter(Parameter, _OnWholeNumbers):
    def _mass(self, x: Expr) -> Value:
        floor, exact = (0, False) if x.is_infinite else _whole_part(from_sympy(x))
        return self.relative_weight(fmpq(floor)) if exact and floor >= self.prior.low else ZERO

    def _tail(self, x: Value, upper: bool) -> Value:
        (low, high), cut = self.bounds, sympy.Integer(_whole_part(x)[0])
        if not upper and cut - low < _MOST_TERMS_ADDED:
            return self._share(low, cut)
        rest = self._share(cut + 1, high)
        return rest if upper else 1 - rest


def _whole_part(x: Value) -> tuple[int, bool]:
    if free_symbols(x):
        raise ValueError(f"x must be a number, got {brief(to_sympy(x))}")
    return whole_part(x)


def parameter_law(prior: Prior, likelihood: Value) -> Parameter:
    return (WholeParameter if isinstance(prior, Weights) else ContinuousParameter)(
        prior, likelihood
    )


def averaged(law: Any, over: Parameter) -> Any:
    """The mixture of a law that holds a parameter, under that parameter's law."""
    if over.prior.x not in law._symbols():
        return law
    if isinstance(law, Blend):
        with exactly():
            weights = law.weights()
        tilted = (parameter_law(over.prior, over.likelihood * weight) for weight in weights)
        return Blend(
            list(map(averaged, law.laws, tilted)),
            lambda: [over.expect(partial(as_value, weight)) for weight in weights],
        )
    if isinstance(law, Atom):
        if not isinstance(over, ContinuousParameter):
            raise ValueError(
                f"the chance is {brief(to_sympy(law.point))}: ask for the law of "
                f"{over.prior.x} itself, with parameter()"
            )
        return _Image(law, over)
    return _WholeAverage(law, over) if isinstance(law, _OnWholeNumbers) else _Average(law, over)


class _Mixed(UnlistedLaw):
    def __init__(self, law: Any, over: Parameter) -> None:
        self._law, self._over = law, over
        (low, high), x = law.bounds, over.prior.x
        if x in low.free_symbols | high.free_symbols:
            low, high = _hull(low, over)[0], _hull(high, over)[1]
        self.bounds = low, high

    def _symbols(self) -> frozenset[Expr]:
        return frozenset((self._law._symbols() | self._over._symbols()) - {self._over.prior.x})

    def _moment(self, r: Count) -> Value:
        return self._over.expect(lambda: self._law._moment(r))

    def _mean_within(self, y: Value, formula: Callable[[], Value], below: int, above: int) -> Value:
        """The mean of a formula that holds while y is between the inner law's bounds."""

        def value() -> Value:
            (low, high), point = self._law.bounds, to_sympy(y)
            pieces = [(below, point < low), (above, point > high)]
            moving = [piece for piece in pieces if self._over.prior.x in piece[1].free_symbols]
            found = formula()
            if moving or any(f.irrational for f in getattr(found, "powers", ())):
                return from_sympy(sympy.Piecewise(*moving, (standard_form(to_sympy(found)), True)))
            return found

        return self._over.expect(value)

    def _tail(self, x: Value, upper: bool) -> Value:
        return self._mean_within(x, lambda: self._law._tail(x, upper), int(upper), int(not upper))


class _WholeAverage(_Mixed, _OnWholeNumbers):
    def _mass(self, x: Expr) -> Value:
        return self._over.expect(lambda: self._law._mass(x))


class _Average(_Mixed, ContinuousLaw):
    def _density(self, x: Value) -> Value:
        return self._mean_within(x, lambda: self._law._density(x), 0, 0)

    def _atoms(self) -> Atoms:
        """With one category its chance is 1, which is a beta law with b = 0."""
        law, over = self._law, self._over
        if isinstance(law, Beta) and isinstance(over.prior, Weights):
            first = from_sympy(over.prior.low)
            lone = value_at(law.b, over.prior.x, first) == ZERO
            return [(ONE, over.relative_weight(first))] if lone else ()
        with exactly():
            inner = law._atoms()
        return [(x, over.expect(partial(as_value, p))) for x, p in inner]


class _Image(_Mixed, ContinuousLaw):
    """The law of a chance g(x), where x has a density."""

    _over: ContinuousParameter

    def __init__(self, law: Atom, over: ContinuousParameter) -> None:
        super().__init__(law, over)
        self._g, self._x = to_sympy(law.point), over.prior.x
        self._line = _fractional_line(self._g, self._x)
        if self._line is None:
            self.bounds = ContinuousLaw.bounds

    def _tail(self, x: Value, upper: bool) -> Value:
        if self._line is None:
            y = to_sympy(x)
            event = sympy.Piecewise((1, self._g > y if upper else self._g <= y), (0, True))
            return self._over.expect(lambda: from_sympy(event))
        a, b, c, d = self._line
        if a == c * x:  # The end that belongs to an infinite parameter.
            return ONE if upper else ZERO
        return self._over._tail((d * x - b) / (a - c * x), upper == self._rises())

    def _rises(self) -> bool:
        return bool(_ends(self._g, self._over) == self.bounds)

    def _density(self, x: Value) -> Value:
        if self._line is None:
            return computed(lambda: self._over_roots(x))
        a, b, c, d = self._line
        if a == c * x:
            raise ValueError("the formula of the density has no value at this end: ask beside it")
        slope = (a * d - b * c) / (a - c * x) ** 2 * (1 if self._rises() else -1)
        return self._over._density((d * x - b) / (a - c * x)) * slope

    def _over_roots(self, y: Value) -> arb:
        """The sum of f(x)/|g′(x)| over the solutions of g(x) = y."""
        over, x = self._over, self._x
        terms = coefficients(
            from_sympy(sympy.together(self._g - to_sympy(y)).as_numer_denom()[0]), x
        )
        if terms is None or not all(isinstance(term, fmpq) for term in terms):
            raise ValueError(f"the density of {brief(self._g)} needs a rational formula and point")
        f = function_of(over.likelihood * over.prior.weight, x)
        slope = function_of(from_sympy(self._g.diff(x)), x)
        low, high = (arb(float(e)) if e.is_infinite else enclose_constant(e) for e in over.bounds)
        found = arb(0)
        roots: Any = fmpq_poly(terms).complex_roots()  # type: ignore[arg-type]
        for root, times in roots:
            if root.imag.is_zero() and not (root.real < low or root.real > high):
                if times > 1 or not low < root.real < high:
                    raise ValueError(
                        "the density jumps or is infinite at this point: ask beside it"
                    )
                found += f(root).real / abs(slope(root))
        return found / enclose(over.prior.weigh(over.likelihood))


def _fractional_line(g: Expr, x: Expr) -> tuple[Value, Value, Value, Value] | None:
    """a, b, c and d, if g is (ax + b)/(cx + d)."""
    top, bottom = (coefficients(from_sympy(part), x) for part in sympy.together(g).as_numer_denom())
    if top is None or bottom is None or max(len(top), len(bottom)) > 2:
        return None
    (b, a), (d, c) = ([*line, ZERO][:2] for line in (top, bottom))
    return a, b, c, d


def _ends(g: Expr, over: Parameter) -> tuple[Expr, ...]:
    a, b, c, d = map(to_sympy, _fractional_line(g, over.prior.x) or ())
    return tuple(
        (a / c if c else a / d * end)
        if end.is_infinite
        else sympy.factor((a * end + b) / (c * end + d))
        for end in over.bounds
    )


def _hull(g: Expr, over: Parameter) -> tuple[Expr, Expr]:
    """The least and greatest values of a formula in the parameter, or else bounds on them."""
    if over.prior.x not in g.free_symbols:
        return g, g
    if _fractional_line(g, over.prior.x) is None:
        return -sympy.oo, sympy.oo
    first, last = _ends(g, over)
    if (last - first).free_symbols and len(signs(from_sympy(last - first)) - {0}) > 1:
        # Only a chance has such ends, and it lies between 0 and 1.
        if not {first, last} & {0, 1}:
            raise ValueError(f"cannot tell whether {brief(g)} rises with {over.prior.x}")
        return (first, last) if first == 0 or last == 1 else (last, first)
    rises = last > first if (last - first).is_number else 1 in signs(from_sympy(last - first))
    return (first, last) if rises else (last, first)
