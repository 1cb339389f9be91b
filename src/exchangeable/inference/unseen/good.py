"""Good's estimates of what has not been seen: Turing's, his identity, and his with Toulmin."""

from functools import lru_cache
from typing import Any

import sympy
from flint import fmpq, fmpz_poly
from sympy import Expr

from exchangeable.inference.samples import nonempty
from exchangeable.inference.unseen.smoothing import SimpleGoodTuring, smoothed
from exchangeable.numbers.answers import answer
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols, from_sympy, to_sympy
from exchangeable.numbers.inputs import to_count, to_integer, to_value
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, to_digits
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import power
from exchangeable.numbers.values import ONE, Value, bit_size, is_zero, total, working
from exchangeable.partitions.abundances import Pairs

_ONE_PLUS_T = fmpz_poly([1, 1])


def good_turing(data: Any, r: int = 0) -> Expr:
    r"""Turing's estimate of the total frequency of the species seen r times (Good 1953).

    $$(r + 1) \, a_{r+1} / n$$

    Args:
        data: Counts or `Abundances`.
        r: At 0 it is the chance that the next observation is a new species.

    Examples:
        >>> ex.good_turing([5, 2, 1, 1, 1])
        3/10
    """
    observed, r = nonempty(data), to_integer(r, "r")
    return to_sympy(fmpq((r + 1) * observed[r + 1], observed.n))


def simple_good_turing(
    data: Any, *, threshold: Any = "1.96", digits: int = DEFAULT_DIGITS
) -> SimpleGoodTuring:
    r"""Gale and Sampson's (1995) smoothed frequencies, for every count that occurs.

    $$r^* = r \, (1 + 1/r)^{b + 1}$$

    b is the slope of a line fitted to the abundances, on logarithmic scales.

    Args:
        data: Counts or `Abundances`.
        threshold: Turing's r* is used from r = 1 for as long as it differs from the line's by more
            than this many standard deviations.
        digits: How many digits to certify.

    Examples:
        >>> ex.simple_good_turing(ex.Abundances({1: 60, 2: 25, 3: 14, 4: 9, 15: 1}), digits=4).slope
        -2.534
    """
    deviations = to_value(threshold, "threshold")
    if not isinstance(deviations, fmpq) or deviations < 0:
        raise ValueError(f"threshold must be a rational of at least 0, got {brief(threshold)}")
    return smoothed(nonempty(data), deviations, to_digits(digits))


def good_identity(model: Any, r: Any, n: Any) -> Any:
    r"""The expected frequency of a species seen r times among n (Good 1953; McCullagh 2016, eq. 4).

    $$\frac{r + 1}{n + 1} \, \frac{\mathrm{E}_{n+1}\, a_{r+1}}{\mathrm{E}_n\, a_r}$$

    At r = 0 it is the total frequency of the species not seen, and there is no divisor E a_r.

    Args:
        model: Any exchangeable, consistent model.
        r: A count, or a symbol for one from 1 to n.
        n: The size of the sample, or a symbol.

    Examples:
        >>> ex.good_identity(ex.PitmanYor(theta, sigma), n_j, n)
        (n_j - sigma)/(n + theta)
    """
    if not hasattr(model, "species_seen"):
        raise TypeError(f"model must be a model such as Ewens(theta), got {brief(model)}")
    r, n = to_sympy(to_count(r, "r")), to_sympy(to_count(n, "n"))
    if (n - r).is_negative:
        raise ValueError(f"r cannot exceed n, got r = {brief(r)} and n = {brief(n)}")

    def mean(r: Expr, n: Expr) -> Value:
        found = model.species_seen(r, n).mean()
        if isinstance(found, Expr):  # Here r ≤ n, so the case in which it is not can go.
            cases = found.atoms(sympy.core.relational.Relational)
            found = found.xreplace({x: True for x in cases if _follows(x, n - r)})
        return to_value(found, "a mean")

    divisor = mean(r, n) if r else ONE
    if is_zero(divisor):
        raise ValueError(f"under this model no species is seen r = {r} times among n = {n}")
    scaled = mean(r + 1, n + 1) * from_sympy((r + 1) / (n + 1))
    if is_zero(divisor) is None and free_symbols(divisor):  # It holds an unevaluated sum.
        return to_sympy(scaled) / to_sympy(divisor)
    return answer(lambda: scaled / divisor, model.definition.digits)


def _follows(condition: Any, nonnegative: Expr) -> bool:
    weak = isinstance(condition, sympy.GreaterThan | sympy.LessThan)
    return weak and bool((condition.gts - condition.lts - nonnegative).is_nonnegative)


