"""Good's estimates of what has not been seen: Turing's, his identity, and his with Toulmin."""

from typing import Any

import sympy
from flint import fmpq
from sympy import Expr

from exchangeable.inference.unseen.smoothing import SimpleGoodTuring, smoothed
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import free_symbols, to_sympy
from exchangeable.numbers.inputs import to_count, to_expression, to_integer, to_value
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import DEFAULT_DIGITS, Real, answer, to_digits
from exchangeable.numbers.special import power
from exchangeable.numbers.values import ONE, Value, as_value, bit_size, is_zero, total, working
from exchangeable.partitions.abundances import Abundances, Pairs


def nonempty(data: Any) -> Abundances:
    """The abundances of data that must hold at least one observation."""
    observed = Abundances.from_counts(data)
    if not observed.n:
        raise ValueError(f"data must have a positive count, got {brief(data)}")
    return observed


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
    smooth: bool | None = None,
    terms: int | None = None,
    digits: int | None = None,
) -> Any:
    """The estimated number of new species in effort × n more observations.

    Up to effort t = 1 it is the series a_1 t − a_2 t² + a_3 t³ − ..., which is unbiased. Beyond,
    that series diverges, and the default is its Euler transform (Efron and Thisted). Where sparse
    data put the result outside 0 to t × n, the default is the longest transform that lies inside.
    With `smooth` or `terms` the formula's value is left as it is.

    smooth
        True or False chooses the transform or the series at any effort.
    terms
        The length of the transform. By default ⌈½ log₂(n t²/(t − 1))⌉, with t = 2 in place
        of an effort up to 1.
    digits
        Answer with an enclosure, where the exact value is too long.
    """
    observed, given = nonempty(data), to_expression(effort, "effort")
    t = to_value(given, "effort")
    if given.is_negative:
        raise ValueError(f"effort cannot be negative, got {brief(effort)}")
    if isinstance(effort, Real) and digits is None:
        digits = effort.digits
    if digits is not None:
        digits = to_digits(digits)
        if free_symbols(t):
            raise ValueError(f"digits needs a number for the effort, got {brief(effort)}")

    def estimate(length: int | None) -> Any:
        if length is None:
            _require_series(observed.items(), t, digits)
            return answer(lambda: _series(observed.items(), t), digits)
        steps = length**2 * bit_size(t) * (1 if isinstance(t, fmpq) else 1000) // 20
        require("This transform", "Use fewer terms", steps=steps)
        return answer(lambda: _euler_transform(observed, t, length), digits)

    length = _transform_length(observed.n, given, smooth, terms)
    found = estimate(length)
    if smooth is not None or terms is not None or free_symbols(t):
        return found
    # One term gives a_1 t/(1 + t), which is always possible.
    for shorter in range(length - 1 if length else usual_length(observed.n, 2), 0, -1):
        ball = Real(found).ball
        if not (ball < 0 or ball > Real(given * observed.n).ball):
            break
        found = estimate(shorter)
    return found


def usual_length(n: int, effort: Any) -> int:
    """⌈½ log₂(n t²/(t − 1))⌉ for an effort t > 1. It is least at t = 2."""
    reach = sympy.Integer(n) * effort**2 / (effort - 1)
    ceiling = int(sympy.ceiling(reach if reach.is_Rational else Real(reach).upper))
    return ((ceiling - 1).bit_length() + 1) // 2


def _transform_length(n: int, effort: Expr, smooth: Any, terms: Any) -> int | None:
    """None stands for the series itself."""
    if smooth not in (None, True, False):
        raise TypeError(f"smooth must be True, False or None, got {brief(smooth)}")
    if terms is not None:
        if smooth is not None and not smooth:
            raise ValueError(f"terms={brief(terms)} asks for smoothing: leave out smooth=False")
        return to_integer(terms, "terms", least=1)
    beyond = bool((effort - 1).is_positive) if effort.free_symbols else Real(effort - 1) > 0
    if not (beyond if smooth is None else smooth):
        return None
    if effort.free_symbols:
        raise ValueError(
            f"smoothing has a default length only for a number, and effort is {brief(effort)}: "
            "give terms="
        )
    return usual_length(n, effort if beyond else 2)


def _require_series(pairs: Pairs, t: Value, digits: int | None) -> None:
    largest = pairs[-1][0]
    if digits is not None:
        return
    if isinstance(t, fmpq):
        bits = largest * (bit_size(t) - 2)
        require("This exact series", "Ask for an enclosure instead, with digits=15", bits=bits)
    else:
        require("This series in symbols", "Give the effort a value", steps=largest**2)


def _series(pairs: Pairs, t: Value) -> Value:
    return total((a if r % 2 else -a) * power(t, r) for r, a in pairs)


def _euler_transform(observed: Abundances, t: Value, terms: int) -> Value:
    """The series, with term r weighted by P(at least r of `terms` trials succeed at 1/(1 + t))."""
    t = working(t)
    species = dict(observed.items())
    ways, partial_sum, weighted = ONE, as_value(0), []
    # Equally, the mean of the partial sums of the series, cut off at a binomial length.
    for r in range(1, terms + 1):
        ways = ways * (terms - r + 1) / r
        if r in species:
            partial_sum += _series(((r, species[r]),), t)
        weighted.append(ways * t ** (terms - r) * partial_sum)
    return total(weighted) / (1 + t) ** terms
