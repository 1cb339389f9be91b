"""If all frequency vectors are equally likely, and all orders of each, Laplace's rule follows.

The counts are then Bose–Einstein. Source: Zabell (1992), sections 3.2 and 3.3. There are
C(N + t − 1, t − 1) frequency vectors, where the text we worked from has C(N + t − 1, t).
"""

from sympy import Sum, binomial, factorial, symbols

import exchangeable as ex
from exchangeable import t

size, own, others, j = symbols("N n_j m j", nonnegative=True, integer=True)


def vectors(size, t):
    return binomial(size + t - 1, t - 1)


# By induction on t: one more category leaves any j ≤ N observations to the first t.
assert vectors(size, 1) == 1
assert ex.prove_equal(Sum(vectors(j, t), (j, 0, size)), vectors(size, t + 1))


def postulate(own):
    """A sequence's probability, without the other categories' factorials, which cancel below."""
    orders = factorial(own + others) / factorial(own)
    return 1 / (vectors(own + others, t) * orders)


laplace = ex.Laplace(t).predict([own, others]).old[0]
assert ex.prove_equal(postulate(own + 1) / postulate(own), laplace)

print(f"The combination postulate gives Laplace's rule, {laplace} with m = N − n_j,")
print("for every N and t. A rule fixes its law, so Laplace's rule gives the postulate too.")
