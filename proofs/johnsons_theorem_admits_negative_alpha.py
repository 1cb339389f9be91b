"""Up to a bounded N, Johnson's rule allows α = −m: drawing without replacement.

Source: Johnson's theorem in Zabell (1992), section 3.3, where N is unbounded, which forces α > 0.
The urn has m balls of each of t colours.
"""

from fractions import Fraction
from itertools import permutations

import exchangeable as ex


def johnson(t, alpha):
    def row(seen):
        return [Fraction(seen.count(i) + alpha) / (len(seen) + t * alpha) for i in range(t)]

    return ex.SequenceRule(t, row)


t, m = 3, 2
rule = johnson(t, -m)
report = ex.verify_sequences(rule, t * m)
assert report and report.sufficientness
orders = list(permutations([colour for colour in range(t) for _ in range(m)]))
for size in range(1, t * m + 1):
    for drawn in {order[:size] for order in orders}:
        share = Fraction(sum(order[:size] == drawn for order in orders), len(orders))
        assert rule.sequence_probability(drawn) == share
print(f"α = {-m} is the urn with {m} balls of each of {t} colours, up to N = {t * m}.")

# With α = −9/2, every sequence of up to 5 has a positive probability, and no urn need exist.
rule = johnson(t, Fraction(-9, 2))
assert ex.verify_sequences(rule, 5) and all(p > 0 for _, p in rule.sequences(5).items())
assert ex.verify_sequences(rule, 6).normalized.counterexample.values[0] < 0
print("α = -9/2 meets all of Johnson's hypotheses for 5 observations, and is negative at 6.")
print("The bound is part of the claim, because without one Johnson's theorem forces α > 0.")
