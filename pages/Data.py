"""The Data page."""

from goodsim.ui.data import data

data()
