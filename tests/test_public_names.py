"""Every public name loads, is on the map and in the manual, and has help with an example."""

import inspect
import re
from pathlib import Path

import pytest

import exchangeable as ex

API = Path(__file__).parents[1] / "docs" / "api"


def public_callables():
    found = {}
    for module in (ex, ex.plot, ex.testing):
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing):
                methods = inspect.getmembers(
                    thing, lambda x: inspect.isfunction(x) or inspect.ismethod(x)
                )
                found |= {x.__qualname__: x for key, x in methods if not key.startswith("_")}
            if inspect.isclass(thing) or inspect.isfunction(thing):
                found[name] = thing
    return {name: x for name, x in found.items() if "exchangeable" in getattr(x, "__module__", "")}


def test_the_map_and_the_manual_have_every_name():
    assert all(getattr(ex, name) is not None for name in ex.__all__)
    assert set(ex.__all__) <= set(re.findall(r"\w+", ex.__doc__))
    pages = "".join(page.read_text(encoding="utf-8") for page in API.glob("*.md"))
    described = {name for name in ex.__all__ if name in public_callables()}
    assert described <= set(re.findall(r"::: exchangeable\.(\w+)", pages))


@pytest.mark.parametrize(
    ("name", "thing"), public_callables().items(), ids=list(public_callables())
)
def test_help_has_the_arguments_and_an_example(name, thing):
    text = inspect.getdoc(thing) or ""
    assert ">>>" in text
    if not inspect.isclass(thing):
        arguments = [x for x in inspect.signature(thing).parameters if x not in ("self", "cls")]
        assert [x for x in arguments if not re.search(rf"\b{x}\b", text)] == []
