"""Each run of a page is a job, which ends when its visitor has moved on or left."""

from streamlit.runtime.scriptrunner import StopException, get_script_run_ctx

from goodsim import work


def start_job() -> None:
    """Streamlit stops a run only when that next draws something, which long work never does."""
    context = get_script_run_ctx()
    if context is None or (requests := context.script_requests) is None:
        return

    def is_superseded() -> bool:
        request = requests.on_scriptrunner_yield()
        if request and request.type.name == "RERUN":  # asking takes it off the queue
            requests.request_rerun(request.rerun_data)
        return request is not None

    work.current_job.set(work.Job(is_superseded, StopException))
