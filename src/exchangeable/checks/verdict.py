"""What a check answers: it holds, it fails with a smallest counterexample, or it is undecided."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sympy import Expr

from exchangeable.numbers.printing import text

if TYPE_CHECKING:
    from exchangeable.display.tabular import Table

_ASSUMPTIONS_SHOWN = 4


@dataclass(frozen=True)
class Counterexample:
    """Where a claim fails.

    Examples:
        >>> ex.verify_equal(ex.Ewens(1), ex.Ewens(2), 5).counterexample.values
        (1/2, 1/3)
    """

    n: int | None
    """The smallest size at which the check fails, or None for formulas that have no size."""
    partitions: tuple[Any, ...]
    """The set partitions involved, or the sequences for a check on named categories."""
    values: tuple[Any, ...]
    """The values that should have been equal, or the one that is negative."""
    symbol: str = "n"
    """What the size is called."""

    @property
    def where(self) -> str:
        """The size in words, such as "at n = 3"."""
        return "" if self.n is None else f"at {self.symbol} = {self.n}"

    def __repr__(self) -> str:
        return (
            f"Counterexample(n={self.n}, partitions={self.partitions}, values={text(self.values)})"
        )


@dataclass(frozen=True)
class Verdict:
    """One claim, which holds, fails or is undecided. It is truthy only if it holds.

    Examples:
        >>> verdict = ex.verify_equal(ex.Ewens(1), ex.Ewens(2), 5)
        >>> verdict.holds, verdict.outcome, verdict.counterexample.n
        (False, 'fails', 2)
    """

    claim: str
    """What is checked, as an adjective: "exchangeable"."""
    holds: bool | None
    """None means undecided."""
    detail: str
    """What was covered if it holds, what differs if it fails, and why if it is undecided."""
    counterexample: Counterexample | None = None
    assumptions: tuple[Expr, ...] = ()
    """Conditions on the free symbols under which it holds."""
    certificate: Any = None
    """For a proof, what the kernel confirmed."""
    mentions: tuple[Any, ...] = field(default=(), compare=False)
    """Further formulas in its words, for a table to typeset."""

    def __bool__(self) -> bool:
        return self.holds is True

    @property
    def outcome(self) -> str:
        """One of "holds", "fails" and "undecided"."""
        return {True: "holds", False: "fails", None: "undecided"}[self.holds]

    def __repr__(self) -> str:
        if self.holds is None:
            return f"undecided whether {self.claim}: {self.detail}"
        if self.holds:
            return f"{self.claim} {self.detail}{_assuming(self.assumptions)}"
        where = self.counterexample.where if self.counterexample else ""
        return f"not {self.claim} {where}".rstrip() + f": {self.detail}"

    def table(self, **options: Any) -> Table:
        """The verdict as one row.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> ex.prove_equal(ex.Ewens(1), ex.PitmanYor(1, 0)).table().to_csv().splitlines()[1]
            'equal,holds,for every n'
        """
        return _table([self], options)


@dataclass(frozen=True, repr=False)
class Report:
    """Several verdicts on one model. It is truthy only if all of them hold.

    Examples:
        >>> report = ex.verify(ex.Ewens(theta), 5)
        >>> report.holds, report.set_partitions, report.consistent
        (True, 52, consistent up to n = 5)
    """

    subject: str
    """The model, as text."""
    covered: str
    """What was examined."""
    method: str
    normalized: Verdict
    exchangeable: Verdict
    consistent: Verdict
    closed_form: Verdict | None = None
    """Whether the model's closed form, if it has one, equals the products of its rule."""
    n: int | None = None
    """The largest size examined, or None for a proof for every n."""
    set_partitions: int | None = None
    """How many set partitions of that size were covered."""
    certificate: Any = field(default=None, kw_only=True)

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        """All of them, in order."""
        return tuple(part for part in vars(self).values() if isinstance(part, Verdict))

    @property
    def holds(self) -> bool | None:
        """False if any verdict fails, and otherwise None if any is undecided."""
        return all_hold(self.verdicts)

    @property
    def counterexample(self) -> Counterexample | None:
        """The smallest of the verdicts' counterexamples."""
        found = [verdict.counterexample for verdict in self.verdicts if verdict.counterexample]
        return min(found, key=lambda example: example.n or 0, default=None)

    @property
    def assumptions(self) -> tuple[Expr, ...]:
        """Conditions on the free symbols under which no probability is negative."""
        return tuple(dict.fromkeys(x for verdict in self.verdicts for x in verdict.assumptions))

    def __bool__(self) -> bool:
        return self.holds is True

    @property
    def _headline(self) -> str:
        passed = "proved" if self.n is None else "verified"
        return {True: passed, False: "FAILED", None: "UNDECIDED"}[self.holds]

    def __repr__(self) -> str:
        lines = [*map(repr, self.verdicts), f"covered: {self.covered}"]
        return "\n  ".join([f"{self.subject}: {self._headline}", *lines])

    def table(self, **options: Any) -> Table:
        """One row for each verdict.

        Args:
            **options: Those of `Table`.

        Examples:
            >>> ex.verify(ex.Ewens(1), 4).table().to_csv().splitlines()[1]
            'normalized,holds,up to n = 4'
        """
        return _table(self.verdicts, options)


