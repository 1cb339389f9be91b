import inspect
import io
import json
import os
import re
import shlex
import signal
import stat
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, lam, n, n_j, t, theta
from exchangeable.cli import exchangeable, run
from exchangeable.cli.model_text import parse_model
from exchangeable.cli.output import FORMATS
from exchangeable.display.tabular import FORMATS_BY_SUFFIX
from exchangeable.reading import LAYOUTS, MISSING

PROGRAM = [sys.executable, "-m", "exchangeable"]
WRONG = "'Rule.proportional(old=n_j + 1, new=1)'"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("counts.csv").write_text("species,count\nA,30\nB,9\nC,4\nD,2\nE,1\nF,1\nG,1\n")
    return lambda line: (run(shlex.split(line)), *capsys.readouterr())


@pytest.fixture
def document(cli):
    return lambda line: json.loads(cli(f"{line} --format json")[1])


@pytest.mark.parametrize(
    ("typed", "model"),
    [
        ("Johnson(t, alpha)", ex.Johnson(t, alpha)),
        (" Carnap(t=3, lambda=λ^2) ", ex.Carnap(3, lam**2)),
        ("Carnap(2, oo)", ex.Carnap(2, ex.oo)),
        ("PitmanYor('1/3', 0.3)", ex.PitmanYor(Fraction(1, 3), Fraction(3, 10))),
        ("Ewens(sqrt(2))", ex.Ewens(sympy.sqrt(2))),
        ("Paintbox([1/2, 1/3])", ex.Paintbox(["1/2", "1/3"])),
        ("Rule(old=n_j/(n+θ), new=θ/(n+θ))", ex.Rule(n_j / (n + theta), theta / (n + theta))),
        ("Rule.proportional(n_j, new=2)", ex.Rule.proportional(n_j, 2)),
        (
            "Mixture([(1/3, Ewens(1)), (2/3, Ewens(theta).subs(theta=2))])",
            ex.Mixture([("1/3", ex.Ewens(1)), ("2/3", ex.Ewens(2))]),
        ),
        ("limit(Johnson(t, theta/t), t, oo)", ex.limit(ex.Johnson(t, theta / t), t, ex.oo)),
        ("Dirichlet([1, 2]).symmetrized()", ex.Dirichlet([1, 2]).symmetrized()),
        ("Ewens(1).given([3, 1])", ex.Ewens(1).given([3, 1])),
        ("Ewens(1).given(n=4, k=2)", ex.Ewens(1).given(n=4, k=2)),
        ("Laplace(2).named('HT').given({'H': 3})", ex.Laplace(2).named("HT").given({"H": 3})),
        ("Laplace(2).named([heads, tails])", ex.Laplace(2).named(["heads", "tails"])),
        ("Gibbs(θ^k/rf(θ, n), 0)", ex.Gibbs(theta**ex.k / sympy.rf(theta, n), 0)),
        ("GeneralizedGamma(1, 1/2)", ex.GeneralizedGamma(1, "1/2")),
        ("Hintikka(2, [1/3, 2/3], 1)", ex.Hintikka(2, ["1/3", "2/3"], 1)),
        ("Laplace(t).sum_over(t, 1, (1, 3))", ex.Laplace(t).sum_over(t, 1, (1, 3))),
        ("Ewens(2).numeric(9)", ex.Ewens(2).numeric(9)),
    ],
)
def test_model_text_makes_the_model_that_python_would(typed, model):
    assert parse_model(typed) == model
    assert repr(parse_model(repr(model))) == repr(model)


def test_an_exported_family_needs_no_registration(monkeypatch):
    class Hoppe(ex.Ewens):
        pass

    monkeypatch.setattr(ex, "Hoppe", Hoppe, raising=False)
    assert parse_model("Hoppe(2)") == Hoppe(2)


