"""A certificate is confirmed by the kernel alone, and not once it has been tampered with."""

import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import sympy

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta
from exchangeable.kernel.obligations import CLAIMS, CLOSED_FORM, Cases
from exchangeable.kernel.rules import Checker, Unconfirmed, confirm
from exchangeable.kernel.signs import SLACKS

HALF = sympy.Rational(1, 2)
PITMAN_YOR = replace(ex.prove(ex.PitmanYor(theta, sigma)).certificate, claims=CLAIMS)
JOHNSON = ex.prove(ex.Johnson(t, alpha)).certificate
EWENS = ex.prove(ex.Rule(old=n_j / (n + 1), new=1 / (n + 1))).certificate
WEIGHTS = ex.prove(ex.Rule.proportional(old=n_j, new=theta)).certificate
MIXTURE = ex.prove(ex.Mixture([(HALF, ex.Ewens(1)), (HALF, ex.Laplace(3))])).certificate
EQUAL = ex.prove_equal(ex.DeMorgan(0), ex.Ewens(1)).certificate
QUADRATIC = ex.prove(ex.Ewens(sigma**2 - sigma + 1)).certificate
p = sympy.Symbol("p")
COIN = ex.Multinomial([p, 1 - p])
URN = ex.prove(ex.DeMorgan(2, 1)).certificate
PRIOR = ex.prove(COIN.integrate(p, 1, (0, 1))).certificate
GIVEN = ex.prove(ex.Gnedin(HALF).given([2, 1])).certificate
URNS = ex.prove_equal(ex.DeMorgan(2), ex.Ewens(1).given([1, 1])).certificate
CLOSED = replace(ex.prove(ex.Ewens(1)).certificate, claims=(CLOSED_FORM,))
GENUINE = [PITMAN_YOR, JOHNSON, EWENS, WEIGHTS, MIXTURE, EQUAL, QUADRATIC, URN, PRIOR, GIVEN, URNS]
_, _, _, n_l, w, v = URN.counts
i = sympy.Symbol("i")


def with_rule(certificate, **changes):
    first, *others = certificate.rules
    return replace(certificate, rules=(replace(first, **changes), *others))


def cancelling(factor):
    return with_rule(EWENS, old=n_j * factor / sympy.expand(factor * (n + 1)))


def only(claim, certificate, **changes):
    return replace(with_rule(certificate, **changes), claims=(claim,))


def gibbs(species, block=None, **changes):
    block = sympy.factorial(n_j - 1) if block is None else block
    return with_rule(CLOSED, gibbs=(sympy.S(species), sympy.S(block)), **changes)


def urn(*kinds, new=1, old=w + n_j):
    """Pólya's urn, with a total that makes its probabilities sum to 1."""
    kinds = sympy.sympify(kinds)
    whole = n + new + sum(weight * count for weight, count in kinds)
    return with_rule(URN, kinds=kinds, old=old / whole, new=new / whole)


def ranged(low, high, whole=False):
    return with_rule(PRIOR, ranges=((PRIOR.rules[0].ranges[0][0], *sympy.S([low, high]), whole),))


