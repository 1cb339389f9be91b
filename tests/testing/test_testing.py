"""The assertions on models, functions and kernels pass what is right, and name what is not."""

import math
import subprocess
import sys
import traceback
from fractions import Fraction as F

import numpy as np
import pytest

import exchangeable as ex
from exchangeable import alpha, k, n, n_j, sigma, t, theta
from exchangeable.testing import (
    assert_consistent,
    assert_exchangeable,
    assert_identity,
    assert_matches,
    assert_same_law,
    assert_samples_from,
    assert_stationary,
)

EWENS = ex.Ewens(2)
DE_MORGANS_READING = ex.Rule(old=(n_j + 1) / (n + k + 1), new=1 / (n + k + 1))
UNIFORM = ex.Law(lambda x: F(1, ex.bell(x.n)))


def failure(assertion, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        assertion(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize("size", [6, None])
def test_models_pass_or_fail_with_the_smallest_case(size):
    assert_exchangeable(ex.PitmanYor(theta, sigma), size)
    assert_consistent(DE_MORGANS_READING, size)
    assert_same_law(ex.Johnson(t, alpha), ex.PitmanYor(t * alpha, -alpha), size)
    assert "n = 3: {1,2}{3} has probability 1/6 but {1,3}{2} has 2/15" in failure(
        assert_exchangeable, DE_MORGANS_READING, size
    )
    assert "not equal at n = 2" in failure(assert_same_law, EWENS, ex.Ewens(theta), size)


@pytest.mark.parametrize("size", [4, None])
@pytest.mark.parametrize("assertion", [assert_exchangeable, assert_consistent])
def test_what_is_no_law_passes_nothing(assertion, size):
    unnormalized = ex.Rule(old=n_j / (n + 2), new=1 / (n + 2))
    assert "not normalized at n = 2" in failure(assertion, unnormalized, size)


def test_exchangeable_and_consistent_are_separate_claims():
    assert_exchangeable(UNIFORM, 5)
    assert "{1,2} has probability 1/2 but its extensions sum to 2/5" in failure(
        assert_consistent, UNIFORM, 5
    )


def test_undecided_fails_and_says_so():
    assert "undecided" in failure(assert_same_law, ex.Ewens(ex.Real("1/3")), ex.Ewens("1/3"), 4)
    hoppe = ex.Rule.from_function(lambda sizes: [F(x, sum(sizes) + 1) for x in (*sizes, 1)])
    assert_exchangeable(hoppe, 5)
    message = failure(assert_exchangeable, hoppe)
    assert "undecided" in message
    assert "give n" in message


def ewens(sizes, mass=2.0):
    rising = math.prod(mass + i for i in range(sum(sizes)))
    return math.prod(mass * math.factorial(size - 1) for size in sizes) / rising


def esf(sizes):
    return ewens(sizes) * ex.count_set_partitions(sizes)


def test_right_functions_match():
    assert_matches(lambda x: ewens(x.sizes), EWENS, 6)
    assert_matches(lambda x: ewens([x.count(i) for i in set(x)]), EWENS, 5, takes="labels")
    assert_matches(lambda x: np.log(ewens(x)), EWENS.numeric(), 6, True, takes="sizes")
    assert_matches(esf, EWENS, 6, takes="sizes", formula="sampling_formula")
    assert_matches(lambda x: ewens(x.sizes, 2**0.5), ex.Ewens("sqrt(2)"), 4)
    assert_matches(lambda x: 1 / 15, UNIFORM.partitions(4))
    assert_matches(DE_MORGANS_READING.eppf, DE_MORGANS_READING, 4)


@pytest.mark.parametrize(
    "f, options, words",
    [
        (esf, {}, "n = 3: for {1,2}{3} it returns 0.5, but the eppf is 0.166666666667"),
        (esf, {}, "f gives the sampling formula"),
        (ewens, {"formula": "sampling_formula"}, "f gives the eppf"),
        (lambda x: ewens(x) * math.factorial(sum(x) + 1), {}, "normaliser is missing"),
        (lambda x: math.log(3 * ewens(x)), {"log": True}, "is 3 times the right one"),
        (lambda x: math.log(ewens(x)), {}, "pass log=True"),
        (ewens, {"log": True}, "leave out log=True"),
        (lambda x: -math.log(ewens(x)), {"log": True}, "negative of the logarithm"),
        (lambda x: ewens(x) / math.factorial(len(x)), {}, "1, 0.5, 0.166667"),
        (lambda x: np.float32(ewens(x)), {}, "raise rtol"),
        (lambda x: math.nan, {}, "returns nan"),
        (lambda x: -ewens(x), {"atol": 1e-9}, "returns -1"),
        (lambda x: math.nan, {"log": True, "atol": 0.5}, "returns nan"),
    ],
)
def test_slips_are_named(f, options, words):
    assert words in failure(assert_matches, f, EWENS, 5, takes="sizes", **options)


def test_one_wrong_partition_is_found_and_no_slip_is_invented():
    odd = ex.SetPartition([[1, 4], [2, 5], [3]])
    message = failure(assert_matches, lambda x: ewens(x.sizes) * (1 + (x == odd) / 100), EWENS, 6)
    assert message.splitlines()[1:] == ["  it is wrong on 1 of 278 set partitions"]
    assert "{1,4}{2,5}{3}" in message
    assert len(failure(assert_matches, lambda x: 0.3, EWENS, 2).splitlines()) == 2


def test_zero_and_tiny_probabilities_are_held_to_a_relative_error():
    coin = ex.Multinomial(["1/2", "1/2"])
    assert_matches(lambda x: (1 - x.n) * math.log(2) if x.k < 3 else -math.inf, coin, 4, log=True)

    def leaky(x):
        return 2.0 ** (1 - x.n) if x.k < 3 else 1e-17

    assert "but the eppf is 0" in failure(assert_matches, leaky, coin, 4)
    assert_matches(leaky, coin, 4, atol=1e-15)
    tiny = ex.Ewens("1e-400")
    assert_matches(lambda x: (x.k - 1) * -400 * math.log(10), tiny, 2, log=True)
    assert "the eppf is 1.00000e-400" in failure(assert_matches, lambda x: 2 - x.k, tiny, 2)


def test_an_error_in_f_says_what_f_was_given():
    with pytest.raises(TypeError) as caught:
        assert_matches(ewens, EWENS, 3)
    assert 'takes="sizes"' in caught.value.__notes__[0]


def gibbs(item, mass, own=0):
    """Reseat one item. With `own`, it wrongly counts itself at its table."""

    def kernel(state):
        labels = list(state.labels)
        others = labels[:item] + labels[item + 1 :]
        weights = {x: others.count(x) + own * (x == labels[item]) for x in others} | {-1: mass}
        for label, weight in weights.items():
            moved = [*labels[:item], label, *labels[item + 1 :]]
            yield ex.SetPartition.from_sequence(moved), weight / sum(weights.values())

    return kernel


def test_a_gibbs_step_is_stationary_in_theta():
    law = ex.Ewens(theta).partitions(4)
    for item in range(4):
        assert_stationary(gibbs(item, theta), law, reversible=True)
    assert "not stationary" in failure(assert_stationary, gibbs(0, theta, own=1), law)
    assert failure(assert_stationary, gibbs(0, F(1)), EWENS.partitions(2)) == (
        "not stationary: {1,2} has probability 1/3 before the step but 1/2 after it\n"
        "  the flow from {1,2} to {1}{2} is 1/6, and back is 1/3"
    )


def split_merge(law, hastings):
    """Items 1 and 2 are merged, or split with their companions allotted by fair coins."""

    def kernel(state):
        home = set(state.blocks[0]) | {x for block in state if 2 in block for x in block}
        rest, free = [b for b in state if not home & set(b)], sorted(home - {1, 2})
        ways = 2 ** len(free)
        sides = [{1, *(x for i, x in enumerate(free) if way >> i & 1)} for way in range(ways)]
        splits = [ex.SetPartition([side, home - side, *rest]) for side in sides]
        merged = ex.SetPartition([home, *rest])
        proposals = splits if state == merged else [merged]
        correction = (ways if state == merged else F(1, ways)) if hastings else 1
        for proposal in proposals:
            accept = min(1, law.pmf(proposal) / law.pmf(state) * correction)
            yield proposal, accept * F(1, len(proposals))
            yield state, (1 - accept) * F(1, len(proposals))

    return kernel


def test_split_merge_needs_its_hastings_ratio():
    law = EWENS.posterior(lambda x: 1 + len(x.blocks[-1]), 4)
    assert_stationary(split_merge(law, hastings=True), law, reversible=True)
    assert "not stationary" in failure(assert_stationary, split_merge(law, hastings=False), law)


DIE = ex.Distribution(dict.fromkeys(range(3), "1/3"))


def test_a_cycle_is_stationary_but_not_reversible():
    cycle = {x: ex.Distribution({(x + 1) % 3: 1}) for x in range(3)}
    assert_stationary(cycle, DIE)
    assert "not reversible" in failure(assert_stationary, cycle, DIE, reversible=True)


@pytest.mark.parametrize(
    "kernel, words",
    [
        (lambda x: {x: 0.5}, "sum to 1/2"),
        (lambda x: {x: 2, (x + 1) % 3: -1}, "has probability -1"),
        (lambda x: {x + 1: 1}, "3 has probability 0 before the step but 1/3 after"),
        (lambda x: {x: 1 - F(1, 10**50), 0: F(1, 10**50)} if x else {0: 1}, "not stationary"),
        (lambda x: dict.fromkeys(range(3), ex.Real("1/3")), "undecided"),
        (lambda x: {0: ex.Real("1/3"), 1: ex.Real("2/3")}, "not stationary"),
    ],
)
def test_wrong_or_undecided_kernels_fail(kernel, words):
    assert words in failure(assert_stationary, kernel, DIE)


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: assert_exchangeable(3, 3), TypeError, "must be a model"),
        (lambda: assert_consistent(EWENS, 0), ValueError, "at least 1"),
        (lambda: assert_matches(EWENS, ewens, 3), TypeError, "f must be a function"),
        (lambda: assert_matches(len, EWENS), TypeError, "n is needed"),
        (lambda: assert_matches(len, EWENS.partitions(3), 4), ValueError, "over 3 items"),
        (lambda: assert_matches(len, ex.Ewens(theta), 3), ValueError, "subs"),
        (lambda: assert_matches(len, EWENS, 30), ex.TooLarge, "n = 10 or less"),
        (lambda: assert_matches(len, EWENS, 3, takes="counts"), ValueError, "'sizes'"),
        (lambda: assert_matches(len, EWENS, 3, rtol=math.nan), ValueError, "rtol"),
        (lambda: assert_matches(lambda x: None, EWENS, 3), TypeError, "must return a number"),
        (lambda: assert_stationary(dict, EWENS), TypeError, "model.partitions"),
        (lambda: assert_stationary([[1]], DIE), TypeError, "kernel must be"),
        (lambda: assert_stationary({0: {0: 1}}, DIE), ValueError, "no entry for the state 1"),
        (lambda: assert_stationary(lambda x: x, EWENS.partitions(2)), TypeError, "next state"),
        (lambda: assert_stationary(lambda x: {x: 1 / 3}, DIE), ValueError, "Write it exactly"),
    ],
)
def test_bad_arguments_are_errors_and_not_verdicts(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    "assertion, arguments",
    [
        (assert_exchangeable, (DE_MORGANS_READING, 3)),
        (assert_consistent, (UNIFORM, 3)),
        (assert_same_law, (EWENS, UNIFORM, 3)),
        (assert_identity, (theta, 1)),
        (assert_matches, (len, EWENS, 3)),
        (assert_samples_from, ([[0, 0]] * 100, EWENS)),
        (assert_stationary, (lambda x: {0: 1}, DIE)),
    ],
)
def test_the_librarys_frames_are_hidden(assertion, arguments):
    with pytest.raises(AssertionError) as caught:
        assertion(*arguments)
    assert [entry.path.name for entry in caught.traceback.filter(caught)] == ["test_testing.py"]
    frames = [frame for frame, _ in traceback.walk_tb(caught.tb)][1:]
    assert all("__unittest" in frame.f_globals for frame in frames)


OPTIMIZED = """
import sys
sys.modules["pytest"] = None
import exchangeable as ex
from exchangeable.testing import *
one, bad = ex.Ewens(1), ex.Law(lambda x: 1)
for assertion, *arguments in [
    (assert_exchangeable, bad, 3),
    (assert_consistent, bad, 3),
    (assert_same_law, one, bad, 3),
    (assert_identity, 1, 2),
    (assert_matches, len, one, 3),
    (assert_samples_from, [[0, 0]] * 100, one),
    (assert_stationary, lambda x: {1: 1}, one.species(2)),
]:
    try:
        assertion(*arguments)
    except AssertionError:
        print("failed")
"""


def test_they_fail_under_python_O_without_pytest():
    done = subprocess.run([sys.executable, "-O", "-c", OPTIMIZED], capture_output=True, text=True)
    assert done.stdout.split() == ["failed"] * 7, done.stderr