@pytest.mark.parametrize(
    "typed",
    [
        "open('made', 'w')",
        "Ewens(open('made', 'w'))",
        "Ewens(\"open('made', 'w')\")",
        "Ewens(1).species(2).table().save('made')",
        "Ewens(1).__class__(1)",
        "Table(['made'], [])",
        "Ewens([x for x in [1]][0])",
    ],
)
def test_model_text_is_not_run(cli, typed):
    assert cli(f"verify {shlex.quote(typed)} 2")[:2] == (2, "")
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("verfy", "No such command 'verfy'"),
        ("verify 'Ewens(1)'", "Missing argument 'N'"),
        ("verify 'Ewens(1)' -3", "cannot be negative"),
        ("verify 'Ewens(1)' 0", "at least 1"),
        ("verify 'Ewens(' 3", "never closed"),
        ("verify Ewens 3", "write Ewens(theta)"),
        ("verify 'DeMorgan()' 3", "Write DeMorgan(t, theta=1)"),
        ("verify 'Ewens(theta=1, theta=2)' 3", "twice"),
        ("verify 'Mixture([(1, ewens(1))])' 3", "did you mean Ewens?"),
        ("verify 'Urn(1)' 3", "Paintbox, PitmanYor"),
        ("verify 'Law(f)' 3", "needs Python"),
        ("verify 'Ewens(-1)' 3", "theta > 0"),
        ("verify 'Ewens(1)' 30 --method enumerate", "--method classes"),
        ("verify 'Ewens(1)' 9 --limit memory 1e4", "--limit memory is 10,000"),
        ("verify 'Laplace(2)' 3 --sequences --equals 'Laplace(2)'", "cannot be combined"),
        ("predict 'Ewens(1)' 1,000", "thousands"),
        ("predict 'Ewens(1)' red blue red", "red=3"),
        ("predict 'Ewens(1)' a=1 a=2", "label of its own"),
        ("predict 'Ewens(1)' a=1 2", "label of its own"),
        ("predict 'Ewens(1)' 1.5", "whole number"),
        ("predict 'Ewens(1)' 1 --site north", "needs --file"),
        ("predict 'Ewens(1)' 1 --file counts.csv", "either"),
        ("table 'Ewens(1)' 3 --given absent.csv", "no such file"),
        ("table 'Ewens(1)' 3 --given 1 --site north", "needs --given FILE"),
        ("table 'Ewens(1)' 3 --given counts.csv -o counts.csv", "would replace the data"),
        ("table 'Ewens(1)' 3 --of species --level 95", "between 0 and 1"),
        ("predict 'Ewens(1)' 3 0 1 --level 0.9", "counts of 0"),
        ("table 'Ewens(1)' 3 --of species-seen", "-r"),
        ("table 'Ewens(1)' 3 --moments", "law of a number"),
        ("table 'Ewens(1)' 3 -o law.pdf", "--format"),
        ("table 'Ewens(1)' 3 -o nowhere/law.csv", "create the directory"),
        ("sample 'Ewens(theta)' 3", "value for theta"),
        ("sample 'Ewens(1)' 100000 --size 100000", "--limit memory"),
        ("identity '-harmonic(n)' 1", "identity --help"),
        ("fit", "either FILE"),
        ("fit counts.csv -n 3", "either FILE"),
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit counts.csv --column 7", "--column is '7'"),
        ("fit counts.csv --model johnson", "-t"),
        ("fit counts.csv -o ./counts.csv", "would replace the data"),
        ("fit -n 9 -k 3 --model pitman-yor", "needs the counts"),
        ("fit counts.csv --model log-series --given counts.csv", "--given"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, line, message):
    limits = repr(ex.limits)
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert repr(ex.limits) == limits


@pytest.mark.parametrize(
    ("line", "status", "holds"),
    [
        ("verify 'Ewens(theta)' 4", 0, True),
        (f"verify {WRONG} 4", 1, False),
        ("verify 'Ewens(1)' 4 --equals 'PitmanYor(1, 0)'", 0, True),
        ("verify 'Ewens(1)' 4 --equals 'Ewens(2)'", 1, False),
        ("verify 'Dirichlet([1, 2])' 3 --sequences", 1, False),
        ("prove 'Ewens(theta)'", 0, True),
        (f"prove {WRONG}", 1, False),
        ("prove 'Ewens(1)' --equals 'Ewens(2)'", 1, False),
        ("verify 'Dirichlet([1, 2])' 2 --equals 'Dirichlet([2, 1])'", 1, False),
        ("verify 'Dirichlet([1, 2])' 2 --equals 'Dirichlet([2, 1])' --no-names", 0, True),
        ("identity 'Sum(j, (j, 1, n))' 'n*(n + 1)/2'", 0, True),
        ("identity '(-n)' 'Sum(-1, (j, 1, n))'", 0, True),
        ("identity 'Sum(j, (j, 1, n))' 'n^2'", 1, False),
        ("identity 'sin(n)^2 + cos(n)^2' 1", 3, None),
    ],
)
def test_the_status_is_the_verdict(cli, line, status, holds):
    found, out, _ = cli(f"{line} -f json")
    assert (found, json.loads(out)["holds"]) == (status, holds)


