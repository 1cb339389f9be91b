"""With one face favoured, and nobody knowing which, a prediction depends on the other counts.

Source: Zabell (1992), section 4. The favoured face's chance is uniform on (1/6, 1). Face 1 has
come up 20 times in 100 in both samples, but it leads in one and trails in the other.
"""

import sympy

import exchangeable as ex

p = sympy.Symbol("p", positive=True)
die = ex.Multinomial([p, *[(1 - p) / 5] * 5]).integrate(p, 1, ("1/6", 1)).symmetrized()
leading = die.predict([20, 16, 16, 16, 16, 16]).old[0]
trailing = die.predict([20, 40, 10, 15, 10, 5]).old[0]
assert trailing < sympy.Rational(1, 6) < leading

print(f"For the paper's two samples, face 1 is predicted at {ex.Real(leading, 6)} when it leads,")
print(f"and at {ex.Real(trailing, 6)} when it trails. Both are rounded from exact rationals.")
