import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import pandas as pd
import psutil
import pytest
from typer.testing import CliRunner

from goodsim.cli import commands
from tests.samples import mixed_table, write_mine

STUDY = ["study", "--datasets", "pima,blobs", "--splits", "5", "--seed", "3"]
FILES = ("runs.csv", "split_rows.csv", "tables.md", "tables.tex", "chart.svg")
posix_only = pytest.mark.skipif(os.name != "posix", reason="ends process groups")


def invoke(*arguments):
    return CliRunner().invoke(commands, [str(argument) for argument in arguments])


def contents(folder):
    return [(folder / name).read_text("utf-8") for name in FILES]


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("splits/*.json")}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def started(*arguments):
    process = subprocess.Popen([sys.executable, *map(str, arguments)], start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def goodsim(*arguments):
    return started("-c", "from goodsim.cli import main; main()", *arguments)


def own_study(folder):
    folder.mkdir()
    flags = [f"--similarity={write_mine(folder)}:Mine", f"--similarity={folder / 'more.py'}:cubic"]
    return ["study", "--datasets", "iris", "--splits", 2, "--rivals", "nca", *flags]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    result = invoke(*STUDY, "--jobs", 1, "--out", folder)
    assert result.exit_code == 0, result.output
    return folder, result.output


def test_files_and_printed_tables(whole):
    folder, printed = whole
    runs = pd.read_csv(folder / "runs.csv")
    assert (
        len(runs) == len(runs.drop_duplicates(["dataset", "split", "method", "classifier"])) == 80
    )
    mean = runs.query("dataset == 'pima' and method == 'K_I' and classifier == 'linear'")[
        "accuracy"
    ]
    cell = f"{100 * mean.mean():.2f} ± {100 * mean.sem():.2f} [75.62]"
    _, _, markdown, latex, _ = contents(folder)
    assert cell in printed
    assert cell in markdown
    assert cell.replace("±", r"$\pm$") in re.sub(r"\\textbf\{(.*?)\}", r"\1", latex)
    assert all("--seed 3" in text and "scikit-learn" in text for text in (printed, markdown, latex))


@posix_only
@pytest.mark.parametrize("ending", ["SIGKILL", pytest.param("SIGTERM", marks=pytest.mark.slow)])
def test_resumes_with_nothing_lost_whatever_the_jobs(whole, tmp_path, ending):
    with goodsim(*STUDY, "--jobs", 2, "--out", tmp_path) as process:
        wait_until(lambda: len(finished(tmp_path)) >= 2)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, ending))
        assert process.wait() == {"SIGKILL": -9, "SIGTERM": 130}[ending]
        assert len(workers) >= 2
        wait_until(lambda: not any(map(is_alive, workers)))
    (damaged, _), *kept = finished(tmp_path).items()
    assert len(kept) < 9
    damaged.write_text(
        "[{" if ending == "SIGKILL" else json.dumps(json.loads(damaged.read_text())[:-1])
    )
    assert "Resuming" in invoke(*STUDY, "--jobs", 1, "--out", tmp_path).output
    assert set(kept) <= set(finished(tmp_path).items())
    assert contents(tmp_path) == contents(whole[0])


@posix_only
@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_and_has_none_of_the_users_files(whole, tmp_path):
    from distributed import Client

    out, address_file = tmp_path / "out", tmp_path / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    local += ("--scheduler-file", address_file)
    worker = (
        "-m",
        "dask",
        "worker",
        *local,
        "--nthreads",
        1,
        "--no-nanny",
        "--local-directory",
        tmp_path,
    )
    with ExitStack() as stack:
        stack.enter_context(started("-m", "dask", "scheduler", *local, "--port", 0))
        doomed, _ = (stack.enter_context(started(*worker, "--name", name)) for name in "ab")
        client = stack.enter_context(Client(scheduler_file=address_file, timeout=120))
        client.wait_for_workers(2, timeout=120)
        study = stack.enter_context(
            goodsim(*STUDY, "--scheduler", client.scheduler.address, "--out", out)
        )
        wait_until(lambda: finished(out) and all(client.processing().values()))
        doomed.kill()
        assert study.wait(120) == 0
        assert len(client.nthreads()) == 1
        own = own_study(tmp_path / "code")
        away = ("--scheduler", client.scheduler.address, "--out", tmp_path / "away")
        assert stack.enter_context(goodsim(*own, *away)).wait(120) == 0
    assert invoke(*own, "--jobs", 1, "--out", tmp_path / "here").exit_code == 0
    assert contents(tmp_path / "away") == contents(tmp_path / "here")
    assert contents(out) == contents(whole[0])


