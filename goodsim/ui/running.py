"""Each run of a page is a job, which ends when its visitor has moved on or left."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import Context

from streamlit import runtime
from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx

from goodsim import work


def _queued(requests: object) -> str:
    """CONTINUE, RERUN or STOP. Streamlit has no public way to tell.

    Should it rename its own, work would only run to its end.
    """
    return getattr(getattr(requests, "_state", None), "name", "CONTINUE")


def is_request_waiting() -> bool:
    """Whether any rerun is queued behind this run, be it only a fragment's."""
    context = get_script_run_ctx()
    return context is not None and _queued(context.script_requests) != "CONTINUE"


def start_job() -> None:
    """Streamlit stops a run only when that next draws something, which long work never does."""
    context = get_script_run_ctx()
    if context is None or (requests := context.script_requests) is None:
        return

    def is_superseded() -> bool:
        fragments = getattr(getattr(requests, "_rerun_data", None), "fragment_id_queue", None)
        return _queued(requests) == "STOP" or (_queued(requests) == "RERUN" and fragments == [])

    work.current_job.set(work.Job(is_superseded, StopException))


def as_job(make: Callable[[], str | bytes]) -> Callable[[], str | bytes]:
    """Make a download take its turn, and end with its tab. Streamlit makes it outside any run."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return make
    server, session = runtime.get_instance(), context.session_id

    def run() -> str | bytes:
        work.current_job.set(work.Job(lambda: not server.is_active_session(session)))
        with suppress(work.Abandoned):
            return make()
        raise RuntimeError("The tab was closed before its download was ready.")

    return lambda: Context().run(run)
