"""Figures for papers. Each takes an optional Matplotlib ``Axes`` and returns it.

They need the extra ``exchangeable[plot]``.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import exchangeable as ex
from exchangeable.display import figures
from exchangeable.display.cells import rounded
from exchangeable.display.figures import density, fitted_abundances, paintbox, pmf, rank_abundance
from exchangeable.display.grid import title
from exchangeable.display.notation import Notation
from exchangeable.display.rows import listed
from exchangeable.inference.samples import nonempty
from exchangeable.numbers.inputs import to_expression, to_integer
from exchangeable.numbers.printing import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "density",
    "fitted_abundances",
    "kingman",
    "new_species",
    "paintbox",
    "pmf",
    "prediction",
    "rank_abundance",
    "rarefaction",
]

_POINTS = 60
_DIGITS = 8
_INTERVALS = 20
_SPECIES_DRAWN = 5


def prediction(model: Any, sequence: Iterable[Any], ax: Axes | None = None, **style: Any) -> Axes:
    """The rule of succession against n: what it predicts after the first n of a sequence.

    Each of the five commonest outcomes has a curve from its first appearance on. A dashed one is
    for all that has not yet been seen. To compare models, draw each on the same axes with a label.

    Args:
        model: A model with numbers for its parameters.
        sequence: The observations in order, such as ``[0] * 20`` or ``"HHTH"``.
        ax: The axes to draw on.
        **style: Goes to ``Axes.plot``. A `label` is put before each outcome's name.

    Examples:
        >>> ax = ex.plot.prediction(ex.Laplace(2), [0, 0, 0])
        >>> ax.lines[0].get_ydata().round(2).tolist()
        [0.67, 0.75, 0.8]
    """
    figures.expect(model, "model", "predict", "ex.Laplace(2)")
    observations = listed(list(sequence) if isinstance(sequence, str) else sequence, "sequence")
    if not observations:
        raise ValueError("sequence is empty: give the observations in order, as in [0, 0, 1]")
    commonest = Counter(observations).most_common(_SPECIES_DRAWN)
    curves: dict[Any, dict[int, Any]] = {outcome: {} for outcome, _ in commonest}
    unseen, counts = {}, Counter[Any]()
    for n, outcome in enumerate(observations, 1):
        counts[outcome] += 1
        # A long sequence is followed closely at first, where the prediction moves most.
        if n % (1 + n // (2 * _POINTS)) == 0 or n == len(observations):
            old, unseen[n] = model.predict(dict(counts))
            for seen in curves.keys() & old.keys():
                curves[seen][n] = old[seen]
    drawn = [(figures.label(x), curve, "-") for x, curve in curves.items()]
    drawn.append(("not yet seen", unseen, "--"))
    heights = [figures.to_floats(list(curve.values())) for _, curve, _ in drawn]

    ax = figures.axes(ax)
    prefix = f"{style.pop('label')}: " if "label" in style else ""
    marks: dict[str, Any] = {"marker": "o" if len(observations) <= 30 else "", "ms": 3}
    for (name, curve, dashes), chances in zip(drawn, heights, strict=True):
        if any(chances):
            marks.update(ls=dashes, label=prefix + name)
            ax.plot(list(curve), chances, **marks | style)
    ax.set(xlabel="observations, $n$", ylabel="probability of being next", ylim=(-0.02, 1.02))
    figures.whole_ticks(ax.xaxis)
    figures.legend(ax)
    return ax


def new_species(
    model: Any, m: int, ax: Axes | None = None, *, level: Any = 0.95, **style: Any
) -> Axes:
    """The mean number of new species against further observations, within its central interval.

    Args:
        model: A model with numbers for its parameters, usually ``model.given(counts)``.
        m: The most further observations.
        ax: The axes to draw on.
        level: The probability of the interval at each m.
        **style: Goes to ``Axes.plot``.

    Examples:
        >>> ex.plot.new_species(ex.Ewens(5), 100).get_ylabel()
        'new species'
    """
    figures.expect(model, "model", "new_species", "ex.Ewens(5).given(counts)")
    m = to_integer(m, "m", least=1)
    figures.to_floats(list(model.free_symbols))
    # The curve bends most near zero, so the sizes crowd there.
    sizes = sorted({-(-m * step**2 // _INTERVALS**2) for step in range(1, _INTERVALS + 1)})
    # In a small law the cdf may equal the level, which only exact arithmetic can tell.
    laws = [(model if size <= 30 else model.numeric(_DIGITS)).new_species(size) for size in sizes]
    means = figures.to_floats([0, *(law.mean() for law in laws)])
    # The largest comes first, so that a refusal does too.
    lows, highs = zip((0, 0), *[law.interval(level) for law in laws[::-1]][::-1], strict=True)

    ax = figures.axes(ax)
    name = style.setdefault("label", "mean")
    colour = ax.plot([0, *sizes], means, **style)[0].get_color()
    interval = f"{float(to_expression(level, 'level') * 100):g}% interval"
    band = interval if name == "mean" else f"{name}, {interval}"
    ax.fill_between([0, *sizes], lows, highs, color=colour, alpha=0.2, lw=0, label=band)
    ax.set(xlabel="further observations, $m$", ylabel="new species")
    figures.whole_ticks(ax.xaxis)
    figures.whole_ticks(ax.yaxis)
    ax.legend(frameon=False, loc="upper left")
    return ax


def rarefaction(
    data: Any, ax: Axes | None = None, *, effort: Any = 1, terms: int | None = None, **style: Any
) -> Axes:
    """Expected species against sample size, dashed for `effort` × n observations beyond the data.

    The solid curve is `ex.rarefaction`. The dashed one adds `ex.good_toulmin` to the species seen.

    Args:
        data: Counts, or `Abundances`.
        ax: The axes to draw on.
        effort: How far to extrapolate, as a multiple of the sample's size.
        terms: Goes to `ex.good_toulmin`.
        **style: Goes to ``Axes.plot``.

    Examples:
        >>> ex.plot.rarefaction([40, 9, 5, 3, 2, 2, 1, 1, 1, 1], effort=2).get_ylabel()
        'expected species'
    """
    observed, reach = nonempty(data), to_expression(effort, "effort")
    if figures.to_floats([reach])[0] < 0:
        raise ValueError(f"effort cannot be negative, got {brief(effort)}")
    n, k = observed.n, observed.k
    # The curve bends most near zero, so the sizes crowd there.
    sizes = sorted({n * step**2 // _POINTS**2 for step in range(_POINTS + 1)})
    species = figures.to_floats(ex.rarefaction(observed, sizes, digits=_DIGITS))
    efforts = [reach * step / _POINTS for step in range(1, _POINTS + 1) if reach]
    new = figures.to_floats(
        [ex.good_toulmin(observed, t, terms=terms, digits=_DIGITS) for t in efforts]
    )

    ax = figures.axes(ax)
    named = "label" in style
    style.setdefault("label", "rarefaction")
    [curve] = ax.plot(sizes, species, **style)
    colour = curve.get_color()
    if efforts:
        ax.plot(
            [n, *(float(n + n * t) for t in efforts)],
            [k, *(k + more for more in new)],
            "--",
            color=colour,
            label=f"{style['label']}, extrapolated" if named else "Good–Toulmin",
        )
    ax.plot([n], [k], "o", color=colour)
    ax.set(xlabel="observations", ylabel="expected species")
    figures.whole_ticks(ax.xaxis)
    ax.legend(frameon=False, loc="lower right")
    return ax


def kingman(
    theta: Any = 2,
    n: int = 10,
    t: Iterable[int] = (3, 5, 10, 50),
    ax: Axes | None = None,
    *,
    distances: bool = True,
) -> Axes:
    """The number of species among n under ``Johnson(t, theta/t)``, approaching ``Ewens(theta)``.

    Args:
        theta: The limit's parameter.
        n: The number of observations.
        t: The numbers of categories.
        ax: The axes to draw on.
        distances: Whether the legend gives the total variation distance between each law on
            partitions and Ewens's.

    Examples:
        >>> len(ex.plot.kingman(theta=1, n=5, t=[3, 10]).lines)
        2
    """
    theta, n = to_expression(theta, "theta"), to_integer(n, "n", least=1)
    figures.to_floats([theta])
    ewens = ex.Ewens(theta)
    curves = []
    for categories in (to_integer(given, "t", least=1) for given in listed(t, "t")):
        johnson, label = ex.Johnson(categories, theta / categories), f"Johnson, $t = {categories}$"
        if distances:
            distance = rounded(ex.total_variation(johnson, ewens, n), 3)
            label += f" (distance {Notation().cell(distance)})"
        curves.append((label, johnson.numeric(_DIGITS).species(n).items()))

    ax = figures.axes(ax)
    name = figures.label(title(ewens))
    pmf(ewens.numeric(_DIGITS).species(n), ax, color="0.8", label=name)
    limits = ax.get_xlim()
    for place, (label, law) in enumerate(curves):
        species, probabilities = zip(*law, strict=True)
        marker = "os^Dv"[place % 5]
        ax.plot(species, figures.to_floats(probabilities), marker=marker, ms=4, lw=1, label=label)
    ax.set(xlabel=f"species among {n} observations", xlim=(min(limits[0], 0.5), limits[1]))
    ax.legend(frameon=False, fontsize="small")
    return ax
