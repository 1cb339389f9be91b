"""As t → ∞ with tα = θ, Johnson's law on partitions tends to Ewens's, for every n.

Source: Zabell (1992), section 5.3, after Kingman. Each probability is a finite product of the
rule's values, so it is enough that the rule converges at every state.
"""

import exchangeable as ex
from exchangeable import t, theta

kingman = ex.limit(ex.Johnson(t, theta / t), t, ex.oo)
verdict = ex.prove_equal(kingman, ex.Ewens(theta))
assert verdict and not verdict.assumptions
print(f"The limit of Johnson(t, theta/t) and Ewens(theta) are {verdict}.")

before = ex.prove_equal(ex.Johnson(t, theta / t), ex.Ewens(theta))
assert before.counterexample.n == 2
print(f"At a finite t they are {before}.")
