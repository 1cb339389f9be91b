"""What integrals and sums over a parameter share: their checks, posteriors and chances."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.closed_forms.integer_laws import blended, definite
from exchangeable.closed_forms.pointwise import pointwise
from exchangeable.distribution.continuous_posterior import Parameter, averaged, parameter_law
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.models.base.definition import Categories, Construction, Definition
from exchangeable.models.base.model import Model
from exchangeable.models.base.parameters import Parametrized, leaves, replaced
from exchangeable.models.base.statistics import LargestBlock, SpeciesSeen, Statistic
from exchangeable.models.derived.linear import OverSymbol, around
from exchangeable.numbers.budget import TooLarge, require
from exchangeable.numbers.calculus.forms import standard_form
from exchangeable.numbers.calculus.positivity import Negative, Region
from exchangeable.numbers.calculus.prior import Prior
from exchangeable.numbers.computed import Divergent
from exchangeable.numbers.constants import NeedsValue
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.inputs import to_expression
from exchangeable.numbers.points import trial_points
from exchangeable.numbers.precision import Undecided, exactly
from exchangeable.numbers.printing import brief, text
from exchangeable.numbers.real import refine
from exchangeable.numbers.signs import signs
from exchangeable.numbers.special import nonzero, whole
from exchangeable.numbers.symbols import find
from exchangeable.numbers.values import ONE, Value, as_value
from exchangeable.numbers.variables import Variable, folded_parts, folds
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_WRITTEN_OUT = 32
_NODES = 300
_DIGITS_DRAWN = 16
_STEPS_AN_OUTCOME = 16_000


class UnderPrior(OverSymbol):
    """Its one part is the user's model, with a `Variable` for each symbol that is bound."""

    interval: Any
    _noun: str
    _method: str
    _priors: list[Prior]
    """Each variable's prior given those before it."""

    @abstractmethod
    def _assumptions(self, low: Expr) -> dict[str, bool]:
        """What SymPy may assume of a variable whose range starts there."""

    @abstractmethod
    def _sample_point(self) -> Mapping[Expr, Expr]:
        """Values in the range, at which the model's constructor checks what is not a sign."""

    @abstractmethod
    def _require_nonnegative(self, value: Value, inner: Region = ()) -> None:
        """Raise `Negative` or `Undecided` unless that holds wherever the variables range."""

    def _inner_conditions(self) -> tuple[Region, Sequence[tuple[str, Value]]]:
        """A region, and what a prior outside this one must keep from being negative there."""
        return (), ()

    def _start(self, model: Model, symbol: Any, formula: Any, interval: Any) -> None:
        joint = isinstance(symbol, list | tuple)
        self._bound = tuple(map(model._symbol, symbol if joint else [symbol]))
        intervals = interval if joint else [interval]
        if not self._bound or len(set(self._bound)) < len(self._bound):
            raise ValueError(f"the symbols must be one or more, all different, got {brief(symbol)}")
        if not (_is_list(intervals, len(self._bound)) and all(_is_list(x, 2) for x in intervals)):
            wanted = "a list with a pair (a, b) for each symbol" if joint else "a pair (a, b)"
            raise TypeError(f"the interval must be {wanted}, got {brief(interval)}")

        def read(given: Any, name: str, infinite: bool = True) -> Expr:
            found = to_expression(given, name, infinite=infinite)
            return found.xreplace({x: find(x, self._bound) or x for x in found.free_symbols})

        ends = tuple(tuple(read(end, "an end of the interval") for end in x) for x in intervals)
        self._keep("model", model)
        self._keep("symbol", self._bound if joint else self._bound[0])
        self._keep(self._noun, read(formula, f"the {self._noun}", infinite=False))
        self._keep("interval", ends if joint else ends[0])
        at: dict[Expr, Expr] = {}
        self._region: list[tuple[Expr, Expr, Expr]] = []
        for x, pair in zip(self._bound, ends, strict=True):
            low, high = (end.xreplace(at) for end in pair)
            if (low.free_symbols | high.free_symbols).intersection(self._bound):
                raise ValueError(
                    f"the interval of {x} may hold only symbols listed before it, got {brief(pair)}"
                )
            at[x] = Variable(x.name, **self._assumptions(low))
            self._region.append((at[x], low, high))
        self._variables = frozenset(at.values())
        self._formula = getattr(self, self._noun).xreplace(at)
        try:
            self._parts = [model._substituted(at)]
        except ValueError as error:
            raise self._out_of_range(error) from None

    @property
    def free_symbols(self) -> frozenset[Expr]:
        return self._free_symbols.difference(self._bound)

    def _rebuilt(self, at: Mapping[Expr, Expr]) -> Any:
        renamed = {}
        for x in self._bound:
            outside = around(x, {y: value for y, value in at.items() if y not in self._bound})
            renamed.update(outside)
        return type(self)(*replaced(self._arguments, renamed))

    def _define(self) -> Definition:
        summed = self._method == "sum_over"
        made = Construction("prior", self._parts, [self._formula], self._region, summed)
        return self._combined(made)

    def _call(self) -> str:
        symbol, formula, interval = self._arguments[1:]
        if isinstance(symbol, tuple):
            symbol, interval = list(symbol), list(interval)
        return f"{self.model!r}.{self._method}({', '.join(map(text, (symbol, formula, interval)))})"

    def _shared_categories(self, each: Sequence[Categories | None]) -> Categories | None:
        [found] = each
        return None if found is None or self._variables & free_symbols(found.t) else found

    def _check_range(self) -> None:
        """The model must exist across the range. A free symbol is checked once it has a value."""
        self._declared = _declares_range(self.model)
        for condition, value, inner in _conditions(self._parts[0], ()):
            symbols = free_symbols(value).union(*(e.free_symbols for x in inner for e in x[1:]))
            if not symbols & self._variables:
                continue
            try:
                self._require_nonnegative(value, inner)
            except Negative as where:
                raise self._out_of_range(f"{condition} fails {where}") from None
            except Undecided:
                if not self.free_symbols:
                    raise self._out_of_range(f"cannot show {condition}", "may leave") from None
        try:
            self._parts[0]._substituted(self._sample_point())
        except ValueError as error:
            raise self._out_of_range(error) from None

    def _out_of_range(self, reason: object, verb: str = "leaves") -> ValueError:
        names = " and ".join(str(x) for x, _, _ in self._region)
        ends = ", ".join(brief((low, high)) for _, low, high in self._region)
        return ValueError(f"the interval {ends} {verb} the range of {names}: {reason}")

    @property
    def _subject(self) -> str:
        return f"the {self._noun} {brief(self._formula)}"

    def _check_sign(self) -> None:
        """With free symbols the weight must be shown not to be negative for some values of them."""
        try:
            self._require_nonnegative(self._weight({}))
        except ZeroDivisionError:
            raise ValueError(f"{self._subject} is not finite everywhere in the interval") from None
        except Negative as where:
            raise ValueError(
                f"{self._subject} must be finite and not negative, and is negative {where}"
            ) from None
        except Undecided:
            symbols = set(self._formula.free_symbols - self._variables)
            for at in trial_points(symbols) if symbols else ():
                with suppress(ValueError, ZeroDivisionError):
                    return self._require_nonnegative(self._weight(at))
            raise Undecided(
                f"cannot show that {self._subject} is nowhere negative: write it as a product of "
                "factors that plainly are not, such as squares, and end the interval where it ends"
            ) from None

    def _weight(self, at: Mapping[Expr, Expr]) -> Value:
        return from_sympy(standard_form(self._formula.xreplace(at)))

    def _check_mass(self, prior: Prior) -> None:
        total = "integral" if self._noun == "density" else "sum"
        try:
            with suppress(NeedsValue):  # It is checked when the symbols are given values.
                mass = partial(prior.weigh, ONE)
                if 1 not in signs(mass() if prior.symbols else refine(mass, 1, exact=False).ball):
                    raise ValueError(f"{self._subject} has no positive {total}")
        except Divergent:
            raise Divergent(
                f"the prior is improper: {self._subject} has no finite {total}"
            ) from None

    def _combine(self, values: Sequence[Value]) -> Value:
        [value] = values
        if not self._declared:
            self._check_probability(value)
        for prior in reversed(self._priors):
            value = prior.expect(value)
        return value

    def _check_probability(self, value: Value) -> None:
        """A user's rule declares no range, and an average could hide its negative values."""
        symbols = free_symbols(value)
        if (
            symbols
            and symbols <= self._variables
            and not any(folded_parts(value, x) for x in symbols)
        ):
            try:
                with exactly():
                    self._require_nonnegative(value)
            except Negative as where:
                reason = f"the probability {brief(to_sympy(value))} is negative {where}"
                raise self._out_of_range(reason) from None
            except Undecided:
                reason = f"cannot show that {brief(to_sympy(value))} is a probability"
                raise self._out_of_range(reason, "may leave") from None

    def _law_of(self, statistic: Statistic) -> LazyLaw[int]:
        law = super()._law_of(statistic)
        if (at_points := self._pointwise(statistic)) is not None:
            moment = law.moment if isinstance(statistic, SpeciesSeen) else None
            law = blended(*law.bounds, lambda ask: self._given(Seen(), ask, [at_points]))  # type: ignore[misc, call-arg]
            law.moment = moment or law.moment
        listed = law.pairs

        def pairs() -> Any:
            size = definite(statistic.n)
            steps = min(law.size, size) * (_STEPS_AN_OUTCOME + 10 * size)
            require("Listing this law", "Ask for .pmf(x), .cdf(x) or .mean()", steps=steps)
            return listed()

        return replace(law, pairs=pairs, by_quadrature=True)

    def _pointwise(self, statistic: Statistic) -> LazyLaw[int] | None:
        """The part's law at each value of θ, where its formula in θ would be too long."""
        family, n = self._parts[0].definition.two_parameter, statistic.n
        if not (isinstance(statistic, SpeciesSeen | LargestBlock) and isinstance(n, int)):
            return None
        if not (family and family.step and isinstance(family.sigma, fmpq) and folds(family.theta)):
            return None
        law_of: Any = statistic.by_closed_form
        _, low, high = self._region[0]
        listed = self._method == "sum_over" and (high - low).is_Integer
        points = int(high - low + 1) if listed else _NODES
        return pointwise(family, law_of, n, points) if n > _MOST_WRITTEN_OUT else None

    def _draw(self, n: int, size: int, rng: Generator, names: bool) -> Any:
        """Long samples draw the parameter first. Short ones share their few predictions."""
        if len(self._priors) > 1 or n * n < 50 * size:
            return super()._draw(n, size, rng, names)
        import numpy as np

        require("Drawing the parameter so often", "Use a smaller size", steps=50_000 * size)
        [prior], rows = self._priors, []
        law = parameter_law(prior, ONE)
        law._digits = _DIGITS_DRAWN
        for _ in range(size):
            x = law._quantile(fmpq(2 * int(rng.integers(2**62)) + 1, 2**63))
            part = self._parts[0]._substituted(
                {prior.x: sympy.Integer(x) if isinstance(x, int) else x.lower}
            )
            rows.append(part._drawn(n, 1, rng, names))
        return np.concatenate(rows)

    def _likelihood(self, part: Model, seen: Seen) -> Value:
        """With σ fixed, n and k are sufficient, so any counts with those totals will do."""
        family = part.definition.two_parameter
        fixed = family and not self._variables & free_symbols(family.sigma)
        if fixed and seen.only_totals and isinstance(seen.k, int):
            seen = Seen((whole(seen.n - seen.k + 1), *[1] * (seen.k - 1)))
        try:
            return part._evidence(seen)
        except TooLarge as error:
            if not seen.only_totals:
                raise
            raise TooLarge(
                "under this prior, n and k alone need a polynomial that is too long: "
                "give the counts themselves"
            ) from error

    def _after(self, seen: Seen) -> list[Parameter]:
        """Each variable's law given the data and the variables before it, innermost first."""
        self._require_possible(seen)
        [likelihood] = self._each(lambda part: self._likelihood(part, seen))
        laws = []
        for prior in reversed(self._priors):
            laws.append(parameter_law(prior, likelihood))
            if prior is not self._priors[0]:
                likelihood = prior.expect(likelihood)
        return laws

    def _posterior(self, symbol: Any, seen: Seen) -> Any:
        laws, x = self._after(seen), find(symbol, self._variables)
        if x is None:
            [law] = self._each(lambda part: part._posterior(symbol, seen))
        else:
            law, *laws = laws[[law.prior.x for law in laws].index(x) :]
        return reduce(averaged, laws, law)

    def _chance(self, j: int, seen: Seen) -> Any:
        [law] = self._each(lambda part: part._chance(j, seen))
        return reduce(averaged, self._after(seen), law)


