"""The JavaScript and its style sheet, as the hosts want them: one text each."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
STYLE = FOLDER / "live.css"
_IMPORT = re.compile(r'^import [^;]* from "\./(\w+)\.js";\n', re.MULTILINE)


@cache
def module() -> str:
    """The files in js/, each after those it imports. Their top-level names must differ."""
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        source = (FOLDER / "js" / f"{name}.js").read_text("utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in joined:
                add(imported)
        joined[name] = _IMPORT.sub("", source)

    add("main")
    return "\n".join(joined.values())
