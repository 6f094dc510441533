"""Photograph the running app, for the guide in docs/app.md."""

from scripts.driving import ROOT, Visitor, chromium, serve

FOLDER = ROOT / "docs" / "pictures"
ADDRESSES = {
    "explore": "",
    "exemplars": "?dataset=xor&method=K_M",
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
            (FOLDER / f"{name}.png").write_bytes(photograph(visitor, name))
            visitor.page.close()


if __name__ == "__main__":
    main()
