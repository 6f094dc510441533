"""The live view as a Streamlit component. Its instances on one channel share their data."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any

import streamlit as st

from goodsim import option_hints
from goodsim.experiment.stages import Stages
from goodsim.live import assets, background_requests, messages
from goodsim.ui import streamlit_internals

MAIN = "main"
POLL_SECONDS = 0.02
# Each batch makes Streamlit's front end render, which a drag would feel.
BATCH_SECONDS = 0.3


@st.cache_resource(show_spinner=False)
def component(name: str, module: str) -> Callable[..., Any]:
    """Register a module of live/js as a component, once for the server."""
    return st.components.v2.component(name, js=assets.module(module), isolate_styles=False)


def sequences() -> dict[str, int]:
    return st.session_state.setdefault("sequences", {})


def sequence(channel: str = MAIN) -> int:
    """Return the number of the browser's last report, which tells it that a reply is up to date."""
    return sequences().get(channel, 0)


def request_scroll(key: str) -> None:
    """Have the next page that calls `scroll_if_requested` scroll to the container with this key."""
    st.session_state["scroll target"] = {"key": key, "id": secrets.token_hex(8)}


def scroll_if_requested() -> None:
    """Scroll to the requested container and focus it. It must be on the page by now."""
    with st.container(key="unseen-scroll"):
        if target := st.session_state.pop("scroll target", None):
            show("scroll", json.dumps({"scrollTo": target}), channel="scroll")


def show(
    part: str,
    message: str,
    on_change: Callable[[dict[str, Any]], None] = lambda changes: None,
    channel: str = MAIN,
    subject: str | None = None,
) -> None:
    """Send a message to one part of the live view.

    `on_change` gets what the visitor changed, by name. It comes from a browser, so check it.
    With a `subject`, a late report about another one is ignored.
    """
    key = f"live-{channel}-{part}"

    def reported() -> None:
        report = st.session_state.get(key, {}).get("report")
        if isinstance(report, dict) and isinstance(report.get("changes"), dict):
            if isinstance(number := report.get("sequence"), int):
                sequences()[channel] = max(number, sequence(channel))
            if subject in (None, report.get("subject")):
                on_change(report["changes"])

    data = f'["{channel}",{message}]'.encode()
    component("goodsim_part", "message_relay")(key=key, data=data, on_report_change=reported)


def send_background_messages(
    stages: Stages, *, with_rivals: bool = True, passes: int = 0, channel: str = MAIN
) -> None:
    """Send what the first picture does not wait for: a replay's passes, frames and rivals."""
    with st.container(key=f"unseen-{channel}"):
        if passes and stages.subject.online:
            show("replay", messages.replay(stages, passes), channel=channel)
        _answer_requests(stages, channel, with_rivals, sequence(channel), str(time.time_ns()))
        if with_rivals:
            rivals = [background_requests.rivals(stages)]
            _send_in_batches(rivals, lambda batch: show("rivals", batch[0], channel=channel))


@st.fragment
def _answer_requests(stages: Stages, channel: str, with_rivals: bool, seen: int, run: str) -> None:
    """Answer the browser's requests for frames, without running the rest of the page again.

    A run of the whole page drops the request under way. A new `run` tells the browser so.
    """
    if sequence(channel) != seen:  # Streamlit sent a report together with the request
        st.rerun()
    option_hints.front_end.set(option_hints.PAGE)
    relay = component("goodsim_message_relay", "message_relay")

    def post(key: object, batch: list[str], **callbacks: Any) -> Any:
        data = f'["{channel}",{",".join(batch)}]'.encode()
        return relay(key=f"message_relay-{channel}-{key}", data=data, **callbacks)

    request = post("requests", [f'{{"run":"{run}"}}'], on_request_change=lambda: None).request
    if isinstance(request, dict):
        wanted, numbers = background_requests.frames(stages, request), count()
        if with_rivals and background_requests.lacks_rivals(stages, request):
            wanted.append(background_requests.rivals_or_failure(stages))
        _send_in_batches(wanted, lambda batch: post(next(numbers), batch))


def _send_in_batches(wanted: list[Iterator[str]], send: Callable[[list[str]], object]) -> None:
    """Send messages in batches as they are written, until the browser wants something else."""
    written: SimpleQueue[str] = SimpleQueue()
    started = [background_requests.BackgroundRequest(each, written.put) for each in wanted]
    batch: list[str] = []
    due, is_first = time.monotonic() + BATCH_SECONDS, True
    try:
        while not streamlit_internals.is_rerun_queued():
            is_over = all(each.outcome.done() for each in started)
            with suppress(Empty):
                batch.append(written.get(timeout=0 if is_over else POLL_SECONDS))
            batch += [written.get() for _ in range(written.qsize())]
            has_nearest = is_first and len(batch) >= background_requests.NEAREST
            if batch and (is_over or has_nearest or time.monotonic() > due):
                send(batch)
                is_first = is_first and not has_nearest
                batch, due = [], time.monotonic() + BATCH_SECONDS
            if is_over:
                for each in started:
                    each.outcome.result()
                return
    finally:
        for each in started:
            each.abandon()
