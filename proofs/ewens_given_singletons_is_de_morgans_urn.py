"""Ewens's law, after t species have been seen once each, is De Morgan's urn.

Source: Zabell (1992), sections 2.1 and 5.4. Conditioning leaves a rule as it is, and adds the data
to its counts: t to n, and 1 to the n_j of each species in the data. Equal rules give equal laws.
"""

import sympy

import exchangeable as ex
from exchangeable import n, n_j, t, theta

ewens = ex.Ewens(theta)
old, new = (formula.subs(n, n + t) for formula in ewens.rule)

# The urn's rule is in a colour's first weight w: 1 for the t known species, and 0 for any other.
[urn] = ex.prove(ex.DeMorgan(t, theta)).certificate.rules
[w] = urn.old.free_symbols - {n_j, n, t, theta}
assert list(urn.kinds) == [(1, t)]
assert sympy.cancel(urn.old.subs(w, 1) - old.subs(n_j, n_j + 1)) == 0
assert sympy.cancel(urn.old.subs(w, 0) - old) == 0
assert sympy.cancel(urn.new - new) == 0

# A list has a definite length, so `given` itself is compared one t at a time.
for known in range(1, 6):
    assert ex.prove_equal(ewens.given([1] * known), ex.DeMorgan(known, theta))

print("Ewens(θ) given t singletons is DeMorgan(t, θ), with names kept, for every n, t and θ.")
