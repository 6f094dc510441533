"""What a page takes from an address, and from its tab's reports."""

import json
from urllib.parse import parse_qsl

import pytest

from goodsim.sharing import records
from goodsim.sharing.drawing import Drawing
from tests.ui.visiting import Page


def sent(page, part):
    views = [each.proto for each in page.app.get("bidi_component")]
    messages = (json.loads(view.bytes) for view in views if view.component_name.endswith("session"))
    return next(message[part] for message in messages if part in message)


def address(page):
    return dict(parse_qsl(sent(page, "screen")["address"]))


def report(page, **content):
    sequence = sent(page, "screen")["answered"] + 1
    page.app.session_state["tab's report"] = {"sequence": sequence, **content}
    page.run(page.app)


def test_a_view_that_the_page_lacks_falls_back():
    page = Page("Theory", section="Theorem 9", row="-1")
    assert page.app.session_state["section"] == "Definition 1"
    page = Page("Tune", across="tau", up="nothing", alone="lam")
    assert [page.app.selectbox(key).value for key in ("across", "alone")] == ["tau", "lam"]
    assert address(page)["across"] == "tau"


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        (("tuned", "current", "7"), ("tuned", "current", 7)),
        (("other", "other", "5000"), ("paper", "paper", 100)),
    ],
)
def test_the_studys_choices_are_in_its_address(query, shown):
    keys = ("protocol", "source", "splits")
    page = Page("Study", **dict(zip(keys, query, strict=True)))
    assert tuple(page.app.session_state[key] for key in keys) == shown
    page.run(page.app.selectbox("protocol").select("every-method"))
    assert address(page)["protocol"] == "every-method"


def test_the_request_for_an_upload_says_when_a_reload_would_lose_its_settings():
    page = Page("Model", dataset="own", file="mine.csv", digest="0" * 16)
    assert address(page)["file"] == "mine.csv"
    assert "Upload the file on the Data page, and" in page.text("gs-warning")
    page.run(page.app.number_input("seed").set_value(3))
    assert "file" not in address(page)
    assert "on the Data page before you reload" in page.text("gs-warning")


def test_a_lessons_answer_and_sliders_are_in_its_address():
    page = Page("Lessons", lesson="7-bound", step="1", answer="2", moved="beta:x,nothing:1")
    assert address(page) == {"v": "2", "lesson": "7-bound", "step": "1", "answer": "2"}
    assert "Ask again" in [button.label for button in page.app.button]


def test_going_back_through_strokes_keeps_only_the_drawing_and_the_stage_shown():
    stages = [Drawing.of([[at, at * at, at % 2] for at in range(size)]) for size in (9, 8, 7, 6)]
    page = Page("Study", dataset="drawn", points=stages[0].packed())
    for stage in stages[1:]:
        report(page, query=f"dataset=drawn&points={stage.packed()}")
    kept = {key for key, record in sent(page, "records").items() if record}
    assert kept == {records.drawing_key(stages[0]), records.drawing_key(stages[-1])}


def test_damaged_records_are_left_alone_and_a_pin_is_said_to_be():
    page = Page("Data")
    keys = [kind + "0" * 16 for kind in (records.PIN_KEY, records.DRAWING_KEY)]
    report(page, records={**dict.fromkeys(keys, "{"), "other": 1}, query=7)
    assert "cannot be shown here. It is damaged." in page.text("gs-warning")
    assert (sent(page, "records"), address(page)["dataset"]) == ({}, "blobs")
