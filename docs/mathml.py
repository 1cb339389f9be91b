"""An MkDocs hook that writes formulas as MathML, which browsers show with no script."""

import html
import re

from latex2mathml.converter import convert

_FORMULA = re.compile(r'<(div|span) class="arithmatex">\\[\[(](.*?)\\[\])]</\1>', re.DOTALL)


def on_page_content(content, **_):
    def typeset(found):
        return convert(html.unescape(found[2]), display="block" if found[1] == "div" else "inline")

    return _FORMULA.sub(typeset, content)
