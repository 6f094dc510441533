import json
import re
from concurrent.futures import ThreadPoolExecutor

import cvxpy as cp
import numpy as np
import pytest
from typer.testing import CliRunner

from goodsim import DataError, goodness_margins
from goodsim.cli import commands
from goodsim.experiment.cache import WorkCache
from goodsim.experiment.comparison import finished_comparison
from goodsim.experiment.comparison_result import score_table
from goodsim.experiment.run import run_stages
from goodsim.lessons.files import lesson_files, read_lesson
from goodsim.lessons.next_page import page_after, quoted_values
from goodsim.lessons.values import Values
from goodsim.live import messages
from goodsim.live.space import space
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.identity import IDENTITY
from goodsim.methods.parameters import SLIDERS
from goodsim.paths import LESSONS
from goodsim.text import number
from goodsim.theory import captions as theory_captions
from goodsim.theory.generalisation import generalisation
from goodsim.views import captions
from goodsim.views.point import example_row
from scripts.driving import ROOT
from tests.samples import LESSON


def page_text(page, scene, stages):
    """What that page prints as it opens, from the functions that it calls."""
    if page == "Explore":
        sent = json.loads(messages.scene(stages))["scene"]["frame"]
        rivals = json.loads(messages.rivals(stages))["rivals"]
        kept = stages.trained(IDENTITY).value.classifier.sizes[0]
        titles = f"{captions.matrix_title(run_stages(stages))} K_I: {kept} landmarks"
        sliders = " ".join(number(stages.values[name]) for name in SLIDERS)
        folded = sent["figures"][:3]
        return f"{folded} {sent['captions']['decision']} {rivals['line']} {titles} {sliders}"
    if page == "Compare":
        reading = json.loads(space(stages, scene.map))["space"]["reading"]
        return f"{score_table(finished_comparison(stages)).to_csv()} {reading}"
    result = generalisation(stages)
    return f"{theory_captions.bound(result)} {theory_captions.gap(result)}"


@pytest.mark.parametrize("path", lesson_files(LESSONS), ids=lambda path: path.stem)
def test_every_step_asks_a_question_has_true_claims_and_leads_to_its_own_numbers(path):
    cache, lesson = WorkCache(), read_lesson(path)
    assert lesson.title.endswith("?") or lesson.name == "11-digits"
    for step in lesson.steps:
        values = Values(step.before, step.after, cache)
        assert step.title.endswith("?")
        assert "{after" not in step.question
        assert step.claims
        assert [claim for claim in step.claims if not values.holds(claim)] == []
        assert not values.holds("1 < 0")
        if page := page_after(step):
            shown = page_text(page, step.after[0], step.after[0].stages(cache))
            for reference in quoted_values(step):
                written = values.written(reference).replace("\N{NO-BREAK SPACE}", " ")
                assert re.search(rf"(?<![\d.]){re.escape(written)}(?!\.?\d)", shown), reference


def test_only_a_step_that_a_page_can_show_leads_there():
    def pages(name):
        return [page_after(step) for step in read_lesson(LESSONS / f"{name}.md").steps]

    assert pages("2-goodness") == [None] * 4
    assert pages("3-width") == [None, "Explore"]
    assert pages("4-margins")[0] is None  # its share short of γ shows only in an enlarged view
    assert pages("6-lmnn") == ["Compare", None, None]
    assert pages("7-bound") == ["Theory", "Theory", None]


def test_lesson_0_finds_the_opposite_corner_alike_only_after_learning():
    stages = read_lesson(LESSONS / "0-why.md").steps[1].after[0].stages()
    row, places = example_row(stages), np.sign(stages.split.X)
    agreement = places @ places[row]

    def lead_of_the_opposite_corner(method):
        rows = stages.rows(method)
        values = stages.fit(method).similarity.similarity(rows[[row]], rows)[0]
        return values[agreement == -2].mean() - values[agreement == 0].mean()

    assert lead_of_the_opposite_corner(IDENTITY) < 0 < lead_of_the_opposite_corner(BILINEAR)


def test_the_solver_of_lesson_2_is_cvxpys():
    example = read_lesson(LESSONS / "2-goodness.md").steps[3].before.example
    X, signs, A = example.points, example.signs, cp.Variable((2, 2))
    margins = cp.multiply(signs, X @ A @ X.T @ signs / 6)
    cost = cp.sum(cp.pos(1 - margins / 0.1)) / 6 + 0.1 * cp.sum_squares(A)
    least, solved = cp.Problem(cp.Minimize(cost)).solve(), example.solved(0.1, 0.1)
    assert solved.cost(0.1, 0.1) == pytest.approx(least, rel=1e-4)
    np.testing.assert_allclose(solved.A, A.value, atol=1e-3)


def test_the_six_points_by_hand_and_by_the_library():
    example = read_lesson(LESSONS / "2-goodness.md").steps[0].before.example

    class DotProduct:
        def similarity(self, X, Y):
            return X @ Y.T

    rows = (example.points, example.signs)
    np.testing.assert_allclose(example.margins, [0.58, 0.49, -0.05] * 2)
    np.testing.assert_allclose(example.margins, goodness_margins(DotProduct(), *rows, *rows))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("# A heavy", "A heavy", 1, "title"),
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
        ("controls", 'views = ["learning"]\ncontrols', 8, "their own controls"),
        ("controls", 'map = "PCA"\ncontrols', 7, "map must be"),
        ("[x]", "[ ]", 16, "mark one"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, line, words):
    (tmp_path / "mine.md").write_text(LESSON.replace(old, new), "utf-8")
    with pytest.raises(DataError, match=f"^mine.md, line {line}: .*{words}"):
        read_lesson(tmp_path / "mine.md")
    result = CliRunner().invoke(commands, ["app", "--lessons", str(tmp_path)])
    assert (result.exit_code, f"mine.md, line {line}" in result.output) == (1, True)


def test_a_lesson_pasted_from_a_web_page_and_saved_on_windows(tmp_path):
    pasted = LESSON.replace("- [ ] ", "-\xa0[\xa0]\xa0").replace("\n", "\r\n")
    (tmp_path / "mine.md").write_bytes(pasted.encode("utf-8-sig"))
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
