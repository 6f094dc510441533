"""The Theory page."""

from goodsim.ui.theory import theory

theory()
