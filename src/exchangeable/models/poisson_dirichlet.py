"""Kingman's Poisson–Dirichlet law of ranked frequencies, and the paintboxes that it mixes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from exchangeable.histories.process import Dependence, EppfProcess
from exchangeable.models.base.definition import Definition
from exchangeable.models.base.model import Model
from exchangeable.models.derived import stick_breaking
from exchangeable.models.derived.largest_frequency import LargestFrequency
from exchangeable.models.derived.stick_breaking import Concentrated
from exchangeable.numbers.answers import answer
from exchangeable.numbers.inputs import to_count, to_integer
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import refine
from exchangeable.numbers.special import Count, power
from exchangeable.numbers.values import Value
from exchangeable.partitions.seen import Seen

Derived = TypeVar("Derived", bound=Concentrated)


class PoissonDirichlet(Concentrated):
    r"""Kingman's law (1975) of the ranked frequencies p_1 ≥ p_2 ≥ ... behind ``Ewens(theta)``.

    In order of appearance they are P_1, P_2, ..., each a Beta(1, θ) share of what is left:

    $$P_j = V_j \prod_{i < j} (1 - V_i)$$

    Args:
        theta: θ > 0.

    Examples:
        >>> ex.PoissonDirichlet(theta).power_sum_moment(2)
        1/(theta + 1)
    """

    def power_sum_moment(self, *orders: Any) -> Any:
        """E ∏ Σ_i p_i^r over the orders r. ``power_sum_moment(2)`` is the mean homozygosity.

        Args:
            orders: The powers r, one by one or as a list.

        Examples:
            >>> ex.PoissonDirichlet(1).power_sum_moment(2, 2)
            7/24
        """
        checked = _orders(orders, least=1)
        return answer(lambda: stick_breaking.power_sum_moment(self._theta, checked), self._digits)

    def size_biased_moment(self, *orders: Any) -> Any:
        """E P_1^r_1 P_2^r_2 ..., for the frequencies in order of appearance.

        Args:
            orders: The powers r_1, r_2, ..., one by one or as a list.

        Examples:
            >>> ex.PoissonDirichlet(1).size_biased_moment(1, 1)
            1/12
        """
        checked = _orders(orders, least=0)
        return answer(lambda: stick_breaking.broken_moment(self._theta, checked), self._digits)

    def size_biased_mean(self, j: Any) -> Any:
        """E P_j, the mean frequency of the j-th species to appear, counting from 1.

        Args:
            j: The place in order of appearance. It may be a symbol.

        Examples:
            >>> ex.PoissonDirichlet(1).size_biased_mean(3)
            1/8
        """
        place, theta = to_count(j, "j", least=1), self._theta
        return answer(lambda: power(theta / (theta + 1), place - 1) / (theta + 1), self._digits)

    def paintbox_mixture(self) -> PaintboxMixture:
        """The model that draws frequencies from this law and paints with them.

        Examples:
            >>> ex.PoissonDirichlet(1).paintbox_mixture().eppf([2, 1])
            1/6
        """
        return self._with_digits(PaintboxMixture(self.theta))

    def largest(self) -> LargestFrequency:
        """The law of the largest frequency p_1.

        Examples:
            >>> round(ex.PoissonDirichlet(1).largest().mean(), 6)
            0.62433
        """
        return self._with_digits(LargestFrequency(self.theta))

    def _with_digits(self, derived: Derived) -> Derived:
        return derived.numeric(self._asked_digits) if self._asked_digits else derived

    def sample(
        self, k: int, size: int | None = None, seed: Any = None, *, ranked: bool = True
    ) -> Any:
        """The k largest frequencies as floats, or with ``ranked=False`` the first k to appear.

        With `size` the array has one draw a row.

        Args:
            k: How many frequencies.
            size: The number of draws.
            seed: Anything that ``numpy.random.default_rng`` takes.
            ranked: Whether they are in decreasing order, or in order of appearance.

        Examples:
            >>> ex.PoissonDirichlet(1).sample(3, size=10, seed=1).shape
            (10, 3)
        """
        import numpy as np

        from exchangeable.sampling import sticks

        k, rows = to_integer(k, "k"), 1 if size is None else to_integer(size, "size")
        self._needs_numbers("sampling")
        theta = float(refine(lambda: self._theta))
        if not 1e-300 < theta < 1e300:
            raise ValueError(f"sampling in floats needs 1e-300 < theta < 1e300, got {brief(self)}")
        draw = sticks.largest_pieces if ranked else sticks.first_pieces
        pieces = draw(theta, k, rows, np.random.default_rng(seed))
        return pieces[0] if size is None else pieces


class PaintboxMixture(Concentrated, Model):
    """Paintboxes with Poisson–Dirichlet frequencies. Ewens's formula is not used.

    The j-th species is new with chance R_j, the frequency not yet seen, and recurs with chance
    P_j. So blocks of sizes n_j, in order of appearance, have probability E ∏ R_j P_j^(n_j − 1).
    """

    def _define(self) -> Definition:
        # The process sees the sizes in order, so that their symmetry is left to be checked.
        return Definition(lambda: EppfProcess(self._eppf, Dependence.ORDERED), exchangeable=True)

    def _eppf(self, sizes: Sequence[Count]) -> Value:
        return stick_breaking.broken_moment(self._theta, [size - 1 for size in sizes], fresh=1)

    def _probability(self, seen: Seen, summed: bool = False) -> Value:
        return self._eppf(seen.counts)

    def _call(self) -> str:
        return self._derived("paintbox_mixture")


def _orders(given: Sequence[Any], least: int) -> list[Count]:
    """Orders given one by one, or as one list."""
    if (
        len(given) == 1
        and isinstance(given[0], Iterable)
        and not isinstance(given[0], str | Mapping | set)
    ):
        given = list(given[0])
    return [to_count(order, "an order", least=least) for order in given]
