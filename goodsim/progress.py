"""A bar for a long call of the library, where someone is watching: in a terminal or a notebook."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from goodsim.work import current_job, is_main_worker

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY_SECONDS = 2.0
REDRAW_SECONDS = 0.25

_is_within_a_call: ContextVar[bool] = ContextVar("is_within_a_call", default=False)


@contextmanager
def without_bars() -> Iterator[None]:
    """For a caller that shows progress itself."""
    token = _is_within_a_call.set(True)
    try:
        yield
    finally:
        _is_within_a_call.reset(token)


@contextmanager
def long_call(title: str) -> Iterator[Callable[[float], None]]:
    """Show a bar if this takes long. Give what takes the share done; until then the bar pulses."""
    call, draw = _Call(title), _way_to_draw()
    with without_bars():
        if draw is None:
            yield call.report
            return
        # A thread of its own keeps the clock going through one long step. The context tells a
        # notebook's kernel which cell the bar belongs to.
        drawing = threading.Thread(target=copy_context().run, args=(call.show, draw), daemon=True)
        drawing.start()
        try:
            yield call.report
        finally:
            call.finished.set()
            drawing.join()


@dataclass
class _Call:
    title: str
    share: float | None = None
    started: float = field(default_factory=time.monotonic)
    finished: threading.Event = field(default_factory=threading.Event)

    def report(self, share: float) -> None:
        self.share = share

    def show(self, draw: Callable[[Iterator[Any]], None]) -> None:
        if not self.finished.wait(DELAY_SECONDS):
            draw(self._pictures())

    def _pictures(self) -> Iterator[Any]:
        bar = _new_bar()
        task = bar.add_task(self.title, total=None)
        bar.tasks[0].start_time = self.started
        while not self.finished.is_set():
            if self.share is not None:
                # rich stops the clock at 100 %, and a call may still have its last step to do.
                bar.update(task, total=1.0, completed=min(self.share, 0.99))
            yield bar.make_tasks_table(bar.tasks)
            self.finished.wait(REDRAW_SECONDS)


def _way_to_draw() -> Callable[[Iterator[Any]], None] | None:
    """None within another long call, in a server's or a pool's worker, and in redirected output."""
    if _is_within_a_call.get() or current_job.get() is not None or not is_main_worker():
        return None
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return _in_notebook
    return _in_terminal if _is_terminal(sys.stderr) else None


def _is_terminal(stream: Any) -> bool:
    try:
        return bool(stream.isatty())
    except (AttributeError, ValueError):  # there is none, or it is closed
        return False


def _new_bar() -> "Progress":
    from rich import progress  # most calls end before they need it

    return progress.Progress(
        "{task.description}",
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        get_time=time.monotonic,
    )


def _in_terminal(pictures: Iterator[Any]) -> None:
    from rich.console import Console
    from rich.live import Live

    # What is printed meanwhile goes above the bar, unless it is bound for a file.
    with Live(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=_is_terminal(sys.stdout),
    ) as live:
        for picture in pictures:
            live.update(picture, refresh=True)


def _in_notebook(pictures: Iterator[Any]) -> None:
    """rich's own way is a widget, which would leave a dead reference in the saved notebook."""
    from IPython.display import DisplayHandle

    handle = DisplayHandle()
    for count, picture in enumerate(pictures):
        (handle.update if count else handle.display)(picture)
    handle.update({}, raw=True)
