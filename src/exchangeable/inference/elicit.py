"""A parameter from a belief about the number of species."""

import contextlib
from collections.abc import Callable
from functools import cache
from itertools import groupby, pairwise
from typing import Any

import flint
from flint import arb, fmpq

from exchangeable.numbers.budget import TooLarge
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.inputs import to_integer, to_value
from exchangeable.numbers.points import admits
from exchangeable.numbers.precision import Imprecise, Undecided
from exchangeable.numbers.printing import brief
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, refine, to_digits
from exchangeable.numbers.roots import between
from exchangeable.numbers.values import enclose

# Not round numbers, at which a family may have isolated members, as Pitman–Yor has at σ = −θ/t.
_SIZES = [fmpq(1009, 1024) * fmpq(2) ** j for j in (-100, -12, -3, -1, 0, 1, 2, 4, 7, 12, 30, 100)]
_GRID = [*(-x for x in reversed(_SIZES)), *_SIZES]
_HALVINGS = 100
_PIECES = 8


def elicit(model: Any, n: Any, species: Any, *, digits: int = DEFAULT_DIGITS) -> Real:
    r"""The value of a model's one symbol at which it expects this many species among n.

    $$\mathrm{E}\,K_n = \text{species}$$

    The mean is computed on a grid of the values that the model allows, which is refined wherever
    the mean turns. A crossing is then enclosed. If there is none, the error states the range of the
    mean, and if there are several, it lists them. Under Ewens's, Pitman and Yor's, Johnson's and
    Gnedin's rules the mean is monotone in each parameter. Elsewhere a turn that does not show on
    the grid can hide further solutions.

    Args:
        model: A model with one symbol.
        n: The size of the sample.
        species: The mean number of species wanted.
        digits: How many digits to certify.

    Examples:
        >>> ex.elicit(ex.PitmanYor(theta, "1/4"), 100, 10, digits=12)
        1.00448136754
    """
    symbol, n, wanted = (
        _one_symbol(model),
        to_integer(n, "n", least=2),
        to_value(species, "species"),
    )
    if free_symbols(wanted):
        raise ValueError(f"species must be a number, got {brief(species)}")

    refusals: list[ValueError] = []

    @cache
    def member(x: fmpq) -> Any:
        if not admits(symbol, to_sympy(x)):
            return None
        try:
            found = model.subs(symbol, to_sympy(x))
            found.eppf([2])  # A user's rule is found to be no law only when it is asked.
        except TooLarge:
            raise
        except ValueError as refusal:
            refusals.append(refusal)
            return None
        return found

    def mean(x: fmpq, digits: int) -> Real:
        found: Real = member(x).numeric(digits).species(n).mean()
        return found

    def root(low: fmpq, high: fmpq, sign: int) -> Real:
        def gap(x: arb) -> arb:
            if not low <= x.fmpq() <= high or member(x.fmpq()) is None:
                raise Imprecise
            return sign * (enclose(wanted) - mean(x.fmpq(), flint.ctx.prec * 3 // 10).ball)

        return refine(lambda: between(gap, low, high), to_digits(digits), guard=10, exact=False)

    target = Real(species)
    means, roots = [], []
    for stretch in _allowed(lambda x: member(x) is not None):
        curve = _curve(lambda x: mean(x, DEFAULT_DIGITS), stretch)
        means += [float(y) for _, y in curve]
        sides = [(x, 1 if y < target else -1) for x, y in curve if target not in y]
        roots += [root(a, b, sign) for (a, sign), (b, other) in pairwise(sides) if sign != other]
    if len(roots) == 1:
        return roots[0]
    goal = f"a mean of {brief(species)} species among {n:,}"
    if roots:
        values = ", ".join(repr(Real(x, 6)) for x in roots)
        raise ValueError(f"several values of {symbol} give {goal}: choose among {values}")
    if not means:
        reason = f": {refusals[-1]}" if refusals else ""
        raise ValueError(f"found no {symbol} at which {brief(model)} has a mean{reason}")
    low, high = (f"{end(means):.8g}" for end in (min, max))
    name = f"positive {symbol}" if symbol.is_positive else symbol
    raise ValueError(
        f"found no {name} that gives {goal}: the means found under {brief(model)} run from "
        f"{low} to {high}, so choose species strictly between those"
    )


def _one_symbol(model: Any) -> Any:
    if not hasattr(model, "species"):
        raise TypeError(f"model must be a model such as Ewens(theta), got {brief(model)}")
    if len(model.free_symbols) != 1:
        names = ", ".join(sorted(map(str, model.free_symbols))) or "none"
        raise ValueError(
            f"model must have one symbol, and {brief(model)} has {names}: "
            "leave the unknown as a symbol, and give the others values"
        )
    [symbol] = model.free_symbols
    if symbol.is_integer:
        raise ValueError(
            f"model's symbol {symbol} is a whole number, so the mean moves in steps: "
            f"compare model.subs({symbol}=...).species(n).mean() at a few values"
        )
    return symbol


def _allowed(allows: Callable[[fmpq], bool]) -> list[list[fmpq]]:
    """Points across each stretch of allowed values, from just inside one end to the other."""
    points = set(_GRID)
    for a, b in pairwise(_GRID):
        if allows(a) != allows(b) and a != -b:
            inside, outside = (a, b) if allows(a) else (b, a)
            for _ in range(_HALVINGS):
                middle = (inside + outside) / 2
                inside, outside = (middle, outside) if allows(middle) else (inside, middle)
            points.add(inside)
    stretches = [list(run) for allowed, run in groupby(sorted(points), allows) if allowed]
    for run in stretches:
        low, high = run[0], run[-1]
        if _GRID[0] < low and high < _GRID[-1]:
            run += filter(allows, (low + (high - low) * j / _PIECES for j in range(1, _PIECES)))
    return stretches


def _curve(mean: Callable[[fmpq], Real], points: list[fmpq]) -> list[tuple[fmpq, Real]]:
    """The means at these points in order, and ever closer to each peak and trough."""
    means = {}
    for _ in range(_HALVINGS):
        for x in tracked(points, "Eliciting"):
            with contextlib.suppress(Undecided):  # As may happen at the far ends of the grid.
                means[x] = mean(x)
        heights = sorted((x, float(y)) for x, y in means.items())
        points = [
            (b + side) / 2
            for (a, u), (b, v), (c, w) in zip(heights, heights[1:], heights[2:], strict=False)
            if (v - u) * (v - w) > 0
            for side in (a, c)
        ]
        if not points:
            break
    return [(x, means[x]) for x, _ in heights]
