"""`prove_equal` for two formulas, or for two distributions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy
from sympy import Expr

from exchangeable.checks.proof.identity_witness import Trials, Witness
from exchangeable.checks.verdict import Counterexample, Verdict
from exchangeable.distribution.finite import Distribution
from exchangeable.kernel.identities import fraction, whole_symbols
from exchangeable.kernel.regions import OutOfReach
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.printing import brief, clipped, text
from exchangeable.summation.certificate import IdentityCertificate
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.proving import Candidate, certify, deadline, formulas, reason

_EQUAL = "equal"


@dataclass(frozen=True, repr=False)
class Difference(Counterexample):
    """A counterexample to an identity. Its `values` are the two sides at its `point`."""

    point: dict[Expr, Expr] = field(default_factory=dict, hash=False)


def prove_identity(a: Any, b: Any) -> Verdict:
    """Decide whether two formulas, or two distributions, agree wherever both are defined."""
    laws = [isinstance(side, Distribution) for side in (a, b)]
    if any(laws) and not all(laws):
        raise TypeError(
            f"a and b must be two Distributions or two formulas, got {brief(a)} and {brief(b)}: "
            "compare a formula with the law's .pmf(k) or .mean()"
        )
    if all(laws):
        return _compare_laws(a, b)
    (left, right), whole = formulas(a=a, b=b)
    verdict = decide(left, right)
    if whole and verdict.holds:
        least = (f"{x} ≥ {int(bool(x.is_positive))}" for x in whole)
        return replace(verdict, detail=f"{verdict.detail}, with whole {_listed(list(least))}")
    return verdict


def decide(
    left: Expr,
    right: Expr,
    names: Sequence[str] = ("the left side", "the right side"),
    outcome: Expr | None = None,
) -> Verdict:
    """A proof, or else a point where the sides differ. `outcome` is a symbol that is no size."""
    both = sympy.Tuple(left, right)
    integers = sorted((x for x in both.free_symbols if x.is_integer and x != outcome), key=str)
    sizes = [x for x in integers if x.name == "n"] + [
        x for x in whole_symbols(both) if x in integers
    ]
    size = next(iter([*sizes, *integers]), None)
    with exactly():
        try:
            certificate, holes = _certify(left, right, sympy.true, deadline())
            _require_defined(left, right, holes)
        except OutOfReach as error:
            trials = Trials(left, right, deadline(0.5))
            found = trials.at(error.point) if isinstance(error, Candidate) else None
            if found := found or trials.anywhere(size):
                return _failure(left, right, found, size, names)
            if both.has(Enclosed):
                return Verdict(
                    _EQUAL, None, "enclosures that overlap may still differ, so use exact values"
                )
            return Verdict(
                _EQUAL, None, f"{reason(error)}, and no point was found where the sides differ"
            )
    detail = (
        f"for every {_listed(list(dict.fromkeys(map(str, sizes))))}" if sizes else "identically"
    )
    return Verdict(_EQUAL, True, detail, None, tuple(~hole for hole in holes), certificate)


def _certify(
    left: Expr, right: Expr, condition: Any, until: float
) -> tuple[IdentityCertificate, list[Any]]:
    return certify(left, right, condition, until, lambda x: Trials(left, right, until).at(x, 1))


def _require_defined(left: Expr, right: Expr, holes: list[Any]) -> None:
    """Formulas that are hardly ever defined would be equal for no good reason."""
    for hole in holes:
        relations = sympy.And.make_args(hole)
        if len(hole.free_symbols) < 2 and not any(
            getattr(x, "rel_op", "") in ("==", "<=") for x in relations
        ):
            where = "everywhere" if hole is sympy.true else f"for all {text(hole)}"
            raise OutOfReach(f"a side that is undefined {where}")
    if holes or any(fraction(side)[1] != 1 for side in (left, right)):
        trials = Trials(left, right, deadline(0.5))
        if not next(trials.values({}, 100), None):
            raise OutOfReach("a side that was defined at no trial point")


def _failure(
    left: Expr, right: Expr, found: Witness, size: Expr | None, names: Sequence[str]
) -> Verdict:
    doubt = ""
    if size is not None and size.is_nonnegative:
        found, proved = _smallest(left, right, found, size)
        doubt = "" if proved else f". No smaller {size} was found, though none is excluded"
    others = ", ".join(f"{x} = {value}" for x, value in found.point.items() if x != size)
    values = f"{names[0]} is {clipped(found.left)} but {names[1]} is {clipped(found.right)}"
    n = None if size is None else int(found.point[size])
    example = Difference(n, (), (found.left, found.right), str(size or "n"), found.point)
    return Verdict(_EQUAL, False, (f"with {others}, " if others else "") + values + doubt, example)


def _smallest(left: Expr, right: Expr, found: Witness, size: Expr) -> tuple[Witness, bool]:
    """A witness of the least size, and whether the sides are proved equal below it."""
    until, least = deadline(), int(bool(size.is_positive))
    proved, bound = least, int(found.point[size])
    while proved < (n := int(found.point[size])):
        try:
            _certify(left, right, (size >= proved) & (size < bound), until)
            proved, bound = bound, n
        except OutOfReach as error:
            trials = Trials(left, right, deadline(0.5))
            smaller = trials.at(error.point) if isinstance(error, Candidate) else None
            if smaller is None or smaller.point[size] >= n:
                smaller = trials.among(size, range(proved, n), 6)
                return _each_below(left, right, smaller or found, size)
            found, bound = smaller, (proved + int(smaller.point[size]) + 1) // 2
    return found, True


def _each_below(left: Expr, right: Expr, found: Witness, size: Expr) -> tuple[Witness, bool]:
    """Formulas that are out of reach for every n may be within it at each n."""
    until, least = deadline(0.3), int(bool(size.is_positive))
    trials = Trials(left, right, until)
    for n in range(least, int(found.point[size])):
        at = {size: from_sympy(sympy.Integer(n))}
        try:
            sides = (to_sympy(evaluate(side, at, until)) for side in (left, right))
            certify(*sides, sympy.true, until)
        except ZeroDivisionError:
            continue
        except (OutOfReach, ValueError, TypeError):
            smaller = trials.at({size: sympy.Integer(n)})
            return smaller or found, smaller is not None
    return found, True


def _compare_laws(a: Distribution[Any], b: Distribution[Any]) -> Verdict:
    if all(law.bounds is None or not sympy.Tuple(*law.bounds).free_symbols for law in (a, b)):
        verdicts = []
        for x in dict.fromkeys([*a.support(), *b.support()]):
            sides, _ = formulas(a=a.pmf(x), b=b.pmf(x))
            verdicts.append(decide(*sides, names=(f"a.pmf({x})", f"b.pmf({x})")))
        failed = [verdict for verdict in verdicts if verdict.counterexample]
        if failed:
            return min(failed, key=lambda verdict: verdict.counterexample.n or 0)
        if doubts := [verdict for verdict in verdicts if not verdict]:
            return doubts[0]
        detail = max((verdict.detail for verdict in verdicts), key=lambda x: ("every" in x, len(x)))
        assumptions = tuple(dict.fromkeys(x for verdict in verdicts for x in verdict.assumptions))
        certificate = IdentityCertificate(
            tuple(x for verdict in verdicts for x in verdict.certificate.parts)
        )
        return Verdict(_EQUAL, True, detail, None, assumptions, certificate)
    x = sympy.Dummy("x", integer=True)
    sides, _ = formulas(a=_pmf(a, x), b=_pmf(b, x))
    return decide(*sides, names=("a.pmf(x)", "b.pmf(x)"), outcome=x)


def _pmf(law: Distribution[Any], x: Expr) -> Expr:
    if law.bounds is not None and sympy.Tuple(*law.bounds).free_symbols:
        low, high = law.bounds
        return sympy.Piecewise((law.pmf(x), (x >= low) & (x <= high)), (0, True))
    return sympy.Piecewise(*((law.pmf(y), sympy.Eq(x, y)) for y in law.support()), (0, True))


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
