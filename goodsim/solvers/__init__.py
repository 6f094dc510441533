"""Solvers on plain arrays. Most give a duality gap, which certifies their solution."""
