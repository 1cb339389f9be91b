"""Stirling numbers as the kernel knows them: by their triangular recurrence."""

from typing import Any

import sympy


class Stirling(sympy.Function):  # type: ignore[misc]
    """S(n + 1, k) = S(n, k − 1) + (p n + q k) S(n, k), where (p, q) is `weights`.

    S(0, 0) = 1, and S(n, k) = 0 unless 0 ≤ k ≤ n.
    """

    weights: Any
