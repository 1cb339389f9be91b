"""Figures for papers. Each takes an optional Matplotlib ``Axes`` and returns it.

They need the extra ``exchangeable[plot]``.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import exchangeable as ex
from exchangeable.display import figures
from exchangeable.display.cells import rounded
from exchangeable.display.figures import fitted_abundances, paintbox, pmf, rank_abundance
from exchangeable.display.notation import Notation
from exchangeable.display.rows import listed
from exchangeable.inference.samples import nonempty
from exchangeable.numbers.inputs import to_expression, to_integer
from exchangeable.numbers.printing import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["fitted_abundances", "kingman", "paintbox", "pmf", "rank_abundance", "rarefaction"]

_POINTS = 60
_DIGITS = 8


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

    With `distances`, the legend gives the total variation distance between each law on
    partitions and Ewens's.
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
    name = f"Ewens, θ = {Notation().cell(theta)}"
    pmf(ewens.numeric(_DIGITS).species(n), ax, color="0.8", label=name)
    limits = ax.get_xlim()
    for place, (label, law) in enumerate(curves):
        species, probabilities = zip(*law, strict=True)
        marker = "os^Dv"[place % 5]
        ax.plot(species, figures.to_floats(probabilities), marker=marker, ms=4, lw=1, label=label)
    ax.set(xlabel=f"species among {n} observations", xlim=(min(limits[0], 0.5), limits[1]))
    ax.legend(frameon=False, fontsize="small")
    return ax
