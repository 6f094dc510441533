import ast
import re
import subprocess
import sys
from collections import defaultdict

import pytest

from goodsim.text import number
from scripts.driving import ROOT
from tests.samples import manual_examples


def test_import_is_light_and_plot_loads_on_demand():
    program = """
import sys, goodsim
assert not {"streamlit", "plotly", "cvxpy", "matplotlib"} & set(sys.modules)
assert goodsim.plot.decision
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/add-a-similarity.md"])
def test_the_manuals_examples_run(page):
    examples = manual_examples(page)
    assert examples
    exec("\n".join(examples), {"__name__": "example"})


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0, "0"),
        (0.0316, "0.0316"),
        (1e-7, "10⁻⁷"),
        (-3.162e-5, "−3.16×10⁻⁵"),
        (17783, "17,800"),
        (99999, "10⁵"),
    ],
)
def test_numbers(value, shown):
    assert number(value) == shown


def test_no_private_name_is_used_across_folders():
    """Each folder that reads a private attribute, or imports a private name, also defines it."""
    defined, used = defaultdict(set), defaultdict(set)
    for path in (ROOT / "goodsim").rglob("*.py"):
        folder = path.relative_to(ROOT / "goodsim").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                defined[folder].add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                defined[folder].add(node.id)
            elif isinstance(node, ast.Attribute):
                is_own = isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
                (defined if is_own else used)[folder].add(node.attr)
            elif isinstance(node, ast.ImportFrom):
                used[folder] |= {*node.module.split("."), *(each.name for each in node.names)}
    for folder, names in used.items():
        assert {
            name
            for name in names - defined[folder]
            if re.match("_(?!_|exit$|asdict$|fields$)", name)
        } == set(), folder


def test_the_example_of_a_similarity_is_short():
    assert len(manual_examples("docs/add-a-similarity.md")[0].splitlines()) < 30
