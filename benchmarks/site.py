"""Building the whole site, and what each of its pages loads before its first picture."""

import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser

from benchmarks.common import print_header, print_row
from goodsim.lessons.files import course_files, read_lesson
from goodsim.site import pages
from goodsim.site.building import build_site
from goodsim.site.solving import PLAYGROUND_SETS
from scripts.driving import chromium

_IS_PAINTED = """() => [...document.querySelectorAll(".gs-canvas canvas")].some(
  canvas => canvas.hasAttribute("width"))"""


def _megabytes_before_picture(browser: Browser, address: str) -> float:
    """An upper bound: neighbouring cells begin to load as soon as the picture is there."""
    page, requests = browser.new_page(), set[str]()
    page.on("request", lambda request: requests.add(request.url))
    page.goto(address)
    page.wait_for_function(_IS_PAINTED)
    files = [url2pathname(urlsplit(url).path) for url in requests if url.startswith("file:")]
    page.close()
    return sum(Path(file).stat().st_size for file in files) / 1e6


def site() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, start = Path(folder), time.perf_counter()
        built = build_site(out, course_files(), PLAYGROUND_SETS)
        seconds = time.perf_counter() - start
        steps = [
            f"{pages.lesson_file(lesson)}#step={at + 1}"
            for lesson in map(read_lesson, course_files())
            for at in range(len(lesson.steps))
        ]
        sets = [f"{pages.PLAYGROUND}#dataset={key}" for key in PLAYGROUND_SETS]
        with chromium() as browser:
            loaded = [
                max(_megabytes_before_picture(browser, f"{out.as_uri()}/{path}") for path in paths)
                for paths in (steps, sets)
            ]
    print_header("The site", "seconds", "MB in all", "MB, heaviest step", "MB, heaviest set")
    print_row(f"{seconds:.0f}", f"{built.n_bytes / 1e6:.1f}", *(f"{each:.2f}" for each in loaded))
