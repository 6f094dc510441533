import contextvars
import io
import sys
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from goodsim import SLLC, SLLCCV, compare, jobs, load_dataset, progress, run_study
from goodsim.cli.progress import shown_progress

DATA = load_dataset("blobs", size=40)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def calls(monkeypatch):
    """The calls that would get a bar, if they lasted."""
    shown = []

    @contextmanager
    def recorded(title, delay, file):
        shown.append(SimpleNamespace(title=title, n=0))
        with progress.without_bars():
            yield shown[-1]

    monkeypatch.setattr(progress, "is_terminal", lambda: True)
    monkeypatch.setattr(progress, "progress_bar", recorded)
    return shown


@pytest.mark.parametrize(
    ("title", "call"),
    [
        ("Comparing", lambda: compare(DATA)),
        ("Running the study", lambda: run_study(DATA, splits=1, n_jobs=1)),
        ("Tuning SLLC", lambda: SLLCCV().fit(DATA.X, DATA.y)),
        ("Tuning SLLC", lambda: SLLCCV(sigmas=[1.0], betas=[0.01]).fit(DATA.X, DATA.y)),
    ],
)
def test_only_the_outermost_call_has_a_bar(calls, title, call):
    call()
    assert [each.title for each in calls] == [title]
    assert 0.2 < calls[0].n <= 1


def test_explaining_counts_its_rows(calls):
    SLLC().fit(DATA.X, DATA.y).explain(DATA.X[:4])
    assert [(each.title, each.n) for each in calls][1:] == [("Explaining", 0.75)]


def test_servers_and_pools_have_none(calls):
    def fit():
        SLLC().fit(DATA.X, DATA.y)

    context = contextvars.copy_context()
    context.run(jobs.current_job.set, jobs.Job(lambda: False))
    context.run(fit)
    (thread := threading.Thread(target=fit)).start()
    thread.join()
    assert not calls


@pytest.mark.parametrize(("stream", "delay"), [(io.StringIO, 0.0), (Terminal, 60.0)])
def test_nothing_is_written_to_a_file_or_before_the_delay(stream, delay, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    monkeypatch.setattr(sys, "stderr", stream())
    compare(DATA)
    assert sys.stderr.getvalue() == ""


def test_a_terminal_is_left_clean_even_by_a_failure(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0.0)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())

    def fail_when_shown():
        with progress.long_call("Waiting") as report:
            report(0.5)
            for _ in range(1000):
                if "50%" in terminal.getvalue():
                    raise KeyboardInterrupt
                time.sleep(0.02)

    with pytest.raises(KeyboardInterrupt):
        fail_when_shown()
    assert "Waiting" in terminal.getvalue()
    *_, last_bar, erased, end = terminal.getvalue().split("\r")
    assert (erased, end) == (" " * len(last_bar), "")
    assert sys.stderr is terminal


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_a_command_shows_its_stages_and_counts(stream, monkeypatch):
    monkeypatch.setattr(sys, "stderr", output := stream())
    with shown_progress() as report:
        report("Tuning", 0.5)
        for done in range(30, 41):
            report("Splits", done, 40)
    assert "Splits: 36 of 40 in " in output.getvalue()
    if stream is Terminal:
        assert "Tuning  50%" in output.getvalue()
    else:
        lines = [line.partition(" in ")[0] for line in output.getvalue().splitlines()]
        assert lines == ["Tuning...", "Splits...", *(f"Splits: {n} of 40" for n in (32, 36, 40))]


@pytest.mark.slow
def test_a_notebook_shows_it_and_saves_nothing():
    code = """
import time
from contextlib import contextmanager
from types import SimpleNamespace
from goodsim import progress
progress.DELAY_SECONDS = 0
with progress.long_call("Waiting"):
    time.sleep(2)
"""
    messages = []

    class Client(NotebookClient):
        def process_message(self, message, cell, cell_index):
            messages.append(str(message["content"].get("data")))
            return super().process_message(message, cell, cell_index)

    notebook = Client(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])).execute()
    assert any("Waiting" in each and "text/html" in each for each in messages)
    assert not any(output.get("data") or output.get("text") for output in notebook.cells[0].outputs)
