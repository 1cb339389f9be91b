"""Ewens's rule gives the formula n!/θ(θ + 1)...(θ + n − 1) ∏ (θ/r)^a_r/a_r!, and conversely.

Source: Zabell (1992), section 5.4. The formula itself is missing in the text we worked from.
There are n!/∏ r!^a_r a_r! set partitions with a_r blocks of size r. So for an exchangeable law,
the formula says that each has probability θ^k/(θ)_n ∏ (n_j − 1)!.
"""

from sympy import cancel, factorial, prod, rf

import exchangeable as ex
from exchangeable import k, n, n_j, theta

rule = ex.Rule(old=n_j / (n + theta), new=theta / (n + theta))
formula = ex.Gibbs(theta**k / rf(theta, n), 0)

# The proof is an induction: each observation multiplies the formula by the rule's value.
assert ex.prove_equal(rule, formula) and ex.prove(rule)
assert formula.rule == rule.rule

# A check on the count of set partitions.
for a, p in formula.abundances(6).items():
    blocks = prod((theta / r) ** a_r / factorial(a_r) for r, a_r in a.items())
    assert cancel(p - factorial(6) / rf(theta, 6) * blocks) == 0

print("The rule's products sum to Ewens's formula, and the formula's conditional probabilities")
print("are the rule, for every n and θ.")