def _is_list(given: Any, length: int) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str) and len(given) == length


def _declares_range(model: Model) -> bool:
    """Every family does, by its conditions or its number of categories. A user's rule does not."""
    parts = [part for part in leaves(model._arguments) if isinstance(part, Model)]
    if parts:
        return all(map(_declares_range, parts))
    return bool(model._conditions or not model.free_symbols or model.definition.categories)


def _conditions(model: Parametrized, inner: Region) -> Iterator[tuple[str, Value, Region]]:
    """What must not be negative for a model to exist, with the region of any variables inside."""
    name = type(model).__name__
    yield from (
        (f"{name}'s {what}", as_value(value), inner) for what, value, _ in model._conditions
    )
    if isinstance(model, UnderPrior):
        region, conditions = model._inner_conditions()
        inner = [*inner, *region]
        yield from ((condition, value, inner) for condition, value in conditions)
        yield from _conditions(model._parts[0], inner)
        return
    unnamed = isinstance(model, Model) and model.definition.categories is None
    family = model.definition.two_parameter if unnamed else None  # type: ignore[attr-defined]
    if family and nonzero(family.sigma) and not to_sympy(family.theta / family.sigma).is_integer:
        yield "sigma >= 0", family.sigma, inner
    for part in leaves(model._arguments):
        if isinstance(part, Parametrized):
            yield from _conditions(part, inner)
