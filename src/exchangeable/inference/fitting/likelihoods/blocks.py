"""The terms that the families' likelihoods share."""

from flint import arb

from exchangeable.inference.samples import Sample
from exchangeable.numbers.special import binomial, reciprocal_power_sum, rising
from exchangeable.numbers.values import Operand, enclose

_SHORT = 12


class Blocks:
    """The abundances, as they enter ∏ (1 + ν)(2 + ν)...(n_j − 1 + ν) over the species.

    ν is α for Johnson, −σ for Pitman–Yor and 0 for Ewens. The work grows with the number of
    distinct counts, and not with their size.
    """

    def __init__(self, sample: Sample) -> None:
        assert sample.abundances is not None
        self.pairs = sample.abundances.items()
        self._singles: list[tuple[int, int]] = []
        """Each factor i + ν in a short gap between counts, as i and how many species have it."""
        self.runs: list[tuple[int, int, int]] = []
        """Long gaps: the first factor, the length, and how many species have them."""
        first, species = 1, sample.k
        for r, a in self.pairs:
            if r - first > _SHORT:
                self.runs.append((first, r - first, species))
            else:
                self._singles += [(i, species) for i in range(first, r)]
            first, species = r, species - a

    def log_product(self, nu: arb) -> arb:
        terms = [a * log_rising(nu + first, length) for first, length, a in self.runs]
        return sum(terms + [(nu + i).log() * a for i, a in self._singles], arb(0))

    def reciprocals(self, nu: arb, order: int = 1) -> arb:
        """The sum of 1/factor**order. Order 1 is the derivative of `log_product`."""
        terms = [a * reciprocals(nu + first, length, order) for first, length, a in self.runs]
        terms += [a / ((nu + i) ** order if order > 1 else nu + i) for i, a in self._singles]
        return sum(terms, arb(0))

    def coincidences(self) -> int:
        """The ordered pairs of observations that are of one species."""
        return sum(a * r * (r - 1) for r, a in self.pairs)

    def log_symmetries(self) -> arb:
        """The log of ∏ r!^a_r a_r!."""
        return sum((a * log_factorial(r) + log_factorial(a) for r, a in self.pairs), arb(0))


def log_factorial(n: int) -> arb:
    return arb(n + 1).lgamma()


def log_rising(x: arb, n: int) -> arb:
    return x.rising(n).log()


def reciprocals(x: arb, n: int, order: int = 1) -> arb:
    """The sum of 1/(x + i)**order over i = 0, ..., n − 1."""
    if n <= _SHORT:
        return sum(((x + i) ** -order for i in range(n)), arb(0))
    return enclose(reciprocal_power_sum(x, n, order))


def expected_blocks(r: int, n: int, theta: Operand, sigma: Operand) -> arb:
    """E a_r under Pitman–Yor: the number of r-subsets times the chance that one is a block."""
    if r > n:
        return arb(0)
    inside, outside = rising(1 - sigma, r - 1), rising(theta + sigma, n - r)
    return enclose(binomial(n, r) * inside * outside / rising(theta + 1, n - 1))


def expected_block_count(n: int, theta: arb, sigma: arb) -> arb:
    """E k under Pitman–Yor, for σ ≠ 0."""
    growth = (theta + sigma + 1).rising(n - 1) / (theta + 1).rising(n - 1)
    return 1 + (theta + sigma) / sigma * (growth - 1)
