"""De Morgan's urn, with t species known in advance, is exchangeable and consistent.

Source: Zabell (1992), section 2.1. A known species has n_j + 1 balls, but one discovered on the
way has n_j, where the text we worked from has n_j + 1 for both.
"""

import exchangeable as ex
from exchangeable import t, theta

report = ex.prove(ex.DeMorgan(t, theta))
assert report and not report.assumptions

print("De Morgan's urn is exchangeable and consistent for every n, t and θ.")
print(report.certificate)
