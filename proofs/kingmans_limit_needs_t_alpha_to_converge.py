"""As t → ∞, Johnson's law tends to Ewens's if tα → θ. At other rates it degenerates.

Source: Zabell (1992), sections 5.3 and 5.4. Each probability is a finite product of the rule's
values, so it is enough that the rule converges at every state.
"""

import sympy

import exchangeable as ex
from exchangeable import alpha, lam, n, n_j, oo, t, theta

# In h = 1/t and λ = tα the rule is continuous at (0, θ), so the path to that point cannot matter.
h = sympy.Symbol("h")
johnson, point = ex.Johnson(t, lam / t), {h: 0, lam: theta}
for before, after in zip(johnson.rule, ex.Ewens(theta).rule, strict=True):
    above, below = (x.subs(point) for x in sympy.fraction(sympy.cancel(before.subs(t, 1 / h))))
    assert below.is_nonzero and sympy.cancel(above / below - after) == 0

# Conversely, if the chance that two observations agree tends to 1/(1 + θ), then λ tends to θ.
assert sympy.cancel(johnson.eppf([2]) - (1 / t + (1 - 1 / t) / (1 + lam))) == 0
print("Johnson's law tends to Ewens's for every n if tα → θ in any way, and only then.")

assert ex.prove_equal(ex.limit(ex.Johnson(t, alpha), t, oo), ex.Rule(old=0, new=1))
assert ex.prove_equal(ex.limit(ex.Johnson(t, theta / t**2), t, oo), ex.Rule(old=n_j / n, new=0))
print("A fixed α gives all singletons, and α = θ/t² gives one block.")
