"""The notation of formulas, and that LaTeX and Pandoc accept what is written in it."""

import json
import re
import shutil
import subprocess

import pytest
import sympy
from sympy import Rational

import exchangeable as ex
from exchangeable import alpha, k, lam, n, sigma, t, theta
from exchangeable.numbers import layout
from exchangeable.numbers.characters import latex_text
from exchangeable.numbers.printing import Latex, latex_rule, typed_text

JOHNSON, CARNAP = ex.Johnson(t, alpha), ex.Carnap(t, lam)
EWENS, PITMAN_YOR = ex.Ewens(theta), ex.PitmanYor(theta, sigma)
MIXTURE = ex.Mixture([("1/3", EWENS), ("2/3", JOHNSON)])
AWKWARD = [
    *("a_b & 50% #1 $x$ {y} ~ ^", r"\input{nothing}", "[1] first", "* star", "θ, Σ, Α, ά and θ̂"),
    *("x² ≤ ∞ − n₁", 'a|b `c` "d" -- it\'s...', "Müller é", "^a^ ~b~ @cite", "<b>", "x" * 300),
    "♀ ♂ Hawaiʻi ą þ «x» ệ ễ ș 1\u2009000",
]


def bare(latex):
    return re.sub(r"\\left|\\right|[\\ ]", "", latex)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (EWENS.eppf([5]), "frac{24theta}{(theta)_{5}}"),
        (JOHNSON.eppf([2, 2]), "frac{t^{underline{2}}(alpha)_{2}^{2}}{(talpha)_{4}}"),
        (CARNAP.eppf([4]), "frac{t(lambda/t)_{4}}{(lambda)_{4}}"),
        (ex.Johnson(3, alpha).eppf([7]), "frac{3(alpha)_{7}}{(3alpha)_{7}}"),
        (JOHNSON.rule[0], "frac{n_{j}+alpha}{n+talpha}"),
        (CARNAP.rule[0], "frac{n_{j}+lambda/t}{n+lambda}"),
        (PITMAN_YOR.rule[1], "frac{theta+ksigma}{n+theta}"),
        (t - k, "t-k"),
        ((1 - sigma) / 2, "frac{1-sigma}{2}"),
        (sympy.digamma(n + theta) - sympy.trigamma(theta), "psi(n+theta)-psi'(theta)"),
        (sympy.harmonic(n) ** 2 + sympy.harmonic(n, 2), "H_{n}^{2}+H_{n}^{(2)}"),
        (3 * 2**t, "3cdot2^{t}"),
        # Restoring n would make this 0/0 where there are no observations.
        (1 / ((n + 1) * (n + 2) * (n + 3) * (n + 4)), "frac{1}{(n+1)_{4}}"),
        (ex.Abundances({1: 2, 3: 1}), "1^{2},3^{1}"),
        ([Rational(1, 2), ex.Real("0.25", 2), "50%"], "(frac{1}{2},0.25,text{50%})"),
    ],
)
def test_the_notation(formula, expected):
    written = bare(ex.latex(formula))
    assert re.sub(r"(psi'?)\{(.*?)\}", r"\1\2", written) == expected


def test_no_factorial_is_torn():
    assert bare(Latex(True).doprint(alpha * (alpha + 1) ** 2)) == "alpha(alpha+1)^{2}"


def test_parameters_are_shown_as_typed():
    typed = ["12.2157", "0.612", "-1.35", "12.5", "5/2", "1/10", "1/3", "3/8", "7"]
    assert [typed_text(Rational(x)) for x in typed] == typed
    assert bare(latex_rule(ex.Ewens(12.2157).rule[1])) == "frac{12.2157}{n+12.2157}"


@pytest.mark.parametrize("factorials", [False, True])
@pytest.mark.parametrize(
    "model",
    [
        JOHNSON,
        CARNAP,
        PITMAN_YOR,
        ex.Johnson(3, alpha),
        ex.Johnson(4, alpha),
        ex.DeMorgan(1, theta),
    ],
    ids=str,
)
def test_arranging_a_laws_factors_keeps_their_value(model, factorials):
    at = {t: 13, alpha: Rational(3, 7), lam: Rational(5, 11), theta: 17, sigma: Rational(2, 19)}
    for _, p in [*model.abundances(4).items(), *model.abundances(6).items()]:
        coefficient, factors = layout.coefficient_and_factors(p)
        scale, above, below = layout.sides(factors, True, factorials)
        arranged = coefficient * scale * sympy.Mul(*above) / sympy.Mul(*below)
        assert arranged.subs(at).doit() == p.subs(at)


def test_fractions_in_a_row_have_one_size():
    row = ex.Table(["a", "b"], [[Rational(1, 3), 1 / (theta + 1)]]).to_latex().splitlines()[4]
    assert row.count(r"\displaystyle") == 2


