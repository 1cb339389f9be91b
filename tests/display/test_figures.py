"""Each figure draws the numbers that it claims to."""

import sys
from fractions import Fraction
from math import comb

import matplotlib
import numpy as np
import pytest
from flint import fmpq
from matplotlib import pyplot

import exchangeable as ex
from exchangeable.distribution.continuous_families import Atom, Blend, beta

matplotlib.use("agg")
COUNTS = [40, 9, 5, 3, 2, 2, 1, 1, 1, 1]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def bars(ax):
    return {round(bar.get_center()[0]): bar.get_height() for bar in ax.patches}


def test_pmf_of_whole_numbers_on_the_axes_given():
    _, ax = pyplot.subplots()
    assert ex.Ewens(1).species(3).plot(ax, color="red") is ax
    assert bars(ax) == pytest.approx({1: 2 / 6, 2: 3 / 6, 3: 1 / 6})


def test_pmf_says_when_it_leaves_out_tails():
    ax = ex.plot.pmf(ex.Ewens(1).species(100))
    assert len(bars(ax)) < 30 and sum(bars(ax).values()) > 0.9999
    assert "left out" in ax.get_xlabel()


def test_pmf_of_partitions_keeps_the_most_probable():
    ax = ex.plot.pmf(ex.Ewens(1).abundances(4), top=2)
    assert ax.get_xticklabels()[0].get_text() == "1¹3¹"
    assert bars(ax) == pytest.approx({0: 1 / 3, 1: 1 / 4})
    assert "2 most probable of 5" in ax.get_xlabel()


def test_labels_are_text_and_never_share_a_bar():
    law = ex.Distribution({r"$\oops{$": "1/2", "1": "1/3", 1: "1/6"}, name="$^$")
    ax = law.plot()
    ax.figure.canvas.draw()
    assert bars(ax) == pytest.approx({0: 1 / 2, 1: 1 / 3, 2: 1 / 6})


def test_fitted_abundances():
    fit = ex.fit_log_series(COUNTS)
    ax = fit.plot()
    assert {r: a for r, a in bars(ax).items() if a} == {1: 4, 2: 2, 3: 1, 5: 1, 9: 1}
    theta, eta = float(fit.theta), float(fit.eta)
    assert ax.lines[0].get_ydata() == pytest.approx([theta * eta**r / r for r in range(1, 31)])
    assert "(1 more species beyond 30)" in ax.get_xlabel()


def test_rank_abundance():
    [line] = ex.plot.rank_abundance([1, 5, 0, 2, 2]).lines
    assert line.get_xydata().tolist() == [[1, 5], [2, 2], [3, 2], [4, 1]]
    [line] = ex.plot.rank_abundance(ex.Abundances({1: 10**11, 7: 1})).lines
    assert line.get_xydata().tolist() == [[1, 7], [2, 1], [10**11 + 1, 1]]


def test_rarefaction_and_its_extrapolation():
    solid, dashed, point = ex.plot.rarefaction(COUNTS, effort="1/2").lines
    for m, species in solid.get_xydata():
        missed = sum(Fraction(comb(65 - r, int(m)), comb(65, int(m))) for r in COUNTS)
        assert species == pytest.approx(10 - missed)
    assert point.get_xydata().tolist() == [[65, 10]]
    end = 10 + float(ex.good_toulmin(COUNTS, "1/2"))
    assert dashed.get_xydata()[-1] == pytest.approx([97.5, end])
    # A transform of length 1 is a_1 t/(1 + t).
    smoothed = ex.plot.rarefaction(COUNTS, effort=3, terms=1).lines[1]
    assert smoothed.get_xydata()[-1] == pytest.approx([260, 10 + 4 * 3 / 4])
    assert len(ex.plot.rarefaction(COUNTS, effort=0).lines) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("effort", [1, 5])
@pytest.mark.parametrize("counts", [COUNTS, [12, 10, 8, 5, 3, 2, 1], [2, 2, 2, 1], [3, 3], [1] * 9])
def test_the_extrapolation_never_falls_or_outruns_turings_rate(counts, effort):
    sizes, species = ex.plot.rarefaction(counts, effort=effort).lines[1].get_xydata().T
    assert sizes[-1] == sum(counts) * (1 + effort)
    slopes = np.diff(species) / np.diff(sizes)
    assert 0 <= slopes.min() <= slopes.max() <= counts.count(1) / sum(counts)


def test_paintbox():
    ax = ex.Paintbox(["1/2", "1/3"]).plot()
    assert [bar.get_x() for bar in ax.patches] == pytest.approx([0, 1 / 2, 5 / 6])
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert [text.get_text() for text in ax.texts] == ["1/2", "1/3", "dust\n1/6"]


