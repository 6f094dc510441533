"""A progress bar for a long call of the library, in a terminal or a notebook."""

import html
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from typing import Any

from tqdm import tqdm

from goodsim.errors import set_within
from goodsim.jobs import current_job, is_main_worker

DELAY_SECONDS = 2.0
REDRAW_SECONDS = 0.25
SHARE_FORMAT = "{desc} {percentage:3.0f}%|{bar:30}| {elapsed}"

_bars_are_off: ContextVar[bool] = ContextVar("bars_are_off", default=False)


def without_bars() -> AbstractContextManager[bool]:
    """Turn off the bars of `long_call`, for a caller that shows progress itself."""
    return set_within(_bars_are_off, True)


@contextmanager
def long_call(title: str) -> Iterator[Callable[[float], None]]:
    """Show a bar if this takes long, and yield a function that takes the share that is done.

    There is none within another long call, in a server's or a pool's worker, or in a file.
    """
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    is_outermost = not _bars_are_off.get() and current_job.get() is None and is_main_worker()
    if not (is_outermost and (in_notebook or is_terminal())):
        with without_bars():
            yield lambda share: None
        return
    with progress_bar(title, DELAY_SECONDS, _NotebookLine() if in_notebook else sys.stderr) as bar:

        def report(share: float) -> None:
            bar.n, bar.bar_format = share, SHARE_FORMAT

        yield report


@contextmanager
def progress_bar(title: str, delay: float, file: Any) -> Iterator[Any]:
    """Yield a tqdm bar that appears after `delay` seconds, and is erased at the end.

    A thread redraws it, so that its clock keeps running through one long step.
    """
    look: dict[str, Any] = {"bar_format": "{desc} {elapsed}", "leave": False, "dynamic_ncols": True}
    bar = tqdm(desc=title, total=1, file=file, delay=delay, miniters=0, smoothing=0, **look)
    finished = threading.Event()

    def redraw() -> None:
        while not finished.wait(REDRAW_SECONDS):
            bar.update(0)

    # The context tells a notebook's kernel which cell the bar belongs to.
    thread = threading.Thread(target=copy_context().run, args=(redraw,), daemon=True)
    thread.start()
    with bar, without_bars():
        try:
            yield bar
        finally:
            finished.set()
            thread.join()


def is_terminal() -> bool:
    """Whether standard error is a terminal."""
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # there is none, or it is closed
        return False


class _NotebookLine:
    """A file that shows its last line in a cell. tqdm's widget would stay in a saved notebook."""

    encoding = "utf-8"
    _handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        line = text.strip()
        shown = {"text/html": f"<pre>{html.escape(line)}</pre>"} if line else {}
        if self._handle:
            self._handle.update(shown, raw=True)
        elif line:
            self._handle = display(shown, raw=True, display_id=True)
