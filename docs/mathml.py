"""An MkDocs hook that writes formulas as MathML, which browsers show with no script."""

import html
import re

from latex2mathml.converter import convert

_FORMULA = re.compile(r'<(div|span) class="arithmatex">\\[\[(](.*?)\\[\])]</\1>', re.DOTALL)


def on_page_content(content, **_):
    def typeset(found):
        # The converter needs a style in \genfrac, where LaTeX lets it be empty.
        formula = re.sub(r"(\{0(?:pt)?\})\{\}", r"\1{0}", html.unescape(found[2]))
        return convert(formula, display="block" if found[1] == "div" else "inline")

    return _FORMULA.sub(typeset, content)
