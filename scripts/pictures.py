"""Photograph the running app, for the guide in docs/app.md."""

import io

from PIL import Image

from scripts.driving import ROOT, Visitor, chromium, serve

FOLDER = ROOT / "docs" / "pictures"
ADDRESSES = {
    "explore": "",
    "lesson": "Lessons?lesson=2-goodness&step=4",
    "data": "Data?dataset=pima",
    "compare": "Compare?dataset=ionosphere",
    "space": "Compare?dataset=stripes",
    "tune": "Tune",
    "model": "Model?dataset=breast",
}


def photograph(visitor: Visitor, name: str) -> bytes:
    if name != "space":
        return visitor.page.screenshot()
    visitor.page.get_by_label("Play the map").click()
    visitor.page.locator("[aria-valuetext=after]").wait_for()
    return visitor.page.locator(".gs-space").screenshot()


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with serve() as address, chromium() as browser:
        for name, path in ADDRESSES.items():
            visitor = Visitor(browser, f"{address}/{path}", reduced_motion="reduce")
            picture = Image.open(io.BytesIO(photograph(visitor, name))).convert("RGB")
            small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
            small.save(FOLDER / f"{name}.png", optimize=True)
            visitor.page.close()


if __name__ == "__main__":
    main()