@pytest.mark.parametrize(("error", "status"), [(KeyError(1), 70), (ex.Undecided("why"), 3)])
def test_a_crash_is_not_taken_for_a_counterexample(cli, monkeypatch, error, status):
    def crash(*_):
        raise error

    monkeypatch.setattr(ex, "verify", crash)
    found, out, err = cli("verify 'Ewens(1)' 3")
    assert (found, out, err.count("\n")) == (status, "", 1)


def test_json_holds_the_counterexample(document):
    example = {"n": 3, "partitions": ["{1,2}{3}", "{1,3}{2}"], "values": ["1/6", "2/15"]}
    assert document(f"verify {WRONG} 4 --digits 2")["counterexample"] == example


def test_kingman_fails_on_a_wrong_limit(cli, document, monkeypatch):
    monkeypatch.setattr(ex, "limit", lambda *_: ex.Ewens(2 * theta))
    status, out, _ = cli("kingman 3")
    assert (status, out.count("not equal")) == (1, 2)
    assert "2 θ/(n + 2 θ)" in out
    found = document("kingman 3")
    assert [found[x]["holds"] for x in ("johnson", "ewens_rule", "ewens_formula")] == [1, 0, 0]


def test_kingman_says_when_its_table_is_cut(cli, document):
    assert "writes all 30 rows" in cli("kingman 9")[1]
    assert len(document("kingman 9")["rows"]) == 30


@pytest.mark.parametrize("counts", ["3 1", "3,1", "3, 1", "'3 1'", "'[3, 1]'", "0=3 1=1"])
def test_counts_may_be_typed_in_several_ways(document, counts):
    rows = [["0", "1/2"], ["1", "1/6"], ["new", "1/3"]]
    assert document(f"predict 'Ewens(2)' {counts} --digits 2")["rows"] == rows


def test_predicting_from_files(document):
    assert document("predict 'Ewens(2)' --file counts.csv")["rows"][1] == ["B", "9/50"]
    Path("pairs.txt").write_text("r a_r\n1 2\n3 1\n")
    rows = [["1", "2", "1/7"], ["3", "1", "3/7"], ["new", None, "2/7"]]
    assert document("predict 'Ewens(2)' --file pairs.txt")["rows"] == rows


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ("", [["2¹", "1/2", "1/3"], ["1²", "1/2", "2/3"]]),
        ("--of species-seen -r 2", [["0", "1/2", "2/3"], ["1", "1/2", "1/3"]]),
        ("--of species --moments", [["mean", "3/2", "5/3"], ["variance", "1/4", "2/9"]]),
        (
            "--of new-species --given 1",
            [["0", "1/3", "1/6"], ["1", "1/2", "1/2"], ["2", "1/6", "1/3"]],
        ),
    ],
)
def test_tables_of_two_models(document, options, rows):
    assert document(f"table 'Ewens(1)' 'Ewens(2)' 2 {options}")["rows"] == rows


@pytest.mark.parametrize(("suffix", "name"), FORMATS_BY_SUFFIX.items())
def test_each_format_is_chosen_by_name_or_suffix(cli, suffix, name):
    assert name in FORMATS
    line = "table 'Ewens(theta)' 3 --caption Law --latex-label tab:law"
    assert cli(f"{line} -o law{suffix}") == (0, "", "")
    written = Path(f"law{suffix}").read_text(encoding="utf-8")
    assert written == cli(f"{line} -f {name}")[1]
    table = ex.Ewens(theta).abundances(3).table(caption="Law", label="tab:law")
    assert getattr(table, f"to_{name}")().removeprefix("{") in written


