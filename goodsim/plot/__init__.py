"""Results as Plotly figures. `comparison` takes what `compare` returns, and the rest `run`'s."""

from goodsim.plot.before_after_charts import similarity, space
from goodsim.plot.comparison_charts import comparison
from goodsim.plot.decision_chart import decision, landmark_space
from goodsim.plot.landmarks_chart import landmarks
from goodsim.plot.margins_chart import margins
from goodsim.plot.matrix_chart import matrix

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
