"""The size estimates behind `ex.limits`, against real time and memory.

Each job grows until it takes a second or 200 MB. A job is refused by the limit that its estimates
come nearest to. So that share of a limit is compared with the largest of its real shares:
of time, of memory, and of digits in the longest exact number.
"""

import resource
import signal
import time
from functools import partial

import sympy

from benchmarks.harness import import_everything, run
from benchmarks.jobs import NAMES
from exchangeable import TooLarge, limits
from exchangeable.numbers import budget, special

_LIMIT = "limit(Mixture([('1/2', Johnson(t, 1/t)), ('1/2', Ewens(2))]), t, oo)"
_PRIOR = "Ewens(theta).integrate(theta, theta * sympy.exp(-4 * theta), (0, oo))"
_DIFFUSE = "Ewens(theta).integrate(theta, sympy.exp(-theta / 20), (0, oo)).numeric(8)"
# The code, the first size, and the factor by which it grows.
JOBS = [
    ("Ewens('11/7').eppf([N, 3, 1])", 50_000, 2),
    ("Ewens(theta).eppf([N, 3, 1])", 200, 2),
    ("Ewens('11/7').species(N).mean()", 50_000, 2),
    ("Ewens('11/7').species(N).items()", 1000, 1.4),
    ("Ewens(theta).species(N).items()", 100, 1.4),
    ("Ewens(35).numeric(8).species(N).items()", 10_000, 1.5),
    ("PitmanYor('3/2', '2/7').species(N).items()", 400, 1.4),
    ("PitmanYor('3/2', '2/7').numeric().species(N).items()", 1000, 1.5),
    ("PitmanYor(theta, sigma).species(N).items()", 15, 1.3),
    ("PitmanYor(741, 0.612).given(n=2586, k=1825).new_species(N).interval(0.95)", 30_000, 1.6),
    ("Gnedin('2/7').species(N).items()", 500, 1.5),
    ("Gnedin('2/7').species_seen(2, N).items()", 100, 1.4),
    ("DeMorgan(4, '5/3').species(N).items()", 200, 1.4),
    ("Rule.proportional(old=n_j + 1, new=1).species(N).items()", 200, 1.3),
    ("Rule.proportional(old=n_j**2, new=1).species(N).items()", 20, 1.1),
    ("GeneralizedGamma(2, '0.3').species(N).mean()", 400, 1.3),
    ("Ewens('11/7').species_seen(2, N).items()", 500, 1.5),
    ("Ewens('11/7').largest_block(N).items()", 80, 1.3),
    ("Ewens('11/7').numeric().largest_block(N).items()", 200, 1.3),
    ("Dirichlet(['1/2', '7/3']).count(0, N).cdf(N // 3)", 10_000, 2),
    ("Dirichlet([1, '1/2', 3, 7]).frequencies(N).items()", 25, 1.25),
    ("Multinomial([0.3, 0.7]).numeric(20).frequencies(N).items()", 10_000, 2),
    ("Paintbox([Fraction(i, 10**5) for i in range(300)]).eppf(range(1, N))", 7, 1.15),
    ("Ewens('11/7').abundances(N).items()", 35, 1.1),
    ("Ewens(theta).abundances(N).items()", 28, 1.1),
    ("Ewens('11/7').partitions(N).items()", 9, 1.1),
    ("Laplace(3).sequences(N).items()", 8, 1.1),
    ("PitmanYor(1, '1/3').given([9, 4, 2, 1, 1]).abundances(N).items()", 14, 1.15),
    ("PitmanYor(1, '1/3').abundances(N, N // 3).mean()[0]", 200, 1.5),
    ("Ewens(2).sample(N, seed=1)", 2_000_000, 2),
    ("Ewens(2).sample(100, N, seed=1)", 200_000, 2),
    ("Rule.from_function(hoppe).sample(N, seed=1)", 4000, 2),
    ("Rule.from_function(hoppe).predict([N, *[1] * 50])", 2000, 2),
    (f"{_LIMIT}.predict([N, 1])", 9000, 3),
    (f"{_PRIOR}.species(N).items()", 40, 1.5),
    (f"{_DIFFUSE}.species_seen(1, N).pmf(6)", 300, 2),
    (f"{_DIFFUSE}.largest_block(N).cdf(N // 4)", 300, 2),
    (f"{_DIFFUSE}.largest_block(N).mean()", 40, 1.5),
    ("PitmanYor(1, '1/2').species_seen(1, N).interval()", 2000, 2),
    ("Ewens(40).numeric().species_seen(1, N).items()", 500, 1.5),
    ("PitmanYor(1, '1/2').numeric().species_seen(1, N).items()", 500, 1.5),
    ("Gnedin(0.3).numeric(8).species(N).interval()", 10**6, 2),
    ("Multinomial([0.3, 0.7]).numeric(N).count(0, 10**14).cdf(3 * 10**13)", 300, 1.4),
    ("Multinomial([0.3, 0.7]).numeric(N).count(0, 10**8).cdf(3 * 10**7)", 400, 1.5),
    ("verify(Johnson(t, alpha), N, 'enumerate')", 11, 1.05),
    ("verify(PitmanYor(theta, sigma), N, 'classes')", 32, 1.1),
    ("verify(DeMorgan(4, '5/3'), N, 'classes')", 16, 1.15),
    ("verify(Rule.from_function(hoppe), N)", 12, 1.05),
    ("verify(Law(lambda x: Fraction(1, bell(x.n))), N)", 8, 1.1),
    ("set_partition_array(N)", 11, 1.05),
    ("bell(N)", 8000, 1.5),
    ("rarefaction(counts(N))", 1000, 1.5),
    ("slatkin_test(counts(300), draws=N, method='simulate', seed=1)", 200_000, 2),
]
_MOST_SECONDS = 30


