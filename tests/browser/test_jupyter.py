"""The widget, in a real JupyterLab."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect

from goodsim import Settings, load_dataset, run
from goodsim.experiment.stages import Stages
from goodsim.methods.parameters import SLIDERS
from goodsim.text import percent
from scripts.driving import PATIENCE_MS, free_port, is_up
from tests.browser.checks import MOVE, assert_explains, assert_shows


@contextmanager
def jupyter_lab(folder):
    port, token = free_port(), secrets.token_hex()
    options = [
        *("--ip=127.0.0.1", f"--port={port}", "--no-browser", "--allow-root"),
        *(f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(places, str(folder / "jupyter"))
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=folder, env=environment
    )
    try:
        while not is_up(port, "/api"):
            assert server.poll() is None
            time.sleep(0.2)
        yield lambda name: f"http://127.0.0.1:{port}/doc/tree/{name}?token={token}"
    finally:
        server.terminate()
        server.wait()


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name)", name)


def open_notebook(page, address):
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )


def test_sliders_reach_python_and_python_reaches_the_sliders(browser, tmp_path):
    cells = [
        "import goodsim\nview = goodsim.explore(goodsim.load_dataset('breast'))\nview",
        "print('read', view.settings.beta, view.model.sigma)",
        "view.settings = view.settings.replace(gamma=1)",
    ]
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells)),
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(notebook, tmp_path / "try.ipynb")
    with jupyter_lab(tmp_path) as address:
        page = browser.new_page(viewport={"width": 1366, "height": 1400})
        page.add_init_script("addEventListener('goodsim-frame', e => e.target.drawn = e.detail)")
        open_notebook(page, address("try.ipynb"))
        command(page, "notebook:run-cell-and-select-next")
        expect(page.locator(".gs-rivals")).to_contain_text("%", timeout=PATIENCE_MS)
        assert page.locator(".gs-chart:visible").count() == 6
        width = page.get_by_role("slider", name="Kernel width σ")
        width.hover()
        page.locator("[data-slider=sigma][data-missing='0']").wait_for()
        width.evaluate(
            MOVE, SLIDERS["sigma"].stops.index(0.5)
        )  # a drag, of which Python is not told
        assert_shows(page, run(load_dataset("breast"), Settings(sigma=0.5)))
        width.evaluate(MOVE, SLIDERS["sigma"].stops.index(1))
        page.get_by_role("slider", name="Penalty β").press("End")
        page.get_by_role("slider", name="Kernel width σ").press("ArrowLeft")
        result = run(load_dataset("breast"), Settings(beta=1e5, sigma=0.8))
        for shown in (result.accuracy.value, result.variance_captured):
            expect(page.locator(".gs-figures")).to_contain_text(percent(shown), timeout=PATIENCE_MS)
        page.locator("[data-view=decision] .gs-canvas canvas").press("ArrowRight")
        stages = Stages(load_dataset("breast"), result.settings)
        assert_explains(page, stages, 0)
        page.get_by_label("Row to explain").fill("23")  # it has a gap
        page.keyboard.press("Enter")
        assert_explains(page, stages, 23)
        page.locator(".jp-Cell .cm-content").nth(1).click()
        command(page, "notebook:run-cell-and-select-next")
        page.get_by_text("read 100000.0 0.8").wait_for()
        command(page, "notebook:run-cell")
        expect(page.get_by_label("Margin γ, as a number")).to_have_value("1", timeout=PATIENCE_MS)
        assert_explains(page, stages.changed(gamma=1), 23)
        page.get_by_label("Space before and after").select_option("LMNN")
        expect(page.locator("[data-view=space]")).to_contain_text("impostor", timeout=PATIENCE_MS)
        page.get_by_role("slider", name="Penalty β").press("Home")
        page.locator("html:not([data-goodsim-unconfirmed])").wait_for(state="attached")
        expect(page.get_by_label("Space before and after")).to_have_value("LMNN")
        expect(page.locator(".gs-space:not(.gs-behind) [data-view=space]")).to_be_visible()
        page.close()
