"""The Explore page's own work after a slider moves, beside a page that only draws four charts."""

from typing import Any

import numpy as np
from streamlit.testing.v1 import AppTest

from benchmarks.common import PAPER_SIZES, print_header, print_row
from goodsim.methods.parameters import SLIDERS
from goodsim.sharing.sources import Bundled, Choice

MOVES = 9


def _explore_page() -> None:
    import time
    from unittest.mock import patch

    import streamlit as st

    from goodsim.ui.explore import draw_run

    with patch("streamlit.page_link"):  # links need the other pages, which this harness lacks
        start = time.perf_counter()
        assert draw_run()
        st.session_state["seconds"] = time.perf_counter() - start


def _four_charts() -> None:
    import time

    import numpy as np
    import plotly.express as px
    import streamlit as st

    points = np.random.default_rng(0).random((4, 2, 500))
    start = time.perf_counter()
    for x, y in points:
        st.plotly_chart(px.scatter(x=x, y=y))
    st.session_state["seconds"] = time.perf_counter() - start


def _milliseconds(page: Any) -> float:
    page.run(timeout=60)
    if page.exception:
        raise RuntimeError(page.exception[0].message)
    return 1000 * page.session_state["seconds"]


def explore() -> None:
    symbols = [knob.symbol for knob in SLIDERS.values()]
    print_header("Explore, ms: median (slowest)", "set", *symbols, "four bare charts", "β ÷ bare")
    page, bare = AppTest.from_function(_explore_page), AppTest.from_function(_four_charts)
    _milliseconds(page)
    medians = []
    for name in PAPER_SIZES:
        choice = page.session_state["choice"] = Choice.opening(Bundled.named(name))
        _milliseconds(page)
        times = []
        for key, knob in SLIDERS.items():
            opening = getattr(choice.settings, key)
            # Values from end to end that no cache has seen.
            stops = [stop for stop in knob.stops if stop != opening]
            moves = [stops[round(at)] for at in np.linspace(0, len(stops) - 1, MOVES)]
            taken = []
            for value in (*moves, opening):
                settings = choice.settings.replace(**{key: value})
                page.session_state["choice"] = Choice(choice.source, settings)
                taken.append(_milliseconds(page))
            times.append(taken[:-1])
        peer = np.median([_milliseconds(bare) for _ in range(MOVES)])
        medians.append(np.median(times, axis=1))
        cells = [f"{np.median(taken):.0f} ({max(taken):.0f})" for taken in times]
        print_row(name, *cells, f"{peer:.0f}", f"{medians[-1][1] / peer:.2f}")
    means = np.exp(np.log(medians).mean(axis=0))
    print_row("geometric mean", *(f"{mean:.0f}" for mean in means), "", "")
