"""The live view as a Streamlit component. Its instances on one channel share their data."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any

import streamlit as st

from goodsim import option_hints
from goodsim.experiment.stages import Stages
from goodsim.live import assets, background_requests, messages
from goodsim.ui import running

MAIN = "main"
POLL_SECONDS = 0.02
# Each batch makes Streamlit's front end render, which a drag would feel.
BATCH_SECONDS = 0.2


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    return st.components.v2.component("goodsim", js=assets.module(), isolate_styles=False)


@st.cache_resource(show_spinner=False)
def _courier() -> Callable[..., Any]:
    source = (assets.FOLDER / "js" / "courier.js").read_text("utf-8")
    return st.components.v2.component("goodsim_courier", js=source, isolate_styles=False)


def sequence(channel: str = MAIN) -> int:
    """That of the browser's last report, which tells it that a reply is up to date."""
    return st.session_state.get(f"sequence {channel}", 0)


def lead_to(key: str) -> None:
    """Have the next page that calls `follow_lead` bring the container with this key into sight."""
    st.session_state["lead"] = {"key": key, "id": secrets.token_hex(8)}


def follow_lead() -> None:
    """Call it once the container is on the page."""
    with st.container(key="unseen-lead"):
        if lead := st.session_state.pop("lead", None):
            show("lead", json.dumps({"lead": lead}), channel="lead")


def show(
    part: str,
    message: str,
    on_change: Callable[[dict[str, Any]], None] = lambda changes: None,
    channel: str = MAIN,
    subject: str | None = None,
) -> None:
    """`on_change` gets what the visitor changed, by name. It comes from a browser, so check it.

    With a `subject`, a late report about another one is ignored.
    """
    key = f"live-{channel}-{part}"

    def reported() -> None:
        report = st.session_state.get(key, {}).get("report")
        if isinstance(report, dict) and isinstance(report.get("changes"), dict):
            if isinstance(number := report.get("sequence"), int):
                st.session_state[f"sequence {channel}"] = max(number, sequence(channel))
            if subject in (None, report.get("subject")):
                on_change(report["changes"])

    _component()(key=key, data=f'["{channel}",{message}]'.encode(), on_report_change=reported)


def follow_up(
    stages: Stages, *, with_rivals: bool = True, with_replay: bool = False, channel: str = MAIN
) -> None:
    """What the first picture does not wait for."""
    with st.container(key=f"unseen-{channel}"):
        if with_replay and stages.subject.online:
            show("replay", messages.replay(stages), channel=channel)
        _answer_requests(stages, channel, with_rivals, sequence(channel), str(time.time_ns()))
        if with_rivals:
            _relay(
                [background_requests.rivals(stages)],
                lambda line: show("rivals", line[0], channel=channel),
            )


@st.fragment
def _answer_requests(stages: Stages, channel: str, with_rivals: bool, seen: int, run: str) -> None:
    """A fragment, so that reaching for a slider leaves the rest of the page alone.

    A run of the whole page drops the request under way. A new `run` tells the browser so.
    """
    if sequence(channel) != seen:  # Streamlit sent a report together with the request
        st.rerun()
    option_hints.front_end.set(option_hints.PAGE)

    def post(key: object, batch: list[str], **callbacks: Any) -> Any:
        data = f'["{channel}",{",".join(batch)}]'.encode()
        return _courier()(key=f"courier-{channel}-{key}", data=data, **callbacks)

    request = post("requests", [f'{{"run":"{run}"}}'], on_request_change=lambda: None).request
    if isinstance(request, dict):
        wanted, numbers = background_requests.frames(stages, request), count()
        if with_rivals and background_requests.lacks_rivals(stages, request):
            wanted.append(background_requests.rivals_or_failure(stages))
        _relay(wanted, lambda batch: post(next(numbers), batch))


def _relay(wanted: list[Iterator[str]], send: Callable[[list[str]], object]) -> None:
    """Send messages in batches as they are written, until the browser wants something else."""
    written: SimpleQueue[str] = SimpleQueue()
    started = [background_requests.Errand(each, written.put) for each in wanted]
    batch: list[str] = []
    due = time.monotonic() + BATCH_SECONDS
    is_first = True
    try:
        while not running.is_request_waiting():
            is_over = all(each.outcome.done() for each in started)
            batch += _drained(written, 0 if is_over else POLL_SECONDS)
            has_nearest = is_first and len(batch) >= background_requests.NEAREST
            if batch and (is_over or has_nearest or time.monotonic() > due):
                send(batch)
                is_first = is_first and len(batch) < background_requests.NEAREST
                batch, due = [], time.monotonic() + BATCH_SECONDS
            if is_over:
                for each in started:
                    each.outcome.result()
                return
    finally:
        for each in started:
            each.abandon()


def _drained(written: SimpleQueue[str], timeout: float) -> list[str]:
    try:
        first = written.get(timeout=timeout)
    except Empty:
        return []
    return [first, *(written.get() for _ in range(written.qsize()))]
