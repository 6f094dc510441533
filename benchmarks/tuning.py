"""SLLCCV beside a grid search, and the Tune page's opening landscape beside the same."""

import warnings
from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV

from benchmarks.common import PAPER_SIZES, duration, print_header, print_mean, print_row, timed
from goodsim import SLLC, SLLCCV, Dataset, load_dataset
from goodsim.experiment.stages import Stages
from goodsim.models.tuning.hill_climbing import BETAS
from goodsim.models.tuning.sllc_cv import SIGMAS
from goodsim.plot import tuning_charts
from goodsim.views.landscape import landscape


def _opening_landscape(data: Dataset) -> None:
    """All of the page's work, on an empty cache."""
    stages = Stages(data, None)
    tuning_charts.landscape(landscape(stages, ("beta", "gamma")), "linear").to_json()
    landscape(stages, ())
    tuning_charts.curves(landscape(stages, ("beta",))).to_json()


def tuning() -> None:
    warnings.simplefilter("ignore", UserWarning)  # the grid's strongest penalties underfit
    warnings.filterwarnings("ignore", "α = 0")
    print_header(
        "Tuning", "set", "SLLCCV", "GridSearchCV", "ratio", "scores differ by", "Tune page"
    )
    ratios = []
    for name in PAPER_SIZES:
        data = load_dataset(name)
        train = Stages(data, None).split.train
        X, y = data.X.iloc[train], data.y.iloc[train]
        ours, our_time = timed(partial(SLLCCV(sigmas=SIGMAS, betas=BETAS).fit, X, y), 3)
        search = GridSearchCV(SLLC(), {"sigma": SIGMAS, "beta": BETAS})
        peer, peer_time = timed(partial(search.fit, X, y), 3)
        scores = [fitted.cv_results_["mean_test_score"] for fitted in (ours, peer)]
        ratios.append(peer_time / our_time)
        _, page_time = timed(partial(_opening_landscape, data), 3)
        cells = (
            f"{ratios[-1]:.1f}×",
            f"{np.abs(scores[0] - scores[1]).max():g}",
            duration(page_time),
        )
        print_row(name, duration(our_time), duration(peer_time), *cells)
    print_mean("all four", ratios)
