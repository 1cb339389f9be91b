"""`prove_equal` for two formulas, or for two distributions."""

from dataclasses import dataclass, field, replace
from time import thread_time
from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.checks.names import require_same_labels
from exchangeable.checks.proof.identity_witness import Trials, Witness
from exchangeable.checks.verdict import Counterexample, Verdict
from exchangeable.distribution.finite import Distribution
from exchangeable.kernel.identities import fraction, whole_symbols
from exchangeable.kernel.regions import OutOfReach
from exchangeable.numbers.constants import Enclosed
from exchangeable.numbers.expressions import to_sympy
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
        require_same_labels(a, b)
        return _compare_laws(a, b)
    (left, right), whole = formulas(a=a, b=b)
    verdict = decide(left, right)
    if whole and verdict.holds:
        least = (f"{x} ≥ {int(bool(x.is_positive))}" for x in whole)
        return replace(verdict, detail=f"{verdict.detail}, with whole {_listed(list(least))}")
    return verdict


def decide(left: Expr, right: Expr, outcome: Any = None) -> Verdict:
    """A proof, or else a point where the sides differ.

    For two laws, the sides are the probabilities of an outcome, which may be a symbol.
    """
    both = sympy.Tuple(left, right)
    integers = sorted((x for x in both.free_symbols if x.is_integer and x != outcome), key=str)
    sizes = [x for x in integers if x.name == "n"]
    sizes += [x for x in whole_symbols(both) if x in integers and x not in sizes]
    size = next(iter([*sizes, *integers]), None)
    with exactly():
        # A short first round, so that a long proof does not hold up an early counterexample.
        for share in (0.1, 1):
            try:
                certificate, holes = _certify(left, right, sympy.true, until := deadline(share))
                _require_defined(left, right, holes)
                detail = f"for every {_listed(list(map(str, sizes)))}" if sizes else "identically"
                return Verdict(_EQUAL, True, detail, None, tuple(~x for x in holes), certificate)
            except OutOfReach as error:
                again, gap = thread_time() > until and share < 1, reason(error)
                trials = Trials(left, right, deadline(0.1 if again else 0.5), outcome is None)
                found = trials.at(error.point) if isinstance(error, Candidate) else None
            if found := found or trials.anywhere(size):
                return _failure(trials, found, size, outcome)
            if not again:
                break
    if both.has(Enclosed):
        return Verdict(
            _EQUAL, None, "enclosures that overlap may still differ, so use exact values"
        )
    return Verdict(_EQUAL, None, f"{gap}. No point was found where the sides differ")


def _certify(
    left: Expr, right: Expr, condition: Any, until: float
) -> tuple[IdentityCertificate, list[Any]]:
    return certify(left, right, condition, until, lambda x: Trials(left, right, until).at(x, 1))


def _require_defined(left: Expr, right: Expr, holes: list[Any]) -> None:
    """A divisor that was cleared, or an integer read as a parameter, might always make a pole."""
    both = sympy.Tuple(left, right)
    generic = {x for x in both.free_symbols if x.is_integer} - {*whole_symbols(both, generic=True)}
    if holes or generic or any(fraction(side)[1] != 1 for side in both):
        trials = Trials(left, right, deadline(0.5))
        if not next(trials.values({}, 100), None):
            raise OutOfReach("a side that was defined at no trial point")


def _failure(trials: Trials, found: Witness, size: Expr | None, outcome: Any) -> Verdict:
    doubt = ""
    if size is not None and size.is_nonnegative:
        found, proved = _smallest(trials, found, size)
        doubt = "" if proved else f". No smaller {size} was found, though none is excluded"
    left, right = clipped(found.left), clipped(found.right)
    if outcome is None:
        values = f"the left side is {left} but the right side is {right}"
    else:
        shown = text(found.point.get(outcome, outcome))
        values = f"{shown} has probability {left} under the first law but {right} under the second"
    others = ", ".join(f"{x} = {y}" for x, y in found.point.items() if x not in (size, outcome))
    n = None if size is None else int(found.point[size])
    example = Difference(n, (), (found.left, found.right), str(size or "n"), found.point)
    return Verdict(_EQUAL, False, (f"with {others}, " if others else "") + values + doubt, example)


def _smallest(trials: Trials, found: Witness, size: Expr) -> tuple[Witness, bool]:
    """A witness of least size, by bisection, and whether the sides are proved equal below it."""
    until = deadline()
    trials.deadline = deadline(1.5)
    proved, bound = int(bool(size.is_positive)), int(found.point[size])
    while proved < (n := int(found.point[size])):
        try:
            _certify(*trials.sides, (size >= proved) & (size < bound), until)
            proved, bound = bound, n
        except OutOfReach as error:
            smaller = trials.at(error.point) if isinstance(error, Candidate) else None
            if smaller is None or smaller.point[size] >= n:
                found = trials.among(size, range(proved, n), 2) or found
                sizes = range(proved, int(found.point[size]))
                return found, all(_agree(trials, size, n) for n in sizes)
            found, bound = smaller, (proved + int(smaller.point[size]) + 1) // 2
    return found, True


def _agree(trials: Trials, size: Expr, n: int) -> bool:
    """Formulas that are out of reach for every n may be within it at one n."""
    try:
        values = (evaluate(side, {size: fmpq(n)}, trials.deadline) for side in trials.sides)
        left, right = map(to_sympy, values)
        return bool(left == right or certify(left, right, sympy.true, trials.deadline))
    except ZeroDivisionError:
        return True
    except (OutOfReach, ValueError, TypeError):
        return False


def _compare_laws(a: Distribution[Any], b: Distribution[Any]) -> Verdict:
    if all(law.bounds is None or not sympy.Tuple(*law.bounds).free_symbols for law in (a, b)):
        verdicts = []
        for x in dict.fromkeys([*a.support(), *b.support()]):
            (left, right), _ = formulas(a=a.pmf(x), b=b.pmf(x))
            verdicts.append(decide(left, right, x))
        failed = [verdict for verdict in verdicts if verdict.counterexample]
        if failed:
            return min(failed, key=lambda verdict: getattr(verdict.counterexample, "n", 0) or 0)
        if doubts := [verdict for verdict in verdicts if not verdict]:
            return doubts[0]
        detail = max((verdict.detail for verdict in verdicts), key=lambda x: ("every" in x, len(x)))
        assumptions = tuple(dict.fromkeys(x for verdict in verdicts for x in verdict.assumptions))
        certificate = IdentityCertificate(
            tuple(x for verdict in verdicts for x in verdict.certificate.parts)
        )
        return Verdict(_EQUAL, True, detail, None, assumptions, certificate)
    x = sympy.Symbol("outcome", integer=True)
    (left, right), _ = formulas(a=_pmf(a, x), b=_pmf(b, x))
    return decide(left, right, x)


def _pmf(law: Distribution[Any], x: Expr) -> Expr:
    if law.bounds is not None and sympy.Tuple(*law.bounds).free_symbols:
        low, high = law.bounds
        return sympy.Piecewise((law.pmf(x), (x >= low) & (x <= high)), (0, True))
    return sympy.Piecewise(*((law.pmf(y), sympy.Eq(x, y)) for y in law.support()), (0, True))


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
