"""Text is parsed, and never run."""

import contextlib

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exchangeable as ex
from exchangeable import lam, t, theta
from exchangeable.numbers.parsing import parse


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("theta/t", theta / t),
        ("θ^2 − 1", theta**2 - 1),
        ("lambda + lam + λ", 3 * lam),
        ("gamma*beta*N", sympy.prod(sympy.symbols("gamma beta N"))),
        ("0.1234567890123456789", sympy.Rational(1234567890123456789, 10**19)),
        ("-2^2", -4),
        ("sqrt(8)/exp(log(2))", sympy.sqrt(2)),
    ],
)
def test_formulas(typed, expected):
    assert parse(typed) == expected


@pytest.mark.parametrize(
    "typed", ["", "2 theta", "theta.name", "[1]", "f(1)", "1 if 1 else 2", "True", "1j", "1,5"]
)
def test_anything_else_is_refused(typed):
    with pytest.raises(ValueError, match="cannot read"):
        parse(typed)


def test_text_is_never_run(tmp_path):
    with pytest.raises(ValueError):
        ex.Ewens(f"open({str(tmp_path / 'made')!r}, 'w')")
    assert not list(tmp_path.iterdir())


PIECES = [
    *"+-*/()^., 0129",
    "**",
    "theta",
    "t",
    "sqrt(",
    "exp(",
    "log(",
    "oo",
    "nan",
    "1e9",
    "é",
    "\0",
    "\n",
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_model_or_a_value_error(typed):
    with contextlib.suppress(ValueError):
        assert isinstance(ex.Ewens(typed).predict([2]).new, sympy.Expr)
