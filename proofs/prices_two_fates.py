"""A species of a paintbox is seen once only, or again and again without end.

Source: Zabell (1992), section 5.2, on Price. By exchangeability, the first species is seen r times
among n with probability r E(a_r)/n. Its count never falls, so the limit of that probability is the
chance that it is seen exactly r times in all.
"""

import sympy

import exchangeable as ex
from exchangeable import n

# Any two colours and dust, in proportion to x, y and 1.
x, y = sympy.symbols("x y", positive=True)
box = ex.Paintbox([x / (1 + x + y), y / (1 + x + y)])
assert ex.prove(box).exchangeable


def in_all(r):
    return ex.limit(r * box.species_seen(r, n).mean() / n, n, ex.oo)


returns = sympy.Symbol("j", positive=True, integer=True)
assert sympy.cancel(in_all(1) - box.dust) == 0
assert in_all(1 + returns) == 0

print("The chance that the first species never returns is the dust. From 1 on, the chance is 0")
print("for every number of returns, with two colours of any frequencies.")
