"""A certificate is confirmed by the kernel alone, and not once it has been tampered with."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta
from exchangeable.kernel.obligations import CLAIMS, Cases

HALF = sympy.Rational(1, 2)
PITMAN_YOR = replace(ex.prove(ex.PitmanYor(theta, sigma)).certificate, claims=CLAIMS)
JOHNSON = ex.prove(ex.Johnson(t, alpha)).certificate
EWENS = ex.prove(ex.Rule(old=n_j / (n + 1), new=1 / (n + 1))).certificate
WEIGHTS = ex.prove(ex.Rule.proportional(old=n_j, new=theta)).certificate
MIXTURE = ex.prove(ex.Mixture([(HALF, ex.Ewens(1)), (HALF, ex.Laplace(3))])).certificate
EQUAL = ex.prove_equal(ex.DeMorgan(0), ex.Ewens(1)).certificate
QUADRATIC = ex.prove(ex.Ewens(sigma**2 - sigma + 1)).certificate
GENUINE = [PITMAN_YOR, JOHNSON, EWENS, WEIGHTS, MIXTURE, EQUAL, QUADRATIC]


def with_rule(certificate, **changes):
    first, *others = certificate.rules
    return replace(certificate, rules=(replace(first, **changes), *others))


def cancelling(factor):
    return with_rule(EWENS, old=n_j * factor / sympy.expand(factor * (n + 1)))


NOT_EXCHANGEABLE = with_rule(EWENS, old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
FRACTIONAL = with_rule(
    EWENS,
    old=(n_j + 1) / (n + 7 * HALF),
    new=(7 * HALF - k) / (n + 7 * HALF),
    cases=Cases(7 * HALF),
)
TAMPERED = {
    "another old": with_rule(PITMAN_YOR, old=(n_j + sigma) / (n + theta)),
    "another new": with_rule(PITMAN_YOR, new=theta / (n + theta)),
    "a rule that is not exchangeable": NOT_EXCHANGEABLE,
    "a rule that is not rational": with_rule(EWENS, old=sympy.sqrt(n_j)),
    "a pole that cancels": cancelling(n - 500),
    "a pole in two counts": cancelling(n - 2 * k),
    "one assumption dropped": replace(PITMAN_YOR, assumptions=PITMAN_YOR.assumptions[1:]),
    "the other dropped": replace(PITMAN_YOR, assumptions=PITMAN_YOR.assumptions[:1]),
    "assumptions that cannot hold": replace(PITMAN_YOR, assumptions=(sigma >= 2, sigma <= 1)),
    "an assumption on the counts": replace(EWENS, assumptions=(n >= 2,), example={n: sympy.S(2)}),
    "a wrong example": replace(PITMAN_YOR, example={sigma: sympy.S(2)}),
    "no last species": with_rule(JOHNSON, cases=Cases()),
    "a wrong last species": with_rule(JOHNSON, cases=Cases(stop=t + 1)),
    "a fraction of a species": FRACTIONAL,
    "cases left out": with_rule(NOT_EXCHANGEABLE, cases=Cases(apart=0, identities_apart=True)),
    "a stop that is not there": with_rule(EWENS, cases=Cases(stop=1, apart=1)),
    "singletons that are not": with_rule(EWENS, cases=Cases(singletons=True)),
    "a sign that fails only after the first species": replace(
        with_rule(FRACTIONAL, cases=Cases(apart=2)), claims=("normalized",)
    ),
    "an example outside the symbol's range": replace(WEIGHTS, example={theta: sympy.S(-1)}),
    "weights read as probabilities": with_rule(WEIGHTS, proportional=False),
    "weights that are not affine": with_rule(WEIGHTS, old=n_j**2),
    "shares that do not sum to 1": with_rule(MIXTURE, weight=sympy.S.One),
    "a component dropped": replace(MIXTURE, rules=MIXTURE.rules[:1]),
    "a negative share": replace(
        MIXTURE,
        rules=tuple(
            replace(x, weight=w) for x, w in zip(MIXTURE.rules, (3 * HALF, -HALF), strict=True)
        ),
    ),
    "unequal rules": with_rule(EQUAL, new=2 / (n + 1)),
    "an unknown claim": replace(EWENS, claims=("stationary",)),
    "no claim": replace(EWENS, claims=()),
    "no rule": replace(EWENS, rules=()),
}


@pytest.mark.parametrize("name", TAMPERED)
def test_a_tampered_certificate_is_refused(name):
    assert TAMPERED[name].check() is False


def test_only_the_listed_claims_are_checked():
    assert replace(NOT_EXCHANGEABLE, claims=("normalized", "consistent")).check()
    assert replace(FRACTIONAL, claims=("exchangeable",)).check()


def test_the_check_runs_none_of_the_provers_arithmetic():
    files = set()
    sys.setprofile(lambda frame, *_: files.add(frame.f_globals.get("__name__", "")))
    try:
        confirmed = PITMAN_YOR.check() and WEIGHTS.check()
    finally:
        sys.setprofile(None)
    ours = {name.split(".", 1)[1] for name in files if name.startswith("exchangeable.")}
    assert confirmed
    assert ours == {
        "checks.proof.certificate",
        "kernel.rules",
        "kernel.signs",
        "kernel.obligations",
    }


def test_it_lists_identities_and_denominators():
    found = {name: (left, right) for name, left, right in PITMAN_YOR.identities}
    swap = (n_j - sigma) * (theta + k * sigma) / ((n + theta) * (n + theta + 1))
    assert [sympy.cancel(side - swap) for side in found["old and new commute"]] == [0, 0]
    assert PITMAN_YOR.denominators == WEIGHTS.denominators == (n + theta,)
    assert "assumed: 1 - sigma >= 0" in str(PITMAN_YOR)


def test_a_parameter_named_like_a_count_is_kept_apart():
    certificate = ex.prove(ex.Ewens(n)).certificate
    assert "new: n/(n + n')" in str(certificate)


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    whole = ex.prove(ex.PitmanYor(theta, -1)).certificate
    body = "\n".join(certificate.latex() for certificate in [*GENUINE, whole])
    (tmp_path / "proof.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
        + body
        + r"\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "proof.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
