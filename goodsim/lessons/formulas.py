"""LaTeX as MathML, which browsers draw without a script or a font from elsewhere."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

# Nothing that could make a link or fetch a file, as href and style can.
_ATTRIBUTES = re.compile(
    r"display(style)?|math(variant|color)|stretchy|fence|form|accent(under)?|movablelimits|"
    r"scriptlevel|line(thickness|break)|(min|max)size|[lr]space|width|height|depth|notation|"
    r"(column|row)(align|spacing|lines)"
)
# KaTeX's own short forms, which the converter lacks or reads otherwise.
_SHORT_FORMS = {
    **{rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "NRZ"},
    r"\Reals": r"\mathbb{R}",
    r"\reals": r"\mathbb{R}",
    r"\lang": r"\langle",
    r"\rang": r"\rangle",
    r"\infin": r"\infty",
    r"\bold": r"\mathbf",
    r"\begin{aligned}": r"\begin{align*}",
    r"\end{aligned}": r"\end{align*}",
}
_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.")


def mathml(latex: str, *, is_block: bool) -> str:
    """Convert LaTeX to MathML. A formula that cannot be read is shown as it was typed."""
    known = _COMMAND.sub(lambda found: _SHORT_FORMS.get(found[0], found[0]), latex)
    try:
        return _written(convert_to_element(known, display="block" if is_block else "inline"))
    except Exception:  # the converter's own errors have no common base, and it raises others too
        return f"<code>{html.escape(latex)}</code>"


def _written(node: Element) -> str:
    """Write an element as escaped HTML. The converter itself leaves a user's text unescaped."""
    allowed = filter(_ATTRIBUTES.fullmatch, node.attrib)
    attributes = "".join(f' {name}="{html.escape(node.attrib[name])}"' for name in allowed)
    variant = node.get("mathvariant", "normal")
    text = html.escape("".join(_styled(each, variant) for each in html.unescape(node.text or "")))
    return f"<{node.tag}{attributes}>{text}{''.join(map(_written, node))}</{node.tag}>"


def _styled(character: str, variant: str) -> str:
    """Give Unicode's bold, script or other form of a letter. Chromium ignores `mathvariant`."""
    style = variant.upper().replace("BOLD-", "BOLD ")
    letter = re.sub("^(LATIN|GREEK) |LETTER ", "", unicodedata.name(character, ""))
    # A few, such as ℝ, are older than the rest and have shorter names.
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character
