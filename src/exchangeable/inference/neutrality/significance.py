"""Tests of whether allele counts fit Ewens's law: Watterson's, Slatkin's, and Fu's Fs."""

import math
import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.closed_forms.given_species import homozygosity_moments
from exchangeable.closed_forms.stirling_contour import log_odds_of_at_least
from exchangeable.display.tabular import Table
from exchangeable.inference.neutrality.exact import (
    OutOfSteps,
    estimated_steps,
    probability_of_reaching,
)
from exchangeable.inference.neutrality.simulation import compare_draws
from exchangeable.inference.neutrality.statistics import Evenness, Mismatches, Product
from exchangeable.inference.samples import nonempty, to_sample
from exchangeable.models.ewens import Ewens
from exchangeable.numbers.answers import answers
from exchangeable.numbers.budget import TooLarge, limits, require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.inputs import to_integer, to_value
from exchangeable.numbers.precision import bits_for
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, refine, to_digits
from exchangeable.numbers.rounding import decimal_text, round_rational
from exchangeable.numbers.values import Value, enclose
from exchangeable.partitions.abundances import Abundances
from exchangeable.sampling.given_species import sampler_for

Alternative = Literal["even", "uneven"]
Method = Literal["auto", "exact", "simulate"]

_QUICK_SEARCH_STEPS = 2_000_000
_QUICK_SIMULATION_STEPS = 5_000_000
_USUAL_DRAWS, _FEWEST_DRAWS = 100_000, 100
_LARGEST_EXACT = 800
"""Beyond this n, an exact variance has too many digits for Python to print."""
_SIMULATE = 'Use method="simulate"'


@dataclass(frozen=True, repr=False)
class NeutralityTest:
    """The chance, under Ewens's law given n and k, of counts at least as even as the data.

    With the alternative "uneven", it is the chance of counts at least as uneven.

    Examples:
        >>> result = ex.slatkin_test([4, 3, 3])
        >>> result.statistic, result.p_value, result.exact
        (36, 56/1303, True)
    """

    name: str
    n: int
    k: int
    statistic: Expr
    alternative: Alternative
    p_value: Any
    """A SymPy rational if `exact`, and otherwise a float."""
    standard_error: float = 0.0
    draws: int | None = None
    seed: int | None = None
    """Giving this seed and these draws repeats the simulation."""

    @property
    def exact(self) -> bool:
        """Whether the p-value is exact, and not simulated."""
        return self.draws is None

    def _statistics(self) -> dict[str, Any]:
        return {"statistic": self.statistic}

    def table(self, **options: Any) -> Table:
        """One row, rounded to six digits, or three if simulated, unless `digits` is given.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> table = ex.slatkin_test([4, 3, 3]).table()
        """
        row = {
            "test": self.name,
            "n": self.n,
            "k": self.k,
            "alternative": self.alternative,
            **self._statistics(),
            "p-value": self.p_value,
            "exact": self.exact,
        }
        if not self.exact:
            row |= {"standard error": self.standard_error, "draws": self.draws}
        shown = {"digits": 6 if self.exact else 3, "stub": 1}
        return Table(list(row), [list(row.values())], **shown | options)

    def __repr__(self) -> str:
        if self.exact:
            p = self.p_value
            shown = p if p.q < 1000 else decimal_text(round_rational(fmpq(p.p, p.q), 6))
            outcome = f"{shown} (exact)"
        else:
            places = 1 - math.floor(math.log10(self.standard_error))
            p, error = (f"{x:.{places}f}" for x in (self.p_value, self.standard_error))
            outcome = f"{p} (simulated: standard error {error}, {self.draws:,} draws)"
        return (
            f"{self.name}'s test, n = {self.n}, k = {self.k}: "
            f"P(at least as {self.alternative}) = {outcome}"
        )


