"""The only use of Streamlit's private state: stopping the work of a visitor who has moved on.

The public API cannot tell that. tests/ui/test_streamlit_internals.py names what a
new release has moved.
"""

from collections.abc import Callable
from contextlib import suppress
from contextvars import Context

from streamlit import runtime
from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx

from goodsim import jobs


def _queued(requests: object) -> str:
    """Name what follows this run: CONTINUE, RERUN or STOP.

    If Streamlit renames these attributes, work runs to its end, and nothing fails.
    """
    return getattr(getattr(requests, "_state", None), "name", "CONTINUE")


def is_rerun_queued() -> bool:
    """Tell whether any rerun waits behind this run, even one of a fragment."""
    context = get_script_run_ctx()
    return context is not None and _queued(context.script_requests) != "CONTINUE"


def start_job() -> None:
    """Make this run a job, which ends once Streamlit wants to stop it or to rerun the page.

    Streamlit alone stops a run only when that next draws something, which long work never does.
    """
    context = get_script_run_ctx()
    if context is None or (requests := context.script_requests) is None:
        return

    def is_superseded() -> bool:
        fragments = getattr(getattr(requests, "_rerun_data", None), "fragment_id_queue", None)
        return _queued(requests) == "STOP" or (_queued(requests) == "RERUN" and fragments == [])

    jobs.current_job.set(jobs.Job(is_superseded, StopException))


def as_job(make: Callable[[], str | bytes]) -> Callable[[], str | bytes]:
    """Make a download a job, which ends with its tab. Streamlit calls it outside any run."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return make
    server, session = runtime.get_instance(), context.session_id

    def run() -> str | bytes:
        jobs.current_job.set(jobs.Job(lambda: not server.is_active_session(session)))
        with suppress(jobs.Abandoned):
            return make()
        raise RuntimeError("The tab was closed before its download was ready.")

    return lambda: Context().run(run)
