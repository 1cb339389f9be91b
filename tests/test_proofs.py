import re
import runpy
from pathlib import Path

import pytest

PROOFS = Path(__file__).parent.parent / "proofs"
SCRIPTS = sorted(PROOFS.glob("*.py"))
ROWS = re.findall(r"\| ([^|]+) \| `(\w+)` \|", (PROOFS / "README.md").read_text(encoding="utf-8"))
HOW_FAR = {name: how_far for how_far, name in ROWS}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_the_claim_holds_as_far_as_the_index_says(script, capsys):
    assert runpy.run_path(str(script), run_name="__main__")["__doc__"]
    printed, how_far = " ".join(capsys.readouterr().out.lower().split()), HOW_FAR[script.stem]
    assert how_far.lower() in printed
    assert ("up to" in printed) == ("up to" in how_far)
    if "up to" in how_far:
        assert "because" in printed


def test_the_index_lists_every_script_once():
    assert sorted(name for _, name in ROWS) == sorted(script.stem for script in SCRIPTS)


def test_few_scripts_stop_at_a_bound():
    assert sum("up to" in how_far for how_far in HOW_FAR.values()) <= 4
