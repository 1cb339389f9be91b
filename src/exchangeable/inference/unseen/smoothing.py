"""Simple Good–Turing smoothing (Gale and Sampson 1995)."""

from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq
from sympy import Expr

from exchangeable.display.tabular import Table
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_integer
from exchangeable.numbers.precision import bits_for, working_precision
from exchangeable.numbers.real import Real
from exchangeable.numbers.values import Value, as_value, enclose, total
from exchangeable.partitions.abundances import Abundances, Pairs


@dataclass(frozen=True, repr=False)
class SimpleGoodTuring:
    """Smoothed frequencies. With `unseen`, those of all the species seen add up to 1.

    Examples:
        >>> ex.simple_good_turing([5, 2, 1, 1, 1]).unseen
        3/10
    """

    abundances: Abundances
    unseen: Expr
    """The total frequency of the species not seen, a_1/n."""
    adjusted_counts: dict[int, Any]
    """r* for each count r that occurs: n times its probability."""
    probabilities: dict[int, Any]
    """The frequency of one species seen r times."""
    slope: Real | None
    """Of the line through the points (log r, log Z_r). None if there is only one point."""
    smoothed_from: int | None
    """The first count taken from the line. None if the line is unusable, so r* is ∝ r."""

    def probability(self, r: int) -> Any:
        """The frequency of one species seen r times.

        Args:
            r: A count that occurs, or 0 for all the species not seen together.

        Examples:
            >>> ex.simple_good_turing([3, 3]).probability(3)
            1/2
        """
        r = to_integer(r, "r")
        if r and r not in self.probabilities:
            raise ValueError(f"r must be 0 or a count that occurs in the data, got {r}")
        return self.probabilities[r] if r else self.unseen

    def table(self, **options: Any) -> Table:
        """A row for each count, rounded to six digits unless `digits` says otherwise.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> table = ex.simple_good_turing([5, 2, 1, 1, 1]).table()
        """
        rows: list[tuple[Any, ...]] = [(0, None, None, None, self.unseen)]
        for r, a in self.abundances.items():
            each = self.probabilities[r]
            rows.append((r, a, self.adjusted_counts[r], each, each * a))
        columns = ["count", "species", "adjusted count", "frequency of each", "total frequency"]
        return Table(columns, rows, **{"digits": 6, "stub": 2} | options)

    def __repr__(self) -> str:
        if self.slope is None or self.smoothed_from is None:
            how = "not smoothed, as no line of slope below -1 fits these data"
        else:
            how = f"smoothed from r = {self.smoothed_from}, slope {Real(self.slope, 4)}"
        return f"Simple Good-Turing: {how}\n{self.table()!r}"


def smoothed(observed: Abundances, threshold: fmpq, digits: int) -> SimpleGoodTuring:
    pairs, n = observed.items(), observed.n
    unseen = fmpq(observed[1], n)

    def shown(value: Value) -> Any:
        return Real.from_ball(value, digits) if isinstance(value, arb) else to_sympy(value)

    # Logarithms of neighbouring counts cancel, which costs bits in proportion to the size of n.
    with working_precision(bits_for(digits) + 4 * n.bit_length() + 64):
        slope = _slope(pairs) if len(pairs) > 1 else None
        # A flatter line would raise every count, and can rank a rarer species above a commoner.
        if slope is not None and slope < -1:
            adjusted, first = _adjusted_counts(pairs, slope, threshold)
        else:
            adjusted, first = {r: as_value(r) for r, _ in pairs}, None
        scale = (1 - unseen) / total(a * adjusted[r] for r, a in pairs)
        return SimpleGoodTuring(
            observed,
            to_sympy(unseen),
            {r: shown(count * scale * n) for r, count in adjusted.items()},
            {r: shown(count * scale) for r, count in adjusted.items()},
            None if slope is None else shown(slope),
            first,
        )


def _slope(pairs: Pairs) -> arb:
    """By least squares. Z_r spreads a_r over half the gap to the count on either side."""
    counts = [0, *(r for r, _ in pairs)]
    counts.append(2 * counts[-1] - counts[-2])
    spread = [fmpq(2 * a, counts[i + 2] - counts[i]) for i, (_, a) in enumerate(pairs)]
    xs = [arb(r).log() for r, _ in pairs]
    ys = [arb(z / spread[0]).log() for z in spread]
    centre = sum(xs, arb(0)) / len(xs)
    xs = [x - centre for x in xs]
    covariance = sum((x * y for x, y in zip(xs, ys, strict=True)), arb(0))
    return covariance / sum((x * x for x in xs), arb(0))


def _adjusted_counts(pairs: Pairs, slope: arb, threshold: fmpq) -> tuple[dict[int, Value], int]:
    """Each r*, and the first count at which it is the line's."""
    adjusted: dict[int, Value] = {r: r * arb(fmpq(r + 1, r)) ** (slope + 1) for r, _ in pairs}
    species = dict(pairs)
    for r, a in pairs:
        above = species.get(r + 1, 0)
        turing = fmpq((r + 1) * above, a)
        variance = turing * fmpq(r + 1, a) * fmpq(a + above, a)
        if not (above and enclose(turing - adjusted[r]) ** 2 > arb(variance * threshold**2)):
            break
        adjusted[r] = turing
    return adjusted, r
