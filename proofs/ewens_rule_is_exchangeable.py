"""Ewens's rule, n_j/(n + θ) and θ/(n + θ), is exchangeable and consistent.

Source: Zabell (1992), sections 5.1 and 5.4.
"""

import exchangeable as ex
from exchangeable import n, n_j, theta

rule = ex.Rule(old=n_j / (n + theta), new=theta / (n + theta))
enumerated, proved = ex.verify(rule, 10, method="enumerate"), ex.prove(rule)
assert enumerated and proved

print("Ewens's rule is exchangeable and consistent for every n and θ.")
