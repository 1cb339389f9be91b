"""Labels that are no species, and labels that may be one species."""

import re
import unicodedata

from exchangeable.reading.cells import ABSENT, BROKEN, NOT_AVAILABLE
from exchangeable.reading.options import Options, Unreadable, listing


def absent(labels: list[str], options: Options) -> list[str]:
    """The labels that mark a missing value, or may."""
    odd = [label for label in labels if not label[:1].isalnum()]
    sure = [x for x in odd if x in ("", NOT_AVAILABLE) or BROKEN.fullmatch(x)]
    likely = [x for x in odd if x and not any(map(str.isalnum, x))]
    if not all(re.fullmatch(r"\*\*+|\?+|[-–—]+|\.", x) for x in likely):
        likely = []  # Punctuation marks, in a list of tokens.
    if len(options.columns) > 1:
        likely += [x for x in labels if re.fullmatch(r"0+|-\d+", x)]
    likely += sorted(ABSENT.intersection(labels).difference(sure))
    return sure if "keep" in options.missing else sure + likely


def folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def are_one(spellings: list[str], options: Options) -> bool:
    """Whether these spellings name one thing. A and a are two alleles, unless the user says."""
    if options.ignore_case is None and len(spellings) > 1 and len(spellings[0]) > 1:
        offers = ("as one", {"ignore_case": True}), ("apart", {"ignore_case": False})
        raise Unreadable(f"{listing(spellings)} differ only in case, width or a stop", *offers)
    return bool(options.ignore_case)
