"""With t = 2, Johnson's postulate holds for a coin that is no Johnson rule.

Source: Johnson's theorem in Zabell (1992), section 3.3, which asks for t ≥ 3. The coin is biased
2:1, towards either side with equal probability.
"""

from fractions import Fraction

import sympy

import exchangeable as ex

half, third = Fraction(1, 2), Fraction(1, 3)
coin = ex.Mixture([(half, ex.Multinomial([p, 1 - p])) for p in (third, 1 - third)])

assert ex.prove(coin)

# With two categories, n_i and N fix both counts. So the postulate asks only for symmetry.
x, y = sympy.symbols("x y", nonnegative=True, integer=True)
heads, tails = coin.predict([x, y]).old[0], coin.predict([y, x]).old[1]
assert sympy.simplify(heads - tails) == 0 and heads.is_positive
print("The coin is exchangeable, and predicted from n_i and N alone, for every N.")

# One toss fixes α, and rules out independence. Johnson's rule with that α parts from the coin.
alpha = sympy.Symbol("alpha")
after_one = coin.predict([1, 0]).old[0]
assert after_one != half
[fixed] = sympy.solve((1 + alpha) / (1 + 2 * alpha) - after_one, alpha)
verdict = ex.prove_equal(coin, ex.Johnson(2, fixed))
assert (fixed, verdict.counterexample.n) == (4, 4)
print(f"Only α = {fixed} fits the second toss, and then the two are {verdict}.")
