"""The live view in a second engine. Playwright cannot drive a stock Firefox, so Selenium does."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from goodsim import Settings, load_dataset, run
from goodsim.methods.parameters import SLIDERS
from goodsim.views.runs import headline
from scripts.driving import PATIENCE_MS, THUMB

LIVE = ("beta", "sigma")
# geckodriver itself switches off updates, telemetry and most else that calls home.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "browser.newtabpage.enabled": False,
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_RECORD = """() => {
  window.errors = [];
  addEventListener("error", event => errors.push(event.message));
  addEventListener("unhandledrejection", event => errors.push(String(event.reason)));
  document.addEventListener("goodsim-frame", event => { window.drawn = event.detail; });
}"""
_SHOWN = """
  return window.drawn?.frame && !drawn.isBehind && {
    figures: document.querySelector(".gs-figures").textContent,
    scores: Array.from(drawn.frame.scores),
    picture: document.querySelector("[data-view=decision] .gs-canvas canvas").toDataURL(),
  };"""


def find_firefox():
    found = shutil.which("firefox") or shutil.which("firefox-esr")
    # conda-forge's is a shell script, and geckodriver wants the program behind it.
    return found and (shutil.which("firefox", path=Path(found).with_name("FirefoxApp")) or found)


@pytest.fixture
def firefox(monkeypatch):
    program, driver = find_firefox(), shutil.which("geckodriver")
    if not (program and driver):
        message = "No Firefox: put firefox or firefox-esr, and geckodriver, on PATH."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    # With the driver's path, Selenium does not run its manager. These would keep that offline too.
    for name in ("SE_OFFLINE", "SE_AVOID_STATS"):
        monkeypatch.setenv(name, "true")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1")  # or it ignores the settings' server
    options = FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    for argument in ("--headless", "--width=1366", "--height=860"):
        options.add_argument(argument)
    for name, value in (OFFLINE | {"ui.prefersReducedMotion": 1}).items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(driver)) as launched:
        launched.script.pin(_RECORD)
        yield launched


@pytest.mark.slow
def test_a_drag_redraws_the_picture_with_the_librarys_numbers(firefox, address):
    data = load_dataset("moons")
    settings = Settings.for_dataset(data)

    def picture_at(settings):
        result = run(data, settings)
        figures = "".join(map("".join, headline(result))).split()

        def once_shown(_):
            shown = firefox.execute_script(_SHOWN)
            return shown and shown["figures"].split() == figures and shown

        shown = WebDriverWait(firefox, PATIENCE_MS / 1000, 0.1).until(once_shown)
        np.testing.assert_allclose(shown["scores"], result.decision.scores, atol=1e-2, rtol=1e-3)
        return shown["picture"]

    firefox.get(address)
    firefox.implicitly_wait(PATIENCE_MS / 1000)
    pictures = [picture_at(settings)]
    for name in LIVE:
        slider = firefox.find_element(By.CSS_SELECTOR, f"[data-knob={name}] input[type=range]")
        stops, first = SLIDERS[name].stops, int(slider.get_property("value"))
        for stop in (first, first - 3, first + 5):
            across = (stop / (len(stops) - 1) - 0.5) * (slider.rect["width"] - THUMB)
            mouse = ActionChains(firefox, 0).move_to_element_with_offset(slider, round(across), 0)
            (mouse.click_and_hold() if stop == first else mouse).perform()
            if stop != first:  # the button is still down
                settings = settings.replace(**{name: stops[stop]})
                pictures.append(picture_at(settings))
                assert pictures[-1] != pictures[-2]
        ActionChains(firefox).release().perform()
        picture_at(settings)
    assert firefox.execute_script("return window.errors") == []