# Ewens's V at theta = 1, in every kind of factor that the kernel reads.
SAME_V = [
    1 / sympy.gamma(n + 1),
    1 / sympy.Product(i, (i, 1, n)),
    sympy.ff(n, k) / sympy.binomial(n, k) / sympy.factorial(k) / sympy.factorial(n),
    sympy.beta(n + 1, k) / sympy.gamma(k) / sympy.factorial(n) ** 2 * sympy.factorial(n + k),
    sympy.rf(n + 1, k) / sympy.factorial(n + k),
    (n + 1) / sympy.factorial(n + 1),
    sympy.gamma(HALF - n) * sympy.rf(HALF, n) * (-1) ** n / sympy.gamma(HALF) / sympy.factorial(n),
]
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
    "one symbol for two counts": replace(
        only("exchangeable", EWENS, old=1 / (n + n_j), new=sympy.S.Zero),
        counts=(n_j, n, k, n_j, w, v),
    ),
    "an assumption on a slack": replace(
        EWENS, assumptions=(SLACKS[0] + 1 > p,), example={p: 0 * p}
    ),
    "a share with a count": replace(
        MIXTURE,
        rules=tuple(
            replace(x, weight=y / (n + 1)) for x, y in zip(MIXTURE.rules, (1, n), strict=True)
        ),
    ),
    "a count inside a function": only("exchangeable", EWENS, old=sympy.S.Zero, new=sympy.sin(k)),
    "a last species that is a count": only(
        "exchangeable", EWENS, old=n_j, new=sympy.S.Zero + (k - n), cases=Cases(stop=n)
    ),
    "no species at all": only("exchangeable", EWENS, old=n_j**2 * n, new=k, cases=Cases(stop=0)),
    "a negative number of cases": with_rule(EWENS, cases=Cases(apart=-1)),
    "n_j in new": only("exchangeable", EWENS, old=sympy.S.Zero, new=n_j),
    "n_l in old": only("exchangeable", EWENS, old=n_l, new=sympy.S.Zero),
    "a sum that is 2": only("consistent", EWENS, old=2 * n_j / (n + 1), new=2 / (n + 1)),
    "the same, as normalized": only("normalized", EWENS, old=2 * n_j / (n + 1), new=2 / (n + 1)),
    "old and old that do not commute": only("exchangeable", EWENS, old=n + n_j, new=sympy.S.Zero),
    "the same, with two species": only(
        "exchangeable", EWENS, old=1 + (k - 1) * n * (n_j - 1), new=2 - k, cases=Cases(2, 2, True)
    ),
    "weights that cancel": only("exchangeable", WEIGHTS, old=n_j, new=sympy.S(-9)),
    "a pole at one block": only("exchangeable", WEIGHTS, old=1 / (n_j - 1)),
    "a negative old": replace(with_rule(WEIGHTS, old=n_j - 2, new=2 * k + 1)),
    "singletons that do not sum to 1": with_rule(
        EWENS, old=0 * n, new=HALF, cases=Cases(singletons=True)
    ),
    "unequal olds": with_rule(EQUAL, old=(n_j + 1) / (n + 1)),
    "three equal rules": replace(EQUAL, rules=(*EQUAL.rules, *PRIOR.rules)),
    "rules equal only in one's cases": replace(
        EQUAL,
        rules=(
            replace(EQUAL.rules[0], old=0 * n, new=1 + 0 * n, cases=Cases(singletons=True)),
            replace(EQUAL.rules[0], old=(n_j - 1) / n, new=k / n),
        ),
    ),
    "a rule and an urn": replace(EQUAL, rules=(EQUAL.rules[0], replace(EQUAL.rules[0], kinds=()))),
    "a colour too many": with_rule(URN, kinds=((sympy.S.One, sympy.S(3)),)),
    "a negative colour": urn((-HALF, 1), (2, 1)),
    "a negative chance of a new species": urn((1, 2), new=-HALF),
    "half a colour": urn((1, HALF)),
    "minus one colour": urn((1, -1), new=2),
    "colours that depend on n": only("exchangeable", URN, kinds=((n, sympy.S.One),)),
    "an empty urn": only("exchangeable", urn((0, 1), new=0)),
    "a gain that is not linear": only("consistent", urn((1, 2), old=w + n_j**2)),
    "a gain that depends on the colour": only("consistent", urn((1, 2), old=w + n_j + w * n_j)),
    "a head start for discovered species": only(
        "consistent", URN, old=(w + n_j + 1) / (n + 2), new=0 * n, kinds=((sympy.S.One, 1 + 0 * n),)
    ),
    "a negative gain": with_rule(URN, old=(w - n_j) / (HALF - n), new=HALF / (HALF - n), kinds=()),
    "colours that do not commute": only("exchangeable", URN, old=w + n, new=0 * n),
    "a new species that does not commute": only("exchangeable", URN, new=1 / (n + 1)),
    "k in an urn's old": only("exchangeable", URN, old=k * (w + n_j) / (n + 3)),
    "k in an urn's new": only("exchangeable", URN, new=k / (n + 3)),
    "an urn of weights": only("exchangeable", URN, old=1 + 0 * n, new=1 + 0 * n, proportional=True),
    "a colour in a denominator": only("exchangeable", URN, old=1 / (w**2 + 1) / (n + 3)),
    "urns with other weights": with_rule(URNS, kinds=((sympy.S(2), sympy.S(2)),)),
    "urns with other numbers": with_rule(URNS, kinds=((sympy.S.One, sympy.S(3)),)),
    "urns with other kinds": with_rule(URNS, kinds=(*URNS.rules[0].kinds, (HALF, HALF))),
    "urns with other news": with_rule(URNS, new=2 / (n + 3)),
    "urns with other discoveries": with_rule(URNS, old=(w + w * n_j) / (n + 3)),
    "a range too high": ranged(0, "101/100"),
    "a range too low": ranged("-1/100", 1),
    "a range with no top": ranged(0, sympy.oo),
    "a range with no bottom": ranged(-sympy.oo, 1),
    "the whole line": ranged(-sympy.oo, sympy.oo),
    "a whole range too high": ranged(0, 2, True),
    "a whole range too low": ranged(-1, 1, True),
    "a whole range with no top": ranged(0, sympy.oo, True),
    "a range that is a count": ranged(0, 1 / (n + 1)),
    "a negative density": with_rule(PRIOR, density=PRIOR.rules[0].ranges[0][0] - HALF**9),
    "a density with a count": with_rule(PRIOR, density=n),
    "a prior on what is no law": with_rule(PRIOR, rules=NOT_EXCHANGEABLE.rules),
    "conditioning what is not exchangeable": replace(
        with_rule(GIVEN, rules=NOT_EXCHANGEABLE.rules), claims=("normalized", "consistent")
    ),
    "a V too large": gibbs(2 / sympy.factorial(n)),
    "a V wrong in k": gibbs(2 ** (k - 1) / sympy.factorial(n)),
    "a V wrong in n - k": gibbs(2 ** (n - k) / sympy.factorial(n)),
    "a V that is wrong only by its sign": gibbs(-1 / sympy.factorial(n)),
    "a new species that is wrong by W(1)": gibbs(
        9**-k * 3 / sympy.factorial(n), 3 * sympy.factorial(n_j - 1)
    ),
    "urns that differ only in discoveries": replace(
        URNS,
        rules=tuple(
            replace(x, old=x.old + y * (w - 1) * (w + 1))
            for x, y in zip(URNS.rules, (0, 1), strict=True)
        ),
    ),
    "a wrong W": gibbs(1 / sympy.factorial(n), sympy.factorial(n_j)),
    "a W wrong at 1": gibbs(HALF / sympy.factorial(n), 2 * sympy.factorial(n_j - 1)),
    "a V with n_j": gibbs(n_j / sympy.factorial(n), sympy.factorial(n_j - 1)),
    "a W with k": gibbs(1 / sympy.factorial(n), sympy.factorial(n_j - 1) * n_l),
    "a V that is 0/0 late": gibbs(
        sympy.gamma(n - 9 + p) / sympy.gamma(n - 8 + p) * (n - 9 + p) / sympy.factorial(n)
    ),
    "a V that is not hypergeometric": gibbs(sympy.factorial(n) ** -n),
    "a gamma of half steps": gibbs(sympy.gamma(n * HALF + HALF) / sympy.factorial(n)),
    "a product of double steps": gibbs(1 / sympy.Product(i, (i, 1, 2 * n - 1))),
    "a product with a moving start": gibbs(1 / sympy.Product(i, (i, k, n))),
    "a product with a moving factor": gibbs(1 / sympy.Product(i + n - k, (i, 1, n))),
    "a rule that its V does not define": replace(gibbs(2, from_gibbs=True), claims=CLAIMS),
}


