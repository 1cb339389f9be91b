"""Rules of succession in n_j, n and k."""

from __future__ import annotations

import contextlib
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from exchangeable.closed_forms.integer_laws import definite, from_leading_terms
from exchangeable.closed_forms.rational_rule import K, N, RationalRule, for_users, never_negative
from exchangeable.closed_forms.two_parameter import TwoParameter, recognise
from exchangeable.distribution.lazy_law import LazyLaw
from exchangeable.histories.process import Row
from exchangeable.histories.sums import refuse_negative
from exchangeable.models.base.core import seen_of
from exchangeable.models.base.stepwise import Stepwise
from exchangeable.numbers.budget import NUMERIC_ROUTE, TooLarge, require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.precision import enclosing, working_precision
from exchangeable.numbers.printing import brief, latex
from exchangeable.numbers.products import product_over
from exchangeable.numbers.series import SYMBOLIC_STEPS
from exchangeable.numbers.special import Count, nonzero, whole
from exchangeable.numbers.values import ONE, ZERO, Value, as_value, product, total, working
from exchangeable.partitions.counting import Shape, species_count
from exchangeable.partitions.seen import Seen

if TYPE_CHECKING:
    from numpy.random import Generator

_MOST_SPECIES = 1000


class SuccessionRule(Stepwise):
    """A family writes `_old` and `_new`. The first observation is always new."""

    @abstractmethod
    def _old(self, n_j: Value, n: Value, k: Value) -> Value:
        """The probability of a species seen n_j times, after n observations of k species."""

    @abstractmethod
    def _new(self, n: Value, k: Value) -> Value:
        """The probability of a new species, after n observations of k species."""

    @cached_property
    def _identities(self) -> RationalRule | None:
        """The formulas with generic counts, or None if they are not rational in the counts."""
        return RationalRule(self._old, self._new)

    @cached_property
    def _two_parameter(self) -> TwoParameter | None:
        """The rule as a member of the two-parameter family, whose laws have closed forms."""
        return recognise(self._identities) if self._identities else None

    @cached_property
    def _exchangeable(self) -> bool:
        known = self._identities
        return known is not None and known.sums_to_one and known.order_free

    def _as_rule(self) -> SuccessionRule:
        return self

    @cached_property
    def _chance(self) -> Callable[[Count, Count, int], Value]:
        """The probability of a species with this count, which for a new species is 0."""

        @lru_cache(maxsize=50_000)
        def chance(n_j: Count, n: Count, k: int) -> Value:
            try:
                if n_j == 0:
                    return self._new(as_value(n), fmpq(k))
                return self._old(as_value(n_j), as_value(n), fmpq(k))
            except ZeroDivisionError:
                at = "new at" if n_j == 0 else f"old at n_j = {brief(to_sympy(n_j))},"
                raise ValueError(
                    f"{brief(self)} divides by zero in {at} n = {brief(to_sympy(n))}, k = {k}, "
                    "after a possible history"
                ) from None

        return chance

    def _row(self, sizes: Sequence[Count]) -> Row:
        chance, k = self._chance, len(sizes)
        n = sum(sizes) if set(map(type, sizes)) == {int} else whole(total(sizes))
        return [chance(size, n, k) for size in (*sizes, 0)]

    def _eppf(self, shape: Shape) -> Value:
        closed = self._closed_form(shape)
        if closed is not None:
            return closed
        if self._identities and self._identities.order_free:
            # A factor that cancels may still be 0, and the histories then say where.
            with contextlib.suppress(ZeroDivisionError):
                return self._product_in_one_order(shape)
        return self._common_probability(seen_of(shape))

    def _product_in_one_order(self, shape: Shape) -> Value:
        """Every species appears once, and then each grows to its size."""
        k = species_count(shape)
        require("This product", NUMERIC_ROUTE, steps=300 * (k - dict(shape).get(1, 0)))
        found = [product_over(lambda i: self._new(i, i), k - 1)]
        n: Value = fmpq(k)

        def grow(earlier: Value, n_j: Value) -> Value:
            return self._old(n_j, earlier + n_j - 1, fmpq(k))

        for size, species in shape:
            for _ in range(species if size != 1 else 0):
                found.append(product_over(partial(grow, n), whole(size - 1)))
                n += size - 1
        return product(found)

    def _possible(self, seen: Seen) -> bool:
        if self._two_parameter:
            return self._two_parameter.allows(seen)
        if self._identities and self._identities.always_possible:
            return True
        if self._exchangeable and isinstance(seen.n, int) and not self.free_symbols:
            with working_precision(64):
                return nonzero(self._product_in_one_order(seen.shape))
        return not self._stops_before(seen.k) and super()._possible(seen)

    def _stops_before(self, species: int) -> bool:
        """Whether at some smaller k no new species can appear, whatever n is."""
        with contextlib.suppress(ZeroDivisionError, ValueError, TypeError):
            return any(self._new(N, fmpq(k)) == ZERO for k in range(1, min(species, _MOST_SPECIES)))
        return False

    def _new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        if self._two_parameter:
            return self._two_parameter.new_species(m, seen)
        if not (self._identities and self._identities.sums_to_one):
            return super()._new_species(m, seen)
        first, generic = 0 if seen.k else 1, super()._new_species(m, seen)
        rest = whole(m - first)

        def leading(length: int) -> list[Value]:
            try:
                return self._chain(rest, seen.n + first, seen.k + first, length)
            except TooLarge:
                raise
            except ValueError:
                # The chain tries block sizes that may be out of reach. Histories settle it.
                return [generic.probability(first + found) for found in range(length)]

        return from_leading_terms("new species", rest, leading, shift=first)

    def _chain(self, m: Count, n: Count, k: int, length: int) -> list[Value]:
        """P(0), P(1), ... new species in m more. The number of species is a Markov chain."""
        m, n = definite(m), definite(n)
        each = 25 if enclosing() else (SYMBOLIC_STEPS * m if self.free_symbols else 25 + m // 8)
        require("This law, step by step,", NUMERIC_ROUTE, steps=m * length * each)
        known = self._identities
        doubtful = not (known and known.finite and never_negative(known.old))
        law: list[Value] = [ONE]
        for size in range(n, n + m):
            after: list[Value] = [ZERO] * (len(law) + 1)
            for found, mass in enumerate(law):
                if mass != ZERO:
                    species = k + found
                    new = self._chance(0, size, species)
                    ends = {size - species + 1, 1 if species > 1 else size} if doubtful else ()
                    refuse_negative([new, *(self._chance(x, size, species) for x in ends)])
                    after[found] += mass * (1 - new) if new != ONE else ZERO
                    after[found + 1] = working(mass) * new if new != ZERO else ZERO
            law = after[:length]
        return law + [ZERO] * (length - len(law))

    def _species_seen(self, r: int, n: Count) -> LazyLaw[int]:
        family = self._two_parameter
        return family.species_seen(r, n) if family else super()._species_seen(r, n)

    def _largest_block(self, n: Count) -> LazyLaw[int]:
        family = self._two_parameter
        return family.largest_block(n) if family else super()._largest_block(n)

    def _draw(self, n: int, size: int, rng: Generator) -> Any:
        from exchangeable.sampling import affine_labels
        from exchangeable.sampling.from_values import checked_row

        def chances(time: int, k: int) -> list[fmpq]:
            new, any_species = self._chance(0, time, k), k * self._chance(1, time, k)
            return checked_row([new, any_species, 1 - new - any_species])

        if self._two_parameter:
            return self._two_parameter.draw(n, size, rng)
        known = self._identities
        if known and known.sums_to_one and known.finite and known.slope is not None:
            parts = known.slope, known.old_at(ONE, N, K)
            if all(map(never_negative, parts)):
                return affine_labels(chances, n, size, rng)
        return super()._draw(n, size, rng)

    def _latex_formulas(self) -> str | None:
        if self._identities is None:
            return None
        old, new = (latex(for_users(x)) for x in (self._identities.old, self._identities.new))
        return rf"P(\text{{species }} j) = {old},\quad P(\text{{new}}) = {new}"
