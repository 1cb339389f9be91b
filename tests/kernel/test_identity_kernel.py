"""The kernel reads formulas as they evaluate, and accepts no false or tampered proof."""

from fractions import Fraction
from itertools import product

import pytest
import sympy
from sympy import (
    Eq,
    Max,
    Min,
    Piecewise,
    Product,
    Rational,
    Sum,
    binomial,
    factorial,
    ff,
    floor,
    gamma,
    harmonic,
    polygamma,
    rf,
)

import exchangeable as ex
from exchangeable import n
from exchangeable.kernel.identities import Identity, fraction, whole_symbols
from exchangeable.kernel.induction import (
    Cases,
    Induction,
    Proof,
    Residues,
    Telescoping,
    _is_finite_sum,
    confirm,
)
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import OutOfReach, bounds, meet, narrowed, outside
from exchangeable.kernel.terms import (
    GAMMA,
    HARMONIC,
    NO_ATOMS,
    POWER,
    PRODUCT,
    STIRLING,
    Atom,
    Piece,
)
from exchangeable.summation.writing import Writer

u, v, i, j = sympy.symbols("u v i j", integer=True)
a = sympy.Symbol("a")
b = sympy.Symbol("b", positive=True)
AT = Rational(2, 7)


def by_terms(formula):
    """SymPy's value of a formula with no whole symbol. Sums go term by term."""
    if isinstance(formula, Sum | Product):
        *inner, (index, low, high) = formula.limits
        term = formula.func(formula.function, *inner) if inner else formula.function
        terms = [by_terms(term.subs(index, x)) for x in range(low, high + 1)]
        return (sympy.Add if isinstance(formula, Sum) else sympy.Mul)(*terms)
    return formula.func(*map(by_terms, formula.args)) if formula.has(Sum, Product) else formula


def inside(region, point):
    return all(sum(c * x for c, x in zip(form, (*point, 1), strict=True)) >= 0 for form in region)


def total(goal, writer, pieces, point):
    ring, found = goal.ring, 0
    for piece in pieces:
        term = writer.terms([piece[2:]])
        for indices in product(range(-7, 8), repeat=piece.depth):
            full = (*point, *indices, *[0] * (ring.whole - ring.free - piece.depth))
            if inside(piece.region, full):
                found += by_terms(term.subs(dict(zip(writer.symbols, full, strict=False))))
    return sympy.S(found)


