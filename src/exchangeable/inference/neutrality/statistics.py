"""The two measures of evenness that the neutrality tests order samples by.

Each is an integer that grows whenever an observation moves from a commoner allele to a rarer
one, and to which a singleton adds nothing.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np

Groups = Iterable[tuple[int, int]]
"""Pairs (r, a): a alleles of count r."""


class Evenness(ABC):
    @abstractmethod
    def of(self, groups: Groups) -> int:
        """The measure of a sample."""

    @abstractmethod
    def left(self, bound: int, r: int, a: int) -> int:
        """What the other alleles must reach, if these and they are to reach `bound`."""

    @abstractmethod
    def scores(self, counts: Any) -> Any:
        """Floats of one sign, one for each count, whose sum orders samples as the measure does."""


class Product(Evenness):
    """Slatkin's ∏ n_j."""

    def of(self, groups: Groups) -> int:
        return math.prod([r**a for r, a in groups])

    def left(self, bound: int, r: int, a: int) -> int:
        return int(-(-bound // r**a))

    def scores(self, counts: Any) -> Any:
        return np.log(counts, dtype=float)


class Mismatches(Evenness):
    """Watterson's −Σ n_j(n_j − 1), which is the number of unlike pairs up to a constant."""

    def of(self, groups: Groups) -> int:
        return sum([a * r * (1 - r) for r, a in groups])

    def left(self, bound: int, r: int, a: int) -> int:
        return bound - a * r * (1 - r)

    def scores(self, counts: Any) -> Any:
        return counts * (1.0 - counts)
