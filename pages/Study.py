"""The Study page."""

from goodsim.ui.study import study

study()
