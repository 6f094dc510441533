"""The Compare page."""

from goodsim.ui.compare import compare

compare()
