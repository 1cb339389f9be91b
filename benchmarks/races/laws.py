"""Ewens's formula and the law of the number of species."""

import shutil
import subprocess
import sys
from functools import partial

import flint
import mpmath
import sympy
from sympy.stats import MultivariateEwens, density
from sympy.utilities.iterables import partitions

import exchangeable as ex
from benchmarks.harness import PeerMissing, Race

PRIME = 2**61 - 1


def at_seven_thirds(probabilities):
    return {shape: p.subs(ex.theta, sympy.Rational(7, 3)) for shape, p in probabilities}


def ewens_formula(theta, clock):
    with clock:
        law = ex.Ewens(theta).abundances(30).items()
    return at_seven_thirds((a.items(), p) for a, p in law)


def sympy_ewens_formula(theta, clock):
    with clock:
        formula = density(MultivariateEwens("E", 30, theta))
        law = [(dict(a), formula(*(a.get(r, 0) for r in range(1, 31)))) for a in partitions(30)]
    return at_seven_thirds((tuple(sorted(a.items())), p) for a, p in law)


def residue(rational):
    return rational.p * pow(rational.q, -1, PRIME) % PRIME


def species_law(size, clock):
    with clock:
        law = ex.Ewens(1).species(size).items()
    return [residue(p) for _, p in law]


def species_mean(size, clock):
    with clock:
        mean = ex.Ewens(1).species(size).mean()
    return [residue(mean)]


def pari(timed, answer, clock):
    """`answer` makes a vector of rationals from the result x."""
    if not shutil.which("gp"):
        raise PeerMissing("PARI/GP")
    script = (
        f"t=getwalltime(); x={timed}; print(getwalltime()-t); "
        f"v={answer}; for(i=1,#v,print(v[i]%{PRIME}))"
    )
    command = ["gp", "-q", "-f", "-s", "1500000000"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True)
    milliseconds, *residues = map(int, done.stdout.split())
    clock.seconds = milliseconds / 1000
    return residues


def one_probability(clock):
    with clock:
        found = ex.Ewens(40).numeric(30).species(15_609).pmf(240)
    return found


def flint_stirling(clock):
    with clock:
        cycles = abs(flint.fmpz.stirling_s1(15_609, 240))
    return ex.Real(flint.fmpq(cycles * flint.fmpz(40) ** 240, flint.fmpz(40).rising(15_609)))


def numeric_mean(size, clock):
    with clock:
        mean = ex.Ewens("7/3").numeric().species(size).mean()
    theta = 7 / 3
    return mpmath.almosteq(
        mean, theta * (mpmath.digamma(theta + size) - mpmath.digamma(theta)), 1e-12
    )


def fresh_python(code, clock):
    with clock:
        return subprocess.run([sys.executable, "-c", code], check=True).returncode


ROW = "Vecrev(vecprod(vector(5000,i,'z+i-1)))[2..5001]"
FIRST_ANSWER = "import exchangeable as ex; ex.Ewens(ex.theta).predict([3, 1])"
RACES = [
    *(
        Race(
            f"Ewens's formula, all 5,604 vectors of 30, θ = {theta}".replace("θ = theta", "in θ"),
            "`sympy.stats`",
            target,
            partial(ewens_formula, theta),
            partial(sympy_ewens_formula, theta),
        )
        for theta, target in [(ex.theta, 10), (sympy.Rational(7, 3), 20)]
    ),
    Race(
        "The exact law `Ewens(1).species(5000)`",
        "PARI/GP",
        1.5,
        partial(species_law, 5000),
        partial(pari, f"{ROW}/5000!", "x"),
    ),
    Race(
        "Exact `Ewens(1).species(10**6).mean()`",
        "PARI/GP `harmonic`",
        2,
        partial(species_mean, 10**6),
        partial(pari, "harmonic(10^6)", "[x]"),
    ),
    Race(
        "P(K = 240) at n = 15,609, 30 digits",
        "FLINT `stirling_s1`",
        20,
        one_probability,
        flint_stirling,
        lambda a, b: repr(a) == repr(b),
    ),
    Race(
        "Numeric mean of K at n = 10⁹",
        "the same at n = 10³",
        0.5,
        partial(numeric_mean, 10**9),
        partial(numeric_mean, 10**3),
        lambda a, b: a and b,
    ),
    Race(
        "Import and a first answer",
        "`import sympy`",
        2 / 3,
        partial(fresh_python, FIRST_ANSWER),
        partial(fresh_python, "import sympy"),
    ),
]