@pytest.mark.parametrize("name", TAMPERED)
def test_a_tampered_certificate_is_refused(name):
    assert TAMPERED[name].check() is False


SOUND = [
    *GENUINE,
    *map(gibbs, SAME_V),
    urn((1, 2), (HALF, 0)),
    gibbs(3**-k / sympy.factorial(n), 3 * sympy.factorial(n_j - 1)),
    ex.prove(ex.Rule.proportional(old=n_j + alpha, new=(t - k) * alpha)).certificate,
    ranged(HALF, 1),
    ranged(0, 1, True),
    ex.prove(ex.Rule(old=(n_j - 1) / n, new=k / n)).certificate,
    ex.prove(ex.Rule(old=n_j**2 / n**2, new=0)).certificate,
    with_rule(EWENS, old=(n_j + 1) / (n + 3), new=(3 - k) / (n + 3), cases=Cases(3, 3, True)),
]


@pytest.mark.parametrize("certificate", SOUND)
def test_a_sound_certificate_is_confirmed(certificate):
    assert certificate.check()


ZERO, ONE = sympy.S.Zero, sympy.S.One
STRAY = "only its own counts"
# Certificates that one guard alone refuses, or that another would refuse only by luck.
REASONS = [
    (replace(EWENS, counts=(n_j, n, k, n_j, w, v)), "different symbols"),
    (only("exchangeable", EWENS, old=sympy.sin(k), new=ZERO), STRAY),
    (with_rule(EWENS, cases=Cases(stop=n)), STRAY),
    (with_rule(EWENS, cases=Cases(stop=0)), "cases cover"),
    (with_rule(EWENS, cases=Cases(apart=-1)), "cases cover"),
    *((with_rule(EWENS, old=x), STRAY) for x in (n_l, w, v)),
    *((with_rule(EWENS, new=x), STRAY) for x in (n_j, n_l, w, v)),
    *((with_rule(URN, old=x), STRAY) for x in (k, n_l, v, 1 / (n_j + 1))),
    *((with_rule(URN, new=x), STRAY) for x in (n_j, k, n_l, w, v)),
    *((gibbs(x), STRAY) for x in (n_j, n_l, sympy.sin(n), sympy.Product(i + n, (i, 1, 2)))),
    *((gibbs(1, x), STRAY) for x in (n, k, n_l)),
    (gibbs(sympy.sqrt(n)), "is hypergeometric"),
    (gibbs(2 ** (n * n)), "changes by a whole number"),
    (gibbs(sympy.Product(i, (i, 1, 9 - n))), "loses no factor"),
    (gibbs((n - 9) / (sympy.factorial(n) * (n - 9)).expand()), STRAY),
    (gibbs(sympy.rf(n - 9, k - 1) ** 2), "divisor"),
    (gibbs(sympy.gamma(9 - n)), "divisor"),
    (gibbs(sympy.Pow(0, 1 - k)), "divisor"),
    (gibbs(1, old=1 / (k - 9), new=k - 1, cases=Cases(1, 1)), "divisor"),
    (replace(EQUAL, rules=(EQUAL.rules[0], *PRIOR.rules)), "a rule or an urn"),
    (with_rule(WEIGHTS, old=n_j**2), "the weight of old is affine"),
    (only("consistent", URN, old=w + n, new=ZERO), "each draw adds"),
    (with_rule(EWENS, old=ONE, new=ONE, cases=Cases(singletons=True)), "seen twice"),
    (only("exchangeable", URN, old=1 / n), "never 0"),
    (only("exchangeable", URN, old=0 * n, new=ONE, proportional=True), "gives probabilities"),
]


@pytest.mark.parametrize("certificate, reason", REASONS)
def test_the_step_that_is_refused(certificate, reason):
    with pytest.raises(Unconfirmed, match=reason):
        confirm(certificate)


@pytest.mark.parametrize(
    "term",
    [
        *SAME_V,
        sympy.gamma(3 * n + HALF) ** 2 / sympy.gamma(20 - 2 * n - k + HALF) ** 2,
        sympy.Product(2 * i + 1, (i, 2, 2 * n + k)) ** -2 * 3 ** (2 * n - k) * 5 ** (n / 2),
    ],
)
def test_a_step_of_a_closed_form(term):
    factors = Checker(EWENS).ratio(term, {n: n + 1, k: k + 1})
    ratio = sympy.Mul(*(x**e for x, e in factors)).subs({n: 4, k: 2})
    before, after = (sympy.expand_func(term.subs({n: x + 2, k: x}).doit()) for x in (2, 3))
    assert ratio == after / before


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
