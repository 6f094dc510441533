"""This checkout beside an earlier release: the app in a browser, SLLCCV and the study."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator

from benchmarks.common import print_header, print_row, timed
from benchmarks.live import frame_times, reach
from goodsim.methods.parameters import SLIDERS
from goodsim.text import number
from scripts.driving import ROOT, Visitor, chromium, serve

RELEASE = "7c58998"
REPEATS = 5
Figures = dict[str, float]


class _AnyVisitor(Visitor):
    def widget(self, key: str) -> Locator:
        return super().widget(key).or_(self.page.locator(f"[data-knob='{key}']"))  # the release's


def _python(folder: Path, *arguments: object) -> str:
    """Run Python with the goodsim of this folder, and give what it prints."""
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def app(folder: Path) -> Figures:
    with chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        with serve(folder=folder) as address:
            page.goto(address)
            page.locator(".gs-figures b").first.wait_for()
            figures = {"from `streamlit run` to the first picture, s": time.perf_counter() - start}
            page.close()
            visitor = _AnyVisitor(browser, address)
            for key, slider in SLIDERS.items():
                figures[f"all of {slider.symbol} live, s"] = reach(visitor, key)[1]
                times = frame_times(visitor, key)
                figures[f"a frame of {slider.symbol}, ms"] = float(np.median(times))
            visitor.page.close()
            visitor = _AnyVisitor(browser, f"{address}/?dataset=digits")
            for key in ("sigma", "lam"):
                is_live = visitor.widget(key).get_attribute("data-missing")
                seconds = reach(visitor, key, is_whole=False)[0] if is_live else np.inf
                figures[f"Digits: the nearest stops of {SLIDERS[key].symbol}, s"] = seconds
    return figures


def model(folder: Path) -> Figures:
    return json.loads(_python(folder, Path(__file__).with_name("release_model.py"), 3000))


def study(folder: Path) -> Figures:
    with tempfile.TemporaryDirectory() as out:
        call = f"import goodsim; goodsim.run_study(out={out!r})"
        return {"`goodsim study`, s": timed(partial(_python, folder, "-c", call), 1)[1]}


def beside_release(measure: Callable[[Path], Figures], repeats: int = REPEATS) -> None:
    """Measure the two in turn, and print the medians."""
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", earlier], input=archive, check=True)
        for folder in (Path(earlier), ROOT):  # as an installation does
            _python(folder, "-m", "compileall", "-q", "goodsim")
        runs = [[measure(Path(earlier)), measure(ROOT)] for _ in range(repeats)]
    print_header(f"Beside release {RELEASE}", "work", "then", "now", "then ÷ now")
    for name in runs[0][0]:
        then, now = np.median([[figures[name] for figures in pair] for pair in runs], axis=0)
        print_row(name, *map(number, (then, now, then / now)))


def growth() -> None:
    print_header("SLLCCV().fit on more rows", "rows", "s", "÷ the line above")
    script, before = Path(__file__).with_name("release_model.py"), np.nan
    for n_rows in (300, 3000, 30_000, 300_000):
        seconds = json.loads(_python(ROOT, script, n_rows))["`SLLCCV().fit`, s"]
        print_row(f"{n_rows:,}", number(seconds), f"{seconds / before:.1f}")
        before = seconds
