"""The laws of a Gibbs partition: V(n, k) ∏ (1 − σ)_(n_j − 1) (Gnedin and Pitman 2006).

The set partitions of n with k blocks weigh S(n, k) together, a generalized Stirling number.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from exchangeable.closed_forms.in_doubles import Table, in_doubles
from exchangeable.closed_forms.integer_laws import (
    definite,
    from_leading_terms,
    largest_block_law,
    raw_moment,
    symbolic_sum,
    zero_below,
)
from exchangeable.closed_forms.rational_rule import RationalRule
from exchangeable.closed_forms.stirling_row import StirlingRow
from exchangeable.closed_forms.stirling_triangle import require_triangle, triangle
from exchangeable.closed_forms.two_parameter import labelled_blocks
from exchangeable.distribution.lazy_law import LazyLaw, Pairs, provided, remembered
from exchangeable.histories.sums import refuse_negative
from exchangeable.numbers.budget import require
from exchangeable.numbers.expressions import to_sympy
from exchangeable.numbers.precision import enclosing, working_precision
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.series import Series
from exchangeable.numbers.special import Count, factorial, falling, rising, whole
from exchangeable.numbers.values import ONE, ZERO, Value, as_value, enclose, total
from exchangeable.partitions.seen import Seen

_FEW = 60


class GibbsLaws:
    """`weight(n, k)` is V(n, k), for 1 ≤ k ≤ n. It may be exact, in symbols, or a ball."""

    def __init__(
        self,
        weight: Callable[[Count, Count], Value],
        sigma: Value,
        rule: RationalRule | None = None,
    ) -> None:
        self._weight, self._sigma, self._rule = weight, sigma, rule
        self._weights = remembered(self._all_weights)
        self._row = remembered(self._whole_row)

    def _checked(self, n: Count, species: Sequence[int]) -> Series:
        require("Listing these weights", "Use a smaller n", steps=50 * len(species))
        refuse_negative(found := [self._weight(n, k) for k in tracked(species, "weighing")])
        return found

    def _all_weights(self, n: int) -> Series:
        return [ZERO, *self._checked(n, range(1, n + 1))]

    def _whole_row(self, n: int) -> Series:
        """S(n, 0), ..., S(n, n). The first observation opens a block of weight 1 − σ."""
        return (
            [ZERO, *StirlingRow(1 - self._sigma, self._sigma, 1, n - 1).leading(n)] if n else [ONE]
        )

    def _completed(self, n: int, blocks: int, row: Series) -> Value:
        """The sum over k of V(n, blocks + k) row[k]."""
        pairs = zip(self._weights(n)[blocks:], row, strict=False)
        return total(weight * number for weight, number in pairs if number != ZERO)

    def new_species(self, m: Count, seen: Seen) -> LazyLaw[int]:
        """V(n + m, k + j) S(m, j)/V(n, k), where the old species weigh n − kσ.

        This is the formula of Lijoi, Mena and Prünster (2007).
        """
        first = 0 if seen.k else 1
        m, n, k = whole(m - first), whole(seen.n + first), seen.k + first
        size, numbers = whole(n + m), StirlingRow(n - k * self._sigma, self._sigma, 1, m)

        def evidence() -> Value:
            return ONE if first else self._weight(n, k)

        rule = self._rule if self._sigma == -1 and self._rule and self._rule.finite else None

        def ratio(j: Value) -> Value:
            """Of neighbours at σ = −1: the rule gives that of V, and Lah's numbers are products."""
            assert rule
            state = as_value(size - 1), k + j
            return 2 * rule.new_at(*state) / rule.old_at(ONE, *state) * numbers.lah_ratio(j)

        def leading(length: int) -> Series:
            if rule and enclosing() and length > _FEW and isinstance(m, int):
                from exchangeable.closed_forms.chain_arrays import positive_values

                with suppress(ArithmeticError):
                    start, ratios = mass(0), positive_values(ratio, length - 1, balls=True).array
                    return [start, *ratios.cumprod() * start]
            row, scale = numbers.leading(length), ONE / evidence()
            weights = self._checked(size, range(k, k + length))
            return [weight * x * scale for weight, x in zip(weights, row, strict=True)]

        def mass(j: int) -> Value:
            return numbers.entry(j) * self._checked(size, [k + j])[0] / evidence()

        def term(j: Value) -> Value:
            number = numbers.lah(j) if self._sigma == -1 else numbers.formula(j)
            return self._weight(size, k + j) * number / evidence()

        def summed(r: int) -> Value:
            return symbolic_sum(lambda j: falling(j, r) * term(j), m, "j")

        law = from_leading_terms(
            "new species",
            m,
            leading,
            None if isinstance(m, int) else summed,
            mass=mass,
            formula=lambda j: zero_below(j, m, term(j)),
            shift=first,
        )
        if not (rule and isinstance(m, int) and m > _FEW):
            return law

        def doubles() -> Any:
            from exchangeable.closed_forms.chain_arrays import positive_values
            from exchangeable.closed_forms.doubles import from_ratios

            with working_precision(128 + 2 * definite(size).bit_length()):
                found = from_ratios(enclose(mass(0)), positive_values(ratio, m, balls=False))
            return replace(found, first=first)

        return in_doubles(law, [Table(doubles, 1000 + m // 10, 100 * m)], lambda x: 500 + 10 * x)

    def joint_moment(self, orders: Mapping[Any, int], n: Count) -> Value:
        """E ∏ (a_r)_order, in falling factorials (for one r, Favaro, Lijoi and Prünster 2013)."""
        blocks, taken = sum(orders.values()), whole(total(r * a for r, a in orders.items()))
        rest = whole(n - taken)
        if not isinstance(rest, int):
            numbers = StirlingRow(ZERO, self._sigma, 1, rest)
            others = symbolic_sum(
                lambda k: self._weight(n, blocks + k) * numbers.central(rest, k), rest, "j"
            )
        elif rest < 0:
            return ZERO
        else:
            others = self._completed(definite(n), blocks, self._row(rest))
        found = labelled_blocks(orders, n, self._block_weight) * others
        return provided(to_sympy(taken) <= to_sympy(n), found)

    def _block_weight(self, size: Count) -> Value:
        return rising(1 - self._sigma, size - 1)

    # With B the exponential series of the block weights W, the rows are those of Bᵏ/k!, and their
    # recursion is (1 − z)B′ = 1 − σB. Leaving out the sizes from r on takes W(r) z^(r − 1)/(r − 1)!
    # from its right side, and putting back those above r restores the like term for r + 1.

    def species_seen(self, r: Count, n: Count) -> LazyLaw[int]:
        def moment(order: int) -> Value:
            return raw_moment(lambda j: self.joint_moment({r: j}, n), order)

        greatest = n // r if isinstance(n, int) and isinstance(r, int) else n
        return LazyLaw(
            "",
            lambda: self._seen_pairs(definite(r), definite(n)),
            bounds=(0, greatest),
            moment=moment,
        )

    def _seen_pairs(self, r: int, n: int) -> Pairs[int]:
        """Choose x blocks of size r, and part the rest into blocks of any other size."""
        removed = [(r - 1, self._block_weight(r)), (r, -self._block_weight(r + 1))]
        found = []
        for rest, row in triangle(ZERO, self._sigma, 1, range(n % r, n + 1, r), n + 1, removed):
            x = (n - rest) // r
            ways = labelled_blocks({r: x}, n, self._block_weight) / factorial(x)
            found.append((x, ways * self._completed(n, x, row[: rest + 1])))
        return found[::-1]

    def largest_block(self, n: Count) -> LazyLaw[int]:
        size, sigma = definite(n), self._sigma

        def at_most(b: int) -> Value:
            removed = [(b, self._block_weight(b + 1))]
            [(_, row)] = triangle(ZERO, sigma, 1, [size], size + 1, removed)
            fewest = -(-size // b)  # No enclosure could show that the entries before are 0.
            return self._completed(size, fewest, row[fewest:])

        return largest_block_law(
            size,
            at_most,
            lambda r: self.joint_moment({r: 1}, size),
            lambda times: require_triangle(sigma, size, size, times=times),
        )