class WattersonTest(NeutralityTest):
    """A `NeutralityTest`, with the moments of the homozygosity F given n and k.

    They are never simulated. Up to n = 800 they are rationals, and beyond that `Real`s.

    Examples:
        >>> result = ex.watterson_test([4, 3, 3])
        >>> result.expected, f"{result.deviate:.3f}"
        (79913/162875, '-1.488')
    """

    @cached_property
    def _moments(self) -> list[Any]:
        digits = None if self.n <= _LARGEST_EXACT else DEFAULT_DIGITS
        if self.k == 1 or self.n - self.k <= 1:
            return [self.statistic, sympy.S.Zero]
        return answers(lambda: homozygosity_moments(self.n, self.k), digits)

    @property
    def expected(self) -> Any:
        """The mean of F."""
        return self._moments[0]

    @property
    def variance(self) -> Any:
        """The variance of F."""
        return self._moments[1]

    @property
    def deviate(self) -> Real | None:
        """(F − `expected`)/√`variance`, the normalized deviate F_nd. None if F cannot vary."""
        if self.variance == 0:
            return None
        return Real(-self.expected + self.statistic) / Real(self.variance).sqrt()

    def _statistics(self) -> dict[str, Any]:
        names = ("statistic", "expected", "variance", "deviate")
        return {name: getattr(self, name) for name in names}


def watterson_test(
    data: Any,
    *,
    alternative: Alternative = "even",
    method: Method = "auto",
    draws: int | None = None,
    seed: int | None = None,
) -> WattersonTest:
    r"""Watterson's (1978) test of the homozygosity, under Ewens's law given n and k.

    $$F = \sum_j (n_j/n)^2, \qquad p = P(F \le \text{observed} \mid n, k)$$

    Args:
        data: The count of each allele, or `Abundances`.
        alternative: "uneven" gives the other tail, P(F ≥ observed).
        method: "exact", "simulate", or "auto", which is exact where that is quick.
        draws: For a simulation. By default 100,000, or fewer where they are slow.
        seed: For a simulation. By default it is random, and kept in the result.

    Examples:
        >>> ex.watterson_test([4, 3, 3])
        Watterson's test, n = 10, k = 3: P(at least as even) = 0.0429777 (exact)
    """
    observed = nonempty(data)
    statistic = to_sympy(fmpq(sum(a * r * r for r, a in observed.items()), observed.n**2))
    outcome = _test(Mismatches(), observed, alternative, method, draws, seed)
    return WattersonTest("Watterson", observed.n, observed.k, statistic, alternative, *outcome)


def slatkin_test(
    data: Any,
    *,
    alternative: Alternative = "even",
    method: Method = "auto",
    draws: int | None = None,
    seed: int | None = None,
) -> NeutralityTest:
    r"""Slatkin's (1994) test: the chance of an ordered list of counts no more probable than this.

    $$p = P\Bigl(\prod_j n_j \ge \text{observed} \Bigm| n, k\Bigr)$$

    Args:
        data: The count of each allele, or `Abundances`.
        alternative: "uneven" gives the other tail.
        method: As for `watterson_test`.
        draws: As for `watterson_test`.
        seed: As for `watterson_test`.

    Examples:
        >>> ex.slatkin_test([52, 9, 8, 4, 4, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1])
        Slatkin's test, n = 89, k = 15: P(at least as even) = 0.990330 (exact)
    """
    observed = nonempty(data)
    bits = sum(a * (r - 1).bit_length() for r, a in observed.items())
    require("The product of these counts", "Test a subsample", bits=bits)
    statistic = to_sympy(Product().of(observed.items()))
    outcome = _test(Product(), observed, alternative, method, draws, seed)
    return NeutralityTest("Slatkin", observed.n, observed.k, statistic, alternative, *outcome)


