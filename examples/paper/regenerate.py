"""Write every formula, table and figure of paper.tex into generated/."""

from pathlib import Path

from matplotlib import pyplot
from sympy import Eq, Sum, Symbol, rf

import exchangeable as ex
from exchangeable import alpha, n, t, theta

HERE = Path(__file__).resolve().parent
OUTPUT = HERE / "generated"
README_IMAGES = HERE.parent.parent / "docs" / "images"


def formula(name, result):
    (OUTPUT / f"{name}.tex").write_text(ex.latex(result) + "%\n", encoding="utf-8")


def two_laws():
    # The paper asserts this limit, so the build stops if it does not hold.
    limit = ex.limit(ex.Johnson(t, theta / t), t, ex.oo)
    assert ex.prove_equal(limit, ex.Ewens(theta))

    ex.compare([ex.Johnson(t, alpha), ex.Ewens(theta)], 4).save(
        OUTPUT / "laws.tex",
        caption="The probability of each partition vector of four observations.",
        label="tab:laws",
    )
    ex.Ewens(theta).species(6).table().save(
        OUTPUT / "species.tex",
        shared_denominator=rf(theta, 6),
        caption="The number of species among six observations, under Ewens's law.",
        label="tab:species",
    )


def mean_number_of_species():
    j = Symbol("j", integer=True)
    mean, series = ex.Ewens(theta).species(n).mean(), Sum(theta / (theta + j), (j, 0, n - 1))
    assert ex.prove_equal(mean, series)
    formula("mean", Eq(series, mean, evaluate=False))


def convergence():
    formula("expansion", ex.expansion(ex.Johnson(t, theta / t).eppf([2, 1]), t, 1))

    def distance(t, n):
        return ex.total_variation(ex.Johnson(t, f"2/{t}"), ex.Ewens(2), n)

    ex.table(distance, rows=[3, 10, 100, 1000, 10**6], columns=[2, 5, 10, 20]).save(
        OUTPUT / "distances.tex",
        digits=3,
        caption=["Total variation distance between the two laws, at ", Eq(theta, 2), "."],
        label="tab:distances",
    )
    figure = ex.plot.kingman(theta=2, n=10).figure
    figure.savefig(OUTPUT / "kingman.pdf")
    if README_IMAGES.is_dir():
        # Without a date or random identifiers, the file changes only when the figure does.
        with pyplot.rc_context({"svg.hashsalt": "kingman"}):
            figure.savefig(README_IMAGES / "kingman.svg", metadata={"Date": None})


def estimation():
    sample = ex.Ewens(20).sample(500, seed=1)
    fit = ex.fit_ewens(sample)
    fit.table(digits=4).save(
        OUTPUT / "fit.tex",
        caption=["The fit to a sample with ", Eq(Symbol("k"), sample.k), " species."],
        label="tab:fit",
    )
    after = fit.model.given(sample)
    formula("interval", after.new_species(1000).interval(0.95))
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(8, 3), layout="constrained")
    ex.plot.fitted_abundances(fit, left, up_to=15)
    ex.plot.new_species(after, 1000, right)
    figure.savefig(OUTPUT / "sample.pdf")


if __name__ == "__main__":
    OUTPUT.mkdir(exist_ok=True)
    two_laws()
    mean_number_of_species()
    convergence()
    estimation()
    pyplot.close("all")
