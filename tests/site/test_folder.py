"""`goodsim site` replaces its own files, and no others."""

import json
from importlib import import_module

import pytest
from typer.testing import CliRunner

from goodsim import DataError
from goodsim.cli import commands
from goodsim.lessons.files import course_files
from goodsim.site.folder import MANIFEST, write_site
from tests.samples import ILLUSTRATED_LESSON


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_a_second_build_replaces_the_first_and_keeps_what_was_added(tmp_path):
    out = tmp_path / "new" / "site"
    write_site(out, {"index.html": "1", "data/old.js": "1"})
    (out / "CNAME").write_text("mine")
    write_site(out, {"index.html": "2", "data/new.js": "2"})
    expected = {"index.html": "2", "data/new.js": "2", "CNAME": "mine"}
    assert contents(out) == expected
    with pytest.raises(DataError, match="CNAME is not from"):
        write_site(out, {"index.html": "3", "CNAME": "3"})
    assert contents(out) == expected


def test_a_manifest_or_a_link_leads_nowhere_else(tmp_path):
    out, other = tmp_path / "site", tmp_path / "other"
    write_site(out, {"index.html": "1"})
    other.mkdir()
    (other / "kept").write_text("mine")
    (out / "data").symlink_to(other)
    names = ["../other/kept", str(other / "kept"), "data/kept"]
    (out / MANIFEST).write_text(json.dumps({"version": 1, "files": names}))
    write_site(out, {})
    with pytest.raises(DataError, match="is not from"):
        write_site(out, {"data/kept": "ours"})
    assert contents(other) == {"kept": "mine"}


@pytest.mark.parametrize(("out", "words"), [(".", "did not write"), ("notes.txt", "is a file")])
def test_the_command_refuses_someone_elses_folder_at_once(tmp_path, out, words):
    (tmp_path / "notes.txt").write_text("mine")
    result = CliRunner().invoke(commands, ["site", "--out", str(tmp_path / out)])
    assert (result.exit_code, words in result.output, "Solving" in result.output) == (
        1,
        True,
        False,
    )
    assert contents(tmp_path) == {"notes.txt": "mine"}


def test_the_command_shows_progress_and_names_what_is_wrong_in_a_lesson(tmp_path, monkeypatch):
    lesson = ILLUSTRATED_LESSON.replace("after.norm <", "after.norm >").replace('["sigma"]', "[]")
    (tmp_path / "my lesson #1.md").write_text(lesson, "utf-8")
    command = import_module("goodsim.cli.site")  # as an attribute, the name is the function's
    monkeypatch.setattr(command, "course_files", lambda own: course_files(own)[-1:])
    monkeypatch.setattr(command, "PLAYGROUND_SETS", ())
    monkeypatch.setattr("goodsim.site.building.MOST_WORKERS", 1)
    for limit in ("MOST_BYTES", "MOST_PAGE_BYTES"):
        monkeypatch.setattr(f"goodsim.site.building.{limit}", 100)
    arguments = ["site", "--out", str(tmp_path / "site"), "--lessons", str(tmp_path)]
    result = CliRunner().invoke(commands, arguments)
    assert result.exit_code == 0
    for words in ("step 1 (2 of 2)", "'dot.svg' is not shown", "does not hold", "index.html"):
        assert words in result.output
    assert "will open slowly" in result.output
    assert "heaviest step is lesson 0, step 1" in result.output
    files = contents(tmp_path / "site")
    assert 'href="lessons/my%20lesson%20%231.html"' in files["index.html"]
    assert "lessons/my lesson #1.html" in files


def test_a_build_that_fails_halfway_leaves_the_earlier_site_whole(tmp_path):
    write_site(tmp_path, {"goodsim.js": "1", "index.html": "1"})
    with pytest.raises(UnicodeEncodeError):
        write_site(tmp_path, {"goodsim.js": "2", "index.html": "\ud800"})
    assert contents(tmp_path) == {"goodsim.js": "1", "index.html": "1"}
