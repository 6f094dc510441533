import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from goodsim import LMNN, SLLC, DataError, Settings
from goodsim.datasets.catalog import CATALOG
from goodsim.methods.parameters import SLIDERS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole(encoding):
    text = Path(__file__).with_name("settings_v1.json").read_text()
    settings, stored = Settings.from_json(text.encode(encoding)), json.loads(text)
    del stored["version"]
    assert {name: getattr(settings, name) for name in stored} == stored


def test_round_trip_with_numpy_numbers():
    settings = Settings(seed=np.int64(3), beta=np.float32(0.5), gamma=10**-2.25)
    assert Settings.from_json(settings.to_json()) == settings
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.beta = 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"beta": 1}', "version"),
        ('{"version": 99}', "Upgrade"),
        ('{"version": 1, "betta": 1}', "no setting 'betta'"),
        ('{"version": 1, "beta": NaN}', "beta must be"),
        ('{"version": 2, "rivals": "ITML"}', "rivals must be"),
        ('{"version": 2, "params": {"gamma": 1}}', "method.parameter"),
        ('{"version": 1, "tie_lam": "no"}', "tie_lam must be"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(DataError, match=words):
        Settings.from_json(text)


def test_defaults_are_the_estimators():
    sllc = SLLC(beta=1.0)  # a slider needs a number
    own = sllc.get_params() | {f"lmnn_{k}": v for k, v in LMNN().get_params().items()}
    for name, value in dataclasses.asdict(Settings()).items():
        of_runs = ("seed", "positive_class", "tie_lam", "tune_all", "method", "rivals", "params")
        assert name in of_runs or own[name] == value


@pytest.mark.parametrize("name", SLIDERS)
def test_sliders_have_a_stop_for_each_opening_value_and_the_papers_ends(name):
    openings = {getattr(Settings(**entry.opening), name) for entry in CATALOG.values()}
    assert {*openings, *SLIDERS[name].paper} <= set(SLIDERS[name].stops)


def test_settings_with_parameters_are_still_one_frozen_value():
    settings = Settings(rivals=["NCA"], params={"ITML.gamma": np.float64(2), "Mine.kind": "a"})
    copies = [Settings.from_json(settings.to_json()), Settings(**dataclasses.asdict(settings))]
    assert {*copies, pickle.loads(pickle.dumps(settings)), eval(repr(settings))} == {settings}
    with pytest.raises(TypeError, match="frozen"):
        settings.params["ITML.gamma"] = 3
