import re


def assert_sound(visitor, n_charts):
    assert (
        visitor.text("[data-testid=stException], [data-testid=stAlert], .gs-failure, .katex-error")
        == ""
    )
    assert visitor.page.locator(".gtitle, .gs-chart:visible").count() == n_charts
    assert not re.search(r"\b(nan|inf|None)\b|not be the optimum", visitor.text())
