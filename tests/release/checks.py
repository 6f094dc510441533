"""Checks that the files of every release share."""

import re
from urllib.parse import parse_qsl

import pandas as pd
import pytest

from goodsim import run
from goodsim.lessons.files import read_lesson
from goodsim.lessons.values import Values
from goodsim.sharing import links
from goodsim.sharing.sources import Bundled, OwnTable, Upload


def assert_alike(today, then, place=""):
    if isinstance(then, dict):
        assert today.keys() == then.keys(), place
        if then.get("method") == "linear SVM on the embedding" and "size" in then:
            # With the oldest libraries that goodsim allows, it has one support vector more or less.
            assert abs(today["size"] - then["size"]) <= 1, place
            today = today | {"size": then["size"]}
        for key in then:
            assert_alike(today[key], then[key], f"{place}/{key}")
    elif isinstance(then, list):
        assert len(today) == len(then), place
        for position, pair in enumerate(zip(today, then, strict=True)):
            assert_alike(*pair, f"{place}/{position}")
    elif "/notes/" in place:  # whose words may change, but not their numbers
        assert re.findall(r"\d+", today) == re.findall(r"\d+", then.replace("α = 0", "")), place
    else:
        expected = pytest.approx(then, rel=1e-5, abs=1e-8) if isinstance(then, float) else then
        assert today == expected, place


def run_link(query, folder):
    """Open a link, with its file from the folder if it asks for one, and run it."""
    link = links.decode(query, Bundled.named("moons"))
    choice, notices = link.choice, link.notices
    if link.awaited:
        upload = Upload("a copy", (folder / link.awaited.name).read_bytes())
        assert upload.digest == link.awaited.digest
        table = OwnTable.of(links.with_reading(upload, link.awaited.reading))
        choice, more = links.with_allowed_values(table, table.opening, link.awaited.values)
        notices = notices + more
    assert notices == []
    return run(choice.source.dataset, choice.settings)


def assert_link_gives_its_results(then, folder):
    result = run_link(dict(parse_qsl(then["query"], keep_blank_values=True)), folder)
    assert_alike(
        [result.accuracy.value, result.test_epsilon], [then["accuracy"], then["test_epsilon"]]
    )


def assert_study_ended_alike(folder):
    today, then = pd.read_csv(folder / "study/runs.csv"), pd.read_csv(folder / "finished-runs.csv")
    # LMNN stops at a point that depends on the processor's rounding. Split 0 was stored.
    is_exact = ~then["method"].str.startswith("LMNN") | (then["split"] == 0)
    assert today.shape == then.shape
    pd.testing.assert_frame_equal(today[is_exact], then[is_exact], rtol=1e-6)


def assert_lesson_quotes(path, quoted):
    steps = read_lesson(path).steps
    assert [step.title for step in steps] == list(quoted)
    for step in steps:
        values = Values(step.before, step.after)
        assert {name: values.written(name) for name in quoted[step.title]} == quoted[step.title]
        assert all(map(values.holds, step.claims))
