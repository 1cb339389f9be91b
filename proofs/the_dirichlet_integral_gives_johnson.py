"""Independent draws with a symmetric Dirichlet prior follow Johnson's rule.

Source: Zabell (1992), sections 3.1 to 3.4. By symmetry it is enough to predict the first category.
Write p = (u, (1 − u)q), where q is a distribution on the other t − 1. The density and the
likelihood are then each a function of u times one of q, and the integral over q cancels.
"""

import sympy

import exchangeable as ex
from exchangeable import alpha

u, v = sympy.symbols("u v", positive=True)
x, y = sympy.symbols("x y", nonnegative=True, integer=True)
t = sympy.Symbol("s", positive=True, integer=True) + 1


def density(u, t):
    """The part of ∏ p_i^(α − 1) that is in u, with the Jacobian (1 − u)^(t − 2)."""
    return u ** (alpha - 1) * (1 - u) ** sympy.expand((t - 1) * (alpha - 1) + t - 2)


# The first category has been seen x times, and all the others y times.
coin = ex.Multinomial([u, 1 - u]).integrate(u, density(u, t), (0, 1))
assert sympy.cancel(coin.predict([x, y]).old[0] - (x + alpha) / (x + y + t * alpha)) == 0

# A check on the argument, by the whole integral for one sample at t = 3.
die = ex.Multinomial([u, (1 - u) * v, (1 - u) * (1 - v)])
die = die.integrate(u, density(u, 3), (0, 1)).integrate(v, density(v, 2), (0, 1))
integral, johnson = (model.predict([3, 1, 0]).old for model in (die, ex.Johnson(3, alpha)))
assert all(sympy.cancel(a - b) == 0 for a, b in zip(integral, johnson, strict=True))

print("The integral predicts (n_j + α)/(N + tα), for every N, t ≥ 2 and α.")