@dataclass(frozen=True, repr=False, kw_only=True)
class SequenceReport(Report):
    """A report on named categories.

    Examples:
        >>> ex.verify_sequences(ex.Laplace(2), 4).sufficientness
        predicted from n_i and N alone up to n = 4
    """

    partition_exchangeable: Verdict
    sufficientness: Verdict
    depends_on: str | None
    """The least that the prediction of category i is seen to depend on."""
    sequences: int
    """How many sequences of size n were covered."""

    @property
    def _headline(self) -> str:
        """Symmetry and Johnson's postulate are properties that a sound law may lack."""
        *axioms, symmetry, postulate = self.verdicts
        sound = all_hold(axioms)
        if self.holds or not sound:
            return {True: "verified", False: "FAILED", None: "UNDECIDED"}[sound]
        lacking = (
            f"{'not' if x.holds is False else 'not known to be'} {x.claim}"
            for x in (symmetry, postulate)
            if not x
        )
        return f"an exchangeable law, but {' and '.join(lacking)}"


def all_hold(checks: Iterable[Verdict | Report]) -> bool | None:
    outcomes = {check.holds for check in checks}
    return False if False in outcomes else None if None in outcomes else True


def _assuming(assumptions: tuple[Expr, ...]) -> str:
    shown = assumptions[:_ASSUMPTIONS_SHOWN]
    rest = len(assumptions) - len(shown)
    parts = [*map(text, shown), *([f"{rest} more in .assumptions"] if rest else [])]
    return f", assuming {' and '.join(parts)}" if assumptions else ""


def _table(verdicts: Iterable[Verdict], options: dict[str, Any]) -> Table:
    from exchangeable.display.cells import Phrase
    from exchangeable.display.tabular import Table

    def cell(verdict: Verdict, words: str, assumptions: tuple[Expr, ...] = ()) -> str | Phrase:
        """The words, with the formulas in them as mathematics."""
        values = verdict.counterexample.values if verdict.counterexample else ()
        symbolic = (x for x in (*values, *verdict.mentions) if isinstance(x, Expr))
        formulas = {text(x): x for x in symbolic if x.free_symbols}
        parts: list[Any] = [words]
        if formulas:
            pattern = "|".join(map(re.escape, sorted(formulas, key=len, reverse=True)))
            pieces = re.split(rf"(?<= )({pattern})(?=[ ,.]|$)", words)
            parts = [formulas.get(piece, piece) for piece in pieces]
        for place, assumption in enumerate(assumptions):
            parts += [" and " if place else ", assuming ", assumption]
        return Phrase(tuple(parts)) if len(parts) > 1 else words

    def row(verdict: Verdict) -> tuple[Any, ...]:
        where = verdict.counterexample.where if verdict.counterexample else ""
        detail = f"{where}: {verdict.detail}" if where else verdict.detail
        assumptions = verdict.assumptions if verdict else ()
        return cell(verdict, verdict.claim), verdict.outcome, cell(verdict, detail, assumptions)

    return Table(["check", "verdict", "detail"], list(map(row, verdicts)), **options)
