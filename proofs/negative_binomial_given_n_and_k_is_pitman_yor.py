"""The negative binomial series with −1 < ν < 0, given N and k, has Pitman–Yor's law given k.

The discount is σ = −ν, and neither θ nor η matters. The series is equation (1) of McCullagh
(2016). Its a_r are independent Poisson variables with means μ_r, so their probability is a constant
times ∏ μ_r^a_r/a_r!. Two laws agree given n and k if their ratio depends on nothing else.
"""

from sympy import Product, cancel, factorial, rf, symbols

import exchangeable as ex
from exchangeable import k, n, sigma, theta

c, eta = symbols("c eta", positive=True)
i, r = symbols("i r", positive=True, integer=True)
fisher, pitman_yor = ex.NegativeBinomialSeries(c, eta, -sigma), ex.PitmanYor(theta, sigma)

# Pitman–Yor's law is V(n, k) times (1 − σ)_(r−1) for each block. Summed over the set partitions
# with the abundances a, it is n! V(n, k) ∏ w_r^a_r/a_r!, where w_r is that factor over r!.
V = Product(theta + i * sigma, (i, 1, k - 1)) / rf(theta + 1, n - 1)
assert ex.prove_equal(pitman_yor, ex.Gibbs(V, sigma))
w = rf(1 - sigma, r - 1) / factorial(r)

# So the product of the means is μ_1^k η^(n−k) times that of the w_r.
assert ex.prove_equal(fisher.expected(r), fisher.expected(1) * eta ** (r - 1) * w)

# A check on the argument, at n = 6 and k = 3.
shapes = ([4, 1, 1], [3, 2, 1], [2, 2, 2])
assert len({cancel(fisher.probability(x) / pitman_yor.sampling_formula(x)) for x in shapes}) == 1

print("Given N = n and k, the series with ν = −σ has Pitman–Yor's law given k,")
print("for every n and k, identically in the parameters.")
