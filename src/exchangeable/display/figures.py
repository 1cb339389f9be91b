"""Figures of laws, data and fits. Each takes an optional Matplotlib ``Axes`` and returns it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Protocol, cast

import sympy

from exchangeable.display.cells import as_symbol, is_whole, rounded, to_cell
from exchangeable.display.extras import import_extra
from exchangeable.display.notation import FigureNotation, Notation
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import Abundances

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MARKS = 80
_INVISIBLE = 1e-4
_POINTS = 200
_BESIDE: dict[str, Any] = {
    "textcoords": "offset points",
    "va": "center",
    "fontsize": "small",
    "bbox": {"color": "white", "alpha": 0.8, "pad": 1},
}
_ALIGNED = {1: "left", -1: "right"}


class Law(Protocol):
    @property
    def name(self) -> Any: ...

    def items(self) -> Iterable[tuple[Any, Any]]: ...


class Fitted(Protocol):
    @property
    def data(self) -> Abundances | None: ...

    def expected(self, r: int) -> Any: ...


class Painted(Protocol):
    @property
    def p(self) -> Sequence[Any]: ...

    @property
    def dust(self) -> Any: ...


def axes(ax: Axes | None, height: float = 3.6) -> Axes:
    """The axes that were given, or new ones as wide as a page's text."""
    pyplot = import_extra("matplotlib.pyplot", "plot")
    if ax is None:
        new: Axes = pyplot.subplots(figsize=(6, height), layout="constrained")[1]
        new.spines[["top", "right"]].set_visible(False)
        return new
    if not isinstance(ax, pyplot.Axes):
        raise TypeError(f"ax must be a Matplotlib Axes, got {brief(ax)}")
    return cast("Axes", ax)


def whole_ticks(axis: Any) -> None:
    if axis.get_scale() == "linear":
        axis.set_major_locator(
            import_extra("matplotlib.ticker", "plot").MaxNLocator(
                "auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1
            )
        )


def to_floats(values: Sequence[Any]) -> list[float]:
    symbols = {str(symbol) for value in values for symbol in getattr(value, "free_symbols", ())}
    if symbols:
        raise ValueError(
            f"a figure needs a number for {', '.join(sorted(symbols))}: "
            "give the model one with .subs()"
        )
    if words := [value for value in values if isinstance(value, str | tuple)]:
        raise ValueError(f"a figure needs numbers, got {brief(words[0])}")
    return [float("nan" if value is None else value) for value in values]


def label(heading: Any) -> str:
    return FigureNotation().heading(rounded(to_cell(heading), None))


def expect(given: Any, name: str, attribute: str, example: str) -> None:
    if not hasattr(given, attribute):
        raise TypeError(f"{name} must be a result such as {example}, got {brief(given)}")


def pmf(law: Law, ax: Axes | None = None, *, top: int = 30, **style: Any) -> Axes:
    """A law's probabilities as bars.

    Args:
        law: A law on partitions, on whole numbers or on any other outcomes.
        ax: The axes to draw on.
        top: Where the outcomes are not whole numbers, only this many of the most probable.
        **style: Goes to ``Axes.bar``, as in ``log=True``.

    Examples:
        >>> len(ex.plot.pmf(ex.Ewens(1).abundances(4)).patches)
        5
    """
    expect(law, "law", "name", "ex.Ewens(1).species(10)")
    if hasattr(law, "items"):
        return columns([law.name, None], list(law.items()), True, ax, top=top, **style)
    low, high = map(int, cast("Any", law).interval("98/100"))
    require("This figure", "Ask for .interval() instead", steps=100_000 * (high - low))
    rows = [(x, cast("Any", law).pmf(x)) for x in range(low, high + 1)]
    ax = columns([law.name, None], rows, True, ax, **style)
    ax.set_xlabel(f"{label(as_symbol(law.name))} (the central 98%)")
    return ax


def columns(
    headers: Sequence[Any], rows: Sequence[Any], laws: bool, ax: Axes | None, **style: Any
) -> Axes:
    """Each column against the first: as curves, or as bars for laws and for named rows."""
    if not rows or len(headers) < 2:
        raise ValueError("a figure needs a table with some rows, and two columns or more")
    top = to_integer(style.pop("top", 30), "top", least=1)
    outcomes, *exact = zip(*rows, strict=True)
    outcomes = tuple(map(to_cell, outcomes))
    heights = list(map(to_floats, exact))
    named = [{} if header is None else {"label": label(header)} for header in headers[1:]]
    styles: list[Any] = [name | style for name in named]
    ax, note = axes(ax), ""
    if not laws and all(isinstance(x, int | float | sympy.Number) for x in outcomes):
        marks: dict[str, Any] = {"marker": "o" if len(rows) <= _MOST_MARKS / 2 else "", "ms": 4}
        for column, own in zip(heights, styles, strict=True):
            ax.plot(to_floats(outcomes), column, **marks | own)
    elif all(map(is_whole, outcomes)):
        note = _whole_outcomes(ax, list(map(int, outcomes)), heights, styles)
    else:
        note = _named_outcomes(ax, outcomes, heights, top, styles)
    if all(map(is_whole, outcomes)):
        whole_ticks(ax.xaxis)
    ax.set(xlabel=label(headers[0]) + note, ylabel="probability" if laws else "")
    legend(ax)
    return ax


