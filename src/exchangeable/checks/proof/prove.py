"""`prove` and `prove_equal`: the verdicts of `verify` and `verify_equal`, for every n."""

from collections.abc import Iterable, Iterator, Sequence

import sympy
from sympy import Expr

from exchangeable.checks.bounded.counterexamples import Searched, refute, refute_equality
from exchangeable.checks.names import Pair
from exchangeable.checks.positivity import Assumed
from exchangeable.checks.proof.certificate import COUNT_NAMES, Certificate
from exchangeable.checks.proof.rule_prover import Subject, argue_equality, argue_law
from exchangeable.checks.verdict import Report, Verdict
from exchangeable.kernel.obligations import CLAIMS, EQUAL, Cases
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.printing import brief
from exchangeable.numbers.symbols import by_name
from exchangeable.numbers.values import ONE, Value

_EVERY_N = "for every n"


def prove(model: Model) -> Report:
    """Decide whether a model is normalized, exchangeable and consistent for every n.

    A rule that is rational in n_j, n and k is proved by identities, and so is a mixture of such
    rules. A claim that is not proved fails only if a history refutes it. Otherwise it is undecided.
    """
    model = require_model(model)
    with exactly():
        verdicts, gaps = _proved(model)
        searched = refute(model, gaps) if gaps else None
    if searched is None:
        method, covered = "identities", "every n, by identities between rational functions"
    else:
        verdicts |= {claim: _unproved(claim, gap, searched) for claim, gap in gaps.items()}
        proved = "every n where proved, and otherwise " if len(gaps) < len(CLAIMS) else ""
        method, covered = "search", proved + searched.covered
    normalized, exchangeable, consistent = (verdicts[claim] for claim in CLAIMS)
    certificate = None if gaps else normalized.certificate
    return Report(
        repr(model), covered, method, normalized, exchangeable, consistent, certificate=certificate
    )


def prove_equal(a: Model, b: Model, *, names: bool = True) -> Verdict:
    """Decide whether two models give every set partition of every size the same probability."""
    parameters = by_name([*require_model(a, "a").free_symbols, *require_model(b, "b").free_symbols])
    with exactly():
        pair, first, second = Pair(a, b, names), _subject(a), _subject(b)
        if pair.by_name:
            return _unproved(EQUAL, "the categories differ", refute_equality(pair))
        if first is None or second is None:
            return _unproved(EQUAL, _no_formulas(b if first else a), refute_equality(pair))
        argument = argue_equality(first, second)
        if argument.gaps:
            return _unproved(EQUAL, argument.gaps[EQUAL], refute_equality(pair))
        parts = [(subject, ONE, argument.cases) for subject in (first, second)]
        certificate = _certificate([EQUAL], parts, argument.assumed, parameters.values())
    return Verdict(EQUAL, True, _EVERY_N + pair.remark, None, certificate.assumptions, certificate)


def _proved(model: Model) -> tuple[dict[str, Verdict], dict[str, str]]:
    """A verdict for each claim that is proved, and a reason for each that is not."""
    parts: list[tuple[Subject, Value, Cases]] = []
    assumed, gaps = Assumed(), dict[str, str]()
    for weight, part in _components(model, ONE):
        subject, weighted = _subject(part), assumed.not_negative(weight)
        if subject is None or weighted is None:
            reason = "cannot show that no weight is negative" if subject else _no_formulas(part)
            return {}, dict.fromkeys(CLAIMS, reason)
        argument = argue_law(subject, weighted)
        within = "" if part is model else f"for {brief(part)}, "
        gaps = {claim: within + gap for claim, gap in argument.gaps.items()} | gaps
        parts.append((subject, weight, argument.cases))
        assumed = argument.assumed
    claims = [claim for claim in CLAIMS if claim not in gaps]
    if not claims:
        return {}, gaps
    certificate = _certificate(claims, parts, assumed, model.free_symbols)
    # The assumptions that keep probabilities from being negative rule out poles too.
    assuming = ["normalized"] if "normalized" in claims else claims
    return {
        claim: Verdict(
            claim, True, _EVERY_N, None, certificate.assumptions * (claim in assuming), certificate
        )
        for claim in claims
    }, gaps


def _components(model: Model, weight: Value) -> Iterator[tuple[Value, Model]]:
    made = model.definition.construction
    if made and made.kind == "mixture":
        for share, part in zip(made.weights, made.parts, strict=True):
            yield from _components(part, weight * share)
    else:
        yield weight, model


def _subject(model: Model) -> Subject | None:
    rule = model.definition.rational_rule
    return Subject(rule) if rule else None


def _no_formulas(model: Model) -> str:
    return f"the probabilities of {brief(model)} are not rational functions of n_j, n and k"


def _unproved(claim: str, gap: str, searched: Searched) -> Verdict:
    detail = f"{gap}. No counterexample was found in {searched.covered}"
    return searched.verdicts.get(claim, Verdict(claim, None, detail))


def _certificate(
    claims: Sequence[str],
    parts: Sequence[tuple[Subject, Value, Cases]],
    assumed: Assumed,
    parameters: Iterable[Expr],
) -> Certificate:
    # In Ewens(n), the parameter must not be read as the size of the sample.
    mark = "'" if set(map(str, parameters)) & set(COUNT_NAMES) else ""
    counts = tuple(sympy.Symbol(name + mark, positive=True, integer=True) for name in COUNT_NAMES)
    rules = tuple(subject.component(weight, cases, counts) for subject, weight, cases in parts)
    example = {symbol: to_sympy(value) for symbol, value in assumed.example.items()}
    return Certificate(tuple(claims), rules, counts, assumed.relations, example)
