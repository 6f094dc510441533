import pytest

from goodsim.datasets.catalog import CATALOG
from goodsim.methods.parameters import SLIDERS
from tests.browser.checks import EVERY_DATASET, assert_sound


@pytest.mark.slow
def test_datasets_open(visit):
    """The sweep below has the rest."""
    visitor = visit()
    for name in ("rings", "breast", "wine"):
        visitor.choose("dataset", CATALOG[name].title)
        assert_sound(visitor, 6)


@pytest.mark.sweep
@pytest.mark.parametrize("name", EVERY_DATASET)
@pytest.mark.parametrize(
    ("page", "n_charts"), [("", 6), ("Compare", 8)], ids=["Explore", "Compare"]
)
def test_both_ends_of_every_slider(visit, name, page, n_charts):
    visitor = visit(page)
    if name != "moons":
        visitor.choose("dataset", CATALOG[name].title)
    if page:
        visitor.unfold("Options")
    for slider in SLIDERS:
        if page and slider == "lam":
            visitor.click("Use one λ for every method, set in the sidebar")
        for end in ("Home", "End"):
            visitor.slide(slider, end)
            assert_sound(visitor, n_charts)
        if slider not in ("tau", "lam"):
            visitor.click("Reset to defaults")
