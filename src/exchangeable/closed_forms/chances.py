"""The law of one species' limiting frequency, given data."""

from exchangeable.closed_forms.two_parameter import TwoParameter
from exchangeable.closed_forms.urn import Urn
from exchangeable.distribution.continuous import ContinuousLaw
from exchangeable.distribution.continuous_families import Atom, Blend, beta
from exchangeable.numbers.special import Count
from exchangeable.numbers.values import ONE, ZERO, Value, equal
from exchangeable.partitions.seen import Seen


def in_urn(urn: Urn, j: int, seen: Seen) -> ContinuousLaw:
    start = urn.weight_of(j)
    weight = urn.gained(ZERO if start is None else start, seen.by_category.get(j, 0))
    return _share(weight, urn.gained(urn.weight, seen.n), urn.step)


def in_two_parameter(family: TwoParameter, j: int, seen: Seen, t: Count | None) -> ContinuousLaw:
    """Pitman (1996), Corollary 20. With t categories, the species take their names at random."""
    count, step = seen.by_category.get(j, 0), family.step
    whole = family.theta + step * seen.n
    law = Atom(ONE) if whole == ZERO else _share(step * count - family.sigma, whole, step)
    if count != 0 or t is None:
        return law
    species = ONE if family.sigma == ZERO else -family.theta / family.sigma
    occurs = (species - seen.k) / (t - seen.k)
    if occurs == ZERO:
        return Atom(ZERO)
    return law if equal(occurs, ONE) else Blend([Atom(ZERO), law], lambda: [1 - occurs, occurs])


def _share(weight: Value, whole: Value, step: int) -> ContinuousLaw:
    """A colour's share of Pólya's urn tends to a beta variable (Pólya 1930)."""
    return beta(weight, whole - weight) if step else Atom(weight / whole)
