"""What must be shown of a rule or an urn for a claim to hold for every n.

Nothing here computes. The prover supplies FLINT's rational functions, and a certificate SymPy's.

Any reordering of the times is a chain of swaps of two consecutive ones. A rule in n_j, n and k
treats both orders alike afterwards, so it is exchangeable if each swap keeps the probability of
the pair. A swap within one species, or of two new species, changes no factor. That covers the
start, where the first observation is new with probability 1.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

CLAIMS = ("normalized", "exchangeable", "consistent")
EQUAL, CLOSED_FORM = "equal", "equal to its closed form"


class Succession(NamedTuple):
    old: Callable[[Any, Any, Any], Any]
    new: Callable[..., Any]


class Identity(NamedTuple):
    """Two rational functions that must be equal."""

    name: str
    left: Any
    right: Any


@dataclass(frozen=True)
class Cases:
    """A division of the states that possible histories can reach. By default, all in one case."""

    stop: Any = None
    """A number of species after which no new one appears."""
    apart: int = 0
    """Each k up to this is a case of its own."""
    identities_apart: bool = False
    """Whether the identities too are taken for each k. It needs `stop` to equal `apart`."""
    singletons: bool = False
    """Whether no species is ever seen twice."""

    def states(self, a: Any, b: Any, c: Any) -> Iterator[tuple[Any, Any, Any]]:
        """Each case as (n_j, n, k), for whole numbers a, b, c ≥ 0."""
        if self.singletons:
            yield 1, b + 1, b + 1
            return
        for k in range(1, self.apart + 1):
            yield a + 1, a + 1 if k == 1 else a + c + k, k
        if self.stop != self.apart:
            yield a + 1, a + b + c + self.apart + 1, b + self.apart + 1

    def unseen(self, k: Any) -> Any:
        """How many species are left: a factor of `new` that no possible history makes negative."""
        return 1 if self.stop is None or self.apart else self.stop - k

    def species(self, k: Any) -> Sequence[Any]:
        """The values of k for which identities are stated."""
        return range(1, self.apart + 1) if self.identities_apart else [k]


def bounds(rule: Succession, cases: Cases, counts: Sequence[Any]) -> Iterator[Identity]:
    """No possible history leaves the cases."""
    _, n, k, _ = counts
    if cases.singletons:
        yield Identity("no species is seen twice", rule.old(1, k, k), 0)
    if cases.stop is not None:
        yield Identity("no new species after the last", rule.new(n, cases.stop), 0)


def sums(rule: Succession, cases: Cases, counts: Sequence[Any]) -> Iterator[Identity]:
    """The next probabilities sum to 1."""
    (old, new), (n_j, n, generic, _) = rule, counts
    if cases.singletons:
        yield Identity("the sum is 1", new(generic, generic), 1)
        return
    for k in cases.species(generic):
        if k == 1:
            olds = old(n, n, k)
        elif k == 2:
            olds = old(n_j, n, k) + old(n - n_j, n, k)
        else:
            # With an affine rule, any k sizes that add up to n give the same sum.
            ends = old(n_j, n, k) + old(n_j + 2, n, k)
            yield Identity(_at("old is affine in n_j", k), ends, 2 * old(n_j + 1, n, k))
            olds = old(n - k + 1, n, k) + (k - 1) * old(1, n, k)
        yield Identity(_at("the sum is 1", k), olds + new(n, k), 1)


def swaps(rule: Succession, cases: Cases, counts: Sequence[Any]) -> Iterator[Identity]:
    """Two consecutive observations have the same probability in either order."""
    (old, new), (n_j, n, generic, n_l) = rule, counts
    # Among singletons, both orders of any other pair have probability 0.
    for k in () if cases.singletons else cases.species(generic):
        if k != 1:
            other = n - n_j if k == 2 else n_l
            yield Identity(
                _at("old and old commute", k),
                old(n_j, n, k) * old(other, n + 1, k),
                old(other, n, k) * old(n_j, n + 1, k),
            )
        if k != cases.stop:
            size = n if k == 1 else n_j
            yield Identity(
                _at("old and new commute", k),
                old(size, n, k) * new(n + 1, k),
                new(n, k) * old(size, n + 1, k + 1),
            )


def agreements(
    a: Succession, b: Succession, cases: Cases, counts: Sequence[Any]
) -> Iterator[Identity]:
    """Two rules give the same next probabilities."""
    n_j, n, generic, _ = counts
    states = [(n if k == 1 else n_j, n, k) for k in cases.species(generic)]
    for size, total, k in [(1, generic, generic)] if cases.singletons else states:
        yield Identity(_at("old agrees", k), a.old(size, total, k), b.old(size, total, k))
        yield Identity(_at("new agrees", k), a.new(total, k), b.new(total, k))


def urn_sums(urn: Succession, kinds: Sequence[Any], symbols: Sequence[Any]) -> Iterator[Identity]:
    """The next probabilities sum to 1. Here `old(w, n_j, n)` is of a colour that began with w."""
    (old, new), (n_j, n, w) = urn, symbols[:3]
    yield Identity("each draw adds the same", old(w, n_j, n), old(w, 0, n) + n_j * old(0, 1, n))
    # At w = 0 and n_j = 1, that leaves a discovered species nothing to begin with.
    known = sum(count * old(weight, 0, n) for weight, count in kinds)
    yield Identity("the sum is 1", known + n * old(0, 1, n) + new(n), 1)


def urn_swaps(urn: Succession, symbols: Sequence[Any]) -> Iterator[Identity]:
    (old, new), (n_j, n, w, n_l, v) = urn, symbols
    yield Identity(
        "two colours commute",
        old(w, n_j, n) * old(v, n_l, n + 1),
        old(v, n_l, n) * old(w, n_j, n + 1),
    )
    yield Identity(
        "a colour and a new species commute",
        old(w, n_j, n) * new(n + 1),
        new(n) * old(w, n_j, n + 1),
    )


def _at(name: str, k: Any) -> str:
    return f"{name} at k = {k}" if isinstance(k, int) else name


def written_denominators(formula: Any) -> list[Any]:
    """All that a SymPy expression divides by as it is written, whether or not it would cancel."""
    inner = [found for part in formula.args for found in written_denominators(part)]
    divides = formula.is_Pow and formula.exp.is_Integer and formula.exp < 0
    return [*inner, formula.base] if divides else inner
