"""Good's estimates of what has not been seen: Turing's, his identity, and his with Toulmin."""

from functools import lru_cache
from typing import Any

from flint import fmpq, fmpz_poly
from sympy import Expr

from exchangeable.inference.samples import nonempty
from exchangeable.inference.unseen.smoothing import SimpleGoodTuring, smoothed
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.inputs import to_count, to_integer, to_value
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, answer, to_digits
from exchangeable.numbers.signs import negative
from exchangeable.numbers.special import power
from exchangeable.numbers.values import Value, bit_size, is_zero, total, working
from exchangeable.partitions.abundances import Pairs

_ONE_PLUS_T = fmpz_poly([1, 1])


def good_turing(data: Any, r: int = 0) -> Expr:
    """Turing's estimate of the total frequency of the species seen r times: (r + 1)a_(r+1)/n.

    At r = 0 it is the chance that the next observation is a new species.
    """
    observed, r = nonempty(data), to_integer(r, "r")
    return to_sympy(fmpq((r + 1) * observed[r + 1], observed.n))


def simple_good_turing(
    data: Any, *, threshold: Any = "1.96", digits: int = DEFAULT_DIGITS
) -> SimpleGoodTuring:
    """Gale and Sampson's smoothed frequencies, for every count that occurs.

    Turing's estimate is used from r = 1 for as long as it differs from a fitted power law by more
    than `threshold` standard deviations, and the power law from there on.
    """
    deviations = to_value(threshold, "threshold")
    if not isinstance(deviations, fmpq) or deviations < 0:
        raise ValueError(f"threshold must be a rational of at least 0, got {brief(threshold)}")
    return smoothed(nonempty(data), deviations, to_digits(digits))


def good_identity(model: Any, r: Any, n: Any) -> Any:
    """The expected frequency of a species seen r times among n, by Good's identity.

    It is (r + 1)/(n + 1) · μ(r + 1, n + 1)/μ(r, n), where μ(r, n) is the model's mean of a_r.
    At r = 0 it is the total frequency of the species not seen, μ(1, n + 1)/(n + 1).
    """
    if not hasattr(model, "species_seen"):
        raise TypeError(f"model must be a model such as Ewens(theta), got {brief(model)}")
    r, size = to_integer(r, "r"), to_count(n, "n")
    if isinstance(size, int) and r > size:
        raise ValueError(f"r cannot exceed n, got r = {brief(r)} and n = {brief(n)}")
    n = to_sympy(size)
    after = model.species_seen(r + 1, n + 1).mean()
    before = model.species_seen(r, n).mean() if r else 1
    divisor = before.ball if isinstance(before, Real) else to_value(before, "a mean")
    if is_zero(divisor):
        raise ValueError(f"under this model no species is seen r = {r} times among n = {n}")
    if isinstance(after, Real):
        return after / before * (r + 1) / (n + 1)
    return answer(lambda: to_value(after, "a mean") / divisor * (r + 1) / (size + 1), None)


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
        require("This series in symbols", "Give the effort a value", steps=largest**2)
    elif digits is None:
        bits = largest * (bit_size(t) - 2)
        require("This exact series", "Ask for an enclosure instead, with digits=15", bits=bits)


def _require_transform(length: int, t: Value) -> None:
    steps = length**2 * bit_size(t) * (1 if isinstance(t, fmpq) else 1000) // 20
    require("This transform", "Use fewer terms", steps=steps)
