"""How wide LaTeX will set a cell, and where it may break one that is too wide.

Widths are in points, for Computer Modern at 10 pt. They err on the wide side.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from exchangeable.numbers.characters import GREEK

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_WIDTHS = (
    dict.fromkeys("$^_{}", 0.0)
    | dict.fromkeys("ijl.,:;!'|", 3.4)
    | dict.fromkeys("frst()[]I", 4.6)
    | dict.fromkeys("0123456789/acegovz", 5.0)
    | dict.fromkeys("mwMW%", 10.0)
    | dict.fromkeys(["+", "-", r"\times", r"\pm"], 12.3)
    | dict.fromkeys(["=", "<", ">", r"\leq", r"\geq", r"\neq", r"\to", r"\propto"], 15.6)
    | dict.fromkeys([r"\sum", r"\prod", r"\int", r"\log", r"\exp", r"\lim", r"\binom"], 18.0)
    | dict.fromkeys([r"\displaystyle", r"\text", r"\operatorname", r"\underline", r"\phantom"], 0.0)
    | dict.fromkeys([r"\ensuremath", r"\mathrm", r"\limits", r"\right"], 0.0)
    | {r"\left": 2.5, r"\,": 1.7, r"\quad": 10.0, r"\infty": 10.0, r"\sqrt": 10.0, r"\theta": 5.0}
)
_CASES = re.compile(r"\$(?:\\displaystyle )?\\begin\{cases\}((?:(?!\\begin).)*)\\end\{cases\}\$")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_SCRIPT = 0.85
_SPACE = 3.4
_FACTOR_END = re.compile(rf"\w|\\bigr\)|[_^].*|\\({'|'.join(GREEK)})")


def _group(tokens: Iterator[str]) -> list[str]:
    """The tokens of the next argument, without its braces."""
    found, depth = [], 0
    for token in tokens:
        depth += (token == "{") - (token == "}")
        found.append(token)
        if depth <= 0:
            break
    return found[1:-1] if found[:1] == ["{"] else found


def width(latex: str, in_formula: bool = False) -> float:
    """The width of text with formulas between dollar signs, or of a formula."""
    # Figures are all as wide, so most cells of a column are measured only once.
    return _width(latex.encode(errors="replace").translate(_ZEROS), in_formula)


@lru_cache(maxsize=4096)
def _width(encoded: bytes, in_formula: bool) -> float:
    latex = encoded.decode()
    if cases := _CASES.fullmatch(latex):
        sides = zip(*(line.rsplit("&", 1) for line in cases[1].split(r"\\")), strict=True)
        return 20 + sum(max(width(side, True) for side in column) for column in sides)
    if not any(sign in latex for sign in "\\$^_"):
        spaces = 0 if in_formula else _SPACE * latex.count(" ")
        return spaces + sum(map(_token_width, latex.replace(" ", "")))
    size = 1 if in_formula or r"\displaystyle" in latex else _SCRIPT
    total, tokens = 0.0, iter(_TOKEN.findall(latex))
    for token in tokens:
        in_formula ^= token == "$"
        if token == r"\frac":
            total += 2.4 + size * max(width("".join(_group(tokens)), True) for _ in range(2))
        elif token in ("^", "_"):
            total += 0.5 + _SCRIPT * width("".join(_group(tokens)), True)
        elif token == " ":
            total += 0 if in_formula else _SPACE
        else:
            total += _token_width(token)
    return total


def _token_width(token: str) -> float:
    return _WIDTHS.get(token, 6.5 if token[0] == "\\" else 5.8 if "a" <= token <= "z" else 8.5)


def broken(latex: str, room: float, in_formula: bool = False) -> str:
    """The same cell with places to break. A wide fraction gets several lines on each side."""
    if cases := _CASES.fullmatch(latex):
        lines = (line.replace("&", r"\quad\allowbreak") for line in cases[1].split(r"\\"))
        return r"\\ ".join(broken(rf"$\displaystyle {line}$", room) for line in lines)
    written, tokens, run = [""], iter(_TOKEN.findall(latex)), 0.0
    for token in tokens:
        in_formula ^= token == "$"
        if token == r"\frac":
            sides = "".join(f"{{{_side(_group(tokens), 0.9 * room)}}}" for _ in range(2))
            token = (r"\dfrac" if r"\parbox" in sides else token) + sides
        elif token in ("^", "_", "{"):
            rest = _group(tokens if token != "{" else chain([token], tokens))
            token = f"{token.strip('{')}{{{''.join(rest)}}}"
        elif token in (r"\left", r"\right"):
            # TeX breaks no line between \left and \right.
            token = (r"\bigl" if token == r"\left" else r"\bigr") + next(tokens)
        # Long numbers break too, about twice in a line, and words only if they must.
        longest = (0.45 if token.isdigit() else 0.8) * room
        crowded = run > longest and token.isalnum() and written[-1].isalnum()
        listed = in_formula and written[-2:] == [",", " "]
        if token == r"\bigl(" and _ends_with_a_factor(written):
            written.append(r"\*")  # This shows a times sign if the line ends here.
        elif listed or token in (r"\{", r"\,") or (crowded and (token.isdigit() or not in_formula)):
            written.append(r"\allowbreak ")
            run = 0
        run = run + _token_width(token) if token.isalnum() else 0
        written.append(token)
    return "".join(written)


def _ends_with_a_factor(written: list[str]) -> bool:
    operators = {r"\sum", r"\prod", r"\int", r"\lim"}.intersection(written[-5:])
    return written[-1] == " " and not operators and bool(_FACTOR_END.fullmatch(written[-2]))


def _side(tokens: list[str], room: float) -> str:
    side = "".join(tokens)
    if width(side, True) <= room:
        return side
    return rf"\parbox{{0.9\linewidth}}{{\centering\strut${broken(side, room, True)}$\strut}}"
