"""Time two sides of a job, each in a fresh process, and compare their answers."""

import gc
import importlib
import multiprocessing
import operator
import pkgutil
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any


class Clock:
    """``with clock:`` times a block. A side that runs another program sets `seconds` itself."""

    seconds = 0.0

    def __enter__(self):
        self._start = time.perf_counter()

    def __exit__(self, *error):
        self.seconds += time.perf_counter() - self._start


class PeerMissing(Exception):
    """Raised by a side whose program or package is not installed."""


Side = Callable[[Clock], Any]
"""A top-level function, or a partial of one. It returns its answer in a form that pickles."""


@dataclass(frozen=True)
class Race:
    job: str
    peer: str
    target: float
    """The least acceptable ratio of the peer's time to ours."""
    ours: Side
    theirs: Side
    agree: Callable[[Any, Any], bool] = operator.eq
    imports_first: bool = True


@dataclass(frozen=True)
class Run:
    seconds: float
    answer: Any


def import_everything():
    importlib.import_module("numpy.random")
    _ = importlib.import_module("sympy").Dummy() + 1  # SymPy's first sum imports more of it.
    package = importlib.import_module("exchangeable")
    for module in pkgutil.walk_packages(package.__path__, "exchangeable."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def _run_here(side: Side, imports_first: bool) -> Run:
    if imports_first:
        import_everything()
    gc.collect()  # Or the imports' garbage is charged to whichever job comes next.
    clock = Clock()
    answer = side(clock)
    return Run(clock.seconds, answer)


def run(side: Side, repeats: int = 1, imports_first: bool = True, start: str = "spawn") -> Run:
    """The quickest of several runs, each in a fresh process. A slow side runs once."""
    runs = []
    while len(runs) < repeats and sum(done.seconds for done in runs) < 5:
        with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as process:
            runs.append(process.submit(_run_here, side, imports_first).result())
    return min(runs, key=lambda done: done.seconds)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
