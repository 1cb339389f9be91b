"""Figures of laws, data and fits. Each takes an optional Matplotlib ``Axes`` and returns it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Protocol, cast

from exchangeable.display.cells import is_whole, to_cell
from exchangeable.display.extras import import_extra
from exchangeable.display.grid import Law
from exchangeable.display.notation import Notation
from exchangeable.numbers.budget import require
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.printing import brief
from exchangeable.partitions.abundances import Abundances

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_MARKS = 80
_INVISIBLE = 1e-4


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
    return [float(value) for value in values]


def _expect(given: Any, name: str, attribute: str, example: str) -> None:
    if not hasattr(given, attribute):
        raise TypeError(f"{name} must be a result such as {example}, got {brief(given)}")


def pmf(law: Law, ax: Axes | None = None, *, top: int = 30, **style: Any) -> Axes:
    """A law's probabilities as bars. `style` goes to ``Axes.bar``, as in ``log=True``.

    Where the outcomes are not whole numbers, only the `top` most probable are drawn.
    """
    _expect(law, "law", "name", "ex.Ewens(1).species(10)")
    top = to_integer(top, "top", least=1)
    outcomes, exact = zip(*law.items(), strict=True)
    heights = to_floats(exact)
    ax = axes(ax)
    name = Notation().cell(law.name)
    if all(is_whole(to_cell(outcome)) for outcome in outcomes):
        drawn = _whole_outcomes(ax, list(map(int, outcomes)), heights, style)
        name += "" if drawn == len(outcomes) else " (tails too small to see are left out)"
    else:
        _named_outcomes(ax, outcomes, heights, top, style)
        name += "" if top >= len(outcomes) else f" (the {top} most probable of {len(outcomes):,})"
    ax.set_xlabel(name, parse_math=False)
    ax.set_ylabel("probability")
    return ax


def _whole_outcomes(ax: Axes, outcomes: list[int], heights: list[float], style: Any) -> int:
    bars = sorted(zip(outcomes, heights, strict=True))
    if len(bars) > 30:
        logarithmic = style.get("log") or ax.get_yscale() == "log"
        least = 0 if logarithmic else max(heights) * _INVISIBLE
        visible = [place for place, (_, height) in enumerate(bars) if height > least]
        bars = bars[visible[0] : visible[-1] + 1]
    require("This figure", "Draw a smaller law", steps=10_000 * len(bars))
    # Gaps between many thin bars would beat against the pixels.
    width = 0.8 if len(bars) <= _MOST_MARKS else 1
    ax.bar(*zip(*bars, strict=True), **{"width": width} | style)
    whole_ticks(ax.xaxis)
    return len(bars)


def _named_outcomes(
    ax: Axes, outcomes: Sequence[Any], heights: list[float], top: int, style: Any
) -> None:
    places = list(range(len(outcomes)))
    if len(places) > top:
        places = sorted(places, key=lambda place: -heights[place])[:top]
    require("This figure", "Use a smaller top", steps=100_000 * len(places))
    labels: list[str] = []
    for place in places:
        label = Notation().cell(to_cell(outcomes[place]))
        while label in labels:
            label += " "  # Outcomes that print alike still get a bar each.
        labels.append(label)
    # Positions are kept on the axis by name, so that a second law lines up with the first.
    ax.bar(labels, [heights[place] for place in places], **style)
    crowded = len(labels) * (max(map(len, labels)) + 1) > 60
    for tick in ax.get_xticklabels():
        tick.set(parse_math=False, rotation=90 if crowded else 0)


def fitted_abundances(fit: Fitted, ax: Axes | None = None, *, up_to: int = 30) -> Axes:
    """The number of species seen r times, observed and expected, for r up to `up_to`."""
    _expect(fit, "fit", "expected", "ex.fit_ewens(counts)")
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
    """Each species' count against its rank, on a log scale. `style` goes to ``Axes.plot``."""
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
    if "label" in style:
        ax.legend(frameon=False)
    whole_ticks(ax.xaxis)
    return ax


def paintbox(box: Painted, ax: Axes | None = None) -> Axes:
    """The unit interval, with a stretch of colour for each frequency and the dust dotted."""
    _expect(box, "box", "dust", "ex.Paintbox(['1/2', '1/3'])")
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
    for start, width, label in zip(starts, widths, labels, strict=True):
        if width > 0.015 * max(map(len, label.split("\n"))):
            ax.text(start + width / 2, 0.45, label, ha="center", va="bottom")
    ax.set(xlim=(0, 1), ylim=(-0.4, 1.2), yticks=[])
    ax.spines[["left", "top", "right"]].set_visible(False)
    return ax
