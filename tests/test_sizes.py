"""Absurd sizes are refused before FLINT can abort, and large easy questions are answered."""

import os
import subprocess
import sys
from fractions import Fraction as F

import pytest

import exchangeable as ex
from exchangeable import alpha, t, theta

PRELUDE = """
import resource, sympy
resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
from exchangeable import *
from exchangeable import testing
HUGE = 10**11
half = sympy.Rational(1, 2)
uniform = Law(lambda x: sympy.Rational(1, bell(x.n)))
nested = theta
for _ in range(150):
    nested = 1 + 1 / nested
"""
MODELS = [
    "Ewens('7/3')",
    "PitmanYor(theta, sigma)",
    "Gnedin(half)",
    "DeMorgan(3)",
    "Paintbox(['1/2', '1/3'])",
    "Mixture([(half, Ewens(half)), (half, Laplace(3))])",
    "Rule.proportional(old=n_j**2, new=1)",
    "uniform",
    "PitmanYor(half, half).given([3, 1])",
    "Hintikka(3, [half, half / 2, half / 2], half)",
    "EPPF(lambda sizes: Ewens(half).eppf(sizes))",
    "Gibbs(half**k / sympy.rf(half, n), 0)",
    "GeneralizedGamma(1, half)",
]
QUESTIONS = [
    "{}.eppf([HUGE, HUGE])",
    "{}.sampling_formula(Abundances({{2: HUGE}}))",
    "{}.abundances(HUGE).items()",
    "{}.partitions(30).items()",
    "{}.species(HUGE).items()",
    "{}.species(HUGE).variance()",
    "{}.species_seen(2, HUGE).pmf(1)",
    "{}.largest_block(HUGE).cdf(HUGE // 3)",
    "{}.posterior(len, 30)",
    "verify({}, 300)",
    "verify({}, 30, 'enumerate')",
    "verify_equal({}, Ewens(1), HUGE)",
    "conditions({}, HUGE)",
]
ABSURD = [
    *(question.format(model) for model in MODELS for question in QUESTIONS),
    "Ewens('9**9**9**9')",
    "Ewens('1e999999999')",
    "Ewens('exp(exp(exp(99)))')",
    "Ewens('(' * 500 + '1' + ')' * 500)",
    "Ewens('(theta + 1)**99999 + 1')",
    "Ewens(nested)",
    "Ewens(1).numeric(HUGE)",
    "Ewens(1).sample(HUGE)",
    "Ewens(1).sample(5, size=HUGE)",
    "Ewens(1).species(5).moment(HUGE)",
    "Hintikka(HUGE, range(HUGE), 1)",
    "Dirichlet([half, half]).count(0, HUGE).median()",
    "Dirichlet([half, half]).given({HUGE // HUGE: HUGE}).frequencies(HUGE).items()",
    "Laplace(HUGE).given({HUGE - 1: 1})",
    "Laplace(2).named(range(HUGE))",
    "Ewens(half).given(Abundances({1: HUGE})).predict()",
    "PitmanYor(1, half).given(n=10, k=3).new_species(HUGE).interval(0.9)",
    "PitmanYor(1, half).abundances(HUGE, HUGE // 2).items()",
    "Ewens(half).abundances(HUGE).factorial_moment({1: HUGE // 2})",
    "Laplace(t).sum_over(t, 1, (1, HUGE)).eppf([2, 1, 1, 1])",
    "Ewens(theta).integrate(theta, sympy.exp(-theta), (0, oo)).species(HUGE).items()",
    "expansion(sympy.harmonic(n), n, HUGE)",
    "stirling(HUGE, 5, half)",
    "Dirichlet(range(1, HUGE))",
    "Laplace(3).sequences(100).items()",
    "Laplace(HUGE).frequencies(2).items()",
    "verify(uniform, 30)",
    "verify_sequences(Laplace(3), HUGE)",
    "Abundances({1: HUGE}).counts",
    "set_partition_array(30)",
    "bell(HUGE)",
    "stirling1(HUGE, 5)",
    "stirling2(HUGE, 5)",
    "count_set_partitions([HUGE, HUGE])",
    "count_integer_partitions(HUGE**2)",
    "compare([Ewens(1)], HUGE)",
    "table(lambda x: x, rows=range(HUGE))",
    "LogSeries(1, half).given(HUGE).items()",
    "LogSeries(1, half).expected(HUGE)",
    "PoissonDirichlet(1).sample(HUGE)",
    "PoissonDirichlet(half).power_sum_moment(HUGE)",
    "rarefaction([HUGE, HUGE, 5])",
    "good_toulmin([HUGE, 5], '1/3', smooth=False)",
    "good_identity(Ewens(half), HUGE // 2, HUGE)",
    "slatkin_test([HUGE, HUGE // 3, *range(1, 50)], method='exact')",
    "testing.assert_matches(len, Ewens(1), 30)",
]


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
def test_absurd_sizes_are_refused_under_a_memory_cap():
    script = PRELUDE + "".join(
        f"print({call!r}, end=' -> ', flush=True)\n"
        f"try: {call}; print('answered')\n"
        f"except TooLarge: print('refused')\n"
        for call in ABSURD
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120, env=environment
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr
    assert done.stdout.splitlines() == [f"{call} -> refused" for call in ABSURD]


def test_large_but_easy_questions():
    big = 10**10
    assert ex.Ewens(theta).predict([big, 1]).new == theta / (theta + big + 1)
    assert ex.Laplace(10**12).predict([big, 0]).old[1] == F(1, big + 10**12)
    assert (
        ex.Johnson(10**12, alpha).eppf([2, 1])
        == ex.Johnson(t, alpha).eppf([2, 1]).subs(t, 10**12).factor()
    )
    assert ex.DeMorgan(10**12).predict([big]).old == (F(big + 1, big + 10**12 + 1),)
    assert ex.Laplace(2).species(big).pmf(1) == F(2, big + 1)
    assert F(1, big) in ex.Ewens(1).numeric().eppf([big])


def test_the_error_names_the_cheaper_route_and_a_user_can_raise_the_limit(monkeypatch):
    monkeypatch.setattr(ex.limits, "digits", 1000)
    with pytest.raises(ex.TooLarge, match=r"ex\.limits\.digits is 1,000.*numeric\(\)"):
        ex.Ewens(1).eppf([5000])
    monkeypatch.setattr(ex.limits, "digits", 100_000)
    assert ex.Ewens(1).eppf([5000]) == F(1, 5000)