def test_a_folder_of_other_options_is_refused_and_left_alone(whole):
    before = finished(whole[0]), contents(whole[0])
    result = invoke(*STUDY, "--scaling", "box", "--out", whole[0])
    assert result.exit_code == 1
    assert "other options: --scaling sphere" in result.output
    assert (finished(whole[0]), contents(whole[0])) == before


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("runs.csv", "mine", "no study.json"),
        ("study.json", "{", "damaged"),
        ("study.json", '{"version": 9}', "newer"),
    ],
)
def test_a_strange_folder_is_refused(tmp_path, file, content, words):
    (tmp_path / file).write_text(content)
    assert words in invoke(*STUDY, "--out", tmp_path).output
    assert (tmp_path / file).read_text() == content


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--datasets", "pima", "[irish]"], "no dataset named '[irish]'"),
        (["--splits", 0], "--splits must be"),
        (["--protocol", "best"], "'paper' or 'tuned'"),
        (["--rivals", "svm"], "no rival 'svm'"),
        (["--similarity", "mine.py"], "takes FILE.py:NAME"),
        (["--similarity", "absent.py:Mine"], "no file absent.py"),
        (["--jobs", 0], "--jobs must be"),
        (["pima"], "after --datasets"),
        (["--out", __file__], "Cannot write"),
        (["--scheduler", "nonsense://127.0.0.1:1"], "No Dask scheduler"),
    ],
)
def test_one_clear_message(arguments, words):
    result = invoke("study", *arguments)
    assert result.exit_code == 1
    assert words in result.output
    assert len(result.output.strip().splitlines()) == 1


def test_a_single_split_has_no_error_to_show():
    printed = invoke("study", "--datasets", "blobs", "--splits", 1, "--jobs", 1).output
    assert "Table 3" in printed
    assert "nan" not in printed


def test_a_study_of_files_refuses_to_resume_on_changed_ones(tmp_path):
    X, y = mixed_table(n_classes=3)
    file = tmp_path / "My <b>, file.csv"
    X.assign(kind=y).to_csv(file, index=False)
    arguments = ["study", str(file), "--splits", "2", "--jobs", "1", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(commands, arguments)
    assert "The label is 'kind'" in result.output
    runs = pd.read_csv(tmp_path / "out" / "runs.csv")
    assert set(runs["dataset"]) == {file.name}
    assert runs.query("method == 'K_A'")["accuracy"].mean() > 0.8
    assert "Resuming: 2 of 2" in CliRunner().invoke(commands, arguments).output
    X.assign(kind=y)[1:].to_csv(file, index=False)
    assert "has changed since" in CliRunner().invoke(commands, arguments).output


@posix_only
def test_own_similarities_run_in_other_processes_and_resume_in_another(tmp_path):
    study, out = own_study(tmp_path / "code"), ("--out", tmp_path / "out")
    with goodsim(*study, "--jobs", 2, *out) as process:
        assert process.wait(120) == 0
    runs = pd.read_csv(tmp_path / "out" / "runs.csv")
    assert runs.groupby("method")["accuracy"].min()[["Mine", "cubic", "NCA"]].min() > 0.7
    assert "Resuming: 2 of 2" in invoke(*study, *out).output
    assert "--similarity FILE.py:Mine" in invoke(*study[:-2], *out).output


@pytest.mark.parametrize("command", ["app", "study"])
@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("Other = 1", "defines no Mine. It has 'Other'"),
        ("\nimport absent", "No module named 'absent' (mine.py, line 2)"),
        ("def Mine(:", "SyntaxError"),
        ("Mine = 3", "Mine is no similarity"),
        ("class Mine:\n def __init__(self, a): pass", "made without arguments"),
    ],
)
def test_a_file_that_gives_no_similarity(tmp_path, command, code, words):
    (tmp_path / "mine.py").write_text(code)
    result = invoke(command, "--similarity", f"{tmp_path / 'mine.py'}:Mine")
    assert (result.exit_code, len(result.output.strip().splitlines())) == (1, 1)
    assert words in result.output


def test_what_the_reader_asks_is_answered_by_the_flags_of_fit(tmp_path):
    rows = "".join(f"{n + 1},{n + 100};{n % 7};{n}\n" for n in range(40))
    (tmp_path / "t.csv").write_text(f"a;b;size\n{rows}")
    study = ["study", tmp_path / "t.csv", "--splits", 1, "--jobs", 1, "--out", tmp_path / "out"]
    assert "give --decimal" in invoke(*study).output
    answers = ["--decimal", ",", "--threshold", 19.5, "--type", "b=category"]
    result = invoke(*study, *answers)
    assert result.exit_code == 0, result.output
    assert "--decimal ',' --type b=category --threshold 19.5" in result.output
    assert invoke(*study, *answers, "--decimal", ".").exit_code == 1  # it is other data
