"""Results as Plotly figures. The first four take what `run` returns; the last, `compare`'s."""

from goodsim.plot.comparison_charts import comparison
from goodsim.plot.decision_chart import decision
from goodsim.plot.landmarks_chart import landmarks
from goodsim.plot.margins_chart import margins
from goodsim.plot.matrix_chart import matrix

__all__ = ["comparison", "decision", "landmarks", "margins", "matrix"]
