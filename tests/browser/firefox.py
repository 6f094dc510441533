"""A second engine. Playwright cannot drive a stock Firefox, so Selenium does."""

import os
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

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
