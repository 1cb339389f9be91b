"""An exchangeable rule with old = f(n_j, n) and new = g(n) is Ewens's.

Source: the rule of Zabell (1992), section 5.4, derived as Johnson's is in section 3.3. Every
partition is taken to have a positive probability. Nothing else is assumed of f and g.
"""

import sympy

import exchangeable as ex
from exchangeable import n, n_j, theta

f, g, u, ratio = sympy.symbols("f g u ratio", cls=sympy.Function, positive=True)
a = sympy.Symbol("a", positive=True, integer=True)


def total(f, *sizes):
    """The sum of the predictions after blocks of these sizes, and singletons to make up n."""
    return sum(f(size, n) for size in sizes) + (n - sum(sizes)) * f(1, n) + g(n)


def line(size, n):
    return size * u(n)


# 1. For 1 ≤ a < n, both totals are 1. So f(a, n) is a times u(n) = f(1, n).
assert sympy.solve(total(f, a + 1) - total(f, a), f(a + 1, n)) == [f(a, n) + f(1, n)]

# 2. An old species and a new one are as likely to come next in one order as in the other. So by
# induction the ratio g(n)/u(n) is one positive number θ for all n.
swapped = line(a, n) * g(n + 1) - g(n) * line(a, n + 1)
swapped = swapped.replace(g, lambda n: ratio(n) * u(n))
assert sympy.cancel(swapped / (ratio(n + 1) - ratio(n))).is_positive

# 3. The total fixes u(n).
[level] = sympy.solve(total(line, a).subs(g(n), theta * u(n)) - 1, u(n))
found = ex.Rule(old=n_j * level, new=theta * level)
assert ex.prove_equal(found, ex.Ewens(theta))
print("f(n_j, n) = n_j/(n + θ) and g(n) = θ/(n + θ) with one θ > 0, for every n.")

assert ex.prove(found)
print("Conversely, that rule is exchangeable.")
