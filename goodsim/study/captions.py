"""What a study found, in plain words."""

import pandas as pd

from goodsim.evaluation.statistics import LEVEL
from goodsim.experiment.search import LINEAR
from goodsim.methods.bilinear import BILINEAR
from goodsim.methods.catalog import COMMONER
from goodsim.methods.identity import IDENTITY
from goodsim.study.tables import title_of
from goodsim.text import listing


def _linear(cells: pd.DataFrame, method: str) -> pd.DataFrame:
    return cells[(cells["method"] == method) & (cells["classifier"] == LINEAR)].set_index("dataset")


def scores(cells: pd.DataFrame) -> str:
    ours = _linear(cells, BILINEAR.name)
    each = [f"{value:.2f} % on {title_of(name)}" for name, value in ours["accuracy"].items()]
    return (
        f"K_A's linear classifier scores {listing(each)}, at a mean size of "
        f"{ours['size'].mean():.3g}. "
        "Intervals allow for the luck of the splits, not for that of the dataset."
    )


def findings(cells: pd.DataFrame, tests: pd.DataFrame) -> str:
    sentences = []
    if len(apart := (cells["accuracy"] - cells["paper"]).dropna()):
        sentences.append(
            f"{(apart.abs() <= 1).sum()} of the paper's {len(apart)} accuracies reproduce to "
            "within "
            f"a point; {(apart > 1).sum()} come out higher and {(apart < -1).sum()} lower."
        )
    lead = _linear(cells, IDENTITY.name)["accuracy"] - _linear(cells, BILINEAR.name)["accuracy"]
    if behind := [title_of(name) for name in lead.index[lead >= 0.005]]:
        sentences.append(f"The plain K_I scores above K_A on {listing(behind)}.")
    rivals = tests[tests["method"] != COMMONER]
    clear = int((rivals["p_holm"] < LEVEL).sum())
    sentences.append(
        f"Of K_A's {len(rivals)} differences from a rival, "
        f"{clear or 'none'} can be told from noise."
    )
    return " ".join(sentences)
