"""Exact samplers for rational parameters, on NumPy arrays. They know nothing of models."""

from exchangeable.sampling.affine import affine_labels
from exchangeable.sampling.any_rule import walk
from exchangeable.sampling.choices import draw_indices
from exchangeable.sampling.labels import forget_names, seat
from exchangeable.sampling.urns import two_parameter_labels, urn_names

__all__ = [
    "affine_labels",
    "draw_indices",
    "forget_names",
    "seat",
    "two_parameter_labels",
    "urn_names",
    "walk",
]
