"""What a fit needs to know about a family's likelihood."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeAlias

from flint import arb

from exchangeable.inference.fitting.likelihoods.blocks import Blocks
from exchangeable.inference.samples import Earlier, Sample
from exchangeable.numbers.printing import brief
from exchangeable.numbers.roots import Range

Point: TypeAlias = tuple[arb, ...]
"""Parameter values, in whichever coordinates the family computes best."""

Ranges: TypeAlias = dict[str, Range]
POSITIVE, UNIT, ABOVE_MINUS_ONE = Range(arb(0)), Range(arb(0), arb(1)), Range(arb(-1))


def grouped(count: int) -> str:
    return f"{count:,}" if count < 10**30 else brief(count)


class Maximum(NamedTuple):
    point: Point
    boundary: str | None = None


class Likelihood(ABC):
    """Every method computes at the working precision, and may raise `Imprecise`."""

    family: ClassVar[str]
    ranges: ClassVar[Ranges]
    """The parameters, in the order of the model's constructor."""
    extends: ClassVar[tuple[type["Likelihood"], str] | None] = None
    """The family that this one becomes when the named parameter is 0."""

    earlier = Earlier()

    def __init__(self, sample: Sample) -> None:
        self.sample, self.n, self.k = sample, sample.n, sample.k

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.sample)

    def guard_bits(self) -> int:
        """What cancellation usually costs."""
        return 40 + 3 * self.n.bit_length()

    def steps(self, bits: int) -> int:
        """The work of finding the maximum, which gamma functions of long numbers dominate."""
        return bits**2 * (2 + len(self.blocks.runs)) // 400

    def description(self) -> str:
        return f"{grouped(self.k)} species among {grouped(self.n)} observations"

    def statistics(self) -> Hashable:
        """What the likelihood depends on. Two fits that agree in this have equal estimates."""
        return self.sample.abundances

    def identifies_parameters(self) -> bool:
        """False where a whole curve of parameter values shares the maximum."""
        return True

    def largest_count(self) -> int | None:
        """The largest count that the family can produce, if there is one."""
        return self.n

    def is_global(self, point: Point) -> bool:
        """Whether the maximum is proved to be the highest. It is for a unimodal family."""
        return True

    @abstractmethod
    def maximum(self) -> Maximum: ...

    def estimate(self, name: str, point: Point) -> arb:
        return point[list(self.ranges).index(name)]

    @abstractmethod
    def height(self, point: Point) -> arb:
        """The log-likelihood without the terms that are free of the parameters."""

    @abstractmethod
    def log_likelihood(self, point: Point) -> arb:
        """The log of the probability of the abundances."""

    @abstractmethod
    def variance(self, name: str, point: Point) -> arb:
        """From the inverse of the observed information, at an interior maximum."""

    def best_at(self, name: str, position: arb) -> Point:
        """The highest point with one parameter held at this position in its range."""
        return (self.ranges[name].value(position),)

    @abstractmethod
    def slope(self, name: str, point: Point) -> arb:
        """The derivative of the height by a parameter's position, at a point from `best_at`."""

    @abstractmethod
    def end_height(self, name: str, upper: bool) -> arb | None:
        """The limit of the profile at one end of a parameter's range. None stands for −∞."""

    @abstractmethod
    def expected(self, r: int, point: Point) -> arb:
        """The expected number of species seen r times."""

    def expected_species(self, point: Point) -> arb:
        """At the maximum. Where k is a sufficient statistic, its expectation there is k."""
        return arb(self.k)

    @abstractmethod
    def model(self, *estimates: Any) -> Any:
        """The fitted model, from the estimates as users see them."""
