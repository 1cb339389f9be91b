"""Given the frequencies, an exchangeable sequence is uniform on their orders. With symmetric
categories, given the abundances, it is uniform on all sequences that have them.

Source: Zabell (1992), sections 3.1 and 4. By de Finetti's theorem it is enough to show this for
independent draws with unknown p, since a law that is free of p survives any mixing.
"""

from itertools import product

import sympy

import exchangeable as ex

p, q = sympy.symbols("p q", positive=True)
draws = ex.Multinomial([p, q, 1 - p - q])
symmetric = draws.symmetrized()

# The sequences with given frequencies are the reorderings of any one of them.
assert ex.prove(draws).exchangeable and ex.prove(symmetric).exchangeable


# Those with given abundances are its reorderings and renamings. Renaming keeps the number of
# orders, and two swaps generate every renaming. Each count is 0 or a symbol.
def renaming_changes_nothing(chance):
    counts = product(*[(0, c) for c in sympy.symbols("x y z", positive=True, integer=True)])
    return all(chance([x, y, z]) == chance([y, x, z]) == chance([x, z, y]) for x, y, z in counts)


assert renaming_changes_nothing(symmetric.counts_probability)
assert not renaming_changes_nothing(draws.counts_probability)
assert draws.sequence_probability([0]) - draws.sequence_probability([1]) == p - q

print("For t = 3 and every N and p, the frequencies are sufficient.")
print("The abundances are sufficient once the categories are symmetric, and not before.")
