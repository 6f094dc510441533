"""The JavaScript and its style sheet, as the hosts want them: one text each, colours included."""

import json
import re
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from goodsim import palette
from goodsim.views.decision import MARGIN_EDGES

FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{([^;]*)\} from "\./(\w+)\.js";\n', re.MULTILINE)


def _margin_axis() -> dict[str, Any]:
    """The histograms' axis, in units of γ. A tick is its value, its label and whether it's bold."""
    low, high = int(MARGIN_EDGES[0]), int(MARGIN_EDGES[-1])
    labels = {at: {-1: "-γ", 0: "0", 1: "γ"}.get(at, f"{at}γ") for at in range(low, high + 1)}
    labels |= {low: f"≤ {labels[low]}", high: f"≥ {labels[high]}"}
    return {
        "edges": MARGIN_EDGES.tolist(),
        "ticks": [(at, label.replace("-", "−"), at in (0, 1)) for at, label in labels.items()],
        "gamma": 1,
        "title": "margin: how much more similar a row is to its own class",
        "shareTicks": [0.05, 0.25, 1],
    }


def _palette_module(names: set[str]) -> str:
    """What stands for "./palette.js". It has only the names in use, so no other can clash."""
    constants = vars(palette) | {
        "METHOD_COLOURS": {"K_A": palette.ORCHID, "K_I": palette.GREEN},
        "MARGIN_AXIS": _margin_axis(),
    }
    return "".join(f"const {name} = {json.dumps(constants[name])};\n" for name in sorted(names))


@cache
def module() -> str:
    """The files in js/, each after those it imports. Their top-level names must differ."""
    joined: dict[str, str] = {}
    from_palette: set[str] = set()

    def add(name: str) -> None:
        source = (FOLDER / "js" / f"{name}.js").read_text("utf-8")
        for names, imported in _IMPORT.findall(source):
            if imported == "palette":
                from_palette.update(re.findall(r"\w+", names))
            elif imported not in joined:
                add(imported)
        joined[name] = _IMPORT.sub("", source)

    add("main")
    return "\n".join([_palette_module(from_palette), *joined.values()])


def style(*more_sheets: Path) -> str:
    """live.css and any more sheets, after the palette's colours as custom properties.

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
    sheets = "".join(path.read_text("utf-8") for path in (FOLDER / "live.css", *more_sheets))
    # :host is for notebooks that put a widget in a shadow tree.
    return f":root, :host {{\n{properties}}}\n{Template(sheets).safe_substitute(as_rgb)}"