@pytest.mark.parametrize(
    "formula",
    [
        binomial(u, v),
        1 / binomial(u, v),
        rf(u, v),
        ff(u, v) ** -1,
        rf(a + u, v) * ff(a, u),
        binomial(a, u) + binomial(u + 9, a),
        factorial(u) / gamma(v),
        sympy.beta(u + a, 2),
        gamma(u + Rational(1, 2)) ** 2 + sympy.pi,
        rf(u + v * a, u),
        gamma(u + 1 + v * a),
        u**v,
        (6 * a) ** (2 * u - v + 1) + (-Rational(2, 3)) ** u,
        sympy.exp(u * a + Rational(3, 2)) + 2 ** (u / 2),
        a ** (u + a + Rational(5, 2)),
        1 / ((u - 1) * (u + v)) + 1 / (2 * u + 1),
        (u + 1 / v) ** 2,
        harmonic(u + 1, 2) * harmonic(u) ** 2,
        polygamma(2, u) + polygamma(1, u + a) - polygamma(1, a),
        polygamma(0, u + Rational(1, 2)) + polygamma(1, u + Rational(1, 2)),
        ex.stirling1(u + 2, v) + ex.stirling1(u + 1, v) ** 2,
        ex.stirling2(u + 1, v + 1) + ex.stirling2(u, v) + ex.stirling2(u, u),
        ex.stirling(u + 2, 2, a) + ex.stirling(3, v, a),
        Piecewise(
            (1, (u < 0) & (v >= 1)), (2, Eq(u, v) | (2 * u > 3)), (3, sympy.Ne(u, 0) & (v <= u / 2))
        ),
        Piecewise((1, sympy.Not((u > 0) & (v > 0))), (sympy.nan, u > 1), (2, True)),
        abs(u - 1) + 3 * Min(u, v) * sympy.KroneckerDelta(u, v + 1) + factorial(Max(u, v, 0) + 1),
        Sum(j + u, (j, u, v)) ** 2,
        Sum(i + 2 * j, (i, j, 1), (j, u, 1)),
        Sum(i + 2 * j, (i, -j, 1 - j), (j, u, v)),
        Sum(i + 2 * j, (i, u, v), (j, 0, 1)),
        Sum(2**j, (j, Max(-2, sympy.ceiling((u - 1) / 3)), Min(2, floor((v + 1) / 3)))),
        Sum(2**j, (j, -2, floor(u / 2))),
        Sum(1 / (j - 1), (j, u, v)),
        Sum(Min(u, 1), (u, 0, Min(u, 1) + 1)),
        Product(2 * j * (a * j + 1) / (2 * j + 1), (j, u, v)),
        Product((j**2 + 1) ** 2 * u, (j, u + 3, v + 3)) ** -1,
        Product(j**2 + a, (j, -2, 1)) + Product(j**2 + 2, (j, 0, 2)) + Product(abs(j), (j, -3, -1)),
        Sum(polygamma(0, j + Rational(1, 2)), (j, -2, 0)) + Sum(2**j, (j, 0, 5)),
        (2**210 + 1) ** u / 2 ** (210 * u),
        Sum(Sum(i, (i, 0, j)) * Sum(i + 3, (i, -1, j)) + Product(i + a, (i, 1, j)), (j, 0, u)),
        Sum(j + 3, (j, 0, u)) * Sum(i + 2 * j, (i, 0, j), (j, 0, u)),
        Piecewise((-sympy.oo, u > 0), (1, True)),
        Product(j, (j, u, 2)) ** -1,
    ],
    ids=str,
)
def test_pieces_have_the_values_of_their_formula(formula):
    [goal] = Identity(formula, sympy.S.Zero, (u > -9) & (v > -9)).goals()
    writer, pieces = Writer(goal, formula), goal.ring.collect(goal.pieces)
    for piece in pieces:
        assert _is_finite_sum(goal.ring, piece)
    for point in product(range(-2, 3), range(-2, 3) if formula.has(v) else [0]):
        true = by_terms(formula.subs({u: point[0], v: point[1]}, simultaneous=True))
        spare = (*point, *[0] * (goal.ring.whole - 2))
        undefined = any(inside(hole, spare) for hole in goal.holes)
        assert undefined == true.has(sympy.nan, sympy.zoo, -sympy.oo), point
        gap = total(goal, writer, pieces, point) - (0 if undefined else true)
        assert abs(gap.subs(a, AT).evalf(12, chop=True)) < 1e-9, point


@pytest.mark.parametrize(
    "formula",
    [
        gamma(u**2),
        sympy.beta(b, -b - u),
        gamma(1 / (u + 9)),
        gamma((a + u + 9) / (a + v + 9)),
        1 / (1 + 1 / u),
        rf(sympy.oo, u, evaluate=False),
        Product(2, (i, 1, u), (j, 1, u)),
        rf(u, b),
        rf(u + 8, a),
        ff(a, a + u),
        binomial(a + u, a),
        binomial(u + 8, b) * binomial(u + 9 - b, -b),
        binomial(b + u + 6, b - 1),
        rf(u + 9 - b, a),
        rf(b**2 + u + 9 + u * b, a),
        rf(u + 9 + b / (1 - b), a),
        gamma(u / 2),
        gamma(1 / u),
        gamma(a / u),
        gamma(a * (u**2 - v)),
        1 / (u**2 - v),
        2 ** (u * v),
        0 ** (a * u),
        harmonic(u, a),
        polygamma(-1, u, evaluate=False),
        Sum(j, (j, 0, u / 2)),
        Sum(j, (j, floor(u / 2), 9)),
        Sum(j, (j, 0, a)),
        Sum(factorial(j - 50), (j, u, v)),
        Sum(1 / harmonic(j), (j, 1, u)),
        Sum(1 / Sum(i, (i, 1, j)), (j, 1, u)),
        Sum(1 / ex.stirling1(j, 2), (j, 2, u)),
        Product(j**2 + u, (j, 1, v)),
        Product(u * j + a, (j, 1, v)),
        Product(2**j, (j, 1, u)),
        Product(Sum(i, (i, 1, j)), (j, 1, u)),
        Product(Piecewise((1, j > 3), (2, True)), (j, 1, u)),
        Product(i, (i, 1, j), (j, 1, u)),
        ex.stirling(u, 2, v),
        Piecewise((1, u > a), (2, True)),
        Piecewise((1, u**2 > 2), (2, True)),
        sympy.sin(u),
    ],
    ids=str,
)
def test_what_could_hide_a_pole_or_has_no_rule_is_refused(formula):
    with pytest.raises(OutOfReach):
        list(Identity(formula, sympy.S.Zero, (u > -9) & (v > -9)).goals())


def test_a_symbol_is_a_parameter_only_where_formulas_are_continuous_in_it():
    assert whole_symbols(rf(u, 3 * v) * u**v + binomial(u, a)) == [v]
    assert whole_symbols(factorial(u)) == [u] and not whole_symbols(factorial(u), generic=True)
    for formula in (
        Sum(j, (j, u, 3)),
        ex.stirling2(u, 2),
        abs(u),
        Piecewise((1, u > 2), (0, True)),
    ):
        assert whole_symbols(formula, generic=True) == [u]


def test_clearing_divisors_keeps_the_value():
    x, y, z = 2**n + 1, harmonic(n), 3**n + n
    for formula in (a / x + 2 / y**2 + 3 / z, a / x / z, (1 / x + 2) ** 2, (a + 1 / y) ** -2):
        top, bottom = fraction(formula)
        assert bottom != 1 and (top / bottom - formula).subs({n: 3, a: AT}) == 0


def test_bounds_hold_at_every_whole_point():
    assert narrowed(frozenset(), (0, 0, 1)) == [frozenset()]
    forms = [(1, 0, 2), (-1, 2, 0), (-2, -2, 5), (3, -1, 1), (0, -1, 3), (2, 0, -1), (-1, 1, -4)]
    points = list(product(range(-6, 7), repeat=2))
    for chosen in product(forms, repeat=3):
        within = [p for p in points if inside(chosen, p)]
        low, high = bounds(meet(chosen), (2, -1, 1))
        assert all(low <= 2 * x - y + 1 <= high for x, y in within)
        assert narrowed(frozenset(), *chosen) or not within
        parts = [meet(chosen), *outside(frozenset(), chosen)]
        assert all(sum(inside(part, p) for part in parts) == 1 for p in points[::7])


RING = Reader(2, 2, 1, float("inf"))
X, Y, J, I, A = RING.variables  # noqa: E741
ONE = RING.one
POSITIVE = frozenset([(1, 0, 0, 0, -1), (0, 1, 0, 0, -1)])


@pytest.mark.parametrize(
    "polynomial, nonzero",
    [
        (X, True),
        (X - 1, False),
        (X * 0, False),
        (X * 2 - 3, True),
        (X * 2 - 4, False),
        (X - Y, False),
        (ONE * -1 - X, True),
        (X * X - 2, True),
        (X * X - 4, False),
        (X * Y + 1, True),
        (X * Y - 1, False),
        (X * X - Y * Y * Y + 7, False),
        (X * J + 1, False),
        (X + A, True),
        (A * (X - 3) + Y - 2, False),
        (A * X + Y - 2, True),
    ],
)
def test_a_polynomial_with_a_whole_root_is_not_called_nonzero(polynomial, nonzero):
    assert RING.nonzero(polynomial.top, POSITIVE) is nonzero


def test_only_what_is_linear_in_whole_variables_is_a_form():
    assert not any(RING.form(x, True) for x in (X * (Y + 1) ** -1, X * Y, X + A, A))
    assert RING.form(X * 2 - 1) == (2, 0, 0, 0, -1)


def test_quotients_are_kept_in_lowest_terms():
    half = RING.number(1) * RING.number(2) ** -1
    assert (Y * half + 1) * (X * Y) ** -1 == (X * 2) ** -1 + (X * Y) ** -1
    assert (X * X - 1) * (X + 1) ** -1 - X == ONE * -1 and (X**-1 * 0).bottom.is_one()
    assert (A * X**-1 + 3).offset == 3 and Fraction(str((half**3).offset)) == Fraction(1, 8)
    with pytest.raises(OutOfReach):
        (X - X) ** -1


SAME = (((0,), Reader(1, 0, 1, 0).one),)
RANGE = POSITIVE | {(0, 0, 1, 0, 0), (1, 0, -1, 0, 0)}


def certificate(coefficient=ONE, atom=None, exponent=1, region=RANGE, depth=1):
    return Piece(depth, region, coefficient, frozenset([(atom, exponent)]) if atom else NO_ATOMS)


@pytest.mark.parametrize(
    "step",
    [
        *(
            Telescoping(((2, piece),))
            for piece in (
                certificate(J**-1),
                certificate((J - Y) ** -1),
                certificate(I),
                certificate(depth=0),
                certificate(region=RANGE | {(0, 0, 1, 0)}),
                certificate(depth=3),
                certificate(depth=2),
                certificate(region=POSITIVE | {(0, 0, 1, 0, 0)}),
                certificate(region=POSITIVE | {(1, 0, -1, 0, 0)}),
                certificate(region=RANGE | {(0, 0, 0, 1, 0)}),
                certificate(atom=Atom(GAMMA, J, ONE)),
                certificate(atom=Atom(GAMMA, I + A, ONE)),
                certificate(atom=Atom(GAMMA, A * J, ONE)),
                certificate(atom=Atom(GAMMA, A * J**-1, ONE)),
                certificate(atom=Atom(HARMONIC, J, ONE, (1,))),
                certificate(atom=Atom(HARMONIC, J + 1, ONE, (1,)), exponent=-1),
                certificate(atom=Atom(POWER, X, J)),
                certificate(atom=Atom(POWER, X, J**-1)),
                certificate(atom=Atom(POWER, A, X)),
                certificate(atom=Atom(PRODUCT, J, ONE, (ONE * -4, ONE * 0, ONE))),
                certificate(atom=Atom(STIRLING, J, ONE, (ONE, ONE))),
                certificate(atom=Atom(STIRLING, X, A, (ONE, ONE))),
                certificate(atom=Atom(STIRLING, X + A, J, (ONE, ONE))),
                certificate(atom=Atom(STIRLING, X, J, (ONE, ONE)), exponent=-1),
            )
        ),
        Telescoping(((0, certificate()),)),
        Telescoping(((1, certificate()),)),
        Telescoping(((3, certificate()),)),
        Telescoping(((2, certificate()),), (0, 0, 2, 0, 0)),
        Telescoping(((2, certificate()),), (0, 0, 1, 1, 0)),
        Cases((0, 0, 1, 0, 0), (1,)),
        Cases((1, 0, 0), (1,)),
        Residues(0, 0),
        Residues(2, 2),
        Residues(-1, 2),
        *(
            Induction(operator, guards)
            for operator, guards in (
                ((((0, 0), ONE), ((1, 0), X - 3)), ((1, 0, 0, 0, -1),)),
                ((((0, 0), ONE), ((1, 0), ONE * 0)), ((1, 0, 0, 0, -1),)),
                ((((1, 0), ONE), ((0, 0), ONE)), ((1, 0, 0, 0, -1),)),
                ((((1, 1), ONE), ((1, 0), ONE)), ((1, 0, 0, 0, -1),)),
                ((((0, 0), ONE), ((1, 0), ONE)), ((0, 1, 0, 0, -1), (1, 0, 0, 0, -1))),
                ((((0, 0), J), ((1, 0), ONE)), ((1, 0, 0, 0, -1),)),
                ((((0, 0), X**-1), ((1, 0), ONE)), ((1, 0, 0, 0, -1),)),
                ((((0, 0, 1), ONE), ((1, 0), ONE)), ((1, 0, 0, 0, -1),)),
                ((((0, 0), ONE), ((1, 0), ONE)), ((1, 0, 1, 0, -1),)),
            )
        ),
    ],
)
def test_a_step_that_is_not_valid_is_refused(step):
    RING.rules |= {(HARMONIC, (1,)), (STIRLING, (ONE, ONE))}
    with pytest.raises(OutOfReach):
        step.goals(RING, [])


@pytest.mark.parametrize(
    "step",
    [
        Cases((1, 0, 0, 0, 0), (2, 3, 5)),
        Cases((1, -1, 0, 0, 0), (0, 1)),
        Cases((2, 3, 0, 0, 1), (10, 11)),
        Cases((-1, 1, 0, 0, 2), (3, 1, 2)),
        Residues(1, 3),
        Induction((((0, 0), ONE * -1), ((2, 0), ONE)), ((1, 0, 0, 0, -2), (0, 1, 0, 0, -3))),
    ],
)
def test_no_step_loses_a_point(step):
    """Pieces that are nonzero at one point must leave a goal that does not cancel."""
    for x, y in product(range(1, 7), range(1, 5)):
        point = meet([(1, 0, 0, 0, -x), (-1, 0, 0, 0, x), (0, 1, 0, 0, -y), (0, -1, 0, 0, y)])
        goals = step.goals(RING, [Piece(0, point, X + Y * 10 + 1, NO_ATOMS)])
        left = [piece for goal in goals for piece in RING.collect(goal)]
        grid = list(product(range(-1, 8), range(-1, 6), [0], [0]))
        values = {p.coefficient.top(*at, 0) for p in left for at in grid if inside(p.region, at)}
        assert x + 10 * y + 1 in values


def test_initial_values_are_not_skipped():
    """Each piece satisfies the recurrence in the step, and is not zero."""
    step = Induction((((0, 0), ONE * -1), ((1, 0), ONE)), ((1, 0, 0, 0, -1),))
    base, rest = step.goals(RING, [Piece(0, POSITIVE, ONE, NO_ATOMS)])
    assert RING.collect(base) and not RING.collect(rest)
    for proofs in [(None, None), (None,), ()]:
        with pytest.raises(OutOfReach):
            confirm(RING, [Piece(0, POSITIVE, ONE, NO_ATOMS)], Proof(step, proofs))


def test_only_the_kernels_own_steps_count():
    class Anything(Cases):
        def goals(self, ring, pieces):
            return []

    with pytest.raises(OutOfReach):
        confirm(RING, [Piece(0, POSITIVE, ONE, NO_ATOMS)], Proof(Anything((), ()), ()))


def tampered(part):
    """Copies of a proof with one number, polynomial or branch changed."""
    if isinstance(part, int):
        yield from (part + 1, part - 1)
    elif isinstance(part, type(ONE)):
        yield part + 1
    elif isinstance(part, tuple | frozenset):
        items = sorted(part, key=repr) if isinstance(part, frozenset) else list(part)
        rebuilt = getattr(part, "_make", type(part))
        for place, item in enumerate(items):
            for other in tampered(item):
                yield rebuilt([*items[:place], other, *items[place + 1 :]])
            if not hasattr(part, "_make"):
                yield rebuilt(items[:place] + items[place + 1 :])
        if isinstance(part, Proof):
            yield None


def test_no_tampering_with_a_proof_makes_it_prove_a_false_identity():
    total = Sum(binomial(n, j) * a**j, (j, 0, n))
    proof = ex.prove_equal(total, (1 + a) ** n).certificate
    [(identity, proofs)] = proof.parts
    false = [
        identity._replace(right=right)
        for right in (2 * (1 + a) ** n, (1 + a) ** n + binomial(n, 4))
    ]
    changed = list(tampered(proofs))
    accepted = [x for x in changed if type(proof)(((identity, x),)).check()]
    assert proof.check() and len(changed) > 100 and len(accepted) < len(changed) / 4
    assert not any(
        type(proof)(((claim, x),)).check() for claim in false for x in [proofs, *accepted]
    )


@pytest.mark.parametrize(
    "identity",
    [
        Identity(Piecewise((1, Eq(a, 2)), (0, True)), sympy.S.Zero),
        Identity(Piecewise((0, Eq(a, 2)), (a - 2, True)), sympy.S.Zero),
        Identity(Piecewise((0, a > 2), (a - 2, True)), sympy.S.Zero),
        Identity(Piecewise((a - 2, a > 2), (0, True)), sympy.S.Zero),
        Identity(sympy.Mod(n, 3) * sympy.Mod(n + 1, 3), sympy.S.Zero, periods=((n, 3),)),
        Identity(sympy.Mod(n, 2), sympy.S.Zero, periods=((n, 2),)),
        Identity(sympy.Mod(n, 2), sympy.S.One, periods=((n, 2),)),
        Identity(2**n, n, periods=((n, 0),)),
        Identity(2**n, 2**n + a, periods=((a, 1),)),
        Identity(1 / (2**n + 1), 2**n + 1),
        Identity(1 / (2**n + 1) + 1 / (3**n + 1), 2 / ((2**n + 1) * (3**n + 1))),
        Identity((1 / harmonic(n) + 1) ** 2, (1 + harmonic(n)) ** 2 / harmonic(n)),
        Identity(Piecewise((1, Eq(n, 1)), (0, True)), sympy.S.Zero),
        Identity(2**n, sympy.S.Zero, operator=SAME),
        Identity(sympy.sin(sympy.pi * a), sympy.S.Zero, periods=((a, 1),)),
        Identity(2**n, 2 ** sympy.Symbol("n'", integer=True), periods=((n, 1),)),
        Identity(Piecewise((1, Eq(n, 5)), (0, True)), sympy.S.Zero, sympy.Ne(n, 3), operator=SAME),
        Identity(Piecewise((1, Eq(n, 1)), (0, True)), sympy.S.Zero, sympy.Ne(n, 3), operator=SAME),
    ],
    ids=range(18),
)
def test_a_false_identity_leaves_a_goal(identity):
    for count in range(4):
        with pytest.raises(OutOfReach):
            identity.confirm([None] * count)


@pytest.mark.parametrize(
    "formula, periods", [(2**n / (n - 1), ()), (2**n, ((n, 2),))], ids=["hole", "remainders"]
)
def test_a_recurrence_is_not_claimed_across_a_hole_or_a_change_of_variable(formula, periods):
    with pytest.raises(OutOfReach):
        list(Identity(formula, sympy.S.Zero, periods=periods, operator=SAME).goals())
