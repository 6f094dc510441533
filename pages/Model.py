"""The Model page."""

from goodsim.ui.model import model

model()
