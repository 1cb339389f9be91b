"""The exact law that floating-point code is held to, as logarithms."""

from math import inf
from typing import Any, TypeVar

from flint import arb

from exchangeable.distribution.finite import Distribution
from exchangeable.models.base.model import Model
from exchangeable.numbers.expressions import free_symbols
from exchangeable.numbers.precision import working_precision
from exchangeable.numbers.printing import brief
from exchangeable.numbers.real import refine_all
from exchangeable.partitions.set_partition import SetPartition

__tracebackhide__ = __unittest = True

T = TypeVar("T")
Target = Model | Distribution[SetPartition]

DIGITS = 17
_LEAST_BITS = 44


def require_target(model: Any) -> Target:
    if not isinstance(model, Model | Distribution):
        raise TypeError(
            "model must be a model, such as ex.Ewens(1), or a Distribution over set partitions, "
            f"such as a posterior, got {brief(model)}"
        )
    if isinstance(model, Model):
        _refuse_symbols(model.free_symbols)
    return model


def name_of(model: Target) -> str:
    return brief(model) if isinstance(model, Model) else "the distribution"


def log_probabilities(law: Distribution[Any], negligible: float = 0) -> dict[Any, float]:
    """The support, with the logarithm of each probability. No probability underflows to 0.

    One that is certainly below `negligible` need have no certain digits, and counts as that much.
    """
    pairs = law._formulas.settled_pairs(law._digits)
    values = [p for _, p in pairs]
    _refuse_symbols(frozenset().union(*map(free_symbols, values)))
    balls = [real.ball for real in refine_all(lambda: values, DIGITS)]
    balls = [arb(negligible) if abs(ball) < negligible else ball for ball in balls]
    if any(ball.rel_accuracy_bits() < _LEAST_BITS for ball in balls):
        raise ValueError(
            "the model's probabilities are not certain to 13 digits: give it exact parameters, "
            "or more digits"
        )
    with working_precision(64):
        logs = [-inf if ball.is_zero() else float(ball.log()) for ball in balls]
    return {x: log for (x, _), log in zip(pairs, logs, strict=True) if log > -inf}


def partition_logs(law: Distribution[Any]) -> tuple[int, dict[SetPartition, float]]:
    """The number of items in a law on set partitions, and its `log_probabilities`."""
    logs = log_probabilities(law)
    sizes = {x.n if isinstance(x, SetPartition) else None for x in logs}
    if len(sizes) != 1 or (n := sizes.pop()) is None:
        raise TypeError(
            "a Distribution given as the model must be over the set partitions of one size, as "
            f"from partitions(n) or posterior(likelihood, n): this has {brief(list(logs)[:3])}"
        )
    return n, logs


def _refuse_symbols(symbols: frozenset[Any]) -> None:
    if symbols:
        names = ", ".join(sorted(map(str, symbols)))
        raise ValueError(f"model needs a value for {names}: give one with .subs() first")