def good_toulmin(
    data: Any,
    effort: Any = 1,
    *,
    smooth: bool = True,
    terms: int | None = None,
    digits: int | None = None,
) -> Any:
    r"""The estimated number of new species in effort × n more observations.

    It is Good and Toulmin's (1956) series in the effort t, with Efron and Thisted's (1976) weights:

    $$\sum_{r=1}^{L} (-1)^{r+1} a_r t^r \, P\{\mathrm{Binomial}(L, 1/(1 + t)) \ge r\}.$$

    The length L depends on the rare species alone, and is such that the curve rises and is concave.

    Args:
        data: Counts or `Abundances`.
        effort: A number or a symbol.
        smooth: False gives the series without weights, in which every species counts.
        terms: Another length L. The curve may then fall.
        digits: Answer with a `Real`, where the exact value is too long.

    Examples:
        >>> data = ex.Abundances({1: 60, 2: 25, 3: 14, 4: 9, 15: 1})
        >>> ex.good_toulmin(data), ex.good_toulmin(data, smooth=False)
        (343/8, 41)
    """
    pairs, t = nonempty(data).items(), to_value(effort, "effort")
    if negative(t):
        raise ValueError(f"effort cannot be negative, got {brief(effort)}")
    if smooth not in (True, False):
        raise TypeError(f"smooth must be True or False, got {brief(smooth)}")
    if isinstance(effort, Real) and digits is None:
        digits = effort.digits
    if digits is not None:
        digits = to_digits(digits)
        if free_symbols(t):
            raise ValueError(f"digits needs a number for the effort, got {brief(effort)}")
    if not smooth:
        if terms is not None:
            raise ValueError(f"terms={brief(terms)} asks for smoothing: leave out smooth=False")
        _require_series(pairs[-1][0], t, digits)
        return answer(lambda: total((a if r % 2 else -a) * power(t, r) for r, a in pairs), digits)
    length = default_length(pairs) if terms is None else to_integer(terms, "terms", least=1)
    _require_transform(length, t)
    numerator = _numerator(pairs, length).coeffs()

    def transform() -> Value:
        x = working(t)
        return total(c * x**j for j, c in enumerate(numerator)) / (1 + x) ** length

    return answer(transform, digits)


def _numerator(pairs: Pairs, length: int) -> fmpz_poly:
    """The transform is N(t)/(1 + t)^L, where N is the series times (1 + t)^L, cut at degree L."""
    series = fmpz_poly()
    for r, a in pairs[:length]:
        if r <= length:
            series[r] = a if r % 2 else -a
    return series.mul_low(_ONE_PLUS_T**length, length + 1)


def default_length(pairs: Pairs) -> int:
    """The longest transform that is concave for all t > 0, as the expected curve is.

    Being bounded, it then never falls. Orlitsky, Suresh and Wu (2016) balance bias and variance at
    ½ log₂(n t²/(t − 1)) terms. The search starts there at t = 2, with a_1 for n, so that common
    species play no part. One term, a_1 t/(1 + t), is always concave.
    """
    singletons = pairs[0][1] if pairs[0][0] == 1 else 1
    longest = ((4 * singletons - 1).bit_length() + 1) // 2
    require("Choosing the transform", "Give terms=", steps=longest**4 // 10)
    return next(x for x in range(longest, 0, -1) if _is_concave(pairs[:x], x))


@lru_cache(maxsize=64)
def _is_concave(pairs: Pairs, length: int) -> bool:
    bend = _numerator(pairs, length)
    for exponent in (length, length + 1):
        bend = bend.derivative() * _ONE_PLUS_T - exponent * bend
    if bend.leading_coefficient() > 0:
        return False
    with working_precision(30):
        roots: Any = bend.complex_roots() if any(c > 0 for c in bend.coeffs()) else ()
    return not any(x.imag.is_zero() and x.real > 0 and times % 2 for x, times in roots)


def _require_series(largest: int, t: Value, digits: int | None) -> None:
    if not isinstance(t, fmpq) and digits is None:
        require("This series in symbols", "Give the effort a value", steps=largest**2 // 100)
    elif digits is None:
        bits = largest * (bit_size(t) - 2)
        require("This exact series", "Ask for an enclosure instead, with digits=15", bits=bits)


def _require_transform(length: int, t: Value) -> None:
    steps = length**2 * bit_size(t) * (1 if isinstance(t, fmpq) else 2000) // 500
    require("This transform", "Use fewer terms", steps=steps)
