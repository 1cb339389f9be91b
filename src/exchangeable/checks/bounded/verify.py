"""`verify`: is a model a law on partitions, exchangeable and consistent, up to size n?"""

from exchangeable.checks.bounded.axioms import Axioms
from exchangeable.checks.bounded.enumeration import Enumeration
from exchangeable.checks.verdict import Report
from exchangeable.models.base.model import Model, require_model
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import exactly


def verify(model: Model, n: int, method: str = "auto") -> Report:
    """Check every size up to n, by multiplying the model's rule along each history.

    ``method="enumerate"`` visits every set partition. ``method="classes"`` extends one history of
    each class that the rule can tell apart. With symbols, a check holds identically in them.
    """
    model, n = require_model(model), to_integer(n, "n", least=1)
    with exactly():
        enumeration = Enumeration(model.definition.process(), n, method)
        axioms = Axioms(enumeration, model.definition.closed_form)
        axioms.run()
    return Report(
        repr(model),
        enumeration.covered("set partitions"),
        enumeration.method,
        **axioms.verdicts(),
        n=enumeration.n,
        set_partitions=enumeration.count,
    )
