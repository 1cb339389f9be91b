import pytest
from flint import arb, ctx, fmpq

import exchangeable as ex
from exchangeable.numbers.precision import Imprecise, working_precision
from exchangeable.numbers.real import refine
from exchangeable.numbers.roots import between, crossing, peaks


def test_searches_have_no_end_and_admit_failure():
    with working_precision(100):
        assert crossing(lambda x: 10**12 - x).contains(10**12)
        assert crossing(lambda x: arb(3, 1e-6) - x).contains(arb(3, 1e-6))
        found = peaks(lambda x: -(x + 50) * (x - 0.5) * (x - 70), [0, 1], rising=True, falling=True)
        assert [round(float(x)) for x in found] == [-50, 70]
        for hopeless in (lambda x: arb(1), lambda x: arb(0, 1), lambda x: x * x):
            with pytest.raises(Imprecise):
                crossing(hopeless)


def test_a_bracket_must_hold_a_root():
    with working_precision(100):
        assert between(lambda x: 2 - x * x, fmpq(0), fmpq(9)).contains(arb(2).sqrt())
        with pytest.raises(Imprecise):
            between(lambda x: 2 - x * x, fmpq(2), fmpq(9))


def test_precision_rises_for_a_search_but_not_for_ever():
    def needing(bits):
        return crossing(lambda x: 3 - x if ctx.prec > bits else arb(0, 1))

    assert 3 in refine(lambda: needing(500), 10, exact=False)
    with pytest.raises(ex.Undecided, match="digits="):
        refine(lambda: needing(5000), 10, exact=False)
    assert 3 in refine(lambda: needing(5000), 200, exact=False)