def _measure(code, size, clock):
    """The estimates and the real use, each as shares of the limits."""
    asked, judge = [(0, 0, 0)], budget._excess

    def recorded(*estimates):
        asked.append(estimates)
        return judge(*estimates)

    def multiplied(*progression):
        found = multiply(*progression)
        lengths.append(found.bit_length())
        return found

    lengths, multiply = [0], special._progression_product
    budget._excess, special._progression_product = recorded, multiplied
    signal.alarm(_MOST_SECONDS)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    answer = eval(code, NAMES | {"N": size})
    seconds = time.process_time() - start
    used = 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
    bits, memory, steps = map(max, zip(*asked, strict=True))
    shares = {
        "digits": bits * 0.3 / limits.digits,
        "memory": memory / limits.memory,
        "steps": steps / limits.steps,
    }
    if isinstance(answer, sympy.Rational):
        lengths.append(answer.q.bit_length())
    return seconds, used, 0.3 * max(lengths), shares


def _row(size, seconds, used, digits, shares):
    nearest = max(shares, key=shares.get)
    real = max(seconds * 1e6 / limits.steps, used / limits.memory, digits / limits.digits)
    ratio = shares[nearest] / real
    verdict = f"{ratio:.2g}" + ("" if 0.2 <= ratio <= 5 else ", off")
    return f"{size:,} | {seconds:.1f} | {used / 1e6:.0f} | {nearest} | {verdict}"


def print_estimates(word):
    import_everything()
    print("\n| Job | N | Seconds | MB | Nearest limit | Estimate/real |\n" + "|---" * 6 + "|")
    for code, size, growth in (job for job in JOBS if word.lower() in job[0].lower()):
        found = None
        for _ in range(12):
            try:
                found = size, *run(partial(_measure, code, size), start="fork").answer
            except TooLarge:
                break
            if found[1] > 1 or found[2] > 2e8:
                break
            size = max(size + 1, round(size * growth))
        if found:
            print(f"| `{code}` | {_row(*found)} |", flush=True)
