"""A value in one variable, as a function of a complex ball or of an `End`.

Arb's quadrature needs a function to be NaN on any ball where it is not analytic.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import groupby, pairwise
from operator import sub
from typing import Any

import sympy
from flint import acb, acb_poly, arb, fmpq
from sympy import Expr

from exchangeable.numbers.calculus.ends import NAN, UNIT, End, Order, ball_power, disc
from exchangeable.numbers.calculus.gamma_products import (
    Exponential,
    Gamma,
    GammaProduct,
    Power,
    Rising,
    power_sum,
)
from exchangeable.numbers.expressions import free_symbols, from_sympy
from exchangeable.numbers.factors import Factor
from exchangeable.numbers.polynomials import coefficients
from exchangeable.numbers.printing import brief
from exchangeable.numbers.values import (
    ONE,
    ZERO,
    Ratio,
    Value,
    enclose,
    from_polynomial,
    from_powers,
    product,
)
from exchangeable.numbers.variables import Folded, Opaque, folded_rising

Function = Callable[[Any], Any]

_SHORTEST_RUN = 24
_MEROMORPHIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "erf", "erfc", "zeta")


def function_of(value: Value, x: Expr) -> Function:
    """Its constants are enclosed at the working precision."""
    if not free_symbols(value):
        constant = acb(enclose(value))
        return lambda z: z.like(constant) if isinstance(z, End) else constant
    assert isinstance(value, Ratio)
    for factor, exponent in value.powers.items():
        if exponent == 1 and factor.terms > 1 and _is_steep(factor):
            # Each term must meet the other factors, for their growth to cancel.
            rest = value * Ratio(ONE, {factor: -1})
            return _sum([function_of(rest * term, x) for term in _terms(factor, x)])
    return _Product(_with_runs_folded(value, x), x)


def _is_steep(factor: Factor) -> bool:
    """Whether it holds an atom that grows or falls faster than a small power."""
    return any(
        (isinstance(atom, Folded) and not atom.order)
        or isinstance(atom, sympy.gamma)
        or bool(atom.as_base_exp()[1].free_symbols)
        for atom in factor.present
    )


def _terms(factor: Factor, x: Expr) -> Iterator[Value]:
    """Each product of the other atoms, times its coefficient, which is a polynomial in x."""
    by_monomial: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = defaultdict(dict)
    is_x = [atom == x for atom in factor.variables]
    for powers, c in factor.polynomial.terms():
        own = tuple(int(e) * flag for e, flag in zip(powers, is_x, strict=True))
        by_monomial[tuple(map(sub, map(int, powers), own))][own] = c
    for powers, terms in by_monomial.items():
        others = (from_sympy(a) ** e for a, e in zip(factor.variables, powers, strict=True) if e)
        yield product([from_polynomial(factor.polynomial.context().from_dict(terms)), *others])


def _sum(terms: list[Function]) -> Function:
    return lambda z: sum([term(z) for term in terms[1:]], terms[0](z))


def _with_runs_folded(value: Ratio, x: Expr) -> Ratio:
    """Many factors x + r, with the r evenly spaced, become one rising factorial."""
    lines = sorted(
        (e, fmpq(*map(int, f.polynomial.coeffs()[::-1])), f.polynomial.coeffs()[0], id(f), f)
        for f, e in (value.powers.items() if len(value.powers) > _SHORTEST_RUN else ())
        if f.degree == 1 and f.terms == 2 and f.present == [x] and f.polynomial.coeffs()[1] > 0
    )
    powers, folded = dict(value.powers), []
    for (e, same, step), pairs in groupby(
        pairwise(lines), lambda p: (p[0][0], p[0][0] == p[1][0], p[1][1] - p[0][1])
    ):
        run = [first for first, _ in pairs]
        if same and len(run) >= _SHORTEST_RUN:
            rising = folded_rising(from_sympy(x) + run[0][1], len(run), step)
            folded.append((rising * product(line[2] for line in run)) ** e)
            for line in run:
                del powers[line[-1]]
    return product([from_powers(value.coefficient, powers), *folded])  # type: ignore[return-value]


class _Product:
    def __init__(self, value: Ratio, x: Expr) -> None:
        self._x = x
        self._terms: list[Power] = []
        self._others: list[Function] = []
        self._gammas: dict[Any, list[tuple[Value, int]]] = defaultdict(list)
        self._exponent: Value = ZERO
        fixed = {f: e for f, e in value.powers.items() if not f.symbols}
        self._constant = acb(enclose(from_powers(value.coefficient, fixed)))
        for factor, exponent in value.powers.items():
            if factor not in fixed:
                self._add_factor(factor, exponent)
        self._add(Exponential, self._exponent, 1)
        self._pair_gammas()
        self._functions: list[Function] = (
            [GammaProduct(self._terms), *self._others] if self._terms else self._others
        )

    def __call__(self, z: Any) -> Any:
        found = z.like(self._constant) if isinstance(z, End) else self._constant
        for function in self._functions:
            found *= function(z)
        return found

    def _line(self, value: Value) -> tuple[Order, Order] | None:
        """The slope and the intercept of a linear value."""
        if isinstance(value, Ratio) and sum(f.degree * e for f, e in value.powers.items()) > 9:
            return None
        found = coefficients(value, self._x)
        if found is None or len(found) > 2:
            return None
        return _order(found[1] if found[1:] else ZERO), _order(found[0])

    def _add(self, kind: type[Power], argument: Value, *rest: Order) -> None:
        if argument == ZERO:
            return
        if line := self._line(argument):
            self._terms.append(kind(*line, *rest))
        else:
            outer, inner = GammaProduct([kind(1, 0, *rest)]), function_of(argument, self._x)
            self._others.append(lambda z: outer(inner(z)))

    def _raise(self, base: Function, e: int) -> None:
        self._others.append(base if e == 1 else lambda z: _raised(base(z), e))

    def _add_factor(self, factor: Factor, e: int) -> None:
        x, atom = self._x, factor.present[0]
        if factor.degree == 1 and factor.present == [x]:
            self._add(Power, Ratio(ONE, {factor: 1}), e)
        elif factor.terms > 1:
            self._raise(_polynomial(factor, x), e)
        elif isinstance(atom, Folded) and not atom.order:
            self._add(Rising, atom.start, e, atom.length)
        elif isinstance(atom, sympy.gamma):
            self._add_gamma(from_sympy(atom.args[0]), e)
        elif isinstance(atom, sympy.exp):
            self._exponent += from_sympy(atom.args[0]) * e
        elif atom.is_Pow and atom.exp.free_symbols:
            self._exponent += from_sympy(atom.exp * sympy.log(atom.base)) * e
        elif atom.is_Pow:
            self._add(Power, from_sympy(atom.base), _order(from_sympy(atom.exp) * e))
        else:
            self._raise(_special(atom, x), e)

    def _add_gamma(self, argument: Value, e: int) -> None:
        """Γ(w) = Γ(w + 1)/w, which shows the pole at 0 to an `End`."""
        self._add(Power, argument, -e)
        found = coefficients(argument, self._x) or ()
        self._gammas[found[1] if len(found) == 2 else argument].append((argument + 1, e))

    def _pair_gammas(self) -> None:
        """Gamma functions of one slope are written against the first, since they may balance."""
        for (first, times), *others in self._gammas.values():
            for argument, e in others:
                self._add(Rising, first, e, _order(argument - first))
            if left := times + sum(e for _, e in others):
                self._add(Gamma, first, left)


def _order(constant: Value) -> Order:
    if isinstance(constant, fmpq):
        return int(constant.p) if constant.q == 1 else constant
    return enclose(constant)


def _raised(w: Any, exponent: int) -> Any:
    return w**exponent if isinstance(w, End) else ball_power(w, exponent)


def _polynomial(factor: Factor, x: Expr) -> Function:
    if factor.present != [x]:
        return _sum([function_of(term, x) for term in _terms(factor, x)])
    terms = [acb(0)] * (factor.degree + 1)
    for powers, c in factor.polynomial.terms():
        terms[int(sum(powers))] = +acb(c)
    polynomial, reverse = acb_poly(terms), acb_poly(terms[::-1])

    def evaluate(z: Any) -> Any:
        if not isinstance(z, End):
            return polynomial(z)
        if z.power < 0:
            return z**factor.degree * reverse((z**-1).enclosure())
        return z.like(polynomial(z.enclosure()))

    return evaluate


def _special(atom: Expr, x: Expr) -> Function:
    """A function that is no power, exponential or gamma function."""
    if isinstance(atom, Folded):
        start = function_of(atom.start, x)
        if isinstance(atom, Opaque):
            return lambda z: atom.over(start(z))
        return lambda z: power_sum(start(z), atom.length, atom.order)
    if isinstance(atom, sympy.Piecewise):
        return _piecewise(atom, x)
    name = atom.func.__name__
    if name not in (*_MEROMORPHIC, "log", "atan", "Ei", "betainc_regularized"):
        raise ValueError(
            f"cannot integrate or sum {brief(atom)} rigorously: write it with powers, exp, log, "
            "gamma, factorial, sin, cos, erf or Piecewise"
        )
    arguments = [function_of(from_sympy(argument), x) for argument in atom.args]
    if name == "betainc_regularized":
        if x in atom.args[3].free_symbols:
            raise ValueError("this cdf has no closed form in the inner symbol: ask for moments")
        return lambda z: _incomplete_beta(*(argument(z) for argument in arguments))
    return lambda z: _apply(name, *(argument(z) for argument in arguments))


def _apply(name: str, w: Any, *rest: Any) -> Any:
    if isinstance(w, End):
        if name == "log":
            return w.log()
        ball = w.enclosure()
        if name == "Ei" and w.power > 0:  # It is log|w| + γ + w + w²/(2·2!) + ...
            size = (w if w.ball.real > 0 else w * -1).log()
            return size + (arb.const_euler() + disc(ball.abs_upper().expm1(), ball))
        if not ball.is_finite() and w.ball.imag.is_zero() and w.ball.is_finite():
            bounded = name in ("sin", "cos", "tanh", "erf", "erfc", "atan")
            return w.like(arb(0, 1 + (name in ("erfc", "atan"))) if bounded else NAN)
        return w.like(_apply(name, ball, *(argument.enclosure() for argument in rest)))
    if name in _MEROMORPHIC:
        return getattr(w, name)(*rest) if all(a.real > 0 for a in rest) else NAN
    if name == "Ei":
        return w.ei() if w.real > 0 else -(-w).expint(1) if w.real < 0 else NAN
    off_the_cut = w.real > 0 or (name == "atan" and (w.real < 0 or abs(w.imag) < 1))
    return getattr(w, name)() if off_the_cut else NAN


def _incomplete_beta(a: Any, b: Any, _zero: Any, y: Any) -> Any:
    """I_y(a, b) for a fixed y. Its integrand is no larger than at the real parts of a and b."""
    if isinstance(a, End):
        return a.like(UNIT if a.ball.imag.is_zero() and b.ball.imag.is_zero() else NAN)
    if not (a.real > 0 and b.real > 0):
        return NAN
    if min(a.rel_accuracy_bits(), b.rel_accuracy_bits()) > 40:
        return y.beta_lower(a, b, regularized=True)
    # |Γ(w)| ≤ Γ(Re w) ≤ |Γ(w)| exp(ψ′(Re w) (Im w)²/2), by Weierstrass's product.
    loss = arb(0)
    for w in (a, b):
        loss += w.imag.abs_upper() ** 2 * (1 + 1 / w.real.lower()) / w.real.lower()
    return disc((loss / 2).exp(), a + b)


def _piecewise(atom: Expr, x: Expr) -> Function:
    """A branch is analytic on a ball only if no condition changes on it."""
    pieces = [(function_of(from_sympy(f), x), _condition(holds, x)) for f, holds in atom.args]

    def evaluate(z: Any) -> Any:
        possible = []
        for function, holds in pieces:
            if (answer := holds(z)) is not False:
                possible.append(function(z))
            if answer:
                break
        if answer and len(possible) == 1:
            return possible[0]
        if isinstance(z, End):
            return z.like(NAN)
        return reduce(acb.union, possible) if answer and z.imag.is_zero() else NAN

    return evaluate


def _condition(condition: Any, x: Expr) -> Callable[[Any], bool | None]:
    if condition is sympy.true:
        return lambda _: True
    if isinstance(condition, sympy.And | sympy.Or):
        parts, decisive = [_condition(c, x) for c in condition.args], condition.func is sympy.Or

        def joined(z: Any) -> bool | None:
            answers = [part(z) for part in parts]
            return decisive if decisive in answers else None if None in answers else not decisive

        return joined
    if not isinstance(condition, sympy.Rel):
        raise ValueError(f"cannot decide {brief(condition)} rigorously: write it with < and >")
    gap = function_of(from_sympy(condition.lhs - condition.rhs), x)
    by_sign = {sign: bool(condition.func(sign, 0)) for sign in (-1, 0, 1)}

    def holds(z: Any) -> bool | None:
        found = gap(z)
        ball = found.ball if isinstance(found, End) else found
        if ball.real > 0 or ball.real < 0 or ball.is_zero():
            return by_sign[(ball.real > 0) - (ball.real < 0)]
        return None

    return holds
