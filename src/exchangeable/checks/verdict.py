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
        return "" if self.n is None else f"at {self.symbol} = {self.n}"

    def __repr__(self) -> str:
        return (
            f"Counterexample(n={self.n}, partitions={self.partitions}, values={text(self.values)})"
        )


@dataclass(frozen=True)
class Verdict:
    """It is truthy only if it holds."""

    claim: str
    """What is checked, as an adjective: "exchangeable"."""
    holds: bool | None
    """None means undecided."""
    detail: str
    """What was covered if it holds, what differs if it fails, and why if it is undecided."""
    counterexample: Counterexample | None = None
    assumptions: tuple[Expr, ...] = ()
    certificate: Any = None

    def __bool__(self) -> bool:
        return self.holds is True

    @property
    def outcome(self) -> str:
        return {True: "holds", False: "fails", None: "undecided"}[self.holds]

    def __repr__(self) -> str:
        if self.holds is None:
            return f"undecided whether {self.claim}: {self.detail}"
        if self.holds:
            return f"{self.claim} {self.detail}{_assuming(self.assumptions)}"
        where = self.counterexample.where if self.counterexample else ""
        return f"not {self.claim} {where}".rstrip() + f": {self.detail}"

    def table(self, **options: Any) -> Table:
        """The verdict as one row. The options are those of `Table`."""
        return _table([self], options)


@dataclass(frozen=True, repr=False)
class Report:
    """Several verdicts on one model. It is truthy only if all of them hold."""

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
        return tuple(part for part in vars(self).values() if isinstance(part, Verdict))

    @property
    def holds(self) -> bool | None:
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
        """One row for each verdict. The options are those of `Table`."""
        return _table(self.verdicts, options)


@dataclass(frozen=True, repr=False, kw_only=True)
class SequenceReport(Report):
    """A report on named categories."""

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


def _table(verdicts: Any, options: dict[str, Any]) -> Table:
    from exchangeable.display.cells import Phrase
    from exchangeable.display.tabular import Table

    def detail(verdict: Verdict) -> str | Phrase:
        example, assumptions = verdict.counterexample, verdict.assumptions if verdict else ()
        where = f"{example.where}: " if example and example.where else ""
        parts: list[Any] = [where + verdict.detail]
        values = example.values if example else ()
        formulas = {text(x): x for x in values if isinstance(x, Expr) and x.free_symbols}
        if formulas:
            pattern = "|".join(map(re.escape, sorted(formulas, key=len, reverse=True)))
            pieces = re.split(rf"(?<= )({pattern})(?=[ ,.]|$)", parts[0])
            parts = [formulas.get(piece, piece) for piece in pieces]
        for place, assumption in enumerate(assumptions):
            parts += [" and " if place else ", assuming ", assumption]
        return Phrase(tuple(parts)) if len(parts) > 1 else str(parts[0])

    rows = [(verdict.claim, verdict.outcome, detail(verdict)) for verdict in verdicts]
    return Table(["check", "verdict", "detail"], rows, **options)
