"""What every law on numbers answers, finite or continuous, with the meanings of scipy.stats."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import sympy
from flint import fmpq

from exchangeable.numbers.inputs import to_value
from exchangeable.numbers.precision import bits_for, working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import Real

_BITS_FACTORED = 2000


class Summaries(ABC):
    """A law supplies `variance` and `_quantiles`, and the rest follows."""

    @abstractmethod
    def variance(self) -> Any:
        """The variance, as a SymPy expression or a `Real`."""

    @abstractmethod
    def _quantiles(self, *levels: fmpq) -> list[Any]:
        """For each level q in [0, 1], the least x of the support with P(X ≤ x) ≥ q."""

    def std(self) -> Any:
        r"""The standard deviation.

        $$\sqrt{\operatorname{Var} X}$$

        Examples:
            >>> ex.Ewens(1).species(3).std()
            sqrt(17)/6
        """
        variance = self.variance()
        if isinstance(variance, Real):
            with working_precision(bits_for(variance.digits) + 32):
                return Real(variance.ball.nonnegative_part().sqrt(), variance.digits)
        # SymPy would look for square factors, which takes minutes in a long number.
        long = variance.is_Rational and variance.q.bit_length() > _BITS_FACTORED
        return sympy.sqrt(variance, evaluate=not long)

    def quantile(self, q: Any) -> Any:
        r"""The least value at which the cdf reaches q, which is scipy's `ppf`.

        $$\min \{x : P(X \le x) \ge q\}$$

        Args:
            q: A probability, or a list of them. 0 and 1 give the ends of the support. A float
                is read to 15 digits.

        Examples:
            >>> ex.Ewens(2).species(100).quantile(0.9)
            12
        """
        if isinstance(q, Iterable) and not isinstance(q, str):
            return self._quantiles(*(_probability(level, "q") for level in q))
        return self._quantiles(_probability(q, "q"))[0]

    def median(self) -> Any:
        """The quantile at 1/2. Where several values halve the law, it is the least of them.

        Examples:
            >>> ex.Ewens(2).species(100).median()
            8
        """
        return self._quantiles(fmpq(1, 2))[0]

    def interval(self, level: Any = 0.95) -> tuple[Any, Any]:
        """The central interval: the quantiles at (1 − level)/2 and (1 + level)/2.

        Args:
            level: The least probability that the interval holds, ends included.

        Examples:
            >>> ex.Ewens(2).species(100).interval(0.95)
            (4, 13)
        """
        inside = _probability(level, "level")
        low, high = self._quantiles((1 - inside) / 2, (1 + inside) / 2)
        return low, high


def _probability(given: Any, name: str) -> fmpq:
    # A level is no parameter, so one computed in floats, as (1 - 0.95)/2 is, need not be refused.
    value = to_value(Decimal(f"{given:.15g}") if isinstance(given, float) else given, name)
    if not isinstance(value, fmpq) or not 0 <= value <= 1:
        raise ValueError(
            f"{name} must be a rational number from 0 to 1, such as 0.95, got {brief(given)}"
        )
    return value
