"""The live view in a real browser, beside a page that redraws four Plotly charts."""

from functools import partial

import numpy as np
from playwright.sync_api import Locator

from benchmarks.common import PAPER_SIZES, print_header, print_row, timed
from goodsim.live.background_requests import NEAREST
from goodsim.methods.parameters import SLIDERS
from goodsim.rules import PENALTY_NAMES
from scripts.driving import PATIENCE_MS, STREAMLIT, Visitor, chromium, serve

MOVES = 9
SHAPE_SETS = ("moons",)
# From each move of the thumb until its picture has been painted.
_DRAG = """async slider => {
  const [times, before] = [[], slider.value];
  for (let stop = 0; stop <= slider.max; stop++) {
    const start = performance.now();
    slider.value = stop;
    slider.dispatchEvent(new Event("input"));
    await new Promise(done => document.addEventListener("goodsim-frame", done, {once: true}));
    await new Promise(done => setTimeout(done));
    times.push(performance.now() - start);
  }
  slider.value = before;  // the other sliders' frames are for this value
  slider.dispatchEvent(new Event("input"));
  return times;
}"""
# From the pointer's arrival until the stops beside the thumb, and then all, have their frames.
_REACH = """(knob, [nearest, isWhole]) => {
  window.reached = new Promise(done => knob.addEventListener("pointerenter", ({timeStamp}) => {
    const [all, times] = [Number(knob.dataset.missing), []];
    const observer = new MutationObserver(() => {
      const [missing, now] = [Number(knob.dataset.missing), performance.now() - timeStamp];
      if (missing <= all - nearest) times[0] ??= now;
      if (isWhole ? missing : !times[0]) return;
      observer.disconnect();
      done([times[0], now]);
    });
    observer.observe(knob, {attributeFilter: ["data-missing"]});
  }, {once: true}));
}"""
# From the key's release until every chart has been painted anew.
_WATCH = """() => {
  const pictures = () => [...document.querySelectorAll(".gtitle")].map(title => title.textContent);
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


def reach(visitor: Visitor, key: str, *, is_whole: bool = True) -> list[float]:
    """Seconds until the nearest stops are live, and until all are if `is_whole`."""
    visitor.widget(key).evaluate(_REACH, [NEAREST, is_whole])
    visitor.widget(key).hover()
    times = visitor.page.evaluate("window.reached")
    if is_whole:
        visitor.page.wait_for_selector("[data-test-script-state=notRunning]", timeout=PATIENCE_MS)
    return [time / 1000 for time in times]


def frame_times(visitor: Visitor, key: str) -> list[float]:
    return visitor.widget(key).get_by_role("slider").evaluate(_DRAG)


def live() -> None:
    symbols = [slider.symbol for slider in SLIDERS.values()]
    with chromium() as browser:
        with serve([*STREAMLIT[:-1], "benchmarks/four_charts.py"]) as address:
            visitor = Visitor(browser, address)
            peer = _repaint(visitor, "stop", "ArrowRight")
            visitor.page.close()
        waits: dict[str, list[list[float]]] = {}
        title = "A frame of the live view, ms: median (slowest)"
        print_header(title, "set", *symbols, "four Plotly charts", "slowest median ÷ β's")
        with serve() as address:
            for name in dict.fromkeys(("moons", *PAPER_SIZES)):
                visitor, frames = Visitor(browser, f"{address}/?dataset={name}"), {}
                waits[name] = []
                for key in SLIDERS:
                    waits[name].append(reach(visitor, key))
                    frames[key] = frame_times(visitor, key)
                medians = {key: np.median(times) for key, times in frames.items()}
                print_row(
                    name,
                    *(f"{medians[key]:.0f} ({max(frames[key]):.0f})" for key in frames),
                    f"{peer:.0f}",
                    f"{max(medians.values()) / medians['beta']:.2f}",
                )
                visitor.page.close()
    print_header("From reaching for a slider, s: its nearest stops; all of it", "set", *symbols)
    for name, times in waits.items():
        print_row(name, *(f"{nearest:.2f}; {whole:.1f}" for nearest, whole in times))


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
                visitor = Visitor(browser, f"{address}/?dataset={name}&penalty={penalty}")
                _, seconds = reach(visitor, "beta")
                slider = visitor.widget("beta").get_by_role("slider")
                cells.append(f"{_frame_times(slider)}; {seconds:.1f}")
                visitor.page.close()
            visitor = Visitor(browser, f"{address}/?dataset={name}")
            _, seconds = timed(partial(visitor.click, "Watch it learn"), 1)
            slider = visitor.widget("replay").get_by_role("slider")
            print_row(name, *cells, f"{_frame_times(slider)}; {seconds:.1f}")
            visitor.page.close()
