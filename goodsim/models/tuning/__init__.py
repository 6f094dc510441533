"""Choosing SLLC's parameters by cross-validation, for SLLCCV, `goodsim fit` and the app."""
