"""Take the README's picture from the running app."""

from scripts.driving import ROOT, Visitor, chromium, serve


def main() -> None:
    with serve() as address, chromium() as browser:
        visitor = Visitor(browser, address, device_scale_factor=1.5)
        visitor.page.wait_for_timeout(1000)
        visitor.page.screenshot(path=ROOT / "docs" / "explore.png")


if __name__ == "__main__":
    main()
