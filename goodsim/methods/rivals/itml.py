"""ITML, on the attributes."""

from goodsim import palette, rules
from goodsim.methods.description import PROTOCOLS, Description, learn_distance
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import ATTRIBUTES
from goodsim.models.similarities.itml import ITML

SLACK_PRICE = Parameter(
    "ITML.gamma",
    "Price of slack",
    "",
    "The cost of a pair that misses its bound. Low stays near the plain distance.",
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0),
    landscape=(0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
    default=ITML().gamma,
    rule=rules.POSITIVE,
)
METHOD = Description(
    "ITML",
    "ITML learns the distance nearest to the plain one that keeps like pairs close and others far.",
    ITML,
    ATTRIBUTES,
    Look(palette.SKY, "cross", "longdash"),
    arguments={SLACK_PRICE.name: "gamma", "seed": "random_state"},
    parameters=(SLACK_PRICE,),
    grids={protocol: {SLACK_PRICE.name: (100.0, 10.0, 1.0, 0.1, 0.01)} for protocol in PROTOCOLS},
    learn=learn_distance,
    is_for_neighbors=True,
)
