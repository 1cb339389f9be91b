"""Johnson's theorem: a prediction f(n_i, N) is (n_i + α)/(N + tα), or is 1/t whatever is seen.

Source: Zabell (1992), section 3.3, which leaves out the second case. The hypotheses are
exchangeability, t ≥ 3 categories, and a positive probability for every sequence. Nothing else is
assumed of f.
"""

import sympy

import exchangeable as ex
from exchangeable import alpha, n, n_j, t

f = sympy.Function("f", positive=True)
u = sympy.Function("u", positive=True)
ratio = sympy.Function("ratio", real=True)
a = sympy.Symbol("a", nonnegative=True, integer=True)


def total(f, *counts):
    """The sum of the t predictions, when the categories that are not listed are unseen."""
    return sum(f(count, sum(counts)) for count in counts) + (t - len(counts)) * f(0, sum(counts))


def line(count, size):
    return u(size) * (1 + ratio(size) * count)


# 1. For 0 ≤ a < N, both totals below are 1. They need a third category. So f(a, N) has a constant
# step in a, and is a line, whose value u(N) at 0 is positive.
moved = total(f, a + 1, 0, n - a - 1) - total(f, a, 1, n - a - 1)
assert sympy.solve(moved, f(a + 1, n)) == [f(a, n) + f(1, n) - f(0, n)]

# 2. After the counts (0, 1, N − 1), the first two categories are as likely to come next in one
# order as in the other. So by induction the ratio is one number ρ for all N ≥ 1.
swapped = line(0, n) * line(1, n + 1) - line(1, n) * line(0, n + 1)
assert sympy.cancel(swapped / (ratio(n + 1) - ratio(n))).is_positive

# 3. The total fixes u(N). At N = 0 it gives 1/t, and so does the formula.
rho = sympy.Symbol("rho", real=True)
[level] = sympy.solve(total(line, n) - 1, u(n))
found = line(n_j, n).subs(u(n), level).subs(ratio(n), rho)
assert sympy.solve(total(f, 0) - 1, f(0, 0)) == [found.subs({n_j: 0, n: 0})]

# 4. A negative ρ would make f(0, N) negative at a large N. Otherwise ρ is 0, or is some 1/α.
assert ex.limit(n * found.subs({n_j: 0, rho: -alpha}), n, ex.oo).is_negative
assert found.subs(rho, 0) == 1 / t
assert sympy.cancel(found.subs(rho, 1 / alpha) - ex.Johnson(t, alpha).rule[0]) == 0
print("f(n_i, N) is (n_i + α)/(N + tα) with α > 0, or is 1/t, for every N and t ≥ 3.")

assert ex.prove(ex.Johnson(t, alpha)) and ex.prove(ex.Carnap(t, ex.oo))
print("Conversely, both rules are exchangeable.")
