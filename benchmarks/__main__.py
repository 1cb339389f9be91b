"""``python -m benchmarks [races|growth|estimates] [WORD]`` prints Markdown tables of timings."""

import argparse
import importlib
import pkgutil
import sys

from benchmarks import races
from benchmarks.harness import PeerMissing, duration, run


def print_races(word: str, repeats: int) -> bool:
    """Whether every pair of answers agreed."""
    print("| Job | Peer | Peer's time | Ours | Ratio | Target |\n" + "|---" * 6 + "|")
    agreed = True
    for found in pkgutil.iter_modules(races.__path__):
        for race in importlib.import_module(f"{races.__name__}.{found.name}").RACES:
            if word.lower() not in f"{found.name} {race.job}".lower():
                continue
            try:
                theirs = run(race.theirs, repeats, race.imports_first)
            except (PeerMissing, ModuleNotFoundError) as missing:
                print(f"| {race.job} | {race.peer} | not run: {missing} | | | |")
                continue
            ours = run(race.ours, repeats, race.imports_first)
            ratio = theirs.seconds / ours.seconds
            outcome = "" if ratio >= race.target else ", missed"
            if not race.agree(ours.answer, theirs.answer):
                agreed, outcome = False, ", THE ANSWERS DIFFER"
            cells = (
                *(race.job, race.peer, duration(theirs.seconds), duration(ours.seconds)),
                f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.2g}x",
                f"{race.target:.3g}x{outcome}",
            )
            print(f"| {' | '.join(cells)} |", flush=True)
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "part", nargs="?", choices=["all", "races", "growth", "estimates"], default="all"
    )
    parser.add_argument("word", nargs="?", default="", help="run only jobs with this in their name")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    agreed = options.part not in ("all", "races") or print_races(options.word, options.repeats)
    if options.part in ("all", "estimates"):
        importlib.import_module("benchmarks.estimates").print_estimates(options.word)
    if options.part in ("all", "growth"):
        importlib.import_module("benchmarks.growth").print_growth(options.word)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
