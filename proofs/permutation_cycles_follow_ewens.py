"""The cycle counts of a uniform random permutation follow Ewens's formula with θ = 1.

Source: Zabell (1992), sections 5.4 and 5.5. Other θ weight a permutation by θ^cycles.
"""

from collections import Counter
from itertools import permutations

from sympy import Sum, cancel, rf
from sympy.combinatorics import Permutation

import exchangeable as ex
from exchangeable import k, n, theta

# A block of n_j elements can be made a cycle in (n_j − 1)! ways. So the permutations whose cycles
# are a given set partition weigh θ^k ∏ (n_j − 1)!, and all permutations together weigh (θ)_n.
assert ex.prove_equal(Sum(ex.stirling1(n, k) * theta**k, (k, 1, n)), rf(theta, n))
assert ex.prove_equal(ex.Gibbs(theta**k / rf(theta, n), 0), ex.Ewens(theta))

# A check on the counting, over all permutations of six.
cycles = Counter(ex.Abundances(Permutation(p).cycle_structure) for p in permutations(range(6)))
for a, count in cycles.items():
    assert cancel(ex.Ewens(theta).sampling_formula(a) - count * theta**a.k / rf(theta, 6)) == 0

print("Weighted by θ^cycles, the cycles of permutations follow Ewens(θ), for every n and θ.")
print("Uniform permutations are the case θ = 1.")
