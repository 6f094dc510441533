"""The records that browsers keep. The two texts here are version 1, and must always be read."""

import json
import math

import pytest

from goodsim.errors import DataError
from goodsim.methods.loading import load_catalog
from goodsim.sharing import links, records
from goodsim.sharing.drawing import Drawing
from goodsim.sharing.records import Pin
from goodsim.sharing.sources import Bundled, Choice

KEY = "goodsim.pin.0123456789abcdef"
PIN = (
    '{"version":1,"number":3,"query":{"v":"2","dataset":"iris","beta":"0.25"},'
    '"results":{"test_accuracy":0.9,"test_epsilon":0.5,"landmarks":4,"rho":null}}'
)
DRAWING = '{"version":1,"time":5.0,"points":"2.ABAEADAJ"}'
RESULTS = {"test_accuracy": 0.9, "test_epsilon": 0.5, "landmarks": 4, "rho": 2.0}


def changed(**fields):
    return json.dumps(json.loads(PIN) | fields)


def test_version_1_is_read_and_written():
    pin = Pin.read(KEY, PIN)
    assert (pin.number, pin.title, pin.settings.beta) == (3, "Iris", 0.25)
    assert math.isnan(pin.results["rho"])
    assert pin.record() == PIN
    drawing = Drawing.of([[1, 2, 0], [3, 4, 1]])
    assert records.read_drawing(DRAWING) == (5, drawing)
    assert records.drawing_record(drawing, 5) == DRAWING


def test_a_pin_of_a_built_in_method_opens_without_the_servers_own(tmp_path):
    (tmp_path / "mine.py").write_text("def mine(X, Y):\n    return X @ Y.T\n")
    catalog = load_catalog((f"{tmp_path / 'mine.py'}:mine",))
    pin = Pin.of(1, Choice.opening(Bundled.named("iris")), RESULTS, catalog)
    assert Pin.read(pin.key, pin.record()) == pin


def test_a_pin_has_a_drawing_that_no_address_holds():
    drawing = Drawing.of([[at, 7, at % 2] for at in range(links.MAX_LINKED_POINTS + 1)])
    pin = Pin.of(1, Choice.opening(drawing), RESULTS)
    assert Pin.read(pin.key, pin.record()) == pin
    awaited = links.decode(links.encode(pin.choice), Bundled.named("moons")).awaited
    assert records.drawing_key(drawing) == records.DRAWING_KEY + awaited.drawing


def test_drawings_of_one_size_have_different_titles():
    choices = (Choice.opening(Drawing.of([[0, up, 0]])) for up in (1, 2))
    assert len({Pin.of(1, choice, RESULTS).title for choice in choices}) == 2


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ("{", "damaged"),
        ("[" * 50_000, "damaged"),
        (changed(version=2), "later goodsim"),
        (changed(number="3"), "damaged"),
        (changed(query={"dataset": 1}), "damaged"),
        (changed(query={"dataset": "own"}), "damaged"),
        (changed(results={}), "damaged"),
        (changed(results=RESULTS | {"rho": "2"}), "damaged"),
        (changed(query={"dataset": "iris", "method": "Mine"}), "no method 'Mine'"),
        (changed(query={"dataset": "iris", "beta": "-1"}), "beta must be"),
    ],
    ids=lambda given: given[:12],
)
def test_a_pin_that_would_not_be_the_same_run_is_refused(record, reason):
    with pytest.raises(DataError, match=reason):
        Pin.read(KEY, record)