def legend(ax: Axes) -> None:
    if ax.get_legend_handles_labels()[1]:
        ax.legend(frameon=False)


def _bars(ax: Axes, at: list[float], heights: list[list[float]], styles: list[Any]) -> None:
    # Gaps between many thin bars would beat against the pixels.
    width = (0.8 if len(at) <= _MOST_MARKS else 1) / len(heights)
    for place, (column, style) in enumerate(zip(heights, styles, strict=True)):
        shift = (place - (len(heights) - 1) / 2) * width
        ax.bar([x + shift for x in at], column, **{"width": width} | style)


def _whole_outcomes(
    ax: Axes, outcomes: list[int], heights: list[list[float]], styles: list[Any]
) -> str:
    places = sorted(range(len(outcomes)), key=outcomes.__getitem__)
    if len(places) > 30:
        logarithmic = styles[0].get("log") or ax.get_yscale() == "log"
        least = [0 if logarithmic else max(column) * _INVISIBLE for column in heights]
        shown = [any(x[i] > y for x, y in zip(heights, least, strict=True)) for i in places]
        places = places[shown.index(True) : len(shown) - shown[::-1].index(True)]
    require("This figure", "Draw a smaller law", steps=10_000 * len(places) * len(heights))
    at, heights = [float(outcomes[i]) for i in places], [[x[i] for i in places] for x in heights]
    if len(heights) > 1 and len(at) * len(heights) > _MOST_MARKS:
        # So many bars side by side would hide each law's shape.
        for column, style in zip(heights, styles, strict=True):
            ax.set_yscale("log" if style.pop("log", False) else ax.get_yscale())
            ax.step(at, column, where="mid", **style)
    else:
        _bars(ax, at, heights, styles)
    return "" if len(places) == len(outcomes) else " (tails too small to see are left out)"


def _named_outcomes(
    ax: Axes, outcomes: Sequence[Any], heights: list[list[float]], top: int, styles: list[Any]
) -> str:
    places = list(range(len(outcomes)))
    if len(places) > top:
        places = sorted(places, key=lambda i: -max(column[i] for column in heights))[:top]
    require("This figure", "Use a smaller top", steps=100_000 * len(places) * len(heights))
    labels: list[str] = []
    for place in places:
        name = Notation().cell(outcomes[place])
        while name in labels:
            name += " "  # Outcomes that print alike still get a bar each.
        labels.append(name)
    # Positions are kept on the axis by name, so that a second law lines up with the first.
    axis: Any = ax.xaxis
    axis.update_units(labels)
    at = list(axis.convert_units(labels))
    _bars(ax, at, [[column[i] for i in places] for column in heights], styles)
    crowded = len(labels) * (max(map(len, labels)) + 1) > 60
    for tick in ax.get_xticklabels():
        tick.set(parse_math=False, rotation=90 if crowded else 0)
    return "" if top >= len(outcomes) else f" (the {top} most probable of {len(outcomes):,})"


