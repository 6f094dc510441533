"""The live view in a real browser, beside a page that redraws four Plotly charts."""

import numpy as np

from benchmarks.common import PAPER_SIZES, print_header, print_row
from scripts.driving import STREAMLIT, Visitor, chromium, serve

MOVES = 9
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
