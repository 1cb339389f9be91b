"""Users' text in Markdown, and the names of Greek letters."""

import re

from exchangeable.numbers.characters import GREEK, one_line

_LETTERS = GREEK | {"lamda": "λ", "oo": "∞"}


def markdown_text(text: str) -> str:
    """Text that Markdown shows and never obeys, Pandoc's superscripts and citations included."""
    markup = r"""[\\`*_\[\]|^@"']|-(?=-)|(?<=-)-|(?<=\.)\.(?=\.)"""
    escaped = re.sub(markup, r"\\\g<0>", one_line(text))
    # Not every dialect lets a backslash escape these.
    entities = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "~": "&#126;"}
    return escaped.translate(str.maketrans(entities))


def with_greek_letters(text: str) -> str:
    """Ewens(theta) as Ewens(θ)."""
    return re.sub(r"[^\W\d_]+", lambda word: _LETTERS.get(word[0], word[0]), text)
