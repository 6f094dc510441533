"""The live view in a second engine."""

import numpy as np
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from goodsim import Settings, load_dataset, run
from goodsim.experiment.run import headline
from goodsim.methods.parameters import SLIDERS
from goodsim.views.decision import decision_view
from scripts.driving import PATIENCE_MS, THUMB

LIVE = ("beta", "sigma")
_SHOWN = """
  const isLoading = document.querySelector("[data-testid=stSkeleton]");
  return window.drawn?.frame && !drawn.isBehind && !isLoading && {
    figures: document.querySelector(".gs-figures").textContent,
    scores: Array.from(drawn.frame.scores),
    picture: document.querySelector("[data-view=decision] .gs-canvas canvas").toDataURL(),
  };"""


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
        np.testing.assert_allclose(
            shown["scores"], decision_view(result).scores, atol=1e-2, rtol=1e-3
        )
        return shown["picture"]

    firefox.get(address)
    firefox.implicitly_wait(PATIENCE_MS / 1000)
    pictures = [picture_at(settings)]
    for name in LIVE:
        slider = firefox.find_element(By.CSS_SELECTOR, f"[data-slider={name}] input[type=range]")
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
