"""`recurrence` against Maxima's `Zeilberger`, and identities in n against fixed allowances."""

import shutil
import subprocess
from functools import partial
from math import prod
from statistics import median

import sympy

import exchangeable as ex
from benchmarks.harness import Clock, PeerMissing, Race

C = "binomial(n, j)"
SUMMANDS = [
    f"{C} * rf(a, j) * rf(b, n - j)",
    f"{C}**3",
    f"{C}**2 * binomial(n + j, j)**2",
    f"{C}**2 * rf(a, j) * rf(b, n - j)",
    f"{C}**5",
    f"{C}**3 * binomial(n + j, j)**2",
    f"{C}**3 * rf(a, j) * rf(b, n - j)",
    f"{C}**6",
    f"{C}**2 * rf(a, j) * rf(b, n - j) * rf(c, j) * rf(d, n - j)",
    f"{C}**7",
    f"{C}**8",
]
IDENTITIES = [
    ("Product(theta + j, (j, 0, n - 1))", "gamma(theta + n)/gamma(theta)"),
    ("Sum(1/(2*j - 1), (j, 1, n))", "harmonic(2*n) - harmonic(n)/2"),
    ("Sum(harmonic(j)**2, (j, 1, n))", "(n + 1)*harmonic(n)**2 - (2*n + 1)*harmonic(n) + 2*n"),
    (f"Sum({C}*beta(a + j, b + n - j), (j, 0, n))", "beta(a, b)"),
    (f"Sum((-1)**j*{C}/(x + j), (j, 0, n))", "factorial(n)/rf(x, n + 1)"),
    ("Sum(binomial(2*j, j)*binomial(2*n - 2*j, n - j), (j, 0, n))", "4**n"),
    (
        "Sum(binomial(j, m)*harmonic(j), (j, 1, n))",
        "binomial(n + 1, m + 1)*(harmonic(n + 1) - 1/(m + 1))",
    ),
    (
        "Sum(stirling(n, j, sigma)*Product(theta + i*sigma, (i, 1, j - 1)), (j, 1, n))",
        "rf(theta + 1, n - 1)",
    ),
    ("stirling1(n + 1, 3)", "factorial(n)*(harmonic(n)**2 - harmonic(n, 2))/2"),
    (f"Sum(Sum({C}*binomial(j, i)*x**i, (i, 0, j)), (j, 0, n))", "(2 + x)**n"),
    (f"Sum({C}**3, (j, 0, n))", f"Sum({C}**2*binomial(2*j, n), (j, 0, n))"),
]


def our_orders(summands, clock):
    """Each clock reads the geometric mean of its side's times."""
    clocks, orders = [Clock() for _ in summands], []
    for summand, own in zip(summands, clocks, strict=True):
        formula = sympy.sympify(f"Sum({summand}, (j, 0, n))", {"n": ex.n})
        with own:
            orders.append(ex.recurrence(formula, ex.n).order)
    clock.seconds = prod(own.seconds for own in clocks) ** (1 / len(clocks))
    return orders


def maxima_orders(summands, clock):
    """Maxima's own timer leaves out its start. It counts in 10 ms, so quick jobs are repeated."""
    if not shutil.which("maxima"):
        raise PeerMissing("maxima")
    script = f"""load(zeilberger)$ MAX_ORD: 8$ rf(x, k) := (x + k - 1)!$
        for f in [{", ".join(summands)}] do (start: elapsed_run_time(), runs: 0,
            while elapsed_run_time() - start < 0.3 do (z: Zeilberger(f, j, n), runs: runs + 1),
            print("result", (elapsed_run_time() - start)/runs, length(z[1][2]) - 1))$"""
    done = subprocess.run(
        ["maxima", "--very-quiet"], input=script, capture_output=True, text=True, check=True
    )
    rows = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith("result")]
    clock.seconds = prod(float(seconds) for seconds, _ in rows) ** (1 / len(rows))
    return [int(order) for _, order in rows]


def our_proofs(summary, clock):
    clocks, verdicts = [Clock() for _ in IDENTITIES], []
    for sides, own in zip(IDENTITIES, clocks, strict=True):
        with own:
            verdicts.append(ex.prove_equal(*sides))
    clock.seconds = summary(own.seconds for own in clocks)
    return all(verdicts)


def allowance(seconds, clock):
    clock.seconds = seconds
    return True


RACES = [
    Race(
        f"Recurrences for {len(SUMMANDS)} sums, with the kernel's check: geometric mean",
        "Maxima's Zeilberger",
        10,
        partial(our_orders, SUMMANDS),
        partial(maxima_orders, SUMMANDS),
    ),
    *(
        Race(
            f"Prove {len(IDENTITIES)} identities for every n, with the kernel's check: {name}",
            f"an allowance of {seconds} s",
            1,
            partial(our_proofs, summary),
            partial(allowance, seconds),
        )
        for name, summary, seconds in (("median", median, 0.05), ("slowest", max, 2))
    ),
]
