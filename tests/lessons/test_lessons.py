from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from typer.testing import CliRunner

from goodsim import DataError, goodness_margins, run
from goodsim.cli import commands
from goodsim.experiment.cache import WorkCache
from goodsim.lessons.files import lesson_files, read_lesson
from goodsim.lessons.values import Values
from goodsim.paths import LESSONS
from scripts.driving import ROOT
from tests.samples import LESSON


@pytest.mark.parametrize("path", lesson_files(LESSONS), ids=lambda path: path.stem)
def test_every_claim_is_true_and_every_scene_opens_in_explore(path):
    cache = WorkCache()
    for step in read_lesson(path).steps:
        values = Values(step.before, step.after, cache)
        assert step.claims
        assert [claim for claim in step.claims if not values.holds(claim)] == []
        assert not values.holds("1 < 0")
        choice = step.after[0].choice
        assert 0 <= run(choice.source.dataset, choice.settings).accuracy.value <= 1


def test_the_six_points_by_hand_and_by_the_library():
    example = read_lesson(LESSONS / "2-goodness.md").steps[0].before.hand

    class DotProduct:
        def similarity(self, X, Y):
            return X @ Y.T

    rows = (example.points, example.signs)
    np.testing.assert_allclose(example.margins, [0.58, 0.49, -0.05] * 2)
    np.testing.assert_allclose(example.margins, goodness_margins(DotProduct(), *rows, *rows))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("# A heavy", "A heavy", 1, "claim"),
        ("```toml", "```", 3, "no settings"),
        ('"blobs"', "blobs", 6, "not TOML"),
        ('"blobs"', '"blob"', 6, "dataset must be"),
        ('dataset = "blobs"', "data = { size = 5 }", 6, "from 20 to"),
        ('dataset = "blobs"', "points = [[1, 2]]", 6, "points must be"),
        ('["sigma"]', '["delta"]', 7, "controls must be"),
        ("controls", "sliders", 7, "no key 'sliders'"),
        ("after.norm <", "after2.norm <", 8, "no after2"),
        (" < before.norm", "", 8, "must be like"),
        ("beta = 1000", "beta = -1", 11, "beta must be"),
        ("beta = 1000", "betta = 1", 11, "no setting 'betta'"),
        ("beta = 1000", 'positive_class = "x"', 11, "no class 'x'"),
        ("{before.norm}", "{before.size}", 14, "no value 'size'"),
        ("[x]", "[ ]", 16, "mark one"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, line, words):
    (tmp_path / "mine.md").write_text(LESSON.replace(old, new), "utf-8")
    with pytest.raises(DataError, match=f"^mine.md, line {line}: .*{words}"):
        read_lesson(tmp_path / "mine.md")
    result = CliRunner().invoke(commands, ["app", "--lessons", str(tmp_path)])
    assert (result.exit_code, f"mine.md, line {line}" in result.output) == (1, True)


def test_a_lesson_saved_on_windows(tmp_path):
    (tmp_path / "mine.md").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    (step,) = read_lesson(tmp_path / "mine.md").steps
    assert (step.choices, step.right, step.after[0].choice.settings.beta) == (
        ("Up", "Down"),
        1,
        1000,
    )


def test_a_class_that_arrives_together_shares_one_reading(tmp_path):
    slow_to_read = LESSON.replace("settings = {", "same_rho = true\nsettings = {")
    assert slow_to_read != LESSON
    (tmp_path / "mine.md").write_text(slow_to_read.replace("beta = 1000", "gamma = 0.5"), "utf-8")
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(read_lesson, [tmp_path / "mine.md"] * 8)
    assert all(other is first for other in others)


def test_the_manuals_example_is_a_lesson(tmp_path):
    example = (ROOT / "docs" / "lessons.md").read_text("utf-8").split("````")[1]
    (tmp_path / "example.md").write_text(example.removeprefix("markdown"), "utf-8")
    (step,) = read_lesson(tmp_path / "example.md").steps
    assert all(map(Values(step.before, step.after).holds, step.claims))


def test_a_lesson_can_change_the_penalty(tmp_path):
    (tmp_path / "mine.md").write_text(
        LESSON.replace("beta = 1000", 'penalty = "symmetric"'), "utf-8"
    )
    (step,) = read_lesson(tmp_path / "mine.md").steps
    values = Values(step.before, step.after, WorkCache())
    assert all(map(values.holds, ["before.rank == 1", "after.rank == 2"]))
