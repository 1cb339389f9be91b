"""The families, one a file. `base` holds what they subclass."""

from exchangeable.models.base.model import Model
from exchangeable.models.derived.given import condition
from exchangeable.models.derived.integrated import Integrated
from exchangeable.models.derived.summed import Summed
from exchangeable.models.derived.symmetrized import symmetrize

# Derived models subclass `Model`, so it cannot import them.
Model._derivations.update(
    given=condition, integrate=Integrated, sum_over=Summed, symmetrized=symmetrize
)
