"""The live view in a real browser, beside a page that redraws four Plotly charts."""

from functools import partial

import numpy as np
from playwright.sync_api import Locator

from benchmarks.common import PAPER_SIZES, print_header, print_row, timed
from goodsim.rules import PENALTY_NAMES
from scripts.driving import STREAMLIT, Visitor, chromium, serve

MOVES = 9
SHAPE_SETS = ("moons",)
# From each move of the thumb until its picture has been painted.
_DRAG = """async slider => {
  const times = [];
  for (let stop = 0; stop <= slider.max; stop++) {
    const start = performance.now();
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    await new Promise(done => document.addEventListener("goodsim-frame", done, {once: true}));
    await new Promise(done => setTimeout(done));
    times.push(performance.now() - start);
  }
  return times;
}"""
# From the key's release until every chart has been painted anew.
_WATCH = """() => {
  const pictures = () => [
    document.querySelector(".gs-board")?.drawn.scene.pathKey ?? [],
    [...document.querySelectorAll(".gtitle")].map(title => title.textContent),
  ].flat();
  const before = pictures();
  window.repainted = new Promise(done => addEventListener("keyup", async ({timeStamp}) => {
    const isNew = now => before.every((each, at) => (now[at] ?? each) !== each);
    while (!isNew(pictures())) await new Promise(requestAnimationFrame);
    setTimeout(() => done(performance.now() - timeStamp));
  }, {once: true, capture: true}));
}"""


def _repaint(visitor: Visitor, key: str, press: str) -> float:
    """Each move is to a value that no cache has seen."""
    times = []
    for _ in range(MOVES):
        visitor.page.evaluate(_WATCH)
        visitor.slide(key, press)
        times.append(visitor.page.evaluate("window.repainted"))
    return float(np.median(times))


def live() -> None:
    with chromium() as browser:
        with serve([*STREAMLIT[:-1], "benchmarks/four_charts.py"]) as address:
            visitor = Visitor(browser, address)
            peer = _repaint(visitor, "stop", "ArrowRight")
            visitor.page.close()
        print_header(
            "The live view, ms",
            *(
                "set",
                "β frame: median (slowest)",
                "γ frame",
                "σ",
                "τ",
                "λ",
                "four Plotly charts",
                "slowest ÷ Plotly",
            ),
        )
        with serve() as address:
            for name in PAPER_SIZES:
                visitor = Visitor(browser, f"{address}/?dataset={name}")
                waits = [_repaint(visitor, key, "ArrowLeft") for key in ("sigma", "tau", "lam")]
                frames = []
                for key in ("beta", "gamma"):
                    visitor.click("Reset to defaults")
                    slider = visitor.widget(key).get_by_role("slider")
                    frames.append(slider.evaluate(_DRAG))
                    visitor.slide(key, "ArrowLeft")
                print_row(
                    name,
                    *(f"{np.median(times):.0f} ({max(times):.0f})" for times in frames),
                    *(f"{wait:.0f}" for wait in (*waits, peer)),
                    f"{max(waits) / peer:.2f}",
                )
                visitor.page.close()


def _frame_times(slider: Locator) -> str:
    times = slider.evaluate(_DRAG)
    return f"{np.median(times):.0f} ({max(times):.0f})"


def shapes() -> None:
    """Frames of β under each penalty, and of the online rule's replay."""
    print_header(
        "Frames, ms: median (slowest); seconds until live", "set", *PENALTY_NAMES, "replay"
    )
    with chromium() as browser, serve() as address:
        for name in SHAPE_SETS:
            cells = []
            for penalty in PENALTY_NAMES:
                visitor = Visitor(browser, f"{address}/?dataset={name}&penalty={penalty}&lam=2")
                _, seconds = timed(partial(visitor.slide, "lam", "ArrowLeft"), 1)
                slider = visitor.widget("beta").get_by_role("slider")
                cells.append(f"{_frame_times(slider)}; {seconds:.1f}")
                visitor.page.close()
            visitor = Visitor(browser, f"{address}/?dataset={name}")
            _, seconds = timed(partial(visitor.click, "Watch it learn"), 1)
            slider = visitor.widget("replay").get_by_role("slider")
            print_row(name, *cells, f"{_frame_times(slider)}; {seconds:.1f}")
            visitor.page.close()
