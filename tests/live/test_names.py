import json

import numpy as np
import pandas as pd

from goodsim import Dataset, Settings
from goodsim.experiment.stages import Stages
from goodsim.live import messages
from goodsim.live.frames import short_forms

START = "Concentration in the blood, measured after fasting, of"


def test_only_names_that_start_alike_get_short_forms_and_none_is_shared():
    forms = dict(
        short_forms([f"{START} iron", f"{START} zinc", "a long name that is like no other"])
    )
    iron, zinc = forms.values()
    assert set(iron).isdisjoint(zinc)
    assert len(iron[-1]) == 6


def test_a_scene_has_them_for_its_axes_and_classes():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)))
    X.columns = [f"{START} iron", f"{START} zinc"]
    y = np.where(X.iloc[:, 0] > 0, "Patient at high risk", "Patient at low risk")
    scene = json.loads(messages.scene(Stages(Dataset(X, y), Settings())))["scene"]
    assert set(dict(scene["shortForms"])) == {*X.columns, *y}
