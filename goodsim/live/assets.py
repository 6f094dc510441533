"""The JavaScript and its style sheet, as the hosts want them: one text each, colours included."""

import json
import re
from functools import cache
from pathlib import Path
from string import Template

from goodsim import palette

FOLDER = Path(__file__).parent
SHEETS = ("live", "dashboard", "card", "lesson")
_IMPORT = re.compile(r'^import \{([^;]*)\} from "[\w./]*/(\w+)\.js";\n', re.MULTILINE)


def _palette_module(names: set[str]) -> str:
    """Write what "palette.js" stands for: these constants of palette.py."""
    constants = vars(palette)
    return "".join(f"const {name} = {json.dumps(constants[name])};\n" for name in sorted(names))


@cache
def module(entry: str = "streamlit") -> str:
    """Join the script of this name with all that it imports, whose top-level names must differ."""
    joined: dict[str, str] = {}
    from_palette: set[str] = set()

    def add(name: str) -> None:
        source = next(FOLDER.glob(f"js/*/{name}.js")).read_text("utf-8")
        for names, imported in _IMPORT.findall(source):
            if imported == "palette":
                from_palette.update(re.findall(r"\w+", names))
            elif imported not in joined:
                add(imported)
        joined[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join([_palette_module(from_palette), *joined.values()])


def script(entry: str) -> str:
    """Join as `module` does, into a classic script: a page on a disk may load no module."""
    declarations = re.sub(r"^export ", "", module(entry), flags=re.MULTILINE)
    return f'(() => {{\n"use strict";\n{declarations}\n}})();\n'


def style(*more_sheets: Path) -> str:
    """Join the live view's sheets and any more, with the palette's colours as properties.

    LANDMARK_STAR is `var(--gs-landmark-star)`, and the classes are `--gs-class-0` and `-1`.
    A selector cannot read a property, so there `$LANDMARK_STAR` stands for `rgb(255, 225, 77)`.
    """
    colours = {
        name: value
        for name, value in vars(palette).items()
        if name.isupper() and isinstance(value, str) and value.startswith("#")
    } | {f"CLASS_{side}": colour for side, colour in enumerate(palette.CLASS_COLOURS)}
    properties = "".join(
        f"  --gs-{name.lower().replace('_', '-')}: {colour};\n" for name, colour in colours.items()
    )
    as_rgb = {name: f"rgb{tuple(bytes.fromhex(colour[1:]))}" for name, colour in colours.items()}
    paths = (*(FOLDER / f"{name}.css" for name in SHEETS), *more_sheets)
    sheets = "".join(path.read_text("utf-8") for path in paths)
    # :host is for notebooks that put a widget in a shadow tree.
    return f":root, :host {{\n{properties}}}\n{Template(sheets).safe_substitute(as_rgb)}"
