"""What the app uses of Streamlit beyond its public API, and that two files hold all of it."""

import ast
import pkgutil
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit

from scripts.driving import ROOT

UI = ROOT / "goodsim" / "ui"
ADAPTER, SHEET = UI / "streamlit_internals.py", UI / "streamlit.css"
OTHER_FILES = sorted(
    {*UI.rglob("*.py"), *UI.rglob("*.css"), *ROOT.glob("pages/*.py"), ROOT / "app.py"}
    - {ADAPTER, SHEET}
)
REQUESTS = "streamlit.runtime.scriptrunner_utils.script_requests"
MARKUP = re.compile(r"data-test|data-stale|st-key-|st-emotion|--st-|\bst[A-Z]\w+")
PRIVATE_STATE = re.compile(
    r"script_requests|script_run_ctx|\bst\.(?:runtime|_\w+)|session_state\._"
)


def moved(what, file=ADAPTER):
    return f"Streamlit {streamlit.__version__} has changed {what}. Update ui/{file.name}."


def find(name):
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(moved(name), pytrace=False)


@pytest.mark.parametrize(
    "name",
    [
        "streamlit.runtime.exists",
        "streamlit.runtime.get_instance",
        "streamlit.runtime.Runtime.is_active_session",
        "streamlit.runtime.scriptrunner.StopException",
        "streamlit.runtime.scriptrunner.get_script_run_ctx",
    ],
)
def test_streamlit_has_the_names_that_the_adapter_uses(name):
    find(name)


@pytest.mark.parametrize("name", ["script_requests", "session_id"])
def test_a_runs_context_has_the_fields_that_the_adapter_reads(name):
    context = find("streamlit.runtime.scriptrunner.ScriptRunContext")
    assert name in context.__annotations__, moved(f"ScriptRunContext.{name}")


@pytest.mark.parametrize(
    ("asked", "state", "fragments", "ends_the_job"),
    [
        ("nothing", "CONTINUE", [], False),
        ("page", "RERUN", [], True),
        ("fragment", "RERUN", ["frames"], False),
        ("stop", "STOP", [], True),
    ],
)
def test_the_adapter_sees_what_is_queued(asked, state, fragments, ends_the_job, monkeypatch):
    requests, rerun = find(f"{REQUESTS}.ScriptRequests")(), find(f"{REQUESTS}.RerunData")
    if asked == "stop":
        requests.request_stop()
    elif asked != "nothing":
        requests.request_rerun(rerun(fragment_id=fragments[0] if fragments else None))
    for owner, name, expected in (
        ("_state", "name", state),
        ("_rerun_data", "fragment_id_queue", fragments),
    ):
        found = getattr(getattr(requests, owner, None), name, None)
        assert found == expected, moved(f"ScriptRequests.{owner}.{name}")

    # Imported here, so that the tests above can name an import of the adapter's that fails.
    from goodsim.ui import streamlit_internals

    context, started = SimpleNamespace(script_requests=requests), []
    monkeypatch.setattr(streamlit_internals, "get_script_run_ctx", lambda: context)
    monkeypatch.setattr("goodsim.jobs.current_job", SimpleNamespace(set=started.append))
    streamlit_internals.start_job()
    assert streamlit_internals.is_rerun_queued() == (asked != "nothing")
    assert started[0].is_abandoned() == ends_the_job


def test_streamlits_front_end_has_the_names_that_the_style_sheet_uses():
    scripts = Path(streamlit.__file__).parent.glob("static/**/*.js")
    front_end = "".join(path.read_text("utf-8") for path in scripts)
    used = set(
        re.findall(r"\bst[A-Z]\w+|data-(?:test[\w-]*|stale)|st-key-", SHEET.read_text("utf-8"))
    )
    assert {"stMain", "data-testid"} <= used
    absent = sorted(name for name in used if not re.search(rf"[\"'`]{name}[\"'`$]", front_end))
    assert not absent, moved(", ".join(absent), SHEET)


@pytest.mark.parametrize("path", OTHER_FILES, ids=lambda path: path.name)
def test_no_other_file_uses_streamlits_internals(path):
    source = path.read_text("utf-8")
    assert MARKUP.findall(source) == [], f"Move these to ui/{SHEET.name}."
    used = PRIVATE_STATE.findall(source)
    for node in ast.walk(ast.parse(source if path.suffix == ".py" else "")):
        if isinstance(node, ast.Import):
            used += [each.name for each in node.names if each.name.startswith("streamlit.")]
        elif isinstance(node, ast.ImportFrom) and re.match(r"streamlit\b", node.module or ""):
            used.append(node.module)
    assert used == [], f"Move these to ui/{ADAPTER.name}."
