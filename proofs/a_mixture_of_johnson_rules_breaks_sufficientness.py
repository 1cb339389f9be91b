"""A mixture of Johnson rules is partition exchangeable, but n_i and N do not fix its prediction.

Source: Zabell (1992), section 4.
"""

from itertools import product

import sympy

import exchangeable as ex

w, a, b = sympy.symbols("w a b", positive=True)
mixture = ex.Mixture([(w, ex.Johnson(3, a)), (1 - w, ex.Johnson(3, b))])
assert ex.prove(mixture)

# Each count is 0 or a symbol. Two swaps generate every renaming of three categories.
chance = mixture.counts_probability
for x, y, z in product(*[(0, c) for c in sympy.symbols("x y z", positive=True, integer=True)]):
    assert chance([x, y, z]) == chance([y, x, z]) == chance([x, z, y])
print("For t = 3 and every N, a mixture of two Johnson rules is partition exchangeable.")

gap = mixture.predict([0, 2, 0]).old[0] - mixture.predict([0, 1, 1]).old[0]
numerator, _ = sympy.fraction(sympy.factor(gap))
assert sympy.cancel(numerator / (w * (1 - w) * (a - b) ** 2)).is_nonzero
print("It predicts the first category differently after (0, 2, 0) and after (0, 1, 1),")
print("unless a weight is 0 or the two rules are one.")
