"""Text as HTML, in which symbols have subscripts and open the glossary."""

import html
import re

from goodsim.views.glossary import SYMBOLS, TERMS
from goodsim.views.introduction import PAPER, REFERENCE

_SYMBOL = re.compile("|".join(rf"\b{name}\b" if name.isascii() else name for name in SYMBOLS))


def markup(words: str) -> str:
    """Escape text, and mark its symbols."""
    return marked(html.escape(words))


def marked(escaped: str) -> str:
    """Mark the symbols in text that is HTML already."""

    def term(found: re.Match[str]) -> str:
        shown = re.sub(r"^K_(.)$", r"K<sub>\1</sub>", found[0])
        return f'<span class="gs-term" data-term="{found[0]}">{shown}</span>'

    return _SYMBOL.sub(term, escaped)


def terms_html() -> str:
    """The whole glossary, as the inside of a definition list."""
    terms = ({PAPER: REFERENCE} | TERMS).items()
    return "".join(f"<dt>{markup(term)}</dt><dd>{markup(text)}</dd>" for term, text in terms)
