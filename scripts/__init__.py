"""Tools for working on goodsim."""
