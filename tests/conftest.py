import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from scripts import driving

gc.set_threshold(100_000)  # as in app.py
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Or every visit to Compare would wait for ten splits. The servers that tests start inherit it.
os.environ["GOODSIM_COMPARE_SPLITS"] = "1"


@pytest.fixture(scope="module")
def browser():
    if driving.find_browser() is None:
        message = "No browser: install Chromium or Chrome, or set GOODSIM_BROWSER to its path."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    with driving.chromium() as launched:
        yield launched
