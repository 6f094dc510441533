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
    # "palette.js" stands for these constants of palette.py.
    values = {name: json.dumps(getattr(palette, name)) for name in sorted(from_palette)}
    constants = "".join(f"const {name} = {value};\n" for name, value in values.items())
    return "\n".join([constants, *joined.values()])


def script(entry: str) -> str:
    """Join as `module` does, into a classic script: a page on a disk may load no module."""
    declarations = re.sub(r"^export ", "", module(entry), flags=re.MULTILINE)
    return f'(() => {{\n"use strict";\n{declarations}\n}})();\n'


def style(*more_sheets: Path) -> str:
    """Join the live view's sheets and any more, with the palette's colours as properties.

    LANDMARK_STAR is `var(--gs-landmark-star)`, and the classes are `--gs-class-0` and `-1`.
    `var(--gs-neutral-at-45)` is NEUTRAL at an opacity of 45 %.
    A selector cannot read a property, so there `$LANDMARK_STAR` stands for `rgb(255, 225, 77)`.
    """
    texts = {name: value for name, value in vars(palette).items() if isinstance(value, str)}
    colours = {name: text for name, text in texts.items() if name.isupper() and text[:1] == "#"}
    colours |= {f"CLASS_{side}": colour for side, colour in enumerate(palette.CLASS_COLOURS)}
    as_rgb = {name: f"rgb{tuple(bytes.fromhex(colour[1:]))}" for name, colour in colours.items()}
    paths = (*(FOLDER / f"{name}.css" for name in SHEETS), *more_sheets)
    sheets = "".join(path.read_text("utf-8") for path in paths)
    values = {name.lower().replace("_", "-"): colour for name, colour in colours.items()}
    for name, share in re.findall(r"--gs-([\w-]+)-at-(\d+)", sheets):
        values[f"{name}-at-{share}"] = f"color-mix(in srgb, {values[name]} {share}%, transparent)"
    properties = "".join(f"  --gs-{name}: {value};\n" for name, value in values.items())
    # :host is for notebooks that put a widget in a shadow tree.
    return f":root, :host {{\n{properties}}}\n{Template(sheets).safe_substitute(as_rgb)}"
