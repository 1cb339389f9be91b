"""Under Ewens's law, Good's identity gives r/(n + θ), and θ/(n + θ) for the unseen species.

Source: McCullagh (2016), equation (4) and the expression that he says Good could have reached.
Good's identity is E(q_r) = (r + 1)/(n + 1) · μ(r + 1, n + 1)/μ(r, n), where μ(r, n) is the mean
number of species seen r times among n.
"""

import sympy

import exchangeable as ex
from exchangeable import n, theta

model = ex.Ewens(theta)
r = sympy.Symbol("r", positive=True, integer=True)
rest = sympy.Symbol("s", nonnegative=True, integer=True)


def mu(r, n):
    return model.species_seen(r, n).mean()


# Writing n as r + s keeps r ≤ n.
size = r + rest
assert ex.prove_equal((r + 1) / (size + 1) * mu(r + 1, size + 1) / mu(r, size), r / (size + theta))
assert ex.prove_equal(mu(1, n + 1) / (n + 1), theta / (n + theta))
assert ex.prove_equal(ex.good_identity(model, r, size), r / (size + theta))
assert ex.prove_equal(ex.good_identity(model, 0, n), theta / (n + theta))

print("Good's identity gives r/(n + θ), and θ/(n + θ) at r = 0, for every n, r ≤ n and θ.")
