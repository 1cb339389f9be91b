"""Kingman's limit from end to end. Every formula and verdict shown is computed."""

import re
from textwrap import indent
from typing import Any

from sympy import Expr
from sympy.printing.str import StrPrinter

import exchangeable as ex
from exchangeable import alpha, t, theta
from exchangeable.checks.verdict import all_hold
from exchangeable.cli.checks import check_facts
from exchangeable.cli.output import Result
from exchangeable.cli.status import status_of
from exchangeable.display.escaping import with_greek_letters
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.layout import ordered_terms
from exchangeable.numbers.printing import SUPERSCRIPTS
from exchangeable.numbers.special import rising
from exchangeable.numbers.values import equal

_ROWS_SHOWN = 22

Rows = list[tuple[ex.Abundances, Expr, Expr]]


def derive(n: int) -> Result:
    johnson, ewens = ex.Johnson(t, alpha), ex.Ewens(theta)
    report = ex.verify(johnson, n)
    limit = ex.limit(ex.Johnson(t, theta / t), t, ex.oo)
    same_rule = ex.verify_equal(limit, ewens, n)
    rows = [(a, p, ewens.sampling_formula(a)) for a, p in limit.abundances(n).items()]
    same_formula = _agreement(rows, n)

    steps = {
        "Johnson's rule for t categories, after n observations of k species": _rule_text(johnson),
        "Its check, identically in t and α": _plain(report),
        "Kingman's limit: put α = θ/t, and let t → ∞": _rule_text(limit),
        "The limit against Ewens's rule": _plain(same_rule),
        "The limit against Ewens's formula": f"{_plain(same_formula)}\n\n{_law_text(rows, n)}",
    }
    checks: dict[str, ex.Report | ex.Verdict] = {
        "johnson": report,
        "ewens_rule": same_rule,
        "ewens_formula": same_formula,
    }
    holds = all_hold(checks.values())
    return Result(
        ex.Table(["abundances", "limit", "Ewens's formula"], rows, rising=True, stub=1),
        "\n\n".join(
            f"{number}. {title}\n{indent(body, '     ')}"
            for number, (title, body) in enumerate(steps.items(), 1)
        ),
        facts={"holds": holds, "limit": repr(limit)}
        | {name: check_facts(check) for name, check in checks.items()},
        status=status_of(holds),
    )


def _agreement(rows: Rows, n: int) -> ex.Verdict:
    for abundances, ours, theirs in rows:
        if not (holds := equal(from_sympy(ours), from_sympy(theirs))):
            return ex.Verdict("equal", holds, f"{abundances} has probability {ours}, not {theirs}")
    return ex.Verdict("equal", True, f"on every partition vector of {n}, {len(rows):,} in all")


def _rule_text(model: ex.Model) -> str:
    assert model.rule is not None
    old, new = map(_plain, model.rule)
    return f"a species seen n_j times   {old}\na new species              {new}"


def _law_text(rows: Rows, n: int) -> str:
    scale = rising(from_sympy(theta), n)
    shown = [
        (abundances, *(_plain(to_sympy(from_sympy(p) * scale)) for p in pair))
        for abundances, *pair in rows[:_ROWS_SHOWN]
    ]
    divisor = f"θ(θ + 1)…(θ + {n - 1})" if n > 3 else _plain(to_sympy(scale))
    table = ex.Table(["abundances", "limit", "Ewens's formula"], shown)
    more = f"\n... --format csv writes all {len(rows):,} rows" if len(shown) < len(rows) else ""
    return (
        f"Each probability is shown times {divisor}.\n"
        f"1²3¹ means two species seen once, and one seen three times.\n\n{table}{more}"
    )


class _CountsFirst(StrPrinter):  # type: ignore[misc]
    """Sums as the papers order them: n_j + α, and t − k."""

    def _as_ordered_terms(self, expr: Expr, order: Any = None) -> list[Expr]:
        return ordered_terms(expr.as_ordered_terms())


def _plain(shown: Any) -> str:
    """As on a blackboard: 420 θ⁴ for 420*theta**4."""
    written = with_greek_letters(_CountsFirst().doprint(shown))
    written = re.sub(r"\*\*(\d+)", lambda power: power[1].translate(SUPERSCRIPTS), written)
    return re.sub(r"(?<=\d)\*(?=\w)", " ", written).replace("*", "").replace(" - ", " − ")
