"""Colours and bins reach the browser from Python, and are written nowhere else."""

import json
import re
from collections import Counter

import pytest

from goodsim import load_dataset, palette
from goodsim.experiment.stages import Stages
from goodsim.live import assets, messages
from goodsim.views.margins import IN_UNITS_OF_GAMMA

APP_SHEETS = sorted(assets.FOLDER.parent.glob("ui/*.css"))
SOURCES = [
    *sorted(assets.FOLDER.glob("js/**/*.js")),
    *sorted(assets.FOLDER.glob("*.css")),
    *APP_SHEETS,
]
COLOUR = re.compile(r"#[0-9a-f]{3,8}\b|\b(?:rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch))\(", re.IGNORECASE)


def constant(name):
    return json.loads(re.search(rf"^const {name} = (.*);$", assets.module(), re.MULTILINE)[1])


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_no_colour_is_written_outside_python(path):
    assert COLOUR.findall(path.read_text("utf-8")) == []


def test_every_colour_that_a_sheet_uses_is_defined():
    sheet = assets.style(*APP_SHEETS)
    assert set(re.findall(r"var\((--gs-[\w-]+)", sheet)) <= set(re.findall(r"([\w-]+):", sheet))
    assert f"--gs-accent: {palette.ACCENT};" in sheet
    assert 'text[style*="fill: rgb(68, 68, 68)"]' in sheet


def test_the_script_has_pythons_colours_and_bins():
    assert constant("CLASS_COLOURS") == list(palette.CLASS_COLOURS)
    scene = json.loads(messages.scene(Stages(load_dataset("blobs", size=40), None)))["scene"]
    assert scene["marginAxis"]["edges"] == IN_UNITS_OF_GAMMA.edges.tolist()


@pytest.mark.parametrize("entry", ["streamlit", "jupyter", "session", "offline"])
def test_the_joined_script_imports_nothing_and_declares_each_name_once(entry):
    script = assets.module(entry)
    assert not re.search(r"^import ", script, re.MULTILINE)
    declared = re.findall(r"^(?:export )?(?:const|let|class|function) (\[.*?\]|\w+)", script, re.M)
    names = Counter(re.findall(r"\w+", " ".join(declared)))
    assert [name for name, times in names.items() if times > 1] == []


def test_only_the_adapter_and_its_sheet_know_streamlits_markup():
    markup = re.compile(r"data-test|data-stale|dataset\.(?:test|stale)|st-key-|\.st-|\.st[A-Z]")
    files = (path for kind in ("py", "js", "css") for path in assets.FOLDER.rglob(f"*.{kind}"))
    users = {path.name for path in files if markup.search(path.read_text("utf-8"))}
    assert users == {"streamlit_page.js"}
