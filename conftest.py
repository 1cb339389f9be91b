import pytest
import sympy

import exchangeable as ex


@pytest.fixture(autouse=True)
def _examples(request, tmp_path_factory, monkeypatch):
    """Examples may write files, and those in docstrings take the usual imports for granted."""
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(tmp_path_factory.mktemp("docs"))
        if request.node.path.suffix == ".py":
            symbols = ("theta", "alpha", "sigma", "lam", "t", "n", "k", "n_j")
            names = {name: getattr(ex, name) for name in symbols}
            request.node.dtest.globs.update(names, ex=ex, sympy=sympy)
