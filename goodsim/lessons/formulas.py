"""LaTeX as MathML, which browsers draw without a script or a font from elsewhere."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

# Nothing that could make a link or fetch a file, as href and style can.
_ATTRIBUTES = re.compile(
    r"display(style)?|mathvariant|stretchy|fence|form|accent(under)?|movablelimits|scriptlevel|"
    r"line(thickness|break)|(min|max)size|[lr]space|width|height|depth|notation|"
    r"(column|row)(align|spacing|lines)"
)


def mathml(latex: str, *, is_block: bool) -> str:
    """A formula that cannot be read is shown as it was typed."""
    known = re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", latex)
    try:
        return _written(convert_to_element(known, display="block" if is_block else "inline"))
    except Exception:  # the converter's own errors have no common base, and it raises others too
        return f"<code>{html.escape(latex)}</code>"


def _written(node: Element) -> str:
    """The converter leaves character references and a lecturer's own text mixed, unescaped."""
    attributes = "".join(
        f' {name}="{html.escape(value)}"'
        for name, value in node.attrib.items()
        if _ATTRIBUTES.fullmatch(name)
    )
    text = html.escape(html.unescape(node.text or ""))
    return f"<{node.tag}{attributes}>{text}{''.join(map(_written, node))}</{node.tag}>"
