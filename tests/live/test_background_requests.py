"""Frames on request: they are the scene at their value, and nobody solves them for nobody."""

import json
import threading

import pytest

import goodsim
from goodsim import DataError, Settings, jobs, load_dataset
from goodsim.experiment.stages import Stages
from goodsim.live import background_requests, cache_keys, messages
from goodsim.methods.description import TOO_LARGE
from goodsim.methods.parameters import SLIDERS
from goodsim.views.path import why_not_live

PATIENCE = 60


def small(**settings):
    return Stages(load_dataset("moons", size=60), Settings(**settings))


def answered(stages, request):
    return [
        parsed(each)["stop"]
        for share in background_requests.frames(stages, request)
        for each in share
    ]


def parsed(text):
    """A message, with each packed array in place of its position."""
    arrays = json.loads(text).get("arrays")
    return json.loads(
        text, object_hook=lambda part: arrays[part["$array"]] if "$array" in part else part
    )


@pytest.mark.parametrize(
    "stages",
    [
        small(),
        small(method="K_I"),
        small(method="LMNN"),
        Stages(load_dataset("iris"), Settings(penalty="sparse", n_components=6)),
    ],
    ids=["K_A", "K_I", "LMNN", "three classes"],
)
def test_a_frame_brings_all_that_its_slider_changes_in_the_scene(stages):
    at_rest = parsed(messages.scene(stages))["scene"]
    assert "lam" in at_rest["sliderKeys"]
    for name, key in at_rest["sliderKeys"].items():
        (stop,) = answered(stages, {"key": key, "stops": [9]})
        assert stop["value"] == SLIDERS[name].stops[9]
        afresh = Stages(stages.dataset, stages.settings.replace(**{name: stop["value"]}))
        there = parsed(messages.scene(afresh))["scene"]
        keys = {"sliderKeys": None, "pathKey": None}
        assert at_rest | stop["solved"] | keys == there | keys
        kept = [
            each
            for each, same in there["sliderKeys"].items()
            if at_rest["sliderKeys"][each] == same
        ]
        assert kept == [name]


def test_a_request_gets_only_real_stops_of_this_scene():
    stages = small()
    key = cache_keys.sliders(stages)["lam"]
    odd = [3, 3, -1, 999, "2", None, [1], True, 1]
    values = [stop["value"] for stop in answered(stages, {"key": key, "stops": odd})]
    assert values == [SLIDERS["lam"].stops[at] for at in (3, 1)]
    for request in ({}, {"key": key, "stops": 3}, {"key": [key], "stops": [1]}):
        assert answered(stages, request) == []
    assert answered(stages.changed(beta=0.1), {"key": key, "stops": [1]}) == []


def test_a_slider_that_is_not_live_says_why():
    assert why_not_live(small()) == {}
    assert set(why_not_live(small(solver="cvxpy"))) == set(SLIDERS)
    assert "LMNN-KPCA is fitted when you" in why_not_live(small(method="LMNN-KPCA"))["sigma"]
    assert (
        why_not_live(Stages(load_dataset("digits").sample(1500), Settings(n_components=64))) == {}
    )
    large = Stages(load_dataset("digits"), Settings(n_components=24, penalty="symmetric"))
    assert why_not_live(large) == {"sigma": TOO_LARGE, "lam": TOO_LARGE}
    assert set(cache_keys.sliders(large)) == {"beta", "gamma", "tau"}


def test_a_request_stops_when_abandoned_and_keeps_a_failure():
    begun, delivered = threading.Event(), []

    def endless():
        yield "first"
        begun.set()
        while True:
            jobs.checkpoint()

    def failing():
        yield "second"
        raise DataError("no")

    request = background_requests.BackgroundRequest(endless(), delivered.append)
    assert begun.wait(PATIENCE)
    request.abandon()
    request.outcome.result(PATIENCE)
    with pytest.raises(DataError, match="no"):
        background_requests.BackgroundRequest(failing(), delivered.append).outcome.result(PATIENCE)
    assert delivered == ["first", "second"]


def test_the_widget_answers_a_request_with_frames_and_the_rivals_line(monkeypatch):
    view, sent = goodsim.explore(load_dataset("moons", size=60)), []
    monkeypatch.setattr(view, "send", sent.append)
    scene = json.loads(view._view)[1]["scene"]
    request = {"key": scene["sliderKeys"]["sigma"], "stops": [5, 6, 7], "rivals": None}
    view._on_change(None, {"request": request}, [])
    for each in view._requests:
        each.outcome.result(PATIENCE)
    values = sorted(json.loads(each)["stop"]["value"] for each in sent)
    assert values == list(SLIDERS["sigma"].stops[5:8])
    assert json.loads(view._rivals)["rivals"]["key"] == scene["rivalsKey"]
