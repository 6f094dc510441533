import os
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from goodsim import option_hints
from goodsim.cli import commands
from goodsim.files import check_writable, csv_download, write_atomically
from tests.samples import WINDOWS_OUTPUT

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses modes, links and pipes")


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_a_file_keeps_its_permissions_and_is_never_more_open(tmp_path, monkeypatch, mode):
    target, modes, real_open = tmp_path / "model", [], os.open
    target.write_bytes(b"old")
    target.chmod(mode)

    def watched(*arguments):
        descriptor = real_open(*arguments)
        modes.append(stat.S_IMODE(os.fstat(descriptor).st_mode))
        return descriptor

    monkeypatch.setattr(os, "open", watched)
    write_atomically(target, "σ")
    assert modes == [0o600]
    assert (target.read_text("utf-8"), stat.S_IMODE(target.stat().st_mode)) == ("σ", mode)
    assert list(tmp_path.iterdir()) == [target]


@posix_only
def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_atomically(tmp_path / "new", "")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix_only
def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic links"):
        check_writable(tmp_path / "loop")


@posix_only
def test_a_link_is_followed_whether_or_not_its_file_exists(tmp_path):
    link, target = tmp_path / "latest", tmp_path / ("long" * 60)
    link.symlink_to(target.name)
    for content in (b"first", b"second"):
        write_atomically(link, content)
        assert (link.is_symlink(), target.read_bytes()) == (True, content)


def test_what_cannot_be_written_is_refused_with_the_reason(tmp_path):
    locked = tmp_path / "locked"
    locked.write_bytes(b"old")
    locked.chmod(0o444)
    refused = {locked: "read-only", tmp_path: "is a folder", tmp_path / "no" / "x": "no folder"}
    for path, reason in refused.items():
        with pytest.raises(OSError, match=reason):
            check_writable(path)
        with pytest.raises(OSError, match=reason):
            write_atomically(path, b"new")
    assert locked.read_bytes() == b"old"


@posix_only
def test_a_pipe_and_an_open_file_are_written_through(tmp_path):
    pipe, log = tmp_path / "pipe", tmp_path / "log"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"rows")
        assert (reader.read(), pipe.is_fifo()) == (b"rows", True)
    log.write_bytes(b"earlier ")
    with log.open("ab") as appended:
        (tmp_path / "stdout").symlink_to(Path("/dev/fd") / str(appended.fileno()))
        write_atomically(tmp_path / "stdout", b"rows")
    assert log.read_bytes() == b"earlier rows"


def test_a_download_tells_excel_its_encoding():
    assert csv_download(pd.DataFrame({"é": ["=ü"]})) == b"\xef\xbb\xbf" + "é\n'=ü\n".encode()


def test_help_can_be_redirected_on_windows():
    program = [sys.executable, "-c", "from goodsim.cli import main; main()", "fit", "--help"]
    assert "σ" in subprocess.check_output(program, env=os.environ | WINDOWS_OUTPUT).decode()


def test_commands_name_their_flags_only_while_they_run(monkeypatch):
    def refuse(references):
        raise ValueError(option_hints.set_option("label"))

    monkeypatch.setattr("goodsim.cli.load_catalog", refuse)
    assert "give --label" in CliRunner().invoke(commands, ["app"]).output
    assert option_hints.set_option("label") == "set label"
