"""Serving the app on loopback and driving it in Chromium, for tests, screenshots and benchmarks."""

import http.client
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, FilePayload, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")
# The shell is Chromium without its windows, and takes about 30 % less time over the tests.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE_MS, POLL_MS = int(os.environ.get("GOODSIM_PATIENCE_MS", "120000")), 50
THUMB = 14  # pixels

# Counts finished runs of the script, from the server's messages: a quick one never shows.
_COUNT_RUNS = """
window.finishedRuns = 0;
document.addEventListener("goodsim-frame", event => { event.target.drawn = event.detail; });
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({data}) => {
      // Protocol buffers: short fields of bytes, then field 6, script_finished, with the value 0.
      const bytes = new Uint8Array(data.byteLength < 200 ? data : 0);
      let at = 0;
      while (bytes[at] % 8 === 2) at += 2 + bytes[at + 1];
      if (bytes[at] === 48 && bytes[at + 1] === 0) setTimeout(() => window.finishedRuns++, 50);
    });
  }
};
"""
_SETTLED = """before => window.finishedRuns > before
  && document.querySelector("[data-test-script-state=notRunning]")
  && (!document.querySelector(".st-key-session") || window.goodsimSession?.report === null)
  && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")
  && [...document.querySelectorAll("[data-testid=stPlotlyChart]")].every(
    chart => chart.querySelector(".gtitle"))
  && [...document.querySelectorAll("[class*=st-key-live-]")].every(
    place => place.querySelector(".gs-live"))"""

# Widgets take a value from the server a moment after its run has ended.
_IDLE = (
    "new Promise(done => requestIdleCallback(() => requestAnimationFrame(() => setTimeout(done))))"
)


def find_browser() -> str | None:
    return os.environ.get("GOODSIM_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-quic"]
        flags.append("--font-render-hinting=none")  # or the shell spaces letters unevenly
        yield playwright.chromium.launch(executable_path=find_browser(), args=flags)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command: Sequence[str] = STREAMLIT, folder: Path = ROOT) -> Iterator[str]:
    """The address of a new server. A traceback in its log is an error."""
    port = free_port()
    flags = ["--server.port", str(port), "--server.headless", "true"]
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen([*command, *flags], cwd=folder, stdout=log, stderr=log)
        started = False
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not is_up(port) and server.poll() is None and time.monotonic() < deadline:
                time.sleep(0.1)
            if started := is_up(port):
                yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()
            log.seek(0)
            printed = log.read().decode(errors="replace")
            if not started or "Traceback" in printed:
                raise RuntimeError(f"The server failed:\n{printed}")


def is_up(port: int, path: str = "/_stcore/health") -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


class Visitor:
    """One person at a 1366 × 768 screen. Each action returns once the page has settled."""

    def __init__(self, browser: Browser | BrowserContext, address: str, **context: Any) -> None:
        """Given another visitor's context, this is a second tab of theirs."""
        options: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}} | context
        self.page: Page = (
            browser.new_page(**options) if isinstance(browser, Browser) else browser.new_page()
        )
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests: list[str] = []
        self.script_errors: list[str] = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda connection: self.requests.append(connection.url))
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))
        self.page.add_init_script(_COUNT_RUNS)
        self.open(address)

    def open(self, address: str | None = None) -> None:
        """Load an address in this tab, or else reload it."""
        if address is None:
            self.page.reload()
        else:
            self.page.goto(address)
        self.page.wait_for_function(_SETTLED, arg=0, polling=POLL_MS)
        self.page.evaluate(_IDLE)

    def travel(self, steps: int) -> None:
        """Through the tab's history: −1 is Back, and 1 is Forward."""
        with self.rerun():
            self.page.evaluate("steps => history.go(steps)", steps)

    @contextmanager
    def rerun(self) -> Iterator[None]:
        before = self.page.evaluate("window.finishedRuns")
        yield
        self.page.wait_for_function(_SETTLED, arg=before, polling=POLL_MS)
        self.page.evaluate(_IDLE)

    def go(self, page: str) -> None:
        with self.rerun():
            self.page.get_by_role("link", name=page, exact=True).click()

    def choose(self, key: str, option: str) -> None:
        self.widget(key).get_by_role("combobox").click()
        if key == "dataset":  # a long list draws only what is in view
            self.widget(key).get_by_role("combobox").fill(option)
        with self.rerun():
            self.page.get_by_role(
                "option", name=option, exact=key != "method" or "_" not in option
            ).click()

    def click(self, words: str) -> None:
        with self.rerun():
            self.page.get_by_text(words, exact=True).click()

    def upload(self, name: str, content: bytes) -> None:
        file: FilePayload = {"name": name, "mimeType": "text/plain", "buffer": content}
        with self.rerun():
            self.page.locator("input[type=file]").first.set_input_files(file)

    def download(self, label: str) -> bytes:
        with self.page.expect_download() as saved:
            self.page.get_by_role("button", name=label).click()
        return saved.value.path().read_bytes()

    def link(self) -> str:
        self.page.get_by_role("button", name="Share", exact=True).click()
        address = self.widget("share").locator("code").inner_text()
        self.page.keyboard.press("Escape")
        return address

    def unfold(self, title: str) -> None:
        self.page.locator("summary", has_text=title).click()

    def widget(self, key: str) -> Locator:
        return self.page.locator(f".st-key-{key.replace('.', '-')}, [data-slider='{key}']")

    def slide(self, key: str, press: str) -> None:
        """`press` is a key, such as Home, End or ArrowRight."""
        slider = self.widget(key).get_by_role("slider")
        end = {"Home": "min", "End": "max"}.get(press)
        if end is None or slider.input_value() != slider.get_attribute(end):
            with self.rerun():
                slider.press(press)

    def value(self, key: str) -> str | None:
        return self.widget(key).get_by_role("slider").get_attribute("aria-valuetext")

    def text(self, selector: str = "[data-testid=stMain]") -> str:
        return " ".join(self.page.locator(selector).all_text_contents())

    def charts(self) -> dict[str, str]:
        """By its key, each Plotly chart's data, and each canvas chart's picture."""
        return self.page.evaluate("""() => Object.fromEntries([
          ...[...document.querySelectorAll(".js-plotly-plot")].map(chart => [
            chart.closest("[class*=st-key-chart-]").className.match(/st-key-chart-(\\S+)/)[1],
            JSON.stringify(chart.data),
          ]),
          ...[...document.querySelectorAll(".gs-chart")].filter(chart => chart.offsetWidth).map(
            chart => [chart.dataset.view, chart.querySelector(".gs-canvas canvas").toDataURL()]),
        ])""")

    @contextmanager
    def holding(self, key: str) -> Iterator[Callable[[int], None]]:
        """The mouse down on a slider's thumb, and a way to drag it to a stop."""
        slider = self.widget(key).get_by_role("slider")
        box, last = slider.bounding_box(), int(slider.get_attribute("max") or 1)
        assert box

        def drag(stop: int) -> None:
            along = THUMB / 2 + stop / last * (box["width"] - THUMB)
            self.page.mouse.move(box["x"] + along, box["y"] + box["height"] / 2)
            self.page.evaluate("new Promise(requestAnimationFrame)")

        drag(int(slider.input_value()))
        self.page.mouse.down()
        yield drag
        with self.rerun():
            self.page.mouse.up()
