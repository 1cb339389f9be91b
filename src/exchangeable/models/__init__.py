"""The families, one a file. `base` holds what they subclass."""

from pkgutil import resolve_name

from exchangeable.models.base.model import Model

_DERIVED = {
    "given": "given:condition",
    "integrate": "integrated:Integrated",
    "sum_over": "summed:Summed",
    "symmetrized": "symmetrized:symmetrize",
}

# Derived models subclass `Model`, so it cannot import them. Each is loaded when it is first made.
Model._derivation = lambda method: resolve_name(f"{__name__}.derived.{_DERIVED[method]}")