def test_an_old_file_survives_a_failed_run(cli):
    Path("law.tex").write_text("kept")
    assert cli("table 'Ewens(1)' 300 -o law.tex")[0] == 2
    assert cli("table 'Ewens(1)' 3 -o law.tex --latex-label '{'")[0] == 2
    assert Path("law.tex").read_text() == "kept"
    assert sorted(os.listdir()) == ["counts.csv", "law.tex"]


@posix
def test_a_named_pipe_is_written_and_not_replaced(cli):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert cli("predict 'Ewens(1)' -f csv -o pipe")[0] == 0
        assert pipe.read() == "next,probability\nnew,1\n"
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


def test_a_draw_is_repeated_by_its_printed_seed(cli, document):
    line = "sample 'Ewens(3)' 30 --size 2"
    note, _, drawn = cli(line)[1].partition("\n")
    assert cli(f"{line} {note.removeprefix('drawn with')}")[1] == drawn
    partition = ex.Laplace(3).sample(9, seed=4)

    def rows(kind):
        return document(f"sample 'Laplace(3)' 9 --seed 4 --of {kind}")["rows"]

    assert rows("partitions") == [["1", str(partition)]]
    assert rows("abundances") == [["1", str(partition.abundances)]]
    assert tuple(int(row[2]) for row in rows("counts")) == partition.sizes
    assert rows("sequences") == [["1", str(ex.Laplace(3).sample_sequence(9, seed=4))]]


@pytest.mark.parametrize(
    ("options", "family"),
    [
        ("", "Ewens"),
        ("-m log-series", "Log-series"),
        ("-m negative-binomial", "Negative binomial series"),
        ("-m pitman-yor", "Pitman–Yor"),
        ("-m johnson -t 20", "Johnson"),
    ],
)
def test_the_five_fits(document, options, family):
    found = document(f"fit counts.csv --level none {options}")
    assert (found["family"], found["n"], found["k"]) == (family, 48, 7)
    assert found["data"]["layout"] == "counts"


def test_json_encloses_the_root_of_the_likelihood_equation(document):
    found = document("fit counts.csv --digits 60")
    low, high = map(Fraction, found["enclosures"]["theta"])
    below, above = (sum(x / (x + i) for i in range(48)) for x in (low, high))
    assert below < 7 < above
    assert high - low < Fraction(1, 10**60)
    assert len(found["rounded"][0][1]) == 61


def test_fit_reads_standard_input_and_keeps_its_note_out_of_csv(cli, document, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("1 9\n2 4\n"))
    status, out, err = cli("fit - --layout abundances --expected 1 -f csv")
    assert (status, out.splitlines()[0]) == (0, "r,observed,expected")
    assert err.startswith("standard input: read as abundances, n = 17, k = 13")
    Path("later.csv").write_text("species,count\nA,5\nH,2\n")
    found = document("fit later.csv --given counts.csv")
    assert (found["n"], found["k"], found["given"]["n"]) == (7, 1, 48)


def test_fit_offers_every_option_of_the_reader(cli):
    offered = {parameter.name for parameter in exchangeable.commands["fit"].params}
    assert set(inspect.signature(ex.read_counts).parameters) - offered == {"source"}
    text = "".join(cli("fit --help")[1].split())
    assert all(choice in text for choice in (*LAYOUTS, *MISSING))


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("locus,allele,n\nD 1,a,3\nD 1,b,2\nD 1,c,2\nE,a,5\nE,b,1", [(7, 3), (6, 2)]),
        ("id,b_1,b_2\nx,07,08\ny,07,07\nz,****,****", [(4, 2)]),
        ("site,depth,A,B\nx,90,3,1\ny,70,2,0", [(6, 2)]),
        ("A,3\nB,1\nC,4", [(4, 2), (8, 3)]),
        ("species\nAcer\nacer\nAcer\nB", [(4, 2), (4, 3)]),
        ("x,3\nx,2\ny,2", [(7, 2), (7, 3), (3, 2)]),
    ],
)
def test_the_readings_that_a_refusal_offers_can_be_typed(cli, document, text, sizes):
    Path("unclear.csv").write_text(text)
    status, _, err = cli("fit unclear.csv")
    offers = re.findall(r"(?:Give|or) (--.*?) \(", err)
    fits = [document(f"fit unclear.csv --level none {offer}") for offer in offers]
    assert (status, [(fit["n"], fit["k"]) for fit in fits]) == (2, sizes)


