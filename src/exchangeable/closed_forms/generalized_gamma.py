"""The weights of the normalized generalized gamma process (Lijoi, Mena and Prünster 2007).

V(n, k) = e^β σ^(k−1)/Γ(n) Σ_i C(n − 1, i) (−1)^i β^(i/σ) Γ(k − i/σ; β).

Since Γ(s + 1; β) = s Γ(s; β) + β^s e^(−β), raising k multiplies term i by k − i/σ and adds a
constant. For k ≤ n the alternating sum kills what those constants become, which are polynomials in
i of degree below n − 1. So only the terms at k = 1 need the incomplete gamma function.
"""

from collections.abc import Callable
from functools import partial
from math import log2

from flint import arb, arb_poly, ctx, fmpq, fmpz

from exchangeable.distribution.lazy_law import remembered
from exchangeable.numbers.budget import require
from exchangeable.numbers.progress import tracked
from exchangeable.numbers.refinement import certain_balls
from exchangeable.numbers.values import Value, enclose

_FEWEST = 16
_LONGEST_STEP = 100


class GeneralizedGammaWeights:
    def __init__(self, beta: Value, sigma: Value) -> None:
        self._beta, self._sigma = beta, sigma
        self._rows: dict[int, tuple[int, list[arb]]] = {}
        self._terms: Callable[[], list[arb]] = remembered(list)

    def __call__(self, n: int, k: int) -> arb:
        """V(n, k) at the working precision. The sum cancels badly, so its own rises by itself."""
        if k > n:
            return arb(0)
        bits, row = self._rows.get(n, (0, []))
        if bits < ctx.prec or len(row) < k:
            length, bits = min(n, max(2 * k, 4 * len(row), _FEWEST)), max(ctx.prec, 128)
            # Nearby sizes share a precision, and so their terms.
            each = (
                2.5 - log2(float(enclose(self._sigma))) + log2(1 + float(enclose(self._beta)) / n)
            )
            guard = 256 * (1 + int(n * each) // 256)
            _require_row(n, length, bits + guard)
            compute = partial(self._row, n, length)
            row = certain_balls(compute, bits * 3 // 10, guard=guard, exact=False)
            self._rows[n] = bits, row
        return row[k - 1]

    def _row(self, n: int, length: int) -> list[arb]:
        beta, sigma = enclose(self._beta), enclose(self._sigma)
        terms = self._terms()
        while len(terms) < n:
            terms.append(self._integral(len(terms), terms))
        series = arb_poly([(-1) ** i * fmpz.bin_uiui(n - 1, i) * terms[i] for i in range(n)])
        scale, row = beta * beta.exp() / arb(n).gamma(), []
        for k in tracked(range(1, length + 1), "weighing"):
            row.append(scale * series(arb(1)))
            series = series * (k * sigma) - series.derivative().left_shift(1)
        return row

    def _integral(self, i: int, earlier: list[arb]) -> arb:
        """E_(i/σ)(β), which is β^(i/σ − 1) Γ(1 − i/σ; β)."""
        beta, sigma = enclose(self._beta), self._sigma
        quick = isinstance(sigma, fmpq) and sigma.q <= _LONGEST_STEP and i >= 2 * sigma.p
        if not (quick and isinstance(sigma, fmpq) and beta < i / sigma):  # Or errors would grow.
            return beta.expint(enclose(i / sigma))
        # ν E_(ν + 1)(β) = e^(−β) − β E_ν(β), and σ = p/q makes the orders q apart every p terms.
        found, decay = earlier[i - int(sigma.p)], (-beta).exp()
        for step in range(int(sigma.q), 0, -1):
            found = (decay - beta * found) / (i / sigma - step)
        return found


def _require_row(n: int, length: int, bits: int) -> None:
    words = bits // 64
    steps = n * length * words**2 // 4000 + n * length * words // 50
    require("The generalized gamma weights", "Use a smaller n", steps=steps)
