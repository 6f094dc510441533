"""Bundled and generated tables."""
