import json
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels

from goodsim import Method, Settings
from goodsim.methods.catalog import Catalog
from goodsim.sharing import control_ranges, links
from goodsim.sharing.drawing import GRID, Drawing
from goodsim.sharing.sources import Bundled, Choice, Upload

MOONS = Bundled.named("moons")
# As version 1 wrote it. It must open like this for good.
VERSION_1 = (
    "v=1&dataset=blobs&data_size=200&data_noise=0.5&data_seed=3&data_balance=0.25&seed=7&sigma=0.5"
    "&n_components=12&kernel=gaussian&scaling=box&beta=1e-05&gamma=0.1&tau=0.3&max_norm=1.0"
    "&solver=auto&lam=10.0&class_weight=balanced&positive_class=left&tie_lam=true&tune_all=false"
    "&lmnn_n_neighbors=5&lmnn_push_weight=0.25&lmnn_ridge=0.0"
)


def opened(query):
    return links.decode(dict(parse_qsl(query, keep_blank_values=True)), MOONS)


def test_a_version_1_link():
    link = opened(VERSION_1)
    assert link.notices == []
    assert link.choice.source == Bundled.named("blobs", size=200, noise=0.5, seed=3, balance=0.25)
    assert link.choice.settings == Settings(
        **{"seed": 7, "sigma": 0.5, "n_components": 12, "scaling": "box", "beta": 1e-5},
        **{"gamma": 0.1, "tau": 0.3, "max_norm": 1, "lam": 10, "class_weight": "balanced"},
        **{"positive_class": "left", "tie_lam": True, "lmnn_n_neighbors": 5},
        **{"lmnn_push_weight": 0.25, "lmnn_ridge": 0},
    )
    assert opened("v=1&dataset=drawn&points=2.AAAAfQ-h").choice.source.points == (
        (0, 0, 0),
        (GRID, GRID, 1),
    )


@given(
    st.lists(st.tuples(st.integers(0, GRID), st.integers(0, GRID), st.integers(0, 1))),
    st.floats(1e-7, 1e5),
    st.sampled_from(["gaussian", "none"]),
)
def test_a_choice_comes_back_exactly(points, beta, kernel):
    for source in (MOONS, Drawing(tuple(points))):
        choice = Choice(source, Settings(beta=beta, kernel=kernel))
        link = opened(urlencode(links.encode(choice)))
        assert (link.choice, link.notices) == (choice, [])


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("dataset=/etc/hostname", "no dataset"),
        ("data_size=1000000000", "from 20 to 1500"),
        ("data_balance=0.5", "no option"),
        ("n_components=100000", "from 1 to 256"),
        ("lmnn_n_neighbors=5000", "from 1 to 10"),
        ("sigma=inf", "sigma must be"),
        ("seed=" + "9" * 5000, "seed must be"),
        ("positive_class=nobody", "no class 'nobody'"),
        ("dataset=drawn&points=1.____", "outside"),
        ("dataset=drawn&points=1.%C3%A9", "damaged"),
        ("dataset=drawn&points=9000." + "AAAA" * 9000, "at most 1,500"),
        ("dataset=drawn&points=2.AAAA", "cut short"),
        ("colour=red", "no setting 'colour'"),
        ("v=99", "Upgrade"),
        ("method=mine.py:Mine", "no method 'mine.py:Mine' here"),
        ("rivals=Mine&Mine.C=1", "no method 'Mine' here"),
        ("ITML.gamma=1e9", "must be one of"),
        ("ITML.slack=1", "no parameter 'ITML.slack'"),
        ("params=x", "no setting 'params'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_falls_back_with_a_notice(query, words):
    link = opened(query)
    assert link.choice == Choice.opening(MOONS)
    assert words in " ".join(link.notices)


@given(
    st.dictionaries(st.sampled_from([*control_ranges.SETTINGS, "data_noise", "points"]), st.text())
)
def test_any_query_gives_settings_that_the_controls_offer(query):
    choice = links.decode(query | {"v": "1"}, MOONS).choice
    assert control_ranges.with_settings(Settings(), vars(choice.settings)) == (choice.settings, [])


def test_a_large_drawing_asks_for_its_file():
    choice = Choice.opening(Drawing(((1, 2, 0),) * 1001))
    assert opened(urlencode(links.encode(choice))).awaited.values["sigma"] == 0.4


def test_reading_options_come_back_and_invalid_ones_are_ignored():
    upload = Upload("t.csv", b"")

    def read_with(reading):
        return links.with_reading(
            upload, opened(urlencode({"dataset": "own", "reading": reading})).awaited.reading
        )

    given = {"header": False, "separator": ";", "decimal": ",", "sheet": "B", "encoding": "gbk"}
    given |= {"types": {"a": "number"}, "missing": ["?"], "label": "y", "threshold": 0.5}
    assert json.loads(links.reading_of(read_with(json.dumps(given)))).items() >= given.items()
    assert read_with('{"label": "y"}').reading == upload.reading
    for reading in ("", "[1]", '{"label": 1}', '{"content": "x"}', '{"decimal": "!"}'):
        assert read_with(reading) is upload


def test_a_link_names_the_methods_and_keeps_those_that_are_present():
    own = Catalog.of({"Mine": Method(pairwise_kernels, params={"metric": ["rbf", "cosine"]})})
    params = {"ITML.gamma": 10.0, "Mine.metric": "cosine"}
    choice = Choice(MOONS, Settings(method="Mine", rivals=["ITML"], params=params))
    query = links.encode(choice, own)
    assert links.decode(query, MOONS, own) == links.Link(choice)
    elsewhere = links.decode(query, MOONS)
    assert elsewhere.choice.settings == Settings(rivals=["ITML"], params={"ITML.gamma": 10})
    (notice,) = elsewhere.notices
    assert "no method 'Mine' here" in notice


def test_all_absent_methods_share_one_notice():
    query = {"method": "Mine", "rivals": "Mine,Yours,NCA", "Mine.reach": "1"}
    link = links.decode(query, Bundled("moons", {}))
    (notice,) = link.notices
    assert "no method 'Mine' and 'Yours' here, so this shows K_A" in notice
    assert link.choice.settings.rivals == ("NCA",)
