"""`expansion` and `limit` against SymPy's `series` and `limit`, on forms that SymPy can finish."""

from functools import partial

import sympy
from sympy import gamma, polygamma

import exchangeable as ex
from benchmarks.harness import Race
from exchangeable import n, t, theta

AT = {theta: sympy.Rational(7, 5), n: 50, t: 40}
EWENS = theta * (polygamma(0, n + theta) - polygamma(0, theta))
JOHNSON = t * (
    1 - gamma(n + theta - theta / t) * gamma(theta) / (gamma(theta - theta / t) * gamma(n + theta))
)
EXPANSIONS = {
    "Ewens's mean as n grows": (EWENS, n, 1),
    "Johnson's mean in Kingman's limit": (JOHNSON, t, 1),
    "Johnson's eppf in Kingman's limit": (
        theta * (t - 1) * (t + theta) / (t**2 * (theta + 1) * (theta + 2)),
        t,
        1,
    ),
}


def timed(job, arguments, clock):
    with clock:
        found = job(*arguments)
    return float(found.subs(AT))


def sympy_expansion(formula, symbol, order):
    return sympy.series(formula, symbol, sympy.oo, order + 1).removeO()


def close(a, b):
    return abs(a - b) < 1e-9


def race(job, peer, ours, theirs, arguments):
    return Race(
        job, peer, 2, partial(timed, ours, arguments), partial(timed, theirs, arguments), close
    )


RACES = [
    *(
        race(f"Expand {name}", "sympy.series", ex.expansion, sympy_expansion, arguments)
        for name, arguments in EXPANSIONS.items()
    ),
    race("The limit of Johnson's mean", "sympy.limit", ex.limit, sympy.limit, (JOHNSON, t, ex.oo)),
]