def _test(
    evenness: Evenness,
    observed: Abundances,
    alternative: Alternative,
    method: Method,
    draws: int | None,
    seed: int | None,
) -> tuple[Any, ...]:
    """The p-value, and for a simulation its standard error, draws and seed."""
    _require_choice("alternative", alternative, Alternative)
    _require_choice("method", method, Method)
    draws = None if draws is None else to_integer(draws, "draws", least=1)
    seed = secrets.randbits(32) if seed is None else to_integer(seed, "seed")
    n, k = observed.n, observed.k
    if k == 1 or n - k <= 1:
        return (sympy.S.One,)  # No other sample has this n and k.
    if method != "simulate":
        p_value = _exact_p_value(evenness, observed, alternative, insist=method == "exact")
        if p_value is not None:
            return (to_sympy(p_value),)
    sampler = sampler_for(n, k, draws or _USUAL_DRAWS)
    if draws is None:
        draws = _USUAL_DRAWS
        while draws > _FEWEST_DRAWS and draws * sampler.steps > _QUICK_SIMULATION_STEPS:
            draws //= 10
    steps = min(draws, 10**30) * sampler.steps
    require("One simulated sample", "Test a subsample", memory=sampler.memory)
    require("This simulation", "Ask for fewer draws, or test a subsample", steps=steps)
    signs = compare_draws(evenness, observed, sampler, draws, seed)
    hits = signs[0] + signs[1 if alternative == "even" else -1]
    # The data count as one more draw, so neither the p-value nor its error is ever zero.
    share = (hits + 1) / (draws + 2)
    error = math.sqrt(share * (1 - share) / draws)
    return (hits + 1) / (draws + 1), error, draws, seed


def _require_choice(name: str, given: Any, choices: Any) -> None:
    if given not in get_args(choices):
        listed = ", ".join(map(repr, get_args(choices)))
        raise ValueError(f"{name} must be one of {listed}, got {brief(given)}")


def _exact_p_value(
    evenness: Evenness, observed: Abundances, alternative: Alternative, *, insist: bool
) -> fmpq | None:
    """None if the search is not quick, unless the user insists on it."""
    n, k = observed.n, observed.k

    def search(steps: int) -> fmpq | None:
        measure = evenness.of(observed.items())
        try:
            if alternative == "even":
                return probability_of_reaching(evenness, measure, n, k, steps)
            return 1 - probability_of_reaching(evenness, measure + 1, n, k, steps)
        except OutOfSteps:
            return None

    # Extreme samples are quick at any size, so even a search that looks hopeless gets a try.
    typical = estimated_steps(n, k)
    hopeless = typical > 2 * _QUICK_SEARCH_STEPS
    p_value = search(_QUICK_SEARCH_STEPS // (10 if hopeless else 1))
    if p_value is not None or not insist:
        return p_value
    require("This exact test", _SIMULATE, steps=typical)
    if (p_value := search(limits.steps)) is None:
        raise TooLarge(f"This exact test needs more than ex.limits allows. {_SIMULATE}.")
    return p_value


def fu_fs(
    data: Any = None,
    *,
    n: int | None = None,
    k: int | None = None,
    theta: Any,
    digits: int = DEFAULT_DIGITS,
) -> Any:
    r"""Fu's (1997) Fs: the log-odds of at least k alleles among n, under `Ewens(theta)`.

    $$F_S = \log \frac{P(K_n \ge k)}{P(K_n < k)}$$

    It is a `Real`, however small either tail is; `oo` at k = 1; and a formula in a symbolic θ.

    Args:
        data: The count of each allele. Or give `n` and `k`.
        n: The number of sequences.
        k: The number of alleles.
        theta: Fu takes the mean number of pairwise differences.
        digits: How many digits to certify.

    Examples:
        >>> ex.fu_fs(n=25, k=20, theta=9.39, digits=8), ex.fu_fs(n=3, k=3, theta=theta)
        (-6.8294578, log(theta**2/(3*theta + 2)))
    """
    sample, model, digits = to_sample(data, n, k), Ewens(theta), to_digits(digits)
    n, k, value = sample.n, sample.k, to_value(theta, "theta")
    if k == 1:
        return sympy.oo

    def exact_odds() -> Value:
        return 1 / to_value(model.species(n).cdf(k - 1), "the chance of fewer alleles") - 1

    if model.free_symbols:
        return sympy.log(to_sympy(exact_odds()))
    bits = bits_for(digits) + 3 * n.bit_length()
    require("Fu's Fs", "Ask for fewer digits, or use a smaller n", steps=bits**3 // 10_000)
    found = refine(
        lambda: log_odds_of_at_least(k - 1, 1, n - 1, enclose(value)), digits, exact=False
    )
    if 0 in found and not isinstance(theta, Real):
        return refine(lambda: enclose(exact_odds()).log(), digits)
    return found
