"""The Poisson–Dirichlet mixture of paintboxes has Ewens's sampling formula.

Source: Zabell (1992), section 5.4, after Kingman. The frequencies are taken in order of appearance,
where each is an independent Beta(1, θ) share of what is left.
"""

from sympy import Symbol, beta, factorial, rf

import exchangeable as ex
from exchangeable import k, n, theta

# Ewens's law gives a set partition the probability V(n, k) ∏ (n_j − 1)!.
V = theta**k / rf(theta, n)
assert ex.prove_equal(ex.Gibbs(V, 0), ex.Ewens(theta))

# By induction on the blocks. Suppose the first has a observations, and the k others have n.
# The first is painted with the share W, the others miss it, and they see a fresh copy of the law.
# So the first block multiplies the probability by E W^(a−1) (1 − W)^n, whatever the others are.
a = Symbol("a", positive=True, integer=True)
share = beta(a, theta + n) / beta(1, theta)
assert ex.prove_equal(share.subs(n, 0), V.subs({n: a, k: 1}) * factorial(a - 1))
assert ex.prove_equal(share * V, V.subs({n: n + a, k: k + 1}) * factorial(a - 1))

# The library's own average of paintboxes agrees.
assert ex.verify_equal(ex.PoissonDirichlet(theta).paintbox_mixture(), ex.Ewens(theta), 6)

print("The mean paintbox probability is Ewens's, for every n and θ.")
