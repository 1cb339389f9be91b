"""Kingman's paintbox gives exchangeable, consistent random partitions.

Source: Zabell (1992), section 5.2. The proof's swap is of two colours with any weights, so only
the sum to 1 depends on how many colours there are.
"""

import sympy

import exchangeable as ex

report = ex.prove(ex.Paintbox(sympy.symbols("p1:6", positive=True)))
assert report and len(report.assumptions) == 1

print("A paintbox is exchangeable and consistent for every n, with five colours and dust,")
print(f"for all frequencies with {report.assumptions[0]}.")
