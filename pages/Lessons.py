"""The Lessons page."""

from goodsim.ui.lessons import lessons

lessons()
