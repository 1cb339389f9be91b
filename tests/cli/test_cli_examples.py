"""The commands shown in the manual and in the help are run, and compared with what is shown.

`...` stands for any text. `$ cat FILE` makes the file that it shows. A command must succeed,
unless `$ echo $?` follows it to show its status.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from exchangeable.cli import exchangeable, run

ROOT = Path(__file__).parents[2]
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
    if "$ exchangeable " in page.read_text(encoding="utf-8")
]


def examples(markdown):
    for block in re.findall(r"^```.*?\n(.*?)^```", markdown, re.DOTALL | re.MULTILINE):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            line, _, shown = example.partition("\n")
            yield shlex.split(line, comments=True), shown


def run_examples(markdown, capsys):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    status = 0
    for (program, *arguments), shown in examples(markdown):
        if [program, *arguments] == ["echo", "$?"]:
            assert status == int(shown)
            status = 0
        elif program == "cat" and not Path(arguments[0]).exists():
            Path(arguments[0]).write_text(shown, encoding="utf-8")
        elif program == "exchangeable":
            assert status == 0, f"the command before {arguments} failed"
            status = run(arguments)
            out, err = capsys.readouterr()
            matches = doctest.OutputChecker().check_output(shown, err + out, flags)
            assert matches, f"{shlex.join(arguments)} printed\n{err}{out}"
    assert status == 0, "the last command failed"


@pytest.fixture(autouse=True)
def _in_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_commands_print(page, capsys):
    run_examples(page.read_text(encoding="utf-8"), capsys)


def test_the_reference_shows_every_command():
    page = (ROOT / "docs/reference/command-line.md").read_text(encoding="utf-8")
    shown = {words[1] for words, _ in examples(page) if words[0] == "exchangeable"}
    assert shown == set(exchangeable.commands)


@pytest.mark.parametrize(
    "example",
    [
        '$ exchangeable predict "Ewens(1)" 1\n... new 1/3',
        '$ exchangeable predict "Ewens(-1)" 1\n...',
        '$ exchangeable predict "Ewens(1)" 1\n...\n$ echo $?\n1',
    ],
)
def test_a_wrong_example_is_caught(example, capsys):
    with pytest.raises(AssertionError):
        run_examples(f"```console\n{example}\n```", capsys)


@pytest.mark.parametrize("name", exchangeable.commands)
def test_the_examples_in_help_run(name, capsys):
    Path("counts.csv").write_text("species,count\nA,9\nB,2\nC,1\n")
    Path("moths.txt").write_text("9\n2\n1\n")
    Path("plots.csv").write_text("plot,A,B,C\nnorth,9,2,1\nsouth,1,0,0\n")
    Path("pairs.txt").write_text("1 9\n2 4\n5 1\n")
    assert run([name, "--help"]) == 0
    lines = re.findall(r"^ +exchangeable (.*)", capsys.readouterr().out, re.MULTILINE)
    assert len(lines) > 1
    for line in lines:
        assert run(shlex.split(line)) == ("n_j + 1" in line), line
