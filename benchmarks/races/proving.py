"""`prove` and `conditions` against the same identities under SymPy's `simplify`."""

from functools import partial

import sympy

import exchangeable as ex
from benchmarks.harness import Race
from exchangeable import alpha, k, n, n_j, sigma, t, theta

a, b, c, gamma = sympy.symbols("a b c gamma")
n_l = sympy.Symbol("n_l", positive=True, integer=True)

RULES = {
    "Johnson's": ((n_j + alpha) / (n + t * alpha), (t - k) * alpha / (n + t * alpha)),
    "Pitman and Yor's": ((n_j - sigma) / (n + theta), (theta + k * sigma) / (n + theta)),
    "Gnedin's": (
        (n_j + 1) * (n - k + gamma) / (n * (n + gamma)),
        k * (k - gamma) / (n * (n + gamma)),
    ),
}


def at(formula, *state):
    return formula.xreplace(dict(zip((n_j, n, k), map(sympy.S, state), strict=True)))


def our_proof(name, clock):
    with clock:
        return bool(ex.prove(ex.Rule(*RULES[name])))


def sympy_proof(name, clock):
    """The identities alone. Our side also settles the signs and the denominators, twice."""
    old, new = RULES[name]
    with clock:
        differences = [
            old + at(old, n_j + 2, n, k) - 2 * at(old, n_j + 1, n, k),
            at(old, n - k + 1, n, k) + (k - 1) * at(old, 1, n, k) + new - 1,
            old * at(old, n_l, n + 1, k) - at(old, n_l, n, k) * at(old, n_j, n + 1, k),
            old * at(new, n_j, n + 1, k) - new * at(old, n_j, n + 1, k + 1),
        ]
        return all(sympy.simplify(difference) == 0 for difference in differences)


def branches(products):
    """Each product's factors, without the products that follow from another."""
    found = {frozenset(factor for factor, _ in sympy.factor_list(x)[1]) for x in products}
    return {factors for factors in found if not any(other < factors for other in found)}


def our_conditions(size, clock):
    with clock:
        equations = ex.conditions(ex.Rule.proportional(old=n_j + a, new=b + c * k), size)
    return branches(equation.lhs for equation in equations)


def sympy_conditions(size, clock):
    """The same walk: one history of each shape, extended in every way."""
    with clock:
        level, products = {(1,): sympy.S.One}, []
        for seen in range(1, size):
            after = {}
            for sizes, probability in level.items():
                species = len(sizes)
                moves = {(*sizes, 1): b + c * species}
                for j in map(sizes.index, dict.fromkeys(sizes)):
                    moves[*sizes[:j], sizes[j] + 1, *sizes[j + 1 :]] = sizes[j] + a
                for grown, weight in moves.items():
                    here = probability * weight / (seen + b + (a + c) * species)
                    first = after.setdefault(tuple(sorted(grown, reverse=True)), here)
                    if (difference := sympy.simplify(here - first)) != 0:
                        products.append(sympy.numer(sympy.factor(difference)))
            level = after
    return branches(products)


RACES = [
    *(
        Race(
            f"Prove {name} rule for every n, with the kernel's check",
            "SymPy's simplify",
            5,
            partial(our_proof, name),
            partial(sympy_proof, name),
        )
        for name in RULES
    ),
    Race(
        "Conditions on three parameters, n = 5",
        "SymPy's simplify",
        10,
        partial(our_conditions, 5),
        partial(sympy_conditions, 5),
    ),
]
