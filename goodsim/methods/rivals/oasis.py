"""OASIS, on the embedding, whose rows have the unit length that it expects."""

from goodsim import palette, rules
from goodsim.methods.description import PROTOCOLS, Description, Fit, Matrix
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import EMBEDDING
from goodsim.models.labels import Labels
from goodsim.models.similarities.oasis import OASIS
from goodsim.solvers.arrays import Floats


def _learn(model: OASIS, rows: Floats, labels: Labels) -> Fit:
    return Fit(model.fit(rows, labels.codes), Matrix("W", model.W_))


STEP = Parameter(
    "OASIS.C",
    "Largest step",
    "C",
    "How far one triplet of points may move W. Low stays near the plain similarity.",
    stops=(0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    landscape=(0.0001, 0.001, 0.01, 0.1, 1.0, 10.0),
    default=OASIS().C,
    rule=rules.POSITIVE,
)
METHOD = Description(
    "OASIS",
    "OASIS learns the similarity xᵀW x′ from one triplet of points at a time.",
    OASIS,
    EMBEDDING,
    Look(palette.RUST, "pentagon", "longdashdot"),
    arguments={STEP.name: "C", "seed": "random_state"},
    parameters=(STEP,),
    grids={protocol: {STEP.name: (10.0, 1.0, 0.1, 0.01)} for protocol in PROTOCOLS},
    learn=_learn,
)
