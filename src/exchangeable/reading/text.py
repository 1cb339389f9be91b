"""Text into rows of cells, separated by a delimiter or by blanks."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from statistics import mode
from typing import Any

import clevercsv

from exchangeable.numbers.printing import brief
from exchangeable.reading.cells import NO_NUMBER, REMARK, is_number, mostly
from exchangeable.reading.options import DELIMITERS, Offer, Options, Unreadable
from exchangeable.reading.words import BINOMIAL, role

Batch = tuple[Sequence[int], list[list[str]]]
"""Some rows, and the line on which each starts. All at once would take twice the time."""

_BATCH = 200
OTHER_DELIMITERS: list[Offer] = [("", {"delimiter": name}) for name in DELIMITERS]
_OPEN_QUOTE = "a quotation mark is not closed. Close it or remove it"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_WORD = re.compile(rf"{_QUOTED.pattern}(?!\S)|[^ \t]+")
_GAP = re.compile(r"[ \t]{2,}|\t")


def split(text: str, options: Options) -> tuple[Iterator[Batch], str]:
    """The rows below the lines to skip, and the delimiter."""
    skip = options.skip or 0
    below = islice(io.StringIO(text[:1_000_000]), skip, None)
    filled = (line.strip("\n") for line in below if line.strip(" \n\t;,|"))
    head = [line for line in islice(filled, 200) if not REMARK.match(line.lstrip())]
    mark = _delimiter(head[-30:]) if options.delimiter is None else options.delimiter
    if mark not in ("", " "):
        return _delimited(text, mark, skip), mark
    cut = _spacing(head, options) if options.delimiter is None else _WORD.findall if mark else None
    lines, quoted = text.split("\n")[skip:], '"' in text
    if quoted and not cut and (stray := re.search(r'(?m)^"[^"\n]+$', text)):
        raise Unreadable(f"in {brief(stray[0])}, {_OPEN_QUOTE}")
    rows: Iterator[Any] = map(cut, lines) if cut else zip(lines)
    return batched((list(map(_unquoted, row)) for row in rows) if quoted else rows, skip), " "


def batched(rows: Iterator[list[str]], line: int) -> Iterator[Batch]:
    while batch := list(islice(rows, _BATCH)):
        yield range(line + 1, (line := line + len(batch)) + 1), batch


def _delimiter(lines: list[str]) -> str:
    # What is quoted says nothing of the delimiter, and a long line says no more than its start.
    sample = "\n".join(_QUOTED.sub("x", line)[:300].strip(" ") for line in lines)
    dialect = clevercsv.Detector().detect(sample, delimiters=list("\t;,| "))
    if dialect is None:
        offers = [x for x in OTHER_DELIMITERS[1:-1] if DELIMITERS[x[1]["delimiter"]] in lines[-1]]
        raise Unreadable("the delimiter is unclear", *offers or OTHER_DELIMITERS)
    return dialect.delimiter or ""


def _delimited(text: str, mark: str, skip: int) -> Iterator[Batch]:
    # A word list may count the quotation mark itself.
    bare = mark == "\t" and '"' in text and re.search(r'(?m)(^|\t)"(\t|$)', text)
    # StringIO would copy the text at four bytes to a character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="backslashreplace")), "utf-8")
    source, quote = islice(stream, skip, None), None if bare else '"'
    reader = csv.reader(source, delimiter=mark, quotechar=quote, skipinitialspace=True)
    first = skip + 1
    try:
        for _, rows in batched(reader, skip):
            lines = range(first, first := skip + reader.line_num + 1)
            yield lines if len(lines) == len(rows) else list(_starts(rows, lines[0], mark)), rows
    except csv.Error as error:
        raise Unreadable(f"line {skip + reader.line_num}: {_OPEN_QUOTE} ({error})") from None


def _starts(rows: list[list[str]], line: int, mark: str) -> Iterator[int]:
    """The line on which each row starts, where cells hold line breaks."""
    for row in rows:
        for inner in (cell.rstrip("\n").split("\n")[1:] for cell in row if "\n" in cell):
            if inner and all(mark in part for part in inner[:-1] or inner):
                raise Unreadable(f"line {line}: {_OPEN_QUOTE}")
        yield line
        line += 1 + "".join(row).count("\n")


def _unquoted(cell: str) -> str:
    return cell.strip()[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell.strip()) else cell


def _spacing(lines: list[str], options: Options) -> Callable[[str], list[str]] | None:
    """How to cut a line in which blanks may separate columns or words. None if not at all."""
    rows, below_titles = [_WORD.findall(line) for line in lines], slice(len(lines) // 3, None)
    body = rows[below_titles]
    header = next((x for x in rows[:10] if role(x[-1]) and not any(map(is_number, x))), [])
    if not mostly(words[1:] for words in body) or role(" ".join(header)) in ("species", "name"):
        return None
    if mostly(_numbers(words) == len(words) or words[0][0] == '"' for words in body):
        return _WORD.findall
    leading, trailing = (mode(_numbers(words[::step]) for words in body) for step in (1, -1))
    data = [
        x for x in rows if x != header and _numbers(x) >= leading and _numbers(x[::-1]) >= trailing
    ]
    names, *labels = (words[leading : len(words) - trailing] for words in [header, *data])
    even, one_name = len(set(map(len, labels))) == 1, role(" ".join(names))
    if all(
        len(_GAP.split(x.strip())) >= max(2, 1 + leading + trailing) for x in lines[below_titles]
    ):
        return lambda line: _GAP.split(line.strip())
    if (leading and trailing) or (even and len(names) == len(labels[0]) > 1 and not one_name):
        return _WORD.findall
    layout = "counts" if leading or trailing else "observations"
    # A last word that follows several others may be a species at several sites.
    phrases, endings = set(map(" ".join, labels)), {words[-1] for words in labels if words}
    latin = mostly(map(BINOMIAL.fullmatch, phrases)) and 3 * len(endings) > 2 * len(phrases)
    if even and len(endings) < len(phrases) and not (latin or options.layout or one_name):
        offers = ("one label", {"layout": layout}), ("columns", {"delimiter": "space"})
        raise Unreadable(f"{brief(' '.join(labels[0]))} could be one label or several", *offers)
    if layout == "observations" or (options.layout == "observations" and not options.columns):
        return None

    def cut(line: str) -> list[str]:
        words = _WORD.findall(line)
        end = len(words) - trailing
        if end <= leading or words[0] == "#":
            return words
        return [*words[:leading], " ".join(words[leading:end]), *words[end:]]

    return cut


def _numbers(words: list[str]) -> int:
    return len(list(takewhile(lambda word: is_number(word) or word in NO_NUMBER, words)))
