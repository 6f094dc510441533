"""LMNN, on the attributes and on the embedding."""

from dataclasses import replace

from goodsim import palette
from goodsim.methods.description import Description, learn_distance
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import ATTRIBUTES, EMBEDDING
from goodsim.models.similarities.lmnn import LMNN

PARAMETERS = (
    Parameter(
        "lmnn_n_neighbors",
        "Target neighbours",
        "k",
        "How many points of its own class LMNN pulls each point towards.",
        stops=tuple(range(1, 11)),
        landscape=(1, 2, 3, 5, 10),
    ),
    Parameter(
        "lmnn_push_weight",
        "Push weight",
        "",
        "The weight of pushing other classes away. Pulling has the rest.",
        stops=tuple(step / 20 for step in range(1, 21)),
        landscape=(0.05, 0.25, 0.5, 0.75, 1.0),
    ),
    Parameter(
        "lmnn_ridge",
        "Ridge",
        "",
        "Our addition, against overfitting. At 0, LMNN is as its authors define it.",
        stops=(0.0, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0),
    ),
)
LMNN_RAW = Description(
    "LMNN",
    "LMNN learns a distance that brings each point's neighbours of its own class closer.",
    LMNN,
    ATTRIBUTES,
    Look(palette.OLIVE, "triangle-up", "dot"),
    arguments={each.name: each.name.removeprefix("lmnn_") for each in PARAMETERS},
    parameters=PARAMETERS,
    learn=learn_distance,
    is_for_neighbors=True,
)
LMNN_EMBEDDED = replace(
    LMNN_RAW,
    name="LMNN-KPCA",
    about="LMNN-KPCA learns LMNN's distance on the kernel embedding.",
    space=EMBEDDING,
    look=Look(palette.VIOLET, "triangle-down", "dashdot"),
)