def test_a_decimal_that_can_have_a_line_is_not_broken():
    models = [ex.Ewens(x).numeric() for x in (3, 5, 7)]
    assert r"\allowbreak" not in ex.compare(models, 3, "species").to_latex()


def test_a_table_names_the_engine_that_its_labels_need():
    assert "XeLaTeX" in ex.Table(["種"], []).to_latex()
    assert "XeLaTeX" not in ex.Table(AWKWARD, []).to_latex()


def default_tables():
    yield ex.compare([JOHNSON, CARNAP, EWENS], 4)
    yield ex.compare([JOHNSON, CARNAP, PITMAN_YOR, ex.DeMorgan(2, theta), ex.Ewens(12.2157)], 6)
    yield ex.compare([MIXTURE, ex.Carnap(3, ex.oo)], 3, "partitions", caption="A mixture")
    yield MIXTURE.predict([5, 3, 1]).table()
    yield PITMAN_YOR.species(12).table()
    yield ex.Ewens(1).species(70).table()
    yield ex.Laplace(2).sequences(6).table()
    yield ex.table(lambda n: JOHNSON.species(n).variance(), [4, n])
    law = PITMAN_YOR.species(n)
    yield ex.Table(["moment", "value"], [["mean", law.mean()], ["variance", law.variance()]])
    yield ex.table(lambda n, r: Rational(n, r), [10, 100], range(1, 25), digits=6)
    yield ex.table(ex.bell, [10, 300])
    yield ex.verify(ex.Rule.proportional(old=ex.n_j + 1, new=theta), 3).table()
    yield ex.fit_ewens([9, 5, 2, 1, 1]).table()
    yield ex.watterson_test([9, 5, 2, 1, 1]).table()
    colours = ["red", "blue", "green"]
    worlds = [ex.Hintikka(3, ["3/7", "3/7", "1/7"], 1), ex.Laplace(3)]
    yield ex.compare([x.named(colours).given([3, 1, 0]) for x in worlds], 1, "frequencies")
    yield ex.compare([ex.GeneralizedGamma(x, "1/2").given([2, 1]) for x in (1, 2)], 2, "species")
    yield ex.Table(["[x] 5%"], [[x] for x in AWKWARD], caption=AWKWARD[-1], label="a_b&θ")
    symbols = map(sympy.Symbol, [*AWKWARD[:8], "θ_1", "a_b_c", r"\hat{\theta}", "_"])
    yield ex.Table([sympy.Function("f&g")(theta)], [[2 * x**2 / (x + 1)] for x in symbols])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_default_tables_compile_and_fit_the_page(tmp_path):
    results = [EWENS, EWENS.species(3), EWENS.predict([2, 1]), ex.SetPartition([[1], [2]])]
    letters = (latex_text(chr(code)) for code in [*range(0xA0, 0x3000), *range(0xFB00, 0xFB07)])
    body = [
        *(table.to_latex() + r"\clearpage" for table in default_tables()),
        *(f"${ex.latex(x)}$" for x in [*results, {"♀": 1.5}]),
        *(f"x{letter}" for letter in letters if letter.isascii()),
        # This one is too wide by a point, and shows that the log is read rightly.
        r"\noindent\rule{346pt}{1pt}",
    ]
    (tmp_path / "t.tex").write_text(
        "\\documentclass{article}\\usepackage{amsmath,booktabs,longtable}\\begin{document}\n"
        + "\n\n".join(body)
        + "\\end{document}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "t.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.partition(b"\n!")[2][:1000]
    log = (tmp_path / "t.log").read_text(errors="replace")
    assert re.findall(r"Overfull.*?\)|Float too large|Missing character.*", log) == [
        r"Overfull \hbox (1.0pt too wide)"
    ]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_reads_text_as_text_and_formulas_as_formulas():
    formulas = [abs(sigma), sigma < 1, abs(sigma) / (theta + 1)]
    written = ex.Table(["x"], [[cell] for cell in (*AWKWARD, *formulas)]).to_markdown()
    found = subprocess.run(["pandoc", "-t", "json"], input=written.encode(), capture_output=True)
    [(*_, rows)] = json.loads(found.stdout)["blocks"][0]["c"][4]
    cells = [row[1][0][4][0]["c"] for row in rows]
    assert [[x["t"] for x in cell] for cell in cells[len(AWKWARD) :]] == [["Math"]] * 3
    assert [
        "".join(str(x.get("c", " ")) for x in cell) for cell in cells[: len(AWKWARD)]
    ] == AWKWARD


def test_a_real_has_brackets_only_beside_something():
    r = ex.Real("1/pi").as_atom()
    assert ex.latex(r) == "0.318309886183791"
    assert all(r"\left(0.318309886183791\right)" in ex.latex(x) for x in (2 * r * t, r**2))
