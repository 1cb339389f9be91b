"""Each format's layout, and that users' text stays text in it."""

import csv
import io
import os
import sys
from html.parser import HTMLParser

import pytest
import sympy
from sympy import Rational

import exchangeable as ex
from exchangeable import theta

AWKWARD = [
    *("a_b & 50% #1 $x$ {y} ~ ^", r"\input{nothing}", "[1] first", "* star", "θ, Σ, Α, ά and θ̂"),
    *("x² ≤ ∞ − n₁", "<script>alert(1)</script>", 'a|b `c` "d" --', "two\n\nlines\r", "Müller é"),
    *("=2+2", "+1", "-x", "@SUM(A1)", " =1", "\t=1"),
]
SYMBOLS = [sympy.Symbol(name) for name in (*AWKWARD, "θ", "θ_1", "a_b_c", r"\hat{\theta}", "_")]
LAW = ex.Table(
    ["partition", "k", "p"],
    [
        [ex.Abundances({1: 2, 3: 1}), 3, Rational(1, 3)],
        [ex.SetPartition([[1, 3], [2]]), 12, Rational(100, 7)],
    ],
)


def test_latex():
    assert LAW.to_latex(digits=3, caption=["A law at ", sympy.Eq(theta, 1)], label="tab:a_b") == (
        r"""\begin{table}[htbp]
\centering
\caption{A law at $\theta = 1$}\label{tab:a_b}
\smallskip
\begin{tabular}{lrl} % needs amsmath, booktabs
\toprule
partition & k & p \\
\midrule
$1^{2}\,3^{1}$ & 3 & \phantom{$1$}$0.333$ \\
$\{1,3\}\{2\}$ & 12 & $14.3$ \\
\bottomrule
\end{tabular}
\end{table}
"""
    )
    assert LAW.to_latex().startswith(r"\begin{tabular}")
    assert r"$\frac{100}{7}$" in LAW.to_latex()


def test_a_table_longer_than_a_page_becomes_a_longtable():
    table = ex.Table(["i"], [[i] for i in range(100)], caption="Long")
    assert table.to_latex().startswith(r"\begin{longtable}")
    assert table.to_latex().count(r"\caption") == 1
    assert "longtable" not in table.to_latex(longtable=False)
    assert r"\endhead" in LAW.to_latex(longtable=True)


def test_text_and_markdown_line_up_decimal_points():
    assert LAW.to_text(digits=3).splitlines() == [
        "partition   k  p",
        "---------  --  ------",
        "1²3¹        3   0.333",
        "{1,3}{2}   12  14.3",
    ]
    assert LAW.to_markdown(digits=3).splitlines() == [
        "| partition |   k | p      |",
        "| :-------- | --: | :----- |",
        "| 1²3¹      |   3 |  0.333 |",
        "| {1,3}{2}  |  12 | 14.3   |",
    ]


def test_latex_text_is_escaped():
    written = ex.Table(["a_b & 5%"], [[r"\input{x} θ"], [sympy.Symbol("a&b")]]).to_latex()
    assert r"a\_b \& 5\% \\" in written
    assert r"\textbackslash{}input\{x\} \ensuremath{\theta} \\" in written
    assert r"$\text{a\&b}$" in written


class Reader(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_html_text_stays_text():
    cells = [*AWKWARD, *(x**2 / 3 for x in SYMBOLS), sympy.Function("<b>")(theta), theta < 1]
    table = ex.Table([AWKWARD[6]], [[cell] for cell in cells], caption="<img src=x>")
    for page in (table.to_html(), table._repr_html_()):
        layout = {"table", "caption", "thead", "tbody", "tr", "th", "td"}
        assert Reader(page).tags <= layout | {"i", "sub", "sup", "p"}
    assert set(AWKWARD) <= set(Reader(table.to_html()).texts)


def test_html_formulas():
    page = ex.Table(["p"], [[theta**2 / (theta + 1)], [3 * 2**theta]]).to_html()
    assert "<i>&#952;</i><sup>2</sup>/(<i>&#952;</i> + 1)" in page
    assert "3&#183;2<sup>" in page


def test_markdown_text_stays_in_its_cell():
    rows = [[cell] for cell in (*AWKWARD, *SYMBOLS, abs(ex.sigma))]
    lines = ex.Table(["x"], rows).to_markdown().splitlines()
    assert len(lines) == len(rows) + 2
    assert all(line.replace(r"\|", "").count("|") == 2 and "<" not in line for line in lines)


def test_no_csv_field_starts_like_a_spreadsheet_formula():
    cells = [*AWKWARD, *SYMBOLS, -theta]
    written = ex.Table(["=h"], [[cell] for cell in cells]).to_csv()
    read = [row[0] for row in csv.reader(io.StringIO(written, newline=""))]
    assert not any(field.lstrip().startswith(tuple("=+-@")) for field in read)
    assert [field.removeprefix("'") for field in read[1 : len(AWKWARD) + 1]] == AWKWARD
    assert ex.Table(["x"], [[Rational(-1, 3)], [-2]]).to_csv() == "x\n-1/3\n-2\n"


@pytest.mark.parametrize(
    ("suffix", "method"),
    [
        *(("tex", "latex"), ("md", "markdown"), ("CSV", "csv")),
        *(("html", "html"), ("json", "json"), ("txt", "text")),
    ],
)
def test_save_picks_the_format_by_suffix(tmp_path, suffix, method):
    path = tmp_path / f"law.{suffix}"
    LAW.save(path, digits=2)
    assert path.read_text(encoding="utf-8") == getattr(LAW, f"to_{method}")(digits=2)


def test_an_existing_file_survives_a_failed_save(tmp_path):
    path = tmp_path / "law.csv"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError):
        ex.Table(["x"], ([1 // i] for i in (1, 0))).save(path)
    with pytest.raises(UnicodeEncodeError):
        ex.Table(["x"], [["\ud800"]]).save(path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_save_writes_through_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target.csv", tmp_path / "link.csv"
    target.touch(0o600)
    link.symlink_to(target)
    LAW.save(link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_text(encoding="utf-8") == LAW.to_csv()


def test_save_names_a_bad_path(tmp_path):
    with pytest.raises(ValueError, match=r"\.tex, \.md"):
        LAW.save(tmp_path / "law.pdf")
    with pytest.raises(FileNotFoundError, match="create the directory"):
        LAW.save(tmp_path / "missing" / "law.tex")


def test_a_missing_pandas_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"exchangeable\[pandas\]"):
        LAW.to_pandas()


def test_long_text_wraps_in_latex():
    assert "{lr}" in ex.Table(["a", "b"], [["short", 1]]).to_latex()
    assert r"\linewidth}r}" in ex.Table(["a", "b"], [["long " * 20, 1]]).to_latex()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_saving_to_a_pipe_writes_through_it(tmp_path):
    os.mkfifo(pipe := tmp_path / "out.csv")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        ex.Table(["a"], [[1]]).save(pipe)
        assert reader.read() == "a\n1\n"
    assert pipe.is_fifo()
