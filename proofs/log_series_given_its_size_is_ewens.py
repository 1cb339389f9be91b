"""Given N = n, the abundances of Fisher's log-series follow Ewens's formula, whatever η is.

Source: McCullagh (2016), "Two early contributions to the Ewens saga". The a_r are independent
Poisson variables with means μ_r, so their probability is a constant times ∏ μ_r^a_r/a_r!.
"""

from sympy import Symbol, cancel, factorial, rf

import exchangeable as ex
from exchangeable import k, n, theta

eta, r = Symbol("eta", positive=True), Symbol("r", positive=True, integer=True)
fisher, ewens = ex.LogSeries(theta, eta), ex.Ewens(theta)

# Ewens's law has the factor θ (r − 1)! for each block. Summed over the set partitions with the
# abundances a, it is n!/(θ)_n ∏ w_r^a_r/a_r!, where w_r is that factor over r!.
assert ex.prove_equal(ewens, ex.Gibbs(theta**k / rf(theta, n), 0))
w = theta * factorial(r - 1) / factorial(r)

# The powers of η multiply to η^n. So at each n the two are proportional, and Ewens's sums to 1.
assert ex.prove_equal(fisher.expected(r), eta**r * w)
assert ex.prove(ewens).normalized

# A check on the argument, by dividing each Poisson probability by their sum.
joint = {shape: fisher.probability(shape) for shape in ex.integer_partitions(5)}
for shape, probability in joint.items():
    assert cancel(probability / sum(joint.values()) - ewens.sampling_formula(shape)) == 0

print("The log-series given N = n is Ewens's law, for every n, θ and η.")
