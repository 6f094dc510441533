"""Results as Plotly figures. The first four take what `run` returns; the last, `compare`'s."""

from goodsim.plot._comparison import comparison
from goodsim.plot._decision import decision
from goodsim.plot._landmarks import landmarks
from goodsim.plot._margins import margins
from goodsim.plot._matrix import matrix

__all__ = ["comparison", "decision", "landmarks", "margins", "matrix"]
