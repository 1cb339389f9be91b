"""ρ(u) = P(L ≤ 1/u), by solving its delay equation one unit interval at a time.

g(u) = u^(θ−1) ρ(u) satisfies u g′(u) + (1 − θ) g(u) + θ g(u − 1) = 0, with ρ = 1 up to u = 1.
On [k, k + 1] put u = k + w/(1 − w), so that 0 ≤ w ≤ 1/2, and g = (1 − w)^(1−θ) G_k(w). Then

    (k − (k − 1)w) G_k′ + (θ − 1)(k − 1) G_k = −θ G_(k−1)/(1 − w),    G_0 = w^(θ−1),

and G_k is one power series plus w^(θ+k−1) times another, both of radius 1.
"""

from dataclasses import dataclass
from itertools import accumulate

from flint import arb, arb_poly, ctx, fmpq

from exchangeable.numbers.budget import require
from exchangeable.numbers.precision import working_precision


@dataclass(frozen=True)
class _Series:
    """w^offset Σ c_i w^i, known up to c_N, with |c_i| ≤ bound·(3/2)^(i−N) from there on."""

    offset: fmpq
    coefficients: list[arb]
    bound: arb

    def __call__(self, w: fmpq) -> arb:
        point = arb(w)
        tail = 4 * self.bound * point ** (len(self.coefficients) - 1)
        return (arb_poly(self.coefficients)(point) + arb(0, tail.upper())) * point ** arb(
            self.offset
        )

    def advance(self, theta: arb, k: int, constant: arb | None) -> "_Series":
        """The part of G_k that this part of G_(k−1) drives. Only a regular part has a constant."""
        last = len(self.coefficients) - 1
        sums = list(accumulate(self.coefficients))
        exponent, keeps, drives = arb(self.offset), arb(k - 1) / k, theta / k
        c = arb(0) if constant is None else constant
        coefficients = [] if constant is None else [c]
        for partial_sum in sums[: last + 1 - len(coefficients)]:
            exponent += 1
            c = (keeps * (exponent - theta) * c - drives * partial_sum) / exponent
            coefficients.append(c)
        # Beyond N ≥ θ/2 the factor of c is at most 1 in size, so the bound holds by induction.
        bound = abs(c).max(3 * drives * (abs(sums[-1]) + 3 * self.bound) / last)
        return _Series(self.offset + (constant is None), coefficients, bound.upper())


def stepping_bits(theta: fmpq, u: fmpq, goal: int) -> int:
    """The precision to start at: the steps cancel about as many bits as ρ has leading zeros."""
    rarity = arb(u) * (arb(u) + 2).log() / arb(min(theta, fmpq(1))) + 2
    return goal + 20 + int((arb(u) * rarity.log_base(2) + 2 * theta).upper().ceil().fmpz())


def stepping_cost(u: fmpq, bits: int) -> int:
    return int(u.ceil()) * bits * (4 + bits // 400)


def by_stepping(theta: fmpq, u: fmpq, goal: int) -> arb:
    """ρ(u) to `goal` bits, for u > 1."""
    bits = stepping_bits(theta, u, goal)
    while True:
        require(
            "This probability",
            "Ask for fewer digits, or a less extreme x or theta",
            steps=stepping_cost(u, bits),
        )
        with working_precision(bits):
            result = _step_to(theta, u)
        if result.rel_accuracy_bits() >= goal:
            return result
        bits += bits // 2


def _step_to(theta: fmpq, u: fmpq) -> arb:
    ball, half, steps = arb(theta), fmpq(1, 2), int(u.ceil()) - 1
    zeros = [arb(0)] * max(ctx.prec, int(theta.ceil()))
    regular = _Series(fmpq(0), [arb(0), *zeros], arb(0))
    singular = _Series(theta - 1, [arb(1), *zeros], arb(0))
    for k in range(1, steps + 1):
        at_k = arb(2) ** (ball - 1) * (regular(half) + singular(half))
        regular, singular = regular.advance(ball, k, at_k), singular.advance(ball, k, None)
    v = u - steps
    w = v / (1 + v)
    return arb((1 + v) / u) ** (ball - 1) * (regular(w) + singular(w))
