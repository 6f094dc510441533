"""What the visitor's browser is asked to keep, and what it has brought."""

import time
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from goodsim.errors import DataError
from goodsim.sharing import records
from goodsim.sharing.records import Pin
from goodsim.ui import state

MOST_RECORDS = 200


def _records() -> dict[str, str | None]:
    """By key. None asks the browser to remove one: it never removes what it is not asked to."""
    return st.session_state.setdefault("records", {})


def pins() -> list[Pin]:
    return st.session_state.setdefault("pins", [])


def add_pin(pin: Pin) -> None:
    records, listed = _records(), pins()
    records[pin.key] = pin.record()
    listed.append(pin)


def remove_pin(key: str) -> None:
    records, listed = _records(), pins()
    records[key] = None
    listed[:] = [pin for pin in listed if pin.key != key]


def unread_pins() -> dict[str, str]:
    """Why each could not be read. They stay in the browser, for a server that can read them."""
    return st.session_state.setdefault("unread pins", {})


def remove_unread_pins() -> None:
    _records().update(dict.fromkeys(unread_pins()))
    unread_pins().clear()


def is_refused() -> bool:
    return st.session_state.get("storage is refused", False)


def receive(brought: object, *, is_refused: bool) -> None:
    """Take in the browser's records. None stands for one that another tab has removed."""
    st.session_state["storage is refused"] = is_refused
    found = brought.items() if isinstance(brought, dict) else ()
    ours = [(key, record) for key, record in found if records.KEY.fullmatch(key)]
    ours.sort(key=lambda each: each[1] is None)  # each stroke of a drawing leaves such a mark
    drawings = []
    for key, record in ours[:MOST_RECORDS]:
        if key.startswith(records.PIN_KEY):
            _receive_pin(key, record)
        elif isinstance(record, str):
            with suppress(DataError):
                drawings.append((*records.read_drawing(record), key, record))
    drawings.sort(key=lambda each: each[0])
    new = [each for each in drawings if each[2] not in _records()]
    _records().update({key: record for *_, key, record in new})
    state.adopt_drawings([drawing for _, drawing, *_ in new], has_latest=new[-1:] == drawings[-1:])


def _receive_pin(key: str, record: object) -> None:
    if not isinstance(record, str):
        remove_pin(key)
        unread_pins().pop(key, None)
    elif key not in _records():
        try:
            pin = Pin.read(key, record, state.catalog())
        except DataError as error:
            unread_pins()[key] = str(error)
            return
        records, listed = _records(), pins()
        numbers = {other.number for other in listed}
        if pin.number in numbers:  # two tabs each gave that number
            pin = replace(pin, number=max(numbers) + 1)
        records[key] = record
        listed[:] = sorted([*listed, pin], key=lambda each: each.number)


def to_keep() -> dict[str, str | None]:
    """All that the browser should hold now."""
    kept = _records()
    wanted = {records.drawing_key(drawing): drawing for drawing in state.drawings()}
    latest = next(reversed(wanted), None)
    has_new_latest = latest != st.session_state.get("latest drawing")
    for key, drawing in wanted.items():
        if not kept.get(key) or (has_new_latest and key == latest):
            kept[key] = records.drawing_record(drawing, time.time())
    st.session_state["latest drawing"] = latest
    kept |= {key: None for key in kept if key.startswith(records.DRAWING_KEY) and key not in wanted}
    for key in [key for key, record in kept.items() if record is None][:-MOST_RECORDS]:
        del kept[key]
    return kept
