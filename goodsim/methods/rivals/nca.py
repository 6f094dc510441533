"""scikit-learn's NCA, on the attributes."""

from sklearn.neighbors import NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from goodsim import palette, rules
from goodsim.jobs import checkpoint
from goodsim.methods.description import PROTOCOLS, Description
from goodsim.methods.guarded import EstimatorTemplate, learn_guarded
from goodsim.methods.looks import Look
from goodsim.methods.parameters import Parameter
from goodsim.methods.spaces import ATTRIBUTES


def _after_iteration(*_: object) -> None:
    checkpoint()


def _standardised_nca(max_iter: int, seed: int) -> EstimatorTemplate:
    nca = NeighborhoodComponentsAnalysis(max_iter=max_iter, callback=_after_iteration)
    # NCA starts from the distances as they are, and on short rows all neighbours would look alike.
    return EstimatorTemplate("NCA", make_pipeline(StandardScaler(), nca), {}, seed)


ITERATIONS = Parameter(
    "NCA.max_iter",
    "Iterations",
    "",
    "How long NCA may optimise. It has no penalty, so stopping early is what smooths.",
    stops=(1, 2, 3, 5, 10, 20, 50, 100),
    landscape=(1, 3, 10, 50),
    default=NeighborhoodComponentsAnalysis().max_iter,
    rule=rules.whole_number(1),
)
METHOD = Description(
    "NCA",
    "NCA learns a distance under which a randomly picked near neighbour is of the right class.",
    _standardised_nca,
    ATTRIBUTES,
    Look(palette.SLATE, "hourglass", "2px,6px"),
    arguments={ITERATIONS.name: "max_iter", "seed": "seed"},
    parameters=(ITERATIONS,),
    grids={protocol: {ITERATIONS.name: (50, 10, 3)} for protocol in PROTOCOLS},
    learn=learn_guarded,
    is_for_neighbors=True,
)
