"""`assert_identity`: are two expressions equal for all values of their symbols?"""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy

from exchangeable.checks.proof.identity import Difference, decide
from exchangeable.kernel.identities import whole_symbols
from exchangeable.numbers.inputs import to_value
from exchangeable.numbers.printing import brief, clipped
from exchangeable.numbers.values import equal
from exchangeable.summation.proving import formulas

__tracebackhide__ = __unittest = True


def assert_identity(a: Any, b: Any) -> None:
    """Both sides are exactly equal, wherever both are defined. Closeness proves nothing.

    An identity in n is proved for every n, as by `prove_equal`. A failure gives a point where the
    sides differ, with the smallest n. An identity that is undecided fails too, and says why.

    Args:
        a: A formula, as a SymPy expression, a number or text. Lists, tuples, dicts, arrays and
            matrices are compared entry by entry.
        b: The other side.

    Examples:
        >>> from exchangeable.testing import assert_identity
        >>> assert_identity(ex.Ewens(1).species(n).mean(), "harmonic(n)")
    """
    doubts = [doubt for entry in _entries(a, b, "") if (doubt := _compare(*entry))]
    if doubts:
        raise AssertionError(doubts[0])


def _entries(a: Any, b: Any, place: str) -> Iterator[tuple[Any, Any, str]]:
    left, right = _parts(a), _parts(b)
    if left is None and right is None:
        yield a, b, place
    elif left is None or right is None or left.keys() != right.keys():
        raise AssertionError(
            f"a{place} and b{place} do not have the same entries: {brief(a)} and {brief(b)}"
        )
    else:
        for key in left:
            yield from _entries(left[key], right[key], f"{place}[{key!r}]")


def _parts(side: Any) -> Mapping[Any, Any] | None:
    shape = getattr(side, "shape", ()) if hasattr(side, "tolist") else ()
    listed = side.tolist() if shape else side
    if isinstance(listed, list | tuple):
        return dict(enumerate(listed))
    return listed if isinstance(listed, Mapping) else None


def _compare(a: Any, b: Any, place: str) -> str | None:
    """Raise if the sides differ, and return the doubt if that is undecided."""
    names = f"a{place}", f"b{place}"
    (left, right), _ = formulas(**dict(zip(names, (a, b), strict=True)))
    if left == right:
        return None
    verdict = decide(left, right)
    sides = f"\n  a{place} = {clipped(left)}\n  b{place} = {clipped(right)}"
    if isinstance(found := verdict.counterexample, Difference):
        where = ", ".join(f"{unknown} = {value}" for unknown, value in found.point.items())
        first, second = map(clipped, found.values)
        values = f"at {where}, a{place} is {first} but b{place} is {second}"
        raise AssertionError(f"not identical: {values if where else 'the numbers differ'}{sides}")
    # The kernel knows no trigonometry and no roots. Without an n, SymPy may settle those.
    if verdict or (
        not whole_symbols(both := sympy.Tuple(left, right))
        and not both.has(sympy.oo, -sympy.oo)
        and equal(to_value(left, names[0]), to_value(right, names[1]))
    ):
        return None
    return f"undecided: {verdict.detail}{sides}"
