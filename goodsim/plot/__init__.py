"""Results as Plotly figures. `comparison` takes what `compare` returns, and the rest `run`'s."""

from goodsim.plot.comparison_charts import comparison
from goodsim.plot.decision_chart import decision
from goodsim.plot.landmark_space_chart import landmark_space
from goodsim.plot.landmarks_chart import landmarks
from goodsim.plot.margins_chart import margins
from goodsim.plot.matrix_chart import matrix
from goodsim.plot.similarity_chart import similarity
from goodsim.plot.space_chart import space

__all__ = [
    "comparison",
    "decision",
    "landmark_space",
    "landmarks",
    "margins",
    "matrix",
    "similarity",
    "space",
]
