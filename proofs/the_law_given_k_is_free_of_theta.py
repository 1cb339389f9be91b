"""Under Ewens's and Pitman and Yor's laws, the abundances given k do not depend on θ.

Source: Zabell (1992), section 5.4, for Ewens's law. So k is sufficient for θ.
"""

from sympy import Product, Symbol, rf

import exchangeable as ex
from exchangeable import k, n, sigma, theta

i = Symbol("i", integer=True)
for model, discount in ((ex.Ewens(theta), 0), (ex.PitmanYor(theta, sigma), sigma)):
    # A set partition has probability V(n, k) ∏ (1 − σ)_(n_j − 1), and θ is in V alone.
    V = Product(theta + i * discount, (i, 1, k - 1)) / rf(theta + 1, n - 1)
    assert ex.prove_equal(model, ex.Gibbs(V, discount))
    # The chance of k blocks has the same factor, so it cancels.
    assert ex.prove_equal(model.species(n).pmf(k), V * ex.stirling(n, k, discount))

print("Given k, a set partition has probability ∏ (1 − σ)_(n_j − 1)/S(n, k, σ), free of θ,")
print("for every n, k and σ. Ewens's law is σ = 0.")