def test_the_data_is_not_replaced_under_another_name(cli):
    os.link("counts.csv", "other.csv")
    assert "would replace the data" in cli("fit counts.csv -o other.csv")[2]


@pytest.mark.parametrize("line", ["verify {} 3", "prove {}", "sample {} 4 --seed 1", "predict {}"])
def test_given_conditions_the_model(document, line):
    typed = document(line.format("'Laplace(2).given([3, 1])'"))
    assert document(line.format("'Laplace(2)'") + " --given 3,1") == typed
    assert typed["model"] == "Laplace(2).given([3, 1])"


def test_given_reads_a_file_with_its_options(document):
    found = document("table 'Ewens(1)' 1 --of new-species --given counts.csv --exclude B")
    assert found["rows"] == [["0", "39/40"], ["1", "1/40"]]


def test_columns_of_a_table_agree_on_the_order_of_named_categories(document):
    models = (f"\"Dirichlet([1, 2]).named('{names}')\"" for names in ("HT", "TH"))
    rows = document(f"table {' '.join(models)} 1 --of frequencies")["rows"]
    assert [row[-2:] for row in rows] == [["1/3", "2/3"], ["2/3", "1/3"]]


def test_totals_predict_a_new_species(document):
    assert document("predict 'Ewens(1)' --given n=3,k=1")["rows"] == [["new", "1/4"]]


def test_intervals(document):
    # After one head the density is 2p, so the quartiles are the square roots of 1/4 and 3/4.
    found = document("predict 'Laplace(2)' 1 0 --level 1/2 --digits 4")
    assert found["rounded"][0][2:] == ["0.5000", "0.8660"]
    # 0, 1 and 2 new species have the probabilities 1/3, 1/2 and 1/6.
    rows = document("predict 'Ewens(1)' 1 --further 2 --level 0.5")["rows"]
    assert [value for _, value in rows] == ["5/6", "17/36", "1", "0", "1"]
    table = document("table 'Ewens(1)' 2 --of new-species --given 1 --level 0.5")
    assert table["rows"] == rows


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_the_certificate(cli, name):
    _, out, err = cli(f"prove 'Ewens(theta)' --certificate -f {name}")
    assert "old and new commute" in (err if name == "csv" else out)
    line = f"identity 'Sum(j, (j, 1, n))' 'n*(n + 1)/2' -f {name}"
    assert "Proof" in "".join(cli(f"{line} --certificate")[1:])


def test_neutrality_repeats_a_simulation_from_what_it_prints(cli, document):
    first = cli("neutrality counts.csv --method simulate --draws 300")[1]
    options = re.search(r"--draws 300 --seed \d+", first)[0]
    assert cli(f"neutrality counts.csv --method simulate {options}")[1] == first
    counts = ex.read_counts("counts.csv")
    watterson, slatkin = document("neutrality counts.csv --alternative uneven")["rows"]
    assert watterson[-1] == str(ex.watterson_test(counts, alternative="uneven").p_value)
    assert slatkin[-1] == str(ex.slatkin_test(counts, alternative="uneven").p_value)


def test_help_does_not_import_the_mathematics():
    script = (
        "import sys; from exchangeable.cli import exchangeable, run\n"
        "for name in exchangeable.commands: run([name, '--help'])\n"
        "run([]); run(['--version'])\n"
        "sys.exit(sorted({'sympy', 'flint', 'numpy'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("Examples:")) == (
        0,
        "",
        len(exchangeable.commands) + 1,
    )


def test_output_is_utf8_in_any_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "kingman", "2"], capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "θ/(n + θ)" in done.stdout.decode()


@posix
@pytest.mark.parametrize("ending", ["SIGPIPE", "SIGINT"])
def test_a_closed_pipe_and_ctrl_c_are_silent(ending):
    # The output overfills the pipe, so the program is still running after its first line is read.
    with subprocess.Popen(
        [*PROGRAM, "sample", "Ewens(1)", "200", "--size", "500"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if ending == "SIGINT":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == -signal.Signals[ending]
