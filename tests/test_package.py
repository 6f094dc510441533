import re
import subprocess
import sys

import pytest

from goodsim.text import number
from scripts.driving import ROOT


def test_import_is_light_and_plot_loads_on_demand():
    program = """
import sys, goodsim
assert not {"streamlit", "plotly", "cvxpy"} & set(sys.modules)
assert goodsim.plot.decision
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_manuals_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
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
