import base64
import json
import re
import zlib

import numpy as np
import pytest

from goodsim import Dataset, Settings, load_dataset, run
from goodsim.experiment.stages import Stages
from goodsim.live.page import about_sliders, web_page
from goodsim.views.decision import decision_view
from goodsim.views.margins import margin_view
from goodsim.views.matrix import matrix_view
from goodsim.views.path import path_key, solve_path
from tests.samples import mixed_table


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("breast", {}),
        ("ionosphere", {"tau": 0.1}),
        ("rings", {"max_norm": 1.0}),
        ("pima", {"class_weight": "balanced", "positive_class": "neg", "lam": 100.0}),
        ("wine", {"beta": 0.42}),
        ("iris", {"penalty": "symmetric", "max_norm": 1.0}),
        ("iris", {"penalty": "diagonal", "tau": 0.2}),
        ("wine", {"penalty": "identity", "class_weight": "balanced"}),
        ("pima", {"penalty": "sparse", "kernel": "none", "positive_class": "neg"}),
        ("xor", {"kernel": "none", "scaling": "box"}),
    ],
)
def test_every_position_is_the_librarys_run(name, changes):
    data, settings = load_dataset(name), Settings(**changes)
    path, random = solve_path(Stages(data, settings)), np.random.RandomState(0)
    runs, (betas, gammas) = list(path.runs), path.stops.values()
    for _ in range(8):
        row, column = random.randint(len(betas)), random.randint(len(gammas))
        gamma, frame = gammas[column], runs[path.index[row, column]]
        exact = run(data, settings.replace(beta=betas[row], gamma=gamma))
        assert (frame.accuracy, frame.n_landmarks) == (exact.accuracy, exact.n_landmarks)
        assert set(frame.notes) == set(exact.notes)
        assert (frame.rho, frame.test_epsilon) == pytest.approx(
            (exact.rho, exact.test_epsilon), rel=1e-3, abs=1e-6
        )
        for ours, theirs in (
            (matrix_view(frame).values * gamma / frame.settings.gamma, matrix_view(exact).values),
            (margin_view(frame).baseline, margin_view(exact).baseline),
            (decision_view(frame).scores, decision_view(exact).scores),
        ):
            assert np.linalg.norm(ours - theirs) <= 1e-3 * np.linalg.norm(theirs)


def test_one_path_serves_the_whole_lattice():
    stages = Stages(load_dataset("blobs", size=40), Settings())
    assert path_key(stages) == path_key(stages.changed(beta=100.0, gamma=1e-7))
    assert path_key(stages) != path_key(stages.changed(beta=0.42))
    assert solve_path(stages).index.max() + 1 == 49 + 2 * 32


def test_markup_in_a_name_cannot_leave_the_web_pages_data():
    X, _ = mixed_table(20)
    closing = "</script><b>$about"
    data = Dataset(X, [closing, "b"] * 10)
    page = web_page(Stages(data, Settings(kernel="none")), closing)
    assert page.count("</script>") == page.count("<script")
    assert "<b>$about" not in page
    parts = re.findall(r'id="part-\w+">(.*)</script>', page)
    scene = json.loads(zlib.decompress(base64.b64decode(parts[0])))["scene"]
    assert closing in scene["classes"]


@pytest.mark.parametrize(
    ("settings", "most_work", "words"),
    [
        ({}, 1e9, "has sliders for σ, β and γ."),
        ({}, 0, "It has none for σ, because this problem is too large"),
        ({"method": "LMNN"}, 1e9, "no sliders, because LMNN would have to be fitted anew"),
    ],
)
def test_a_web_page_says_which_sliders_it_lacks(monkeypatch, settings, most_work, words):
    monkeypatch.setattr("goodsim.views.path.MAX_LIVE_LANDMARK_WORK", most_work)
    stages = Stages(load_dataset("blobs", size=20), Settings(**settings))
    assert words in about_sliders(stages)
    if settings:
        assert words in web_page(stages, "Blobs")
