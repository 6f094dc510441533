"""The Tune page."""

from goodsim.ui.tune import tune

tune()