def density(law: Any, ax: Axes | None = None, **style: Any) -> Axes:
    """A law's density as a curve, and its atoms as stems that show their probabilities.

    Args:
        law: A law on an interval, such as `model.chance(j)` or `model.parameter(symbol)`.
        ax: The axes to draw on.
        **style: Goes to ``Axes.plot``.

    Examples:
        >>> ex.plot.density(ex.PoissonDirichlet(1).largest()).get_ylabel()
        'density'
    """
    expect(law, "law", "pdf", "ex.Laplace(2).chance(0)")
    atoms = dict(zip(to_floats(list(law.atoms)), to_floats(list(law.atoms.values())), strict=True))
    rest = 1 - sum(atoms.values())
    places, heights = _curve(law.numeric(8), rest) if rest > 1e-12 else ([], [])
    ax = axes(ax)
    colour = ax.plot(places, heights, **style)[0].get_color()
    if heights:
        ax.fill_between(places, heights, color=colour, alpha=0.15, lw=0)
    # Beside a density, an atom of probability 1 would be as high as the axes.
    scale: dict[str, Any] = {"transform": ax.get_xaxis_transform()} if heights else {}
    for x, mass in atoms.items():
        ax.plot([x, x], [0, mass], color=colour, marker="o", markevery=[1], **scale)
        if heights:
            inward = 1 if x < places[_POINTS // 2] else -1
            beside: Any = _BESIDE | {"xycoords": scale["transform"], "ha": _ALIGNED[inward]}
            ax.annotate(f"probability {mass:.3g}", (x, mass), (8 * inward, 0), **beside)
    ax.set(xlabel=label(as_symbol(law.name)), ylabel="density" if heights else "probability")
    ax.set_ylim(bottom=0, auto=None)
    legend(ax)
    return ax


def _curve(law: Any, mass: float) -> tuple[list[float], list[float]]:
    """The density where nearly all of the law lies, and out to a bound that is near."""
    least, most = to_floats(law.bounds)
    low, high = to_floats(law.interval(1 - sympy.Rational(mass) / 10))
    spread = high - low
    low = least if low - least < 2 * spread else low - 0.75 * spread
    high = most if most - high < 2 * spread else high + 0.75 * spread
    # Midpoints avoid the bounds, where a density may be infinite.
    places = [low + (high - low) * (i + 0.5) / _POINTS for i in range(_POINTS)]
    return places, to_floats([law.pdf(sympy.Rational(x)) for x in places])


def fitted_abundances(fit: Fitted, ax: Axes | None = None, *, up_to: int = 30) -> Axes:
    """The number of species seen r times, observed and expected.

    Args:
        fit: A fit to counts.
        ax: The axes to draw on.
        up_to: The largest r.

    Examples:
        >>> ex.plot.fitted_abundances(ex.fit_ewens([9, 5, 2, 1, 1])).get_ylabel()
        'species, $a_r$'
    """
    expect(fit, "fit", "expected", "ex.fit_ewens(counts)")
    if fit.data is None:
        raise ValueError("this fit has only n and k, so no abundances to draw: fit the counts")
    observed = dict(fit.data.items())
    last = min(to_integer(up_to, "up_to", least=1), max(observed, default=1))
    require("This figure", "Use a smaller up_to", steps=10_000 * last)
    counts = range(1, last + 1)
    expected = to_floats([fit.expected(r) for r in counts])
    ax = axes(ax)
    bars = ax.bar(counts, [observed.get(r, 0) for r in counts], color="0.75", label="observed")
    [line] = ax.plot(counts, expected, "o-" if last <= _MOST_MARKS else "-", ms=4, label="fitted")
    beyond = sum(a for r, a in observed.items() if r > last)
    note = f" ({beyond:,} more species beyond {last})" if beyond else ""
    ax.set(xlabel=f"times seen, $r${note}", ylabel="species, $a_r$")
    whole_ticks(ax.xaxis)
    whole_ticks(ax.yaxis)
    ax.legend(handles=[bars, line], frameon=False)
    return ax


def rank_abundance(data: Any, ax: Axes | None = None, **style: Any) -> Axes:
    """Each species' count against its rank, on a log scale.

    Args:
        data: Counts, or `Abundances`.
        ax: The axes to draw on.
        **style: Goes to ``Axes.plot``.

    Examples:
        >>> ex.plot.rank_abundance([9, 5, 2, 1, 1]).get_yscale()
        'log'
    """
    observed = Abundances.from_counts(data)
    if not observed.k:
        raise ValueError(f"data has no observations to draw, got {brief(data)}")
    few = observed.k <= _MOST_MARKS
    points: list[tuple[int, int]] = []
    for r, a in reversed(observed.items()):
        first = points[-1][0] + 1 if points else 1
        ranks = range(first, first + a) if few else sorted({first, first + a - 1})
        points += [(rank, r) for rank in ranks]
    ax = axes(ax)
    marks: dict[str, Any] = {"marker": "o" if few else ""}
    ax.plot(*(list(map(float, axis)) for axis in zip(*points, strict=True)), **marks | style)
    ax.set(xlabel="rank", ylabel="count", yscale="log")
    legend(ax)
    whole_ticks(ax.xaxis)
    return ax


def paintbox(box: Painted, ax: Axes | None = None) -> Axes:
    """The unit interval, with a stretch of colour for each frequency and the dust dotted.

    Args:
        box: A `Paintbox` with numbers for its frequencies.
        ax: The axes to draw on.

    Examples:
        >>> len(ex.plot.paintbox(ex.Paintbox(["1/2", "1/3"])).patches)
        3
    """
    expect(box, "box", "dust", "ex.Paintbox(['1/2', '1/3'])")
    exact = [*box.p, box.dust]
    widths = to_floats(exact)
    starts = [0.0, *accumulate(widths)][:-1]
    ax = axes(ax, height=1.4)
    colours = [f"C{place}" for place in range(len(widths) - 1)]
    ax.barh(0, widths[:-1], left=starts[:-1], color=colours, edgecolor="white", lw=0.5)
    labels = [Notation().cell(to_cell(frequency)) for frequency in exact]
    labels = [x if len(x) <= 9 else f"≈{w:.3g}" for x, w in zip(labels, widths, strict=True)]
    if widths[-1]:
        ax.barh(0, widths[-1], left=starts[-1], color="white", edgecolor="0.5", hatch="...", lw=0)
        labels[-1] = f"dust\n{labels[-1]}"
    for start, width, name in zip(starts, widths, labels, strict=True):
        if width > 0.015 * max(map(len, name.split("\n"))):
            ax.text(start + width / 2, 0.45, name, ha="center", va="bottom")
    ax.set(xlim=(0, 1), ylim=(-0.4, 1.2), yticks=[])
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax
