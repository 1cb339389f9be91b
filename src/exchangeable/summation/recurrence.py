"""`recurrence`: a linear recurrence with polynomial coefficients, and its proof."""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy import Expr

from exchangeable.kernel.identities import Goal, Identity, recurrence_goal
from exchangeable.kernel.induction import Operator, Proof, Telescoping, applied, confirm
from exchangeable.kernel.quotients import Quotient
from exchangeable.kernel.reading import Reader
from exchangeable.kernel.regions import Form, OutOfReach, bounds, minus, plus
from exchangeable.kernel.terms import Piece, gathered, scaled, within
from exchangeable.numbers.expressions import from_sympy, to_sympy
from exchangeable.numbers.precision import exactly
from exchangeable.numbers.printing import brief, latex, text
from exchangeable.numbers.symbols import find
from exchangeable.summation.certificate import IdentityCertificate, equation
from exchangeable.summation.elimination import content
from exchangeable.summation.evaluation import evaluate
from exchangeable.summation.proving import deadline, formulas, reason, restored
from exchangeable.summation.search import (
    Differs,
    certificates,
    hull,
    prove,
    residues_for,
    telescopers,
)
from exchangeable.summation.telescoping import shifted
from exchangeable.summation.writing import Writer

_THIN = 8
_F = sympy.Function("f")


@dataclass(frozen=True, repr=False)
class Recurrence:
    r"""A recurrence for a formula f(n), which holds from the first n in `initial` onwards.

    $$c_0(n) f(n) + c_1(n) f(n + 1) + \dots + c_r(n) f(n + r) = 0$$

    Examples:
        >>> found = ex.recurrence("Sum(binomial(n, j)**2, (j, 0, n))", n)
        >>> found.order, found.initial
        (1, {1: 2})
    """

    symbol: Expr
    """The n."""
    coefficients: tuple[Expr, ...]
    """The polynomials c_0 to c_r."""
    initial: dict[Any, Expr]
    """The values of f that the recurrence does not give: the first r, and any where c_r is zero."""
    certificate: IdentityCertificate
    """The proof, which the kernel has confirmed."""

    @property
    def order(self) -> int:
        """The r. It need not be the least that is possible."""
        return len(self.coefficients) - 1

    @property
    def equation(self) -> Any:
        """The recurrence as a SymPy equation in the function f."""
        return sympy.Eq(sympy.Add(*self._terms()), 0, evaluate=False)

    def _terms(self) -> list[Expr]:
        return [c * _F(self.symbol + i) for i, c in enumerate(self.coefficients) if c != 0][::-1]

    def _equations(self, show: Any) -> list[str]:
        pairs = [(self._terms(), 0), *((_F(n), value) for n, value in self.initial.items())]
        return [equation(show, pair) for pair in pairs]

    def __repr__(self) -> str:
        return ", ".join(self._equations(text))

    def _repr_latex_(self) -> str:
        return "$" + r",\quad ".join(self._equations(latex)) + "$"


def recurrence(formula: Any, n: Any) -> Recurrence:
    """A linear recurrence in n with polynomial coefficients, proved for every n.

    Args:
        formula: A SymPy expression or text, of the kinds that `prove_equal` decides.
        n: The whole symbol, or its name.

    Raises:
        ValueError: If none is found. The message names the part that is out of reach.

    Examples:
        >>> ex.recurrence("Sum(binomial(n, j)**2, (j, 0, n))", n)
        (n + 1)*f(n + 1) - 2*(2*n + 1)*f(n) = 0, f(1) = 2
    """
    given, ((formula,), _) = formula, formulas(formula=formula)
    symbol = find(n, formula.free_symbols) or n
    if not (getattr(symbol, "is_integer", False) and symbol.is_nonnegative):
        raise ValueError(
            f"n must be a whole symbol of the formula, got {brief(n)}: "
            "use ex.n, or a Symbol with integer=True and nonnegative=True"
        )
    try:
        with exactly():
            return _recurrence(formula, symbol, deadline(10), given)
    except OutOfReach as error:
        raise ValueError(
            f"found no recurrence for {brief(formula)}, since {reason(error)}"
        ) from None


def _recurrence(formula: Expr, n: Expr, until: float, given: Any) -> Recurrence:
    start = int(bool(n.is_positive))
    while True:
        identity = Identity(formula, sympy.S.Zero, sympy.Ge(n, start, evaluate=False))
        goal = next(identity.goals(until))
        ring, v = goal.ring, goal.symbols.index(n)
        undefined = max((bounds(hole, ring.units[v])[1] for hole in goal.holes), default=-1)
        if not start <= undefined < float("inf"):
            break
        start = int(undefined) + 1
    operator, step, cancels = _annihilator(goal, v)
    pieces = recurrence_goal(goal, operator).pieces
    try:
        proof = None if cancels else prove(ring, step.goals(ring, pieces)[0], hull(goal))
    except Differs:
        raise OutOfReach("a term that depends on a remainder of n") from None
    proof = Proof(step, (proof,)) if step.certificates else proof
    confirm(ring, pieces, proof)
    writer, order = Writer(goal, formula), operator[-1][0][v]
    found = {shift[v]: writer.quotient(c) for shift, c in operator}
    sizes = [sympy.Integer(start + i) for i in range(order)]
    for factor in ring.factors(operator[-1][1])[1]:
        *lower, slope = factor.coefficients(v)
        if len(lower) == 1:
            root = writer.argument(lower[0] * slope**-1 * -1)
            whole = all(x.is_integer for x in root.atoms() - root.atoms(sympy.Rational))
            if whole and root.is_integer is not False and not (root - start).is_negative:
                sizes.append(root + order)
    values = (to_sympy(evaluate(formula, {n: from_sympy(x)})) for x in sizes)
    coefficients = (found.get(i, sympy.S.Zero) for i in range(order + 1))
    initial = restored(sympy.Tuple(*zip(sizes, values, strict=True)), given)
    return Recurrence(
        restored(n, given),
        tuple(restored(c, given) for c in coefficients),
        {int(x) if x.is_Integer else x: value for x, value in initial},
        IdentityCertificate(((identity._replace(operator=operator), (proof,)),)),
    )


def _annihilator(goal: Goal, v: int) -> tuple[Operator, Telescoping, bool]:
    """One factor of the recurrence for each kind of term, and then one for each exceptional n.

    It also says whether everything then cancels, with no cases left to prove.
    """
    ring, region = goal.ring, hull(goal)
    operator: Operator = (((0,) * ring.free, ring.one),)
    step = Telescoping(())

    def extend(factor: Operator, more: Telescoping, scale: Quotient) -> list[Piece]:
        nonlocal operator, step
        operator = tuple((shift, c * scale) for shift, c in _composed(ring, factor, operator))
        hints = [(i, part) for i, G in step.certificates for part in applied(ring, factor, [G])]
        hints = [
            (i, part) for i, G in (*hints, *more.certificates) for part in within([G], *region)
        ]
        step = Telescoping(tuple((i, scaled([G], scale)[0]) for i, G in hints))
        return ring.collect(step.goals(ring, recurrence_goal(goal, operator).pieces)[0])

    same, rest = operator, ring.collect(goal.pieces)
    while wide := [piece for piece in rest if not _thin(ring, piece, v)]:
        periodic = [piece for piece in wide if residues_for(ring, [piece])]
        if periodic == wide:
            break
        found = next(telescopers(ring, [x for x in wide if x not in periodic], [v]), None)
        if found is None:
            raise OutOfReach("a term that is not hypergeometric")
        rest = extend(found[1].operator, certificates(ring, *found[1:]), ring.one)
    scale = ring.one
    for form in sorted({form for piece in rest for form in _thin(ring, piece, v)}):
        try:
            prove(ring, within(rest, form, minus(form)), region)
        except OutOfReach:
            scale *= ring.linear(form)
    common = Quotient(content(c.top for _, c in operator), ring.one.top)
    for factor, e in ring.factors(common)[1].items():
        scale *= factor ** (-e * ring.nonzero(factor.top, region))
    if scale != ring.one:
        rest = extend(same, Telescoping(()), scale)
    return operator, step, not rest


def _thin(ring: Reader, piece: Piece, v: int) -> list[Form]:
    """Forms in n of which one is zero wherever the piece is, if a few are enough."""
    for form in (ring.units[v], *sorted(piece.region)):
        if form[v] > 0 and not any(form[ring.free : -1]):
            low, high = bounds(piece.region, form)
            if 0 <= high - low < _THIN:
                return [plus(form, -value) for value in range(int(low), int(high) + 1)]
    return []


def _composed(ring: Reader, outer: Operator, inner: Operator) -> Operator:
    terms = gathered(
        (a * ring.moved(b, shifted(ring, first)), tuple(map(sum, zip(first, second, strict=True))))
        for first, a in outer
        for second, b in inner
    )
    return tuple(sorted(((shift, c) for c, shift in terms), key=lambda term: term[0]))
