import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from scripts.driving import ROOT, Visitor, serve

pytestmark = pytest.mark.installed


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_goodsim_app_serves_from_outside_the_checkout(browser, tmp_path, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT]
        subprocess.run(build, check=True)
        (requirement,) = tmp_path.glob("*.whl")
        hidden = [name for name in zipfile.ZipFile(requirement).namelist() if "/." in name]
        assert hidden == ["goodsim/_app/.streamlit/config.toml"]
    home = tmp_path / "environment"
    venv.create(home)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": home}))
    # uv is far quicker, but does not read pip's settings, which a network may need.
    if subprocess.run(
        [sys.executable, "-m", "uv", "pip", "install", "--python", home, "-q", requirement]
    ).returncode:
        subprocess.run(
            [sys.executable, "-m", "pip", "--python", home, "install", "-q", requirement],
            check=True,
        )

    with serve([scripts / "goodsim", "app"], tmp_path) as address:
        visitor = Visitor(browser, f"{address}/Compare")
        assert len(visitor.charts()) == 8
        visitor.go("Study")
        assert "The recorded run" in visitor.text()
        visitor.go("Lessons")
        assert "Lesson 0 Why learn a similarity?" in visitor.text()
        visitor.go("Explore")
        visitor.choose("dataset", "Sonar")
        assert "of 145 training points" in visitor.text()
        assert visitor.page.locator("[data-testid=stSidebarNav]").count() == 0  # the config shipped
