"""Johnson's rule (n_j + α)/(n + tα) is exchangeable and consistent.

Source: Zabell (1992), sections 3.3 and 3.4.
"""

import exchangeable as ex
from exchangeable import alpha, t

johnson = ex.Johnson(t, alpha)
enumerated = ex.verify(johnson, 10, method="enumerate")
proved = ex.prove(johnson)
assert enumerated and proved

print("Johnson's rule is exchangeable and consistent for every n, t and α.")