def test_kingman():
    # Two observations agree with probability (1 + θ/t)/(1 + θ), against Ewens's 1/(1 + θ).
    ax = ex.plot.kingman(theta=1, n=2, t=[2, 3])
    assert bars(ax) == pytest.approx({1: 1 / 2, 2: 1 / 2})
    assert [line.get_ydata()[0] for line in ax.lines] == pytest.approx([3 / 4, 2 / 3])
    assert [line.get_label()[-6:] for line in ax.lines] == ["0.250)", "0.167)"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ex.Ewens(ex.theta).species(3).plot(), "needs a number for theta"),
        (lambda: ex.plot.kingman(ex.theta), "needs a number for theta"),
        (lambda: ex.plot.pmf(ex.Ewens(1)), "law must be"),
        (lambda: ex.plot.rank_abundance([]), "no observations"),
        (lambda: ex.plot.rank_abundance([1], ax=3), "ax must be"),
        (lambda: ex.plot.rarefaction(COUNTS, effort=-1), "effort cannot be negative"),
        (lambda: ex.fit_ewens(n=10, k=3).plot(), "only n and k"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_figure(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
    assert not pyplot.get_fignums()


def test_a_missing_matplotlib_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r"exchangeable\[plot\]"):
        ex.plot.rank_abundance([1])


def test_compared_laws_stand_side_by_side_under_their_names():
    ax = ex.compare([ex.Carnap(2, ex.oo), ex.Ewens(1.2157)], 2, "species").plot()
    assert [bar.get_height() for bar in ax.patches] == pytest.approx(
        [1 / 2, 1 / 2, 1 / 2.2157, 1.2157 / 2.2157]
    )
    assert [bar.get_center()[0] for bar in ax.patches] == pytest.approx([0.8, 1.8, 1.2, 2.2])
    assert ax.get_legend_handles_labels()[1] == ["Carnap(2, ∞)", "Ewens(1.2157)"]


def test_a_grid_becomes_curves():
    ax = ex.table(lambda n, theta: theta * n, [1, 3], [2, 5]).plot()
    assert [line.get_xydata().tolist() for line in ax.lines] == [
        [[1, 2], [3, 6]],
        [[1, 5], [3, 15]],
    ]
    assert ax.lines[0].get_label() == r"$\theta = 2$"


def test_a_prediction_follows_the_sequence():
    a, b, new = ex.plot.prediction(ex.Ewens(1), "aab").lines
    assert a.get_xydata() == pytest.approx(np.array([[1, 1 / 2], [2, 2 / 3], [3, 2 / 4]]))
    assert b.get_xydata().tolist() == [[3, 1 / 4]]
    assert new.get_ydata() == pytest.approx([1 / 2, 1 / 3, 1 / 4])


def test_new_species_within_their_interval():
    ax = ex.plot.new_species(ex.Ewens(1), 4, level="1/2")
    assert ax.lines[0].get_ydata() == pytest.approx([0, 1, 3 / 2, 11 / 6, 25 / 12])
    # Among 3 observations, 1, 2 and 3 species have the chances 2/6, 3/6 and 1/6.
    assert {y for x, y in ax.collections[0].get_paths()[0].vertices if x == 3} == {1, 2}


def test_a_density():
    x, y = ex.PoissonDirichlet(1).largest().plot().lines[0].get_xydata().T
    assert y[x > 1 / 2] == pytest.approx(1 / x[x > 1 / 2])
    assert y.sum() * (x[1] - x[0]) == pytest.approx(1, abs=0.01)


def test_a_density_beside_a_heavy_atom():
    law = Blend([Atom(fmpq(1)), beta(fmpq(2), fmpq(1))], lambda: [fmpq(99, 100), fmpq(1, 100)])
    curve, stem = ex.plot.density(law).lines
    x, y = curve.get_xydata().T
    assert x[0] < 0.01 and y == pytest.approx(2 * x / 100)
    assert stem.get_xydata().tolist() == [[1, 0], [1, 0.99]]


def test_a_models_labels_reach_tables_and_figures():
    coin = ex.Laplace(2).named(["$1", "_♀"])
    assert ex.compare([coin], 1, "sequences").to_csv().split()[:2] == [
        "sequence,Laplace(2)",
        "($1),1/2",
    ]
    ax = ex.plot.prediction(coin, ["_♀", "_♀", "$1"])
    ax.figure.canvas.draw()
    assert [text.get_text().strip() for text in ax.get_legend().texts][:2] == ["_♀", r"\$1"]
