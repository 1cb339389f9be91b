"""Users' text, written so that LaTeX shows it and never obeys it."""

import re
from functools import lru_cache
from unicodedata import normalize

GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "  # noqa: SIM905
        "tau upsilon phi chi psi omega varsigma vartheta varphi varepsilon "
        "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
        "αβγδϵζηθικλμνξπρστυϕχψωςϑφεΓΔΘΛΞΠΣΥΦΨΩ",
        strict=True,
    )
)

_ASCII = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    # After the \\ that ends a row, [ and * would be read as its arguments.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"`": r"\textasciigrave{}", '"': r"\texttt{\char34}"}
)
# Where pylatexenc's commands need no package. A test compiles every one.
_PLAIN_LATEX = re.compile(
    "[\xa0-\u0148\u014a-\u017fΑ-Ωα-ωϑϕϖϱϵ\u2000-\u2034\u2039\u203a\u2070-\u20b1ﬀ-ﬄ"
    "ʼ℃ℓ№™←-↙↦⇐-⇕∀∂∃∆-∉∏∑−∓∘√∝∞∧-∫∼≃≅≈≠≡≤≥≪≫⊂⊃⊆⊇⊕⊗⋅⋯△▽○⟨⟩]"
)
# LaTeX's default font encoding lacks these.
_NEEDS_T1 = "«»‹›‚„ÐðÞþĐđŊŋĄąĘęĮįŲų"
# pylatexenc lacks these, or takes them from a font that does not match the formulas.
_DRAWN = {sign: rf"\ensuremath{{^{normalize('NFKC', sign)}}}" for sign in "¹²³"} | {
    "×": r"$\times$",
    "ʻ": r"\textquoteleft{}",
    "∅": r"\ensuremath{\emptyset}",
    "♀": r"\ensuremath{\rlap{\raisebox{.55ex}{\(\circ\)}}"
    r"\raisebox{-.2ex}{\(\mkern-.8mu\scriptscriptstyle+\)}}",
    "♂": r"\ensuremath{{\circ}^{\mkern-4mu\scriptscriptstyle\nearrow}}",
}
_ABOVE = {"\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde"}
_ABOVE |= {"\u0304": "bar", "\u0306": "breve", "\u0307": "dot", "\u0308": "ddot", "\u030c": "check"}
_BELOW = {"\u0323": "d", "\u0326": "textcommabelow", "\u0327": "c", "\u0331": "b"}


def one_line(text: str) -> str:
    """Line breaks and other control characters become spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def latex_text(text: str) -> str:
    """Text for pdfLaTeX. A character that it has no means to draw is left as it is."""
    escaped = re.sub(r"-(?=-)", "-{}", one_line(normalize("NFC", text)).translate(_ASCII))
    letters = r"[A-Za-z][\u0300-\u036f]+|[^\x00-\x7f][\u0300-\u036f]*"
    return re.sub(letters, lambda found: _letter(found[0]) or found[0], escaped)


@lru_cache(maxsize=1024)
def _letter(letter: str) -> str | None:
    from pylatexenc.latexencode import unicode_to_latex

    if letter.isascii() or letter in _DRAWN:
        return _DRAWN.get(letter, letter)
    if _PLAIN_LATEX.fullmatch(letter):
        command: str = unicode_to_latex(letter, unknown_char_warning=False)
        if letter in _NEEDS_T1:
            return rf"{{\fontencoding{{T1}}\selectfont{command}}}"
        return command if command.isascii() else None
    # Accents come off one at a time, those below the letter first: ệ is ê with a dot.
    parts = normalize("NFD", letter)
    accent = next((mark for mark in parts[1:] if mark in _BELOW), parts[-1])
    if len(parts) == 1 or accent not in _ABOVE | _BELOW:
        return None
    base = _letter(normalize("NFC", "".join(parts.rsplit(accent, 1))))
    if base is None or any(rf"\{name}" in base for name in _ABOVE.values()):
        return None  # amsmath cannot stack its accents over text.
    if accent in _BELOW:
        return rf"\{_BELOW[accent]}{{{base}}}"
    return rf"\ensuremath{{\{_ABOVE[accent]}{{\text{{{base}}}}}}}"
